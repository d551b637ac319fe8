"""Playing a plan ahead off the drawing thread, for the timeline's cells and the map's ghosts."""

from functools import partial

from PySide6.QtCore import Signal

from tabletop.planning.timeline import Cell, Outlook
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.reckoner import Reckoner


class LookAhead(Reckoner):
    """While it works, an order that is still in the plan is shown as it last was."""

    changed = Signal()

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner = planner
        self._outlook = self._earlier = Outlook()
        self._asked: object = None
        self._orders: dict[tuple[str, int], object] = {}
        self.ticked.connect(self._show)
        self.cancelled.connect(self._finish)
        self.failed.connect(self._finish)
        self.failed.connect(planner.refused)
        planner.replanned.connect(self._follow)
        self._follow()

    def cell(self, name: str, phase: int) -> Cell:
        if found := self._outlook.cells.get((name, phase)):
            return found
        order, earlier = self._orders.get((name, phase)), self._earlier.cells.get((name, phase))
        return earlier if earlier and earlier.order == order else Cell(words="…" * bool(order))

    def _follow(self) -> None:
        sandbox = self._planner.sandbox
        last = max(sandbox.phases.stop, sandbox.phase)
        asked = id(sandbox.base), sandbox.side, sandbox.planned, sandbox.routes, last
        if asked == self._asked:
            return
        self._asked = asked
        self._orders = {(order.figure, order.phase): order for order in sandbox.all_orders()}
        self._earlier, self._outlook = self._outlook.over(self._earlier), Outlook()
        how = partial(self._outlook.fill, last=last)
        self.reckon("Looking ahead", sandbox, how, lambda _: self._finish())
        self._show()

    def _finish(self) -> None:
        self._earlier = Outlook()
        self._show()

    def _show(self) -> None:
        moves, orders = self._outlook.moves, self._orders
        if moves is None:
            earlier = self._earlier.moves or []
            moves = [(o, trail) for o, trail in earlier if orders.get((o.figure, o.phase)) == o]
        self._planner.show_moves(moves)
        self.changed.emit()
