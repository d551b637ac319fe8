"""Moves that are drawn up as if unexplored ground were level, and then meet its heights."""

from dataclasses import replace

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.files.schema import read
from tabletop.geometry.relief import Stairs
from tabletop.session.match import Match
from tests.support import scenario, shoot, wall
from tests.systems.common.test_climbing import go_on
from tests.uneven import block, built_up

SHEETS = {
    "ballad": {"mob": 20},
    "petal-throne": {"missile": "bow"},
    "step": {"move": 20},
    "fantasy-trip": {},
}
LADDER = Stairs(((9.5, 7), (10.5, 7)), ladder=True)
DODGE = {"action": "dodge"}
STAIRS = replace(LADDER, ladder=False)


def groping(system, height, stairs=(), walls=(), **order):
    """On a black map Ada goes from x = 6 to 12, not seeing that the level changes at 10."""
    figures = [
        {"name": "Ada", "side": "Crew", "at": [6, 7], **SHEETS[system]},
        {"name": "Bo", "side": "Wardens", "at": [2, 2], "lamp": 0.5},
    ]
    black = {"size": [20, 14], "light": "black"}
    flat = scenario(*figures, system=system, walls=walls, map=black, options={"fog": True})
    game = Match(built_up(flat, [block(10, -1, 21, 15, height, "terrace")], stairs), seed=1)
    crew = Viewer("Crew")
    while game.declarer != "Ada":
        go_on(game)
    assert game.known_to(crew).terrain.relief.is_flat
    game.declare(read(game.system.order, {"figure": "Ada", "path": [[12, 7]], **order}), crew)
    game.play_on(game.state.phase, auto=False)
    told = " ".join(line.text for page in game.log_for(crew).phases() for line in page.lines)
    return game.position["Ada"].at[0], told


@pytest.mark.parametrize(
    ("height", "stairs", "stop", "name"),
    [
        (1, (), 9.6, "edge of the terrace"),
        (-2, (), 9.6, "edge of the terrace"),
        (3, (), 9.6, "edge of the terrace"),
        (2, [STAIRS], 9.5, "stairs"),
        (2, [LADDER], 9.5, "ladder"),
    ],
)
def test_a_ballad_move_stops_at_a_change_of_level_that_it_did_not_pay_for(
    height, stairs, stop, name
):
    x, told = groping("ballad", height, stairs)
    assert x == pytest.approx(stop, abs=0.11) and f"the {name}" in told


def test_a_ballad_move_takes_an_unseen_step_but_not_an_unseen_low_wall():
    assert groping("ballad", 0.5)[0] == 12
    low = wall((9, 0), (9, 14), height=1)
    assert groping("ballad", 0.5, walls=[low])[0] == pytest.approx(8.6, abs=0.01)


@pytest.mark.parametrize("system", ["petal-throne", "step"])
def test_a_classic_move_names_the_unseen_edge_that_stops_it(system):
    x, told = groping(system, 3)
    assert x == pytest.approx(9.6, abs=0.01)
    assert "the order did not allow for the edge of the terrace" in told


@pytest.mark.parametrize(
    ("system", "deed"), [("step", DODGE), ("fantasy-trip", DODGE), ("petal-throne", shoot("Bo"))]
)
def test_an_unseen_ladder_is_taken_only_by_a_figure_that_does_nothing_else(system, deed):
    assert groping(system, 0.8, [LADDER])[0] > 10.5
    x, told = groping(system, 0.8, [LADDER], **deed)
    assert x < 10 and "the order did not allow for the ladder" in told
