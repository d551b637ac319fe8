"""The way to a goal: round the walls, or else through doors and over low walls."""

import math
from collections.abc import Callable
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.movement.corner_graph import CornerGraph, Window
from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.movement.path_cost import Survey, survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, reaches
from tabletop.geometry.terrain import Terrain

Passing = Literal["nothing", "doors", "doors and low walls"]
Search = Callable[[Terrain, Window, Passing, frozenset[int], Point, Point], Path]
"""Finds a way in a window. The set holds low walls that are to be gone round even so."""
CELL = 4.0
"""The yards to which a search's window is rounded out, so that nearby searches share their work."""
LOOK_AHEAD = 40.0
"""Yards within which a figure that nobody plays steers round walls."""
MARGIN = 1.5
"""Yards to each side of the straight line within which a single search first looks for walls."""
MOST_SHUNNED = 6
"""How many low walls a way is steered off, one by one, because it brushed them without crossing."""


def route(
    terrain: Terrain, start: Point, goal: Point, allowance: float, may_climb: bool = True
) -> Path:
    """The way to the goal, or as near to it as walls allow. It may be longer than the allowance.

    A way round is preferred while it fits the allowance; then the cheapest, through doors and
    over low walls. Only walls in reach of the allowance are steered round.
    """
    return _route(terrain, start, goal, allowance, may_climb, _among_all)


def heading_for(terrain: Terrain, start: Point, goal: Point, may_climb: bool = True) -> Path:
    """A doctrine's way to a goal that may be many moves off."""
    allowance = min(3 * math.dist(start, goal), LOOK_AHEAD)
    return _route(terrain, start, goal, allowance, may_climb, _among_those_met)


def _route(
    terrain: Terrain, start: Point, goal: Point, allowance: float, may_climb: bool, search: Search
) -> Path:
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
        way = search(terrain, window, passing, frozenset(), start, goal)
        tried = survey(terrain, way, may_climb)
        if not tried.stop and reaches(allowance, tried.cost) and math.dist(way.end, goal) < 0.5:
            return way
        found.append(tried)

    # A low wall is crossed or kept clear of, so one that is only brushed has to be gone round.
    shunned = frozenset[int]()
    is_missed = all(each.stop or each.path.end != goal for each in found)
    if is_missed and reaches(allowance, straight.path.length) and is_free(terrain, goal):
        while (stop := found[-1].stop) and stop[0] < allowance and len(shunned) < MOST_SHUNNED:
            if stop[1] in shunned or not _is_passed(terrain, stop[1], passing):
                break
            shunned |= {stop[1]}
            way = search(terrain, window, passing, shunned, start, goal)
            found.append(survey(terrain, way, may_climb))

    def badness(tried: Survey) -> float:
        stopped_early = tried.stop is not None and tried.stop[0] < allowance
        end = tried.within(math.inf).end if stopped_early else tried.path.end
        # Arriving counts for more than any detour within the window.
        return tried.cost + 4 * reach * math.dist(end, goal)

    return min(found, key=badness).path


def _ways_to_pass(terrain: Terrain, window: Window, may_climb: bool) -> list[Passing]:
    numbers = {pane.wall for pane in terrain.barriers.touching(shapely.box(*window))}
    walls = [terrain.walls[number] for number in numbers]
    ways: list[Passing] = ["nothing"]
    if any(wall.kind == "door" for wall in walls):
        ways.append("doors")
    if may_climb and any(terrain.is_climbable(wall) for wall in walls):
        ways.append("doors and low walls")
    return ways


def _is_passed(terrain: Terrain, number: int, passing: Passing) -> bool:
    wall = terrain.walls[number]
    if wall.kind == "door":
        return passing != "nothing"
    return passing == "doors and low walls" and terrain.is_climbable(wall)


def _obstacles(
    terrain: Terrain, passing: Passing, shunned: frozenset[int], shape: BaseGeometry, within: float
) -> list[int]:
    """The numbers of the panes near a shape that have to be gone round."""
    barriers = terrain.barriers
    near = {
        n: barriers.panes[n].wall for n in barriers.tree.query(shape, "dwithin", within).tolist()
    }
    passed = {wall for wall in {*near.values()} - shunned if _is_passed(terrain, wall, passing)}
    return [pane for pane, wall in near.items() if wall not in passed]


def _graph(
    terrain: Terrain, window: Window, passing: Passing, shunned: frozenset[int]
) -> CornerGraph:
    panes = _obstacles(terrain, passing, shunned, shapely.box(*window), terrain.measures.base)
    return CornerGraph(terrain, window, panes)


def _among_all(
    terrain: Terrain,
    window: Window,
    passing: Passing,
    shunned: frozenset[int],
    start: Point,
    goal: Point,
) -> Path:
    """The way by a graph of the whole window, which is kept for the next frame of a drag."""
    return terrain.remember(_graph, window, passing, shunned).way(start, goal)


def _among_those_met(
    terrain: Terrain,
    window: Window,
    passing: Passing,
    shunned: frozenset[int],
    start: Point,
    goal: Point,
) -> Path:
    """The way by a graph of only the walls near it, which is quicker for a single search.

    The shortest way round some of the walls, if it meets no other, is the shortest round them all.
    """
    radius = terrain.measures.radius - TOLERANCE
    # A goal outside the window is made for by the nearest point of its edge.
    end = shapely.shortest_line(shapely.box(*window), shapely.Point(goal)).coords[0]
    line, margin, panes = Path.through(start, [end]).shape, MARGIN + radius, set[int]()
    while True:
        panes.update(_obstacles(terrain, passing, shunned, line, margin))
        way = CornerGraph(terrain, window, sorted(panes)).way(start, goal)
        line, margin = way.shape, 1.5 * margin
        if panes.issuperset(_obstacles(terrain, passing, shunned, line, radius)):
            return way
