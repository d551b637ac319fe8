"""The switch for what a plan's numbers suppose of the enemy."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from tabletop.systems.protocol.tactics import SUPPOSITIONS, Supposition
from tabletop.ui.common.widgets import button, label
from tabletop.ui.plan.planner import Planner


class SuppositionSwitch(QWidget):
    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner = planner
        self.buttons = {
            each: button(words.brief, partial(self._suppose, each), words.explained)
            for each, words in SUPPOSITIONS.items()
        }
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        row.addWidget(label("Enemies", wrap=False))
        for each in self.buttons.values():
            each.setCheckable(True)
            each.setStyleSheet("padding-left: 6px; padding-right: 6px;")
            row.addWidget(each)
        planner.replanned.connect(self._refresh)
        self._refresh()
        if not planner.system.tactics.knows_risks:
            self.hide()

    def _suppose(self, supposition: Supposition) -> None:
        if supposition != self._planner.sandbox.supposition:
            self._planner.change(lambda sandbox: replace(sandbox, supposition=supposition))
        self._refresh()

    def _refresh(self) -> None:
        for supposition, each in self.buttons.items():
            each.setChecked(supposition == self._planner.sandbox.supposition)
