"""Which stretches of wall are in view from a point, and the walls that those stretches make.

Each segment of a wall is cut into equal cells. A set of them is an integer with a bit for each,
counted along the whole wall, so what was seen never depends on rounding or on a wall out of view.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.plane import Point, between
from tabletop.geometry.sight.cover import eye_at, sees
from tabletop.geometry.sight.light import Lighting, areas
from tabletop.geometry.sight.visible_area import TOUCH, seen_ground
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall

CELL = 0.5
"""The greatest length of a cell, in yards."""
MOST_CELLS = 4096
"""The most cells in one segment. There is a limit as an imported wall may run far off its map."""
SMALL = 3.0
"""The width in yards up to which seeing any part of a solid reveals all of it."""

Outline = tuple[Point, ...]


@dataclass(frozen=True)
class Outlook:
    """All that is in view from one point."""

    ground: tuple[Outline, ...]
    """In pieces that have no holes."""
    cells: dict[int, int]
    """The cells in view, as a bit set for each wall number."""
    platforms: frozenset[int] = frozenset()
    stairs: frozenset[int] = frozenset()


def outlook(terrain: Terrain, at: Point, night: Lighting | None = None) -> Outlook:
    """The ground and the stretches of wall that are in view from a point.

    A wall is taken to be seen for one cell beyond what shows, as it would be by leaning.
    At `night`, only ground that has light enough is seen.
    """
    shape = seen_ground(terrain, at)
    if night:
        shape = shapely.normalize(areas(shape.buffer(0) & night.shown_to(at), TOUCH))
    shape = shapely.simplify(shape, 2e-3, preserve_topology=False)
    if shape.is_empty:
        return Outlook((), {})
    ground = tuple(sorted(map(_outline, _without_holes(shape))))
    segments, wide = terrain.remember(_Segments), shape.buffer(TOUCH, join_style="bevel")
    met = segments.tree.query(wide, "intersects")
    parts, owners = shapely.get_parts(
        shapely.intersection(segments.tree.geometries[met], wide), return_index=True
    )
    lines = segments.tree.geometries[met[owners]]
    shows = shapely.length(parts) >= shapely.length(lines) * 0.999
    # Part of a segment may be only the stub of a wall that runs off behind another.
    for doubt in np.flatnonzero(~shows & (shapely.length(parts) > 2 * TOUCH)):
        shows[doubt] = _is_in_view(terrain, at, parts[doubt].centroid.coords[0])
    ends = [
        shapely.line_locate_point(
            lines[shows], shapely.get_point(parts[shows], end), normalized=True
        )
        for end in (0, -1)
    ]
    cells: dict[int, int] = {}
    for segment, one, other in zip(met[owners][shows].tolist(), *ends, strict=True):
        wall, start, count = segments.places[segment]
        first, last = (min(count - 1, int(share * count)) for share in sorted((one, other)))
        first, last = max(0, first - 1), min(count - 1, last + 1)
        cells[wall] = cells.get(wall, 0) | ((2 << last - first) - 1) << start + first
    flights = [shapely.LineString(stairs.points) for stairs in terrain.relief.stairs]
    stairs = frozenset(n for n, line in enumerate(flights) if wide.intersects(line))
    return Outlook(ground, cells, frozenset(terrain.relief.platforms_touching(wide)), stairs)


def _without_holes(shape: BaseGeometry) -> Iterator[shapely.Polygon]:
    """The polygons of a shape, each cut in two through any hole."""
    for part in shapely.get_parts(shape):
        if not isinstance(part, shapely.Polygon) or part.is_empty:
            continue
        if not part.interiors:
            yield part
            continue
        left, top, right, bottom = part.bounds
        cut = min((ring.bounds[0] + ring.bounds[2]) / 2 for ring in part.interiors)
        for side in (left - 1, right + 1):
            yield from _without_holes(part & shapely.box(side, top - 1, cut, bottom + 1))


def _outline(shape: shapely.Polygon) -> Outline:
    corners = shapely.get_coordinates(shapely.normalize(shape).exterior).round(2) + 0.0
    return tuple(dict.fromkeys((x, y) for x, y in corners.tolist()))


def _is_in_view(terrain: Terrain, at: Point, spot: Point) -> bool:
    """Whether a spot on a wall can be seen from a point.

    The ray stops just short, or the wall would hide itself.
    """
    tall = terrain.measures.stances["standing"].height
    short = between(at, spot, 0.99999)
    return sees(terrain, eye_at(terrain, at, tall), eye_at(terrain, short, tall))


class _Segments:
    """A spatial index of every segment of every wall, open doors included."""

    def __init__(self, terrain: Terrain) -> None:
        self.places: list[tuple[int, int, int]] = []
        """For each segment: its wall, the number of its first cell, and how many cells it has."""
        lines = []
        for number, wall in enumerate(terrain.walls):
            start = 0
            for a, b in wall.segments():
                self.places.append((number, start, count := _cells(a, b)))
                lines.append((a, b))
                start += count
        self.tree = shapely.STRtree(shapely.linestrings(lines) if lines else [])


def _cells(a: Point, b: Point) -> int:
    return min(MOST_CELLS, max(1, math.ceil(math.dist(a, b) / CELL)))


def seen_parts(wall: Wall, cells: int) -> tuple[Wall, ...]:
    """The wall itself if all of it has been seen, and otherwise each stretch that has."""
    counts = [_cells(a, b) for a, b in wall.segments()]
    across = max(max(axis) - min(axis) for axis in zip(*wall.points, strict=True))
    is_one_thing = wall.kind in ("door", "window") or (wall.kind == "solid" and across <= SMALL)
    if is_one_thing or cells.bit_count() == sum(counts):
        return (wall,)
    bits, stretches = format(cells, f"0{sum(counts)}b")[::-1], list[list[Point]]()
    start = 0
    for (a, b), count in zip(wall.segments(), counts, strict=True):
        done = 0
        for bit, run in groupby(bits[start : start + count]):
            first, done = done, done + len(list(run))
            if bit == "1":
                if first or not start or bits[start - 1] == "0":
                    stretches.append([between(a, b, first / count)])
                stretches[-1].append(b if done == count else between(a, b, done / count))
        start += count
    return tuple(replace(wall, points=tuple(points), kind="wall") for points in stretches)
