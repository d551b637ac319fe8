"""The bundled rescue, at the table."""

from tabletop.session.intents import Place
from tabletop.systems.protocol.display import Indicate, Press
from tabletop.systems.protocol.marks import Tag


def test_every_goal_is_announced_and_a_grenades_odds_name_their_figures(player):
    player.open("envoy")
    player.window.show_players()
    assert all(goal in player.table.panel.objectives.text() for goal in ("rescue", "protect"))
    assert player.model.draft.figure == "Bram"
    for request in (Place("Bram", (8, 18)), Press("kit:0"), Indicate((14, 17))):
        player.model.send(request)
    tags = [mark.text for mark in player.model.preview.marks if isinstance(mark, Tag)]
    assert any(tag.startswith("Hobb: ") and "wounded" in tag for tag in tags)
