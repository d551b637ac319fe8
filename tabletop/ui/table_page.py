"""The page on which a match is played: the strip, the tool rail, the map, the log and the panel."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSplitter, QToolBar, QVBoxLayout, QWidget

from tabletop.board.commands import call_a_draw
from tabletop.drawing.backdrop import Backdrop
from tabletop.session.match import Match
from tabletop.systems.protocol.display import Pick
from tabletop.ui.banner import Banner
from tabletop.ui.canvas_view import Pointer
from tabletop.ui.curtain import Curtain
from tabletop.ui.guide import Guide
from tabletop.ui.log_panel import LogPanel
from tabletop.ui.map_menu import map_menu
from tabletop.ui.map_view import MapView
from tabletop.ui.session import Session
from tabletop.ui.side_panel import SidePanel
from tabletop.ui.sides import SidesDialog
from tabletop.ui.strip import Strip
from tabletop.ui.theme import text_size
from tabletop.ui.tools import OrderTool, PlayTool, RefereeTool, RulerTool

TOOLS: dict[str, type[PlayTool]] = {"orders": OrderTool, "ruler": RulerTool, "referee": RefereeTool}


class TablePage(QWidget):
    def __init__(self, match: Match, backdrop: Backdrop | None, rail: Sequence[QAction]) -> None:
        super().__init__()
        self.session = session = Session(match, self)
        self.strip, self.view = Strip(session), MapView(session, backdrop)
        self.log, self.panel = LogPanel(session), SidePanel(session)
        self.notice, self.guide = Banner(self.view, "Close", at_top=True), Guide(session, self.view)
        self._lay_out(rail)
        self.backdrop, self.curtain = backdrop, Curtain(session, self)
        self._moment = match.journal.cursor
        session.refused.connect(self.notice.tell)
        session.changed.connect(self._moved_on)
        self.view.menu_wanted.connect(self._open_menu)
        self.strip.cards.chosen.connect(self._pick)

    def _lay_out(self, rail: Sequence[QAction]) -> None:
        tools = QToolBar(orientation=Qt.Orientation.Vertical, iconSize=QSize(24, 24))
        tools.setStyleSheet("QToolBar { border: none; spacing: 6px; }")
        tools.addActions(rail)
        log = QFrame()
        log.setObjectName("panel")
        inner = QVBoxLayout(log)
        inner.setContentsMargins(6, 5, 4, 5)
        inner.addWidget(self.log)
        split = QSplitter(Qt.Orientation.Vertical)
        split.setHandleWidth(6)
        split.setChildrenCollapsible(False)
        for widget, share in ((self.view, 4), (log, 1)):
            split.addWidget(widget)
            split.setStretchFactor(split.count() - 1, share)
        split.setSizes([4000, 1000])
        row = QHBoxLayout()
        row.addWidget(tools)
        row.addWidget(split, 1)
        row.addWidget(self.panel)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 2, 6, 6)
        column.setSpacing(6)
        column.addWidget(self.strip)
        column.addLayout(row, 1)

    def restyle(self) -> None:
        self.panel.setFixedWidth(text_size() * 25)
        self.view.resetCachedContent()
        self.log.recolour()
        self.session.changed.emit()

    def go_on(self) -> None:
        if self.session.is_curtained:
            self.session.lift_curtain()
        else:
            self.panel.go_on()

    def cancel(self) -> None:
        self.notice.hide()
        self.view.tool.abort()
        self.session.cancel()
        self.view.setFocus()

    def use(self, tool: str) -> None:
        self.view.use(TOOLS[tool])

    def is_using(self, tool: str) -> bool:
        return isinstance(self.view.tool, TOOLS[tool])

    def call_a_draw(self) -> None:
        self.session.do(call_a_draw)

    def choose_sides(self) -> None:
        sides = SidesDialog(self.session, self)
        sides.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sides.show()

    def drop_waypoint(self) -> None:
        if draft := self.session.draft:
            self.session.redraft(draft.through(draft.handles[:-1]))

    def pin_waypoint(self) -> None:
        """The arrow keys then go on from here with another leg."""
        if draft := self.session.draft:
            self.session.redraft(draft.through((*draft.handles, *draft.handles[-1:])))

    def next_target(self) -> None:
        if draft := self.session.draft:
            position = self.session.position
            figure, sees = position[draft.figure], self.session.match.system.sees
            enemies = position.enemies(figure)
            names = [e.name for e in [e for e in enemies if sees(position, figure, e)] or enemies]
            later = (
                names[names.index(draft.order.target) + 1 :]
                if draft.order.target in names
                else names
            )
            if name := next(iter(later), draft.order.target):
                self._pick(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        panel, key = self.panel, event.text()
        if self.session.is_curtained or not (
            panel.questions.press_key(key) or panel.controls.press_key(key)
        ):
            event.ignore()

    def _pick(self, name: str) -> None:
        self.view.reveal(self.session.position[name].at)
        self.session.amend(Pick(name))

    def _moved_on(self) -> None:
        if self._moment != (moment := self.session.match.journal.cursor):
            self._moment = moment
            self.notice.hide()
        if self.session.is_curtained:
            self.curtain.setFocus()
        elif not self.panel.wants_typing:
            self.view.setFocus()
        elif not self.session.form and not self.panel.isAncestorOf(self.focusWidget() or self):
            self.panel.questions.faces.setFocus()

    def _open_menu(self, pointer: Pointer, at: QPoint) -> None:
        menu = map_menu(self.session, pointer, self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(at)
