"""Putting a question to a figure's player, worded from what that side knows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from tabletop.board.knowledge import is_known, known_to
from tabletop.engine.referee import Choice, Option
from tabletop.secrecy import UNSEEN, named
from tabletop.systems.ballad.rules.declarations import Reaction
from tabletop.systems.ballad.rules.state import Firefight, Referee

WORTH_A_ROUND = 0.1
"""The chance of striking for which a doctrine spends an Action on a reaction."""


@dataclass(frozen=True)
class Way:
    """One answer to a question: how it reads, the rule that follows, and its worth to a doctrine.

    The option and the worth come from `known_by`. The rule is played in the true position.
    """

    option: Option
    take: Callable[[Referee], object]
    worth: Fraction = Fraction(0)


def known_by(position: Firefight, name: str) -> Firefight:
    """The position as a figure's side knows it."""
    return known_to(position, position[name].side)


def name_for(position: Firefight, reader: str, name: str) -> str:
    """A figure's name as the reader's side is told it, which may be "someone unseen"."""
    return position.remember(_name_for, position[reader].side, name)


def _name_for(position: Firefight, side: str, name: str) -> str:
    return named(name if is_known(position, side, position[name]) else UNSEEN)


def ask(
    referee: Referee,
    who: str,
    key: Reaction,
    prompt: str,
    no: Way,
    ways: Sequence[Way],
    about: str | None = None,
) -> object:
    """Put the question, take the way that is chosen, and return what its rule returns."""
    order = referee.state[who].plan.order
    ways = sorted(ways, key=lambda way: -way.worth)
    best = ways[0].option.key
    choice = Choice(
        who,
        key,
        prompt,
        tuple(way.option for way in (no, *ways)),
        ordered=best if key in (*order.react, order.action) else None,
        advice=best if ways[0].worth >= WORTH_A_ROUND else no.option.key,
        is_reaction=key != order.action,
        about=about,
        wording="taking cover" if key == "take cover" else "",
    )
    chosen = referee.choose(choice)
    return next(way for way in (no, *ways) if way.option.key == chosen).take(referee)


def declining(label: str, note: str = "") -> Way:
    return Way(Option("no", label, note), lambda referee: None)
