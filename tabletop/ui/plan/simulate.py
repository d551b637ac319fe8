"""Playing the fight out many times, in one variant or two."""

import secrets
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QProgressBar,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
)

from tabletop.board.knowledge import REFEREE
from tabletop.board.seats import Seat
from tabletop.errors import TabletopError
from tabletop.files.opening import open_match
from tabletop.geometry.plane import Point
from tabletop.planning.heatmap import fallen
from tabletop.planning.simulation import MAX_RUNS, Simulation, Trial
from tabletop.reports.content import Table
from tabletop.session.session import Session
from tabletop.ui.common.file_dialogs import ask_which
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label, say
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import Tab, choice

PLAN, GAME, START, FILE, NONE = (
    "This plan",
    "The game as it stands",
    "The scenario from its start",
    "Another scenario…",
    "Nothing",
)
POLL = 100
"""Milliseconds between looks at a running simulation."""


class Variant:
    """The settings of one variant: where its fights start, and each side's doctrine."""

    def __init__(
        self, planner: Planner, session: Session | None, name: str, sources: list[str]
    ) -> None:
        self._planner, self._session, self._other = planner, session, dict[str, Trial]()
        self.source = choice(name, sources)
        self.source.textActivated.connect(self._browse)
        known = session.spectator(REFEREE).view.position if session else planner.sandbox.real
        self._names = planner.sandbox.system.rules.doctrines
        self.doctrines: dict[str, QComboBox] = {}
        for side in known.sides:
            box = self.doctrines[side] = choice(side, (f"{side[:12]}: {d}" for d in self._names))
            box.setCurrentIndex(self._names.index(known.seats[side].doctrine or "advance"))

    def _browse(self, text: str) -> None:
        if text != FILE:
            return
        self.source.setCurrentIndex(0)
        if path := ask_which(self.source, "Another scenario", "", "Scenarios (*.toml *.tabletop)"):
            try:
                self._other[name := Path(path).name] = Trial.of(open_match(path))
            except TabletopError as fault:
                self._planner.refused.emit(str(fault))
                return
            self.source.insertItem(0, name)
            self.source.setCurrentIndex(0)

    def trial(self) -> Trial:
        planner, session, source = self._planner, self._session, self.source.currentText()
        if source in self._other:
            trial = self._other[source]
        elif session and source == START:
            trial = Trial.from_the_start(session.scenario)
        else:
            sandbox = planner.sandbox if source == PLAN else planner.afresh(planner.sandbox.side)
            trial = sandbox.trial(session.spectator(REFEREE).view.orders if session else ())
        chosen = {s: Seat(self._names[box.currentIndex()]) for s, box in self.doctrines.items()}
        return trial.seated(chosen)


class SimulateTab(Tab):
    title = "Simulate"

    def __init__(self, planner: Planner, session: Session | None) -> None:
        """Only the referee gives a session, for the scenario's start and every side's orders."""
        super().__init__(planner)
        self._seed = secrets.randbelow(1_000_000)
        self.simulation: Simulation | None = None
        self.results: Table | None = None
        self._headings: list[str] = []
        self._maps: list[Point] = []
        sources = [PLAN, GAME, *([START, FILE] if session else [])]
        self.variants = (
            Variant(planner, session, "Play", sources),
            Variant(planner, session, "Against", [NONE, *sources]),
        )
        self.runs, self.progress, self.table = QSpinBox(), QProgressBar(), QTableWidget()
        self.runs.setRange(1, MAX_RUNS)
        self.runs.setSingleStep(100)
        self.runs.setValue(200)
        self.runs.setSuffix(" fights")
        self.go, self.fault = button("Run", self._go), label(role="bad")
        self._timer = QTimer(self, interval=POLL)
        self._timer.timeout.connect(self._collect)
        self._lay_out()

    def _lay_out(self) -> None:
        grid = QGridLayout()
        for column, (variant, words) in enumerate(
            zip(self.variants, ("Play", "Compare with"), strict=True)
        ):
            boxes = label(words, "heading"), variant.source, *variant.doctrines.values()
            for row, widget in enumerate(boxes):
                grid.addWidget(widget, row, column)
        controls = QHBoxLayout()
        for each in (self.runs, self.go, self.progress):
            controls.addWidget(each)
        left = QVBoxLayout()
        left.addLayout(grid)
        left.addLayout(controls)
        left.addWidget(self.fault)
        left.addStretch(1)
        self.fault.hide()
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectColumns)
        self.table.setToolTip("Ranges are 95% intervals. Click a column to map where figures fall.")
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setMinimumSectionSize(text_size())
        self.table.verticalHeader().setDefaultSectionSize(round(text_size() * 1.6))
        self.table.currentCellChanged.connect(self._map_the_fallen)
        whole = QHBoxLayout(self)
        whole.addLayout(left)
        whole.addWidget(self.table, 1)

    def refresh(self) -> None:
        self._map_the_fallen()

    def stop(self) -> None:
        if self.simulation:
            self.simulation.cancel()
        self._timer.stop()
        self.go.setText("Run")

    def _go(self) -> None:
        if self._timer.isActive():
            self.stop()
            return
        self.planner.keep()
        say(self.fault, "")
        variants = [each for each in self.variants if each.source.currentText() != NONE]
        try:
            trials = [variant.trial() for variant in variants]
            self.simulation = Simulation(trials, self.runs.value(), self._seed)
        except TabletopError as fault:
            say(self.fault, str(fault))
            return
        self._headings = [variant.source.currentText() for variant in variants]
        self._maps = [trial.position.terrain.size for trial in trials]
        self.progress.setRange(0, self.simulation.wanted)
        self.go.setText("Cancel")
        self._timer.start()
        self._show()

    def _collect(self) -> None:
        assert self.simulation is not None
        try:
            self.simulation.collect()
        except TabletopError as fault:
            say(self.fault, str(fault))
        if self.simulation.done != self.progress.value():
            self._show()
        if not self.simulation.is_running:
            self.stop()

    def _show(self) -> None:
        assert self.simulation is not None
        self.progress.setValue(self.simulation.done)
        columns = [dict(tally.rows()) for tally in self.simulation.tallies]
        labels = list(dict.fromkeys(label for column in columns for label in column))
        rows = [[words, *(column.get(words, "") for column in columns)] for words in labels]
        self.results = Table(["", *self._headings], rows)
        self.table.setColumnCount(len(columns))
        self.table.setRowCount(len(rows))
        self.table.setHorizontalHeaderLabels(self._headings)
        self.table.setVerticalHeaderLabels(labels)
        for row, (_, *values) in enumerate(rows):
            for column, value in enumerate(values):
                self.table.setItem(row, column, QTableWidgetItem(value))
        self._map_the_fallen()

    def _map_the_fallen(self) -> None:
        if self.simulation and self.isVisible():
            number = min(max(0, self.table.currentColumn()), len(self._maps) - 1)
            tally, size = self.simulation.tallies[number], self.planner.known.terrain.size
            is_here = self._maps[number] == size
            self.planner.shade(fallen(tally.places, tally.runs, size) if is_here else None)
