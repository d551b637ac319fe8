"""One section of the house rules: a list of values, or a grid of like rows."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tabletop.errors import BadInput
from tabletop.files.schema import Key
from tabletop.ui.common.theme import ACCENT, icon, text_size, theme_of
from tabletop.ui.common.widgets import button, caption, label, tooltip
from tabletop.ui.house_rules.draft import RulesDraft
from tabletop.ui.house_rules.outline import MEASURING, SOURCES, heading, shown, title

HEIGHTS = (*MEASURING, "heights")


class DropDown(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the wheel, so that scrolling the page changes no rule under the pointer."""
        event.ignore()


class Cell(QWidget):
    """One value, with the arrow that resets it."""

    edited = Signal()

    def __init__(self, draft: RulesDraft, key: Key, text: str = "") -> None:
        super().__init__()
        self._draft, self._key = draft, key
        self.editor = self._editor(text)
        self.editor.setAccessibleName(heading(*key[-2:]))
        self.reset = _icon_button("restore", f"Reset to {shown(draft.defaults.get(key))}")
        self.reset.clicked.connect(self._reset)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(1)
        row.addWidget(self.editor)
        row.addWidget(self.reset)
        row.addStretch(1)
        self._fill()

    def _editor(self, text: str) -> QCheckBox | QComboBox | QLineEdit:
        draft, key = self._draft, self._key
        if draft.kind(key) is bool:
            tick = QCheckBox(caption(text))
            # Fusion outlines the box in the window's colour, which vanishes on a dark panel.
            palette = tick.palette()
            palette.setColor(QPalette.ColorRole.Window, theme_of(self).dim)
            tick.setPalette(palette)
            tick.clicked.connect(lambda: self._enter(tick.isChecked()))
            return tick
        if choices := draft.choices(key):
            box = DropDown()
            box.addItems(choices)
            box.setEditable(draft.kind(key) is str)
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.setCurrentText(shown(draft.values[key]))
            box.currentTextChanged.connect(self._enter)
            return box
        line = QLineEdit()
        is_number = draft.kind(key) in (int, float)
        line.setFixedWidth(round(text_size() * (3.6 if is_number else 9)))
        line.textEdited.connect(self._enter)
        return line

    def _enter(self, typed: object) -> None:
        self._draft.enter(self._key, typed)
        self._mark()
        self.edited.emit()

    def _reset(self) -> None:
        self._draft.reset(self._key)
        self.editor.setFocus()
        self._fill()
        self.edited.emit()

    def _fill(self) -> None:
        value = self._draft.values[self._key]
        if isinstance(self.editor, QCheckBox):
            self.editor.setChecked(bool(value))
        elif isinstance(self.editor, QComboBox):
            self.editor.setCurrentText(shown(value))
        else:
            self.editor.setText(shown(value))
        self._mark()

    def _mark(self) -> None:
        draft, key, theme = self._draft, self._key, theme_of(self)
        is_changed, fault = draft.is_changed(key), draft.faults.get(key, "")
        self.reset.setVisible(is_changed and key in draft.defaults)
        source = SOURCES[draft.outline.note(key).source]
        default = f"{source}: {shown(draft.defaults[key])}" if key in draft.defaults else ""
        self.editor.setToolTip(tooltip(fault, default))
        edge = f"2px dashed {theme.bad}" if fault else f"2px solid {ACCENT}"
        style = f"border: {edge}; padding: 2px;" if is_changed else ""
        if isinstance(self.editor, QLineEdit):
            style = style or f"border: 1px solid {theme.dim}; padding: 3px;"
            self.editor.setStyleSheet(f"QLineEdit {{ {style} border-radius: 4px; }}")


class SectionPage(QWidget):
    edited = Signal()
    rows_changed = Signal()
    refused = Signal(str)

    def __init__(self, draft: RulesDraft, section: Key) -> None:
        super().__init__()
        self.setObjectName("sheet")
        self._draft, self._section = draft, section
        self.cells: dict[Key, Cell] = {}
        self.sources: dict[Key, QLabel] = {}
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(7)
        column = QVBoxLayout(self)
        column.addWidget(label(title(section), "title"))
        meaning = draft.outline.note(section).meaning
        if section == HEIGHTS:
            meaning += ". Walls on the map keep theirs until the scenario is opened again"
        if meaning not in ("", title(section)):
            column.addWidget(label(meaning, "dim"))
        column.addSpacing(8)
        column.addLayout(self._grid)
        keys = [key for key in draft.values if draft.outline.section(key) == section]
        rows: dict[Key, list[Key]] = {}
        for key in keys:
            rows.setdefault(key[: len(section) + 1], []).append(key[len(section) + 1 :])
        columns = next(iter(rows.values()))
        if columns != [()] and all(each == columns for each in rows.values()):
            self._lay_grid(list(rows), columns)
        else:
            self._lay_list(keys)
        if draft.takes_rows(section):
            column.addSpacing(10)
            column.addLayout(self._adder())
        column.addStretch(1)

    def _lay_grid(self, rows: list[Key], columns: list[Key]) -> None:
        grid, last = self._grid, len(columns) + 1
        grid.setHorizontalSpacing(4)
        for across, text in enumerate([*(heading(*key) for key in columns), "Source"], 1):
            head = label(text.replace(" ", "\n", 1), "heading", wrap=False)
            head.setContentsMargins(0, 0, 8, 0)
            grid.addWidget(head, 0, across, Qt.AlignmentFlag.AlignBottom)
        for down, row in enumerate(rows, 1):
            name = label(heading(row[-1]), wrap=len(row[-1]) > 20)
            name.setContentsMargins(0, 0, 12, 0)
            grid.addWidget(name, down, 0)
            for across, key in enumerate(columns, 1):
                grid.addWidget(self._cell(row + key), down, across)
            grid.addWidget(self._source(row), down, last)
            if meaning := self._draft.outline.note(row).meaning:
                grid.addWidget(label(meaning, "dim"), down, last + 1)
        grid.setColumnStretch(last + 1, 1)

    def _lay_list(self, keys: list[Key]) -> None:
        grid, depth = self._grid, len(self._section)
        grid.setHorizontalSpacing(14)
        for across, text in enumerate(["Rule", "", "Source"]):
            grid.addWidget(label(text, "heading"), 0, across)
        for down, key in enumerate(keys, 1):
            name = heading(*key[depth:])
            if self._draft.kind(key) is bool:
                grid.addWidget(self._cell(key, name), down, 0, 1, 2)
            else:
                grid.addWidget(label(name, wrap=len(name) > 30), down, 0)
                grid.addWidget(self._cell(key), down, 1)
            grid.addWidget(self._source(key), down, 2)
            if meaning := self._draft.outline.note(key[: depth + 1]).meaning:
                grid.addWidget(label(meaning), down, 3)
                if not grid.itemAtPosition(0, 3):
                    grid.addWidget(label("Meaning", "heading"), 0, 3)
        grid.setColumnStretch(3, 1)

    def _cell(self, key: Key, text: str = "") -> Cell:
        self.cells[key] = cell = Cell(self._draft, key, text)
        cell.edited.connect(self.edited)
        return cell

    def _source(self, key: Key) -> QWidget:
        """The widget that names a row's source, with a button to remove a row that was added."""
        draft, holder = self._draft, QWidget()
        is_new = not any(each in draft.defaults for each in draft.under(key))
        source = draft.outline.note(key).source
        self.sources[key] = words = label("Your own" if is_new else SOURCES[source], wrap=False)
        theme = theme_of(self)
        colour = {"house": theme.good, "base": theme.warning, "ours": theme.dim}[source]
        words.setStyleSheet(f"color: {theme.text if is_new else colour};")
        if key in self.cells and not is_new:
            self.cells[key].edited.connect(partial(self._credit, key))
            self._credit(key)
        row = QHBoxLayout(holder)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(words)
        if is_new:
            remove = _icon_button("trash-can-outline", f"Remove {key[len(self._section)]}")
            remove.clicked.connect(partial(self._remove, key[: len(self._section) + 1]))
            row.addWidget(remove)
        row.addStretch(1)
        return holder

    def _credit(self, key: Key) -> None:
        """Show a value's source and, if it has been changed, the source's own value."""
        draft = self._draft
        was = f" (was {shown(draft.defaults[key])})" if draft.is_changed(key) else ""
        self.sources[key].setText(SOURCES[draft.outline.note(key).source] + was)

    def _adder(self) -> QHBoxLayout:
        self.new_name, self.like = QLineEdit(), DropDown()
        self.new_name.setPlaceholderText("Name of a new row")
        self.new_name.setFixedWidth(text_size() * 14)
        self.new_name.returnPressed.connect(self._add)
        self.like.addItems(self._draft.names(self._section))
        self.like.setMaximumWidth(text_size() * 14)
        add = button("Add", self._add)
        add.setAutoDefault(False)
        row = QHBoxLayout()
        for widget in (self.new_name, label("starting as a copy of", wrap=False), self.like, add):
            row.addWidget(widget)
        row.addStretch(1)
        return row

    def _add(self) -> None:
        try:
            self._draft.add_row((*self._section, self.like.currentText()), self.new_name.text())
        except BadInput as fault:
            self.refused.emit(str(fault))
        else:
            self.rows_changed.emit()

    def _remove(self, row: Key) -> None:
        self._draft.remove_row(row)
        self.rows_changed.emit()


def _icon_button(picture: str, text: str) -> QToolButton:
    made = QToolButton()
    made.setText(caption(text))
    made.setToolTip(tooltip(text))
    made.setIcon(icon(made, picture))
    made.setStyleSheet("QToolButton { background: transparent; padding: 0; }")
    made.setFixedSize(20, 20)
    # So that columns stay still as arrows come and go.
    policy = made.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    made.setSizePolicy(policy)
    return made
