"""What the tabs under a plan's map have in common."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox, QWidget

from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.reckoner import Reckoner


class Tab(QWidget):
    """A tab under the plan's map. Only the open one is refreshed, since that can be slow."""

    title: str

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self.planner = planner

    def refresh(self) -> None: ...

    def hover(self, pointer: Pointer) -> None: ...


class OddsTab(Tab):
    """A tab whose odds are worked out off the drawing thread. Its layout must hold `reckoner`."""

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner)
        self.reckoner = Reckoner()
        self.reckoner.failed.connect(self.explain)
        self.reckoner.cancelled.connect(self._say_cancelled)

    def explain(self, words: str) -> None:
        """Say why there are no odds to show."""

    def _say_cancelled(self) -> None:
        self.explain("Cancelled.")

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.reckoner.cancel()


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
