"""What can happen in the arena."""

from dataclasses import dataclass, field, replace
from typing import Literal

from typing_extensions import TypedDict

from tabletop.board.consequences import Consequential
from tabletop.board.facts import Moved
from tabletop.board.position import Status
from tabletop.board.scenario import Stance
from tabletop.engine.dice import Modifier
from tabletop.engine.facts import Fact
from tabletop.secrecy import (
    Secret,
    Side,
    Who,
    Whoever,
)
from tabletop.systems.common.facts import Enlisted, RulesSet
from tabletop.systems.fantasy_trip.rules.orders import Effort, Hand, TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena, Doing, Fighter, Lying
from tabletop.systems.fantasy_trip.rules.tables import Result, Tables

Manner = Literal["melee", "close", "thrown", "missile", "bullet"]
"""How an attack is made. "close" is hand-to-hand."""


class Told(Fact[Arena]):
    """A fact that is only for the log, and changes nothing."""

    def apply(self, state: Arena) -> Arena:
        return state


class Values(TypedDict, total=False):
    """New values for a fighter's fields."""

    stance: Stance
    stung_until: int


Consequences = dict[str, Values]


@dataclass(frozen=True)
class Deed(Consequential[Arena]):
    """A fact with consequences for figures."""

    consequences: Secret[Consequences] = field(default_factory=dict, kw_only=True, hash=False)


@dataclass(frozen=True)
class TurnBegan(Fact[Arena], stored_as="fantasy-trip.turn-began"):
    number: int

    def apply(self, state: Arena) -> Arena:
        fresh = {name: replace(f, doing=Doing()) for name, f in state.figures.items()}
        return replace(state, phase=self.number, figures=fresh, is_playing=True)


@dataclass(frozen=True)
class Ranked(Fact[Arena], stored_as="fantasy-trip.ranked"):
    only_if_noticed = True

    by_dx: tuple[tuple[Who, int], ...]

    def apply(self, state: Arena) -> Arena:
        return replace(state, turn_order=tuple(name for name, _ in self.by_dx))


@dataclass(frozen=True)
class InitiativeWon(Fact[Arena], stored_as="fantasy-trip.initiative-won"):
    only_if_noticed = True

    winner: Side | None
    """None for a side that has not met the winner."""
    sides: tuple[Side, ...]
    """The sides, in the order in which they move."""
    movers: tuple[Who, ...]

    def apply(self, state: Arena) -> Arena:
        return replace(state, movers=self.movers)


@dataclass(frozen=True)
class Waited(Fact[Arena], stored_as="fantasy-trip.waited"):
    """A figure let the rest of its side move first."""

    who: Who
    after: Who

    def apply(self, state: Arena) -> Arena:
        movers = [name for name in state.movers if name != self.who]
        movers.insert(movers.index(self.after) + 1, self.who)
        return replace(state, movers=tuple(movers))


@dataclass(frozen=True)
class Ordered(Fact[Arena], stored_as="fantasy-trip.ordered"):
    order: TripOrder

    def apply(self, state: Arena) -> Arena:
        name = self.order.figure
        return state.after(name, order=self.order).changed(name, last_order=self.order)


@dataclass(frozen=True)
class Stepped(Deed, Moved, stored_as="fantasy-trip.stepped"):
    cost: int
    why: Literal["move", "shift", "halt", "disengage"]
    """The kind of move. A halt is a move that ends engaged."""

    def decide(self, state: Arena) -> Consequences:
        return {self.who: {"stance": "standing"}}

    def apply(self, state: Arena) -> Arena:  # type: ignore[override]
        doing = state[self.who].doing
        moved = state.after(self.who, trail=self.path.points, moved=doing.moved + self.cost)
        return super().apply(moved).changed(self.who, at=self.path.end)


@dataclass(frozen=True)
class Turned(Fact[Arena], stored_as="fantasy-trip.turned"):
    who: Who
    facing: int
    by_referee: bool = False

    def apply(self, state: Arena) -> Arena:
        return state.changed(self.who, facing=self.facing)


@dataclass(frozen=True)
class Committed(Fact[Arena], stored_as="fantasy-trip.committed"):
    who: Who
    effort: Effort

    def apply(self, state: Arena) -> Arena:
        return state.after(self.who, effort=self.effort)


@dataclass(frozen=True)
class Announced(Fact[Arena], stored_as="fantasy-trip.announced"):
    who: Who
    target: Who
    hand: Hand
    item: str
    manner: Manner

    def apply(self, state: Arena) -> Arena:
        return state.after(self.who, attacked=(*state[self.who].doing.attacked, self.hand))


@dataclass(frozen=True)
class CounterDeclared(Fact[Arena], stored_as="fantasy-trip.counter-declared"):
    who: Who
    against: Who
    hand: Hand
    item: str

    def apply(self, state: Arena) -> Arena:
        return state.after(self.who, countered=(*state[self.who].doing.countered, self.hand))


@dataclass(frozen=True)
class Attacked(Told, stored_as="fantasy-trip.attacked"):
    who: Who
    target: Who
    dx: tuple[Modifier, ...]
    is_guarded: bool
    roll: int
    result: Result


@dataclass(frozen=True)
class Countered(Told, stored_as="fantasy-trip.countered"):
    who: Who
    against: Who
    dx: tuple[Modifier, ...]
    roll: int
    result: Result
    to_match: int | None
    """The attack's margin, or None if it missed."""
    cut: int
    works: bool


@dataclass(frozen=True)
class Hurt(Deed, stored_as="fantasy-trip.hurt"):
    who: Who
    by: Whoever
    working: tuple[Modifier, ...]
    hits: int
    st: int
    is_stung: bool
    is_felled: bool
    status: Status

    def decide(self, state: Arena) -> Consequences:
        left: Values = {}
        if self.is_stung:
            left["stung_until"] = state.phase + 1
        if self.is_felled:
            left["stance"] = "prone"
        return {self.who: left}

    def apply(self, state: Arena) -> Arena:
        who = self.who
        state = state.after(who, hits=state[who].doing.hits + self.hits)
        if self.is_felled:
            state = state.after(who, is_felled=True)
        state = state if self.status == "up" else let_go(state, who)
        return super().apply(state).changed(who, st=self.st, status=self.status)


@dataclass(frozen=True)
class Rearmed(Fact[Arena], stored_as="fantasy-trip.rearmed"):
    who: Who
    how: Literal["draw", "pick up", "throw", "drop", "shatter"]
    item: str
    weapon: str
    second_weapon: str
    spare: str
    lying: tuple[Lying, ...]

    def apply(self, state: Arena) -> Arena:
        kit = {key: getattr(self, key) for key in ("weapon", "second_weapon", "spare", "lying")}
        fighter = state[self.who]
        if self.how in ("drop", "shatter"):
            hand = "main" if self.weapon != fighter.weapon else "off"
            state = state.after(self.who, emptied=(*fighter.doing.emptied, hand))
        return state.changed(self.who, **kit)


@dataclass(frozen=True)
class Emptied(Fact[Arena], stored_as="fantasy-trip.emptied"):
    who: Who
    until: int

    def apply(self, state: Arena) -> Arena:
        return state.changed(self.who, loading_until=self.until)


@dataclass(frozen=True)
class Grappled(Deed, stored_as="fantasy-trip.grappled"):
    who: Who
    target: Who
    holds: bool

    def decide(self, state: Arena) -> Consequences:
        return {name: {"stance": "prone"} for name in (self.who, self.target) if self.holds}

    def apply(self, state: Arena) -> Arena:
        pairs = (self.who, self.target), (self.target, self.who)
        for one, other in pairs if self.holds else ():
            state = state.changed(one, wrestling=(*state[one].wrestling, other))
        return super().apply(state)


@dataclass(frozen=True)
class Struggled(Deed, stored_as="fantasy-trip.struggled"):
    who: Who
    dx: tuple[Modifier, ...]
    is_free: bool

    def decide(self, state: Arena) -> Consequences:
        return {self.who: {"stance": "standing"}} if self.is_free else {}

    def apply(self, state: Arena) -> Arena:
        return super().apply(let_go(state, self.who) if self.is_free else state)


@dataclass(frozen=True)
class Rose(Fact[Arena], stored_as="fantasy-trip.rose"):
    who: Who

    def apply(self, state: Arena) -> Arena:
        return let_go(state, self.who).changed(self.who, stance="standing")


@dataclass(frozen=True)
class Released(Fact[Arena], stored_as="fantasy-trip.released"):
    """The referee took a figure out of hand-to-hand."""

    who: Who

    def apply(self, state: Arena) -> Arena:
        return let_go(state, self.who)


@dataclass(frozen=True)
class Acted(Fact[Arena], stored_as="fantasy-trip.acted"):
    who: Who

    def apply(self, state: Arena) -> Arena:
        return state.after(self.who, has_acted=True)


@dataclass(frozen=True)
class TurnEnded(Fact[Arena], stored_as="fantasy-trip.turn-ended"):
    def apply(self, state: Arena) -> Arena:
        return replace(state, is_playing=False, movers=())


@dataclass(frozen=True)
class Joined(Enlisted, stored_as="fantasy-trip.joined"):
    figure: Fighter


@dataclass(frozen=True)
class TablesSet(RulesSet, stored_as="fantasy-trip.tables-set"):
    rules: Tables


def let_go(state: Arena, name: str) -> Arena:
    for other in state[name].wrestling:
        state = state.changed(
            other, wrestling=tuple(n for n in state[other].wrestling if n != name)
        )
    return state.changed(name, wrestling=())
