"""Files other than saves, as the release wrote them, open whole. They are never remade."""

import pytest

from tabletop.files.opening import open_match
from tabletop.files.rosters.library import Library
from tabletop.files.rosters.roster import read_roster
from tabletop.files.saves import autosave
from tabletop.files.scenarios.house_rules import read_house_rules
from tests.frozen import FORMAT_1, differences, recorded, unpacked

WRITTEN = FORMAT_1 / "written"


@pytest.fixture(scope="module", params=["ballad", "fantasy-trip", "petal-throne", "step"])
def written(request):
    """One system's folder, its scenario as a game, and what the release read from each file."""
    folder = WRITTEN / request.param
    return folder, open_match(folder / "scenario.toml"), recorded(folder / "read.json.xz")


def test_a_scenario_from_the_editor_keeps_its_picture_and_portrait(written):
    folder, match, frozen = written
    assert not differences(frozen["scenario"], match.scenario, "scenario")
    assert not differences(frozen["opening"], match.state, "opening")
    assert match.scenario.picture and match.scenario.figures[0].portrait
    assert match.scenario.map_file.startswith(str(folder.resolve()))


@pytest.mark.parametrize("name", ["roster.csv", "roster.xlsx"])
def test_a_roster_keeps_every_sheet(written, name):
    folder, match, frozen = written
    roster = read_roster(folder / name, match.system, match.scenario.rules)
    assert not differences(frozen[name], roster, name)


def test_a_library_keeps_every_sheet(written):
    folder, match, frozen = written
    assert not differences(frozen["library"], Library(folder, match.system).sheets(), "library")


def test_house_rules_keep_every_change(written):
    folder, match, frozen = written
    rules = read_house_rules(folder / "house-rules.toml", match.system)
    assert not differences(frozen["house rules"], rules, "rules")


@pytest.mark.parametrize("kind", ["game", "scenario"])
def test_an_interrupted_autosave_is_offered_and_every_generation_opens(kind, tmp_path):
    home = FORMAT_1 / "autosaves"
    frozen = recorded(home / f"{kind}.json.xz")
    for packed in (home / frozen["folder"]).iterdir():
        unpacked(packed, tmp_path / frozen["folder"])
    (generations,) = autosave.listed(tmp_path)
    assert autosave.is_interrupted(tmp_path / frozen["folder"])
    assert len(generations) > 1
    for old, generation in zip(frozen["generations"], generations, strict=True):
        match = generation.load()
        assert not differences(old["about"], generation.about, "about")
        assert not differences(old["scenario"], match.scenario, "scenario")
        assert not differences(old["position"], match.state, "position")
        assert [match.journal.cursor, len(match.journal.entries)] == old["cursor and length"]
