"""The facts of engaging and hostages."""

from dataclasses import dataclass, replace
from typing import Literal

from tabletop.geometry.movement.paths import Path
from tabletop.secrecy import (
    Who,
)
from tabletop.systems.ballad.rules.declarations import Chore
from tabletop.systems.ballad.rules.facts.base import Consequences, Deed, Event, Remark, spend
from tabletop.systems.ballad.rules.state import Firefight


@dataclass(frozen=True)
class SetOut(Deed, stored_as="ballad.set-out"):
    who: Who
    waits_for: tuple[Who, ...]

    def decide(self, state: Firefight) -> Consequences:
        return {self.who: spend(state, self.who)}

    def apply(self, state: Firefight) -> Firefight:
        return super().apply(state).replanned(self.who, progress="closing")


@dataclass(frozen=True)
class Raced(Remark, stored_as="ballad.raced"):
    sprinter: Who
    engager: Who
    needed: int
    escapes: bool


@dataclass(frozen=True)
class Replotted(Event, stored_as="ballad.replotted"):
    who: Who
    path: Path
    chores: tuple[Chore, ...]
    cost: float | None = None
    """What the whole move now costs, with any part of it that is already made."""

    def apply(self, state: Firefight) -> Firefight:
        if self.cost is not None:
            state = state.replanned(self.who, cost=self.cost, looked_at=None)
        return state.replanned(self.who, path=self.path, chores=self.chores, gone=0)


@dataclass(frozen=True)
class Engaged(Deed, stored_as="ballad.engaged"):
    who: Who
    target: Who

    def decide(self, state: Firefight) -> Consequences:
        return {self.who: {"aim": None}, self.target: {"aim": None, "stopped": True}}

    def apply(self, state: Firefight) -> Firefight:
        for one, other in ((self.who, self.target), (self.target, self.who)):
            engaged = tuple(dict.fromkeys((*state[one].engaged, other)))
            state = state.changed(one, engaged=engaged)
        return super().apply(state)


@dataclass(frozen=True)
class FellShort(Remark, stored_as="ballad.fell-short"):
    who: Who
    target: Who


@dataclass(frozen=True)
class Grabbed(Deed, stored_as="ballad.grabbed"):
    who: Who
    victim: Who
    outcome: Literal["yielded", "overpowered", "resisted"]

    def decide(self, state: Firefight) -> Consequences:
        spent = {self.who: spend(state, self.who)}
        return spent if self.outcome == "resisted" else {**spent, self.victim: {"aim": None}}

    def apply(self, state: Firefight) -> Firefight:
        state, victim = super().apply(state), state[self.victim]
        if self.outcome == "resisted":
            return state
        return state.changed(self.who, hostage=self.victim).changed(
            self.victim,
            withdrawn="held",
            had_surrendered=victim.withdrawn == "surrendered",
            declared=replace(victim.plan, progress="done", stopped=True, landing=None),
        )


@dataclass(frozen=True)
class Released(Deed, stored_as="ballad.released"):
    who: Who
    victim: Who
    by_choice: bool

    def decide(self, state: Firefight) -> Consequences:
        return {self.who: spend(state, self.who)} if self.by_choice else {}

    def apply(self, state: Firefight) -> Firefight:
        state = super().apply(state)
        withdrawn = "surrendered" if state[self.victim].had_surrendered else None
        return state.changed(self.who, hostage=None).changed(self.victim, withdrawn=withdrawn)


@dataclass(frozen=True)
class Struggled(Event, stored_as="ballad.struggled"):
    """A hostage tried to break free."""

    who: Who
    holder: Who
    is_free: bool

    def apply(self, state: Firefight) -> Firefight:
        if not self.is_free:
            return state
        return state.changed(self.holder, hostage=None).changed(self.who, withdrawn=None)
