"""Going from hex to hex, round walls and other figures."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from tabletop.board.doors import for_mover, opened, terrain_for
from tabletop.board.facts import WallChanged
from tabletop.geometry.hexes import Hex
from tabletop.geometry.movement import hex_routes
from tabletop.geometry.movement.hex_routes import exits, find_way, is_open
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point
from tabletop.systems.fantasy_trip.rules.arms import allowance
from tabletop.systems.fantasy_trip.rules.facts import Stepped
from tabletop.systems.fantasy_trip.rules.footing import close_enemies, engagers, front
from tabletop.systems.fantasy_trip.rules.orders import TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena, Referee


def way_through(
    position: Arena,
    start: Hex,
    waypoints: Iterable[Point],
    most: int,
    taken: frozenset[Hex] = frozenset(),
    halts: frozenset[Hex] = frozenset(),
) -> list[Hex]:
    """The hexes through the waypoints, until one cannot be reached or there are over `most`."""
    terrain, way = position.terrain, [start]
    for goal in (position.rules.hexes.at(terrain.clamped(point)) for point in waypoints):
        if goal in exits(terrain, way[-1]):
            way.append(goal)
        else:
            way += find_way(terrain, way[-1], goal, taken, halts)[1:]
        if way[-1] != goal or len(way) > most + 1:
            break
    return way


def cost(position: Arena, name: str, way: Iterable[Hex]) -> int:
    """The hexes of its move that a way costs a figure."""
    terrain = terrain_for(position, name)
    whole_move = None if terrain.relief.is_flat else allowance(position, position[name])
    return hex_routes.cost(terrain, way, whole_move)


def takes_ladder(position: Arena, name: str, way: Iterable[Hex]) -> bool:
    if position.terrain.relief.is_flat:
        return False
    terrain = terrain_for(position, name)
    steps = (exits(terrain, a).get(b) for a, b in pairwise(way))
    return any(each and each.stairs and each.stairs.ladder for each in steps)


def hexes_walked(position: Arena, order: TripOrder, most: int) -> list[Hex]:
    """The figure's hex, and as many more as `most`, other figures and enemies' fronts allow."""
    position = for_mover(position, order.figure)
    fighter, terrain = position[order.figure], position.terrain
    way = [position.hex_of(fighter)]
    if not order.path or not most:
        return way
    hexes = position.rules.hexes
    taken = frozenset(map(hexes.at, position.bases().values())) - {way[0]}
    near = close_enemies(position, fighter, most + 1)
    halts = frozenset(hex_ for enemy in near for hex_ in front(position, enemy))
    for here, there in pairwise(way_through(position, way[0], order.path, most, taken, halts)):
        most -= cost(position, fighter.name, (here, there))
        if most < 0 or there in taken:
            break
        way.append(there)
        if there in halts and is_open(terrain, there):
            break
    while len(way) > 1 and not is_open(terrain, way[-1]):
        way.pop()
    return way


def step(referee: Referee, order: TripOrder, way: list[Hex]) -> None:
    """Moves a figure through these hexes, opening any shut doors on the way."""
    position, name = referee.state, order.figure
    terrain, fighter = terrain_for(position, name), position[name]
    if len(way) < 2:
        return
    for door in dict.fromkeys(n for a, b in pairwise(way) for n in exits(terrain, a)[b].doors):
        referee.record(WallChanged(door, opened(terrain.walls[door]), name))
    path = Path(tuple(map(position.rules.hexes.centre, way)))
    stepped = Stepped(name, path, cost(position, name, way), "move")
    if order.action == "disengage":
        stepped = replace(stepped, why="disengage")
    elif engagers(position, fighter):
        stepped = replace(stepped, why="shift")
    elif engagers(referee.state, replace(fighter, at=path.end)):
        stepped = replace(stepped, why="halt")
    referee.record(stepped)
