"""The facts of moving."""

from dataclasses import dataclass
from typing import Literal

from tabletop.board.facts import Moved
from tabletop.board.scenario import Stance
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, reaches
from tabletop.geometry.walls import Wall
from tabletop.memo import altered
from tabletop.secrecy import (
    WallNumber,
    Who,
    Whoever,
)
from tabletop.systems.ballad.rules.facts.base import Consequences, Deed, Event
from tabletop.systems.ballad.rules.state import (
    Firefight,
)


@dataclass(frozen=True)
class Shifted(Deed, Moved):  # type: ignore[misc]
    """Any change of place, which ends an aim."""

    def decide(self, state: Firefight) -> Consequences:
        exposure = state[self.who].exposure
        if exposure and not exposure.has_moved:
            gone = state.distance(exposure.stood or exposure.eye, self.path.end)
            if not reaches(gone, state.rules.shooting.exposed_within):
                return {self.who: {"aim": None}}
        # Enemies remember where a shot came from. They need never learn where it only aimed from.
        heard = altered(exposure, has_moved=True) if exposure and exposure.was_heard else None
        return {self.who: {"aim": None, "exposure": heard}}


@dataclass(frozen=True)
class Advanced(Shifted, stored_as="ballad.advanced"):
    gone: float
    """How far along its declared path it now is."""

    def apply(self, state: Firefight) -> Firefight:  # type: ignore[override]
        plan = altered(state[self.who].plan, gone=self.gone)
        return super().apply(state).changed(self.who, at=self.path.end, declared=plan)


@dataclass(frozen=True)
class Displaced(Shifted, stored_as="ballad.displaced"):
    """A figure was moved by another or by the referee. What was left of its own move is dropped."""

    by: Whoever | None
    why: Literal["swap", "hostage", "referee", "drag"]

    def apply(self, state: Firefight) -> Firefight:  # type: ignore[override]
        plan = state[self.who].declared
        return (
            super()
            .apply(state)
            .changed(
                self.who,
                at=self.path.end,
                declared=plan
                and altered(
                    plan, path=Path((self.path.end,)), gone=0, chores=(), reach=None, landing=None
                ),
            )
        )


@dataclass(frozen=True)
class SwapTried(Event, stored_as="ballad.swap-tried"):
    who: Who
    ally: Who
    refusal: str | None
    """Why the swap failed, if it did. It names nobody but the ally."""

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, chores=state[self.who].plan.chores[1:])


@dataclass(frozen=True)
class ChangedStance(Event, stored_as="ballad.changed-stance"):
    who: Who
    stance: Stance

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, stance=self.stance)


@dataclass(frozen=True)
class DoorTried(Event, stored_as="ballad.door-tried"):
    who: Who
    number: WallNumber
    door: Wall
    """The door as it is afterwards."""
    jammed_by: Whoever | None = None

    def apply(self, state: Firefight) -> Firefight:
        if self.door != state.terrain.walls[self.number]:
            state = altered(state, terrain=state.terrain.changed(self.number, self.door))
        return state.replanned(self.who, chores=state[self.who].plan.chores[1:])


@dataclass(frozen=True)
class Paused(Event, stored_as="ballad.paused"):
    who: Who
    attacker: Who
    attack: str
    reason: str
    reach: float
    landing: Point

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, progress="paused", reach=self.reach, landing=self.landing)


@dataclass(frozen=True)
class Landed(Event, stored_as="ballad.landed"):
    who: Who
    reach: float
    obstacle: str | None = None
    """The wall or door that kept it from the end of its path, such as "the gate"."""
    blocker: Whoever | None = None
    """The figure that kept it from the end of its path."""

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, progress="done", reach=self.reach, landing=None)
