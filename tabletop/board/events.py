"""A scenario's events: rows of when and then, from closed lists."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

from annotated_types import Ge, Le, MaxLen, MinLen

from tabletop.board.seats import Doctrine
from tabletop.geometry.lamps import Light
from tabletop.geometry.plane import Point, Spot, corners
from tabletop.text import capital, listed, place

MAX_EVENTS = 500
MAX_THENS = 500
MAX_WORDS = 2000
Round = Annotated[int, Ge(1), Le(1000)]
Subject = Literal["round", "zone", "figure", "door", "side", "words", "light", "doctrine"]


class Kind(NamedTuple):
    """One entry of the list of whens or of thens."""

    label: str
    takes: Subject
    words: str
    """A clause, with {} for what it takes and {side} for its side."""


WHENS = {
    "round": Kind("A round begins", "round", "round {} begins"),
    "enters": Kind("A figure enters a zone", "zone", "{side} enters the zone at {}"),
    "down": Kind("A figure goes down", "figure", "{} goes down"),
    "opened": Kind("A door is opened", "door", "“{}” is opened"),
    "alarm": Kind("A side raises the alarm", "side", "{} raise the alarm"),
}
THENS = {
    "say": Kind("Show words", "words", "say “{}”"),
    "arrive": Kind("A figure arrives", "figure", "{} arrives"),
    "alert": Kind("Alert a side", "side", "alert {}"),
    "doctrine": Kind("A side takes a doctrine", "doctrine", "{side} take the “{}” doctrine"),
    "open": Kind("Open a door", "door", "open “{}”"),
    "shut": Kind("Shut a door", "door", "shut “{}”"),
    "lock": Kind("Lock a door", "door", "lock “{}”"),
    "unlock": Kind("Unlock a door", "door", "unlock “{}”"),
    "reveal": Kind("Reveal a secret door", "door", "reveal “{}”"),
    "light": Kind("Change the light", "light", "the light turns {}"),
    "win": Kind("A side wins", "side", "{} win"),
}


class Clause:
    """A when or a then. It has a value for exactly one key of its list."""

    kinds: dict[str, Kind]
    side: str | None

    def __post_init__(self) -> None:
        keys = [key for key in self.kinds if getattr(self, key) is not None]
        if not keys:
            raise ValueError(f"it needs one of {listed(self.kinds, 'or')}")
        if keys[1:]:
            raise ValueError(f"it has both {keys[0]} and {keys[1]}. Give each its own braces")
        if self.side is not None and "{side}" not in self.kind.words:
            raise ValueError(f"{self.key} takes no side. Remove side")

    @property
    def key(self) -> str:
        return next(key for key in self.kinds if getattr(self, key) is not None)

    @property
    def kind(self) -> Kind:
        return self.kinds[self.key]

    @property
    def value(self) -> Any:
        return getattr(self, self.key)


@dataclass(frozen=True)
class When(Clause):
    kinds = WHENS

    round: Round | None = None
    enters: Annotated[tuple[Spot, ...], MinLen(3), MaxLen(1000)] | None = None
    """The corners of a zone."""
    down: str | None = None
    opened: str | None = None
    alarm: str | None = None
    side: str | None = None
    """Whose figures a zone waits for. None is anybody's."""

    def __str__(self) -> str:
        if self.enters:
            who = f"one of {self.side}" if self.side else "any figure"
            return self.kind.words.format(place(_middle(self.enters)), side=who)
        return self.kind.words.format(self.value)


@dataclass(frozen=True)
class Then(Clause):
    kinds = THENS

    say: Annotated[str, MinLen(1), MaxLen(MAX_WORDS)] | None = None
    arrive: str | None = None
    alert: str | None = None
    side: str | None = None
    """The side that takes the doctrine."""
    doctrine: Doctrine | None = None
    open: str | None = None
    shut: str | None = None
    lock: str | None = None
    unlock: str | None = None
    reveal: str | None = None
    light: Light | None = None
    win: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.doctrine and self.side is None:
            raise ValueError("a doctrine needs the side that takes it. Add side")

    def __str__(self) -> str:
        return self.kind.words.format(self.value, side=self.side)


@dataclass(frozen=True)
class Event:
    when: When
    then: Annotated[tuple[Then, ...], MinLen(1), MaxLen(MAX_THENS)]

    def __str__(self) -> str:
        sentence = capital(f"when {self.when}: {'; '.join(map(str, self.then))}")
        return sentence if sentence.endswith((".”", "!”", "?”")) else f"{sentence}."

    @property
    def zone(self) -> tuple[Point, ...]:
        """The outline that it watches, ending on its first point. Empty if it has none."""
        points = corners(self.when.enters or ())
        return (*points, *points[:1])

    def calls(self, name: str) -> bool:
        return any(then.arrive == name for then in self.then)


def renamed(
    events: Iterable[Event], new_name: Callable[[Subject, str], str | None]
) -> tuple[Event, ...]:
    """The events with each figure, side and door under its new name.

    A clause is dropped if what it names has none, and so is an event that needs the clause.
    """

    def clause(old: Any) -> Any:
        names = {old.key: old.kind.takes} if old.kind.takes in ("figure", "side", "door") else {}
        names |= {} if old.side is None else {"side": "side"}
        new = {key: new_name(subject, getattr(old, key)) for key, subject in names.items()}
        return None if None in new.values() else replace(old, **new)

    rows = ((clause(e.when), tuple(filter(None, map(clause, e.then)))) for e in events)
    return tuple(Event(when, then) for when, then in rows if when and then)


def _middle(points: tuple[Point, ...]) -> Point:
    x, y = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    return x, y
