"""The dialog that takes a game's survivors into another scenario, or to a roster."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QSpinBox,
    QWidget,
)

from tabletop.board.position import AnyPosition
from tabletop.errors import TabletopError
from tabletop.files.rosters.roster import write_roster
from tabletop.files.scenarios.examples import examples
from tabletop.session.survivors import Aftermath, aftermath
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import counted
from tabletop.ui.common.file_dialogs import SCENARIOS_AND_MAPS, ask_where, ask_which
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.widgets import button, label, say

HOW = (
    "A survivor takes the place of any figure of the same name there, and the dead are taken out. "
    "The scenario opens in the editor, as a copy."
)


class NextGameDialog(QDialog):
    chosen = Signal(str, object)
    """The next scenario's file, or "" for a blank map, and the `Aftermath` to take into it."""

    def __init__(self, system: AnySystem, position: AnyPosition, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("The next game")
        keep_bare_keys(self)
        self._system, self._position = system, position
        self.side, self.days, self.where = QComboBox(), QSpinBox(), QComboBox()
        self.people, self.fault = QListWidget(), label(role="bad")
        for side in (*position.sides, None):
            self.side.addItem(side or "Every side", side)
        played = [side for side in position.sides if not position.seats[side].doctrine]
        self.side.setCurrentIndex(self.side.findData(played[0]) if played else 0)
        self.days.setRange(0, 3650)
        self.where.addItem("A scenario or a map of your own…", None)
        self.where.addItem("A blank map", "")
        for example in examples():
            if example.system == system.name:
                self.where.addItem(example.title, str(example.path))
        self.people.setWordWrap(True)
        self.go = button("Take them there", self._go)
        self._roster = button("Save as a roster…", self._save_roster)
        self._lay_out()
        self.side.currentIndexChanged.connect(self._show)
        self.days.valueChanged.connect(self._show)
        self._show()

    @property
    def aftermath(self) -> Aftermath:
        return aftermath(self._system, self._position, self.side.currentData(), self.days.value())

    def _lay_out(self) -> None:
        form, buttons = QFormLayout(self), QHBoxLayout()
        form.addRow("Survivors of", self.side)
        form.addRow("Days of healing", self.days)
        form.setRowVisible(self.days, self._system.rules.heals)
        form.addRow(self.people)
        form.addRow("Next scenario", self.where)
        form.addRow(label(HOW, "dim"))
        form.addRow(self.fault)
        buttons.addWidget(self._roster)
        buttons.addStretch()
        buttons.addWidget(button("Cancel", self.reject))
        buttons.addWidget(self.go)
        form.addRow(buttons)
        self.go.setDefault(True)
        self.resize(520, 440)

    def _show(self) -> None:
        left = self.aftermath
        self.people.clear()
        for sheet in left.survivors:
            kit = f" Carries {', '.join(sheet.kit)}." if sheet.kit else ""
            self.people.addItem(f"{sheet.name}: {self._system.authoring.condition(sheet)}.{kit}")
        self.people.addItems([f"{name}: dead." for name in left.dead])
        for each in (self.go, self._roster):
            each.setEnabled(bool(left.survivors))
        say(self.fault, "")

    def _go(self) -> None:
        source = self.where.currentData()
        if source is None:
            source = ask_which(
                self, "The next scenario", "", f"Scenarios and maps ({SCENARIOS_AND_MAPS})"
            )
        if source is not None:
            self.accept()
            self.chosen.emit(source, self.aftermath)

    def _save_roster(self) -> None:
        survivors = self.aftermath.survivors
        if path := ask_where(self, "Save the survivors", Path("survivors.xlsx"), "Rosters"):
            try:
                write_roster(survivors, path, placed=False)
            except TabletopError as fault:
                say(self.fault, str(fault))
            else:
                self._roster.setText(f"Saved {counted(len(survivors), 'figure')}")
