"""Who sees whom, and what is left of an order for a side that cannot see its target."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tabletop.board.position import AnyPosition, Figure
from tabletop.board.scenario import Order
from tabletop.geometry.blinds import is_walled_off, open_to
from tabletop.geometry.cover import Bystander, View, bystanders, look

O = TypeVar("O", bound=Order)  # noqa: E741


def view(position: AnyPosition, viewer: Figure, target: Figure) -> View:
    bodies = (position.body(figure.at, figure.stance) for figure in (viewer, target))
    return position.terrain.remember(look, *bodies)


def sees(position: AnyPosition, viewer: Figure, target: Figure) -> bool:
    if is_walled_off(position.terrain, viewer.at, target.at):
        return False
    is_plain = viewer is target or not position.terrain.walls
    return is_plain or view(position, viewer, target).grade != "full"


def in_the_way(position: AnyPosition, viewer: Figure, target: Figure) -> Sequence[Bystander]:
    bodies = {n: position.body(f.at, f.stance) for n, f in position.figures.items()}
    others = {n: bodies[n] for n in position.bases() if n not in (viewer.name, target.name)}
    eye = view(position, viewer, target).eye
    return bystanders(position.terrain, eye, position.body(target.at, target.stance), others)


def is_seen(position: AnyPosition, side: str, figure: Figure) -> bool:
    """By anyone of that side, fog or no fog. A doctrine knows no more than this."""
    if (settled := _without_looking(position, side, figure)) is not None:
        return settled
    ours = (friend for friend in position.fighting() if friend.side == side)
    nearest_first = sorted(ours, key=lambda friend: math.dist(friend.at, figure.at))
    return any(sees(position, friend, figure) for friend in nearest_first)


def _without_looking(position: AnyPosition, side: str, figure: Figure) -> bool | None:
    """A side knows its own, and the referee's word settles it. None leaves it to sight."""
    if figure.side == side:
        return True
    veil = position.veils.get(figure.name)
    return veil and veil == "revealed"


def is_known(position: AnyPosition, side: str, figure: Figure) -> bool:
    """To that side's player, who without fog is shown all but what the referee hides."""
    if position.rules.fog or figure.name in position.veils:
        return is_seen(position, side, figure)
    return True


def seen_by(
    position: AnyPosition, side: str, sees: Callable[[Any, Any, Any], bool] = sees
) -> set[str]:
    """All for whom `is_seen` holds. Orders move nobody, so the pairs to try are kept."""
    ours = [figure for figure in position.fighting() if figure.side == side]
    settled = {name: _without_looking(position, side, f) for name, f in position.figures.items()}
    theirs = [position[name] for name, answer in settled.items() if answer is None]
    spots = (tuple(figure.at for figure in group) for group in (ours, theirs))
    pairs = zip(theirs, position.terrain.remember(open_to, *spots), strict=True)
    return {
        *filter(settled.get, settled),
        *(e.name for e, near in pairs if any(sees(position, ours[n], e) for n in near)),
    }


def told(order: O, names: Collection[str]) -> O:
    """Without its target, unless that is one of these."""
    return order if order.target is None or order.target in names else replace(order, target=None)
