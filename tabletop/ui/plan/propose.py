"""Having the app propose a plan, or advise one figure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QListWidget, QSpinBox, QVBoxLayout

from tabletop.engine.dice import new_seed
from tabletop.planning.guesses import guessed
from tabletop.planning.proposing import MOST_PHASES, PHASES, Candidate, advise, propose
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.trying import Variant
from tabletop.planning.workers import Workers
from tabletop.ui.common.background import ProgressStrip
from tabletop.ui.common.widgets import button, caption
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.results import Results, is_same_plan
from tabletop.ui.plan.tab import Tab

RUNS = 30
EXPECTS = (
    "Later orders go by where the enemy is expected to be. If it is not there, they fall back."
)
HINT = "A proposal goes into the plan, and Undo takes it out. Its chances are then measured here."


class ProposeTab(Tab):
    title = "Propose"

    def __init__(self, planner: Planner, workers: Workers) -> None:
        super().__init__(planner)
        self._workers = workers
        self.phases = QSpinBox(minimum=1, maximum=MOST_PHASES, value=PHASES)
        self.phases.setPrefix("Phases: ")
        self.phases.setAccessibleName("Phases to plan")
        self.squad = button("Plan the squad", self._plan_the_squad, "In place of all its orders.")
        self.rest = button("Plan the rest", self._plan_the_rest, "The orders in the plan stay.")
        self.one = button("Advise", self._advise, "Where it should go and how to shoot, and why.")
        self.worker, self.orders = ProgressStrip(), QListWidget()
        self.orders.setWordWrap(True)
        self.orders.setAccessibleName("The proposed orders, with their reasons")
        self.results = Results(planner, workers, HINT)
        controls, both = QHBoxLayout(), QHBoxLayout()
        for widget in (self.squad, self.rest, self.one, self.phases):
            controls.addWidget(widget)
        controls.addWidget(self.worker, 100)
        controls.addStretch(1)
        both.addWidget(self.orders, 1)
        both.addWidget(self.results, 1)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(6, 6, 6, 4)
        whole.addLayout(controls)
        whole.addLayout(both, 1)
        self.worker.failed.connect(planner.refused)

    def refresh(self) -> None:
        sandbox, name = self.planner.sandbox, self.planner.figure
        is_ours = bool(name and sandbox.base[name].side == sandbox.side)
        self.one.setText(caption(f"Advise {name[:20] if name and is_ours else 'one figure'}"))
        self.one.setEnabled(is_ours)

    def stop(self) -> None:
        self.worker.cancel()
        self.results.worker.cancel()

    def _plan_the_squad(self) -> None:
        side, figures = self.planner.sandbox.side, self.planner.sandbox.base.figures
        self._start(propose, side, {name for name in figures if figures[name].side == side})

    def _plan_the_rest(self) -> None:
        self._start(propose, self.planner.sandbox.side, set())

    def _advise(self) -> None:
        if name := self.planner.figure:
            self._start(advise, name, {name})

    def _start(self, think: Callable[..., Candidate], whom: str, afresh: set[str]) -> None:
        """Think for a side or a figure, as if the figures in `afresh` had no orders."""
        self.stop()
        self.planner.keep()
        before, seed = self.planner.sandbox, new_seed()
        trial = _without(before, afresh).trial().copied()
        work = partial(think, trial, whom, self.phases.value(), seed, self._workers)
        self.worker.start("Thinking", work, partial(self._take, before, afresh, seed))

    def _take(self, before: Sandbox, afresh: set[str], seed: int, found: Candidate) -> None:
        planner, side = self.planner, before.side
        planner.keep()
        if not is_same_plan(planner.sandbox, before):
            planner.refused.emit("The plan has changed meanwhile, so the proposal is dropped.")
            return
        if not found:
            planner.refused.emit("There is no order to add in those phases.")
            return
        proposed = _without(planner.sandbox, afresh).with_orders(each.order for each in found)
        planner.change(lambda _: proposed)
        self.orders.clear()
        self.orders.addItems([f"Phase {each.order.phase}. {each}" for each in found])
        self.orders.addItem(EXPECTS)
        plans = {"Proposed": proposed, "Before": before}
        variants = [Variant(n, guessed(plan.trial(), side), side, {}) for n, plan in plans.items()]
        self.results.start(variants, RUNS, seed)


def _without(sandbox: Sandbox, names: set[str]) -> Sandbox:
    """The sandbox with no orders for these figures, but any that they have declared in the game."""
    kept = tuple(order for order in sandbox.planned if order.figure not in names)
    return sandbox.with_plan(replace(sandbox.plan, orders=kept))
