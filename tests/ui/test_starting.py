"""From the welcome page to the first order."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from tabletop.board.seats import Seat
from tabletop.files.scenarios.examples import examples
from tabletop.ui.app.start import StartDialog
from tabletop.ui.app.welcome import Picture


def begin(player, title):
    picture = next(p for p in player.window.findChildren(Picture) if title in p.accessibleName())
    player.window.centralWidget().ensureWidgetVisible(picture)
    player.click_pixel(picture.mapTo(player.window, picture.rect().center()))
    return player.window.findChild(StartDialog)


def start(player, dialog):
    player.press("Start", dialog)
    player.qtbot.waitUntil(lambda: player.window.documents.session is not None)
    return player.model.true_position


def test_every_example_has_a_picture():
    assert [each.name for each in examples() if QImage(str(each.picture)).isNull()] == []


def test_the_first_game_is_against_the_strongest_doctrine(player):
    position = start(player, begin(player, "depot"))
    assert (position.seats["Crew"], position.seats["Wardens"]) == (Seat(), Seat("tactician"))
    assert not position.rules.fog


def test_the_other_side_can_be_played_in_fog_with_real_dice(player):
    dialog = begin(player, "arena")
    QTest.keyClick(dialog.side, Qt.Key.Key_Down)
    player.press("Fog", dialog)
    player.press("Real dice", dialog)
    position = start(player, dialog)
    assert [position.seats[side] for side in position.sides] == [Seat("advance"), Seat(dice="real")]
    assert position.rules.fog


def test_no_event_takes_a_side_away_from_its_player(player):
    dialog = begin(player, "envoy")
    assert (dialog.rest.currentData(), dialog.fog.isChecked()) == ("hold", True)
    QTest.keyClick(dialog.rest, Qt.Key.Key_End)
    position = start(player, dialog)
    thens = [then for event in position.events for then in event.then]
    assert position.seats["Wardens"] == Seat()
    assert any(then.say for then in thens)
    assert not any(then.doctrine for then in thens)
