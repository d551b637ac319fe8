from dataclasses import replace

import pytest

from tabletop.systems.ballad.interface.melee.presenter import ladder
from tests.systems.ballad.melee.fencing import (
    CAUTIOUS,
    DEFENSIVE,
    POOL,
    RED,
    Fight,
    also,
    block,
    bout,
    duel,
    engaged,
    fencer,
    flanked,
    flee,
    parry,
    red_on_red,
    swing,
    thrust,
    void,
)

SEIZE = "seizing initiative"
SHIELD = {"shield": True}


def test_a_one_way_target_gives_initiative_though_the_defensive_cannot_use_it():
    game = bout("Ada", "Bo", "Dov").round(Ada=(RED, "Bo"), Dov=DEFENSIVE)
    assert game.leaders == {"Ada", "Dov"}
    assert "only defends" in game.refusal("Dov", swing("Ada", 3))


def test_a_one_way_attacker_keeps_initiative_when_parried():
    game = flanked().exchange(0, 3, Dov=swing("Ada", 3), Ada=parry("Dov", 3))
    assert "Dov" in game.leaders


def test_a_failed_evasion_of_a_one_way_target_keeps_initiative():
    assert "Dov" in flanked().exchange(0, Dov=flee("Ada", 3)).leaders


@pytest.mark.parametrize(
    ("ada", "bo", "leaders"),
    [
        (RED, CAUTIOUS, {"Ada"}),
        (CAUTIOUS, RED, {"Bo"}),
        (DEFENSIVE, RED, {"Bo"}),
        (DEFENSIVE, CAUTIOUS, {"Bo"}),
        (CAUTIOUS, DEFENSIVE, {"Ada"}),
        (RED, RED, {"Ada", "Bo"}),
        (DEFENSIVE, DEFENSIVE, set()),
    ],
)
def test_between_mutual_targets_the_bolder_orientation_has_initiative(ada, bo, leaders):
    assert bout("Ada", "Bo").round(Ada=ada, Bo=bo).leaders == leaders


@pytest.mark.parametrize(
    ("ada", "leaders"), [(RED, {"Ada"}), (CAUTIOUS, {"Ada"}), (DEFENSIVE, set())]
)
def test_any_orientation_but_defensive_beats_none(ada, leaders):
    game = Fight(fencer("Ada", engaged=["Bo"]), fencer("Bo"), fencer("Dov", (25, 20), adr=10))
    game.give(Dov={"action": "engage", "target": "Ada"})
    game.go_on(1, 0).exchange(6, Ada=swing("Bo", 6))
    assert game.round(Ada=ada, Dov="none").leaders == leaders
    assert game.targets == {"Ada": "Dov", "Dov": "Ada"}


@pytest.mark.parametrize(("rolls", "leader"), [((2, 1), "Ada"), ((1, 2), "Bo"), ((2, 2), "Ada")])
def test_two_cautious_fighters_contest_reflex_and_a_tie_goes_to_the_quicker(rolls, leader):
    game = bout("Ada", "Bo").round(*rolls)
    assert (game.dice(), game.leaders) == ([("Ada", 9, 7), ("Bo", 8, 7)], {leader})


def test_red_against_red_is_a_race_of_reflex_and_speed_at_each_ones_attack_tn():
    game = red_on_red(bo={"melee_weapon": "knife"})
    game.exchange(2, 3, 5, Bo=also(thrust("Ada", 5, "head"), speed=3), Ada=swing("Bo", 5))
    assert game.dice() == [("Ada", 9, 7), ("Bo", 8 + 3, 6), ("Bo", 5, 6)]
    assert game.wounds == [("Ada", "head", 3)]


def test_the_loser_of_the_race_strikes_second_and_loses_initiative():
    game = red_on_red().exchange(1, 2, 1, 1, Bo=swing("Ada", 4), Ada=swing("Bo", 4))
    assert (game.strikers, game.leaders) == (["Bo", "Ada"], {"Bo"})


def test_a_tied_race_goes_to_the_higher_reflex():
    game = red_on_red().exchange(2, 2, 6, Bo=swing("Ada", 6), Ada=swing("Bo", 6))
    assert (game.strikers, game["Ada"].status, game["Bo"].status) == (["Ada"], "up", "dead")


def test_a_tied_race_between_equals_can_kill_both():
    game = red_on_red(bo={"adr": 9}).exchange(2, 2, 6, 6, Bo=swing("Ada", 6), Ada=swing("Bo", 6))
    assert (game["Ada"].status, game["Bo"].status) == ("dead", "dead")


def test_in_red_against_red_the_slower_sets_its_block_blind_and_nobody_defends_late():
    game = red_on_red(bo=SHIELD)
    assert game.declarer == "Bo"
    game.exchange(2, 1, 2, 3, 1, Bo=[swing("Ada", 4), block("Ada", 5)], Ada=swing("Bo", 6))
    assert game.dice()[2:] == [("Ada", 6, 7), ("Bo", 5, 6), ("Bo", 4, 7)]
    assert game.leaders == {"Bo"}
    assert all(choice.topic != "Quick Defense" for choice in game.choices)


def test_speed_is_refused_where_there_is_no_race():
    assert "Speed" in duel().refusal("Ada", also(swing("Bo", 3), speed=1))


@pytest.mark.parametrize(("rolls", "first"), [((1, 2), "Ada"), ((2, 1), "Bo")])
def test_an_option_makes_the_loser_of_a_reflex_contest_declare_first(rolls, first):
    assert red_on_red(rolls=rolls, options={"contest_to_declare": True}).declarer == first


@pytest.mark.parametrize(
    ("defence", "rolls", "leaders"),
    [
        (parry, (2, 1), {"Ada"}),
        (parry, (1, 1), {"Ada"}),
        (parry, (0, 0), set()),
        (parry, (1, 2), {"Bo"}),
        (block, (0, 1), {"Bo"}),
        (void, (1, 2), set()),
        (void, (1, 3), {"Bo"}),
    ],
)
def test_initiative_after_a_blow_and_a_defence(defence, rolls, leaders):
    game = duel(bo=SHIELD).exchange(*rolls, Ada=swing("Bo", 4), Bo=defence("Ada", 4))
    assert game.leaders == leaders
    assert game.paused == (set() if leaders else {"Ada", "Bo"})


def test_when_neither_attacks_neither_has_initiative():
    assert duel().exchange().leaders == set()


def test_two_who_block_each_others_blows_are_both_left_without_initiative():
    game = duel(SHIELD, SHIELD)
    ada, bo = ([swing(foe, 3), block(foe, 3)] for foe in ("Bo", "Ada"))
    assert game.exchange(1, 2, 1, 2, Ada=ada, Bo=bo).leaders == set()


@pytest.mark.parametrize(("ada", "leaders"), [(1, {"Ada"}), (0, set())])
def test_a_hit_made_without_initiative_does_not_gain_it(ada, leaders):
    game = duel().exchange(ada, 2, Ada=swing("Bo", 4), Bo=swing("Ada", 4))
    assert (game.wounds[-1], game.leaders) == (("Ada", "chest", 1), leaders)


def beats_dov(game, bo=(1, 2)):
    """Bo strikes and then Dov, and Ada parries both."""
    guards = [parry("Bo", 3), parry("Dov", 3)]
    return game.exchange(*bo, 1, 2, Bo=swing("Ada", 3), Dov=swing("Ada", 3), Ada=guards)


def test_a_beaten_flanker_may_be_turned_on_for_free_and_the_old_target_leads_again():
    game = beats_dov(flanked(leader="Bo").will("Ada", SEIZE, "Dov"))
    assert (game.targets["Ada"], game.leaders) == ("Dov", {"Ada", "Bo"})
    assert game["Ada"].duel.pool == POOL - 6


def test_seizing_may_be_declined_and_is_not_offered_again():
    game = beats_dov(flanked(leader="Bo"))
    assert (game.targets["Ada"], game.leaders) == ("Bo", {"Ada", "Dov"})
    game.exchange(1, Ada=swing("Bo", 1)).round()
    assert game.offered("Ada", SEIZE) == [["", "Dov"]]


def test_seizing_ends_the_old_targets_pause():
    game = beats_dov(flanked(leader="Bo").will("Ada", SEIZE, "Dov"), bo=(0, 0))
    assert (game.leaders, game.paused) == ({"Ada", "Bo"}, set())
    assert game.price("Bo", swing("Ada", 2)) == 2


def test_an_initiative_made_seizable_in_the_second_exchange_waits_for_the_next_round():
    game = flanked(leader="Bo").exchange(1, Bo=swing("Ada", 1))
    beats_dov(game).will("Ada", SEIZE, "Dov").round()
    assert (game.targets["Ada"], game.leaders) == ("Dov", {"Ada", "Bo"})


def test_a_defence_that_gains_no_initiative_makes_none_seizable():
    game = flanked().exchange(1, 2, Dov=swing("Ada", 3), Ada=void("Dov", 3))
    assert game.offered("Ada", SEIZE) == []


def two_pairs(**more):
    """Bo leads Ada, and Cyr leads Dov."""
    game = bout("Ada", "Bo", "Cyr", "Dov", **more)
    return game.round(Bo=(RED, "Ada"), Cyr=(RED, "Dov"))


def test_leaders_declare_from_the_slowest_and_then_the_rest_and_each_group_resolves_in_reverse():
    blows = {"Ada": "Bo", "Bo": "Ada", "Cyr": "Dov", "Dov": "Cyr"}
    game = two_pairs().exchange(1, 1, 1, 1, **{n: swing(foe, 2) for n, foe in blows.items()})
    assert game.exchanges[0]["declared"] == ["Cyr", "Bo", "Dov", "Ada"]
    assert game.strikers == ["Bo", "Cyr", "Ada", "Dov"]


def test_equal_reflexes_declare_in_the_reverse_of_their_roll_off():
    game = red_on_red(bo={"adr": 9})
    assert game["Ada"].tiebreak != game["Bo"].tiebreak
    assert game.declarer == min(("Ada", "Bo"), key=lambda name: game[name].tiebreak)


@pytest.mark.parametrize("option", ["whole", "groups"])
def test_the_ladder_shows_the_order_of_declaring(option):
    assert ladder(two_pairs(options={"ladder": option}).state) == ("Cyr", "Bo", "Dov", "Ada")


@pytest.mark.parametrize(("option", "differs"), [("whole", True), ("groups", False)])
def test_a_ladder_in_groups_does_not_give_away_a_roll_off(option, differs):
    figures = engaged(fencer("Ada", adr=2), fencer("Bo", adr=5), fencer("Dov", adr=5))
    game = Fight(*figures, options={"ladder": option}).round(Ada=RED, Bo=RED, Dov=RED)
    now = game.state.melee
    swapped = replace(game.state, melee=replace(now, ladder=(now.ladder[0], *now.ladder[:0:-1])))
    assert (ladder(game.state) != ladder(swapped)) == differs


def test_a_hidden_ladder_does_not_give_away_who_declares_later():
    shown = ladder(two_pairs(options={"ladder": "hidden"}).state)
    assert shown[0] == "Cyr" and list(shown[1:]) == sorted(shown[1:])
