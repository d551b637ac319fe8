import math

import pytest

from tabletop.session import queries
from tabletop.session.match import Match
from tests.support import Scripted, scenario, shoot, wall
from tests.systems.ballad.cast import (
    BELLY,
    CHEST,
    GROIN,
    LEFT_ARM,
    LEFT_LEG,
    VITALS,
    ada,
    aim,
    at_least,
    bo,
    extra,
    half_wall,
    played,
    refusal,
    wounds,
    written,
)


def doorpost(y):
    """It hides 60% of Bo from Ada. Facing her, he has his left towards greater y."""
    return wall((14.5, 10 + math.copysign(0.057, 10 - y)), (14.5, y))


HIDES_LEFT, HIDES_RIGHT = doorpost(14), doorpost(6)


def called(call, *rolls, walls=()):
    game = Scripted(ada(proficiency=14), bo(), walls=walls)
    game.phase(5, *rolls, Ada=shoot("Bo", call=call))
    return [location for _, location, _ in wounds(game)]


@pytest.mark.parametrize(
    ("call", "cost"),
    [("head", 6), ("side", 4), ("low", 3), ("high", 3), ("low side", 5), ("high side", 5)],
)
def test_a_call_costs_dice(call, cost):
    orders = [written("Ada", **shoot("Bo", call=call))]
    odds = queries.odds(Match(scenario(ada(), bo(), walls=[HIDES_LEFT], order=orders)), "Ada", "Bo")
    assert (odds["pool"], odds["hit"]) == (10 - cost, pytest.approx(at_least(4, 10 - cost)))


def test_an_exact_call_rolls_no_location():
    game = played(
        ada(proficiency=14), bo(), order=[written("Ada", **shoot("Bo", call="neck"))], script=[5]
    )
    assert wounds(game) == [("Bo", "neck", 1)]
    assert "Ada fires at Bo, calling the neck, and hits" in game.text()


def test_an_exact_call_on_a_hidden_location_strikes_the_wall():
    assert called("groin", walls=[half_wall()]) == []


@pytest.mark.parametrize(
    ("rolls", "location"),
    [
        ([1], "left leg"),
        ([6], "left leg"),
        ([7], "right leg"),
        ([8], "groin"),
        ([4, 5], "left arm"),
        ([9, 5], "left arm"),
        ([10, 5], "right arm"),
        ([5, 6], "belly"),
        ([9, 6], "belly"),
    ],
)
def test_a_low_call_folds_the_die_down_and_an_arm_may_become_the_belly(rolls, location):
    assert called("low", *rolls) == [location]


@pytest.mark.parametrize(
    ("face", "location"),
    [(1, "belly"), (2, "chest"), (3, "vitals"), (4, "left arm"), (5, "right arm"), (10, "head")],
)
def test_a_high_call_folds_the_die_up_and_leaves_the_arms(face, location):
    assert called("high", face) == [location]


@pytest.mark.parametrize(
    ("post", "face", "location"),
    [
        (HIDES_LEFT, LEFT_LEG, "right leg"),
        (HIDES_LEFT, LEFT_ARM, "right arm"),
        (HIDES_LEFT, VITALS, "chest"),
        (HIDES_RIGHT, CHEST, "vitals"),
        (HIDES_RIGHT, LEFT_ARM, "left arm"),
        (HIDES_RIGHT, BELLY, "belly"),
        (HIDES_RIGHT, GROIN, "groin"),
    ],
)
def test_a_side_call_finds_the_exposed_twin_or_what_shows_of_the_middle(post, face, location):
    assert called("side", face, walls=[post]) == [location]


def test_a_side_call_does_not_find_a_central_location_that_is_wholly_hidden():
    assert called("side", GROIN, walls=[HIDES_LEFT, wall((14.4, 8), (14.4, 12), height=1.1)]) == []


def test_a_level_and_a_side_combine():
    assert called("high side", GROIN, walls=[HIDES_LEFT]) == ["chest"]


def test_a_high_call_clears_a_half_wall_but_for_the_belly_and_an_arm():
    orders = [written("Ada", **shoot("Bo", call="high"))]
    odds = queries.odds(
        Match(scenario(ada(), bo(), walls=[half_wall()], order=orders)), "Ada", "Bo"
    )
    assert odds["struck"]["Bo"] == pytest.approx(at_least(4, 7) * 0.7)


def test_a_side_cannot_be_called_when_neither_is_more_exposed():
    assert "Neither side" in refusal(Scripted(ada(), bo()), "Ada", **shoot("Bo", call="side"))


def test_nothing_can_be_called_past_a_bystander():
    game = Scripted(ada(), bo(), extra("Cyr", (12, 10)))
    assert "bystander" in refusal(game, "Ada", **shoot("Bo", call="head"))


def test_only_a_shot_can_be_called():
    assert "Only a shot" in refusal(Scripted(ada(), bo()), "Ada", **aim("Bo", call="head"))
