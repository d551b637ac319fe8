"""Beside a plan's map: the figure being given an order, with its odds and its danger."""

from functools import partial

from PySide6.QtWidgets import QFrame, QVBoxLayout

from tabletop.planning import timeline
from tabletop.planning.wording import under_fire
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label, say, scrolling
from tabletop.ui.panels.assessment import AssessmentView
from tabletop.ui.panels.controls import Controls
from tabletop.ui.panels.form import FormPanel
from tabletop.ui.panels.sheet import SheetPanel
from tabletop.ui.plan.legend import Legend
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.reckoner import Reckoner
from tabletop.ui.plan.supposition import SuppositionSwitch
from tabletop.ui.plan.tab import choice, offer

HOW_TO = (
    "Drag any figure, of any side, to try a move, and click an enemy to target it. "
    "Click a cell of the timeline to plan a later phase. Nothing here touches the game."
)
NOBODY = "Nobody can be given an order. For those in melee, Compare orders weighs how to fight."


class PlanPanel(QFrame):
    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(text_size() * 25)
        self._planner = planner
        self.figure, self.state = choice("Figure"), label(role="dim")
        self.figure.setMaximumWidth(self.width())
        self.controls, self.forms = Controls(planner), FormPanel(planner)
        self.apply = button("Apply", self.forms.submit)
        self.summary, self.objections, self.hint = label(), label(role="bad"), label(role="dim")
        self.peril, self.assessment = label(role="warning"), AssessmentView(planner)
        self.cautions, self.sheet = label(role="warning"), SheetPanel(planner)
        self.warnings = label(role="warning")
        self.legend, self.reckoner = Legend(planner), Reckoner()
        scroller = scrolling(
            self.controls,
            self.forms,
            self.apply,
            self.summary,
            self.objections,
            self.cautions,
            self.warnings,
            self.peril,
            self.reckoner,
            self.sheet,
            self.hint,
            self.assessment,
        )
        column = QVBoxLayout(self)
        for part, share in ((self.figure, 0), (self.state, 0), (scroller, 1), (self.legend, 0)):
            column.addWidget(part, share)
        column.addWidget(SuppositionSwitch(planner))
        self.figure.textActivated.connect(planner.choose)
        planner.changed.connect(self._show_form)
        planner.replanned.connect(self._show_figure)
        planner.drafted.connect(self._show_draft)
        for show in (self._show_form, self._show_figure, self._show_draft):
            show()

    def _show_form(self) -> None:
        self.forms.refresh()
        self.apply.setVisible(bool(self._planner.form))
        self.controls.setVisible(not self._planner.form)

    def _show_figure(self) -> None:
        planner, name = self._planner, self._planner.figure
        offer(self.figure, planner.names(), name)
        self.figure.setVisible(bool(name))
        if name:
            card, side = (
                planner.system.presenter.card(planner.known, name),
                planner.known[name].side,
            )
            said = card.summary.split()
            rank = [part for part in card.rank.split(" · ") if part.partition(" ")[0] not in said]
            self.state.setText(" · ".join(filter(None, [side, *rank, card.summary])))
        else:
            self.state.setText(NOBODY)
        found = timeline.cell(planner.sandbox, name).warnings if name else ()
        shown = planner.preview.objections if planner.preview else ()
        say(self.warnings, "\n".join(each for each in found if not each.endswith(shown)))
        say(self.peril, "")
        self.reckoner.cancel()
        if name:
            how, show = partial(under_fire, name=name), partial(say, self.peril)
            self.reckoner.reckon("Reckoning the shots", planner.sandbox, how, show)

    def _show_draft(self) -> None:
        preview = None if self._planner.form else self._planner.preview
        self.controls.refresh()
        say(self.summary, preview.summary if preview else "")
        say(self.objections, "\n".join(preview.objections if preview else ()))
        say(self.cautions, "\n".join(preview.cautions if preview else ()))
        say(self.hint, (preview.asks_for or HOW_TO * (not preview.assessment)) if preview else "")
        self.assessment.display(preview.assessment if preview else None)
