"""Whether one figure saw another in a game of format 1. In fog, first facings depend on it."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

Json = dict[str, Any]
Point = Sequence[float]
TOLERANCE, SPECK = 1e-6, 1e-9
BODY = shapely.box(0, 0, 1, 1)


class Pane(NamedTuple):
    a: Point
    b: Point
    bottom: float
    top: float
    wall: Json


class Sight:
    def __init__(self, walls: list[Json], measures: Json) -> None:
        self._walls, self._measures = walls, measures

    def sees(self, viewer: Json, target: Json) -> bool:
        """Whether the target has less than full cover, from the viewer's spot or by leaning."""
        measures, at = self._measures, viewer["at"]
        height = measures["stances"][viewer["stance"]]["eye"]
        hidden, hiding = self._hidden(at, height, target)
        if not self._is_full(hidden):
            return True
        if not any(_distance(at, pane) <= measures["lean_reach"] + TOLERANCE for pane in hiding):
            return False
        for eye in _either_side(at, _heading(at, target["at"]), measures["lean"]):
            if not any(_stops(pane, at, eye, height) for pane in self._near(at, eye)):
                leaning, _ = self._hidden(eye, height, target)
                hidden = leaning if hidden > leaning + TOLERANCE else hidden
        return not self._is_full(hidden)

    def _is_full(self, hidden: float) -> bool:
        classes = self._measures["cover"].items()
        earned = [grade for grade, cover in classes if hidden >= cover["share"] - TOLERANCE]
        return earned[-1:] == ["full"]

    @cached_property
    def _index(self) -> tuple[list[Pane], shapely.STRtree]:
        panes = [pane for wall in self._walls for pane in _panes(wall, self._measures)]
        return panes, shapely.STRtree([shapely.LineString(pane[:2]) for pane in panes])

    def _near(self, *corners: Point) -> list[Pane]:
        panes, tree = self._index
        found = tree.query(shapely.MultiPoint(corners).convex_hull, "dwithin", TOLERANCE)
        return [panes[number] for number in found.tolist()]

    def _hidden(self, eye: Point, height: float, target: Json) -> tuple[float, list[Pane]]:
        """The share of the target that walls hide, and the panes that hide any of it."""
        at, width = target["at"], self._measures["body_width"]
        if math.dist(eye, at) < TOLERANCE:
            return 0.0, []
        tall = self._measures["stances"][target["stance"]]["height"]
        panes = self._near(eye, *_either_side(at, _heading(eye, at), width / 2))
        cast = [(pane, _shadow(pane, eye, height, at, width, tall)) for pane in panes]
        cast = [(pane, shadow) for pane, shadow in cast if shadow.area > SPECK]
        return shapely.union_all([shadow for _, shadow in cast]).area, [pane for pane, _ in cast]


def _panes(wall: Json, measures: Json) -> Iterator[Pane]:
    if wall["open"] or wall["blocks"] == "movement":
        return
    full = math.inf if wall["height"] is None else wall["height"]
    bands = [(wall["bottom"], full)]
    if wall["kind"] == "window":
        bands = [(wall["bottom"], min(full, measures["sill"])), (measures["lintel"], full)]
    for bottom, top in bands:
        if top > bottom:
            yield from (Pane(a, b, bottom, top, wall) for a, b in pairwise(wall["points"]))


def _heading(a: Point, b: Point) -> Point:
    length = math.dist(a, b)
    return ((b[0] - a[0]) / length, (b[1] - a[1]) / length) if length else (1.0, 0.0)


def _either_side(at: Point, line: Point, offset: float) -> list[Point]:
    return [(at[0] - line[1] * by, at[1] + line[0] * by) for by in (-offset, offset)]


def _distance(at: Point, pane: Pane) -> float:
    """To the pane, or to the nearest edge of the solid of which it is a side."""
    points = pane.wall["points"] if pane.wall["kind"] == "solid" else pane[:2]
    return shapely.LineString(points).distance(shapely.Point(at))


def _stops(pane: Pane, a: Point, b: Point, height: float) -> bool:
    """Whether the pane lies across a level ray."""
    p, q = pane[:2]
    dx, dy, ex, ey = b[0] - a[0], b[1] - a[1], q[0] - p[0], q[1] - p[1]
    turn = dx * ey - dy * ex
    if abs(turn) <= SPECK * math.hypot(dx, dy) * math.hypot(ex, ey):
        return False
    shares = (((p[0] - a[0]) * y - (p[1] - a[1]) * x) / turn for x, y in ((ex, ey), (dx, dy)))
    meets = all(-SPECK <= share <= 1 + SPECK for share in shares)
    return meets and pane.bottom - TOLERANCE <= height <= pane.top + TOLERANCE


def _shadow(
    pane: Pane, eye: Point, height: float, at: Point, width: float, tall: float
) -> BaseGeometry:
    """What the pane hides of a body, as part of the unit square."""
    distance, (dx, dy) = math.dist(eye, at), _heading(eye, at)
    spread = width / 2 / distance
    # t is depth along the line of sight, and s the offset to its right.
    t1, t2 = ((x - eye[0]) * dx + (y - eye[1]) * dy for x, y in pane[:2])
    s1, s2 = ((y - eye[1]) * dx - (x - eye[0]) * dy for x, y in pane[:2])
    start, end = 0.0, 1.0
    for first, last in (
        (spread * t1 - s1, spread * t2 - s2),
        (spread * t1 + s1, spread * t2 + s2),
        (distance - t1, distance - t2),
        (t1 - TOLERANCE, t2 - TOLERANCE),
    ):
        if first < 0:
            start = 1.0 if last < 0 else max(start, first / (first - last))
        elif last < 0:
            end = min(end, first / (first - last))
    if start >= end:
        return shapely.Polygon()
    lows, highs = [], []
    for share in (start, end):
        scale = distance / (t1 + (t2 - t1) * share)
        across = min(1.0, max(0.0, 0.5 + (s1 + (s2 - s1) * share) * scale / width))
        lows.append((across, (height + (pane.bottom - height) * scale) / tall))
        highs.append((across, (height + (pane.top - height) * scale) / tall))
    if pane.top == math.inf:
        highs = [(across, max(lows[0][1], lows[1][1], 1.0) + 1) for across, _ in lows]
    return shapely.MultiPoint(lows + highs).convex_hull.intersection(BODY)
