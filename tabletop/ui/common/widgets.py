"""Small widgets in which users' text stays text."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QLabel, QLayout, QMenu, QPushButton, QScrollArea, QVBoxLayout, QWidget


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def say(target: QLabel, text: str) -> None:
    """Set a label's text, and hide the label if that is empty."""
    target.setText(text)
    target.setVisible(bool(text))


def tooltip(*lines: str) -> str:
    """Lines as a tooltip. They are escaped, since Qt guesses whether a tooltip is markup."""
    shown = [html.escape(line) for line in lines if line]
    return f"<qt>{'<br>'.join(shown)}</qt>" if shown else ""


def caption(text: str) -> str:
    """Text escaped for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


class _Button(QPushButton):
    """A button that drops a click which began on another button, or under another caption."""

    _pressed_as: str | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_as = self.text()
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._pressed_as == self.text():
            super().mouseDoubleClickEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_as != self.text():
            self.setDown(False)
        super().mouseReleaseEvent(event)


def button(text: str, pressed: Callable[[], object], hint: str = "") -> QPushButton:
    made = _Button(caption(text))
    made.setToolTip(tooltip(hint))
    # A click leaves the keyboard with the map.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return made


def clear(layout: QLayout) -> None:
    while layout.count() and (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def entry(
    menu: QMenu, text: str, chosen: Callable[[], object], checked: bool | None = None
) -> QAction:
    action = menu.addAction(caption(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: chosen())
    return action


def scrolling(*widgets: QWidget) -> QScrollArea:
    """A side panel's column, which scrolls up and down only."""
    sheet, scroller = QWidget(), QScrollArea()
    sheet.setObjectName("sheet")
    column = QVBoxLayout(sheet)
    column.setContentsMargins(0, 0, 2, 0)
    for widget in widgets:
        column.addWidget(widget)
    column.addStretch(1)
    scroller.setWidget(sheet)
    scroller.setWidgetResizable(True)
    scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return scroller
