"""The buttons of the order panel, built from whatever controls the system offers."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from tabletop.systems.views import Control, Menu, Press
from tabletop.ui.session import Session
from tabletop.ui.widgets import button, caption, clear, tooltip


class Controls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: Sequence[Sequence[Control | Menu]] = ()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)

    def refresh(self) -> None:
        match, draft = self._session.match, self._session.draft
        rows = match.system.controls(match.state, draft.order) if draft else ()
        if rows == self._rows:
            return
        self._rows = rows
        clear(self._column)
        for row in rows:
            line = QHBoxLayout()
            line.setSpacing(4)
            self._column.addLayout(line)
            for item in row:
                made = self._button(item) if isinstance(item, Control) else self._menu(item)
                made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                line.addWidget(made, len(made.text()) + 4)
                made.show()

    def press_key(self, text: str) -> bool:
        """Whether the key is some control's shortcut."""
        for item in (item for row in self._rows for item in row):
            for control in item.controls if isinstance(item, Menu) else (item,):
                if text and control.shortcut == text.upper():
                    if control.objection:
                        self._session.refused.emit(control.objection)
                    else:
                        self._press(control.key)
                    return True
        return False

    def _press(self, key: str) -> None:
        # Rebuilt even if nothing changes, since Qt has toggled the button by itself.
        self._rows = ()
        self._session.amend(Press(key))

    def _button(self, control: Control) -> QPushButton:
        made = button(control.label, partial(self._press, control.key))
        made.setCheckable(True)
        made.setChecked(control.chosen)
        made.setEnabled(not control.objection)
        made.setToolTip(_hint(control))
        return made

    def _menu(self, item: Menu) -> QPushButton:
        made = button(item.label, lambda: None)
        menu = QMenu(made)
        menu.setToolTipsVisible(True)
        for control in item.controls:
            action = menu.addAction(f"{caption(control.label)}\t{control.shortcut}")
            action.setCheckable(True)
            action.setChecked(control.chosen)
            action.setEnabled(not control.objection)
            action.setToolTip(_hint(control))
            action.triggered.connect(lambda _=False, key=control.key: self._press(key))
        made.setMenu(menu)
        made.setCheckable(any(control.chosen for control in item.controls))
        made.setChecked(made.isCheckable())
        return made


def _hint(control: Control) -> str:
    key = f"Key: {control.shortcut}" if control.shortcut else ""
    return tooltip(control.objection) or tooltip(control.hint, key)
