"""The log's words for the facts that every system shares, and for dice."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tabletop.board.climbing import with_climbs
from tabletop.board.doors import DoorLearnt, Searched
from tabletop.board.facts import (
    Adopted,
    Arrived,
    CarriedLampSwitched,
    DoctrineSet,
    Ended,
    Freed,
    Habituated,
    Holding,
    Improvised,
    LampChanged,
    Lapsed,
    LightChanged,
    Moved,
    Placed,
    Rolled,
    Said,
    Seated,
    Surveyed,
    Triggered,
    Veiled,
    WallAdded,
    WallChanged,
    Withdrew,
)
from tabletop.board.landscaping import GroundEdited, LampEdited, Noted, PlatformEdited
from tabletop.board.modifiers import Modified
from tabletop.board.position import AnyPosition
from tabletop.board.seats import ORDERS_BY
from tabletop.board.smoke import SmokeCleared, SmokeRose
from tabletop.engine.dice import Throw
from tabletop.engine.facts import Fact
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Wall
from tabletop.secrecy import named
from tabletop.session.smoke import smoke_line
from tabletop.systems.common.captives import HEADING
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ring, Trail
from tabletop.text import capital, counted, listed, place, yards


def board_words(fact: Fact[Any], before: AnyPosition) -> Line | None:
    match fact:
        case Placed(who, path):
            text = f"The referee moves {who} to {place(path.end)}."
            return Line(text, who, (), "The referee", (Ring(path.end),), "ruling")
        case Moved(who, path):
            trail = Trail(path.points, before[who].side, "walked")
            text = with_climbs(f"{who} moves {yards(path.length)}", before.terrain, path)
            return Line(f"{text}.", who, marks=(trail,))
        case WallChanged(number, wall, who):
            middle = wall.middle
            change = _wall_change(before.terrain.walls[number], wall, f"at {place(middle)}")
            if who is None:
                return Line(f"The referee {change}.", marks=(Ring(middle),), kind="ruling")
            return Line(f"{capital(named(who))} {change}.", who or None, marks=(Ring(middle),))
        case WallAdded(wall):
            text = f"The referee adds the {wall.label} at {place(wall.middle)}."
            return Line(text, marks=(Ring(wall.middle),), kind="ruling")
        case LampChanged(lamp, who):
            verb = "shoots out" if lamp.broken else "lights" if lamp.on else "puts out"
            return _lamp_line(who, f"{verb} {lamp.label} at {place(lamp.at)}", lamp.at)
        case CarriedLampSwitched(whose, on, who):
            thing = "a lamp" if who == whose else f"{whose}’s lamp"
            return _lamp_line(who, f"{'lights' if on else 'puts out'} {thing}", before[whose].at)
        case SmokeRose() | SmokeCleared():
            return smoke_line(fact, before)
        case LightChanged(light):
            return Line(f"The map is now {light}.", rule="The referee", kind="ruling")
        case GroundEdited() | PlatformEdited() | LampEdited():
            return _piece_edited(fact)
        case Noted(noted, at, text):
            words = f"The referee {'writes' if text else 'erases'} a note on {noted or place(at)}."
            return Line(words, kind="note")
        case Rolled(who, purpose, count, faces, tn, value):
            result = value if tn is None else f"{counted(value, 'success', 'successes')} at TN {tn}"
            text = f"{who} rolls {count}d{faces} ({purpose}): {result}."
            return Line(text, who, (), "The referee", (Ring(before[who].at),))
        case DoorLearnt():
            return _door_learnt(fact)
        case Searched(who):
            return Line(f"{who} searches the wall.", who, marks=(Ring(before[who].at),))
        case Improvised(who, deed):
            text = f"{who} improvises: {deed.rstrip('.')}." if deed else f"{who} improvises."
            return Line(text, who, (), "The referee", (Ring(before[who].at),))
        case Modified(modifier, is_on):
            text = f"The modifier “{modifier}” on {fact.whom} ends."
            if is_on:
                text = f"The referee puts “{modifier}” on {fact.whom}, {modifier.duration}."
            return Line(text, rule="The referee", kind="ruling")
        case Withdrew(who, how):
            text = f"{who} surrenders." if how == "surrendered" else f"{who} leaves the field."
            return Line(text, who, marks=(Ring(before[who].at),), tone="warning")
        case Arrived(who, at):
            return Line(f"{who} arrives at {place(at)}.", who, marks=(Ring(at),))
        case Triggered(number, by):
            when = before.events[number].when
            why = f"{by} enters its zone" if by else str(when)
            details = (str(before.events[number]),)
            return Line(f"Event {number + 1}: {why}.", by, details, kind="ruling")
        case Said(words):
            has_quotes = any(mark in words for mark in '“”"')
            return Line(words if has_quotes else f"“{words}”", kind="said")
        case Lapsed(who, reasons):
            return Line(f"{who}’s order lapses. {' '.join(reasons)}", who, tone="warning")
        case Ended(ending):
            return Line(f"{ending.reason} {ending.result}.", rule="Winning", tone="good")
        case Freed(who, by, side):
            text = f"{capital(named(by))} frees {who}, who joins {side}."
            return Line(text, by or None, rule=HEADING, marks=(Ring(before[who].at, "good"),))
        case DoctrineSet(who, doctrine):
            return Line(f"{who}’s orders: {ORDERS_BY[doctrine].lower()}.", who, kind="note")
        case Holding(number, side) if (goal := before.objectives[number]).figure is not None:
            fate = {
                "rescue": f" has been brought to {goal.place}",
                "defeat": " has been defeated",
                "protect": f", whom {side} had to protect, has fallen",
            }[goal.goal]
            return Line(f"{capital(named(goal.figure))}{fate}.", rule="Winning")
        case Holding(number, side, rounds):
            objective = before.objectives[number]
            text = f"{side} has held {objective.place} for {counted(rounds, 'round')}."
            text = text if side else f"Nobody holds {objective.place}."
            return Line(text, rule="Winning", marks=(Ring(objective.centre),))
        case Veiled(name, veil):
            deed = {"hidden": "hides", "revealed": "reveals", None: "stops hiding or revealing"}[
                veil
            ]
            thing = name if isinstance(name, str) else f"the {before.terrain.walls[name].label}"
            return Line(f"The referee {deed} {thing}.", rule="The referee", kind="ruling")
        case Surveyed(at):
            text = f"The referee reveals the ground in view of {place(at)}."
            return Line(text, rule="The referee", marks=(Ring(at),), kind="ruling")
        case Adopted(side, planned):
            names = listed(dict.fromkeys(name for _, name, _ in planned))
            return Line(f"{side}: a plan is adopted for {names}.", kind="note")
        case Seated(side, seat):
            orders = f"the “{seat.doctrine}” doctrine" if seat.doctrine else "a player"
            dice = "real dice" if seat.dice == "real" else "the app’s dice"
            return Line(f"{side}: played by {orders}, with {dice}.", kind="note")
        case Habituated(who, _, habit, topic):
            answer = {"always": "always yes", "never": "never", None: "ask each time"}[habit]
            return Line(f"{who}, on {topic}: {answer}.", who, rule="Reactions", kind="note")
    return None


def _lamp_line(who: str | None, deed: str, at: Point) -> Line:
    if who is None:
        return Line(f"The referee {deed}.", marks=(Ring(at),), kind="ruling")
    return Line(f"{capital(named(who))} {deed}.", who or None, marks=(Ring(at),))


def _piece_edited(fact: GroundEdited | PlatformEdited | LampEdited) -> Line:
    piece = fact.new or fact.old
    assert piece is not None
    at = piece.at if isinstance(piece, Lamp) else Wall(piece.points).middle
    verb = "adds" if fact.old is None else "changes" if fact.new else "removes"
    text = f"The referee {verb} the {piece.name or type(piece).__name__.lower()} at {place(at)}."
    return Line(text, rule="The referee", marks=(Ring(at),), kind="ruling")


def _door_learnt(fact: DoorLearnt) -> Line | None:
    who, marks = fact.who or None, (Ring(fact.at),)
    if fact.what == "found":
        kind = "a secret door" if "door" in fact.label else f"a secret {fact.label}"
        text = f"{who} finds {kind}" if who else f"{fact.side} now knows of {kind}"
        return Line(f"{text} at {place(fact.at)}.", who, marks=marks, tone="good")
    state = "locked" if fact.what == "locked" else "no longer locked"
    return Line(f"{who} finds the {fact.label} {state}.", who, marks=marks) if who else None


def _wall_change(old: Wall, new: Wall, where: str) -> str:
    thing = f"the {old.label} {where}"
    if new.is_gone:
        return f"removes {thing}"
    if new.kind != old.kind:
        return f"makes {thing} a {new.kind}"
    if new.open != old.open:
        return f"{'opens' if new.open else 'shuts'} {thing}"
    if new.locked != old.locked:
        return f"{'locks' if new.locked else 'unlocks'} {thing}"
    if new.height == old.height:
        return f"changes {thing}"
    return f"makes {thing} {'full height' if new.height is None else yards(new.height) + ' high'}"


def ruled_line(throw: Throw) -> Line:
    dice = throw.dice
    text = f"The referee sets {dice.who}’s roll {dice.purpose} to {throw.result}."
    return Line(text, dice.who, rule="The referee", kind="ruling")


def with_dice(line: Line, throws: Iterable[Throw]) -> Line:
    return replace(line, details=(*line.details, *(f"{throw}." for throw in throws)))
