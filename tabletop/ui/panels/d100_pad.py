"""A d100 as it is rolled at the table: one ten-sided die for the tens, and one for the units."""

import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QWidget

from tabletop.ui.common.widgets import button, label

DICE = (("Click the tens:", 10, "02"), ("And the units. 00 with 0 is 100:", 1, "1"))


def as_one_number(typed: str) -> str:
    """A typed d100 as one number: `40 7` and `4 7` give 47, and `00` gives 100."""
    if both := re.fullmatch(r"\s*([0-9])0?[\s,;+]+([0-9])\s*", typed):
        typed = both[1] + both[2]
    return "100" if typed.strip() in ("00", "000") else typed


class D100Pad(QWidget):
    rolled = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._groups = [QButtonGroup(self) for _ in DICE]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for die, (prompt, step, spelling) in enumerate(DICE):
            grid.addWidget(label(prompt), 3 * die, 0, 1, 5)
            for face in range(10):
                made = button(f"{face * step:{spelling}}", self._chosen)
                made.setCheckable(True)
                self._groups[die].addButton(made, face * step)
                grid.addWidget(made, 3 * die + 1 + face // 5, face % 5)

    def _chosen(self) -> None:
        faces = [group.checkedId() for group in self._groups]
        if min(faces) >= 0:
            self.rolled.emit(sum(faces) or 100)
