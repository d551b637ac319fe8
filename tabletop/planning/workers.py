"""Other processes to play fights in. They keep what they work out about a map between jobs."""

import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Self, TypeVar

from tabletop.board.scenario import Rulebook
from tabletop.errors import TabletopError
from tabletop.geometry.terrain import Terrain
from tabletop.memo import collect_garbage_seldom
from tabletop.progress import go_on

T = TypeVar("T")
PATIENCE = 0.1
"""Seconds between reports of progress."""
MOST = 61
"""Windows allows no more."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """A pool of processes, which start when they are first needed, and again after `close`."""

    def __init__(self, jobs: int | None = None) -> None:
        self.count = min(jobs or cores(), MOST)
        self._pool: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, job: Callable[..., T], parcel: bytes, *arguments: object) -> Future[T]:
        """Start `job(what was packed, *arguments)`. Raises TabletopError if a worker has died."""
        # Work that has been cancelled would otherwise start a pool that has just been closed.
        go_on()
        with self._watching(), _holding_back_ctrl_c():
            pool = self._pool = self._pool or _new_pool(self.count)
            return pool.submit(_run, job, parcel, *arguments)

    def finished(self, sent: Collection[Future[T]], patience: float | None) -> dict[Future[T], T]:
        """The results that are ready, after waiting so many seconds for one, or else for ever.

        Raises what a job raised, or TabletopError if a worker has died.
        """
        with self._watching():
            return {each: each.result() for each in wait(sent, patience, FIRST_COMPLETED).done}

    def results(
        self, job: Callable[..., T], tasks: Iterable[tuple[Any, ...]], told: Callable[[int], object]
    ) -> list[T]:
        """What the job returns for each task's arguments, in order.

        `told` is called often with the number that are done, and may raise to stop the rest.
        """
        sent = [self.submit(job, packed(first), *rest) for first, *rest in tasks]
        done: dict[Future[T], T] = {}
        try:
            while waiting := [each for each in sent if each not in done]:
                told(len(done))
                done |= self.finished(waiting, PATIENCE)
        finally:
            for each in sent:
                each.cancel()
        return [done[each] for each in sent]

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(wait=False, cancel_futures=True)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor:
            self.close()
            raise TabletopError("The simulation stopped: one of its processes was ended.") from None


def _new_pool(count: int) -> Executor:
    # Forking a process that has Qt's threads is not safe.
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _be_a_worker)


def packed(value: object) -> bytes:
    """A value as a parcel for `Workers.submit`.

    A worker unpacks a parcel once, and so each terrain and rulebook that several of them hold,
    since all of these remember their answers.
    """
    _Packer(parcel := io.BytesIO()).dump(value)
    return parcel.getvalue()


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._shared: dict[int, bytes] = {}

    def persistent_id(self, value: object) -> bytes | None:
        if isinstance(value, Terrain | Rulebook) and id(value) not in self._shared:
            self._shared[id(value)] = pickle.dumps(value)
        return self._shared.get(id(value))


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, data: bytes) -> Any:
        return _shared(data)


_shared = lru_cache(maxsize=6)(pickle.loads)


@lru_cache(maxsize=16)
def _unpacked(parcel: bytes) -> Any:
    return _Unpacker(io.BytesIO(parcel)).load()


def _run(job: Callable[..., T], parcel: bytes, *arguments: object) -> T:
    return job(_unpacked(parcel), *arguments)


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
    collect_garbage_seldom()
    if parent := multiprocessing.parent_process():

        def watch() -> None:
            parent.join()
            os._exit(0)

        threading.Thread(target=watch, daemon=True).start()
