"""A quick proof that two distant figures cannot see each other. It only spares exact queries.

Every ray between two figures, leaning or not, runs inside a narrow strip. A wall that is taller
than anyone on the highest platform, and crosses the whole strip between the two, stops them all.
"""

import math
from array import array
from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

import numpy as np

from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import runs
from tabletop.geometry.terrain import Terrain
from tabletop.memo import Memo

SECTORS = 2048
FAR = 25.0
"""The yards below which the proof is skipped, since the exact query is as quick."""
PLACES_KEPT = 1000


class Placed(Protocol):
    @property
    def at(self) -> Point: ...


P = TypeVar("P", bound=Placed)


def is_walled_off(terrain: Terrain, at: Point, other: Point, spread: float = 0.0) -> bool:
    """Whether a figure at one point is surely hidden from anywhere within `spread` of another.

    False proves nothing. The work is cached by `at`, so pass the point that moves less as `at`.
    """
    distance = math.dist(at, other)
    if distance - spread < FAR:
        return False
    tall_walls = terrain.remember(_TallWalls)
    if (depths := tall_walls.kept.get(at)) is None:
        # The strip between two points is the same from either end.
        if not spread and tall_walls.kept.get(other):
            at, other = other, at
        depths = tall_walls.kept.recall(at, tall_walls.depths, at)
    angle = math.atan2(other[1] - at[1], other[0] - at[0])
    if not spread:
        return bool(depths[_sector(angle)] < distance - tall_walls.margin)
    half = math.asin(spread / distance)
    first = _sector(angle - half) % SECTORS
    count = math.floor((angle + half) * SECTORS / math.tau - first) % SECTORS + 1
    wrapped = max(0, first + count - SECTORS)
    depth = max(depths[first : first + count] + depths[:wrapped])
    return bool(depth < distance - spread - tall_walls.margin)


def in_the_open(terrain: Terrain, at: Point, others: Iterable[P]) -> Iterator[P]:
    """Those of many that are not surely hidden from a point. It is quicker than asking of each."""
    tall_walls = terrain.remember(_TallWalls)
    kept, margin, (x, y) = tall_walls.kept, tall_walls.margin, at
    ours = kept.get(at)
    for other in others:
        there = other.at
        if (distance := math.dist(at, there)) < FAR:
            yield other
            continue
        # The other's own depths may be known, which spares working these out.
        if not ours and (theirs := kept.get(there)):
            depth = theirs[_sector(math.atan2(y - there[1], x - there[0]))]
        else:
            ours = ours or kept.recall(at, tall_walls.depths, at)
            depth = ours[_sector(math.atan2(there[1] - y, there[0] - x))]
        if depth >= distance - margin:
            yield other


def nearest_in_the_open(terrain: Terrain, at: Point, others: Iterable[P]) -> list[P]:
    """The same as `in_the_open`, with the nearest first."""
    return sorted(in_the_open(terrain, at, others), key=lambda other: math.dist(at, other.at))


def _sector(angle: float) -> int:
    return math.floor(angle * SECTORS / math.tau)


class _TallWalls:
    def __init__(self, terrain: Terrain) -> None:
        measures = terrain.measures
        tall = max(max(each.height, each.eye) for each in measures.stances.values())
        tall += terrain.relief.highest
        screens = terrain.screens
        kept = [n for n, pane in enumerate(screens.panes) if pane.top >= tall and pane.is_grounded]
        ends = screens.ends[kept].reshape(-1, 2, 2) @ np.array([1, 1j])
        self.margin = max(measures.lean, measures.body_width / 2) + 0.01
        """Half the strip's width."""
        self._a, self._b = ends[np.abs(ends[:, 1] - ends[:, 0]) > 2 * self.margin].T.copy()
        self._lengths = np.abs(self._b - self._a).astype(np.float32)
        self.kept = Memo(PLACES_KEPT)

    def depths(self, at: Point) -> "array[float]":
        """By sector, the distance within which some wall has crossed every strip from the point."""
        # Single precision is quicker, and its errors are far inside the slack of the margin.
        a, b = ((ends - complex(*at)).astype(np.complex64) for ends in (self._a, self._b))
        to_a, to_b, product = np.abs(a), np.abs(b), b * a.conj()
        # No point of a wall is nearer than this, and one that may touch the figure is left out.
        is_clear = (to_a + to_b - self._lengths) / 2 > self.margin
        # So is one that is too far off, or too nearly end on, to cross every strip of a sector.
        scale = SECTORS / math.tau
        least = self.margin * (to_a + to_b) + to_a * to_b / scale
        is_wide = (np.abs(product.imag) > least) | (product.real < 0)
        kept = np.flatnonzero(is_clear & is_wide)
        a, b, to_a, to_b, turn = a[kept], b[kept], to_a[kept], to_b[kept], np.angle(product[kept])
        is_backwards = turn < 0
        start, turn = np.angle(np.where(is_backwards, b, a)), np.abs(turn)
        to_a, to_b = np.where(is_backwards, to_b, to_a), np.where(is_backwards, to_a, to_b)
        first = np.ceil((start + np.arcsin(self.margin / to_a)) * scale).astype(np.intp)
        end = np.floor((start + turn - np.arcsin(self.margin / to_b)) * scale).astype(np.intp)
        wall, sector = runs(first, (end - first).clip(0), SECTORS)
        depths = np.full(SECTORS, np.inf, np.float32)
        np.minimum.at(depths, sector, np.maximum(to_a, to_b)[wall])
        return array("f", depths.tobytes())
