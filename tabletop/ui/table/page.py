"""The page on which a game is played: the strip, the tool rail, the map, the log and the panel."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSplitter, QToolBar, QVBoxLayout, QWidget

from tabletop.board.landscaping import Drawable
from tabletop.drawing.backdrop import Backdrop
from tabletop.session.intents import CallADraw
from tabletop.session.session import Session
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.common.banner import Banner
from tabletop.ui.common.theme import text_size
from tabletop.ui.models.table_model import TableModel
from tabletop.ui.panels.log import LogPanel
from tabletop.ui.panels.side_panel import SidePanel
from tabletop.ui.panels.strip import Strip
from tabletop.ui.table.curtain import Curtain
from tabletop.ui.table.drawing import TerrainTool
from tabletop.ui.table.guide import Guide
from tabletop.ui.table.map_menu import add_referees_menus, map_menu
from tabletop.ui.table.map_view import MapView
from tabletop.ui.table.sides import SidesDialog
from tabletop.ui.table.speech import Speech
from tabletop.ui.table.tools import OrderTool, PlayTool, RefereeTool, RulerTool

TOOLS: dict[str, type[PlayTool]] = {"orders": OrderTool, "ruler": RulerTool, "referee": RefereeTool}


class TablePage(QWidget):
    def __init__(
        self, session: Session, backdrop: Backdrop | None, rail: Sequence[QAction]
    ) -> None:
        super().__init__()
        self.model = model = TableModel(session, self)
        self.strip, self.view = Strip(model), MapView(model, backdrop)
        self.log, self.panel = LogPanel(model), SidePanel(model)
        self.notice, self.guide = Banner(self.view, "Close", at_top=True), Guide(model, self.view)
        self.speech = Speech(model, self.view)
        self._lay_out(rail)
        self.backdrop, self.curtain = backdrop, Curtain(model, self)
        self.library: Path | None = None
        """The folder of the user's own figures."""
        self._set_aside = self.view.tool
        """The tool to go back to once a piece of terrain has been drawn."""
        self._moment = session.revision
        model.refused.connect(self.notice.tell)
        model.changed.connect(self._moved_on)
        self.view.menu_wanted.connect(self._open_menu)
        self.strip.cards.chosen.connect(self._pick)
        self.strip.cards.pointed_at.connect(model.point_at)
        self.log.overruled.connect(model.send)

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
        self.model.changed.emit()

    def go_on(self) -> None:
        if isinstance(tool := self.view.tool, TerrainTool) and tool.is_drawing:
            tool.done()
        elif not self.model.is_curtained:
            self.panel.go_on()
        elif not self.model.playback.has_just_ended:
            self.model.lift_curtain()

    def cancel(self) -> None:
        self.notice.hide()
        if isinstance(self.view.tool, TerrainTool):
            self._stop_drawing()
        else:
            self.view.tool.abort()
            self.model.cancel()
        self.view.setFocus()

    def _draw(self, what: Drawable) -> None:
        if not isinstance(self.view.tool, TerrainTool):
            self._set_aside = self.view.tool
        tool = TerrainTool(self.view.map_scene, self.model, what, self._stop_drawing)
        self.view.take(tool)
        self.notice.tell(f"Draw the {what}. {tool.hint} Esc cancels.")

    def _stop_drawing(self) -> None:
        self.notice.hide()
        self.view.take(self._set_aside)

    def use(self, tool: str) -> None:
        self.view.use(TOOLS[tool])

    def is_using(self, tool: str) -> bool:
        return isinstance(self.view.tool, TOOLS[tool])

    def call_a_draw(self) -> None:
        self.model.send(CallADraw())

    def choose_sides(self) -> None:
        sides = SidesDialog(self.model, self)
        sides.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sides.show()

    def pin_waypoint(self) -> None:
        """Fix the end of the path as a waypoint, so that the arrow keys begin another leg."""
        if draft := self.model.draft:
            self.model.plot((*draft.handles, *draft.handles[-1:]))

    def next_target(self) -> None:
        if draft := self.model.draft:
            known = self.model.known
            enemies = known.enemies(figure := known[draft.figure])
            seen = [enemy for enemy in enemies if known.sight(figure, enemy).is_detected]
            names = [enemy.name for enemy in seen or enemies]
            later = (
                names[names.index(draft.order.target) + 1 :]
                if draft.order.target in names
                else names
            )
            if name := next(iter(later), draft.order.target):
                self._pick(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        panel, key = self.panel, event.text()
        is_covered = self.model.is_curtained or self.model.form
        if (
            is_covered
            or (event.isAutoRepeat() and self.model.question)
            or not (panel.questions.press_key(key) or panel.controls.press_key(key))
        ):
            event.ignore()

    def _pick(self, name: str) -> None:
        if figure := self.model.position.figures.get(name):
            self.view.reveal(figure.at)
            self.model.click(name)

    def _moved_on(self) -> None:
        if self._moment != (moment := self.model.session.revision):
            self._moment = moment
            self.notice.hide()
        if self.model.is_curtained:
            self.curtain.setFocus()
        elif not self.panel.wants_typing:
            self.view.setFocus()
        elif not self.model.form and not self.panel.isAncestorOf(self.focusWidget() or self):
            self.panel.questions.faces.setFocus()

    def _open_menu(self, pointer: Pointer, at: QPoint) -> None:
        menu = map_menu(self.model, pointer, self)
        if self.model.viewer.is_referee and pointer.figure is None:
            add_referees_menus(menu, self.model, pointer.at, self.library, self._draw)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(at)
