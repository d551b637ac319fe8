"""Facts say what happened. Applying one is bookkeeping: it runs no rule and rolls no dice."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

from tabletop.engine.dice import Throw

S = TypeVar("S")

FACTS: dict[str, type["Fact[Any]"]] = {}
"""By stored name. A name and its fields are in users' saves, so they are kept for good."""


class Fact(ABC, Generic[S]):
    stored_as: ClassVar[str]
    only_if_noticed: ClassVar[bool] = False
    """A side is told of it only if it changes what the side knows, and never with its dice.

    It is for facts that name nobody or everybody, whose mere occurrence might give a secret away.
    """

    def __init_subclass__(cls, stored_as: str = "") -> None:
        super().__init_subclass__()
        if stored_as:
            cls.stored_as = stored_as
            FACTS[stored_as] = cls

    @abstractmethod
    def apply(self, state: S) -> S: ...

    def decided(self, state: S) -> Self:
        """The fact with what today's rules make of it. Called as it is recorded, never on load."""
        return self

    def supposed(self, state: S) -> S:
        """The state that there would be if this fact were recorded now."""
        return self.decided(state).apply(state)


@dataclass(frozen=True)
class Record:
    """A fact, with the dice that were thrown since the one before."""

    fact: Fact[Any]
    throws: tuple[Throw, ...] = ()
