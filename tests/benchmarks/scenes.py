"""Seeded maps of any size at one density, for benchmarks."""

import math
import random

from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tabletop.systems.registry import SYSTEMS

MEASURES = rulebook(SYSTEMS["ballad"]).geometry
GROUND_PER_WALL = 15.0
"""Square yards. It puts 2,000 walls on a map 173 yards square."""


def away(rng: random.Random, at: Point, distance: float) -> Point:
    angle = rng.uniform(0, math.tau)
    return at[0] + distance * math.cos(angle), at[1] + distance * math.sin(angle)


def scattered(count: int, seed: int = 1, ground_per_wall: float = GROUND_PER_WALL) -> Terrain:
    """Straight walls 1 to 4 yards long: half have a named height, a tenth are doors or windows."""
    rng, side = random.Random(seed), math.sqrt(count * ground_per_wall)
    walls = []
    for _ in range(count):
        start = rng.uniform(0, side), rng.uniform(0, side)
        points = start, away(rng, start, rng.uniform(1, 4))
        draw = rng.random()
        if draw < 0.5:
            walls.append(Wall(points, height=rng.choice(list(MEASURES.heights.values()))))
        else:
            walls.append(
                Wall(points, "door" if draw < 0.55 else "window" if draw < 0.6 else "wall")
            )
    return Terrain((side, side), walls, MEASURES)


def free_spot(rng: random.Random, terrain: Terrain) -> Point:
    while True:
        at = rng.uniform(0, terrain.size[0]), rng.uniform(0, terrain.size[1])
        if is_free(terrain, at):
            return at


def free_pair(
    rng: random.Random, terrain: Terrain, nearest: float = 5, furthest: float = 30
) -> tuple[Point, Point]:
    """Two places where bases can stand."""
    while True:
        first = free_spot(rng, terrain)
        second = away(rng, first, rng.uniform(nearest, furthest))
        if terrain.holds(second) and is_free(terrain, second):
            return first, second
