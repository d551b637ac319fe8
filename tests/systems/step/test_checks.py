from fractions import Fraction

import pytest
from icepool import d100

from tabletop.errors import BadInput
from tabletop.session import queries
from tabletop.systems.step.rules.tables import Armour
from tests.systems.step.cast import (
    BOLT,
    CRITICAL,
    HIT,
    MISS,
    READY,
    attack,
    duel,
    to,
    use,
)


@pytest.mark.parametrize(("score", "needed"), [(10, 50), (33, 73), (90, 95), (-70, 5)])
def test_a_d100_hits_at_or_under_50_plus_the_difference_kept_from_5_to_95(score, needed):
    for roll, hp in ((needed, 7), (needed + 1, 10)):
        game = duel({"attack": score})
        game.phase(roll, Ada=attack())
        assert game["Bo"].hp == hp


@pytest.mark.parametrize(("ruling", "hp"), [(["hit"], 7), (["miss"], 10), (["roll", 50], 7)])
def test_the_judge_may_rule_in_place_of_the_dice(ruling, hp):
    game = duel(options={"judge_rules": True})
    game.phase(*ruling, Ada=attack())
    assert game["Bo"].hp == hp
    assert ("The judge rules:" in game.text()) == (ruling[0] != "roll")


def test_the_judge_is_asked_about_a_doctrines_attack_too():
    game = duel(options={"judge_rules": True}, side=[{"name": "Crew", "doctrine": "rush"}])
    game.phase("miss", Ada=attack())
    assert game.asked[0].who == "Bo"


@pytest.mark.parametrize(
    ("armour", "needed", "damage"),
    [("light", 45, 3), ("medium", 40, 2), ("heavy", 35, 1), ("plate mail", 35, 1)],
)
def test_armour_adds_and_soaks(armour, needed, damage):
    game = duel(bo={"armor": armour})
    game.phase(HIT, Ada=attack())
    assert (game.needed, game["Bo"].hp) == (needed, 10 - damage)


def test_armour_can_soak_a_whole_blow_and_no_more():
    game = duel({"weapon": "light"}, {"armour": "heavy", "hp_lost": 2})
    game.phase(HIT, Ada=attack())
    assert game["Bo"].hp == 8 and "for 0 damage after armour soaks 1" in game.text()


@pytest.mark.parametrize(
    ("covers", "sword", "bolt"),
    [("Defense", (40, 2), (50, 4)), ("Resistance", (50, 3), (40, 3)), ("both", (40, 2), (40, 3))],
)
def test_armour_counts_for_the_scores_that_it_covers(covers, sword, bolt):
    for order, expected in ((attack(), sword), (use("cast", "Bo"), bolt)):
        game = duel({"spells": [BOLT]}, {"armour": f"AC +10(1) {covers}"})
        game.phase(HIT, Ada=order)
        assert (game.needed, 10 - game["Bo"].hp) == expected


@pytest.mark.parametrize(
    ("written", "armour"),
    [
        ("AC +15(2) Defense", Armour(15, 2, "defense")),
        (" ac+15 (2) DEFENCE ", Armour(15, 2, "defense")),
        ("+5(0) Resistance", Armour(5, 0, "resistance")),
        ("AC +10(1) Defense and Resistance", Armour(10, 1, "both")),
        ("AC +10(1) Resistance/Defense", Armour(10, 1, "both")),
    ],
)
def test_armour_notation(written, armour):
    game = duel({"armour": written})
    assert game.state.armour(game["Ada"]) == armour


@pytest.mark.parametrize(
    ("written", "mend"),
    [
        ("AC +15(2) Attack", r"like AC \+15\(2\) Defense"),
        ("AC -5(0) Defense", "cannot be read"),
        ("AC –5(0) Defense", "cannot be read"),
        ("hevy", "Did you mean “heavy”"),
    ],
)
def test_armour_that_cannot_be_read_is_explained(written, mend):
    with pytest.raises(BadInput, match=mend):
        duel({"armour": written})


@pytest.mark.parametrize(
    ("rolls", "sheet", "broken"),
    [
        ([5, 50], {}, True),
        ([5, 51], {}, False),
        ([6], {}, False),
        ([CRITICAL], {"high_quality_armour": True}, False),
    ],
)
def test_a_critical_failure_may_break_armour_that_is_not_of_high_quality(rolls, sheet, broken):
    game = duel(bo={"armour": "heavy", **sheet})
    game.phase(*rolls, Ada=attack())
    game.phase(Ada=READY)
    game.phase(HIT, Ada=attack())
    assert (game.needed, game["Bo"].hp) == ((50, 6) if broken else (35, 8))


def test_repaired_armour_counts_again():
    game = duel(bo={"armour": "heavy", "items": [{"name": "Rivets", "effect": "repair"}]})
    game.refuses("no broken armour", Bo=use("item"))
    game.phase(CRITICAL, 1, Ada=attack())
    game.phase(Ada=READY, Bo=use("item"))
    game.phase(MISS, Ada=attack())
    assert game.needed == 35


def test_the_odds_allow_for_the_written_orders_and_agree_with_icepool():
    orders = [{"figure": "Ada", **attack(**to(11))}, {"figure": "Bo", "action": "parry"}]
    game = duel({"attack": 40}, {"armour": "medium", "tough": 25, "hp": 2}, gap=2, order=orders)
    expected = (d100 <= 50 + 40 - 10 - 10 - 25).probability(True)
    found = queries.odds(game, "Ada", "Bo")
    assert found["hit"] == found["down"] == found["wounds"]["2"] == pytest.approx(expected)
    assert sum(modifier["value"] for modifier in found["modifiers"]) == 45


def test_the_odds_of_a_firearm_allow_for_its_exploding():
    game = duel({"weapon": "firearm"}, gap=5)
    preview = game.system.editor.preview(
        game.state, game.system.rules.hold(game.state, "Ada"), "Bo"
    )
    expected = ((d100 > 10) & (d100 <= 50)).probability(True)
    assert preview.assessment.chance == expected == Fraction(45, 100)
