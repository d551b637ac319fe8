"""What many fights add up to."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tabletop.board.position import AnyPosition
from tabletop.geometry.plane import Point
from tabletop.text import percent

Z = statistics.NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Fall:
    """A figure's going down or dying."""

    name: str
    at: Point
    phase: int
    by: str | None
    """The last to have harmed it."""


@dataclass(frozen=True)
class Fight:
    number: int
    """With the simulation's seed, it is all that is needed to play the fight again."""
    winners: tuple[str, ...]
    phases: int
    falls: tuple[Fall, ...]
    prospects: Mapping[str, float]
    """For each side, 1 for a win and 0 for a loss, or a guess between if it was undecided."""


def wilson(count: int, runs: int) -> tuple[float, float]:
    """The 95% score interval of a share, which stays honest near 0 and 1."""
    if not runs:
        return 0.0, 1.0
    middle = (count + Z * Z / 2) / (runs + Z * Z)
    half = Z * math.sqrt(count * (runs - count) / runs + Z * Z / 4) / (runs + Z * Z)
    return (middle - half if count else 0.0), (middle + half if count < runs else 1.0)


class Tally:
    """The fights so far. What it says does not depend on the order in which they came."""

    def __init__(self, position: AnyPosition) -> None:
        self.sides = position.sides
        self.position = position
        self.may_win = [side for side in self.sides if not position.is_neutral(side)]
        self._side_of = {name: figure.side for name, figure in position.figures.items()}
        self.fights: list[Fight] = []
        self.wins: Counter[str | None] = Counter()
        self.lengths: Counter[int] = Counter()
        self.falls: Counter[str] = Counter()

    @property
    def runs(self) -> int:
        return len(self.fights)

    @property
    def places(self) -> list[Point]:
        """Where each figure fell."""
        return [fall.at for each in self.fights for fall in each.falls]

    @property
    def margin(self) -> float:
        """Half the width of the widest interval of any side's wins."""
        intervals = (wilson(self.wins[side], self.runs) for side in self.sides)
        return max((high - low for low, high in intervals), default=1.0) / 2

    def add(self, fights: Sequence[Fight]) -> None:
        for each in fights:
            self.fights.append(each)
            self.wins.update(each.winners or [None])
            self.lengths[each.phases] += 1
            self.falls.update(fall.name for fall in each.falls)

    def share(self, count: int) -> float:
        return count / self.runs if self.runs else 0.0

    def chance(self, side: str | None) -> str:
        """A side's share of wins, or else of draws, with its 95% interval."""
        low, high = wilson(self.wins[side], self.runs)
        return f"{percent(self.share(self.wins[side]))} ({low:.0%} to {high:.0%})"

    def losses(self, side: str) -> int:
        """The fights that somebody else won."""
        return self.runs - self.wins[side] - self.wins[None]

    def casualties(self, side: str) -> float:
        """A side's average casualties in a fight."""
        return self.share(sum(n for name, n in self.falls.items() if self._side_of[name] == side))

    def length(self, quantile: float) -> int:
        lengths = sorted(self.lengths.elements())
        return lengths[min(len(lengths) - 1, int(quantile * len(lengths)))] if lengths else 0

    def rows(self) -> list[tuple[str, str]]:
        """The results in words. A range after a share of wins is its 95% interval."""
        spread = f"{self.length(0.5)} (mostly {self.length(0.1)} to {self.length(0.9)})"
        return [
            ("Fights", f"{self.runs:,}"),
            *((f"Won by {side}", self.chance(side)) for side in self.may_win),
            ("Drawn or undecided", self.chance(None)),
            *((f"Casualties of {side}", f"{self.casualties(side):.1f}") for side in self.sides),
            ("Phases", spread),
            *((f"{n} falls", percent(self.share(self.falls[n]))) for n in self._side_of),
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "runs": self.runs,
            "wins": {side: self.share(self.wins[side]) for side in self.sides},
            "intervals": {side: list(wilson(self.wins[side], self.runs)) for side in self.sides},
            "draws": self.share(self.wins[None]),
            "casualties": {side: self.casualties(side) for side in self.sides},
            "falls": {name: self.share(self.falls[name]) for name in self._side_of},
            "phases": self.share(sum(self.lengths.elements())),
        }
