"""How far an order lets a figure go, the hexes that it passes through, and the move itself."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, takewhile

from tabletop.board.doors import terrain_for
from tabletop.geometry.hexes import Hex, apart, hexside
from tabletop.geometry.movement.hex_routes import exits, is_open
from tabletop.geometry.plane import Point, bearing
from tabletop.systems.common.facts import Blocked
from tabletop.systems.fantasy_trip.rules.actions import ACTIONS
from tabletop.systems.fantasy_trip.rules.arms import allowance
from tabletop.systems.fantasy_trip.rules.facts import Turned
from tabletop.systems.fantasy_trip.rules.footing import (
    best_facing,
    engagers,
    facing,
)
from tabletop.systems.fantasy_trip.rules.orders import IDLE, TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter, Referee
from tabletop.systems.fantasy_trip.rules.stepping import hexes_walked, step, takes_ladder


def pace(position: Arena, order: TripOrder) -> tuple[int, str]:
    """The hexes that an order allows a figure who is free to move, and what limits them."""
    fighter = position[order.figure]
    whole = allowance(position, fighter)
    if order.is_idle:
        return whole, "in a turn"
    most = ACTIONS[order.action].pace(position, fighter)
    return min(whole, most), f"and {order.off_hand if order.action in IDLE else order.action}"


def limit(position: Arena, order: TripOrder) -> tuple[int, str]:
    """The hexes that an order allows the figure where it now stands, and what limits them."""
    fighter, free = position[order.figure], pace(position, order)
    if fighter.is_prone:
        return 0, "from the ground"
    if order.action != "disengage" and engagers(position, fighter):
        return min(free, (position.rules.movement.shift, "while engaged"))
    return free


def walked(position: Arena, order: TripOrder) -> list[Hex]:
    """The hexes through which an order takes its figure, starting with its own."""
    most = limit(position, order)[0] if order.path else 0
    return hexes_walked(position, order, most)


def plotted(position: Arena, order: TripOrder, waypoints: Iterable[Point]) -> TripOrder:
    way = walked(position, replace(order, path=tuple(waypoints)))
    return replace(order, path=tuple(map(position.rules.hexes.centre, way[1:])))


def left_behind(position: Arena, fighter: Fighter, end: Hex) -> list[Fighter]:
    """Enemies who engage it now, and would no longer be next to it."""
    return [e for e in engagers(position, fighter) if apart(position.hex_of(e), end) > 1]


def move(referee: Referee, order: TripOrder, known: Arena) -> None:
    """Makes an order's move, which was drawn up in the `known` position, and turns the figure.

    The step of a figure that disengages waits for its place in the order of actions.
    """
    if order.action != "disengage":
        if known.terrain is referee.state.terrain:
            step(referee, order, walked(referee.state, order))
        else:
            _move_by_the_known_map(referee, order, known)
    fighter = referee.state[order.figure]
    if (way := _facing(referee.state, fighter, order)) != facing(fighter):
        referee.record(Turned(fighter.name, way))


def _move_by_the_known_map(referee: Referee, order: TripOrder, known: Arena) -> None:
    """Follows the hexes that the side planned, with no detour round a wall that it had not seen."""
    position, terrain = referee.state, terrain_for(referee.state, order.figure)
    planned = list(pairwise(walked(known, order)))

    def may_take(pair: tuple[Hex, Hex]) -> bool:
        is_way = pair[1] in exits(terrain, pair[0])
        return is_way and (order.is_idle or not takes_ladder(position, order.figure, pair))

    passable = takewhile(may_take, planned)
    path = tuple(position.rules.hexes.centre(there) for _, there in passable)
    way = walked(position, replace(order, path=path))
    step(referee, order, way)
    if len(way) > len(planned):
        return
    here, there = planned[len(way) - 1]
    true = exits(terrain, here).get(there)
    if true is None:
        referee.record(Blocked(order.figure, is_impassable=True))
    elif true.stairs and true != exits(known.terrain, here)[there]:
        referee.record(Blocked(order.figure, False, true.stairs.label))
    elif true.cost > exits(known.terrain, here)[there].cost or not is_open(terrain, there):
        referee.record(Blocked(order.figure, is_impassable=False))


def _facing(position: Arena, fighter: Fighter, order: TripOrder) -> int:
    trail = fighter.doing.trail
    if order.facing is not None:
        return hexside(order.facing)
    if order.is_idle and not (order.target or trail):
        return facing(fighter)
    best = best_facing(position, fighter, position.figures.get(order.target or ""))
    if best is None:
        return hexside(bearing(*trail[-2:])) if trail else facing(fighter)
    return best
