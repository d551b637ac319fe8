from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from tabletop.board.facing import facing
from tabletop.board.facts import Moved
from tabletop.drawing.tokens import tokens
from tabletop.files.opening import open_match
from tabletop.files.saves.store import load, save
from tabletop.geometry.movement.paths import Path
from tabletop.session.lines_of_play import listed
from tabletop.session.log import LogEntry, PhaseLog
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.session.story import chapter
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Pause, Ray
from tabletop.ui.replay.dialog import ReplayDialog
from tabletop.ui.replay.retiming import RetimedPhase
from tabletop.ui.replay.timeline import STEPS
from tests.support import Scripted, figure, scenario, shoot, wall


def played(name="depot", phases=3):
    match = open_match(name, 1)
    match.play(phases, auto=True)
    return match


def replay(player):
    dialog = ReplayDialog(player.model, None, player.window)
    dialog.rewind_wanted.connect(player.model.send)
    dialog.show()
    player.qtbot.waitExposed(dialog)
    return dialog


@pytest.fixture
def match(player):
    player.window.documents.adopt(Session(match := played()), None)
    return match


def places(found):
    return {token.name: token.at for token in found}


def reel_of(*happenings):
    """Each is a move, a line, or a line with the change that it makes to the position."""
    match = Match(scenario(figure("Ada", (0, 5)), figure("Bo", (20, 5))))
    position = match.state
    entries = [LogEntry(None, position, position, None)]
    for each in happenings:
        if isinstance(each, Moved):
            entry = LogEntry(each, position, each.apply(position), None)
        else:
            line, change = each if isinstance(each, tuple) else (each, lambda same: same)
            entry = LogEntry(None, position, change(position), line)
        entries.append(entry)
        position = entry.after
    return RetimedPhase(match.system, PhaseLog(1, 1, match.state, position, [], entries))


def test_figures_that_moved_in_turn_move_at_once():
    retimed = reel_of(Moved("Ada", Path(((0, 5), (0, 11)))), Moved("Bo", Path(((20, 5), (20, 11)))))
    at = places(retimed.tokens(0.7))
    assert at["Ada"][1] == at["Bo"][1] == pytest.approx(8)


def test_a_runner_waits_at_its_pause_and_falls_only_after_the_shot():
    shot = Line("Bo shoots.", "Bo", marks=(Ray((20, 5), (0, 11), "Wardens", "fired"),))
    retimed = reel_of(
        Moved("Ada", Path(((0, 5), (0, 11)))),
        Line("Ada pauses.", "Ada", marks=(Pause((0, 11)),)),
        shot,
        (Line("Ada falls.", "Ada"), lambda position: position.changed("Ada", status="down")),
    )
    during = retimed.time_of(shot) + 0.3
    ada = next(token for token in retimed.tokens(during) if token.name == "Ada")
    assert (ada.at, ada.condition) == ((0, 11), "up")
    assert shot.marks[0] in retimed.marks(during) and shot.marks[0] not in retimed.marks(0.5)
    assert retimed.tokens(retimed.length - 0.01)[0].condition == "down"


def test_a_figure_that_goes_out_of_sight_leaves_the_replay():
    def hide(position):
        return replace(position, figures={"Ada": position["Ada"]})

    retimed = reel_of(Moved("Bo", Path(((20, 5), (20, 11)))), (None, hide))
    assert "Bo" in places(retimed.tokens(0.7))
    assert "Bo" not in places(retimed.tokens(retimed.length - 0.01))


@pytest.mark.parametrize("name", ["depot", "brawl"])
def test_each_phase_runs_from_its_first_position_to_its_last(name):
    match = played(name)
    for phase_log in match.log.phases():
        retimed = RetimedPhase(match.system, phase_log)
        assert retimed.tokens(0) == tokens(match.system, phase_log.before)
        assert places(retimed.tokens(retimed.length - 0.01)) == places(
            retimed.tokens(retimed.length)
        )
        facings = {token.name: token.facing for token in retimed.tokens(retimed.length)}
        assert facings == {name: facing(phase_log.after, phase_log.after[name]) for name in facings}


def test_the_timeline_scrubs_through_the_game_without_changing_it(player, match):
    dialog, cursor, phase_logs = replay(player), match.journal.cursor, match.log.phases()
    QTest.keyClick(dialog.timeline, Qt.Key.Key_PageUp)
    assert dialog.title.text() == phase_logs[1].title
    assert [row.source for row in dialog.log.rows[1:]] == chapter(phase_logs[1]).episodes != []
    assert places(dialog.canvas.tokens) == places(tokens(match.system, phase_logs[1].before))
    QTest.keyClick(dialog.timeline, Qt.Key.Key_End)
    assert dialog.canvas.tokens == tokens(match.system, match.state)
    assert match.journal.cursor == cursor


def test_a_click_on_the_timeline_goes_straight_there(player, match):
    dialog = replay(player)
    QTest.mouseClick(dialog.timeline, Qt.MouseButton.LeftButton)
    assert dialog.timeline.value() == pytest.approx(dialog.timeline.maximum() / 2, abs=10)


def test_the_button_plays_a_phase_to_its_end(player, match):
    dialog, second = replay(player), match.log.phases()[1]
    player.model.playback.speed = 50
    player.press("Next phase", dialog)
    player.press("Replay this phase", dialog)
    player.qtbot.waitUntil(lambda: dialog.canvas.tokens == tokens(match.system, second.after))
    assert dialog.title.text() == second.title


def test_with_animation_off_the_button_goes_straight_to_the_end_of_the_phase(player, match):
    player.press("Replay this phase", dialog := replay(player))
    assert dialog.canvas.tokens == tokens(match.system, match.log.phases()[0].after)


def test_a_click_on_a_figure_shows_its_wounds_as_they_then_stood(player):
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)))
    game.phase(4, 1, Ada=shoot("Bo"))
    player.window.documents.adopt(Session(game), None)
    dialog, sheets = replay(player), []
    for moment in (0, STEPS - 2):
        dialog.timeline.setValue(moment)
        pixel = dialog.view.frame.to((10, 5)).toPoint()
        QTest.mouseClick(dialog.view.viewport(), Qt.MouseButton.LeftButton, pos=pixel)
        sheets.append(QToolTip.text())
    assert [("Bo, of" in each, "left leg" in each) for each in sheets] == [
        (True, False),
        (True, True),
    ]


def test_a_side_in_fog_sees_only_what_it_knew_and_cannot_branch(player):
    sheets, screen = (figure("Ada", (5, 20)), figure("Bo", (50, 20))), wall((30, 0), (30, 40))
    player.open(scenario(*sheets, walls=[screen], rules={"options": {"fog": True}}))
    player.key("Return", "Return", "Return")
    assert player.model.viewer.side == "Crew"
    dialog = replay(player)
    assert list(places(dialog.canvas.tokens)) == ["Ada"]
    shown = dialog.view.grab().toImage()
    near, far = (shown.pixelColor(dialog.view.frame.to((x, 30)).toPoint()) for x in (10, 50))
    assert far.lightness() < 50 < near.lightness()
    assert dialog.log.rows and not dialog.lines.isVisible()
    with pytest.raises(StopIteration):
        player.button("Play on from here", dialog)


def test_playing_on_branches_and_both_lines_survive_saving(player, match, tmp_path):
    original, dialog = match.journal.cursor, replay(player)
    player.press("Next phase", dialog)
    player.press("Play on from here", dialog)
    assert match.state.phase == 2 and player.model.draft and not dialog.isVisible()
    player.model.everyone_else_holds()
    branch = match.journal.cursor
    save(match, tmp_path / "game.tabletop")
    loaded = load(tmp_path / "game.tabletop")
    assert loaded.journal.leaves() == [original, branch]
    names = {line.key: line.name for line in listed(loaded)}
    assert names[branch].startswith("2. Leaves line 1 in round 1, phase 2.")

    dialog = replay(player)
    first = dialog.lines.visualItemRect(dialog.lines.item(0)).center()
    QTest.mouseClick(dialog.lines.viewport(), Qt.MouseButton.LeftButton, pos=first)
    player.press("Go to this line", dialog)
    assert match.journal.cursor == original
