import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from tabletop.errors import TabletopError
from tabletop.files.locks import InUse, Lock
from tabletop.files.opening import open_match
from tabletop.files.saves import autosave, autosave_writing, store
from tabletop.files.saves.autosave import About, generations
from tabletop.files.saves.autosave_writing import AutosaveSession
from tabletop.session.match import Match
from tests.files.samples import full_disk, png, posix_only

ABOUT = About("game", "The depot", "Round 1")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def game():
    game = open_match("depot", 1)
    game.begin_phase()
    return game


def go_on(game):
    if name := game.declarer:
        game.declare(game.system.rules.hold(game.state, name))
    else:
        game.step()


def history(game):
    return list(game.journal.entries), game.journal.cursor


def python(script, *arguments, **more):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120, **more)


def test_each_answer_and_each_undo_is_in_the_newest_of_a_few_generations(game, tmp_path):
    writer, seen = AutosaveSession(tmp_path), []
    for turn in range(70):
        game.journal.undo() if turn % 9 == 8 else go_on(game)
        writer.keep(game, ABOUT)
        seen.append(history(game))
        if turn % 4 == 0:
            assert history(generations(writer.folder)[0].load()) == seen[-1]
    ages = [seen.index(history(open_match(each.path))) for each in generations(writer.folder)]
    assert len(set(ages)) == 5 and ages == sorted(ages, reverse=True)


def test_an_answer_does_not_write_the_picture_again(game, tmp_path):
    game = Match(replace(game.scenario, picture=png(10, 10) + os.urandom(2_000_000)), 1)
    writer = AutosaveSession(tmp_path)
    writer.keep(game, ABOUT)
    (first,) = generations(writer.folder)
    before = first.path.read_bytes()
    for _ in range(20):
        go_on(game)
        writer.keep(game, ABOUT)
    (same,) = generations(writer.folder)
    assert same.path.read_bytes()[100_000:1_900_000] == before[100_000:1_900_000]
    assert (history(same.load()), same.load().scenario) == (history(game), game.scenario)


@pytest.mark.parametrize("harm", ["folder", "file", "bytes"])
def test_it_starts_afresh_if_its_file_is_taken_away_or_damaged(game, tmp_path, harm):
    if harm == "folder" and os.name == "nt":
        pytest.skip("Windows lets nobody delete the folder while its lock is open")
    writer = AutosaveSession(tmp_path / "home")
    writer.keep(game, ABOUT)
    path = generations(writer.folder)[0].path
    {
        "folder": lambda: shutil.rmtree(tmp_path / "home"),
        "file": path.unlink,
        "bytes": lambda: path.write_bytes(path.read_bytes()[:5000]),
    }[harm]()
    go_on(game)
    writer.keep(game, ABOUT)
    assert history(generations(writer.folder)[0].load()) == history(game)
    assert autosave.is_live(writer.folder)


def test_old_autosave_sessions_go_but_not_a_live_or_interrupted_one_nor_other_files(game, tmp_path):
    live, crashed = AutosaveSession(tmp_path), AutosaveSession(tmp_path)
    for writer in (live, crashed):
        writer.keep(game, ABOUT)
    crashed._lock.release()
    (tmp_path / "mine").mkdir()
    for _ in range(25):
        writer = AutosaveSession(tmp_path)
        writer.keep(game, ABOUT)
        writer.end()
    left = autosave.sessions(tmp_path)
    assert len(left) == 22 and {live.folder, crashed.folder, writer.folder} <= set(left)
    assert list(filter(autosave.is_interrupted, left)) == [crashed.folder]
    assert (tmp_path / "mine").is_dir()


def test_the_folder_is_bounded_in_bytes(game, tmp_path, monkeypatch):
    monkeypatch.setattr(autosave_writing, "MOST_BYTES", 150_000)
    for _ in range(10):
        writer = AutosaveSession(tmp_path)
        writer.keep(game, ABOUT)
        writer.end()
    sizes = [file.stat().st_size for file in tmp_path.glob("*/*.tabletop")]
    assert 1 < len(sizes) < 10 and sum(sizes) <= 150_000 + max(sizes)
    assert generations(writer.folder)


def test_a_transaction_that_a_crash_left_half_written_is_taken_back(game, tmp_path):
    writer = AutosaveSession(tmp_path)
    writer.keep(game, ABOUT)
    path = generations(writer.folder)[0].path
    before = path.read_bytes()
    # With so small a cache, SQLite writes into the file before the transaction ends.
    script = """import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size = 1")
database.execute("UPDATE game SET scenario = zeroblob(900000)")
os._exit(0)"""
    python(script, path)
    assert path.read_bytes() != before
    assert history(open_match(path)) == history(game)


@posix_only
def test_a_full_disk_leaves_the_save_and_the_autosave_as_they_were(game, tmp_path):
    writer, path, before = AutosaveSession(tmp_path), tmp_path / "game.tabletop", history(game)
    writer.keep(game, ABOUT)
    store.save(game, path)
    game.play(4, auto=True)
    with full_disk(path.stat().st_size + 8192):
        for write in (lambda: writer.keep(game, ABOUT), lambda: store.save(game, path)):
            with pytest.raises(TabletopError, match="the disk is full"):
                write()
    assert history(open_match(path)) == history(generations(writer.folder)[0].load()) == before
    writer.keep(game, ABOUT)
    assert history(generations(writer.folder)[0].load()) == history(game)


READ_ONLY = """import os, sys
from pathlib import Path
from tabletop.files import locks
from tabletop.files.saves import autosave, autosave_writing, store
path = Path(sys.argv[1])
game = store.load(path)
game.play(1)
if os.getuid() == 0:
    import filelock  # Lock imports it late, when the new user may be unable to read Python's files.
    os.setuid(65534)
lock, about = locks.Lock(path), autosave.About("game", "", "")
keep = lambda game, path: autosave_writing.AutosaveSession(path.parent).keep(game, about)
for write in store.save, keep:
    try:
        write(game, path)
    except store.TabletopError as fault:
        print(fault)"""


@posix_only
def test_a_read_only_folder_is_named_as_the_cause(game):
    with tempfile.TemporaryDirectory() as folder:
        store.save(game, path := Path(folder, "game.tabletop"))
        path.chmod(0o666)
        path.parent.chmod(0o555)
        done = python(READ_ONLY, path)
        assert done.stdout.count("the folder is read-only") == 2, done.stderr
        assert history(open_match(path)) == history(game)


def test_another_process_may_not_save_over_an_open_file_until_it_is_let_go(game, tmp_path):
    store.save(game, path := tmp_path / "game.tabletop")
    play = "from tabletop.cli import main; main()", "play", "depot", "--save", path
    lock = Lock(path)
    with pytest.raises(InUse):
        Lock(tmp_path / ".." / tmp_path.name / path.name)
    done = python(*play)
    assert done.returncode == 2 and "open in another Tabletop window" in done.stderr
    assert history(open_match(path)) == history(game)
    lock.release()
    assert python(*play).returncode == 0


def test_a_lock_dies_with_its_process(tmp_path):
    script = """import os, pathlib, sys
from tabletop.files.locks import Lock
lock = Lock(pathlib.Path(sys.argv[1]))
os._exit(0)"""
    python(script, tmp_path / "game")
    assert len(list(tmp_path.iterdir())) == 1
    Lock(tmp_path / "game").release()
    assert list(tmp_path.iterdir()) == []


@posix_only
def test_the_last_finished_step_survives_a_kill():
    done = python("from tests.kills import main; main(4, seed=1)")
    assert done.stdout.startswith("4 kills and nothing lost"), done.stderr
