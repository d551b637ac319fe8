"""Everything that a figure can be ordered to do, each described once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from tabletop.board.facts import Lapsed
from tabletop.systems.common.actions import IMPROVISE, SEARCH, ActionSpec, by_key
from tabletop.systems.common.captives import HEADING, Freeing, freeing_words
from tabletop.systems.fantasy_trip.rules import arms
from tabletop.systems.fantasy_trip.rules.footing import adjoins, engagers, hexes_between
from tabletop.systems.fantasy_trip.rules.orders import TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter, Referee
from tabletop.systems.fantasy_trip.rules.stepping import hexes_walked, step
from tabletop.systems.fantasy_trip.rules.tables import NONE
from tabletop.systems.fantasy_trip.rules.wrestling import struggle
from tabletop.text import signed

Group = Literal["first", "second", "more", "none"]


@dataclass(frozen=True)
class TripAction(ActionSpec[Arena, TripOrder]):
    """An action. One with a `rule` is done in place of any attack."""

    group: Group = "more"
    """Where the order panel offers it."""
    pace: Callable[[Arena, Fighter], int] = arms.fighting_pace
    """Returns the most hexes that a figure may move and still do it."""
    on_the_ground: bool = False
    """Whether a figure that has been knocked down may take it."""
    in_hand_to_hand: bool = False
    needs_target: bool = False
    """Whether the order must name the target. Otherwise its player can be asked for one later."""
    guard: str = ""
    """Its word on the map, if the figure spends the turn on defence."""


def is_attacking(order: TripOrder) -> bool:
    """Whether the order makes an attack with either hand."""
    return ACTIONS[order.action].targets == "enemy" or "attack" in order.off_hand


def _why_not_shoot(position: Arena, order: TripOrder) -> str:
    fighter = position[order.figure]
    if not arms.shoots(position, fighter):
        return f"{fighter.name} holds nothing to shoot with."
    return stop[1] if (stop := arms.why_not_shoot(position, fighter)) else ""


def _why_not_throw(position: Arena, order: TripOrder) -> str:
    weapon = arms.in_hand(position, position[order.figure])
    return "" if weapon and weapon.thrown else f"{order.figure} holds nothing that can be thrown."


def _why_not_disengage(position: Arena, order: TripOrder) -> str:
    fighter = position[order.figure]
    is_engaged = fighter.is_prone or engagers(position, fighter)
    return "" if is_engaged else f"{fighter.name} is not engaged."


def _why_not_draw(position: Arena, order: TripOrder) -> str:
    return f"{order.figure} has no spare weapon." if position[order.figure].spare == NONE else ""


def _why_nothing_to_pick_up(position: Arena, order: TripOrder) -> str:
    return "" if position[order.figure].lying else f"{order.figure} has no weapon on the ground."


def why_not_pick_up(fighter: Fighter) -> str:
    return f"{fighter.name} must stand on or next to a weapon of its own, to pick it up."


def _pick_up(referee: Referee, order: TripOrder) -> None:
    fighter = referee.state[order.figure]
    if (found := arms.within_reach(referee.state, fighter)) and not fighter.is_prone:
        referee.record(arms.picked_up(fighter, found))
    else:
        referee.record(Lapsed(fighter.name, (why_not_pick_up(fighter),)))


def _one_hex(position: Arena, fighter: Fighter) -> int:
    return min(1, arms.allowance(position, fighter))


def _disengage(referee: Referee, order: TripOrder) -> None:
    position, fighter = referee.state, referee.state[order.figure]
    if position.opponents(fighter):
        struggle(referee, fighter.name)
    elif len(way := hexes_walked(position, order, _one_hex(position, fighter))) > 1:
        step(referee, order, way)
    else:
        referee.record(Lapsed(fighter.name, ("There is no free hex to step back to.",)))


def _if_floored(floored: str, otherwise: str) -> Callable[[Arena, TripOrder], str]:
    return lambda position, order: (
        floored if position.is_floored(position[order.figure]) else otherwise
    )


def _if_wrestling(wrestling: str, otherwise: str) -> Callable[[Arena, TripOrder], str]:
    return lambda position, order: (
        wrestling if position.opponents(position[order.figure]) else otherwise
    )


def _guard_hint(attacks: str) -> Callable[[Arena, TripOrder], str]:
    return lambda position, _: (
        f"{attacks} at it are rolled on {position.rules.rolls.guarded.dice} dice. "
        "It neither attacks nor counters."
    )


def _both_hint(position: Arena, order: TripOrder) -> str:
    cost = signed(-position.rules.counter.with_attack)
    return f"Both with one weapon, at {cost} DX on each roll."


def _draw_label(position: Arena, order: TripOrder) -> str:
    spare = position[order.figure].spare
    return "Draw a spare weapon" if spare == NONE else f"Draw the {spare}"


def _is_adjacent(position: Arena, one: Fighter, other: Fighter) -> bool:
    is_near = hexes_between(position, one, other) == 1
    return is_near and adjoins(position, position.hex_of(one), position.hex_of(other))


FREEING = Freeing(_is_adjacent)
_WAIT = TripAction(
    "hold",
    _if_floored("Stand up", "Wait and see"),
    "H",
    _if_floored("It takes the whole turn.", "It is asked when it can attack or counter."),
    group="first",
    on_the_ground=True,
    in_hand_to_hand=True,
)
_CHOOSE = "Click an enemy, or be asked for one later."
ACTIONS = by_key(
    _WAIT,
    replace(_WAIT, key="move", group="none"),
    TripAction(
        "attack", shortcut="A", hint=_CHOOSE, targets="enemy", group="first", in_hand_to_hand=True
    ),
    # The panel shows it in place of Attack, for a figure that holds a bow.
    TripAction(
        "shoot",
        shortcut="A",
        hint=_CHOOSE,
        targets="enemy",
        why_not=_why_not_shoot,
        words=lambda _, order: f"shoot {order.target}",
        group="none",
        pace=lambda position, _: position.rules.movement.shooting,
    ),
    TripAction(
        "counter",
        shortcut="C",
        hint="Give up the attack, to meet one that comes.",
        group="first",
        in_hand_to_hand=True,
    ),
    TripAction(
        "attack and counter",
        "Attack and Counter",
        "B",
        _both_hint,
        targets="enemy",
        group="second",
        in_hand_to_hand=True,
    ),
    TripAction(
        "defend", shortcut="D", hint=_guard_hint("Blows"), group="second", guard="defending"
    ),
    TripAction(
        "dodge", shortcut="O", hint=_guard_hint("Missiles"), group="second", guard="dodging"
    ),
    TripAction(
        "throw",
        "Throw the weapon",
        hint="It falls in the target’s hex.",
        targets="enemy",
        needs_target=True,
        why_not=_why_not_throw,
        words=lambda position, order: (
            f"throw the {position[order.figure].weapon} at {order.target}"
        ),
    ),
    TripAction(
        "grapple",
        hint="Drag an enemy down into hand-to-hand.",
        targets="enemy",
        needs_target=True,
        words=lambda _, order: f"grapple {order.target}",
    ),
    TripAction(
        "disengage",
        _if_wrestling("Break free", "Disengage"),
        hint=_if_wrestling("Roll against DX to get up.", "Step back when its turn to act comes."),
        why_not=_why_not_disengage,
        rule=_disengage,
        words=lambda position, order: (
            "break free" if position[order.figure].is_prone else "disengage"
        ),
        pace=_one_hex,
        in_hand_to_hand=True,
    ),
    TripAction(
        "draw",
        _draw_label,
        hint="The weapon in hand becomes the spare.",
        why_not=_why_not_draw,
        rule=lambda referee, order: referee.record(arms.drawn(referee.state[order.figure])),
        words=lambda position, order: f"draw the {position[order.figure].spare}",
        pace=lambda position, _: position.rules.movement.readying,
        in_hand_to_hand=True,
    ),
    TripAction(
        "pick up",
        "Pick up a weapon",
        hint="One of its own, from this hex or the next.",
        why_not=_why_nothing_to_pick_up,
        rule=_pick_up,
        words="pick up a weapon",
        pace=lambda position, _: position.rules.movement.readying,
    ),
    TripAction(**SEARCH),
    TripAction(**IMPROVISE, group="none"),
    TripAction(
        "free",
        targets="figure",
        rule=FREEING.free,
        words=freeing_words,
        heading=HEADING,
        group="none",
    ),
    TripAction(
        "surrender",
        hint="It is out of the fight.",
        pace=lambda *_: 0,
        on_the_ground=True,
        in_hand_to_hand=True,
    ),
)
