import pytest

from tabletop.errors import BadInput
from tests.systems.step.cast import (
    BOLT,
    CONCENTRATE,
    DODGE,
    HIT,
    MISS,
    PARRY,
    RESIST,
    SNARE,
    Fight,
    attack,
    duel,
    hero,
    run_to,
    to,
    use,
)

CAST = use("cast", "Bo")


def test_casting_1_casting_2_spell_takes_effect():
    game = duel({"spells": [BOLT | {"casting time": 3}]}, gap=5)
    for done in (1, 2):
        game.phase(Ada=CAST)
        assert game.system.presenter.card(game.state, "Ada").note == f"casting {done}/3"
        assert (game["Bo"].hp, game["Ada"].ep) == (10, 10)
    game.phase(HIT, Ada=CAST)
    assert (game["Bo"].hp, game["Ada"].ep, game["Ada"].progress) == (6, 8, None)


def test_another_action_loses_the_spell():
    game = duel({"spells": [BOLT | {"counts": 2}]}, gap=5)
    game.phase(Ada=CAST)
    game.phase(Ada=DODGE)
    assert "Ada breaks off Bolt" in game.text()
    game.phase(Ada=CAST)
    assert game["Ada"].progress.done == 1


def test_a_spell_whose_target_leaves_its_range_costs_nothing():
    game = duel({"spells": [BOLT]}, gap=9)
    game.phase(Ada=CAST, Bo=run_to(21))
    assert game["Ada"].ep == 10 and "Ada’s Bolt comes to nothing." in game.text()


def test_a_spell_must_be_paid_for():
    duel({"spells": [BOLT], "ep": 1}).refuses("costs 2 EP, and Ada has 1", Ada=CAST)


@pytest.mark.parametrize(
    ("spell", "action", "needed"),
    [
        ({}, {}, 75),
        ({"range": 1}, {}, 65),
        ({}, DODGE, 75),
        ({}, PARRY, 75),
        ({"save": "tough"}, RESIST, 74),
        ({"save": "quick"}, RESIST, 73),
        ({"save": "mind"}, RESIST, 72),
        ({"against": "defense"}, DODGE, 38),
        ({"against": "defense"}, RESIST, 40),
    ],
)
def test_magic_is_met_by_resistance_and_the_save_that_it_names(spell, action, needed):
    ada = {"spells": [BOLT | spell], "attack": 20, "accuracy": 30}
    game = duel(ada, {"resistance": 5, "defense": 40, "tough": 1, "quick": 2, "mind": 3})
    game.phase(MISS, Ada=CAST, Bo=action)
    assert game.needed == needed


def snared(**ada):
    game = duel({"spells": [SNARE], **ada}, {"mind": 25})
    game.phase(HIT, Ada=CAST)
    return game


def test_a_lasting_spell_runs_its_time_while_its_caster_concentrates():
    game = snared()
    for _ in range(3):
        game.refuses("held by Snare", Bo=attack("Ada"))
        game.refuses("cannot move", Bo=to(12))
        game.phase(Ada=CONCENTRATE)
    assert "Snare on Bo ends: its time is up." in game.text()
    game.refuses("no lasting spell", Ada=CONCENTRATE)
    game.phase(MISS, Bo=attack("Ada"))


def test_it_ends_without_concentration():
    game = snared()
    game.phase(Ada=DODGE)
    assert (game["Bo"].effects, game["Ada"].sustaining) == ((), None)


def test_it_ends_when_its_caster_dies():
    ada = hero("Ada", 10, spells=[SNARE], hp=3)
    game = Fight(ada, hero("Bo", 15), hero("Cy", 30), hero("Dov", 11))
    game.phase(HIT, HIT, Ada=CAST, Dov=attack("Ada"))
    assert game["Bo"].effects == ()


def test_resisting_makes_it_pass_its_check_again_against_the_save():
    game = snared()
    game.phase(25, Ada=CONCENTRATE, Bo=RESIST)
    assert game.needed == 25 and game["Bo"].effects
    game.phase(26, Ada=CONCENTRATE, Bo=RESIST)
    assert not game["Bo"].effects


def test_an_ability_takes_one_count_and_lasts_without_concentration():
    fury = {"name": "Fury", "effect": "boost", "score": "attack", "amount": 15, "range": 0}
    game = duel({"abilities": [fury | {"lasts": 2, "ep": 3}]})
    game.refuses("works on Ada alone", Ada=use("ability", "Bo"))
    game.phase(Ada=use("ability"))
    game.phase(Ada=use("ability"))
    game.phase(MISS, Ada=attack())
    assert (game.needed, game["Ada"].ep) == (65, 4)


def test_an_item_works_at_once_and_spends_a_charge():
    draught = {"name": "Draught", "effect": "heal", "amount": 4, "charges": 2}
    game = duel({"items": [draught], "hp_lost": 6})
    game.phase(Ada=use("item"))
    assert game["Ada"].hp == 8 and "leaving 1 charge." in game.text()
    game.phase(Ada=use("item"))
    assert (game["Ada"].hp, game["Ada"].readied) == (10, True)
    game.refuses("no charges left", Ada=use("item"))


def test_an_effect_that_is_left_to_the_judge_is_rolled_only_against_an_enemy():
    game = duel({"spells": [{"name": "Glamour"}]})
    game.phase(Ada=use("cast"))
    game.phase(HIT, Ada=CAST)
    assert "Glamour hits Bo." in game.text()


def test_two_entries_cannot_share_a_name():
    with pytest.raises(BadInput, match="more than one spell is called “Bolt”"):
        duel({"spells": [BOLT, BOLT | {"name": "bolt"}]})
