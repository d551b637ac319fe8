"""Small STEP fights. Unless a test says otherwise every score is 10, so a check needs 50."""

import pytest

from tabletop.errors import Refused
from tabletop.systems.step.rules.facts import Checked
from tests.support import Scripted

HIT, MISS, CRITICAL = 6, 100, 1
BOLT = {"name": "Bolt", "effect": "damage", "amount": 4, "range": 10, "save": "quick", "ep": 2}
SNARE = {"name": "Snare", "effect": "hold", "range": 10, "lasts": 3}
READY, PARRY, DODGE, RESIST, CONCENTRATE = (
    {"action": action} for action in ("ready", "parry", "dodge", "resist", "concentrate")
)


def hero(name, x, y=10, **sheet):
    """Names from A, C, E and so on are Crew, and the others Wardens."""
    side = "Crew" if ord(name[0]) % 2 else "Wardens"
    return {"name": name, "side": side, "at": [x, y], **sheet}


class Fight(Scripted):
    def __init__(self, *figures, **more):
        super().__init__(*figures, system="step", **more)

    @property
    def needed(self):
        """By the latest check."""
        return sum(modifier.value for modifier in self.facts(Checked)[-1].modifiers)

    def refuses(self, words, **orders):
        cursor = self.journal.cursor
        with pytest.raises(Refused, match=words):
            self.give(**orders)
        self.journal.cursor = cursor


def duel(ada=None, bo=None, gap=1, **more):
    return Fight(hero("Ada", 10, **(ada or {})), hero("Bo", 10 + gap, **(bo or {})), **more)


def attack(target="Bo", **more):
    return {"action": "attack", "target": target, **more}


def guard(target="Bo", **more):
    return {"action": "guard", "target": target, **more}


def use(action, target=None, **more):
    return {"action": action, **({"target": target} if target else {}), **more}


def to(x, y=10, **more):
    return {"path": [[x, y]], **more}


def run_to(x, y=10):
    return to(x, y, action="run")
