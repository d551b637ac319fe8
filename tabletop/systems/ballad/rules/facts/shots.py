"""The facts of aiming and shooting."""

from dataclasses import dataclass
from typing import Literal

from tabletop.engine.dice import Modifier, total
from tabletop.geometry.plane import Point
from tabletop.secrecy import (
    Who,
    Whoever,
)
from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.facts.base import (
    Consequences,
    Deed,
    Event,
    Remark,
    Values,
    spend,
    still_owed,
)
from tabletop.systems.ballad.rules.state import Aim, Exposure, Firefight


@dataclass(frozen=True)
class Aimed(Deed, stored_as="ballad.aimed"):
    shot: Shot
    phases: int
    bonus: int

    def decide(self, state: Firefight) -> Consequences:
        shot = self.shot
        aim, exposure = (
            Aim(shot.target, self.phases),
            Exposure(state.phase, shot.eye[:2], stood=shot.origin),
        )
        return {shot.shooter: spend(state, shot.shooter) | {"aim": aim, "exposure": exposure}}


@dataclass(frozen=True)
class LostAim(Event, stored_as="ballad.lost-aim"):
    who: Who
    why: Literal["sight", "idle"] = "sight"
    """Idle is a phase in which it could have gone on aiming, and did not."""

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, aim=None)


@dataclass(frozen=True)
class Reloaded(Deed, stored_as="ballad.reloaded"):
    who: Who
    ammo: int
    loading: int

    def decide(self, state: Firefight) -> Consequences:
        return {self.who: spend(state, self.who)}

    def apply(self, state: Firefight) -> Firefight:
        return super().apply(state).changed(self.who, ammo=self.ammo, loading=self.loading)


@dataclass(frozen=True)
class Zigzagged(Remark, stored_as="ballad.zigzagged"):
    """The contest for the Moving Target bonus."""

    who: Who
    shooter: Who
    lateral: int
    non_lateral: int
    bonus: int


@dataclass(frozen=True)
class Defended(Event, stored_as="ballad.defended"):
    who: Who
    shooter: Who
    successes: int | None
    """The successes rolled for Active Defense. None if the figure was too slow to roll."""

    def apply(self, state: Firefight) -> Firefight:
        return state if self.successes is None else state.replanned(self.who, defended=True)


@dataclass(frozen=True)
class Fired(Deed, stored_as="ballad.fired"):
    shot: Shot
    pool: tuple[Modifier, ...]
    required: tuple[Modifier, ...]
    successes: int
    hits: bool
    ammo: int

    @property
    def margin(self) -> int:
        return self.successes - total(self.required)

    def decide(self, state: Firefight) -> Consequences:
        shot = self.shot
        return _after_firing(state, shot.shooter, self.pool, shot.eye[:2], shot.origin)

    def apply(self, state: Firefight) -> Firefight:
        return super().apply(state).changed(self.shot.shooter, ammo=self.ammo, fired_in=state.phase)


@dataclass(frozen=True)
class FiredAtLamp(Deed, stored_as="ballad.fired-at-lamp"):
    who: Who
    pool: tuple[Modifier, ...]
    required: tuple[Modifier, ...]
    successes: int
    hits: bool
    ammo: int

    def decide(self, state: Firefight) -> Consequences:
        at = state[self.who].at
        return _after_firing(state, self.who, self.pool, at, at)

    def apply(self, state: Firefight) -> Firefight:
        return super().apply(state).changed(self.who, ammo=self.ammo, fired_in=state.phase)


def _after_firing(
    state: Firefight, who: str, pool: tuple[Modifier, ...], eye: Point, stood: Point
) -> Consequences:
    exposure = Exposure(state.phase, eye, was_heard=True, stood=stood)
    unpaid = still_owed(state, who, pool)
    values: Values = {"loading": 0, "stun": 0, "debt": unpaid, "exposure": exposure}
    return {who: spend(state, who) | values}


@dataclass(frozen=True)
class Suppressing(Deed, stored_as="ballad.suppressing"):
    who: Who
    ammo: int

    def decide(self, state: Firefight) -> Consequences:
        return {self.who: spend(state, self.who) | {"loading": 0}}

    def apply(self, state: Firefight) -> Firefight:
        return super().apply(state).changed(self.who, ammo=self.ammo, fired_in=state.phase)


@dataclass(frozen=True)
class InTheLine(Remark, stored_as="ballad.in-the-line"):
    """The shot was bound for a location that a bystander hid."""

    who: Who
    target: Who
    location: str
    outcome: Literal["gone", "dodged", "hit", "missed", "passed through"]


@dataclass(frozen=True)
class StruckWall(Remark, stored_as="ballad.struck-wall"):
    target: Who
    location: str
    wall: str
    armour: int | None


@dataclass(frozen=True)
class Strayed(Remark, stored_as="ballad.strayed"):
    shooter: Who
    victim: Whoever | None
