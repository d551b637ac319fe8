"""Trying one plan, or two on the same dice, against each of the enemy's doctrines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tabletop.board.seats import Doctrine, Seat
from tabletop.planning.simulation import Simulation, Trial
from tabletop.planning.tally import Tally
from tabletop.planning.verdict import gain_words
from tabletop.planning.workers import Workers
from tabletop.systems.registry import SYSTEMS
from tabletop.text import percent


@dataclass(frozen=True)
class Variant:
    """One of the plans or scenarios that a tryout compares."""

    name: str
    trial: Trial
    side: str
    """The side whose wins are counted."""
    chosen: Mapping[str, Doctrine]
    """The sides that follow one doctrine. The side's other enemies follow each in turn."""

    @property
    def replies(self) -> Sequence[Doctrine]:
        """The doctrines to try it against. There are none if every enemy's has been chosen."""
        position = self.trial.position
        free = (side for side in position.sides if side not in self.chosen)
        is_open = any(position.is_enemy(self.side, side) for side in free)
        return SYSTEMS[self.trial.system].rules.doctrines if is_open else ()

    def against(self, reply: Doctrine | None) -> Trial:
        trial = (
            self.trial.against(self.side, reply) if reply in self.replies and reply else self.trial
        )
        return trial.seated({side: Seat(doctrine) for side, doctrine in self.chosen.items()})


class Tryout:
    """A simulation with a row for each of the enemy's doctrines, and a column for each variant."""

    def __init__(self, variants: Sequence[Variant], runs: int, seed: int, workers: Workers) -> None:
        self.variants = variants
        shared = [each.replies for each in variants if each.replies]
        self.replies: Sequence[Doctrine | None] = min(shared, key=len) if shared else [None]
        trials = [variant.against(reply) for reply in self.replies for variant in variants]
        self.simulation = Simulation(trials, runs, seed, workers)

    def trial(self, row: int, column: int) -> Trial:
        return self.simulation.trials[row * len(self.variants) + column]

    def tally(self, row: int, column: int) -> Tally:
        return self.simulation.tallies[row * len(self.variants) + column]

    def headings(self) -> list[str]:
        if len(self.variants) == 1:
            return ["Enemy", f"Won by {self.variants[0].side}", "Lost", "Undecided"]
        return ["Enemy", *(variant.name for variant in self.variants), "Gain"]

    def rows(self) -> Iterator[list[str]]:
        for row, reply in enumerate(self.replies):
            yield [reply or "as chosen", *self._cells(row)]

    def _cells(self, row: int) -> list[str]:
        tallies = [self.tally(row, column) for column in range(len(self.variants))]
        if not all(tally.runs for tally in tallies):
            return ["…"] * 3
        wins = [tally.chance(each.side) for tally, each in zip(tallies, self.variants, strict=True)]
        first, side = tallies[0], self.variants[0].side
        if len(tallies) == 1:
            return [
                *wins,
                *(percent(first.share(n)) for n in (first.losses(side), first.wins[None])),
            ]
        is_one_side = side == self.variants[1].side
        return [*wins, gain_words(first, tallies[1], side) if is_one_side else ""]
