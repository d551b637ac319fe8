"""The shortest way round some walls: A* over the corners of the ground that a base cannot enter."""

import heapq
import math
from collections.abc import Iterator, Sequence

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.movement.landing import solids_of
from tabletop.geometry.movement.padding import Vectors, padded_walls
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point
from tabletop.geometry.terrain import Terrain

Window = tuple[float, float, float, float]


class CornerGraph:
    """The corners in one window of the map. Their sight lines are found as they are needed.

    `panes` are the numbers of the barriers to steer round. All others are ignored.
    `holes` are further areas to leave out of the free ground.
    """

    def __init__(
        self, terrain: Terrain, window: Window, panes: list[int], holes: Sequence[BaseGeometry] = ()
    ) -> None:
        barriers, radius = terrain.barriers, terrain.measures.radius
        self._area = area = shapely.box(*window)
        self._radius = radius - TOLERANCE
        lines = shapely.GeometryCollection(list(barriers.tree.geometries[panes]))
        self._lines = shapely.line_merge(lines)
        solids = solids_of(terrain, {barriers.panes[pane].wall for pane in panes}, area)
        free = area - shapely.union_all([*padded_walls(self._lines, radius, area), *solids, *holes])
        self._rooms = shapely.get_parts(shapely.orient_polygons(free))
        shapely.prepare([self._lines, *self._rooms])
        corners = [np.empty((0, 3, 2))]
        for ring in shapely.get_rings(self._rooms):
            here = shapely.get_coordinates(ring)[:-1]
            before, after = np.roll(here, 1, axis=0) - here, np.roll(here, -1, axis=0) - here
            # Free ground is on the left of each ring, so only right turns jut out into it.
            corners.append(np.stack([here, before, after], axis=1)[_cross(before, after) > 0])
        self._at, self._before, self._after = np.concatenate(corners).transpose(1, 0, 2)
        self._points: list[Point] = [(x, y) for x, y in self._at.tolist()]
        self._links: dict[tuple[Point, int], list[int]] = {}
        self._clear: dict[tuple[Point, Point], bool] = {}

    def way(self, start: Point, goal: Point) -> Path:
        goal = self._reachable(start, goal)
        if len(self._links) > len(self._points) + 200:
            self._links.clear()
            self._clear.clear()
        came: dict[int, int] = {}
        queue = [(0.0, 0.0, -1, -1)]
        while queue:
            _, gone, corner, before = heapq.heappop(queue)
            if corner in came:
                continue
            here = start if corner < 0 else self._points[corner]
            # Few links come to the front of the queue, so their width is not tested until then.
            if corner >= 0 and not self._is_open(
                start if before < 0 else self._points[before], here
            ):
                continue
            came[corner] = before
            if self._is_straight(here, goal):
                way = [goal]
                while corner >= 0:
                    way.append(self._points[corner])
                    corner = came[corner]
                return Path.through(start, reversed(way))
            for onward, cost in self._onward(here, corner):
                if onward not in came:
                    estimate = gone + cost + math.dist(self._points[onward], goal)
                    heapq.heappush(queue, (estimate, gone + cost, onward, corner))
        return Path.through(start, [goal])

    def _onward(self, point: Point, corner: int) -> Iterator[tuple[int, float]]:
        """The links out of a corner or the start: where each leads, and its cost."""
        for onward in self._seen_from(point, corner):
            yield onward, math.dist(point, self._points[onward])

    def _is_open(self, a: Point, b: Point) -> bool:
        """Whether a link can be walked from a to b."""
        if (a, b) not in self._clear:
            self._clear[a, b] = self._is_straight(a, b)
        return self._clear[a, b]

    def _reachable(self, start: Point, goal: Point) -> Point:
        """The goal, or the nearest point to it in a room that can be reached."""
        if not len(self._rooms):
            return goal
        room = self._last_room(start, goal)
        if shapely.intersects_xy(room, *goal):
            return goal
        step = shapely.shortest_line(room, shapely.Point(goal))
        x, y = step.coords[0]
        # The padding is a little wider than a base, so the goal itself may still be free.
        is_clear = not self._lines.dwithin(shapely.Point(goal), self._radius)
        if is_clear and shapely.intersects_xy(self._area, *goal):
            is_here = self._room(goal) is room and not self._lines.intersects(step)
            return goal if is_here else (x, y)
        return x, y

    def _last_room(self, start: Point, goal: Point) -> BaseGeometry:
        """The room in which a way ends. With no links between rooms, it is where it starts."""
        return self._room(start)

    def _room(self, point: Point) -> BaseGeometry:
        """The room that a point is in, or can step into from the padding."""
        rooms = self._rooms[shapely.intersects_xy(self._rooms, *point)]
        if len(rooms):
            inside: BaseGeometry = rooms[0]
            return inside
        steps = shapely.shortest_line(self._rooms, shapely.Point(point))
        crosses = shapely.intersects(self._lines, steps)
        nearest: BaseGeometry = self._rooms[np.lexsort((shapely.length(steps), crosses))[0]]
        return nearest

    def _seen_from(self, point: Point, corner: int) -> list[int]:
        """The corners that a taut string could bend round next, from a corner or the start."""
        if (point, corner) not in self._links:
            lines = self._at - point
            taut = _is_tangent(lines, self._before, self._after)
            if corner >= 0:
                taut &= _is_tangent(lines, self._before[corner], self._after[corner])
            elif not shapely.intersects_xy(self._rooms, *point).any():
                # A base that touches a wall is inside the padding, whose corners are not taut.
                taut[:] = True
            ends = np.flatnonzero(taut)
            self._links[point, corner] = ends[self._is_in_sight(point, self._at[ends])].tolist()
        return self._links[point, corner]

    def _is_straight(self, a: Point, b: Point) -> bool:
        line = shapely.linestrings([a, b])
        return not (self._lines.intersects(line) or self._lines.dwithin(line, self._radius))

    def _is_in_sight(self, point: Point, ends: Vectors) -> npt.NDArray[np.bool_]:
        pairs = np.empty((len(ends), 2, 2))
        pairs[:, 0], pairs[:, 1] = point, ends
        lines = np.asarray(shapely.linestrings(pairs))
        return ~np.asarray(shapely.intersects(self._lines, lines))


def _is_tangent(lines: Vectors, before: Vectors, after: Vectors) -> npt.NDArray[np.bool_]:
    return _cross(lines, before) * _cross(lines, after) >= -1e-9


def _cross(a: Vectors, b: Vectors) -> Vectors:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
