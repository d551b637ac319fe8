"""The match on the table, with what the player is doing to it. Every widget shows this."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.engine.facts import Fact
from tabletop.engine.journal import Journal
from tabletop.engine.referee import Choice, Rule
from tabletop.engine.run import Answer, Question
from tabletop.errors import TabletopError
from tabletop.planning.washes import Wash
from tabletop.session.draft import Draft
from tabletop.session.log import Log
from tabletop.session.match import Match
from tabletop.systems.protocol.display import Form, Gesture, Line, Preview, Turn
from tabletop.systems.protocol.marks import Mark, Ray, Ring
from tabletop.ui.playback import Playback


class Session(QObject):
    changed = Signal()
    """The position that is shown, or whose turn it is."""
    drafted = Signal()
    """The order being drafted, or what is pointed at."""
    refused = Signal(str)
    resolved = Signal()
    """There is something new to play back."""

    def __init__(self, match: Match, parent: QObject) -> None:
        super().__init__(parent)
        self.match = match
        self.playback = Playback(self)
        self.playback.stepped.connect(self._refresh)
        self.draft: Draft | None = None
        self.preview: Preview | None = None
        self.pointed_at: str | None = None
        self.highlighted: Line | None = None
        self.form: Form | None = None
        self.wash: Wash | None = None
        """Shading laid over the ground."""
        self._all_at_once = False
        self._drafting: tuple[int, Turn] | None = None
        self.viewer: str | None = None
        """The side whose view this is. None is the referee's."""
        self.is_refereed = False
        """Whether it keeps to the referee's view even in fog."""
        self.is_curtained = False
        self._caught_up: dict[str | None, int] = {}
        self._begin()

    def _begin(self) -> None:
        self.match.begin_phase()
        self.match.let_doctrines_declare()
        self._refresh()

    # What is shown

    @property
    def log(self) -> Log:
        return self.match.log_for(self.viewer)

    @property
    def known(self) -> AnyPosition:
        """The position in which orders are drawn up."""
        return self.log.position(with_attempt=False)

    @property
    def journal(self) -> Journal[AnyPosition]:
        return self.match.journal

    @property
    def position(self) -> AnyPosition:
        return self.playback.position() if self.playback.is_playing else self.log.position()

    @property
    def turn(self) -> Turn:
        if line := self.playback.line:
            return replace(
                self.match.system.presenter.turn(self.position), who=line.who, declaring=False
            )
        return self.known.remember(self.match.system.presenter.turn)

    @property
    def question(self) -> Question | None:
        return None if self.playback.is_playing else self.match.question

    @property
    def awaited(self) -> str | None:
        """The figure that is being asked something, or else whose turn it is."""
        return self.question.who if self.question else self.turn.who

    def marks(self) -> list[Mark]:
        if self.playback.is_playing:
            return self.playback.marks()
        marks = list(self.preview.marks if self.preview else ())
        question, figures = self.question, self.position.figures
        if isinstance(question, Choice) and question.about and question.about in figures:
            asker, other = figures[question.who], figures[question.about]
            marks += [Ray(asker.at, other.at, asker.side, "sight"), Ring(other.at, "warning")]
        return marks + list(self.highlighted.marks if self.highlighted else ())

    def point_at(self, name: str | None) -> None:
        if name != self.pointed_at:
            self.pointed_at = name
            self.redraft(self.draft)

    def highlight(self, line: Line | None) -> None:
        self.highlighted = line
        self.drafted.emit()

    # Drafting

    def redraft(self, draft: Draft | None) -> None:
        self.draft = draft
        preview = self.match.system.editor.preview
        self.preview = preview(self.known, draft.order, self.pointed_at) if draft else None
        self.drafted.emit()

    def amend(self, gesture: Gesture) -> None:
        if self.draft:
            self.redraft(self.draft.after(gesture))

    def cancel(self) -> None:
        if self.form:
            self.show_form(None)
            return
        self.playback.skip()
        self.highlighted = None
        self.redraft(self.draft and self._draft_of(self._hold(self.draft.figure)))

    def last_order(self) -> Order | None:
        return self.match.system.editor.again(self.known, self.draft.figure) if self.draft else None

    def _hold(self, name: str) -> Order:
        order: Order = self.match.system.rules.hold(self.known, name)
        return order

    def _draft_of(self, order: Order) -> Draft:
        return Draft(self.match.system, self.known, order, order.path)

    # Moving the game on

    def declare(self) -> None:
        if self.draft:
            with self._changing():
                self.match.declare(self.draft.order, self.known)

    def same_again(self) -> None:
        """If it is no longer legal, it is left as the draft, with the reasons."""
        if order := self.last_order():
            self.redraft(self._draft_of(order))
            if self.preview and not self.preview.objections:
                self.declare()

    def everyone_else_holds(self) -> None:
        """The draft is declared first. Written orders and doctrines are kept."""
        match = self.match
        if self.draft:
            with self._changing():
                match.declare(self.draft.order, self.known)
                # Behind a curtain, a side speaks only for itself.
                while (name := match.declarer) and self.viewer in (None, match.state[name].side):
                    match.declare_unattended(name)

    def resolve(self, all_at_once: bool = True) -> None:
        self._all_at_once = all_at_once
        self._play(self._steps)

    def answer(self, answer: Answer) -> None:
        self._go_on(lambda: self.match.answer(answer))

    def settle(self, fact: Fact[AnyPosition]) -> None:
        """Record who answers what. It may answer the open question."""

        def record() -> bool:
            was_asking = self.match.question is not None
            self.match.do_in_passing(lambda referee: referee.record(fact))
            return was_asking and self.match.question is None

        self._go_on(record)

    def adopt(self, side: str, orders: Sequence[Order]) -> None:
        self.draft = None
        self.settle(self.match.adoption(side, orders))

    def _go_on(self, finish_step: Callable[[], bool]) -> None:
        def go_on() -> None:
            if finish_step() and self._all_at_once:
                self._steps()

        self._play(go_on)

    def do(self, command: Rule[AnyPosition]) -> None:
        with self._changing():
            self.match.do(command)

    def show_form(self, form: Form | None) -> None:
        self.playback.skip()
        self.form = form
        self.changed.emit()
        self.drafted.emit()

    def submit(self, values: dict[str, Any]) -> None:
        """Raises TabletopError, and keeps the form, if it is refused."""
        if form := self.form:
            with self.match.together():
                self.match.do(lambda referee: form.submit(referee, values))
                self.match.let_doctrines_declare()
            self._refresh()

    def overrule(self, roll: tuple[int, int], value: int) -> None:
        with self._changing():
            self.match.overrule(*roll, value)
            self.match.begin_phase()

    def undo(self) -> None:
        self.playback.skip()
        self.match.journal.undo()
        self._refresh()

    def redo(self) -> None:
        self.playback.skip()
        self.match.journal.redo()
        self._refresh()

    def jump(self, entry: int) -> None:
        self.playback.skip()
        self.match.journal.go_to(entry)
        self._refresh()

    def referee(self, sees_all: bool) -> None:
        self.is_refereed = sees_all
        self.playback.skip()
        self._refresh()

    def lift_curtain(self) -> None:
        """The side is shown what it has seen happen since it last looked."""
        self.is_curtained = False
        self.playback.play(self.log, self._caught_up.get(self.viewer, self.log.count))

    def _hand_over(self) -> None:
        """In fog, one screen shows the view of whichever side is being asked."""
        match, viewer = self.match, self.viewer
        if self.is_refereed or not match.state.rules.fog or match.state.ending:
            viewer = None
        elif who := (match.question.who if match.question else match.declarer):
            viewer = match.position[who].side
        elif viewer is None:
            viewer = next(iter(match.state.sides), None)
        if viewer != self.viewer:
            if not self.is_curtained:
                self._caught_up[self.viewer] = self.log.count
            self.viewer, self.is_curtained = viewer, viewer is not None

    def _steps(self) -> None:
        """To the next order or question or, a step at a time, to the next thing worth telling."""
        match = self.match
        while match.step():
            if not self._all_at_once and self.log.has_lines(match.journal.cursor):
                break

    def _play(self, change: Callable[[], None]) -> None:
        self.playback.skip()
        told = self.log.count
        try:
            with self.match.together():
                change()
                self.match.begin_phase()
                self.match.let_doctrines_declare()
        except TabletopError as fault:
            self.refused.emit(str(fault))
        self.resolved.emit()
        self.playback.play(self.log, told)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self.playback.skip()
        try:
            with self.match.together():
                yield
                self.match.let_doctrines_declare()
        except TabletopError as fault:
            self.refused.emit(str(fault))
        self._refresh()

    def _refresh(self) -> None:
        match, draft, self.form = self.match, self.draft, None
        if not self.playback.is_playing:
            self._hand_over()
        name = None if self.playback.is_playing or match.question else match.declarer
        drafting = (
            None
            if name is None
            else (match.state.phase, replace(match.turn, queue=(), close_up=()))
        )
        if name is None:
            draft = None
        elif draft and drafting == self._drafting:
            draft = draft.on(self.known)
        else:
            draft, self.pointed_at = self._draft_of(match.suggestion(name)), None
        self._drafting, self.draft, self.preview, self.highlighted = drafting, draft, None, None
        if self.pointed_at not in self.known.figures:
            self.pointed_at = None
        self.changed.emit()
        self.redraft(draft)
