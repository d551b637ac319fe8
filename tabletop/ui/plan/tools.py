"""What the left mouse button does on a plan's map."""

from collections.abc import Callable

from tabletop.geometry.plane import Point
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.plan.planner import Planner
from tabletop.ui.table.scene import MapScene
from tabletop.ui.table.tools import OrderTool


class PlanTool(OrderTool):
    """The table's order tool, except that a drag or a double click takes any figure up.

    While `wants_a_place` is set, a click on the ground is given to it.
    """

    def __init__(self, scene: MapScene, planner: Planner) -> None:
        super().__init__(scene, planner)
        self._planner = planner
        self._pressed: Pointer | None = None
        self.hovered: Callable[[Pointer], None] = lambda pointer: None
        self.wants_a_place: Callable[[Point], None] | None = None

    def hover(self, pointer: Pointer) -> None:
        super().hover(pointer)
        self.hovered(pointer)

    def start(self, pointer: Pointer) -> None:
        is_another = pointer.figure not in (None, self._planner.figure)
        if is_another or (self.wants_a_place and not pointer.figure):
            self._pressed = pointer
        else:
            super().start(pointer)

    def update(self, pointer: Pointer) -> None:
        if (pressed := self._pressed) and pressed.figure:
            self._pressed = None
            self._planner.choose(pressed.figure)
            if self._planner.figure == pressed.figure:
                super().start(pressed)
        super().update(pointer)

    def finish(self, pointer: Pointer) -> None:
        planner, pressed, self._pressed = self._planner, self._pressed, None
        super().finish(pointer)
        if pressed and pressed.figure:
            self._click(pressed.figure)
        elif pressed and self.wants_a_place:
            self.wants_a_place(pointer.at)
        planner.keep()

    def _click(self, name: str) -> None:
        """Treat a click as the table does, and take up an ally whose sheet it shows."""
        planner = self._planner
        planner.click(name)
        figures = planner.known.figures
        current, clicked = figures.get(planner.figure or ""), figures.get(name)
        if planner.inspected == name and current and clicked and current.side == clicked.side:
            planner.choose(name)
            planner.inspect(name)

    def double_click(self, pointer: Pointer) -> None:
        planner = self._planner
        if pointer.figure and pointer.figure != planner.figure:
            if planner.draft and planner.draft.order.target == pointer.figure:
                planner.undo()
            planner.choose(pointer.figure)
