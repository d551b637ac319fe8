import math
import random

import pytest
import shapely

from tabletop.board.position import Figure, Position
from tabletop.engine.run import Run
from tabletop.systems.common.walking import (
    move_marks,
    plotted,
    surveyed,
    towards,
    walk,
    walked,
    why_not_walk,
)
from tabletop.systems.protocol.marks import Ghost, Tag, Trail
from tests.kinds import obstacle
from tests.sampling import seeds
from tests.support import figure, scenario, wall

BASE = 0.8


def board(*others, walls=(), start=(5, 5), size=(20, 10)):
    """Ada and Cy are friends, and Bo is their enemy."""
    read = scenario(figure("Ada", start), *others, walls=walls, size=size)
    return Position.opening(read, (Figure(name=s.name, side=s.side, at=s.at) for s in read.figures))


def after(position, *waypoints):
    return Run(lambda referee: walk(referee, "Ada", waypoints), position, (), lambda *_: None)


def test_a_plot_stops_at_the_allowance():
    assert plotted(board(), "Ada", [(15, 5)], 4) == ((9, 5),)


def test_a_plot_goes_round_a_wall():
    position = board(walls=[wall((7, 3), (7, 7))])
    path = plotted(position, "Ada", [(9, 5)], 10)
    assert path[-1] == (9, 5) and max(abs(y - 5) for _, y in path) >= 2 + BASE / 2 - 0.01


def test_a_doctrines_path_ends_short_of_its_goal():
    assert towards(board(), "Ada", (15, 5), 20, short_by=2)[-1] == pytest.approx((13, 5))
    assert towards(board(), "Ada", (6, 5), 20, short_by=2) == ()


@pytest.mark.parametrize(
    ("end", "reason"),
    [((5, 11), "leaves the map"), ((8, 5), "wall blocks the path"), ((1, 1), "may go 5.5 yd")],
)
def test_an_illegal_path_is_explained(end, reason):
    position = board(walls=[wall((7, 3), (7, 7))])
    assert reason in next(why_not_walk(position, "Ada", [end], 5.5))


def test_a_path_of_exactly_the_allowance_is_legal():
    assert not list(why_not_walk(board(start=(2.3, 5)), "Ada", [(8.3, 5)], 6))


def test_an_enemy_stops_a_move_and_a_friend_is_passed_but_not_landed_on():
    def end(other, x):
        return walked(board(figure(other, (8, 5))), "Ada", [(x, 5)]).end[0]

    assert end("Bo", 12) == pytest.approx(8 - BASE, abs=1e-3)
    assert end("Cy", 12) == 12
    assert end("Cy", 8.2) == pytest.approx(8 - BASE, abs=1e-3)


def test_the_fallen_are_not_in_the_way():
    position = board(figure("Bo", (8, 5))).changed("Bo", status="dead")
    assert walked(position, "Ada", [(8, 5)]).end == (8, 5)


def test_a_door_on_the_way_costs_a_yard_and_is_opened_only_if_it_is_reached():
    door = [wall((9, 4), (9, 6), door=True)]
    assert surveyed(board(walls=door), "Ada", [(11, 5)]).cost == 7
    assert after(board(walls=door), (11, 5)).state.terrain.walls[0].open
    assert not after(board(figure("Bo", (7, 5)), walls=door), (11, 5)).state.terrain.walls[0].open


def test_standing_still_records_and_shows_nothing():
    assert not after(board()).records and not list(move_marks(board(), "Ada", [], 3))


def test_the_marks_show_where_a_move_is_cut_short():
    marks = list(move_marks(board(figure("Bo", (8, 5))), "Ada", [(10, 5)], 6))
    assert [m.style for m in marks if isinstance(m, Trail)] == ["walked", "cut"]
    assert next(m.at[0] for m in marks if isinstance(m, Ghost)) == pytest.approx(7.2, abs=1e-3)
    assert next(m.text for m in marks if isinstance(m, Tag)) == "5.0 / 6 yd"


@pytest.mark.parametrize("seed", seeds(20, 40))
def test_any_plotted_path_is_legal_and_is_walked_to_free_ground(seed):
    rng, size = random.Random(seed), (12, 9)

    def spot():
        return rng.uniform(0.5, size[0] - 0.5), rng.uniform(0.5, size[1] - 0.5)

    others = [figure(name, spot()) for name in ("Bo", "Cy", "Dov", "Eda", "Fay")]
    walls = [obstacle(rng, size) for _ in range(rng.randint(0, 5))]
    position = board(*others, walls=walls, start=spot(), size=size)
    for _ in range(8):
        allowance, start = rng.uniform(0.5, 9), position["Ada"].at
        goal = rng.choice([spot(), rng.choice(list(position.bases().values()))])
        path = rng.choice(
            [
                plotted(position, "Ada", [spot(), goal], allowance),
                towards(position, "Ada", goal, allowance, rng.choice([0, 1])),
            ]
        )
        assert not list(why_not_walk(position, "Ada", path, allowance))
        made = walked(position, "Ada", path)
        position = after(position, *path).state
        assert (made.start, made.end) == (start, position["Ada"].at)
        assert made.length <= allowance + 1e-6
        for other in position.enemies(position["Ada"]):
            assert made.shape.distance(shapely.Point(other.at)) >= BASE - 1e-3
        rest = (at for name, at in position.bases().items() if name != "Ada")
        assert all(math.dist(made.end, at) >= BASE - 1e-3 for at in rest)
        for each in position.terrain.walls:
            if each.blocks != "sight" and not each.open:
                line = shapely.LineString(each.points)
                assert line.distance(shapely.Point(made.end)) >= BASE / 2 - 1e-3
                if each.kind == "wall" and each.height is None:
                    assert line.distance(made.shape) >= BASE / 2 - 1e-3
