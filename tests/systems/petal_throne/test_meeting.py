"""Surprise, the sighting distance and reaction time."""

import math
from fractions import Fraction
from itertools import product

import icepool
import pytest

from tabletop.engine.odds import odds
from tabletop.errors import Refused
from tabletop.systems.petal_throne.rules.facts import Sighted
from tabletop.systems.petal_throne.rules.meeting import roll_surprise
from tests.support import shoot, walk, wall
from tests.systems.petal_throne.party import DELVERS, KEEPERS, Fight, cast, fighter, strike


def meeting(apart=5, *others, walls=(), size=(300, 40), **options):
    ada = fighter("Ada", 20, missile="longbow", spells=["bolt"], level=9)
    figures = ada, fighter("Bo", 20 + apart), *others
    return Fight(*figures, walls=walls, size=size, options={"surprise": True, **options})


@pytest.mark.parametrize(
    ("rolls", "surprisers"),
    [
        ((1, 3), ["Delvers"]),
        ((2, 6), ["Delvers"]),
        ((3, 2), ["Keepers"]),
        ((3, 3), []),
        ((1, 2), []),
    ],
)
def test_a_one_or_two_surprises_the_other_party_unless_both_roll_it(rolls, surprisers):
    game = meeting().until_orders(*rolls, *(() if surprisers else DELVERS))
    assert list(game.state.surprisers) == surprisers
    assert ("Surprise!" in game.text()) == bool(surprisers)


def test_each_party_surprises_two_times_in_nine():
    def who(referee):
        roll_surprise(referee)
        return referee.state.surprisers

    each = Fraction(2, 6) * Fraction(4, 6)
    assert odds(who, meeting().state) == {("Delvers",): each, ("Keepers",): each, (): 1 - 2 * each}


def test_the_surpriser_has_a_free_round_then_acts_first_and_only_then_is_reaction_rolled():
    game = meeting().round(5, 2, 13, 1, Bo=strike("Ada"), Ada=strike("Bo"))
    assert (game["Ada"].hp, game.unasked) == (9, ["Ada"])
    game.round(19, 2, 13, 4, Bo=strike("Ada"), Ada=strike("Bo"))
    assert [dice.who for dice in game.asked] == ["Bo", "Bo", "Ada", "Ada"]
    assert (game["Ada"].hp, game["Bo"].hp) == (7, 6)
    game.round(*DELVERS)
    assert game.state.turn_order == ("Ada", "Bo")


def test_the_free_round_serves_to_cast_shoot_flee_or_form_ranks():
    assert meeting(30).round(1, 6, 7, Ada=cast("bolt", "Bo"))["Bo"].hp == 3
    assert meeting(30).round(1, 6, 15, 2, Ada=shoot("Bo"))["Bo"].hp == 8
    assert meeting(30).round(1, 6, Ada=walk((1, 10), action="flee"))["Ada"].withdrawn == "left"
    assert meeting(30).round(1, 6, Ada=walk((20, 14)))["Ada"].at == (20, 14)


def test_only_a_surpriser_within_ten_yards_strikes_at_once():
    assert meeting(10).round(1, 6, 15, 3, Ada=strike("Bo"))["Bo"].hp == 7
    game = meeting(10.1).until_orders(1, 6)
    with pytest.raises(Refused, match="must start it within 10 yards"):
        game.declare(game.order("Ada", **strike("Bo")))
    assert game.round().round(15, 3, Ada=strike("Bo"))["Bo"].hp == 7


def test_by_option_every_blow_needs_a_near_start():
    game = meeting(11, near_every_round=True).until_orders(4, 4, *DELVERS)
    assert "within 10 yards" in game.preview("Ada", **strike("Bo")).objections[0]


def test_the_higher_reaction_roll_acts_first_ties_roll_again_and_each_round_rolls_afresh():
    game = meeting().round(1, 1, 4, 4, 2, 2, 3, 5)
    assert game.state.turn_order == ("Bo", "Ada")
    assert "Delvers 4, Keepers 4; again, Delvers 2, Keepers 2; again" in game.text()
    assert game.round(2, 1).state.turn_order == ("Ada", "Bo")
    assert game.round(*KEEPERS).state.turn_order == ("Bo", "Ada")


def test_of_three_parties_the_surprisers_roll_among_themselves_and_so_do_the_tied():
    game = meeting(5, fighter("Cyr", 40, side="Beasts")).round(1, 5, 2, 3, 4)
    assert game.state.turn_order == ("Cyr", "Ada")
    assert game.round(6, 1).state.turn_order == ("Ada", "Cyr", "Bo")
    assert game.round(3, 5, 3, 1, 2).state.turn_order == ("Bo", "Cyr", "Ada")


@pytest.mark.parametrize(
    ("setting", "rolls", "die", "feet"),
    [
        ("outdoors", (4, 4), 3 @ icepool.d8, (30 * 3, 240 * 3)),
        ("outdoors", (1, 4), icepool.d(3), (10 * 3, 30 * 3)),
        ("underground", (4, 4), 2 @ icepool.d4, (20, 80)),
        ("underground", (4, 2), icepool.d(3), (10, 30)),
    ],
)
def test_the_sighting_distance_by_setting_and_surprise(setting, rolls, die, feet):
    for roll, expected in zip((die.min_outcome(), die.max_outcome()), feet, strict=True):
        game = meeting(7, sighting=True, setting=setting)
        game.until_orders(*rolls, roll, "set", *(DELVERS if rolls == (4, 4) else ()))
        assert game.asked[2].ways() == dict(die.items())
        assert game.facts(Sighted)[0].feet == expected
        assert math.dist(game["Ada"].at, game["Bo"].at) == pytest.approx(expected / 3)


def test_a_surpriser_set_at_ten_yards_may_strike():
    game = meeting(47, sighting=True).round(1, 6, 1, "set", 15, 3, Ada=strike("Bo"))
    assert game["Bo"].hp == 7


def test_parties_are_set_apart_in_formation_by_their_nearest_figures():
    game = meeting(9, fighter("Cyr", 18, 15), fighter("Dov", 31, 17), sighting=True)
    game.until_orders(4, 4, 5, "set", *DELVERS)
    pairs = product(("Ada", "Cyr"), ("Bo", "Dov"))
    assert min(math.dist(game[a].at, game[b].at) for a, b in pairs) == pytest.approx(50)
    assert math.dist(game["Ada"].at, game["Cyr"].at) == pytest.approx(math.hypot(2, 5))
    assert math.dist(game["Bo"].at, game["Dov"].at) == pytest.approx(math.hypot(2, 7))


def test_the_offer_may_be_declined():
    game = meeting(sighting=True).until_orders(4, 4, 5, *DELVERS)
    assert (game.declined[0].topic, game["Bo"].at) == ("sighting distance", (25, 10))


@pytest.mark.parametrize("map_", [{"size": (40, 20)}, {"walls": [wall((22, 0), (22, 40))]}])
def test_there_is_no_offer_without_room_in_sight_of_each_other(map_):
    game = meeting(sighting=True, **map_).until_orders(4, 4, 5, *DELVERS)
    assert not game.declined
    assert "The map has no room for that" in game.text()


def test_a_party_alone_rolls_nothing():
    game = Fight(fighter("Ada", 5), options={"surprise": True, "sighting": True})
    assert game.round(Ada=walk((9, 10)))["Ada"].at == (9, 10)
