"""What can happen in a bout. Each fact carries the fighters' places in it, as they then are."""

from dataclasses import dataclass, field, replace
from typing import Literal

from tabletop.board.facts import Moved
from tabletop.engine.dice import Modifier
from tabletop.engine.facts import Fact
from tabletop.secrecy import (
    Who,
)
from tabletop.systems.ballad.rules.declarations import Declaration
from tabletop.systems.ballad.rules.facts import Consequences, Deed
from tabletop.systems.ballad.rules.facts.base import still_owed
from tabletop.systems.ballad.rules.melee.state import Clash, Duel, Guard, Kind, Round
from tabletop.systems.ballad.rules.state import Exposure, Firefight

How = Literal["chose", "targeted back", "seized"]


@dataclass(frozen=True, kw_only=True)
class Bout(Fact[Firefight], stored_as="melee.went-on"):
    duels: dict[Who, Duel] = field(default_factory=dict)
    round: Round | None = None
    """The round as it now stands. None leaves it as it was."""

    def apply(self, state: Firefight) -> Firefight:
        changed = {name: replace(state[name], duel=duel) for name, duel in self.duels.items()}
        return replace(state, figures={**state.figures, **changed}, melee=self.round or state.melee)


@dataclass(frozen=True)
class Wished(Fact[Firefight], stored_as="melee.wished"):
    """A written order for an engaged figure. It is not told, since its orientation is secret."""

    plan: Declaration

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.plan.order.figure, declared=self.plan)


@dataclass(frozen=True)
class Linked(Fact[Firefight], stored_as="melee.linked"):
    engaged: dict[Who, tuple[Who, ...]]

    def apply(self, state: Firefight) -> Firefight:
        changed = {name: replace(state[name], engaged=foes) for name, foes in self.engaged.items()}
        return replace(state, figures={**state.figures, **changed})


@dataclass(frozen=True)
class RoundBegan(Deed, Bout, stored_as="melee.round-began"):
    pools: dict[Who, tuple[Modifier, ...]]

    def decide(self, state: Firefight) -> Consequences:
        return {
            name: {"stun": 0, "debt": still_owed(state, name, pool)}
            for name, pool in self.pools.items()
        }

    def apply(self, state: Firefight) -> Firefight:
        return Bout.apply(self, super().apply(state))


@dataclass(frozen=True)
class RoundEnded(Bout, stored_as="melee.round-ended"):
    def apply(self, state: Firefight) -> Firefight:
        return replace(super().apply(state), melee=None)


@dataclass(frozen=True)
class TookGuard(Bout, stored_as="melee.took-guard"):
    who: Who
    guard: Guard


@dataclass(frozen=True)
class Oriented(Bout, stored_as="melee.oriented"):
    pass


@dataclass(frozen=True)
class Targeted(Bout, stored_as="melee.targeted"):
    who: Who
    target: Who
    how: How


@dataclass(frozen=True)
class Threaded(Bout, stored_as="melee.threaded"):
    who: Who
    keeps: Who
    beaten: tuple[Who, ...]


@dataclass(frozen=True)
class Contested(Bout, stored_as="melee.contested"):
    over: Literal["initiative", "declaring", "first blow", "steal", "sentinel"]
    one: Who
    other: Who
    winner: Who | None


@dataclass(frozen=True)
class ExchangeBegan(Bout, stored_as="melee.exchange-began"):
    pass


@dataclass(frozen=True)
class Manoeuvred(Bout, stored_as="melee.manoeuvred"):
    who: Who
    costs: tuple[Modifier, ...]


@dataclass(frozen=True)
class Responded(Bout, stored_as="melee.responded"):
    who: Who
    against: Who
    kind: Kind | None
    """A Quick Defense, or None for CP put into the contest against a steal."""
    dice: int


@dataclass(frozen=True)
class Taunted(Bout, stored_as="melee.taunted"):
    who: Who
    foe: Who
    works: bool


@dataclass(frozen=True)
class Clashed(Bout, stored_as="melee.clashed"):
    clash: Clash


@dataclass(frozen=True)
class Discharged(Deed, stored_as="melee.discharged"):
    """The round that a Melee Shoot spends."""

    who: Who
    ammo: int

    def decide(self, state: Firefight) -> Consequences:
        heard = Exposure(state.phase, state[self.who].at, was_heard=True)
        return {self.who: {"ammo": self.ammo, "loading": 0, "exposure": heard}}


@dataclass(frozen=True)
class Shaken(Bout, stored_as="melee.shaken"):
    who: Who
    lost: int

    def apply(self, state: Firefight) -> Firefight:
        return super().apply(state.changed(self.who, stun=state[self.who].stun - self.lost))


@dataclass(frozen=True)
class Evaded(Bout, stored_as="melee.evaded"):
    who: Who
    foe: Who
    works: bool


@dataclass(frozen=True)
class StayedIn(Bout, stored_as="melee.stayed-in"):
    """A fighter has evaded every targeter, and does not step out."""

    who: Who


@dataclass(frozen=True)
class SteppedOut(Moved, stored_as="melee.stepped-out"):
    pass


@dataclass(frozen=True)
class ExchangeEnded(Bout, stored_as="melee.exchange-ended"):
    pass


@dataclass(frozen=True)
class PoolSet(Bout, stored_as="melee.pool-set"):
    who: Who
