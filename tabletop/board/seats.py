"""Who plays each side, and who rolls its dice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from tabletop.plain import Pairs
from tabletop.secrecy import (
    Ours,
    Side,
)

Doctrine = Literal["hold", "advance", "rush", "tactician"]
DOCTRINES: dict[Doctrine, str] = {
    "tactician": "The tactician weighs every order, and is the hardest to beat.",
    "advance": "Advance moves up by cover, and shoots when the odds are good.",
    "rush": "Rush closes in and charges.",
    "hold": "Hold keeps its ground.",
}
"""What each does, the most capable first."""
OwnDoctrine = Literal[Doctrine, "player"]
"""What one figure follows in place of its side's doctrine."""
ORDERS_BY: dict[OwnDoctrine | None, str] = {
    None: "As for the side",
    "player": "By a player",
    **{doctrine: f"By the “{doctrine}” doctrine" for doctrine in get_args(Doctrine)},
}
Habit = Literal["always", "never"]


@dataclass(frozen=True)
class Seat:
    doctrine: Doctrine | None = None
    """The doctrine that gives the side's orders. None if a player gives them."""
    dice: Literal["app", "real"] = "app"


_BY_A_PLAYER = Seat()


@dataclass(frozen=True)
class Seats:
    sides: Mapping[Side, Seat] = field(default_factory=dict)
    habits: Pairs[tuple[Ours, str], Habit] = field(default_factory=dict)
    """Standing answers to reactions, by figure and question key, so that nobody is asked."""
    topics: Pairs[tuple[Ours, str], str] = field(default_factory=dict, compare=False)
    """What each of those questions is about, in words, by the same keys as `habits`."""

    def __getitem__(self, side: str) -> Seat:
        return self.sides.get(side, _BY_A_PLAYER)
