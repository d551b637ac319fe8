"""Doing long work off the drawing thread, with its progress on show and a Cancel button.

The work must touch no widget. It stops at its next `progress.report` after Cancel.
"""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from tabletop.errors import TabletopError
from tabletop.progress import Cancelled, watched_by
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label

T = TypeVar("T")
DELAY = 0.4
"""Seconds before the dialog shows, so that quick work flashes nothing."""
GLANCE = 0.03
"""Seconds for which a ProgressStrip waits for its work, for the same reason."""


class Job(QObject):
    """One piece of work on a thread of its own. Its signals are emitted on the drawing thread."""

    ticked = Signal()
    ended = Signal()
    _running: ClassVar[set["Job"]] = set()
    _was_collecting: ClassVar[bool] = True

    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(application := QCoreApplication.instance())
        self.latest, self.is_cancelled = ("", 0.0), False
        # The collector runs on whichever thread is busy, and Qt's objects must die on their own.
        if not Job._running:
            Job._was_collecting = gc.isenabled()
            gc.disable()
        Job._running.add(self)
        self._work, pool = work, ThreadPoolExecutor(1)
        self.future = pool.submit(self._run)
        pool.shutdown(wait=False)
        self._timer = self.startTimer(30)
        if application:
            application.aboutToQuit.connect(self.cancel)

    def cancel(self) -> None:
        self.is_cancelled = True

    def has_ended(self, within: float = 0.0) -> bool:
        """Whether the work is over, after waiting for up to so many seconds."""
        if wait([self.future], within).not_done:
            return False
        if self in Job._running:
            self.killTimer(self._timer)
            Job._running.remove(self)
            if Job._was_collecting and not Job._running:
                gc.enable()
            self.deleteLater()
        return True

    def timerEvent(self, event: object) -> None:
        if self.has_ended():
            self.ended.emit()
        else:
            self.ticked.emit()
            gc.collect(1)

    def _run(self) -> Any:
        with watched_by(self._hear):
            return self._work()

    def _hear(self, doing: str, share: float) -> None:
        if self.is_cancelled:
            raise Cancelled
        if doing:
            self.latest = doing, share


def run_in_background(parent: QWidget | None, title: str, work: Callable[[], T]) -> T:
    """What `work` returns or raises, once it has run on another thread. Raises Cancelled.

    Meanwhile the window is painted but takes no input. The work has always ended by the time this
    returns.
    """
    job = Job(work)
    if not job.has_ended(DELAY):
        dialog = ProgressDialog(parent, title, job)
        dialog.exec()
        dialog.deleteLater()
        wait([job.future])
    if job.is_cancelled:
        raise Cancelled
    result: T = job.future.result()
    return result


def _show_share(bar: QProgressBar, share: float) -> None:
    bar.setMaximum(100 if share else 0)
    bar.setValue(round(100 * share))


class ProgressDialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, job: Job) -> None:
        super().__init__(parent)
        self._job = job
        self.setWindowTitle("Tabletop")
        self.setMinimumWidth(text_size() * 28)
        self.doing, self.bar = label(role="dim"), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setAccessibleName(title)
        self.cancel = button("Cancel", self.reject)
        # The Enter that began the work must not also stop it.
        self.cancel.setAutoDefault(False)
        column = QVBoxLayout(self)
        for widget in (label(title, "heading"), self.doing, self.bar):
            column.addWidget(widget)
        column.addWidget(self.cancel, alignment=Qt.AlignmentFlag.AlignRight)
        job.ticked.connect(self._refresh)
        job.ended.connect(self.accept)

    def reject(self) -> None:
        """Ask the work to stop. The dialog stays until it has."""
        self._job.cancel()
        self.cancel.setEnabled(False)

    def _refresh(self) -> None:
        doing, share = ("Stopping…", 0.0) if self._job.is_cancelled else self._job.latest
        self.doing.setText(doing)
        _show_share(self.bar, share)


class ProgressStrip(QWidget):
    """A strip with progress and Cancel, for work during which the window stays live.

    It shows only while it works, and does one thing at a time: starting another drops the last.
    """

    ticked = Signal()
    """Emitted many times a second during the work, for whoever shows its results so far."""
    cancelled = Signal()
    """Emitted when the user presses Cancel."""
    failed = Signal(str)
    """Emitted with the message of a TabletopError that the work raised."""

    def __init__(self) -> None:
        super().__init__()
        self._job: Job | None = None
        self._title = ""
        self._deliver: Callable[[Any], object]
        self.doing, self.bar = label(role="dim", wrap=False), QProgressBar()
        self.doing.setMinimumWidth(1)
        self.bar.setTextVisible(False)
        self.bar.setMaximumSize(text_size() * 12, text_size())
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.doing, 1)
        row.addWidget(self.bar, 1)
        row.addWidget(button("Cancel", self._give_up))
        self.hide()

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, title: str, work: Callable[[], T], deliver: Callable[[T], object]) -> None:
        """Begin some work, and hand its result to `deliver` on the drawing thread."""
        self.cancel()
        self._title, self._deliver = title, deliver
        self._job = job = Job(work)
        self.bar.setAccessibleName(title)
        if job.has_ended(GLANCE):
            self._end()
            return
        job.ticked.connect(self._tick)
        job.ended.connect(self._end)
        self.destroyed.connect(job.cancel)
        self._tick()
        self.show()

    def cancel(self) -> None:
        """Drop the work in hand. Its result is never delivered."""
        if job := self._job:
            job.cancel()
            job.ticked.disconnect(self._tick)
            job.ended.disconnect(self._end)
        self._job = None
        self.hide()

    def _give_up(self) -> None:
        self.cancel()
        self.cancelled.emit()

    def _tick(self) -> None:
        if self._job:
            doing, share = self._job.latest
            self.doing.setText(f"{doing or self._title}…")
            _show_share(self.bar, share)
            self.ticked.emit()

    def _end(self) -> None:
        job, self._job = self._job, None
        self.hide()
        if job and isinstance(fault := job.future.exception(), TabletopError):
            self.failed.emit(str(fault))
        elif job:
            self._deliver(job.future.result())
