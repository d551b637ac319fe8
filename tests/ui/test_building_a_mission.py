from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tabletop.board.editing import rescaled
from tabletop.board.knowledge import ONLOOKERS, REFEREE, Viewer
from tabletop.board.seats import Seat
from tabletop.files.opening import open_match
from tabletop.files.scenarios.reading import read_scenario
from tabletop.files.scenarios.writing import write_scenario
from tabletop.reports.content import compose
from tabletop.reports.html import for_paper
from tabletop.reports.markdown import markdown
from tabletop.session.survivors import Aftermath
from tabletop.systems.protocol.marks import event_marks
from tabletop.systems.registry import SYSTEMS
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_looks import TYPING_SIDE, on_side
from tabletop.ui.editor.page import GAME, MISSION
from tabletop.ui.report_dialog import ReportDialog
from tests.ui.test_editor import enter
from tests.ui.test_refereeing import type_into

WORDS = "A <b>bell</b> & a shout"
GUARD = {"unaware": True, "patrol": [[30, 16]]}
ZONE = [[5, 0], [8, 0], [8, 20], [5, 20]]


def pick(player, form, key, text):
    """Open a drop-down with the mouse, and click an entry."""
    box = form.editors[key]
    QTest.mouseClick(box, Qt.MouseButton.LeftButton)
    view, row = box.view(), box.findText(text, Qt.MatchFlag.MatchStartsWith)
    assert row >= 0, text
    view.setCurrentIndex(box.model().index(row, 0))
    QTest.keyClick(view, Qt.Key.Key_Return)
    QApplication.processEvents()
    player.activate()


def tick(box):
    box.setFocus()
    QTest.keyClick(box, Qt.Key.Key_Space)


def reopened(scenario, folder):
    write_scenario(scenario, folder / "mission.toml")
    return open_match(str(folder / "mission.toml"), 1).scenario


@pytest.fixture
def mission(tmp_path):
    document = {
        "map": {"size": [40, 20]},
        "wall": [
            {"points": [[20, 0], [20, 20]]},
            {"points": [[20, 9], [20, 11]], "door": True, "name": "cell", "locked": True},
        ],
        "figure": [
            {"name": "Ada", "side": "Crew", "at": [2, 10], "kit": ["cell key"]},
            {"name": "Envoy", "side": "Crew", "at": [35, 3], "captive": True},
            {"name": "Bo", "side": "Wardens", "at": [30, 10], **GUARD},
            {"name": "Rook", "side": "Wardens", "at": [38, 18], "arrives": "event"},
        ],
        "objective": [{"goal": "rescue", "side": "Crew", "figure": "Envoy", "points": ZONE}],
        "event": [
            {"when": {"enters": ZONE, "side": "Crew"}, "then": [{"say": WORDS}]},
            {"when": {"alarm": "Wardens"}, "then": [{"arrive": "Rook"}]},
            {"when": {"round": 3}, "then": [{"unlock": "cell"}, {"light": "dark"}]},
        ],
    }
    return read_scenario(document, tmp_path, "Rescue")


def test_a_rescue_is_built_in_the_window_alone(player, editor, tmp_path):
    document, boxes = editor.document, lambda name: editor.figures.sheet.boxes[name].editor
    player.press("Wall")
    player.drag((20, 0), (20, 25))
    player.press("Door")
    player.drag((20, 10), (20, 12))
    tick(editor.terrain_tab.form.editors["locked"])
    player.press("Figure")
    player.click((3, 11))
    player.press("Part in")
    type_into(boxes("kit"), "door 1 key, long rope")
    player.click((35, 5))
    type_into(boxes("name"), "Envoy")
    tick(boxes("captive"))
    type_into(editor.figures.shelf.side, "Red")
    player.click((30, 11))
    type_into(boxes("name"), "Bo")
    player.click((36, 20))
    type_into(boxes("name"), "Rook")
    player.press("Patrol")
    for spot in ("Bo", (30, 18), (25, 18), "Bo"):
        player.click(spot)

    editor.tabs.setCurrentIndex(GAME)
    tick(editor.game_tab.form.editors["fog"])
    editor.tabs.setCurrentIndex(MISSION)
    pick(player, editor.mission.sides, "seat:Red", "the app: advance")
    player.press("Add an objective")
    player.choose("Rescue")
    player.drag((1, 16), (6, 22))
    player.press("Add an event")
    player.choose("A door is opened")
    player.click((20, 11))
    form = editor.mission.events.form
    type_into(form.editors["1.value"], WORDS)
    pick(player, form, "2", "A figure arrives")
    pick(player, form, "2.value", "Bo")
    pick(player, form, "2.value", "Rook")
    player.press("Add an event")
    player.choose("A figure enters")
    player.drag((10, 16), (14, 22))
    pick(player, form, "0.side", "Blue")
    pick(player, form, "1", "Alert")
    player.drag((12, 19), (14, 19))
    player.click((20, 11))
    enter(player, editor.terrain_tab.form, "name", "cell")

    built = reopened(document.scenario, tmp_path)
    assert [row.words.text() for row in editor.mission.events.rows] == [
        f"1. When “cell” is opened: say “{WORDS}”; Rook arrives.",
        "2. When one of Blue enters the zone at (14.0, 19.0): alert Red.",
    ]
    assert built.rules.fog
    assert built.events == document.scenario.events
    assert [str(each) for each in built.objectives] == ["Blue: rescue Envoy to the objective"]
    first, envoy, bo, rook = built.figures
    assert (first.kit, envoy.captive) == (("cell key", "long rope"), True)
    assert (bo.unaware, bo.patrol, bo.arrives) == (True, ((30, 18), (25, 18)), None)
    assert (rook.arrives, built.seats["Red"].doctrine) == ("event", "advance")
    assert [wall.locked for wall in built.map.walls if wall.name == "cell"] == [True]


@pytest.mark.parametrize(
    ("items", "told"),
    [
        ([("figure", 1)], "Crew: rescue Envoy"),
        ([("figure", 2), ("figure", 3)], "When Wardens raise the alarm: Rook arrives."),
        ([("wall", 0), ("wall", 1), ("wall", 2)], "When round 3 begins: unlock “cell”."),
    ],
)
def test_what_a_deletion_drops_is_said_and_the_rest_is_saved(qtbot, mission, tmp_path, items, told):
    document, said = Document(mission), []
    document.said.connect(said.append)
    document.select(items)
    document.delete()
    assert told in said[-1]
    assert reopened(document.scenario, tmp_path).events == document.scenario.events
    document.undo()
    assert document.scenario == mission


def test_events_follow_a_side_whose_name_is_typed_through_another(qtbot, mission):
    document = Document(mission)
    document.select([("figure", 2), ("figure", 3)])
    for typed in ("Cre", "Crew", "Crew B"):
        document.change(on_side(document, typed), TYPING_SIDE)
    assert str(document.scenario.events[1]) == "When Crew B raise the alarm: Rook arrives."
    assert document.scenario.figures[3].arrives == "event"


def test_a_system_without_alarms_drops_only_those_events(qtbot, mission, tmp_path):
    document, said = Document(mission), []
    document.said.connect(said.append)
    document.change_system(SYSTEMS["step"])
    assert "raise the alarm" in said[-1]
    saved = reopened(document.scenario, tmp_path)
    assert (saved.events, saved.objectives) == (mission.events[::2], mission.objectives)


def test_a_lone_guard_is_turned_where_it_stands(player, editor, mission):
    editor.document.change(mission)
    player.click("Bo")
    player.key("R")
    bo = editor.document.scenario.figures[2]
    # It faced its patrol, straight down the map.
    assert (bo.at, bo.facing) == ((30, 10), 105)


def test_zones_and_patrols_are_scaled_with_the_map(mission):
    double = rescaled(mission, 2)
    assert double.events[0].when.enters == ((10, 0), (16, 0), (16, 40), (10, 40))
    assert (double.figures[2].at, double.figures[2].patrol) == ((60, 20), ((60, 32),))
    assert double.events[1:] == mission.events[1:]


def test_a_third_side_is_made_an_ally_and_then_neutral(player, editor, mission):
    third = replace(mission.figures[0], name="Cy", side="Militia", at=(2, 2))
    editor.document.change(replace(mission, figures=(*mission.figures, third)))
    editor.tabs.setCurrentIndex(MISSION)
    pick(player, editor.mission.sides, "stands:Militia", "allied with Crew")
    assert editor.mission.sides.editors["stands:Crew"].currentText() == "allied with Militia"
    pick(player, editor.mission.sides, "stands:Militia", "neutral")
    allegiances = editor.document.scenario.allegiances
    assert (allegiances.alliances, allegiances.neutral) == ((), ("Militia",))


def test_the_report_opens_on_the_last_phase_in_which_anything_happened(player, mission):
    guard = replace(mission.figures[2], unaware=False, patrol=(), adr=1)
    figures, seats = (mission.figures[0], guard), {"Wardens": Seat("advance")}
    player.open(replace(mission, figures=figures, seats=seats, events=(), objectives=()))
    player.drag("Ada", (4, 10))
    player.key("Return", "Return", "Control+P")
    assert player.log()[-1].startswith("Bo will")
    assert player.window.findChild(ReportDialog).scope.currentText() == "Round 1 · Phase 1"


def test_the_next_game_says_what_went_with_the_dead(player, mission, tmp_path):
    write_scenario(mission, tmp_path / "next.toml")
    player.open(str(tmp_path / "next.toml"))
    left = Aftermath(survivors=mission.figures[:1], dead=("Envoy",))
    player.window.documents.go_on_to(str(tmp_path / "next.toml"), left)
    assert "Crew: rescue Envoy" in player.window.editor.notice.message.text()


def test_words_are_shown_on_both_screens_until_the_next_order(player, mission):
    player.open(mission)
    screens = player.table.speech, player.window.show_players().speech
    player.activate()
    zones = {
        viewer: list(event_marks(player.session.spectator(viewer).view.position))
        for viewer in (REFEREE, ONLOOKERS, Viewer("Crew"))
    }
    assert [viewer for viewer, marks in zones.items() if marks] == [REFEREE]
    player.drag("Ada", (5.5, 10))
    player.key("Return", "Return")
    assert [(each.isVisible(), each.message.text()) for each in screens] == 2 * [
        (True, f"“{WORDS}”")
    ]
    assert screens[0].message.textFormat() == Qt.TextFormat.PlainText
    reader = player.session.spectator(REFEREE)
    report = compose(reader, reader.log.phases())
    assert "<blockquote>“A &lt;b&gt;bell&lt;/b&gt; &amp; a shout”<" in for_paper(report)
    assert "- > “A \\<b\\>bell" in markdown(report)
    player.press("Close", screens[0])
    player.model.refresh()
    assert [each.isVisible() for each in screens] == [False, True]
    player.key("Return")
    assert not screens[1].isVisible()
