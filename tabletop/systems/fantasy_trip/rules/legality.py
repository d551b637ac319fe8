"""What an order means, and why it may not be given."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabletop.geometry.hexes import Hex, apart
from tabletop.geometry.movement.hex_routes import is_open
from tabletop.systems.common.captives import why_no_captive
from tabletop.systems.common.walking import why_off_the_map
from tabletop.systems.fantasy_trip.rules import arms, movement
from tabletop.systems.fantasy_trip.rules.actions import (
    ACTIONS,
    FREEING,
    is_attacking,
    why_not_pick_up,
)
from tabletop.systems.fantasy_trip.rules.arms import why_not_shoot
from tabletop.systems.fantasy_trip.rules.footing import engagers
from tabletop.systems.fantasy_trip.rules.orders import IDLE, ROLLS, Action, TripOrder, Use
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter
from tabletop.systems.fantasy_trip.rules.stepping import cost, takes_ladder, way_through
from tabletop.systems.fantasy_trip.rules.tables import NONE
from tabletop.text import counted, place

NO_COUNTERS = "These house rules have no Counter."


def meant(position: Arena, order: TripOrder) -> TripOrder:
    """The order as it is meant.

    A target means an attack, a bow makes it a shot, and a step away from an enemy is to disengage.
    """
    fighter, is_plain = position[order.figure], order.off_hand == "none"
    if order.action == "hold" and order.target and is_plain:
        order = replace(order, action="attack")
    if order.action == "attack" and is_plain and arms.shoots(position, fighter):
        is_beset = engagers(position, fighter) and why_not_shoot(position, fighter)
        return order if is_beset else replace(order, action="shoot")
    is_moving = order.is_idle and order.path
    if is_moving and movement.left_behind(position, fighter, movement.walked(position, order)[-1]):
        return replace(order, action="disengage")
    return order


def why_not_action(position: Arena, fighter: Fighter, action: Action) -> str:
    name = fighter.name
    if position.opponents(fighter):
        if not ACTIONS[action].in_hand_to_hand:
            return f"{name} is in hand-to-hand, and cannot {action}."
    elif fighter.is_prone and not ACTIONS[action].on_the_ground:
        return f"{name} is on the ground, and spends the turn getting up."
    if "counter" in action and not position.rules.options.counters:
        return NO_COUNTERS
    return ACTIONS[action].objection(position, TripOrder(figure=name, action=action))


def why_not_off_hand(position: Arena, order: TripOrder, use: Use) -> str:
    fighter = position[order.figure]
    if use == "none":
        return ""
    if "off" not in arms.items(position, fighter):
        return f"{fighter.name} needs both hands for the {fighter.weapon}."
    return why_not_action(position, fighter, use)


def _at_odds(position: Arena, order: TripOrder) -> Iterator[str]:
    """The reasons why an order is wrong, wherever anyone stands."""
    fighter = position[order.figure]
    if (
        (target := position.figures.get(order.target or ""))
        and position.are_allies(target, fighter)
        and not target.is_captive
    ):
        yield f"{order.target} is on {fighter.name}’s own side."
    if order.action == "free":
        yield from filter(None, [why_no_captive(position, order)])
    if ACTIONS[order.action].needs_target and not order.target:
        yield f"To {order.action} needs a target: click an enemy."
    if order.off_hand != "none" and order.action not in (*IDLE, *ROLLS):
        yield f"To {order.action} takes the whole action, and leaves the off hand nothing."
    yield from why_off_the_map(position.terrain, order.path)


def _why_not_walk(
    position: Arena, order: TripOrder, start: Hex, limit: tuple[int, str]
) -> Iterator[str]:
    """The reasons why walls or distance forbid a move. Other figures only ever cut one short."""
    (most, when), terrain, hexes = limit, position.terrain, position.rules.hexes
    if not order.path or not all(map(terrain.holds, order.path)):
        return
    way, end = way_through(position, start, order.path, most), hexes.at(order.path[-1])
    if cost(position, order.figure, way) > most:
        yield f"The move is too long: {order.figure} may go {counted(most, 'hex', 'hexes')} {when}."
    elif terrain.holds(hexes.centre(end)) and (way[-1] != end or not is_open(terrain, end)):
        fault = "Walls" if terrain.relief.is_flat else "Walls and heights"
        yield f"{fault} leave no way to stand at {place(order.path[-1])}."


def objections(position: Arena, order: TripOrder) -> Iterator[str]:
    """The reasons to refuse an order, as it is meant.

    A target out of reach is none, since it may yet come closer.
    """
    fighter = position[order.figure]
    if not fighter.is_fighting:
        yield f"{fighter.name} is out of the fight."
        return
    if order.target and order.target not in position.figures:
        yield f"{fighter.name} cannot see the target."
        return
    if order.target and order.action != "free" and not position[order.target].is_fighting:
        yield f"{order.target} is out of the fight."
    yield from _at_odds(position, order)
    reasons = (
        why_not_action(position, fighter, order.action),
        why_not_off_hand(position, order, order.off_hand),
    )
    yield from filter(None, dict.fromkeys(reasons))
    limit = movement.limit(position, order)
    yield from _why_not_walk(position, order, position.hex_of(fighter), limit)
    way = movement.walked(position, order)
    if not order.is_idle and takes_ladder(position, order.figure, way):
        yield f"A ladder takes both hands, so {fighter.name} can only move this turn."
    if order.action != "disengage":
        for enemy in movement.left_behind(position, fighter, way[-1])[:1]:
            yield f"A shift must stay next to {enemy.name}. To step away, disengage."
    elif len(way) == 1 and not fighter.is_prone and not any(reasons):
        yield f"Drag {fighter.name} to the free hex that it will step back to."
    arrived = replace(fighter, at=position.rules.hexes.centre(way[-1]))
    if order.action == "pick up" and fighter.lying and not arms.within_reach(position, arrived):
        yield why_not_pick_up(fighter)
    if order.action == "free" and not why_no_captive(position, order):
        yield from filter(
            None, [FREEING.why_not(position.changed(fighter.name, at=arrived.at), order)]
        )


def freeing(position: Arena, order: TripOrder, captive: Fighter) -> TripOrder:
    """The order to free a captive, closing in if need be. From too far off it is only the move."""
    deed = replace(order, action="free", target=captive.name, off_hand="none")
    for tried in (deed, movement.plotted(position, deed, [captive.at])):
        if not any(objections(position, tried)):
            return tried
    return movement.plotted(position, replace(deed, action="hold", target=None), [captive.at])


def impossible(position: Arena, orders: Sequence[TripOrder]) -> Iterator[tuple[TripOrder, str]]:
    for order in orders:
        yield from ((order, reason) for reason in _never(position, order))


def _never(position: Arena, written: TripOrder) -> Iterator[str]:
    """The reasons why a written order could never be legal, judged from the opening position."""
    fighter, rules, is_first = position[written.figure], position.rules, written.phase == 1
    order = meant(position, written) if is_first else written
    if order.action == "disengage":
        order = written
    yield from _at_odds(position, order)
    names = [fighter.weapon] if is_first else [fighter.weapon, fighter.spare]
    owned = [rules.weapons[name] for name in names if name != NONE]
    if order.action == "shoot" and all(weapon.kind == "melee" for weapon in owned):
        yield f"{fighter.name} has nothing to shoot with."
    if order.action == "throw" and not any(weapon.thrown for weapon in owned):
        yield f"{fighter.name} has nothing that can be thrown."
    if order.action == "draw" and fighter.spare == NONE:
        yield f"{fighter.name} has no spare weapon."
    if not rules.options.counters and "counter" in order.action + order.off_hand:
        yield NO_COUNTERS
    if is_first and (reason := why_not_off_hand(position, order, order.off_hand)):
        yield reason
    # Where a later move starts is not known, so it is measured from its first waypoint.
    start = rules.hexes.at(fighter.at if is_first or not order.path else order.path[0])
    if is_open(position.terrain, start):
        yield from _why_not_walk(position, order, start, movement.pace(position, order))
    if is_first and order.target and is_attacking(order) and order.action not in ("shoot", "throw"):
        target, end = position[order.target], rules.hexes.at((fighter.at, *order.path)[-1])
        if apart(end, position.hex_of(target)) > 1 + arms.allowance(position, target):
            yield f"{target.name} cannot come within reach in one turn."
