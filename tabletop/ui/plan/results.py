"""The table of a tryout's wins, which fills in as the fights are played."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tabletop.errors import TabletopError
from tabletop.planning.guesses import caveat
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.trying import Tryout, Variant
from tabletop.planning.workers import Workers
from tabletop.reports.content import Table
from tabletop.text import counted
from tabletop.ui.common.background import ProgressStrip
from tabletop.ui.common.tables import TextTable
from tabletop.ui.common.widgets import label, say
from tabletop.ui.plan.planner import Planner

STALE = "The plan has changed since these fights."


def is_same_plan(one: Sandbox, other: Sandbox) -> bool:
    """Whether two sandboxes would be fought alike, whatever is being looked at in them."""
    return one.base is other.base and one.planned == other.planned


class Results(QWidget):
    changed = Signal()
    """Emitted when more fights have been counted, or another cell is chosen."""

    def __init__(self, planner: Planner, workers: Workers, hint: str) -> None:
        """`hint` is shown until there is something else to say."""
        super().__init__()
        self._planner, self._workers = planner, workers
        self.tryout: Tryout | None = None
        self._tried: Sandbox | None = None
        self._counted = 0
        self.table, self.worker = TextTable("Wins"), ProgressStrip()
        self.note, self.stale = label(hint, "dim"), label(role="warning")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        for widget in (self.table, self.worker, self.note, self.stale):
            column.addWidget(widget, widget is self.table)
        self.table.currentCellChanged.connect(self.changed)
        self.worker.ticked.connect(self._show_news)
        self.worker.cancelled.connect(self._show)
        self.worker.failed.connect(planner.refused)
        planner.replanned.connect(self._warn)
        self._warn()

    @property
    def is_stale(self) -> bool:
        return bool(self._tried and not is_same_plan(self._tried, self._planner.sandbox))

    @property
    def for_print(self) -> Table | None:
        """The results, if they are of the plan as it stands."""
        if not (self.tryout and self._counted) or self.is_stale:
            return None
        return Table(self.tryout.headings(), self.table.cells())

    @property
    def cell(self) -> tuple[int, int]:
        """The row and the variant that are chosen."""
        variants = len(self.tryout.variants) if self.tryout else 1
        return max(0, self.table.currentRow()), int(
            variants > 1 and self.table.currentColumn() == 2
        )

    def start(self, variants: Sequence[Variant], runs: int, seed: int) -> None:
        try:
            self.tryout = tryout = Tryout(variants, runs, seed, self._workers)
        except TabletopError as fault:
            self._planner.refused.emit(str(fault))
            return
        self._tried = self._planner.sandbox
        self._show()
        # The last doctrine is the strongest. Against the first, often nobody so much as fires.
        self.table.setCurrentCell(self.table.rowCount() - 1, 1)
        self.worker.start("Fighting", tryout.simulation.finish, lambda _: self._show())

    def _show_news(self) -> None:
        if self.tryout and self.tryout.simulation.done != self._counted:
            self._show()

    def _show(self) -> None:
        if not (self.tryout and self._tried):
            return
        simulation, tried = self.tryout.simulation, self._tried
        with simulation.lock:
            self._counted, least = simulation.done, min(each.runs for each in simulation.tallies)
            self.table.fill(self.tryout.headings(), list(self.tryout.rows()))
        each = "each" if len(self.tryout.variants) == 1 else "each, on the same dice"
        what = f"Wins in {counted(least, 'fight')} {each}, with 95% ranges."
        say(self.note, "" if self.worker.is_busy else f"{what} {caveat(tried.base, tried.side)}")
        self._warn()
        self.changed.emit()

    def _warn(self) -> None:
        say(self.stale, STALE * self.is_stale)
