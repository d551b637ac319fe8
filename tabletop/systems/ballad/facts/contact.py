"""The facts of engaging and hostages."""

from dataclasses import dataclass, replace
from typing import Literal

from tabletop.geometry.paths import Path
from tabletop.systems.ballad.facts.base import Event, Remark, spend
from tabletop.systems.ballad.state import (
    Chore,
    Firefight,
)


@dataclass(frozen=True)
class SetOut(Event, stored_as="ballad.set-out"):
    who: str
    waits_for: tuple[str, ...]

    def apply(self, state: Firefight) -> Firefight:
        return spend(state, self.who).replanned(self.who, progress="closing")


@dataclass(frozen=True)
class Raced(Remark, stored_as="ballad.raced"):
    sprinter: str
    engager: str
    needed: int
    escapes: bool


@dataclass(frozen=True)
class Replotted(Event, stored_as="ballad.replotted"):
    who: str
    path: Path
    chores: tuple[Chore, ...]

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, path=self.path, chores=self.chores, gone=0)


@dataclass(frozen=True)
class Engaged(Event, stored_as="ballad.engaged"):
    who: str
    target: str

    def apply(self, state: Firefight) -> Firefight:
        for one, other in ((self.who, self.target), (self.target, self.who)):
            engaged = tuple(dict.fromkeys((*state[one].engaged, other)))
            state = state.changed(one, engaged=engaged, aim=None)
        target = state[self.target]
        return state.replanned(self.target, stopped=True) if target.declared else state


@dataclass(frozen=True)
class FellShort(Remark, stored_as="ballad.fell-short"):
    who: str
    target: str


@dataclass(frozen=True)
class Grabbed(Event, stored_as="ballad.grabbed"):
    who: str
    victim: str
    outcome: Literal["yielded", "overpowered", "resisted"]

    def apply(self, state: Firefight) -> Firefight:
        state, victim = spend(state, self.who), state[self.victim]
        if self.outcome == "resisted":
            return state
        return state.changed(self.who, hostage=self.victim).changed(
            self.victim,
            withdrawn="held",
            had_surrendered=victim.withdrawn == "surrendered",
            aim=None,
            declared=replace(victim.plan, progress="done", stopped=True, landing=None),
        )


@dataclass(frozen=True)
class Released(Event, stored_as="ballad.released"):
    who: str
    victim: str
    by_choice: bool

    def apply(self, state: Firefight) -> Firefight:
        state = spend(state, self.who) if self.by_choice else state
        withdrawn = "surrendered" if state[self.victim].had_surrendered else None
        return state.changed(self.who, hostage=None).changed(self.victim, withdrawn=withdrawn)
