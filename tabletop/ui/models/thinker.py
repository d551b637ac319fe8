"""Working out the tactician's orders off the drawing thread, one figure at a time."""

from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from tabletop.session.session import Session
from tabletop.ui.common.background import Job

POLL_MS = 10


class Thinker(QObject):
    """Gives the orders that a session waits for. It stops when its parent is deleted."""

    gave_order = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._work: tuple[int, Future[Any]] | None = None
        """The revision that is being thought about, and the order to come."""
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._look)

    def wake(self) -> None:
        """Start on the order that the session waits for, if there is one."""
        if self._session.is_thinking and not self._work:
            self._work = self._session.revision, Job(self._session.thought()).future
            self._timer.start()

    def _look(self) -> None:
        # Behind a dialog the game keeps still, since the dialog may be saving or printing it.
        if not self._work or not self._work[1].done() or QApplication.activeModalWidget():
            return
        (revision, order), self._work = self._work, None
        self._timer.stop()
        if revision == self._session.revision:
            self._session.conclude(order.result)
            self.gave_order.emit()
        self.wake()
