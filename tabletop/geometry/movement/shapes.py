"""The shapes of paths that a person would walk: few turns, and no coils."""

import math
from collections.abc import Iterator
from itertools import pairwise

from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, heading
from tabletop.geometry.terrain import Terrain


def turns(path: Path) -> int:
    return max(0, len(path.points) - 2)


def sharpest_turn(path: Path) -> float:
    """In degrees, from 0 for a straight path to 180 for one that doubles back."""
    headings = (heading(a, b) for a, b in pairwise(path.points))
    cosines = (ax * bx + ay * by for (ax, ay), (bx, by) in pairwise(headings))
    return math.degrees(math.acos(max(-1.0, min([1.0, *cosines]))))


def with_few_turns(terrain: Terrain, path: Path, most: int, may_climb: bool) -> Path | None:
    """A way between the same ends with at most so many turns, or None if walls allow none.

    It drops turns or joins pairs of them, the cheapest first.
    """
    while turns(path) > most:
        ways = (way for way in _with_a_turn_less(path) if all(map(terrain.holds, way.points)))
        tried = (survey(terrain, way, may_climb) for way in ways)
        best = min((way for way in tried if not way.stop), key=lambda way: way.cost, default=None)
        if best is None:
            return None
        path = best.path
    return path


def _with_a_turn_less(path: Path) -> Iterator[Path]:
    points = path.points
    for n in range(1, len(points) - 1):
        yield Path(points[:n] + points[n + 1 :])
    for n in range(1, len(points) - 2):
        if corner := _meeting(*points[n - 1 : n + 3]):
            yield Path((*points[:n], corner, *points[n + 2 :]))


def _meeting(a: Point, b: Point, c: Point, d: Point) -> Point | None:
    """Where ab carried forwards meets cd carried backwards, if it does."""
    (ux, uy), (vx, vy) = (b[0] - a[0], b[1] - a[1]), (d[0] - c[0], d[1] - c[1])
    if abs(across := ux * vy - uy * vx) < TOLERANCE:
        return None
    wx, wy = c[0] - b[0], c[1] - b[1]
    forwards, backwards = (wx * vy - wy * vx) / across, (ux * wy - uy * wx) / across
    if forwards < 0 or backwards < 0:
        return None
    return b[0] + forwards * ux, b[1] + forwards * uy
