"""What Windows and macOS do differently, with their events simulated."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QNativeGestureEvent,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QApplication

from tabletop.ui.app.manual import Manual
from tabletop.ui.common import theme
from tabletop.ui.table.sides import SidesDialog
from tests.ui.conftest import NONE
from tests.ui.test_plan import Planning, yard
from tests.ui.test_report_dialog import opened
from tests.ui.test_shared_screen import open_players

AT, CTRL = QPointF(300, 200), Qt.KeyboardModifier.ControlModifier


def scroll(widget, pixels, angle, phase=Qt.ScrollPhase.NoScrollPhase, keys=NONE):
    event = QWheelEvent(AT, AT, pixels, angle, Qt.MouseButton.NoButton, keys, phase, False)
    QApplication.sendEvent(widget, event)


@pytest.fixture
def view(player):
    player.open(yard())
    return player.table.view


def test_two_fingers_on_a_trackpad_pan(view):
    scale, spot = view.frame.scale, view.frame.to((5, 5))
    scroll(view.viewport(), QPoint(30, -20), QPoint(60, -40), Qt.ScrollPhase.ScrollUpdate)
    assert (view.frame.scale, view.frame.to((5, 5)) - spot) == (scale, QPointF(30, -20))


@pytest.mark.parametrize(
    "sent",
    [{}, {"keys": CTRL}, {"keys": CTRL, "phase": Qt.ScrollPhase.ScrollUpdate}],
    ids=["a Mac's wheel", "a pinch on Windows", "Ctrl and two fingers"],
)
def test_a_wheel_zooms_even_with_a_delta_in_pixels(view, sent):
    scale = view.frame.scale
    scroll(view.viewport(), QPoint(0, 20), QPoint(0, 120), **sent)
    assert view.frame.scale > scale


def test_a_pinch_zooms_about_the_pointer(view):
    scale, ground = view.frame.scale, view.pointer(AT).at
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(kind, device, 2, AT, AT, AT, 0.25, QPointF())
    QApplication.sendEvent(view.viewport(), pinch)
    assert view.frame.scale == pytest.approx(scale * 1.25)
    assert view.pointer(AT).at == pytest.approx(ground, abs=0.05)


def test_other_windows_keep_bare_keys_from_the_menu_bar(player, view):
    """macOS offers a key to the focused widget in this way before the menu bar has it."""

    def keeps(widget, key, modifiers=NONE):
        offer = QKeyEvent(QEvent.Type.ShortcutOverride, key, modifiers)
        offer.ignore()
        QApplication.sendEvent(widget, offer)
        return offer.isAccepted()

    players, setup = open_players(player)
    player.window.read("playing")
    player.table.choose_sides()
    manual, sides = player.window.findChild(Manual), player.window.findChild(SidesDialog)
    for widget in (manual.text, manual.contents, players.view, setup.mode, sides):
        assert all(keeps(widget, key) for key in (Qt.Key.Key_E, Qt.Key.Key_Return))
        assert not keeps(widget, Qt.Key.Key_S, CTRL)
    assert not keeps(view, Qt.Key.Key_E)


def test_true_scale_follows_the_window_to_another_screen(player, view, monkeypatch):
    class Television:
        def size(self):
            return QSize(1600, 1200)

    players, setup = open_players(player)
    setup.diagonal.setValue(40)
    setup.mode.setCurrentText("Stays locked, at true scale")
    monkeypatch.setattr(players, "screen", Television)
    players.window().windowHandle().screenChanged.emit(QGuiApplication.primaryScreen())
    assert players.view.frame.scale == pytest.approx(2000 / 40)


def test_the_players_window_has_no_owner_to_be_minimised_with(player, view):
    players, setup = open_players(player)
    assert players.window().windowHandle().transientParent() is None
    player.press("Close it", setup)
    setup.show()
    player.press("Full screen", setup)
    player.window.showMinimized()
    assert players.isVisible() and players.window().windowHandle().transientParent() is None
    assert not players.window().testAttribute(Qt.WidgetAttribute.WA_QuitOnClose)


def test_an_icon_has_the_colour_of_the_text(player):
    image = theme.icon(player.window, "square").pixmap(24).toImage()
    assert image.pixelColor(12, 12).name() == theme.theme_of(player.window).text
    assert image.pixelColor(0, 0).alpha() == 0


def test_the_window_follows_a_change_of_the_systems_colours(player, view, monkeypatch):
    hints = QGuiApplication.styleHints()
    for scheme, wanted in (Qt.ColorScheme.Light, theme.LIGHT), (Qt.ColorScheme.Dark, theme.DARK):
        monkeypatch.setattr(type(hints), "colorScheme", lambda _, scheme=scheme: scheme)
        hints.colorSchemeChanged.emit(scheme)
        assert theme.theme_of(player.window) is wanted


@pytest.mark.parametrize(("takes_size", "words"), [(True, "margins"), (False, "does not take")])
def test_a_layout_that_the_printer_refuses_is_reported(player, monkeypatch, takes_size, words):
    class Fussy(QPrinter):
        def setPageLayout(self, layout):
            return False

        def setPageSize(self, size):
            return takes_size and super().setPageSize(size)

    monkeypatch.setattr("tabletop.ui.report_dialog.QPrinter", Fussy)
    player.open(yard())
    dialog = opened(player)
    assert dialog.note.isVisible() and words in dialog.note.text()
    dialog.close()


def test_a_plan_has_the_platforms_keys_for_redo(player, view):
    actions = Planning(player).window.findChildren(QAction)
    redo = next(action for action in actions if action.text() == "Redo")
    assert redo.shortcuts() == QKeySequence.keyBindings(QKeySequence.StandardKey.Redo)
