"""A slip of the hand gives no order, and a click on a figure always does something."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tabletop.engine.referee import Choice
from tabletop.files.scenarios.examples import examples
from tests.support import figure, scenario, wall
from tests.ui.conftest import LEFT, NONE
from tests.ui.test_plan import Planning, yard
from tests.ui.test_refereeing import duel, type_into


def centre(widget):
    return widget.mapTo(widget.window(), widget.rect().center())


def click_card(player, name):
    cards = player.table.strip.cards
    player.click_pixel(cards.mapTo(player.window, cards.boxes()[name].center().toPoint()))


def test_typing_in_a_form_gives_no_order(player):
    match = duel(player)
    player.right_click("Bo", "Edit Bo")
    before, editors = (match.journal.cursor, player.order), player.table.panel.forms.editors
    editors["condition"].setFocus()
    player.key(*"DEAD")
    assert editors["condition"].currentText() == "dead"
    for widget in editors.values():
        widget.setFocus()
        player.key(*"EGNTPMXH2")
    player.table.view.setFocus()
    player.key(*"EGNTH2")
    assert player.model.form and player.table.is_using("orders")
    assert (match.journal.cursor, player.order) == before
    player.key("Escape")
    assert not player.model.form


def animated_move(player, **more):
    player.window.prefer("speed", 1.0)
    match = duel(player, wall((12, 0), (12, 20)), **more)
    player.drag("Ada", (7, 10))
    player.key("E", "Return")
    assert player.model.playback.is_playing
    return match


def test_enter_just_after_the_animation_ends_declares_nothing(player):
    match = animated_move(player)
    with player.qtbot.waitSignal(
        player.model.changed, check_params_cb=lambda: not player.model.playback.is_playing
    ):
        pass
    player.key("Return")
    assert match.declarer == "Ada"
    player.qtbot.waitUntil(lambda: not player.model.playback.has_just_ended)
    player.key("Return")
    assert match.declarer == "Bo"


def test_a_click_that_began_on_skip_does_not_end_on_declare(player):
    match = animated_move(player)
    handle, pixel = player.window.windowHandle(), centre(player.table.panel.primary)
    QTest.mousePress(handle, LEFT, NONE, pixel)
    playback = player.model.playback
    player.qtbot.waitUntil(lambda: not (playback.is_playing or playback.has_just_ended))
    QTest.mouseRelease(handle, LEFT, NONE, pixel)
    assert match.declarer == "Ada"
    player.press("Declare")
    assert match.declarer == "Bo"


def test_a_double_click_on_resolve_does_not_declare(player):
    match = duel(player)
    player.key("E")
    QTest.mouseDClick(player.window.windowHandle(), LEFT, NONE, centre(player.table.panel.primary))
    assert (match.state.phase, match.declarer) == (2, "Ada")


def test_holding_enter_down_declares_once(player):
    match = duel(player)
    player.key("Return")
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, NONE, "\r", True)
    QApplication.sendEvent(player.table.view, held)
    assert match.declarer == "Bo"


def test_esc_that_skips_the_animation_keeps_the_next_written_order(player):
    animated_move(player, order=[{"figure": "Ada", "phase": 2, "stance": "prone"}])
    player.key("Escape")
    assert player.order.stance == "prone"


def test_a_face_that_was_left_out_can_be_added(player):
    match = duel(player, side=[{"name": "Crew", "dice": "real"}])
    player.click("Bo")
    player.key("E", "Return")
    dice, panel = match.question, player.table.panel.questions
    player.key(*["1", "Space"] * (dice.count - 2), "1", "Return")
    assert panel.fault.isVisible()
    player.key("Space", "2")
    assert panel.faces.text().split() == ["1"] * (dice.count - 1) + ["2"]


@pytest.mark.parametrize("how", ["click", "drag", "card"])
def test_a_far_ally_shows_its_sheet_and_leaves_the_order(player, how):
    duel(player, wall((7, 0), (7, 14)), others=[figure("Cyr", (15, 4), adr=10)])
    before, sheet = player.order, player.table.panel.sheet
    if how == "card":
        click_card(player, "Cyr")
    else:
        player.click("Cyr") if how == "click" else player.drag("Cyr", (12, 4))
    assert player.order == before
    assert sheet.isVisible() and sheet.title.text() == "Cyr, of Crew"
    assert "ADR 10" in sheet.text.text()


def test_a_sheet_lists_wounds_and_esc_puts_it_away_before_it_cancels_the_order(player):
    duel(player, others=[figure("Cyr", (15, 4), adr=10)])
    player.right_click("Cyr", "Edit Cyr")
    editors = player.table.panel.forms.editors
    QTest.keyClicks(editors["location"], "chest")
    type_into(editors["level"], "1")
    player.key("Return", "1")
    player.click("Cyr")
    assert "Wound to the chest, level 1" in player.table.panel.sheet.text.text()
    player.key("Escape")
    assert not player.table.panel.sheet.isVisible() and player.order.stance == "prone"


@pytest.mark.parametrize("example", [each.name for each in examples()])
def test_a_click_on_the_figure_whose_turn_it_is_shows_its_sheet(player, example):
    player.open(example)
    while player.model.awaited is None or player.model.is_curtained:
        player.key("Return")
    name = player.model.awaited
    player.click(name)
    assert player.table.panel.sheet.title.text().startswith(name)


def test_in_a_plan_a_click_on_an_ally_leaves_the_last_figures_order(player):
    player.open(yard())
    plan = Planning(player)
    plan.click("Bo")
    before = plan.planner.sandbox.order_of("Ada")
    plan.click("Cyr")
    assert plan.planner.sandbox.order_of("Ada") == before and before.target == "Bo"
    assert plan.planner.figure == "Cyr" and plan.window.panel.sheet.isVisible()


@pytest.mark.parametrize("on_card", [False, True])
def test_a_click_on_a_figure_answers_a_choice_among_figures(player, on_card):
    match = player.open("outnumbered")
    for _ in range(60):
        if isinstance(choice := match.question, Choice) and choice.key == "target":
            break
        player.key("Return")
    other = next(o.figure for o in choice.options if o.key != choice.default)
    click_card(player, other) if on_card else player.click(other)
    assert match.question != choice
    assert player.model.position[choice.who].duel.target == other


def test_an_order_aimed_at_a_hidden_figure_gets_a_warning(player):
    player.open(scenario(figure("Ada", (5, 5)), figure("Bo", (15, 5), adr=9), size=(30, 20)))
    cautions = player.table.panel.cautions
    player.click("Bo")
    assert not cautions.isVisible()
    player.right_click("Bo", "Other sides see Bo", "Never")
    assert player.order.target == "Bo"
    assert cautions.isVisible() and "Bo is hidden from Crew" in cautions.text()
