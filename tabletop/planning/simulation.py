"""A fight played out many times, by its written orders and then by doctrines."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import fmean

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario, Order
from tabletop.board.seats import Doctrine, Seat
from tabletop.errors import Refused
from tabletop.memo import Memo
from tabletop.planning.rematch import PHASES_KEPT, Rematch
from tabletop.planning.tally import Fall, Fight, Tally
from tabletop.planning.workers import PATIENCE, Workers, packed
from tabletop.progress import report
from tabletop.session.copying import Copier
from tabletop.session.match import LAST_AUTO_PHASE, Match, orders_alone
from tabletop.session.session import Session
from tabletop.systems.registry import SYSTEMS

MAX_RUNS = 1_000_000
BATCH = 2
"""Fights sent to a worker at once. Few, so that progress shows and Cancel is quick."""
AHEAD = 2
"""Batches kept waiting for each worker."""
HOLDING = 0.5
"""How much of the way to a win it is to have held an objective for all but the last moment."""


@dataclass(frozen=True)
class Trial:
    """A fight that is ready to be played many times."""

    system: str
    position: AnyPosition
    """The position from which each fight starts."""
    orders: tuple[Order, ...]
    """Written orders. Of two for one figure and phase, the later counts."""
    phases: int = LAST_AUTO_PHASE
    """The most that a fight may last."""

    @classmethod
    def of(cls, match: Match) -> "Trial":
        """The trial of a match. Raises Refused if a written order could never be legal."""
        match.check_orders()
        return cls(match.system.name, match.state, match.scenario.orders)

    @classmethod
    def from_the_start(cls, scenario: AnyScenario) -> "Trial":
        return cls.of(Match(scenario))

    def seated(self, sides: Mapping[str, Seat]) -> "Trial":
        """The same fight, with these sides played in another way. Raises BadInput."""
        for side, seat in sides.items():
            SYSTEMS[self.system].rules.check_doctrine(seat.doctrine, side)
        seats = replace(self.position.seats, sides={**self.position.seats.sides, **sides})
        return replace(self, position=replace(self.position, seats=seats))

    def against(self, side: str, doctrine: Doctrine) -> "Trial":
        """The same fight, with all of a side's enemies following one doctrine."""
        enemies = (each for each in self.position.sides if self.position.is_enemy(side, each))
        return self.seated(dict.fromkeys(enemies, Seat(doctrine)))

    def with_orders(self, orders: Iterable[Order]) -> "Trial":
        return replace(self, orders=(*self.orders, *orders))

    def copied(self) -> "Trial":
        """The same fight for another thread, sharing no shapes or routes with this one."""
        return replace(self, position=Copier().copy(self.position))

    @property
    def first_phase(self) -> int:
        """The phase that is under way, or else the next."""
        is_between = SYSTEMS[self.system].rules.next(self.position).stage is None
        return self.position.phase + is_between

    @cached_property
    def scenario(self) -> AnyScenario:
        return orders_alone(self.system, self.position, self.orders)

    @cached_property
    def precedents(self) -> Memo:
        """How its earlier fights opened, in this process."""
        return Memo(PHASES_KEPT)


def played(trial: Trial, seed: int, number: int) -> Rematch:
    """One fight. Its dice depend on the seed and its number, and not on which core plays it."""
    match = Rematch(trial.scenario, seed * MAX_RUNS + number, trial.position, trial.precedents)
    match.play_on(trial.first_phase - 1 + trial.phases, auto=True)
    return match


def replayed(trial: Trial, seed: int, number: int) -> Session:
    """One fight of a simulation, played again to be watched."""
    # A copy has no precedents, so the game is wholly its own and can be played on from any step.
    match = played(replace(trial), seed, number)
    if trial.first_phase == trial.position.phase:
        match.log.open_in_mid_phase()
    return Session(match)


def fight(trial: Trial, seed: int, number: int) -> Fight:
    """Play one fight, and say how it went."""
    match = played(trial, seed, number)
    end = match.state
    result = Fight(
        number,
        end.ending.winners if end.ending else (),
        end.phase - trial.first_phase + 1,
        tuple(_falls(match)),
        {side: _prospects(match, side) for side in end.sides},
    )
    match.discard()
    return result


def _falls(match: Match) -> Iterator[Fall]:
    journal, line = match.journal, match.journal.line()
    figures = [journal.states[number].figures for number in line]
    for name, figure in match.state.figures.items():
        start = journal.states[0].figures.get(name)
        if figure.status == "up" or not start or start.status != "up":
            continue
        count = next(n for n, state in enumerate(figures, 1) if state[name].status != "up")
        # Most fall in the step that harms them, so there is seldom need to look further back.
        by = _attacker(match, name, line[count - 1 : count]) or _attacker(match, name, line[:count])
        yield Fall(name, figure.at, journal.states[line[count - 1]].phase, by)


def _attacker(match: Match, name: str, entries: list[int]) -> str | None:
    """The last to harm a figure in these entries of the journal."""
    facts = (record.fact for n in entries for record in match.journal.entries[n].records)
    attackers = [by for by, victim in match.system.rules.blows_in(facts) if victim == name]
    return attackers[-1] if attackers else None


def _prospects(match: Match, side: str) -> float:
    """1 for a win and 0 for a loss. In a fight that is cut short, a guess at the side's chance."""
    end, vigour = match.state, match.system.tactics.vigour
    if end.ending:
        return float(side in end.ending.winners) if end.ending.winner else 0.5
    # As in Lanchester's law, a force's strength goes with the square of its numbers.
    ours = sum(vigour(end, each.name) for each in end.friends(side)) ** 2
    theirs = sum(vigour(end, each.name) for each in end.fighting() if end.is_enemy(side, each)) ** 2
    chance = ours / (ours + theirs) if ours else 0.0
    for number, (holder, rounds) in end.holdings.items():
        if holder and (objective := end.objectives[number]).goal == "hold":
            chance += (end.are_allies(side, holder) - chance) * HOLDING * rounds / objective.rounds
    return chance


def _batch(trial: Trial, seed: int, numbers: range) -> list[Fight]:
    return [fight(trial, seed, number) for number in numbers]


class Simulation:
    """Fights being played in other processes. Variants meet the same dice, to compare well.

    Fights are tallied in the order of their numbers, so any number of cores gives one result.
    """

    def __init__(
        self,
        trials: Sequence[Trial],
        runs: int,
        seed: int,
        jobs: int | Workers | None = None,
        within: float = 0.0,
    ) -> None:
        """`jobs` is a number of processes to start, or else some that are borrowed.

        A trial stops early once every side's wins are known to within `within` either way.
        """
        if not 1 <= runs <= MAX_RUNS:
            raise Refused(f"The number of fights is from 1 to {MAX_RUNS:,}.")
        self.trials, self.seed = trials, seed
        self.tallies = [Tally(trial.position) for trial in trials]
        self.lock = threading.Lock()
        """To be held while reading the tallies, if another thread is collecting."""
        self._runs, self._within = runs, within
        self._owns_workers = not isinstance(jobs, Workers)
        self._workers = jobs if isinstance(jobs, Workers) else Workers(jobs)
        self._parcels = [packed(trial) for trial in trials]
        self._to_send = self._batches()
        self._sent: dict[Future[list[Fight]], int] = {}
        self._early: dict[tuple[int, int], list[Fight]] = {}
        """Batches that have overtaken another, by their trial and their first number."""
        self._send()

    @property
    def done(self) -> int:
        return sum(tally.runs for tally in self.tallies)

    @property
    def share(self) -> float:
        """How much of the work is done. If trials may stop early, it is an estimate."""
        # An interval narrows with the square root of the fights.
        return fmean(
            min(1, max(tally.runs / self._runs, (self._within / tally.margin) ** 2))
            for tally in self.tallies
        )

    @property
    def is_running(self) -> bool:
        return bool(self._sent)

    def _is_settled(self, which: int) -> bool:
        return self.tallies[which].margin <= self._within

    def _batches(self) -> Iterator[tuple[int, range]]:
        """The fights still to play, a few of each trial in turn."""
        unsettled = list(range(len(self.trials)))
        for start in range(0, self._runs, BATCH):
            if not (unsettled := [which for which in unsettled if not self._is_settled(which)]):
                return
            yield from (
                (which, range(start, min(self._runs, start + BATCH))) for which in unsettled
            )

    def _send(self) -> None:
        for which, numbers in islice(self._to_send, AHEAD * self._workers.count - len(self._sent)):
            parcel = self._parcels[which]
            self._sent[self._workers.submit(_batch, parcel, self.seed, numbers)] = which

    def collect(self, patience: float | None = 0) -> None:
        """Tally what has finished, waiting so many seconds for some. None waits until then."""
        try:
            for future, fights in self._workers.finished(self._sent, patience).items():
                self._tally(self._sent.pop(future), fights)
            self._send()
        except BaseException:
            self.cancel()
            raise
        if not self._sent:
            self.cancel()

    def _tally(self, which: int, fights: list[Fight]) -> None:
        tally, early = self.tallies[which], self._early
        early[which, fights[0].number] = fights
        with self.lock:
            while (which, tally.runs) in early and not self._is_settled(which):
                tally.add(early.pop((which, tally.runs)))

    def finish(self, doing: str = "Fighting") -> list[Tally]:
        """Collect to the end, reporting progress. Raises Cancelled."""
        try:
            while self.is_running:
                report(doing, self.share)
                self.collect(PATIENCE)
        finally:
            self.cancel()
        return self.tallies

    def cancel(self) -> None:
        for future in self._sent:
            future.cancel()
        self._sent, self._to_send = {}, iter(())
        if self._owns_workers:
            self._workers.close()
