"""Smoke in play, in every system: it rises, is seen and clears. The terrain holds it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import shapely

from tabletop.board.position import AnyPosition
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import TOUCH, seen_ground
from tabletop.geometry.smoke import Smoke
from tabletop.memo import altered

P = TypeVar("P", bound=AnyPosition)


@dataclass(frozen=True)
class SmokeRose(Fact[Any], stored_as="smoke-rose"):
    only_if_noticed = True

    smoke: Smoke

    def apply(self, state: P) -> P:
        return altered(state, terrain=state.terrain.with_smoke((*state.terrain.smoke, self.smoke)))


@dataclass(frozen=True)
class SmokeCleared(Fact[Any], stored_as="smoke-cleared"):
    only_if_noticed = True

    smoke: Smoke

    def apply(self, state: P) -> P:
        left = tuple(cloud for cloud in state.terrain.smoke if cloud != self.smoke)
        return altered(state, terrain=state.terrain.with_smoke(left))


def clear_spent_smoke(referee: Referee[Any]) -> None:
    for cloud in dict.fromkeys(referee.state.terrain.smoke):
        if cloud.last_phase is not None and referee.state.phase > cloud.last_phase:
            referee.record(SmokeCleared(cloud))


def smoke_seen(
    position: AnyPosition, eyes: Sequence[Point], remembered: Collection[Smoke]
) -> tuple[Smoke, ...]:
    """The clouds that a side knows after a look from these places."""
    terrain = position.terrain

    def shows(cloud: Smoke) -> bool:
        views = [terrain.remember(seen_ground, at) for at in eyes]
        return any(shapely.dwithin(v, shapely.Point(cloud.at), cloud.radius + TOUCH) for v in views)

    return tuple(cloud for cloud in terrain.smoke if cloud in remembered or shows(cloud))
