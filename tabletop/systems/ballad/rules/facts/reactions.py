"""The facts of reactions to a move."""

from dataclasses import dataclass, replace
from typing import Literal

from tabletop.secrecy import (
    Who,
)
from tabletop.systems.ballad.rules.facts.base import Event
from tabletop.systems.ballad.rules.state import (
    Firefight,
    Shield,
)


@dataclass(frozen=True)
class Met(Event, stored_as="ballad.met"):
    """A move has come to a watcher's sights, a beaten zone or an unforeseen enemy."""

    who: Who
    kind: Literal["covering", "suppressive", "unforeseen"]
    other: Who

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, met=(*state[self.who].plan.met, (self.kind, self.other)))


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
