import random
from dataclasses import replace
from fractions import Fraction
from functools import partial

import pytest

from tabletop.engine.odds import endings
from tabletop.engine.referee import Referee
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.forecast import forecast
from tabletop.systems.ballad.rules.sighting import terms_now
from tabletop.systems.ballad.tactics.peril import chance_to_strike
from tests.kinds import firefight
from tests.planning.scenes import planned
from tests.sampling import seeds
from tests.support import figure, wall


def order(name, **more):
    return BalladOrder(figure=name, **more)


def at_ada(*names):
    return [order(name, action="shoot", target="Ada") for name in names]


def test_two_even_shots_strike_three_times_in_four():
    tactics, position = planned(figure("Ada", (5, 5)), figure("Bo", (9, 5)), figure("Dov", (5, 9)))
    peril = tactics.peril(tactics.supposing(position, at_ada("Bo", "Dov")), "Ada")
    # Of 128 throws of 7 dice, 21, 7 and 1 give levels 3, 4 and 5, which fell on 3, 6 and 10 faces.
    fells = Fraction(21 * 3 + 7 * 6 + 1 * 10, 1280)
    assert (peril.struck, peril.down) == (Fraction(3, 4), 1 - (1 - fells) ** 2)
    assert set(peril.attackers) == {"Bo", "Dov"}


def test_only_enemies_who_can_act_count_towards_a_risk():
    slow, unarmed = figure("Dov", (5, 9), adr=4), figure("Fen", (1, 5), "Wardens", weapon="none")
    tactics, position = planned(figure("Ada", (5, 5)), figure("Bo", (9, 5)), slow, unarmed)
    assert tactics.risk(position, order("Ada")) == Fraction(1, 2)
    assert tactics.danger(position, "Ada", "standing").exactly((5, 5)) == Fraction(3, 4)


class Thorough(Referee):
    """Keeps the facts of every sub-rule, which the odds otherwise leave out."""

    def __init__(self, inner):
        self.record, self.learn, self.choose = inner.record, inner.learn, inner.choose
        self._inner = inner

    record = learn = choose = None
    state = property(lambda self: self._inner.state)


def played_out(tactics, position):
    """The phase by its real steps, down every branch."""

    def step(state):
        rule = tactics.rules.next(state).step if not state.between_phases else None
        return rule and partial(lambda rule, referee: rule(Thorough(referee)), rule)

    def gist(state):
        return state.between_phases, *(
            (
                f.status,
                f.at,
                f.stance,
                f.stun,
                f.pain,
                bool(f.wounds),
                f.plan.progress,
                f.plan.stopped,
            )
            for f in state.figures.values()
        )

    ends = endings(position, step, gist, lambda choice: choice.default)
    struck = sum(share for state, share in ends if state["Ada"].wounds)
    return struck, sum(share for state, share in ends if state["Ada"].status != "up")


RUN = order("Ada", mode="hasty", path=((5, 9),))


@pytest.mark.parametrize("adr", [7, 12], ids=["slower", "quicker"])
def test_a_runner_who_is_lamed_loses_moving_target_against_the_next_shot(adr):
    shooters = figure("Bo", (13, 7), adr=10, weapon="rifle"), figure("Dov", (12, 5), adr=9)
    tactics, position = planned(figure("Ada", (5, 5), adr=adr), *shooters)
    position = tactics.supposing(position, [RUN, *at_ada("Bo", "Dov")])
    peril = tactics.peril(position, "Ada")
    assert (peril.struck, peril.down) == played_out(tactics, position)


def test_a_risk_counts_the_watcher_into_whose_sight_a_move_comes():
    watcher = figure("Dov", (12, 5), proficiency=10)
    tactics, position = planned(figure("Ada", (5, 5), adr=9), watcher, walls=[wall((7, 0), (7, 6))])
    waiting = order("Dov", action="covering fire", facing=180)
    struck, _ = played_out(tactics, tactics.supposing(position, [RUN, waiting]))
    assert tactics.risk(position, RUN) == struck > 0
    assert tactics.risk(position, order("Ada")) == 0


def in_pairs():
    """Three pairs of shooters. The quicker of each fires past the other, who hides part of Ada."""
    places = (14, 10.25), (18, 10), (6, 10.25), (2, 10), (10.25, 14), (10, 18)
    ring = [
        figure(f"W{n}", at, "Wardens", adr=9 + n % 2, proficiency=6) for n, at in enumerate(places)
    ]
    return planned(figure("Ada", (10, 10)), *ring)


def test_a_quick_chance_past_bystanders_is_that_of_the_whole_forecast():
    _, position = in_pairs()
    for shooter in position.enemies(position["Ada"]):
        shot = terms_now(position, shooter, position["Ada"], "declared")
        quick = chance_to_strike(position, shot)
        vars(position.rules).pop("memo", None)
        assert quick == forecast(position, shot).struck("Ada") > 0


def test_shots_that_cannot_alter_each_other_are_reckoned_apart_and_still_exactly():
    tactics, position = in_pairs()
    # One pair alone is followed through every wound, and the three are alike.
    pair = replace(position, figures={n: position[n] for n in ("Ada", "W0", "W1")})
    pair = tactics.supposing(replace(pair, turn_order=("W1", "W0", "Ada")), at_ada("W0", "W1"))
    struck = tactics.peril(pair, "Ada").struck
    assert tactics.risk(position, order("Ada")) == 1 - (1 - struck) ** 3


@pytest.mark.parametrize("seed", seeds(3, 6))
def test_odds_that_are_kept_by_their_terms_are_those_worked_out_afresh(seed):
    match = Match(firefight(random.Random(seed)), seed)
    match.play(3, auto=True)
    shots = [
        (state, terms_now(state, shooter, target, "declared"))
        for state in match.journal.states[::2]
        for shooter in state.fighting()
        if shooter.stats.gun
        for target in state.enemies(shooter)[:2]
    ][:60]
    assert len(shots) >= 10
    kept = [forecast(state, shot).results for state, shot in shots]
    for (state, shot), results in zip(shots, kept, strict=True):
        vars(state.rules).pop("memo", None)
        assert forecast(state, shot).results == results
