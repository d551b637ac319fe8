"""What many fights add up to."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tabletop.board.position import AnyPosition
from tabletop.geometry.plane import Point
from tabletop.text import percent

Z = statistics.NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Fight:
    winners: tuple[str, ...]
    phases: int
    fallen: tuple[tuple[str, Point], ...]
    """The figures that went down or died in the fight, and where."""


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
        self._may_win = [side for side in self.sides if not position.is_neutral(side)]
        self._side_of = {name: figure.side for name, figure in position.figures.items()}
        self.runs = 0
        self.wins: Counter[str | None] = Counter()
        self.lengths: Counter[int] = Counter()
        self.falls: Counter[str] = Counter()
        self.places: list[Point] = []

    def add(self, fights: Sequence[Fight]) -> None:
        for each in fights:
            self.runs += 1
            self.wins.update(each.winners or [None])
            self.lengths[each.phases] += 1
            self.falls.update(name for name, _ in each.fallen)
            self.places += [at for _, at in each.fallen]

    def share(self, count: int) -> float:
        return count / self.runs if self.runs else 0.0

    def casualties(self, side: str) -> float:
        """A side's average casualties in a fight."""
        return self.share(sum(n for name, n in self.falls.items() if self._side_of[name] == side))

    def length(self, quantile: float) -> int:
        lengths = sorted(self.lengths.elements())
        return lengths[min(len(lengths) - 1, int(quantile * len(lengths)))] if lengths else 0

    def rows(self) -> list[tuple[str, str]]:
        """The results in words. A range after a share of wins is its 95% interval."""

        def wins(side: str | None) -> str:
            low, high = wilson(self.wins[side], self.runs)
            return f"{percent(self.share(self.wins[side]))} ({low:.0%} to {high:.0%})"

        spread = f"{self.length(0.5)} (mostly {self.length(0.1)} to {self.length(0.9)})"
        return [
            ("Fights", f"{self.runs:,}"),
            *((f"Won by {side}", wins(side)) for side in self._may_win),
            ("Drawn or undecided", wins(None)),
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
