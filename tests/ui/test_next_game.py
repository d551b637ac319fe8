from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tabletop.board.commands import call_a_draw
from tabletop.files.scenarios.writing import write_scenario
from tabletop.session.session import Session
from tabletop.ui.app.next_game import NextGameDialog
from tests.support import figure, scenario
from tests.test_survivors import mauled

LEFT = Qt.MouseButton.LeftButton


def test_one_step_leads_from_a_finished_game_to_its_survivors_in_another(player, qtbot, tmp_path):
    there = [figure("bo", (20, 20), "Crew", facing=90), figure("Cy", (22, 20), "Crew")]
    events = [{"when": {"down": "Cy"}, "then": [{"say": "Oh."}]}]
    write_scenario(scenario(*there, event=events), path := tmp_path / "next.toml")
    match, documents = mauled(), player.window.documents
    match.do(call_a_draw)
    documents.adopt(Session(match), None)
    QTest.mouseClick(player.table.panel.next_game, LEFT)
    dialog = player.window.findChild(NextGameDialog)
    QTest.keyClick(dialog.days, Qt.Key.Key_PageUp)
    assert (
        dialog.people.item(0).text() == "Ada: left arm, level 2; 2 rounds in the gun. Carries rope."
    )
    dialog.where.addItem("Next", str(path))
    QTest.keyClick(dialog.where, Qt.Key.Key_End)
    QTest.mouseClick(dialog.go, LEFT)
    qtbot.waitUntil(lambda: documents.session is None)
    bo, ada = documents.document.scenario.figures
    assert (bo.name, bo.at, bo.facing, bo.wounds[0].level) == ("bo", (20, 20), 90, 2)
    assert ada.name == "Ada" and abs(ada.at[0] - 20) + abs(ada.at[1] - 20) < 2
    assert documents.is_modified and documents.scenario_file is None
    assert documents.document.scenario.events == ()
