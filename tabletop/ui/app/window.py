"""The main window: its menus, its preferences, and the page that it shows."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QByteArray, QSettings, QSize, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMenu

from tabletop.errors import TabletopError
from tabletop.ui.app.documents import Documents
from tabletop.ui.app.manual import Manual
from tabletop.ui.app.menus import AUTOSAVES, MENUS, RECENT, MenuItem
from tabletop.ui.app.welcome import Welcome
from tabletop.ui.common.keys import with_shortcut
from tabletop.ui.common.theme import apply_theme, icon
from tabletop.ui.common.widgets import entry

if TYPE_CHECKING:
    from tabletop.board.scenario import AnyScenario
    from tabletop.files.scenarios.examples import Example
    from tabletop.ui.canvas.view import CanvasView
    from tabletop.ui.editor.document import Document
    from tabletop.ui.editor.page import EditorPage
    from tabletop.ui.models.table_model import TableModel
    from tabletop.ui.players.screen import SecondScreen
    from tabletop.ui.players.window import PlayerTable
    from tabletop.ui.table.page import TablePage


PREFERENCES: dict[str, Any] = {
    "scheme": "system",
    "text": 13,
    "speed": 1.0,
    "shade": True,
    "plain": False,
    "guided": False,
}
RAIL = [
    "cursor-default",
    "ruler",
    "gavel",
    "map-marker-path",
    "account-multiple",
    "fit-to-screen",
    "undo",
    "redo",
    "content-save",
    "printer",
]
MOST_WARNINGS = 5


class Window(QMainWindow):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        self._screen: SecondScreen | None = None
        self.documents: Documents = Documents(self, settings)
        self.documents.opened.connect(self._lay_table)
        self.documents.editing.connect(self._lay_editor)
        self.documents.saved.connect(self._update_menus)
        self._actions: dict[MenuItem, QAction] = {}
        self._build_menus()
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1440, 900)))
        if isinstance(geometry := settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self._restyle()
        self.welcome()

    @property
    def table(self) -> TablePage:
        return cast("TablePage", self.centralWidget())

    @property
    def editor(self) -> EditorPage:
        return cast("EditorPage", self.centralWidget())

    @property
    def view(self) -> CanvasView:
        return self.table.view if self.documents.session else self.editor.view

    @property
    def history(self) -> TableModel | Document | None:
        return self.table.model if self.documents.session else self.documents.document

    def preference(self, name: str) -> Any:
        default = PREFERENCES[name]
        return self._settings.value(name, default, type(default))

    def prefer(self, name: str, value: object) -> None:
        self._settings.setValue(name, value)
        self._restyle()

    def welcome(self) -> None:
        if not self.documents.close():
            return
        if self._screen:
            self._screen.put_away()
        page = Welcome(self.documents.recent, self.documents.recovery)
        page.started.connect(self.start)
        page.chosen.connect(self.documents.open)
        page.browse.connect(self.documents.browse)
        page.build.connect(self.documents.new_scenario)
        self.setCentralWidget(page)
        self.documents.notices.show_latest()
        self._update_menus()

    def start(self, example: Example) -> None:
        """Ask how an example is to be played, and then open it."""
        from tabletop.files.opening import open_session
        from tabletop.session.session import Session
        from tabletop.ui.app.start import StartDialog

        def begin(scenario: AnyScenario) -> None:
            self.documents.adopt(Session.of(scenario), example.name)

        dialog = StartDialog(example, open_session(example.name).scenario, self)
        dialog.chosen.connect(begin)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def report(self) -> None:
        from tabletop.ui.report_dialog import ReportDialog

        try:
            dialog = ReportDialog(self.table.model.session, self, self.table.model.viewer.side)
        except TabletopError as fault:
            self.table.notice.tell(str(fault))
            return
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def next_game(self) -> None:
        from tabletop.ui.app.next_game import NextGameDialog

        model = self.table.model
        dialog = NextGameDialog(model.system, model.true_position, self)
        dialog.chosen.connect(self.documents.go_on_to, Qt.ConnectionType.QueuedConnection)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def replay(self) -> None:
        from tabletop.ui.replay.dialog import ReplayDialog

        dialog = ReplayDialog(self.table.model, self.table.backdrop, self)
        dialog.rewind_wanted.connect(self.table.model.send)
        dialog.rule_wanted.connect(self.table.log.rule_wanted)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def plan(self) -> None:
        from tabletop.ui.plan.window import PlanWindow

        dialog = PlanWindow(self.table.model, self.table.backdrop, self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.adopted.connect(self.table.notice.tell)
        dialog.open()

    def show_players(self) -> PlayerTable:
        """The table in the players' window, which is opened if need be."""
        return self._second_screen().show()

    def set_up_players(self) -> None:
        self._second_screen().set_up()

    def _second_screen(self) -> SecondScreen:
        from tabletop.ui.players.screen import SecondScreen

        self._screen = self._screen or SecondScreen(self, self._settings)
        return self._screen

    def read(self, page: str, heading: str = "") -> None:
        manual = self.findChild(Manual) or Manual(self)
        manual.turn_to(page, heading)

    def house_rules(self) -> None:
        from tabletop.ui.house_rules.dialog import HouseRulesDialog

        dialog = HouseRulesDialog(self.table.model, self.documents, self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _build_menus(self) -> None:
        for title, items in MENUS.items():
            menu = self.menuBar().addMenu(title)
            for item in items:
                if item is None:
                    menu.addSeparator()
                elif item is RECENT:
                    recent = menu.addMenu(item.text)
                    recent.aboutToShow.connect(partial(self._list_recent, recent))
                elif item is AUTOSAVES:
                    kept = menu.addMenu(item.text)
                    kept.aboutToShow.connect(partial(self.documents.recovery.list_in, kept))
                else:
                    self._actions[item] = action = menu.addAction(item.text)
                    action.setShortcuts(item.shortcuts())
                    action.setAutoRepeat(item.repeats)
                    action.setCheckable(item.checked is not None)
                    action.setToolTip(with_shortcut(action))
                    action.triggered.connect(lambda _=False, item=item: self._run(item))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.documents.recent:
            entry(menu, path, partial(self.documents.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _run(self, item: MenuItem) -> None:
        item.run(self)
        self._update_menus()

    def _update_menus(self) -> None:
        for item, action in self._actions.items():
            action.setEnabled(item.enabled(self))
            action.setChecked(bool(item.checked and item.checked(self)))
        subject = self.documents.session or self.documents.document
        self.setWindowTitle(f"{subject.scenario.title}[*] – Tabletop" if subject else "Tabletop[*]")
        self.setWindowModified(self.documents.is_modified)

    def _restyle(self) -> None:
        apply_theme(self, *map(self.preference, ("scheme", "text", "plain")))
        if self.documents.session:
            page = self.table
            for item, action in self._actions.items():
                if item.icon:
                    action.setIcon(icon(self, item.icon))
                    action.setIconVisibleInMenu(False)
            page.model.playback.speed = self.preference("speed")
            page.view.map_scene.shades_unseen = self.preference("shade")
            page.restyle()
        elif self.documents.document:
            self.editor.restyle()

    def _lay_table(self) -> None:
        from tabletop.board.knowledge import REFEREE
        from tabletop.drawing.backdrop import Backdrop
        from tabletop.ui.table.page import TablePage

        session = self.documents.session
        assert session is not None
        warnings, backdrop, scenario = session.warnings, None, session.scenario
        position = session.spectator(REFEREE).view.position
        if not self.documents.path and not position.rules.fog:
            warnings += scenario.warnings
        try:
            backdrop = (
                Backdrop(scenario.picture, scenario.map.upright) if scenario.picture else None
            )
        except TabletopError as fault:
            warnings.insert(0, str(fault))
        icons = {item.icon: action for item, action in self._actions.items()}
        page = TablePage(session, backdrop, [icons[icon] for icon in RAIL])
        page.library = self._library()
        self.setCentralWidget(page)
        page.model.changed.connect(self.documents.autosave)
        page.model.changed.connect(self._update_menus)
        page.panel.report_wanted.connect(self.report)
        page.panel.replay_wanted.connect(self.replay)
        page.panel.next_game_wanted.connect(self.next_game)
        page.log.rule_wanted.connect(partial(self.read, scenario.system))
        page.guide.dismissed.connect(lambda: self._settings.setValue("guided", True))
        self._restyle()
        self._second_screen().lay(page)
        page.view.setFocus()
        more = [f"…and {len(warnings) - MOST_WARNINGS} more."] if warnings[MOST_WARNINGS:] else []
        page.notice.tell("\n".join([*warnings[:MOST_WARNINGS], *more]))
        if not self.preference("guided") and (page.model.draft or page.model.is_thinking):
            page.guide.begin()
        # The view has its size only once the page has been laid out.
        QTimer.singleShot(0, page, page.view.fit_figures)
        QTimer.singleShot(0, page, page.guide.place)
        QTimer.singleShot(0, page, page.speech.place)

    def _library(self) -> Path:
        """The folder of the user's own figures."""
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
        return Path(str(self._settings.value("library", folder)))

    def _lay_editor(self) -> None:
        from tabletop.ui.editor.page import EditorPage

        document = self.documents.document
        assert document is not None
        if self._screen:
            self._screen.wait()
        page = EditorPage(document, self._library())
        self.setCentralWidget(page)
        # The document outlives this page while its scenario is tried out.
        for slot in (self.documents.autosave, self._update_menus):
            document.changed.connect(slot, Qt.ConnectionType.UniqueConnection)
        page.play_wanted.connect(self.documents.play_scenario)
        self._restyle()
        self._update_menus()
        page.view.setFocus()

    def _take(self, path: str) -> None:
        """Open a dropped file. In the editor, a map or a roster goes into the scenario."""
        is_editing = self.documents.document and not self.documents.session
        if not (is_editing and self.editor.take(Path(path))):
            self.documents.open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # Later, so that a question about saving does not hold up the program dragged from.
        QTimer.singleShot(0, self, partial(self._take, path))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.documents.leave())
        self._settings.setValue("geometry", self.saveGeometry())
