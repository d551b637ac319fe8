"""A game's history. Entries are added and never changed, and undo moves a cursor over them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from tabletop.engine.facts import Record
from tabletop.engine.run import Answer

S = TypeVar("S")


@dataclass(frozen=True)
class Entry:
    """One step or command in the history, with its facts and the answers it was given."""

    parent: int
    records: tuple[Record, ...] = ()
    answers: tuple[Answer, ...] = ()
    waiting: bool = False
    """Whether the step is half done, with these answers so far and no records yet."""
    joined: bool = False
    """Whether it is undone together with its parent."""
    instead_of: int | None = None
    """Where the game had got to, if this entry went back to change a roll. Undo returns there."""

    @property
    def comes_after(self) -> int:
        return self.parent if self.instead_of is None else self.instead_of


class Journal(Generic[S]):
    """A tree of entries, the state after each, and a cursor on the current one.

    Entries are known by their place in the list. Entry 0 is the opening state.
    """

    def __init__(self, opening: S) -> None:
        self.entries = [Entry(-1)]
        self.states = [opening]
        self.cursor = 0
        self._redone: dict[int, int] = {}
        """Where redo leads from each entry: along the line that was last visited."""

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
        self.cursor = self._redone[entry.comes_after] = len(self.entries) - 1

    def back_from(self, number: int) -> Iterator[int]:
        """The numbers of an entry and its ancestors, newest first, without the opening."""
        while number > 0:
            yield number
            number = self.entries[number].parent

    def line(self) -> list[int]:
        """The entries that lead to the cursor, in order."""
        return list(self.back_from(self.cursor))[::-1]

    def leaves(self) -> list[int]:
        """The last entry of each line of play, in the order in which the lines were begun."""
        parents = {entry.parent for entry in self.entries}
        ends = (number for number in range(len(self.entries)) if number not in parents)
        return sorted(ends, key=self.line_starts().__getitem__)

    def line_starts(self) -> list[int]:
        """For each entry, the first entry of its branch of play: 0 for the original line."""
        starts, continued = [0], set[int]()
        for number, entry in enumerate(self.entries[1:], 1):
            starts.append(number if entry.parent in continued else starts[entry.parent])
            continued.add(entry.parent)
        return starts

    def go_to(self, number: int) -> None:
        """Move to any entry, on any line. Raises IndexError if there is no such entry."""
        if number not in range(len(self.entries)):
            raise IndexError(f"the journal has no entry {number}")
        # Both, so that after going back along a line redo still leads to where we were.
        self._mark_way_to(self.cursor)
        self._mark_way_to(number)
        self.cursor = number

    def _mark_way_to(self, number: int, start: int = 0) -> None:
        while number > start:
            earlier = self.entries[number].comes_after
            self._redone[earlier], number = number, earlier

    def _undone(self) -> int | None:
        starts = (n for n in self.back_from(self.cursor) if not self.entries[n].joined)
        return next((self.entries[n].comes_after for n in starts), None)

    @property
    def can_undo(self) -> bool:
        return self._undone() is not None

    @property
    def can_redo(self) -> bool:
        return self.cursor in self._redone

    def undo(self) -> None:
        if (earlier := self._undone()) is not None:
            self._mark_way_to(self.cursor, earlier)
            self.cursor = earlier

    def redo(self) -> None:
        later = self._redone.get(self.cursor)
        while later is not None:
            self.cursor = later
            later = self._redone.get(later)
            if later is not None and not self.entries[later].joined:
                break
