from math import comb

import pytest

from tabletop.errors import BadInput, Refused
from tabletop.session import queries
from tabletop.session.match import Match
from tests.support import Scripted, figure, scenario, shoot, walk
from tests.systems.ballad.cast import ada, aim, at_least, bo, half_wall, order


def test_asking_changes_nothing():
    game = Match(scenario(ada(), bo()))
    for ask in (queries.sight, queries.odds, queries.path):
        ask(game, "Ada", "Bo")
    assert (len(game.journal.entries), game.state.phase) == (1, 0)


def test_the_chances_of_each_wound_level_follow_the_bs():
    wounds = queries.odds(Match(scenario(ada(), bo())), "Ada", "Bo")["wounds"]
    exactly = {str(level): comb(10, 4 + level) / 1024 for level in range(1, 5)}
    assert wounds == pytest.approx({"0": 1 - at_least(5, 10), **exactly, "5": at_least(9, 10)})


@pytest.mark.parametrize(("cyr_adr", "share"), [(8, 1 / 2), (14, 1), (12, 3 / 4)])
def test_a_bystanders_risk_depends_on_whose_turn_comes_first(cyr_adr, share):
    game = Match(scenario(ada(), bo(), figure("Cyr", (12, 10), adr=cyr_adr)))
    hit = at_least(4, 10)
    expected = {"Cyr": hit * share, "Bo": hit * (1 - share)}
    assert queries.odds(game, "Ada", "Bo")["struck"] == pytest.approx(expected)


def test_odds_in_mid_game_count_the_aim_taken():
    game = Scripted(ada(), bo())
    game.phase(Ada=aim("Bo"))
    assert queries.odds(game, "Ada", "Bo")["hit"] == pytest.approx(at_least(4, 12))


def test_the_odds_of_a_declared_shot_keep_its_terms():
    game = Scripted(ada(), bo(adr=14, stance="crouched"), walls=[half_wall() | {"height": "low"}])
    order(game, "Ada", **shoot("Bo"))
    order(game, "Bo", stance="standing")
    assert queries.odds(game, "Ada", "Bo")["struck"]["Bo"] == pytest.approx(at_least(4, 10) / 2)


def test_between_phases_a_figure_that_crept_is_seen_as_still():
    game = Scripted(ada(), bo(stance="crouched"), walls=[half_wall()])
    game.phase(Bo=walk((15, 10.5)))
    assert (
        queries.sight(game, "Ada", "Bo")["cover"]
        == queries.odds(game, "Ada", "Bo")["cover"]
        == "full"
    )


def test_a_target_in_full_cover_cannot_be_hit():
    odds = queries.odds(
        Match(scenario(ada(), bo(stance="prone"), walls=[half_wall()])), "Ada", "Bo"
    )
    assert (odds["hit"], odds["struck"]) == (0, {"Bo": 0})


def test_odds_need_two_figures_and_a_gun():
    game = Match(scenario(ada(), bo(weapon="none")))
    with pytest.raises(BadInput, match="named twice"):
        queries.odds(game, "Ada", " ada")
    with pytest.raises(Refused, match="no gun"):
        queries.odds(game, "Bo", "Ada")
