"""The log's words for moving."""

from tabletop.board.climbing import with_climbs
from tabletop.geometry.plane import exceeds
from tabletop.secrecy import (
    named,
)
from tabletop.systems.ballad.interface.forcing import forcing_line
from tabletop.systems.ballad.interface.phrases import (
    TAKES_STANCE,
    gait,
)
from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.forcing import Forced
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ghost, Pause, Ring, Trail
from tabletop.text import capital, place, yards


@words.register
def _advanced(fact: facts.Advanced, before: Firefight) -> Line:
    mover, distance = before[fact.who], yards(fact.path.length)
    if distance == yards(0):
        text, rule = f"{fact.who} barely moves.", "Moving"
    elif fact.gone < mover.plan.gone or mover.plan.stopped:
        text, rule = f"{fact.who} shifts {distance} to find room.", "Landing"
    else:
        on = " on" if mover.plan.gone else ""
        far = with_climbs(distance, before.terrain, fact.path)
        text, rule = f"{fact.who} {gait(mover.plan)}s{on} {far}.", "Moving"
    details = (f"From {place(fact.path.start)} to {place(fact.path.end)}.",)
    return Line(text, fact.who, details, rule, (Trail(fact.path.points, mover.side, "walked"),))


@words.register
def _displaced(fact: facts.Displaced, before: Firefight) -> Line:
    by, is_ruling = capital(named(fact.by)), fact.by is None
    text, rule = {
        "swap": (f"{by} swaps places with {fact.who}.", "Swaps"),
        "hostage": (f"{by} hauls {fact.who} in front.", "Hostages"),
        "drag": (f"{by} drags {fact.who} {yards(fact.path.length)}.", "Kit"),
        "referee": (f"The referee moves {fact.who} to {place(fact.path.end)}.", "The referee"),
    }[fact.why]
    trail = Trail(fact.path.points, before[fact.who].side, "walked")
    marks = (Ring(fact.path.end) if is_ruling else trail,)
    return Line(text, fact.who, (), rule, marks, "ruling" if is_ruling else "event")


@words.register
def _swap_tried(fact: facts.SwapTried, before: Firefight) -> Line | None:
    text = f"{fact.who} cannot swap with {fact.ally}. {fact.refusal}"
    return about(before, fact.who, text, "Swaps") if fact.refusal else None


@words.register
def _changed_stance(fact: facts.ChangedStance, before: Firefight) -> Line:
    marks = (Ring(before[fact.who].at),)
    return Line(f"{fact.who} {TAKES_STANCE[fact.stance]}.", fact.who, (), "Moving", marks)


@words.register
def _door_tried(fact: facts.DoorTried, before: Firefight) -> Line:
    door, state = fact.door, "open" if fact.door.open else "shut"
    if fact.jammed_by is not None:
        text = (
            f"{fact.who} cannot shut the {door.label}: {named(fact.jammed_by)} is in the doorway."
        )
    elif door.locked and not door.open:
        text = f"{fact.who} cannot open the {door.label}."
    elif door.open == before.terrain.walls[fact.number].open:
        text = f"{fact.who} finds the {door.label} already {state}."
    else:
        text = f"{fact.who} {state}s the {door.label}."
    return Line(text, fact.who, (), "Doors and low walls", (Ring(before[fact.who].at),))


@words.register
def _forced(fact: Forced, before: Firefight) -> Line:
    return forcing_line(fact)


@words.register
def _paused(fact: facts.Paused, before: Firefight) -> Line:
    mover = before[fact.who]
    return Line(
        f"{fact.who} pauses for {fact.attacker}’s {fact.attack}, with {fact.reason}.",
        fact.who,
        (f"Paused at {place(mover.at)}, and bound for {place(fact.landing)}.",),
        "Pauses",
        (Pause(mover.at), Ghost(fact.landing, mover.side)),
    )


@words.register
def _landed(fact: facts.Landed, before: Firefight) -> Line | None:
    mover = before[fact.who]
    if mover.plan.stopped and exceeds(mover.plan.path.length, mover.plan.gone):
        text = f"{fact.who} goes no further."
    elif fact.obstacle or fact.blocker is not None:
        text = f"{fact.who} stops short, for {fact.obstacle or named(fact.blocker)} is in the way."
    else:
        return None
    return Line(text, fact.who, (), "Landing", (Ring(mover.at),))
