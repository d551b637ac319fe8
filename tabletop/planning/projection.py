"""Looking ahead in a plan: a phase played by the real rules, supposing that nobody is hit."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from tabletop.board.facts import Ended
from tabletop.board.knowledge import Viewer
from tabletop.board.plans import unconditional
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.engine.dice import Dice, Throw
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Choice, Referee, Rule
from tabletop.engine.run import Answer, Question, Run
from tabletop.errors import Refused
from tabletop.session.match import Match, orders_alone
from tabletop.systems.protocol.system import AnySystem

T = TypeVar("T", bound=Hashable)


def next_phase(system: AnySystem, position: AnyPosition, orders: Sequence[Order]) -> AnyPosition:
    """The position in which the next phase's orders are given, after this phase's.

    Every signal comes on time, a figure with no order holds, and the fight does not end.
    """
    scenario = orders_alone(system.name, position, tuple(map(unconditional, orders)))
    match = _Projection(scenario, 0, replace(position, ending=None))
    with suppress(Refused):
        match.do(lambda referee: system.rules.prepare(referee, scenario.orders))
    match.play_on(position.phase, auto=False)
    match.begin_phase()
    return system.tactics.cleared(match.state)[0]


class _Projection(Match):
    """A match in a side's own position, in which attacks miss and nothing wounds."""

    def known_to(self, viewer: Viewer) -> AnyPosition:
        return self.state

    def reply(self, question: Question, run: Run[AnyPosition]) -> Answer | None:
        if not isinstance(question, Dice):
            return super().reply(question, run)
        value = self.system.tactics.supposed_roll(run.state, question)
        return self.app_roll(question, run) if value is None else Throw(question, value)

    def _followed_up(self, rule: Rule[Any]) -> Rule[Any]:
        whole, wounding = super()._followed_up(rule), self.system.tactics.wounding
        return lambda referee: whole(_Sparing(referee, (Ended, *wounding)))


class _Sparing(Referee[Any]):
    """A referee that leaves some kinds of fact out."""

    def __init__(self, referee: Referee[Any], left_out: tuple[type[Fact[Any]], ...]) -> None:
        self._referee, self._left_out = referee, left_out

    @property
    def state(self) -> Any:
        return self._referee.state

    def record(self, fact: Fact[Any]) -> None:
        if not isinstance(fact, self._left_out):
            self._referee.record(fact)

    def learn(self, reading: Callable[..., T], *dice: Dice) -> T:
        return self._referee.learn(reading, *dice)

    def choose(self, choice: Choice) -> str:
        return self._referee.choose(choice)
