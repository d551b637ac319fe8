"""The journal in words, a phase at a time. Nothing here is stored."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import Any

from tabletop.board.facts import (
    Adopted,
    Ended,
    Habituated,
    Holding,
    Lapsed,
    Moved,
    Placed,
    Seated,
    Surveyed,
    Veiled,
    WallChanged,
    Withdrew,
)
from tabletop.board.position import AnyPosition
from tabletop.engine.dice import Throw
from tabletop.engine.facts import Fact, Record
from tabletop.engine.game import Game
from tabletop.geometry.paths import Path
from tabletop.geometry.walls import Wall
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ring, Trail
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import counted, listed, place, yards


@dataclass(frozen=True)
class LogEntry:
    """One fact, with the positions on either side of it."""

    fact: Fact[Any] | None
    before: AnyPosition
    after: AnyPosition
    line: Line | None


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


class Log:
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

    def entries(self, start: int = 0) -> list[LogEntry]:
        """Up to the cursor, with what a half-finished step has done so far."""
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
        return (
            list(self._tell(game.attempt.records, game.state, game.journal.cursor))
            if game.attempt
            else []
        )

    def position(self, with_attempt: bool = True) -> AnyPosition:
        """As the reader of this log knows it, with or without a half-finished step."""
        attempt = self._game.attempt if with_attempt else None
        return attempt.state if attempt else self._game.state

    def line(self, fact: Fact[Any], before: AnyPosition) -> Line | None:
        return self._system.words(fact, before) or _board_words(fact, before)

    def has_lines(self, number: int) -> bool:
        return any(telling.line for telling in self._of(number))

    def _of(self, number: int) -> list[LogEntry]:
        if number not in self._told:
            journal = self._game.journal
            entry = journal.entries[number]
            before = journal.states[entry.parent]
            self._told[number] = list(self._tell(entry.records, before, number))
        return self._told[number]

    def phases(self, told: int | None = None, last: int | None = None) -> list[PhaseLog]:
        """`told` keeps to that many of the entries, and `last` to that many phases."""
        entries = self._current()
        begun = len(self._openings) if told is None else bisect_left(self._openings, told)
        start = self._openings[begun - last] if last and begun > last else 0
        chapters: list[PhaseLog] = []
        early: list[Line] = []
        for telling in entries[start:told]:
            if telling.after.phase != telling.before.phase:
                turn = self._system.turn(telling.after)
                chapters.append(
                    PhaseLog(
                        turn.round,
                        turn.phase,
                        telling.after,
                        telling.after,
                        early,
                        title=turn.title,
                    )
                )
                early = []
            if chapters:
                chapters[-1].after = telling.after
                chapters[-1].entries.append(telling)
            if telling.line:
                (chapters[-1].lines if chapters else early).append(telling.line)
        return chapters

    def _tell(
        self, records: Iterable[Record], before: AnyPosition, number: int
    ) -> Iterator[LogEntry]:
        answers = enumerate(self._game.journal.entries[number].answers)
        places = ((number, index) for index, answer in answers if isinstance(answer, Throw))
        throws: list[Throw] = []
        for record in records:
            for throw in (throw for throw in record.throws if throw.ruled):
                dice = throw.dice
                text = f"The referee sets {dice.who}’s roll {dice.purpose} to {throw.result}."
                yield LogEntry(
                    None, before, before, Line(text, dice.who, rule="The referee", kind="ruling")
                )
            throws += record.throws
            if line := self.line(record.fact, before):
                details = (*line.details, *(f"{throw}." for throw in throws))
                line = replace(line, details=details, rolls=tuple(islice(places, len(throws))))
                throws = []
            after = record.fact.apply(before)
            yield LogEntry(record.fact, before, after, line)
            before = after


def _board_words(fact: Fact[Any], before: AnyPosition) -> Line | None:
    match fact:
        case Placed(who, path):
            text = f"The referee moves {who} to {place(path.end)}."
            return Line(text, who, (), "The referee", (Ring(path.end),), "ruling")
        case Moved(who, path):
            trail = Trail(path.points, before[who].side, "walked")
            return Line(f"{who} moves {yards(path.length)}.", who, marks=(trail,))
        case WallChanged(number, wall, who):
            outline = Path(wall.points)
            middle = outline.at(outline.length / 2)
            change = _wall_change(before.terrain.walls[number], wall, f"at {place(middle)}")
            text = f"{who or 'The referee'} {change}."
            return Line(text, who, marks=(Ring(middle),), kind="event" if who else "ruling")
        case Withdrew(who, how):
            text = f"{who} surrenders." if how == "surrendered" else f"{who} leaves the field."
            return Line(text, who, marks=(Ring(before[who].at),), tone="warning")
        case Lapsed(who, reasons):
            return Line(f"{who}’s order lapses. {' '.join(reasons)}", who, tone="warning")
        case Ended(ending):
            return Line(f"{ending.reason} {ending.result}.", rule="Winning", tone="good")
        case Holding(number, side, rounds):
            objective = before.objectives[number]
            text = f"{side} has held {objective.place} for {counted(rounds, 'round')}."
            text = text if side else f"Nobody holds {objective.place}."
            return Line(text, rule="Winning", marks=(Ring(objective.centre),))
        case Veiled(name, veil):
            deed = {"hidden": "hides", "revealed": "reveals", None: "stops hiding or revealing"}[
                veil
            ]
            thing = name if isinstance(name, str) else f"the {before.terrain.walls[name].label}"
            return Line(f"The referee {deed} {thing}.", rule="The referee", kind="ruling")
        case Surveyed(at):
            text = f"The referee reveals the ground in view of {place(at)}."
            return Line(text, rule="The referee", marks=(Ring(at),), kind="ruling")
        case Adopted(side, planned):
            names = listed(dict.fromkeys(name for _, name, _ in planned))
            return Line(f"{side}: a plan is adopted for {names}.", kind="note")
        case Seated(side, seat):
            orders = f"the “{seat.doctrine}” doctrine" if seat.doctrine else "a player"
            dice = "real dice" if seat.dice == "real" else "the app’s dice"
            return Line(f"{side}: played by {orders}, with {dice}.", kind="note")
        case Habituated(who, _, habit, topic):
            answer = {"always": "always yes", "never": "never", None: "ask each time"}[habit]
            return Line(f"{who}, on {topic}: {answer}.", who, rule="Reactions", kind="note")
    return None


def _wall_change(old: Wall, new: Wall, where: str) -> str:
    thing = f"the {old.label} {where}"
    if new.kind != old.kind:
        return f"makes {thing} a {new.kind}"
    if new.open != old.open:
        return f"{'opens' if new.open else 'shuts'} {thing}"
    return f"makes {thing} {'full height' if new.height is None else yards(new.height) + ' high'}"
