import pytest

from tabletop.session import queries
from tabletop.session.match import Match
from tests.support import Scripted, scenario, shoot, walk
from tests.systems.ballad.cast import (
    BELLY,
    ada,
    aim,
    allows,
    bo,
    extra,
    hit,
    near,
    order,
    played,
    refusal,
    wounds,
    written,
)


def line_up(**his):
    return ada(mob=6), bo(), extra("Cyr", (5, 13), **his)


def test_a_swap_at_the_end_takes_the_allys_place_and_gives_it_the_last_free_point():
    game = played(*line_up(), order=[written("Ada", **walk((5, 13), swap=["cyr"]))])
    assert (game["Ada"].at, game["Cyr"].at) == (near((5, 13)), near((5, 12.2)))
    assert "Ada swaps places with Cyr." in game.text()


def test_a_mover_goes_on_after_a_swap_and_may_make_another():
    game = Scripted(ada(mob=8), bo(), extra("Cyr", (5, 12)), extra("Eli", (5, 14)))
    game.phase(Ada=walk((5, 16), swap=["Eli", "Cyr"]))
    assert [game[name].at[1] for name in ("Cyr", "Eli", "Ada")] == near([11.2, 13.2, 16])


@pytest.mark.parametrize(("y", "allowed"), [(15, True), (15.1, False)])
def test_a_swap_costs_a_yard(y, allowed):
    assert allows(Scripted(*line_up()), "Ada", **walk((5, y), swap=["Cyr"])) == allowed


def test_a_swap_counts_towards_the_movement_penalty_in_the_odds():
    orders = [written("Ada", **shoot("Bo", **walk((5, 13), swap=["Cyr"])))]
    assert queries.odds(Match(scenario(*line_up(), order=orders)), "Ada", "Bo")["pool"] == 6


def test_an_ally_that_acts_cannot_be_named():
    game = Scripted(*line_up())
    order(game, "Cyr", **aim("Bo"))
    assert "declared an Action" in refusal(game, "Ada", **walk((5, 13), swap=["Cyr"]))


@pytest.mark.parametrize(("goal", "end"), [((1, 13), (1, 13)), ((5, 19), (5, 18.2))])
def test_a_swapped_ally_heads_for_the_same_landing_as_far_as_it_may(goal, end):
    game = Scripted(*line_up())
    game.phase(Ada=walk((5, 13), swap=["Cyr"]), Cyr=walk(goal))
    assert (game["Ada"].at, game["Cyr"].at) == (near((5, 13)), near(end))


def test_a_swap_fails_if_the_ally_has_already_gone():
    game = Scripted(*line_up(adr=14))
    game.phase(Ada=walk((5, 13), swap=["Cyr"]), Cyr=walk((1, 13)))
    assert game["Cyr"].at == (1, 13) and "Cyr has moved away." in game.text()


def test_a_swap_fails_if_the_ally_declares_an_action_afterwards():
    game = Scripted(*line_up(adr=14))
    game.phase(Ada=walk((5, 13), swap=["Cyr"]), Cyr=aim("Bo"))
    assert (game["Ada"].at, game["Cyr"].at) == (near((5, 12.2)), (5, 13))
    assert "Ada cannot swap with Cyr. Cyr has declared an Action." in game.text()


@pytest.mark.parametrize(
    ("ally", "why"), [("Cyr", "must touch"), ("Bo", "no ally"), ("Ada", "no ally")]
)
def test_a_swap_needs_an_ally_on_the_path(ally, why):
    assert why in refusal(Scripted(*line_up()), "Ada", **walk((8, 10), swap=[ally]))


def test_an_ally_swapped_out_of_the_line_is_still_shot_on_the_declared_terms():
    game = Scripted(*line_up())
    game.phase(*hit(1, BELLY), Ada=walk((5, 13), swap=["Cyr"]), Bo=shoot("Cyr"))
    assert wounds(game) == [("Cyr", "belly", 1)]
