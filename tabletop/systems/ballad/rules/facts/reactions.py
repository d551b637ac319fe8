"""The facts of reactions to a move."""

from dataclasses import dataclass, replace
from typing import Literal

from tabletop.board.scenario import Stance
from tabletop.geometry.measures import Grade
from tabletop.secrecy import (
    Who,
    Whoever,
)
from tabletop.systems.ballad.rules.declarations import Shield
from tabletop.systems.ballad.rules.facts.base import Consequences, Deed, Event, Remark, spend
from tabletop.systems.ballad.rules.state import Firefight, Pin


@dataclass(frozen=True)
class Met(Event, stored_as="ballad.met"):
    """A move has come to a watcher's sights, a beaten zone or an unforeseen enemy."""

    who: Who
    kind: Literal["covering", "suppressive", "unforeseen"]
    other: Who
    gone: float | None = None
    """How far along its path the mover is, if it has come upon an unforeseen enemy."""

    def apply(self, state: Firefight) -> Firefight:
        if self.gone is not None:
            state = state.replanned(self.who, looked_at=self.gone)
        return _noting(state, self.who, self.kind, self.other)


@dataclass(frozen=True)
class Noted(Event, stored_as="ballad.noted"):
    """A reaction has come a step nearer, or has been let go. The log does not tell of it.

    A watcher has "sighted" the figure and waits for a clearer shot, has "marked" it to be shot
    then, or has "passed" it. Or the figure has been "under fire", with its chance to take cover.
    """

    only_if_noticed = True

    who: Who
    kind: Literal["sighted", "marked", "passed", "under fire"]
    other: Who

    def apply(self, state: Firefight) -> Firefight:
        return _noting(state, self.who, self.kind, self.other)


def _noting(state: Firefight, who: str, kind: str, other: str) -> Firefight:
    return state.replanned(who, met=(*state[who].plan.met, (kind, other)))


@dataclass(frozen=True)
class Drew(Remark, stored_as="ballad.drew"):
    """The ADR test between a watcher and a figure that has come out of cover to act."""

    watcher: Who
    other: Who
    is_first: bool


@dataclass(frozen=True)
class Pinned(Event, stored_as="ballad.pinned"):
    who: Who
    gunner: Whoever
    pin: Pin

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, pin=self.pin)


@dataclass(frozen=True)
class TookCover(Deed, stored_as="ballad.took-cover"):
    who: Who
    shooter: Whoever
    stance: Stance
    grade: Grade
    """The cover that the shot now meets."""
    is_in_time: bool
    cost: float

    def decide(self, state: Firefight) -> Consequences:
        return {self.who: spend(state, self.who) | {"stance": self.stance, "stopped": True}}

    def apply(self, state: Firefight) -> Firefight:
        state = Halted(self.who, self.cost).apply(super().apply(state))
        return state.replanned(self.who, landing=None)


@dataclass(frozen=True)
class Halted(Event, stored_as="ballad.halted"):
    who: Who
    cost: float

    def apply(self, state: Firefight) -> Firefight:
        plan = state[self.who].plan
        path = plan.path.part(0, plan.gone)
        return state.replanned(self.who, path=path, cost=self.cost, chores=(), reach=None)


@dataclass(frozen=True)
class Volunteered(Event, stored_as="ballad.volunteered"):
    shooter: Who
    shield: Shield
    was_tested: bool

    def apply(self, state: Firefight) -> Firefight:
        shot = state[self.shooter].plan.shot
        assert shot is not None
        shielded = replace(shot, shields=(*shot.shields, self.shield))
        return state.replanned(self.shooter, shot=shielded)
