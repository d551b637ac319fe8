"""The exact part of a body that upright panes hide from an eye.

A body is a rectangle square to the line of sight. In perspective a pane throws a convex shadow
on it. Shadows are kept in the rectangle's own units: 0 to 1 across from the viewer's left, and
0 to 1 up.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.measures import Grade, Location, Measures
from tabletop.geometry.plane import (
    Point,
    crossing,
    distance_to,
    heading,
    nearest_on,
    where_positive,
)
from tabletop.geometry.terrain import Pane

Eye = tuple[float, float, float]
"""A point in space. Its height is above the map's level 0."""
NEAREST = 1e-6
"""The least distance from the eye at which anything is projected, to avoid dividing by zero."""
SPECK = 1e-9


@dataclass(frozen=True)
class Body:
    """A figure's shape. Its heights are above its own base, whose elevation the terrain gives."""

    at: Point
    height: float
    eye: float
    risen: float | None = None
    """The height at which it is measured unless it is wholly hidden, as a moving crouch is."""


class Shadow(NamedTuple):
    area: float
    outline: list[Point]
    pane: Pane


class Silhouette:
    """What a set of panes hides of one body from one eye. `base` is the body's elevation."""

    def __init__(
        self, eye: Eye, body: Body, panes: Iterable[Pane], measures: Measures, base: float = 0.0
    ) -> None:
        self.measures, self.base = measures, base
        self._measure(eye, body, panes := tuple(panes))
        if body.risen and self._cast and self.grade != "full":
            for cached in ("hidden", "_needed", "_union"):
                vars(self).pop(cached, None)
            self._measure(eye, Body(body.at, body.risen, body.eye), panes)

    def _measure(self, eye: Eye, body: Body, panes: tuple[Pane, ...]) -> None:
        self.height = body.height
        """The height at which the body is measured."""
        self._scene = eye, body, self.base, self.measures.body_width, panes
        self._cast: list[Shadow] = []
        for shadow in _cast(*self._scene):
            self._cast.append(shadow)
            if shadow.area > 1 - SPECK:
                break

    @cached_property
    def shadows(self) -> list[Shadow]:
        """Every shadow on the body.

        Those after one that hides everything are not cast until this is asked for.
        """
        is_cut_short = self._cast and self._cast[-1].area > 1 - SPECK
        return list(_cast(*self._scene)) if is_cut_short else self._cast

    @cached_property
    def _needed(self) -> list[Shadow]:
        """The largest shadow, and those that it does not cover.

        A union costs more than all the rest, and a low wall behind a higher one adds nothing.
        """
        largest = max(self._cast, key=attrgetter("area"))
        if largest.area > 1 - SPECK:
            return [largest]
        return [largest, *(s for s in self._cast if s is not largest and not _covers(largest, s))]

    @property
    def _are_apart(self) -> bool:
        """Whether the needed shadows are side by side, so that their areas simply add up."""
        if len(self._needed) == 1:
            return True
        spans = sorted((min(s.outline)[0], max(s.outline)[0]) for s in self._needed)
        return all(left[1] <= right[0] + SPECK for left, right in pairwise(spans))

    @cached_property
    def _union(self) -> BaseGeometry:
        return shapely.union_all(_polygons(self._needed))

    @cached_property
    def hidden(self) -> float:
        """The hidden share of the whole body."""
        if not self._cast:
            return 0.0
        if len(self._cast) == 1:
            area = self._cast[0].area
        else:
            area = sum([s.area for s in self._needed]) if self._are_apart else self._union.area
        return 1.0 if area > 1 - SPECK else area

    @property
    def grade(self) -> Grade:
        # The union lies between the largest shadow and their sum, which often settles the class.
        areas = [shadow.area for shadow in self._cast]
        least = self.measures.grade(max(areas, default=0.0))
        if len(areas) < 2 or least == self.measures.grade(sum(areas)):
            return least
        return self.measures.grade(self.hidden)

    @cached_property
    def shares(self) -> tuple[float, ...]:
        """The hidden share of each hit location, by d10 face."""
        parts = sorted(self.measures.locations.values(), key=lambda part: part.face)
        if not self._cast:
            return (0.0,) * len(parts)
        if self._are_apart:
            areas = [sum([_area_in(part, s.outline) for s in self._needed]) for part in parts]
        else:
            boxes = [_box(part) for part in parts]
            areas = shapely.area(shapely.intersection(boxes, self._union)).tolist()
        return tuple(round(area / _size(part), 6) for area, part in zip(areas, parts, strict=True))

    def locations(self, grade: Grade) -> tuple[int, ...]:
        return () if grade == "none" else self.measures.hides(grade, self.shares)

    def depth_of(self, wall: int) -> float:
        """The yards along the line of fire from the eye to a wall that casts a shadow."""
        eye, target = self._scene[0][:2], self._scene[1].at
        return min(depth_along(eye, target, s.pane) for s in self.shadows if s.pane.wall == wall)

    def walls_over(self, face: int) -> tuple[int, ...]:
        """The walls that a shot at a hidden location meets: those that do most of the hiding."""
        part = self.measures.locations[self.measures.location(face)]
        areas = [_area_in(part, shadow.outline) for shadow in self.shadows]
        if max(areas) < SPECK:
            areas = [shadow.area for shadow in self.shadows]
        by_wall: dict[int, float] = {}
        for shadow, area in zip(self.shadows, areas, strict=True):
            by_wall[shadow.pane.wall] = by_wall.get(shadow.pane.wall, 0.0) + area
        most = min(max(by_wall.values()), _size(part))
        return tuple(sorted(wall for wall, area in by_wall.items() if area >= most / 2))


def depth_along(eye: Point, target: Point, pane: Pane) -> float:
    """The yards along a line of fire at which it crosses a pane, or passes nearest to it."""
    if (share := crossing(eye, target, pane.a, pane.b)) is not None:
        return share * math.dist(eye, target)
    end = min((pane.a, pane.b), key=lambda end: distance_to(end, eye, target))
    return math.dist(eye, nearest_on(end, eye, target))


def _polygons(shadows: list[Shadow]) -> list[BaseGeometry]:
    corners = np.array([corner for shadow in shadows for corner in shadow.outline])
    owners = np.array([n for n, shadow in enumerate(shadows) for _ in shadow.outline])
    return list(np.asarray(shapely.polygons(shapely.linearrings(corners, indices=owners))))


def _covers(outer: Shadow, inner: Shadow) -> bool:
    """Whether one shadow contains the other.

    Both are convex, so it does if every inner corner is inside every outer edge.
    """
    x1, y1 = outer.outline[-1]
    for x2, y2 in outer.outline:
        for x, y in inner.outline:
            if (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) < -SPECK:
                return False
        x1, y1 = x2, y2
    return True


@lru_cache(maxsize=100)
def _box(part: Location) -> BaseGeometry:
    return shapely.box(part.across[0], part.up[0], part.across[1], part.up[1])


def _size(part: Location) -> float:
    return (part.across[1] - part.across[0]) * (part.up[1] - part.up[0])


def _area_in(part: Location, outline: list[Point]) -> float:
    """The area of a convex outline that lies on a location."""
    for low, high in (part.up, part.across):
        levels = [y for _, y in outline]
        least, most = min(levels), max(levels)
        if least >= high or most <= low:
            return 0.0
        if least < low:
            outline = _trimmed(outline, low, 1)
        if most > high:
            outline = _trimmed(outline, high, -1)
        outline = [(y, x) for x, y in outline]
    return _area(outline)


def _cast(
    eye: Eye, body: Body, base: float, width: float, panes: Iterable[Pane]
) -> Iterator[Shadow]:
    ex, ey, ez = eye
    over_base = ez - base
    distance = math.dist((ex, ey), body.at)
    if distance < NEAREST:
        return
    dx, dy = heading((ex, ey), body.at)
    half = width / 2
    spread = half / distance
    for pane in panes:
        (ax, ay), (bx, by), bottom, top, _, _ = pane
        # t is depth along the line of sight, and s the offset to its right.
        t1, s1 = (ax - ex) * dx + (ay - ey) * dy, (ay - ey) * dx - (ax - ex) * dy
        t2, s2 = (bx - ex) * dx + (by - ey) * dy, (by - ey) * dx - (bx - ex) * dy
        if (s1 > half and s2 > half) or (s1 < -half and s2 < -half):
            continue
        inside = where_positive(
            (spread * t1 - s1, spread * t2 - s2),
            (spread * t1 + s1, spread * t2 + s2),
            (distance - t1, distance - t2),
            (t1 - NEAREST, t2 - NEAREST),
        )
        if inside is None:
            continue
        ends = []
        for share in inside:
            scale = distance / (t1 + (t2 - t1) * share)
            across = 0.5 + (s1 + (s2 - s1) * share) * scale / width
            low = (over_base + (bottom - ez) * scale) / body.height
            high = (over_base + (top - ez) * scale) / body.height
            ends.append((min(1.0, max(0.0, across)), low, high))
        # Left to right, so that every outline runs anticlockwise.
        (u1, low1, high1), (u2, low2, high2) = sorted(ends)
        if top == math.inf:
            high1 = high2 = max(low1, low2, 1.0) + 1
        if (high1 <= 0 and high2 <= 0) or (low1 >= 1 and low2 >= 1):
            continue
        if low1 <= 0 and low2 <= 0 and high1 >= 0 and high2 >= 0:
            outline = [(u1, 0.0), (u2, 0.0), (u2, high2), (u1, high1)]
        else:
            outline = _trimmed([(u1, low1), (u2, low2), (u2, high2), (u1, high1)], 0.0, 1)
        if high1 > 1 or high2 > 1:
            outline = _trimmed(outline, 1.0, -1)
        shadow = Shadow(_area(outline), outline, pane)
        if shadow.area > SPECK:
            yield shadow


def _trimmed(outline: list[Point], level: float, keep: int) -> list[Point]:
    """The part of a convex outline above a level (keep = 1) or below it (keep = −1)."""
    kept = []
    x1, y1 = outline[-1]
    for x2, y2 in outline:
        if (y1 - level) * (y2 - level) < 0:
            kept.append((x1 + (x2 - x1) * (level - y1) / (y2 - y1), level))
        if (y2 - level) * keep >= 0:
            kept.append((x2, y2))
        x1, y1 = x2, y2
    return kept


def _area(outline: list[Point]) -> float:
    twice = 0.0
    x1, y1 = outline[-1]
    for x2, y2 in outline:
        twice += x1 * y2 - x2 * y1
        x1, y1 = x2, y2
    return abs(twice) / 2
