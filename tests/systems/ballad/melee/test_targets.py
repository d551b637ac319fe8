import pytest

from tabletop.systems.ballad.rules.melee.facts import Oriented, Targeted
from tests.systems.ballad.melee.fencing import (
    CAUTIOUS,
    DEFENSIVE,
    POOL,
    RED,
    Fight,
    bout,
    duel,
    fencer,
    flanked,
    parry,
    swing,
    void,
)

NEEDLE = "Threading the Needle"


def choosers(game):
    return [fact.who for fact in game.facts(Targeted)]


def joined_by_dov():
    """Ada leads Bo at the end of phase 1, in which Dov has engaged her."""
    game = Fight(fencer("Ada", engaged=["Bo"]), fencer("Bo"), fencer("Dov", (25, 20), adr=10))
    game.give(Dov={"action": "engage", "target": "Ada"})
    game.go_on(1, 0)
    return game.exchange(1, Ada=swing("Bo", 1)).exchange(1, Ada=swing("Bo", 1))


def test_all_who_start_engaged_pick_an_orientation_and_are_shown_at_once():
    game = bout("Ada", "Bo").round(Ada=RED, Bo=DEFENSIVE)
    assert game.offered("Ada", "orientation") == [[RED, CAUTIOUS, DEFENSIVE]]
    [shown] = game.facts(Oriented)
    assert {n: d.orientation for n, d in shown.duels.items()} == {"Ada": RED, "Bo": DEFENSIVE}


def test_the_aggressive_only_attack_and_the_defensive_only_defend():
    game = bout("Ada", "Bo").round(Ada=RED, Bo=DEFENSIVE)
    assert "Aggressive" in game.refusal("Ada", parry("Bo", 3))
    assert "only defends" in game.refusal("Bo", swing("Ada", 3))


def test_the_cautious_may_attack_or_defend():
    game = duel()
    assert game.price("Ada", swing("Bo", 3)) == game.price("Ada", parry("Bo", 3)) == 3


def test_an_orientation_lasts_one_exchange():
    game = bout("Ada", "Bo").round(Ada=RED, Bo=DEFENSIVE)
    game.exchange(1, 1, Ada=swing("Bo", 3), Bo=parry("Ada", 3))
    assert game.price("Ada", parry("Bo", 3)) == game.price("Bo", swing("Ada", 3)) == 3


def test_only_a_latecomer_orients_in_a_running_fight_and_it_may_have_none():
    game = joined_by_dov().round(Dov="none")
    assert game.offered("Dov", "orientation") == [[RED, CAUTIOUS, DEFENSIVE, "none"]]
    assert len(game.offered("Ada", "orientation")) == 1
    assert game.targets == {"Ada": "Bo", "Bo": "Ada"}


def test_a_latecomer_with_an_orientation_takes_a_target_and_has_initiative():
    game = joined_by_dov().round(Dov=CAUTIOUS)
    assert (game.targets["Dov"], game.leaders) == ("Ada", {"Ada", "Dov"})


def test_an_option_leaves_only_red_and_white():
    game = bout("Ada", "Bo", options={"red_and_white": True}).round(Bo=RED)
    assert [option.label for option in game.choices[0].options] == ["Red", "White"]
    assert "Ada White and Bo Red" in game.text()
    assert game.leaders == {"Bo"}


def test_a_fighter_attacks_only_its_target():
    assert "only its target" in flanked().refusal("Ada", swing("Dov", 3))


def test_a_fourth_attacker_finds_no_target_and_cannot_attack():
    game = bout("Ada", "Bo", "Dov", "Fay", "Hal").round(Bo=RED, Dov=RED, Fay=RED, Hal=RED)
    assert game.targets == {"Bo": "Ada", "Dov": "Ada", "Fay": "Ada", "Ada": "Bo"}
    assert "Without a target" in game.refusal("Hal", swing("Ada", 3))


def test_the_limit_on_targeters_stops_a_cautious_fighter_from_targeting_back():
    game = bout("Ada", "Bo", "Dov", "Fay", "Hal")
    game.round(Bo=RED, Dov=RED, Fay=RED, Ada=(DEFENSIVE, "Hal"))
    assert game.targets == {"Bo": "Ada", "Dov": "Ada", "Fay": "Ada", "Ada": "Hal"}
    assert game.price("Hal", parry("Ada", 2)) == 2
    assert "Without a target" in game.refusal("Hal", swing("Ada", 2))


def test_targets_are_chosen_by_orientation_and_then_from_the_highest_reflex():
    game = bout("Ada", "Bo", "Cyr", "Dov", "Eli", "Fay")
    game.round(
        Ada=DEFENSIVE,
        Bo=(DEFENSIVE, "Cyr"),
        Cyr=(CAUTIOUS, "Bo"),
        Dov=(CAUTIOUS, "Ada"),
        Eli=(RED, "Bo"),
        Fay=(RED, "Ada"),
    )
    assert choosers(game) == ["Eli", "Fay", "Cyr", "Dov", "Ada", "Bo"]


def test_a_cautious_fighter_targets_back_the_first_who_targets_it():
    game = bout("Ada", "Bo", "Dov").round(Ada=(CAUTIOUS, "Dov"), Bo=RED, Dov=RED)
    assert game.targets["Ada"] == "Bo"
    assert game.offered("Ada", "target") == []


def test_without_an_orientation_only_ones_targeters_may_be_chosen():
    game = bout("Ada", "Bo", "Cyr", "Dov", "Fay", "Hal")
    game.round(
        Ada=(RED, "Bo"), Cyr=(RED, "Hal"), Dov=(RED, "Ada"), Fay=(RED, "Ada"), Hal=CAUTIOUS
    ).exchange(6, Ada=swing("Bo", 6))
    assert game.offered("Ada", "target") == [["Bo", "Dov", "Fay", "Hal"], ["Dov", "Fay"]]


@pytest.mark.parametrize(
    ("option", "perks", "target"),
    [(False, [], "Dov"), (True, [], "Bo"), (True, ["free targeting"], "Dov")],
)
def test_an_option_binds_the_targeted_to_their_targeters_and_a_perk_frees_them(
    option, perks, target
):
    options = {"face_your_targeters": option}
    game = bout(fencer("Ada", adr=2, perks=perks), "Bo", "Dov", options=options)
    game.round(Ada=(RED, "Dov"), Bo=RED, Dov=DEFENSIVE)
    assert game.targets["Ada"] == target


@pytest.mark.parametrize(("stance", "attack", "defence"), [(RED, 7, 3), (DEFENSIVE, 3, 7)])
def test_a_stance_moves_two_dice_between_attack_and_defence(stance, attack, defence):
    game = bout("Ada", "Bo", options={"stances": "always"})
    game.will("Ada", "stance", stance).will("Bo", "stance", stance).round(1, 0)
    assert [choice.topic for choice in game.choices] == ["stance"] * 2 + ["orientation"] * 2
    game.exchange(1, 1, Ada=swing("Bo", 5), Bo=parry("Ada", 5))
    assert game.dice() == [("Ada", attack, 7), ("Bo", defence, 7)]
    game.exchange(1, 1, Ada=swing("Bo", 5), Bo=parry("Ada", 5))
    assert game.dice() == [("Ada", 5, 7), ("Bo", 5, 7)]


@pytest.mark.parametrize(("option", "times"), [("off", 0), ("out of contact", 1), ("always", 2)])
def test_the_stricter_option_allows_a_stance_only_on_coming_in(option, times):
    game = duel(options={"stances": option}).finish().round(1, 0)
    assert len(game.offered("Ada", "stance")) == times


def surrounded(**more):
    return bout("Ada", "Bo", "Dov", "Fay", **more).will("Ada", NEEDLE, "4")


def test_threading_the_needle_sheds_those_it_beats_and_keeps_one_foe():
    game = surrounded().will("Dov", "opposing footwork", "3").will("Fay", "opposing footwork", "2")
    game.round(2, 2, 1, 1, 0, Ada=(CAUTIOUS, "Bo"))
    assert game.dice()[:3] == [("Ada", 4, 4), ("Dov", 3, 4), ("Fay", 2, 4)]
    assert game.targets == {"Ada": "Bo", "Bo": "Ada", "Dov": "Ada"}
    pools = [game[name].duel.pool for name in ("Ada", "Bo", "Dov", "Fay")]
    assert pools == [POOL - 4, POOL, POOL - 3, POOL - 2]
    assert "Without a target" in game.refusal("Fay", swing("Ada", 3))


@pytest.mark.parametrize(("successes", "left"), [(0, 4), (1, 2)])
def test_unopposed_footwork_needs_one_success(successes, left):
    assert len(surrounded().round(successes, 1, 0).targets) == left


def test_footwork_is_offered_once_a_round_and_only_to_the_outnumbered():
    game = flanked().exchange(1, 1, Ada=swing("Bo", 2), Bo=void("Ada", 2))
    assert [choice.who for choice in game.choices if choice.topic == NEEDLE] == ["Ada"]
