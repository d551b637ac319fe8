"""A compact table of text, for results."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import tooltip


class _Padded(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return super().sizeHint(option, index) + QSize(text_size() // 2, 0)


class TextTable(QTableWidget):
    """Its columns fit their text, but for one that takes the room which is left."""

    def __init__(self, name: str, stretching: int = 0) -> None:
        super().__init__()
        self._stretching = stretching
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setItemDelegate(_Padded(self))
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(text_size())
        self.verticalHeader().setDefaultSectionSize(round(text_size() * 1.7))

    def fill(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Show these cells, keeping the selection and emitting no signal."""
        with QSignalBlocker(self):
            self.setColumnCount(len(headings))
            self.setRowCount(len(rows))
            self.setHorizontalHeaderLabels(list(headings))
            for row, cells in enumerate(rows):
                for column, text in enumerate(cells):
                    if (item := self.item(row, column)) is None:
                        self.setItem(row, column, item := QTableWidgetItem())
                    item.setText(text)
                    item.setToolTip(tooltip(text))
        modes = QHeaderView.ResizeMode
        for column in range(len(headings)):
            mode = modes.Stretch if column == self._stretching else modes.ResizeToContents
            self.horizontalHeader().setSectionResizeMode(column, mode)

    def cells(self) -> list[list[str]]:
        items = (
            [self.item(r, c) for c in range(self.columnCount())] for r in range(self.rowCount())
        )
        return [[item.text() if item else "" for item in row] for row in items]
