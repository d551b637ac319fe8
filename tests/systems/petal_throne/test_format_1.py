"""What users stored in format 1 must open, whole, for good. These fixtures are never remade."""

import pytest

from tabletop.engine.dice import Throw
from tabletop.files.opening import open_match
from tests.support import FIXTURES

FOLDER = FIXTURES / "format-1"


@pytest.mark.parametrize("name", ["petal-throne.toml", "petal-throne.tabletop"])
def test_each_holds_the_whole_scenario_and_plays_on(name):
    match = open_match(FOLDER / name, seed=1)
    opening, options = match.journal.states[0], match.scenario.rules.options
    ada, kit = opening["Ada"], opening.kit
    assert (ada.level, ada.ac, ada.hp, kit(ada).load, kit(ada).weapon) == (4, 3, 20, "heavy", "axe")
    assert kit(opening["Bo"]).missile == "longbow"
    assert kit(opening["Cyr"]).spells == ("control person", "doom")
    assert opening.rules.spells["doom"].damage.notation == "3d4+1"
    assert (options.setting, options.alternate, options.range_shifts) == (
        "underground",
        True,
        "band",
    )
    assert [(o.action, o.spell) for o in match.scenario.orders] == [
        ("cast", "control person"),
        ("strike", None),
    ]
    assert not match.misfits()
    match.play(phases=2)
    assert match.state.phase >= 2


def test_the_save_waits_for_the_second_d20_of_a_critical_hit():
    match = open_match(FOLDER / "petal-throne.tabletop")
    position = match.position
    assert (position.surprisers, position["Dov"].side) == (("Delvers",), "Delvers")
    assert (position["Bo"].hp, position["Fay"].shots_fired) == (26, 1)
    assert position.rules.shifts.cover == 1
    assert (match.question.who, match.question.purpose) == ("Ada", "to kill outright")
    match.answer(Throw(match.question, 19))
    assert match.state["Bo"].status == "dead"
    while match.journal.can_undo:
        match.journal.undo()
    assert match.state["Bo"].at == (20, 10)
