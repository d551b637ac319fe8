"""Doing long work off the drawing thread, with its progress on show and a Cancel button."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QVBoxLayout, QWidget

from tabletop.progress import Cancelled, watched_by
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label

T = TypeVar("T")
DELAY = 0.4
"""Seconds before the dialog shows, so that quick work flashes nothing."""


def run_in_background(parent: QWidget | None, title: str, work: Callable[[], T]) -> T:
    """What `work` returns or raises, once it has run on another thread. Raises Cancelled.

    Meanwhile the window is painted but takes no input. The work must touch no widget. It stops at
    its next `progress.report` after Cancel, and has always ended by the time this returns.
    """
    task = _Task(title)
    # The collector runs on whichever thread is busy, and Qt's objects must die on their own.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(task.run, work)
            if wait([future], DELAY).not_done:
                dialog = ProgressDialog(parent, task, future)
                dialog.exec()
                dialog.deleteLater()
    finally:
        if was_collecting:
            gc.enable()
    if task.is_cancelled:
        raise Cancelled
    return future.result()


class _Task:
    """What the two threads share: the work's latest report, and whether it should stop."""

    def __init__(self, title: str) -> None:
        self.title, self.latest, self.is_cancelled = title, ("", 0.0), False

    def run(self, work: Callable[[], T]) -> T:
        with watched_by(self._hear):
            return work()

    def _hear(self, doing: str, share: float) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.latest = doing, share


class ProgressDialog(QDialog):
    def __init__(self, parent: QWidget | None, task: _Task, future: Future[Any]) -> None:
        super().__init__(parent)
        self._task, self._future = task, future
        self.setWindowTitle("Tabletop")
        self.setMinimumWidth(text_size() * 28)
        self.doing, self.bar = label(role="dim"), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setAccessibleName(task.title)
        self.cancel = button("Cancel", self.reject)
        # The Enter that began the work must not also stop it.
        self.cancel.setAutoDefault(False)
        column = QVBoxLayout(self)
        for widget in (label(task.title, "heading"), self.doing, self.bar):
            column.addWidget(widget)
        column.addWidget(self.cancel, alignment=Qt.AlignmentFlag.AlignRight)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._refresh)
        self._timer.start(50)

    def reject(self) -> None:
        """Ask the work to stop. The dialog stays until it has."""
        self._task.is_cancelled = True
        self.cancel.setEnabled(False)

    def _refresh(self) -> None:
        if self._future.done():
            self._timer.stop()
            self.accept()
            return
        doing, share = ("Stopping…", 0.0) if self._task.is_cancelled else self._task.latest
        self.doing.setText(doing)
        self.bar.setMaximum(100 if share else 0)
        self.bar.setValue(round(100 * share))
        gc.collect(1)
