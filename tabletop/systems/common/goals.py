"""Where a doctrine takes a figure, other than at an enemy."""

import random
from typing import Any

from tabletop.board.position import AnyPosition, Figure
from tabletop.geometry.plane import Point


def objective_for(position: AnyPosition, figure: Figure) -> Point | None:
    """The nearest objective open to a figure's side, or its own spot if it is already there."""
    zones = [each for each in position.objectives if each.zone and each.side in (None, figure.side)]
    spots = (figure.at if zone.holds(figure.at) else zone.centre for zone in zones)
    return min(spots, key=lambda spot: position.distance(figure, spot), default=None)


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
