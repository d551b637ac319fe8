"""An order, as it is written down."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from tabletop.systems.common.orders import ActionOrder

Action = Literal[
    "hold",
    "attack",
    "strike",
    "shoot",
    "cast",
    "flee",
    "surrender",
    "free",
    "search",
    "improvise",
    "move",
    "melee",
]


@dataclass(frozen=True, kw_only=True)
class PetalOrder(ActionOrder):
    also_called: ClassVar[dict[str, str]] = {"move": "hold", "melee": "strike"}

    action: Action = "hold"
    """What the figure does. To attack is to strike or to shoot, whichever suits."""
    spell: str | None = None

    @property
    def held(self) -> "PetalOrder":
        """The same order with its move and no action."""
        return replace(self, action="hold", target=None, spell=None)
