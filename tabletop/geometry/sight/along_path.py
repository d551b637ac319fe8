"""Where along a path a mover and someone who stands still first come into sight.

Whole stretches are settled at once where one wall hides all of them or none could hide any. The
rest is tried a step at a time, so a glimpse shorter than a step may be missed.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product

import shapely

from tabletop.geometry.measures import GRADES, Grade
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.pauses import bisect
from tabletop.geometry.plane import Point, Span, heading, merged, reaches, where_positive
from tabletop.geometry.terrain import Pane, Terrain

STEP = 0.1
STRIDE = 0.25
"""Yards between the places at which a mover's class of cover is tried."""


@dataclass(frozen=True)
class Sightline:
    """A line of sight between a mover and a figure that stands still.

    It runs between the heights of one's eye and the other's head, each above its own base.
    """

    other: Point
    mover_height: float
    other_height: float
    sees: Callable[[Point], bool]
    """The exact test of whether the line is clear, with the mover at a given point."""
    is_only_walls: bool = True
    """Whether nothing but a wall can break it, as darkness may."""


def first_glimpse(
    terrain: Terrain, path: Path, line: Sightline, spans: Iterable[Span], seen_before: bool
) -> float | None:
    """How far along the path sight is first gained within the spans, or None if it never is.

    Entering a span while in sight counts as gaining it.
    """
    for start, end in spans:
        last, was_seen = start, seen_before and start <= 0
        for distance, seen in _samples(terrain, path, line, start, end):
            if seen and not was_seen:
                return bisect(lambda at: not line.sees(path.at(at)), last, distance)[1]
            last, was_seen = distance, seen
    return None


def least_cover(
    path: Path, spans: Iterable[Span], grade_at: Callable[[Point], Grade]
) -> tuple[Grade, float] | None:
    """The least cover that a mover has within the spans, and how far along it first has it.

    None if it is never seen.
    """
    least: Grade = "full"
    bracket = 0.0, 0.0
    for before, here in _strides(path, spans):
        if GRADES.index(grade := grade_at(path.at(here))) < GRADES.index(least):
            least, bracket = grade, (before, here)
            if least == "none":
                break
    if least == "full":
        return None
    return least, bisect(lambda at: grade_at(path.at(at)) != least, *bracket)[1]


def is_seen_for(
    path: Path, spans: Iterable[Span], grade_at: Callable[[Point], Grade], yards: float
) -> bool:
    """Whether a mover goes at least so far in sight, within the spans."""
    was_seen, gone = False, 0.0
    for before, here in _strides(path, spans):
        is_seen = grade_at(path.at(here)) != "full"
        gone += (here - before) * (was_seen and is_seen)
        if reaches(gone, yards):
            return True
        was_seen = is_seen
    return False


def _strides(path: Path, spans: Iterable[Span]) -> Iterator[Span]:
    """The spans in short pieces that end at every corner. Each span opens with an empty one."""
    for start, end in spans:
        steps = (start + n * STRIDE for n in range(math.ceil((end - start) / STRIDE)))
        corners = (at for at in path.milestones if start < at < end)
        yield from pairwise([start, *sorted({start, *steps, *corners, end})])


def in_arc(path: Path, apex: Point, facing: float, width: float) -> list[Span]:
    """The stretches of a path inside an arc of at most 180 degrees."""
    edges = [
        (math.cos(angle), math.sin(angle))
        for angle in map(math.radians, (facing - width / 2 + 90, facing + width / 2 - 90))
    ]

    def depths(point: Point) -> list[float]:
        return [(point[0] - apex[0]) * x + (point[1] - apex[1]) * y + 1e-7 for x, y in edges]

    if not path.length:
        return [(0.0, 0.0)] if min(depths(path.start)) >= 0 else []
    return merged(
        (offset + span[0] * length, offset + span[1] * length)
        for a, b, offset, length in path.legs()
        if (span := where_positive(*zip(depths(a), depths(b), strict=True)))
    )


def _samples(
    terrain: Terrain, path: Path, line: Sightline, start: float, end: float
) -> Iterator[tuple[float, bool]]:
    yield start, line.sees(path.at(start))
    corners = [start, *(at for at in path.milestones if start < at < end), end]
    stretches = list(pairwise(corners))[::-1]
    margin = max(terrain.measures.lean, terrain.measures.body_width / 2)
    hull = shapely.convex_hull(shapely.multipoints([line.other, *path.part(start, end).points]))
    relief = terrain.relief
    about = terrain.screens.near(hull, margin)
    floor = min([relief.elevation(line.other), *(pane.ground for pane in about)])
    low = floor + min(line.mover_height, line.other_height) * 0.9
    other_height = line.other_height + max(relief.level(line.other), relief.elevation(line.other))
    panes = [pane for pane in about if pane.top >= low]
    tree = shapely.STRtree(shapely.linestrings([pane[:2] for pane in panes]) if panes else [])
    while stretches:
        first, last = stretches.pop()
        a, b = path.at(first), path.at(last)
        sweep = shapely.convex_hull(shapely.linestrings([line.other, a, b]))
        near = [panes[n] for n in tree.query(sweep, "dwithin", margin).tolist()]
        if (not near and line.is_only_walls) or last - first <= STEP:
            yield last, line.sees(b)
            continue
        mover_height = line.mover_height + relief.highest_between(a, b)
        highest = replace(line, mover_height=mover_height, other_height=other_height)
        if any(_hides(pane, a, b, highest, margin) for pane in near):
            yield last, False
        else:
            middle = (first + last) / 2
            stretches += [(middle, last), (first, middle)]


def _hides(pane: Pane, a: Point, b: Point, line: Sightline, margin: float) -> bool:
    """Whether the pane stops every ray between the stretch ab and the other, with room to lean."""
    if not pane.is_grounded:
        return False
    (dx, dy), length = heading(pane.a, pane.b), math.dist(pane.a, pane.b)

    def local(point: Point) -> Point:
        x, y = point[0] - pane.a[0], point[1] - pane.a[1]
        return x * dx + y * dy, y * dx - x * dy

    along, off = local(line.other)
    for their_along, their_off in (local(a), local(b)):
        if their_off * off >= 0 or min(abs(off), abs(their_off)) <= margin:
            return False
        for ours, theirs in product((-margin, margin), repeat=2):
            share = (abs(off) + ours) / (abs(off) + ours + abs(their_off) + theirs)
            height = line.other_height + (line.mover_height - line.other_height) * share
            crosses = along + (their_along - along) * share
            if height > pane.top or not margin <= crosses <= length - margin:
                return False
    return True
