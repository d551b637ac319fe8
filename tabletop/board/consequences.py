"""Facts that carry the values which the rules made of them, so that loading runs no rule."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from tabletop.board.position import AnyPosition
from tabletop.engine.facts import Fact
from tabletop.memo import altered
from tabletop.secrecy import (
    Secret,
)

P = TypeVar("P", bound=AnyPosition)


@dataclass(frozen=True)
class Consequential(Fact[P]):
    """A fact with consequences for figures. A system subclasses it to type their values."""

    consequences: Secret[Mapping[str, Any]] = field(default_factory=dict, kw_only=True, hash=False)
    """By figure, and then by the figure's field: its new value."""

    @abstractmethod
    def decide(self, state: P) -> Mapping[str, Any]:
        """The rule that gives the consequences. Changing it leaves old saves as they were."""

    def decided(self, state: P) -> Self:
        return altered(self, consequences=self.decide(state))

    def apply(self, state: P) -> P:
        for who, values in self.consequences.items():
            state = state.changed(who, **values)
        return state
