"""What Windows and macOS do differently, simulated."""

import ctypes
import errno
import io
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from tabletop.cli import main
from tabletop.errors import TabletopError
from tabletop.files import disk, locks
from tabletop.files.disk import database_uri, replacing, swapping
from tabletop.files.toml.parsing import parse_toml
from tests.files.samples import DUEL, posix_only, write

DENIED = PermissionError(errno.EACCES, "Access is denied")


@posix_only
def test_sqlite_opens_a_file_on_a_network_share(tmp_path):
    """Here //tmp/x is /tmp/x, so a share on a server called "tmp" can be reached."""
    with closing(sqlite3.connect(path := tmp_path / "my #1 game")) as database:
        database.execute("PRAGMA user_version = 7")
    uri = database_uri(PureWindowsPath(f"/{path}"), "ro")
    with closing(sqlite3.connect(uri, uri=True)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (7,)
    assert database_uri(PureWindowsPath(r"\\nas\games\g"), "rw") == "file:////nas/games/g?mode=rw"
    assert database_uri(PureWindowsPath(r"C:\g"), "rw") == "file:///C:/g?mode=rw"


def test_a_folder_that_denies_writes_is_tried_once_and_not_for_a_private_folder(
    tmp_path, monkeypatch
):
    modes = []

    def mkdir(path, mode):
        modes.append(mode)
        raise DENIED

    monkeypatch.setattr(os, "mkdir", mkdir)
    with pytest.raises(TabletopError, match="read-only"), replacing(tmp_path / "f"):
        pass
    assert modes == [0o777]


@pytest.fixture
def scanner(monkeypatch):
    """Holds a file of this name through so many attempts to replace it."""
    monkeypatch.setattr(disk, "PAUSES", [0] * len(disk.PAUSES))
    holds, replace = {}, os.replace

    def unless_held(source, target):
        if holds.get(name := Path(target).name):
            holds[name] -= 1
            raise DENIED
        replace(source, target)

    monkeypatch.setattr(os, "replace", unless_held)
    return holds


def test_a_save_waits_for_a_scanner(tmp_path, scanner):
    scanner.update(game=3, backup=3)
    with swapping(write(tmp_path / "game", "old"), tmp_path / "backup") as new:
        new.write_text("new")
    assert {f.name: f.read_text() for f in tmp_path.iterdir()} == {"game": "new", "backup": "old"}


@pytest.mark.parametrize("held", ["game", "backup"])
def test_a_scanner_that_never_lets_go_costs_neither_the_file_nor_its_backup(
    tmp_path, scanner, held
):
    scanner[held] = 100
    game, backup = write(tmp_path / "game", "old"), write(tmp_path / "backup", "older")
    with pytest.raises(PermissionError), swapping(game, backup) as new:
        new.write_text("new")
    assert {f.name: f.read_text() for f in tmp_path.iterdir()} == {"game": "old", "backup": "older"}


def test_macos_flushes_the_drives_cache_and_does_without_on_a_share(tmp_path, monkeypatch):
    asked = []

    def refuse(file, command):
        asked.append(command)
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=refuse))
    with replacing(path := tmp_path / "f") as new:
        new.write_text("new")
    assert (asked, path.read_text()) == ([51], "new")


def test_windows_hides_the_lock_file(tmp_path, monkeypatch):
    set_on = {}
    kernel = SimpleNamespace(SetFileAttributesW=set_on.__setitem__)
    monkeypatch.setattr(locks, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    locks.Lock(tmp_path / "game").release()
    assert set_on == {str(tmp_path / ".game.lock"): 2}


@pytest.mark.parametrize(("stream", "name"), [("stdout", "−4.toml"), ("stderr", "−4.absent")])
def test_redirected_output_is_utf_8(tmp_path, monkeypatch, stream, name):
    write(tmp_path / "−4.toml", DUEL.replace("Low wall", "−4"))
    monkeypatch.setattr(sys, stream, pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    with pytest.raises(SystemExit):
        main(["check", str(tmp_path / name)])
    pipe.flush()
    assert "−4".encode() in pipe.buffer.getvalue()


@pytest.mark.parametrize(
    "typed", [r"\\nas\maps\t.png", r"\\\\nas\\maps\\t.png", r"\\nas/maps/t.png"]
)
def test_a_share_keeps_both_its_slashes(typed):
    assert parse_toml(f'file = "{typed}"'.encode()) == {"file": "//nas/maps/t.png"}
