"""The Plan window: a copy of the table to try things on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QPushButton,
    QSplitter,
    QTabWidget,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from tabletop.board.knowledge import Viewer
from tabletop.drawing.backdrop import Backdrop
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.workers import Workers
from tabletop.reports.briefing import Briefing, Part
from tabletop.reports.content import Table
from tabletop.text import counted, listed
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.common.background import ProgressStrip
from tabletop.ui.common.banner import Banner
from tabletop.ui.common.keys import with_shortcut
from tabletop.ui.common.theme import icon, text_size
from tabletop.ui.common.widgets import button
from tabletop.ui.models.table_model import TableModel
from tabletop.ui.plan.chooser import PlanChooser
from tabletop.ui.plan.compare import CompareTab
from tabletop.ui.plan.danger import DangerTab
from tabletop.ui.plan.matrix import MatrixTab
from tabletop.ui.plan.panel import PlanPanel
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.propose import ProposeTab
from tabletop.ui.plan.reckoner import waited_for
from tabletop.ui.plan.route import RouteTab
from tabletop.ui.plan.tab import Tab, choice
from tabletop.ui.plan.timeline import Scrubber, TimelineTab
from tabletop.ui.plan.tools import PlanTool
from tabletop.ui.plan.try_it import FALLS, TryItTab
from tabletop.ui.report_dialog import ReportDialog
from tabletop.ui.table.map_menu import map_menu
from tabletop.ui.table.map_view import MapView
from tabletop.ui.table.tools import RefereeTool, RulerTool

AFTERWARDS = "Once its orders have run out, each side follows a doctrine."


class PlanWindow(QDialog):
    adopted = Signal(str)

    def __init__(self, table: TableModel, backdrop: Backdrop | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plan")
        self._table, session, who, own = table, table.session, table.awaited, table.viewer.side
        sides = [own] if own else table.position.sides
        side = own or (table.position[who].side if who else sides[0])
        players = {each: session.player(Viewer(each)) for each in sides}
        self.planner = planner = Planner(players, side, who, table.colours, self)
        self.view, self.panel = MapView(planner, backdrop), PlanPanel(planner)
        self.view.map_scene.shades_unseen = False
        self.view.map_scene.refresh()
        self.tool, self.notice = (
            PlanTool(self.view.map_scene, planner),
            Banner(self.view, "Close", True),
        )
        self.view.take(self.tool)
        self.side, self.plans = choice("Side", sides), PlanChooser(planner)
        self.scrubber = Scrubber(planner)
        self.route = RouteTab(planner)
        self._workers = Workers()
        self.propose = ProposeTab(planner, self._workers)
        self.try_it = TryItTab(planner, None if own else session, backdrop, self._workers)
        self.tabs = QTabWidget()
        self._shaded: object = None
        for tab in (
            TimelineTab(planner),
            MatrixTab(planner),
            compare := CompareTab(planner),
            DangerTab(planner),
            self.route,
            self.propose,
            self.try_it,
        ):
            self.tabs.addTab(tab, tab.title)
        if not planner.figure:
            self.tabs.setCurrentWidget(compare)
        self.resize(parent.size())
        self._lay_out()
        self.side.textActivated.connect(planner.plan_for)
        planner.stored.connect(table.refresh)
        self.tabs.currentChanged.connect(self._refresh)
        self.tool.hovered = lambda pointer: self.tab.hover(pointer)
        self.view.menu_wanted.connect(self._open_menu)
        planner.replanned.connect(self._refresh)
        planner.refused.connect(self.notice.tell)
        self._refresh()
        self.view.setFocus()
        QTimer.singleShot(0, self, self.view.fit_figures)

    @property
    def tab(self) -> Tab:
        tab = self.tabs.currentWidget()
        assert isinstance(tab, Tab)
        return tab

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        self.side.setToolTip("The side that plans. The map has only what it knows.")
        top.addWidget(self.side)
        top.addWidget(self.plans)
        top.addSpacing(12)
        top.addWidget(self.scrubber, 1)
        self.adopt = button("Adopt as orders", self._adopt)
        for each in (
            button("Print the briefing…", self._print),
            self.adopt,
            button("Back to the game", self.close),
        ):
            top.addWidget(each)
        split = QSplitter(Qt.Orientation.Vertical)
        split.setChildrenCollapsible(False)
        split.addWidget(self.view)
        split.addWidget(self.tabs)
        split.setStretchFactor(0, 1)
        tabs_height = max(text_size() * 20, self.height() * 3 // 10)
        split.setSizes([2000, tabs_height])
        row = QHBoxLayout()
        row.addWidget(self._rail())
        row.addWidget(split, 1)
        row.addWidget(self.panel)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 6, 6, 6)
        column.addLayout(top)
        column.addLayout(row, 1)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)

    def _rail(self) -> QToolBar:
        rail = QToolBar(orientation=Qt.Orientation.Vertical, iconSize=QSize(24, 24))
        rail.setStyleSheet("QToolBar { border: none; spacing: 6px; }")
        view, planner, tools = self.view, self.planner, QActionGroup(self)
        entries: list[tuple[str, str, str | QKeySequence.StandardKey, Callable[[], object]]] = [
            ("cursor-default", "Try orders", "V", lambda: view.take(self.tool)),
            ("ruler", "Measure", "M", lambda: view.use(RulerTool)),
            ("cursor-move", "Put any figure anywhere", "X", lambda: view.use(RefereeTool)),
            ("fit-to-screen", "Fit the map", "F", view.fit),
            ("undo", "Undo", QKeySequence.StandardKey.Undo, planner.undo),
            ("redo", "Redo", QKeySequence.StandardKey.Redo, planner.redo),
        ]
        for number, (picture, words, keys, act) in enumerate(entries):
            action = QAction(icon(self, picture), words, self)
            if isinstance(keys, str):
                action.setShortcut(QKeySequence(keys))
            else:
                action.setShortcuts(keys)
            action.setToolTip(with_shortcut(action))
            action.triggered.connect(lambda _=False, act=act: act())
            if number < 3:
                action.setCheckable(True)
                action.setChecked(not number)
                tools.addAction(action)
            rail.addAction(action)
        return rail

    def _refresh(self) -> None:
        planner, tab = self.planner, self.tab
        self.notice.hide()
        self.side.setCurrentText(planner.sandbox.side)
        self.tool.wants_a_place = self.route.go_to if tab is self.route else None
        planner.light([])
        # Shading stays under the other tabs, for as long as it is true.
        shaded = planner.known, planner.figure, planner.sandbox.supposition
        if planner.heatmap and self._shaded != shaded:
            planner.shade(None)
        self._shaded = shaded
        tab.refresh()

    def _open_menu(self, pointer: Pointer, at: QPoint) -> None:
        menu = map_menu(self.planner, pointer, self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(at)

    def _adopt(self) -> None:
        self.planner.store()
        sandbox = self.planner.sandbox
        adoption = waited_for(self, "Adopting the plan", sandbox, Sandbox.adoption)
        if adoption is None:
            return
        ours = (
            o.figure for o in sandbox.all_orders() if sandbox.base[o.figure].side == sandbox.side
        )
        reasons = " ".join(filter(None, map(sandbox.why_not_adopt, dict.fromkeys(ours))))
        if not (orders := adoption.orders):
            self.notice.tell(f"There is no order of {sandbox.side} to adopt. {reasons}")
            return
        self._table.send(adoption)
        names = listed(dict.fromkeys(order.figure for order in orders))
        self.adopted.emit(
            f"Adopted {counted(len(orders), 'order')}, for {names}. "
            f"Each is ready when its turn comes: press Enter to declare it. {reasons}"
        )
        self.close()

    def _print(self) -> None:
        planner = self.planner
        planner.keep()
        write = partial(
            Briefing.of, planner.spectator, heatmap=planner.heatmap, tried=self._tried()
        )
        briefing = waited_for(self, "Writing the briefing", planner.sandbox, write)
        if briefing is None:
            return
        dialog = ReportDialog(self._table.session, self, planner.sandbox.side, briefing)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _tried(self) -> list[Part]:
        """The latest fights that were played for the plan as it stands, for the briefing."""
        for results in (self.try_it.results, self.propose.results):
            if (tryout := results.tryout) and (wins := results.for_print):
                names = " beside ".join(variant.name for variant in tryout.variants)
                parts = [Part(f"Tried: {names}", f"{results.note.text()} {AFTERWARDS}", wins)]
                if results is self.try_it.results:
                    row, column = results.cell
                    reply = tryout.replies[row] or "the chosen doctrines"
                    whose = f"{tryout.variants[column].name}, against {reply}."
                    falls = Table(list(FALLS), [r for r in self.try_it.falls.cells() if r[-1]])
                    parts.append(
                        Part("Who falls", f"{whose} Shares are of all those fights.", falls)
                    )
                return parts
        return []

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc and Enter do what they do at the table, and close nothing."""
        planner, key = self.planner, event.key()
        if key == Qt.Key.Key_Escape:
            planner.cancel()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            (self.panel.forms.submit if planner.form else planner.keep)()
        elif planner.form:
            event.ignore()
        elif key == Qt.Key.Key_Backspace:
            planner.drop_waypoint()
        else:
            self.panel.controls.press_key(event.text())

    def done(self, result: int) -> None:
        self.planner.store()
        self.propose.stop()
        self.try_it.stop()
        self._workers.close()
        for worker in self.findChildren(ProgressStrip):
            worker.cancel()
        super().done(result)
