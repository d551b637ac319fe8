"""The controls for how the selected figures' miniatures are painted."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QWidget

from tabletop.board.editing import changed
from tabletop.board.looks import VARIATIONS, Body, Head, Size
from tabletop.board.scenario import Sheet
from tabletop.drawing.likeness import miniature
from tabletop.drawing.palette import colours_of
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_boxes import DropDown, squeezable

CHOICES = {"body": get_args(Body), "head": get_args(Head), "size": get_args(Size)}


class MiniatureControls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._picture = document, QLabel()
        self._picture.setAccessibleName("The miniature")
        self._picture.setFixedWidth(round(text_size() * 5.6))
        self.boxes = {key: DropDown(is_open=False) for key in CHOICES}
        for key, box in self.boxes.items():
            box.setAccessibleName(f"The miniature’s {key}")
            box.setToolTip(box.accessibleName())
            box.entered.connect(partial(self._choose, key))
        repaint = button("Repaint", self._repaint, "Other hair, skin and gear.")
        squeezable(repaint)
        self.on_base = QCheckBox("Portrait on the base")
        self.on_base.clicked.connect(lambda: self._set(portrait_on_base=self.on_base.isChecked()))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        grid.addWidget(self._picture, 0, 0, 3, 1)
        for number, widget in enumerate([*self.boxes.values(), repaint]):
            grid.addWidget(widget, number // 2, 1 + number % 2)
            grid.setColumnStretch(1 + number % 2, 1)
        grid.addWidget(self.on_base, 2, 1, 1, 2)

    def display(self, sheets: list[Sheet]) -> None:
        for key, box in self.boxes.items():
            values = {getattr(sheet.look, key) or "" for sheet in sheets}
            box.offer(CHOICES[key], min(values, default=""), key)
            if len(values) > 1:
                box.setPlaceholderText(f"{key}: several")
                box.setCurrentIndex(-1)
        self.on_base.setVisible(any(sheet.portrait for sheet in sheets))
        self.on_base.setChecked(all(sheet.look.portrait_on_base for sheet in sheets))
        document, position = self._document, self._document.position
        self._picture.clear()
        if sheets and (name := sheets[0].name) in position.figures:
            size = text_size() * 5, self.devicePixelRatioF()
            image = miniature(document.system, position, name, colours_of(position), *size)
            self._picture.setPixmap(QPixmap.fromImage(image))

    def _choose(self, key: str, value: str) -> None:
        self._set(**{key: value or None})

    def _repaint(self) -> None:
        first = self._document.scenario.figures[self._document.selected("figure")[0]]
        self._set(variation=(first.look.variation + 1) % VARIATIONS)

    def _set(self, **choices: Any) -> None:
        def restyled(_: object, sheet: Sheet) -> Sheet:
            return replace(sheet, look=replace(sheet.look, **choices))

        items = [item for item in self._document.selection if item[0] == "figure"]
        self._document.attempt(changed(self._document.scenario, items, restyled))
