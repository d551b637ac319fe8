"""Whether the fight is over, judged at the end of a phase."""

from typing import Any

from tabletop.board.arrivals import is_expected
from tabletop.board.facts import Ended, Holding
from tabletop.board.objectives import Objective
from tabletop.board.position import AnyPosition, Ending, Figure
from tabletop.engine.referee import Referee
from tabletop.text import counted, listed


def last_side_standing(position: AnyPosition) -> Ending | None:
    """The ending if at most one side, with its allies, can still win, and otherwise None.

    A scenario with no two sides opposed is an exercise, and nobody wins it.
    """
    lost = _lost(position)
    left = [side for side in _still_in(position) if not (lost and _has_lost(position, side))]
    failure = f"{listed(lost)} failed to protect a figure." if lost else ""
    if not left:
        return Ending(None, failure or "Nobody is left fighting.")
    if not all(position.are_allies(left[0], side) for side in left[1:]):
        return None
    figures = (f for f in _taking_part(position) if not position.is_neutral(f))
    if any(position.is_enemy(left[0], side) for f in figures for side in (f.own_side, f.side)):
        return Ending(left[0], failure or "No enemy is left fighting.")
    return None


def _still_in(position: AnyPosition) -> list[str]:
    """The sides that keep a fight going."""
    figures = position.figures.values()
    sides = [f.side for f in figures if f.is_fighting or is_expected(position, f)]
    return [side for side in dict.fromkeys(sides) if not position.is_neutral(side)]


def _taking_part(position: AnyPosition) -> list[Figure]:
    return [f for f in position.figures.values() if not f.is_waiting or is_expected(position, f)]


def _lost(position: AnyPosition) -> list[str]:
    """The sides that have let a figure fall whom they had to protect."""
    settled = (position.objectives[number] for number in position.holdings)
    return list(
        dict.fromkeys(each.side for each in settled if each.goal == "protect" and each.side)
    )


def _has_lost(position: AnyPosition, side: str) -> bool:
    return any(position.are_allies(side, loser) for loser in _lost(position))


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
        for number, objective in enumerate(referee.state.objectives)
        if not (objective.side and referee.state.is_neutral(objective.side))
        for ending in (
            _settled(referee, number) if objective.figure else _met(referee, number, round_ended)
        )
    ]
    position = referee.state
    met = [ending for ending in met if ending.winner and not _has_lost(position, ending.winner)]
    if len({position.allegiances.team(ending.winner) for ending in met}) > 1:
        met = [Ending(None, "More than one side has met an objective.")]
    if ending := next(iter(met), None) or last_side_standing(position):
        referee.record(Ended(ending))


def _settled(referee: Referee[Any], number: int) -> list[Ending]:
    """Record it if a named figure's fate settles a goal, and return any win that follows."""
    position = referee.state
    objective = position.objectives[number]
    figure = position.figures.get(objective.figure)
    if figure is None or number in position.holdings or not _is_settled(objective, figure):
        return []
    referee.record(Holding(number, objective.side, 1))
    # Every side reads these, so they name no figure.
    deed = {"rescue": "made the rescue", "defeat": "defeated the target"}.get(objective.goal)
    return [Ending(objective.side, f"{objective.side} {deed}.")] if deed else []


def _is_settled(objective: Objective, figure: Figure) -> bool:
    if objective.goal == "rescue":
        return figure.status != "dead" and not figure.is_waiting and objective.holds(figure.at)
    is_taken = objective.goal == "defeat" and figure.withdrawn in ("held", "surrendered")
    return is_taken or figure.status != "up"


def _met(referee: Referee[Any], number: int, round_ended: int | None) -> list[Ending]:
    position = referee.state
    objective = position.objectives[number]
    rounds = counted(objective.rounds, "round")
    there = [
        figure
        for figure in position.fighting()
        if not position.is_neutral(figure) and (not objective.zone or objective.holds(figure.at))
    ]
    ours = [f for f in there if objective.side is None or position.are_allies(objective.side, f)]
    if objective.goal == "reach":
        # Every side reads this, so it names no figure.
        return [Ending(f.side, f"One of {f.side} has reached {objective.place}.") for f in ours]
    if round_ended is None:
        return []
    if objective.goal == "last":
        lasted = round_ended >= objective.rounds
        return [Ending(f.side, f"{f.side} lasted {rounds}.") for f in ours if lasted]
    holder = ours[0].side if ours and len(position.teams(there)) == 1 else None
    before, count = position.holdings.get(number, (None, 0))
    is_kept = holder and before and position.are_allies(holder, before)
    count = 0 if holder is None else count + 1 if is_kept else 1
    if holder or before:
        referee.record(Holding(number, holder, count))
    held = Ending(holder, f"{holder} held {objective.place} for {rounds}.")
    return [held] if count >= objective.rounds else []
