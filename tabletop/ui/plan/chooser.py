"""Choosing, naming, copying and deleting the plans that a side keeps."""

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from tabletop.board.scenario import MAX_NAME
from tabletop.ui.common.theme import icon, text_size
from tabletop.ui.common.widgets import button
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import offer


class PlanChooser(QWidget):
    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner = planner
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.name.setAccessibleName("Plan")
        self.name.setToolTip("Plans are kept with the game. Type here to rename this one.")
        self.name.setFixedWidth(text_size() * 13)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        row.addWidget(self.name)
        self.buttons = {}
        for picture, words, act in (
            ("plus", "New plan", planner.new_plan),
            ("content-copy", "Copy this plan", planner.copy_plan),
            ("delete-outline", "Delete this plan", planner.delete_plan),
        ):
            made = self.buttons[words] = button("", act, words)
            made.setIcon(icon(self, picture))
            made.setAccessibleName(words)
            made.setStyleSheet("padding: 5px 7px;")
            row.addWidget(made)
        editor = self.name.lineEdit()
        assert editor is not None
        self._editor = editor
        editor.setMaxLength(MAX_NAME)
        editor.setCompleter(None)  # type: ignore[arg-type]
        editor.editingFinished.connect(self.finish_naming)
        self.name.activated.connect(self._open)
        planner.replanned.connect(self._refresh)
        planner.stored.connect(self._refresh)
        self._refresh()

    def finish_naming(self) -> None:
        if self._editor.isModified():
            self._editor.setModified(False)
            self._planner.rename(self._editor.text())
            self._refresh()

    def _open(self, number: int) -> None:
        planner, name = self._planner, self.name.itemText(number)
        if name != planner.sandbox.name:
            planner.open(planner.shelf.opened(name))

    def _refresh(self) -> None:
        if not self._editor.isModified():
            name = self._planner.sandbox.name
            offer(self.name, sorted({*self._planner.shelf.names(), name}, key=str.casefold), name)
            self.name.setCurrentIndex(self.name.findText(name))
            self._editor.setCursorPosition(0)
