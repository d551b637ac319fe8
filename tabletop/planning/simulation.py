"""A fight played out many times, by its written orders and then by doctrines."""

import gc
import math
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario, Battlemap, Order, Scenario
from tabletop.board.seats import Seat
from tabletop.errors import Refused, TabletopError
from tabletop.memo import Memo
from tabletop.planning.rematch import PHASES_KEPT, Rematch
from tabletop.planning.tally import Fight, Tally
from tabletop.session.match import LAST_AUTO_PHASE, Match
from tabletop.systems.registry import SYSTEMS

MAX_RUNS = 1_000_000
BATCH = 4
"""Fights sent to a worker at once. Few, so that progress shows and Cancel is quick."""
AHEAD = 3
"""Batches kept waiting for each worker."""


@dataclass(frozen=True)
class Trial:
    """A fight that is ready to be played many times."""

    system: str
    position: AnyPosition
    """The position from which each fight starts."""
    orders: tuple[Order, ...]
    """Written orders. Of two for one figure and phase, the later counts."""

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

    @cached_property
    def scenario(self) -> AnyScenario:
        """A scenario of the orders alone, since the position holds the figures and the walls."""
        grid = Battlemap(size=self.position.terrain.size)
        return Scenario(
            system=self.system, title="", map=grid, rules=self.position.rules, orders=self.orders
        )

    @cached_property
    def precedents(self) -> Memo:
        """How its earlier fights opened, in this process."""
        return Memo(PHASES_KEPT)


def fight(trial: Trial, seed: int, number: int) -> Fight:
    """Play one fight.

    Its dice depend on the seed and its number, and not on which core plays it.
    """
    match = Rematch(trial.scenario, seed * MAX_RUNS + number, trial.position, trial.precedents)
    first = match.state.phase - (match.turn.stage is not None)
    match.play_on(first + LAST_AUTO_PHASE, auto=True)
    end = match.state
    fallen = tuple(
        (name, figure.at)
        for name, figure in end.figures.items()
        if figure.status != "up" and trial.position[name].status == "up"
    )
    return Fight(end.ending.winners if end.ending else (), end.phase - first, fallen)


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> Trial:
    """A trial, unpickled once for each worker so that its terrain remembers its answers."""
    trial: Trial = pickle.loads(packed)
    return trial


def _batch(packed: bytes, seed: int, numbers: range) -> list[Fight]:
    return [fight(_unpacked(packed), seed, number) for number in numbers]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Simulation:
    """Fights being played in other processes. Variants meet the same dice, to compare well."""

    def __init__(
        self, trials: Sequence[Trial], runs: int, seed: int, jobs: int | None = None
    ) -> None:
        if not 1 <= runs <= MAX_RUNS:
            raise Refused(f"The number of fights is from 1 to {MAX_RUNS:,}.")
        self.tallies = [Tally(trial.position) for trial in trials]
        self.wanted, self._seed = runs * len(trials), seed
        self._packed = [pickle.dumps(trial) for trial in trials]
        self._to_send: Iterator[tuple[int, range]] = (
            (which, range(first, min(runs, first + BATCH)))
            for first in range(0, runs, BATCH)
            for which in range(len(trials))
        )
        # Windows allows no more than 61.
        self._workers = min(jobs or cores(), 61, math.ceil(self.wanted / BATCH))
        # Forking a process that has Qt's threads is not safe.
        self._pool = ProcessPoolExecutor(
            self._workers, multiprocessing.get_context("spawn"), _be_a_worker
        )
        self._sent: dict[Future[list[Fight]], int] = {}
        with _holding_back_ctrl_c():
            self._send()

    @property
    def done(self) -> int:
        return sum(tally.runs for tally in self.tallies)

    @property
    def is_running(self) -> bool:
        return bool(self._sent)

    def _send(self) -> None:
        for which, numbers in islice(self._to_send, AHEAD * self._workers - len(self._sent)):
            self._sent[self._pool.submit(_batch, self._packed[which], self._seed, numbers)] = which

    def collect(self, patience: float | None = 0) -> None:
        """Tally what has finished, waiting so many seconds for some. None waits until then."""
        try:
            for future in wait(self._sent, patience, FIRST_COMPLETED).done:
                self.tallies[self._sent.pop(future)].add(future.result())
            self._send()
        except BaseException as fault:
            self.cancel()
            if isinstance(fault, BrokenExecutor):
                raise TabletopError(
                    "The simulation stopped: one of its processes was ended."
                ) from None
            raise
        if not self._sent:
            self._pool.shutdown(wait=False)

    def cancel(self) -> None:
        self._sent, self._to_send = {}, iter(())
        self._pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """Block Ctrl+C, so that workers started meanwhile print no traceback if it comes."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _be_a_worker() -> None:
    """Set a worker up to leave Ctrl+C to its parent, and to end if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # At the default, the collector keeps going through the caches, which hold no garbage.
    gc.set_threshold(100_000)
    if parent := multiprocessing.parent_process():

        def watch() -> None:
            parent.join()
            os._exit(0)

        threading.Thread(target=watch, daemon=True).start()
