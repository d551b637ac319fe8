import pytest

from tabletop.session import queries
from tabletop.session.match import Match
from tests.sampling import seeds
from tests.support import scenario
from tests.systems.ballad.melee.fencing import (
    CAUTIOUS,
    DEFENSIVE,
    NAMES,
    RED,
    also,
    bout,
    duel,
    engaged,
    fencer,
    flanked,
    parry,
    swing,
)


def test_a_stand_off_skips_the_second_exchange_and_orients_again_with_the_same_targets():
    game = duel().exchange()
    assert game.exchanges[1] == {
        "targets": {"Ada": "Bo", "Bo": "Ada"},
        "initiative": [],
        "declared": [],
        "paused": ["Ada", "Bo"],
    }
    assert game.round(Bo=RED).leaders == {"Bo"}


def test_a_pause_belongs_to_the_fighters_and_the_rest_of_the_bout_goes_on():
    game = bout("Ada", "Bo", "Cyr", "Dov").round(Ada=(RED, "Bo"), Cyr=(RED, "Dov"))
    game.exchange(1, Cyr=swing("Dov", 2)).exchange(1, Cyr=swing("Dov", 2))
    assert game.exchanges[1]["declared"] == ["Cyr", "Dov"]
    game.choices.clear()
    game.round(Ada=RED)
    assert [c.who for c in game.choices if c.topic == "orientation"] == ["Ada", "Bo"]


def test_one_with_no_target_and_no_targeter_pauses_and_then_chooses_freely():
    game = bout("Ada", "Bo", "Cyr", "Dov").round(Ada=(RED, "Bo"), Cyr=(RED, "Dov"))
    game.exchange(6, 1, Ada=swing("Bo", 6), Cyr=swing("Dov", 2))
    assert (game.paused, "Ada" in game.targets) == ({"Ada"}, False)
    game.exchange(1, Cyr=swing("Dov", 2)).round(Ada=CAUTIOUS)
    assert (game.targets["Ada"], game.leaders) == ("Dov", {"Ada", "Cyr"})


def test_a_defensive_fighter_whom_nobody_attacked_skips_the_second_exchange():
    game = bout("Ada", "Bo", "Dov").round(Ada=(RED, "Bo"), Bo=DEFENSIVE, Dov=DEFENSIVE)
    game.exchange(1, Ada=swing("Bo", 2))
    assert game.paused == {"Dov"}
    assert game.exchange().exchanges[1]["declared"] == ["Ada", "Bo"]


def test_a_paused_fighter_defends_against_others_but_neither_attacks_nor_turns():
    game = flanked().exchange()
    game.say("Dov", swing("Ada", 4))
    assert "only defends" in game.refusal("Ada", swing("Bo", 2))
    assert "cannot change target" in game.refusal("Ada", also(change_target="Dov"))
    assert game.exchange(4, 4, Ada=parry("Dov", 4)).wounds == []


def test_a_paused_fighter_defends_against_a_blow_declared_after_its_place_on_the_ladder():
    game = bout("Ada", "Bo", "Dov").round(Ada=(RED, "Bo"), Dov=DEFENSIVE)
    game.exchange(6, Ada=swing("Bo", 6))
    assert (game.targets["Ada"], game.paused) == ("Dov", {"Dov"})
    assert game.exchange(4, 4, Ada=swing("Dov", 4), Dov=parry("Ada", 4)).dice()[1] == ("Dov", 4, 7)


def test_one_who_loses_its_target_while_targeted_fights_on_without_initiative():
    game = flanked().exchange(6, Ada=swing("Bo", 6))
    assert (game.targets["Ada"], game.leaders, game.paused) == ("Dov", {"Dov"}, set())


def test_it_has_initiative_over_the_new_target_if_it_beat_that_ones_blow():
    game = flanked().exchange(6, 1, 2, Dov=swing("Ada", 3), Ada=[swing("Bo", 6), parry("Dov", 3)])
    assert (game.targets["Ada"], game.leaders) == ("Dov", {"Ada"})


@pytest.mark.parametrize(("rolls", "asked"), [((2, 1), 1), ((1, 1), 2)])
def test_a_taunt_that_wins_a_contest_of_wil_makes_the_foe_aggressive(rolls, asked):
    game = duel({"wil": 6}).will("Ada", "taunting", "yes").exchange(*rolls)
    assert game.dice() == [("Ada", 6, 7), ("Bo", 4, 7)]
    game.round(Ada=DEFENSIVE, Bo=CAUTIOUS)
    assert len(game.offered("Bo", "orientation")) == asked
    assert game["Bo"].duel.orientation == (RED if asked == 1 else CAUTIOUS)


def test_one_who_is_defending_cannot_taunt():
    game = flanked().exchange().exchange(1, 1, Dov=swing("Ada", 3), Ada=parry("Dov", 3))
    assert [choice.who for choice in game.choices if choice.topic == "taunting"] == ["Bo"]


def test_a_taunt_is_forgotten_if_the_foe_does_not_orient_in_the_next_round():
    game = bout("Ada", "Bo", "Cyr", "Dov").will("Bo", "taunting", "yes")
    game.round(Ada=(RED, "Bo"), Cyr=(RED, "Bo"), Dov=(RED, "Ada")).exchange()
    game.exchange(2, 1, 6, Cyr=swing("Bo", 6))
    game.round().finish().round(Ada=DEFENSIVE)
    assert game["Ada"].duel.orientation == DEFENSIVE


@pytest.mark.parametrize("seed", seeds(6, 12))
def test_a_one_way_target_never_goes_without_initiative(seed):
    figures = [
        fencer(name, side=f"Side {place % 3}", armour="leather", shield=place % 2 == 0)
        for place, name in enumerate(NAMES[:7])
    ]
    orders = [{"figure": name, "phase": 1, "orientation": RED} for name in NAMES[: seed % 4]]
    game = Match(scenario(*engaged(*figures), order=orders), seed=seed)
    game.play(4, auto=True)
    exchanges = [
        each for phase in queries.summary(game)["phases"] for each in phase.get("exchanges", [])
    ]
    one_way = [
        name in each["initiative"]
        for each in exchanges
        for name, target in each["targets"].items()
        if each["targets"].get(target) != name
    ]
    assert one_way and all(one_way)
