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
    FellBack,
    Freed,
    Habituated,
    Holding,
    Improvised,
    LampChanged,
    Lapsed,
    LightChanged,
    Moved,
    Placed,
    Postponed,
    Rolled,
    Said,
    Seated,
    Signalled,
    Surveyed,
    Triggered,
    Veiled,
    WallAdded,
    WallChanged,
    Withdrew,
)
from tabletop.board.landscaping import GroundEdited, LampEdited, Noted, PlatformEdited
from tabletop.board.modifiers import Modified
from tabletop.board.plans import FALLBACKS, wait_words
from tabletop.board.position import AnyPosition
from tabletop.board.seats import ORDERS_BY
from tabletop.board.smoke import SmokeCleared, SmokeRose
from tabletop.engine.dice import Dice, Throw
from tabletop.engine.facts import Fact
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Wall
from tabletop.secrecy import named
from tabletop.session.smoke import smoke_line
from tabletop.systems.common.captives import HEADING
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.gist import DECISIVE, NOTABLE, ROUTINE, Gist, Weight
from tabletop.systems.protocol.marks import Ring, Trail
from tabletop.text import capital, counted, listed, percent, place, yards


def board_words(fact: Fact[Any], before: AnyPosition) -> Line | None:
    match fact:
        case Placed(who, path):
            line = _located(f"The referee moves {who}", path.end, "to")
            return replace(line, who=who, rule="The referee", kind="ruling")
        case Moved(who, path):
            trail = Trail(path.points, before[who].side, "walked")
            text = with_climbs(f"{who} moves {yards(path.length)}", before.terrain, path)
            return Line(f"{text}.", who, marks=(trail,))
        case WallChanged():
            return _wall_changed(fact, before.terrain.walls[fact.number])
        case WallAdded(wall):
            return _done_by(None, _located(f"The referee adds the {wall.label}", wall.middle))
        case LampChanged(lamp, who):
            verb = "shoots out" if lamp.broken else "lights" if lamp.on else "puts out"
            return _done_by(who, _located(f"{_doer(who)} {verb} {lamp.label}", lamp.at))
        case CarriedLampSwitched(whose, on, who):
            thing = "a lamp" if who == whose else f"{whose}’s lamp"
            text = f"{_doer(who)} {'lights' if on else 'puts out'} {thing}."
            return _done_by(who, Line(text, marks=(Ring(before[whose].at),)))
        case SmokeRose() | SmokeCleared():
            return smoke_line(fact, before)
        case LightChanged(light):
            return Line(f"The map is now {light}.", rule="The referee", kind="ruling")
        case GroundEdited() | PlatformEdited() | LampEdited():
            return _piece_edited(fact)
        case Noted(noted, at, text):
            words = f"The referee {'writes' if text else 'erases'} a note"
            gist = None if noted else replace(ROUTINE, headline=words)
            return Line(f"{words} on {noted or place(at)}.", kind="note", gist=gist)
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
            return Line(text, who, marks=(Ring(before[who].at),), tone="warning", gist=DECISIVE)
        case Arrived(who, at):
            gist = Gist("news", f"{who} arrives", weight="notable", target=who, plural="arrive")
            return replace(_located(gist.headline, at), who=who, gist=gist)
        case Triggered(number, by):
            when = before.events[number].when
            why = f"{by} enters its zone" if by else str(when)
            details = (str(before.events[number]),)
            return Line(f"Event {number + 1}: {why}.", by, details, kind="ruling", gist=ROUTINE)
        case Said(words):
            has_quotes = any(mark in words for mark in '“”"')
            return Line(words if has_quotes else f"“{words}”", kind="said", gist=NOTABLE)
        case Lapsed(who, reasons):
            gist = Gist(headline=f"{who}’s order lapses")
            return Line(f"{gist.headline}. {' '.join(reasons)}", who, tone="warning", gist=gist)
        case Ended(ending):
            gist = Gist("news", ending.result, ending.reason, "decisive")
            return Line(f"{ending.reason} {ending.result}.", rule="Winning", tone="good", gist=gist)
        case Freed(who, by, side):
            text = f"{capital(named(by))} frees {who}, who joins {side}."
            marks = (Ring(before[who].at, "good"),)
            return Line(text, by or None, rule=HEADING, marks=marks, gist=DECISIVE)
        case DoctrineSet(who, doctrine):
            return Line(f"{who}’s orders: {ORDERS_BY[doctrine].lower()}.", who, kind="note")
        case Holding(number, side) if (goal := before.objectives[number]).figure is not None:
            fate = {
                "rescue": f" has been brought to {goal.place}",
                "defeat": " has been defeated",
                "protect": f", whom {side} had to protect, has fallen",
            }[goal.goal]
            return Line(f"{capital(named(goal.figure))}{fate}.", rule="Winning", gist=DECISIVE)
        case Holding(number, side, rounds):
            objective = before.objectives[number]
            text = f"{side} has held {objective.place} for {counted(rounds, 'round')}."
            text = text if side else f"Nobody holds {objective.place}."
            return Line(text, rule="Winning", marks=(Ring(objective.centre),))
        case Veiled(int(number), _, True):
            return Line(f"The {before.terrain.walls[number].label} is revealed.", gist=NOTABLE)
        case Veiled(name, veil):
            deed = {"hidden": "hides", "revealed": "reveals", None: "stops hiding or revealing"}[
                veil
            ]
            thing = name if isinstance(name, str) else f"the {before.terrain.walls[name].label}"
            return Line(f"The referee {deed} {thing}.", rule="The referee", kind="ruling")
        case Surveyed(at):
            line = _located("The referee reveals the ground", at, "in view of")
            return replace(line, rule="The referee", kind="ruling")
        case Adopted(side, planned):
            names = listed(dict.fromkeys(name for _, name, _ in planned))
            return Line(f"{side}: a plan is adopted for {names}.", kind="note")
        case Signalled(side, code, by):
            return Line(
                f"{by} gives the signal “{code}”."
                if by
                else f"{side}: the signal “{code}” is given.",
                by,
            )
        case Postponed(who, code, down):
            words = wait_words(code, None if down is None else named(down))
            return Line(f"{who} waits {words}.", who, kind="note")
        case FellBack(who, fallback):
            return Line(f"{who}’s fallback: {FALLBACKS[fallback]}.", who, kind="note")
        case Seated(side, seat):
            orders = f"the “{seat.doctrine}” doctrine" if seat.doctrine else "a player"
            dice = "real dice" if seat.dice == "real" else "the app’s dice"
            return Line(f"{side}: played by {orders}, with {dice}.", kind="note")
        case Habituated(who, _, habit, topic):
            answer = {"always": "always yes", "never": "never", None: "ask each time"}[habit]
            return Line(f"{who}, on {topic}: {answer}.", who, rule="Reactions", kind="note")
    return None


def _located(words: str, at: Point, joint: str = "at", weight: Weight = "plain") -> Line:
    """A line that ends in a place, which its headline leaves out."""
    gist = Gist(headline=words, weight=weight)
    return Line(f"{words} {joint} {place(at)}.", marks=(Ring(at),), gist=gist)


def _doer(who: str | None) -> str:
    return "The referee" if who is None else capital(named(who))


def _done_by(who: str | None, line: Line) -> Line:
    """The line as a figure's deed or, with None, as the referee's ruling."""
    return replace(line, kind="ruling") if who is None else replace(line, who=who or None)


def _piece_edited(fact: GroundEdited | PlatformEdited | LampEdited) -> Line:
    piece = fact.new or fact.old
    assert piece is not None
    at = piece.at if isinstance(piece, Lamp) else Wall(piece.points).middle
    verb = "adds" if fact.old is None else "changes" if fact.new else "removes"
    line = _located(f"The referee {verb} the {piece.name or type(piece).__name__.lower()}", at)
    return replace(line, rule="The referee", kind="ruling")


def _door_learnt(fact: DoorLearnt) -> Line | None:
    who, marks = fact.who or None, (Ring(fact.at),)
    if fact.what == "found":
        kind = "a secret door" if "door" in fact.label else f"a secret {fact.label}"
        text = f"{who} finds {kind}" if who else f"{fact.side} now knows of {kind}"
        return replace(_located(text, fact.at, weight="notable"), who=who, tone="good")
    state = "locked" if fact.what == "locked" else "no longer locked"
    return Line(f"{who} finds the {fact.label} {state}.", who, marks=marks) if who else None


def _wall_changed(fact: WallChanged, old: Wall) -> Line:
    verb, result = _wall_change(old, fact.wall)
    start, end = f"{_doer(fact.who)} {verb} the {old.label}", result and f" {result}"
    if fact.by_event:
        start, end = f"The {old.label}", f" {verb}"
    text, gist = f"{start} at {place(fact.wall.middle)}{end}.", Gist(headline=start + end)
    line = Line(text, marks=(Ring(fact.wall.middle),), gist=gist)
    return line if fact.by_event else _done_by(fact.who, line)


def _wall_change(old: Wall, new: Wall) -> tuple[str, str]:
    """The verb for a change to a wall, and any words that follow the wall's name."""
    if new.is_gone:
        return "removes", ""
    if new.kind != old.kind:
        return "makes", f"a {new.kind}"
    if new.open != old.open:
        return "opens" if new.open else "shuts", ""
    if new.locked != old.locked:
        return "locks" if new.locked else "unlocks", ""
    if new.height == old.height:
        return "changes", ""
    return "makes", "full height" if new.height is None else f"{yards(new.height)} high"


def needs_words(dice: Dice) -> str:
    """What a roll needs and its chance, or why it has none. Empty if the roll does not say."""
    if (chance := dice.chance) is None:
        return ""
    needed = f"{dice.at_most} or less" if dice.at_least is None else f"{dice.at_least} or more"
    needed = f"{dice.at_least if dice.tn else needed} needed"
    if chance:
        return f"{needed} · {percent(chance)} likely" if chance < 1 else f"{needed} · certain"
    ways = dice.ways()
    best = f"no lower than {min(ways)}" if dice.at_least is None else f"no more than {max(ways)}"
    return f"{needed} · 0%: the dice can give {best}"


def ruled_line(throw: Throw) -> Line:
    dice = throw.dice
    text = f"The referee sets {dice.who}’s roll {dice.purpose} to {throw.result}."
    return Line(text, dice.who, rule="The referee", kind="ruling")


def with_dice(line: Line, throws: Iterable[Throw]) -> Line:
    return replace(line, details=(*line.details, *(f"{throw}." for throw in throws)))
