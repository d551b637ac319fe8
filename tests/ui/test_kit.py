import pytest

from tabletop.systems.protocol.marks import Tag, Zone
from tests.support import figure, scenario, wall


def skirmish(player, **sheet):
    ada = figure("Ada", (5, 10), adr=9, proficiency=5, **sheet)
    others = figure("Bo", (17, 10), adr=10), figure("Dov", (15, 14), adr=11)
    walls = [wall((16, 8), (16, 11), height="half"), wall((12, 7), (20, 7))]
    return player.open(scenario(ada, *others, walls=walls, size=(30, 20)))


def test_a_grenade_is_aimed_by_a_click_that_shows_its_blast_scatter_and_odds(player):
    match = skirmish(player, kit=["grenade", "smoke grenade"], sidearm="revolver")
    player.press("More")
    player.choose("Throw grenade")
    player.click((14.5, 10.5))
    marks = player.model.marks()
    assert {"blast", "scatter"} <= {mark.style for mark in marks if isinstance(mark, Zone)}
    assert sum("wounded" in mark.text for mark in marks if isinstance(mark, Tag)) == 2
    assert player.order.at == pytest.approx((14.5, 10.5), abs=0.1)
    player.key("Return", "Return", "Return", "Return")
    assert match.state["Ada"].kit == ("smoke grenade",)
    assert any("grenade goes off" in line for line in player.log())


def test_the_referee_adds_and_clears_smoke(player):
    match = skirmish(player)
    player.right_click((10, 10), "Put here", "Smoke")
    player.key("Return")
    assert not match.state.sight(match.state["Ada"], match.state["Bo"]).is_detected
    player.right_click((11, 11), "Clear the smoke")
    assert match.state.sight(match.state["Ada"], match.state["Bo"]).is_detected
