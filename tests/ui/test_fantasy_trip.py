import pytest

from tabletop.systems.protocol.marks import Compass
from tests.support import scenario
from tests.systems.fantasy_trip.support import at, blue, red


def arena(*figures, **more):
    return scenario(*figures, size=(20, 12), system="fantasy-trip", **more)


def blue_first(player, *figures, **more):
    for seed in range(20):
        match = player.open(arena(*figures, **more), seed)
        if match.declarer == "Ada":
            return match
    raise AssertionError("Blue never moves first")


def arrow(player, side):
    (compass,) = (mark for mark in player.model.preview.marks if isinstance(mark, Compass))
    return compass.arrows[side]


def test_drag_click_and_enter_make_an_attack_and_the_target_is_offered_the_counter(player):
    match = blue_first(player, blue(), red(where=(9, 4)))
    x, y = at(8)
    player.drag("Ada", (x + 0.3, y - 0.3))
    player.click("Bo")
    assert player.model.preview.assessment.headline == "84% to hit"
    player.key("Return")
    assert player.gestures == 3 and match.state["Ada"].at == pytest.approx(at(8))
    player.key("Return", "Return")
    assert player.log()[-1] == "Ada attacks Bo with the broadsword."
    player.press("Counter: broadsword")
    assert "Bo counters with the broadsword." in player.log()


def test_an_arrow_round_the_hex_sets_the_facing_and_keeps_the_path(player):
    match = blue_first(player, blue(), red(where=(11, 4)))
    player.drag("Ada", tuple(at(6)))
    player.click(arrow(player, 2))
    assert (player.order.facing, len(player.order.path)) == (120, 2)
    player.drag(arrow(player, 2), tuple(at(6, 2)))
    player.press("Turn right")
    player.key("Return")
    assert match.state["Ada"].facing == 300


def test_the_arrow_keys_plot_a_hex_at_a_time(player):
    blue_first(player, blue(), red(where=(11, 4)))
    player.window.view.setFocus()
    player.key("Right", "Shift+Right", "Down", "Down")
    assert player.order.path[-1] == pytest.approx(at(5, 6))


def test_the_referee_drops_a_figure_on_a_hex(player):
    match = blue_first(player, blue(), red(where=(11, 4)))
    x, y = at(7, 7)
    player.key("X")
    player.drag("Bo", (x - 0.4, y + 0.2))
    assert match.state["Bo"].at == pytest.approx((x, y))


def test_in_the_editor_a_figure_snaps_nudges_and_turns_by_hexes(player):
    blue_first(player, blue(), red(where=(11, 4)))
    player.key("Control+E")
    player.qtbot.wait(10)
    document, (x, y) = player.window.editor.document, at(3, 6)
    player.drag("Ada", (x + 0.3, y + 0.2))
    assert document.scenario.figures[0].at == pytest.approx((x, y))
    player.key("Right", "R")
    assert document.scenario.figures[0].at == pytest.approx(at(4, 6))
    assert document.scenario.figures[0].facing == 60
