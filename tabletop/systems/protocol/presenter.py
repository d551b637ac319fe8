"""The facet that puts a game into words and marks. It is only given a side's position."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic

from tabletop.engine.facts import Fact
from tabletop.systems.protocol.display import Card, Line, Turn
from tabletop.systems.protocol.effects import Animation, KnownFact
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.outfit import Outfit
from tabletop.systems.protocol.rules import P


class Presenter(ABC, Generic[P]):
    @abstractmethod
    def turn(self, position: P) -> Turn: ...

    @abstractmethod
    def card(self, position: P, name: str) -> Card: ...

    @abstractmethod
    def words(self, fact: Fact[Any], before: P) -> Line | None:
        """The log's line for one of the system's own facts, or None if it needs none."""

    def gist(self, fact: Fact[Any], before: P) -> Gist | None:
        """What a fact's line adds to the story. With None, moves and notes fold away."""
        return None

    def rumours(self, fact: Fact[Any]) -> Iterable[Line]:
        """Lines for a side that knows only some of the figures which a fact names.

        Each may name its `who` and nobody else. The side is told the first whose figure it knows.
        """
        return ()

    def animation(self, position: P, told: Sequence[KnownFact]) -> Animation:
        """How the first of these lines is acted out, perhaps with some that follow from it."""
        return Animation()

    def outfit(self, position: P, name: str) -> Outfit:
        """What a figure holds and is, for its miniature."""
        return Outfit()

    def marks(self, position: P) -> Iterable[Mark]:
        """What has been declared and is still to happen."""
        return ()
