"""A plan, which is a name and written orders, and the conditions that such orders may carry."""

from dataclasses import dataclass
from typing import Any, Generic

from tabletop.board.scenario import Fallback, Name, O, Order
from tabletop.geometry.plane import Point
from tabletop.memo import altered
from tabletop.text import listed

CONDITIONS = {"signal": "", "wait_for": "", "wait_for_down": None, "fallback": "hold"}
"""The keys of an order that say when it is given and what else to do, each as it is when unset."""
FALLBACKS: dict[Fallback, str] = {
    "hold": "hold",
    "shoot": "attack the best target",
    "take cover": "take cover",
    "advance": "follow the “advance” doctrine",
    "rush": "follow the “rush” doctrine",
    "tactician": "follow the “tactician” doctrine",
}
"""Each in words that follow "Ada will"."""


@dataclass(frozen=True)
class Plan(Generic[O]):
    """A side's orders for any number of phases, with any that it supposes for other sides."""

    name: Name
    side: Name
    orders: tuple[O, ...] = ()


AnyPlan = Plan[Any]


@dataclass(frozen=True)
class Expectation:
    """How things were to stand for one of a plan's orders."""

    figure: str
    phase: int
    start: Point
    end: Point
    target_at: Point | None = None
    chance: float | None = None
    """Of striking the target."""


def conditions_of(order: Order) -> dict[str, Any]:
    return {key: getattr(order, key) for key in CONDITIONS}


def unconditional(order: O) -> O:
    """The order with no signal, no wait and no fallback."""
    return order if conditions_of(order) == CONDITIONS else altered(order, **CONDITIONS)


def wait_words(code: str, down: str | None) -> str:
    """What an order waits for, in words that follow "waits"."""
    return listed(
        [*[f"for the signal “{code}”"] * bool(code), *[f"until {down} is down"] * bool(down)]
    )
