from dataclasses import replace

import pypdfium2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel

from tabletop.files.scenarios.examples import examples
from tabletop.reports.briefing import Briefing, print_briefing
from tabletop.reports.printing import pdf
from tabletop.systems.protocol.marks import Ray
from tabletop.ui.plan.reckoner import Reckoner
from tabletop.ui.plan.window import PlanWindow
from tests.hiding import behind_a_wall
from tests.support import figure, scenario, wall
from tests.ui.conftest import LEFT, NONE, Player


class Planning(Player):
    """The same hands, on the Plan window."""

    def __init__(self, player):
        player.key("P")
        self.qtbot, self.gestures = player.qtbot, 0
        self.window = player.window.findChild(PlanWindow)
        self.planner = self.window.planner
        self.activate()
        self.qtbot.wait(10)

    def open_tab(self, title):
        bar = self.window.tabs.tabBar()
        number = next(n for n in range(bar.count()) if bar.tabText(n) == title)
        self.click_pixel(bar.mapTo(self.window, bar.tabRect(number).center()))
        self.settle()
        return self.window.tab

    def settle(self):
        """Wait for the odds that are being worked out."""
        reckoners = self.window.findChildren(Reckoner)
        while any(each.is_busy for each in reckoners):
            self.qtbot.wait(10)


def yard(name="Ada"):
    figures = (
        figure(name, (5, 5), "Crew"),
        figure("Cyr", (5, 15), adr=10),
        figure("Bo", (12, 5), adr=9),
    )
    return scenario(*figures, walls=[wall((9, 9), (9, 20))], size=(30, 20))


@pytest.fixture
def plan(player):
    player.match = player.open(yard())
    return Planning(player)


def test_a_cell_of_the_matrix_gives_the_odds_and_lights_its_line_of_fire(plan):
    tab = plan.open_tab("Who can hit whom")
    cells = [tab.matrix.index(row, 0) for row in (0, 1)]
    assert [cell.data() for cell in cells] == ["50%   7.0 yd, no cover", "Out of sight"]
    QTest.mouseClick(tab.table.viewport(), LEFT, NONE, tab.table.visualRect(cells[0]).center())
    assert Ray((5, 5), (12, 5), "Crew", "sight") in plan.planner.marks()


def test_any_side_can_be_tried_and_the_game_is_untouched_until_adoption(player, plan):
    entries = len(player.match.journal.entries)
    plan.drag("Bo", (12, 7))
    plan.click("Ada")
    plan.drag("Ada", (5, 7))
    plan.settle()
    assert plan.window.panel.peril.text().startswith("Under fire from Bo: struck 19%")
    plan.key("X")
    plan.drag("Cyr", (20, 15))
    assert plan.planner.position["Cyr"].at == pytest.approx((20, 15), abs=0.1)
    plan.key("Control+Z")
    assert plan.planner.position["Cyr"].at == (5, 15)
    assert len(player.match.journal.entries) == entries
    plan.press("Adopt as orders")
    player.activate()
    assert player.order.figure == "Ada" and player.order.path[-1] == pytest.approx((5, 7), abs=0.1)
    player.key("Return")
    assert (player.order.figure, player.order.target) == ("Bo", None)


def test_a_route_in_fog_says_that_its_risk_leaves_out_the_unseen(player):
    figures = figure("Ada", (5, 5)), figure("Bo", (15, 5))
    fog = {"options": {"fog": True}}
    player.open(scenario(*figures, walls=[wall((9, 0), (9, 20))], size=(30, 20), rules=fog))
    player.key("Return")
    plan = Planning(player)
    tab = plan.open_tab("Safest route")
    x, y = plan.planner.known[plan.planner.figure].at
    plan.click((x, y + 2))
    plan.settle()
    assert tab.hint.text().startswith("No enemy is known. Enemies who have not been seen are not")


def test_a_route_and_its_cell_say_which_unaware_guard_notices(player):
    guard = figure("Bo", (15, 5), unaware=True, facing=180)
    player.open(scenario(figure("Ada", (5, 12)), guard, walls=[wall((8, 9), (8, 20))]))
    plan = Planning(player)
    plan.planner.plan_for("Crew")
    tab = plan.open_tab("Safest route")
    plan.click((6, 6))
    plan.settle()
    assert any("⚠ Bo sees this." in each.text() for each in tab.findChildren(QLabel))
    plan.press("Take the safest")
    cells = plan.open_tab("Timeline").cells
    assert any("Bo sees this." in cells.index(0, n).data() for n in range(cells.columnCount()))


def test_a_click_on_a_compared_order_takes_it(plan):
    charts = plan.open_tab("Compare orders").charts
    number = [row.label for row in charts.rows].index("Aim, and shoot later")
    plan.click_pixel(charts.mapTo(plan.window, charts.box(number).center().toPoint()))
    assert (plan.planner.draft.order.action, plan.planner.draft.order.target) == ("aim", "Bo")


def test_a_fighter_in_melee_has_its_orientations_and_splits_compared(player):
    player.open(
        scenario(
            figure("Ada", (5, 5), adr=2, school=1, engaged=("Bo",)),
            figure("Bo", (6, 5), adr=3, school=1),
        )
    )
    plan = Planning(player)
    plan.settle()
    tab = plan.window.tab
    assert tab.whose.isVisible() and tab.whose.currentText() in ("Ada", "Bo")
    assert {row.label.split(",")[0] for row in tab.charts.rows} == {
        "Aggressive",
        "Cautious",
        "Defensive",
    }


def test_the_danger_map_is_shaded_and_exact_under_the_pointer(plan):
    view = plan.window.view
    spot = view.frame.to((16.5, 8.5)).toPoint()
    plain = view.viewport().grab().toImage().pixelColor(spot)
    plan.press("stay put")
    tab = plan.open_tab("Danger map")
    assert view.viewport().grab().toImage().pixelColor(spot).green() < plain.green() - 50
    assert plan.window.panel.legend.isVisible()
    for at, reading in (((16, 8), "50.0%"), ((26, 5), "22.7%"), ((3, 18), "0.0%")):
        plan.point_at(at)
        assert tab.reading.text().startswith(reading)
    assert "if enemies stay put: none has a shot" in tab.reading.text()
    plan.press("move")
    plan.settle()
    plan.point_at((3, 17))
    assert plan.window.panel.legend.words.text().endswith("if enemies move")
    assert tab.reading.text().endswith("if enemies move")


def test_a_route_is_found_by_a_click_and_adopted_for_all_its_phases(player, plan):
    tab = plan.open_tab("Safest route")
    plan.click((27, 15))
    plan.press("Cancel")
    assert tab.found is None and tab.hint.text() == "Cancelled."
    plan.press("stay put")
    plan.settle()
    safest, shortest = tab.found
    assert safest.supposition == "still"
    assert safest.risk < shortest.risk and len(safest.legs) > 1
    plan.press("Take the safest")
    plan.press("Adopt as orders")
    assert len(player.match.state.adopted) == len(safest.legs)


def test_the_briefing_prints_orders_odds_and_names_as_text(player, tmp_path):
    player.open(yard("<b>Ada</b>"))
    plan = Planning(player)
    plan.click("Bo")
    plan.open_tab("Danger map")
    with pdf(tmp_path / "plan.pdf", "Plan", "a4") as writer:
        planner = plan.planner
        print_briefing(Briefing.of(planner.spectator, planner.sandbox, planner.heatmap), writer)
    (page,) = pypdfium2.PdfDocument(tmp_path / "plan.pdf")
    text = " ".join(page.get_textpage().get_text_range().split())
    for words in ("Briefing for Crew", "<b>Ada</b> Shoot at Bo: 50% to strike", "over 75%"):
        assert words in text


def test_the_briefing_names_a_route_and_has_no_empty_table(player, tmp_path):
    figures = figure("Ada", (3, 5)), figure("Bo", (25, 5), adr=9)
    player.open(scenario(*figures, walls=[wall((9, 0), (9, 20), name="fence")], size=(30, 20)))
    sandbox = (planner := Planning(player).planner).sandbox
    route = sandbox.system.tactics.routes(sandbox.base, "Ada", (8, 19), "still")[1]
    with pdf(tmp_path / "plan.pdf", "Plan", "a4") as writer:
        print_briefing(Briefing.of(planner.spectator, sandbox.with_route("Ada", route)), writer)
    (page,) = pypdfium2.PdfDocument(tmp_path / "plan.pdf")
    text = " ".join(page.get_textpage().get_text_range().split())
    for words in (
        "Ada’s route By the fence, at (8.0, 19.0)",
        "0% if enemies stay put",
        "nobody is hit",
    ):
        assert words in text
    assert "We hit" not in text and "They hit" not in text


@pytest.mark.parametrize("name", {e.system: e.name for e in examples()}.values())
def test_every_tab_opens_for_every_system(player, name):
    player.open(name)
    plan = Planning(player)
    plan.planner.change(lambda sandbox: replace(sandbox, supposition="still"))
    for number in range(plan.window.tabs.count()):
        tab = plan.open_tab(plan.window.tabs.tabText(number))
        plan.click((3, 3))
        assert tab.isVisible()
    QTest.keyClick(plan.window.windowHandle(), Qt.Key.Key_Escape)
    assert plan.window.isVisible()


def test_a_ruling_with_a_form_changes_the_plan_and_not_the_game(player, plan):
    plan.right_click((20, 5), "Add a figure")
    plan.press("Apply")
    assert "needs a name" in plan.window.panel.forms.fault.text()
    plan.window.panel.forms.editors["name"].setText("Dov")
    plan.press("Apply")
    assert plan.planner.position["Dov"].at == pytest.approx((20, 5), abs=0.1)
    assert list(player.match.state.figures) == ["Ada", "Cyr", "Bo"]


def test_in_fog_the_window_holds_nothing_but_the_sides_own_view(player):
    hidden = behind_a_wall("none")
    *seen, dov = hidden.figures
    match = player.open(replace(hidden, figures=(*seen, replace(dov, side="Lurkers"))))
    while player.session.awaited_side != "Crew":
        player.model.declare()
    player.model.lift_curtain()
    plan = Planning(player)
    assert list(plan.planner.position.figures) == ["Ada", "Bo"]
    assert [wall.kind for wall in plan.planner.position.terrain.walls] == ["wall"]
    for number in range(plan.window.tabs.count()):
        plan.open_tab(plan.window.tabs.tabText(number))
    boxes = plan.window.findChildren(QComboBox)
    offered = " ".join(box.itemText(n) for box in boxes for n in range(box.count()))
    (doctrines := plan.window.try_it.entrants[0].doctrines.menu()).aboutToShow.emit()
    offered += " ".join(action.text() for action in doctrines.actions())
    assert "Wardens: " in offered and "until Bo is down" in offered
    assert not any(secret in offered for secret in ("Dov", "Lurkers", "from its start"))
    assert plan.window.side.count() == 1
    plan.press("Adopt as orders")
    assert list(match.state.adopted) == [(phase, "Ada") for phase in (1, 2, 3)]
