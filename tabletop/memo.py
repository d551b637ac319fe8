"""Working quickly with values that never change: keeping answers, and making altered copies."""

import gc
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
_MISSING: Any = object()


class Memo:
    """A cache of limited size. It is emptied when full, and when it is sent to another process."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._answers: dict[Hashable, Any] = {}
        self.get = self._answers.get
        """The answer that is kept for a key, if any."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self._size,)

    def recall(self, key: Hashable, work_out: Callable[..., T], *arguments: object) -> T:
        answer: T = self._answers.get(key, _MISSING)
        if answer is _MISSING:
            answer = work_out(*arguments)
            if len(self._answers) >= self._size:
                self._answers.clear()
            self._answers[key] = answer
        return answer


def collect_garbage_seldom() -> None:
    """Have the whole process searched for garbage less often than Python would.

    Starting makes little, as does a big battle, and by default a tenth of each goes on the search.
    """
    gc.set_threshold(50_000)


def altered(original: T, **changes: Any) -> T:
    """A copy of a dataclass with some fields changed.

    It is several times faster than `dataclasses.replace`, but only for a class that has no
    `__post_init__`.
    """
    fields = type(original).__dataclass_fields__  # type: ignore[attr-defined]
    values = original.__dict__ | changes
    # What was cached for the original does not hold for the copy. Most often that is its memo.
    values.pop("_memo", None)
    if len(values) != len(fields):
        for key in values.keys() - fields.keys():
            if key in changes:
                raise TypeError(f"{type(original).__name__} has no field among {list(changes)}")
            del values[key]
    made = object.__new__(type(original))
    object.__setattr__(made, "__dict__", values)
    return made
