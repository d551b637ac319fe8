"""Playing a plan out many times, alone or beside another, and watching some of the fights."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QVBoxLayout

from tabletop.board.knowledge import REFEREE
from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.palette import Colours
from tabletop.engine.dice import new_seed
from tabletop.errors import TabletopError
from tabletop.planning import verdict
from tabletop.planning.heatmap import fallen
from tabletop.planning.simulation import MAX_RUNS, replayed
from tabletop.planning.tally import Tally
from tabletop.planning.workers import Workers
from tabletop.session.session import Session
from tabletop.session.view import AnyView
from tabletop.ui.common.background import ProgressStrip
from tabletop.ui.common.tables import TextTable
from tabletop.ui.common.widgets import button, label
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.plan.entrant import Entrant
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.results import Results
from tabletop.ui.plan.tab import Tab
from tabletop.ui.replay.dialog import ReplayDialog

RUNS = 30
HINT = "Plays the plan, and then doctrines, to the end of the fight."
FALLS = "Figure", "Falls", "To whom", "In phase"


class TryItTab(Tab):
    title = "Try it"

    def __init__(
        self, planner: Planner, session: Session | None, backdrop: Backdrop | None, workers: Workers
    ) -> None:
        """Only the referee gives a session."""
        super().__init__(planner)
        self._backdrop, self._seed = backdrop, new_seed()
        self.entrants = Entrant(planner, session, "Play"), Entrant(planner, session, "beside", True)
        self.runs = QSpinBox(minimum=1, maximum=MAX_RUNS, singleStep=10, value=RUNS)
        self.runs.setSuffix(" fights")
        self.runs.setAccessibleName("Fights against each doctrine")
        self.results, self.falls = Results(planner, workers, HINT), TextTable("Who falls", 2)
        self.results.table.setToolTip("Click a result for who falls in it, and where.")
        self.summary, self.replaying = label(role="dim"), ProgressStrip()
        self.watch = {
            name: button(name, partial(self._watch, name), f"Watch the {name.lower()} fight.")
            for name in verdict.WORTH_WATCHING
        }
        self._lay_out()
        self.results.changed.connect(self._show_details)
        self._show_details()

    def _lay_out(self) -> None:
        controls, watching = QHBoxLayout(), QHBoxLayout()
        for widget in self.entrants:
            controls.addWidget(widget)
        controls.addStretch(1)
        controls.addWidget(self.runs)
        controls.addWidget(button("Run", self._run))
        watching.addWidget(self.summary, 1)
        for each in (label("Watch", wrap=False), *self.watch.values()):
            watching.addWidget(each)
        details, both = QVBoxLayout(), QHBoxLayout()
        details.setSpacing(3)
        details.addWidget(self.falls, 1)
        details.addWidget(self.replaying)
        details.addLayout(watching)
        both.addWidget(self.results, 1)
        both.addLayout(details, 1)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(6, 6, 6, 4)
        whole.addLayout(controls)
        whole.addLayout(both, 1)

    def refresh(self) -> None:
        for entrant in self.entrants:
            entrant.refresh()
        self._show_details()

    def stop(self) -> None:
        self.results.worker.cancel()
        self.replaying.cancel()

    def _run(self) -> None:
        self.planner.keep()
        try:
            variants = [variant for entrant in self.entrants if (variant := entrant.variant())]
        except TabletopError as fault:
            self.planner.refused.emit(str(fault))
            return
        self.results.start(variants, self.runs.value(), self._seed)

    def _show_details(self) -> None:
        tryout, (row, column) = self.results.tryout, self.results.cell
        for each in self.watch.values():
            each.setEnabled(bool(tryout and tryout.tally(row, column).runs))
        if tryout:
            with tryout.simulation.lock:
                self._show_falls(tryout.tally(row, column), tryout.variants[column].side)

    def _show_falls(self, tally: Tally, side: str) -> None:
        self.falls.fill(FALLS, list(verdict.falls(tally, side)))
        self.summary.setText(verdict.cost(tally, side) if tally.runs else "")
        if self.isVisible():
            size = self.planner.known.terrain.size
            is_true = tally.position.terrain.size == size and not self.results.is_stale
            is_shown = is_true and tally.places
            self.planner.shade(fallen(tally.places, tally.runs, size) if is_shown else None)

    def _watch(self, name: str) -> None:
        tryout, (row, column) = self.results.tryout, self.results.cell
        assert tryout is not None
        trial, variant = tryout.trial(row, column), tryout.variants[column]
        with tryout.simulation.lock:
            fight = verdict.to_watch(tryout.tally(row, column), variant.side)[name]
        against = f" against {reply}" if (reply := tryout.replies[row]) else ""
        title = f"{variant.name}{against}, {name.lower()} fight: {verdict.result(fight)}"
        work = partial(replayed, trial.copied(), tryout.simulation.seed, fight.number)
        self.replaying.start("Playing it again", work, partial(self._open_replay, title))

    def _open_replay(self, title: str, session: Session) -> None:
        model, real = _Onlooker(session, self.planner, self), self.planner.sandbox.real
        # In fog, the picture would show what has not been explored.
        has_picture = not real.explored and model.position.terrain.size == real.terrain.size
        dialog = ReplayDialog(
            model, self._backdrop if has_picture else None, self, may_rewind=False
        )
        model.setParent(dialog)
        dialog.setWindowTitle(title)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.timeline.setValue(0)
        dialog.open()


class _Onlooker(ViewModel):
    """All of a simulated fight, with the table's colours and floors."""

    def __init__(self, session: Session, table: ViewModel, parent: QObject) -> None:
        super().__init__(session.spectator(REFEREE), parent)
        self._table = table
        self.refresh()

    def look(self) -> AnyView:
        view, dressed = super().look(), self._table.view.map
        if view.map.size != dressed.size:
            return view
        return replace(view, map=replace(view.map, floor=dressed.floor, scenery=dressed.scenery))

    def settled_colours(self) -> Colours:
        return self._table.colours
