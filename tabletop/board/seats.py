"""Who plays each side, and who rolls its dice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tabletop.plain import Pairs
from tabletop.secrecy import (
    Ours,
    Side,
)

Doctrine = Literal["hold", "advance", "rush"]
Habit = Literal["always", "never"]


@dataclass(frozen=True)
class Seat:
    doctrine: Doctrine | None = None
    """None if a player gives its orders."""
    dice: Literal["app", "real"] = "app"


@dataclass(frozen=True)
class Seats:
    sides: Mapping[Side, Seat] = field(default_factory=dict)
    habits: Pairs[tuple[Ours, str], Habit] = field(default_factory=dict)
    """By figure and the question's key: the reactions about which nobody wants to be asked."""
    topics: Pairs[tuple[Ours, str], str] = field(default_factory=dict, compare=False)
    """By the same: what those questions are about, in words."""

    def __getitem__(self, side: str) -> Seat:
        return self.sides.get(side, Seat())
