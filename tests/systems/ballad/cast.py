"""The figures and props that the firefight tests share. Unless changed, Ada acts before Bo."""

import pytest

from tabletop.errors import Refused
from tabletop.files.schema import read
from tests.support import figure, wall

LEFT_LEG, RIGHT_LEG, GROIN, LEFT_ARM, RIGHT_ARM, BELLY, CHEST, VITALS, NECK, HEAD = range(1, 11)
MISS = 0
POPGUN = {"base": "pistol", "damage": 4, "band": 25}
"""Its damage cancels the usual TOU, so that a wound's level is the BS."""


def ada(at=(5, 10), **sheet):
    return figure("Ada", at, **{"adr": 12, "proficiency": 10, "weapon": POPGUN, **sheet})


def bo(at=(15, 10), **sheet):
    return figure("Bo", at, **{"adr": 10, "mob": 8, "proficiency": 10, "weapon": POPGUN, **sheet})


def hit(level, location):
    """The rolls for a popgun's wound within its first range band."""
    return 4 + level, location


def aim(target, **more):
    return {"action": "aim", "target": target, **more}


def half_wall(**more):
    """Bo is close behind it. It hides his legs, groin, belly and part of his arms from Ada."""
    return wall((14.5, 8), (14.5, 12), height="half", **more)


def near(point):
    return pytest.approx(point, abs=0.01)


def by_reason(modifiers):
    return {modifier.reason: modifier.value for modifier in modifiers}


def order(game, name, **fields):
    """Declare for one figure, after those who come before it have held."""
    _hold_until(game, name)
    game.declare(read(game.system.order, {"figure": name, **fields}))


def refusal(game, name, **fields):
    """The reasons why an order is refused, a line each. The refusal must change nothing."""
    _hold_until(game, name)
    before = game.state, len(game.journal.entries)
    with pytest.raises(Refused) as refused:
        order(game, name, **fields)
    assert (game.state, len(game.journal.entries)) == before
    return str(refused.value)


def allows(game, name, **fields):
    try:
        order(game, name, **fields)
    except Refused:
        return False
    game.journal.undo()
    return True


def _hold_until(game, name):
    game.begin_phase()
    while game.declarer != name:
        game.declare(game.system.hold(game.state, game.declarer))
