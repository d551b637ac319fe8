"""Walls and ground zones as data, and the repairs that they get on entry."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import numpy.typing as npt
import shapely

from tabletop import progress
from tabletop.geometry.materials import Material
from tabletop.geometry.plane import TOLERANCE, Point, nearest_on, without_repeats

WallKind = Literal["wall", "solid", "door", "window"]
Blocks = Literal["both", "sight", "movement"]
JOINING = "Joining walls"


@dataclass(frozen=True, slots=True)
class Wall:
    """A wall, solid, door or window, as a polyline of no thickness.

    A solid's outline ends on its first point.
    """

    points: tuple[Point, ...]
    kind: WallKind = "wall"
    height: float | None = None
    """The height of its top, in yards. None is full height, with no top."""
    bottom: float = 0.0
    open: bool = False
    blocks: Blocks = "both"
    armour: int | None = None
    """What it adds to the armour of someone shot through it. None stops the shot."""
    name: str = ""
    locked: bool = False
    secret: bool = False
    """Whether a door starts secret. In play, the position's `secret_doors` says which are."""
    rs: int | None = None
    """The successes that it takes to force a locked door. None leaves that to the rules."""
    material: Material | None = None
    """With None, it is painted as its name, shape and height suggest."""

    @property
    def is_gone(self) -> bool:
        """Whether it was removed in play. It stays in the list, so that no number changes."""
        return self.open and self.kind != "door"

    @property
    def can_be_opened(self) -> bool:
        return self.kind == "door" and not self.locked

    @property
    def middle(self) -> Point:
        x, y = shapely.LineString(self.points).interpolate(0.5, normalized=True).coords[0]
        return x, y

    @property
    def top(self) -> float:
        return math.inf if self.height is None else self.height

    @property
    def label(self) -> str:
        return self.name or {"solid": "obstacle"}.get(self.kind, self.kind)

    def removed(self) -> "Wall":
        """What keeps its number in the list once it is gone. It blocks nothing and is not drawn."""
        return Wall(self.points, open=True)

    def segments(self) -> Iterator[tuple[Point, Point]]:
        return pairwise(self.points)


@dataclass(frozen=True)
class Ground:
    """A zone with a terrain TN of its own."""

    points: tuple[Point, ...]
    tn: int
    name: str = ""
    material: Material | None = None


def lines_of(polylines: Iterable[Sequence[Point]]) -> npt.NDArray[np.object_]:
    """A shapely line for each polyline, made in one call because that is many times faster."""
    if not (rows := list(polylines)):
        return np.empty(0, object)
    numbers = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    return np.asarray(shapely.linestrings([p for row in rows for p in row], indices=numbers))


def bounds_of(walls: Sequence[Wall]) -> npt.NDArray[np.float64]:
    """A row for each wall: its left, top, right and bottom."""
    if not walls:
        return np.empty((0, 4))
    points = np.array([point for wall in walls for point in wall.points], float)
    starts = np.cumsum([0, *(len(wall.points) for wall in walls[:-1])])
    return np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])


def outlines(points: Sequence[Point]) -> list[tuple[Point, ...]]:
    """The closed rings that an outline encloses: two for a bow-tie, none for a flat one."""
    points = without_repeats(points)
    if len(set(points)) < 3:
        return []
    polygon = shapely.Polygon(points)
    mended = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    return [
        tuple((x, y) for x, y in part.exterior.coords)
        for part in shapely.get_parts(polygon if polygon.is_valid else mended)
        if part.area > TOLERANCE
    ]


def repaired(wall: Wall) -> list[Wall]:
    """What is left of a wall without its repeated points, and with its outline untangled."""
    points = without_repeats(wall.points)
    if len(points) < 2:
        return []
    if wall.kind != "solid":
        return [wall if points == wall.points else replace(wall, points=points)]
    solids = [replace(wall, points=ring) for ring in outlines(points)]
    return solids or [replace(wall, points=points, kind="wall")]


def welded(walls: Sequence[Wall], gap: float) -> tuple[list[Wall], int]:
    """The walls with every end that misses a wall by `gap` or less joined to it, and how many."""
    lines = [list(wall.points) for wall in walls]
    pieces = [(w, i) for w, line in enumerate(lines) for i in range(len(line) - 1)]
    if not pieces:
        return list(walls), 0
    segments = np.array([ends for wall in walls for ends in wall.segments()])
    tree = shapely.STRtree(np.asarray(shapely.linestrings(segments)))
    loose = _loose_ends(walls, segments, tree, 2 * gap)
    welds: set[frozenset[Point]] = set()
    bridges: dict[tuple[int, int], list[Point]] = defaultdict(list)
    for number, line in enumerate(progress.each(JOINING, lines)):
        if line[0] == line[-1]:
            continue
        for end, own in ((0, 0), (-1, len(line) - 2)):
            at = line[end]
            if at == walls[number].points[end] and at not in loose:
                continue
            # Twice the gap, because a neighbour may itself have moved since the tree was built.
            near = (pieces[i] for i in tree.query(shapely.Point(at), "dwithin", 2 * gap))
            spots = [
                (math.dist(at, spot := nearest_on(at, lines[w][i], lines[w][i + 1])), spot, w)
                for w, i in near
                if w != number or _is_far_along(line, own, i, gap)
            ]
            joined = {w for distance, _, w in spots if distance <= TOLERANCE}
            distance, spot, _ = min(
                (found for found in spots if found[2] not in joined), default=(math.inf, at, 0)
            )
            if distance <= gap and frozenset((at, spot)) not in welds:
                welds.add(frozenset((at, spot)))
                corner = [(w, e) for w in joined for e in (0, -1) if lines[w][e] == at]
                if joined - {w for w, _ in corner}:
                    # Moving this end would open the join that it makes with the side of a wall.
                    bridges[number, end].append(spot)
                else:
                    for w, e in [(number, end), *corner]:
                        lines[w][e] = spot
    found = []
    for n, wall in enumerate(progress.each(JOINING, walls)):
        points = (*bridges.get((n, 0), ()), *lines[n], *bridges.get((n, -1), ()))
        found += [wall] if points == wall.points else repaired(replace(wall, points=points))
    return found, len(welds)


def _loose_ends(
    walls: Sequence[Wall], segments: npt.NDArray[np.float64], tree: shapely.STRtree, reach: float
) -> set[Point]:
    """The ends of walls that are near a segment which does not end there too."""
    ends = list({wall.points[end] for wall in walls for end in (0, -1)})
    loose: set[Point] = set()
    for start in range(0, len(ends), 200):
        progress.report(JOINING, start / len(ends))
        spots = np.array(ends[start : start + 200])
        which, near = tree.query(shapely.points(spots), "dwithin", reach)
        is_corner = (segments[near] == spots[which, None]).all(axis=2).any(axis=1)
        loose.update(ends[start + n] for n in np.unique(which[~is_corner]).tolist())
    return loose


def _is_far_along(line: Sequence[Point], own: int, other: int, gap: float) -> bool:
    """Whether a segment is near an end because the line loops back, and not as its neighbour."""
    low, high = sorted((own, other))
    return sum(math.dist(a, b) for a, b in pairwise(line[low + 1 : high + 1])) > 2 * gap
