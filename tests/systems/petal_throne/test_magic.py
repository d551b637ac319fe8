"""Spells."""

import pytest

from tabletop.session import queries
from tests.support import shoot
from tests.systems.petal_throne.party import (
    DELVERS,
    KEEPERS,
    Fight,
    cast,
    fighter,
    strike,
    unscripted,
)

SPELLS = ["bolt", "sleep", "control person"]


def duel(level=9, **more):
    caster = fighter("Ada", 20, level=level, spells=SPELLS)
    others = fighter("Cyr", 5, missile="bow"), fighter("Bo", 21), fighter("Dov", 35)
    return Fight(caster, *others, **more)


@pytest.mark.parametrize(
    ("level", "failure"), list(enumerate([60, 50, 40, 30, 20, 15, 10, 5, 0, 0], 1))
)
def test_failure_by_level(level, failure):
    caster = fighter("Ada", 20, level=level, spells=["sleep"])
    match = unscripted(caster, fighter("Bo", 30), order=[{"figure": "Ada", **cast("Sleep", "Bo")}])
    assert queries.odds(match, "Ada", "Bo")["hit"] == (100 - failure) / 100


def test_a_failed_spell_does_nothing_and_is_spent():
    game = duel(level=1).round(*DELVERS, 60, Ada=cast("sleep", "Bo"))
    assert game["Bo"].is_fighting
    assert game.preview("Ada", **cast("sleep", "Bo")).objections == ("Ada has used up sleep.",)
    assert duel(level=1).round(*DELVERS, 61, Ada=cast("sleep", "Bo"))["Bo"].is_asleep


@pytest.mark.parametrize("alternate", [False, True])
@pytest.mark.parametrize("spell", ["control person", "sleep"])
def test_with_the_best_reaction_time_a_spell_leaves_its_victim_no_chance_to_act(spell, alternate):
    game = duel(options={"alternate": alternate})
    game.round(*DELVERS, Ada=cast(spell, "Bo"), Bo=strike("Ada"))
    assert game["Ada"].hp == 10
    assert "loses this round’s action" in game.text()


def test_with_the_worse_reaction_time_the_blow_comes_first_unless_the_parties_alternate():
    orders = {"Ada": cast("sleep", "Bo"), "Bo": strike("Ada")}
    game = duel().round(*KEEPERS, 15, 4, **orders)
    assert (game["Ada"].hp, "loses" in game.text()) == (6, False)
    assert duel(options={"alternate": True}).round(*KEEPERS, **orders)["Ada"].hp == 10


def test_a_damage_spell_kills_at_once():
    game = duel().round(*DELVERS, 10, Ada=cast("bolt", "Bo"), Bo=strike("Ada"))
    assert (game["Bo"].status, game.unasked) == ("dead", ["Bo"])


def test_sleep_outlasts_its_round_by_three():
    game = duel().round(*DELVERS, Ada=cast("sleep", "Bo"))
    for _ in range(3):
        assert game["Bo"].condition == "asleep"
        assert "Bo" not in game.round(*DELVERS).state.turn_order
    assert "Bo" in game.round(*DELVERS).state.turn_order


def test_a_wound_wakes_a_sleeper_who_acts_from_the_next_round():
    game = duel().round(*DELVERS, 15, 2, Ada=cast("sleep", "Bo"), Cyr=shoot("Bo"), Bo=strike("Ada"))
    assert (game["Bo"].is_fighting, game["Bo"].hp, game.unasked) == (True, 8, ["Bo"])


def test_a_controlled_figure_fights_for_the_caster_for_two_more_rounds():
    game = duel().round(*DELVERS, Ada=cast("control person", "Bo"))
    assert "cannot be made to" in game.preview("Bo", action="surrender").objections[0]
    game.round(*DELVERS, 13, 4, Bo=strike("Dov"))
    assert (game["Dov"].hp, game["Bo"].side) == (6, "Delvers")
    assert game.round(*DELVERS)["Bo"].side == "Keepers"


def test_control_ends_when_the_caster_falls():
    game = duel().round(*DELVERS, 20, 6, Ada=cast("control person", "Bo"), Dov=strike("Ada"))
    assert (game["Ada"].status, game["Bo"].side) == ("dead", "Keepers")


def test_a_friends_control_spell_frees_the_victim():
    game = Fight(
        fighter("Ada", 20, level=9, spells=SPELLS),
        fighter("Bo", 25),
        fighter("Dov", 30, level=9, spells=SPELLS),
    )
    game.round(*DELVERS, Ada=cast("control person", "Bo"), Dov=cast("control person", "Bo"))
    assert (game["Bo"].side, game["Bo"].enchantment) == ("Keepers", None)


@pytest.mark.parametrize("spell", ["control person", "sleep"])
def test_enchanting_the_last_enemy_wins(spell):
    game = Fight(fighter("Ada", 20, level=9, spells=SPELLS), fighter("Bo", 25))
    assert game.round(*DELVERS, Ada=cast(spell, "Bo")).state.ending.winner == "Delvers"


def test_a_group_adds_its_own_spell():
    doom = {"effect": "damage", "range": 30, "dice": 3, "sides": 4, "bonus": 1}
    caster = fighter("Ada", 20, level=9, spells=["Doom"])
    game = Fight(caster, fighter("Bo", 30), fighter("Dov", 31), rules={"spells": {"doom": doom}})
    assert "doom reaches 10.0 yd" in game.preview("Ada", **cast("doom", "Dov")).objections[0]
    assert game.round(*DELVERS, 7, Ada=cast("doom", "Bo"))["Bo"].hp == 2
