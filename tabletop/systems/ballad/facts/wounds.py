"""The facts of wounds."""

from dataclasses import dataclass, replace

from tabletop.engine.dice import Modifier
from tabletop.systems.ballad.facts.base import Event, spend
from tabletop.systems.ballad.state import (
    Firefight,
    Wound,
)


@dataclass(frozen=True)
class Wounded(Event, stored_as="ballad.wounded"):
    who: str
    wound: Wound
    """Of level 0 if the blow did no harm."""
    stun: int
    working: tuple[Modifier, ...]
    falls: bool

    def apply(self, state: Firefight) -> Firefight:
        if not self.wound.level:
            return state
        victim, effect = state[self.who], self.wound.effect
        status = effect if effect in ("down", "dead") and victim.status != "dead" else victim.status
        state = state.changed(
            self.who,
            wounds=(*victim.wounds, self.wound),
            stun=victim.stun + self.stun,
            aim=None,
            status=status,
            stance="prone" if self.falls else victim.stance,
        )
        return state.replanned(self.who, stopped=True) if self.falls and victim.declared else state


@dataclass(frozen=True)
class Bled(Event, stored_as="ballad.bled"):
    who: str
    required: int
    health: int

    def apply(self, state: Firefight) -> Firefight:
        if self.health > 0:
            return state.changed(self.who, health=self.health)
        return state.changed(self.who, health=0, status="down", stance="prone", aim=None)


@dataclass(frozen=True)
class Bandaged(Event, stored_as="ballad.bandaged"):
    who: str
    patient: str
    wound: int

    def apply(self, state: Firefight) -> Firefight:
        wounds = list(state[self.patient].wounds)
        wounds[self.wound] = replace(wounds[self.wound], bleed=0)
        return spend(state, self.who).changed(self.patient, wounds=tuple(wounds))
