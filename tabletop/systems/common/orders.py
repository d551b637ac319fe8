"""An order whose action may be written in more than one way."""

from dataclasses import dataclass
from typing import ClassVar

from tabletop.board.scenario import Order


@dataclass(frozen=True, kw_only=True)
class ActionOrder(Order):
    also_called: ClassVar[dict[str, str]] = {}
    """Other words for an action. Its type must allow them, and no rule ever meets one."""

    action: str = "hold"

    def __post_init__(self) -> None:
        object.__setattr__(self, "action", self.also_called.get(self.action, self.action))
