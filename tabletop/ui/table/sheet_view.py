"""A view of the map on which pointing at a figure, or clicking it, shows its sheet."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip

from tabletop.board.landscaping import note_near
from tabletop.board.position import AnyPosition
from tabletop.systems.protocol.system import AnySystem
from tabletop.ui.canvas.pointer import Pointer, Tool
from tabletop.ui.canvas.view import CanvasView
from tabletop.ui.common.widgets import tooltip


class SheetView(CanvasView):
    def __init__(self, system: AnySystem, position_of: Callable[[str], AnyPosition]) -> None:
        """`position_of` gives the position in which a figure is shown, by its name."""
        super().__init__()
        self._system, self._position_of = system, position_of
        self.take(SheetTool(self))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self.describe(self.pointer(QPointF(event.pos())))
            return True
        return super().viewportEvent(event)

    def describe(self, pointer: Pointer) -> None:
        """Show the sheet of the figure under the pointer, or the note there, in a tooltip."""
        note = note_near(self.canvas.position, pointer.at, 2 * pointer.grip)[1]
        text = tooltip(note) if note else ""
        if name := pointer.figure:
            position = self._position_of(name)
            card = self._system.presenter.card(position, name)
            lines = card.summary, *card.details, *filter(None, [position[name].notes])
            text = tooltip(f"{name}, of {position[name].side}", *lines)
        QToolTip.showText(
            self.viewport().mapToGlobal(self.frame.to(pointer.at).toPoint()), text, self
        )


class SheetTool(Tool):
    """The tool of a view that takes no orders: a click or a tap shows a figure's sheet."""

    def __init__(self, view: SheetView) -> None:
        self._view = view

    def finish(self, pointer: Pointer) -> None:
        self._view.describe(pointer)
