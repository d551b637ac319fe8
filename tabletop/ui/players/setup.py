"""The referee's controls for the players' window."""

import math

from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox, QFormLayout, QHBoxLayout, QWidget

from tabletop.geometry.plane import Point
from tabletop.ui.canvas.view import CanvasView
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.widgets import button, label
from tabletop.ui.models.table_model import TableModel
from tabletop.ui.players.window import PlayerTable

FOLLOWS, LOCKED, TRUE_SCALE = range(3)


def key_for(setting: str, title: str) -> str:
    """The key under which something is remembered for the scenario of a title."""
    return f"players/{setting}/{title.encode().hex()[:200]}"


class PlayerSetup(QDialog):
    def __init__(
        self,
        table: TableModel,
        players: PlayerTable,
        mine: CanvasView,
        settings: QSettings,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Players’ window")
        keep_bare_keys(self)
        self._players, self._mine, self._settings = players, mine, settings
        self._key = key_for("views", table.view.title)
        self.screens, self.side, self.mode = QComboBox(), QComboBox(), QComboBox()
        self.screens.addItems(
            [f"{n}: {s.name()}" for n, s in enumerate(QGuiApplication.screens(), 1)]
        )
        self.screens.setCurrentIndex(self.screens.count() - 1)
        self.side.addItems(table.true_position.sides)
        self.side.setCurrentText(players.model.viewer.side or "")
        self.mode.addItems(["Follows the action", "Stays locked", "Stays locked, at true scale"])
        side, mode = (key_for(each, table.view.title) for each in ("side", "mode"))
        self.mode.setCurrentIndex(int(str(settings.value(mode, FOLLOWS))))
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
        form.addRow(label("These are remembered for this scenario. Esc leaves full screen.", "dim"))
        form.addRow(buttons)
        self.side.currentTextChanged.connect(table.show_players)
        self.mode.currentIndexChanged.connect(self._apply)
        self.side.currentTextChanged.connect(lambda name: settings.setValue(side, name))
        self.mode.currentIndexChanged.connect(lambda number: settings.setValue(mode, number))
        players.window().windowHandle().screenChanged.connect(self._apply)
        self._apply()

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
        window = self._players.window()
        window.setScreen(screen)
        window.move(screen.geometry().topLeft())
        window.showFullScreen()
        self._apply()

    def _close(self) -> None:
        self._players.window().close()
        self.hide()
