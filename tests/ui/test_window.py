import os
import subprocess
import sys
from itertools import combinations

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMessageBox

from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tests.support import EXAMPLES, figure, scenario

NO_KEYS = Qt.KeyboardModifier.NoModifier


def type_path(path):
    def reply(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return reply


def reply_with(button, heard):
    def reply(box):
        heard.append(box.text())
        box.button(getattr(QMessageBox.StandardButton, button)).click()

    return reply


def test_a_first_launch_offers_the_examples_and_guides_one_phase(player):
    player.settings.setValue("guided", False)
    player.press("Play")
    player.press("Start")
    player.activate()
    guide = player.table.guide
    player.qtbot.waitUntil(lambda: "Drag" in guide.message.text())
    player.key("E")
    player.qtbot.waitUntil(lambda: "Press Enter" in guide.message.text())
    player.key("Return")
    player.qtbot.waitUntil(lambda: "So play goes on" in guide.message.text())
    player.key("Return")
    player.qtbot.waitUntil(lambda: player.window.preference("guided"))
    assert not guide.isVisible()


def test_a_game_saved_in_mid_phase_opens_where_it_was(player, tmp_path):
    match = player.open(str(EXAMPLES / "dash.toml"))
    player.key("Return", "Return", "N")
    log = player.log()
    player.when_asked(type_path(tmp_path / "game"))
    player.key("Control+S")
    assert not player.window.isWindowModified()
    player.activate()
    player.key("Control+N")
    player.press("game.tabletop")
    assert player.session.match is not match
    assert (player.log(), player.model.position) == (log, match.state)


def test_a_failed_load_leaves_the_game_and_its_file_alone(player, tmp_path):
    good, bad, heard = tmp_path / "good.tabletop", tmp_path / "bad.toml", []
    store.save(open_match("depot"), good)
    bad.write_text("[map]\nsise = [30, 20]")
    match = player.open(str(good))
    player.when_asked(reply_with("Ok", heard))
    player.window.documents.open(str(bad))
    assert "size" in heard[0]
    assert (player.session.match, player.window.documents.path) == (match, good)
    player.open("depot")
    assert player.window.documents.path is None


def test_a_cut_off_save_offers_the_last_good_copy(player, tmp_path):
    path, match, heard = tmp_path / "game.tabletop", open_match("depot"), []
    store.save(match, path)
    store.save(match, path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    player.when_asked(reply_with("Open", heard))
    player.window.documents.open(str(path))
    assert "cut off" in heard[0]
    assert player.session.match.seed == match.seed


def test_closing_with_unsaved_play_asks_first(player):
    player.open("depot")
    player.key("Return")
    player.when_asked(reply_with("Cancel", []))
    assert not player.window.close()


def test_a_dropped_file_is_opened(player):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(EXAMPLES / "dash.toml"))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, NO_KEYS
    QApplication.sendEvent(player.window, QDragEnterEvent(QPointF(300, 300), *how))
    QApplication.sendEvent(player.window, QDropEvent(QPointF(300, 300), *how))
    player.qtbot.waitUntil(lambda: player.window.windowTitle().startswith("Dash for cover"))


def test_the_wheel_zooms_at_the_pointer(player):
    player.open("depot")
    view, before = player.table.view, player.pixel("Ada")
    scale, pixel = view.frame.scale, view.frame.to(player.model.position["Ada"].at)
    turn = QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(view.viewport(), QWheelEvent(pixel, pixel, *turn, False))
    assert view.frame.scale > 1.5 * scale
    assert (player.pixel("Ada") - before).manhattanLength() <= 2


def test_labels_in_a_crowd_do_not_cover_each_other(player):
    crowd = [figure(f"{'AB'[n % 2]}-{n}", (10 + n % 4, 10 + n // 4)) for n in range(12)]
    player.open(scenario(*crowd, size=(30, 20)))
    player.window.grab()
    boxes = player.table.view.map_scene.label_boxes
    assert len(boxes) >= 10
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_markup_in_a_name_stays_text(player):
    name = "<b>A & B</b>"
    player.open(scenario(figure(name, (5, 5), "Crew", adr=3), figure("Bo", (9, 9))))
    showing = [label for label in player.window.findChildren(QLabel) if name in label.text()]
    assert len(showing) >= 3
    assert {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}
    assert "&lt;b&gt;A &amp; B" in player.button("Shoot").toolTip()


@pytest.mark.parametrize("scheme", ["Light", "Dark"])
def test_it_fits_1280_by_720_with_the_largest_text(player, scheme):
    player.open("depot")
    player.menu("View", scheme)
    player.menu("View", "Largest text")
    assert player.window.size().toTuple() == (1280, 720)
    assert player.table.view.width() > 700
    corner = player.window.grab().toImage().pixelColor(2, 700)
    assert (corner.lightness() > 128) == (scheme == "Light")


def test_a_figure_is_painted_where_it_is_clicked(player):
    """In the plain drawing, where a base is all of one colour."""
    player.window.prefer("plain", True)
    player.open(scenario(figure("Ada", (5, 10)), figure("Bo", (20, 10), adr=9), size=(30, 20)))
    player.drag("Ada", (8, 14))
    player.point_at((25, 3))
    image, frame = player.window.grab().toImage(), player.table.view.frame
    assert image.devicePixelRatio() == float(os.environ.get("QT_SCALE_FACTOR", 1))

    def colour(where):
        pixel = QPointF(player.pixel(where)) + QPointF(frame.radius * 0.65, 0)
        return image.pixelColor((pixel * image.devicePixelRatio()).toPoint())

    assert colour("Bo").name() == frame.colour("Wardens").name()
    assert colour((8, 14)).blue() > colour((8, 14)).red() + 30
    player.click("Bo")
    assert player.order.target == "Bo"


@pytest.mark.parametrize("factor", ["1.5", "2"])
def test_figure_ghost_and_click_agree_on_a_scaled_display(factor):
    test = f"{__file__}::test_a_figure_is_painted_where_it_is_clicked"
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", test],
        env={**os.environ, "QT_SCALE_FACTOR": factor},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout


def test_the_welcome_page_opens_without_the_engine(tmp_path):
    program = f"""
import sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
import tabletop.cli
from tabletop.ui.app.launch import Window
app = QApplication([])
window = Window(QSettings({str(tmp_path / "settings.ini")!r}, QSettings.Format.IniFormat))
print(sorted({{"numpy", "pydantic", "qtawesome", "tabletop.engine"}} & sys.modules.keys()))
window.documents.open("duel")
print(window.table.model.turn.title)
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert ran.stdout.splitlines() == ["[]", "Round 1 · Phase 1"], ran.stderr


def test_the_guide_keeps_off_the_figure_that_it_speaks_of(player):
    player.settings.setValue("guided", False)
    player.open(scenario(figure("Ada", (20, 22.5)), figure("Bo", (5, 5), adr=9), size=(40, 24)))
    guide = player.table.guide
    assert guide.isVisible() and guide.message.text().startswith("Ada")
    assert not guide.rect().contains(guide.mapFrom(player.window, player.pixel("Ada")))
