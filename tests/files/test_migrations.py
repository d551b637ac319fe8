"""Saves are read strictly, are migrated from older formats, and load without running a rule."""

import json
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace

import pytest

from tabletop.board.consequences import Consequential
from tabletop.engine.facts import FACTS
from tabletop.files.opening import open_match
from tabletop.files.saves import autosave, migrations, store
from tabletop.files.saves.autosave_writing import AutosaveSession
from tabletop.files.saves.format import scenario_type
from tabletop.files.saves.format_1.opening import opening_figures
from tabletop.files.saves.migrations import FORMAT
from tabletop.files.schema import adapter
from tabletop.systems.ballad.rules.facts import Fired
from tabletop.systems.registry import SYSTEMS
from tests.files.samples import complaint
from tests.freeze import freeze
from tests.frozen import FORMAT_1, changed, differences, recorded, unpacked
from tests.support import Scripted, figure, scenario, shoot, wall

NAMES = ["ballad", "fantasy-trip", "petal-throne", "step"]


def released(name, folder):
    return unpacked(FORMAT_1 / "games" / f"{name}-refereed.tabletop.xz", folder)


def current(name, folder):
    store.save(store.load(released(name, folder)), path := folder / "current.tabletop")
    return path


def version(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def history(match):
    return match.scenario, match.journal.entries, match.journal.states, match.question


@pytest.mark.parametrize("name", NAMES)
def test_a_migrated_game_is_saved_in_the_current_format_beside_its_old_copy(name, tmp_path):
    old = store.load(path := released(name, tmp_path))
    store.save(old, path)
    assert (version(path), version(store.backup_of(path))) == (FORMAT, 1)
    assert history(store.load(path)) == history(store.load(store.backup_of(path))) == history(old)
    path.write_bytes(path.read_bytes()[:5000])
    assert "last good copy" in complaint(path)


def test_an_autosave_of_format_1_is_carried_on_in_the_current_format(tmp_path):
    folder = recorded(FORMAT_1 / "autosaves" / "game.json.xz")["folder"]
    for packed in (FORMAT_1 / "autosaves" / folder).iterdir():
        unpacked(packed, tmp_path / folder)
    old = autosave.generations(tmp_path / folder)[0]
    match, writer = old.load(), AutosaveSession(tmp_path, tmp_path / folder)
    for _ in range(2):
        match.play(1, auto=True)
        writer.keep(match, old.about)
    writer.end()
    new = autosave.generations(tmp_path / folder)[0]
    assert (version(new.path), version(old.path)) == (FORMAT, 1)
    assert history(new.load()) == history(match)


def test_a_later_migration_runs_after_the_earlier_ones(tmp_path, monkeypatch):
    def to_next_format(save):
        save.scenario["title"] = f"{len(save.scenario['opening'])} figures"

    path = released("step", tmp_path)
    monkeypatch.setitem(migrations.MIGRATIONS, FORMAT, to_next_format)
    monkeypatch.setattr(migrations, "FORMAT", FORMAT + 1)
    loaded = store.load(path).scenario
    assert loaded.title == f"{len(loaded.figures)} figures"


@pytest.mark.parametrize(
    ("fog", "height", "facing"), [(False, "full", 0), (True, "full", 120), (True, "low", 0)]
)
def test_in_format_1_a_figure_first_faced_the_nearest_enemy_that_it_knew_of(fog, height, facing):
    """Bo is 4 yards east, behind a wall, and Dov is further off to the south-west."""
    spots = {"Ada": (20, 10), "Bo": (24, 10), "Dov": (16, 17)}
    sheets = [{"name": n, "side": str(n == "Ada"), "at": list(at)} for n, at in spots.items()]
    walls = [wall((22, 5), (22, 15), height=height)]
    typed = scenario(*sheets, walls=walls, system="fantasy-trip", options={"fog": fog})
    stored = adapter(scenario_type(SYSTEMS["fantasy-trip"])).dump_python(typed, mode="json")
    assert opening_figures(stored)[0]["facing"] == facing


# Loading runs no rule


@pytest.mark.parametrize("saved", [released, current])
@pytest.mark.parametrize("name", NAMES)
def test_loading_runs_no_rule(name, saved, tmp_path, monkeypatch):
    def a_rule(*_):
        pytest.fail("a rule was run")

    before = store.load(path := saved(name, tmp_path)).journal.states
    for kind in FACTS.values():
        monkeypatch.setattr(kind, "decided", a_rule)
        if issubclass(kind, Consequential):
            monkeypatch.setattr(kind, "decide", a_rule)
    for method in ("opening", "enlist", "step", "turn"):
        monkeypatch.setattr(type(SYSTEMS[name]), method, a_rule, raising=False)
    assert store.load(path).journal.states == before


def test_a_changed_rule_leaves_the_history_alone_and_governs_what_follows(tmp_path, monkeypatch):
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (25, 5)))
    game.phase(Ada={"action": "aim", "target": "Bo"})
    game.phase(0, Ada=shoot("Bo"))
    store.save(game, path := tmp_path / "game.tabletop")
    monkeypatch.setattr(Fired, "decide", lambda fact, state: {"Ada": {"debt": 3, "spent": True}})
    loaded = store.load(path)
    ada = loaded.state["Ada"]
    assert (ada.aim, ada.debt, ada.acted, ada.exposure.was_heard) == (None, 0, 2, True)
    game.phase(0, Ada=shoot("Bo"))
    assert game["Ada"].debt == 3


def test_changed_formulas_leave_the_opening_figures_alone(tmp_path, monkeypatch):
    game = Scripted(figure("Ada", (5, 5), health=5), figure("Bo", (25, 5)))
    store.save(game, path := tmp_path / "game.tabletop")
    opening = game.journal.states[0]
    monkeypatch.setattr(
        type(game.system.rules), "opening", lambda *_: opening.changed("Ada", health=1)
    )
    assert store.load(path).journal.states[0]["Ada"].health == 5


# Strict reading


def reseal(database):
    """As a Tabletop that had written all this would have."""
    (text,) = database.execute("SELECT scenario FROM game").fetchone()
    journal = 0
    for row in database.execute("SELECT * FROM journal ORDER BY id").fetchall():
        journal = zlib.crc32("\0".join(map(str, row)).encode(), journal)
    database.execute(
        "UPDATE seal SET scenario = ?, journal = ?", (zlib.crc32(text.encode()), journal)
    )


def in_scenario(place, value="1"):
    return f"UPDATE game SET scenario = json_set(scenario, '$.{place}', {value})"


def in_journal(old, new, column="records"):
    return f"UPDATE journal SET {column} = replace({column}, '{old}', '{new}')"


def with_record(fact, **fields):
    records = json.dumps([{"fact": fact, "with": fields, "throws": []}])
    return f"UPDATE journal SET records = '{records}' WHERE id = 1"


NOVELTIES = {
    "scenario": in_scenario("rain"),
    "sheet": in_scenario("figures[0].rain"),
    "table": in_scenario("rules.shooting.rain"),
    "value": in_scenario("figures[0].stance", "'rain'"),
    "opening": in_scenario("opening[0].stats.rain"),
    "fact": with_record("rain"),
    "record": in_journal('"throws":', '"rain": 1, "throws":'),
    "field": in_journal('"chores":', '"rain": 1, "chores":'),
    "consequence": in_journal('"acted":', '"rain": 1, "acted":'),
    "throw": in_journal('"sides":', '"rain": 1, "sides":'),
    "answer": in_journal('"sides":', '"rain": 1, "sides":', "answers"),
    "adjustment": with_record("adjusted", who="Ada", values={"rain": 1}),
    "plan": with_record("adopted", side="A", orders=[[1, "Ada", '{"figure": "Ada", "rain": 1}']]),
}


@pytest.mark.parametrize("statement", NOVELTIES.values(), ids=NOVELTIES)
def test_an_unknown_name_asks_for_an_update_unless_the_save_is_damaged(statement, tmp_path):
    path = current("ballad", tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)
    assert "damaged" in complaint(path)
    with closing(sqlite3.connect(path)) as database, database:
        reseal(database)
    assert complaint(path).endswith("“rain”, which is new to this Tabletop. Update Tabletop.")


def test_a_field_of_format_1_that_the_migration_leaves_over_is_not_dropped(tmp_path, monkeypatch):
    def careless(save, migrate=migrations.MIGRATIONS[1]):
        migrate(save)
        for fact in save.facts("ballad.declared"):
            fact["plan"]["errands"] = fact["plan"].pop("chores")

    monkeypatch.setitem(migrations.MIGRATIONS, 1, careless)
    assert "“errands”" in complaint(released("ballad", tmp_path))


# Freezing


def test_a_frozen_game_matches_its_record_and_is_never_overwritten(tmp_path):
    match = open_match(FORMAT_1 / "scenario.toml", seed=1)
    match.play(2, auto=True)
    freeze(match, "trial", tmp_path)
    frozen = recorded(tmp_path / "trial.json.xz")
    loaded = open_match(unpacked(tmp_path / "trial.tabletop.xz", tmp_path / "unpacked"))
    position = frozen["opening"]
    for number in loaded.journal.line():
        for route, value in frozen["changes"][number - 1]:
            position = changed(position, route, value)
    assert position == frozen["final"]
    assert not differences(position, match.state)
    assert differences(position, replace(match.state, phase=0))
    assert not differences(frozen["scenario file"], open_match(tmp_path / "trial.toml").scenario)
    with pytest.raises(FileExistsError):
        freeze(match, "trial", tmp_path)
