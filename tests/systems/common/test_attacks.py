from fractions import Fraction

import pytest
from icepool import d6

from tabletop.engine.dice import Dice, Modifier
from tabletop.engine.odds import odds
from tabletop.systems.common.attacks import Outcome, Prospect, summed
from tabletop.systems.protocol.display import Row

TERMS = Modifier(4, "skill"), Modifier(-1, "long range")


def blow(referee):
    """A d6 of 3 or less hits for a d6 less 2, and 4 points fell."""
    if referee.roll(Dice("Ada", "to hit", sides=6)) > 3:
        return Outcome(False)
    damage = max(0, referee.roll(Dice("Ada", "for damage", sides=6)) - 2)
    return Outcome(True, damage, damage >= 4)


DAMAGE = (d6 <= 3).if_else((d6 - 2).clip(0, None), 0)
PROSPECT = Prospect("Ada", "Bo", odds(blow, None), {"to hit": TERMS}, "bow", ("A note.",))


def test_its_chances_agree_with_icepool():
    assert PROSPECT.hit == (d6 <= 3).probability(True)
    assert PROSPECT.down == (DAMAGE >= 4).probability(True)
    assert PROSPECT.expected_damage == DAMAGE.mean()


def test_its_json_gives_wounds_by_points_and_every_modifier():
    found = PROSPECT.as_json()
    wounds = {str(points): DAMAGE.probability(points) for points in DAMAGE.outcomes()}
    assert found["wounds"] == pytest.approx(wounds)
    assert (found["hit"], found["struck"]) == (0.5, {"Bo": 0.5})
    assert [(m["reason"], m["value"], m["applies_to"]) for m in found["modifiers"]] == [
        ("skill", 4, "to hit"),
        ("long range", -1, "to hit"),
    ]


def test_its_bar_parts_misses_harmless_hits_hurts_and_falls():
    shown = PROSPECT.assessment()
    assert [part.share * 12 for part in shown.bar] == [6, 2, 3, 1]
    assert (shown.title, shown.headline) == ("Ada against Bo: bow", "50% to hit")
    assert (shown.chance, shown.terms, shown.notes) == (Fraction(1, 2), "bow", ("A note.",))


def test_a_blow_that_fells_without_damage_is_not_harmless():
    shown = Prospect("Ada", "Bo", {Outcome(True, 0, True): Fraction(1)}).assessment()
    assert [part.share for part in shown.bar] == [0, 0, 0, 1]


def test_a_sum_shows_its_working_only_if_it_has_any():
    whole = Row("To hit", "3", strong=True)
    assert summed("to hit", TERMS) == [Row("Skill", "4"), Row("Long range", "−1"), whole]
    assert summed("to hit", (Modifier(3, "skill"),)) == [whole]
