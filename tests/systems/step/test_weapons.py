import pytest

from tabletop.errors import BadInput
from tests.support import wall
from tests.systems.step.cast import (
    DODGE,
    HIT,
    MISS,
    PARRY,
    READY,
    attack,
    duel,
    run_to,
    to,
)

STURDY = {"hp": 100}


def test_ready_attack_ready_attack():
    game = duel({"readied": False}, STURDY)
    for _ in range(2):
        game.refuses("must be readied", Ada=attack())
        game.phase(Ada=READY)
        game.phase(HIT, Ada=attack())
    assert game["Bo"].hp == 94


@pytest.mark.parametrize("weapon", ["medium", "heavy"])
def test_parry_parry_parry_ready_attack(weapon):
    game = duel({"weapon": weapon}, STURDY)
    for _ in range(3):
        game.phase(Ada=PARRY)
        game.refuses("must be readied", Ada=attack())
    game.phase(Ada=READY)
    game.phase(HIT, Ada=attack())
    assert game["Bo"].hp < 100


def test_attack_parry_attack_parry_with_a_light_weapon():
    game = duel({"weapon": "light"})
    for _ in range(2):
        game.phase(MISS, Ada=attack())
        assert not game["Ada"].readied
        game.phase(Ada=PARRY)
        assert "Ada’s parry readies the light weapon." in game.text()


def test_drawing_a_weapon_readies_it():
    game = duel({"weapon": "bow", "readied": False, "spare_weapons": ["heavy axe"]})
    game.phase(Ada={"action": "ready", "weapon": "Heavy Axe"})
    assert "Ada draws the heavy axe." in game.text()
    game.phase(HIT, Ada=attack())
    assert game["Bo"].hp == 5


@pytest.mark.parametrize(
    ("weapon", "shield", "action", "needed"),
    [
        ("medium", False, {}, 55),
        ("medium", False, PARRY, 35),
        ("medium", False, DODGE, 48),
        ("bow", False, {}, 65),
        ("bow", False, PARRY, 65),
        ("bow", True, PARRY, 45),
        ("bow", False, DODGE, 58),
    ],
)
def test_scores_and_saves(weapon, shield, action, needed):
    ada = {"weapon": weapon, "attack": 20, "accuracy": 30}
    bo = {"defense": 15, "resistance": 99, "tough": 20, "quick": 7, "shield": shield}
    game = duel(ada, bo | {"readied": False}, gap=1 if weapon == "medium" else 4)
    game.phase(MISS, Ada=attack(), Bo=action)
    assert game.needed == needed


def test_a_parry_needs_something_to_parry_with():
    duel({"weapon": "none"}).refuses("Dodge instead", Ada=PARRY)
    game = duel({"weapon": "none", "items": [{"name": "Stool"}]})
    game.phase(MISS, Ada=PARRY, Bo=attack("Ada"))
    assert game.needed == 40


@pytest.mark.parametrize(
    ("weapon", "damage"),
    [
        *[(name, 1) for name in ("light", "staff", "dagger", "short sword")],
        *[(name, 3) for name in ("medium", "broadsword", "mace", "spear")],
        *[(name, 5) for name in ("heavy", "two-handed sword", "heavy axe", "polearm")],
    ],
)
def test_melee_damage(weapon, damage):
    game = duel({"weapon": weapon})
    game.phase(HIT, Ada=attack())
    assert game["Bo"].hp == 10 - damage


@pytest.mark.parametrize(
    ("weapon", "damage", "steps"),
    [
        ("thrown dagger", 1, 5),
        ("blowgun", 1, 5),
        ("sling", 1, 10),
        ("bow", 3, 10),
        ({"base": "medium", "range": "long"}, 3, 15),
        ({"base": "heavy", "range": "short"}, 5, 5),
        ("longbow", 5, 15),
        ("heavy crossbow", 5, 15),
        ({"base": "siege", "damage": 80, "range": 40}, 80, 40),
    ],
)
def test_ranged_damage_and_range(weapon, damage, steps):
    game = duel({"weapon": weapon}, STURDY, gap=steps)
    game.phase(HIT, Ada=attack())
    assert game["Bo"].hp == 100 - damage
    game = duel({"weapon": weapon}, gap=steps + 0.1)
    game.phase(Ada=attack())
    assert f"has a range of {steps}." in game.text()


def test_a_light_ranged_weapon_is_never_of_long_range():
    with pytest.raises(BadInput, match="short or a medium range"):
        duel({"weapon": {"base": "sling", "range": "long"}})
    with pytest.raises(BadInput, match="short or a medium range"):
        duel(rules={"ranged_weapons": {"sling": {"range": "long"}}})


def test_a_ranged_target_is_over_a_step_away():
    game = duel({"weapon": "bow"})
    game.phase(Ada=attack())
    assert "a ranged weapon needs over 1." in game.text()
    game.phase(HIT, Ada=attack(**to(9.9)))
    assert game["Bo"].hp == 7


def test_a_target_who_ends_behind_a_wall_is_safe():
    game = duel({"weapon": "bow"}, gap=8, walls=[wall((17, 10.6), (17, 20))])
    game.phase(Ada=attack(), Bo=run_to(18, 12))
    assert "Ada cannot see Bo." in game.text()


def test_a_called_shot_costs_4_ep_hit_or_miss():
    game = duel({"ep": 7})
    game.phase(MISS, Ada=attack(call="Blind"))
    assert (game["Ada"].ep, game.needed, game["Bo"].effects) == (3, 50, ())
    game.phase(Ada=READY)
    game.refuses("costs 4 EP, and Ada has 3", Ada=attack(call="blind"))


def test_a_blinded_figure_is_weakened_for_three_counts():
    game = duel(STURDY, {"weapon": "light"})
    game.phase(HIT, MISS, Ada=attack(call="blind"), Bo=attack("Ada"))
    needed = [game.needed]
    for _ in range(2):
        game.phase(Bo=READY)
        game.phase(MISS, Bo=attack("Ada"))
        needed.append(game.needed)
    assert needed == [50, 30, 50]


def test_a_called_shot_at_a_thing_is_paid_for_and_left_to_the_judge():
    game = duel(gap=9)
    game.refuses("Click an enemy", Ada=attack(None, call="trip"))
    game.phase(Ada=attack(None, call="other"))
    assert (game["Ada"].ep, game["Ada"].readied) == (6, False)
    assert "The judge decides Ada’s feat." in game.text()


def test_any_other_feat_is_left_to_the_judge():
    game = duel()
    game.phase(HIT, Ada=attack(call="other"))
    assert "as the judge describes" in game.text()


@pytest.mark.parametrize(
    ("gap", "order", "ep"), [(1, {}, 10), (1.5, {}, 6), (1.2, {"call": "trip"}, 6)]
)
def test_overreaching_is_one_called_shot(gap, order, ep):
    game = duel(gap=gap)
    game.phase(HIT, Ada=attack(**order))
    assert (game["Ada"].ep, game["Bo"].hp) == (ep, 7)


@pytest.mark.parametrize(
    ("gap", "sheet", "order"),
    [(1.51, {}, {}), (1.2, {"ep": 3}, {}), (1.2, {}, {"overreach": False})],
)
def test_an_overreach_that_is_too_far_too_dear_or_unwanted_is_not_made(gap, sheet, order):
    game = duel(sheet, gap=gap)
    game.phase(Ada=attack(**order))
    assert game["Ada"].readied and game["Ada"].ep == sheet.get("ep", 10)


def test_a_firearms_risk_grows_by_a_tenth_and_it_explodes_on_its_wielder():
    game = duel({"weapon": {"base": "firearm", "damage": 7}, "armour": "heavy"}, STURDY, gap=5)
    for just_safe in (11, 21):
        game.phase(just_safe, HIT, Ada=attack())
        game.phase(Ada=READY)
    game.phase(30, Ada=attack())
    assert (game["Ada"].hp, game["Bo"].hp) == (3, 86)
    game.refuses("no weapon to ready", Ada=READY)


def test_a_high_quality_firearm_never_explodes():
    game = duel({"weapon": {"base": "firearm", "damage": 7, "high_quality": True}}, gap=5)
    game.phase(HIT, Ada=attack())
    assert (len(game.asked), game["Bo"].hp) == (1, 3)
