"""The bench's grid of a scenario's numbers: a column for each figure, and a row for each number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QTableWidget, QTableWidgetItem

from tabletop.board.editing import changed
from tabletop.board.events import Round
from tabletop.board.scenario import AnyScenario
from tabletop.files.disk import about
from tabletop.files.schema import read, unwrapped
from tabletop.systems.protocol.display import SheetField
from tabletop.systems.registry import SYSTEMS
from tabletop.text import capital, listed
from tabletop.ui.common.theme import text_size
from tabletop.ui.editor.figure_values import kind_of, shown, value_of, with_value


@dataclass(frozen=True)
class Number:
    """One number of a figure's sheet or, with no field, an objective's rounds."""

    label: str
    owner: str
    place: int
    """Its figure's or its objective's place in the scenario."""
    field: SheetField | None = None

    def text(self, scenario: AnyScenario) -> str:
        """Its value, or its default if it has not been given one."""
        if not self.field:
            return str(scenario.objectives[self.place].rounds)
        return shown(value_of(scenario.figures[self.place], self.field)) or self.field.default

    def set(self, scenario: AnyScenario, typed: str) -> AnyScenario:
        """The scenario with the number as it was typed. Raises BadInput."""
        with about(f"{self.owner}, {self.label}"):
            if not self.field:
                new = replace(scenario.objectives[self.place], rounds=read(Round, typed))
                return changed(scenario, [("objective", self.place)], lambda *_: new)
            sheet = scenario.figures[self.place]
            groups = SYSTEMS[scenario.system].authoring.sheet_layout(scenario, sheet)
            sheet = with_value(sheet, [f for g in groups for f in g.fields], self.field, typed)
            return changed(scenario, [("figure", self.place)], lambda *_: sheet)


def numbers_of(scenario: AnyScenario) -> Iterator[Number]:
    for place, goal in enumerate(scenario.objectives):
        if goal.goal in ("hold", "last"):
            what = f"hold {goal.place}" if goal.goal == "hold" else "last"
            yield Number(f"Rounds to {what}", goal.side or "Any side", place)
    for place, sheet in enumerate(scenario.figures):
        labels = set()
        for group in SYSTEMS[scenario.system].authoring.sheet_layout(scenario, sheet):
            for field in group.fields:
                if unwrapped(kind_of(sheet, field)) not in (int, float) or field.choices:
                    continue
                label = field.label
                if group.entries and field.entry is not None:
                    label = f"{capital(group.entries.noun)} {field.entry + 1}: {label}"
                elif field.part or label in labels:
                    label = f"{capital(field.key.replace('_', ' '))}: {label}"
                labels.add(label)
                yield Number(label, sheet.name, place, field)


def with_all_set(scenario: AnyScenario, numbers: Sequence[Number], typed: str) -> AnyScenario:
    for number in numbers:
        scenario = number.set(scenario, typed)
    return scenario


def named(numbers: Sequence[Number]) -> str:
    owners, labels = (dict.fromkeys(getattr(n, key) for n in numbers) for key in ("owner", "label"))
    return f"{listed(owners)}: {listed(labels)}"


class _Typing(QStyledItemDelegate):
    """Passes on what is typed, since the cells only ever show the scenario."""

    typed = Signal(str)

    def setModelData(
        self, editor: Any, _: object, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if editor.isModified():
            self.typed.emit(editor.text())


class NumberGrid(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The scenario’s numbers")
        self.setTabKeyNavigation(False)
        self.setItemDelegate(typing := _Typing(self))
        self.typed = typing.typed
        """Emitted with what was entered for the selected numbers."""
        self.numbers: dict[tuple[int, int], Number] = {}
        self.horizontalHeader().setMinimumSectionSize(text_size() * 4)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(round(text_size() * 1.7))
        self.verticalHeader().setMaximumWidth(text_size() * 22)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)

    @property
    def chosen(self) -> list[Number]:
        cells = sorted((index.row(), index.column()) for index in self.selectedIndexes())
        return list(dict.fromkeys(self.numbers[cell] for cell in cells if cell in self.numbers))

    def display(self, scenario: AnyScenario) -> None:
        numbers, width = list(numbers_of(scenario)), len(scenario.figures)
        rows = list(dict.fromkeys((n.label, None if n.field else n.place) for n in numbers))
        self.numbers = {
            (rows.index((n.label, None if n.field else n.place)), n.place if n.field else 0): n
            for n in numbers
        }
        with QSignalBlocker(self):
            self.clearSpans()
            self.setRowCount(len(rows))
            self.setColumnCount(width)
            self.setHorizontalHeaderLabels([f"{s.name}\n{s.side}" for s in scenario.figures])
            self.setVerticalHeaderLabels([label for label, _ in rows])
            for row, (_, objective) in enumerate(rows):
                if objective is not None and width > 1:
                    self.setSpan(row, 0, 1, width)
                for column in range(width):
                    self._show(row, column, scenario)

    def _show(self, row: int, column: int, scenario: AnyScenario) -> None:
        if (item := self.item(row, column)) is None:
            self.setItem(row, column, item := QTableWidgetItem())
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        number, flag = self.numbers.get((row, column)), Qt.ItemFlag
        item.setText(number.text(scenario) if number else "")
        usable = flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsEditable
        item.setFlags(usable if number else flag.NoItemFlags)
