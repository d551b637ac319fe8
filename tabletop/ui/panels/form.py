"""A form that a system has asked to have filled in, shown in the side panel."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from tabletop.errors import TabletopError
from tabletop.systems.protocol.display import Field, Form
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.widgets import button, clear, label, say
from tabletop.ui.models.view_model import PlayModel


def editor(field: Field) -> tuple[QWidget, Callable[[], Any]]:
    """A widget for the field, and the way to read it."""
    if isinstance(field.value, bool):
        tick = QCheckBox()
        tick.setChecked(field.value)
        return tick, tick.isChecked
    if isinstance(field.value, int):
        spin = QSpinBox()
        spin.setRange(field.limits[0], max(field.limits[1], field.value))
        spin.setValue(field.value)
        return spin, spin.value
    if field.choices:
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.addItems(field.choices)
        box.setEditable(field.is_open)
        box.setCurrentText(field.value)
        return box, box.currentText
    line = QLineEdit(field.value)
    return line, line.text


class FormPanel(QWidget):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self._form: Form | None = None
        self._readers: dict[str, Callable[[], Any]] = {}
        self.editors: dict[str, QWidget] = {}
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        keep_bare_keys(self, but=(Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape))

    def refresh(self) -> None:
        form = self._model.form
        self.setVisible(form is not None)
        if form is self._form:
            return
        self._form, self._readers, self.editors = form, {}, {}
        clear(self._rows)
        if form is None:
            return
        self._rows.addRow(label(form.title, "heading"))
        for field in form.fields:
            widget, self._readers[field.key] = editor(field)
            widget.setAccessibleName(field.label)
            self.editors[field.key] = widget
            self._rows.addRow(label(field.label, wrap=False), widget)
        self.fault = label(role="bad")
        self._rows.addRow(self.fault)
        self._rows.addRow(button("Cancel   (Esc)", self._model.cancel))
        next(iter(self.editors.values())).setFocus(Qt.FocusReason.TabFocusReason)

    def submit(self) -> None:
        try:
            self._model.submit({key: read() for key, read in self._readers.items()})
        except TabletopError as fault:
            say(self.fault, str(fault))
