"""Reactions, real dice, overrides, doctrines and the manual, in the window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tabletop.session import queries
from tabletop.systems.protocol.marks import Tag, Zone
from tabletop.ui.app.manual import Manual
from tabletop.ui.table.sides import SidesDialog
from tests.support import figure, scenario, wall


def duel(player, *walls, ada=None, bo=None, others=(), **more):
    """Ada declares first."""
    pair = (
        figure("Ada", (5, 10), proficiency=9, **ada or {}),
        figure("Bo", (20, 10), adr=9, **bo or {}),
    )
    return player.open(scenario(*pair, *others, walls=walls, size=(30, 20), **more))


def seat(player, side, orders=0, dice=0):
    player.menu("Play", "Sides and dice")
    dialog = player.window.findChild(SidesDialog)
    for box, presses in zip(dialog.boxes[side], (orders, dice), strict=True):
        for _ in range(presses):
            QTest.keyClick(box, Qt.Key.Key_Down)
    player.press("Apply", dialog)
    player.activate()


def type_into(widget, text):
    widget.setFocus()
    QTest.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(widget, text)


def ambush(player):
    """Bo runs out from behind a wall, across Ada's front."""
    match = duel(player, wall((18, 6), (18, 11)), bo={"tou": 20})
    player.key("Return", "H")
    player.drag("Bo", (20, 15))
    player.key("Return", "Return")
    return match


def test_a_reaction_is_asked_where_it_arises_with_its_odds(player):
    match = ambush(player)
    assert player.table.panel.name.text() == "Ada"
    assert 10 < player.model.position["Bo"].at[1] < 12
    assert "% to strike" in match.question.options[1].note
    player.press("Fire")
    assert match.state["Ada"].ammo == 7
    assert match.state["Bo"].at[1] == pytest.approx(15, abs=0.1)


@pytest.mark.parametrize(("habit", "ammo"), [("Always", 7), ("Never", 8)])
def test_always_and_never_answer_now_and_later_until_taken_back(player, habit, ammo):
    match = ambush(player)
    player.press(habit)
    assert (match.question, match.state["Ada"].ammo) == (None, ammo)
    assert match.state.seats.habits == {("Ada", "covering fire"): habit.lower()}
    player.right_click("Ada", "Ask Ada again")
    assert not match.state.seats.habits


def test_an_ordinary_hit_with_real_dice_takes_two_entries(player):
    match = duel(player)
    seat(player, "Crew", dice=1)
    player.click("Bo")
    player.key("E", "Return")
    faces = player.table.panel.questions.faces
    QTest.keyClicks(player.window.focusWidget(), "6 7 8")
    player.key("Return")
    assert "all 9 faces" in player.table.panel.questions.fault.text()
    type_into(faces, "6 7 8 9 0 1 2 3 4")
    player.key("Return")
    player.press("10")
    assert "Ada fires at Bo and hits: 5 successes against RS 5, BS 0." in player.log()
    assert match.state["Bo"].wounds[0].location == "head"


def test_a_location_is_called_on_the_body_chart(player):
    duel(player)
    player.click("Bo")
    chart = player.table.panel.assessment
    player.window.grab()
    player.click_pixel(chart.mapTo(player.window, chart.hotspots["call:head"].center().toPoint()))
    assert player.order.call == "head"
    assert ("Called shot", "−6") in [(row.label, row.value) for row in chart.assessment.rows]


def test_covering_and_suppressive_fire_are_placed_with_a_click(player):
    match = duel(player, ada={"weapon": "submachine gun"})
    player.press("Cover")
    player.click((5, 17))
    assert (player.order.facing, player.order.path) == (90, ())
    player.press("More")
    player.choose("Suppress")
    player.click((19, 10.5))
    assert [mark.style for mark in player.model.marks() if isinstance(mark, Zone)] == ["beaten"]
    assert any("struck" in mark.text for mark in player.model.marks() if isinstance(mark, Tag))
    player.key("E", "Return")
    assert match.state["Ada"].ammo == 25


def test_a_swap_is_chosen_under_more(player):
    match = duel(player, others=[figure("Cyr", (8, 10), adr=10)])
    player.press("More")
    player.choose("Swap with Cyr")
    player.key("E", "Return")
    while match.question:
        player.key("Return")
    assert (*match.state["Ada"].at, *match.state["Cyr"].at) == pytest.approx(
        (8, 10, 7.2, 10), abs=0.01
    )


def test_initiative_is_bought_even_after_a_doctrine_has_declared(player):
    match = duel(player, side=[{"name": "Crew", "doctrine": "hold"}], ada={"adr": 8})
    assert match.state["Ada"].declared and match.declarer == "Bo"
    player.press("Buy initiative")
    player.choose("Bo", "2 points")
    assert match.state["Bo"].debt == 4
    assert match.state["Ada"].declared and match.declarer == "Bo"


def test_a_side_handed_to_a_doctrine_fights_by_itself(player):
    match = duel(player, bo={"proficiency": 11, "weapon": "carbine"})
    seat(player, "Wardens", orders=2)
    while not match.state.ending:
        assert match.declarer in ("Ada", None)
        player.key("Return")
    assert match.state.ending.winner == "Wardens"


def test_the_referee_overrules_full_cover_and_undoes_it(player):
    match = duel(player, wall((12, 0), (12, 20)))
    player.right_click("Ada", "Overrule Ada’s shot", "Bo")
    editors = player.table.panel.forms.editors
    QTest.keyClicks(editors["cover"], "half")
    type_into(editors["rs"], "1")
    type_into(editors["reason"], "a knothole")
    player.key("Return")
    assert "(a knothole): half cover and RS +1." in player.log()[-1]
    player.click("Bo")
    assert not player.model.preview.objections
    player.key("Control+Z")
    assert queries.sight(match, "Ada", "Bo")["cover"] == "full"


def test_the_referee_edits_moves_and_adds_figures(player):
    match = duel(player)
    player.right_click("Ada", "Edit Ada")
    type_into(player.table.panel.forms.editors["ammo"], "3")
    player.key("Return", "X")
    player.drag("Bo", (25, 4))
    player.right_click((10, 15), "Add a figure")
    player.key("Return")
    assert "needs a name" in player.table.panel.forms.fault.text()
    type_into(player.table.panel.forms.editors["name"], "Cyr")
    player.key("Return")
    assert match.state["Ada"].ammo == 3
    assert match.state["Bo"].at == pytest.approx((25, 4), abs=0.1)
    assert (match.declarer, match.state["Cyr"].side) == ("Cyr", "Crew")


def test_the_referee_overrules_a_roll_from_the_log_and_undo_restores_it(player):
    match = duel(player, bo={"tou": 20})
    player.click("Bo")
    player.key("E", "Return")
    before, log = player.log(), player.table.log
    item = player.click_log("Ada fires")
    spot = log.viewport().mapTo(player.window, log.visualItemRect(item).topLeft() + QPoint(30, 6))
    player.click_pixel(spot, Qt.MouseButton.RightButton)
    player.choose("Overrule Ada’s roll to hit", "9 successes")
    assert "The referee sets Ada’s roll to hit to 9 successes." in player.log()
    assert any("9 successes against RS 5" in line for line in player.log())
    player.key("Control+Z")
    assert (player.log(), match.state.phase) == (before, 2)


def test_a_log_line_links_to_its_rule(player):
    duel(player)
    item, log = player.click_log("Turn order"), player.table.log
    link = item.child(item.childCount() - 1)
    player.click_pixel(log.viewport().mapTo(player.window, log.visualItemRect(link).center()))
    manual = player.window.findChild(Manual)
    assert manual.contents.currentItem().text() == "Turn order"
    manual.close()
