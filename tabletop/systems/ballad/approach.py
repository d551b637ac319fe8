"""The path by which an engager comes to its target."""

import math
from collections.abc import Iterator

from tabletop.geometry.landing import is_free
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, bearing
from tabletop.geometry.routing import route
from tabletop.geometry.survey import survey
from tabletop.systems.ballad.course import taken_spots
from tabletop.systems.ballad.limits import are_adjacent
from tabletop.systems.ballad.state import Fighter, Firefight

TURNS = 0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180
"""Degrees round the target at which a place is looked for, from the side of arrival."""


def approach(position: Firefight, engager: Fighter, target: Fighter, so_far: Path) -> Path | None:
    """`so_far`, carried on to a free spot adjacent to the target. None if there is no way."""
    terrain = position.terrain
    others = [target.at, *taken_spots(position, engager).values()]

    def will_do(spot: Point) -> bool:
        is_clear = terrain.holds(spot) and is_free(terrain, spot, others)
        return is_clear and are_adjacent(position, spot, target.at)

    if are_adjacent(position, so_far.end, target.at) and (not so_far.length or will_do(so_far.end)):
        return so_far
    search = 2 * math.dist(so_far.end, target.at) + engager.stats.mob
    for goal in filter(will_do, _spots(position, so_far.end, target.at, search)):
        leg = terrain.remember(route, so_far.end, goal, search, True)
        path = Path.through(so_far.start, [*so_far.points, *leg.points])
        if will_do(path.end) and terrain.remember(survey, path, True).stop is None:
            return path
    return None


def _spots(position: Firefight, start: Point, target: Point, search: float) -> Iterator[Point]:
    reach = position.rules.movement.adjacent - TOLERANCE / 2
    way = position.terrain.remember(route, start, target, search, True)
    arrival = bearing(target, way.at(way.length - reach))
    for distance in (reach, position.terrain.measures.base + 0.05):
        for angle in (math.radians(arrival + turn) for turn in TURNS):
            yield target[0] + distance * math.cos(angle), target[1] + distance * math.sin(angle)
