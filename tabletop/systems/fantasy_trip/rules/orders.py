"""One order says all that a figure does in a turn: its move, its facing and its action."""

from dataclasses import dataclass
from typing import Literal

from tabletop.board.scenario import Order

Hand = Literal["main", "off"]
HANDS: tuple[Hand, ...] = ("main", "off")
Use = Literal["none", "attack", "counter", "attack and counter"]
ROLLS: dict[str, int] = {"none": 0, "attack": 1, "counter": 1, "attack and counter": 2}
Action = Literal[
    "hold",
    "move",
    "attack",
    "counter",
    "attack and counter",
    "shoot",
    "throw",
    "defend",
    "dodge",
    "grapple",
    "disengage",
    "draw",
    "pick up",
    "search",
    "improvise",
    "surrender",
    "free",
]
IDLE: tuple[Action, ...] = ("hold", "move")


@dataclass(frozen=True)
class Effort:
    """The rolls that a figure makes with each hand in a turn. Two are an Attack and Counter."""

    main: int = 0
    off: int = 0

    def __getitem__(self, hand: Hand) -> int:
        return self.main if hand == "main" else self.off


@dataclass(frozen=True, kw_only=True)
class TripOrder(Order):
    action: Action = "hold"
    off_hand: Use = "none"

    def use(self, hand: Hand) -> str:
        if hand == "off":
            return self.off_hand
        return self.action if self.action in ROLLS else "none"

    @property
    def effort(self) -> Effort:
        return Effort(*(ROLLS[self.use(hand)] for hand in HANDS))

    @property
    def is_idle(self) -> bool:
        """Whether the figure does nothing but move, if that."""
        return self.action in IDLE and self.off_hand == "none"
