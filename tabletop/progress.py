"""Letting long work say how far it has got, and be cancelled, without knowing who is watching."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[str, float], object]
"""Is told what is being done, if anything new, and the share done. It may raise Cancelled."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """The user has stopped the work."""


def report(doing: str, share: float = 0.0) -> None:
    """Say how far the work has got. Raises Cancelled if it should stop."""
    if watcher := _watcher.get():
        watcher(doing, share)


def go_on() -> None:
    """Raises Cancelled if the work should stop. It is for a loop that has no progress to tell."""
    if watcher := _watcher.get():
        watcher("", 0.0)


def each(doing: str, items: Sequence[T]) -> Iterator[T]:
    """The items, with a report before every few hundred. Raises Cancelled."""
    for start in range(0, len(items), 500):
        report(doing, start / len(items))
        yield from items[start : start + 500]


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Send the reports of the work that this thread does inside it to a watcher."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
