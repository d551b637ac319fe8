import tomllib

import pytest

from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.scenarios.examples import examples
from tabletop.files.scenarios.house_rules import (
    difference,
    read_house_rules,
    save_in_scenario,
    write_house_rules,
)
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.systems.registry import SYSTEMS

BALLAD = SYSTEMS["ballad"]
FIELD = """
[map]  # the yard
size = [30, 20]

# Our heroine
[[figure]]
name = "Ada"
side = "Red"
at = [5, 5]
weapon = "rifle"
"""
MUSKET = {"tn": 7, "damage": 9, "band": 15, "rounds": 1}
CHANGES = {
    "options": {"fixed_phases": True},
    "weapons": {"rifle": {"damage": 9, "ap": 4}, "Mushkét <b>": MUSKET, "rifle 2": MUSKET},
    "wounds": {"limb": {"2": {"effect": "useless"}}},
    "shooting": {"base_rs": 3, "cover_rs": {"half": 1}},
    "geometry": {"lean": 0.5, "heights": {"hedge": 1.4}, "stances": {"prone": {"eye": 0.2}}},
}
RULES = rulebook(BALLAD, CHANGES)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def test_a_file_holds_only_what_differs_from_the_defaults(tmp_path):
    changes = {"options": {"fixed_phases": True}, "weapons": {"rifle": {"damage": 9}}}
    rules = rulebook(BALLAD, changes)
    assert difference(rules, rulebook(BALLAD)) == changes
    write_house_rules(tmp_path / "ours.toml", BALLAD, rules)
    assert tomllib.loads((tmp_path / "ours.toml").read_text()) == {
        "system": "ballad",
        "options": {"fixed_phases": True},
        "rules": {"weapons": {"rifle": {"damage": 9}}},
    }


def test_a_file_is_read_back_and_keeps_its_comments_when_saved_again(write):
    path = write("ours.toml", "# Tuesdays\n[rules.aim]\nbonus = 3  # Jo insists\n")
    write_house_rules(path, BALLAD, RULES)
    assert read_house_rules(path, BALLAD) == RULES
    assert {"# Tuesdays", "bonus = 2  # Jo insists"} <= set(path.read_text("utf-8").split("\n"))


def test_a_file_of_rules_never_replaces_a_scenario(write):
    path = write("yard.toml", FIELD)
    with pytest.raises(BadInput, match="it is a scenario"):
        write_house_rules(path, BALLAD, RULES)
    assert path.read_text() == FIELD


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[rules.weapons]\nrifle = { tn = 11 }", "rifle: tn: it is 11, and the limit is 10"),
        ("[rules.weapons]\nrifel = { tn = 5 }", "Did you mean “rifle”"),
        ("[option]\nfixed_phases = true", "Did you mean “options”"),
        ('system = "chess"', "its rules are for “chess”"),
        ('house_rules = "ours.toml"', "no key “house_rules”"),
    ],
)
def test_a_bad_file_is_refused_by_name_with_its_reason(write, text, reason):
    write("ours.toml", text)
    with pytest.raises(BadInput, match=f"ours.toml: .*{reason}"):
        open_match(write("yard.toml", 'house_rules = "ours.toml"' + FIELD))


def test_opening_a_file_of_rules_as_a_game_says_where_to_load_it(write):
    with pytest.raises(BadInput, match="Play > House rules"):
        open_match(write("ours.toml", "[options]\nfixed_phases = true"))


def test_a_scenario_overrides_the_file_that_it_names(write):
    write("ours.toml", "[options]\nfixed_phases = true\n[rules.aim]\nbonus = 3\nphases = 1")
    own = "[options]\nfixed_phases = false\n[rules.aim]\nbonus = 4"
    rules = open_match(write("yard.toml", 'house_rules = "ours.toml"' + FIELD + own)).state.rules
    assert (rules.options.fixed_phases, rules.aim.bonus, rules.aim.phases) == (False, 4, 1)


def test_a_scenario_saves_only_what_differs_from_the_file_that_it_names(write):
    write("ours.toml", "[rules.aim]\nbonus = 3\nphases = 1")
    path = write("yard.toml", 'house_rules = "ours.toml"' + FIELD)
    save_in_scenario(path, BALLAD, rulebook(BALLAD, {"aim": {"phases": 1}}))
    assert tomllib.loads(path.read_text())["rules"] == {"aim": {"bonus": 2}}


def test_a_row_of_the_named_file_cannot_be_removed_by_the_scenario(write):
    write("ours.toml", "[rules.geometry.heights]\nhedge = 1.4")
    path = write("yard.toml", 'house_rules = "ours.toml"' + FIELD)
    with pytest.raises(BadInput, match=r"hedge comes from ours\.toml"):
        save_in_scenario(path, BALLAD, rulebook(BALLAD))


@pytest.mark.parametrize(
    "text",
    [
        FIELD,
        FIELD.replace("\n", "\r\n"),
        FIELD.replace('"Ada"', "“Ada”").rstrip(),
        FIELD + "[Rules.Weapons]  # guns\nRifle = { Damage = 12 }  # ouch\n",
        FIELD + "[rules.weapons.rifle]\n# ouch\ndamage = 12\n",
        FIELD + "[rules.options]\nfixed-phases = False  # for now\n",
        FIELD + "[rules]\nweapons.rifle.damage = 12  # ouch\naim.bonus = 1\n",
        FIELD + "[rules]\ngeometry.lean = 0.1\ngeometry.sill = 1.0\n",
        FIELD + "[rules.geometry.heights]\nfence = 1.0\n",
        "rules = { weapons = { rifle = { damage = 12 } } }" + FIELD,
        "rules.aim.bonus = 1\noptions.cover_adds_rs = true" + FIELD,
        "[rules.aim]\nbonus = 1" + FIELD + "[rules.shooting]\nbase_rs = 5  # hard\n",
    ],
)
def test_saving_in_a_scenario_keeps_its_comments_however_it_is_laid_out(write, text):
    path = write("yard.toml", text)
    for rules in (RULES, rulebook(BALLAD)):
        save_in_scenario(path, BALLAD, rules)
        scenario, saved = open_match(path).scenario, path.read_bytes().decode()
        assert (scenario.rules, scenario.figures[0].name) == (rules, "Ada")
        assert all(line.partition("#")[2] in saved for line in text.split("\n"))


def test_rules_that_would_break_the_scenario_are_not_saved(write):
    path = write("yard.toml", FIELD + "ammo = 5")
    with pytest.raises(BadInput, match=r"would not open.*ammo is 5"):
        save_in_scenario(path, BALLAD, rulebook(BALLAD, {"weapons": {"rifle": {"rounds": 2}}}))
    assert path.read_text() == FIELD + "ammo = 5"


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.name)
def test_a_copy_of_an_example_opens_from_another_folder(example, tmp_path):
    system, before = SYSTEMS[example.system], example.path.read_bytes()
    rules = rulebook(system, difference(open_match(example.path).state.rules, rulebook(system)))
    save_in_scenario(example.path, system, rules, tmp_path / "copy.toml")
    assert open_match(tmp_path / "copy.toml").scenario == open_match(example.path).scenario
    assert example.path.read_bytes() == before
