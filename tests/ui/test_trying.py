"""Proposing and trying plans, and the balancing bench."""

import re
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.replay.dialog import ReplayDialog
from tests.planning.test_proposing import yard
from tests.ui.conftest import Player
from tests.ui.test_plan import Planning

pytestmark = pytest.mark.usefixtures("quick_workers")


def until_idle(hands, *workers):
    hands.qtbot.waitUntil(lambda: not any(each.is_busy for each in workers), timeout=120_000)


def click_cell(hands, table, row, column):
    middle = table.visualItemRect(table.item(row, column)).center()
    hands.click_pixel(table.viewport().mapTo(hands.window, middle))


@pytest.fixture
def plan(player):
    player.open(replace(yard(), map=replace(yard().map, floor="snow")))
    return Planning(player)


def test_a_proposal_goes_into_the_plan_with_reasons_and_chances(plan, monkeypatch):
    monkeypatch.setattr("tabletop.ui.plan.propose.RUNS", 2)
    tab = plan.open_tab("Propose")
    tab.phases.setValue(1)
    plan.press("Plan the squad")
    until_idle(plan, tab.worker, tab.results.worker)
    assert [order.figure for order in plan.planner.sandbox.all_orders()] == ["Bo"]
    assert tab.results.for_print.headings == ["Enemy", "Proposed", "Before", "Gain"]
    plan.key("Control+Z")
    assert not plan.planner.sandbox.all_orders() and tab.results.stale.isVisible()
    plan.planner.choose("Bo")
    plan.press("Advise Bo")
    until_idle(plan, tab.worker, tab.results.worker)
    assert re.match(r"Phase 1\. Bo will .+ Why: .+", tab.orders.item(0).text())


def test_a_plan_is_tried_while_the_window_stays_live_and_its_best_fight_is_watched(plan):
    tab = plan.open_tab("Try it")
    tab.runs.setValue(100_000)
    tab.entrants[1].source.setCurrentText("The scenario from its start")
    plan.press("Run")
    simulation = tab.results.tryout.simulation
    assert tab.results.tryout.replies[tab.results.cell[0]] == "tactician"
    plan.qtbot.waitUntil(lambda: all(t.runs for t in simulation.tallies), timeout=60_000)
    click_cell(plan, tab.results.table, 1, 2)
    assert simulation.is_running
    plan.press("Cancel")
    plan.qtbot.waitUntil(lambda: not simulation.is_running)
    assert [row[0] for row in tab.results.table.cells()] == ["hold", "advance", "rush", "tactician"]
    assert plan.planner.heatmap.bands.any()
    assert {(name, whom[:2]) for name, _, whom, _ in tab.falls.cells() if whom} <= {
        ("Ada", "Bo"),
        ("Bo", "Ad"),
    }
    click_cell(plan, tab.results.table, 1, 1)
    plan.press("Best")
    until_idle(plan, tab.replaying)
    replay = tab.findChild(ReplayDialog)
    assert replay.windowTitle().startswith("This plan against advance, best fight: won by")
    assert replay.findChild(ViewModel).view.map.floor == "snow"
    assert replay.title.text() == "Round 1 · Phase 1"
    # It was played on another thread, which must not use the shapes of the map on screen.
    assert replay.findChild(ViewModel).position.terrain is not plan.planner.sandbox.base.terrain
    assert any("Ada will" in line.text for row in replay.log.rows for line in row.lines)
    with pytest.raises(StopIteration):
        plan.button("Play on from here", replay)
    replay.close()


def test_a_kept_plan_is_compared_with_this_one_on_the_same_dice(plan):
    plan.click("Ada")
    plan.planner.new_plan()
    (kept,) = plan.planner.kept()
    tab = plan.open_tab("Try it")
    tab.runs.setValue(1)
    tab.entrants[1].source.setCurrentText(f"“{kept}”")
    plan.press("Run")
    until_idle(plan, tab.results.worker)
    this, other = (tab.results.tryout.trial(0, column) for column in (0, 1))
    assert (this.orders, [order.target for order in other.orders]) == ((), ["Ada"])
    assert tab.results.for_print.headings == ["Enemy", "This plan", f"“{kept}”", "Gain"]


class Balancing(Player):
    """The same hands, on the bench."""

    def __init__(self, player):
        player.window.editor.document.change(yard())
        player.press("Balance")
        self.qtbot, self.gestures, self.window = player.qtbot, 0, player.window.editor.bench
        self.activate()
        self.window.within.setValue(30)

    def click_number(self, owner, label):
        grid = self.window.grid
        cell = next(c for c, n in grid.numbers.items() if (n.owner, n.label) == (owner, label))
        click_cell(self, grid, *cell)

    def type(self, text):
        for letter in text:
            self.gestures += 1
            QTest.keyClick(self.window.windowHandle(), letter)
        self.key("Return")
        self.qtbot.wait(1)
        until_idle(self, self.window.worker)


def test_a_try_takes_four_gestures_and_makes_earlier_runs_stale(player, editor):
    hands = Balancing(player)
    bench, document = hands.window, editor.document
    hands.press("Run")
    until_idle(hands, bench.worker)
    hands.gestures = 0
    hands.click_number("Bo", "Proficiency")
    hands.type("12")
    assert hands.gestures <= 4 and document.scenario.figures[1].proficiency == 12
    rows = [row[:2] for row in bench.history.cells()]
    assert rows == [["stale", "As it is"], ["current", "Bo: proficiency 12"]]
    assert all(0 < run.tally.margin <= 0.3 for run in bench.runs)
    document.undo()
    assert [row[0] for row in bench.history.cells()] == ["current", "stale"]
    hands.type("many")
    assert bench.fault.text().startswith("Bo, Proficiency: ") and len(bench.runs) == 2


def test_a_sweep_finds_the_most_even_value_and_puts_it_to_use(player, editor):
    hands = Balancing(player)
    bench, document = hands.window, editor.document
    # With one die, Ada can never make the four successes that a hit needs.
    hands.click_number("Ada", "Proficiency")
    bench.low.setValue(1)
    bench.high.setValue(7)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tabletop.planning.balance.MOST_STEPS", 2)
        hands.press("Sweep")
    until_idle(hands, bench.worker)
    assert bench.history.cells()[0][-1] == "favours Wardens"
    assert bench.finding.text().startswith("Nearest to even is Ada: Proficiency 7")
    hands.press("Use this")
    assert document.scenario.figures[0].proficiency == 7
