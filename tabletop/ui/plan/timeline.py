"""The squad timeline: a row for each figure and a column for each phase."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSignalBlocker,
    Qt,
)
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QSlider,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from tabletop.board.plans import FALLBACKS, wait_words
from tabletop.drawing.palette import faded
from tabletop.planning import timeline
from tabletop.planning.sandbox import MOST_PHASES, Sandbox
from tabletop.planning.timeline import Cell
from tabletop.text import capital, counted
from tabletop.ui.common.theme import ACCENT, text_size, theme_of
from tabletop.ui.common.widgets import button, label, tooltip
from tabletop.ui.plan.look_ahead import LookAhead
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import Tab

FEWEST_COLUMNS = 4
GO_CODES = "Alpha", "Bravo", "Charlie"
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Conditions = dict[str, Any]


def columns(sandbox: Sandbox) -> range:
    """The phases on offer: those of the plan, and at least one more."""
    first = sandbox.base.phase
    last = max(sandbox.phases.stop, sandbox.phase, first + FEWEST_COLUMNS - 1)
    return range(first, min(last + 1, first + MOST_PHASES))


class Scrubber(QWidget):
    """The slider that says which phase the map and the tabs show."""

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner = planner
        self.slider, self.title = (
            QSlider(Qt.Orientation.Horizontal),
            label(role="title", wrap=False),
        )
        self.slider.setAccessibleName("Phase")
        self.slider.setToolTip(timeline.SUPPOSED)
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.setPageStep(1)
        self.slider.setFixedWidth(text_size() * 11)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.slider)
        row.addWidget(self.title, 1)
        self.slider.valueChanged.connect(lambda phase: planner.choose(planner.figure, phase))
        planner.replanned.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        sandbox = self._planner.sandbox
        with QSignalBlocker(self.slider):
            if not self.slider.isSliderDown():
                self.slider.setRange(sandbox.base.phase, columns(sandbox)[-1])
            self.slider.setValue(sandbox.phase)
        self.title.setText(self._planner.turn.title)


class Cells(QAbstractTableModel):
    def __init__(self, planner: Planner, ahead: LookAhead) -> None:
        super().__init__(planner)
        self._planner, self._sandbox = planner, planner.sandbox
        self.names: list[str] = []
        self.phases = range(0)
        self._ahead = ahead

    def refresh(self) -> None:
        sandbox = self._planner.sandbox
        shape = timeline.rows(sandbox), columns(sandbox)
        self._sandbox = sandbox
        if shape != (self.names, self.phases):
            self.beginResetModel()
            self.names, self.phases = shape
            self.endResetModel()
        elif self.names:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.names) - 1, len(self.phases) - 1)
            )

    def cell(self, index: Index) -> Cell:
        return self._ahead.cell(self.names[index.row()], self.phases[index.column()])

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.phases)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        sandbox = self._sandbox
        if orientation == Qt.Orientation.Horizontal:
            is_text = role == Role.DisplayRole
            return timeline.heading(sandbox, self.phases[section]) if is_text else None
        figure = sandbox.base[self.names[section]]
        if role == Role.DecorationRole:
            stripe = QPixmap(4, text_size() * 2)
            stripe.fill(self._planner.colour(figure.side))
            return stripe
        if role == Role.ToolTipRole:
            return tooltip(figure.name, figure.side + ", supposed" * (figure.side != sandbox.side))
        whose = "" if figure.side == sandbox.side else f"\n{figure.side}"
        return figure.name + whose if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        cell = self.cell(index)
        lines = cell.words, cell.odds, *map(capital, cell.notes), cell.left, *cell.warnings
        return tooltip(*lines) if role == Role.ToolTipRole else "\n".join(filter(None, lines))


class CellPainter(QStyledItemDelegate):
    """Two lines: the order and its odds, then a warning or its notes, and what is left."""

    def __init__(self, cells: Cells, planner: Planner, table: QTableView) -> None:
        super().__init__(table)
        self._cells, self._planner, self._table = cells, planner, table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, theme, box = self._cells, theme_of(self._table), option.rect
        cell = cells.cell(index)
        painter.save()
        if cells.phases[index.column()] == self._planner.phase:
            painter.fillRect(box, faded(ACCENT, 0.13))
            if cells.names[index.row()] == self._planner.figure:
                painter.setPen(QPen(QColor(ACCENT), 2))
                painter.drawRect(box.adjusted(1, 1, -1, -1))
        top = box.adjusted(6, 2, -6, -box.height() // 2)
        font = painter.font()
        font.setPixelSize(text_size())
        painter.setFont(font)
        _line(painter, top, (cell.words, theme.text), (cell.odds, theme.good))
        font.setPixelSize(text_size() - 2)
        painter.setFont(font)
        note = capital(", ".join(cell.notes)), theme.text
        if cell.warnings:
            note = f"⚠ {cell.warnings[0]}", theme.warning
        # What is left gives way to a note that needs the room.
        fits = painter.fontMetrics().horizontalAdvance(f"{note[0]}  {cell.left}") <= top.width()
        lower = top.translated(0, top.height())
        _line(painter, lower, note, (cell.left if fits or not note[0] else "", theme.dim))
        painter.restore()


def _line(painter: QPainter, box: QRect, left: tuple[str, str], right: tuple[str, str]) -> None:
    """Draw two texts, each with its colour, at the ends of a line. The left one may be cut."""
    metrics, middle = painter.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
    room = box.width() - metrics.horizontalAdvance(f" {right[0]}")
    painter.setPen(QColor(left[1]))
    painter.drawText(box, middle, metrics.elidedText(left[0], Qt.TextElideMode.ElideRight, room))
    painter.setPen(QColor(right[1]))
    painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, right[0])


class ConditionBox(QComboBox):
    """A choice among values for some of the keys of the chosen cell's order."""

    def __init__(self, planner: Planner, name: str, hint: str) -> None:
        super().__init__()
        self._planner = planner
        self._choices: list[Conditions] = []
        self.setAccessibleName(name)
        self.setToolTip(tooltip(hint))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.activated.connect(self._choose)

    def offer(self, choices: Iterable[tuple[str, Conditions]], order: object) -> None:
        offered = dict(choices)
        self._choices = list(offered.values())
        self.clear()
        self.addItems(list(offered))
        fits = [all(getattr(order, k) == v for k, v in each.items()) for each in self._choices]
        self.setCurrentIndex(fits.index(True) if any(fits) else -1)

    def _choose(self, number: int) -> None:
        if name := self._planner.figure:
            conditions = self._choices[number]
            self._planner.change(lambda sandbox: sandbox.with_conditions(name, **conditions))


class TimelineTab(Tab):
    title = "Timeline"

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner)
        self.ahead = LookAhead(planner)
        self.cells, self.table = Cells(planner, self.ahead), QTableView()
        self.wait = ConditionBox(
            planner,
            "Wait",
            "Until then the figure does its fallback, and its later orders slip. "
            "Another order gives a signal, or you do at the table.",
        )
        self.signal = ConditionBox(planner, "Signal", "It is given as this order comes due.")
        self.fallback = ConditionBox(
            planner,
            "Fallback",
            "What to do while the order waits, or if it cannot be carried out: hold, "
            "attack the best target, take cover, or follow a doctrine.",
        )
        self.clear = button("Clear", self._clear, "Take the order out of this cell.")
        self.begin = button("Begin it now", lambda: planner.change(Sandbox.begun_now))
        self.note = label(role="dim")
        self._set_up_table()
        row = QHBoxLayout()
        for box, share in ((self.wait, 7), (self.signal, 4), (self.fallback, 5)):
            row.addWidget(box, share)
        row.addWidget(self.clear)
        row.addWidget(self.note, 10)
        row.addWidget(self.ahead, 10)
        row.addWidget(self.begin)
        self.note.setStyleSheet(f"font-size: {text_size() - 2}px;")
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 6, 6, 4)
        column.setSpacing(4)
        column.addWidget(self.table, 1)
        column.addLayout(row)
        self.ahead.changed.connect(self._show_news)
        self._show_news()

    def _show_news(self) -> None:
        self.note.setVisible(not self.ahead.is_busy)
        self.table.viewport().update()

    def _set_up_table(self) -> None:
        table, across, down = self.table, self.table.horizontalHeader(), self.table.verticalHeader()
        table.setModel(self.cells)
        table.setAccessibleName("Timeline")
        table.setItemDelegate(CellPainter(self.cells, self.planner, table))
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        table.setTabKeyNavigation(False)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        across.setMinimumSectionSize(text_size() * 14)
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        across.setHighlightSections(False)
        down.setHighlightSections(False)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(round(text_size() * 2.6))
        down.setMaximumWidth(text_size() * 10)
        self._is_showing = False
        table.selectionModel().currentChanged.connect(self._take_up)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.table.scrollTo(self.table.currentIndex())

    def _take_up(self, index: Index) -> None:
        if index.isValid() and not self._is_showing:
            self.planner.choose(self.cells.names[index.row()], self.cells.phases[index.column()])

    def _clear(self) -> None:
        if name := self.planner.figure:
            self.planner.change(lambda sandbox: sandbox.with_order(name, None))

    def refresh(self) -> None:
        sandbox, name, cells = self.planner.sandbox, self.planner.figure, self.cells
        self._is_showing = True
        cells.refresh()
        if name:
            index = cells.index(cells.names.index(name), cells.phases.index(sandbox.phase))
            self.table.setCurrentIndex(index)
            self._offer_conditions(sandbox, name)
        self._is_showing = False
        for box in (self.wait, self.signal, self.fallback):
            box.setEnabled(bool(name))
        self.clear.setEnabled(name in sandbox.orders)
        late = f"This plan was to begin {counted(sandbox.delay, 'phase')} ago."
        self.note.setText(late if sandbox.delay else timeline.SUPPOSED)
        self.begin.setVisible(bool(sandbox.delay))

    def _offer_conditions(self, sandbox: Sandbox, name: str) -> None:
        order, position = sandbox.order_of(name), sandbox.start
        used = (code for each in sandbox.planned for code in (each.signal, each.wait_for) if code)
        codes = dict.fromkeys([*GO_CODES, *used])
        enemies = [enemy.name for enemy in position.enemies(position[name])]
        waits = [("", None), *((code, None) for code in codes), *(("", each) for each in enemies)]
        self.wait.offer(
            (
                (
                    f"Wait {words}" if (words := wait_words(code, down)) else "Go at once",
                    {"wait_for": code, "wait_for_down": down},
                )
                for code, down in [*waits, (order.wait_for, order.wait_for_down)]
            ),
            order,
        )
        signals = ((f"Signal “{code}”", {"signal": code}) for code in codes)
        self.signal.offer([("No signal", {"signal": ""}), *signals], order)
        has_tactician = "tactician" in sandbox.system.rules.doctrines
        self.fallback.offer(
            (
                (f"Fallback: {timeline.fallback_name(fallback)}", {"fallback": fallback})
                for fallback in FALLBACKS
                if has_tactician or fallback != "tactician"
            ),
            order,
        )
