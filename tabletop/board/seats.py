"""Who plays each side, and who rolls its dice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Doctrine = Literal["hold", "advance", "rush"]
Habit = Literal["always", "never"]


@dataclass(frozen=True)
class Seat:
    doctrine: Doctrine | None = None
    """None if a player gives its orders."""
    dice: Literal["app", "real"] = "app"


@dataclass(frozen=True)
class Seats:
    sides: Mapping[str, Seat] = field(default_factory=dict)
    habits: Mapping[tuple[str, str], Habit] = field(default_factory=dict)
    """By figure and topic: the reactions about which nobody wants to be asked."""

    def __getitem__(self, side: str) -> Seat:
        return self.sides.get(side, Seat())
