"""The sheet of the selected figures, in any system. What is typed goes to them all."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from tabletop.errors import TabletopError
from tabletop.systems.protocol.authoring import MISSION
from tabletop.systems.protocol.display import SheetField, SheetGroup
from tabletop.text import capital
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, caption, clear, label, say, tooltip
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_boxes import MIXED, Box, squeezable
from tabletop.ui.editor.figure_values import kind_of, value_of, with_entries, with_value

NAME = SheetField("name", "Name")
PLACE = (
    SheetField("stance", "Stance"),
    SheetField("facing", "Facing, °", default="any", hint="Degrees clockwise from the right."),
    SheetField("at", "At, yd", hint="Across and down, from the top left corner."),
    SheetField("lamp", "Lamp", hint="The radius in yards of a lamp that it carries, or 0."),
)
ORDERS_BY = SheetField(
    "doctrine", "Orders by", default="as its side", hint="A doctrine, or a player."
)
PART = (
    SheetField("captive", "Captive", hint="It does nothing until an adjacent figure frees it."),
    SheetField("hidden", "Hidden", hint="From every other side, until the referee reveals it."),
    SheetField("arrives", "Arrives", default="at the start", hint="A round’s number, or “event”."),
    ORDERS_BY,
    SheetField("kit", "Kit", hint="Items, with commas between: cell key, grenade, smoke grenade"),
    SheetField("notes", "Notes", hint="For the referee alone."),
)


def form_grid(owner: QWidget) -> QGridLayout:
    """A grid for two labelled boxes to a row, lined up with every other such grid."""
    grid = QGridLayout(owner)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(4)
    grid.setColumnMinimumWidth(0, round(text_size() * 5.6))
    grid.setColumnStretch(1, 1)
    grid.setColumnStretch(3, 1)
    return grid


def fault_label() -> QLabel:
    made = label(role="bad")
    squeezable(made)
    made.hide()
    return made


class SheetForm(QWidget):
    """The form that edits the selection. `below_name` goes between the name and the rest."""

    def __init__(self, document: Document, below_name: QWidget) -> None:
        super().__init__()
        self._document = document
        self.boxes: dict[str, Box] = {}
        self.faults: dict[str, QLabel] = {}
        self._opened: set[str] = set()
        self._shape: list[str] = []
        self._numbers: list[int] = []
        self._typing = ""
        self._top, self._rest, column = QVBoxLayout(), QVBoxLayout(), QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(self._top)
        column.addWidget(below_name)
        column.addLayout(self._rest)
        self._below_name = below_name

    def refresh(self) -> None:
        document, numbers = self._document, self._document.selected("figure")
        afresh, self._numbers = numbers != self._numbers, numbers
        if sheets := [document.scenario.figures[number] for number in numbers]:
            groups = self._layout_of(sheets[0]) if len(sheets) == 1 else self._shared(sheets)
            fields = _by_name(groups)
            if (shape := [document.system.name, *fields]) != self._shape:
                focused = next((n for n, box in self.boxes.items() if box.editor.hasFocus()), "")
                self._shape = shape
                self._build(groups, sheets[0])
                if box := self.boxes.get(focused):
                    box.editor.setFocus()
            for name, field in fields.items():
                box, values = self.boxes[name], [value_of(sheet, field) for sheet in sheets]
                was, is_agreed = box.text(), values.count(values[0]) == len(values)
                shown = (field, values[0]) if is_agreed else (replace(field, default=MIXED), None)
                box.display(*shown, typed_here=name == self._typing, afresh=afresh)
                if afresh or box.text() != was:
                    say(self.faults[name], "")
        for layout in (self._top, self._rest):
            for index in range(layout.count()):
                if (item := layout.itemAt(index)) and (widget := item.widget()):
                    widget.setVisible(bool(numbers))

    def _layout_of(self, sheet: Any) -> list[SheetGroup]:
        own = self._document.system.authoring.sheet_layout(self._document.scenario, sheet)
        place = SheetGroup("Stance, facing and place", PLACE)
        added = (field for group in own if group.title == MISSION for field in group.fields)
        orders_by = replace(ORDERS_BY, choices=(*self._document.system.rules.doctrines, "player"))
        shared = (orders_by if field is ORDERS_BY else field for field in PART)
        part = SheetGroup(MISSION, (*added, *shared))
        folded = [group for group in own if group.title not in ("", MISSION)]
        plain = [group for group in own if not group.title]
        return [SheetGroup("", (NAME,)), *plain, part, *folded, place]

    def _shared(self, sheets: Sequence[Any]) -> list[SheetGroup]:
        """The boxes that all these figures have, but for a name, a place and lists of entries."""
        first, *others = map(self._layout_of, sheets)
        names = set(_by_name(first)).intersection(*map(_by_name, others)) - {"name", "at"}
        groups = (
            replace(group, fields=tuple(f for f in group.fields if _name(f) in names))
            for group in first
            if not group.entries
        )
        return [group for group in groups if group.fields or not group.title]

    def _build(self, groups: Sequence[SheetGroup], sheet: Any) -> None:
        clear(self._top)
        clear(self._rest)
        self.boxes, self.faults = {}, {}
        self._top.addWidget(self._grid(groups[0].fields, sheet))
        for group in groups[1:]:
            body = self._listed(group, sheet) if group.entries else self._grid(group.fields, sheet)
            count = len(getattr(sheet, group.entries.key)) if group.entries else 0
            self._rest.addWidget(self._folded(group.title, body, count) if group.title else body)
        # Widgets made later would otherwise come last, wherever they are shown.
        everything = [self._top.itemAt(0), *map(self._rest.itemAt, range(self._rest.count()))]
        holders = [item.widget() for item in everything if item]
        holders.insert(1, self._below_name)
        stops = [
            child
            for holder in holders
            if holder
            for child in holder.findChildren(QWidget)
            if child.focusPolicy() & Qt.FocusPolicy.TabFocus
            and child.window() is self.window()
            and not child.focusProxy()
        ]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)

    def _folded(self, title: str, body: QWidget, count: int) -> QWidget:
        holder, head = QWidget(), QToolButton()
        head.setText(caption(f"{title} ({count})" if count else title))
        head.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        head.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        head.setStyleSheet("padding: 2px 4px;")
        squeezable(head)
        column = QVBoxLayout(holder)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(head)
        column.addWidget(body)

        def show() -> None:
            is_open = title in self._opened
            head.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
            body.setVisible(is_open)

        def toggle() -> None:
            self._opened ^= {title}
            show()

        head.clicked.connect(toggle)
        show()
        return holder

    def _listed(self, group: SheetGroup, sheet: Any) -> QWidget:
        """Each entry's boxes under a heading of its own, and a button that adds another."""
        body, listing = QWidget(), group.entries
        assert listing is not None
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 0, 4)
        column.setSpacing(4)
        for entry, fields in groupby(group.fields, lambda field: field.entry or 0):
            title = f"{listing.noun} {entry + 1}"
            remove = button("Remove", partial(self._change_list, listing.key, entry))
            remove.setAccessibleName(f"Remove {title}")
            column.addLayout(row := QHBoxLayout())
            row.addWidget(label(capital(title), "heading"), 1)
            row.addWidget(remove)
            column.addWidget(self._grid(list(fields), sheet))
        column.addWidget(button(f"Add {listing.noun}", partial(self._change_list, listing.key)))
        return body

    def _change_list(self, key: str, removed: int | None = None) -> None:
        (number,) = self._numbers
        document, sheet = self._document, self._document.scenario.figures[number]
        entries = [each for n, each in enumerate(getattr(sheet, key)) if n != removed]
        if removed is None:
            lists = (
                group.entries
                for group in document.system.authoring.sheet_layout(document.scenario, sheet)
            )
            entries.append(next(each.new for each in lists if each and each.key == key))
        try:
            document.replace_figures({number: with_entries(sheet, key, entries)})
        except TabletopError as fault:
            document.said.emit(capital(f"{key.replace('_', ' ')}: {fault}"))

    def _grid(self, fields: Sequence[SheetField], sheet: Any) -> QWidget:
        body = QWidget()
        grid, row, column = form_grid(body), 0, 0
        for field in fields:
            name, box, fault = _name(field), Box(field, kind_of(sheet, field)), fault_label()
            self.boxes[name], self.faults[name] = box, fault
            box.entered.connect(partial(self._enter, name))
            if column and not box.is_short:
                row, column = row + 3, 0
            title = label(field.label, wrap=False)
            title.setToolTip(tooltip(field.hint))
            title.setIndent(6 if column else 0)
            grid.addWidget(title, row, column)
            grid.addWidget(box, row, column + 1, 1, 1 if box.is_short else 3)
            grid.addWidget(fault, row + 1 + column // 2, 0, 1, 4)
            row, column = (row, 2) if box.is_short and not column else (row + 3, 0)
        return body

    def _enter(self, name: str, typed: Any) -> None:
        if not (numbers := self._numbers):
            return
        document, reason = self._document, ""
        sheets, topic = document.scenario.figures, f"figures {numbers} {name}"

        def edited(sheet: Any) -> Any:
            fields = _by_name(self._layout_of(sheet))
            return with_value(sheet, [*fields.values()], fields[name], typed)

        self._typing = name
        try:
            document.replace_figures({n: edited(sheets[n]) for n in numbers}, topic)
        except TabletopError as fault:
            own = f"figure {sheets[numbers[0]].name}: " if len(numbers) == 1 else ""
            reason = f"{self.boxes[name].field.label}: {str(fault).removeprefix(own)}"
            # A tick or a closed list goes back to what the sheet has.
            self.refresh()
        finally:
            self._typing = ""
        say(self.faults[name], capital(reason))


def _by_name(groups: Sequence[SheetGroup]) -> dict[str, SheetField]:
    return {_name(field): field for group in groups for field in group.fields}


def _name(field: SheetField) -> str:
    parts = (field.key, field.entry, field.part)
    return ".".join(str(part) for part in parts if part not in (None, ""))
