"""The painted table in the window."""

from tabletop.ui.app.window import Window
from tabletop.ui.common.theme import is_painted


def test_the_view_menu_chooses_the_look_of_every_window_and_remembers_it(player):
    player.open("depot")
    players = player.window.show_players()
    player.activate()
    assert player.window.view.frame.painted
    player.menu("View", "Plain drawing")
    assert not player.window.view.frame.painted
    assert not players.view.frame.painted
    player.menu("View", "Painted table")
    assert is_painted()
    player.settings.setValue("plain", True)
    Window(player.settings).deleteLater()
    assert not is_painted()
    player.window.prefer("plain", False)
