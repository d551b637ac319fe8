"""Which way a figure faces when nobody has turned it."""

from typing import Any

from tabletop.board.knowledge import known_enemies
from tabletop.board.position import AnyPosition
from tabletop.geometry.plane import bearing
from tabletop.geometry.sight.quick_reject import nearest_in_the_open


def facing(position: AnyPosition, figure: Any) -> float:
    """In degrees clockwise from +x."""
    fixed: float | None = figure.fixed_facing
    return default_facing(position, figure) if fixed is None else fixed


def nearest_in_sight(position: AnyPosition, figure: Any, others: list[Any]) -> Any:
    """The nearest of these that the figure detects, or None."""
    nearest = nearest_in_the_open(position.terrain, figure.at, others)
    return next((other for other in nearest if position.sight(figure, other).is_detected), None)


def default_facing(position: AnyPosition, figure: Any) -> float:
    """Towards the nearest enemy that the figure sees, or else that its side knows of.

    With neither, or while it is unaware, it stays as it was. At the start that is towards the
    middle of the map.
    """
    if not figure.is_aware:
        return _as_it_was(position, figure)
    enemies = position.enemies(figure)
    if position.veils:
        enemies = [enemy for enemy in enemies if not position.is_hidden(enemy.name)]
    nearest = nearest_in_sight(position, figure, enemies) or min(
        known_enemies(position, figure),
        key=lambda enemy: position.distance(figure, enemy),
        default=None,
    )
    return bearing(figure.at, nearest.at) if nearest else _as_it_was(position, figure)


def _as_it_was(position: AnyPosition, figure: Any) -> float:
    terrain = position.terrain
    last: float | None = figure.last_facing
    return bearing(figure.at, (terrain.size[0] / 2, terrain.size[1] / 2)) if last is None else last
