"""The journal in words, a phase at a time. Nothing here is stored."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, takewhile
from typing import Any, NamedTuple

from tabletop.board.position import AnyPosition
from tabletop.engine.dice import Throw
from tabletop.engine.facts import Fact, Record
from tabletop.engine.game import Game
from tabletop.session.view import LogPage
from tabletop.session.wording import board_words, ruled_line, with_dice
from tabletop.systems.protocol.display import Line, LoggedRoll
from tabletop.systems.protocol.system import AnySystem


class Happening(NamedTuple):
    """A fact and its dice, with the true positions on either side of it."""

    fact: Fact[Any]
    throws: tuple[Throw, ...]
    before: AnyPosition
    after: AnyPosition


def happenings(
    records: Sequence[Record], before: AnyPosition, end: AnyPosition
) -> Iterator[Happening]:
    """One step's facts. The position at its `end` is used as it is, with all that it has kept."""
    for number, record in enumerate(records, 1):
        after = end if number == len(records) else record.fact.apply(before)
        yield Happening(record.fact, record.throws, before, after)
        before = after


@dataclass(frozen=True)
class LogEntry:
    """One fact with its line and the positions either side of it, as the reader knows them."""

    fact: Fact[Any] | None
    before: AnyPosition
    after: AnyPosition
    line: Line | None
    throws: tuple[Throw, ...] = ()
    """The dice that are in its line's details."""

    @property
    def fallen(self) -> dict[str, str]:
        """Those who go down or die, each with which. A fall out of sight is known by its line."""
        before, after, line = self.before.figures, self.after.figures, self.line
        fates: dict[str, str] = {} if before is after else {n: f.status for n, f in after.items()}
        if line and line.who and line.who not in after and line.gist and line.gist.fate:
            fates[line.who] = line.gist.fate
        return {
            name: fate
            for name, fate in fates.items()
            if name in before and fate not in ("up", before[name].status)
        }


@dataclass
class PhaseLog:
    """What happened in one phase."""

    round: int
    phase: int
    """Within the round."""
    before: AnyPosition
    after: AnyPosition
    lines: list[Line] = field(default_factory=list)
    entries: list[LogEntry] = field(default_factory=list)
    title: str = ""
    prologue: list[LogEntry] = field(default_factory=list)
    """The entries from before the game's first phase, whose lines are among its `lines`."""


class Log:
    """The referee's log, which tells everything."""

    def __init__(self, game: Game[AnyPosition], system: AnySystem) -> None:
        self._game, self._system = game, system
        self._told: dict[int, list[LogEntry]] = {}
        # Kept between calls, so that a long game's log costs no more than a short one's.
        self._line: list[int] = []
        self._ends = {0: 0}
        """For each entry on the line, how many entries there are up to its end."""
        self._so_far: list[LogEntry] = []
        self._openings: list[int] = []
        """The places of those that begin a phase."""
        self._pages: dict[int, tuple[LogEntry, LogPage]] = {}
        """By where a phase begins: its page, and the last entry that is on it."""

    def open_in_mid_phase(self) -> None:
        """Tell the game's first phase as one, though it had begun before the journal did."""
        opening = self._game.journal.states[0]
        self._extend([LogEntry(None, replace(opening, phase=opening.phase - 1), opening, None)])
        self._ends[0] = 1

    def entries(self, start: int = 0) -> list[LogEntry]:
        """The entries up to the cursor, with what a half-finished step has done so far."""
        return self._current()[start:]

    @property
    def count(self) -> int:
        return len(self._current())

    def _current(self) -> list[LogEntry]:
        journal, told = self._game.journal, self._so_far
        new = list(takewhile(lambda n: n not in self._ends, journal.back_from(journal.cursor)))
        shared = journal.entries[new[-1]].parent if new else journal.cursor
        while self._line and self._line[-1] != shared:
            del self._ends[self._line.pop()]
        del told[self._ends[shared] :]
        del self._openings[bisect_left(self._openings, len(told)) :]
        for number in reversed(new):
            self._extend(self._of(number))
            self._line.append(number)
            self._ends[number] = len(told)
        self._extend(self.unfinished())
        return told

    def _extend(self, entries: list[LogEntry]) -> None:
        places = enumerate(entries, len(self._so_far))
        self._openings += [n for n, each in places if each.after.phase != each.before.phase]
        self._so_far += entries

    def unfinished(self) -> list[LogEntry]:
        game = self._game
        return list(self._tell(self._half_done(), game.journal.cursor)) if game.attempt else []

    def _done(self, number: int) -> Iterator[Happening]:
        journal = self._game.journal
        entry = journal.entries[number]
        return happenings(entry.records, journal.states[entry.parent], journal.states[number])

    def _half_done(self) -> Iterable[Happening]:
        attempt = self._game.attempt
        return happenings(attempt.records, self._game.state, attempt.state) if attempt else ()

    def position(self, with_attempt: bool = True) -> AnyPosition:
        """The position as the reader knows it, with or without a half-finished step."""
        attempt = self._game.attempt if with_attempt else None
        return attempt.state if attempt else self._game.state

    def line(self, fact: Fact[Any], before: AnyPosition) -> Line | None:
        presenter = self._system.presenter
        line = presenter.words(fact, before) or board_words(fact, before)
        gist = line and presenter.gist(fact, before)
        return replace(line, gist=gist) if line and gist else line

    def has_lines(self, number: int) -> bool:
        return any(entry.line for entry in self._of(number))

    def _of(self, number: int) -> list[LogEntry]:
        if number not in self._told:
            self._told[number] = list(self._tell(self._done(number), number))
        return self._told[number]

    def phases(self, told: int | None = None, last: int | None = None) -> list[PhaseLog]:
        """The log by phase. `told` keeps to so many entries, and `last` to so many phases."""
        entries = self._current()
        begun = len(self._openings) if told is None else bisect_left(self._openings, told)
        start = self._openings[begun - last] if last and begun > last else 0
        phase_logs: list[PhaseLog] = []
        early: list[LogEntry] = []
        for entry in entries[start:told]:
            if entry.after.phase != entry.before.phase:
                turn = self._system.presenter.turn(entry.after)
                phase_logs.append(
                    PhaseLog(
                        turn.round,
                        turn.phase,
                        entry.after,
                        entry.after,
                        [each.line for each in early if each.line],
                        title=turn.title,
                        prologue=early,
                    )
                )
                early = []
            if not phase_logs:
                early.append(entry)
                continue
            phase_logs[-1].after = entry.after
            phase_logs[-1].entries.append(entry)
            if entry.line:
                phase_logs[-1].lines.append(entry.line)
        return phase_logs

    def pages(self) -> tuple[LogPage, ...]:
        """The lines alone. Any from before the first phase are on its page."""
        entries, pages = self._current(), list[LogPage]()
        for start, end in pairwise([*self._openings, len(entries)]):
            if self._pages.get(start, (None,))[0] is not entries[end - 1]:
                title = self._system.presenter.turn(entries[start].after).title
                lines = (each.line for each in entries[start if pages else 0 : end] if each.line)
                self._pages[start] = entries[end - 1], LogPage(title, tuple(lines))
            pages.append(self._pages[start][1])
        return tuple(pages)

    def _tell(self, step: Iterable[Happening], number: int) -> Iterator[LogEntry]:
        answers = enumerate(self._game.journal.entries[number].answers)
        rolls = (LoggedRoll(number, n, each) for n, each in answers if isinstance(each, Throw))
        throws: list[Throw] = []
        for fact, thrown, before, after in step:
            yield from (LogEntry(None, before, before, ruled_line(t)) for t in thrown if t.ruled)
            throws += thrown
            shown: tuple[Throw, ...] = ()
            if line := self.line(fact, before):
                line = replace(with_dice(line, throws), rolls=tuple(islice(rolls, len(throws))))
                shown, throws = tuple(throws), []
            yield LogEntry(fact, before, after, line, shown)
