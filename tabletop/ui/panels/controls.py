"""The buttons and sliders of the order panel, built from whatever controls the system offers."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from tabletop.systems.protocol.display import Control, Menu, Press, Slider
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, caption, clear, label, tooltip
from tabletop.ui.models.view_model import PlayModel

Item = Control | Menu | Slider
NUDGES = {"[": (0, -1), "]": (0, 1), "{": (1, -1), "}": (1, 1)}
"""Keys that move the first slider and the second."""


class SliderRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.count = label(wrap=False), label(role="heading", wrap=False)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.name.setFixedWidth(text_size() * 7)
        self.count.setFixedWidth(text_size() * 2)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.name, self.slider, self.count):
            row.addWidget(widget)


class Controls(QWidget):
    """The order panel's controls. Widgets are reused, so that a slider outlives its own drag."""

    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self._shape: list[list[type]] = []
        self._items: list[Item] = []
        self._widgets: list[QWidget] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)

    def refresh(self) -> None:
        rows = draft.controls if (draft := self._model.draft) else ()
        items, old = [item for row in rows for item in row], self._items
        if self._shape != (shape := [[type(item) for item in row] for row in rows]):
            self._shape, old = shape, []
            self._build(rows)
        self._items = items
        for number, (item, widget) in enumerate(zip(items, self._widgets, strict=True)):
            if isinstance(widget, SliderRow) and isinstance(item, Slider):
                _show_slider(widget, item)
            elif isinstance(widget, QPushButton) and not isinstance(item, Slider):
                if old[number : number + 1] != [item]:
                    self._show_button(widget, item)
                # Qt toggles a button by itself, whatever comes of the press.
                widget.setChecked(_is_lit(item))

    def press_key(self, text: str) -> bool:
        """Press the control that has this shortcut. Returns whether there is one."""
        sliders = [item for item in self._items if isinstance(item, Slider)]
        if text in NUDGES and NUDGES[text][0] < len(sliders):
            slider = sliders[NUDGES[text][0]]
            self._press(f"{slider.key}{max(0, slider.value + NUDGES[text][1])}")
            return True
        for item in self._items:
            for control in item.controls if isinstance(item, Menu) else (item,):
                if text and isinstance(control, Control) and control.shortcut == text.upper():
                    if control.objection:
                        self._model.refused.emit(control.objection)
                    else:
                        self._press(control.key)
                    return True
        return False

    def _press(self, key: str) -> None:
        self._model.send(Press(key))

    def _activated(self, number: int, value: object = "") -> None:
        if not isinstance(item := self._items[number], Menu):
            self._press(f"{item.key}{value}")

    def _build(self, rows: Sequence[Sequence[Item]]) -> None:
        clear(self._column)
        self._widgets = []
        for row in rows:
            self._column.addLayout(line := QHBoxLayout())
            line.setSpacing(4)
            for item in row:
                activated = partial(self._activated, len(self._widgets))
                widget: QWidget
                if isinstance(item, Slider):
                    widget = bar = SliderRow()
                    bar.slider.valueChanged.connect(lambda value, go=activated: go(value))
                else:
                    widget = button("", activated)
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                line.addWidget(widget, len(item.label) + 5)
                widget.show()
                self._widgets.append(widget)

    def _show_button(self, widget: QPushButton, item: Control | Menu) -> None:
        widget.setText(caption(item.label))
        widget.setCheckable(isinstance(item, Control) or _is_lit(item))
        if isinstance(item, Control):
            widget.setEnabled(not item.objection)
            widget.setToolTip(_hint(item))
            return
        # The old menu may be the one whose click is still being handled.
        if old := widget.findChild(QMenu, "shown"):
            old.setObjectName("")
            old.deleteLater()
        menu = QMenu(widget, toolTipsVisible=True)
        menu.setObjectName("shown")
        for control in item.controls:
            action = menu.addAction(f"{caption(control.label)}\t{control.shortcut}")
            action.setCheckable(True)
            action.setChecked(control.chosen)
            action.setEnabled(not control.objection)
            action.setToolTip(_hint(control))
            action.triggered.connect(lambda _=False, key=control.key: self._press(key))
        widget.setMenu(menu)


def _show_slider(widget: SliderRow, item: Slider) -> None:
    widget.name.setText(item.label)
    widget.count.setText(str(item.value))
    widget.slider.setAccessibleName(item.label)
    widget.slider.setToolTip("Keys: [ and ] move the first slider, { and } the second.")
    with QSignalBlocker(widget.slider):
        widget.slider.setRange(0, item.most)
        widget.slider.setValue(item.value)


def _is_lit(item: Control | Menu) -> bool:
    if isinstance(item, Control):
        return item.chosen
    return item.shows_choice and any(control.chosen for control in item.controls)


def _hint(control: Control) -> str:
    key = f"Key: {control.shortcut}" if control.shortcut else ""
    return tooltip(control.objection) or tooltip(control.hint, key)
