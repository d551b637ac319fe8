import errno
import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tabletop.engine.dice import Throw
from tabletop.errors import TabletopError
from tabletop.files.opening import is_save, open_match
from tabletop.files.saves import store
from tabletop.files.saves.migrations import FORMAT
from tabletop.files.scenarios import rulebooks
from tabletop.files.scenarios.examples import examples
from tabletop.session import queries
from tests.files.samples import DUEL, changed, complaint, png, uvtt, write
from tests.support import EXAMPLES


@pytest.fixture
def game(tmp_path):
    game = open_match(write(tmp_path / "duel.toml", DUEL), seed=3)
    game.play()
    return game


@pytest.fixture
def path(tmp_path, game):
    store.save(game, path := tmp_path / "game #1 100%.tabletop")
    return path


def reopened(game, folder):
    store.save(game, folder / "copy.tabletop")
    return open_match(folder / "copy.tabletop")


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def test_a_save_holds_the_picture_and_tables_and_needs_no_other_file(tmp_path):
    inn = write(tmp_path / "inn.uvtt", uvtt([(1, 1), (2, 1)], size=(18, 12), picture=png(90, 60)))
    text = changed("size = [30, 20]", 'file = "inn.uvtt"') + "[rules.shooting]\nbase_rs = 2"
    text = changed('"carbine"', '{ base = "rifle", tn = 5 }\narmour = { head = "iron" }', text)
    game = open_match(source := write(tmp_path / "duel.toml", text))
    inn.unlink()
    source.unlink()
    copy = reopened(game, tmp_path).scenario
    assert (copy.picture, copy.rules.shooting.base_rs) == (png(90, 60), 2)
    assert copy == replace(game.scenario, map_file="")


def test_a_later_change_to_the_tables_leaves_a_save_alone(game, path, monkeypatch):
    tables = rulebooks.default_tables(game.system)
    tables["shooting"]["base_rs"] = 9
    monkeypatch.setattr("tabletop.files.saves.format.default_tables", lambda system: tables)
    assert open_match(path).scenario.rules.shooting.base_rs == 4


def test_a_game_saved_between_phases_plays_on_as_it_would_have(tmp_path):
    whole, halted = (open_match(EXAMPLES / "low-wall.toml", seed=5) for _ in range(2))
    whole.play(8, auto=True)
    halted.play(2, auto=True)
    copy = reopened(halted, tmp_path)
    copy.play(6, auto=True)
    assert queries.summary(copy) == queries.summary(whole)


def test_a_game_saved_at_any_step_of_a_phase_plays_on_as_it_would_have(tmp_path):
    game = open_match(EXAMPLES / "dash.toml", seed=2)
    game.play(1)
    end = queries.summary(game)
    for step in game.journal.line()[:-1]:
        game.journal.cursor = step
        copy = reopened(game, tmp_path)
        assert (queries.summary(copy), copy.question) == (queries.summary(game), game.question)
        copy.play(1)
        assert queries.summary(copy) == end


def test_a_half_finished_step_keeps_its_answers_and_its_question(tmp_path):
    typed_in = open_match(write(tmp_path / "duel.toml", DUEL), seed=3)
    typed_in.begin_phase()
    while name := typed_in.declarer:
        typed_in.declare(typed_in.written(name) or typed_in.system.rules.hold(typed_in.state, name))
    typed_in.reply = lambda question, run: None
    while typed_in.step():
        pass
    typed_in.answer(Throw(typed_in.question, 9))
    copy = reopened(typed_in, tmp_path)
    assert copy.question == typed_in.question is not None
    assert ([answer.value for answer in copy.attempt.answers], copy.misfits()) == ([9], [])
    del typed_in.reply
    for each in (typed_in, copy):
        each.play(1)
    assert queries.summary(copy) == queries.summary(typed_in)


def test_undo_and_redo_survive(game, tmp_path):
    end = queries.summary(game)
    game.journal.undo()
    copy = reopened(game, tmp_path)
    assert copy.journal.entries == game.journal.entries
    assert queries.summary(copy) == queries.summary(game)
    while copy.journal.can_undo:
        copy.journal.undo()
    assert queries.summary(copy)["phases"] == []
    while copy.journal.can_redo:
        copy.journal.redo()
    assert queries.summary(copy) == end


def test_a_save_keeps_its_seed_unless_given_another(path):
    assert (open_match(path).seed, open_match(path, seed=0).seed) == (3, 0)


def test_a_save_is_known_by_its_bytes(game, path, tmp_path):
    assert queries.summary(open_match(path.rename(tmp_path / "game.txt"))) == queries.summary(game)
    assert not is_save(tmp_path / "duel.toml")


@pytest.mark.parametrize("share", [0, 0.0005, 0.004, 0.5, 0.9999])
def test_a_cut_off_save_offers_the_last_good_copy(game, path, share):
    store.save(game, path)
    write(path, path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(store.Damaged, match=r"cut off.*last good copy") as damage:
        open_match(path)
    # Saving over the damaged file must not put it in the good copy's place.
    store.save(game, path)
    assert queries.summary(open_match(damage.value.backup)) == queries.summary(game)


def test_a_cut_off_save_without_a_copy_says_so(path):
    assert "No earlier copy" in complaint(write(path, path.read_bytes()[:5000]))


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("PRAGMA user_version = 99", "format 99"),
        ("PRAGMA application_id = 0", "not a saved game"),
        ("""UPDATE journal SET records = '[{"fact": "rain"}]'""", "damaged"),
        ("UPDATE game SET scenario = json_set(scenario, '$.system', 'chess')", "“chess”"),
        ("UPDATE game SET cursor = 999", "damaged"),
        ("UPDATE journal SET records = '['", "damaged"),
        ("DELETE FROM journal WHERE id = 2", "damaged"),
        ("DELETE FROM game", "damaged"),
        ("UPDATE game SET picture = 7", "damaged"),
        ("UPDATE journal SET instead_of = '' WHERE id = 2", "damaged"),
        ("UPDATE journal SET records = replace(records, '\"Bo\"', '\"Nobody\"')", "damaged"),
        ("UPDATE game SET scenario = replace(scenario, '[30.0,', '[NaN,')", "damaged"),
        ("UPDATE game SET scenario = json_set(scenario, '$.map.size[0]', 6000)", "5,000"),
        ("UPDATE game SET scenario = json_remove(scenario, '$.map.walls[0].points[0]')", "damaged"),
        ("UPDATE game SET scenario = json_set(scenario, '$.figures[0].at[0]', 900)", "damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_save_is_explained(path, statement, words):
    execute(path, statement)
    assert words in complaint(path)


def test_a_failed_save_leaves_the_folder_as_it_was(game, path, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    store.save(game, path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    game.play(1)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TabletopError, match="could not be written: the disk is full"):
        store.save(game, path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", ["notes.txt", "notes.tabletop", "game #1 100%.previous.tabletop"])
def test_saving_never_overwrites_what_is_not_a_save(game, path, tmp_path, name):
    notes = write(tmp_path / name, "My notes")
    with pytest.raises(TabletopError, match="not a saved game"):
        store.save(game, path if "previous" in name else notes)
    assert notes.read_text() == "My notes"


def test_saving_never_overwrites_another_programs_database(game, tmp_path):
    execute(tmp_path / "books.db", "CREATE TABLE books (title)")
    with pytest.raises(TabletopError, match="not a saved game"):
        store.save(game, tmp_path / "books.db")


def test_saving_never_overwrites_a_newer_format(game, path):
    execute(path, f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(TabletopError, match="newer Tabletop"):
        store.save(game, path)
    assert path.read_bytes() == before


def test_a_save_that_would_not_load_never_becomes_the_good_copy(game, path):
    store.save(game, path)
    execute(path, "UPDATE journal SET records = '['")
    assert "last good copy" in complaint(path)
    store.save(game, path)
    assert queries.summary(open_match(store.backup_of(path))) == queries.summary(game)


def test_a_damaged_picture_does_not_cost_the_game(game, path):
    execute(path, "UPDATE game SET picture = x'89504e470d0a1a0a'")
    assert queries.summary(open_match(path)) == queries.summary(game)


def test_a_bug_in_the_wording_does_not_cost_the_game(game, path, monkeypatch):
    monkeypatch.setattr(type(game.system.presenter), "words", lambda *_: 1 / 0)
    assert open_match(path).journal.entries == game.journal.entries


@pytest.mark.parametrize("name", [example.name for example in examples()])
def test_what_play_produces_passes_the_checks_for_an_altered_save(name, tmp_path):
    game = open_match(name, seed=4)
    game.play(3, auto=True)
    store.save(game, path := tmp_path / "game.tabletop")
    execute(path, "DROP TABLE seal")
    assert queries.summary(open_match(path)) == queries.summary(game)


def test_a_loaded_game_is_saved_with_what_is_played_afterwards(path, tmp_path):
    game = open_match(path)
    game.journal.undo()
    game.play(2, auto=True)
    assert reopened(game, tmp_path).journal.entries == game.journal.entries
