"""How a path rises and falls: the slopes of stairs and ladders, and sudden changes of level."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import shapely

from tabletop.geometry.measures import Measures
from tabletop.geometry.movement.obstacles import edge_panes, flight_number, footprint
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, crossing, distance_to, exceeds, reaches
from tabletop.geometry.relief import Relief, Stairs
from tabletop.geometry.terrain import Pane, PaneIndex, Terrain

Manner = Literal["step", "climb", "drop", "barred"]


@dataclass(frozen=True)
class Slope:
    """A stretch of a path on stairs or a ladder."""

    start: float
    end: float
    rise: float
    """Below 0 on the way down."""
    cost: float
    """What it costs beyond its length."""
    stairs: Stairs


@dataclass(frozen=True)
class Ledge:
    """A place on a path where the level changes at once, by more than a step."""

    at: float
    rise: float
    manner: Manner
    obstacle: int
    """The number among the obstacles of the edge, or of the flight whose side it is."""


def manner(measures: Measures, rise: float) -> Manner:
    """How a figure gets over an edge, going up by `rise` or down by less than 0."""
    if reaches(measures.step_height, abs(rise)):
        return "step"
    if rise > 0:
        return "climb" if reaches(measures.climb_height, rise) else "barred"
    return "drop" if reaches(measures.drop_height, -rise) else "barred"


def cost_of_rise(measures: Measures, stairs: Stairs, rise: float) -> float:
    """The yards that going up or down part of a flight adds to a move."""
    return abs(rise) * (measures.ladder_cost if stairs.ladder else measures.stairs_cost)


def are_level(terrain: Terrain, one: Point, other: Point) -> bool:
    """Whether figures at two places are near enough in height to be adjacent."""
    relief = terrain.relief
    return relief.is_flat or reaches(
        terrain.measures.adjacent_levels, abs(relief.elevation(one) - relief.elevation(other))
    )


def breaks(terrain: Terrain) -> PaneIndex:
    """The edges and the outlines of flights, each with its number among the obstacles."""
    return terrain.remember(_breaks)


def _breaks(terrain: Terrain) -> PaneIndex:
    panes = edge_panes(terrain)
    for number, stairs in enumerate(terrain.relief.stairs):
        corners = [(x, y) for x, y in shapely.get_coordinates(footprint(stairs)).tolist()]
        panes += [Pane(a, b, 0, 0, flight_number(terrain, number)) for a, b in pairwise(corners)]
    return PaneIndex(panes)


def profile(terrain: Terrain, path: Path) -> tuple[list[Slope], list[Ledge]]:
    """The slopes and the ledges of a path, in order."""
    slopes, ledges = list[Slope](), list[Ledge]()
    relief, measures = terrain.relief, terrain.measures
    if relief.is_flat:
        return slopes, ledges
    panes = breaks(terrain).near(path.shape, TOLERANCE)
    was_on = _flight_at(relief, path.start)
    if not panes and was_on is None:
        return slopes, ledges
    cuts = {
        offset + share * length
        for a, b, offset, length in path.legs()
        for pane in panes
        if (share := crossing(a, b, pane.a, pane.b)) is not None
    }
    places = sorted({*path.milestones, *cuts})
    pieces = [(start, end) for start, end in pairwise(places) if exceeds(end, start)]
    height = relief.elevation(path.start)
    # The last piece is the end itself, which may lie just on the side of a flight.
    for start, end in [*pieces, (path.length, path.length)]:
        middle = path.at((start + end) / 2)
        if (flight := _flight_at(relief, middle)) is None:
            first = last = relief.level(middle)
        else:
            first, last = (_height_on(relief, flight, path.at(at)) for at in (start, end))
        if (how := manner(measures, first - height)) != "step":
            if (side := was_on if flight is None else flight) is not None:
                ledges.append(Ledge(start, first - height, "barred", flight_number(terrain, side)))
            else:
                edge = min(panes, key=lambda pane: distance_to(path.at(start), pane.a, pane.b))
                ledges.append(Ledge(start, first - height, how, edge.wall))
        if flight is not None and exceeds(abs(last - first), 0):
            stairs = relief.stairs[flight]
            cost = cost_of_rise(measures, stairs, last - first)
            slopes.append(Slope(start, end, last - first, cost, stairs))
        height, was_on = last, flight
    return slopes, ledges


def _flight_at(relief: Relief, point: Point) -> int | None:
    return next((n for n, each in enumerate(relief.stairs) if each.share(point) is not None), None)


def _height_on(relief: Relief, flight: int, point: Point) -> float:
    """The height of a flight at a point that rounding may have put just off it."""
    (a, b), (first, last) = relief.stairs[flight].points, relief.stair_levels[flight]
    dx, dy = b[0] - a[0], b[1] - a[1]
    share = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy)
    return first + (last - first) * share
