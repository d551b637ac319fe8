"""The balancing bench: change a number, play the fight many times, and keep the results."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSpinBox,
    QSplitter,
    QTableWidget,
    QVBoxLayout,
    QWidget,
)

from tabletop.board.scenario import AnyScenario
from tabletop.board.seats import Doctrine, Seat
from tabletop.errors import Refused, TabletopError
from tabletop.files.toml.dumping import typed
from tabletop.planning.balance import BenchRun, balance, changes, lead, steps
from tabletop.planning.simulation import MAX_RUNS, Simulation, Trial
from tabletop.planning.workers import Workers
from tabletop.ui.common.background import ProgressStrip
from tabletop.ui.common.tables import TextTable
from tabletop.ui.common.theme import text_size, theme_of
from tabletop.ui.common.widgets import button, caption, entry, label, say
from tabletop.ui.editor.bench_numbers import NumberGrid, named, with_all_set
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_values import shown

HOW_TO = (
    "Type over a number and press Enter to try it. Select several to set them together. "
    "For anything else, change it in the editor and press Run."
)
SEED = 1
WITHIN = 10
"""The points either way within which a run knows the wins, unless more or fewer are asked for."""


class Bench(QDialog):
    """A window beside the editor. Every run meets the same dice, so that they compare well."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Balance")
        self._document, self._workers = document, Workers()
        self._shown: AnyScenario | None = None
        self._simulation: Simulation | None = None
        self._counted = 0
        self._doctrines: dict[str, Doctrine] = {}
        self.runs = document.bench_runs
        self.grid, self.history, self.worker = NumberGrid(), TextTable("Runs", 1), ProgressStrip()
        self.history.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.low, self.high = (QSpinBox(minimum=-999, maximum=9999) for _ in range(2))
        self.within = QSpinBox(minimum=1, maximum=45, value=WITHIN, prefix="± ", suffix=" points")
        self.within.setToolTip(
            "A run stops when the 95% range of every side’s wins is this narrow."
        )
        self.sweep = button("Sweep", self._sweep, "Try the selected numbers at a range of values.")
        self.use = button("Use this run’s scenario", self._use, "Undo in the editor takes it back.")
        self.doctrines, self._menu = QPushButton("Doctrines"), QMenu(self)
        self.fault, self.finding = label(role="bad"), label(role="heading")
        self._lay_out()
        self._menu.aboutToShow.connect(self._fill_menu)
        self.grid.typed.connect(self._try)
        self.grid.itemSelectionChanged.connect(self._offer_a_range)
        self.history.itemSelectionChanged.connect(self._enable)
        self.worker.ticked.connect(self._show_news)
        self.worker.cancelled.connect(self._show_runs)
        self.worker.failed.connect(partial(say, self.fault))
        document.changed.connect(self._follow)

    def _lay_out(self) -> None:
        self.doctrines.setMenu(self._menu)
        self.doctrines.setToolTip("How each side fights in these runs. The scenario keeps its own.")
        for box, name in ((self.low, "From"), (self.high, "To"), (self.within, "Precision")):
            box.setAccessibleName(name)
        controls, foot = QHBoxLayout(), QHBoxLayout()
        words = [label(each, wrap=False) for each in ("from", "to", "Stop at")]
        for widget in (self.sweep, words[0], self.low, words[1], self.high):
            controls.addWidget(widget)
        controls.addStretch(1)
        for each in (self.doctrines, words[2], self.within, button("Run", self._run_as_it_is)):
            controls.addWidget(each)
        foot.addWidget(self.worker, 100)
        foot.addWidget(self.finding, 100)
        foot.addStretch(1)
        foot.addWidget(self.use)
        foot.addWidget(button("Close", self.close))
        lower = QWidget()
        below = QVBoxLayout(lower)
        below.setContentsMargins(0, 0, 0, 0)
        below.addLayout(controls)
        below.addWidget(self.fault)
        below.addWidget(self.history, 1)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(self.grid)
        split.addWidget(lower)
        split.setSizes([1300, 900])
        column = QVBoxLayout(self)
        column.addWidget(label(HOW_TO, "dim"))
        column.addWidget(split, 1)
        column.addLayout(foot)
        for each in (self.fault, self.finding):
            each.hide()
        for pushed in self.findChildren(QPushButton):
            pushed.setAutoDefault(False)
        self.resize(text_size() * 66, text_size() * 48)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc only stops typing, and closes nothing."""
        event.ignore()

    def hideEvent(self, event: object) -> None:
        if not self.isVisible():
            self.worker.cancel()
            self._workers.close()

    def _follow(self) -> None:
        if self.isVisible() and (scenario := self._document.scenario) is not self._shown:
            self._shown, known = scenario, self._document.system.rules.doctrines
            sides = self._document.position.sides
            self._doctrines = {
                s: d for s, d in self._doctrines.items() if s in sides and d in known
            }
            self.grid.display(scenario)
            self._show_runs()

    def _fill_menu(self) -> None:
        position = self._document.position
        self._menu.clear()
        for side in position.sides:
            own = position.seats[side].doctrine or "advance"
            chosen = self._doctrines.get(side, own)
            menu = self._menu.addMenu(caption(f"{side}: {chosen}"))
            for each in self._document.system.rules.doctrines:
                choose = partial(self._play_by, side, None if each == own else each)
                entry(menu, each, choose, each == chosen)

    def _play_by(self, side: str, doctrine: Doctrine | None) -> None:
        self._doctrines = {s: d for s, d in {**self._doctrines, side: doctrine}.items() if d}
        self._show_runs()

    def _offer_a_range(self) -> None:
        texts = [each.text(self._document.scenario) for each in self.grid.chosen]
        if texts and texts[0].lstrip("-").isdigit():
            value = int(texts[0])
            step = 5 if value >= 20 else 1
            self.low.setValue(max(min(value, 1), value - 2 * step))
            self.high.setValue(value + 2 * step)
        self._enable()

    def _enable(self) -> None:
        self.sweep.setEnabled(bool(self.grid.chosen))
        run = self._chosen_run()
        self.use.setEnabled(
            bool(run and run.standing(self._document.scenario, self._doctrines) != "current")
        )

    def _chosen_run(self) -> BenchRun | None:
        rows = self.history.selectionModel().selectedRows()
        return self.runs[rows[0].row()] if rows else None

    # Running

    def _try(self, text: str) -> None:
        try:
            numbers = self.grid.chosen
            self._document.change(with_all_set(self._document.scenario, numbers, text))
        except TabletopError as fault:
            say(self.fault, str(fault))
            return
        self._run_as_it_is()

    def _run_as_it_is(self) -> None:
        scenario = self._document.scenario
        words = "; ".join(self._news(self.runs[-1], scenario)) if self.runs else "As it is"
        self._start([(words or "The same again", scenario)])

    def _news(self, last: BenchRun, scenario: AnyScenario) -> Iterator[str]:
        """What has changed since a run."""
        sheets = {sheet.name: sheet for sheet in scenario.figures}
        for what, key in changes(last.base, scenario):
            yield f"{what}: {key} {_in_brief(getattr(sheets[what], key))}" if key else what
        for side in self._document.position.sides:
            if (doctrine := self._doctrines.get(side)) != last.doctrines.get(side):
                yield f"{side}: {doctrine or 'its own doctrine'}"

    def _sweep(self) -> None:
        numbers, scenario = self.grid.chosen, self._document.scenario
        try:
            tries = [
                (f"{named(numbers)} {value}", with_all_set(scenario, numbers, str(value)))
                for value in steps(self.low.value(), self.high.value())
            ]
        except TabletopError as fault:
            say(self.fault, str(fault))
            return
        self._start(tries)

    def _start(self, tries: Sequence[tuple[str, AnyScenario]]) -> None:
        seats = {side: Seat(doctrine) for side, doctrine in self._doctrines.items()}
        self.worker.cancel()
        try:
            if len(self._document.position.sides) < 2:
                raise Refused("There must be two sides to balance. Add figures in the editor.")
            trials = [Trial.from_the_start(scenario).seated(seats) for _, scenario in tries]
            within = self.within.value() / 100
            simulation = Simulation(trials, MAX_RUNS, SEED, self._workers, within)
        except TabletopError as fault:
            say(self.fault, str(fault))
            return
        self._simulation = simulation
        new = [
            BenchRun(words, scenario, self._doctrines, tally, self._document.scenario)
            for (words, scenario), tally in zip(tries, simulation.tallies, strict=True)
        ]
        self.runs[:] = [*(run for run in self.runs if run.tally.runs), *new]
        say(self.fault, "")
        say(self.finding, "")
        self._show_runs()
        self._select(new[-1])
        self.worker.start("Fighting", simulation.finish, lambda _: self._conclude(new))

    def _conclude(self, new: Sequence[BenchRun]) -> None:
        self._show_runs()
        if len(new) > 1:
            best = min(new, key=lambda run: lead(run.tally) + run.tally.share(run.tally.wins[None]))
            self._select(best)
            say(self.finding, f"Nearest to even is {best.words} ({balance(best.tally)}).")

    def _select(self, run: BenchRun) -> None:
        self.history.selectRow(next(n for n, each in enumerate(self.runs) if each is run))

    def _use(self) -> None:
        if run := self._chosen_run():
            now, self._doctrines = self._document.scenario, dict(run.doctrines)
            self._document.attempt(
                replace(run.scenario, title=now.title, description=now.description)
            )
            self._show_runs()

    # The history

    def _show_news(self) -> None:
        if self._simulation and self._simulation.done != self._counted:
            self._show_runs()

    def _show_runs(self) -> None:
        with self._simulation.lock if self._simulation else nullcontext():
            self._counted = self._simulation.done if self._simulation else 0
            self._fill_history()
        self._enable()

    def _fill_history(self) -> None:
        sides = list(dict.fromkeys(side for run in self.runs for side in run.tally.may_win))
        standings = [run.standing(self._document.scenario, self._doctrines) for run in self.runs]
        rows = [
            [
                standing,
                run.words,
                *(
                    run.tally.chance(s) if s in run.tally.may_win and run.tally.runs else ""
                    for s in sides
                ),
                f"{run.tally.runs:,}",
                balance(run.tally),
            ]
            for run, standing in zip(self.runs, standings, strict=True)
        ]
        self.history.fill(
            ["", "Change", *(f"Won by {s}" for s in sides), "Fights", "Balance"], rows
        )
        theme = theme_of(self)
        for row, standing in enumerate(standings):
            for column in range(self.history.columnCount()):
                if item := self.history.item(row, column):
                    item.setForeground(QColor(theme.dim if standing == "stale" else theme.text))


def _in_brief(value: object) -> str:
    plain = typed(value)
    if isinstance(plain, dict):
        return ", ".join(f"{key} {shown(each)}" for key, each in plain.items())
    is_of_tables = isinstance(plain, list) and any(isinstance(each, dict) for each in plain)
    return "changed" if is_of_tables else shown(plain) or "as usual"
