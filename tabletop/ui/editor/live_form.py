"""A form whose every field takes effect as soon as it is changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from tabletop.errors import TabletopError
from tabletop.systems.protocol.display import Field
from tabletop.ui.common.widgets import clear, label, say
from tabletop.ui.panels.form import editor


class LiveForm(QWidget):
    def __init__(self, apply: Callable[[str, Any], object], as_typed: bool = False) -> None:
        """Make an empty form that calls `apply` with a key and its new value on each edit.

        `apply` may raise TabletopError, whose message the form shows. With `as_typed`, each
        letter typed is an edit.
        """
        super().__init__()
        self._apply, self._as_typed = apply, as_typed
        self._fields: dict[str, Field] = {}
        self.editors: dict[str, QWidget] = {}
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self.fault = label(role="bad")

    def display(self, fields: Sequence[Field]) -> None:
        """Show these fields.

        Widgets are kept if only the values differ, so that the focus stays where it is.
        """
        old, self._fields = self._fields, {field.key: field for field in fields}
        if [replace(f, value="") for f in old.values()] != [replace(f, value="") for f in fields]:
            self._build(fields)
        for field in fields:
            with QSignalBlocker(widget := self.editors[field.key]):
                _set(widget, field.value)
        if fields:
            say(self.fault, "")
        self.setVisible(bool(fields))

    def _build(self, fields: Sequence[Field]) -> None:
        for widget in self.editors.values():
            widget.blockSignals(True)
        clear(self._rows)
        self.editors = {}
        for field in fields:
            widget, read = editor(field)
            widget.setAccessibleName(field.label)
            self.editors[field.key] = widget
            edited = partial(self._edited, field.key, widget, read)
            _on_edit(widget, edited)
            if self._as_typed and isinstance(widget, QLineEdit):
                widget.textEdited.connect(lambda _, edited=edited: edited())
            self._rows.addRow(label(field.label, wrap=False), widget)
        self.fault = label(role="bad")
        self._rows.addRow(self.fault)

    def _edited(self, key: str, widget: QWidget, read: Callable[[], Any]) -> None:
        if self.editors.get(key) is widget and (value := read()) != self._fields[key].value:
            try:
                self._apply(key, value)
            except TabletopError as fault:
                say(self.fault, str(fault))


def _on_edit(widget: QWidget, edited: Callable[[], None]) -> None:
    if isinstance(widget, QCheckBox):
        widget.toggled.connect(lambda _: edited())
    elif isinstance(widget, QSpinBox):
        widget.setKeyboardTracking(False)
        widget.valueChanged.connect(lambda _: edited())
    elif isinstance(widget, QComboBox):
        widget.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        widget.activated.connect(lambda _: edited())
        if line := widget.lineEdit():
            line.editingFinished.connect(edited)
    elif isinstance(widget, QLineEdit):
        widget.editingFinished.connect(edited)


def _set(widget: QWidget, value: Any) -> None:
    if isinstance(widget, QCheckBox):
        widget.setChecked(value)
    elif isinstance(widget, QSpinBox):
        widget.setValue(value)
    elif isinstance(widget, QComboBox):
        widget.setCurrentIndex(widget.findText(value))
        widget.setCurrentText(value)
    elif isinstance(widget, QLineEdit) and widget.text() != value:
        widget.setText(value)
        widget.setCursorPosition(0)
