"""A window for the players, on a second screen. It shows their view, and changes nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from tabletop.drawing.backdrop import Backdrop
from tabletop.geometry.plane import Point
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import clear, label
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.panels.strip import Strip
from tabletop.ui.players.panel import PlayerPanel
from tabletop.ui.table.map_view import FollowingView
from tabletop.ui.table.speech import Speech

LINES_DOWN = 60
"""The window's height in letters of the map, so that names can be read across a room."""


class PlayerTable(QWidget):
    """One game as the players see it."""

    def __init__(self, model: ViewModel, backdrop: Backdrop | None) -> None:
        super().__init__()
        self.model = model
        self.strip, self.view = Strip(model), FollowingView(model, backdrop)
        self.panel, self.speech = PlayerPanel(model), Speech(model, self.view)
        self.strip.title.hide()
        self.view.map_scene.shades_unseen = False
        self.view.map_scene.refresh()
        self._locked: tuple[Point, float] | None = None
        column = QVBoxLayout()
        column.addWidget(self.strip)
        column.addWidget(self.view, 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addLayout(column, 1)
        row.addWidget(self.panel)
        self.view.viewport().installEventFilter(self)

    def follow(self) -> None:
        self._locked, self.view.is_locked = None, False
        self.view.fit_figures()

    def lock(self, centre: Point, scale: float) -> None:
        """Lock the map at a centre and a scale, in pixels to the yard."""
        self._locked = centre, scale
        self.view.hold(centre, scale)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.panel.fit(self.width(), self.height())
        self.view.map_scene.least_text = text = min(self.width(), self.height()) // LINES_DOWN
        self.strip.cards.enlarge(text)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._locked:
            QTimer.singleShot(0, self, self._lock_again)
        return False

    def _lock_again(self) -> None:
        if self._locked:
            self.lock(*self._locked)


class PlayerWindow(QWidget):
    """The window itself. It outlasts a game, so that it keeps its place while one is edited."""

    shown = Signal(bool)
    """Emitted with True when the window opens, and with False when it is hidden."""
    closed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Tabletop: the players’ window")
        keep_bare_keys(self)
        self.table: PlayerTable | None = None
        self._box = QVBoxLayout(self)
        self._box.setContentsMargins(6, 6, 6, 6)
        self.resize(1280, 720)
        # It has no owner, so it would otherwise keep the app running.
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)

    def lay(self, model: ViewModel, backdrop: Backdrop | None) -> PlayerTable:
        """Show a game."""
        clear(self._box)
        self.table = PlayerTable(model, backdrop)
        self._box.addWidget(self.table)
        self.table.show()
        self._box.activate()
        return self.table

    def wait(self) -> None:
        """Show no game, since a scenario that is being edited is all the referee's secret."""
        clear(self._box)
        self.table, words = None, label("The referee is setting the table", "dim")
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words.setStyleSheet(f"font-size: {text_size() * 3}px;")
        self._box.addWidget(words)

    def showEvent(self, event: QShowEvent) -> None:
        # A window that has an owner is minimised with it.
        self.windowHandle().setTransientParent(None)  # type: ignore[arg-type]
        if not event.spontaneous():
            self.shown.emit(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.shown.emit(False)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.showNormal()
