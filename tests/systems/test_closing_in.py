"""A click on a distant enemy."""

import pytest

from tabletop.systems.protocol.display import Pick
from tests.systems.fantasy_trip import support as trip
from tests.systems.step import cast as step


def clicked(game, *names, **drawn):
    order = game.system.order(figure="Ada", **drawn)
    for name in names:
        order = game.system.editor.amend(game.state, order, Pick(name))
    assert not game.system.editor.preview(game.state, order, None).objections
    return order


@pytest.mark.parametrize(
    ("gap", "action", "x"),
    [(1, "attack", 10), (1.4, "attack", 10.4), (2, "attack", 11), (9, "run", 12)],
)
def test_in_step_it_takes_the_free_step_or_else_runs(gap, action, x):
    order = clicked(step.duel(gap=gap), "Bo")
    assert order.action == action
    assert ((10, 10), *order.path)[-1] == pytest.approx((x, 10), abs=0.01)


def test_in_step_closing_in_spares_the_overreach():
    game = step.duel(gap=1.4)
    game.phase(step.HIT, Ada=step.attack(path=[list(at) for at in clicked(game, "Bo").path]))
    assert game["Ada"].ep == 10


def test_in_step_a_second_click_closes_on_the_new_target_and_a_drag_is_kept():
    game = step.Fight(step.hero("Ada", 10), step.hero("Bo", 12), step.hero("Dov", 8))
    assert clicked(game, "Bo", "Dov").path[-1] == pytest.approx((9, 10), abs=0.01)
    assert clicked(game, "Bo", path=((10.5, 10),)).path == ((10.5, 10),)
    assert not clicked(step.duel({"weapon": "bow"}, gap=4), "Bo").path


@pytest.mark.parametrize(("q", "target", "hexes"), [(5, "Bo", 0), (8, "Bo", 3), (13, None, 8)])
def test_in_the_fantasy_trip_it_attacks_after_half_a_move_or_else_moves(q, target, hexes):
    game = trip.duel({"ma": 10}, {"where": (q, 4)})
    while game.declarer != "Ada":
        assert game.step()
    order = clicked(game, "Bo")
    assert (order.target, len(order.path)) == (target, hexes)
