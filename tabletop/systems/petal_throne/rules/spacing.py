"""Sliding two parties towards or away from each other, each in its formation."""

import math
from collections.abc import Collection
from dataclasses import replace
from itertools import product

from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.plane import Point, heading
from tabletop.systems.petal_throne.rules.state import Encounter, Fighter

SHARES = sorted((n / 20 for n in range(21)), key=lambda share: abs(share - 0.5))
"""The shares of the slide that one party may take, the most even first."""


def _pairs(position: Encounter, party: Collection[str]) -> list[tuple[Fighter, Fighter]]:
    ours = [figure for figure in position.fighting() if figure.side in party]
    theirs = (f for f in position.fighting() if f.side not in party and not position.is_neutral(f))
    return list(product(ours, theirs))


def gap(position: Encounter, party: Collection[str]) -> float:
    """The yards between the nearest figure of these sides and the nearest of the rest."""
    return min((position.distance(a, b) for a, b in _pairs(position, party)), default=0.0)


def set_apart(
    position: Encounter, party: Collection[str], distance: float
) -> dict[str, Point] | None:
    """The new spots of those who must move, or None if there is no room in sight of each other."""
    pairs, terrain = _pairs(position, party), position.terrain
    if not pairs or distance < terrain.measures.base:
        return None
    one, other = min(pairs, key=lambda pair: position.distance(pair[0], pair[1]))
    x, y = line = heading(one.at, other.at)
    slide = max(_slide(a.at, b.at, line, distance) for a, b in pairs)
    still = [f.at for f in position.figures.values() if f.takes_room and not f.is_fighting]
    for share in SHARES:
        spots = {}
        for figure in position.fighting():
            by = slide * (share - 1 if figure.side in party else share)
            spots[figure.name] = figure.at[0] + by * x, figure.at[1] + by * y
        if all(terrain.holds(at) and is_free(terrain, at, still) for at in spots.values()) and any(
            position.sight(replace(a, at=spots[a.name]), replace(b, at=spots[b.name])).is_detected
            for a, b in pairs
        ):
            return {n: at for n, at in spots.items() if position.distance(at, position[n]) > 1e-9}
    return None


def _slide(a: Point, b: Point, line: Point, distance: float) -> float:
    """How far `b` must go along the line to be that far beyond `a`."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    along, across = dx * line[0] + dy * line[1], dx * line[1] - dy * line[0]
    return math.sqrt(distance**2 - across**2) - along if abs(across) <= distance else -math.inf
