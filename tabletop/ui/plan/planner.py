"""A model over a sandbox, so that the table's map and order panel serve for planning too."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from tabletop.board.knowledge import REFEREE
from tabletop.board.scenario import Order
from tabletop.drawing.palette import Colours
from tabletop.engine.journal import Entry, Journal
from tabletop.errors import Refused, TabletopError
from tabletop.planning.heatmap import Heatmap
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.wording import route_marks
from tabletop.session import offers
from tabletop.session.draft import Draft
from tabletop.session.intents import Drafting, Place, Request, Spot, Take
from tabletop.session.session import Spectator
from tabletop.session.view import AnyView
from tabletop.systems.protocol.display import Form, Offer
from tabletop.systems.protocol.marks import Mark
from tabletop.ui.models.view_model import PlayModel

SETTLING = 250
"""Milliseconds for which a draft must rest to become part of the plan."""


class Planner(PlayModel):
    replanned = Signal()
    """Emitted when the sandbox changes, or the chosen figure."""

    def __init__(
        self,
        spectators: Mapping[str, Spectator],
        side: str,
        first: str | None,
        colours: Colours,
        parent: QObject,
    ) -> None:
        """`spectators` has one for each side that may be planned for. `colours` are the table's."""
        super().__init__(spectators[side], parent)
        self._spectators, self._table_colours = spectators, colours
        self.history = Journal(Sandbox.of(self.spectator))
        self.figure = first
        self.lit: list[Mark] = []
        """What the open tab has to show."""
        self._draft: Draft | None = None
        self._kept: Order | None = None
        self._settling = QTimer(self, singleShot=True, interval=SETTLING)
        self._settling.timeout.connect(self.keep)
        self.refresh()

    @property
    def sandbox(self) -> Sandbox:
        return self.history.state

    def look(self) -> AnyView:
        """A view of the sandbox, in which whoever plans may do all that a referee may."""
        sandbox, draft = self.sandbox, self._draft
        return replace(
            self.spectator.view,
            viewer=REFEREE,
            position=draft.position if draft else sandbox.position,
            turn=replace(self.system.presenter.turn(sandbox.base), who=self.figure, close_up=()),
            question=None,
            draft=draft.view if draft else None,
            offers=(),
        )

    def settled_colours(self) -> Colours:
        return self._table_colours

    def refresh(self) -> None:
        names, sandbox = self.names(), self.sandbox
        self.spectator = self._spectators[sandbox.side]
        self.figure = name = self.figure if self.figure in names else next(iter(names), None)
        self._draft = (
            Draft.of(self.system, sandbox.before(name), sandbox.order_of(name)) if name else None
        )
        self._kept = self._draft.order if self._draft else None
        super().refresh()
        self.replanned.emit()

    def names(self) -> list[str]:
        """The figures that can be given an order, the planning side first."""
        position, tactics = self.sandbox.base, self.system.tactics
        names = (name for name in position.figures if tactics.may_be_ordered(position, name))
        return sorted(names, key=lambda name: position[name].side != self.sandbox.side)

    def marks(self) -> list[Mark]:
        sandbox = self.sandbox
        routes = (route_marks(r, sandbox.base[n].side) for n, r in sandbox.routes.items())
        return [*(mark for marks in routes for mark in marks), *super().marks(), *self.lit]

    def light(self, marks: list[Mark]) -> None:
        self.lit = marks
        self.drafted.emit()

    def shade(self, heatmap: Heatmap | None) -> None:
        self.heatmap = heatmap
        self.changed.emit()

    # Requests

    def offers_at(self, spot: Spot) -> tuple[Offer, ...]:
        return offers.offers_of(self.sandbox.commands_at(spot))

    def form_for(self, take: Take) -> Form:
        return offers.form_of(self.sandbox.commands_at(take.spot) if take.spot else (), take.key)

    def carry_out(self, request: Request) -> None:
        if isinstance(request, Drafting):
            self._draft = self._draft and self._draft.after(request)
            self.refresh_draft()
            self._settling.start()
            return
        match request:
            case Take(spot=Spot() as spot):
                rule = offers.rule_of(self.sandbox.commands_at(spot), request)
            case Place(name, at):
                rule = partial(self.system.rulings.relocate, name=name, at=at)
            case _:
                raise Refused("That cannot be tried in a plan.")
        self.keep()
        self._add(self.sandbox.after(rule))
        self.refresh()

    # Changing the plan

    def keep(self) -> None:
        """Make the draft part of the plan."""
        self._settling.stop()
        if (draft := self._draft) and (order := draft.order) != self._kept:
            is_blank = order == self.system.rules.hold(draft.position, order.figure)
            self._add(self.sandbox.with_order(order.figure, None if is_blank else order))
            self._kept = order
            self.replanned.emit()

    def choose(self, name: str) -> None:
        if name != self.figure and name in self.names():
            self.keep()
            self.figure = name
            self.refresh()

    def try_order(self, order: Order) -> None:
        self.change(lambda sandbox: sandbox.with_order(order.figure, order))

    def change(self, how: Callable[[Sandbox], Sandbox]) -> None:
        self.keep()
        try:
            self._add(how(self.sandbox))
        except TabletopError as fault:
            self.refused.emit(str(fault))
        self.refresh()

    def start_again(self, side: str) -> None:
        self.figure = None
        self.change(lambda _: self.afresh(side))

    def afresh(self, side: str) -> Sandbox:
        """The game as a side knows it, with nothing tried."""
        return Sandbox.of(self._spectators[side])

    def undo(self) -> None:
        self.keep()
        self.history.undo()
        self.refresh()

    def redo(self) -> None:
        self.history.redo()
        self.refresh()

    def _add(self, sandbox: Sandbox) -> None:
        self.history.append(Entry(self.history.cursor), sandbox)
