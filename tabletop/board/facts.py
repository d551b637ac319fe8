"""What can happen on the board under any rule system."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from tabletop.board.position import AnyPosition, Ending, Withdrawal
from tabletop.engine.facts import Fact
from tabletop.geometry.paths import Path
from tabletop.geometry.walls import Wall

P = TypeVar("P", bound=AnyPosition)


@dataclass(frozen=True)
class Moved(Fact[Any], stored_as="moved"):
    who: str
    path: Path

    def apply(self, state: P) -> P:
        return state.changed(self.who, at=self.path.end)


@dataclass(frozen=True)
class WallChanged(Fact[Any], stored_as="wall-changed"):
    number: int
    wall: Wall
    who: str | None = None
    """None if it was the referee's doing."""

    def apply(self, state: P) -> P:
        return replace(state, terrain=state.terrain.changed(self.number, self.wall))


@dataclass(frozen=True)
class Withdrew(Fact[Any], stored_as="withdrew"):
    who: str
    how: Withdrawal

    def apply(self, state: P) -> P:
        return state.changed(self.who, withdrawn=self.how)


@dataclass(frozen=True)
class Lapsed(Fact[Any], stored_as="lapsed"):
    """A written order could not be given when its time came."""

    who: str
    reasons: tuple[str, ...]

    def apply(self, state: P) -> P:
        return state


@dataclass(frozen=True)
class Ended(Fact[Any], stored_as="ended"):
    ending: Ending

    def apply(self, state: P) -> P:
        return replace(state, ending=self.ending)
