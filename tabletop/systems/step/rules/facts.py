"""What can happen in a STEP fight."""

from dataclasses import dataclass, field, replace
from typing import Literal

from typing_extensions import TypedDict

from tabletop.board.consequences import Consequential
from tabletop.engine.dice import Modifier
from tabletop.engine.facts import Fact
from tabletop.geometry.plane import Point
from tabletop.secrecy import (
    Secret,
    Who,
    Whoever,
)
from tabletop.systems.common.facts import Enlisted, Reason, RulesSet
from tabletop.systems.step.rules.orders import Action, StepOrder
from tabletop.systems.step.rules.state import Effect, Encounter, Hero, Progress
from tabletop.systems.step.rules.tables import Tables

Result = Literal["miss", "hit", "critical"]
Manner = Literal["melee", "ranged", "power", "lasting"]


class Event(Fact[Encounter]):
    def apply(self, state: Encounter) -> Encounter:
        return state


class Values(TypedDict, total=False):
    """New values for a hero's fields."""

    readied: bool
    guarding: str | None
    progress: Progress | None


Consequences = dict[str, Values]


@dataclass(frozen=True)
class Deed(Consequential[Encounter]):
    """A fact with consequences for figures."""

    consequences: Secret[Consequences] = field(default_factory=dict, kw_only=True, hash=False)


@dataclass(frozen=True)
class Joined(Enlisted, stored_as="step.joined"):
    figure: Hero


@dataclass(frozen=True)
class RulesChanged(RulesSet, stored_as="step.rules-changed"):
    rules: Tables


# The count


@dataclass(frozen=True)
class CountCalled(Event, stored_as="step.count-called"):
    count: int

    def apply(self, state: Encounter) -> Encounter:
        return replace(state, phase=self.count, stage="declare", turn_order=())


@dataclass(frozen=True)
class LinedUp(Event, stored_as="step.lined-up"):
    """The figures were put in order.

    It is apart from the call, so that a side hears that without learning who is there.
    """

    order: tuple[Who, ...]

    def apply(self, state: Encounter) -> Encounter:
        return replace(state, turn_order=self.order)


@dataclass(frozen=True)
class Declared(Event, stored_as="step.declared"):
    order: StepOrder
    quarry: Secret[Point | None] = None

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.order.figure, plan=self.order, quarry=self.quarry)


@dataclass(frozen=True)
class MovesEnded(Event, stored_as="step.moves-ended"):
    def apply(self, state: Encounter) -> Encounter:
        return replace(state, stage="act")


@dataclass(frozen=True)
class Acted(Event, stored_as="step.acted"):
    who: Who

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, has_acted=True)


@dataclass(frozen=True)
class CountEnded(Event, stored_as="step.count-ended"):
    def apply(self, state: Encounter) -> Encounter:
        figures = {
            name: replace(hero, plan=None, last=hero.plan, has_acted=False)
            for name, hero in state.figures.items()
        }
        return replace(state, stage=None, figures=figures)


# Moving and guarding


@dataclass(frozen=True)
class Turned(Event, stored_as="step.turned"):
    who: Who
    facing: float | None

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, facing=self.facing)


@dataclass(frozen=True)
class Guarded(Event, stored_as="step.guarded"):
    who: Who
    target: Whoever | None
    """The figure that is guarded against. None if the guard ends."""
    reach: float = 0.0
    """The guard's reach, in yards."""

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, guarding=self.target)


@dataclass(frozen=True)
class KeptOff(Event, stored_as="step.kept-off"):
    who: Who
    guard: Who


@dataclass(frozen=True)
class Obstructed(Event, stored_as="step.obstructed"):
    who: Who


# Weapons


@dataclass(frozen=True)
class Readied(Event, stored_as="step.readied"):
    who: Who
    hand: int
    readied: bool
    by: Action

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, hand=self.hand, readied=self.readied)


@dataclass(frozen=True)
class Foiled(Deed, stored_as="step.foiled"):
    """The declared action cannot be taken after all."""

    who: Who
    action: Action
    reason: Reason | None
    target: Whoever | None = None

    def decide(self, state: Encounter) -> Consequences:
        return {self.who: {"progress": None}}


@dataclass(frozen=True)
class ShotCalled(Event, stored_as="step.shot-called"):
    who: Who
    feat: str | None
    overreaches: bool
    ep: int

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, ep=self.ep)


@dataclass(frozen=True)
class Fired(Event, stored_as="step.fired"):
    """A firearm that may explode was fired."""

    who: Who
    shots: int
    risk: int
    exploded: bool
    damage: int

    def apply(self, state: Encounter) -> Encounter:
        hero = state[self.who]
        return state.changed(
            self.who,
            shots={**hero.shots, hero.hand: self.shots},
            fired_in=state.phase,
            ruined=(*hero.ruined, hero.hand) if self.exploded else hero.ruined,
            harm=hero.harm + self.damage,
        )


@dataclass(frozen=True)
class Checked(Event, stored_as="step.checked"):
    who: Who
    target: Who
    means: str
    manner: Manner
    modifiers: tuple[Modifier, ...]
    result: Result
    is_ruled: bool
    damage: int
    soaked: int

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.target, harm=state[self.target].harm + self.damage)


@dataclass(frozen=True)
class ArmourTried(Event, stored_as="step.armour-tried"):
    who: Who
    result: Literal["breaks", "holds", "high quality"]

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, armour_cracked=True) if self.result == "breaks" else state


@dataclass(frozen=True)
class FeatDone(Event, stored_as="step.feat-done"):
    """A feat came off whose effect is left to the judge."""

    who: Who
    target: Whoever | None


# Spells, abilities and items


@dataclass(frozen=True)
class Progressed(Event, stored_as="step.progressed"):
    who: Who
    progress: Progress | None
    """How far the work has come. None if it is given up."""

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, progress=self.progress)


@dataclass(frozen=True)
class Used(Event, stored_as="step.used"):
    who: Who
    action: Action
    name: str
    target: Who
    ep: int
    spent: int | None = None
    """How many of an item's charges have now been spent. None for a spell or an ability."""

    def apply(self, state: Encounter) -> Encounter:
        old = state[self.who].spent
        spent = old if self.spent is None else {**old, self.name: self.spent}
        return state.changed(self.who, progress=None, ep=self.ep, spent=spent)


@dataclass(frozen=True)
class Affected(Event, stored_as="step.affected"):
    who: Who
    effect: Effect

    def apply(self, state: Encounter) -> Encounter:
        effect = self.effect
        if effect.by and effect.needs_concentration:
            state = state.changed(effect.by, sustaining=effect.name)
        return state.changed(self.who, effects=(*state[self.who].effects, effect))


@dataclass(frozen=True)
class Faded(Event, stored_as="step.faded"):
    who: Who
    effect: Effect
    why: Literal["time", "concentration", "resisted", "death", "judge"]

    def apply(self, state: Encounter) -> Encounter:
        effect = self.effect
        if effect.by and effect.needs_concentration:
            state = state.changed(effect.by, sustaining=None)
        left = tuple(each for each in state[self.who].effects if each != effect)
        return state.changed(self.who, effects=left)


@dataclass(frozen=True)
class Healed(Event, stored_as="step.healed"):
    who: Who
    points: int

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, harm=state[self.who].harm - self.points)


@dataclass(frozen=True)
class Repaired(Event, stored_as="step.repaired"):
    who: Who

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(self.who, armour_broken=False, armour_cracked=False)


# Wounds


@dataclass(frozen=True)
class Tallied(Event, stored_as="step.tallied"):
    who: Who
    hp: int
    armour_broken: bool

    def apply(self, state: Encounter) -> Encounter:
        return state.changed(
            self.who, hp=self.hp, harm=0, armour_broken=self.armour_broken, armour_cracked=False
        )


@dataclass(frozen=True)
class Died(Deed, stored_as="step.died"):
    who: Who

    def decide(self, state: Encounter) -> Consequences:
        return {self.who: {"readied": False, "guarding": None, "progress": None}}

    def apply(self, state: Encounter) -> Encounter:
        state = super().apply(state)
        return state.changed(self.who, status="dead", died_in=state.phase, hours_dead=0)


@dataclass(frozen=True)
class Revived(Event, stored_as="step.revived"):
    who: Who
    hp: int
    ep: int
    at: Point

    def apply(self, state: Encounter) -> Encounter:
        alive = {"status": "up", "died_in": None, "hours_dead": 0, "harm": 0}
        return state.changed(self.who, hp=self.hp, ep=self.ep, at=self.at, **alive)
