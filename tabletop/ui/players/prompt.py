"""What the players' screen says that the game is waiting for. It all comes from their own view."""

from dataclasses import dataclass
from itertools import groupby

from tabletop.board.scenario import Order
from tabletop.engine.dice import Dice
from tabletop.engine.referee import Choice
from tabletop.session.view import DraftView
from tabletop.session.wording import needs_words
from tabletop.ui.models.view_model import ViewModel


@dataclass(frozen=True)
class Prompt:
    who: str | None
    """The figure whose player is asked."""
    headline: str
    lines: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()
    """Each answer with its odds or its note."""


def prompt_of(model: ViewModel) -> Prompt | None:
    """The open question, the order being given or the result. None while things are resolved."""
    question, turn = model.question, model.turn
    if ending := model.position.ending:
        return Prompt(None, ending.result, (ending.reason,))
    if isinstance(question, Dice):
        return _roll(question)
    if isinstance(question, Choice):
        return _choice(question)
    if draft := model.draft:
        return _order(draft)
    return Prompt(turn.who, "Giving an order") if turn.declaring else None


def _roll(dice: Dice) -> Prompt:
    what = f"a d{dice.sides}" if dice.count == 1 else f"{dice.count}d{dice.sides}"
    if dice.tn and dice.sides == 10 and dice.count > 1:
        what = f"{dice.count} dice"
    counting = f"{dice.tn} or more succeeds" if dice.tn else ""
    lines = dice.purpose, counting, needs_words(dice) or dice.note
    return Prompt(dice.who, f"Roll {what}", tuple(filter(None, lines)))


def _choice(choice: Choice) -> Prompt:
    if choice.is_secret:
        return Prompt(choice.who, "Choosing in secret")
    options = []
    for number, (_, group) in enumerate(groupby(choice.options, lambda o: o.scale or o), 1):
        # Of an answer that comes in amounts, the least and the most are shown.
        least, *more = group
        options.append((f"{number}. {least.label}", least.note))
        options += [(f"At most: {most.label}", most.note) for most in more[-1:]]
    return Prompt(choice.who, choice.prompt, options=tuple(options))


def _order(draft: DraftView[Order]) -> Prompt:
    preview = draft.preview
    if (odds := preview.assessment) and odds.headline:
        lines = odds.title, odds.why_not, *preview.objections
        return Prompt(draft.figure, odds.headline, tuple(filter(None, lines)))
    lines = preview.summary, *preview.objections
    return Prompt(draft.figure, "Give an order", tuple(filter(None, lines)))
