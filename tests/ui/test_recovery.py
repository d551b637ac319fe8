import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QToolButton

from tabletop.board.facts import Seated
from tabletop.board.seats import Seat
from tabletop.files.opening import open_match
from tabletop.files.saves import autosave, store
from tabletop.ui.app.crash_handler import CrashHandler
from tabletop.ui.app.notices import Notice
from tests.files.samples import DUEL, changed, full_disk, png, posix_only, write
from tests.support import EXAMPLES
from tests.ui.conftest import Player
from tests.ui.test_window import reply_with, type_path


@pytest.fixture
def another(player):
    """Starts a second window with the same settings."""
    started = []

    def start():
        started.append(Player(player.qtbot, player.settings))
        return started[-1]

    yield start
    for each in started:
        each.window.hide()
        each.window.deleteLater()


@pytest.fixture
def crash(player, another):
    """A crash lets go of every lock and does nothing else. `tests/kills.py` has real ones."""

    def restart():
        documents = player.window.documents
        for lock in (*documents.files.locks, documents.recovery._autosaves._lock):
            lock.release()
        player.window.hide()
        return another()

    return restart


@pytest.fixture
def path(tmp_path):
    """A save in which the first shot will ask for real dice."""
    match = open_match(EXAMPLES / "low-wall.toml", 1)
    match.note(Seated("Crew", Seat(dice="real")))
    store.save(match, path := tmp_path / "game.tabletop")
    return path


def notice(player):
    notices = player.window.documents.notices
    return notices.message.text() if notices.isVisible() else ""


def words(player):
    return " ".join(each.text() for each in player.window.findChildren(QLabel) if each.isVisible())


def names(player):
    return [sheet.name for sheet in player.window.documents.document.scenario.figures]


def to_a_question(player):
    for _ in range(8):
        if player.model.question:
            return player.model.question
        player.key("Return")
    raise AssertionError("nothing was asked")


def generations(player):
    return autosave.listed(player.window.documents.recovery.home)[0]


def test_after_a_crash_it_resumes_at_the_very_question_and_saves_to_its_file(player, crash, path):
    before = path.read_bytes()
    player.open(str(path))
    question, log = to_a_question(player), player.log()
    after = crash()
    assert path.read_bytes() == before
    assert "stopped unexpectedly" in words(after) and "Ada to answer" in words(after)
    after.press("Resume")
    assert (after.model.question, after.log()) == (question, log)
    assert after.window.isWindowModified()
    after.key("Control+S")
    assert open_match(path).question == question


def test_a_resumed_game_is_not_saved_over_a_file_that_has_changed_since(player, crash, path):
    player.open(str(path))
    player.key("Return")
    after = crash()
    store.save(open_match("depot"), path)
    after.press("Resume")
    assert after.window.documents.session and after.window.documents.path is None


def test_it_is_offered_on_starting_with_a_file(player, crash, path):
    player.open(str(path))
    question = to_a_question(player)
    after = crash()
    after.open("depot")
    assert "stopped unexpectedly" in notice(after)
    after.press("Resume")
    assert (after.model.question, notice(after)) == (question, "")


def test_a_damaged_autosave_gives_way_to_the_one_before(player, crash):
    player.open("depot")
    player.key(*["Return"] * 14)
    after = crash()
    newest, older = generations(after)
    newest.path.write_bytes(newest.path.read_bytes()[:9000])
    wanted = older.load().journal.entries
    after.press("Resume")
    assert after.session.match.journal.entries == wanted and "damaged" in notice(after)


def test_a_dismissed_or_discarded_game_is_not_offered_but_stays_in_the_menu(player, crash, another):
    player.open("depot")
    player.key("Return", "Return")
    log, after = player.log(), crash()
    after.press("Dismiss")
    assert "stopped" not in words(after) + words(another())
    after.activate()
    after.menu("File", "Open an autosave", player.session.match.scenario.title, "Round 1")
    assert after.log() == log
    after.when_asked(reply_with("Discard", heard := []))
    assert after.window.close() and heard
    assert "stopped" not in words(another())


def test_a_game_in_another_window_is_not_offered(player, another):
    player.open("depot")
    player.key("Return")
    assert "stopped" not in words(another())


def test_a_deleted_figure_is_gone_from_the_autosave_and_still_in_the_one_before(player, crash):
    player.open("depot")
    player.key("Control+E")
    player.qtbot.wait(10)
    everyone = names(player)
    player.click("Ada")
    player.key("Down", "Delete")
    after = crash()
    after.press("Resume")
    assert names(after) == [name for name in everyone if name != "Ada"]
    after.when_asked(reply_with("Discard", []))
    after.window.documents.open(str(min(after.window.documents.recovery.home.glob("*/1-*"))))
    assert names(after) == everyone


def test_a_playtest_comes_back_with_its_scenario_and_leaves_without_a_question(player, crash):
    player.open("depot")
    player.key("Control+E")
    player.qtbot.wait(10)
    player.click("Ada")
    player.key("Delete", "F5", "Down", "Return")
    kept, after = names(player), crash()
    after.press("Resume")
    assert after.log() == player.log()
    after.key("Control+E")
    assert names(after) == kept and len(after.window.editor.document.played[0].path) == 1
    assert after.window.isWindowModified()


def test_a_second_window_on_a_file_has_a_copy_and_cannot_overwrite_it(player, another, path):
    player.open(str(path))
    before, second, heard = path.read_bytes(), another(), []
    second.open(str(path))
    assert "open in another Tabletop window" in notice(second)
    assert second.window.documents.path is None
    second.when_asked(reply_with("Ok", heard))
    assert not second.window.documents._write(path)
    assert "open in another" in heard[0] and path.read_bytes() == before
    player.window.close()
    second.open(str(path))
    assert (second.window.documents.path, notice(second)) == (path, "")


def test_a_scenario_is_played_in_two_windows_but_edited_in_one(player, another, tmp_path):
    source = str(write(tmp_path / "duel.toml", DUEL))
    player.open(source)
    player.key("Control+E")
    second = another()
    second.open(source)
    assert not notice(second)
    second.key("Control+E")
    assert "this is a copy" in notice(second) and second.window.documents.scenario_file is None


@posix_only
def test_a_failing_autosave_is_told_once_and_play_goes_on(player):
    match = player.open("depot")
    player.key("Return")
    with full_disk(4096):
        player.key("Return")
        assert "the disk is full" in notice(player)
        player.press("Close", player.window.documents.notices)
        cursor = match.journal.cursor
        player.key("Return")
        assert match.journal.cursor > cursor and not notice(player)
    player.key("Return")
    (newest,) = player.window.documents.recovery.home.glob("*/*.tabletop")
    assert open_match(newest).journal.entries == match.journal.entries


def test_a_cut_off_save_offers_its_autosave(player, path):
    player.open(str(path))
    question, heard = to_a_question(player), []
    player.key("Control+S", "Control+N")
    path.write_bytes(path.read_bytes()[:9000])
    player.when_asked(reply_with("Open", heard))
    player.window.documents.open(str(path))
    assert "cut off" in heard[0] and player.model.question == question
    assert player.window.documents.path is None


def test_a_missing_picture_is_named_and_an_autosave_does_without_the_file(player, crash, tmp_path):
    picture, heard = write(tmp_path / "inn.png", png(300, 200)), []
    source = write(tmp_path / "inn.toml", changed("[map]", '[map]\nfile = "inn.png"\nsquare = 1'))
    player.open(str(source))
    player.key("Control+E")
    player.qtbot.wait(10)
    player.drag("Ada", (8, 12))
    picture.unlink()
    after = crash()
    after.when_asked(reply_with("Ok", heard))
    after.window.documents.open(str(source))
    assert "inn.png: there is no such file" in heard[0]
    after.activate()
    after.press("Resume")
    after.key("Control+S")
    saved = open_match(source)
    assert (saved.scenario.picture, saved.state["Ada"].at) == (png(300, 200), (8, 12))


@pytest.mark.qt_no_exception_capture
def test_an_exception_saves_the_game_and_names_the_log(player, tmp_path, monkeypatch):
    match = player.open("depot")
    crash_handler = CrashHandler(tmp_path)
    crash_handler.documents = player.window.documents
    monkeypatch.setattr(sys, "excepthook", crash_handler.handle)
    # After the order is taken, and before the window would have autosaved it.
    monkeypatch.setattr(player.model, "refresh", lambda: 1 / 0)
    player.key("Return")
    player.qtbot.waitUntil(lambda: bool(notice(player)))
    assert "is saved" in notice(player) and str(tmp_path / "tabletop.log") in notice(player)
    assert "ZeroDivisionError" in (tmp_path / "tabletop.log").read_text()
    (newest,) = player.window.documents.recovery.home.glob("*/*.tabletop")
    assert open_match(newest).declarer == match.declarer != match.state.turn_order[-1]


LAUNCH = """
from PySide6.QtCore import QTimer
from tabletop.ui.app import launch

def run(app):
    QTimer.singleShot(0, lambda: 1 / 0)
    for _ in range(3):
        app.processEvents()
    (window,) = (w for w in app.topLevelWidgets() if isinstance(w, launch.Window))
    print(window.table.model.session.match.seed, window.documents.notices.message.text())

launch.Application.exec = run
launch.launch("depot", 41)"""


def test_the_launched_program_outlives_an_exception(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLETOP_SETTINGS", str(tmp_path / "settings.ini"))
    command, root = [sys.executable, "-c", LAUNCH], Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=120)
    assert done.stdout.startswith("41 Something went wrong"), done.stderr
    assert "ZeroDivisionError" in (tmp_path / "tabletop.log").read_text()


def test_a_new_scenario_takes_its_files_name_in_a_dialog_with_visible_arrows(player, tmp_path):
    def reply(dialog):
        image = dialog.findChild(QToolButton, "toParentButton").icon().pixmap(16).toImage()
        pixels = (image.pixelColor(x, y) for x in range(16) for y in range(16))
        inks.extend(pixel.lightness() for pixel in pixels if pixel.alpha() > 128)
        type_path(tmp_path / "x")(dialog)

    inks = []
    player.menu("View", "Dark")
    player.key("Control+B")
    player.when_asked(reply)
    player.key("Control+S")
    assert player.window.windowTitle().startswith("x[*]") and not player.window.isWindowModified()
    assert open_match(tmp_path / "x.toml").scenario.title == "x"
    assert min(inks) > 200


def test_a_notice_lies_under_the_map_with_room_for_its_words(player):
    player.open("depot")
    notices, text = player.window.documents.notices, "Autosave has stopped."
    notices.post("trial", Notice(text, "Save as…"))
    player.qtbot.wait(10)
    assert notices.message.width() >= notices.message.fontMetrics().horizontalAdvance(text)
    assert notices.geometry().right() < player.table.panel.mapTo(player.window, QPoint()).x()
