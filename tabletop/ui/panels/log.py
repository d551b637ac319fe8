"""The log. A line opens to show its dice, modifiers and rule, and lights up its place."""

from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import (
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from tabletop.engine.dice import Throw
from tabletop.session.intents import Overrule
from tabletop.systems.protocol.display import Line
from tabletop.text import in_order
from tabletop.ui.common.theme import theme_of
from tabletop.ui.common.widgets import caption, entry
from tabletop.ui.models.view_model import ViewModel

PHASES_SHOWN = 10
"""The fewest phases that the log shows. Replay and the report have them all."""
EARLIER = Line("Click for earlier phases…", kind="note")


class _Wrapping(QStyledItemDelegate):
    """A delegate that wraps a row's text to the tree's width, which Qt does not pass to it."""

    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree
        self._sizes: dict[tuple[str, bool], QSize] = {}
        """Qt asks again for every row whenever one is added."""

    def forget(self) -> None:
        """Drop the sizes, since the tree's width or font has changed."""
        self._sizes.clear()

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        row = index.data(), index.parent().isValid()
        if row not in self._sizes:
            self._sizes[row] = self._size(*row)
        return self._sizes[row]

    def _size(self, text: str, is_detail: bool) -> QSize:
        width = self._tree.viewport().width() - self._tree.indentation() * (1 + is_detail) - 12
        metrics = self._tree.fontMetrics()
        box = metrics.boundingRect(0, 0, max(50, width), 0, Qt.TextFlag.TextWordWrap, text)
        return QSize(width, box.height() + 3)


class LogPanel(QTreeWidget):
    rule_wanted = Signal(str)
    overruled = Signal(object)
    """Emitted with an `Overrule` to send. Only the referee's log offers one."""

    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model, self._wrapping = model, _Wrapping(self)
        self._rows: list[Line | str] = []
        self._more = 0
        self._follows = True
        """Whether the log stays scrolled to its end. It does until the reader goes elsewhere."""
        self.setHeaderHidden(True)
        self.setWordWrap(True)
        self.setItemDelegate(self._wrapping)
        self.setIndentation(16)
        self.setExpandsOnDoubleClick(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setAccessibleName("Turn log")
        self.itemClicked.connect(self._clicked)
        self.currentItemChanged.connect(self._light_up)
        self.itemExpanded.connect(self._show_all_of)
        self.verticalScrollBar().rangeChanged.connect(self._keep_up)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        model.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        rows: list[Line | str] = []
        model, phase = self._model, self._model.position.phase
        # Rows are dropped ten phases at a time, since dropping any lays them all out again.
        shown = self._more + PHASES_SHOWN + phase % PHASES_SHOWN
        rows += [EARLIER] * (phase > shown)
        for phase_log in model.log.phases(model.playback.told, shown):
            rows += [phase_log.title, *phase_log.lines]
        pairs = enumerate(zip(rows, self._rows, strict=False))
        same = next(
            (n for n, (a, b) in pairs if a is not b and a != b), min(len(rows), len(self._rows))
        )
        self.setCurrentIndex(QModelIndex())
        while self.topLevelItemCount() > same:
            self.takeTopLevelItem(same)
        self._rows = rows
        self.addTopLevelItems([self._item(row) for row in rows[same:]])
        self._follows = True
        self.scrollToBottom()

    def recolour(self) -> None:
        self._rows = []
        self.refresh()

    def line_of(self, item: QTreeWidgetItem | None) -> Line | None:
        row = self._rows[self.indexOfTopLevelItem(item.parent() or item)] if item else None
        return row if isinstance(row, Line) else None

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        line = self.line_of(self.itemAt(event.pos()))
        if line is None or not line.rolls:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for roll in line.rolls:
            if not (throw := roll.throw).dice.routine:
                values = menu.addMenu(
                    caption(f"Overrule {throw.dice.who}’s roll {throw.dice.purpose}")
                )
                values.addAction("Play goes on from this roll; Undo brings it back.").setEnabled(
                    False
                )
                for value in throw.dice.ways():
                    overrule = partial(
                        self.overruled.emit, Overrule(roll.entry, roll.answer, value)
                    )
                    entry(values, Throw(throw.dice, value).result, overrule, value == throw.value)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrapping.forget()
        super().resizeEvent(event)
        self.doItemsLayout()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._wrapping.forget()
        super().changeEvent(event)

    def _keep_up(self, least: int, most: int) -> None:
        if self._follows:
            self.verticalScrollBar().setValue(most)

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._follows = bar.sliderPosition() == bar.maximum()

    def _item(self, row: Line | str) -> QTreeWidgetItem:
        theme = theme_of(self)
        if isinstance(row, str):
            heading, face = QTreeWidgetItem([row]), self.font()
            face.setBold(True)
            heading.setFont(0, face)
            return heading
        item = QTreeWidgetItem([in_order(row.text)])
        item.setForeground(
            0, QColor(theme.dim) if row.kind in ("note", "order") else theme.ink(row.tone)
        )
        if row.kind == "said":
            face = self.font()
            face.setItalic(True)
            item.setFont(0, face)
            item.setForeground(0, self.palette().link())
        for detail in row.details:
            QTreeWidgetItem(item, [in_order(detail)]).setForeground(0, QColor(theme.dim))
        if row.rule:
            link = QTreeWidgetItem(item, [f"Read the rule: {row.rule}"])
            link.setForeground(0, self.palette().link())
            link.setData(0, Qt.ItemDataRole.UserRole, row.rule)
        if row.rolls:
            item.setToolTip(0, "Click for the dice. Right-click to overrule a roll.")
        return item

    def _clicked(self, item: QTreeWidgetItem) -> None:
        if self.line_of(item) is EARLIER:
            kept = len(self._rows)
            self._more += 3 * PHASES_SHOWN
            self.refresh()
            self._follows = False
            self.scrollTo(self.model().index(len(self._rows) - kept, 0))
            return
        if rule := item.data(0, Qt.ItemDataRole.UserRole):
            self.rule_wanted.emit(rule)
        item.setExpanded(not item.isExpanded())
        self._light_up(item)

    def _show_all_of(self, item: QTreeWidgetItem) -> None:
        self._follows = False
        if last := item.child(item.childCount() - 1):
            self.scrollToItem(last)
            self.scrollToItem(item)

    def _light_up(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._follows = False
            self._model.highlight(self.line_of(item))
