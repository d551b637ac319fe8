"""The painted table in the window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tabletop.board.knowledge import Viewer
from tabletop.files.opening import open_match
from tabletop.files.scenarios.writing import write_scenario
from tabletop.geometry.smoke import Smoke
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.ui.app.window import Window
from tabletop.ui.canvas.scene import Canvas
from tabletop.ui.canvas.swings import Swings
from tabletop.ui.canvas.view import CanvasView
from tabletop.ui.common.theme import apply_theme, is_painted
from tests.drawing.test_painted import pixels
from tests.support import figure, scenario, wall
from tests.ui.test_editor import enter
from tests.ui.test_platforms import scroll

FOG = {"rules": {"options": {"fog": True}}}
BEHIND = [[10, 2], [16, 2], [16, 10], [10, 10]]


def yard(*walls, **more):
    return scenario(
        figure("Ada", (6, 6)), figure("Bo", (18, 11)), walls=walls, size=(20, 12), **more
    )


def shown(scene, viewer=Viewer("Crew"), smoke=()):  # noqa: B008
    """The pixels of a viewer's map, at 20 to the yard."""
    session, view = Session(Match(scene, seed=1)), CanvasView()
    apply_theme(view, "dark", 13, plain=False)
    seen = session.spectator(viewer).view
    position = replace(seen.position, terrain=seen.position.terrain.with_smoke(smoke))
    canvas = Canvas(None, view)
    canvas.display(session.match.system, position, seen.map)
    view.setScene(canvas)
    view.resize(400, 240)
    return pixels(view.grab().toImage())


def test_the_view_menu_chooses_the_look_of_every_window_and_remembers_it(player):
    player.open(yard())
    players = player.window.show_players()
    player.activate()
    assert player.window.view.frame.painted
    player.menu("View", "Plain drawing")
    assert not player.window.view.frame.painted
    assert not players.view.frame.painted
    player.menu("View", "Painted table")
    assert is_painted()
    player.settings.setValue("plain", True)
    Window(player.settings).deleteLater()
    assert not is_painted()
    player.window.prefer("plain", False)


def test_in_fog_nothing_behind_a_wall_changes_a_pixel(qapp):
    screen = wall((10, 0), (10, 12))
    # Close enough for their shadows, leaves and fringes to reach the wall, if they were painted.
    hidden = wall((10.1, 3), (10.1, 5), material="hedge"), wall((10, 8), (15, 8), height=9)
    floor = [{"points": BEHIND, "material": "grass"}]
    bare, built = yard(screen, **FOG), yard(screen, *hidden, scenery=floor, **FOG)
    assert (shown(bare) == shown(built)).all()
    referee = Viewer(is_referee=True)
    assert (shown(bare, referee) != shown(built, referee)).any()
    maps = [Session(Match(built)).spectator(each).view.map for each in (Viewer("Crew"), referee)]
    assert [len(each.scenery) for each in maps] == [0, 1]


@pytest.mark.parametrize("rules", [{}, FOG], ids=["without fog", "in fog"])
@pytest.mark.parametrize("look", [{}, {"material": "planks"}, {"name": "hedge"}], ids=str)
def test_a_secret_door_changes_no_pixel_of_its_wall(qapp, look, rules):
    whole = wall((10, 0), (10, 12), **look)
    door = wall((10, 7), (10, 5), door=True, secret=True, material="metal")
    assert (shown(yard(whole, **rules)) == shown(yard(whole, door, **rules))).all()


def test_a_secret_door_is_painted_as_its_wall_even_when_none_of_that_wall_is_in_view(qapp):
    passage = wall((10, 5.5), (4, 5.5), (4, 6.5), (10, 6.5))
    whole = wall((10, 0), (10, 12), material="stone")
    door = wall((10, 3), (10, 9), door=True, secret=True)
    assert (shown(yard(passage, whole, **FOG)) == shown(yard(passage, whole, door, **FOG))).all()


def test_smoke_at_night_is_pale_and_cold_unlike_lamplight(qapp):
    night = yard(map={"size": [20, 12], "light": "dark"})
    clear, smoky = (shown(night, smoke=s)[60:100, 220:300] for s in [(), (Smoke((13, 5), 3),)])
    red, _, blue = smoky.mean(axis=(0, 1))
    assert blue > red > clear[..., 0].mean() + 25


def test_a_gesture_shows_the_map_in_its_new_place_and_sharpens_it_at_rest(player):
    player.open(yard(wall((12, 2), (12, 9)), **FOG))
    player.key("Return")
    view = player.window.view
    view.zoom(2)
    for pan, turn in ((QPoint(-150, 0), QPoint(-150, 0)), (QPoint(), QPoint(0, -120))):
        scroll(view.viewport(), pan, turn)
        moving = pixels(view.viewport().grab().toImage())
        assert view.canvas.moving
        player.qtbot.waitUntil(lambda: view.canvas.moving is None)
        differences = abs(moving - pixels(view.viewport().grab().toImage())).max(axis=2)
        assert (differences > 40).mean() < 0.02
    scroll(view.viewport(), pan, turn)
    player.key("Return")
    assert view.canvas.moving is None


def test_a_door_swings_open_and_comes_to_rest(player):
    player.open(yard(wall((12, 4), (12, 5.5), door=True)))
    player.window.prefer("speed", 2.5)
    swings, shares = player.window.view.canvas.swings, []
    swings.moved.connect(lambda: shares.extend(map(swings.ajar, swings.doors)))
    player.right_click((12, 4.7), "Open the door")
    player.qtbot.waitUntil(lambda: bool(shares) and not swings.doors)
    assert shares == sorted(shares) and shares[-1] == 1


def test_a_door_does_not_swing_from_how_another_side_last_saw_it(qapp):
    shut, ajar = (yard(wall((1, 1), (2, 1), door=True, open=o)).terrain() for o in (False, True))
    swings = Swings(None)
    swings.follow("Crew", shut, 1)
    swings.follow("Wardens", ajar, 1)
    assert not swings.doors
    swings.follow("Wardens", shut, 1)
    assert swings.doors == shut.walls


def choose(box, text):
    QTest.keyClick(box, Qt.Key.Key_Home)
    QTest.keyClicks(box, text)


def test_ground_is_called_by_its_material_until_it_is_given_a_name(player, editor):
    form, document = editor.terrain_tab.form, editor.document
    player.press("Ground")
    player.drag((5, 8), (12, 12))
    choose(form.editors["material"], "water")
    assert document.scenario.map.ground[0].name == "water"
    enter(player, form, "name", "ford")
    choose(form.editors["material"], "mud")
    assert document.scenario.map.ground[0].name == "ford"


def test_the_editor_sets_materials_and_a_file_keeps_them(player, editor, tmp_path):
    player.press("Wall")
    player.drag((5, 5), (12, 5))
    choose(editor.terrain_tab.form.editors["material"], "hedge")
    player.press("Floor")
    player.drag((5, 8), (12, 12))
    choose(editor.terrain_tab.form.editors["material"], "cobbles")
    choose(editor.map_tab.form.editors["floor"], "snow")
    made = editor.document.scenario.map
    materials = made.walls[0].material, made.scenery[0].material, made.floor
    assert materials == ("hedge", "cobbles", "snow")
    write_scenario(editor.document.scenario, tmp_path / "yard.toml")
    assert open_match(str(tmp_path / "yard.toml"), 1).scenario.map == made
    player.press("Select")
    player.click((20, 20))
    player.drag((8, 10), (9, 3))
    assert editor.document.selection == {("wall", 0)}
    QTest.keyClick(editor.terrain_tab.form.editors["material"], Qt.Key.Key_Home)
    assert editor.document.scenario.map.walls[0].material is None
