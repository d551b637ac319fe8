"""One game of a scenario, under whichever system it names."""

import math
import secrets
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

# PySide's import hook breaks pydantic's lazy imports, so those are finished here.
import pydantic.fields  # noqa: F401
from pydantic import TypeAdapter

from tabletop.board.facts import Adopted, Lapsed
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario, Order
from tabletop.board.seats import Doctrine
from tabletop.engine.dice import Dice
from tabletop.engine.game import Game
from tabletop.engine.referee import Decision, Referee
from tabletop.engine.run import Answer, Question, Run
from tabletop.errors import BadInput, Refused
from tabletop.geometry.plane import Point
from tabletop.session.log import Log
from tabletop.session.side_log import SideLog
from tabletop.systems.protocol.display import Turn
from tabletop.systems.registry import SYSTEMS
from tabletop.text import pick

LAST_AUTO_PHASE = 60


class Match(Game[AnyPosition]):
    def __init__(
        self, scenario: AnyScenario, seed: int | None = None, start: AnyPosition | None = None
    ) -> None:
        """`start` takes the place of the opening that today's rules would give the scenario."""
        self.scenario = scenario
        self.system = SYSTEMS[scenario.system]
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        super().__init__(start or self.system.opening(scenario), self.system.step, seed)
        self._auto: bool | None = None
        """While `play` runs with nobody at the table: whether doctrines fill in."""
        self._turn: tuple[AnyPosition, Turn] | None = None
        self.log = Log(self, self.system)
        self._views: dict[str | None, Log] = {}
        self._written = {(order.phase, order.figure): order for order in scenario.orders}

    @property
    def position(self) -> AnyPosition:
        """As it is shown: with the facts of a half-finished step."""
        return self.attempt.state if self.attempt else self.state

    @property
    def turn(self) -> Turn:
        if self._turn is None or self._turn[0] is not self.state:
            self._turn = self.state, self.system.turn(self.state)
        return self._turn[1]

    @property
    def declarer(self) -> str | None:
        turn = self.turn
        return turn.who if turn.declaring else None

    def log_for(self, side: str | None) -> Log:
        """What one side saw, fog or no fog. With no side, the referee's log."""
        return self.log if side is None else self._view(side)

    @property
    def open_log(self) -> Log:
        """Everything that the referee has not hidden."""
        return self._view(None)

    def known_to(self, side: str | None) -> AnyPosition:
        """What a side plans by. An enemy out of sight is taken to be where it was last seen."""
        state = self.state
        if side is None:
            return state
        if not state.rules.fog:
            names = [
                n for n, f in state.figures.items() if f.side == side or not state.is_hidden(n)
            ]
            walls = self.open_log.position(with_attempt=False) if state.secret_doors else state
            shown: AnyPosition = self.system.as_known(state, names)
            return replace(shown, terrain=walls.terrain, all_sides=state.sides)
        known = self.log_for(side).position(with_attempt=False)
        idle = {name: self.system.at_rest(figure) for name, figure in known.last_seen.items()}
        return replace(known, figures={**idle, **known.figures})

    def _view(self, side: str | None) -> Log:
        if side not in self._views:
            self._views[side] = SideLog(self, self.system, self.log, side)
        return self._views[side]

    @cached_property
    def _orders(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.system.order)

    def written(self, name: str) -> Order | None:
        """A figure's order for this phase, from an adopted plan or else from the scenario."""
        if text := self.state.adopted.get(key := (self.state.phase, name)):
            adopted: Order = self._orders.validate_json(text)
            return adopted
        return self._written.get(key)

    def adoption(self, side: str, orders: Iterable[Order]) -> Adopted:
        dump = self._orders.dump_json
        return Adopted(side, tuple((o.phase, o.figure, dump(o).decode()) for o in orders))

    def declare(self, order: Order, known: AnyPosition | None = None) -> None:
        """Raises Refused, with every reason, and changes nothing.

        `known` is the view in which a player drew the order up, if that was not the whole game.
        """
        self._check_turn(order.figure)
        order = replace(order, phase=self.state.phase)
        if known is None or known is self.state:
            self.do(partial(self.system.declare, order=order))
        else:
            self.do(partial(self.system.declare_knowing, order=order, known=known))

    def declare_or_hold(self, order: Order) -> None:
        """An order that events have overtaken lapses, with a line in the log."""
        self._check_turn(order.figure)
        try:
            self.declare(order)
        except Refused as refusal:
            reasons = refusal.reasons

            def lapse(referee: Referee[Any]) -> None:
                referee.record(Lapsed(order.figure, reasons))
                self.system.declare(referee, self.system.hold(referee.state, order.figure))

            self.do(lapse)

    def _check_turn(self, name: str) -> None:
        if name != self.declarer:
            now = f"{self.declarer} declares next" if self.declarer else "nobody is declaring"
            raise Refused(f"{name} cannot be given an order now: {now}.")

    def begin_phase(self) -> None:
        """Take the steps between phases, as part of whatever was done last."""
        with self.together(with_last=True):
            while self.turn.stage is None and self.step():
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
        return finished

    def _open_written_orders(self) -> None:
        orders = [order for name in self.state.figures if (order := self.written(name))]
        for order in orders:
            if not self.state[order.figure].is_fighting:
                self.note(Lapsed(order.figure, (f"{order.figure} is out of the fight.",)))
        if orders := [order for order in orders if self.state[order.figure].is_fighting]:
            self.do(partial(self.system.prepare, orders=orders))

    def let_doctrines_declare(self) -> None:
        """For the sides that have been handed to one, as part of whatever was done last."""
        with self.together(with_last=True):
            while not self.question and (name := self.declarer) and self._doctrine_of(name):
                self.declare_unattended(name)

    def _doctrine_of(self, name: str) -> Doctrine | None:
        doctrine = self.state.seats[self.state[name].side].doctrine
        return {None: doctrine, False: None, True: doctrine or "advance"}[self._auto]

    def declare_unattended(self, name: str) -> None:
        """Its written order, or else its doctrine's, or else a hold."""
        self.declare_or_hold(self.suggestion(name))

    def suggestion(self, name: str) -> Order:
        order: Order = self.system.suggestion(
            self.state, name, self.written(name), self._doctrine_of(name)
        )
        return order

    def reply(self, question: Question, run: Run[AnyPosition]) -> Answer | None:
        is_attended = self._auto is None
        if isinstance(question, Dice):
            seat = run.state.seats[run.state[question.who].side]
            is_real = is_attended and seat.dice == "real" and not question.routine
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
        found = self.system.impossible(self.journal.states[0], self.scenario.orders)
        if reasons := [f"{o.figure}’s order for phase {o.phase}: {why}" for o, why in found]:
            raise Refused(*reasons)

    def play(self, phases: int | None = None, auto: bool = False) -> None:
        """Play on by the written orders for so many phases, a half-played one among them.

        Figures without an order hold or, if `auto`, follow a doctrine. Reactions are declined.
        The app rolls all the dice.
        """
        self.check_orders()
        finished = self.state.phase - (self.turn.stage is not None)
        if phases is not None:
            last = finished + phases
        elif auto:
            last = LAST_AUTO_PHASE
        else:
            last = max([1, self.state.phase, *(order.phase for order in self.scenario.orders)])
        self.play_on(last, auto)

    def play_on(self, last: int, auto: bool) -> None:
        """To the end of that phase."""
        self._auto = auto
        try:
            while not self.state.ending and self.state.phase + (self.turn.stage is None) <= last:
                if not self.question and (name := self.declarer):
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
        return self.system.sight(self.position, *self._pair(shooter, target))

    def path(self, mover: str, shooter: str) -> dict[str, Any]:
        return self.system.path(self.state, self.scenario.orders, *self._pair(mover, shooter))

    def odds(self, attacker: str, target: str) -> dict[str, Any]:
        return self.system.odds(self.state, self.scenario.orders, *self._pair(attacker, target))

    def route(self, mover: str, goal: Point) -> dict[str, Any]:
        """By what the mover's side knows, if there is fog."""
        mover = pick(mover, self.state.figures, "figure")
        tactics = self.system.tactics
        position, orders = tactics.cleared(self.known_to(self.state[mover].side))
        safest, shortest = tactics.routes(tactics.supposing(position, orders), mover, goal)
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
                    "round": chapter.round,
                    "phase": chapter.phase,
                    "order": list(chapter.after.order),
                    "log": [line.text for line in chapter.lines],
                    **self.system.about_phase([(t.fact, t.after) for t in chapter.entries]),
                }
                for chapter in self.log.phases()
            ],
            "figures": [
                {
                    "name": figure.name,
                    "side": figure.side,
                    "at": list(figure.at),
                    "status": figure.status,
                    "withdrawn": figure.withdrawn,
                }
                for figure in position.figures.values()
            ],
            "winner": position.ending and position.ending.winner,
        }

    def _pair(self, one: str, other: str) -> tuple[str, str]:
        one, other = (pick(name, self.state.figures, "figure") for name in (one, other))
        if one == other:
            raise BadInput(f"{one} is named twice. Name two different figures.")
        return one, other
