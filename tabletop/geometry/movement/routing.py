"""The shortest way round walls: A* over the corners of the ground that a base cannot enter."""

import heapq
import math
from typing import Literal

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.movement.landing import keep_out
from tabletop.geometry.movement.path_cost import Survey, survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, reaches
from tabletop.geometry.terrain import Terrain

Passing = Literal["nothing", "doors", "doors and low walls"]
Window = tuple[float, float, float, float]
Vectors = npt.NDArray[np.float64]
CELL = 4.0
"""The yards to which a search's window is rounded out, so that nearby searches share their work."""
LOOK_AHEAD = 40.0
"""Yards within which a figure that nobody plays steers round walls."""


def route(
    terrain: Terrain, start: Point, goal: Point, allowance: float, may_climb: bool = True
) -> Path:
    """The way to the goal, or as near to it as walls allow. It may be longer than the allowance.

    A way round is preferred while it fits the allowance; then the cheapest, through doors and
    over low walls. Only walls in reach of the allowance are steered round.
    """
    width, height = terrain.size
    goal = terrain.clamped(goal)
    straight = survey(terrain, Path.through(start, [goal]), may_climb)
    if straight.stop is None and not straight.hurdles:
        return straight.path
    reach = min(allowance, max(width, height)) + CELL
    window = (
        max(0.0, math.floor((start[0] - reach) / CELL) * CELL),
        max(0.0, math.floor((start[1] - reach) / CELL) * CELL),
        min(width, math.ceil((start[0] + reach) / CELL) * CELL),
        min(height, math.ceil((start[1] + reach) / CELL) * CELL),
    )
    found = [straight]
    for passing in terrain.remember(_ways_to_pass, window, may_climb):
        way = terrain.remember(_Graph, window, passing).way(start, goal)
        tried = survey(terrain, way, may_climb)
        if not tried.stop and reaches(allowance, tried.cost) and math.dist(way.end, goal) < 0.5:
            return way
        found.append(tried)

    def badness(tried: Survey) -> float:
        stopped_early = tried.stop is not None and tried.stop[0] < allowance
        end = tried.within(math.inf).end if stopped_early else tried.path.end
        # Arriving counts for more than any detour within the window.
        return tried.cost + 4 * reach * math.dist(end, goal)

    return min(found, key=badness).path


def heading_for(terrain: Terrain, start: Point, goal: Point, may_climb: bool = True) -> Path:
    """A doctrine's way to a goal that may be many moves off."""
    return route(terrain, start, goal, min(3 * math.dist(start, goal), LOOK_AHEAD), may_climb)


def _ways_to_pass(terrain: Terrain, window: Window, may_climb: bool) -> list[Passing]:
    walls = [terrain.walls[pane.wall] for pane in terrain.barriers.touching(shapely.box(*window))]
    ways: list[Passing] = ["nothing"]
    if any(wall.kind == "door" for wall in walls):
        ways.append("doors")
    if may_climb and any(terrain.is_climbable(wall) for wall in walls):
        ways.append("doors and low walls")
    return ways


class _Graph:
    """The corners in one window of the map. Their sight lines are found as they are needed."""

    def __init__(self, terrain: Terrain, window: Window, passing: Passing) -> None:
        def is_passed(number: int) -> bool:
            wall = terrain.walls[number]
            if wall.kind == "door":
                return passing != "nothing"
            return passing == "doors and low walls" and terrain.is_climbable(wall)

        area = shapely.box(*window)
        self._radius = terrain.measures.radius - TOLERANCE
        near = terrain.barriers.near(area, terrain.measures.base)
        panes = [pane for pane in near if not is_passed(pane.wall)]
        free = area - keep_out(terrain, panes, area, 2)
        self._lines = shapely.MultiLineString([pane[:2] for pane in panes])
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

    def way(self, start: Point, goal: Point) -> Path:
        goal = self._reachable(start, goal)
        if len(self._links) > len(self._points) + 200:
            self._links.clear()
        came: dict[int, int] = {}
        queue = [(0.0, 0.0, -1, -1)]
        while queue:
            _, gone, corner, before = heapq.heappop(queue)
            if corner in came:
                continue
            came[corner] = before
            here = start if corner < 0 else self._points[corner]
            if self._is_straight(here, goal):
                way = [goal]
                while corner >= 0:
                    way.append(self._points[corner])
                    corner = came[corner]
                return Path.through(start, reversed(way))
            for onward in self._seen_from(here, corner):
                if onward not in came:
                    further = gone + math.dist(here, self._points[onward])
                    estimate = further + math.dist(self._points[onward], goal)
                    heapq.heappush(queue, (estimate, further, onward, corner))
        return Path.through(start, [goal])

    def _reachable(self, start: Point, goal: Point) -> Point:
        """The goal, or the nearest point to it in the same room as the start."""
        if not len(self._rooms):
            return goal
        room = self._room(start)
        if shapely.intersects_xy(room, *goal):
            return goal
        x, y = shapely.shortest_line(room, shapely.Point(goal)).coords[0]
        # The padding is a little wider than a base, so the goal itself may still be free.
        is_near = math.dist((x, y), goal) < self._radius
        return goal if is_near and self._is_straight((x, y), goal) else (x, y)

    def _room(self, point: Point) -> BaseGeometry:
        inside = self._rooms[shapely.intersects_xy(self._rooms, *point)]
        rooms = inside if len(inside) else self._rooms
        room: BaseGeometry = rooms[shapely.distance(rooms, shapely.Point(point)).argmin()]
        return room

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
            self._links[point, corner] = ends[self._is_clear(point, self._at[ends])].tolist()
        return self._links[point, corner]

    def _is_straight(self, a: Point, b: Point) -> bool:
        line = shapely.LineString([a, b])
        return not (self._lines.intersects(line) or self._lines.dwithin(line, self._radius))

    def _is_clear(self, point: Point, ends: Vectors) -> npt.NDArray[np.bool_]:
        pairs = np.empty((len(ends), 2, 2))
        pairs[:, 0], pairs[:, 1] = point, ends
        lines = np.asarray(shapely.linestrings(pairs))
        # Most lines cross a wall outright, which is much the cheaper test.
        clear = ~shapely.intersects(self._lines, lines)
        clear[clear] = ~shapely.dwithin(self._lines, lines[clear], self._radius)
        return clear


def _is_tangent(lines: Vectors, before: Vectors, after: Vectors) -> npt.NDArray[np.bool_]:
    return _cross(lines, before) * _cross(lines, after) >= -1e-9


def _cross(a: Vectors, b: Vectors) -> Vectors:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
