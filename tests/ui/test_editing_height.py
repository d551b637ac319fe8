"""Platforms, stairs and lamps in the editor, by mouse and key."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tabletop.files.opening import open_match
from tabletop.files.scenarios.writing import write_scenario
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.relief import Stairs
from tabletop.systems.protocol.marks import Tag
from tests.ui.test_editor import drop, enter, picture


def battlemap(editor):
    return editor.document.scenario.map


def tick(editor, key):
    QTest.keyClick(editor.terrain_tab.form.editors[key], Qt.Key.Key_Space)


def corners(piece):
    return set(piece.points)


def probed(editor):
    marks = editor.scene.probe.marks(editor.document.position)
    return next(mark.text for mark in marks if isinstance(mark, Tag))


@pytest.fixture
def roof(player, editor):
    """A roof 3 high from (20, 5) to (28, 12), with a parapet, and stairs on its south side."""
    player.press("Platform")
    player.drag((20, 5), (28, 12))
    tick(editor, "parapet")
    player.press("Stairs")
    player.drag((24, 14), (24, 11))
    player.press("Select")


def test_a_roof_with_a_parapet_and_stairs_is_drawn_saved_and_undone(player, editor, roof, tmp_path):
    (platform,), (parapet,) = battlemap(editor).platforms, battlemap(editor).walls
    assert corners(platform) == corners(parapet) == {(20, 5), (28, 5), (28, 12), (20, 12)}
    assert (platform.height, parapet.height, parapet.kind) == (3, 1.2, "wall")
    assert battlemap(editor).stairs == (Stairs(((24, 14), (24, 11))),)
    write_scenario(editor.document.scenario, tmp_path / "roof.toml")
    assert open_match(str(tmp_path / "roof.toml"), 1).scenario.map == battlemap(editor)
    player.key(*3 * ["Control+Z"])
    assert battlemap(editor).relief.is_flat and not battlemap(editor).walls


def test_a_roof_takes_its_parapet_and_stairs_when_moved_or_copied(player, editor, roof):
    player.drag((22, 8), (12, 9))
    moved = battlemap(editor)
    assert corners(moved.platforms[0]) == {(10, 6), (18, 6), (18, 13), (10, 13)}
    assert corners(moved.walls[0]) == corners(moved.platforms[0])
    assert moved.stairs[0].points == ((14, 15), (14, 12))
    player.key("Control+D")
    copied = battlemap(editor)
    assert (len(copied.platforms), len(copied.walls), len(copied.stairs)) == (2, 2, 2)


def test_a_parapet_follows_its_roofs_corner_and_can_be_taken_off(player, editor, roof):
    player.click((22, 8))
    player.drag((28, 5), (32, 3))
    assert (32, 3) in corners(battlemap(editor).platforms[0]) & corners(battlemap(editor).walls[0])
    tick(editor, "parapet")
    assert not battlemap(editor).walls


def test_deleting_a_roof_takes_its_stairs_and_says_so(player, editor, roof, qtbot):
    before = battlemap(editor)
    player.click((22, 8))
    with qtbot.waitSignal(editor.document.said) as said:
        player.key("Delete")
    assert "no longer join" in said.args[0] and editor.notice.isVisible()
    assert not (battlemap(editor).platforms or battlemap(editor).walls or battlemap(editor).stairs)
    player.key("Control+Z")
    assert battlemap(editor) == before


def test_stairs_that_would_join_nothing_are_refused(player, editor, roof, qtbot):
    before = battlemap(editor)
    with qtbot.waitSignal(editor.document.said) as said:
        player.drag((24, 13), (10, 13))
    assert said.args[0].startswith("Stairs 1: both ends are at height 0")
    assert battlemap(editor) == before
    player.drag((24, 14), (24, 16))
    assert battlemap(editor).stairs[0].points == ((24, 16), (24, 11))


def test_a_trench_a_ladder_and_typed_heights(player, editor):
    player.press("Platform")
    player.press("Trench")
    player.drag((5, 5), (15, 8))
    assert battlemap(editor).relief.level((10, 6)) == -1.2
    enter(player, editor.terrain_tab.form, "height", "-9 ft")
    assert battlemap(editor).relief.level((10, 6)) == pytest.approx(-3)
    enter(player, editor.terrain_tab.form, "height", "-101")
    assert "limit is 100" in editor.terrain_tab.form.fault.text()
    player.press("Ladder")
    player.click((10, 9))
    player.click((10, 7))
    assert battlemap(editor).stairs == (Stairs(((10, 9), (10, 7)), ladder=True),)


def test_a_platform_stands_on_the_one_under_it_and_hides_none_that_it_surrounds(player, editor):
    player.press("Platform")
    player.drag((10, 10), (20, 20))
    player.drag((12, 12), (16, 16))
    player.drag((5, 5), (25, 22))
    enter(player, editor.terrain_tab.form, "height", "1")
    assert [battlemap(editor).relief.level((n, n)) for n in (2, 7, 11, 14)] == [0, 1, 3, 6]
    player.press("Select")
    player.click((14, 14))
    assert editor.terrain_tab.form.editors["height"].text() == "6 yd"


def test_a_lamp_is_set_down_changed_moved_and_rescaled(player, editor, tmp_path):
    drop(player, picture(tmp_path))
    enter(player, editor.map_tab.form, "square", "1")
    player.press("Lamp")
    player.click((3, 3))
    enter(player, editor.terrain_tab.form, "radius", "6 ft")
    tick(editor, "on")
    player.press("Select")
    player.drag((3, 3), (5, 4))
    assert battlemap(editor).lamps == (Lamp((5, 4), 2, on=False),)
    editor.tabs.setCurrentIndex(0)
    enter(player, editor.map_tab.form, "square", "2")
    assert battlemap(editor).lamps == (Lamp((10, 8), 4, on=False),)
    QTest.keyClick(editor.map_tab.form.editors["light"], Qt.Key.Key_End)
    assert battlemap(editor).light == "black"


def test_the_probe_reads_distance_with_height_and_a_roofs_edge_as_cover(player, editor, roof):
    player.press("Probe")
    player.drag((17, 8), (21, 8))
    assert float(probed(editor).split()[0]) == pytest.approx(5, abs=0.11)
    player.drag((21, 8), (27, 8))
    assert "full cover" in probed(editor)


def test_the_probe_reads_the_light_at_its_target(player, editor):
    for _ in ("dim", "dark"):
        QTest.keyClick(editor.map_tab.form.editors["light"], Qt.Key.Key_Down)
    player.press("Lamp")
    player.click((30, 10))
    player.press("Probe")
    readings = []
    for target in [(32, 10), (36, 10), (12, 10), (30, 22)]:
        player.drag((2, 10), target)
        readings.append(probed(editor).split(" · ")[-1])
        player.key("Escape")
        player.press("Probe")
    assert readings == ["in the light", "in dim light", "in the dark", "in the dark, unseen"]


def test_every_tool_fits_on_the_rail(editor):
    tools = [editor.rail.widgetForAction(action) for action in editor.rail.actions()]
    assert all(tool.isVisible() for tool in tools)
