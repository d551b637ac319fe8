"""Where a base can stand: clear of walls, and of other bases."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.movement.path_cost import SLACK, contacts
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, crossing, exceeds, merged, nearest_on
from tabletop.geometry.terrain import Pane, Terrain


def is_free(terrain: Terrain, at: Point, others: Iterable[Point] = ()) -> bool:
    measures, point = terrain.measures, shapely.Point(at)
    return not (
        any(exceeds(measures.base, math.dist(at, other)) for other in others)
        or terrain.barriers.near(point, measures.radius - TOLERANCE)
        or terrain.solids(point)
    )


def first_touch(path: Path, other: Point, base: float) -> float | None:
    """How far a base can go along the path before it would overlap one that stands at `other`."""
    spans = path.spans_near(other, other, base - TOLERANCE)
    return max(0.0, spans[0][0] - TOLERANCE) if spans else None


def last_free(terrain: Terrain, path: Path, others: Sequence[Point]) -> float | None:
    """How far along the path the last point is at which the base overlaps nothing."""
    if is_free(terrain, path.end, others):
        return path.length
    base = terrain.measures.base - TOLERANCE
    taken = [span for other in others for span in path.spans_near(other, other, base)]
    taken += [span for spans in contacts(terrain, path).values() for span in spans]
    for start, _ in reversed(merged(taken)):
        for distance in (max(0.0, start - SLACK), start):
            if is_free(terrain, path.at(distance), others):
                return distance
    return None


def _padded(shapes: Sequence[BaseGeometry], radius: float, sides: int) -> list[BaseGeometry]:
    """Everything within `radius` of the shapes, drawn with `sides` to a quarter circle.

    The corners are pushed out until the flats between them clear the true circle.
    """
    reach = radius / math.cos(math.pi / (4 * sides)) + SLACK
    return list(shapely.buffer(shapes, reach, quad_segs=sides))


def keep_out(
    terrain: Terrain, panes: Sequence[Pane], area: BaseGeometry, sides: int
) -> BaseGeometry:
    """Where a base's centre cannot be, in an area, because of these panes and their solids."""
    walls = {pane.wall for pane in panes}
    lines = [shapely.LineString(pane[:2]) for pane in panes]
    solids = [
        shape
        for number, shape in terrain.solids(area).items()
        if number in walls or shape.contains(area)
    ]
    return shapely.union_all([*_padded(lines, terrain.measures.radius, sides), *solids])


def nearest_free(terrain: Terrain, at: Point, others: Sequence[Point]) -> Point | None:
    """The nearest point at which a base is free, on the same side of the walls if there is one."""
    at = terrain.clamped(at)
    if is_free(terrain, at, others):
        return at
    measures = terrain.measures
    escaping = terrain.solids(shapely.Point(at))
    reach, fallback = 2 * measures.base, None
    while reach < 4 * max(*terrain.size, measures.base):
        area = shapely.Point(at).buffer(reach) & shapely.box(0, 0, *terrain.size)
        panes = terrain.barriers.near(area, measures.base)
        bases = [shapely.Point(o) for o in others if math.dist(o, at) < reach + 2 * measures.base]
        taken = [keep_out(terrain, panes, area, 16), *_padded(bases, measures.base, 16)]
        free = area - shapely.union_all(taken)
        edges = [
            edge
            for ring in shapely.get_rings(shapely.get_parts(free))
            for edge in pairwise(ring.coords)
        ]
        for spot in sorted((nearest_on(at, *e) for e in edges), key=lambda p: math.dist(p, at)):
            fallback = fallback or spot
            shares = (crossing(at, spot, p.a, p.b) for p in panes if p.wall not in escaping)
            if not any(share is not None and share > TOLERANCE for share in shares):
                return spot
        if fallback and reach > 16 * measures.base:
            break
        reach *= 2
    return fallback
