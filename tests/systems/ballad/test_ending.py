"""Ammunition, and the ways out of a fight."""

import pytest

from tabletop.board.commands import call_a_draw
from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.systems.ballad.rules.facts import Fired
from tests.support import Scripted, figure, shoot, walk
from tests.systems.ballad.cast import HEAD, LEFT_LEG, MISS, ada, allows, bo, hit, refusal

RELOAD, SURRENDER = {"action": "reload"}, {"action": "surrender"}


@pytest.mark.parametrize(
    ("weapon", "numbers"),
    [
        ("pistol", (6, 6, 0, 10, 8, 1, 1, False, False)),
        ("revolver", (6, 7, 1, 10, 6, 2, 1, False, False)),
        ("carbine", (6, 7, 2, 25, 10, 1, 2, True, False)),
        ("rifle", (6, 8, 3, 40, 5, 2, 2, True, False)),
        ("shotgun", (5, 8, 0, 8, 4, 2, 2, True, False)),
        ("submachine gun", (6, 6, 0, 15, 30, 1, 2, True, True)),
    ],
)
def test_the_guns_are_those_of_the_table(weapon, numbers):
    g = Scripted(ada(weapon=weapon), bo())["Ada"].gun
    found = g.tn, g.damage, g.ap, g.band, g.rounds, g.load, g.hands, g.ease_of_aim, g.automatic
    assert found == numbers


def test_a_shot_spends_a_round_and_an_empty_gun_cannot_fire():
    game = Scripted(ada(ammo=1), bo())
    game.phase(MISS, Ada=shoot("Bo"))
    assert "empty" in refusal(game, "Ada", **shoot("Bo"))


@pytest.mark.parametrize(("weapon", "ammo"), [("pistol", [8]), ("revolver", [0, 6])])
def test_reloading_takes_the_weapons_load_in_actions(weapon, ammo):
    game = Scripted(ada(weapon=weapon, ammo=0), bo())
    for spent, rounds in enumerate(ammo, 1):
        game.phase(Ada=RELOAD)
        assert (game["Ada"].ammo, game["Ada"].acted) == (rounds, spent)


@pytest.mark.parametrize(("rolls", "between", "ammo"), [((), {}, 6), ((MISS,), shoot("Bo"), 1)])
def test_a_half_done_reload_outlasts_a_hold_but_not_a_shot(rolls, between, ammo):
    game = Scripted(ada(weapon="revolver", ammo=2), bo())
    game.phase(Ada=RELOAD)
    game.phase(*rolls, Ada=between)
    game.phase(Ada=RELOAD)
    assert game["Ada"].ammo == ammo


def test_a_full_gun_or_no_gun_cannot_be_reloaded():
    game = Scripted(ada(), bo(weapon="none"))
    assert "no gun" in refusal(game, "Bo", **RELOAD)
    assert "already full" in refusal(game, "Ada", **RELOAD)


def test_the_last_side_left_wins_and_nothing_follows():
    game = Scripted(ada(), bo())
    game.phase(*hit(3, HEAD), Ada=shoot("Bo"))
    assert (queries.summary(game)["winner"], game.step(), game.declarer) == ("Crew", False, None)


def test_a_fight_of_three_sides_goes_on_when_one_is_out():
    game = Scripted(ada(), bo(), figure("Cyr", (30, 30), side="Raiders"))
    game.phase(*hit(3, HEAD), Ada=shoot("Bo"))
    assert game.state.ending is None


def test_any_figure_may_surrender_in_any_phase():
    game = Scripted(ada(), bo(adr=1))
    game.phase(Bo=SURRENDER)
    assert (game["Bo"].withdrawn, game.state.ending.winner) == ("surrendered", "Crew")


def test_a_surrender_takes_effect_in_the_figures_turn():
    quick, slow = Scripted(ada(), bo(adr=14)), Scripted(ada(), bo())
    quick.phase(Ada=shoot("Bo"), Bo=SURRENDER)
    slow.phase(MISS, Ada=shoot("Bo"), Bo=SURRENDER)
    assert (len(quick.facts(Fired)), len(slow.facts(Fired))) == (0, 1)


def test_a_figure_that_has_surrendered_has_no_turn_and_cannot_be_shot_at():
    game = Scripted(ada(), bo(), figure("Dov", (30, 30)))
    assert "stays where it is" in refusal(game, "Bo", **walk((15, 12)), **SURRENDER)
    game.phase(Bo=SURRENDER)
    assert "out of the fight" in refusal(game, "Ada", **shoot("Bo"))
    assert game.state.turn_order == ("Ada", "Dov")


def test_if_everyone_surrenders_nobody_wins():
    game = Scripted(ada(), bo())
    game.phase(Ada=SURRENDER, Bo=SURRENDER)
    assert game.state.ending.winner is None


def test_a_figure_leaves_from_within_a_yard_of_the_edge():
    game = Scripted(ada(), bo((15, 5)))
    assert not allows(game, "Bo", **walk((15, 1.1), action="leave"))
    game.phase(Bo=walk((15, 1), action="leave"))
    assert (game["Bo"].withdrawn, game.state.ending.winner) == ("left", "Crew")


@pytest.mark.parametrize(
    ("rolls", "condition"),
    [((MISS,), "left"), (hit(4, LEFT_LEG), "up"), (hit(3, HEAD), "down")],
)
def test_a_leaver_must_first_outlast_the_shots_declared_at_it(rolls, condition):
    game = Scripted(ada(), bo((15, 5), adr=14))
    game.phase(*rolls, Ada=shoot("Bo"), Bo=walk((15, 1), action="leave"))
    assert game["Bo"].condition == condition


def test_a_leaver_blocked_short_of_the_edge_stays():
    game = Scripted(ada((15, 2)), bo((15, 5)))
    game.phase(Bo=walk((15, 1), action="leave"))
    assert game["Bo"].is_fighting


def test_the_players_may_call_a_draw_once():
    game = Scripted(ada(), bo())
    game.do(call_a_draw)
    assert (game.state.ending.winner, game.declarer) == (None, None)
    with pytest.raises(Refused, match="already over"):
        game.do(call_a_draw)
