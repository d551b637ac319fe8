"""One game of a scenario, under whichever system it names."""

import secrets
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.board.facts import Lapsed
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario, Order
from tabletop.engine.game import Game
from tabletop.engine.odds import decline
from tabletop.engine.referee import Choice, Decision, Referee
from tabletop.errors import BadInput, Refused
from tabletop.systems.log import Log
from tabletop.systems.registry import SYSTEMS
from tabletop.systems.views import Turn
from tabletop.text import pick

LAST_AUTO_PHASE = 60


class Match(Game[AnyPosition]):
    def __init__(self, scenario: AnyScenario, seed: int | None = None) -> None:
        self.scenario = scenario
        self.system = SYSTEMS[scenario.system]
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        super().__init__(self.system.opening(scenario), self.system.step, seed)
        self.log = Log(self, self.system)
        self._written = {(order.phase, order.figure): order for order in scenario.orders}

    @property
    def position(self) -> AnyPosition:
        """As it is shown: with the facts of a half-finished step."""
        return self.attempt.state if self.attempt else self.state

    @property
    def turn(self) -> Turn:
        return self.system.turn(self.state)

    @property
    def declarer(self) -> str | None:
        turn = self.turn
        return turn.who if turn.declaring else None

    def written(self, name: str) -> Order | None:
        """The scenario's order for a figure in this phase."""
        return self._written.get((self.state.phase, name))

    def declare(self, order: Order) -> None:
        """Raises Refused, with every reason, and changes nothing."""
        self._check_turn(order.figure)
        self.do(partial(self.system.declare, order=replace(order, phase=self.state.phase)))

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

    def check_orders(self) -> None:
        """Raises Refused if any written order could never be legal."""
        found = self.system.impossible(self.journal.states[0], self.scenario.orders)
        if reasons := [f"{o.figure}’s order for phase {o.phase}: {why}" for o, why in found]:
            raise Refused(*reasons)

    def play(self, phases: int | None = None, auto: bool = False) -> None:
        """Play on by the written orders for so many phases, a half-played one among them.

        Figures without an order hold or, if `auto`, follow a doctrine. Reactions are declined.
        It stops early at a roll that `reply` leaves to a player.
        """
        self.check_orders()
        finished = self.state.phase - (self.turn.stage is not None)
        if phases is not None:
            last = finished + phases
        elif auto:
            last = LAST_AUTO_PHASE
        else:
            last = max([1, self.state.phase, *(order.phase for order in self.scenario.orders)])
        while not self.state.ending and self.state.phase + (self.turn.stage is None) <= last:
            if isinstance(question := self.question, Choice):
                self.answer(Decision(question, decline(question)))
            elif (name := self.declarer) is not None:
                own = self.system.doctrine if auto else self.system.hold
                self.declare_or_hold(self.written(name) or own(self.state, name))
            else:
                phase = self.state.phase
                if not self.step() and not isinstance(self.question, Choice):
                    return
                if self.state.phase != phase:
                    self._lapse_orders_of_the_fallen()

    def _lapse_orders_of_the_fallen(self) -> None:
        for name, figure in self.state.figures.items():
            if not figure.is_fighting and self.written(name):
                self.note(Lapsed(name, (f"{name} is out of the fight.",)))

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
                }
                for chapter in self.log.chapters()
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
