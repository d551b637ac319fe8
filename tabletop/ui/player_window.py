"""A window for the players, on a second screen. It shows their view, and changes nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from tabletop.drawing.backdrop import Backdrop
from tabletop.engine.run import Question
from tabletop.geometry.plane import Point
from tabletop.session.log import Log
from tabletop.ui.canvas_view import Tool
from tabletop.ui.log_panel import LogPanel
from tabletop.ui.map_view import MapView
from tabletop.ui.session import Session
from tabletop.ui.strip import Strip
from tabletop.ui.theme import text_size


class Onlooker(Session):
    """Follows the table's session, with a view of its own."""

    def __init__(self, table: Session, parent: QWidget) -> None:
        self._table = table
        self.side: str | None = None
        """Whose view is shown in fog. None is the first side that has players."""
        self._told = 0
        super().__init__(table.match, parent)
        table.resolved.connect(self._play_back)
        table.changed.connect(self._keep_up)
        table.drafted.connect(self._mirror)

    def _begin(self) -> None:
        self._refresh()

    @property
    def log(self) -> Log:
        return self.match.log_for(self.viewer) if self.viewer else self.match.open_log

    @property
    def question(self) -> Question | None:
        question = super().question
        return question if question and self._is_ours(question.who) else None

    def look_as(self, side: str | None) -> None:
        self.side = side
        self.playback.skip()
        self._refresh()

    def _is_ours(self, name: str) -> bool:
        figure = self.log.position().figures.get(name)
        return figure is not None and self.viewer in (None, figure.side)

    def _play_back(self) -> None:
        self.playback.speed = self._table.playback.speed
        self.playback.play(self.log, self._told)

    def _keep_up(self) -> None:
        """Its playback may run on after the table's, until the game next changes."""
        if self._cursor != self.match.journal.cursor:
            self.playback.skip()
            self._refresh()

    def _mirror(self) -> None:
        """An order is shown as it is drafted, but only to its own side, and by what that knows."""
        draft = self._table.draft
        is_shown = draft and not self.playback.is_playing and self._is_ours(draft.figure)
        is_aimed_at_secret = draft and draft.order.target not in (None, *self.known.figures)
        self.pointed_at = self._table.pointed_at
        self.redraft(
            draft.on(self.known) if draft and is_shown and not is_aimed_at_secret else None
        )

    def _refresh(self) -> None:
        state = self.match.state
        played = (side for side in state.sides if not state.seats[side].doctrine)
        self.viewer = (self.side or next(played, state.sides[0])) if state.rules.fog else None
        self._cursor, self._told = self.match.journal.cursor, self.log.count
        self.draft = self.preview = None
        self.changed.emit()
        self._mirror()


class PlayerWindow(QWidget):
    def __init__(self, table: Session, backdrop: Backdrop | None, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Tabletop: the players’ window")
        self._table = table
        self.session = Onlooker(table, self)
        self.strip, self.view = Strip(self.session), MapView(self.session, backdrop)
        self.log = LogPanel(self.session)
        self.view.take(Tool())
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
        self.show()

    def follow(self) -> None:
        self._locked, self.view.is_locked = None, False
        self.view.fit_figures()

    def lock(self, centre: Point, scale: float) -> None:
        """`scale` is in pixels to the yard."""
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
        # With a screen for the players, the other is the referee's.
        self._table.referee(sees_all=True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._table.referee(sees_all=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.showNormal()
