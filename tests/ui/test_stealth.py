import pytest

from tabletop.systems.protocol.marks import Tag
from tests.support import figure, scenario, wall


def tags(player):
    return [mark.text for mark in player.model.marks() if isinstance(mark, Tag)]


def test_a_guard_is_crept_up_on_at_night_with_one_order(player):
    ada = figure("Ada", (3, 4), mob=6, school=10, melee_weapon="knife")
    bo = figure("Bo", (26, 6), unaware=True, facing=0)
    dee = figure("Dee", (14, 17), unaware=True, patrol=[[36, 17], [36, 21]], mob=6)
    walls = [wall((8, 12), (30, 12))]
    match = player.open(
        scenario(ada, bo, dee, walls=walls, map={"size": [40, 24], "light": "dark"})
    )
    player.drag("Ada", (30, 3))
    assert "Bo sees this" in tags(player)
    player.key("Escape")
    player.drag("Ada", (23, 6))
    assert not any("Bo" in tag for tag in tags(player))
    player.key("Return", "Return")
    assert match.question.prompt == "Ada comes upon Bo. Halt?"
    player.key("Return")
    assert (match.state.phase, match.state.is_quiet) == (5, True)
    assert match.state["Ada"].at == pytest.approx((23, 6), abs=0.2)
