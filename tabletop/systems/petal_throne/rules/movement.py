"""A figure's move, and finding a way to within reach of an enemy."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, beside, heading
from tabletop.systems.common.walking import (
    UNNOTICED,
    cut_by_walls,
    places_in,
    plotted,
    spots_round,
    towards,
    walk,
    walked,
)
from tabletop.systems.petal_throne.rules.actions import ACTIONS, AIMED
from tabletop.systems.petal_throne.rules.facts import Halted, Intercepted
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import in_reach
from tabletop.systems.petal_throne.rules.state import Encounter, Fighter, Referee

ROUND_ABOUT = 60
"""Degrees between the spots round an enemy at which to look for room to strike it."""
WELL_WITHIN = 0.01
"""Yards inside an enemy's reach at which a mover stops, so that rounding cannot leave it out."""


def intercepted(
    position: Encounter, name: str, waypoints: Sequence[Point]
) -> tuple[tuple[Point, ...], str | None]:
    """As much of a path as enemies' reach allows, and the enemy who cuts it short.

    A figure that starts within an enemy's reach may leave, but come no nearer.
    """
    fighter, stopper = position[name], None
    path, reach = Path.through(fighter.at, waypoints), position.rules.hitting.reach - WELL_WITHIN
    for enemy in position.enemies(fighter) if waypoints else ():
        is_met = in_reach(position, fighter, enemy)
        radius = min(reach, math.dist(fighter.at, enemy.at) - WELL_WITHIN) if is_met else reach
        places = places_in(path.spans_near(enemy.at, enemy.at, radius))
        met = (at for at in places if in_reach(position, replace(fighter, at=path.at(at)), enemy))
        if (stop := next(met, None)) is not None and path.length - stop > UNNOTICED:
            path, stopper = path.part(0, stop if stop > UNNOTICED or not is_met else 0), enemy.name
    return (path.points[1:], stopper) if stopper else (tuple(waypoints), None)


def after_moving(position: Encounter, name: str, path: Sequence[Point]) -> Encounter:
    way, _ = intercepted(position, name, path)
    return position.changed(name, at=walked(position, name, way).end) if way else position


def closing_in(position: Encounter, fighter: Fighter, target: Fighter) -> tuple[Point, ...]:
    """A path to a free spot within reach of the target or, failing that, towards it."""
    allowance, reach = position.allowance(fighter), position.rules.hitting.reach
    stand_off = max(position.terrain.measures.base, reach - WELL_WITHIN)
    if position.distance(fighter, target) <= allowance + reach:
        for spot in _spots_round(position, fighter, target, stand_off):
            for path in _ways_to(position, fighter, spot):
                there = after_moving(position, fighter.name, path)
                if in_reach(there, there[fighter.name], target):
                    return path
    return towards(position, fighter.name, target.at, allowance, stand_off, to_touch=True)


def _spots_round(
    position: Encounter, fighter: Fighter, target: Fighter, distance: float
) -> list[Point]:
    """The free spots round a target.

    The roomiest come first, so that miniatures do not hide each other.
    """
    others = [at for name, at in position.bases().items() if name != fighter.name]
    spots = spots_round(position.terrain, target.at, fighter.at, distance, ROUND_ABOUT, others)
    return sorted(
        spots, key=lambda s: any(position.distance(s, at) < 0.8 * distance for at in others)
    )


def _ways_to(position: Encounter, fighter: Fighter, spot: Point) -> Iterator[tuple[Point, ...]]:
    """The shortest path to a spot, then those that pass each side of an enemy in the way."""
    allowance, reach = position.allowance(fighter), position.rules.hitting.reach
    yield (direct := towards(position, fighter.name, spot, allowance))
    if barring := intercepted(position, fighter.name, direct)[1]:
        first = position[barring].at
        abreast = fighter.at if in_reach(position, fighter, position[barring]) else first
        for offset in (1.5 * reach, -1.5 * reach):
            aside = beside(abreast, heading(fighter.at, first), offset)
            yield plotted(position, fighter.name, [aside, spot], allowance)


def move(referee: Referee, order: PetalOrder) -> None:
    name = order.figure
    allowance = referee.state.allowance(referee.state[name])
    waypoints, blocked = cut_by_walls(
        referee.state, name, order.path, allowance, order.action in AIMED
    )
    waypoints, enemy = intercepted(referee.state, name, waypoints)
    whole = Path.through(referee.state[name].at, waypoints)
    path = walk(referee, name, waypoints)
    if enemy:
        referee.record(Intercepted(name, enemy))
    elif blocked and whole.length - path.length < UNNOTICED:
        referee.record(blocked)
    if (action := ACTIONS[order.action]).stage == "move":
        action.carry_out(referee, order)
    kept = None if path.length else referee.state[name].facing
    referee.record(Halted(name, kept if order.facing is None else order.facing))
