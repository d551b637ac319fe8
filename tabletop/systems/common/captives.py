"""Freeing a captive: the action, its checks and its buttons, as every system has them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from tabletop.board.facts import Freed, Lapsed
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.engine.referee import Referee
from tabletop.systems.protocol.display import Control, Gesture, Pick, Press

HEADING = "missions-sides#Captives"
HINT = "Or click the captive. It must be adjacent, and then joins this side."
MOST_OFFERED = 3


@dataclass(frozen=True)
class Freeing:
    """The `free` action under one system's idea of adjacent."""

    is_adjacent: Callable[[Any, Any, Any], bool]
    """Takes the position and two figures."""

    def why_not(self, position: AnyPosition, order: Order) -> str:
        """The reason why the figure cannot free its target from where it stands, or ""."""
        if reason := why_no_captive(position, order):
            return reason
        figure, captive = position[order.figure], position[order.target or ""]
        is_near = self.is_adjacent(position, figure, captive)
        return "" if is_near else f"{captive.name} is not adjacent to {figure.name}."

    def free(self, referee: Referee[Any], order: Order) -> None:
        position = referee.state
        if order.target is None or self.why_not(position, order):
            referee.record(Lapsed(order.figure, ("The captive cannot be freed from here now.",)))
        else:
            referee.record(Freed(order.target, order.figure, position[order.figure].side))


def why_no_captive(position: AnyPosition, order: Order) -> str:
    """The reason why an order's target cannot be freed from anywhere, or ""."""
    if (target := position.figures.get(order.target or "")) is None:
        return "To free a captive needs a target: click the captive."
    if not target.is_captive:
        return f"{target.name} is not a captive."
    return "" if target.status == "up" else f"{target.name} is {target.status}."


def freeing_words(position: AnyPosition, order: Order) -> str:
    return f"free {order.target or 'a captive'}"


def captives(position: AnyPosition, name: str) -> list[Any]:
    """The captives that can still be freed, the nearest to a figure first."""
    found = (f for f in position.figures.values() if f.is_captive and f.status == "up")
    return sorted(found, key=lambda captive: position.distance(captive, position[name]))


def freeing_controls(position: AnyPosition, order: Order) -> Iterator[Control]:
    """A button for each of the nearest captives, and so none in a fight without any."""
    for captive in captives(position, order.figure)[:MOST_OFFERED]:
        name = captive.name
        yield Control(f"free:{name}", f"Free {name}", HINT, order.target == name)


def chosen_captive(position: AnyPosition, order: Order, gesture: Gesture) -> Any:
    """The captive that a click or a button chooses to free, or None."""
    for captive in captives(position, order.figure):
        if gesture in (Pick(captive.name), Press(f"free:{captive.name}")):
            return captive
    return None
