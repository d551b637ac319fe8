"""How far an order lets a figure go, the hexes that it passes through, and the move itself."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from tabletop.board.facts import WallChanged
from tabletop.geometry.hex_routes import cost, exits, find_way, is_open
from tabletop.geometry.hexes import Hex, apart, hexside
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, bearing
from tabletop.systems.fantasy_trip.arms import allowance
from tabletop.systems.fantasy_trip.facts import Stepped, Turned
from tabletop.systems.fantasy_trip.footing import (
    best_facing,
    close_enemies,
    engagers,
    facing,
    front,
)
from tabletop.systems.fantasy_trip.orders import IDLE, TripOrder
from tabletop.systems.fantasy_trip.state import Arena, Fighter, Umpire


def fighting_pace(position: Arena, fighter: Fighter) -> int:
    return math.floor(allowance(position, fighter) * position.rules.movement.fighting + TOLERANCE)


def pace(position: Arena, order: TripOrder) -> tuple[int, str]:
    """The hexes that an order allows a figure who is free to move, and what limits them."""
    fighter, movement = position[order.figure], position.rules.movement
    whole = allowance(position, fighter)
    if order.is_idle:
        return whole, "in a turn"
    most = {
        "shoot": movement.shooting,
        "draw": movement.readying,
        "pick up": movement.readying,
        "disengage": 1,
        "surrender": 0,
    }.get(order.action, fighting_pace(position, fighter))
    return min(whole, most), f"and {order.off_hand if order.action in IDLE else order.action}"


def limit(position: Arena, order: TripOrder) -> tuple[int, str]:
    """As `pace`, for the figure as it stands."""
    fighter, free = position[order.figure], pace(position, order)
    if fighter.is_prone:
        return 0, "from the ground"
    if order.action != "disengage" and engagers(position, fighter):
        return min(free, (position.rules.movement.shift, "while engaged"))
    return free


def way_through(
    position: Arena,
    start: Hex,
    waypoints: Iterable[Point],
    most: int,
    taken: frozenset[Hex] = frozenset(),
    halts: frozenset[Hex] = frozenset(),
) -> list[Hex]:
    """Hex by hex, until a waypoint cannot be reached or it is longer than `most`."""
    terrain, way = position.terrain, [start]
    for goal in (position.rules.hexes.at(terrain.clamped(point)) for point in waypoints):
        if goal in exits(terrain, way[-1]):
            way.append(goal)
        else:
            way += find_way(terrain, way[-1], goal, taken, halts)[1:]
        if way[-1] != goal or len(way) > most + 1:
            break
    return way


def walked(position: Arena, order: TripOrder) -> list[Hex]:
    """From the figure's own hex, as far as its limit, other figures and enemies' fronts allow."""
    fighter, terrain = position[order.figure], position.terrain
    way = [position.hex_of(fighter)]
    if not order.path or not (most := limit(position, order)[0]):
        return way
    hexes = position.rules.hexes
    taken = frozenset(map(hexes.at, position.bases().values())) - {way[0]}
    near = close_enemies(position, fighter, most + 1)
    halts = frozenset(hex_ for enemy in near for hex_ in front(position, enemy))
    for here, there in pairwise(way_through(position, way[0], order.path, most, taken, halts)):
        most -= exits(terrain, here)[there].cost
        if most < 0 or there in taken:
            break
        way.append(there)
        if there in halts and is_open(terrain, there):
            break
    while len(way) > 1 and not is_open(terrain, way[-1]):
        way.pop()
    return way


def plotted(position: Arena, order: TripOrder, waypoints: Iterable[Point]) -> TripOrder:
    way = walked(position, replace(order, path=tuple(waypoints)))
    return replace(order, path=tuple(map(position.rules.hexes.centre, way[1:])))


def left_behind(position: Arena, fighter: Fighter, end: Hex) -> list[Fighter]:
    """Enemies who engage it now, and would no longer be next to it."""
    return [e for e in engagers(position, fighter) if apart(position.hex_of(e), end) > 1]


def step(referee: Umpire, order: TripOrder) -> None:
    """Shut doors on the way are opened."""
    position, name = referee.state, order.figure
    terrain, fighter, way = position.terrain, position[name], walked(position, order)
    if len(way) < 2:
        return
    for door in dict.fromkeys(n for a, b in pairwise(way) for n in exits(terrain, a)[b].doors):
        referee.record(WallChanged(door, replace(terrain.walls[door], open=True), name))
    path = Path(tuple(map(position.rules.hexes.centre, way)))
    stepped = Stepped(name, path, cost(terrain, way), "move")
    if order.action == "disengage":
        stepped = replace(stepped, why="disengage")
    elif engagers(position, fighter):
        stepped = replace(stepped, why="shift")
    elif engagers(referee.state, replace(fighter, at=path.end)):
        stepped = replace(stepped, why="halt")
    referee.record(stepped)


def move(referee: Umpire, order: TripOrder) -> None:
    """The step of a figure that disengages waits for its place in the order of actions."""
    if order.action != "disengage":
        step(referee, order)
    fighter = referee.state[order.figure]
    if (way := _facing(referee.state, fighter, order)) != facing(fighter):
        referee.record(Turned(fighter.name, way))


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
