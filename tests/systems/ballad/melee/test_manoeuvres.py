import math

import pytest

from tabletop.session import queries
from tests.support import wall
from tests.systems.ballad.melee.fencing import (
    CAUTIOUS,
    DEFENSIVE,
    POOL,
    RED,
    also,
    block,
    bout,
    duel,
    fencer,
    flanked,
    flee,
    parry,
    red_on_red,
    sidestep,
    swing,
    thrust,
    void,
)

QUICK, RESIST = "Quick Defense", "resisting a steal"
SHIELD, TWO_SWORDS = {"shield": True}, {"second_weapon": "arming sword"}


@pytest.mark.parametrize(
    ("weapon", "swing_tn", "swings", "thrust_tn", "thrusts", "defence_tn"),
    [
        ("knife", 6, -1, 6, 0, 9),
        ("short sword", 7, 1, 7, 1, 7),
        ("mace", 7, 1, 7, -2, 7),
        ("arming sword", 7, 1, 7, 0, 7),
        ("spear", 7, 0, 7, 2, 7),
        ("fists", 6, -2, 6, -2, 8),
    ],
)
def test_each_weapon_has_its_tns_and_damage(
    weapon, swing_tn, swings, thrust_tn, thrusts, defence_tn
):
    for attack, tn, damage in ((swing, swing_tn, swings), (thrust, thrust_tn, thrusts)):
        game = duel({"melee_weapon": weapon, "strength": 7}, {"melee_weapon": weapon})
        game.exchange(5, 1, Ada=attack("Bo", 5, "left arm"), Bo=parry("Ada", 2))
        assert game.dice() == [("Ada", 5, tn), ("Bo", 2, defence_tn)]
        assert game.wounds == [("Bo", "left arm", 7 // 2 + damage + 4 - 4)]


@pytest.mark.parametrize(
    ("weapon", "attack", "level"),
    [
        ("arming sword", swing, 2 + 1 + 8 - 6 - 4),
        ("arming sword", thrust, 2 + 0 + 8 - 4 - 4),
        ("mace", swing, 2 + 1 + 8 - 3 - 4),
    ],
)
def test_mail_counts_for_more_against_a_cut_than_a_point_or_a_mace(weapon, attack, level):
    game = duel({"melee_weapon": weapon}, {"armour": "mail"}).exchange(8, Ada=attack("Bo", 8))
    assert game.wounds == [("Bo", "chest", level)]


def test_a_tie_does_not_wound_however_strong_the_arm():
    game = duel({"strength": 20}).exchange(3, 3, Ada=swing("Bo", 3), Bo=parry("Ada", 3))
    assert game.wounds == []


@pytest.mark.parametrize(("defence", "tn"), [(block, 6), (void, 8), (sidestep, 7), (flee, 5)])
def test_each_defence_has_its_tn(defence, tn):
    game = duel(bo=SHIELD).exchange(1, 1, Ada=swing("Bo", 3), Bo=defence("Ada", 4))
    assert game.dice() == [("Ada", 3, 7), ("Bo", 4, tn)]


@pytest.mark.parametrize(
    ("wanted", "why"),
    [
        (swing("Bo", POOL + 1), "takes 15 CP"),
        (swing("Bo", 0), "at least one die"),
        (swing("Bo", 3, "tail"), "not a hit location"),
        (swing("Zed", 3), "no opponent"),
        (block("Bo", 3), "takes a shield"),
        ([swing("Bo", 3), parry("Bo", 3)], "Only a shield"),
        ([swing("Bo", 3), void("Bo", 3)], "Only a shield"),
        ([swing("Bo", 3), swing("Bo", 3)], "weapon in each hand"),
        (sidestep("Dov", 3), "Partial Evasion"),
        ([sidestep("Bo", 3)] * 2, "Partial Evasion"),
        (flee("Bo", 7), "at most MOB"),
        ([flee("Bo", 3), parry("Dov", 3)], "joins with nothing"),
        (also(swing("Bo", 3), steal=True), "only without it"),
        (also(swing("Bo", 3), change_target="Bo"), "someone else who targets you"),
    ],
)
def test_a_declaration_that_breaks_a_rule_is_refused_with_the_reason(wanted, why):
    assert why in flanked().refusal("Ada", wanted)


@pytest.mark.parametrize("defence", [parry, block, void])
def test_one_kind_of_defence_may_meet_several_attackers(defence):
    game = flanked(SHIELD, leader="Bo")
    guards = [defence("Bo", 4), defence("Dov", 5)]
    game.exchange(3, 3, 3, 3, Bo=swing("Ada", 3), Dov=swing("Ada", 3), Ada=guards)
    assert [count for who, count, _ in game.dice() if who == "Ada"] == [4, 5]
    assert game.wounds == []


@pytest.mark.parametrize(("answer", "leaders", "paid"), [("yes", {"Bo"}, 2), ("no", set(), 0)])
def test_a_winning_partial_evasion_may_buy_initiative(answer, leaders, paid):
    game = duel().will("Bo", "paying for initiative", answer)
    game.exchange(1, 2, Ada=swing("Bo", 3), Bo=sidestep("Ada", 4))
    assert (game.leaders, game["Bo"].duel.pool) == (leaders, POOL - 4 - paid)


def test_initiative_cannot_be_bought_with_an_empty_pool():
    game = duel().exchange(1, 2, Ada=swing("Bo", 3), Bo=sidestep("Ada", POOL - 1))
    assert game.leaders == set()


@pytest.mark.parametrize(
    ("defence", "rolls", "leaders"),
    [
        (void, (1, 2), set()),
        (void, (1, 1), set()),
        (void, (1, 3), {"Ada"}),
        (parry, (1, 1), {"Ada"}),
    ],
)
def test_evading_ones_own_target_loses_initiative_unless_it_wins_by_enough(defence, rolls, leaders):
    game = duel().exchange(*rolls, Ada=defence("Bo", 4), Bo=swing("Ada", 4))
    assert game.leaders == leaders


def test_a_full_evasion_of_the_only_foe_steps_two_yards_out_of_the_bout():
    game = duel().will("Bo", "stepping out", "leave")
    start = game["Bo"].at
    game.exchange(1, 2, Ada=swing("Bo", 3), Bo=flee("Ada", 4))
    assert (game["Ada"].engaged, game["Bo"].engaged) == ((), ())
    assert (game["Ada"].duel.target, game["Bo"].duel.target) == (None, None)
    assert math.dist(game["Bo"].at, start) == pytest.approx(2)
    assert math.dist(game["Bo"].at, game["Ada"].at) > 3
    game.begin_phase()
    assert (game.turn.stage, game.declarer) == ("Declare", "Bo")


def test_breaking_away_does_not_pass_through_a_wall():
    game = duel({"at": (20, 20)}, {"at": (21, 20)}, walls=[wall((22, 10), (22, 30))])
    game.will("Bo", "stepping out", "leave").exchange(1, 2, Ada=swing("Bo", 3), Bo=flee("Ada", 4))
    assert game["Bo"].at[0] < 22 and game["Bo"].engaged == ()


@pytest.mark.parametrize(("successes", "foes"), [(1, ()), (0, ("Bo",))])
def test_an_unopposed_full_evasion_needs_one_success(successes, foes):
    game = duel().will("Ada", "stepping out", "leave").exchange(successes, Ada=flee("Bo", 2))
    assert (game["Ada"].engaged, game.leaders) == (foes, set())


def test_a_tied_full_evasion_does_not_get_away():
    game = duel().exchange(2, 2, Ada=swing("Bo", 3), Bo=flee("Ada", 4))
    assert (game.targets, game.leaders) == ({"Ada": "Bo", "Bo": "Ada"}, {"Ada"})


@pytest.mark.parametrize(
    ("against_dov", "targets", "paused"),
    [(2, {}, set()), (1, {"Ada": "Bo", "Bo": "Ada", "Dov": "Ada"}, {"Ada", "Bo"})],
)
def test_getting_away_takes_a_full_evasion_of_every_targeter(against_dov, targets, paused):
    game = flanked(leader="Bo").will("Ada", "stepping out", "leave")
    guards = [flee("Bo", 4), flee("Dov", 4)]
    game.exchange(1, 2, 1, against_dov, Bo=swing("Ada", 3), Dov=swing("Ada", 3), Ada=guards)
    assert (game.targets, game.paused) == (targets, paused)


def test_changing_target_costs_one_and_strikes_after_the_new_target_without_initiative():
    turn = also(swing("Dov", 4), change_target="Dov")
    assert flanked().price("Ada", turn) == 4 + 1
    game = flanked().exchange(1, 1, Dov=swing("Ada", 3), Ada=turn)
    assert game.strikers == ["Dov", "Ada"]
    assert (game.targets["Ada"], game.leaders) == ("Dov", {"Bo", "Dov"})


def test_a_defensive_fighter_cannot_be_turned_on():
    game = bout("Ada", "Bo", "Dov").round(Ada=(RED, "Bo"), Dov=DEFENSIVE)
    assert "Defensive" in game.refusal("Ada", also(swing("Dov", 3), change_target="Dov"))


def test_one_who_does_not_target_you_cannot_be_turned_on():
    game = bout("Ada", "Bo", "Cyr", "Dov").round(Ada=(RED, "Bo"), Cyr=(RED, "Dov"))
    assert "who targets you" in game.refusal("Ada", also(swing("Dov", 3), change_target="Dov"))


def steal(dice=4, **more):
    return also(swing("Ada", dice), steal=True, **more)


def test_a_steal_costs_the_foes_per_and_both_may_add_to_the_contest():
    game = duel({"per": 3}).will("Ada", RESIST, "4")
    game.exchange(3, 2, 1, 1, Ada=swing("Bo", 5), Bo=steal(speed=2))
    assert game.dice()[:2] == [("Bo", 8 + 2, 7), ("Ada", 9 + 4, 7)]
    assert (game["Ada"].duel.pool, game["Bo"].duel.pool) == (POOL - 5 - 4, POOL - 4 - 3 - 2)


@pytest.mark.parametrize(
    ("contest", "order"),
    [((3, 2), ["Bo", "Ada"]), ((2, 2), ["Ada", "Bo"]), ((1, 2), ["Ada", "Bo"])],
)
def test_the_winner_of_a_steal_strikes_first_and_leads_and_a_tie_fails(contest, order):
    game = duel().exchange(*contest, 1, 1, Ada=swing("Bo", 5), Bo=steal())
    assert (game.strikers, game.leaders) == (order, {order[0]})


@pytest.mark.parametrize(("blows", "leaders"), [((0, 1), {"Bo"}), ((0, 0), set())])
def test_a_stealer_needs_no_hit_to_keep_initiative_unless_nobody_scores(blows, leaders):
    assert duel().exchange(3, 2, *blows, Ada=swing("Bo", 5), Bo=steal()).leaders == leaders


def test_a_stealer_whose_blow_is_blocked_loses_initiative_again():
    game = duel(SHIELD).will("Ada", QUICK, "block 4")
    game.exchange(3, 2, 1, 2, 1, Ada=swing("Bo", 5), Bo=steal())
    assert (game.strikers, game.leaders) == (["Bo", "Ada"], {"Ada"})


def test_a_flanker_who_spends_everything_is_open_to_a_change_of_target_and_a_steal():
    game = flanked()
    counter = also(swing("Dov", 6), parry("Bo", 3), change_target="Dov", steal=True)
    game.exchange(3, 2, 6, 2, 2, Dov=swing("Ada", POOL), Ada=counter, Bo=swing("Ada", 4))
    assert game["Ada"].duel.pool == POOL - 6 - 3 - 1 - 4
    assert (game.strikers, game.wounds) == (["Ada", "Bo"], [("Dov", "chest", 5)])
    assert game.offered("Dov", QUICK) == game.offered("Dov", RESIST) == []


def test_a_flanker_who_keeps_a_reserve_answers_the_counter_attack_with_a_quick_defense():
    game = flanked().will("Dov", QUICK, "parry 5")
    counter = also(swing("Dov", 6), change_target="Dov", steal=True)
    game.exchange(3, 2, 2, 3, 1, Dov=swing("Ada", 4), Ada=counter)
    assert game["Dov"].duel.pool == POOL - 4 - 5 - 2
    assert game.leaders == {"Bo", "Dov"}


def test_a_quick_dual_wielder_fells_two_foes_before_either_strikes():
    game = flanked({"second_weapon": "knife", "school": 7})
    both = [swing("Bo", 6), thrust("Dov", 7)]
    assert game.price("Ada", both) == 6 + 7 + 1 + 1
    game = flanked({"second_weapon": "knife", "school": 7})
    game.exchange(6, 7, Dov=swing("Ada", 8), Ada=both, Bo=swing("Ada", 8))
    assert game.dice() == [("Ada", 6, 7), ("Ada", 7, 6)]
    assert game.wounds == [("Bo", "chest", 5), ("Dov", "chest", 5)]


def test_the_dual_wielders_flanker_may_make_a_quick_defense():
    game = flanked(TWO_SWORDS).will("Dov", QUICK, "parry 4")
    game.exchange(1, 4, 4, 1, Dov=swing("Ada", 3), Ada=[swing("Bo", 4), swing("Dov", 4)])
    assert [wound for wound in game.wounds if wound[0] == "Dov"] == []


def test_the_dual_wielders_flanker_may_set_a_block_blind_but_cannot_steal():
    game = flanked(TWO_SWORDS, dov=SHIELD)
    assert "only without it" in game.refusal("Dov", steal())
    guarded = [swing("Ada", 3), block("Ada", 5)]
    game.exchange(1, 4, 4, 1, Dov=guarded, Ada=[swing("Bo", 4), swing("Dov", 4)])
    assert game.dice()[1:3] == [("Ada", 4, 7), ("Dov", 5, 6)]
    assert game.offered("Dov", QUICK) == []


def test_the_second_blow_cannot_go_to_someone_who_is_busy_elsewhere():
    game = bout(fencer("Ada", **TWO_SWORDS), "Bo", "Cyr", "Dov")
    game.round(Ada=(RED, "Bo"), Cyr=(RED, "Dov"))
    assert "second blow" in game.refusal("Ada", [swing("Bo", 3), swing("Dov", 3)])


def test_the_two_blows_land_together_so_the_first_takes_no_dice_from_the_second_defence():
    game = duel(TWO_SWORDS)
    guards = [sidestep("Ada", 7), void("Ada", 7)]
    game.exchange(4, 1, 1, 1, Ada=[swing("Bo", 4), swing("Bo", 4)], Bo=guards)
    assert game.dice() == [("Ada", 4, 7), ("Bo", 7, 7), ("Ada", 4, 7), ("Bo", 7, 8)]


def test_a_double_attack_keeps_initiative_if_either_blow_tells():
    game = duel(TWO_SWORDS)
    game.exchange(1, 2, 2, Ada=[swing("Bo", 4), swing("Bo", 4)], Bo=parry("Ada", 4))
    assert game.leaders == {"Ada"}


@pytest.mark.parametrize(("answers", "asked"), [(["no"], 1), (["void 2", "no"], 2)])
def test_quick_defenses_meet_a_double_attacks_blows_in_order(answers, asked):
    game = duel(bo=TWO_SWORDS).will("Ada", QUICK, *answers)
    game.exchange(*[0] * (1 + asked), Bo=[swing("Ada", 3), swing("Ada", 3)])
    assert len(game.offered("Ada", QUICK)) == asked


@pytest.mark.parametrize("option", [False, True])
def test_an_option_keeps_the_aggressives_block_to_the_foe_it_strikes(option):
    game = bout(fencer("Ada", **SHIELD), "Bo", "Dov", options={"block_the_same_foe": option})
    game.round(Ada=(RED, "Bo"))
    wanted = [swing("Bo", 3), block("Dov", 4)]
    if option:
        assert "only the foe whom it strikes" in game.refusal("Ada", wanted)
    else:
        assert game.price("Ada", wanted) == 7
    assert game.price("Ada", [swing("Bo", 3), block("Bo", 4)]) == 7


def test_the_aggressive_cannot_block_without_striking():
    assert "Block and Strike" in red_on_red(bo=SHIELD).refusal("Bo", block("Ada", 4))


@pytest.mark.parametrize(("orientation", "times"), [(RED, 0), (CAUTIOUS, 1)])
def test_a_quick_defense_is_never_open_to_the_aggressive(orientation, times):
    game = bout(fencer("Ada", **TWO_SWORDS), "Bo", "Dov").round(Ada=(RED, "Bo"), Dov=orientation)
    game.exchange(1, 1, Ada=[swing("Bo", 2), swing("Dov", 2)])
    assert len(game.offered("Dov", QUICK)) == times


def test_there_is_no_quick_defense_against_a_blow_already_declared_or_without_initiative():
    game = flanked().exchange(1, 1, Dov=swing("Ada", 3), Ada=swing("Bo", 3))
    assert all(choice.topic != QUICK for choice in game.choices)


def test_a_quick_void_beside_a_blow_that_tells_does_not_cost_initiative():
    game = duel().will("Ada", QUICK, "void 3")
    assert game.exchange(1, 1, 1, Ada=swing("Bo", 3), Bo=swing("Ada", 3)).leaders == {"Ada"}


def test_the_shorter_weapon_pays_for_reach_until_it_lands_and_then_the_longer_until_it_does():
    game = duel({"melee_weapon": "short sword", "grit": 9}, {"melee_weapon": "spear", "grit": 9})

    def prices():
        ada = game.price("Ada", swing("Bo", 1)) - 1
        game.say("Ada")
        bo = game.price("Bo", swing("Ada", 1)) - 1
        game.journal.undo()
        return ada, bo

    assert prices() == (3, 0)
    game.exchange(1, 1, Ada=swing("Bo", 1), Bo=parry("Ada", 1))
    assert prices() == (3, 0)
    game.exchange(1, Ada=swing("Bo", 1)).round()
    assert game.wounds == [("Bo", "chest", 0)]
    assert prices() == (0, 3)
    game.exchange(1, 1, Ada=swing("Bo", 1), Bo=thrust("Ada", 1))
    assert prices() == (3, 0)


def test_a_scenario_can_change_a_cost():
    game = flanked(rules={"melee": {"change_target_cost": 3}})
    assert game.price("Ada", also(swing("Dov", 4), change_target="Dov")) == 7


def test_a_fighter_may_surrender_in_place_of_its_manoeuvres():
    game = duel().exchange(Ada=swing("Bo", 3), Bo=also(surrender=True))
    assert (game.wounds, queries.summary(game)["winner"]) == ([], "Crew")
