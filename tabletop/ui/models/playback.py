"""Showing what has just been resolved, a beat at a time. The game itself is already past it."""

from collections.abc import Iterator

from PySide6.QtCore import QAbstractAnimation, QObject, QTimer, QVariantAnimation, Signal

from tabletop.board.facts import Moved
from tabletop.board.position import AnyPosition
from tabletop.geometry.plane import Point
from tabletop.session.beats import LONGEST, Beat, beats
from tabletop.session.log import Log, LogEntry
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.effects import IMPACT, Burst, Playing, ResultCard
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.system import AnySystem

REACTION_TIME = 500
"""Milliseconds that a person may take to notice that the animation has ended."""


class Playback(QObject):
    stepped = Signal()
    """Emitted when the playback comes to another beat, to a beat's impact, or to its end."""
    progressed = Signal()
    skipped = Signal()

    def __init__(self, system: AnySystem, parent: QObject) -> None:
        super().__init__(parent)
        self.speed = 1.0
        """How fast it plays, as a multiple of normal speed. At 0 nothing is shown."""
        self.told: int | None = None
        """How many of the log's entries have been shown, while it plays."""
        self._system = system
        self._entries: list[LogEntry] = []
        self._offset = self._start = 0
        """Where in the log `_entries` begin, and where those that are new do."""
        self._to_come: Iterator[Beat] = iter(())
        self._beat: Beat | None = None
        self._is_in_flight = False
        """Whether the beat's missile or blow has yet to arrive."""
        self._clock = QVariantAnimation(self)
        self._clock.setStartValue(0.0)
        self._clock.setEndValue(1.0)
        self._clock.valueChanged.connect(self._tick)
        self._clock.finished.connect(self._run_on)
        self._just_ended = QTimer(self, singleShot=True, interval=REACTION_TIME)

    @property
    def is_playing(self) -> bool:
        return self.told is not None

    @property
    def has_just_ended(self) -> bool:
        """Whether it ran out so lately that a press now was probably meant to skip it."""
        return self._just_ended.isActive()

    def play(self, log: Log, start: int) -> None:
        """Play a log from an entry on. A shot that real dice broke off is played again whole."""
        self._just_ended.stop()
        self._offset, self._start = max(0, start - LONGEST), start
        self._entries = log.entries(self._offset)
        every = beats(self._system, self._entries)
        self._to_come = (beat for beat in every if self._offset + beat.last >= start)
        self._next()

    def skip(self) -> None:
        if self.is_playing:
            self._to_come = iter(())
            self._next()
            self.skipped.emit()

    def position(self) -> AnyPosition:
        assert self._beat
        entry = self._entries[self._beat.first]
        if isinstance(fact := entry.fact, Moved) and fact.who in entry.before.figures:
            return entry.before.changed(fact.who, at=fact.path.at(fact.path.length * self._share))
        if not self._is_in_flight:
            return self._entries[self._beat.last].after
        # A shooter may be seen only by its flash, and a victim must stand until it is struck.
        return entry.before if self._beat.line.who in entry.before.figures else entry.after

    @property
    def line(self) -> Line | None:
        return self._beat.line if self._beat else None

    @property
    def spots(self) -> list[Point]:
        """Where the beat's cards and bursts are, for a view to keep in sight."""
        effects = self._beat.effects if self._beat else ()
        return [each.at for each in effects if isinstance(each, ResultCard | Burst)]

    def marks(self) -> list[Mark]:
        if (beat := self._beat) is None:
            return []
        return [Playing(beat.effects, self._age)] if beat.effects else list(beat.line.marks)

    @property
    def _share(self) -> float:
        return self._clock.currentTime() / self._clock.duration()

    @property
    def _age(self) -> float:
        return self._share * self._beat.seconds if self._beat else 0

    def _tick(self) -> None:
        is_running = self._clock.state() == QAbstractAnimation.State.Running
        if is_running and self._beat and self._is_in_flight and self._age >= IMPACT:
            self._is_in_flight, self.told = False, self._offset + self._beat.last + 1
            self.stepped.emit()
        elif is_running:
            self.progressed.emit()

    def _run_on(self) -> None:
        self._next()
        if not self.is_playing:
            self._just_ended.start()

    def _next(self) -> None:
        if self._clock.state() != QAbstractAnimation.State.Stopped:
            self._clock.stop()
        self._beat = beat = next(self._to_come, None) if self.speed else None
        self.told = None
        if beat:
            self._is_in_flight = bool(beat.effects)
            self.told = max(self._start, self._offset + beat.first + (not beat.effects))
            self._clock.setDuration(max(1, round(1000 * beat.seconds / self.speed)))
            self._clock.start()
        self.stepped.emit()
