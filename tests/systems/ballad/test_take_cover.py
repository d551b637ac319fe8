import pytest

from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.facts import Fired
from tests.support import Scripted, run, scenario, shoot, walk
from tests.systems.ballad.cast import (
    MISS,
    ada,
    aim,
    at_least,
    bo,
    extra,
    half_wall,
    topics,
    wins_adr_test,
    written,
)


@pytest.mark.parametrize(("test", "grade"), [((3, 2), "three-quarters"), ((2, 2), "half")])
def test_it_spends_the_action_ends_the_move_and_betters_the_cover_if_in_time(test, grade):
    game = Scripted(ada(), bo(), walls=[half_wall()])
    game.phase("crouched", *test, MISS, Ada=shoot("Bo"), Bo=walk((15, 11)))
    assert game.facts(Fired)[0].shot.cover.grade == grade
    assert (game["Bo"].at, game["Bo"].stance, game["Bo"].acted) == ((15, 10), "crouched", 1)


@pytest.mark.parametrize(
    ("sheet", "his", "walls", "times"),
    [
        ({}, {}, [half_wall()], 1),
        ({}, {}, [], 0),
        ({"adr": 7}, {}, [half_wall()], 0),
        ({}, aim("Ada"), [half_wall()], 0),
        ({}, run((15, 11)), [half_wall()], 0),
    ],
    ids=["once for two shots", "no cover", "not its phase", "acts", "hasty"],
)
def test_who_is_asked(sheet, his, walls, times):
    game = Scripted(ada(), bo(**sheet), extra("Cyr", (5, 12), adr=11), walls=walls)
    game.phase(MISS, MISS, Ada=shoot("Bo"), Cyr=shoot("Bo"), Bo=his)
    assert topics(game).count(("Bo", "taking cover")) == times


def test_the_odds_count_it_if_the_order_accepts_it():
    orders = [written("Ada", **shoot("Bo")), written("Bo", react=["take cover"])]
    game = Match(scenario(ada(), bo(), walls=[half_wall()], order=orders))
    won = wins_adr_test(10, 12)
    assert queries.odds(game, "Ada", "Bo")["struck"]["Bo"] == pytest.approx(
        at_least(4, 10) * (won * 0.3 + (1 - won) * 0.5)
    )
