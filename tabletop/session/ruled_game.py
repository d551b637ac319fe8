"""A game under a system's rules: its steps, what each viewer knows of it, and giving an order."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.board.doors import for_mover
from tabletop.board.facts import Lapsed, Postponed, Rolled
from tabletop.board.knowledge import (
    REFEREE,
    Sightings,
    Viewer,
    as_known,
    figures_known,
    is_known,
)
from tabletop.board.plans import AnyPlan, unconditional
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario, Order
from tabletop.board.switching import switched, switching
from tabletop.board.triggering import with_events
from tabletop.engine.dice import new_seed
from tabletop.engine.facts import Fact
from tabletop.engine.game import Game
from tabletop.engine.referee import AnyReferee, Referee, Rule
from tabletop.engine.run import Answer
from tabletop.errors import Refused
from tabletop.memo import altered
from tabletop.session.explored import KnownMap
from tabletop.session.log import Log
from tabletop.session.side_log import SideLog
from tabletop.session.upkeep import with_upkeep
from tabletop.session.written import WrittenOrders, slot
from tabletop.systems.protocol.display import Turn
from tabletop.systems.protocol.rules import Next
from tabletop.systems.registry import SYSTEMS


def record_all(referee: Referee[Any], facts: Sequence[Fact[Any]]) -> None:
    for fact in facts:
        referee.record(fact)


class RuledGame(Game[AnyPosition]):
    """The part of a `Match` that decides nothing for anyone."""

    def __init__(
        self, scenario: AnyScenario, seed: int | None = None, start: AnyPosition | None = None
    ) -> None:
        """`start` takes the place of the opening that today's rules would give the scenario."""
        self.scenario = scenario
        self.system = SYSTEMS[scenario.system]
        rules = self.system.rules
        seed = new_seed() if seed is None else seed
        super().__init__(start or rules.opening(scenario), self._step_in, seed)
        self._auto: bool | None = None
        """While `play` runs with nobody at the table: whether doctrines fill in."""
        self._turn: tuple[AnyPosition, Turn] | None = None
        self.log = Log(self, self.system)
        self._logs: dict[tuple[Viewer, bool], SideLog] = {}
        self._known: dict[Viewer, tuple[Sightings, AnyPosition]] = {}
        self._next: tuple[AnyPosition, Next] | None = None
        self.orders = WrittenOrders(
            self.system.order,
            {(order.phase, order.figure): order for order in scenario.orders},
            self._knows_is_down,
            lambda: self._auto is not None,
        )
        self._has_signals = any(order.signal for order in scenario.orders)
        self.plans: tuple[AnyPlan, ...] = ()
        """The sides' kept plans. They are no part of the journal, so undoing loses none."""

    def _step_in(self, position: AnyPosition) -> Rule[Any] | None:
        step = (self.next if position is self.state else self.system.rules.next(position)).step
        return step and self._followed_up(step)

    def do(self, command: Rule[Any]) -> None:
        with self.together():
            super().do(self._followed_up(command))
            self._give_signals()

    def _give_signals(self) -> None:
        """Record the signals of the written orders that have come due."""
        if (self._has_signals or self.state.adopted) and self.next.stage and not self.question:
            while signal := self.orders.signal_due(self.state):
                super().do(partial(record_all, facts=[signal]))

    def _followed_up(self, rule: Rule[Any]) -> Rule[Any]:
        return with_upkeep(with_events(rule, self.system.rules))

    @property
    def position(self) -> AnyPosition:
        """The state, with the facts of any half-finished step."""
        return self.attempt.state if self.attempt else self.state

    @property
    def turn(self) -> Turn:
        if self._turn is None or self._turn[0] is not self.state:
            self._turn = self.state, self.system.presenter.turn(self.state)
        return self._turn[1]

    @property
    def next(self) -> Next:
        state = self.state
        if self._next is None or self._next[0] is not state:
            self._next = state, self.system.rules.next(state)
        return self._next[1]

    @property
    def declarer(self) -> str | None:
        return self.next.declarer

    def log_for(self, viewer: Viewer) -> Log:
        return self.log if viewer.is_referee else self.side_log(viewer)

    def side_log(self, viewer: Viewer) -> SideLog:
        """The log as a side knows it. Fog that is turned on in mid-game applies from the start."""
        state = self.state
        key = replace(viewer, by_sight=viewer.needs_sight(state)), viewer.explores(state)
        if key not in self._logs:
            self._logs[key] = SideLog(self, self.system, *key)
        return self._logs[key]

    def known_to(self, viewer: Viewer) -> AnyPosition:
        """The position in which the viewer draws up orders, as of the last finished step."""
        state = self.state
        if viewer.is_referee:
            return state
        if viewer.explores(state):
            return self.side_log(viewer).position(with_attempt=False)
        # With the map known there is nothing to remember, so the history need not be gone through.
        sightings, known = self._known.get(viewer) or (Sightings(viewer), state)
        if sightings.position is not state:
            last, ground = sightings, KnownMap.whole(state, viewer.side)
            sightings = last.after(state)
            knows, given = sightings.acquaintance(walls=ground.numbers), {}
            is_same_map = ground.numbers is None and known.terrain is ground.terrain
            if last.position and is_same_map and last.figures == sightings.figures:
                given["figures"] = figures_known(state, knows, last.position, known)
            known = as_known(state, knows, terrain=ground.terrain, **given)
            self._known[viewer] = sightings, known
        return known

    def orders_known_to(self, viewer: Viewer) -> tuple[Order, ...]:
        """The written and adopted orders of the viewer's own figures, from this phase on."""
        state = self.state
        ours = [o for o in self.orders.to_come(state) if viewer.plays(state[o.figure].side)]
        # A side wrote its adopted orders itself, so they keep the names of those it has lost.
        known = (
            o if slot(state, o.figure, o.phase) in state.adopted else self._as_known(o, viewer)
            for o in ours
        )
        return tuple(filter(None, known))

    def _as_known(self, order: Order | None, viewer: Viewer) -> Order | None:
        if order is None or viewer.is_referee:
            return order
        return self.side_log(viewer).memory(with_attempt=False).knows.of(order)

    def _knows_is_down(self, side: str, name: str) -> bool:
        figure = self.state.figures.get(name)
        if figure is None or figure.is_fighting or figure.is_waiting:
            return False
        if is_known(self.state, side, figure):
            return True
        seen = self.side_log(Viewer(side)).position(with_attempt=False).last_seen.get(name)
        return seen is not None and not seen.is_fighting

    def written(self, name: str) -> Order | None:
        """A figure's order for this phase, from an adopted plan or else the scenario.

        None while it waits.
        """
        return self.orders.ready(self.state, name)

    def _postponement(self, name: str) -> Postponed | None:
        is_due = self.system.rules.takes_written_orders(self.state, name)
        return self.orders.postponement(self.state, name) if is_due else None

    def first_draft(self, name: str, viewer: Viewer) -> Order:
        """What the figure does unless its player says otherwise."""
        known, rules = for_mover(self.known_to(viewer), name), self.system.rules
        written = self.written(name) if rules.takes_written_orders(self.state, name) else None
        order: Order = (
            self._as_known(written, viewer)
            or rules.carried_on(self.state, name)
            or self.system.editor.first_draft(known, name)
            or rules.hold(known, name)
        )
        return order

    def declare(
        self,
        order: Order,
        by: Viewer = REFEREE,
        why: Fact[Any] | None = None,
        preface: Sequence[Fact[Any]] = (),
    ) -> None:
        """Give an order, judged by what its giver knows. Raises Refused, and changes nothing.

        `preface` is recorded before it, and `why` after it.
        """
        self._check_turn(order.figure)
        wait = self._postponement(order.figure)
        self.do(self._declaration(order, by, why, [wait, *preface] if wait else preface))

    def _declaration(
        self, order: Order, by: Viewer, why: Fact[Any] | None, preface: Sequence[Fact[Any]]
    ) -> Rule[Any]:
        order = altered(unconditional(order), phase=self.state.phase)
        known = for_mover(self.known_to(by), order.figure)
        if order.target is not None and order.target not in known.figures:
            if by.is_referee:
                raise Refused(f"Choose a target: there is no figure called “{order.target}”.")
            raise Refused(f"{order.figure}’s target is out of sight.")
        switching(known, order)

        def give(referee: AnyReferee) -> None:
            is_true = known is referee.state
            record_all(referee, preface)
            # A lamp that the side knows of may have been shot out since it was seen.
            with suppress(Refused):
                if fact := switching(referee.state, order):
                    referee.record(fact)
            as_seen = referee.state if is_true else switched(known, order)
            self.system.rules.declare(referee, order, as_seen)
            if why:
                referee.record(why)

        return give

    def _check_turn(self, name: str) -> None:
        if name != self.declarer:
            now = f"{self.declarer} declares next" if self.declarer else "nobody is declaring"
            raise Refused(f"{name} cannot be given an order now: {now}.")

    def overrule(self, number: int, index: int, value: int) -> None:
        if any(isinstance(each.fact, Rolled) for each in self.journal.entries[number].records):
            raise Refused("A free roll decides nothing by itself. Call for another instead.")
        super().overrule(number, index, value)

    def begin_phase(self) -> None:
        """Take the steps between phases, as part of whatever was done last."""
        with self.together(with_last=True):
            while self.next.stage is None and self.step():
                pass

    def step(self) -> bool:
        return self._opening_orders(super().step)

    def answer(self, answer: Answer) -> bool:
        return self._opening_orders(partial(super().answer, answer))

    def _opening_orders(self, go_on: Callable[[], bool]) -> bool:
        phase = self.state.phase
        with self.together():
            finished = go_on()
            if self.state.phase != phase:
                self._open_written_orders()
            self._give_signals()
        return finished

    def _open_written_orders(self) -> None:
        if not (self.scenario.orders or self.state.adopted):
            return
        orders = [order for name in self.state.figures if (order := self.written(name))]
        for order in orders:
            if not self.state[order.figure].is_fighting:
                is_waiting = self.state[order.figure].is_waiting
                why = "has not arrived" if is_waiting else "is out of the fight"
                self.note(Lapsed(order.figure, (f"{order.figure} {why}.",)))
        if orders := [order for order in orders if self.state[order.figure].is_fighting]:
            self.do(partial(self.system.rules.prepare, orders=orders))

    def misfits(self) -> list[str]:
        """Answers in a half-finished step that today's rules no longer ask for."""
        answers = self.attempt.misfits if self.attempt else []
        return [f"An answer no longer fits the rules, and is set aside: {a}" for a in answers]
