"""The figures and props that the firefight tests share. Unless changed, Ada acts before Bo."""

from math import comb

import icepool
import pytest

from tabletop.errors import Refused
from tabletop.files.schema import read
from tabletop.systems.ballad.rules.facts import Fired, InTheLine, Wounded
from tests.support import Scripted, figure, wall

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


def written(name, phase=1, **fields):
    return {"figure": name, "phase": phase, **fields}


def played(*figures, script=(), **more):
    game = Scripted(*figures, **more)
    game.script = list(script)
    game.play()
    assert not game.script
    return game


def at_least(successes, dice):
    """At TN 6 every die is a coin."""
    return sum(comb(dice, n) for n in range(successes, dice + 1)) / 2**dice


def outcomes(game):
    return [(fact.who, fact.outcome) for fact in game.facts(InTheLine)]


def wounds(game):
    return [(fact.who, fact.wound.location, fact.wound.level) for fact in game.facts(Wounded)]


def extra(name, at, **sheet):
    """A third or fourth figure, who acts after Ada and Bo."""
    return figure(name, at, **{"proficiency": 10, "weapon": POPGUN, **sheet})


def corner():
    """It hides from one another all who are above y = 12 on its two sides."""
    return wall((10, 0), (10, 12))


def successes(dice, tn):
    return dice @ (icepool.d10 >= tn)


def wins_adr_test(ours, theirs):
    return float((successes(ours, 7) > successes(theirs, 7)).probability(True))


def shots(game):
    return [(fact.shot.shooter, fact.shot.target) for fact in game.facts(Fired)]


def topics(game):
    """Of the choices that were left to their defaults."""
    return [(choice.who, choice.topic) for choice in game.declined]


def step_until(game, kind, *answers):
    """Resolve only as far as the first fact of this kind."""
    game.script, game.asked = list(answers), []
    while not game.facts(kind):
        assert game.turn.stage is not None and game.step()
    assert not game.script, f"answers were left over: {game.script}"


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
        game.declare(game.system.rules.hold(game.state, game.declarer))
