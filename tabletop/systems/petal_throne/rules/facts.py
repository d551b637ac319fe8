"""What can happen in an encounter."""

from dataclasses import dataclass, field, replace
from typing import Literal

from typing_extensions import TypedDict

from tabletop.board.consequences import Consequential
from tabletop.board.position import Status
from tabletop.engine.dice import Modifier
from tabletop.engine.facts import Fact
from tabletop.geometry.plane import Point
from tabletop.secrecy import (
    Secret,
    Side,
    Who,
    Whoever,
)
from tabletop.systems.common.facts import Enlisted, Reason, RulesSet
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.state import (
    Declaration,
    Enchantment,
    Encounter,
    Fighter,
    Rolls,
    Stage,
)
from tabletop.systems.petal_throne.rules.tables import Tables

Result = Literal["miss", "hit", "critical"]


class Values(TypedDict, total=False):
    """New values for a fighter's fields."""

    status: Status
    has_acted: bool


Consequences = dict[str, Values]


@dataclass(frozen=True)
class Deed(Consequential[Encounter]):
    """A fact with consequences for figures."""

    consequences: Secret[Consequences] = field(default_factory=dict, kw_only=True, hash=False)


@dataclass(frozen=True)
class RoundBegan(Fact[Encounter], stored_as="petal-throne.round-began"):
    first: Literal["surprise", "sighting", "reaction"]
    alternates: bool

    def apply(self, state: Encounter) -> Encounter:
        fresh = {
            name: replace(figure, plan=None, has_moved=False, has_acted=False)
            for name, figure in state.figures.items()
        }
        return replace(
            state,
            phase=state.phase + 1,
            figures=fresh,
            turn_order=tuple(figure.name for figure in state.fighting()),
            progress=self.first,
            alternates=self.alternates,
            parties=(),
            reaction=(),
            now=None,
        )


@dataclass(frozen=True)
class SurpriseRolled(Fact[Encounter], stored_as="petal-throne.surprise-rolled"):
    only_if_noticed = True

    rolls: Rolls
    surprisers: tuple[Side, ...]
    is_surprise: bool = False
    """Whether there are any surprisers, for a party that has met none of them."""

    def apply(self, state: Encounter) -> Encounter:
        return replace(state, surprisers=self.surprisers, progress="sighting")


@dataclass(frozen=True)
class Sighted(Fact[Encounter], stored_as="petal-throne.sighted"):
    only_if_noticed = True

    feet: float
    fits: bool
    """Whether the map has room for the parties to stand so."""

    def apply(self, state: Encounter) -> Encounter:
        return replace(state, progress="reaction")


@dataclass(frozen=True)
class SetApart(Fact[Encounter], stored_as="petal-throne.set-apart"):
    spots: dict[Who, Point]
    """The new place of each figure that is moved. Empty if the offer was declined."""

    def apply(self, state: Encounter) -> Encounter:
        moved = {name: replace(state[name], at=at) for name, at in self.spots.items()}
        return replace(state, figures={**state.figures, **moved})


@dataclass(frozen=True)
class Ranked(Fact[Encounter], stored_as="petal-throne.ranked"):
    only_if_noticed = True

    parties: tuple[Side, ...]
    rolls: Rolls
    order: tuple[Who, ...]

    def apply(self, state: Encounter) -> Encounter:
        return replace(
            state,
            parties=self.parties,
            reaction=self.rolls,
            turn_order=self.order,
            progress="fighting",
        )


@dataclass(frozen=True)
class Declared(Fact[Encounter], stored_as="petal-throne.declared"):
    plan: Declaration

    def apply(self, state: Encounter) -> Encounter:
        order = self.plan.order
        return state.changed(order.figure, plan=self.plan, last_order=order)


@dataclass(frozen=True)
class StageBegan(Fact[Encounter], stored_as="petal-throne.stage-began"):
    side: Side
    stage: Stage

    def apply(self, state: Encounter) -> Encounter:
        return replace(state, now=(self.side, self.stage))


@dataclass(frozen=True)
class Intercepted(Fact[Encounter], stored_as="petal-throne.intercepted"):
    """A figure's move ended early, within an enemy's reach."""

    who: Who
    enemy: Who

    def apply(self, state: Encounter) -> Encounter:
        return state


@dataclass(frozen=True)
class Halted(Fact[Encounter], stored_as="petal-throne.halted"):
    """A figure finished its movement for the round."""

    who: Who
    facing: float | None

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, has_moved=True, facing=self.facing)


@dataclass(frozen=True)
class Finished(Fact[Encounter], stored_as="petal-throne.finished"):
    who: Who

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, has_acted=True)


@dataclass(frozen=True)
class Thwarted(Fact[Encounter], stored_as="petal-throne.thwarted"):
    """A figure's action was no longer possible when its time came."""

    order: PetalOrder
    reason: Reason | None

    def apply(self, state: Encounter) -> Encounter:
        declaration = state[self.order.figure].plan
        return state.changed(
            self.order.figure,
            plan=declaration and replace(declaration, order=declaration.order.held),
        )


@dataclass(frozen=True)
class Attacked(Fact[Encounter], stored_as="petal-throne.attacked"):
    who: Who
    target: Who
    weapon: str
    range: str | None
    """The range band of a shot. None for a blow."""
    needs: tuple[Modifier, ...]
    result: Result

    def apply(self, state: Encounter) -> Encounter:
        fired = state[self.who].shots_fired + (self.range is not None)
        return state.changed(self.who, shots_fired=fired)


@dataclass(frozen=True)
class Cast(Fact[Encounter], stored_as="petal-throne.cast"):
    who: Who
    target: Who
    spell: str
    failure: int
    worked: bool

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, spells_cast=(*state[self.who].spells_cast, self.spell))


@dataclass(frozen=True)
class Wounded(Deed, stored_as="petal-throne.wounded"):
    who: Who
    by: Whoever
    damage: int
    sum: str
    """How the damage was worked out, such as "d6+1, times 2"."""
    hp: int
    outright: bool = False

    def decide(self, state: Encounter) -> Consequences:
        return {self.who: {"status": "up" if self.hp else "dead"}}

    def apply(self, state: Encounter) -> Encounter:
        return super().apply(state).changed(self.who, hp=self.hp)


@dataclass(frozen=True)
class Enchanted(Deed, stored_as="petal-throne.enchanted"):
    who: Who
    enchantment: Enchantment
    side: str

    def decide(self, state: Encounter) -> Consequences:
        return {self.who: {"has_acted": True}}

    def apply(self, state: Encounter) -> Encounter:
        return super().apply(state).changed(self.who, enchantment=self.enchantment, side=self.side)


@dataclass(frozen=True)
class Released(Deed, stored_as="petal-throne.released"):
    who: Who
    cause: Literal["time", "wound", "caster", "spell", "referee", "gone"]

    def decide(self, state: Encounter) -> Consequences:
        return {self.who: {"has_acted": True}}

    def apply(self, state: Encounter) -> Encounter:
        own = state[self.who].sheet.side
        return super().apply(state).changed(self.who, enchantment=None, side=own)


@dataclass(frozen=True)
class RoundEnded(Fact[Encounter], stored_as="petal-throne.round-ended"):
    def apply(self, state: Encounter) -> Encounter:
        return replace(state, progress="between")


@dataclass(frozen=True)
class Joined(Enlisted, stored_as="petal-throne.joined"):
    figure: Fighter


@dataclass(frozen=True)
class RulesChanged(RulesSet, stored_as="petal-throne.rules-changed"):
    rules: Tables
