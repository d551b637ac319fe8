"""The editor's Figures panel: what can be added, and the sheet of what is selected."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from tabletop.text import counted
from tabletop.ui.common.widgets import button, clear, label, say
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_boxes import squeezable
from tabletop.ui.editor.figure_looks import Looks
from tabletop.ui.editor.figure_rosters import RosterButtons
from tabletop.ui.editor.figure_sheet import SheetForm
from tabletop.ui.editor.figure_shelf import Shelf
from tabletop.ui.editor.figure_values import order_words

HINT = "Choose a figure above, then click the map to put it down. Select any to edit their sheets."


class FiguresPanel(QWidget):
    stamp_chosen = Signal()
    """The user has picked a figure to put down, and it is in `document.stamp`."""

    def __init__(self, document: Document, library: Path) -> None:
        super().__init__()
        self._document = document
        self.shelf, self._rosters = Shelf(document, library), RosterButtons(document)
        self.looks = Looks(document)
        self.sheet = SheetForm(document, self.looks)
        self.heading, self._hint = label(role="heading"), label(role="dim")
        self._orders, column = QVBoxLayout(), QVBoxLayout(self)
        self._listed: list[Any] = []
        column.setContentsMargins(0, 6, 4, 0)
        column.setSpacing(4)
        column.addWidget(self.shelf)
        column.addWidget(self._rosters)
        column.addSpacing(8)
        for each in (self.heading, self._hint, self.sheet):
            column.addWidget(each)
        column.addLayout(self._orders)
        column.addStretch(1)
        self.shelf.chosen.connect(self.stamp_chosen)
        document.changed.connect(self.refresh)
        self.refresh()

    def import_roster(self, path: Path) -> None:
        self._rosters.import_roster(path)

    def refresh(self) -> None:
        scenario, numbers = self._document.scenario, self._document.selected("figure")
        say(self.heading, f"{counted(len(numbers), 'figure')} selected" if numbers else "")
        say(self._hint, "" if numbers else HINT)
        for part in (self.shelf, self._rosters, self.looks, self.sheet):
            part.refresh()
        name = scenario.figures[numbers[0]].name if len(numbers) == 1 else None
        orders = sorted((o for o in scenario.orders if o.figure == name), key=lambda o: o.phase)
        if orders != self._listed:
            self._list_orders(orders)

    def _list_orders(self, orders: list[Any]) -> None:
        self._listed = orders
        clear(self._orders)
        if orders:
            self._orders.addWidget(label("Written orders", "heading"))
        for order in orders:
            row, words = QHBoxLayout(), label(order_words(order))
            remove = button("Remove", partial(self._remove_order, order))
            remove.setAccessibleName(f"Remove the order for phase {order.phase}")
            squeezable(words)
            row.addWidget(words, 1)
            row.addWidget(remove)
            self._orders.addLayout(row)

    def _remove_order(self, order: Any) -> None:
        scenario = self._document.scenario
        orders = tuple(each for each in scenario.orders if each != order)
        self._document.attempt(replace(scenario, orders=orders))
