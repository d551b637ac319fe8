"""From the points that a player picks to a path that can be walked."""

import math
from collections.abc import Iterable

from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.routing import route
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain


def plot(
    terrain: Terrain, start: Point, waypoints: Iterable[Point], allowance: float, may_climb: bool
) -> Path:
    """The path through the waypoints and round the walls between, as far as the allowance goes."""
    return terrain.remember(_plot, start, tuple(waypoints), allowance, may_climb)


def _plot(
    terrain: Terrain, start: Point, waypoints: Iterable[Point], allowance: float, may_climb: bool
) -> Path:
    path, left = Path((start,)), allowance
    for waypoint in waypoints:
        leg = terrain.remember(route, path.end, waypoint, left, may_climb)
        whole = Path.through(start, [*path.points, *leg.points])
        path = terrain.remember(survey, whole, may_climb).within(allowance)
        left = allowance - terrain.remember(survey, path, may_climb).cost
        if math.dist(path.end, whole.end) > terrain.measures.radius or left <= 0:
            break
    return path
