"""The boxes of a sheet: a line, a drop-down, a tick or several ticks, by the type of the value."""

from collections.abc import Sequence
from typing import Any, Literal, get_args, get_origin

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from tabletop.files.schema import unwrapped
from tabletop.systems.protocol.display import SheetField
from tabletop.text import match
from tabletop.ui.common.widgets import caption, tooltip
from tabletop.ui.editor.figure_values import shown

MIXED = "varies"
"""What a box shows when the selected figures differ."""


def squeezable(widget: QWidget) -> None:
    """Make a widget take whatever width there is, so that no long name can widen the panel."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())


class DropDown(QComboBox):
    entered = Signal(str)
    """Emitted when the user picks or types a value, and never by `offer`."""

    def __init__(self, is_open: bool) -> None:
        super().__init__()
        self.setEditable(is_open)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        squeezable(self)
        self.activated.connect(self._pick)
        if line := self.lineEdit():
            self.setCompleter(None)  # type: ignore[arg-type]
            line.textEdited.connect(self.entered)

    def _pick(self, row: int) -> None:
        if self.itemText(row) != MIXED:
            self.entered.emit(self.itemData(row))

    def offer(self, choices: Sequence[str], text: str, default: str = "") -> None:
        self.clear()
        line = self.lineEdit()
        if default and not line:
            self.addItem(default if default == MIXED else f"{default} (default)", "")
        for choice in choices:
            self.addItem(choice, choice)
        self.setCurrentIndex(self.findData(match(text, choices) or ""))
        if line:
            line.setPlaceholderText(default)
            line.setText(text)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the wheel, so that scrolling the panel changes no box under the pointer."""
        event.ignore()


class Box(QWidget):
    """The input for one field of a sheet, in whichever widget suits its type."""

    entered = Signal(object)

    def __init__(self, field: SheetField, kind: Any) -> None:
        super().__init__()
        self.field, self._value = field, object()
        bare = unwrapped(kind)
        is_list = get_origin(bare) is tuple and get_args(bare)[-1] is ...
        item = unwrapped(get_args(bare)[0]) if is_list else bare
        self._choices = get_args(item) if get_origin(item) is Literal else ()
        self.is_short = bare in (int, float, bool) and not field.choices
        self.editor: QWidget
        if bare is bool and type(None) not in get_args(kind):
            self.editor = tick = QCheckBox()
            tick.clicked.connect(lambda: self.entered.emit(tick.isChecked()))
        elif is_list and item not in (int, float) and (self._choices or field.default):
            self.editor = several = QPushButton()
            self._menu = QMenu(several)
            self._menu.aboutToShow.connect(self._fill_menu)
            several.setMenu(self._menu)
        elif bare is bool or self._choices or field.choices:
            self._choices, self.is_short = ("yes", "no") if bare is bool else self._choices, False
            self.editor = drop = DropDown(field.is_open)
            drop.entered.connect(self._pass_on)
        else:
            self.editor = line = QLineEdit()
            line.textEdited.connect(self._pass_on)
        self.editor.setAccessibleName(field.label)
        self.editor.setToolTip(tooltip(field.hint))
        squeezable(self.editor)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.editor)

    def display(self, field: SheetField, value: Any, *, typed_here: bool, afresh: bool) -> None:
        """Show a value in the box.

        What is being typed stays as typed, unless something else has changed the value.
        """
        is_same = value == self._value and self.editor.hasFocus()
        keeps = not afresh and (typed_here or is_same)
        self.field, self._value, editor = field, value, self.editor
        if isinstance(editor, QCheckBox):
            editor.setChecked(bool(value))
            editor.setText(MIXED if value is None else "")
        elif isinstance(editor, QPushButton):
            editor.setText(caption(shown(value) or field.default or "none"))
        elif isinstance(editor, QLineEdit):
            editor.setPlaceholderText(field.default)
            if not keeps:
                editor.setText(shown(value))
        elif isinstance(editor, DropDown) and not (keeps and editor.isEditable()):
            editor.offer(field.choices or self._choices, shown(value), field.default)

    def text(self) -> str:
        """What has been typed, if it is a box for typing."""
        line = self.editor.lineEdit() if isinstance(self.editor, DropDown) else self.editor
        return line.text() if isinstance(line, QLineEdit) else ""

    def _pass_on(self, text: str) -> None:
        self.entered.emit(text)

    def _fill_menu(self) -> None:
        self._menu.clear()
        choices = self.field.choices or self._choices
        typed = self._value if isinstance(self._value, list) else []
        chosen = [match(each, choices) for each in typed]
        for choice in choices:
            action = self._menu.addAction(caption(choice))
            action.setCheckable(True)
            action.setChecked(choice in chosen)
            toggled = [each for each in choices if (each in chosen) != (each == choice)]
            action.triggered.connect(lambda _=False, new=toggled: self.entered.emit(new))
        if not choices:
            self._menu.addAction("There are none to choose from").setEnabled(False)
