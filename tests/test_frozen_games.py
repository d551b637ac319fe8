"""Saved games open as their own release opened them. These fixtures are never remade."""

import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from tabletop.files.opening import open_match
from tests.frozen import FORMAT_1, changed, differences, recorded, unpacked
from tests.support import FIXTURES

GAMES = FORMAT_1 / "games"
NAMES = sorted(path.name.removesuffix(".tabletop.xz") for path in GAMES.glob("*.tabletop.xz"))
SAVES = sorted(FIXTURES.glob("format-*/games/*.tabletop.xz"))


def record_of(save):
    return recorded(save.with_name(save.name.replace(".tabletop", ".json")))


@pytest.fixture(scope="module", params=SAVES, ids=lambda save: f"{save.parts[-3]}/{save.stem}")
def game(request, tmp_path_factory):
    """A save as it opens today, and what the release made of it."""
    path = unpacked(request.param, tmp_path_factory.mktemp("frozen"))
    return open_match(path), record_of(request.param)


def test_the_saves_hold_every_kind_of_fact(tmp_path):
    kinds = set()
    for name in NAMES:
        with closing(sqlite3.connect(unpacked(GAMES / f"{name}.tabletop.xz", tmp_path))) as save:
            assert save.execute("PRAGMA user_version").fetchone() == (1,)
            for (records,) in save.execute("SELECT records FROM journal"):
                kinds |= {record["fact"] for record in json.loads(records)}
    assert sorted(kinds) == (FORMAT_1 / "kinds-of-fact.txt").read_text(encoding="utf-8").split()
    assert len(kinds) == 144


def test_the_scenario_and_the_first_and_last_positions_are_whole(game):
    match, frozen = game
    assert match.seed == frozen["seed"]
    assert not differences(frozen["scenario"], match.scenario, "scenario")
    assert not differences(frozen["opening"], match.journal.states[0], "opening")
    assert not differences(frozen["final"], match.state, "final")


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-*/games/*.toml")))
def test_a_scenario_frozen_beside_a_save_is_whole(path):
    frozen = recorded(path.with_suffix(".json.xz"))["scenario file"]
    assert not differences(frozen, open_match(path).scenario, path.name)


def test_the_history_has_the_same_branches_and_answers(game):
    match, frozen = game
    assert match.journal.cursor == frozen["cursor"]
    assert not differences(frozen["entries"], match.journal.entries, "entries")


def test_every_entry_leads_to_the_same_position(game):
    match, frozen = game
    positions, alike = [frozen["opening"]], {}
    for number, changes in enumerate(frozen["changes"], 1):
        position = positions[frozen["entries"][number]["parent"]]
        for route, value in changes:
            position = changed(position, route, value)
        positions.append(position)
        assert not differences(position, match.journal.states[number], f"entry {number}", alike)
    assert len(positions) == len(match.journal.states)


def test_a_half_finished_step_waits_on_the_same_question(game):
    match, frozen = game
    assert not differences(frozen["question"], match.question, "question")
    assert not differences(frozen["shown"], match.position, "shown")
    assert not match.misfits()


def test_the_log_has_the_same_words(game):
    match, frozen = game
    lines = [told.line for told in match.log.entries() if told.line]
    assert [[line.text, *line.details] for line in lines] == frozen["log"]


@pytest.mark.parametrize(
    ("change", "count"),
    [
        ({"added": 1}, 0),
        ({"at": (1.0, 2.5)}, 1),
        ({"at": (1.0, 2.0, 3.0)}, 1),
        ({"at": None}, 1),
        ({"veils": {}}, 1),
        ({"veils": {"Ada": "revealed"}}, 1),
        ({"doors": {1, 2}}, 1),
        ({"aim": "Bo"}, 1),
    ],
)
def test_the_comparison_allows_a_new_field_and_nothing_else(change, count):
    frozen = {"at": [1.0, 2.0], "veils": {"mapping": {"Ada": "hidden"}}, "doors": {"set": [1]}}
    fields = {"at": (1.0, 2.0), "veils": {"Ada": "hidden"}, "doors": {1}, "aim": None}
    assert len(differences(frozen | {"aim": None}, SimpleNamespace(**fields | change))) == count
    assert differences({"renamed": None}, SimpleNamespace(**fields))
