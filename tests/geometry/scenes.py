"""Walls and bodies in a line, and seeded clutter."""

import math
import random
from dataclasses import replace

import shapely

from tabletop.geometry.movement.paths import Path
from tabletop.geometry.sight.silhouette import Body
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tests.benchmarks.scenes import MEASURES, away

STANCES = {
    "standing": (2.0, 1.8),
    "crouched": (1.0, 0.9),
    "crouched-moving": (1.4, 1.25),
    "prone": (0.4, 0.3),
}
TURNS = [(0, (0, 0)), (90, (0, 0)), (180, (7, 3)), (270, (-40, 9)), (33.3, (1234.5, -678.9))]


def field(*walls, size=(20, 20)):
    return Terrain(size, walls, MEASURES)


def wall(*points, **more):
    return Wall(points, **more)


def across(x, **more):
    """A long wall square to the x axis."""
    return wall((x, -50), (x, 50), **more)


def crate(left, top, right, bottom, **more):
    corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
    return Wall(corners, "solid", **more)


def body(at, stance="standing"):
    return Body(at, *STANCES[stance])


def eye_of(figure):
    return (*figure.at, figure.eye)


def path(*points):
    return Path.through(points[0], points[1:])


class Turn:
    """Turns things about the origin and then shifts them."""

    def __init__(self, degrees, shift):
        self.cos, self.sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        self.shift = shift

    def __call__(self, thing):
        if isinstance(thing, Terrain):
            return field(*map(self, thing.walls))
        if isinstance(thing, Wall | Path):
            return replace(thing, points=tuple(map(self, thing.points)))
        if isinstance(thing, Body):
            return replace(thing, at=self(thing.at))
        x, y, *z = thing
        dx, dy = self.shift
        return (x * self.cos - y * self.sin + dx, x * self.sin + y * self.cos + dy, *z)


def any_wall(rng, at, length):
    height = rng.choice([0.6, 1.2, 1.2, 1.5, 1.7, None, None])
    line, draw = (at, away(rng, at, length)), rng.random()
    if draw < 0.15:
        return Turn(rng.uniform(0, 90), at)(crate(0, 0, length / 2, length / 3, height=height))
    if draw < 0.3:
        return Wall(line, "window")
    if draw < 0.4:
        return Wall(line, "door", open=rng.random() < 0.3)
    if draw < 0.55:
        bottom = rng.uniform(0.2, 2.2)
        return Wall(line, bottom=bottom, height=rng.choice([None, bottom + 0.4]))
    if draw < 0.7:
        line += (away(rng, line[1], length),)
    return Wall(line, height=height, blocks=rng.choice(["both"] * 6 + ["sight", "movement"]))


def duel(seed):
    """Two figures in any stances, with walls strewn along the line between them."""
    rng = random.Random(seed)
    distance = rng.uniform(2, 20)
    walls = [
        any_wall(rng, (rng.uniform(-1, distance + 1), rng.gauss(0, 0.6)), rng.uniform(0.2, 2.5))
        for _ in range(rng.randint(1, 7))
    ]
    turn = Turn(rng.uniform(0, 360), (10, 10))
    shooter, target = (body((x, 0), rng.choice(list(STANCES))) for x in (0, distance))
    return turn(field(*walls)), turn(shooter), turn(target)


def spot(rng):
    return rng.uniform(0, 20), rng.uniform(0, 20)


def clutter(rng, count=25):
    return field(*(any_wall(rng, spot(rng), rng.uniform(1, 5)) for _ in range(count)))


def clearance(shape, walls):
    """How near a shape comes to those of the walls that stop a figure walking."""
    shapes = [
        shapely.Polygon(w.points) if w.kind == "solid" else shapely.LineString(w.points)
        for w in walls
        if not w.open and w.blocks != "sight" and w.bottom < 2
    ]
    return min(shapely.distance(shapes, shape), default=math.inf)
