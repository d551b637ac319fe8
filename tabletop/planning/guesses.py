"""Filling in what a side does not know of its enemies, so that a fight can be played out."""

from dataclasses import replace
from functools import partial

from tabletop.board import knowledge
from tabletop.board.editing import fresh_name
from tabletop.board.position import AnyPosition
from tabletop.planning.simulation import Trial
from tabletop.session.match import Match
from tabletop.text import counted


def with_starts(trial: Trial, side: str) -> Trial:
    """A trial of a side's own position, with the others taken to have set out where they stand."""
    return replace(trial, position=knowledge.with_starts(trial.position, side))


def guessed(trial: Trial, side: str) -> Trial:
    """As `with_starts`. If fog hides every enemy, a force like the side's is put across the map."""
    trial = with_starts(trial, side)
    if not _is_in_the_dark(position := trial.position, side):
        return trial
    match, enemy = Match(trial.scenario, 0, position), fresh_name("The enemy", position.sides)
    width, height = position.terrain.size
    for ours in (figure for figure in position.fighting() if figure.side == side):
        name, (x, y) = fresh_name("Unseen", match.state.figures), ours.sheet.at
        values = vars(replace(ours.sheet, name=name, side=enemy, arrives=None, doctrine=None))
        match.do(partial(match.system.rulings.join, values=values, at=(width - x, height - y)))
    return replace(trial, position=match.state)


def caveat(position: AnyPosition, side: str) -> str:
    """What `guessed` supposes, in words. It is empty if there is nothing to warn of."""
    if _is_in_the_dark(position, side):
        return f"No enemy is known, so a force like that of {side} is supposed across the map."
    if not _enemies(position, side):
        return "No enemy is known."
    known = counted(_enemies(position, side), "known enemy", "known enemies")
    return f"It counts only the {known}." if position.rules.fog else ""


def _enemies(position: AnyPosition, side: str) -> int:
    return sum(position.is_enemy(side, figure) for figure in position.fighting())


def _is_in_the_dark(position: AnyPosition, side: str) -> bool:
    return position.rules.fog and not _enemies(position, side)
