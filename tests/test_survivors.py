"""Wounds on sheets and in rosters, and taking survivors into the next game."""

import json
from dataclasses import replace

import pytest

from tabletop.cli import main
from tabletop.engine.dice import Modifier
from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.rosters.roster import read_roster, write_roster
from tabletop.files.saves import store
from tabletop.files.scenarios.examples import examples
from tabletop.session.match import Match
from tabletop.session.survivors import aftermath
from tabletop.systems.ballad.rules.wounds import wound
from tabletop.systems.registry import SYSTEMS
from tests.support import figure, scenario


def mauled():
    """Ada has an arm wound of level 3, Bo is felled by a chest wound of 4, and Cy is dead."""
    crew = [figure(name, (5, y), "Crew", tou=4) for name, y in (("Ada", 5), ("Bo", 7), ("Cy", 9))]
    crew[0] |= {"ammo": 2, "kit": ["rope"], "hidden": True}
    match = Match(scenario(*crew, figure("Rook", (30, 5), "Wardens")), seed=1)
    for name, location, level in (("Ada", "left arm", 3), ("Bo", "chest", 4), ("Cy", "belly", 5)):
        match.do(lambda r, n=name, at=location, by=level: wound(r, n, at, Modifier(by + 4, "test")))
    return match


@pytest.mark.parametrize(("days", "levels"), [(0, [3, 3]), (6, [3, 3]), (14, [1, 1]), (21, [])])
def test_wounds_are_carried_below_felling_and_heal_a_level_a_week(days, levels):
    match = mauled()
    left = aftermath(match.system, match.state, "crew", days)
    assert [each.level for sheet in left.survivors for each in sheet.wounds] == levels
    ada = left.survivors[0]
    assert (left.dead, ada.ammo, ada.kit, ada.hidden) == (("Cy",), 2, ("rope",), False)


def test_an_old_wound_keeps_its_pain_and_neither_stuns_nor_bleeds():
    wounds = [{"location": "Left Arm", "level": 3}, {"location": "chest", "level": 5}]
    ada = Match(scenario(figure("Ada", (5, 5), "Crew", grit=0, wounds=wounds))).state["Ada"]
    assert (ada.pain, ada.stun, ada.bleeding, ada.status) == (6 + 8, 0, 0, "up")
    with pytest.raises(BadInput, match=r"Ada.*Did you mean “chest”"):
        scenario(figure("Ada", (5, 5), "Crew", wounds=[{"location": "chets", "level": 1}]))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_roster_command_writes_what_can_be_imported(tmp_path, capsys, suffix):
    match, out = mauled(), tmp_path / f"crew{suffix}"
    store.save(match, game := tmp_path / "game.tabletop")
    with pytest.raises(SystemExit):
        main(["roster", str(game), str(out), "--side", "Crew", "--days", "7", "--json"])
    figures = json.loads(capsys.readouterr().out)["figures"]
    assert {each["name"]: each["wounds"] for each in figures} == {
        "Ada": [{"location": "left arm", "level": 2}],
        "Bo": [{"location": "chest", "level": 2}],
    }
    roster = read_roster(out, match.system, match.state.rules)
    left = aftermath(match.system, match.state, "Crew", 7).survivors
    assert roster.sheets == tuple(replace(sheet, at=(0, 0)) for sheet in left)
    assert not roster.placed and not roster.notes


@pytest.mark.parametrize(
    "name", [example.name for example in examples() if example.system != "ballad"]
)
def test_the_other_systems_carry_lost_points(tmp_path, name):
    match = open_match(name, seed=2)
    match.play(3, auto=True)
    write_roster(aftermath(match.system, match.state).survivors, tmp_path / "left.csv")
    sheets = read_roster(tmp_path / "left.csv", match.system, match.state.rules).sheets
    points = "st" if match.system.name == "fantasy-trip" else "hp"
    after = Match(replace(match.scenario, figures=sheets, orders=())).state
    living = {
        n: max(1, getattr(f, points)) for n, f in match.state.figures.items() if f.status != "dead"
    }
    assert {n: getattr(f, points) for n, f in after.figures.items()} == living


def test_columns_of_remarks_refuse_no_roster(tmp_path):
    (path := tmp_path / "crew.csv").write_text(
        "name,side,Wounds,Note,Lamp,notes,Notes\n"
        'Ada,Crew,a bit bruised,x,yes,Owes Bo,y\nBo,Crew,"location: ear, level: 1",,,,\n'
    )
    system = SYSTEMS["ballad"]
    roster = read_roster(path, system, scenario().rules)
    assert [(s.wounds, s.lamp, s.notes) for s in roster.sheets] == [((), 0, "Owes Bo"), ((), 0, "")]
    assert sum("left out" in note for note in roster.notes) == 5
