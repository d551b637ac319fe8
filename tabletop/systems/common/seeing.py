"""Who sees whom, and what is left of an order for a side that cannot see its target."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from tabletop.board.position import AnyPosition, Figure
from tabletop.board.scenario import Order
from tabletop.geometry.cover import Bystander, View, bystanders, look

O = TypeVar("O", bound=Order)  # noqa: E741


def view(position: AnyPosition, viewer: Figure, target: Figure) -> View:
    bodies = (position.body(figure.at, figure.stance) for figure in (viewer, target))
    return position.terrain.remember(look, *bodies)


def sees(position: AnyPosition, viewer: Figure, target: Figure) -> bool:
    is_plain = viewer is target or not position.terrain.walls
    return is_plain or view(position, viewer, target).grade != "full"


def in_the_way(position: AnyPosition, viewer: Figure, target: Figure) -> Sequence[Bystander]:
    bodies = {n: position.body(f.at, f.stance) for n, f in position.figures.items()}
    others = {n: bodies[n] for n in position.bases() if n not in (viewer.name, target.name)}
    eye = view(position, viewer, target).eye
    return bystanders(position.terrain, eye, position.body(target.at, target.stance), others)


def is_seen(position: AnyPosition, side: str, figure: Figure) -> bool:
    """By anyone of that side, fog or no fog. A doctrine knows no more than this."""
    if figure.side == side:
        return True
    if veil := position.veils.get(figure.name):
        return veil == "revealed"
    ours = (friend for friend in position.fighting() if friend.side == side)
    nearest_first = sorted(ours, key=lambda friend: math.dist(friend.at, figure.at))
    return any(sees(position, friend, figure) for friend in nearest_first)


def is_known(position: AnyPosition, side: str, figure: Figure) -> bool:
    """To that side's player, who without fog is shown all but what the referee hides."""
    if position.rules.fog or figure.name in position.veils:
        return is_seen(position, side, figure)
    return True


def seen_by(position: AnyPosition, side: str) -> set[str]:
    return {name for name, figure in position.figures.items() if is_seen(position, side, figure)}


def told(order: O, names: Collection[str]) -> O:
    """Without its target, unless that is one of these."""
    return order if order.target is None or order.target in names else replace(order, target=None)
