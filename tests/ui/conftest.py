import pytest
from PySide6.QtCore import QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from tabletop.files.opening import open_match
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.ui.app.window import Window
from tabletop.ui.panels.story_tree import Fold

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Player:
    """Works the window with mouse and key events sent to its native window, and counts them."""

    def __init__(self, qtbot, settings):
        self.qtbot, self.settings, self.gestures = qtbot, settings, 0
        self.window = Window(settings)
        self.window.resize(1280, 720)
        self.window.show()
        self.activate()

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def open(self, what, seed=1):
        named = isinstance(what, str)
        match = open_match(what, seed) if named else Match(what, seed)
        self.window.documents.adopt(Session(match), what if named else None)
        self.qtbot.wait(10)
        return match

    @property
    def table(self):
        return self.window.table

    @property
    def session(self):
        return self.model.session

    @property
    def model(self):
        return self.table.model

    @property
    def order(self):
        return self.model.draft.order

    def pixel(self, where):
        view = self.window.view
        at = view.canvas.position[where].at if isinstance(where, str) else where
        return view.viewport().mapTo(self.window, view.frame.to(at).toPoint())

    def point_at(self, where):
        QTest.mouseMove(self.window.windowHandle(), self.pixel(where))

    def click_pixel(self, pixel, button=LEFT):
        self.gestures += 1
        QTest.mouseMove(self.window.windowHandle(), pixel)
        QTest.mouseClick(self.window.windowHandle(), button, NONE, pixel)
        QApplication.processEvents()

    def click(self, where, button=LEFT):
        self.click_pixel(self.pixel(where), button)

    def drag(self, start, end, button=LEFT):
        self.gestures += 1
        handle, first, last = self.window.windowHandle(), self.pixel(start), self.pixel(end)
        QTest.mouseMove(handle, first)
        QTest.mousePress(handle, button, NONE, first)
        for step in (1, 2, 3):
            QTest.mouseMove(handle, first + (last - first) * step / 3)
        QTest.mouseRelease(handle, button, NONE, last)

    def key(self, *names):
        for name in names:
            self.gestures += 1
            *held, last = name.split("+")
            modifiers = NONE
            for each in held:
                modifiers |= getattr(Qt.KeyboardModifier, f"{each}Modifier")
            QTest.keyClick(self.window.windowHandle(), getattr(Qt.Key, f"Key_{last}"), modifiers)
            QApplication.processEvents()

    def button(self, text, within=None):
        QApplication.processEvents()
        buttons = (within or self.window).findChildren(QAbstractButton)
        return next(
            b for b in buttons if b.isVisible() and b.text().split(".  ")[-1].startswith(text)
        )

    def press(self, text, within=None):
        button = self.button(text, within)
        self.gestures += 1
        pixel = button.mapTo(button.window(), button.rect().center())
        QTest.mouseClick(button.window().windowHandle(), LEFT, NONE, pixel)
        QApplication.processEvents()

    def choose(self, *texts):
        """Click through the menu that is open."""
        self.qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None)
        menu = QApplication.activePopupWidget()
        for text in texts:
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text))
            spot, inner = menu.actionGeometry(action).center(), action.menu()
            # A menu ignores a click that the pointer has not travelled to.
            for nudge in range(8):
                QTest.mouseMove(menu.windowHandle(), spot + QPoint(nudge, 0))
            QTest.mouseClick(menu.windowHandle(), LEFT, NONE, spot)
            if menu := inner:
                self.qtbot.waitUntil(menu.isVisible)
        QApplication.processEvents()
        self.activate()

    def right_click(self, where, *texts):
        self.click(where, Qt.MouseButton.RightButton)
        self.choose(*texts)

    def menu(self, title, *texts):
        bar = self.window.menuBar()
        action = next(a for a in bar.actions() if a.text().replace("&", "") == title)
        QTest.mouseClick(bar, LEFT, NONE, bar.actionGeometry(action).center())
        self.choose(*texts)

    def when_asked(self, reply, besides=None):
        """Have `reply` deal with the next modal dialog."""

        def look():
            if (dialog := QApplication.activeModalWidget()) not in (None, besides):
                reply(dialog)
            else:
                QTimer.singleShot(5, look)

        QTimer.singleShot(5, look)

    def log(self):
        """The log's headings, each followed by the lines that are folded in its phase's rows."""
        return [text for row in self.table.log.rows for text in _texts(row)]

    def click_log(self, text):
        """Click the episode that has a line with this text, opening its phase's fold if need be."""
        row = next(r for r in self.table.log.rows if any(text in each for each in _texts(r)))
        if text not in row.text(0) and isinstance(row.source, Fold):
            if not row.isExpanded():
                self._click_row(row)
            under = map(row.child, range(row.childCount()))
            row = next(r for r in under if any(text in each for each in _texts(r)))
        self._click_row(row)
        return row

    def _click_row(self, row):
        log = self.table.log
        log.scrollToItem(row)
        pixel = log.visualItemRect(row).topLeft() + QPoint(30, 6)
        self.click_pixel(log.viewport().mapTo(self.window, pixel))


def _texts(row):
    if isinstance(fold := row.source, Fold):
        return [fold.title, *(line.text for each in fold.episodes for line in each.lines)]
    return [line.text for line in row.lines]


@pytest.fixture(autouse=True)
def no_progress_dialog(monkeypatch):
    """On a busy machine it would appear for small work, and be taken for a question."""
    monkeypatch.setattr("tabletop.ui.common.background.DELAY", 600)


@pytest.fixture
def player(qtbot, tmp_path):
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    settings.setValue("guided", True)
    settings.setValue("speed", 0.0)
    settings.setValue("library", str(tmp_path / "library"))
    player = Player(qtbot, settings)
    yield player
    player.window.hide()
    player.window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def editor(player):
    player.press("Build a scenario")
    player.qtbot.wait(10)
    return player.window.editor
