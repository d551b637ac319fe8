import pytest

from tabletop.systems.ballad.rules.facts import Paused, StruckWall
from tests.support import Scripted, figure, shoot, walk
from tests.systems.ballad.cast import (
    BELLY,
    HEAD,
    LEFT_ARM,
    LEFT_LEG,
    MISS,
    POPGUN,
    ada,
    aim,
    bo,
    half_wall,
    hit,
    outcomes,
    wounds,
)

DODGES, FREEZES = 6, 5


def cyr(at=(12, 10), **sheet):
    """On Ada's side, and squarely in the way of her shot at Bo."""
    return figure("Cyr", at, **{"weapon": POPGUN, **sheet})


def test_a_miss_endangers_no_bystander():
    game = Scripted(ada(), bo(), cyr())
    game.phase(3, Ada=shoot("Bo"))
    assert not outcomes(game)


def test_a_location_that_the_bystander_does_not_hide_goes_to_the_target():
    game = Scripted(ada(), bo(), cyr((14, 10), stance="crouched"))
    game.phase(*hit(1, HEAD), Ada=shoot("Bo"), Cyr=walk((14, 11)))
    assert [b.name for b in game["Ada"].plan.shot.bystanders] == ["Cyr"]
    assert (outcomes(game), wounds(game)) == ([], [("Bo", "head", 1)])


def test_a_figure_that_hides_under_half_is_no_bystander():
    game = Scripted(ada(), bo(), cyr((14, 10.35)))
    game.phase(*hit(1, BELLY), Ada=shoot("Bo"))
    assert game["Ada"].plan.shot.bystanders == ()


@pytest.mark.parametrize("its_order", [{}, walk((12, 14))], ids=["holds", "will move"])
def test_a_bystander_yet_to_act_dodges_on_six_or_more(its_order):
    game = Scripted(ada(), bo(), cyr())
    game.phase(*hit(2, BELLY), DODGES, Ada=shoot("Bo"), Cyr=its_order)
    assert (outcomes(game), wounds(game)) == ([("Cyr", "dodged")], [("Bo", "belly", 2)])


def test_a_bystander_that_is_hit_takes_a_new_location_and_half_the_pool_as_bs():
    game = Scripted(ada(proficiency=9), bo(), cyr())
    game.phase(*hit(5, BELLY), FREEZES, LEFT_ARM, 3, Ada=shoot("Bo"))
    assert (game.asked[-1].count, game.asked[-1].tn) == (4, 6)
    assert wounds(game) == [("Cyr", "left arm", 3)]


def test_it_is_the_pool_as_rolled_that_is_halved():
    game = Scripted(ada(), bo(), cyr())
    game.phase(*hit(0, BELLY), FREEZES, BELLY, 0, Ada=shoot("Bo", **walk((5, 16))))
    assert game.asked[-1].count == 3


def test_a_bystander_busy_with_an_action_cannot_dodge():
    game = Scripted(ada(), bo(), cyr())
    game.phase(*hit(0, BELLY), BELLY, 1, Ada=shoot("Bo"), Cyr=aim("Bo"))
    assert wounds(game) == [("Cyr", "belly", 1)]


@pytest.mark.parametrize(
    "its_order", [{}, walk((12, 10.45)), {"stance": "crouched"}], ids=["held", "edge", "ducked"]
)
def test_a_bystander_that_has_had_its_turn_and_still_hides_anything_is_hit(its_order):
    game = Scripted(ada(), bo(), cyr(adr=14))
    game.phase(*hit(0, BELLY), BELLY, 1, Ada=shoot("Bo"), Cyr=its_order)
    assert outcomes(game) == [("Cyr", "hit")]


@pytest.mark.parametrize("path", [[(12, 10.6)], [(15, 11), (16, 10)]], ids=["aside", "beyond"])
def test_a_bystander_that_has_moved_clear_is_gone(path):
    game = Scripted(ada(), bo(), cyr(adr=14))
    game.phase(*hit(1, BELLY), Ada=shoot("Bo"), Cyr=walk(*path))
    assert (outcomes(game), wounds(game)) == ([("Cyr", "gone")], [("Bo", "belly", 1)])


def test_a_paused_bystander_counts_as_being_at_its_landing():
    sniper = figure("Dov", (12, 19.9), weapon="pistol")
    game = Scripted(ada(), bo(), cyr(adr=14), sniper)
    game.phase(*hit(1, BELLY), MISS, Ada=shoot("Bo"), Dov=shoot("Cyr"), Cyr=walk((12, 7)))
    assert [fact.who for fact in game.facts(Paused)] == ["Cyr"]
    assert outcomes(game) == [("Cyr", "gone")]


def test_a_bystander_that_has_gone_down_is_gone():
    game = Scripted(ada(), bo(adr=14), cyr())
    game.phase(*hit(3, HEAD), *hit(1, BELLY), Bo=shoot("Cyr"), Ada=shoot("Bo"))
    assert outcomes(game) == [("Cyr", "gone")]


def test_several_bystanders_are_tried_from_the_shooter_outwards():
    game = Scripted(ada(), bo(), figure("Dov", (13, 10), adr=3), cyr((9, 10)))
    game.phase(*hit(1, BELLY), DODGES, FREEZES, HEAD, 1, Ada=shoot("Bo"))
    assert outcomes(game) == [("Cyr", "dodged"), ("Dov", "hit")]
    assert wounds(game) == [("Dov", "head", 1)]


def test_the_first_bystander_hit_stops_the_bullet():
    game = Scripted(ada(), bo(), figure("Dov", (13, 10), adr=3), cyr((9, 10)))
    game.phase(*hit(1, BELLY), FREEZES, HEAD, 5, Ada=shoot("Bo"))
    assert wounds(game) == [("Cyr", "head", 5)]


def test_after_a_dodge_the_wall_comes_before_the_target():
    game = Scripted(ada(), bo(), cyr(), walls=[half_wall()])
    game.phase(*hit(1, LEFT_LEG), DODGES, Ada=shoot("Bo"))
    assert (len(game.facts(StruckWall)), wounds(game)) == (1, [])


def test_the_even_chance_can_be_overridden():
    game = Scripted(ada(), bo(), cyr(), rules={"dice": {"even_chance": 3}})
    game.phase(*hit(1, BELLY), 3, Ada=shoot("Bo"))
    assert outcomes(game) == [("Cyr", "dodged")]
