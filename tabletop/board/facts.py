"""What can happen on the board under any rule system."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from tabletop.board.plans import Expectation
from tabletop.board.position import AnyPosition, Ending, Veil, Withdrawal
from tabletop.board.scenario import Fallback
from tabletop.board.seats import Habit, OwnDoctrine, Seat
from tabletop.engine.facts import Fact
from tabletop.geometry.lamps import Lamp, Light
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Wall
from tabletop.secrecy import (
    Ours,
    OurSide,
    Secret,
    WallNumber,
    Who,
    Whoever,
)
from tabletop.text import loose

P = TypeVar("P", bound=AnyPosition)


@dataclass(frozen=True)
class Moved(Fact[Any], stored_as="moved"):
    who: Who
    path: Path

    def apply(self, state: P) -> P:
        return state.changed(self.who, at=self.path.end)


@dataclass(frozen=True)
class Placed(Moved, stored_as="placed"):
    """The referee put a figure somewhere."""


@dataclass(frozen=True)
class WallChanged(Fact[Any], stored_as="wall-changed"):
    only_if_noticed = True

    number: WallNumber
    wall: Wall
    who: Whoever | None = None
    """The figure that changed the wall. None if the referee or an event did."""
    by_event: bool = False

    def apply(self, state: P) -> P:
        state = replace(state, terrain=state.terrain.changed(self.number, self.wall))
        if self.wall.is_gone and self.number in state.secret_doors:
            return replace(state, secret_doors=state.secret_doors - {self.number})
        return state


@dataclass(frozen=True)
class WallAdded(Fact[Any], stored_as="wall-added"):
    """A wall was put up in play. It takes the next number."""

    only_if_noticed = True

    wall: Secret[Wall]
    """A side is shown only as much of it as it sees."""
    cut: tuple[int, ...] = ()
    """The walls in which it makes a gap, if it is a door or a window. They are removed."""
    remains: tuple[Wall, ...] = ()
    """What is left of those. They take the numbers after its own."""

    def apply(self, state: P) -> P:
        old = (w.removed() if n in self.cut else w for n, w in enumerate(state.terrain.walls))
        return replace(state, terrain=state.terrain.with_walls([*old, self.wall, *self.remains]))


@dataclass(frozen=True)
class LampChanged(Fact[Any], stored_as="lamp-changed"):
    """A fixed lamp was switched or shot out. It is known by its place."""

    only_if_noticed = True

    lamp: Lamp
    who: Whoever | None = None
    """The figure that did it. None if the referee did."""

    def apply(self, state: P) -> P:
        new = self.lamp
        lamps = (
            replace(old, on=new.on, broken=new.broken) if old.at == new.at else old
            for old in state.lamps
        )
        return replace(state, lamps=tuple(lamps))


@dataclass(frozen=True)
class CarriedLampSwitched(Fact[Any], stored_as="carried-lamp-switched"):
    whose: Who
    on: bool
    who: Whoever | None = None
    """The figure that switched it. None if the referee did."""

    def apply(self, state: P) -> P:
        return state.changed(self.whose, lamp_on=self.on)


@dataclass(frozen=True)
class LightChanged(Fact[Any], stored_as="light-changed"):
    light: Light

    def apply(self, state: P) -> P:
        return replace(state, light=self.light)


@dataclass(frozen=True)
class Rolled(Fact[Any], stored_as="rolled"):
    """The referee called for a roll that no rule asks for."""

    who: Who
    purpose: str
    count: int
    sides: int
    tn: int | None
    value: int

    def apply(self, state: P) -> P:
        return state


@dataclass(frozen=True)
class Withdrew(Fact[Any], stored_as="withdrew"):
    who: Who
    how: Withdrawal

    def apply(self, state: P) -> P:
        return state.changed(self.who, withdrawn=self.how)


@dataclass(frozen=True)
class Lapsed(Fact[Any], stored_as="lapsed"):
    """A written order could not be given when its time came."""

    who: Ours
    reasons: tuple[str, ...]

    def apply(self, state: P) -> P:
        return state


@dataclass(frozen=True)
class Ended(Fact[Any], stored_as="ended"):
    ending: Ending

    def decided(self, state: P) -> "Ended":
        """With the winner's allies sharing the win, in the order of the sides."""
        team = state.allegiances.team(self.ending.winner)
        if len(winners := [side for side in state.sides if side in team]) < 2:
            return self
        return Ended(Ending(winners[0], self.ending.reason, tuple(winners[1:])))

    def apply(self, state: P) -> P:
        return replace(state, ending=self.ending)


@dataclass(frozen=True)
class Holding(Fact[Any], stored_as="holding"):
    """Which side holds an objective, and for how many rounds in a row it has.

    For a goal that names a figure, it says that the figure's fate has settled the goal.
    """

    objective: int
    side: str | None
    rounds: int

    def apply(self, state: P) -> P:
        return replace(state, holdings={**state.holdings, self.objective: (self.side, self.rounds)})


@dataclass(frozen=True)
class Seated(Fact[Any], stored_as="seated"):
    """Who gives a side's orders, or who rolls its dice, was changed."""

    side: OurSide
    seat: Seat

    def apply(self, state: P) -> P:
        sides = {**state.seats.sides, self.side: self.seat}
        return replace(state, seats=replace(state.seats, sides=sides))


@dataclass(frozen=True)
class DoctrineSet(Fact[Any], stored_as="doctrine-set"):
    """Who gives one figure's orders was changed."""

    who: Ours
    doctrine: OwnDoctrine | None

    def apply(self, state: P) -> P:
        return state.changed(self.who, doctrine=self.doctrine)


@dataclass(frozen=True)
class Freed(Fact[Any], stored_as="freed"):
    """A captive was freed, and joined the side of the figure that freed it."""

    who: Who
    by: Whoever
    side: str

    def apply(self, state: P) -> P:
        captive = state[self.who]
        return state.changed(
            self.who,
            withdrawn=None,
            side=self.side,
            sheet=replace(captive.sheet, side=self.side, captive=False),
            freed_from=captive.freed_from or captive.own_side,
        )


@dataclass(frozen=True)
class Habituated(Fact[Any], stored_as="habituated"):
    """A figure's standing answer to a reaction was set or cleared."""

    who: Ours
    key: str
    habit: Habit | None
    """The standing answer to the question. None means that the player is asked again."""
    topic: str = field(compare=False)
    """What the question is about, in words."""

    def apply(self, state: P) -> P:
        every = {**state.seats.habits, (self.who, self.key): self.habit}
        habits = {key: habit for key, habit in every.items() if habit}
        topics = {**state.seats.topics, (self.who, self.key): self.topic}
        return replace(state, seats=replace(state.seats, habits=habits, topics=topics))


@dataclass(frozen=True)
class Veiled(Fact[Any], stored_as="veiled"):
    """The referee hid or revealed a figure or a door, or took that ruling back."""

    what: Secret[str | int]
    """What is hidden or revealed: a figure's name, or a door's number."""
    veil: Veil | None
    by_event: bool = False

    def apply(self, state: P) -> P:
        if isinstance(self.what, int):
            others = state.secret_doors - {self.what}
            return replace(
                state, secret_doors=others | {self.what} if self.veil == "hidden" else others
            )
        veils = {name: veil for name, veil in {**state.veils, self.what: self.veil}.items() if veil}
        return replace(state, veils=veils)


@dataclass(frozen=True)
class Surveyed(Fact[Any], stored_as="surveyed"):
    """Every side is shown the ground in view of a spot."""

    at: Secret[Point]

    def apply(self, state: P) -> P:
        return state


@dataclass(frozen=True)
class Adopted(Fact[Any], stored_as="adopted"):
    """A side adopted a plan, whose orders then wait for their turns as written ones do."""

    side: OurSide
    orders: tuple[tuple[int, str, str], ...]
    """Each order as its phase, its figure and its JSON. It is JSON as its type varies by system."""
    expected: tuple[Expectation, ...] = ()

    def apply(self, state: P) -> P:
        names = {name for _, name, _ in self.orders}
        kept = {key: order for key, order in state.adopted.items() if key[1] not in names}
        return replace(
            state,
            adopted=kept | {(phase, name): o for phase, name, o in self.orders},
            expected=(*(e for e in state.expected if e.figure not in names), *self.expected),
            waits=frozenset(wait for wait in state.waits if wait[1] not in names),
            signals=frozenset(signal for signal in state.signals if signal[0] != self.side),
        )


@dataclass(frozen=True)
class Signalled(Fact[Any], stored_as="signalled"):
    """A side gave a signal, for which its written orders may be waiting."""

    side: OurSide
    code: str
    by: Who | None = None
    """The figure whose order gave it. None if a player did."""

    def apply(self, state: P) -> P:
        return replace(state, signals=state.signals | {(self.side, loose(self.code))})


@dataclass(frozen=True)
class Postponed(Fact[Any], stored_as="postponed"):
    """A figure's written order waited in this phase, for a signal or for a figure to be down."""

    who: Ours
    signal: str
    down: Whoever | None

    def apply(self, state: P) -> P:
        return replace(state, waits=state.waits | {(state.phase, self.who)})


@dataclass(frozen=True)
class FellBack(Fact[Any], stored_as="fell back"):
    """A figure took to the fallback of its written order."""

    who: Ours
    fallback: Fallback

    def apply(self, state: P) -> P:
        return state


@dataclass(frozen=True)
class Arrived(Fact[Any], stored_as="arrived"):
    """A figure that was waiting came onto the map."""

    who: Who
    at: Point

    def apply(self, state: P) -> P:
        withdrawn = "captive" if state[self.who].sheet.captive else None
        return state.changed(self.who, at=self.at, withdrawn=withdrawn)


@dataclass(frozen=True)
class Triggered(Fact[Any], stored_as="triggered"):
    """One of the scenario's events fired. Only the referee is told."""

    number: Secret[int]
    by: Who | None
    """The figure that entered its zone, if it has one."""

    def apply(self, state: P) -> P:
        return replace(state, fired=state.fired | {self.number})


@dataclass(frozen=True)
class Said(Fact[Any], stored_as="said"):
    """Words were shown to all the players."""

    words: str

    def apply(self, state: P) -> P:
        return state


@dataclass(frozen=True)
class Improvised(Fact[Any], stored_as="improvised"):
    """A figure spent its action on something described in words."""

    who: Who
    deed: str

    def apply(self, state: P) -> P:
        return state
