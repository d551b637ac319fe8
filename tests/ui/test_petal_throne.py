"""Empire of the Petal Throne in the window."""

import math

import pytest
from PySide6.QtWidgets import QLabel

from tabletop.board.editing import formed_up
from tabletop.board.knowledge import REFEREE
from tabletop.files.rosters.library import templates
from tabletop.files.rosters.roster import read_roster
from tabletop.files.scenarios.house_rules import leaves, plain
from tabletop.reports.paper import write_report
from tests.reports.test_paper import pages
from tests.support import scenario
from tests.systems.petal_throne.party import fighter, setting
from tests.ui.test_figures_panel import Desk
from tests.ui.test_house_rules import Editor

REAL_DICE = [{"name": side, "dice": "real"} for side in ("Delvers", "Keepers")]


def encounter(player, **options):
    caster = fighter("Cyr", 6, 14, level=3, missile="bow", spells=["sleep"])
    figures = fighter("Ada", 8), caster, fighter("Bo", 30), fighter("Dov", 30, 15)
    match = player.open(scenario(*figures, **setting((40, 20), options=options, side=REAL_DICE)))
    player.key("Return")
    return match


def roll(player, *faces):
    for face in faces:
        player.key(*str(face), "Return")


def asked(player):
    return " ".join(label.text() for label in player.table.panel.questions.findChildren(QLabel))


def test_an_encounter_opens_with_surprise_and_the_offer_of_a_distance(player):
    match = encounter(player, surprise=True, sighting=True)
    assert "Roll a d6 for surprise." in asked(player)
    roll(player, 2, 5, 1)
    assert "sight each other at 10 yards" in asked(player)
    player.press("Set them at that distance")
    assert math.dist(match.state["Ada"].at, match.state["Bo"].at) == pytest.approx(10)
    assert player.table.strip.title.text() == "Round 1"
    assert player.table.strip.prompt.text().endswith("in the free round")
    player.press("The rest hold")
    player.key("Return")
    assert (player.table.strip.title.text(), match.declarer) == ("Round 2", "Ada")


def test_an_order_is_a_drag_a_click_and_enter_and_a_spell_is_one_more(player):
    match = encounter(player)
    roll(player, 6, 1)
    assert not player.button("Shoot").isEnabled()
    assert "Ada has no missile weapon." in player.button("Shoot").toolTip()
    player.gestures = 0
    player.drag("Ada", (28.4, 10))
    player.click("Bo")
    assert player.model.preview.assessment.headline == "40% to hit"
    player.key("Return")
    assert (player.gestures, match.declarer) == (3, "Cyr")
    player.click("Dov")
    assert player.button("Shoot").isChecked()
    player.press("Cast sleep")
    assert player.model.preview.assessment.headline == "60% to work"
    player.key("Return", "Return")
    roll(player, 41, 13, 4)
    assert (match.state["Dov"].condition, match.state["Bo"].hp) == ("asleep", 6)
    assert "Dov sleeps until the end of round 4, and loses this round’s action." in player.log()
    assert match.declarer == "Bo"


def test_in_fog_the_parties_take_turns_behind_the_curtain(player):
    match = encounter(player, fog=True)
    for face in "16":
        player.key("Return")
        player.press(face)
    assert (player.model.viewer.side, match.declarer) == ("Keepers", "Bo")


def test_the_bundled_scenario_is_played_to_its_report(player, tmp_path):
    match = player.open("underworld", seed=3)
    for _ in range(400):
        if match.state.ending:
            break
        if player.model.draft:
            player.key("T")
            player.key(*["H"] * bool(player.model.preview.objections))
        player.key("2" if match.question else "Return")
    assert player.table.strip.prompt.text().startswith("Victory to")
    write_report(player.session.spectator(REFEREE), tmp_path / "report.pdf")
    text = " ".join(pages(tmp_path / "report.pdf"))
    assert "First to act" in text
    assert f"Length: {match.state.phase} rounds." in text


def test_a_figure_is_made_in_the_editor(qtbot, tmp_path):
    desk = Desk(qtbot, tmp_path, fighter("Ada", 5), **setting((30, 20)))
    desk.type("level", "6")
    desk.type("ac", "0")
    assert "at least 1" in desk.fault("ac")
    desk.pick("Spells", "sleep")
    assert (desk.figures[0].level, desk.figures[0].spells) == (6, ("sleep",))
    desk.document.add_figures(formed_up(desk.document.scenario, templates(desk.document.system)))
    assert desk.document.position["Champion"].hp == 25


def test_a_roster_gives_levels_and_spells(player, tmp_path):
    match = player.open("underworld")
    path = tmp_path / "party.csv"
    path.write_text('Name,Level,Armor class,Spells\nIssa,5,9,"sleep, Control Person"\n')
    (sheet,) = read_roster(path, match.system, match.state.rules).sheets
    assert (sheet.level, sheet.ac, sheet.spells) == (5, 9, ("sleep", "Control Person"))


def test_every_number_is_on_the_house_rules_page_and_takes_effect(player):
    editor, shown = Editor(player, "underworld"), set()
    sections = editor.dialog.sections
    for row in range(sections.count()):
        sections.setCurrentRow(row)
        shown |= editor.dialog.page.cells.keys()
    assert shown == dict(leaves(plain(editor.match.state.rules))).keys()
    editor.turn_to("Magic")
    editor.type(("magic", "failure"), "90, 80")
    editor.press("Use in this game")
    assert editor.match.state.rules.failure(2) == 80
