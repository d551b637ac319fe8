"""Keeping the players' window up from one page to the next, and from one sitting to the next."""

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings
from PySide6.QtWidgets import QWidget

from tabletop.ui.players.setup import PlayerSetup, key_for
from tabletop.ui.players.window import PlayerTable, PlayerWindow
from tabletop.ui.table.page import TablePage

GEOMETRY = "players/geometry"


class SecondScreen(QObject):
    """Owns the players' window. It remembers, by a scenario's title, whether that was left open."""

    def __init__(self, main: QWidget, settings: QSettings) -> None:
        super().__init__(main)
        self._main, self._settings = main, settings
        self._page: TablePage | None = None
        self._setup: PlayerSetup | None = None
        self._key = ""
        self.window = PlayerWindow(main)
        if isinstance(geometry := settings.value(GEOMETRY), QByteArray):
            self.window.restoreGeometry(geometry)
        self.window.shown.connect(self._shown)
        self.window.closed.connect(self._closed)
        self.window.installEventFilter(self)

    def lay(self, page: TablePage) -> None:
        """Go on to another game, and show it if the window is up or was left open on it."""
        self.wait()
        self._page, self._key = page, key_for("open", page.model.view.title)
        if self.window.isVisible() or self._settings.value(self._key, False, bool):
            self.show()

    def wait(self) -> None:
        """Leave the game, and keep the window as it is."""
        self._page = self._setup = None
        self.window.wait()

    def put_away(self) -> None:
        """Leave the game and hide the window, until that game is taken up again."""
        self.wait()
        self.window.hide()

    def show(self) -> PlayerTable:
        """The players' table, with the window opened if need be."""
        page = self._page
        assert page is not None
        self._settings.setValue(self._key, True)
        if (table := self.window.table) is None:
            self.window.show()
            page.model.show_players(
                str(self._settings.value(key_for("side", page.model.view.title), ""))
            )
            page.model.use_second_screen(True)
            table = self.window.lay(page.model.players, page.backdrop)
            self._setup = PlayerSetup(page.model, table, page.view, self._settings, page)
        self.window.show()
        return table

    def set_up(self) -> None:
        """Open the window, and the referee's controls for it."""
        self.show()
        assert self._setup is not None
        self._setup.show()

    def _shown(self, is_shown: bool) -> None:
        if self._page and self.window.table:
            self._page.model.use_second_screen(is_shown)

    def _closed(self) -> None:
        # Quitting closes it too, once the main window has gone.
        if self._main.isVisible():
            self._settings.remove(self._key)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.WindowStateChange):
            self._settings.setValue(GEOMETRY, self.window.saveGeometry())
        return False
