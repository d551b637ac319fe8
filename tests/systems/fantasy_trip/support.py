"""Fights set up by hex. Ada faces east at (4, 4), and Bo faces her from the next hex."""

import math

from tabletop.engine.dice import Dice, Throw
from tests.support import Scripted


def at(q, r=4):
    """Steps along a row, and rows down and to the right."""
    return [(q + r / 2) * 4 / 3, r * 2 / math.sqrt(3)]


def blue(name="Ada", where=(4, 4), **sheet):
    return {"name": name, "side": "Blue", "at": at(*where), "dx": 13, "st": 30, **sheet}


def red(name="Bo", where=(5, 4), **sheet):
    return {"name": name, "side": "Red", "at": at(*where), "dx": 12, "st": 30, **sheet}


class Fight(Scripted):
    """Unless initiative is scripted Red wins it, and so Blue moves first."""

    def __init__(self, *figures, initiative=(), **more):
        self.initiative = list(initiative)
        super().__init__(*figures, system="fantasy-trip", **more)

    def reply(self, question, run):
        if isinstance(question, Dice) and question.purpose == "for initiative":
            usual = 6 if run.state[question.who].side == "Red" else 1
            return Throw(question, self.initiative.pop(0) if self.initiative else usual)
        return super().reply(question, run)

    def lost(self, name):
        return self[name].full_st - self[name].st

    def hex_of(self, name):
        return self.position.hex_of(self[name])

    def offered(self, topic="countering"):
        """The options of each such choice in the last turn that the script left to its default."""
        return [{o.key: o for o in c.options} for c in self.declined if c.topic == topic]

    def phase(self, *answers, **orders):
        self.declined = []
        super().phase(*answers, **orders)


def duel(ada=(), bo=(), **more):
    return Fight(blue(**dict(ada)), red(**dict(bo)), **more)


def attack(target, **more):
    return {"action": "attack", "target": target} | more


def path(*hexes):
    return [at(*each) for each in hexes]


WEAPON, SHIELD, WITH_ATTACK = "main 1 0", "off 0 1", "main 2 0"
"""Answers to the offer of a Counter: the hand, and the turn's rolls with each hand."""
