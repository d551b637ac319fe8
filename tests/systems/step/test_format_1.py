"""What users stored in format 1 must open, whole, for good. These fixtures are never remade."""

import pytest

from tabletop.engine.dice import Throw
from tabletop.files.opening import open_match
from tests.support import FIXTURES

FOLDER = FIXTURES / "format-1"
NUMBERS = "attack", "accuracy", "defense", "resistance", "tough", "quick", "mind", "hp", "ep"


@pytest.mark.parametrize("name", ["step.toml", "step.tabletop"])
def test_each_holds_the_whole_scenario_and_plays_on(name):
    match = open_match(FOLDER / name, seed=1)
    opening = match.journal.states[0]
    ada = opening["Ada"]
    assert [opening.number(ada, key) for key in NUMBERS] == [31, 32, 13, 14, 15, 16, 17, 20, 18]
    arms = [(w.name, w.damage, w.reach) for w in opening.weapons(ada).values()]
    assert arms == [("pistol", 6, 12), ("dagger", 1, 1), ("medium", 3, 15)]
    assert (ada.hp, str(opening.armour(ada))) == (18, "AC +10(1) Defense and Resistance")
    assert (opening.weapon(opening["Bo"]).reach, opening.rules.checks.critical) == (2.5, 10)
    assert (opening["Cyr"].sheet.spells[0].lasts, opening["Eda"].status) == (4, "dead")
    assert len(match.scenario.orders) == 6 and not match.misfits()
    match.play(phases=2)
    assert match.state["Eda"].ep == 4


def test_the_save_waits_in_mid_count_to_learn_whether_armour_breaks():
    match = open_match(FOLDER / "step.tabletop")
    now = match.position
    assert (now.phase, match.question.who, now["Bo"].guarding) == (2, "Bo", "Ada")
    assert (now["Ada"].ep, now["Ada"].shots, now["Cyr"].charges("Feather")) == (14, {0: 1}, 1)
    assert now["Dov"].progress.done == 2
    match.answer(Throw(match.question, 50))
    match.play(phases=1)
    bo = match.state["Bo"]
    assert (bo.hp, bo.armour_broken, bo.effects[0].name) == (26, True, "blind")
