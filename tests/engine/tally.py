"""The least state that the engine can drive: a list of what has been noted."""

from dataclasses import dataclass, replace

from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.engine.game import Game
from tabletop.engine.referee import Choice, Option

D100 = Dice("Ada", "for luck", sides=100)
POOL = Dice("Ada", "to hit", 3, tn=6)
PUSH_ON = Choice("Ada", "push", "Push on?", (Option("no", "Stop"), Option("yes", "Go on")))


@dataclass(frozen=True)
class Tally:
    phase: int = 1
    notes: tuple = ()


@dataclass(frozen=True)
class Noted(Fact):
    value: object

    def apply(self, state):
        return replace(state, notes=(*state.notes, self.value))


class NextPhase(Fact):
    def apply(self, state):
        return replace(state, phase=state.phase + 1)


def roll_once(referee):
    referee.record(Noted(referee.roll(D100)))


def push_your_luck(referee):
    roll_once(referee)
    if referee.choose(PUSH_ON) == "yes":
        referee.record(Noted(referee.roll(POOL)))


class RealDice(Game):
    def reply(self, question, run):
        return None


def game_of(rule, seed=1, kind=Game):
    """A game whose every step is this rule."""
    return kind(Tally(), lambda state: rule, seed)
