"""The height of the ground: platforms, their edges, and the stairs between them.

Points stay in two dimensions. How high a figure stands is derived from where it is.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from tabletop.geometry.plane import Point, beside, between, heading

ASIDE = 1e-4
"""Yards to either side of an edge at which its two levels are read."""
STAIR_WIDTH = 1.0
"""Yards. A figure whose centre is within half of this from their line is on the stairs."""


@dataclass(frozen=True)
class Platform:
    """A polygon with a flat top: a roof, a terrace or, below zero, a trench."""

    points: tuple[Point, ...]
    height: float
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or ("trench" if self.height < 0 else "platform")


@dataclass(frozen=True)
class Stairs:
    """A straight line with one end on each of two levels."""

    points: tuple[Point, Point]
    ladder: bool = False
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or ("ladder" if self.ladder else "stairs")

    def share(self, point: Point) -> float | None:
        """How far along them a point is, from 0 to 1. None if it is not on them."""
        (x, y), (dx, dy) = self.points[0], heading(*self.points)
        along = ((point[0] - x) * dx + (point[1] - y) * dy) / math.dist(*self.points)
        across = abs((point[0] - x) * dy - (point[1] - y) * dx)
        return along if 0 <= along <= 1 and across <= STAIR_WIDTH / 2 else None


class Edge(NamedTuple):
    """A straight stretch where the level changes. The higher ground is at `beside(..., +1)`."""

    a: Point
    b: Point
    low: float
    high: float
    platform: int
    """The number of the platform that makes it."""


@dataclass(frozen=True)
class Relief:
    """A later platform lies over an earlier one. Ground that is on none is at level 0."""

    platforms: tuple[Platform, ...] = ()
    stairs: tuple[Stairs, ...] = ()

    @property
    def is_flat(self) -> bool:
        return not self.platforms

    @cached_property
    def _tops(self) -> shapely.STRtree:
        shapes = [shapely.Polygon(platform.points) for platform in self.platforms]
        shapely.prepare(shapes)
        return shapely.STRtree(shapes)

    def platform_at(self, point: Point) -> int | None:
        """The number of the uppermost platform that has the point on it or on its outline."""
        if self.is_flat:
            return None
        return max(self._tops.query(shapely.Point(point), "intersects").tolist(), default=None)

    def level(self, point: Point) -> float:
        """The height of the ground at a point, whether or not there are stairs."""
        number = self.platform_at(point)
        return 0.0 if number is None else self.platforms[number].height

    def elevation(self, point: Point) -> float:
        """How high a figure at a point stands: on the ground, or part of the way up some stairs."""
        for stairs, (first, last) in zip(self.stairs, self.stair_levels, strict=True):
            if (share := stairs.share(point)) is not None:
                return first + (last - first) * share
        return self.level(point)

    @cached_property
    def stair_levels(self) -> tuple[tuple[float, float], ...]:
        """The levels at the two ends of each flight."""
        return tuple((self.level(s.points[0]), self.level(s.points[1])) for s in self.stairs)

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """Every change of level, cut wherever outlines cross so that each has two levels only."""
        if self.is_flat:
            return ()
        lines = shapely.get_parts(shapely.union_all(shapely.boundary(self._tops.geometries)))
        found = []
        for line in np.asarray(lines).tolist():
            for a, b in pairwise(line.coords):
                middle, way = between(a, b, 0.5), heading(a, b)
                sides = [beside(middle, way, offset) for offset in (-ASIDE, ASIDE)]
                one, other = map(self.level, sides)
                if one == other:
                    continue
                maker = max(n for n in map(self.platform_at, sides) if n is not None)
                start, end = (a, b) if one < other else (b, a)
                found.append(Edge(start, end, min(one, other), max(one, other), maker))
        return tuple(found)


FLAT = Relief()
