"""Lists of entries in a roster's cells and in a scenario that is written out."""

from dataclasses import replace

import pytest

from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.rosters.library import templates
from tabletop.files.rosters.roster import read_roster, write_roster
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.files.scenarios.writing import write_scenario
from tabletop.systems.registry import SYSTEMS
from tabletop.systems.step.rules.sheet import Arm, Power

STEP = SYSTEMS["step"]
BOLT = Power("Bolt", "damage", 4, range=7.5)


def cell(tmp_path, key, text):
    path = tmp_path / "roster.csv"
    path.write_text(f'name,{key}\nAda,"{text}"\n', encoding="utf-8")
    return getattr(read_roster(path, STEP, rulebook(STEP)).sheets[0], key)


@pytest.mark.parametrize(
    ("key", "text", "entries"),
    [
        ("spells", "name: Bolt, effect: damage, amount: 4, range: 7,5", [BOLT]),
        ("spells", "Bolt, Effect: Damage, amount: 4, range: 7.5; Light", [BOLT, Power("Light")]),
        ("spells", "Light\nSlow, casting time: 3", [Power("Light"), Power("Slow", counts=3)]),
        ("spells", "Light, Dark", [Power("Light"), Power("Dark")]),
        ("spare_weapons", "dagger, sling", ["dagger", "sling"]),
        ("spare_weapons", "dagger; base: firearm, damage: 6", ["dagger", Arm("firearm", damage=6)]),
    ],
)
def test_entries_are_typed_in_plain_words(tmp_path, key, text, entries):
    assert list(cell(tmp_path, key, text)) == entries


def test_a_slip_in_an_entry_names_its_place(tmp_path):
    with pytest.raises(BadInput, match=r"row 2: spells: item 2: .*Did you mean “amount”"):
        cell(tmp_path, "spells", "Light; Bolt, amuont: 4")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_reads_back_whatever_the_entries_are_called(tmp_path, suffix):
    *sheets, last = templates(STEP)
    sheets.append(replace(last, spells=(Power("Fire; ice, and: more"), Power("12"))))
    write_roster(sheets, path := tmp_path / f"roster.{suffix}")
    assert list(read_roster(path, STEP, rulebook(STEP)).sheets) == sheets
    assert suffix == "xlsx" or "ep: 2; name: Recall, effect: revive" in path.read_text("utf-8")


def test_a_scenario_keeps_its_entries_when_it_is_saved_over_its_own_text(tmp_path):
    scenario, path = open_match("shrine").scenario, tmp_path / "shrine.toml"
    write_scenario(scenario, path)
    first, mage, *rest = scenario.figures
    figures = (first, replace(mage, spells=(*mage.spells[1:], BOLT)), *rest)
    write_scenario(replace(scenario, figures=figures), path, original=path)
    assert open_match(path).scenario.figures == figures
