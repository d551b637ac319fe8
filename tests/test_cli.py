import json
import os
import runpy
import subprocess
import sys
from math import comb
from pathlib import Path

import pytest
from pytest import approx

from tabletop.cli import main
from tests.files.samples import DUEL, changed, portal, uvtt, write
from tests.support import EXAMPLES

ROOT = Path(__file__).parents[1]
OPEN_FIELD = changed("[[14, 4], [14, 16]]", "[[1, 1], [2, 1]]")
BO_RUNS = OPEN_FIELD + '[[order]]\nfigure = "Bo"\nmode = "hasty"\npath = '


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("duel.toml"), DUEL)

    def run(*words, status=0):
        with pytest.raises(SystemExit) as ending:
            main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        assert not (out if status else err)
        return out + err

    return run


@pytest.fixture
def ask(run):
    return lambda *words: json.loads(run(*words, "--json"))


def test_every_example_is_listed_and_passes_its_check(ask):
    examples = ask("examples")["examples"]
    assert examples
    for example in examples:
        assert example.keys() >= {"name", "system", "title"}
        assert ask("check", example["name"])["warnings"] == []


def test_check_a_scenario(ask):
    answer = ask("check", "duel.toml")
    keys = "size", "segments", "doors", "windows", "warnings"
    assert [answer[key] for key in keys] == [[30, 20], 1, 0, 0, []]
    ada = {"name": "Ada", "side": "Crew", "at": [4, 10], "elevation": 0, "status": "up"}
    assert answer["figures"][0].items() >= ada.items()


def test_check_a_map(ask):
    portals = [portal((3, 1), (4, 1), closed=True), portal((5, 1), (6, 1), closed=False)]
    data = uvtt([(1, 1), (2, 1), (2, 2)], size=(12, 6), portals=portals)
    answer = ask("check", write(Path("inn.dd2vtt"), data))
    keys = "size", "segments", "doors", "windows", "figures"
    assert [answer[key] for key in keys] == [approx([20, 10]), 2, 1, 1, []]


def test_check_warns_of_a_figure_who_could_never_hit(run):
    path = write(Path("s.toml"), changed("[14.5, 10]", "[14.5, 10]\nproficiency = 0"))
    assert "Bo could never hit" in run("check", path)


def test_sight_over_a_low_wall(ask):
    answer = ask("sight", "duel.toml", "ada", "BO")
    # From an eye at 1.8 yd, the wall's top at 1.2 yd falls at 1.17 yd on a body of 2 yd.
    assert answer["hidden"] == approx(0.585)
    keys = "distance", "range_band", "cover", "bystanders"
    assert [answer[key] for key in keys] == [10.5, 0, "half", []]


def test_sight_past_a_bystander(ask):
    answer = ask("sight", EXAMPLES / "bystander.toml", "Ada", "Bo")
    (cyr,) = answer["bystanders"]
    assert (answer["hidden"], cyr["name"]) == (0, "Cyr")
    assert cyr["hidden"] >= 0.5 and cyr["cover"] != "none"


@pytest.mark.parametrize(
    ("path", "expected"),
    [([[14.5, 14]], [4, 4, 4, 0, 1, None]), ([[9.5, 10]], [5, 5, 0, 5, 0, None])],
)
def test_path_across_and_along_the_line_of_fire(ask, path, expected):
    answer = ask("path", write(Path("s.toml"), f"{BO_RUNS}{path}"), "Bo", "--against", "Ada")
    keys = "length", "direct", "lateral", "non_lateral", "moving_target", "pause"
    assert [answer[key] for key in keys] == expected


def test_path_gives_the_pause_as_a_point(ask):
    x, y = ask("path", EXAMPLES / "dash.toml", "Bo", "--against", "Ada")["pause"]
    assert 20.7 <= x <= 23 and 5 <= y <= 9.3


def test_odds_in_the_open_are_those_of_four_successes_on_nine_dice(ask):
    answer = ask("odds", write(Path("s.toml"), OPEN_FIELD), "Ada", "Bo")
    hit = sum(comb(9, successes) for successes in range(4, 10)) / 2**9
    assert (answer["hit"], answer["struck"]) == (approx(hit), {"Bo": approx(hit)})
    assert sum(answer["wounds"].values()) == approx(1)
    assert 9 in [modifier["value"] for modifier in answer["modifiers"]]


def test_play_runs_to_the_last_written_order(ask):
    path = write(Path("s.toml"), DUEL + '[[order]]\nphase = 4\nfigure = "Ada"\npath = [[5, 10]]')
    answer = ask("play", write(path, changed('"shoot"', '"aim"', path.read_text())))
    assert [(p["round"], p["phase"]) for p in answer["phases"]] == [(1, 1), (1, 2), (1, 3), (2, 1)]
    assert answer["phases"][0]["order"] == ["Ada", "Bo"]
    assert "Ada" in " ".join(answer["phases"][0]["log"])
    assert (answer["figures"][0]["at"], answer["winner"]) == ([5, 10], None)


def test_the_same_seed_gives_the_same_game_to_its_end(ask):
    first, second = (ask("play", "duel.toml", "--auto", "--seed", 4) for _ in range(2))
    assert first == second
    assert first["winner"] in ("Crew", "Wardens")


def test_a_saved_game_plays_on(ask):
    ask(
        "play",
        EXAMPLES / "low-wall.toml",
        "--auto",
        "--seed",
        1,
        "--phases",
        1,
        "--save",
        "game.tabletop",
    )
    resumed = ask("play", "game.tabletop", "--auto", "--phases", 1, "--save", "game.tabletop")
    assert resumed == ask("play", EXAMPLES / "low-wall.toml", "--auto", "--seed", 1, "--phases", 2)
    assert ask("check", "game.tabletop")["figures"] == resumed["figures"]


def test_a_map_without_figures_plays_to_no_winner(ask):
    assert ask("play", write(Path("inn.uvtt"), uvtt()), "--auto")["winner"] is None


def test_saving_over_the_scenario_is_refused(run):
    assert "not a saved game" in run("play", "duel.toml", "--save", "duel.toml", status=2)
    assert Path("duel.toml").read_text() == DUEL


@pytest.mark.parametrize("command", ["check", "play"])
def test_an_order_that_could_never_be_legal_is_refused(run, command):
    message = run(command, write(Path("s.toml"), BO_RUNS + "[[29, 10]]"), "--json", status=2)
    assert message.startswith("s.toml: Bo’s order for phase 1")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("examples", "depot"),
        ("check duel.toml", "30 × 20 yd"),
        ("sight duel.toml Ada Bo", "10.5 yd"),
        ("path duel.toml Bo --against Ada", "Pause: none"),
        ("odds duel.toml Ada Bo", "74.6%"),
        ("play duel.toml --seed 7", "Seed: 7"),
        ("--help", "sight"),
    ],
)
def test_each_command_prints_for_a_person(run, command, words):
    assert words in run(*command.split())


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("check gone.toml", "gone.toml: there is no such file"),
        ("check .", "it is a folder"),
        ("chek duel.toml", "Did you mean “check”?"),
        ("sight duel.toml Adda Bo", "duel.toml: there is no figure “Adda”. Did you mean “Ada”?"),
        ("sight duel.toml Ada ada", "two different figures"),
        ("path duel.toml Bo", "--against"),
        ("path duel.toml Bob --against Ada", "Did you mean “Bo”?"),
        ("odds duel.toml Ada Zed --json", "Ada, Bo"),
        ("play duel.toml --phases -1", "--phases"),
        ("play duel.toml --seed lucky", "--seed"),
        ("play duel.toml --save absent/game.tabletop", "could not be written"),
    ],
)
def test_bad_input_exits_2_with_the_mend(run, command, words):
    assert words in run(*command.split(), status=2)


def test_a_terminal_without_unicode_gets_its_answer():
    command = [sys.executable, "-m", "tabletop", "check", "depot"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True)
    assert b"figures" in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="apt is for Linux")
@pytest.mark.parametrize("user", [0, 1000])
def test_the_starter_installs_libraries_as_root_and_otherwise_prints_the_command(monkeypatch, user):
    install = runpy.run_path(str(ROOT / "packaging" / "start.py"))["install_system_packages"]
    ran = []
    monkeypatch.setitem(install.__globals__, "missing_packages", lambda: ["libegl1"])
    monkeypatch.setitem(install.__globals__, "run", lambda *words: ran.append(" ".join(words)))
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("DEBIAN_FRONTEND", "")
    if user:
        with pytest.raises(SystemExit, match=r"sudo apt-get install .*libegl1"):
            install()
        assert ran == []
    else:
        install()
        assert ran[-1].startswith("apt-get install") and ran[-1].endswith("libegl1")


def test_route_gives_a_path_that_can_be_written_as_an_order(ask):
    found = ask("route", EXAMPLES / "dash.toml", "bo", "--to", "(21, 12)")
    assert found["path"][-1] == [21, 12] and found["path"] == found["phases"][0]["path"]
    assert (found["mode"], found["stance"]) == ("hasty", "sprinting")
    # Nine dice need 4 successes, and 1 or 2 more against a Moving Target that runs or sprints.
    assert (found["shortest_risk"], found["risk"]) == (256 / 512, 130 / 512)


def test_route_says_what_it_supposes_of_the_enemy(run, ask):
    asked = "route", EXAMPLES / "dash.toml", "bo", "--to", "21,12"
    text, moving = run(*asked), ask(*asked, "--enemy", "moving")
    assert "Shortest: struck 50.0% of the time, if enemies stay put" in text
    assert f"Safest: struck {moving['risk']:.1%} of the time, if enemies move" in text
    assert moving["shortest_risk"] >= 256 / 512


@pytest.mark.parametrize("to", ["12", "a,b", "1,2,3", "nan,1", "400,1"])
def test_route_refuses_what_is_no_place_on_the_map(run, to):
    assert "Traceback" not in run("route", "depot", "Ada", "--to", to, status=2)


def test_simulate_gives_shares_inside_their_intervals(ask):
    found = ask("simulate", "duel.toml", "--runs", 8, "--seed", 1, "--jobs", 1)
    assert found["runs"] == 8 and sum(found["wins"].values()) + found["draws"] == 1
    assert found["casualties"].keys() == found["wins"].keys()
    for side, (low, high) in found["intervals"].items():
        assert low <= found["wins"][side] <= high


def test_the_save_and_the_report_cannot_be_one_file(run):
    said = run("play", "duel.toml", "--save", "g.pdf", "--report", "./g.pdf", status=2)
    assert "both name g.pdf" in said and not Path("g.pdf").exists()


def test_a_round_that_was_not_played_is_refused_with_the_file_named(run):
    said = run("report", "duel.toml", "r.md", "--round", 9, status=2)
    assert said.startswith("duel.toml: There is no round 9")
