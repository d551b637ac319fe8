"""Where a doctrine takes a figure, other than at an enemy."""

import random
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tabletop.board.position import AnyPosition, Figure
from tabletop.board.seats import Doctrine
from tabletop.geometry.movement.routing import heading_for
from tabletop.geometry.plane import Point
from tabletop.memo import altered
from tabletop.systems.common.captives import captives
from tabletop.systems.common.walking import spots_round

F = TypeVar("F", bound=Figure)

ESCORT = 4.0
"""Yards within which an escort keeps of its charge."""
BOLTS = 3.0, 7.0
"""Yards from a neutral at which it looks for somewhere safer."""
THREATS_WEIGHED = 2


def objective_for(position: AnyPosition, figure: Figure) -> Point | None:
    """The nearest place to which its side's goals take a figure. Its own spot if it is there."""
    spots = _places(position, figure)
    return min(spots, key=lambda spot: position.distance(figure, spot), default=None)


def _places(position: AnyPosition, figure: Figure) -> Iterator[Point]:
    goals = position.goals_of(figure.side)
    for goal in goals:
        other = position.figures.get(goal.figure or "")
        if goal.goal in ("reach", "hold"):
            yield figure.at if goal.holds(figure.at) else goal.centre
        elif other is None or other.status != "up":
            continue
        elif goal.goal == "rescue" and other.is_captive:
            yield other.at
        elif other.is_fighting and position.are_allies(other, figure):
            is_guarded = all(each.goal in ("protect", "last") for each in goals)
            if goal.goal == "rescue" or (is_guarded and not position.enemies(figure)):
                yield figure.at if position.distance(figure, other) <= ESCORT else other.at


def to_free(position: AnyPosition, figure: Figure) -> list[Any]:
    """The captives that a figure's side must rescue, the nearest first."""
    wanted = position.named_in("rescue", figure.side)
    if not wanted:
        return []
    return [each for each in captives(position, figure.name) if each.name in wanted]


def by_priority(position: AnyPosition, figure: Figure, enemies: Iterable[F]) -> list[F]:
    """The enemies in the same order, but with any that the side must defeat first."""
    wanted = position.named_in("defeat", figure.side)
    return sorted(enemies, key=lambda enemy: enemy.name not in wanted) if wanted else [*enemies]


def style_for(position: AnyPosition, figure: Figure, style: Doctrine) -> Doctrine:
    """The doctrine that a figure follows. One that must be protected keeps its ground."""
    is_protected = figure.name in position.named_in("protect", figure.side)
    return "hold" if is_protected and figure.doctrine is None else style


def escape_for(position: AnyPosition, figure: Figure) -> Point | None:
    """Where a figure goes that keeps out of the fight, or None for one that fights.

    One that is being rescued makes for the zone, and a neutral hides or flees.
    """
    if position.is_neutral(figure):
        return _refuge(position, figure)
    goals = position.goals_of(figure.side)
    zones = (each for each in goals if each.goal == "rescue" and each.figure == figure.name)
    return next((zone.centre for zone in zones), None)


def _refuge(position: AnyPosition, figure: Figure) -> Point:
    """The best spot nearby: out of the nearest fighters' sight, or else far from them all."""
    terrain, here = position.terrain, figure.at
    fighters = [other for other in position.fighting() if not position.is_neutral(other)]
    fighters.sort(key=lambda other: position.distance(other, figure))

    def safety(spot: Point) -> tuple[bool, float]:
        there = altered(figure, at=spot)
        is_seen = any(position.sight(f, there).is_detected for f in fighters[:THREATS_WEIGHED])
        return not is_seen, min(position.distance(other, spot) for other in fighters)

    if not fighters or safety(here)[0]:
        return here
    taken = list(position.bases().values())
    spots = [s for far in BOLTS for s in spots_round(terrain, here, fighters[0].at, far, 45, taken)]
    for spot in sorted([here, *spots], key=safety, reverse=True):
        way = heading_for(terrain, here, spot)
        if position.distance(way.end, spot) < terrain.measures.base and way.length < 2 * max(BOLTS):
            return spot
    return here


def search_spot(position: AnyPosition, figure: Any, phases: int) -> Point:
    """Where a figure looks for enemies.

    It first crosses the map, then tries a new part every so many phases.
    """
    (width, height), (x, y) = position.terrain.size, figure.sheet.at
    if (sweep := (position.phase - 1) // phases) == 0:
        return width - x, (y + height / 2) / 2
    # Not a roll: it only spreads the search, and is the same in every game.
    spread = random.Random(f"{figure.name} {sweep}")
    return width * spread.random(), height * spread.random()
