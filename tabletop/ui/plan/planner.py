"""A session over a sandbox, so that the table's map and order panel serve for planning too."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.engine.facts import Fact
from tabletop.engine.journal import Entry, Journal
from tabletop.engine.referee import Rule
from tabletop.engine.run import Question
from tabletop.errors import TabletopError
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.washes import Wash
from tabletop.planning.wording import route_marks
from tabletop.session.draft import Draft
from tabletop.session.match import Match
from tabletop.systems.protocol.display import Turn
from tabletop.systems.protocol.marks import Mark
from tabletop.ui.session import Session

SETTLING = 250
"""Milliseconds for which a draft must rest to become part of the plan."""


class Planner(Session):
    replanned = Signal()
    """The sandbox, or the chosen figure."""

    def __init__(self, match: Match, side: str, first: str | None, parent: QObject) -> None:
        self.history = Journal(Sandbox.of(match, side))
        self.figure = first
        self.lit: list[Mark] = []
        """What the open tab has to show."""
        self._before: AnyPosition = self.sandbox.position
        self._kept: Order | None = None
        super().__init__(match, parent)

    def _begin(self) -> None:
        self._settling = QTimer(self, singleShot=True, interval=SETTLING)
        self._settling.timeout.connect(self.keep)
        self._refresh()

    @property
    def sandbox(self) -> Sandbox:
        return self.history.state

    @property
    def known(self) -> AnyPosition:
        return self._before

    @property
    def position(self) -> AnyPosition:
        return self._before

    @property
    def turn(self) -> Turn:
        return replace(
            self.match.system.presenter.turn(self.sandbox.base), who=self.figure, close_up=()
        )

    @property
    def question(self) -> Question | None:
        return None

    def names(self) -> list[str]:
        """Those who can be given an order, the planning side first."""
        position, tactics = self.sandbox.base, self.match.system.tactics
        names = (name for name in position.figures if tactics.may_be_ordered(position, name))
        return sorted(names, key=lambda name: position[name].side != self.sandbox.side)

    def marks(self) -> list[Mark]:
        sandbox = self.sandbox
        routes = (route_marks(r, sandbox.base[n].side) for n, r in sandbox.routes.items())
        return [*(mark for marks in routes for mark in marks), *super().marks(), *self.lit]

    def light(self, marks: list[Mark]) -> None:
        self.lit = marks
        self.drafted.emit()

    def shade(self, wash: Wash | None) -> None:
        self.wash = wash
        self.changed.emit()

    def redraft(self, draft: Draft | None) -> None:
        super().redraft(draft)
        self._settling.start()

    def keep(self) -> None:
        """Make the draft part of the plan."""
        self._settling.stop()
        if (draft := self.draft) and draft.order != self._kept:
            is_blank = draft.order == self._hold(draft.figure)
            self._add(self.sandbox.with_order(draft.figure, None if is_blank else draft.order))
            self._kept = draft.order
            self.replanned.emit()

    def choose(self, name: str) -> None:
        if name != self.figure and name in self.names():
            self.keep()
            self.figure = name
            self._refresh()

    def try_order(self, order: Order) -> None:
        self.change(lambda sandbox: sandbox.with_order(order.figure, order))

    def change(self, how: Callable[[Sandbox], Sandbox]) -> None:
        self.keep()
        try:
            self._add(how(self.sandbox))
        except TabletopError as fault:
            self.refused.emit(str(fault))
        self._refresh()

    def start_again(self, side: str) -> None:
        self.figure = None
        self.change(lambda _: Sandbox.of(self.match, side))

    def do(self, command: Rule[AnyPosition]) -> None:
        self.change(lambda sandbox: sandbox.after(command))

    def settle(self, fact: Fact[AnyPosition]) -> None:
        self.do(lambda referee: referee.record(fact))

    def submit(self, values: dict[str, Any]) -> None:
        if form := self.form:
            self._add(self.sandbox.after(lambda referee: form.submit(referee, values)))
            self._refresh()

    def undo(self) -> None:
        self.keep()
        self.history.undo()
        self._refresh()

    def redo(self) -> None:
        self.history.redo()
        self._refresh()

    def _add(self, sandbox: Sandbox) -> None:
        self.history.append(Entry(self.history.cursor), sandbox)

    def _refresh(self) -> None:
        names, sandbox = self.names(), self.sandbox
        self.figure = name = self.figure if self.figure in names else next(iter(names), None)
        self._before = sandbox.before(name) if name else sandbox.position
        self.draft = draft = self._draft_of(sandbox.order_of(name)) if name else None
        self._kept = draft.order if draft else None
        self.form = self.preview = self.pointed_at = None
        self.changed.emit()
        self.redraft(draft)
        self.replanned.emit()
