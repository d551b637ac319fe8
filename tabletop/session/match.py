"""One game of a scenario, under whichever system it names."""

import math
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple

from tabletop.board.doors import for_mover, without_locks
from tabletop.board.facts import FellBack, Lapsed, Postponed, Rolled
from tabletop.board.knowledge import (
    REFEREE,
    Sightings,
    Viewer,
    as_known,
    figures_known,
    is_known,
    with_remembered,
)
from tabletop.board.plans import AnyPlan, unconditional
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario, Order
from tabletop.board.seats import Doctrine
from tabletop.board.switching import switched, switching
from tabletop.board.triggering import with_events
from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.engine.game import Game
from tabletop.engine.referee import AnyReferee, Decision, Referee, Rule
from tabletop.engine.run import Answer, Question, Run
from tabletop.errors import BadInput, Refused
from tabletop.geometry.plane import Point
from tabletop.memo import altered
from tabletop.session.explored import KnownMap
from tabletop.session.log import Log
from tabletop.session.side_log import SideLog
from tabletop.session.thinking import Copier, Thought
from tabletop.session.upkeep import with_upkeep
from tabletop.session.written import WrittenOrders, slot
from tabletop.systems.protocol.display import Turn
from tabletop.systems.protocol.rules import Next
from tabletop.systems.protocol.tactics import Supposition
from tabletop.systems.registry import SYSTEMS
from tabletop.text import pick

LAST_AUTO_PHASE = 60


class Instead(NamedTuple):
    """An order that is given in place of a written one, as `Match.declare` takes it."""

    order: Order
    by: Viewer
    why: Fact[Any] | None
    preface: tuple[Fact[Any], ...]


@lru_cache(maxsize=100)
def _doctrine_for(side: str) -> Viewer:
    return Viewer(side, by_sight=True, knows_the_map=True)


def _record(referee: Referee[Any], facts: Sequence[Fact[Any]]) -> None:
    for fact in facts:
        referee.record(fact)


class Match(Game[AnyPosition]):
    def __init__(
        self, scenario: AnyScenario, seed: int | None = None, start: AnyPosition | None = None
    ) -> None:
        """`start` takes the place of the opening that today's rules would give the scenario."""
        self.scenario = scenario
        self.system = SYSTEMS[scenario.system]
        rules = self.system.rules
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        super().__init__(start or rules.opening(scenario), self._step_in, seed)
        self._auto: bool | None = None
        """While `play` runs with nobody at the table: whether doctrines fill in."""
        self.thinks_apart = False
        """Whether play stops at each of the tactician's orders, for the host to work it out."""
        self._copier = Copier()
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
        """Those that the sides keep. They are no part of the journal, so undoing loses none."""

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
                super().do(partial(_record, facts=[signal]))

    def _followed_up(self, rule: Rule[Any]) -> Rule[Any]:
        return with_upkeep(with_events(rule, self.system.rules))

    @property
    def position(self) -> AnyPosition:
        """As it is shown: with the facts of a half-finished step."""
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
        """If fog is turned on in mid-game, the whole game is told as if it had always been on."""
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
            knows, given = altered(sightings.acquaintance(), walls=ground.numbers), {}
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
            _record(referee, preface)
            # A lamp that the side knows of may have been shot out since it was seen.
            with suppress(Refused):
                if fact := switching(referee.state, order):
                    referee.record(fact)
            as_seen = referee.state if is_true else switched(known, order)
            self.system.rules.declare(referee, order, as_seen)
            if why:
                referee.record(why)

        return give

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
                _record(referee, facts)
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
        figure = self.state[name]
        doctrine = self.state.doctrine_of(figure)
        if self._auto:
            return doctrine or self.state.seats[figure.side].doctrine or "advance"
        return doctrine if self._auto is None else None

    def reply(self, question: Question, run: Run[AnyPosition]) -> Answer | None:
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
        """To the end of that phase."""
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

    def misfits(self) -> list[str]:
        """Answers in a half-finished step that today's rules no longer ask for."""
        answers = self.attempt.misfits if self.attempt else []
        return [f"An answer no longer fits the rules, and is set aside: {a}" for a in answers]

    # The answers below are a public interface.

    def sight(self, shooter: str, target: str) -> dict[str, Any]:
        return self.system.queries.sight(self.position, *self._pair(shooter, target))

    def path(self, mover: str, shooter: str) -> dict[str, Any]:
        return self.system.queries.path(
            self._with_lamps_as_written(), self.scenario.orders, *self._pair(mover, shooter)
        )

    def odds(self, attacker: str, target: str) -> dict[str, Any]:
        return self.system.queries.odds(
            self._with_lamps_as_written(), self.scenario.orders, *self._pair(attacker, target)
        )

    def _with_lamps_as_written(self) -> AnyPosition:
        """The position with the lamps switched that the coming phase's written orders switch."""
        phase = self.state.phase + (self.next.stage is None)
        orders = (order for order in self.scenario.orders if order.phase == phase)
        return reduce(switched, orders, self.state)

    def route(self, mover: str, goal: Point, supposition: Supposition = "still") -> dict[str, Any]:
        """By what the mover's side knows, if there is fog."""
        mover = pick(mover, self.state.figures, "figure")
        tactics = self.system.tactics
        known = for_mover(self.known_to(Viewer(self.state[mover].side)), mover)
        position, orders = tactics.cleared(with_remembered(known))
        safest, shortest = tactics.routes(
            tactics.supposing(position, orders), mover, goal, supposition
        )
        end = shortest.path.end
        return {
            **safest.as_json(),
            "goal": list(goal if math.dist(goal, end) < 1e-3 else end),
            "shortest_risk": float(shortest.risk),
            "shortest": shortest.as_json(),
        }

    def summary(self) -> dict[str, Any]:
        position = self.position
        return {
            "seed": self.seed,
            "phases": [
                {
                    "round": phase_log.round,
                    "phase": phase_log.phase,
                    "order": list(phase_log.after.turn_order),
                    "log": [line.text for line in phase_log.lines],
                    **self.system.queries.about_phase(
                        [(t.fact, t.after) for t in phase_log.entries]
                    ),
                }
                for phase_log in self.log.phases()
            ],
            "figures": [
                {
                    "name": figure.name,
                    "side": figure.side,
                    "at": list(figure.at),
                    "elevation": self.state.elevation(figure),
                    "status": figure.status,
                    "withdrawn": figure.withdrawn,
                    **self.system.queries.about_figure(position, figure.name),
                }
                for figure in position.figures.values()
                if not figure.is_waiting
            ],
            "winner": position.ending and position.ending.winner,
            "winners": list(position.ending.winners) if position.ending else [],
        }

    def _pair(self, one: str, other: str) -> tuple[str, str]:
        one, other = (pick(name, self.state.figures, "figure") for name in (one, other))
        if one == other:
            raise BadInput(f"{one} is named twice. Name two different figures.")
        return one, other
