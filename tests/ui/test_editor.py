import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tabletop.files.opening import locate, open_match
from tabletop.files.scenarios.writing import write_scenario
from tabletop.session import queries
from tabletop.systems.protocol.marks import Tag
from tabletop.systems.registry import DEFAULT, SYSTEMS
from tabletop.ui.editor.page import GAME
from tests.support import REAL_MAPS, needs_real_maps
from tests.ui.test_refereeing import type_into
from tests.ui.test_window import reply_with, type_path


def drop(player, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(player.window, event(QPointF(400, 300), *how))
    player.qtbot.wait(20)


def enter(player, form, key, text):
    type_into(form.editors[key], text)
    player.key("Return")


def picture(tmp_path):
    image = QImage(1200, 800, QImage.Format.Format_RGB32)
    image.fill(QColor("tan"))
    image.save(str(path := tmp_path / "yard.png"))
    return path


def walls(editor):
    return editor.document.scenario.map.walls


def test_from_a_bare_picture_to_a_played_first_phase(player, editor, tmp_path):
    drop(player, picture(tmp_path))
    enter(player, editor.map_tab.form, "squares", "18")
    assert editor.document.scenario.map.size == pytest.approx((30, 20))
    player.press("Wall")
    player.drag((15, 5), (15, 15))
    editor.terrain_tab.form.editors["height"].setFocus()
    enter(player, editor.terrain_tab.form, "height", "half")
    player.press("Figure")
    player.click((5, 10))
    type_into(editor.figures.shelf.side, "Red")
    player.click((25, 10))
    player.press("Play")
    match = player.session.match
    assert len(match.state.sides) == 2
    assert queries.sight(match, *match.state.figures)["hidden"] > 0.2
    name = match.declarer
    x, y = match.state[name].at
    player.drag(name, (x, y + 3))
    player.key("E", "Return")
    while match.question:
        player.key("Return")
    assert match.state.phase == 2
    assert match.state[name].at[1] == pytest.approx(y + 3, abs=0.1)


def test_the_scale_is_set_by_two_clicks_or_by_the_length_of_a_square(player, editor, tmp_path):
    drop(player, picture(tmp_path))
    width = editor.document.scenario.map.size[0]
    player.press("Set the scale")
    player.click((width / 4, 5))
    player.click((width / 2, 5))
    enter(player, editor.map_tab.form, "line", "30 ft")
    assert editor.document.scenario.map.size[0] == pytest.approx(40, rel=0.01)
    enter(player, editor.map_tab.form, "square", "10 ft")
    assert editor.document.scenario.map.size[0] == pytest.approx(80, rel=0.01)
    enter(player, editor.map_tab.form, "square", "ten")
    assert "is not a length" in editor.map_tab.form.fault.text()
    enter(player, editor.map_tab.form, "squares", "9000")
    assert "limit is 5,000" in editor.map_tab.form.fault.text()


def test_walls_snap_to_the_grid_and_to_each_others_ends(player, editor):
    player.press("Wall")
    for spot in [(5.1, 4.9), (10.1, 5.1), (10.1, 9.9)]:
        player.click(spot)
    player.key("Return")
    assert walls(editor)[0].points == ((5, 5), (10, 5), (10, 10))
    tick = editor.terrain_tab.settings.editors["snaps_to_grid"]
    QTest.keyClick(tick, Qt.Key.Key_Space)
    player.drag((10.2, 10.1), (20.3, 12.3))
    assert walls(editor)[1].points[0] == (10, 10)
    assert walls(editor)[1].points[1] == pytest.approx((20.3, 12.3), abs=0.06)


def test_a_door_laid_along_a_wall_makes_its_own_gap(player, editor):
    player.press("Wall")
    player.drag((5, 5), (15, 5))
    player.press("Door")
    player.drag((9, 5.1), (11, 4.9))
    assert [(wall.kind, wall.points) for wall in walls(editor)] == [
        ("wall", ((5, 5), (9, 5))),
        ("wall", ((11, 5), (15, 5))),
        ("door", ((9, 5), (11, 5))),
    ]


def test_a_wall_drawn_through_a_door_leaves_it_a_gap(player, editor):
    player.press("Door")
    player.drag((9, 5), (11, 5))
    player.press("Wall")
    player.drag((5, 5), (15, 5))
    assert [wall.points for wall in walls(editor)[1:]] == [((5, 5), (9, 5)), ((11, 5), (15, 5))]


def test_a_door_moved_onto_a_wall_cuts_it_and_stays_selected(player, editor):
    player.press("Wall")
    player.drag((5, 5), (15, 5))
    player.press("Door")
    player.drag((8, 9), (12, 9))
    player.key("Escape")
    player.drag((9, 9), (9, 5))
    assert [wall.kind for wall in walls(editor)] == ["wall", "wall", "door"]
    assert editor.document.selection == {("wall", 2)}
    player.key("Control+Z")
    assert walls(editor)[0].points == ((5, 5), (15, 5))


def test_a_piece_is_moved_reshaped_copied_deleted_and_it_all_undoes(player, editor):
    player.press("Solid")
    player.drag((5, 5), (9, 9))
    player.key("Escape")
    player.drag((7, 7), (12, 7))
    assert set(walls(editor)[0].points) == {(10, 5), (14, 5), (14, 9), (10, 9)}
    player.drag((14, 9), (16, 11))
    assert set(walls(editor)[0].points) == {(10, 5), (14, 5), (16, 11), (10, 9)}
    player.key("Control+D")
    player.drag((1, 1), (30, 20))
    assert len(editor.document.selection) == 2
    player.key("Delete")
    assert walls(editor) == ()
    player.key("Control+Z", "Control+Z", "Control+Z", "Control+Z")
    assert set(walls(editor)[0].points) == {(5, 5), (9, 5), (9, 9), (5, 9)}


def test_a_bow_tie_keeps_both_halves(player, editor):
    player.press("Solid")
    for spot in [(10, 10), (14, 14), (14, 10), (10, 14)]:
        player.click(spot)
    player.key("Return")
    assert [wall.kind for wall in walls(editor)] == ["solid", "solid"]


def test_the_probe_follows_the_map_as_it_is_edited(player, editor):
    def reading():
        return next(mark.text for mark in editor.scene.passing_marks() if isinstance(mark, Tag))

    player.press("Probe")
    player.drag((5, 10), (20, 10))
    assert "no cover" in reading()
    player.press("Crate")
    player.click((19, 10))
    assert "half cover" in reading()
    player.press("Smoke")
    player.drag((10, 8), (12, 12))
    assert "full cover" in reading()


def test_a_squad_is_duplicated_with_new_names(player, editor):
    player.press("Figure")
    player.click((5, 5))
    player.click((5, 7))
    player.key("Escape")
    player.drag((2, 2), (8, 9))
    player.key("Control+D")
    assert len({sheet.name for sheet in editor.document.scenario.figures}) == 4


def test_saving_a_hand_written_scenario_keeps_its_comments(player, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(
        '# Tuesday\n[map]\nsize = [30, 20]\n\n[[figure]]\nname = "Ada"  # the captain\n'
        'side = "Crew"\nat = [5, 10]\n'
    )
    player.open(str(path))
    player.key("Control+E")
    player.qtbot.wait(10)
    player.drag("Ada", (8, 12))
    assert player.window.isWindowModified()
    player.key("Control+S")
    assert open_match(path).state["Ada"].at == (8, 12)
    assert "# Tuesday" in path.read_text() and "# the captain" in path.read_text()


def test_orders_played_are_kept_as_written_ones_and_unsaved_work_is_asked_about(player, tmp_path):
    player.open("depot")
    player.key("Down", "Return")
    player.when_asked(reply_with("Discard", []))
    player.key("Control+E")
    player.activate()
    player.window.editor.tabs.setCurrentIndex(GAME)
    player.press("Keep the orders")
    player.when_asked(reply_with("Cancel", heard := []))
    assert not player.window.close()
    assert heard == ["Save this scenario first?"]
    player.activate()
    player.when_asked(type_path(tmp_path / "ours"))
    player.key("Control+S")
    assert len(open_match(tmp_path / "ours.toml").scenario.orders[0].path) == 1


@needs_real_maps
def test_many_imported_objects_change_height_at_once_and_stay_so_when_saved(
    player, editor, tmp_path
):
    drop(player, REAL_MAPS / "dd-objects.dd2vtt")
    editor.tabs.setCurrentIndex(1)
    player.press("Select all objects")
    enter(player, editor.terrain_tab.form, "height", "half")
    player.when_asked(type_path(tmp_path / "cave"))
    player.key("Control+S")
    saved = open_match(tmp_path / "cave.toml").scenario
    assert saved.picture
    assert {(wall.kind == "solid", wall.height) for wall in saved.map.walls} == {
        (True, 1.2),
        (False, None),
    }


@pytest.mark.parametrize("name", sorted(SYSTEMS.keys() - {DEFAULT}))
def test_a_scenario_changes_its_rule_system_and_undo_changes_it_back(player, name, tmp_path):
    system, before = SYSTEMS[name], player.open("duel").scenario
    player.key("Control+E")
    editor = player.window.editor
    box = editor.game_tab.system_form.editors["system"]
    for _ in range(box.findText(system.title)):
        QTest.keyClick(box, Qt.Key.Key_Down)
    changed = editor.document.scenario
    assert [(type(f), f.name) for f in changed.figures] == [
        (system.sheet, f.name) for f in before.figures
    ]
    assert isinstance(editor.document.stamp, system.sheet)
    write_scenario(changed, tmp_path / "new.toml", locate("duel"))
    assert open_match(tmp_path / "new.toml").scenario.figures == changed.figures
    player.key(*["Control+Z"] * box.currentIndex())
    assert editor.document.scenario.figures == before.figures
    assert isinstance(editor.document.stamp, SYSTEMS[DEFAULT].sheet)
