"""Whether the fight is over, judged at the end of a phase."""

from typing import Any

from tabletop.board.arrivals import is_expected
from tabletop.board.facts import Ended, Holding
from tabletop.board.position import AnyPosition, Ending
from tabletop.engine.referee import Referee
from tabletop.text import counted


def last_side_standing(position: AnyPosition) -> Ending | None:
    """The ending if at most one side is still fighting, and otherwise None.

    A scenario with a single side is an exercise, and nobody wins it.
    """
    figures = [f for f in position.figures.values() if not f.is_waiting or is_expected(position, f)]
    left = {figure.side for figure in figures if figure.is_fighting or figure.is_waiting}
    if not left:
        return Ending(None, "Nobody is left fighting.")
    if len(left) == 1 and len({figure.own_side for figure in figures}) > 1:
        return Ending(left.pop(), "No enemy is left fighting.")
    return None


def judge(referee: Referee[Any], round_ended: int | None) -> None:
    """Record the end of the fight if an objective is met or at most one side is left.

    It also records who holds each objective. `round_ended` is the round's number, if this was its
    last phase.
    """
    referee.catch_up()
    if referee.state.ending:
        return
    met = [
        ending
        for number in range(len(referee.state.objectives))
        for ending in _met(referee, number, round_ended)
    ]
    if len({ending.winner for ending in met}) > 1:
        met = [Ending(None, "More than one side has met an objective.")]
    if ending := next(iter(met), None) or last_side_standing(referee.state):
        referee.record(Ended(ending))


def _met(referee: Referee[Any], number: int, round_ended: int | None) -> list[Ending]:
    position = referee.state
    objective = position.objectives[number]
    rounds = counted(objective.rounds, "round")
    there = [f for f in position.fighting() if not objective.zone or objective.holds(f.at)]
    ours = [figure for figure in there if objective.side in (None, figure.side)]
    if objective.goal == "reach":
        # Every side reads this, so it names no figure.
        return [Ending(f.side, f"One of {f.side} has reached {objective.place}.") for f in ours]
    if round_ended is None:
        return []
    if objective.goal == "last":
        lasted = round_ended >= objective.rounds
        return [Ending(f.side, f"{f.side} lasted {rounds}.") for f in ours if lasted]
    holder = ours[0].side if ours and len({figure.side for figure in there}) == 1 else None
    before, count = position.holdings.get(number, (None, 0))
    count = 0 if holder is None else count + 1 if holder == before else 1
    if holder or before:
        referee.record(Holding(number, holder, count))
    held = Ending(holder, f"{holder} held {objective.place} for {rounds}.")
    return [held] if count >= objective.rounds else []
