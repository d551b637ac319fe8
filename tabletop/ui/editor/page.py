"""The editor's page: the tools, the map and the tabs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QHideEvent, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QTabWidget,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from tabletop.board.editing import Kind
from tabletop.board.objectives import Objective
from tabletop.files.opening import is_save
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.plane import Point
from tabletop.geometry.relief import Platform, Stairs
from tabletop.geometry.walls import Ground, Wall
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.canvas.view import CanvasView
from tabletop.ui.common.banner import Banner
from tabletop.ui.common.theme import icon, text_size
from tabletop.ui.common.widgets import button, label
from tabletop.ui.editor.bench import Bench
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figures import FiguresPanel
from tabletop.ui.editor.game_tab import GameTab
from tabletop.ui.editor.lengths import height
from tabletop.ui.editor.map_tab import MapTab
from tabletop.ui.editor.menu import editor_menu
from tabletop.ui.editor.mission_tab import MissionTab
from tabletop.ui.editor.mission_tools import DoorTool, PatrolTool, ZoneTool
from tabletop.ui.editor.piece_forms import ROUGH
from tabletop.ui.editor.scene import EditorScene
from tabletop.ui.editor.selection import SelectionEditor
from tabletop.ui.editor.terrain_tab import TerrainTab
from tabletop.ui.editor.tools import DrawTool, EditTool, ProbeTool, ScaleTool, SelectTool, StampTool

MAP, TERRAIN, FIGURES, MISSION, GAME = range(5)
ROSTERS = ".csv", ".tsv", ".txt", ".xlsx"
STOREY = 3.0
"""The height of a new platform, in yards."""
LAMP = Lamp((0, 0), 4.0)
GROUPS = "Wall", "Platform", "Objective"
"""The tools that start a group on the rail."""


class EditorView(CanvasView):
    def __init__(self, selection_editor: SelectionEditor) -> None:
        super().__init__()
        self._selection_editor = selection_editor

    def nudge(self, by: Point) -> None:
        self._selection_editor.nudge((by[0] / 2, by[1] / 2))


class EditorPage(QWidget):
    play_wanted = Signal()

    def __init__(self, document: Document, library: Path) -> None:
        super().__init__()
        self.document, self.selection_editor = document, SelectionEditor(document)
        self.view = EditorView(self.selection_editor)
        self.notice = Banner(self.view, "Close", at_top=True)
        document.said.connect(self.notice.tell)
        self.scene = EditorScene(document, self)
        self.view.setScene(self.scene)
        self.map_tab, self.terrain_tab = (
            MapTab(document),
            TerrainTab(self.scene, self.selection_editor),
        )
        self.figures, self.game_tab = FiguresPanel(document, library), GameTab(document)
        self.mission = MissionTab(document)
        self.hint, self.tabs, self.rail = label(wrap=False), QTabWidget(), QToolBar()
        self.panel = QFrame()
        self.bench: Bench | None = None
        self.adding = button("Add to the selection", self._switch_adding, "As if Shift were held.")
        self.adding.setCheckable(True)
        self._tools: dict[str, QAction] = {}
        self._selection, self._cursor = document.selection, document.journal.cursor
        self._add_tools()
        self._lay_out()
        self.map_tab.measuring.connect(
            lambda: self._use(ScaleTool(self.scene, self.selection_editor, self.map_tab.measured))
        )
        self.map_tab.resized.connect(self._refit)
        self.terrain_tab.piece_chosen.connect(self._stamp_piece)
        self.terrain_tab.drawing_chosen.connect(self._draw_piece)
        self.figures.stamp_chosen.connect(self._tools["Figure"].trigger)
        for listing in (self.mission.objectives, self.mission.events):
            listing.zone_wanted.connect(partial(self._ask_on_map, ZoneTool))
            listing.door_wanted.connect(partial(self._ask_on_map, DoorTool))
        self.view.menu_wanted.connect(self._open_menu)
        self.tabs.currentChanged.connect(self._show_grid)
        document.changed.connect(self._follow)
        self._tools["Select"].trigger()
        self.tabs.setCurrentIndex(FIGURES if document.scenario.figures else MAP)
        self._tools["Patrol"].setVisible(document.has_guards)
        self._show_grid()
        self.notice.tell("\n".join(document.scenario.warnings[:5]))

    @property
    def _tool(self) -> EditTool:
        assert isinstance(self.view.tool, EditTool)
        return self.view.tool

    def _add_tools(self) -> None:
        both = self.scene, self.selection_editor

        def draw(kind: Kind, blank: Callable[[], Any]) -> Callable[[], EditTool]:
            return partial(DrawTool, *both, kind, blank)

        def tall() -> float | None:
            return height(self.terrain_tab.new_height, self.document.scenario.rules.geometry)

        tools: list[tuple[str, str, Callable[[], EditTool], int | None]] = [
            ("Select", "cursor-default", partial(SelectTool, *both), None),
            (
                "Figure",
                "account-plus",
                partial(StampTool, *both, "figure", lambda: self.document.stamp),
                FIGURES,
            ),
            ("Wall", "wall", draw("wall", lambda: Wall((), height=tall())), TERRAIN),
            ("Solid", "cube-outline", draw("wall", lambda: Wall((), "solid", tall())), TERRAIN),
            ("Door", "door", draw("wall", lambda: Wall((), "door")), TERRAIN),
            ("Window", "window-closed-variant", draw("wall", lambda: Wall((), "window")), TERRAIN),
            (
                "Smoke",
                "weather-fog",
                draw("wall", lambda: Wall((), "solid", blocks="sight", name="smoke")),
                TERRAIN,
            ),
            (
                "Ground",
                "texture-box",
                draw("ground", lambda: Ground((), 6, ROUGH)),
                TERRAIN,
            ),
            ("Platform", "home-roof", draw("platform", lambda: Platform((), STOREY)), TERRAIN),
            ("Stairs", "stairs", draw("stairs", lambda: Stairs(((0, 0), (0, 0)))), TERRAIN),
            (
                "Lamp",
                "lightbulb-on-outline",
                partial(StampTool, *both, "lamp", lambda: LAMP),
                TERRAIN,
            ),
            ("Objective", "flag-variant", draw("objective", lambda: Objective("hold")), MISSION),
            ("Patrol", "walk", partial(PatrolTool, *both), None),
            ("Probe", "eye-outline", partial(ProbeTool, *both), TERRAIN),
        ]
        group = QActionGroup(self)
        group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for name, picture, make, tab in tools:
            self._tools[name] = action = QAction(name, group, checkable=True)
            action.setData(picture)
            action.triggered.connect(lambda _=False, m=make, a=action, t=tab: self._use(m(), a, t))
            if name in GROUPS:
                self.rail.addSeparator()
            self.rail.addAction(action)
            self.rail.widgetForAction(action).setSizePolicy(
                QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed
            )

    def _lay_out(self) -> None:
        self.rail.setOrientation(Qt.Orientation.Vertical)
        self.rail.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.rail.setStyleSheet(
            "QToolBar { border: none; spacing: 5px; } QToolButton { min-width: 6.5em; }"
        )
        tabs = {
            "Map": self.map_tab,
            "Terrain": self.terrain_tab,
            "Figures": self.figures,
            "Mission": self.mission,
            "Game": self.game_tab,
        }
        for name, tab in tabs.items():
            tab.setObjectName("sheet")
            scroller = QScrollArea(widgetResizable=True)
            scroller.setWidget(tab)
            scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.tabs.addTab(scroller, name)
        play = button("Play   (F5)", self.play_wanted.emit)
        play.setObjectName("primary")
        self.panel.setObjectName("panel")
        side = QVBoxLayout(self.panel)
        side.setContentsMargins(6, 4, 6, 10)
        side.addWidget(self.tabs, 1)
        ways = QHBoxLayout()
        ways.addWidget(button("Balance…", self._open_bench, "See who wins, and try other numbers."))
        ways.addWidget(play, 1)
        side.addLayout(ways)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        above, middle = QHBoxLayout(), QVBoxLayout()
        above.addWidget(self.hint, 1)
        above.addWidget(self.adding)
        middle.addLayout(above)
        middle.addWidget(self.view, 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 4, 6, 6)
        row.addWidget(self.rail)
        row.addLayout(middle, 1)
        row.addWidget(self.panel)

    def _open_bench(self) -> None:
        self.bench = self.bench or Bench(self.document, self)
        self.bench.show()
        self.bench.activateWindow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.bench and not event.spontaneous():
            self.bench.close()

    def restyle(self) -> None:
        self.panel.setFixedWidth(text_size() * 27)
        # The map must not jump when the switch comes and goes with the Select tool.
        self.hint.setFixedHeight(self.adding.sizeHint().height())
        for action in self._tools.values():
            action.setIcon(icon(self, action.data()))
        self.view.resetCachedContent()

    def take(self, path: Path) -> bool:
        """Use a dropped roster, map or picture. False for a scenario or a game, to be opened."""
        if path.suffix.lower() == ".toml" or is_save(path):
            return False
        is_roster = path.suffix.lower() in ROSTERS
        (self.figures.import_roster if is_roster else self.map_tab.use_map)(path)
        self.tabs.setCurrentIndex(FIGURES if is_roster else MAP)
        return True

    def delete(self) -> None:
        if not self._tool.step_back():
            self.document.delete()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._tool.done()
        elif event.key() == Qt.Key.Key_Escape:
            if isinstance(self._tool, ProbeTool):
                self.scene.probe.ends = None
            elif isinstance(self._tool, SelectTool):
                self.document.select(())
            self.notice.hide()
            self._tools["Select"].trigger()
        else:
            event.ignore()

    def _use(self, tool: EditTool, action: QAction | None = None, tab: int | None = None) -> None:
        if isinstance(self.view.tool, ZoneTool | DoorTool):
            self.notice.hide()
            self.mission.refresh()
        self.view.take(tool)
        self.view.setFocus()
        self.hint.setText(tool.hint)
        self.adding.setVisible(isinstance(tool, SelectTool))
        self.adding.setChecked(False)
        self._switch_adding()
        for each in self._tools.values():
            each.setChecked(each is action)
        if tab is not None:
            self.tabs.setCurrentIndex(tab)

    def _ask_on_map(self, tool: type[ZoneTool | DoorTool], answered: Callable[[Any], None]) -> None:
        """Take up a tool for one answer. Any change to the scenario meanwhile puts it down."""

        def answer(value: Any) -> None:
            self._tools["Select"].trigger()
            answered(value)

        self._use(tool(self.scene, self.selection_editor, answer))
        self.notice.tell(f"{self._tool.hint} Esc cancels.")

    def _switch_adding(self) -> None:
        self.view.always_adds = self.adding.isChecked()

    def _open_menu(self, pointer: Pointer, at: QPoint) -> None:
        """Open the context menu, or on a right-click finish the drawing that is under way.

        A long press opens the menu even then, as a finger has no keys to mend or cancel with.
        """
        if self._tool.is_drawing and not pointer.is_finger:
            self._tool.done()
            return
        menu = editor_menu(self._tool, pointer, self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(at)

    def _stamp_piece(self, wall: Wall) -> None:
        self._use(StampTool(self.scene, self.selection_editor, "wall", lambda: wall))

    def _draw_piece(self, kind: Kind, blank: object) -> None:
        self._use(DrawTool(self.scene, self.selection_editor, kind, lambda: blank))

    def _refit(self) -> None:
        self._tools["Select"].trigger()
        self.view.fit()

    def _show_grid(self) -> None:
        self.scene.shows_grid = self.tabs.currentIndex() == MAP
        self.scene.refresh()

    def _follow(self) -> None:
        """Bring up the tab for what has been selected, and clear a message that is out of date."""
        document = self.document
        if document.selection and document.selection != self._selection:
            kinds = {kind for kind, _ in document.selection}
            tab = MISSION if kinds <= {"event", "objective"} else TERRAIN
            self.tabs.setCurrentIndex(FIGURES if "figure" in kinds else tab)
        if document.journal.cursor != self._cursor:
            self.notice.hide()
            self._tools["Patrol"].setVisible(document.has_guards)
            is_useless = isinstance(self._tool, PatrolTool) and not document.has_guards
            if is_useless or isinstance(self._tool, ZoneTool | DoorTool):
                self._tools["Select"].trigger()
        self._selection, self._cursor = document.selection, document.journal.cursor
