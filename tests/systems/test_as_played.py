"""On seeded positions, the odds are those of play, and no move outruns its allowance."""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import partial

import pytest

from tabletop.board.facts import Moved
from tabletop.engine.dice import Dice, Throw
from tabletop.engine.referee import Decision
from tabletop.engine.run import Run
from tabletop.session import queries
from tabletop.systems.ballad.rules.melee.state import Move
from tabletop.systems.protocol.display import Pick, Plot
from tests.support import wall
from tests.systems.ballad.melee import fencing
from tests.systems.fantasy_trip import support as trip
from tests.systems.petal_throne import party
from tests.systems.step import cast as step

SEEDS = range(6)


def every_way(rules, state, goes_on, answers=(), chance=Fraction(1)):
    """Each position that play can end in, with its chance, by trying every value of every roll."""
    if not goes_on(state):
        yield state, chance
        return
    coming = rules.next(state)
    holds = coming.declarer and partial(
        rules.declare, order=rules.hold(state, coming.who), known=state
    )
    run = Run(holds or coming.step, state, answers, lambda *_: None)
    if (question := run.question) is None:
        yield from every_way(rules, run.state, goes_on, (), chance)
    elif isinstance(question, Dice):
        ways = question.ways()
        for value, count in ways.items():
            share = chance * Fraction(count, sum(ways.values()))
            yield from every_way(rules, state, goes_on, (*answers, Throw(question, value)), share)
    else:
        declined = Decision(question, question.options[0].key)
        yield from every_way(rules, state, goes_on, (*answers, declined), chance)


def tally(game, reading, goes_on=None):
    rules, found = game.system.rules, Counter()
    goes_on = goes_on or (lambda state: rules.next(state).stage is not None)
    for state, chance in every_way(rules, game.state, goes_on):
        found[reading(state)] += chance
    assert sum(found.values()) == 1
    return found


def fencer(rng):
    return {
        "melee_weapon": rng.choice(["knife", "mace", "arming sword", "spear"]),
        "armour": rng.choice([0, 0, "leather", "mail"]),
        "weapon": "revolver",
        "tou": rng.randint(1, 4),
    }


def blow(rng, against):
    kind = rng.choice(["swing", "thrust", "melee shoot"])
    return Move(kind, against, rng.randint(2, 4), rng.choice(["head", "chest", "left leg"]))


def panel(game, name, move):
    order = game.system.order(figure=name, manoeuvres=fencing.manoeuvres(move))
    return game.system.editor.preview(game.state, order, None).assessment


def bos_fate(game):
    """The chances of each level of wound to Bo in this exchange, and of his falling."""

    def reading(state):
        return sum(wound.level for wound in state["Bo"].wounds), not state["Bo"].is_fighting

    fates = tally(game, reading, lambda state: state.melee and state.melee.exchange == 1)
    levels = Counter()
    for (level, _), chance in fates.items():
        levels[level] += chance
    return levels, sum(chance for (_, falls), chance in fates.items() if falls)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_odds_of_a_defended_blow(seed):
    rng = random.Random(seed)
    game = fencing.duel(fencer(rng), fencer(rng))
    game.say("Ada", blow(rng, "Bo"))
    guard = Move(rng.choice(["parry", "void", "partial evasion"]), "Ada", rng.randint(1, 3))
    shown = panel(game, "Bo", guard)
    game.say("Bo", guard)
    told, (levels, falls) = queries.odds(game, "Ada", "Bo"), bos_fate(game)
    assert told["wounds"] == pytest.approx({str(n): float(levels[n]) for n in range(6)})
    assert told["down"] == pytest.approx(float(falls))
    assert [part.share for part in shown.bar[-2:]] == [1 - levels[0] - falls, falls]


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_the_odds_of_a_race_for_the_first_blow(seed):
    rng = random.Random(seed)
    game = fencing.red_on_red(fencer(rng) | {"adr": 2}, fencer(rng) | {"adr": 1})
    game.say("Bo", blow(rng, "Ada"))
    shown = panel(game, "Ada", ours := blow(rng, "Bo"))
    game.say("Ada", ours)
    levels, falls = bos_fate(game)
    assert [part.share for part in shown.bar] == [levels[0], 1 - levels[0] - falls, falls]


def in_petal_throne(rng, gap=1.5, **more):
    ada = party.fighter("Ada", 10, level=rng.randint(1, 9), weapon=rng.choice(["dagger", "axe"]))
    bo = party.fighter("Bo", 10 + gap, ac=rng.randint(1, 9), hp=rng.randint(3, 9))
    return party.Fight(ada, bo, **more).until_orders(*party.DELVERS)


def in_fantasy_trip(rng, gap=1, **more):
    ada = {"dx": rng.randint(8, 15), "weapon": rng.choice(["dagger", "rapier"]), "ma": 10}
    bo = {"st": rng.randint(4, 9), "armour": rng.choice(["cloth", "leather"])}
    return trip.duel(ada, bo | {"where": (4 + round(gap), 4)}, **more)


def in_step(rng, gap=1, **more):
    ada = {"attack": rng.randint(0, 40), "weapon": rng.choice(["broadsword", "polearm"])}
    return step.duel(ada, {"defense": rng.randint(0, 40), "hp": rng.randint(3, 7)}, gap, **more)


def give(game, *gestures):
    """Ada gives the order that these gestures make, and Bo holds. Returns her order's preview."""
    editor, shown = game.system.editor, None
    while shown is None or game.declarer:
        if not game.declarer:
            assert game.step()
            continue
        order = game.system.order(figure=game.declarer, phase=1)
        if order.figure == "Ada":
            for gesture in gestures:
                order = editor.amend(game.state, order, gesture)
            shown = editor.preview(game.state, order, None)
        game.declare(order)
    return shown


@pytest.mark.parametrize("seed", SEEDS[:4])
@pytest.mark.parametrize(
    ("setup", "life"), [(in_petal_throne, "hp"), (in_fantasy_trip, "st"), (in_step, "hp")]
)
def test_the_odds_of_a_classic_attack(setup, life, seed):
    game = setup(random.Random(seed))
    told, whole = queries.odds(game, "Ada", "Bo"), getattr(game["Bo"], life)
    shown = give(game, Pick("Bo")).assessment
    fates = tally(
        game, lambda state: (getattr(state["Bo"], life) < whole, not state["Bo"].is_fighting)
    )
    hurt, falls = 1 - fates[False, False], fates[True, True] + fates[False, True]
    assert 0 < hurt < 1
    assert (1 - told["wounds"]["0"], told["down"]) == pytest.approx((float(hurt), float(falls)))
    assert [part.share for part in shown.bar[-2:]] == [hurt - falls, falls]


def walked_by(game, name):
    return sum(fact.path.length for fact in game.facts(Moved) if fact.who == name)


def walls(rng):
    """Short walls beside the row in which the figures stand."""
    starts = [(rng.uniform(3, 25), rng.uniform(11.5, 16)) for _ in range(4)]
    return [wall((x, y), (x + rng.uniform(-2, 2), y + rng.uniform(1, 3))) for x, y in starts]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("setup", "most"), [(in_petal_throne, 120), (in_fantasy_trip, 10 * 4 / 3), (in_step, 2)]
)
def test_no_drag_or_click_moves_a_figure_further_than_it_may_go(setup, most, seed):
    rng = random.Random(seed)
    game = setup(rng, rng.uniform(6, 20), walls=walls(rng))
    drag = Plot(tuple((rng.uniform(1, 59), rng.uniform(1, 39)) for _ in range(8)))
    give(game, drag if seed % 2 else Pick("Bo"))
    while not game.facts(Moved):
        assert game.step()
    assert 0 < walked_by(game, "Ada") <= most + 1e-6


@pytest.mark.parametrize("seed", SEEDS)
def test_a_step_out_of_a_bout_is_two_yards_at_most(seed):
    rng = random.Random(seed)
    x, y = 20 + rng.uniform(1.6, 3), 20 + rng.uniform(0.6, 2)
    corner = [wall((x, 10), (x, y), (10, y))]
    game = fencing.duel({"at": (20, 20)}, {"at": (21, 20)}, walls=corner)
    game.exchange(
        1, 2, Ada=fencing.swing("Bo", 3), Bo=fencing.also(fencing.flee("Ada", 4), step_out=True)
    )
    assert 0 < math.dist(game["Bo"].at, (21, 20)) <= 2 + 1e-6
    assert game["Bo"].at[0] < x and game["Bo"].at[1] < y
