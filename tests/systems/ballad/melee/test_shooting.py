import icepool
import pytest

import tabletop
from tabletop.files.opening import open_match
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.melee.facts import SteppedOut
from tabletop.systems.ballad.rules.melee.state import Move
from tests.support import CASES, figure, scenario
from tests.systems.ballad.melee.fencing import duel, parry, red_on_red, swing

PISTOL, REVOLVER = {"weapon": "pistol"}, {"weapon": "revolver"}


def shot(against, dice, zone="chest"):
    return Move("melee shoot", against, dice, zone)


def test_a_shot_rolls_at_the_guns_tn_deals_its_damage_and_spends_a_round():
    game = duel(PISTOL).exchange(2, 1, Ada=shot("Bo", 4), Bo=parry("Ada", 3))
    assert game.dice() == [("Ada", 4, 6), ("Bo", 3, 7)]
    assert (game.wounds, game["Ada"].ammo) == ([("Bo", "chest", 6 + 1 - 4)], 7)
    assert "Ada fires the pistol, leaving 7 rounds.\nAda’s shot at Bo lands" in game.text()


def test_a_parried_shot_spends_its_round_and_one_never_fired_does_not():
    game = duel(PISTOL).exchange(1, 2, Ada=shot("Bo", 4), Bo=parry("Ada", 3))
    assert (game["Ada"].ammo, game.leaders) == (7, {"Bo"})
    game = red_on_red(bo=PISTOL).exchange(2, 0, 6, Ada=swing("Bo", 6), Bo=shot("Ada", 3))
    assert (game["Bo"].is_fighting, game["Bo"].ammo) == (False, 8)


@pytest.mark.parametrize(
    ("armour", "cut", "pierce", "blunt"), [("brigandine", 5, 6, 4), ("plate", 8, 7, 6)]
)
def test_the_heavy_armours_against_a_blade_a_bullet_and_a_mace(armour, cut, pierce, blunt):
    def level(ada, blow):
        return duel(ada, {"armour": armour, "tou": 1}).exchange(blow.dice, Ada=blow).wounds[0][2]

    assert level({}, swing("Bo", 7)) == 2 + 1 + 7 - cut - 1
    assert level(REVOLVER, shot("Bo", 2)) == 7 + 2 - (pierce - 1) - 1
    assert level({"melee_weapon": "mace"}, swing("Bo", 6)) == 2 + 1 + 6 - blunt - 1


@pytest.mark.parametrize(
    ("ada", "why"),
    [({}, "no gun"), ({"weapon": "rifle"}, "one-handed"), (PISTOL | {"ammo": 0}, "is empty")],
)
def test_it_takes_a_loaded_one_handed_gun(ada, why):
    assert why in duel(ada).refusal("Ada", shot("Bo", 3))


def test_it_is_no_part_of_a_double_attack():
    game = duel(PISTOL | {"second_weapon": "knife"})
    assert "no part of a Double" in game.refusal("Ada", [shot("Bo", 3), swing("Bo", 3)])


def test_it_costs_what_the_table_says_and_pays_for_reach_as_a_fist_does():
    fists = {"melee_weapon": "fists"}
    assert duel(PISTOL, fists).price("Ada", shot("Bo", 3)) == 3
    assert duel(PISTOL).price("Ada", shot("Bo", 3)) == 3 + (4 - 1)
    dear = duel(PISTOL, fists, rules={"melee": {"melee_shoot_cost": 2}})
    assert dear.price("Ada", shot("Bo", 3)) == 3 + 2


def test_the_command_line_gives_the_odds_of_the_shot_that_a_doctrine_would_fire():
    found = tabletop.odds(tabletop.load(CASES / "endless-fist-fight.toml"), "Ada", "Bo")
    ours, theirs = (each["value"] for each in found["modifiers"])
    margin = ours @ (icepool.d10 >= 6) - theirs @ (icepool.d10 >= 8)
    assert found["hit"] == pytest.approx((margin >= 1).probability(True))
    assert found["wounds"]["3"] == pytest.approx(margin.probability(1))


def test_nine_in_ten_fights_between_pistols_end():
    games = [open_match(str(CASES / "endless-fist-fight.toml"), seed) for seed in range(10)]
    for game in games:
        game.play(12, True)
    assert sum(game.state.ending is not None for game in games) >= 9


@pytest.mark.parametrize("arms", [{"weapon": "rifle"}, PISTOL | {"ammo": 0}])
def test_a_doctrine_breaks_off_a_fist_fight_to_use_its_gun(arms):
    figures = figure("Ada", (10, 10), engaged=["Bo"], **arms), figure("Bo", (11, 10), **arms)
    game = Match(scenario(*({**each, "adr": 4} for each in figures)), seed=1)
    game.play(30, True)
    assert any(isinstance(told.fact, SteppedOut) for told in game.log.entries())
    assert game.state.ending
