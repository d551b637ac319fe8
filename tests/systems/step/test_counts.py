from typing import get_args

import pytest

from tabletop.systems.step.rules.orders import Action, StepOrder
from tests.support import wall
from tests.systems.step.cast import (
    CRITICAL,
    HIT,
    MISS,
    Fight,
    attack,
    duel,
    hero,
    run_to,
    to,
    use,
)


def test_the_judge_calls_each_count_and_the_sides_take_turns_to_declare_first():
    game = Fight(hero("Ada", 5), hero("Bo", 10), hero("Cy", 15))
    assert (game.turn.title, game.state.turn_order) == ("Count 1", ("Ada", "Cy", "Bo"))
    game.phase()
    game.begin_phase()
    assert (game.turn.title, game.state.turn_order) == ("Count 2", ("Bo", "Ada", "Cy"))
    assert game.text() == "The judge calls “Step!”"


def test_there_are_eleven_general_actions():
    in_every_system = {"hold", "surrender", "free", "search", "improvise"}
    assert len(set(get_args(Action)) - {*in_every_system, *StepOrder.also_called}) == 11


def test_a_figure_has_one_step_and_one_action():
    game = duel(gap=2)
    game.refuses("may go 1.0 yd", Ada=attack(**to(11.1)))
    game.phase(HIT, Ada=attack(**to(11)))
    assert (game["Ada"].at, game["Bo"].hp) == ((11, 10), 7)


@pytest.mark.parametrize(("sheet", "steps"), [({}, 2), ({"move": 3}, 4)])
def test_running_adds_a_step(sheet, steps):
    game = duel(sheet, gap=20)
    game.refuses("may go", Ada=run_to(10.1 + steps))
    game.refuses("may go", Ada=to(10 + steps))
    game.phase(Ada=run_to(10 + steps))
    assert f"Ada runs {steps} steps." in game.text()


def test_nothing_happens_until_everyone_has_declared():
    game = duel(gap=5)
    game.give(Ada=to(11))
    assert (game["Ada"].at, game.turn.stage) == ((10, 10), "Move")


def test_two_figures_can_kill_each_other():
    game = duel({"hp": 3}, {"hp": 3})
    game.phase(HIT, HIT, Ada=attack(), Bo=attack("Ada"))
    assert (game["Ada"].status, game["Bo"].status, game.state.ending.winner) == (
        "dead",
        "dead",
        None,
    )


def test_a_wound_and_broken_armour_are_not_felt_until_the_next_count():
    ada, cy = hero("Ada", 10, weapon={"base": "heavy", "damage": 11}), hero("Cy", 12)
    game = Fight(ada, cy, hero("Bo", 11, armour="heavy"))
    game.phase(CRITICAL, 1, MISS, MISS, Ada=attack(), Cy=attack(), Bo=attack("Ada"))
    notes = [question.note for question in game.asked[2:]]
    assert notes == ["It succeeds on 35 or less.", "It succeeds on 50 or less."]
    assert (game["Bo"].hp, game["Bo"].armour_broken) == (1, True)


def test_healing_is_set_against_the_damage_of_the_same_count():
    draught = {"name": "Draught", "effect": "heal", "amount": 2}
    game = duel(bo={"hp_lost": 7, "items": [draught]})
    game.phase(HIT, Ada=attack(), Bo=use("item"))
    assert (game["Bo"].hp, game["Bo"].status) == (2, "up")


def test_an_attack_meets_a_target_who_comes_within_reach_and_not_one_who_leaves_it():
    game = duel(gap=3)
    game.phase(HIT, Ada=attack(), Bo=run_to(11))
    game = duel()
    game.phase(Ada=attack(), Bo=to(12))
    assert (
        game["Ada"].readied and "Ada’s attack comes to nothing. Bo is 2 steps away" in game.text()
    )


def test_a_pursuer_follows_into_the_place_that_is_left():
    game = duel()
    game.phase(HIT, Ada=attack(**to(11)), Bo=to(12))
    assert (game["Ada"].at, game["Bo"].at) == ((11, 10), (12, 10))


def test_figures_who_meet_head_on_stop_base_to_base():
    game = duel(gap=2)
    game.phase(Ada=to(11), Bo=to(11))
    assert game["Bo"].at[0] - game["Ada"].at[0] == pytest.approx(0.8, abs=1e-3)
    assert "Bo stops short" in game.text()


def test_a_low_wall_is_climbed_by_a_run():
    game = duel(gap=20, walls=[wall((10.45, 0), (10.45, 40), height="low")])
    game.refuses("may go 1.0", Ada=to(10.9))
    game.phase(Ada=run_to(10.9))
    assert game["Ada"].at == (10.9, 10)


def test_whoever_surrenders_is_spared_that_counts_blows():
    game = duel()
    game.phase(Ada=attack(), Bo={"action": "surrender"})
    assert (game["Bo"].hp, game.state.ending.winner) == (10, "Crew")


def test_an_objective_is_held_for_so_many_counts():
    zone = {"goal": "hold", "rounds": 2, "points": [[9, 9], [11, 9], [11, 11], [9, 11]]}
    game = duel(gap=9, objective=[zone])
    game.phase()
    assert not game.state.ending
    game.phase()
    assert game.state.ending.winner == "Crew"
