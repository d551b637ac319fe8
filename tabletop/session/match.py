"""One game of a scenario, in which the app gives whatever orders and answers no player does."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from tabletop.board.doors import for_mover, without_locks
from tabletop.board.facts import FellBack, Lapsed
from tabletop.board.knowledge import (
    REFEREE,
    Viewer,
)
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario, Battlemap, Order, Scenario
from tabletop.board.seats import DOCTRINES, Doctrine
from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Decision, Referee
from tabletop.engine.run import Answer, Question, Run
from tabletop.errors import Refused
from tabletop.session.copying import Copier
from tabletop.session.ruled_game import RuledGame, record_all
from tabletop.session.written import slot

LAST_AUTO_PHASE = 60
Thought = Callable[[], tuple[Order, Fact[Any] | None]]
"""A search that another thread may run. It returns an order, and any record of its reasons."""


class Instead(NamedTuple):
    """An order that is given in place of a written one, as `Match.declare` takes it."""

    order: Order
    by: Viewer
    why: Fact[Any] | None
    preface: tuple[Fact[Any], ...]


@lru_cache(maxsize=100)
def _doctrine_for(side: str) -> Viewer:
    return Viewer(side, by_sight=True, knows_the_map=True)


def orders_alone(system: str, position: AnyPosition, orders: tuple[Order, ...]) -> AnyScenario:
    """The scenario for a match that starts from a position, which holds the figures and walls."""
    grid = Battlemap(size=position.terrain.size)
    return Scenario(system=system, title="", map=grid, rules=position.rules, orders=orders)


class Match(RuledGame):
    """A game that can also play itself: by written orders, fallbacks, doctrines and habits."""

    def __init__(
        self, scenario: AnyScenario, seed: int | None = None, start: AnyPosition | None = None
    ) -> None:
        super().__init__(scenario, seed, start)
        self.thinks_apart = False
        """Whether play stops at each of the tactician's orders, for the host to work it out."""
        self._copier = Copier()

    def instead(self, name: str, by: Viewer) -> Instead | None:
        """What a figure does if its written order waits, or has a fallback and would be refused."""
        state, system = self.state, self.system
        order = self.orders.due(state, name)
        if not (order and system.rules.takes_written_orders(state, name)):
            return None
        lapsed: tuple[Fact[Any], ...] = ()
        if self.written(name):
            if order.fallback == "hold" or not (reasons := self._refusal(order, by)):
                return None
            lapsed = (Lapsed(name, reasons),)
        if order.fallback == "hold":
            return Instead(system.rules.hold(state, name), by, None, ())
        by = Viewer(
            state[name].side, by_sight=True, knows_the_map=by.is_referee or by.knows_the_map
        )
        known, fallback = for_mover(self.known_to(by), name), order.fallback
        if fallback == "take cover":
            chosen, why = system.tactics.take_cover(known, name), None
        else:
            style = "hold" if fallback == "shoot" else fallback
            chosen, why = system.tactics.deliberate(known, name, style)
        return Instead(chosen, by, why, (*lapsed, FellBack(name, fallback)))

    def _refusal(self, order: Order, by: Viewer) -> tuple[str, ...]:
        """The reasons for which an order would be refused now."""
        try:
            Run(self._declaration(order, by, None, ()), self.state, (), self.app_roll)
        except Refused as refusal:
            return refusal.reasons
        return ()

    def declare_unattended(self, name: str, thought: Thought | None = None) -> None:
        """Give the figure its written order, or else its doctrine's, or else a hold.

        An order that events have overtaken lapses, with a line in the log. `thought` has the
        doctrine's order, if that has been worked out already.
        """
        self._check_turn(name)
        try:
            is_written = self.orders.due(self.state, name)
            if is_written and (instead := self.instead(name, self._judge(name))):
                self.declare(*instead)
            else:
                self.declare(*self._unattended(name, thought))
        except Refused as refusal:
            facts = *filter(None, [self._postponement(name)]), Lapsed(name, refusal.reasons)
            rules = self.system.rules

            def lapse(referee: Referee[Any]) -> None:
                record_all(referee, facts)
                rules.declare(referee, rules.hold(referee.state, name), referee.state)

            self.do(lapse)

    def _unattended(
        self, name: str, thought: Thought | None
    ) -> tuple[Order, Viewer, Fact[Any] | None]:
        """The order, by whose knowledge it is judged, and any record of a doctrine's reasons."""
        state, system = self.state, self.system
        side = Viewer(state[name].side)
        if system.rules.takes_written_orders(state, name) and (order := self.written(name)):
            return order, self._judge(name), None
        style, going_on = self._doctrine_of(name), system.rules.carried_on(state, name)
        if going_on and (going_on.path or not style):
            return going_on, side, None
        if style:
            side, known = self._doctrines_view(name)
            chosen, why = thought() if thought else system.tactics.deliberate(known, name, style)
            return chosen, side, why
        return self.first_draft(name, side), side, None

    def _doctrines_view(self, name: str) -> tuple[Viewer, AnyPosition]:
        side = _doctrine_for(self.state[name].side)
        return side, for_mover(self.known_to(side), name)

    @property
    def thinker(self) -> str | None:
        """The figure whose order play has stopped for, if it `thinks_apart`."""
        name = self.declarer if self.thinks_apart and not self.question else None
        return name if name and self._doctrine_of(name) == "tactician" else None

    @property
    def awaited(self) -> str | None:
        """The figure whose player must answer a question or give an order for play to go on."""
        return self.question.who if self.question else None if self.thinker else self.declarer

    def thought(self, name: str) -> Thought:
        """The search for a figure's order, which one other thread at a time may run."""
        known = self._copier.copy(self._doctrines_view(name)[1])
        return partial(self.system.tactics.deliberate, known, name, "tactician")

    def _judge(self, name: str) -> Viewer:
        """By whose knowledge a figure's written order is judged.

        The scenario's are the referee's, but in fog they cannot be aimed at the unseen.
        """
        state = self.state
        if slot(state, name, state.phase) in state.adopted:
            return Viewer(state[name].side)
        return Viewer(state[name].side, knows_the_map=True) if state.rules.fog else REFEREE

    def let_doctrines_declare(self, is_stepping: bool = False) -> None:
        """Give doctrines' orders and those that carry on, as part of whatever was done last."""
        with self.together(with_last=True):
            while not (self.question or self.thinker) and (name := self.declarer):
                if self._doctrine_of(name):
                    self.declare_unattended(name)
                elif not self._carry_on(name, is_stepping):
                    return

    def _carry_on(self, name: str, is_stepping: bool) -> bool:
        """Give the order that carries on. Returns False if the figure's player is to be asked."""
        state, rules = self.state, self.system.rules
        if self.orders.due(state, name) or not (order := rules.carried_on(state, name)):
            return False
        if order.path and (is_stepping or rules.has_news(state, name)):
            return False
        try:
            self.declare(order, Viewer(state[name].side))
        except Refused:
            return False
        return True

    def _doctrine_of(self, name: str) -> Doctrine | None:
        """The doctrine that gives a figure's orders now. None if a player or nobody does."""
        figure = self.state[name]
        doctrine = self.state.doctrine_of(figure)
        if self._auto:
            return doctrine or self.state.seats[figure.side].doctrine or "advance"
        return doctrine if self._auto is None else None

    def reply(self, question: Question, run: Run[AnyPosition]) -> Answer | None:
        """The answer that the app gives to a question, or None if a player must be asked."""
        is_attended = self._auto is None
        if isinstance(question, Dice):
            is_by_hand = is_attended and not question.routine
            is_real = is_by_hand and run.state.seats[run.state[question.who].side].dice == "real"
            return None if is_real else self.app_roll(question, run)
        habit = run.state.seats.habits.get((question.who, question.key))
        # "Never" is no answer to a question that the figure's own order has raised.
        if habit == "always" or (habit and question.is_reaction):
            return Decision(
                question, question.eager if habit == "always" else question.options[0].key
            )
        if self._doctrine_of(question.who) and not self.written(question.who):
            return Decision(question, question.advice or question.default)
        if is_attended and not self._doctrine_of(question.who):
            return None
        if (order := self.written(question.who)) and order.fallback in DOCTRINES.keys() - {"hold"}:
            # The doctrine that would take the order's place settles what the order leaves open.
            return Decision(question, question.ordered or question.advice or question.default)
        return Decision(question, question.default)

    def check_orders(self) -> None:
        """Raises Refused if any written order could never be legal."""
        opening = without_locks(self.journal.states[0])
        found = self.system.authoring.impossible(opening, self.scenario.orders)
        if reasons := [f"{o.figure}’s order for phase {o.phase}: {why}" for o, why in found]:
            raise Refused(*reasons)

    def play(self, phases: int | None = None, auto: bool = False) -> None:
        """Play on by the written orders for so many phases, a half-played one among them.

        Figures without an order hold or, if `auto`, follow a doctrine. Reactions are declined.
        The app rolls all the dice.
        """
        self.check_orders()
        finished = self.state.phase - (self.next.stage is not None)
        if phases is not None:
            last = finished + phases
        elif auto:
            last = LAST_AUTO_PHASE
        else:
            last = max([1, self.state.phase, *(order.phase for order in self.scenario.orders)])
        self.play_on(last, auto)
        while phases is None and not auto and self._has_more_to_play():
            self.play_on(self.state.phase + 1, auto)

    def _has_more_to_play(self) -> bool:
        """Whether orders carry on, or have slipped into the next phase and can then be given."""
        state = self.state
        late = {name for _, name in state.waits if state[name].is_fighting and not state.ending}
        free = (o for o in self.orders.to_come(state) if o.figure in late and o.phase > state.phase)
        heads = {o.figure: o for o in sorted(free, key=lambda order: -order.phase)}
        goes_on = any(self.orders.ready(state, name, o.phase) for name, o in heads.items())
        return goes_on or self.system.rules.plays_on(state)

    def play_on(self, last: int, auto: bool) -> None:
        """Play to the end of phase `last`, with nobody at the table."""
        self._auto = auto
        try:
            self._give_signals()
            while not (state := self.state).ending:
                if state.phase + ((coming := self.next).stage is None) > last:
                    return
                if (name := coming.declarer) and not self.question:
                    self.declare_unattended(name)
                elif not self.step():
                    return
        finally:
            self._auto = None
