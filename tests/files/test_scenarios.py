import re
import tomllib
from contextlib import suppress
from dataclasses import replace

import pytest

from tabletop.errors import TabletopError
from tabletop.files.opening import open_match
from tabletop.files.scenarios.reading import read_scenario
from tests.files.samples import DUEL, changed, complaint, uvtt, write


@pytest.fixture
def read(tmp_path):
    return lambda content: open_match(write(tmp_path / "duel.toml", content)).scenario


@pytest.fixture
def refusal(tmp_path):
    return lambda content: complaint(write(tmp_path / "duel.toml", content))


def test_a_scenario_is_read_as_written(read):
    scenario = read(DUEL)
    assert (scenario.title, scenario.system, scenario.map.size) == ("Low wall", "ballad", (30, 20))
    assert [(w.points, w.height) for w in scenario.map.walls] == [(((14, 4), (14, 16)), 1.2)]
    assert [(f.name, f.side, f.at, f.stance) for f in scenario.figures] == [
        ("Ada", "Crew", (4, 10), "standing"),
        ("Bo", "Wardens", (14.5, 10), "standing"),
    ]
    assert [(o.phase, o.figure, o.target, o.mode) for o in scenario.orders] == [
        (1, "Ada", "Bo", "cautious")
    ]
    assert scenario.warnings == ()


def test_a_figure_needs_only_a_name_a_side_and_a_place(tmp_path):
    bo = open_match(write(tmp_path / "duel.toml", DUEL)).state["Bo"].stats
    assert (bo.adr, bo.mob, bo.proficiency, bo.gun_name, bo.armour) == (4, 6, 7, "pistol", {})


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_encodings_and_line_endings_change_nothing(read, encoding, ending):
    text = DUEL.replace("Ada", "Zoë")
    found = read(text.replace("\n", ending).encode(encoding))
    assert ["Windows-1252" in note for note in found.warnings] == [True] * (encoding == "cp1252")
    assert replace(found, warnings=()) == read(text)


TYPED = {
    "capital keys": re.sub(r"(?m)^\w+", lambda key: key[0].upper(), DUEL),
    "one capital header": changed("[[figure]]", "[[ Figure ]]"),
    "a value in capitals": changed('"half"', '" HALF "'),
    "a name in another case": changed('target = "Bo"', 'target = "bo "'),
    "a height in yards": changed('"half"', "1.2"),
    "a quoted height": changed('"half"', '"1.2"'),
    "quoted numbers": re.sub(r"= (\d+)", r'= "\1"', DUEL),
    "a whole number with a point": changed("adr = 8", "adr = 8.0"),
    "curly quotes": re.sub(r'"(.*)"', r"“\1”", DUEL),
    "no-break spaces": DUEL.replace(" = ", "\u00a0=\u00a0"),
    "an invisible character": changed('"Ada"', '"Ada\u200b"'),
    "a capital False": changed("[[wall]]", "[[wall]]\ndoor = False"),
    "a quoted false": changed("[[wall]]", '[[wall]]\ndoor = "false"'),
    "a fence from a chat": f"```toml\n{DUEL}```\n",
    "no format": changed("format = 1", ""),
}


@pytest.mark.parametrize("way", TYPED)
def test_ways_of_typing_change_nothing(read, way):
    assert read(TYPED[way]) == read(DUEL)


def test_armor_is_armour(read):
    assert read(changed("adr = 8", "Armor = 3")).figures[0].armour == 3


def test_one_side_in_two_spellings_is_one_side(read):
    assert {figure.side for figure in read(changed("Wardens", "crew ")).figures} == {"Crew"}


@pytest.mark.parametrize("name", ["maps/tavern.uvtt", r"maps\tavern.uvtt", r"maps\\tavern.uvtt"])
def test_a_map_is_found_from_the_scenarios_folder(tmp_path, read, name):
    (tmp_path / "maps").mkdir()
    write(tmp_path / "maps" / "tavern.uvtt", uvtt([(1, 1), (2, 1)], size=(18, 12)))
    assert len(read(changed("size = [30, 20]", f'file = "{name}"')).map.walls) == 2


@pytest.mark.parametrize(
    ("text", "place", "meant"),
    [
        (changed("title", "titel"), "titel", "title"),
        (changed("[[wall]]", "[[walls]]"), "walls", "wall"),
        (changed("size", "sise"), "[map]", "size"),
        (changed("height", "hieght"), "[[wall]] 1", "height"),
        (changed('"half"', '"hlaf"'), "[[wall]] 1", "half"),
        (changed("proficiency", "proficency"), "[[figure]] 1 (Ada)", "proficiency"),
        (changed('"carbine"', '"carbin"'), "Ada", "carbine"),
        (changed('"carbine"', "{ damge = 9 }"), "weapon", "damage"),
        (changed("adr = 8", "armour = { chets = 2 }"), "Ada", "chest"),
        (changed('"shoot"', '"shot"'), "[[order]] 1", "shoot"),
        (changed('target = "Bo"', 'target = "Bob"'), "[[order]] 1", "Bo"),
        (changed("format = 1", 'system = "balad"'), "system", "ballad"),
        (DUEL + "[options]\nfixed_phase = true", "options", "fixed_phases"),
        (DUEL + "[rules.shootin]\nbase_rs = 3", "[rules]", "shooting"),
        (DUEL + "[rules.shooting]\nbase_r = 3", "shooting", "base_rs"),
        (DUEL + "[rules.shooting.cover_rs]\nhlaf = 3", "cover_rs", "half"),
        (DUEL + "[rules.wounds.limb.1]\npian = 3", "wounds: limb: 1", "pain"),
        (DUEL + "[rules.weapons.carbin]\ntn = 5", "weapons", "carbine"),
        (DUEL + "[rules.weapons.carbine]\ndamag = 5", "weapons: carbine", "damage"),
        (DUEL + "[rules.geometry.heights]\nhaf = 1", "geometry: heights", "half"),
        (DUEL + "[rules.tiers]\nquik = { adr = 7, phases = [1] }", "tiers", "quick"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_misspelling_is_placed_and_the_right_word_suggested(refusal, text, place, meant):
    message = refusal(text)
    assert place in message
    assert f"Did you mean “{meant}”?" in message


@pytest.mark.parametrize(
    "text",
    [
        changed("adr = 8", "adr = 8\nADR = 9"),
        changed("adr = 8", "armor = 1\narmour = 2"),
        changed("adr = 8", "str = 1\nstrength = 2"),
        changed("adr = 8", "armour = { chest = 1, Chest = 2 }"),
        DUEL + "[rules.shooting]\nbase_rs = 3\nBase-RS = 5",
        DUEL + "[rules.aim]\nbonus = 3\n[rules.Aim]\nbonus = 1",
        DUEL + "[options]\nfixed_phases = true\nFixed_Phases = false",
        DUEL + "[options]\nfixed_phases = true\n[rules.options]\nfixed_phases = false",
    ],
    ids=range(8),
)
def test_two_spellings_of_one_key_are_refused(refusal, text):
    assert "given twice" in refusal(text)


def test_rules_and_options_change_only_what_they_name(read):
    rules = read(DUEL + "[Options]\nFixed-Phases = true\n[rules.Weapons.Carbine]\nTN = 5").rules
    assert (rules.options.fixed_phases, rules.options.cover_adds_rs) == (True, False)
    assert (rules.weapons["carbine"].tn, rules.weapons["carbine"].damage) == (5, 7)


@pytest.mark.parametrize(("name", "carried"), [("laser", "carbine"), ("rifle2", "Rifle2")])
def test_rules_may_add_a_weapon(read, name, carried):
    table = f"[rules.weapons]\n{name} = {{ tn = 4, damage = 9, band = 50, rounds = 3 }}"
    assert read(changed("carbine", carried) + table).rules.weapons[name].band == 50


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format = 1", "format = 2\nweather = 1", "format 2.*Update Tabletop"),
        ("format = 1", "format = 0", "Write format = 1"),
        ("size = [30, 20]", "", r"\[map\].*size = "),
        ("size = [30, 20]", 'file = "gone.uvtt"', "gone.uvtt: there is no such file"),
        ('side = "Crew"', "", r"\(Ada\): it needs “side”"),
        ('"Ada"', "Ada", "line 12.*text in quotes"),
        ('"Ada"', '" "', "name: it is empty"),
        ('name = "Bo"', 'name = "ADA"', "another figure has that name"),
        ("adr = 8", "adr = 8\nadr = 9", "line 16.*each key once"),
        ("adr = 8", "adr = 8.5", "adr: it should be a whole number"),
        ("adr = 8", "adr = [8]", "adr: it should be a whole number"),
        ("adr = 8", "adr = 0", "at least 1"),
        ("[4, 10]", "[4, nan]", "at: it should be a number"),
        ("[4, 10]", "[4]", "at: it should be a list of 2"),
        ("[4, 10]", "[40, 10]", "Ada.*off the map.*0 to 30"),
        ('"half"', "1,2", "line 9.*decimal with a point"),
        ('"half"', '"half"\nbottom = 1.5', "bottom must be lower"),
        ("[14, 16]", "[14, 4]", "points are all the same"),
        ("[[wall]]", "[wall]", "double brackets"),
        ("phase = 1", "path = [[5, 5], [6]]", "path: item 2"),
        ("[[order]]", '[[order]]\nfigure = "Ada"\n[[order]]', "already has an order"),
    ],
)
def test_a_fault_is_placed_and_explained(refusal, old, new, words):
    assert re.search(words, refusal(changed(old, new)))


def test_a_file_that_is_not_text_is_explained(refusal):
    assert "not a text file" in refusal(b"\1\2\3\4\0\0\x81\xff")


def test_any_value_in_any_place_is_read_or_refused_and_never_crashes(tmp_path):
    document = tomllib.loads(DUEL + "[options]\n[rules.aim]\nbonus = 1")
    tables = [document, document["map"], document["rules"], document["rules"]["aim"]]
    tables += [document[key][0] for key in ("wall", "figure", "order")]
    for table, key, good in [(t, key, value) for t in tables for key, value in t.items()]:
        for table[key] in ["", -1, 1e200, [[1]], {"x": {}}]:
            with suppress(TabletopError):
                assert read_scenario(document, tmp_path, "Odd").system == "ballad"
        table[key] = good


def test_a_bow_tie_is_split_with_a_warning(read):
    scenario = read(DUEL + "[[wall]]\npoints = [[0, 0], [2, 2], [2, 0], [0, 2]]\nclosed = true")
    assert [wall.kind for wall in scenario.map.walls] == ["wall", "solid", "solid"]
    assert "Wall 2 crosses itself" in scenario.warnings[0]


def test_a_figure_in_a_wall_is_moved_with_a_warning(read):
    scenario = read(changed("14.5", "14.1"))
    assert scenario.figures[1].at == pytest.approx((14.4, 10), abs=0.02)
    assert "Bo overlapped" in scenario.warnings[0]
