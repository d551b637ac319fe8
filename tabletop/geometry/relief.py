"""The height of the ground: platforms, their edges, and the stairs between them.

Points stay in two dimensions. How high a figure stands is derived from where it is.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.materials import Material
from tabletop.geometry.plane import (
    TOLERANCE,
    Point,
    beside,
    between,
    crossing,
    distance_to,
    heading,
    nearest_on,
)

ASIDE = 1e-4
"""Yards to either side of an edge at which its two levels are read."""
ALONG = 0.1
"""Yards by which a wall may miss an edge and still run along it, as a roof is drawn by hand."""
ASKEW = 0.1
"""The sine of the greatest angle between an edge and a wall that runs along it."""
STAIR_WIDTH = 1.0
"""Yards. A figure whose centre is within half of this from their line is on the stairs."""


@dataclass(frozen=True)
class Platform:
    """A polygon with a flat top: a roof, a terrace or, below zero, a trench."""

    points: tuple[Point, ...]
    height: float
    name: str = ""
    material: Material | None = None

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


class Footing(NamedTuple):
    """A straight stretch of wall that stands at one level."""

    a: Point
    b: Point
    level: float
    """What its height is measured from: along an edge, the higher side."""
    ground: float
    """The level right under it, which is lower if it stands just outside an edge."""


@dataclass(frozen=True)
class Relief:
    """A later platform lies over an earlier one. Ground that is on none is at level 0."""

    platforms: tuple[Platform, ...] = ()
    stairs: tuple[Stairs, ...] = ()

    def __reduce__(self) -> tuple[type["Relief"], tuple[object, ...]]:
        """Pickle only the fields. A prepared shape would arrive unprepared, and be kept so."""
        return Relief, (self.platforms, self.stairs)

    @cached_property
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
        # Most points are near no platform, and comparing boxes is quicker than asking the tree.
        x, y = point
        for number, (left, top, right, bottom) in self._boxes:
            is_near = left <= x <= right and top <= y <= bottom
            if is_near and shapely.intersects_xy(self._tops.geometries[number], x, y):
                return number
        return None

    @cached_property
    def _boxes(self) -> list[tuple[int, list[float]]]:
        """Each platform's number and bounds, the uppermost first."""
        return list(enumerate(shapely.bounds(self._tops.geometries).tolist()))[::-1]

    @cached_property
    def highest(self) -> float:
        return max([0.0, *(platform.height for platform in self.platforms)])

    def level(self, point: Point) -> float:
        """The height of the ground at a point, whether or not there are stairs."""
        number = self.platform_at(point)
        return 0.0 if number is None else self.platforms[number].height

    def levels_in(self, shape: BaseGeometry) -> Iterator[tuple[float, BaseGeometry]]:
        """A shape cut into pieces of level ground, each with its height."""
        for number in sorted(self._tops.query(shape, "intersects").tolist(), reverse=True):
            top = shapely.make_valid(self._tops.geometries[number], method="structure")
            yield self.platforms[number].height, shape.intersection(top)
            shape = shape.difference(top)
        yield 0.0, shape

    def elevation(self, point: Point) -> float:
        """How high a figure at a point stands: on the ground, or part of the way up some stairs."""
        if self.is_flat:
            return 0.0
        for stairs, (first, last) in zip(self.stairs, self.stair_levels, strict=True):
            if (share := stairs.share(point)) is not None:
                return first + (last - first) * share
        return self.level(point)

    def elevations(self, points: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
        """The elevation at each of many points."""
        found, (x, y) = np.zeros(len(points)), points.T
        for platform, top in zip(self.platforms, self._tops.geometries, strict=True):
            found[shapely.intersects_xy(top, x, y)] = platform.height
        for stairs in self.stairs:
            middle, reach = between(*stairs.points, 0.5), math.dist(*stairs.points) + STAIR_WIDTH
            for near in np.flatnonzero(np.hypot(*(points - middle).T) <= reach / 2):
                found[near] = self.elevation((x[near], y[near]))
        return found

    def distance(self, one: Point, other: Point) -> float:
        """The straight line between the bases of figures at two points, height included."""
        if self.is_flat:
            return math.dist(one, other)
        return math.dist((*one, self.elevation(one)), (*other, self.elevation(other)))

    def distances(self, points: npt.NDArray[np.float64], other: Point) -> npt.NDArray[np.float64]:
        """The `distance` from each of many points to one other."""
        rises = self.elevations(points) - self.elevation(other)
        return np.asarray(np.hypot(np.hypot(*(points - other).T), rises))

    def highest_between(self, a: Point, b: Point) -> float:
        """A height that neither the ground nor any stairs exceed on the way from a to b."""
        if self.is_flat:
            return 0.0
        line = shapely.LineString([a, b])
        flights = (
            max(levels)
            for stairs, levels in zip(self.stairs, self.stair_levels, strict=True)
            if shapely.dwithin(line, shapely.LineString(stairs.points), STAIR_WIDTH)
        )
        return max([self.level(a), *(e.high for e in self._edges_near(a, b, ASIDE)), *flights])

    def section(self, a: Point, b: Point) -> list[tuple[float, float, float]]:
        """The ground from a to b, as level stretches: two shares of the way, and the level."""
        met = (crossing(a, b, edge.a, edge.b) for edge in self._edges_near(a, b, ASIDE))
        cuts = sorted({0.0, 1.0, *(share for share in met if share and 0 < share < 1)})
        return [(s, e, self.level(between(a, b, (s + e) / 2))) for s, e in pairwise(cuts)]

    def footings(self, a: Point, b: Point) -> list[Footing]:
        """A segment of a wall, cut wherever the level that it stands at changes."""
        if self.is_flat:
            return [Footing(a, b, 0.0, 0.0)]
        (dx, dy), length = heading(a, b), math.dist(a, b)
        cuts, alongside = {0.0, 1.0}, []
        for edge in self._edges_near(a, b, ALONG):
            cuts.add(crossing(a, b, edge.a, edge.b) or 0.0)
            ex, ey = heading(edge.a, edge.b)
            if length and abs(dx * ey - dy * ex) <= ASKEW:
                alongside.append(edge)
                cuts |= {math.dist(a, nearest_on(end, a, b)) / length for end in edge[:2]}
        found: list[Footing] = []
        for first, last in pairwise(sorted(cuts)):
            if (last - first) * length < TOLERANCE:
                continue
            start, end = found[-1].b if found else a, between(a, b, last)
            middle = between(start, end, 0.5)
            ground = max(self.level(beside(middle, (dx, dy), side)) for side in (-ASIDE, ASIDE))
            beside_it = (
                edge.high
                for edge in alongside
                if max(distance_to(at, edge.a, edge.b) for at in (start, end)) <= ALONG + TOLERANCE
            )
            level = max([ground, *beside_it])
            if found and found[-1][2:] == (level, ground):
                start = found.pop().a
            found.append(Footing(start, end, level, ground))
        return [*found[:-1], found[-1]._replace(b=b)] if found else []

    def _edges_near(self, a: Point, b: Point, distance: float) -> list[Edge]:
        near = self._edge_lines.query(shapely.linestrings([a, b]), "dwithin", distance)
        return [self.edges[n] for n in near.tolist()]

    @cached_property
    def _edge_lines(self) -> shapely.STRtree:
        return shapely.STRtree([shapely.LineString(edge[:2]) for edge in self.edges])

    @cached_property
    def open_tops(self) -> tuple[BaseGeometry, ...]:
        """For each platform, the part of it that no later one lies over."""
        shapes = self._tops.geometries
        overlaps = (self._tops.query(shape, "intersects") for shape in shapes)
        return tuple(
            shapes[number].difference(shapely.union_all(shapes[others[others > number]]))
            for number, others in enumerate(overlaps)
        )

    def platforms_touching(self, shape: BaseGeometry) -> set[int]:
        """The numbers of the platforms whose open tops a shape touches."""
        near = self._tops.query(shape, "intersects").tolist()
        return {number for number in near if shape.intersects(self.open_tops[number])}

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
