"""`simulate --doctrine` and `--set`."""

import json

import pytest

from tabletop.cli import main
from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.scenarios.variations import varied


def test_the_changes_are_for_the_trial_alone():
    match = open_match("depot")
    settings = ["ada.ADR = 3", "Ada.weapon=rifle", "Bo.at=[40, 5]"]
    position = varied(match, ["crew=Tactician", "Wardens=hold"], settings).position
    assert (position["Ada"].stats.adr, position["Ada"].ammo, position["Bo"].at) == (3, 5, (40, 5))
    assert [position.seats[side].doctrine for side in position.sides] == ["tactician", "hold"]
    assert (match.state["Ada"].stats.adr, match.state.seats["Crew"].doctrine) == (8, None)


def test_a_game_in_play_goes_on_from_where_it_stands():
    match = open_match("depot", 1)
    match.play(1, auto=True)
    ada = varied(match, [], ["Ada.proficiency=12"]).position["Ada"]
    assert ada.at == match.state["Ada"].at != ada.sheet.at
    assert ada.stats.proficiency == 12


@pytest.mark.parametrize(
    ("source", "doctrines", "settings", "words"),
    [
        ("depot", ["Crew"], [], "SIDE=NAME"),
        ("depot", ["Crow=hold"], [], "Did you mean “Crew”"),
        ("depot", ["Crew=tactitian"], [], "Did you mean “tactician”"),
        ("depot", [], ["Ada=3"], "FIGURE.KEY=VALUE"),
        ("depot", [], ["Adda.adr=3"], "Did you mean “Ada”"),
        ("depot", [], ["Ada.proficency=3"], "Did you mean “proficiency”"),
        ("depot", [], ["Ada.adr=quick"], "--set Ada.adr=quick"),
        ("depot", [], ["Ada.weapon=rifel"], "Did you mean “rifle”"),
        ("depot", [], ["Ada.name=Eve"], "cannot be changed"),
    ],
)
def test_a_bad_change_is_explained(source, doctrines, settings, words):
    with pytest.raises(BadInput, match=words):
        varied(open_match(source), doctrines, settings)


def test_only_ballad_has_the_tactician():
    match = open_match("arena")
    with pytest.raises(BadInput, match="only Ballad"):
        varied(match, [f"{match.state.sides[0]}=tactician"], [])


def test_the_command_plays_with_the_changes(tmp_path, capsys):
    figures = (("Ada", "Crew", 2), ("Bo", "Wardens", 8))
    entries = (f'[[figure]]\nname = "{n}"\nside = "{s}"\nat = [{x}, 2]\n' for n, s, x in figures)
    (path := tmp_path / "duel.toml").write_text("[map]\nsize = [10, 4]\n" + "".join(entries))
    changes = "--set Bo.proficiency=40 --set Bo.adr=9 --doctrine Wardens=tactician"
    with pytest.raises(SystemExit):
        main(["simulate", str(path), *f"--runs 4 --jobs 1 --seed 1 --json {changes}".split()])
    assert json.loads(capsys.readouterr().out)["wins"]["Crew"] == 0
