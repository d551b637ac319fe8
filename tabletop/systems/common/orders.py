"""What orders have in common: other words for an action, and repeating the last one."""

from dataclasses import dataclass, replace
from typing import ClassVar, TypeVar

from tabletop.board.scenario import Order

O = TypeVar("O", bound=Order)  # noqa: E741


@dataclass(frozen=True, kw_only=True)
class ActionOrder(Order):
    """An order whose action may be written in more than one way."""

    also_called: ClassVar[dict[str, str]] = {}
    """Other words for an action. Its type must allow them, and no rule ever meets one."""

    action: str = "hold"

    def __post_init__(self) -> None:
        object.__setattr__(self, "action", self.also_called.get(self.action, self.action))


def repeated(last: O, phase: int) -> O:
    """An earlier order's action and target, to be taken in this phase without moving."""
    return replace(last, phase=phase, path=(), facing=None)
