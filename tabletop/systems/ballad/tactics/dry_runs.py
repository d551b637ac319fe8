"""A route walked through by the real rules, against enemies whom the tactician plays.

Every shot is made to miss, and its exact chance is noted. So one dry run stands for all the
fights in which the figure gets that far, and needs no sampling.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from tabletop.board.doors import for_mover
from tabletop.board.knowledge import Sightings, Viewer, as_known, with_starts
from tabletop.board.seats import Doctrine
from tabletop.board.smoke import clear_spent_smoke
from tabletop.board.switching import switching
from tabletop.engine.dice import Dice, Throw
from tabletop.engine.referee import Decision, Rule
from tabletop.engine.run import Answer, Question, Run
from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.progress import go_on
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.facts import Fired, Wounded
from tabletop.systems.ballad.rules.lookahead import standing_at
from tabletop.systems.ballad.rules.sequence import ROLL_OFF
from tabletop.systems.ballad.rules.shooting import TO_HIT
from tabletop.systems.ballad.rules.state import Firefight, Referee
from tabletop.systems.ballad.tactics.peril import chance_to_strike, with_ties_settled
from tabletop.systems.protocol.tactics import Tactics

Heed = Literal["what they see", "the figure alone", "the figure, wherever it is"]


@dataclass(frozen=True)
class Take:
    """One way in which a dry run may go."""

    heed: Heed
    """What the enemies know of the figure's side."""
    friends: Doctrine | None = None
    """What the figure's friends do when they have no order. With None, they keep still."""
    wins_ties: bool = False
    """Whether the figure wins every roll-off for the turn order, or loses every one."""


@dataclass(frozen=True)
class PhaseRun:
    """One phase of a dry run."""

    risk: float
    """The chance that the figure is struck in it. Being engaged counts as being struck."""
    places: Mapping[str, Point]
    """Where its enemies are when it ends."""


FOREWARNED = Take("the figure, wherever it is")


def takes_for(position: Firefight, name: str) -> list[Take]:
    """The ways in which a tactician may meet the figure, knowing only what it sees."""
    me, takes = position[name], [Take("the figure alone")]
    if any(enemy.initiative == me.initiative for enemy in position.enemies(me)):
        takes.append(Take("the figure alone", wins_ties=True))
    if len(position.friends(me)) > 1:
        takes += [Take("what they see"), Take("what they see", "advance")]
    return takes


def dry_run(
    tactics: Tactics,
    position: Firefight,
    name: str,
    orders: Sequence[BalladOrder],
    phases: int,
    take: Take,
) -> list[PhaseRun]:
    """Play so many phases from this one on. `orders` are the figure's and its friends'."""
    walk = _DryRun(tactics, position, name, orders, take)
    return [walk.play(position.phase + number) for number in range(phases)]


def placed(position: Firefight, places: Mapping[str, Point]) -> Firefight:
    """The position with these figures there, on their feet, but for any that cannot move."""
    for name, at in places.items():
        figure = position[name]
        if figure.is_fighting and not (position.foes(figure) or position.useless(figure, "leg")):
            position = standing_at(position, name, at, "standing")
    return position


class _DryRun:
    def __init__(
        self,
        tactics: Tactics,
        position: Firefight,
        name: str,
        orders: Sequence[BalladOrder],
        take: Take,
    ) -> None:
        self._tactics, self._name, self._take = tactics, name, take
        position = with_starts(position, position[name].side)
        turn_order = with_ties_settled(position, name, take.wins_ties)
        self._state = replace(position, turn_order=turn_order, explored=None)
        self._orders = {(order.phase, order.figure): order for order in orders}
        self._sightings: dict[str, Sightings] = {}
        self._spared = 1.0

    def play(self, phase: int) -> PhaseRun:
        self._spared = 1.0
        while not self._is_over(phase):
            go_on()
            coming = self._tactics.rules.next(self._state)
            if coming.declarer:
                self._declare(coming.declarer)
            elif coming.step:
                self._do(coming.step)
        self._do(clear_spent_smoke)
        state, me = self._state, self._state[self._name]
        risk = 1.0 if state.foes(me) or not me.is_fighting else 1 - self._spared
        return PhaseRun(risk, {enemy.name: enemy.at for enemy in state.enemies(me)})

    def _is_over(self, phase: int) -> bool:
        return bool(self._state.ending) or (
            self._state.between_phases and self._state.phase >= phase
        )

    def _is_enemy(self, name: str) -> bool:
        return self._state.is_enemy(self._state[name], self._state[self._name])

    def _declare(self, name: str) -> None:
        state, known, why = self._state, self._state, None
        order = None if state.melee else self._orders.get((state.phase, name))
        style = "tactician" if self._is_enemy(name) else self._take.friends
        if order is None and (state.melee or (style and name != self._name)):
            known = for_mover(self._known_to(state[name].side), name)
            order, why = self._tactics.deliberate(known, name, style or "advance")

        def give(referee: Referee, order: BalladOrder) -> None:
            if lamp := switching(referee.state, order):
                referee.record(lamp)
            self._tactics.rules.declare(referee, order, referee.state if known is state else known)
            if why:
                referee.record(why)

        with suppress(Refused):
            self._do(partial(give, order=order or BalladOrder(figure=name)))
            return
        self._do(partial(give, order=BalladOrder(figure=name)))

    def _known_to(self, side: str) -> Firefight:
        state, me = self._state, self._state[self._name]
        seen = self._sightings.get(side) or Sightings(Viewer(side, False, True, True))
        self._sightings[side] = seen = seen.after(state)
        figures = dict(seen.figures)
        if self._take.heed != "what they see" and state.is_enemy(me, side):
            ignored = {f.name for f in state.friends(me) if f is not me and not state.foes(f)}
            figures = {name: of for name, of in figures.items() if name not in ignored}
            figures |= {me.name: me.side} if self._take.heed != "the figure alone" else {}
        return as_known(state, replace(seen, figures=figures).acquaintance())

    def _do(self, rule: Rule[Firefight]) -> None:
        run, then = Run(rule, self._state, (), self._answer), self._state
        facts = [record.fact for record in run.records]
        for fact in facts if any(isinstance(f, Fired | Wounded) for f in facts) else ():
            if isinstance(fact, Fired) and fact.shot.target == self._name:
                self._spared *= 1 - float(chance_to_strike(then, fact.shot))
            elif isinstance(fact, Wounded) and fact.who == self._name:
                self._spared = 0.0
            then = fact.apply(then)
        self._state = run.state

    def _answer(self, question: Question, run: Run[Firefight]) -> Answer:
        if isinstance(question, Dice):
            if (question.who, question.key) == (self._name, ROLL_OFF):
                return Throw(question, question.sides if self._take.wins_ties else 1)
            seed = f"{self._take} {run.state.phase} {question.who} {len(run.answers)}"
            return Throw(question, 0) if question.key == TO_HIT else question.throw(seed)
        advice = question.advice if self._is_enemy(question.who) else None
        return Decision(question, advice or question.default)
