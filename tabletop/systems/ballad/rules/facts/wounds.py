"""The facts of wounds."""

from dataclasses import dataclass, replace

from tabletop.engine.dice import Modifier
from tabletop.secrecy import (
    Who,
)
from tabletop.systems.ballad.rules.facts.base import Consequences, Deed, Values, spend
from tabletop.systems.ballad.rules.state import (
    Firefight,
    Wound,
)


@dataclass(frozen=True)
class Wounded(Deed, stored_as="ballad.wounded"):
    who: Who
    wound: Wound
    """The wound, which is of level 0 if the blow did no harm."""
    stun: int
    working: tuple[Modifier, ...]
    falls: bool

    def decide(self, state: Firefight) -> Consequences:
        if not self.wound.level:
            return {}
        victim, effect = state[self.who], self.wound.effect
        left: Values = {"aim": None}
        if (effect == "down" or effect == "dead") and victim.status != "dead":
            left["status"] = effect
        if self.falls:
            left |= {"stance": "prone", "stopped": True}
        return {self.who: left}

    def apply(self, state: Firefight) -> Firefight:
        if not self.wound.level:
            return state
        victim = state[self.who]
        wounds, stun = (*victim.wounds, self.wound), victim.stun + self.stun
        return super().apply(state.changed(self.who, wounds=wounds, stun=stun))


@dataclass(frozen=True)
class Bled(Deed, stored_as="ballad.bled"):
    who: Who
    required: int
    health: int

    def decide(self, state: Firefight) -> Consequences:
        fighter = state[self.who]
        if fighter.status == "down" and self.health <= 0:
            dies = self.health < fighter.health
            return {self.who: {"health": 0, "status": "dead" if dies else "down"}}
        if self.health > 0:
            return {self.who: {"health": self.health}}
        return {self.who: {"health": 0, "status": "down", "stance": "prone", "aim": None}}


@dataclass(frozen=True)
class Bandaged(Deed, stored_as="ballad.bandaged"):
    who: Who
    patient: Who
    wound: int

    def decide(self, state: Firefight) -> Consequences:
        return {self.who: spend(state, self.who)}

    def apply(self, state: Firefight) -> Firefight:
        wounds = list(state[self.patient].wounds)
        wounds[self.wound] = replace(wounds[self.wound], bleed=0)
        return super().apply(state).changed(self.patient, wounds=tuple(wounds))
