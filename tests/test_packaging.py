import importlib
import os
import re
import runpy
import shutil
import subprocess
import sys
import time
import tomllib
import venv
from importlib.metadata import PathDistribution, distribution
from pathlib import Path
from unittest.mock import Mock

import pytest
from PySide6.QtGui import QFontDatabase, QImageReader
from PySide6.QtWidgets import QMessageBox

from tabletop.files.disk import SAVE_MAGIC
from tabletop.files.opening import open_match
from tabletop.files.saves import store

ROOT = Path(__file__).parents[1]

# In a process of its own, since launching makes the one application that a process may have.
FINDER = """
import sys
from PySide6.QtGui import QFileOpenEvent
from tabletop.ui.app import launch

def open_from_the_finder(app):
    app.sendEvent(app, QFileOpenEvent(sys.argv[1]))
    app.processEvents()
    (window,) = (w for w in app.topLevelWidgets() if isinstance(w, launch.Window))
    print(window.documents.path.name, window.table.model.session.match.seed)

launch.Application.exec = open_from_the_finder
launch.launch(None, None)
"""


def test_a_file_from_the_finder_is_laid_on_the_table(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLETOP_SETTINGS", str(tmp_path / "settings.ini"))
    game = tmp_path / "Friday night.tabletop"
    store.save(open_match("depot", 41), game)
    command = [sys.executable, "-c", FINDER, game]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "Friday night.tabletop 41\n"), done.stderr
    assert "Friday night.tabletop" in (tmp_path / "settings.ini").read_text("utf-8")


def test_the_tests_have_fonts_off_screen(qapp):
    assert QFontDatabase.families()


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module


@pytest.mark.parametrize(
    ("platform", "name", "sizes"),
    [
        ("linux", "tabletop.png", {256}),
        ("win32", "tabletop.ico", {16, 24, 32, 48, 64, 256}),
        ("darwin", "tabletop.icns", {32, 64, 128, 256, 512, 1024}),
    ],
)
def test_each_platform_gets_its_icon_in_every_size(qapp, script, tmp_path, platform, name, sizes):
    path = script("icons").write_icon(tmp_path, platform)
    reader, pictures = QImageReader(str(path)), []
    for number in range(reader.imageCount()):
        reader.jumpToImage(number)
        pictures.append(reader.read())
    assert (path.name, {picture.width() for picture in pictures}) == (name, sizes)
    for picture in pictures:
        side = picture.width()
        assert picture.pixelColor(side // 4, side // 4).name() == "#e9e4d6"


def needs(*tools):
    absent = sys.platform != "linux" or not all(map(shutil.which, tools))
    return pytest.mark.skipif(absent, reason=f"needs Linux with {', '.join(tools)}")


@pytest.fixture
def registered(script, tmp_path, monkeypatch):
    """A program with an awkward path, which notes its arguments, in a desktop of its own."""
    program = tmp_path / 'my "old" $games' / "tabletop"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$0.part"\nmv "$0.part" "$0.said"\n')
    program.chmod(0o755)
    files = Path(shutil.copytree(ROOT / "packaging" / "linux", tmp_path / "files"))
    script("icons").write_icon(files, "linux")
    shutil.copy(script("icons").DRAWING, files)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    script("registration").register(program, files)
    return program


@needs("desktop-file-validate")
def test_the_desktop_entry_is_valid(registered, tmp_path):
    entry = tmp_path / "share" / "applications" / "tabletop.desktop"
    done = subprocess.run(["desktop-file-validate", entry], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@needs("gio", "update-mime-database", "update-desktop-database")
@pytest.mark.parametrize("name", ["Friday night.tabletop", "no suffix"])
def test_the_desktop_opens_a_save_with_the_program(registered, tmp_path, name):
    store.save(open_match("depot", 1), tmp_path / name)
    subprocess.run(["gio", "open", tmp_path / name], check=True, timeout=60)
    said, deadline = registered.with_suffix(".said"), time.monotonic() + 30
    while not said.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert said.read_text().splitlines() == ["--from-desktop", str(tmp_path / name)]


@needs()
def test_unregistering_leaves_nothing_of_ours(registered, script, tmp_path):
    assert list((tmp_path / "share").rglob("*tabletop*"))
    script("registration").unregister()
    assert list((tmp_path / "share").rglob("*tabletop*")) == []


@needs()
def test_a_desktop_without_its_tools_is_told_how_to_finish(registered, script, monkeypatch):
    monkeypatch.setenv("PATH", "")
    said = script("registration").register(registered, registered.parents[1] / "files")
    assert "install update-mime-database" in said


def test_windows_is_given_a_command_that_survives_spaces(script):
    values = script("registration").registry_values(Path("My Games", "tabletopw.exe"))
    command = values[values[".tabletop"] + r"\shell\open\command"]
    assert command == f'"My Games{os.sep}tabletopw.exe" --from-desktop "%1"'


@pytest.mark.parametrize("has_streams", [True, False])
def test_a_bad_file_opened_from_the_desktop_is_explained_in_a_box(
    qapp, script, tmp_path, monkeypatch, has_streams
):
    (bad := tmp_path / "cut.tabletop").write_bytes(SAVE_MAGIC)
    shown = []
    # A process can have only one application, and the tests' own is already there.
    monkeypatch.setattr("tabletop.ui.app.launch.Application", Mock(return_value=qapp))
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
    with monkeypatch.context() as windowed, pytest.raises(SystemExit, match="2"):
        if not has_streams:
            windowed.setattr(sys, "stdout", None)
            windowed.setattr(sys, "stderr", None)
        script("entry").main(["--from-desktop", str(bad)] if has_streams else [str(bad)])
    assert len(shown) == 1 and "cut.tabletop" in shown[0] and "damaged" in shown[0]


def test_licences_are_gathered_for_what_is_bundled_and_nothing_else(script, tmp_path):
    sources = [Path(importlib.import_module(name).__file__) for name in ("shapely", "PySide6")]
    stray, out = tmp_path / "libstray.so.1", tmp_path / "out"
    assert script("notices").gather([*sources, stray], out) == [stray]
    index = (out / "INDEX.txt").read_text(encoding="utf-8")
    assert "LGPL-3.0-only" in index and "pytest" not in index
    for text in (out / "shapely" / "LICENSE_GEOS", out / "texts" / "LGPL-3.0.txt"):
        assert "GNU LESSER GENERAL PUBLIC LICENSE" in text.read_text(encoding="utf-8")


def test_a_package_without_a_licence_stops_the_build(script, tmp_path):
    (tmp_path / "METADATA").write_text("Name: bare\nVersion: 1\n")
    with pytest.raises(LookupError, match="bare has no licence"):
        script("notices").copy_texts(PathDistribution(tmp_path), tmp_path / "out")


def test_the_notices_name_every_dependency():
    notices = (ROOT / "NOTICES.md").read_text(encoding="utf-8").lower().replace("_", "-")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted, seen = list(project["dependencies"]), set()
    while wanted:
        name = re.match(r"[\w.-]+", wanted.pop())[0].lower().replace("_", "-")
        if name not in seen:
            seen.add(name)
            wanted += [need for need in distribution(name).requires or [] if ";" not in need]
    assert [name for name in seen if name not in notices] == []


@needs()
def test_the_starter_asks_for_what_pyinstaller_needs_on_debian(monkeypatch):
    missing = runpy.run_path(str(ROOT / "packaging" / "start.py"))["missing_for_bundle"]
    monkeypatch.setitem(missing.__globals__, "loads", lambda library: False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "base_prefix", "/usr")
    assert {"binutils", "libxcb-cursor0", f"libpython3.{sys.version_info.minor}"} <= set(missing())


def test_the_starter_runs_a_checkout_that_was_never_installed(tmp_path, monkeypatch, capfd):
    checkout = tmp_path / "José Álvarez"
    shutil.copytree(ROOT / "packaging", checkout / "packaging")
    shutil.copy(ROOT / "pyproject.toml", checkout)
    (checkout / "tabletop").mkdir()
    (checkout / "tabletop" / "__main__.py").write_text("import sys; print(*sys.argv[1:])")
    venv.create(checkout / ".venv", symlinks=os.name != "nt")
    main, ran = runpy.run_path(str(checkout / "packaging" / "start.py"))["main"], []
    monkeypatch.setitem(main.__globals__, "missing_packages", list)
    monkeypatch.setitem(main.__globals__, "run", lambda *words: ran.extend(map(str, words)))
    monkeypatch.setenv("PYTHONPATH", "")
    assert (main(["play", "depot"]), capfd.readouterr().out.strip()) == (0, "play depot")
    assert "--editable" not in ran and any(word.startswith("shapely") for word in ran)


def test_the_bundles_trial_leaves_the_users_settings_alone(script, tmp_path, monkeypatch):
    def open_window(command, env, timeout, **_):
        given.append(Path(env["TABLETOP_SETTINGS"]).parent)
        raise subprocess.TimeoutExpired(command, timeout)

    given, bundle = [], script("bundle")
    monkeypatch.setattr(subprocess, "run", open_window)
    bundle.try_window(tmp_path)
    assert given == [tmp_path]
