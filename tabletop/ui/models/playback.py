"""Showing what has just been resolved, a fact at a time. The game itself is already past it."""

from dataclasses import replace

from PySide6.QtCore import QAbstractAnimation, QObject, QTimer, QVariantAnimation, Signal

from tabletop.board.facts import Moved
from tabletop.board.position import AnyPosition
from tabletop.geometry.plane import between
from tabletop.session.log import Log, LogEntry
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Mark, Ray

YARDS_A_SECOND = 11
REACTION_TIME = 500
"""Milliseconds that a person may take to notice that the animation has ended."""


class Playback(QObject):
    stepped = Signal()
    """Emitted when the playback comes to another fact, or to its end."""
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.speed = 1.0
        """How fast it plays, as a multiple of normal speed. At 0 nothing is shown."""
        self.told: int | None = None
        """How many of the log's entries have been shown, while it plays."""
        self._entries: list[LogEntry] = []
        self._start = 0
        self._clock = QVariantAnimation(self)
        self._clock.setStartValue(0.0)
        self._clock.setEndValue(1.0)
        self._clock.valueChanged.connect(self.progressed)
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
        self._just_ended.stop()
        self._entries, self._start, self.told = log.entries(start), start, start
        self._next()

    def skip(self) -> None:
        if self.is_playing:
            self._entries = []
            self._next()

    def position(self) -> AnyPosition:
        entry = self._entry
        if not isinstance(fact := entry.fact, Moved) or fact.who not in entry.before.figures:
            return entry.after
        return entry.before.changed(fact.who, at=fact.path.at(fact.path.length * self._share))

    @property
    def line(self) -> Line | None:
        return self._entry.line if self.is_playing else None

    def marks(self) -> list[Mark]:
        line, flown = self.line, min(1.0, self._share * 3)
        return [
            replace(mark, end=between(mark.start, mark.end, flown))
            if isinstance(mark, Ray)
            else mark
            for mark in (line.marks if line else ())
        ]

    @property
    def _entry(self) -> LogEntry:
        return self._entries[(self.told or 0) - self._start - 1]

    @property
    def _share(self) -> float:
        return self._clock.currentTime() / self._clock.duration()

    def _run_on(self) -> None:
        self._next()
        if not self.is_playing:
            self._just_ended.start()

    def _next(self) -> None:
        if self._clock.state() != QAbstractAnimation.State.Stopped:
            self._clock.stop()
        later = enumerate(self._entries[(told := self.told or 0) - self._start :], told + 1)
        shown = (n for n, t in later if t.line and t.line.marks and t.line.kind != "order")
        self.told = next(shown, None) if self.speed else None
        if self.told is not None:
            fact = self._entry.fact
            seconds = (
                min(1.5, 0.2 + fact.path.length / YARDS_A_SECOND)
                if isinstance(fact, Moved)
                else 0.8
            )
            self._clock.setDuration(max(1, round(1000 * seconds / self.speed)))
            self._clock.start()
        self.stepped.emit()
