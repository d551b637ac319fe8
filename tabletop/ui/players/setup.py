"""The referee's controls for the players' window."""

import math

from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox, QFormLayout, QHBoxLayout, QWidget

from tabletop.geometry.plane import Point
from tabletop.ui.canvas.view import CanvasView
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.widgets import button, label
from tabletop.ui.models.table_model import TableModel
from tabletop.ui.players.window import PlayerWindow

FOLLOWS, LOCKED, TRUE_SCALE = range(3)


class PlayerSetup(QDialog):
    def __init__(
        self,
        table: TableModel,
        players: PlayerWindow,
        mine: CanvasView,
        settings: QSettings,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Players’ window")
        keep_bare_keys(self)
        self._players, self._mine, self._settings = players, mine, settings
        self._key = f"players/views/{table.view.title.encode().hex()[:200]}"
        self.screens, self.side, self.mode = QComboBox(), QComboBox(), QComboBox()
        self.screens.addItems(
            [f"{n}: {s.name()}" for n, s in enumerate(QGuiApplication.screens(), 1)]
        )
        self.screens.setCurrentIndex(self.screens.count() - 1)
        self.side.addItems(table.true_position.sides)
        self.side.setCurrentText(players.model.viewer.side or "")
        self.mode.addItems(["Follows the action", "Stays locked", "Stays locked, at true scale"])
        self.diagonal = self._inches("players/diagonal", 43, (5, 400))
        self.yard = self._inches("players/yard", 1, (0.1, 4))
        buttons = QHBoxLayout()
        for text, act in (
            ("Full screen", self._fill),
            ("Centre it on my view", self._recentre),
            ("Close it", self._close),
        ):
            buttons.addWidget(button(text, act))
        form = QFormLayout(self)
        form.addRow("Screen", self.screens)
        form.addRow("In fog, it shows", self.side)
        form.addRow("The map", self.mode)
        form.addRow("The screen’s diagonal", self.diagonal)
        form.addRow("A yard is", self.yard)
        form.addRow(
            label("A locked view is remembered for this scenario. Esc leaves full screen.", "dim")
        )
        form.addRow(buttons)
        self.side.currentTextChanged.connect(table.show_players)
        self.mode.currentIndexChanged.connect(self._apply)
        players.windowHandle().screenChanged.connect(self._apply)
        self._apply()

    def showEvent(self, event: QShowEvent) -> None:
        self._players.show()

    def _inches(self, key: str, default: float, limits: tuple[float, float]) -> QDoubleSpinBox:
        box = QDoubleSpinBox(suffix=" inches")
        box.setKeyboardTracking(False)
        box.setRange(*limits)
        box.setValue(float(str(self._settings.value(key, default))))
        box.valueChanged.connect(lambda value: self._settings.setValue(key, value))
        box.valueChanged.connect(self._apply)
        return box

    def _my_view(self) -> tuple[Point, float]:
        frame = self._mine.frame
        return self._mine.pointer(frame.rect.center()).at, frame.scale

    def _remembered(self) -> tuple[Point, float]:
        if not self._settings.contains(self._key):
            self._remember()
        x, y, scale = map(float, str(self._settings.value(self._key)).split())
        return (x, y), scale

    def _remember(self) -> None:
        (x, y), scale = self._my_view()
        self._settings.setValue(self._key, f"{x!r} {y!r} {scale!r}")

    def _apply(self) -> None:
        mode = self.mode.currentIndex()
        for box in (self.diagonal, self.yard):
            box.setEnabled(mode == TRUE_SCALE)
        if mode == FOLLOWS:
            self._players.follow()
            return
        centre, scale = self._remembered()
        if mode == TRUE_SCALE:
            # Qt's own pixels, in which the scale factor is already allowed for.
            size = self._players.screen().size()
            scale = (
                math.hypot(size.width(), size.height()) / self.diagonal.value() * self.yard.value()
            )
        self._players.lock(centre, scale)

    def _recentre(self) -> None:
        self._remember()
        self.mode.setCurrentIndex(max(LOCKED, self.mode.currentIndex()))
        self._apply()

    def _fill(self) -> None:
        screens = QGuiApplication.screens()
        screen = screens[min(self.screens.currentIndex(), len(screens) - 1)]
        self._players.setScreen(screen)
        self._players.move(screen.geometry().topLeft())
        self._players.showFullScreen()
        self._apply()

    def _close(self) -> None:
        self._players.hide()
        self.hide()
