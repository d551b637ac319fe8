"""Facing, engagement and sight: how figures stand to one another."""

import math
from collections.abc import Iterable
from typing import Literal

from tabletop.board.knowledge import is_known
from tabletop.geometry.hexes import SIXTH, Hex, apart, hexside, neighbours, off_facing
from tabletop.geometry.movement.hex_routes import exits
from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.plane import Point, bearing, between
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter

Aspect = Literal["front", "side", "rear"]
ASPECTS: tuple[Aspect, ...] = ("front", "front", "side", "rear")
COMPASS = ("east", "south-east", "south-west", "west", "north-west", "north-east")


def facing(fighter: Fighter) -> int:
    return hexside(fighter.facing or 0)


def aspect(fighter: Fighter, towards: Point) -> Aspect:
    """Which of the figure's quarters a place lies in."""
    return ASPECTS[off_facing(facing(fighter), bearing(fighter.at, towards))]


def hexes_between(position: Arena, one: Fighter, other: Fighter) -> int:
    return apart(position.hex_of(one), position.hex_of(other))


def adjoins(position: Arena, one: Hex, other: Hex) -> bool:
    """Whether two hexes are neighbours, on much one level, with at most a low wall between."""
    step = exits(position.terrain, one).get(other) if apart(one, other) == 1 else None
    if step is None or step.doors:
        return False
    return are_level(position.terrain, *map(position.rules.hexes.centre, (one, other)))


def front(position: Arena, fighter: Fighter) -> list[Hex]:
    """The hexes in which it engages enemies. A figure on the ground has none."""
    if fighter.is_prone:
        return []
    here, side = position.hex_of(fighter), facing(fighter) // SIXTH
    ahead = (neighbours(here)[(side + turn) % 6] for turn in (-1, 0, 1))
    return [there for there in ahead if adjoins(position, here, there)]


def close_enemies(position: Arena, fighter: Fighter, within: int = 1) -> list[Fighter]:
    reach = (within + 0.01) * position.rules.hexes.size
    return [e for e in position.enemies(fighter) if math.dist(e.at, fighter.at) <= reach]


def engagers(position: Arena, fighter: Fighter) -> list[Fighter]:
    here = position.hex_of(fighter)
    return [enemy for enemy in close_enemies(position, fighter) if here in front(position, enemy)]


def by_distance(position: Arena, fighter: Fighter, others: Iterable[Fighter]) -> list[Fighter]:
    return sorted(others, key=lambda other: round(position.distance(other, fighter), 6))


def best_facing(position: Arena, fighter: Fighter, target: Fighter | None = None) -> int | None:
    """The facing towards the target or the nearest known enemy that least exposes the back."""
    if target is None:
        enemies = by_distance(position, fighter, position.enemies(fighter))
        target = next((e for e in enemies if is_known(position, fighter.side, e)), None)
    if target is None:
        return None
    line = bearing(fighter.at, target.at)
    near = (e for e in close_enemies(position, fighter) if is_known(position, fighter.side, e))
    threats = [bearing(fighter.at, enemy.at) for enemy in near]

    def exposure(way: int) -> int:
        return sum(max(0, off_facing(way, threat) - 1) for threat in threats)

    ways = (hexside(line + turn) for turn in (0, -SIXTH, SIXTH))
    return min((way for way in ways if off_facing(way, line) <= 1), key=exposure)


def first_facing(position: Arena, fighter: Fighter) -> int:
    """The facing with which a figure starts: at an enemy, or else the middle of the map."""
    way = best_facing(position, fighter)
    middle = between((0, 0), position.terrain.size, 0.5)
    return hexside(bearing(fighter.at, middle)) if way is None else way
