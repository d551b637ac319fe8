import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tabletop.session import queries
from tabletop.systems.protocol.marks import Ghost, Pause, Ray, Tag, Trail
from tabletop.ui.replay.dialog import ReplayDialog
from tests.support import EXAMPLES, figure, scenario, wall

PIXEL = 0.08


def marks(player, kind):
    return [mark for mark in player.model.marks() if isinstance(mark, kind)]


def tags(player):
    return " | ".join(tag.text for tag in marks(player, Tag))


def duel(player, *walls, **sheet):
    """Ada declares first."""
    ada, bo = figure("Ada", (5, 10), proficiency=9, **sheet), figure("Bo", (20, 10), adr=9)
    return player.open(scenario(ada, bo, walls=walls, size=(30, 20)))


@pytest.mark.parametrize("lets_go", [True, False])
def test_covering_fire_is_marked_once_a_drag_rests_or_ends(player, lets_go):
    ada, bo = figure("Ada", (20, 4), adr=9), figure("Bo", (5, 10), adr=8)
    player.open(scenario(ada, bo, walls=[wall((18, 0), (18, 6))], size=(30, 20)))
    player.key("Return")
    handle, end = player.window.windowHandle(), player.pixel((20, 8))
    QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=player.pixel("Ada"))
    QTest.mouseMove(handle, end)
    assert player.order.path and "Covering Fire" not in tags(player)
    if lets_go:
        QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=end)
        assert "Covering Fire from Bo" in tags(player)
    else:
        player.qtbot.waitUntil(lambda: "Covering Fire from Bo" in tags(player))
        QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=end)


def test_a_round_of_four_a_side_takes_at_most_30_gestures_a_phase(player):
    crew = [figure(n, (4, 4 + 4 * i), adr=8 + 2 * i, tou=20) for i, n in enumerate("ACEG")]
    wardens = [figure(n, (26, 4 + 4 * i), adr=9 + 2 * i, tou=20) for i, n in enumerate("BDFH")]
    match = player.open(scenario(*crew, *wardens, size=(30, 20)))
    for phase in (1, 2, 3):
        assert player.table.strip.title.text() == f"Round 1 · Phase {phase}"
        player.gestures = 0
        for name, enemy in zip("ABCDEFGH", "BADCFEHG", strict=True):
            assert player.table.strip.prompt.text().startswith(f"{name} is next")
            x, y = match.state[name].at
            player.drag(name, (x + (2 if x < 15 else -2), y))
            player.click(enemy)
            player.key("Return")
        player.key("Return")
        assert player.gestures <= 30
    assert player.table.strip.title.text() == "Round 2 · Phase 1"
    assert [f.ammo for f in match.state.figures.values()] == [8 - 3] * 8
    assert match.state["A"].at == pytest.approx((10, 4), abs=3 * PIXEL)
    assert sum("fires at" in line for line in player.log()) == 24


def test_a_fight_is_played_to_a_winner_with_same_again(player):
    ada = figure("Ada", (5, 10), proficiency=12, weapon="carbine")
    match = player.open(scenario(ada, figure("Bo", (20, 10), adr=9), size=(30, 20)))
    player.click("Bo")
    player.press("Everyone else holds")
    player.key("Return")
    while not match.state.ending:
        player.press("Same again")
        player.key("Return", "Return")
    assert player.table.strip.prompt.text() == "Victory to Crew"
    assert player.table.panel.primary.text().startswith("Print the report")
    told = [each.text() for each in player.table.panel.ending.findChildren(QLabel)]
    assert told[1:4] == ["Crew: 1 still fighting", "Ada", "Still fighting"]
    assert told[-2] == "Bo" and told[-1].endswith("Ada’s shot")
    player.press("Watch the replay")
    assert isinstance(QApplication.activeModalWidget(), ReplayDialog)


def test_a_phase_can_be_played_from_the_keyboard(player):
    match = duel(player, tou=20)
    player.key("H", "Right", "Right", "W", "Down", "T", "Return", "2", "Return", "Return")
    assert match.state["Ada"].at == pytest.approx((7, 11))
    assert "Ada will shoot at Bo (15.0 yd, no cover) and run 3.0 yd." in player.log()
    assert "Bo will crouch." in player.log()


def test_waypoints_are_added_dragged_dropped_and_cancelled(player):
    duel(player)
    player.drag("Ada", (7, 10))
    player.click((7, 12))
    assert sum(player.order.path, ()) == pytest.approx((7, 10, 7, 12), abs=PIXEL)
    player.drag((7, 10), (5, 12))
    assert sum(player.order.path, ()) == pytest.approx((5, 12, 7, 12), abs=PIXEL)
    player.key("Backspace")
    assert len(player.order.path) == 1
    player.click("Bo")
    player.key("Escape")
    assert (player.order.path, player.order.target) == ((), None)


def test_a_path_stops_at_the_allowance_and_a_sprint_takes_it_further(player):
    duel(player)
    player.drag("Ada", (19, 15))
    assert math.dist((5, 10), player.order.path[-1]) == pytest.approx(6)
    assert "6.0 / 6 yd · −4 dice" in tags(player)
    player.press("Sprint")
    assert math.dist((5, 10), player.order.path[-1]) == pytest.approx(12)


def test_a_drag_past_a_wall_routes_round_it(player):
    duel(player, wall((7, 9), (7, 11)))
    player.drag("Ada", (9, 10))
    assert player.order.path[-1] == pytest.approx((9, 10), abs=PIXEL)
    assert max(abs(y - 10) for _, y in player.order.path) >= 1.4
    assert not player.model.preview.objections


def test_pointing_at_an_enemy_shows_the_line_the_cover_and_the_odds(player):
    player.open(str(EXAMPLES / "low-wall.toml"))
    player.key("Return", "Return", "Escape")
    player.point_at("Bo")
    shown = player.table.panel.assessment.assessment
    assert shown.headline == "37% to strike"
    assert "The roll succeeds 75% of the time." in shown.notes
    assert len(shown.charts[0].hidden) == 5
    assert "10.5 yd · half cover" in tags(player)
    player.point_at("Dov")
    assert [ray.style for ray in marks(player, Ray)] == ["blocked"]


def test_a_mover_sees_its_pause_beforehand_then_pauses_takes_fire_and_lands(player):
    match = player.open(str(EXAMPLES / "dash.toml"))
    player.key("Return")
    assert "4 lateral, 3 not" in tags(player)
    assert marks(player, Pause)[0].at == pytest.approx((22.195, 7.415), abs=0.02)
    assert marks(player, Ghost)[0].at == (20.7, 9.3)
    player.key("Return")
    player.press("One step")
    assert match.state["Bo"].at == pytest.approx((22.195, 7.415), abs=0.02)
    player.press("One step")
    assert any(line.startswith("Ada fires at Bo") for line in player.log())
    player.key("Return")
    bo = match.state["Bo"]
    assert bo.at == pytest.approx(
        (20.7, 9.3) if bo.stance != "prone" else (22.195, 7.415), abs=0.02
    )


def test_resolving_is_animated_and_can_be_skipped(player):
    match = duel(player)
    player.menu("View", "Animate")
    player.drag("Ada", (5, 16))
    player.key("E", "Return")
    player.qtbot.waitUntil(lambda: player.model.position["Ada"].at[1] > 10)
    assert player.model.position["Ada"].at[1] < match.state["Ada"].at[1]
    player.press("Skip")
    assert player.model.position is match.state


def test_a_control_that_is_not_allowed_is_disabled_and_gives_the_rule(player):
    duel(player, adr=5)
    assert "move, but not act until phase 2" in player.table.strip.prompt.text()
    assert not player.button("Shoot").isEnabled()
    assert "move, but not act until phase 2" in player.button("Shoot").toolTip()


def test_an_illegal_order_is_not_declared_and_says_why(player):
    match = duel(player, wall((12, 0), (12, 20)))
    player.click("Bo")
    player.key("Return")
    assert match.declarer == "Ada"
    assert "cannot see Bo" in player.table.panel.objections.text()
    assert not player.table.panel.primary.isEnabled()


def test_undo_takes_back_a_resolution_and_redo_brings_back_the_same_dice(player):
    match = duel(player)
    player.click("Bo")
    player.key("E", "Return")
    log, state = player.log(), match.state
    player.key("Control+Z")
    assert not any("fires" in line for line in player.log())
    player.key("Control+Shift+Z")
    assert (player.log(), match.state) == (log, state)
    player.key("Control+Z", "Return")
    assert player.log() == log


def test_the_log_leads_with_the_shot_and_folds_the_move_under_its_phase(player):
    duel(player)
    player.drag("Ada", (5, 12))
    player.click("Bo")
    player.key("E", "Return")
    heading, shot, *_ = player.table.log.rows
    assert (heading.look.text, heading.look.note) == ("Round 1 · Phase 1", "1 move, 1 hold")
    assert shot.look.text in ("Ada hits Bo", "Ada misses Bo")


def test_a_log_line_opens_to_its_dice_and_lights_up_its_place(player):
    duel(player)
    player.drag("Ada", (5, 12))
    player.click("Bo")
    player.key("E", "Return")
    item = player.click_log("Ada fires")
    details = " ".join(item.child(n).text(0) for n in range(item.childCount()))
    assert item.isExpanded()
    assert "proficiency 9, Moving Slowly −2" in details
    assert "7d10 at TN 6" in details
    assert [ray.style for ray in marks(player, Ray)] == ["fired"]
    player.click_log("Ada walks")
    assert len(marks(player, Trail)) == 1


def test_a_right_click_opens_a_door_or_lowers_a_wall_and_undo_restores_it(player):
    match = duel(player, wall((12, 8), (12, 12), door=True), wall((15, 2), (15, 6)))
    player.right_click((12, 9), "Open the door")
    assert queries.sight(match, "Ada", "Bo")["cover"] == "none"
    player.right_click((15, 4), "Height", "Half")
    assert match.state.terrain.walls[1].height == 1.2
    player.key("Control+Z", "Control+Z")
    assert queries.sight(match, "Ada", "Bo")["cover"] == "full"


def test_the_middle_button_pans_and_f_fits_the_map(player):
    duel(player)
    fitted = player.pixel("Bo")
    player.drag((10, 5), (14, 8), Qt.MouseButton.MiddleButton)
    assert player.pixel("Bo").x() > fitted.x() + 50
    assert player.order.path == ()
    player.key("F")
    assert (player.pixel("Bo") - fitted).manhattanLength() <= 2


def test_the_ruler_measures_without_touching_the_order(player):
    duel(player)
    player.key("M")
    player.drag("Ada", "Bo")
    assert player.table.view.map_scene.tool_marks[1].text == "15.0 yd"
    assert (player.order.path, player.order.target) == ((), None)


def test_a_long_games_log_shows_its_last_phases_and_the_rest_on_a_click(player):
    match = player.open(scenario(figure("Ada", (5, 5)), figure("Bo", (15, 5), adr=9)))
    match.play(33)
    player.model.resolve()
    assert "Round 1 · Phase 1" not in player.log() and "Round 11 · Phase 3" in player.log()
    player.click_log("earlier phases")
    assert player.log()[0] == "Round 1 · Phase 1"
