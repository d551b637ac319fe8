"""An order before it is given: its marks, its odds and what to beware of."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.systems.common.seeing import with_profile
from tabletop.systems.common.walking import move_marks
from tabletop.systems.petal_throne.interface.wording import intention
from tabletop.systems.petal_throne.rules.actions import AIMED, why_not
from tabletop.systems.petal_throne.rules.forecast import prospect
from tabletop.systems.petal_throne.rules.legality import Rehearsal, fitted, rehearsed
from tabletop.systems.petal_throne.rules.movement import after_moving, intercepted
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.state import Encounter
from tabletop.systems.protocol.display import Assessment, Preview, Slice
from tabletop.systems.protocol.marks import Ray, Ring
from tabletop.text import percent


def aimed(order: PetalOrder) -> PetalOrder:
    """The order that a click on an enemy would make of this one."""
    return order if order.action in AIMED else replace(order, action="attack")


def preview(position: Encounter, order: PetalOrder, pointed_at: str | None) -> Preview:
    trial = position.remember(rehearsed, order)
    fighter, settled = position[order.figure], trial.declaration.order
    way, stopper = intercepted(trial.before, fighter.name, settled.path)
    stops = [f"{fighter.name} will stop on coming within reach of {stopper}."] if stopper else []
    marks = list(move_marks(trial.before, fighter.name, way, position.allowance(fighter)))
    pointed = position.figures.get(pointed_at or "")
    if pointed is None or position.are_allies(pointed, fighter):
        pointed = position.figures.get(order.target or "")
    assessment = None
    if pointed and pointed.name != fighter.name and not pointed.is_captive:
        there, deed = trial.after, settled
        is_a_look = pointed.name != order.target or bool(trial.falls_short)
        if is_a_look:
            there = after_moving(trial.before, fighter.name, order.path)
            deed = fitted(there, replace(aimed(order), target=pointed.name))
        assessment = _assessment(trial, there, deed, is_a_look and not order.path)
        assessment = with_profile(there, assessment, fighter.name, pointed.name)
        is_seen, start = (
            there.sight(there[fighter.name], pointed).is_detected,
            there[fighter.name].at,
        )
        marks.append(Ray(start, pointed.at, fighter.side, "sight" if is_seen else "blocked"))
    if target := position.figures.get(order.target or ""):
        marks.append(Ring(target.at, "good" if target.is_captive else "bad"))
    return Preview(
        f"{fighter.name} {intention(position, trial.declaration)}.",
        tuple(marks),
        assessment,
        trial.objections,
        (*stops, *_cautions(position, trial)),
    )


def _assessment(
    trial: Rehearsal, there: Encounter, deed: PetalOrder, may_close_in: bool
) -> Assessment:
    if (why := why_not(there, deed, trial.declaration.start)) is None:
        return _odds(there, deed)
    notes: tuple[str, ...] = () if why[1] in trial.objections else (why[1],)
    if may_close_in and deed.action == "strike":
        charge = rehearsed(trial.before, deed)
        notes = tuple(f"Even after closing in: {why}" for why in charge.objections)
        if not notes:
            hit = prospect(charge.after, deed).hit
            notes = (f"Click to close in and strike: {percent(hit)} to hit.",)
    return Assessment(f"{deed.figure} against {deed.target}", why[0], notes=notes, terms=why[0])


def _odds(position: Encounter, deed: PetalOrder) -> Assessment:
    found = prospect(position, deed)
    shown = found.assessment()
    if deed.action != "cast":
        return shown
    effect, bar = position.rules.spells[deed.spell or ""].effect, shown.bar
    fails = Slice("fails", 1 - found.hit, "plain")
    if effect == "damage":
        shown = replace(shown, bar=(fails, *bar[1:]), rows=shown.rows[-1:])
    else:
        state = "asleep" if effect == "sleep" else "controlled"
        shown = replace(shown, bar=(fails, Slice(state, found.hit, "bad")), rows=())
    return replace(shown, headline=f"{percent(found.hit)} to work")


def _cautions(position: Encounter, trial: Rehearsal) -> Iterator[str]:
    order = trial.declaration.order
    target = position.figures.get(order.target or "")
    if trial.falls_short:
        yield f"{order.figure} cannot strike this round, and only closes in."
    if target is None:
        return
    if trial.objections and order.action == "strike" and order.path:
        yield "To move without striking, drag the figure and choose “Only move”."
    elif target.is_asleep:
        yield f"A wound will wake {target.name}."
    elif _may_be_woken(position, order):
        yield f"A friend is to attack {target.name}, and a wound wakes a sleeper."
    elif target.is_controlled and position.are_allies(target.own_side, position[order.figure]):
        yield f"{target.name} is of this party, and fights it only under a spell."
    elif position.alternates and target.name in position.turn_order and not target.has_moved:
        yield f"{target.name} has yet to move."


def _may_be_woken(position: Encounter, order: PetalOrder) -> bool:
    spell = position.rules.spells.get(order.spell or "")
    aimed_at = (f.plan.order.target for f in position.fighting() if f.plan and not f.has_acted)
    return spell is not None and spell.effect == "sleep" and order.target in aimed_at
