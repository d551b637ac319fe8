"""The side panel: the order being given or the question being asked, and the primary button."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout

from tabletop.engine.dice import Dice
from tabletop.ui.common.widgets import button, caption, clear, label, say, scrolling, tooltip
from tabletop.ui.models.table_model import TableModel
from tabletop.ui.panels.assessment import AssessmentView
from tabletop.ui.panels.controls import Controls
from tabletop.ui.panels.ending import EndingPanel
from tabletop.ui.panels.form import FormPanel
from tabletop.ui.panels.offers import offer_button
from tabletop.ui.panels.question import QuestionPanel
from tabletop.ui.panels.sheet import SheetPanel, target_in_brief

HOW_TO = "Drag the figure to plot a move. Point at an enemy for the odds, and click to target."
THINKING = "Thinking…"


class SidePanel(QFrame):
    report_wanted = Signal()
    replay_wanted = Signal()
    next_game_wanted = Signal()

    def __init__(self, model: TableModel) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._model = model
        self.name, self.state = label(role="title"), label(role="dim")
        self.controls, self.questions = Controls(model), QuestionPanel(model)
        self.forms, self.offers = FormPanel(model), QVBoxLayout()
        self.summary, self.hint = label(), label(role="dim")
        self.objections, self.cautions = label(role="bad"), label(role="warning")
        self.sheet, self.assessment = SheetPanel(model), AssessmentView(model)
        self.target, self.objectives = label(role="dim"), label(role="dim")
        self.again = button("Same again", model.same_again, "Repeat this figure’s last order.")
        self.rest_hold = button(
            "Everyone else holds",
            model.everyone_else_holds,
            "Declare this order. Those still to declare hold, unless they have written orders.",
        )
        self.one_step = button("One step at a time", partial(model.resolve, one_step=True))
        self.ending = EndingPanel(model)
        self.replay = button("Watch the replay", self.replay_wanted.emit)
        self.next_game = button(
            "The next game…",
            self.next_game_wanted.emit,
            "Take the survivors into another scenario.",
        )
        self.primary = button("", self.go_on)
        self.primary.setObjectName("primary")
        self.primary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._lay_out()
        model.changed.connect(self._show_turn)
        model.drafted.connect(self._show_draft)
        self._show_turn()
        self._show_draft()

    def _lay_out(self) -> None:
        scroller = scrolling(
            self.controls,
            self.forms,
            self.questions,
            self.summary,
            self.objections,
            self.cautions,
            self.sheet,
            self.target,
            self.ending,
            self.hint,
            self.assessment,
            self.objectives,
        )
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        others = QHBoxLayout()
        for each in (self.again, self.rest_hold, self.one_step, self.replay, self.next_game):
            others.addWidget(each)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 8, 12, 10)
        column.setSpacing(5)
        for part in (self.name, self.state):
            column.addWidget(part)
        column.addWidget(scroller, 1)
        column.addLayout(self.offers)
        column.addLayout(others)
        column.addWidget(self.primary)

    @property
    def wants_typing(self) -> bool:
        return bool(self._model.form) or isinstance(self._model.question, Dice)

    def go_on(self) -> None:
        if not self._model.playback.has_just_ended:
            self._next()[1]()

    def _next(self) -> tuple[str, Callable[[], object]]:
        model = self._model
        if model.playback.is_playing:
            return "Skip", model.playback.skip
        if model.form:
            return "Apply", self.forms.submit
        if model.question:
            return self.questions.primary, self.questions.submit
        if model.position.ending:
            return "Print the report", self.report_wanted.emit
        if model.is_thinking:
            return THINKING, lambda: None
        return ("Declare", model.declare) if model.draft else ("Resolve", model.resolve)

    def _show_turn(self) -> None:
        model = self._model
        position, name = model.position, model.awaited
        if model.form:
            heading, state = "The referee", ""
        elif name is not None:
            heading, state = name, model.system.presenter.card(position, name).summary
        elif position.ending:
            heading, state = position.ending.result, position.ending.reason
        else:
            heading, state = model.view.title, model.view.description
        self.name.setText(heading)
        say(self.state, state)
        self.forms.refresh()
        self.questions.refresh()
        is_drafting = model.draft is not None and not model.form
        self.controls.setVisible(is_drafting)
        clear(self.offers)
        for offer in model.view.offers if is_drafting else ():
            self.offers.addWidget(offer_button(model, offer))
        self.again.setVisible(is_drafting and bool(model.draft and model.draft.can_repeat))
        self.rest_hold.setVisible(is_drafting)
        self.rest_hold.setText(model.turn.for_the_rest)
        self.one_step.setVisible(self._next()[0] == "Resolve")
        self.ending.refresh()
        for each in (self.replay, self.next_game):
            each.setVisible(bool(position.ending) and not model.form)
        step = self._next()[0]
        self.primary.setText(step if step == THINKING else f"{caption(step)}   (Enter)")

    def _show_draft(self) -> None:
        preview = None if self._model.form else self._model.preview
        objections = preview.objections if preview else ()
        self.controls.refresh()
        say(self.target, target_in_brief(self._model) if preview else "")
        say(self.objections, "\n".join(objections))
        say(self.cautions, "\n".join(preview.cautions if preview else ()))
        if line := self._model.playback.line:
            say(self.summary, line.text)
            say(self.hint, "\n".join(line.details))
        else:
            say(self.summary, preview.summary if preview else "")
            how_to = preview and (preview.asks_for or ("" if preview.assessment else HOW_TO))
            say(self.hint, how_to or ("Esc starts the order again." if objections else ""))
        goals = self._model.position.objectives if preview and not preview.assessment else ()
        say(self.objectives, "".join(f"\nObjective. {each}." for each in goals))
        self.assessment.display(preview.assessment if preview else None)
        for each in (self.primary, self.rest_hold):
            each.setEnabled(not objections and self._next()[0] != THINKING)
        self.primary.setToolTip(tooltip(*objections))
