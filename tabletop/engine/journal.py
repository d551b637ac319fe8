"""The only history: entries are added and never changed, and undo moves a cursor over them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from tabletop.engine.facts import Record
from tabletop.engine.run import Answer

S = TypeVar("S")


@dataclass(frozen=True)
class Entry:
    parent: int
    records: tuple[Record, ...] = ()
    answers: tuple[Answer, ...] = ()
    waiting: bool = False
    """The step is half done: it has these answers so far, and no records yet."""
    joined: bool = False
    """It is undone together with its parent."""
    instead_of: int | None = None
    """Where the game had got to, if this entry went back to change a roll. Undo returns there."""

    @property
    def comes_after(self) -> int:
        return self.parent if self.instead_of is None else self.instead_of


class Journal(Generic[S]):
    """Entries are known by their place in the list. Entry 0 is the opening state."""

    def __init__(self, opening: S) -> None:
        self.entries = [Entry(-1)]
        self.states = [opening]
        self.cursor = 0
        self._newest_child: dict[int, int] = {}

    @property
    def state(self) -> S:
        return self.states[self.cursor]

    @property
    def entry(self) -> Entry:
        return self.entries[self.cursor]

    def append(self, entry: Entry, state: S | None = None) -> None:
        """Add an entry and move to it. Its state is worked out from its facts unless given."""
        if state is None:
            state = self.states[entry.parent]
            for record in entry.records:
                state = record.fact.apply(state)
        self.entries.append(entry)
        self.states.append(state)
        self.cursor = self._newest_child[entry.comes_after] = len(self.entries) - 1

    def back_from(self, number: int) -> Iterator[int]:
        """An entry and its ancestors, without the opening."""
        while number > 0:
            yield number
            number = self.entries[number].parent

    def line(self) -> list[int]:
        """The entries that lead to the cursor, in order."""
        return list(self.back_from(self.cursor))[::-1]

    def _undone(self) -> int | None:
        starts = (n for n in self.back_from(self.cursor) if not self.entries[n].joined)
        return next((self.entries[n].comes_after for n in starts), None)

    @property
    def can_undo(self) -> bool:
        return self._undone() is not None

    @property
    def can_redo(self) -> bool:
        return self.cursor in self._newest_child

    def undo(self) -> None:
        if (earlier := self._undone()) is not None:
            self.cursor = earlier

    def redo(self) -> None:
        later = self._newest_child.get(self.cursor)
        while later is not None:
            self.cursor = later
            later = self._newest_child.get(later)
            if later is not None and not self.entries[later].joined:
                break
