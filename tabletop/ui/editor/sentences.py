"""A list of sentences, such as the events, in which the selected one opens into a form."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QScrollArea, QVBoxLayout, QWidget

from tabletop.board.editing import Kind, changed, pieces, with_pieces
from tabletop.errors import TabletopError
from tabletop.systems.protocol.display import Field
from tabletop.ui.common.widgets import button, entry, label
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_boxes import squeezable
from tabletop.ui.editor.live_form import LiveForm


class Row(QWidget):
    """One sentence. A click anywhere on it opens or shuts it."""

    def __init__(self, pressed: Callable[[], None]) -> None:
        super().__init__()
        self.words, self.switch = label(), button("Edit", pressed)
        squeezable(self.words)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.words, 1)
        row.addWidget(self.switch, 0, Qt.AlignmentFlag.AlignTop)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.switch.click()


class Sentences(QWidget):
    """The pieces of one kind in words. A subclass says how one is added, shown and changed."""

    zone_wanted = Signal(object)
    """Emitted with a function to call with the corners that the user then draws."""
    door_wanted = Signal(object)
    """Emitted with a function to call with the number of the wall that the user then clicks."""

    def __init__(self, document: Document, kind: Kind) -> None:
        super().__init__()
        self.document, self._kind = document, kind
        self.rows: list[Row] = []
        self.form, self._open = LiveForm(self.edit, as_typed=True), QWidget()
        self._shown: int | None = None
        self._add = button(f"Add an {kind}…", self._offer)
        head, inner, self._column = QHBoxLayout(), QVBoxLayout(self._open), QVBoxLayout(self)
        head.addWidget(label(f"{kind.title()}s", "heading"), 1)
        head.addWidget(self._add)
        inner.setContentsMargins(14, 0, 0, 8)
        inner.addWidget(self.form)
        inner.addWidget(button(f"Remove this {kind}", self._remove))
        self._column.setContentsMargins(0, 8, 0, 0)
        self._column.addLayout(head)
        self._column.addWidget(self._open)

    def starters(self) -> Mapping[str, Callable[[], None]]:
        """The entries of the Add menu."""
        raise NotImplementedError

    def fields(self, piece: Any) -> list[Field]:
        raise NotImplementedError

    def edit(self, key: str, value: Any) -> None:
        """Change the open piece. Raises TabletopError."""
        raise NotImplementedError

    @property
    def number(self) -> int | None:
        """The place in its list of the piece that is open."""
        numbers = self.document.selected(self._kind)
        return numbers[0] if len(numbers) == len(self.document.selection) == 1 else None

    def put(self, number: int | None, piece: Any, topic: str = "", scenario: Any = None) -> None:
        """Replace a piece, or with no number add one, and open it."""
        scenario = scenario or self.document.scenario
        old = pieces(scenario, self._kind)
        number = len(old) if number is None else number
        new = with_pieces(scenario, self._kind, [*old[:number], piece, *old[number + 1 :]])
        self.document.attempt(new, topic, select=[(self._kind, number)])

    def refresh(self) -> None:
        listed, number = pieces(self.document.scenario, self._kind), self.number
        while len(self.rows) < len(listed):
            self.rows.append(Row(partial(self._switch, len(self.rows))))
            self._column.addWidget(self.rows[-1])
        for n, row in enumerate(self.rows):
            row.setVisible(n < len(listed))
            row.words.setText(f"{n + 1}. {listed[n]}" if n < len(listed) else "")
            row.switch.setText("Done" if n == number else "Edit")
            row.switch.setAccessibleName(f"{row.switch.text()}: {self._kind} {n + 1}")
        self._open.setVisible(number is not None)
        self.form.display([] if number is None else self.fields(listed[number]))
        if number is not None and number != self._shown:
            self._column.removeWidget(self._open)
            self._column.insertWidget(self._column.indexOf(self.rows[number]) + 1, self._open)
        self._shown = number
        if number is not None:
            # The form has its size only once the layouts have run.
            QTimer.singleShot(20, self, self._scroll_to_form)

    def _scroll_to_form(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if area.isAncestorOf(self) and self._open.height() < area.height():
                area.ensureWidgetVisible(self._open, 0, 8)

    def _switch(self, number: int) -> None:
        self.document.select([] if number == self.number else [(self._kind, number)])

    def _remove(self) -> None:
        document = self.document
        document.attempt(changed(document.scenario, document.selection, lambda *_: None), select=())

    def _offer(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, start in self.starters().items():
            entry(menu, text, partial(self._start, start))
        menu.popup(self._add.mapToGlobal(self._add.rect().bottomLeft()))

    def _start(self, start: Callable[[], None]) -> None:
        try:
            start()
        except TabletopError as fault:
            self.document.said.emit(str(fault))
