"""A figure's move, and finding a way to within reach of an enemy."""

from collections.abc import Iterator, Sequence

from tabletop.geometry.movement.landing import first_touch
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, beside, heading
from tabletop.systems.common.walking import (
    UNNOTICED,
    cut_by_walls,
    plotted,
    spots_round,
    towards,
    walk,
    walked,
)
from tabletop.systems.petal_throne.rules.actions import ACTIONS
from tabletop.systems.petal_throne.rules.facts import Halted
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import in_reach
from tabletop.systems.petal_throne.rules.state import Encounter, Fighter, Referee

ROUND_ABOUT = 60
"""Degrees between the spots round an enemy at which to look for room to strike it."""


def after_moving(position: Encounter, name: str, path: Sequence[Point]) -> Encounter:
    return position.changed(name, at=walked(position, name, path).end) if path else position


def closing_in(position: Encounter, fighter: Fighter, target: Fighter) -> tuple[Point, ...]:
    """A path to a free spot within reach of the target or, failing that, towards it."""
    allowance, reach = position.allowance(fighter), position.rules.hitting.reach
    stand_off = max(position.terrain.measures.base, 0.85 * reach)
    if position.distance(fighter, target) <= allowance + reach:
        for spot in _spots_round(position, fighter, target, stand_off):
            for path in _ways_to(position, fighter, spot):
                there = after_moving(position, fighter.name, path)
                if in_reach(there, there[fighter.name], target):
                    return path
    return towards(position, fighter.name, target.at, allowance, stand_off)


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
    allowance, base = position.allowance(fighter), position.terrain.measures.base
    yield (direct := towards(position, fighter.name, spot, allowance))
    path = Path.through(fighter.at, direct)
    barring = [e.at for e in position.enemies(fighter) if first_touch(path, e.at, base) is not None]
    if barring:
        first = min(barring, key=lambda at: position.distance(at, fighter))
        for offset in (2 * base, -2 * base):
            aside = beside(first, heading(fighter.at, first), offset)
            yield plotted(position, fighter.name, [aside, spot], allowance)


def move(referee: Referee, order: PetalOrder) -> None:
    name = order.figure
    allowance = referee.state.allowance(referee.state[name])
    waypoints, blocked = cut_by_walls(referee.state, name, order.path, allowance)
    whole = Path.through(referee.state[name].at, waypoints)
    path = walk(referee, name, waypoints)
    if blocked and whole.length - path.length < UNNOTICED:
        referee.record(blocked)
    if (action := ACTIONS[order.action]).stage == "move":
        action.carry_out(referee, order)
    kept = None if path.length else referee.state[name].facing
    referee.record(Halted(name, kept if order.facing is None else order.facing))
