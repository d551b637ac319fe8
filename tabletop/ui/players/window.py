"""A window for the players, on a second screen. It shows their view, and changes nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from tabletop.drawing.backdrop import Backdrop
from tabletop.geometry.plane import Point
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.theme import text_size
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.panels.log import LogPanel
from tabletop.ui.panels.strip import Strip
from tabletop.ui.table.map_view import FollowingView
from tabletop.ui.table.speech import Speech


class PlayerWindow(QWidget):
    shown = Signal(bool)
    """Emitted with True when the window opens, and with False when it closes."""

    def __init__(self, model: ViewModel, backdrop: Backdrop | None, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Tabletop: the players’ window")
        keep_bare_keys(self)
        self.model = model
        self.strip, self.view = Strip(model), FollowingView(model, backdrop)
        self.log, self.speech = LogPanel(model), Speech(model, self.view)
        self.view.map_scene.shades_unseen = False
        self.view.map_scene.refresh()
        self.log.setStyleSheet(
            f"QTreeWidget {{ font-size: {round(text_size() * 1.5)}px; border: none; }}"
        )
        self.log.setFixedWidth(text_size() * 30)
        self._locked: tuple[Point, float] | None = None
        row = QHBoxLayout()
        row.addWidget(self.view, 1)
        row.addWidget(self.log)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 4, 4)
        column.addWidget(self.strip)
        column.addLayout(row, 1)
        self.view.viewport().installEventFilter(self)
        self.resize(1280, 720)
        # It has no owner, so it would otherwise keep the app running.
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)

    def follow(self) -> None:
        self._locked, self.view.is_locked = None, False
        self.view.fit_figures()

    def lock(self, centre: Point, scale: float) -> None:
        """Lock the map at a centre and a scale, in pixels to the yard."""
        self._locked = centre, scale
        self.view.hold(centre, scale)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._locked:
            QTimer.singleShot(0, self, self._lock_again)
        return False

    def _lock_again(self) -> None:
        if self._locked:
            self.lock(*self._locked)

    def showEvent(self, event: QShowEvent) -> None:
        # A window that has an owner is minimised with it.
        self.windowHandle().setTransientParent(None)  # type: ignore[arg-type]
        if not event.spontaneous():
            self.shown.emit(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.shown.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.showNormal()
