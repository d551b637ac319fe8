"""The path by which an engager comes to its target."""

import math
from collections.abc import Iterator

from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.pauses import bisect
from tabletop.geometry.movement.routing import route
from tabletop.geometry.plane import TOLERANCE, Point, bearing, beside, exceeds, heading
from tabletop.memo import altered
from tabletop.systems.ballad.rules.blocking import taken_spots
from tabletop.systems.ballad.rules.limits import allowance, are_adjacent
from tabletop.systems.ballad.rules.paths import surveyed
from tabletop.systems.ballad.rules.state import Fighter, Firefight

TURNS = 0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180
"""Degrees round the target at which a place is looked for, from the side of arrival."""
SHORTEST_STEP, LONGEST_STEP = 0.1, 0.5
"""Yards between the places at which an engager's reach is tried. They shorten near its edge."""


def approach(position: Firefight, engager: Fighter, target: Fighter, so_far: Path) -> Path | None:
    """The path `so_far`, carried on to a free spot adjacent to the target.

    None if there is no way.
    """
    terrain = position.terrain
    others = list((taken_spots(position, engager) | {target.name: target.at}).values())

    def will_do(spot: Point) -> bool:
        is_clear = terrain.holds(spot) and is_free(terrain, spot, others)
        return is_clear and are_adjacent(position, spot, target.at)

    if are_adjacent(position, so_far.end, target.at) and (not so_far.length or will_do(so_far.end)):
        return so_far
    foes = [enemy.at for enemy in position.enemies(engager) if enemy.name != target.name]
    search = 2 * position.distance(so_far.end, target) + engager.stats.mob
    for goal in filter(will_do, _spots(position, so_far.end, target.at, search)):
        leg = _round_bodies(position, terrain.remember(route, so_far.end, goal, search, True), foes)
        path = Path.through(so_far.start, [*so_far.points, *leg.points])
        if will_do(path.end) and terrain.remember(survey, path, True).stop is None:
            return path
    return None


def reach_to_spare(position: Firefight, engager: Fighter, target: Fighter, at: Point) -> float:
    """The yards that an engager would have left on coming to its target at a place.

    It is below 0 if the place is out of reach.
    """
    limit = allowance(position.rules, engager, engager.plan.order)
    if exceeds(position.distance(engager, at), limit + position.rules.movement.adjacent):
        return -math.inf
    path = approach(position, engager, altered(target, at=at), Path((engager.at,)))
    way = surveyed(position, path, "standing") if path else None
    return limit + TOLERANCE - way.cost if way and not way.takes_ladder else -math.inf


def leaves_reach(
    position: Firefight, engager: Fighter, target: Fighter, path: Path
) -> float | None:
    """How far a target can go along a path and still be in an engager's reach, if not all of it."""

    def spare(distance: float) -> float:
        return reach_to_spare(position, engager, target, path.at(distance))

    last = here = 0.0
    while (left := spare(here)) >= 0:
        if here >= path.length:
            return None
        last, here = here, min(path.length, here + min(max(left, SHORTEST_STEP), LONGEST_STEP))
    return bisect(lambda distance: spare(distance) >= 0, last, here)[0]


def _round_bodies(position: Firefight, leg: Path, bodies: list[Point]) -> Path:
    """The leg with a sidestep past each base in its way, where the walls leave room for one."""
    terrain, base = position.terrain, position.terrain.measures.base
    for body in sorted(bodies, key=lambda at: math.dist(at, leg.start)):
        if not (spans := leg.spans_near(body, body, base - TOLERANCE)):
            continue
        before, after = (
            leg.part(0, max(0, spans[0][0] - base)),
            leg.part(spans[-1][1] + base, leg.length),
        )
        line = heading(before.end, after.start)
        ways = (
            Path.through(
                leg.start, [*before.points, beside(body, line, side * 1.4 * base), *after.points]
            )
            for side in (1, -1)
        )
        clear = (
            way
            for way in ways
            if all(map(terrain.holds, way.points)) and survey(terrain, way).stop is None
            if not way.spans_near(body, body, base - TOLERANCE)
        )
        leg = min(clear, key=lambda way: way.length, default=leg)
    return leg


def _spots(position: Firefight, start: Point, target: Point, search: float) -> Iterator[Point]:
    reach = position.rules.movement.adjacent - TOLERANCE / 2
    way = position.terrain.remember(route, start, target, search, True)
    arrival = bearing(target, way.at(way.length - reach))
    for distance in (reach, position.terrain.measures.base + 0.05):
        for angle in (math.radians(arrival + turn) for turn in TURNS):
            yield target[0] + distance * math.cos(angle), target[1] + distance * math.sin(angle)
