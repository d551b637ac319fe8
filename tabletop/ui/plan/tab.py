"""What the tabs under a plan's map have in common."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QWidget

from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.plan.planner import Planner


class Tab(QWidget):
    """A tab under the plan's map. Only the open one is refreshed, since that can be slow."""

    title: str

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self.planner = planner

    def refresh(self) -> None: ...

    def hover(self, pointer: Pointer) -> None: ...


def offer(box: QComboBox, items: Iterable[str], current: str | None = None) -> None:
    """Fill a box without emitting signals, keeping its choice if that is still there."""
    wanted, before = list(items), current or box.currentText()
    with QSignalBlocker(box):
        if wanted != [box.itemText(n) for n in range(box.count())]:
            box.clear()
            box.addItems(wanted)
        box.setCurrentText(before)


def choice(name: str, items: Iterable[str] = ()) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setMaximumWidth(320)
    box.addItems(list(items))
    return box
