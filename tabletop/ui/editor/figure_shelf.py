"""The figures that can be put on the map: the system's templates and the user's library."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from tabletop.board.scenario import Sheet
from tabletop.errors import TabletopError
from tabletop.files.rosters.library import NOWHERE, Library, templates
from tabletop.files.toml import dumping
from tabletop.text import capital, counted
from tabletop.ui.common.theme import ACCENT, text_size
from tabletop.ui.common.widgets import button, label, say, tooltip
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_boxes import DropDown, squeezable
from tabletop.ui.editor.figure_looks import portrait_icon, sides_on_offer
from tabletop.ui.editor.figure_sheet import fault_label
from tabletop.ui.editor.figure_values import shown

COLUMNS, MOST_ROWS = 3, 4


class Tiles(QListWidget):
    """A list that shows names in columns, and is no taller than they need."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(f"""
            QListWidget::item {{ border-radius: 4px; }}
            QListWidget::item:selected {{ background: {ACCENT}; color: white; }}
        """)
        squeezable(self)

    def fit(self) -> None:
        rows, height = -(-self.count() // COLUMNS), text_size() + 12
        # The list wraps as if its scroll bar were always there.
        tile = QSize(max(1, self.width() - 20) // COLUMNS, height)
        for row in range(self.count()):
            self.item(row).setSizeHint(tile)
        self.setFixedHeight(min(rows, MOST_ROWS) * height + 2 * self.frameWidth() + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()


class Shelf(QWidget):
    """The list of templates and library figures from which to choose one to put down."""

    chosen = Signal()

    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__()
        self._document, self._folder = document, folder
        self._sheets: list[Sheet] = []
        self._followed: object = None
        self.tiles, self.side, self.fault = Tiles(), DropDown(is_open=True), fault_label()
        self.tiles.setAccessibleName("Templates and your library")
        self.side.setAccessibleName("Side of new figures")
        self._keep = button("Keep in my library", partial(self._attempt, self._keep_selected))
        self._remove = button("Remove entry", partial(self._attempt, self._remove_chosen))
        top, buttons, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(label("Add figures to", "heading", wrap=False))
        top.addWidget(self.side, 1)
        for each in (self._keep, self._remove):
            squeezable(each)
            buttons.addWidget(each)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(top)
        column.addWidget(self.tiles)
        column.addWidget(self.fault)
        column.addLayout(buttons)
        self.side.offer([], sides_on_offer(document.scenario)[0])
        self._stock()
        self.tiles.currentRowChanged.connect(self._choose)
        self.tiles.itemClicked.connect(self._choose)
        self.side.entered.connect(self._set_stamp)

    def _stock(self) -> None:
        self._system = system = self._document.system
        self._library, self._templates = Library(self._folder, system), templates(system)
        self._load(0)

    def refresh(self) -> None:
        if self._system is not self._document.system:
            self._stock()
        scenario, numbers = self._document.scenario, self._document.selected("figure")
        following = (numbers, scenario.figures[numbers[0]].side) if numbers else None
        is_new, self._followed = following != self._followed, following
        if following and is_new:
            self.side.offer(sides_on_offer(scenario), following[1])
        elif not self.side.hasFocus():
            self.side.offer(sides_on_offer(scenario), self.side.currentText())
        self._keep.setEnabled(bool(numbers))
        self._keep.setToolTip(
            tooltip("For use in any scenario." if numbers else "Select some figures first.")
        )
        self._set_stamp()

    def _load(self, row: int) -> None:
        try:
            self._sheets = self._templates + self._library.sheets()
            say(self.fault, "")
        except TabletopError as fault:
            self._sheets = self._templates
            say(self.fault, str(fault))
        self.tiles.blockSignals(True)
        self.tiles.clear()
        for number, sheet in enumerate(self._sheets):
            is_own = number >= len(self._templates)
            item = QListWidgetItem(f"★ {sheet.name}" if is_own else sheet.name, self.tiles)
            item.setToolTip(tooltip(sheet.name, "In your library" * is_own, *_summary(sheet)))
            if sheet.portrait:
                item.setIcon(portrait_icon(sheet.portrait))
                item.setText(sheet.name)
        self.tiles.setCurrentRow(min(row, len(self._sheets) - 1))
        self.tiles.blockSignals(False)
        self.tiles.fit()
        self._set_stamp()

    def _choose(self) -> None:
        self._set_stamp()
        self.chosen.emit()

    def _set_stamp(self) -> None:
        row, side = self.tiles.currentRow(), self.side.currentText().strip()[:200]
        self._document.stamp = replace(self._sheets[row], side=side or NOWHERE["side"])
        is_own = row >= len(self._templates)
        self._remove.setEnabled(is_own)
        self._remove.setToolTip(
            tooltip(
                "From your library." if is_own else "Choose one of your library’s figures first."
            )
        )

    def _attempt(self, change: Callable[[], str]) -> None:
        try:
            self._document.said.emit(change())
        except TabletopError as fault:
            self._document.said.emit(str(fault))
        self._load(self.tiles.currentRow())

    def _keep_selected(self) -> str:
        document, scenario = self._document, self._document.scenario
        figures = tuple(scenario.figures[number] for number in document.selected("figure"))
        alone = replace(scenario, figures=figures, orders=())
        # Whoever a sheet mentions will not be in the next scenario.
        for other in scenario.figures:
            alone = document.system.authoring.renamed(alone, other.name, None)
        self._library.keep(alone.figures)
        return f"Kept {counted(len(figures), 'figure')} in your library."

    def _remove_chosen(self) -> str:
        name = self._sheets[self.tiles.currentRow()].name
        self._library.remove(name)
        return f"Removed {name} from your library."


def _summary(sheet: Sheet) -> list[str]:
    def words(value: object) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{key} {shown(each)}" for key, each in value.items())
        return shown(value)

    return [
        f"{capital(key.replace('_', ' '))}: {words(value)}"
        for key, value in dumping.typed(sheet).items()
        if key not in ("name", "portrait", *NOWHERE)
    ]
