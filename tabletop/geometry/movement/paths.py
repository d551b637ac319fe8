"""Paths, and their lateral and non-lateral pieces. Places on a path are yards from its start."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.measures import Measures
from tabletop.geometry.plane import (
    TOLERANCE,
    Point,
    Span,
    between,
    exceeds,
    heading,
    merged,
    near_span,
    reaches,
    without_repeats,
)


@dataclass(frozen=True)
class Path:
    """A polyline from a figure's centre. Standing still is a path of one point."""

    points: tuple[Point, ...]

    @classmethod
    def through(cls, start: Point, waypoints: Iterable[Point]) -> "Path":
        return cls(without_repeats([start, *waypoints]))

    @staticmethod
    @lru_cache(maxsize=1000)
    def still(at: Point) -> "Path":
        return Path((at,))

    @cached_property
    def milestones(self) -> list[float]:
        """How far along the path each of its points is."""
        return list(accumulate(map(math.dist, self.points, self.points[1:]), initial=0.0))

    @property
    def start(self) -> Point:
        return self.points[0]

    @property
    def end(self) -> Point:
        return self.points[-1]

    @cached_property
    def length(self) -> float:
        return self.milestones[-1]

    @property
    def direct(self) -> float:
        return math.dist(self.start, self.end)

    @property
    def shape(self) -> BaseGeometry:
        return shapely.LineString(self.points) if self.length else shapely.Point(self.start)

    def at(self, distance: float) -> Point:
        distance = max(0.0, distance)
        if distance >= self.length:
            return self.end
        leg = bisect_right(self.milestones, distance) - 1
        low, high = self.milestones[leg : leg + 2]
        return between(self.points[leg], self.points[leg + 1], (distance - low) / (high - low))

    def part(self, start: float, end: float) -> "Path":
        if start <= 0 and end >= self.length > 0:
            return self
        inner = (p for p, at in zip(self.points, self.milestones, strict=True) if start < at < end)
        return Path.through(self.at(start), [*inner, self.at(end)])

    def legs(self) -> Iterator[tuple[Point, Point, float, float]]:
        """Each straight leg: its ends, how far along it starts, and its length."""
        for (a, b), (low, high) in zip(
            pairwise(self.points), pairwise(self.milestones), strict=True
        ):
            yield a, b, low, high - low

    def spans_near(self, p: Point, q: Point, radius: float) -> list[Span]:
        """The stretches that lie within `radius` of the segment pq, which may be one point."""
        return merged(
            (offset + span[0] * length, offset + span[1] * length)
            for a, b, offset, length in self.legs()
            if (span := near_span(a, b, p, q, radius))
        )


@dataclass(frozen=True)
class Piece:
    start: float
    end: float
    lateral: bool


@dataclass(frozen=True)
class Segments:
    pieces: tuple[Piece, ...]

    @property
    def lateral(self) -> int:
        return sum(piece.lateral for piece in self.pieces)

    @property
    def non_lateral(self) -> int:
        return len(self.pieces) - self.lateral


def segments(path: Path, shooter: Point, measures: Measures) -> Segments:
    """The path cut into pieces, each lateral if it runs across the shooter's line to it."""
    pieces: list[Piece] = []
    while exceeds(path.length, start := len(pieces) * measures.segment):
        end = min(path.length, start + measures.segment)
        if not reaches(end - start, min(measures.shortest_segment, measures.segment)):
            break
        angle = _angle(path.at(start), path.at(end), shooter)
        pieces.append(Piece(start, end, reaches(angle, measures.lateral_angle)))
    return Segments(tuple(pieces))


def _angle(a: Point, b: Point, shooter: Point) -> float:
    """Degrees, 0 to 90, between a chord and the line from the shooter to its middle."""
    middle = between(a, b, 0.5)
    if math.dist(a, b) < TOLERANCE or math.dist(shooter, middle) < TOLERANCE:
        return 0.0
    (cx, cy), (lx, ly) = heading(a, b), heading(shooter, middle)
    return math.degrees(math.atan2(abs(cx * ly - cy * lx), abs(cx * lx + cy * ly)))
