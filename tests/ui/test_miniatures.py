"""Miniatures and their effects in the window."""

from PySide6.QtCore import Qt, QVariantAnimation
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from tabletop.board.looks import Look
from tabletop.systems.protocol.effects import Burst, Playing, ResultCard, Tracer
from tabletop.ui.replay.retiming import RetimedPhase
from tests.support import Scripted, figure, scenario, wall
from tests.systems.ballad.cast import CHEST, ada, bo
from tests.ui.test_figures_panel import ADA, BO, Desk

SNIPER = {"adr": 12, "proficiency": 30, "weapon": {"base": "rifle", "damage": 30}}


def shoot_bo(player, speed, **sheet):
    player.window.prefer("speed", speed)
    order = {"figure": "Ada", "action": "shoot", "target": "Bo"}
    sheets = (
        figure("Ada", (5, 10), **SNIPER, **sheet),
        figure("Bo", (15, 10)),
        figure("Dov", (30, 30)),
    )
    player.open(scenario(*sheets, order=[order]))
    players = player.window.show_players()
    player.activate()
    player.key("E", "Return")
    return players


def playing(model):
    return [
        effect for mark in model.marks() if isinstance(mark, Playing) for effect in mark.effects
    ]


def test_a_shot_plays_on_both_screens_and_its_victim_falls_at_the_impact(player):
    players = shoot_bo(player, 0.1)
    for model in (player.model, player.model.players):
        assert Tracer((5, 10), (15, 10), "bullet", "figure") in playing(model)
        assert model.position["Bo"].status == "up"
        model.playback.findChild(QVariantAnimation).setCurrentTime(4000)
        assert model.position["Bo"].status != "up" and playing(model)
    players.grab()
    player.key("Return")
    assert not playing(player.model) and not playing(player.model.players)
    players.hide()


def test_nothing_plays_when_animation_is_off(player):
    players = shoot_bo(player, 0.0)
    assert player.model.position["Bo"].status != "up"
    assert not playing(player.model) and not playing(player.model.players)
    players.hide()


def test_in_the_replay_a_grenade_flies_then_bursts_and_only_then_wounds():
    game = Scripted(ada(kit=["grenade"]), bo((13, 10)))
    game.phase(8, CHEST, Ada={"action": "throw", "item": "grenade", "at": [13.5, 10]})
    retimed, order = RetimedPhase(game.system, game.log.phases()[0]), []
    for time in (tenths / 10 for tenths in range(round(retimed.length * 10))):
        effects = [m.effects[0] for m in retimed.marks(time) if isinstance(m, Playing)]
        order += [type(each) for each in effects if type(each) not in order]
        is_hurt = any(token.wounds for token in retimed.tokens(time))
        assert Burst in order or not is_hurt
    assert order == [Tracer, Burst, ResultCard] and is_hurt


def test_the_referee_sees_who_is_hidden_unaware_or_in_the_players_sight(player):
    sheets = (
        figure("Ada", (5, 10)),
        figure("Bo", (15, 10), unaware=True, facing=0),
        figure("Dov", (40, 10)),
        figure("Fen", (10, 15), hidden=True),
    )
    fog = {"options": {"fog": True}}
    player.open(scenario(*sheets, walls=[wall((30, 0), (30, 40))], rules=fog))
    players = player.window.show_players()

    def marked(view):
        return {t.name: (t.is_seen, t.is_unaware, t.is_hidden) for t in view.canvas.tokens}

    nothing = False, False, False
    assert marked(player.table.view) == {
        "Ada": nothing,
        "Bo": (True, True, False),
        "Dov": nothing,
        "Fen": (False, False, True),
    }
    assert marked(players.view) == {"Ada": nothing, "Bo": (False, True, False)}
    players.hide()


def test_a_click_on_any_figure_shows_its_sheet_and_wounds(player):
    hurt = figure("Bo", (15, 10), adr=9, wounds=[{"location": "left arm", "level": 1}])
    player.open(scenario(figure("Ada", (5, 10)), hurt))
    player.click("Bo")
    sheet = player.table.panel.target
    assert player.order.target == "Bo" and sheet.isVisible() and "left arm" in sheet.text()
    view = (players := player.window.show_players()).view
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.frame.to((15, 10)).toPoint()
    )
    assert "left arm" in QToolTip.text()
    players.hide()


def test_the_editor_sets_the_look_of_every_selected_figure(qtbot, tmp_path):
    desk = Desk(qtbot, tmp_path, ADA, BO)
    desk.select(0, 1)
    QTest.keyClicks(desk.panel.looks.miniature.boxes["body"], "r")
    desk.press("Repaint")
    assert [sheet.look for sheet in desk.figures] == [Look("robe", variation=1)] * 2
