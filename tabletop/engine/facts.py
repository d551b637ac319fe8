"""Facts say what happened. Applying one is bookkeeping: it runs no rule and rolls no dice."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

from tabletop.engine.dice import Throw

S = TypeVar("S")

FACTS: dict[str, type["Fact[Any]"]] = {}
"""Every fact class, by the name under which it is stored.

A name and its fields are in users' saves, so they are kept for good.
"""


class Fact(ABC, Generic[S]):
    stored_as: ClassVar[str]
    only_if_noticed: ClassVar[bool] = False
    """Whether a side is told of this fact only when it changes what the side knows.

    The side is then never shown its dice. This is for facts that name nobody or everybody, whose
    mere occurrence might give a secret away.
    """

    def __init_subclass__(cls, stored_as: str = "") -> None:
        super().__init_subclass__()
        if stored_as:
            cls.stored_as = stored_as
            FACTS[stored_as] = cls

    @abstractmethod
    def apply(self, state: S) -> S: ...

    def decided(self, state: S) -> Self:
        """This fact with its consequences filled in by today's rules.

        It is called when the fact is recorded, and never when a save is loaded.
        """
        return self

    def supposed(self, state: S) -> S:
        """The state that there would be if this fact were recorded now."""
        return self.decided(state).apply(state)


@dataclass(frozen=True)
class Record:
    """A fact, with the dice that were thrown since the one before."""

    fact: Fact[Any]
    throws: tuple[Throw, ...] = ()
