"""The way to a goal: round the walls, by stairs, or else through doors and over low walls."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.movement.corner_graph import CornerGraph, Window
from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.movement.level_graph import LevelGraph
from tabletop.geometry.movement.obstacles import obstacles
from tabletop.geometry.movement.path_cost import Survey, contacts, survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.wall_ends import round_the_ends
from tabletop.geometry.plane import TOLERANCE, Point, between, exceeds, reaches
from tabletop.geometry.terrain import Terrain

Passing = Literal["nothing", "doors", "doors and low walls"]
Search = Callable[[Terrain, Window, Passing, frozenset[int], Point, Point], Path]
"""Finds a way in a window. The set holds low walls that are to be gone round even so."""
CELL = 4.0
"""The yards to which a search's window is rounded out, so that nearby searches share their work."""
LOOK_AHEAD = 40.0
"""Yards within which a figure that nobody plays steers round walls."""
TO_STAIRS = 24.0
"""Yards within which stairs to another level are looked for, however short the move."""
MARGIN = 1.5
"""Yards to each side of the straight line within which a single search first looks for walls."""
FOOTHOLD = 0.01
"""How far onto a low solid a way is bent, so that it climbs it."""
LONGEST_DETOUR = 10.0
"""The most yards that a player's path goes out of its way to keep off a door or a low wall."""
FEW_PANES = 100
"""Up to this many barriers, one graph of them all serves a doctrine's searches best."""
HASTE = 1.1
"""How many times the shortest a way may be, if its end is only a spot on the way to a goal."""
MOST_SHUNNED = 6
"""How many low walls a way is steered off, one by one, because it brushed them without crossing."""


def route(
    terrain: Terrain, start: Point, goal: Point, allowance: float, may_climb: bool = True
) -> Path:
    """The way to the goal, or as near to it as walls allow. It may be longer than the allowance.

    A way round is preferred while it fits the allowance and is no long detour; then the cheapest,
    through doors and over low walls. Only walls in reach of the allowance are steered round.
    """
    fair = min(allowance, math.dist(start, goal) + LONGEST_DETOUR)
    return _route(terrain, start, goal, allowance, fair, may_climb, _among_all)


def heading_for(terrain: Terrain, start: Point, goal: Point, may_climb: bool = True) -> Path:
    """A doctrine's way to a goal that may be many moves off, or the first part of that way."""
    goal = terrain.clamped(goal)
    distance = math.dist(start, goal)
    allowance = min(3 * distance, LOOK_AHEAD)
    if len(terrain.barriers.panes) <= FEW_PANES:
        return _route(terrain, start, goal, allowance, allowance, may_climb, _among_all)
    is_far = distance + LONGEST_DETOUR > LOOK_AHEAD
    fair = min(distance, LOOK_AHEAD) + LONGEST_DETOUR if is_far else allowance
    way = through_a_crowd(terrain, start, goal, fair)
    return way or _route(terrain, start, goal, allowance, allowance, may_climb, _among_those_met)


def through_a_crowd(terrain: Terrain, start: Point, goal: Point, longest: float) -> Path | None:
    """A way with no door and no climb, if the map has many walls and one is quickly found.

    For a distant goal it ends at a free spot as far ahead as a figure looks.
    """
    if len(terrain.barriers.panes) <= FEW_PANES or not terrain.relief.is_flat:
        return None
    distance, ends, haste = math.dist(start, goal), [goal], 1.0
    if distance > LOOK_AHEAD:
        ends = [between(start, goal, (LOOK_AHEAD - back) / distance) for back in range(10)]
        haste = HASTE
    end = next((end for end in ends if is_free(terrain, end)), None)
    way = round_the_ends(terrain, start, end, haste) if end else None
    return way if way and reaches(longest, way.length) else None


def _route(
    terrain: Terrain,
    start: Point,
    goal: Point,
    allowance: float,
    fair: float,
    may_climb: bool,
    search: Search,
) -> Path:
    """The first way that costs no more than is `fair`, or else the best of them."""
    width, height = terrain.size
    goal = terrain.clamped(goal)
    straight = survey(terrain, Path.through(start, [goal]), may_climb)
    if straight.stop is None and not straight.hurdles and not straight.slopes:
        return straight.path
    reach = min(allowance, max(width, height)) + CELL
    if not terrain.relief.is_flat:
        search = partial(_among_levels, may_climb)
        rise = terrain.relief.elevation(goal) - terrain.relief.elevation(start)
        if exceeds(abs(rise), terrain.measures.step_height):
            reach = max(reach, TO_STAIRS)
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
        if not tried.stop and reaches(fair, tried.cost) and math.dist(way.end, goal) < 0.5:
            return way
        found.append(tried)

    is_missed = all(each.stop or each.path.end != goal for each in found)
    is_in_reach = reaches(allowance, straight.path.length) and is_free(terrain, goal)
    if is_missed and is_in_reach and passing == "doors and low walls":
        found += _mended(
            terrain, tried, lambda shunned: search(terrain, window, passing, shunned, start, goal)
        )

    def badness(tried: Survey) -> float:
        stopped_early = tried.stop is not None and tried.stop[0] < allowance
        end = tried.within(math.inf).end if stopped_early else tried.path.end
        # Arriving counts for more than any detour within the window.
        return tried.cost + 4 * reach * math.dist(end, goal)

    return min(found, key=badness).path


def _mended(
    terrain: Terrain, tried: Survey, search: Callable[[frozenset[int]], Path]
) -> Iterator[Survey]:
    """Other ways to the end of one that brushes low walls, which must be crossed or kept clear of.

    Each such wall is gone round if it can be, and otherwise the way is bent to go over it.
    """
    shunned, end = frozenset[int](), tried.path.end
    while tried.stop and tried.stop[1] < len(terrain.walls) and len(shunned) < MOST_SHUNNED:
        if over := _bent_over(terrain, tried):
            yield over
        if (wall := tried.stop[1]) in shunned or not terrain.is_climbable(terrain.walls[wall]):
            return
        shunned |= {wall}
        yield (tried := survey(terrain, search(shunned)))
        if tried.path.end != end:
            return


def _bent_over(terrain: Terrain, tried: Survey) -> Survey | None:
    """The way, bent to climb each low wall that it brushes, or None if there is no room to."""
    for _ in range(MOST_SHUNNED):
        if tried.stop is None:
            break
        path, (first, number) = tried.path, tried.stop
        if number >= len(terrain.walls):
            return None
        wall = terrain.walls[number]
        last = next(end for _, end in contacts(terrain, path)[number] if end >= first)
        top: BaseGeometry = shapely.LineString(wall.points)
        if wall.kind == "solid":
            top = shapely.Polygon(wall.points).buffer(-FOOTHOLD).boundary
        beside = top & path.part(first, last).shape.buffer(terrain.measures.base)
        before, after = path.part(0, first).points, path.part(last, path.length).points
        ways = (
            survey(terrain, Path.through(path.start, [*before, (x, y), *after]))
            for x, y in shapely.get_coordinates(beside.segmentize(terrain.measures.radius)).tolist()
        )
        left = path.length - last + TOLERANCE
        past = [way for way in ways if not way.stop or way.path.length - way.stop[0] <= left]
        if not past:
            return None
        tried = min(past, key=lambda way: way.cost)
    return None if tried.stop else tried


def _ways_to_pass(terrain: Terrain, window: Window, may_climb: bool) -> list[Passing]:
    numbers = {pane.wall for pane in terrain.barriers.touching(shapely.box(*window))}
    walls = [terrain.walls[number] for number in numbers]
    ways: list[Passing] = ["nothing"]
    if any(wall.can_be_opened for wall in walls):
        ways.append("doors")
    if may_climb and any(terrain.is_climbable(wall) for wall in walls):
        ways.append("doors and low walls")
    return ways


def _is_passed(terrain: Terrain, number: int, passing: Passing) -> bool:
    if number >= len(terrain.walls):
        return False
    wall = terrain.walls[number]
    if wall.can_be_opened:
        return passing != "nothing"
    return passing == "doors and low walls" and terrain.is_climbable(wall)


def _obstacles(
    terrain: Terrain, passing: Passing, shunned: frozenset[int], shape: BaseGeometry, within: float
) -> list[int]:
    """The numbers of the panes near a shape that have to be gone round."""
    barriers = obstacles(terrain).barriers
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


def _level_graph(
    terrain: Terrain, window: Window, passing: Passing, shunned: frozenset[int], may_climb: bool
) -> LevelGraph:
    panes = _obstacles(terrain, passing, shunned, shapely.box(*window), terrain.measures.base)
    return LevelGraph(terrain, window, panes, may_climb)


def _among_levels(
    may_climb: bool,
    terrain: Terrain,
    window: Window,
    passing: Passing,
    shunned: frozenset[int],
    start: Point,
    goal: Point,
) -> Path:
    """The way on uneven ground. It takes the whole window, since stairs may be anywhere in it."""
    return terrain.remember(_level_graph, window, passing, shunned, may_climb).way(start, goal)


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
    x, y = shapely.shortest_line(shapely.box(*window), shapely.Point(goal)).coords[0]
    line, margin, panes = Path.through(start, [(x, y)]).shape, MARGIN + radius, set[int]()
    while True:
        panes.update(_obstacles(terrain, passing, shunned, line, margin))
        way = CornerGraph(terrain, window, sorted(panes)).way(start, goal)
        line, margin = way.shape, 1.5 * margin
        if panes.issuperset(_obstacles(terrain, passing, shunned, line, radius)):
            return way
