import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tabletop.systems.protocol.marks import Arrow
from tabletop.ui.panels.controls import SliderRow
from tests.reports.test_paper import report_of
from tests.support import figure, scenario


def face_to_face(player, **options):
    """Ada is Aggressive and Bo Defensive, so Ada declares first. Each has 12 CP."""
    arms = {"weapon": "none", "melee_weapon": "arming sword"}
    ada = figure("Ada", (10, 10), adr=6, school=6, engaged=["Bo"], **arms)
    bo = figure("Bo", (11.5, 10), adr=5, school=7, **arms)
    match = player.open(scenario(ada, bo, size=(30, 20), options=options))
    player.key("Return", "1")
    assert not any("Aggressive" in line for line in player.log())
    assert not any(token.note for token in player.table.view.map_scene.tokens)
    player.key("3")
    return match


def test_orientations_stay_secret_until_shown_together_and_the_map_shows_initiative(player):
    match = face_to_face(player)
    assert "Orientations are shown: Ada Aggressive and Bo Defensive." in player.log()
    arrows = [mark for mark in match.system.presenter.marks(match.state) if isinstance(mark, Arrow)]
    assert {(arrow.side, arrow.style) for arrow in arrows} == {
        ("Crew", "initiative"),
        ("Wardens", "target"),
    }
    assert list(player.table.strip.cards.boxes()) == ["Ada", "Bo"]
    assert player.table.view.frame.scale > 50


def test_the_pool_is_split_with_a_slider_or_keys_and_never_overspent(player):
    face_to_face(player)
    slider = player.table.panel.findChild(SliderRow).slider
    player.window.grab()
    handle, middle = player.window.windowHandle(), slider.rect().center()
    dice = player.order.manoeuvres.attacks[0].dice
    grip = QPoint(round(slider.width() * dice / 12) - 2, middle.y())
    QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=slider.mapTo(player.window, grip))
    for x in (grip.x() + 10, slider.width()):
        QTest.mouseMove(handle, slider.mapTo(player.window, QPoint(x, middle.y())))
    QTest.mouseRelease(
        handle, Qt.MouseButton.LeftButton, pos=slider.mapTo(player.window, QPoint(x, middle.y()))
    )
    assert player.order.manoeuvres.attacks[0].dice == 12
    player.key("BracketRight", "BracketLeft", "BracketLeft")
    assert player.order.manoeuvres.attacks[0].dice == 10
    rows = {row.label: row.value for row in player.table.panel.assessment.assessment.rows}
    assert rows["Left"] == "2"


def test_what_is_not_legal_is_disabled_and_says_why(player):
    face_to_face(player)
    assert "only without it" in player.button("Steal").toolTip()
    assert not player.button("Full Evasion").isEnabled()
    player.key("Return")
    assert not player.button("Swing").isEnabled()
    assert "Defensive fighter only defends" in player.button("Swing").toolTip()


def test_a_defence_is_chosen_from_its_menu_and_the_odds_follow(player):
    face_to_face(player)
    player.key("Return")
    parried = player.table.panel.assessment.assessment.bar[0].share
    player.press("Against Ada (swing")
    player.choose("Void")
    assert player.order.manoeuvres.moves[0].kind == "void"
    assert player.table.panel.assessment.assessment.bar[0].share < parried


def test_a_charge_starts_a_bout_in_the_next_phase(player):
    ada = figure("Ada", (5, 10), weapon="none")
    match = player.open(scenario(ada, figure("Bo", (15, 10), adr=9), size=(30, 20)))
    player.click("Bo")
    assert player.table.panel.assessment.assessment.headline == "100% to make contact"
    player.key("E", "Return")
    assert "Ada engages Bo." in player.log()
    assert (match.state.phase, match.question.topic) == (2, "orientation")


@pytest.mark.parametrize("name", ["duel", "outnumbered"])
def test_a_bundled_bout_is_played_to_its_end_and_reported(player, tmp_path, name):
    match = player.open(name)
    while not match.state.ending:
        player.key("Return")
    assert match.state.ending.winner
    opening, first_phase, *_ = report_of(match, tmp_path)
    assert match.state.ending.result in opening
    assert "First exchange. Initiative:" in first_phase


def test_a_pistol_is_fired_in_a_melee(player):
    ada = figure("Ada", (10, 10), adr=6, school=6, engaged=["Bo"], melee_weapon="knife")
    bo = figure("Bo", (11.5, 10), adr=5, school=7, weapon="rifle", melee_weapon="mace")
    match = player.open(scenario(ada, bo, size=(30, 20)))
    player.key("Return", "1", "2", "S")
    assert player.order.manoeuvres.attacks[0].kind == "swing"
    player.key("O")
    assert player.button("Shoot").isChecked()
    assert player.table.panel.assessment.assessment.title == "Ada’s shot at Bo"
    player.key("Return")
    assert "one-handed" in player.button("Shoot").toolTip()
    player.key("Return", "Return")
    assert "Ada fires the pistol, leaving 7 rounds." in player.log()
    assert match.state["Ada"].ammo == 7
