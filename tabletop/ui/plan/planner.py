"""A model over a sandbox, so that the table's map and order panel serve for planning too."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from tabletop.board.knowledge import REFEREE
from tabletop.board.plans import unconditional
from tabletop.board.scenario import Order
from tabletop.drawing.palette import Colours
from tabletop.engine.journal import Entry, Journal
from tabletop.errors import Refused, TabletopError
from tabletop.planning import timeline
from tabletop.planning.heatmap import Heatmap
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.shelf import Shelf
from tabletop.session import offers
from tabletop.session.draft import Draft
from tabletop.session.intents import Drafting, Place, Request, Spot, Take
from tabletop.session.session import Player
from tabletop.session.view import AnyView
from tabletop.systems.protocol.display import Form, Offer
from tabletop.systems.protocol.marks import Mark
from tabletop.ui.models.view_model import PlayModel

SETTLING = 250
"""Milliseconds for which a draft must rest to become part of the plan."""
STORING = 2000
"""Milliseconds for which a plan must rest to be kept with the game."""


class Planner(PlayModel):
    replanned = Signal()
    """Emitted when the sandbox changes, or the chosen figure or phase."""
    stored = Signal()
    """Emitted when the plans that are kept with the game change."""

    def __init__(
        self,
        players: Mapping[str, Player],
        side: str,
        first: str | None,
        colours: Colours,
        parent: QObject,
    ) -> None:
        """`players` has one for each side that may be planned for. `colours` are the table's."""
        super().__init__(players[side], parent)
        self._shelves = {each: Shelf(player) for each, player in players.items()}
        self._table_colours = colours
        self.history = Journal(self._shelves[side].resumed())
        self.phase = self.history.state.phase
        self._moves: list[timeline.Move] = []
        self.figure = first
        self.lit: list[Mark] = []
        """What the open tab has to show."""
        self._draft: Draft | None = None
        self._kept: Order | None = None
        self._settling = QTimer(self, singleShot=True, interval=SETTLING)
        self._settling.timeout.connect(self.keep)
        self._storing = QTimer(self, singleShot=True, interval=STORING)
        self._storing.timeout.connect(self.store)
        self.refresh()

    @property
    def sandbox(self) -> Sandbox:
        return self.history.state.at(self.phase)

    @property
    def shelf(self) -> Shelf:
        """The plans that the planning side keeps."""
        return self._shelves[self.history.state.side]

    def look(self) -> AnyView:
        """A view of the sandbox, in which whoever plans may do all that a referee may."""
        sandbox, draft = self.sandbox, self._draft
        return replace(
            self.spectator.view,
            viewer=REFEREE,
            position=draft.position if draft else sandbox.position,
            turn=replace(self.system.presenter.turn(sandbox.start), who=self.figure, close_up=()),
            question=None,
            draft=draft.view if draft else None,
            offers=(),
        )

    def settled_colours(self) -> Colours:
        return self._table_colours

    def refresh(self) -> None:
        names, sandbox = self.names(), self.sandbox
        self.spectator = self.shelf.player
        self.figure = name = self.figure if self.figure in names else next(iter(names), None)
        self._draft = None
        if name:
            order = unconditional(sandbox.order_of(name))
            self._draft = Draft.of(self.system, sandbox.before(name), order)
        self._kept = self._draft.order if self._draft else None
        super().refresh()
        self.replanned.emit()

    def names(self) -> list[str]:
        """The figures that can be given an order, the planning side first."""
        sandbox = self.sandbox
        may_be_ordered = partial(self.system.tactics.may_be_ordered, sandbox.start)
        return list(filter(may_be_ordered, timeline.rows(sandbox)))

    def marks(self) -> list[Mark]:
        ghosts = timeline.ghosts(self.sandbox, self._moves, but=self.figure)
        return [*ghosts, *super().marks(), *self.lit]

    def show_moves(self, moves: list[timeline.Move]) -> None:
        if moves != self._moves:
            self._moves = moves
            self.drafted.emit()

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
        self._add(self.sandbox.at(self.sandbox.base.phase).after(rule))
        self.refresh()

    # Changing the plan

    def keep(self) -> None:
        """Make the draft part of the plan."""
        self._settling.stop()
        if (draft := self._draft) and (order := draft.order) != self._kept:
            is_blank = order == self.system.rules.hold(draft.position, order.figure)
            changed = self.sandbox.with_order(order.figure, order)
            # A hold is worth a cell only if it waits, signals or has a fallback.
            self._add(changed.with_conditions(order.figure) if is_blank else changed)
            self._kept = order
            self.replanned.emit()

    def choose(self, name: str | None, phase: int | None = None) -> None:
        """Take up a figure's order, in the phase that is looked at or in another."""
        phase = phase or self.phase
        if phase != self.phase or (name != self.figure and name in self.names()):
            self.keep()
            self.figure, self.phase = name, phase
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

    def undo(self) -> None:
        self.keep()
        self.store()
        undone = self.history.state
        self.history.undo()
        self.phase = (
            undone.phase
            if undone.base.phase == self.history.state.base.phase
            else self.history.state.phase
        )
        self._storing.start()
        self.refresh()

    def redo(self) -> None:
        self.store()
        self.history.redo()
        self.phase = self.history.state.phase
        self._storing.start()
        self.refresh()

    def _add(self, sandbox: Sandbox) -> None:
        self.history.append(Entry(self.history.cursor), sandbox)
        self.phase = sandbox.phase
        self._storing.start()

    # Keeping plans with the game

    def store(self) -> None:
        """Keep the plan with the game, unless nothing has been planned."""
        self.keep()
        self._storing.stop()
        if self.shelf.keep(self.sandbox):
            self.stored.emit()

    def kept(self) -> dict[str, Sandbox]:
        """The side's other kept plans, by name, each in the game as it stands."""
        names = (name for name in self.shelf.names() if name != self.sandbox.name)
        return {name: self.shelf.opened(name) for name in names}

    def afresh(self, side: str) -> Sandbox:
        """The game as a side knows it, with nothing tried."""
        return self._shelves[side].blank()

    def open(self, sandbox: Sandbox) -> None:
        """Turn to another plan. This one is kept."""
        self.store()
        self._turn_to(sandbox)

    def plan_for(self, side: str) -> None:
        if side != self.sandbox.side:
            self.figure = None
            self.open(self._shelves[side].resumed())

    def new_plan(self) -> None:
        self.store()
        self._turn_to(self.shelf.blank())

    def copy_plan(self) -> None:
        self.store()
        self._turn_to(replace(self.sandbox, name=self.shelf.free_name()))
        self.store()

    def rename(self, name: str) -> None:
        old, name = self.sandbox.name, " ".join(name.split())
        if name in self.shelf.names() and name != old:
            self.refused.emit(f"There is already a plan called “{name}”.")
        elif name and name != old:
            self.keep()
            self._turn_to(replace(self.sandbox, name=name))
            self.shelf.keep(self.sandbox, is_wanted=True)
            self.shelf.drop(old)
            self.stored.emit()

    def delete_plan(self) -> None:
        """Undoing brings it back."""
        self.keep()
        self.shelf.drop(self.sandbox.name)
        self._turn_to(self.shelf.resumed())
        self.stored.emit()

    def _turn_to(self, sandbox: Sandbox) -> None:
        self._add(replace(sandbox, supposition=self.sandbox.supposition))
        self.refresh()
