"""The players' window, and the curtain on a single screen."""

import math

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

import tabletop
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.session.story import chapter
from tabletop.ui.canvas.view import CanvasView
from tabletop.ui.players.prompt import Prompt
from tabletop.ui.players.setup import PlayerSetup
from tabletop.ui.players.window import PlayerWindow
from tests.hiding import SECRETS, behind_a_wall
from tests.support import Scripted, figure, scenario, shoot


def open_players(player):
    player.menu("View", "Players’ window")
    setup = player.table.findChild(PlayerSetup)
    player.activate()
    return player.window.show_players(), setup


def finish_phase(player):
    phase = player.session.match.state.phase
    while player.session.match.state.phase == phase:
        player.key("Return")


def picture_after_a_phase(player, secret):
    player.open(behind_a_wall(secret), seed=5)
    players, _ = open_players(player)
    finish_phase(player)
    while player.model.draft.figure != "Ada":
        player.key("Return")
    player.point_at("Bo")
    player.qtbot.wait(20)
    assert list(players.model.position.figures) == ["Ada", "Bo"]
    assert ("Dov" in player.model.position.figures) == (secret != "absent")
    return players.grab().toImage()


@pytest.mark.parametrize("secret", ["absent", "tied with Ada", "opening a door"])
def test_the_players_window_is_the_same_to_the_pixel_whatever_the_secret(player, secret):
    assert picture_after_a_phase(player, secret) == picture_after_a_phase(player, "none")


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_a_sides_report_is_the_same_whatever_the_secret(qapp, tmp_path, suffix):
    def report(secret, side):
        game = tabletop.Game(Match(behind_a_wall(secret), 5))
        tabletop.play(game, phases=2)
        tabletop.report(game, tmp_path / f"report{suffix}", side=side)
        return (tmp_path / f"report{suffix}").read_text(encoding="utf-8")

    assert len({report(secret, "Crew") for secret in SECRETS}) == 1
    assert report("none", None) != report("armed", None)


def test_the_players_are_told_who_won_and_what_became_of_everyone(player):
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)))
    game.phase(7, 10, Ada=shoot("Bo"))
    player.window.documents.adopt(Session(game), None)
    said = [words.text for words in player.window.show_players().panel.shown]
    assert said[1] == "Victory to Crew"
    assert said[3:] == ["Crew", "Still fighting: Ada", "Wardens", "Dead: Bo"]


def test_the_players_window_changes_nothing(player):
    match = player.open(scenario(figure("Ada", (5, 5)), figure("Bo", (15, 5), adr=9)))
    players, _ = open_players(player)
    viewport, cursor = players.view.viewport(), match.journal.cursor
    for spot in ((15, 5), (8, 8)):
        pixel = viewport.mapTo(players.window(), players.view.frame.to(spot).toPoint())
        for button in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            QTest.mouseClick(players.window().windowHandle(), button, pos=pixel)
    assert QApplication.activePopupWidget() is None
    assert (match.journal.cursor, player.order.path, player.order.target) == (cursor, (), None)
    assert players.findChildren(QPushButton) == [players.speech.close_button]


def test_it_shows_an_order_as_it_is_drafted_and_hides_whom_the_referee_hides(player):
    player.open(scenario(figure("Ada", (5, 5)), figure("Bo", (15, 5), adr=9), size=(30, 20)))
    players, _ = open_players(player)
    player.drag("Ada", (5, 9))
    assert players.model.draft.order.path == player.order.path != ()
    player.right_click("Bo", "Other sides see Bo", "Never")
    assert list(players.model.position.figures) == ["Ada"]
    player.key("Control+Z")
    assert list(players.model.position.figures) == ["Ada", "Bo"]


def test_true_scale_makes_a_yard_an_inch_and_comes_back_to_the_same_pixels(player):
    player.open(behind_a_wall("none"))
    players, setup = open_players(player)
    setup.diagonal.setValue(20)
    setup.mode.setCurrentText("Stays locked, at true scale")
    screen, locked = players.screen().size(), players.view.frame
    assert locked.scale == pytest.approx(math.hypot(screen.width(), screen.height()) / 20)
    at, buttons, keys = QPointF(200, 200), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 480), buttons, keys, Qt.NoScrollPhase, False)
    QApplication.sendEvent(players.view.viewport(), wheel)
    finish_phase(player)
    assert players.view.frame == locked
    setup.mode.setCurrentText("Follows the action")
    assert players.view.frame != locked
    player.window.documents.session = None
    player.open(behind_a_wall("none"))
    players, setup = open_players(player)
    setup.mode.setCurrentText("Stays locked, at true scale")
    assert players.view.frame == locked


def test_on_one_screen_a_curtain_falls_between_sides(player):
    player.open(behind_a_wall("none"))
    curtain = player.table.curtain
    assert curtain.isVisible() and curtain.words.text() == "Hand the screen to Wardens"
    assert curtain.geometry() == player.table.rect()
    player.key("Return")
    assert not curtain.isVisible() and player.model.draft.figure == "Dov"
    player.key("Return")
    assert curtain.isVisible() and curtain.words.text() == "Hand the screen to Crew"
    player.press("Show our view")
    assert [token.name for token in player.table.view.canvas.tokens] == ["Ada", "Bo"]
    assert "Dov" not in " ".join(player.log())
    player.menu("View", "See everything")
    assert "Dov" in " ".join(player.log())


def test_undo_at_an_empty_dice_box_is_the_games(player):
    sides = [{"name": "Crew", "dice": "real"}]
    match = player.open(scenario(figure("Ada", (5, 5)), figure("Bo", (9, 5), adr=9), side=sides))
    player.click("Bo")
    player.key("E", "Return")
    assert match.question.purpose == "to hit"
    player.key("Control+Z")
    assert match.question is None


def words(players):
    return [each.text for each in players.panel.shown]


def test_the_players_screen_ends_with_the_latest_of_the_story_at_any_size(player):
    player.open("depot").play(3, auto=True)
    player.model.refresh()
    players, _ = open_players(player)
    latest = chapter(players.model.log.phases()[-1]).episodes[-1]
    for size in ((900, 500), (1900, 1000)):
        players.window().resize(*size)
        player.qtbot.wait(20)
        assert words(players)[-1] == (latest.note or latest.headline)


def test_the_players_screen_gives_the_odds_then_the_dice_then_the_hit(player):
    ada, bo = figure("Ada", (5, 5), proficiency=9), figure("Bo", (10, 5), adr=9)
    player.open(scenario(ada, bo, side=[{"name": "Crew", "dice": "real"}]))
    players, _ = open_players(player)
    player.click("Bo")
    assert words(players)[:3] == ["Round 1 · Phase 1", "Ada’s player", "75% to strike"]
    player.key("E", "Return")
    assert words(players)[1:6] == [
        "Ada’s player",
        "Roll 9 dice",
        "to hit",
        "6 or more succeeds",
        "4 needed · 75% likely",
    ]
    player.key("4", "Return", "1", "Return")
    assert words(players)[-2:] == ["Ada hits Bo", "left leg, level 2"]


def test_a_secret_choice_shows_only_who_is_choosing(player):
    player.open("duel")
    players, _ = open_players(player)
    while not (player.model.question and player.model.question.is_secret):
        player.key("Return")
    assert players.panel.prompt == Prompt(player.model.question.who, "Choosing in secret")


def test_the_players_window_stays_up_and_blank_in_the_editor(player):
    player.open(behind_a_wall("none"))
    window = open_players(player)[0].window()
    player.window.documents.edit_scenario()
    player.qtbot.wait(1)
    assert window.isVisible() and not window.findChildren(CanvasView)
    player.window.documents.play_scenario()
    assert list(window.table.model.position.figures) == ["Ada", "Bo"]
    assert player.model.viewer.is_referee


@pytest.mark.parametrize("was_closed", [False, True])
def test_the_players_window_comes_back_with_its_side_unless_it_was_closed(player, was_closed):
    player.open(behind_a_wall("none"))
    _, setup = open_players(player)
    setup.side.setCurrentText("Wardens")
    if was_closed:
        player.press("Close it", setup)
    player.window.hide()
    later = type(player)(player.qtbot, player.settings)
    later.open(behind_a_wall("none"))
    window = later.window.findChild(PlayerWindow)
    assert window.isVisible() != was_closed
    assert was_closed or window.table.model.viewer.side == "Wardens"
    window.hide()
    later.window.hide()
    later.window.deleteLater()
