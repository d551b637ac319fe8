"""Fitting doors and windows into the walls that they lie along."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop import progress
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import (
    TOLERANCE,
    Point,
    Span,
    between,
    exceeds,
    heading,
    merged,
    nearest_on,
    reaches,
    where_positive,
)
from tabletop.geometry.walls import Wall, lines_of, repaired

ALONG = 0.1
"""Yards from a wall within which a door or a window lies along it."""
SLANT = 0.25
"""The steepest slope between the two, beyond which they cross."""
THICKEST = 0.75
"""Yards across the thickest door that is drawn as an outline."""
NARROWEST = 0.8
"""Yards across the narrowest door that is of any use by itself."""
CUTS = {"door": ("wall", "window"), "window": ("wall",)}
DOING = "Fitting doors and windows"


def fitted(walls: Sequence[Wall]) -> tuple[Wall, ...]:
    """The walls with a gap for each door and window, and with each of those there only once."""
    return tuple(part for parts in fitted_parts(walls) for part in parts)


def fitted_parts(walls: Sequence[Wall]) -> list[list[Wall]]:
    """What is left of each wall once the doors and windows are fitted."""
    openings = {n: wall for n, wall in enumerate(walls) if wall.kind in CUTS}
    if not openings:
        return [[wall] for wall in walls]
    plain = {n: wall for n, wall in enumerate(walls) if wall.kind == "wall"}
    index = shapely.STRtree(lines_of(wall.points for wall in plain.values()))
    openings = _without_doubles(_unchained(openings, index))
    kept = [openings.get(n) if wall.kind in CUTS else wall for n, wall in enumerate(walls)]
    parts = [[wall] if wall else [] for wall in kept]
    windows = {n: wall for n, wall in openings.items() if wall.kind == "window"}
    window_index = shapely.STRtree(lines_of(wall.points for wall in windows.values()))
    for cut, tree in ((plain, index), (windows, window_index)):
        numbers, near = list(cut), defaultdict(list)
        lines = lines_of(wall.points for wall in openings.values())
        for opening, line in progress.each(DOING, list(zip(openings.values(), lines, strict=True))):
            for i in tree.query(line, "dwithin", ALONG + TOLERANCE).tolist():
                if cut[numbers[i]].kind in CUTS[opening.kind]:
                    near[numbers[i]].append(opening)
        for number in progress.each(DOING, list(near)):
            parts[number] = _cut(cut[number], near[number])
    return parts


def _unchained(openings: dict[int, Wall], walls: shapely.STRtree) -> dict[int, Wall]:
    """The openings, with one in place of each chain that outlines it or is a line of slivers.

    The leaves of a double door stay two.
    """
    found = dict(openings)
    for chain in progress.each(DOING, list(_chains(openings))):
        lines = lines_of(openings[n].points for n in chain)
        whole = shapely.line_merge(shapely.MultiLineString(lines.tolist()))
        points = _axis(whole, walls)
        is_slivers = exceeds(NARROWEST, shapely.length(lines).max())
        if not points and is_slivers and isinstance(whole, shapely.LineString):
            points = tuple((x, y) for x, y in whole.simplify(TOLERANCE).coords)
        if points:
            for number in chain:
                del found[number]
            found[max(chain)] = replace(openings[max(chain)], points=points)
    return found


def _chains(openings: dict[int, Wall]) -> Iterator[list[int]]:
    """The numbers of each set of two or more like openings that are joined end to end."""

    def joints(wall: Wall) -> list[tuple[object, ...]]:
        ends = wall.points[0], wall.points[-1]
        return [(wall.kind, wall.bottom, wall.top, round(x, 3), round(y, 3)) for x, y in ends]

    meeting, seen = defaultdict(list), set()
    for number, wall in openings.items():
        for joint in joints(wall):
            meeting[joint].append(number)
    for first in openings:
        chain = [] if first in seen else [first]
        seen.add(first)
        for number in chain:
            for joint in joints(openings[number]):
                chain += (new := set(meeting.pop(joint, ())) - seen)
                seen |= new
        if len(chain) > 1:
            yield chain


def _axis(outline: BaseGeometry, walls: shapely.STRtree) -> tuple[Point, ...]:
    """The line through a thin outline, from wall to wall. Empty if it is no such outline."""
    box = shapely.oriented_envelope(outline)
    if not isinstance(box, shapely.Polygon):
        return ()
    a, b, c, d = ((x, y) for x, y in box.exterior.coords[:4])
    if math.dist(a, b) > math.dist(b, c):
        a, b, c, d = b, c, d, a
    thickness, length = math.dist(a, b), math.dist(b, c)
    goes_round = outline.length > 1.9 * length
    if not (goes_round and TOLERANCE < thickness <= min(THICKEST, length / 2)):
        return ()

    def on_a_wall(end: Point) -> Point:
        spot = shapely.Point(end)
        near = walls.query_nearest(spot, thickness / 2 + ALONG, all_matches=False)
        if not len(near):
            return end
        x, y = shapely.shortest_line(walls.geometries[near[0]], spot).coords[0]
        return x, y

    ends = on_a_wall(between(a, b, 0.5)), on_a_wall(between(c, d, 0.5))
    return ends if math.dist(*ends) > length / 2 else ()


def _without_doubles(openings: dict[int, Wall]) -> dict[int, Wall]:
    """The openings, with one in place of those of a kind that lie mostly along each other.

    It reaches as far as any of them, and is otherwise like the last.
    """
    numbers = list(openings)
    lines = lines_of(wall.points for wall in openings.values())
    tree, lengths = shapely.STRtree(lines), shapely.length(lines).tolist()
    left, found = dict(openings), {}
    for i in progress.each(DOING, sorted(range(len(numbers)), key=lambda i: -lengths[i])):
        if (wall := left.pop(last := numbers[i], None)) is None:
            continue
        for j in tree.query(lines[i], "dwithin", ALONG + TOLERANCE).tolist():
            if (other := left.get(numbers[j])) and other.kind == wall.kind:
                shared = sum(high - low for low, high in _spans(other, [wall]))
                if exceeds(shared, lengths[j] / 2):
                    del left[numbers[j]]
                    wall, last = _extended(wall, other), max(last, numbers[j])
        found[last] = replace(openings[last], points=wall.points, name=_name(openings[last], wall))
    return found


def _name(*walls: Wall) -> str:
    return next((wall.name for wall in walls if wall.name), "")


def _extended(wall: Wall, other: Wall) -> Wall:
    """The wall, drawn out to whichever ends of the other lie beyond its own."""
    points = wall.points
    for end in other.points[0], other.points[-1]:
        spot = _nearest(end, [wall])
        if math.dist(spot, end) > TOLERANCE:
            if math.dist(spot, wall.points[0]) <= TOLERANCE:
                points = (end, *points)
            elif math.dist(spot, wall.points[-1]) <= TOLERANCE:
                points = (*points, end)
    return replace(wall, points=points, name=_name(wall, other))


def _cut(wall: Wall, openings: list[Wall]) -> list[Wall]:
    """The stretches of a wall that no opening lies along, each joined to the opening beside it."""
    if not (gaps := _spans(wall, openings)):
        return [wall]
    path = Path(wall.points)
    marks = [0.0, *(mark for gap in gaps for mark in gap), path.length]
    parts = []
    for start, end in zip(marks[::2], marks[1::2], strict=True):
        if exceeds(end, start):
            points = path.part(start, end).points
            before = [_nearest(points[0], openings)] if start else []
            after = [_nearest(points[-1], openings)] if end < path.length else []
            parts += repaired(replace(wall, points=_tidy(before, points, after)))
    return parts


def _tidy(before: list[Point], points: Sequence[Point], after: list[Point]) -> tuple[Point, ...]:
    """The points in a row. An opening's own corner stands for a cut that differs by rounding."""
    first = 1 if before and math.dist(before[0], points[0]) <= TOLERANCE else 0
    last = -1 if after and math.dist(after[0], points[-1]) <= TOLERANCE else None
    return (*before, *points[first:last], *after)


def _nearest(point: Point, walls: Iterable[Wall]) -> Point:
    """The point of the walls that is nearest, and exactly a corner if it is as good as one."""
    spot, ends = min(
        ((nearest_on(point, *ends), ends) for wall in walls for ends in wall.segments()),
        key=lambda found: math.dist(point, found[0]),
    )
    return next((end for end in ends if math.dist(end, spot) <= TOLERANCE), spot)


def _spans(wall: Wall, openings: Iterable[Wall]) -> list[Span]:
    """The stretches of a wall, in yards from its start, that openings lie along."""
    path = Path(wall.points)
    level = [each for each in openings if each.bottom < wall.top and wall.bottom < each.top]
    spans = merged(
        (offset + span[0] * length, offset + span[1] * length)
        for opening in level
        for p, q in opening.segments()
        for a, b, offset, length in path.legs()
        if (span := _alongside(a, b, p, q))
    )
    # A wall that overshoots a doorpost by a hair is only carelessly drawn.
    return [(low, high) for low, high in spans if reaches(high - low, min(ALONG, path.length))]


def _alongside(a: Point, b: Point, p: Point, q: Point) -> Span | None:
    """The shares of ab that pq lies along."""
    (dx, dy), length, reach = heading(p, q), math.dist(p, q), ALONG + TOLERANCE
    t1, t2 = ((x - p[0]) * dx + (y - p[1]) * dy for x, y in (a, b))
    s1, s2 = ((y - p[1]) * dx - (x - p[0]) * dy for x, y in (a, b))
    if abs(s2 - s1) > SLANT * abs(t2 - t1):
        return None
    span = where_positive((t1, t2), (length - t1, length - t2))
    return span if span and all(abs(s1 + (s2 - s1) * at) <= reach for at in span) else None
