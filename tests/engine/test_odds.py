from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop.engine.dice import Dice
from tabletop.engine.odds import chance, odds
from tabletop.systems.ballad.rules.forecast import forecast
from tests.engine.tally import POOL, PUSH_ON, Noted, Tally
from tests.support import Scripted, figure, run, shoot, wall

d10 = icepool.d10


def successes(count, tn):
    return count @ d10.map(lambda face: int(face >= tn))


def fractions(die):
    return {outcome: die.probability(outcome) for outcome in die.outcomes() if die[outcome]}


@given(st.integers(0, 8), st.integers(0, 8), st.integers(1, 10))
def test_a_contest_agrees_with_icepool(ours, theirs, tn):
    def contest(referee):
        pools = Dice("Ada", "to win", ours, tn=tn), Dice("Bo", "to win", theirs, tn=7)
        return referee.learn(lambda we, they: we - they, *pools)

    assert odds(contest, Tally()) == fractions(successes(ours, tn) - successes(theirs, 7))


def test_a_roll_that_depends_on_an_earlier_one_agrees_with_icepool():
    def reroll(referee):
        return referee.roll(Dice("Ada", "again", referee.roll(POOL), tn=8))

    assert odds(reroll, Tally()) == fractions(successes(3, 6).map(lambda n: successes(n, 8)))


rolls = st.tuples(st.integers(0, 3), st.integers(1, 4), st.none() | st.integers(1, 5))


@given(st.lists(st.tuples(rolls, st.booleans()), max_size=4))
def test_the_odds_of_any_chain_of_rolls_total_one(chain):
    def rule(referee):
        score = 0
        for numbers, settled in chain:
            dice = Dice("Ada", "on", *numbers)
            score += referee.settle(lambda r, d: r.roll(d), dice) if settled else referee.roll(dice)
            if score % 3 == 2:
                break
        return score

    results = odds(rule, Tally())
    assert sum(results.values()) == 1
    assert all(share > 0 for share in results.values())


def test_odds_branch_on_what_is_learnt_and_not_on_faces():
    runs = []

    def rule(referee):
        runs.append(referee.learn(lambda n: n >= 4, Dice("Ada", "to hit", 9, tn=6)))
        return runs[-1]

    assert chance(odds(rule, Tally()), bool) == Fraction(382, 512)
    assert sorted(runs) == [False, True]


def test_each_branch_sees_its_own_facts_and_no_others():
    def rule(referee):
        referee.record(Noted("start"))
        referee.record(Noted(referee.roll(Dice("Ada", "a coin", sides=2))))
        return referee.settle(lambda inner: inner.state.notes)

    assert odds(rule, Tally()) == {("start", 1): Fraction(1, 2), ("start", 2): Fraction(1, 2)}


def test_choices_are_declined_unless_a_policy_says_otherwise():
    def rule(referee):
        return referee.settle(lambda inner: inner.choose(PUSH_ON))

    assert odds(rule, Tally()) == {"no": 1}
    assert odds(rule, Tally(), lambda choice: "yes") == {"yes": 1}


@pytest.mark.parametrize("wall_armour", [None, 3])
def test_a_whole_shot_agrees_with_icepool_to_the_fraction(wall_armour):
    """A carbine at a mixed runner behind a half wall, past a friend who may dodge."""
    fence = wall((14.5, 8), (14.5, 12), height="half")
    game = Scripted(
        figure("Ada", (5, 10), adr=12, proficiency=9, weapon="carbine"),
        figure("Bo", (15, 10), adr=10, mob=8, armour={"head": 5}),
        figure("Cyr", (12, 10), tou=6),
        walls=[fence | ({"armour": wall_armour} if wall_armour else {})],
    )
    game.give(Ada=shoot("Bo"), Bo=run((18, 10), (18, 14)))

    def level(bs, armour, tou):
        return min(5, max(0, 7 + bs - max(0, armour - 2) - tou))

    def land(bs, face, dodge, stray):
        if bs < 0:
            return "miss"
        if dodge < 6:
            return f"Cyr {level(stray, 0, 6)}"
        if face not in (1, 2, 3, 4, 6):
            return f"Bo {level(bs, 5 if face == 10 else 0, 4)}"
        return f"Bo {level(bs, wall_armour, 4)}" if wall_armour else "wall"

    bonus = (successes(4, 7) - successes(3, 7)).map(lambda margin: int(margin >= 1))
    oracle = icepool.map(land, successes(9, 6) - 4 - bonus, d10, d10, successes(4, 6))

    def name(result):
        blows = [f"{blow.who} {blow.level}" for blow in result.blows]
        return blows[0] if blows else "wall" if result.hit else "miss"

    results = forecast(game.state, game["Ada"].plan.shot).results
    ours = {key: chance(results, lambda r, key=key: name(r) == key) for key in map(name, results)}
    assert ours == fractions(oracle)
