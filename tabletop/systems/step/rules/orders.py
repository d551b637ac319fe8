"""An order, as it is written down."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from tabletop.systems.common.orders import ActionOrder

Action = Literal[
    "hold",
    "ready",
    "attack",
    "parry",
    "dodge",
    "guard",
    "ability",
    "cast",
    "concentrate",
    "resist",
    "item",
    "run",
    "search",
    "improvise",
    "surrender",
    "free",
    "move",
    "shoot",
    "use an ability",
    "cast a spell",
    "use an item",
]


NOUNS = {"cast": "spell", "ability": "ability", "item": "item"}
"""The actions that use an entry of the sheet, and what such an entry is called."""


@dataclass(frozen=True, kw_only=True)
class StepOrder(ActionOrder):
    also_called: ClassVar[dict[str, str]] = {
        "move": "hold",
        "shoot": "attack",
        "use an ability": "ability",
        "cast a spell": "cast",
        "use an item": "item",
    }
    also_spelt: ClassVar[dict[str, str]] = dict.fromkeys((*NOUNS.values(), "weapon"), "using")

    action: Action = "hold"
    using: str | None = None
    """The spell, ability or item, or the weapon that is drawn."""
    call: str | None = None
    """The feat of a called shot."""
    overreach: bool = True
    """Whether it pays for a called shot if its target ends just out of reach."""

    @property
    def is_busy(self) -> bool:
        """Whether it does more than move."""
        return self.action not in ("hold", "run")
