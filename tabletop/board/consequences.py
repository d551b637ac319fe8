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
    """The new values, by figure and then by the name of the figure's field."""

    @abstractmethod
    def decide(self, state: P) -> Mapping[str, Any]:
        """The consequences under today's rules. Changing this leaves old saves as they were."""

    def decided(self, state: P) -> Self:
        return altered(self, consequences=self.decide(state))

    def apply(self, state: P) -> P:
        for who, values in self.consequences.items():
            state = state.changed(who, **values)
        return state
