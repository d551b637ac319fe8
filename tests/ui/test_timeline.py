import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tabletop.board.knowledge import Viewer
from tabletop.planning.projection import next_phase
from tabletop.systems.protocol.marks import Ghost
from tests.support import figure, scenario
from tests.ui.conftest import LEFT, NONE
from tests.ui.test_plan import Planning, yard


class Timelining(Planning):
    def cell(self, name, column):
        tab = self.window.tab
        index = tab.cells.index(tab.cells.names.index(name), column - 1)
        spot = tab.table.visualRect(index).center()
        self.click_pixel(tab.table.viewport().mapTo(self.window, spot))
        return index

    def pick(self, box, words):
        """By the keyboard, which takes the next choice at each press."""
        for _ in range(box.count()):
            if box.currentText() != words:
                QTest.keyClick(box, Qt.Key.Key_Down)
        assert box.currentText() == words

    def chooser(self, words):
        QTest.mouseClick(self.window.plans.buttons[words], LEFT, NONE)


@pytest.fixture
def plan(player):
    player.open(yard())
    return Timelining(player)


def kept(player):
    return {plan.name: len(plan.orders) for plan in player.session.view(Viewer("Crew")).plans}


def test_a_later_phase_is_plotted_from_where_the_figure_will_stand_and_waits_in_play(player, plan):
    plan.drag("Ada", (5, 2))
    second = plan.cell("Ada", 2)
    assert plan.planner.position["Ada"].at == pytest.approx((5, 2), abs=0.1)
    plan.click("Bo")
    plan.pick(plan.window.tab.wait, "Wait for the signal “Alpha”")
    plan.settle()
    assert second.data().startswith("On “Alpha”: shoot at Bo")
    plan.press("Adopt as orders")
    player.activate()
    player.press("Everyone else holds")
    player.key("Return")
    assert (player.model.turn.phase, player.order.figure, player.order.target) == (2, "Ada", None)
    assert "waits for the signal “Alpha”" in player.table.panel.cautions.text()
    player.press("Give the signal “Alpha”")
    assert player.order.target == "Bo"


def test_later_phases_are_played_ahead_off_the_drawing_thread(plan, monkeypatch):
    threads = set()

    def noted(*arguments):
        threads.add(threading.current_thread())
        return next_phase(*arguments)

    monkeypatch.setattr("tabletop.planning.sandbox.next_phase", noted)
    plan.drag("Ada", (5, 2))
    plan.cell("Cyr", 1)
    plan.settle()
    plan.window.repaint()
    assert threads and threading.main_thread() not in threads
    assert plan.window.tab.cells.index(0, 0).data().startswith("Walk 3.0 yd")
    (ghost,) = (mark for mark in plan.planner.marks() if isinstance(mark, Ghost))
    assert ghost.at == pytest.approx((5, 2), abs=0.1)


def test_the_timeline_opens_with_the_chosen_figures_row_in_view(player):
    squad = (figure(f"Ada {n}", (5, 2 + 2 * n), "Crew", adr=12 - n) for n in range(9))
    player.open(scenario(*squad, figure("Bo", (15, 5), adr=13)))
    table = Timelining(player).window.tab.table
    assert table.currentIndex().row() == 8
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()))


def test_leaving_keeps_a_plan_and_the_planner_opens_on_it_again(player, plan):
    plan.press("Back to the game")
    assert kept(player) == {} and not player.window.documents.is_modified
    player.activate()
    player.qtbot.wait(1)
    plan = Timelining(player)
    plan.click("Bo")
    plan.press("Back to the game")
    assert kept(player) == {"Plan 1": 1} and player.window.documents.is_modified
    player.activate()
    player.qtbot.wait(1)
    assert Timelining(player).planner.draft.order.target == "Bo"


def test_plans_are_named_copied_and_deleted_and_a_deletion_is_undone(player, plan):
    plan.click("Bo")
    box = plan.window.plans.name
    box.lineEdit().selectAll()
    QTest.keyClicks(box, "Left <b>")
    QTest.keyClick(box, Qt.Key.Key_Return)
    plan.chooser("Copy this plan")
    plan.cell("Ada", 2)
    plan.click("Bo")
    plan.chooser("New plan")
    assert kept(player) == {"Left <b>": 1, "Plan 1": 2} and not plan.planner.sandbox.planned
    assert [len(each.trial().orders) for each in plan.planner.kept().values()] == [1, 2]
    QTest.keyClick(box, Qt.Key.Key_Up)
    assert plan.planner.sandbox.name == "Plan 1"
    plan.chooser("Delete this plan")
    assert kept(player) == {"Left <b>": 1}
    plan.key("Control+Z")
    plan.press("Back to the game")
    assert kept(player) == {"Left <b>": 1, "Plan 1": 2}
