"""Working quickly with values that never change: keeping answers, and making altered copies."""

import gc
from collections.abc import Callable, Collection, Hashable, Mapping
from itertools import compress, count
from operator import is_not
from typing import Any, Generic, TypeVar

T = TypeVar("T")
V = TypeVar("V")
MISSING: Any = object()
_new, _set = object.__new__, object.__setattr__
OWN_ANSWERS = 32
CROWD = 30
"""Fewer values than this are read afresh, which is as quick as finding those that are new."""


class Memo:
    """A cache of limited size. It is emptied when full, and when it is sent to another process."""

    __slots__ = "_answers", "_size", "get"

    def __init__(self, size: int) -> None:
        self._size = size
        self._answers: dict[Hashable, Any] = {}
        self.get = self._answers.get
        """The answer that is kept for a key, if any."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self._size,)

    def recall(self, key: Hashable, work_out: Callable[..., T], *arguments: object) -> T:
        answer: T = self._answers.get(key, MISSING)
        if answer is MISSING:
            return self.keep(key, work_out(*arguments))
        return answer

    def keep(self, key: Hashable, answer: T) -> T:
        if len(self._answers) >= self._size:
            self._answers.clear()
        self._answers[key] = answer
        return answer


def memo_of(value: Any) -> Memo:
    """A value's own small memo. It goes when the value does, and no copy inherits it."""
    own = value.__dict__
    memo: Memo = own.get("_memo") or own.setdefault("_memo", Memo(OWN_ANSWERS))
    return memo


class Reading(Generic[V, T]):
    """A function of one value alone, such as a figure, that is asked of a whole crowd at a time.

    From one position to the next nearly every figure is the same object, so only the others are
    read again. Threads may share one, since what it keeps is replaced whole and never changed.
    """

    def __init__(self, read: Callable[[V], T]) -> None:
        self._read, self._crowds = read, Memo(8)

    def of(self, values: Collection[V]) -> list[T]:
        """The answer for each, in order."""
        if (size := len(values)) < CROWD:
            return [*map(self._read, values)]
        now = [*values]
        # Each side's position has a crowd of its own. To mistake one for another only costs time.
        latest: list[Any] = self._crowds.recall((id(now[0]), size), list)
        before, old = latest[0] if latest else ([MISSING] * size,) * 2
        answers = [*old]
        for place in compress(count(), map(is_not, before, now)):
            answers[place] = self._read(now[place])
        latest[:] = [(now, answers)]
        return [*answers]

    def among(self, values: Collection[V]) -> list[V]:
        """Those for which the answer is true, in order."""
        if len(values) < CROWD:
            return [*filter(self._read, values)]
        return [*compress(values, self.of(values))]


def renewed(before: Mapping[str, T], now: Mapping[str, T]) -> list[str] | None:
    """The keys whose values are other objects now. None unless the keys are as they were."""
    if [*before] != [*now]:
        return None
    return [*compress(now, map(is_not, before.values(), now.values()))]


def collect_garbage_seldom() -> None:
    """Have the whole process searched for garbage less often than Python would.

    Starting, big battles and fights make little, yet by default a tenth of each goes on the search.
    """
    gc.set_threshold(50_000, 50)


def altered(original: T, **changes: Any) -> T:
    """A copy of a dataclass with some fields changed.

    It is several times faster than `dataclasses.replace`, but only for a class that has no
    `__post_init__`.
    """
    fields = (kind := type(original)).__dataclass_fields__  # type: ignore[attr-defined]
    values = original.__dict__ | changes
    # What was cached for the original does not hold for the copy. Most often that is its memo.
    values.pop("_memo", None)
    if len(values) != len(fields):
        for key in values.keys() - fields.keys():
            if key in changes:
                raise TypeError(f"{type(original).__name__} has no field among {list(changes)}")
            del values[key]
    made = _new(kind)
    _set(made, "__dict__", values)
    return made
