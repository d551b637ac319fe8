"""Where a base can stand: clear of walls and edges, and of other bases."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.movement.obstacles import obstacles
from tabletop.geometry.movement.padding import Vectors, padded
from tabletop.geometry.movement.path_cost import SLACK, contacts
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, exceeds, merged
from tabletop.geometry.terrain import Terrain

SIDES = 16
"""The sides to a quarter circle round a base or the end of a wall."""
BATCH = 100
FEW = 12
"""Up to this many bases, free ground is worked out afresh, so that ties always fall one way."""


def is_free(terrain: Terrain, at: Point, others: Iterable[Point] = ()) -> bool:
    nearest = min(map(partial(math.dist, at), others), default=math.inf)
    return not exceeds(terrain.measures.base, nearest) and terrain.remember(_is_clear, *at)


def _is_clear(terrain: Terrain, x: float, y: float) -> bool:
    plan, point = obstacles(terrain), shapely.Point(x, y)
    return not (plan.barriers.near(point, plan.measures.radius - TOLERANCE) or plan.solids(point))


def first_touch(path: Path, other: Point, base: float) -> float | None:
    """How far a base can go along the path before it would overlap one that stands at `other`."""
    spans = path.spans_near(other, other, base - TOLERANCE)
    return max(0.0, spans[0][0] - TOLERANCE) if spans else None


def last_free(terrain: Terrain, path: Path, others: Sequence[Point]) -> float | None:
    """How far along the path the last point is at which the base overlaps nothing."""
    if is_free(terrain, path.end, others):
        return path.length
    base = terrain.measures.base - TOLERANCE
    near = [other for other in others if math.dist(other, path.start) <= path.length + base]
    taken = [span for other in near for span in path.spans_near(other, other, base)]
    taken += [span for spans in contacts(terrain, path).values() for span in spans]
    for start, _ in reversed(merged(taken)):
        for distance in (max(0.0, start - SLACK), start):
            if is_free(terrain, path.at(distance), others):
                return distance
    return None


def solids_of(terrain: Terrain, walls: Collection[int], area: BaseGeometry) -> list[BaseGeometry]:
    """The footprints in an area of those walls that are solids, and of any that covers it all."""
    solids = terrain.solids(area).items()
    return [shape for number, shape in solids if number in walls or shape.contains(area)]


def nearest_free(terrain: Terrain, at: Point, others: Sequence[Point]) -> Point | None:
    """The nearest point at which a base is free, on the same side of the walls if there is one."""
    return FreeGround(terrain, at).nearest(others)


class FreeGround:
    """The free ground round one point, kept up as a crowd gathers there."""

    def __init__(self, terrain: Terrain, at: Point) -> None:
        self._terrain, self._at = obstacles(terrain), terrain.clamped(at)
        self._uneven = terrain
        self._reach = 2 * terrain.measures.base
        self._free: BaseGeometry | None = None
        self._dividers = shapely.MultiLineString()
        self._counted = self._crowd = 0

    def nearest(self, others: Sequence[Point]) -> Point | None:
        """As `nearest_free`. From one call to the next, `others` may only be added to."""
        terrain, at, base = self._terrain, self._at, self._terrain.measures.base
        if self._free is None and is_free(terrain, at, others):
            return at
        if self._crowd <= FEW:
            self._reach, self._free = 2 * base, None
        fallback = None
        while self._reach < 4 * max(*terrain.size, base):
            spots = self._spots(self._without(others))
            for batch in (spots[first : first + BATCH] for first in range(0, len(spots), BATCH)):
                fallback = fallback or (batch.item(0, 0), batch.item(0, 1))
                lines = shapely.linestrings(np.stack(np.broadcast_arrays(at, batch), axis=1))
                for x, y in batch[~shapely.intersects(self._dividers, lines)].tolist():
                    # Nobody is nudged off the side of a high flight, or up onto it.
                    if are_level(self._uneven, at, (x, y)):
                        return x, y
            if fallback and self._reach > 16 * base:
                break
            self._reach, self._free = 2 * self._reach, None
        return fallback

    def _without(self, others: Sequence[Point]) -> BaseGeometry:
        """The ground within reach that neither walls nor these bases take."""
        terrain, measures, taken = self._terrain, self._terrain.measures, []
        if self._free is None:
            area = shapely.Point(self._at).buffer(self._reach) & shapely.box(0, 0, *terrain.size)
            near = terrain.barriers.tree.query(area, "dwithin", measures.base)
            lines = padded(terrain.barriers.tree.geometries[near], measures.radius, SIDES)
            walls = {terrain.barriers.panes[pane].wall for pane in near}
            taken.append(shapely.union_all([*lines, *solids_of(terrain, walls, area)]))
            self._free, self._counted, self._crowd = area, 0, 0
            # A solid that the point is in, or a wall that it is on, may be left to any side.
            point = shapely.Point(self._at)
            escaping = terrain.solids(point)
            panes = [pane for pane in near if terrain.barriers.panes[pane].wall not in escaping]
            lines = terrain.barriers.tree.geometries[panes]
            lines = lines[~shapely.dwithin(lines, point, TOLERANCE)]
            self._dividers = shapely.MultiLineString(list(lines))
            shapely.prepare(self._dividers)
        within = self._reach + 2 * measures.base
        new = [shapely.Point(o) for o in others[self._counted :] if math.dist(o, self._at) < within]
        taken += list(padded(np.array(new, dtype=object), measures.base, SIDES))
        self._free -= shapely.union_all(taken)
        self._counted, self._crowd = len(others), self._crowd + len(new)
        return self._free

    def _spots(self, free: BaseGeometry) -> Vectors:
        """The nearest point on each side of the free ground, the nearest first."""
        corners, ring = shapely.get_coordinates(
            shapely.get_rings(shapely.get_parts(free)), return_index=True
        )
        firsts = np.flatnonzero(ring[:-1] == ring[1:])
        starts, sides = corners[firsts], corners[firsts + 1] - corners[firsts]
        shares = ((self._at - starts) * sides).sum(1) / np.maximum((sides**2).sum(1), 1e-300)
        spots = starts + sides * shares.clip(0, 1)[:, None]
        distances = np.fromiter(map(math.hypot, *(spots - self._at).T.tolist()), float)
        nearest_first: Vectors = spots[distances.argsort(kind="stable")]
        return nearest_first
