import pytest

from tabletop.errors import Refused
from tests.support import submit
from tests.systems.step.cast import DODGE, HIT, MISS, Fight, attack, duel, hero, use

RECALL = {"name": "Recall", "effect": "revive"}


@pytest.mark.parametrize(("lost", "needed"), [(89, 70), (90, 30), (99, 30)])
def test_losing_nine_tenths_gives_minus_40(lost, needed):
    game = duel({"attack": 30, "hp": 100, "hp_lost": lost})
    game.phase(MISS, Ada=attack())
    assert game.needed == needed


@pytest.mark.parametrize(("quick", "needed"), [(55, 35), (25, 50)])
def test_a_wound_comes_off_a_dodge_but_never_makes_it_worse_than_none(quick, needed):
    game = duel(bo={"quick": quick, "hp_lost": 9})
    game.phase(MISS, Ada=attack(), Bo=DODGE)
    assert game.needed == needed


def test_the_log_and_the_miniature_tell_of_the_wound():
    game = duel(bo={"hp_lost": 6})
    game.phase(HIT, Ada=attack())
    assert "Bo has 1 of 10 HP and is wounded: −40 on all actions." in game.text()
    assert game.system.presenter.card(game.state, "Bo").note == "ready, wounded"


def test_at_no_hp_a_figure_dies_and_revival_gives_1_hp_and_half_its_ep():
    bo, dov = hero("Bo", 11, hp=3, ep=11), hero("Dov", 12, spells=[RECALL])
    game = Fight(hero("Ada", 10), bo, dov)
    game.refuses("Bo is not dead", Dov=use("cast", "Bo"))
    game.phase(HIT, MISS, Ada=attack(), Bo=attack("Ada", call="trip"))
    assert (game["Bo"].status, game["Bo"].ep) == ("dead", 7)
    game.phase(Dov=use("cast", "Bo"))
    assert (game["Bo"].status, game["Bo"].hp, game["Bo"].ep) == ("up", 1, 3)
    game.begin_phase()
    assert "Bo" in game.state.turn_order


def with_a_body(hours):
    return Fight(hero("Ada", 10, spells=[RECALL]), hero("Cy", 11, hours_dead=hours), hero("Bo", 30))


def test_revival_is_for_those_dead_less_than_a_day():
    with_a_body(24).refuses("dead for 24 hours or more", Ada=use("cast", "Cy"))
    game = with_a_body(23)
    game.phase(Ada=use("cast", "Cy"))
    assert game["Cy"].is_fighting


def offer(game, name, label):
    offers = game.system.rulings.commands(game.state, name, game[name].at)
    return next(each for each in offers if each.label.startswith(label))


def test_the_judge_revives_by_the_same_rule():
    assert "24 hours" in offer(with_a_body(30), "Cy", "Revive").objection
    game = with_a_body(0)
    game.do(offer(game, "Cy", "Revive").run)
    assert (game["Cy"].hp, game["Cy"].ep) == (1, 5)


def test_the_judges_edits_keep_hp_and_life_together():
    game = with_a_body(0)
    with pytest.raises(Refused, match="at least 1 HP"):
        submit(game, offer(game, "Cy", "Edit"), condition="up")
    submit(game, offer(game, "Ada", "Edit"), hp=0)
    assert game["Ada"].status == "dead"


def test_the_judges_effect_is_felt_at_once_and_can_be_lifted():
    game = duel()
    submit(game, offer(game, "Ada", "Put an effect"), name="Mud", amount=15)
    game.phase(MISS, Ada=attack())
    assert game.needed == 35
    game.do(offer(game, "Ada", "Lift Mud").run)
    assert not game["Ada"].effects


def test_a_figure_that_the_judge_moves_after_it_declares_still_goes_only_a_step():
    game = duel(gap=5)
    game.give(Ada={"path": [[11, 10]]})
    game.do(lambda referee: game.system.rulings.relocate(referee, "Ada", (3, 10)))
    game.resolve()
    assert game["Ada"].at == (4, 10)


def test_a_hold_by_the_judge_stops_an_order_that_is_already_declared():
    game = duel()
    game.give(Ada=attack(path=[[10, 10.3]]))
    submit(game, offer(game, "Ada", "Put an effect"), name="Net", kind="hold")
    game.resolve()
    assert (game["Ada"].at, game["Bo"].hp) == ((10, 10), 10)


def test_the_judge_breaks_and_repairs_armour():
    game = duel({"armour": "heavy"})
    submit(game, offer(game, "Ada", "Edit"), armour_broken=True)
    assert game.state.armour(game["Ada"]) is None
    game.do(offer(game, "Ada", "Repair").run)
    assert game.state.armour(game["Ada"]).soak == 2


def test_one_whom_the_judge_kills_has_been_dead_since_that_count():
    game = duel()
    submit(game, offer(game, "Ada", "Edit"), hp=0)
    assert (game["Ada"].died_in, game["Ada"].readied) == (game.state.phase, False)
