"""Cover at thousands of places at once, near enough for shading a map. Rulings use `cover`.

Rays go out from one point. Along each, the steepest wall so far gives the lowest height in view,
and the lowest lintel so far gives the highest. A body is sampled in columns.
"""

import math
from functools import cache, partial

import numpy as np
import shapely

from tabletop.geometry.plane import Point
from tabletop.geometry.sight.cover import eye_at, sees
from tabletop.geometry.sight.silhouette import Body
from tabletop.geometry.sight.visible_area import Floats, Indices, runs
from tabletop.geometry.terrain import Terrain

RAYS = 2048
STEEPEST = 1e3
COLUMNS = 7
ROWS = 10
BEARINGS = 8
"""How many directions a step to one side is rounded to."""


def pane_table(terrain: Terrain) -> Floats:
    """A row for each pane that hides: its ends, its bottom if it is raised, its top and wall."""
    rows = [
        (*p.a, *p.b, -math.inf if p.is_grounded else p.bottom, min(p.top, 1e6), p.wall)
        for p in terrain.screens.panes
    ]
    return np.array(rows, dtype=float).reshape(-1, 7)


class CoverField:
    """The walls that each ray from one point meets, sorted by distance."""

    def __init__(self, panes: Floats, origin: Point) -> None:
        self._origin = np.array(origin)
        a, b = panes[:, 0:2] - origin, panes[:, 2:4] - origin
        is_backwards = (a[:, 0] * b[:, 1] < a[:, 1] * b[:, 0])[:, None]
        a, b = np.where(is_backwards, b, a), np.where(is_backwards, a, b)
        first, last = (np.ceil(_turns(end) * RAYS).astype(np.intp) for end in (a, b))
        counts = (last - first) % RAYS
        pane, ray = runs(first, np.where(counts > RAYS // 2, 0, counts), RAYS)
        angle, start, run = ray * (math.tau / RAYS), a[pane], (b - a)[pane]
        with np.errstate(divide="ignore", invalid="ignore"):
            depth = (start[:, 0] * run[:, 1] - start[:, 1] * run[:, 0]) / (
                np.cos(angle) * run[:, 1] - np.sin(angle) * run[:, 0]
            )
        # Each ray opens with a wall of no height, so that every lookup lands on its own ray.
        depth = np.concatenate([np.zeros(RAYS), np.nan_to_num(np.abs(depth)).clip(1e-6, 1e6)])
        ray = np.concatenate([np.arange(RAYS), ray])
        keys = _keys(ray, depth)
        order = np.argsort(keys)
        self._keys, self._depth = keys[order], depth[order].clip(1e-6)
        self._bottom, self._top = (
            np.concatenate([np.full(RAYS, -np.inf), panes[pane, column]])[order]
            for column in (4, 5)
        )
        self._rungs = ray[order] * (4 * STEEPEST)

    def find(self, points: Floats) -> tuple[Indices, Floats]:
        """For each point, the last wall before it on its ray, and its distance."""
        lines = points - self._origin
        distance = np.hypot(lines[..., 0], lines[..., 1])
        ray = np.rint(_turns(lines) * RAYS) % RAYS
        return np.searchsorted(self._keys, _keys(ray, distance), "right") - 1, distance

    def in_view(self, height: float, found: tuple[Indices, Floats]) -> tuple[Floats, Floats]:
        """The lowest and highest heights in view at the points found, for an eye at `height`."""
        (wall, distance), is_raised = found, self._bottom > -np.inf
        rising = np.where(is_raised, -STEEPEST, (self._top - height) / self._depth)
        falling = np.where(is_raised, (height - self._bottom) / self._depth, -STEEPEST)
        # Lifting each ray above the last lets one running maximum serve them all.
        low, high = (
            np.maximum.accumulate(slope.clip(-STEEPEST, STEEPEST) + self._rungs) - self._rungs
            for slope in (rising, falling)
        )
        return height + low[wall] * distance, height - high[wall] * distance


def _turns(lines: Floats) -> Floats:
    return np.arctan2(lines[..., 1], lines[..., 0]) / math.tau


def _keys(ray: Floats | Indices, depth: Floats) -> Floats:
    return ray + depth / (depth + 100)


def _across(origin: Point, points: Floats) -> tuple[Floats, Indices]:
    """Unit vectors square to the lines from the origin, and the nearest bearing to each."""
    turns = _turns(points - origin) + 0.25
    units = np.stack([np.cos(turns * math.tau), np.sin(turns * math.tau)], axis=-1)
    return units, np.rint(turns * BEARINGS).astype(np.intp) % BEARINGS


def _stepped(origin: Point, bearing: int, yards: float) -> Point:
    angle = bearing * math.tau / BEARINGS
    return origin[0] + yards * math.cos(angle), origin[1] + yards * math.sin(angle)


def _spread(count: int) -> Floats:
    """The midpoints of `count` equal parts of the range 0 to 1."""
    return (np.arange(count) + 0.5) / count


class Lookout:
    """Approximate cover between one stationary figure and many points, in both directions."""

    def __init__(self, terrain: Terrain, body: Body) -> None:
        self._terrain, self._body = terrain, body
        self._eye = eye_at(terrain, body.at, body.eye)[2]
        self._panes = terrain.remember(pane_table)
        self._horizon = cache(partial(CoverField, self._panes))

    def hidden(self, points: Floats, heights: list[float]) -> Floats:
        """For each height, the share of a body at each point that is hidden from its best eye."""
        terrain, (at, eye) = self._terrain, (self._body.at, self._eye)
        if terrain.smoke_over(at) is not None:
            return np.ones((len(heights), len(points)))
        bases = terrain.relief.elevations(points)
        best = self._hidden_from(self._horizon(at), at, points, bases, heights)
        near = terrain.screens.near(shapely.Point(at), terrain.measures.lean_reach)
        if not near:
            return best
        cornered = CoverField(self._panes[np.isin(self._panes[:, 6], [p.wall for p in near])], at)
        may_lean = self._hidden_from(cornered, at, points, bases, heights) > 0
        bearings = _across(at, points)[1] % (BEARINGS // 2)
        for bearing in range(BEARINGS):
            leant = _stepped(at, bearing, terrain.measures.lean)
            those = np.flatnonzero(may_lean.any(0) & (bearings == bearing % (BEARINGS // 2)))
            if len(those) and sees(terrain, (*at, eye), (*leant, eye)):
                shares = self._hidden_from(
                    self._horizon(leant), leant, points[those], bases[those], heights
                )
                best[:, those] = np.minimum(best[:, those], np.where(may_lean[:, those], shares, 1))
        return best

    def _hidden_from(
        self, horizon: CoverField, at: Point, points: Floats, bases: Floats, heights: list[float]
    ) -> Floats:
        offsets = (_spread(COLUMNS) - 0.5) * self._terrain.measures.body_width
        columns = points + offsets[:, None, None] * _across(at, points)[0]
        low, high = (z - bases for z in horizon.in_view(self._eye, horizon.find(columns)))
        shown = [(high.clip(0, h) - low.clip(0, h)).clip(0).mean(0) / h for h in heights]
        return 1.0 - np.array(shown, dtype=np.float64)

    def hidden_from(self, points: Floats, eye: float) -> Floats:
        """The share of this figure that is hidden from the best eye of one at each point."""
        terrain, measures = self._terrain, self._terrain.measures
        if terrain.smoke_over(self._body.at) is not None:
            return np.ones(len(points))
        units, bearings = _across(self._body.at, points)
        levels = terrain.relief.elevations(points) + eye
        best = self._own_share(points, bearings, levels)
        point, pane = terrain.screens.tree.query(
            shapely.points(points), "dwithin", measures.lean_reach
        )
        edges = (self._body.at + side * measures.body_width / 2 * units[point] for side in (-1, 1))
        views = shapely.polygons(np.stack([points[point], *edges], axis=1))
        cornered = point[shapely.intersects(views, terrain.screens.tree.geometries[pane])]
        those = np.intersect1d(cornered, np.flatnonzero(best > 0))
        for lean in (-measures.lean, measures.lean):
            leant = self._own_share(
                points[those] + lean * units[those], bearings[those], levels[those]
            )
            best[those] = np.minimum(best[those], leant)
        return best

    def _own_share(self, eyes: Floats, bearings: Indices, levels: Floats) -> Floats:
        base = self._terrain.relief.elevation(self._body.at)
        body, columns = self._body, 5
        shown = np.zeros(len(eyes))
        for bearing in range(BEARINGS // 2):
            those = np.flatnonzero(bearings % (BEARINGS // 2) == bearing)
            for offset in (_spread(columns) - 0.5) * self._terrain.measures.body_width:
                horizon = self._horizon(_stepped(body.at, bearing, offset))
                found = horizon.find(eyes[those])
                for height in base + _spread(ROWS) * body.height:
                    low, high = horizon.in_view(height, found)
                    shown[those] += (low <= levels[those]) & (levels[those] <= high)
        return 1 - shown / (columns * ROWS)
