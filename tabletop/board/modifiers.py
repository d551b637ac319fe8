"""The referee's named modifiers, on a figure, a side or everyone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from tabletop.board.position import AnyPosition, Lasting
from tabletop.engine.facts import Fact
from tabletop.memo import altered
from tabletop.secrecy import Side, Who

P = TypeVar("P", bound=AnyPosition)


@dataclass(frozen=True)
class Modified(Fact[Any], stored_as="modified"):
    """A modifier was put on everyone, or taken off. It replaces any of the same name."""

    modifier: Lasting
    is_on: bool

    @property
    def whom(self) -> str:
        return "everyone"

    def _among(self, old: tuple[Lasting, ...]) -> tuple[Lasting, ...]:
        others = tuple(each for each in old if each.name != self.modifier.name)
        return (*others, self.modifier) if self.is_on else others

    def apply(self, state: P) -> P:
        return altered(state, modifiers=self._among(state.modifiers))


@dataclass(frozen=True)
class SideModified(Modified, stored_as="side-modified"):
    side: Side

    @property
    def whom(self) -> str:
        return self.side

    def apply(self, state: P) -> P:
        new = self._among(state.side_modifiers.get(self.side, ()))
        return altered(state, side_modifiers={**state.side_modifiers, self.side: new})


@dataclass(frozen=True)
class FigureModified(Modified, stored_as="figure-modified"):
    who: Who

    @property
    def whom(self) -> str:
        return self.who

    def apply(self, state: P) -> P:
        new = self._among(state.figure_modifiers.get(self.who, ()))
        return altered(state, figure_modifiers={**state.figure_modifiers, self.who: new})


def removals(position: AnyPosition) -> Iterator[Modified]:
    """For each modifier that is in force, the fact that takes it off."""
    yield from (Modified(each, False) for each in position.modifiers)
    for side, modifiers in position.side_modifiers.items():
        yield from (SideModified(each, False, side) for each in modifiers)
    for name, modifiers in position.figure_modifiers.items():
        yield from (FigureModified(each, False, name) for each in modifiers)
