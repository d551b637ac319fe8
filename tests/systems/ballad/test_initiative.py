from functools import partial

import pytest

from tabletop.engine.dice import total
from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.facts import (
    Fired,
)
from tabletop.systems.ballad.rules.sequence import buy_initiative
from tests.support import Scripted, scenario, shoot
from tests.systems.ballad.cast import (
    MISS,
    ada,
    at_least,
    bo,
    order,
    played,
    refusal,
    shots,
    written,
)


def buy(game, name, points):
    game.do(partial(buy_initiative, name=name, points=points))


@pytest.mark.parametrize(("points", "first"), [(1, "Ada"), (3, "Bo")])
def test_each_point_of_initiative_counts_as_one_of_adr_for_the_order(points, first):
    game = Scripted(ada(), bo())
    buy(game, "Bo", points)
    assert game.state.turn_order[0] == first


def test_buying_up_to_a_tie_rolls_off():
    game = Scripted(ada(), bo())
    buy(game, "Bo", 2)
    assert game["Ada"].tiebreak and game["Ada"].tiebreak != game["Bo"].tiebreak


def test_the_price_comes_off_the_next_pool_only_however_late_that_is():
    game = Scripted(ada(), bo())
    buy(game, "Bo", 3)
    game.phase()
    game.phase(MISS, Bo=shoot("Ada"))
    assert game.state.turn_order == ("Ada", "Bo")
    game.phase(MISS, Bo=shoot("Ada"))
    assert [total(fact.pool) for fact in game.facts(Fired)] == [4, 10]


def test_a_purchase_can_be_changed_until_the_first_order():
    game = Scripted(ada(), bo())
    buy(game, "Bo", 3)
    buy(game, "Bo", 0)
    assert (game["Bo"].debt, game.state.turn_order) == (0, ("Ada", "Bo"))
    assert "Bo buys no initiative after all." in game.text()
    order(game, "Bo")
    with pytest.raises(Refused, match="before the first order"):
        buy(game, "Ada", 1)


def test_three_points_are_the_most():
    with pytest.raises(Refused, match="at most 3"):
        buy(Scripted(ada(), bo()), "Bo", 4)
    with pytest.raises(Refused, match="at most 3"):
        played(ada(), bo(), order=[written("Bo", initiative=4)])


def test_bought_initiative_leaves_the_tier_alone():
    game = Scripted(ada(), bo(adr=7))
    buy(game, "Bo", 3)
    assert "move, but not act until phase 2" in refusal(game, "Bo", **shoot("Ada"))


def test_a_written_order_buys_initiative_in_play_and_in_the_odds():
    orders = [written("Bo", initiative=3, **shoot("Ada")), written("Ada", **shoot("Bo"))]
    game = played(ada(), bo(), order=orders, script=[MISS, MISS])
    assert shots(game) == [("Bo", "Ada"), ("Ada", "Bo")]
    assert "Bo buys 3 points of initiative, and owes 6 dice from the next pool." in game.text()
    odds = queries.odds(Match(scenario(ada(), bo(), order=orders)), "Bo", "Ada")
    assert odds["hit"] == pytest.approx(at_least(4, 4))
