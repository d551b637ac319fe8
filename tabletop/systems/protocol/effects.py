"""What a system asks to have acted out on the map, such as a shot and its dice, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tabletop.engine.dice import Throw
from tabletop.engine.facts import Fact
from tabletop.geometry.plane import Point

Missile = Literal["bullet", "arrow", "spell", "thrown"]


@dataclass(frozen=True)
class Tracer:
    start: Point
    end: Point
    missile: Missile
    strikes: Literal["figure", "wall"] | None
    """None if it goes past."""


@dataclass(frozen=True)
class Swing:
    """A blow hand to hand."""

    start: Point
    end: Point
    lands: bool


@dataclass(frozen=True)
class Burst:
    at: Point
    radius: float
    is_smoke: bool = False


@dataclass(frozen=True)
class CardRoll:
    """A roll on a card."""

    throw: Throw
    needs: str = ""
    """What follows its result, such as “4 needed”."""


@dataclass(frozen=True)
class ResultCard:
    """A card beside a figure, with a result in one word and the dice that gave it."""

    at: Point
    word: str
    about: str
    rolls: tuple[CardRoll, ...] = ()
    is_harm: bool = False
    fall: str = ""
    """Such as “Bo is down”. The session fills this in."""


Effect = Tracer | Swing | Burst | ResultCard


@dataclass(frozen=True)
class Playing:
    """Effects, so many seconds after they began."""

    effects: tuple[Effect, ...]
    age: float


IMPACT = 0.3
"""Seconds after which a missile or a blow arrives."""
AT_REST = 1.0
"""The age at which effects are shown as a still picture."""


class KnownFact(NamedTuple):
    """A line of the reader's log: its fact, and the dice that the reader was shown with it."""

    fact: Fact[Any] | None
    """None if the reader had only a rumour of it."""
    throws: tuple[Throw, ...]

    def roll(self, who: str, needs: str = "", key: str = "") -> tuple[CardRoll, ...]:
        """The last roll that a figure made, if it made any whose key starts so."""
        own = [t for t in self.throws if t.dice.who == who and t.dice.key.startswith(key)]
        return tuple(CardRoll(throw, needs) for throw in own[-1:] if throw.dice.count)


class Animation(NamedTuple):
    """How one or more lines of the log are acted out."""

    effects: tuple[Effect, ...] = ()
    length: int = 1
    """How many lines of the log it acts out."""
