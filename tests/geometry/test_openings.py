import math
import random
from itertools import pairwise, permutations

import pytest
import shapely
from pytest import approx

from tabletop.files.opening import open_match
from tabletop.geometry.openings import fitted
from tabletop.geometry.walls import Wall
from tabletop.session import queries
from tests.support import CASES


def along(kind, start, end, y=0, **more):
    return Wall(((start, y), (end, y)), kind, **more)


def chain(*points):
    return [Wall(ends, "door") for ends in pairwise(points)]


def stretches(walls):
    return sorted((min(w.points)[0], max(w.points)[0], w.kind) for w in walls)


def test_a_door_cuts_a_window_and_both_cut_a_wall_in_any_order():
    for walls in permutations([along("wall", 0, 10), along("window", 2, 6), along("door", 5, 7)]):
        assert stretches(fitted(walls)) == [
            (0, 2, "wall"),
            (2, 5, "window"),
            (5, 7, "door"),
            (7, 10, "wall"),
        ]


def test_doors_on_one_spot_are_one_that_is_like_the_last():
    (door,) = fitted([along("door", 2, 4, name="gate"), along("door", 4.2, 2.2, open=True)])
    assert (stretches([door]), door.open, door.name) == ([(2, 4.2, "door")], True, "gate")


@pytest.mark.parametrize(
    "other",
    [
        along("door", 4, 6),
        along("wall", 0, 10, y=0.3),
        along("wall", 0, 10, bottom=3),
        Wall(((3, -2), (3, 2))),
        Wall(((2, 0), (4, 0), (4, 2), (2, 2), (2, 0)), "solid"),
    ],
    ids=["a second leaf", "a wall nearby", "a wall overhead", "a wall across", "a crate"],
)
def test_a_door_leaves_alone(other):
    walls = (along("door", 2, 4, height=2.5), other)
    assert fitted(walls) == walls


def test_a_line_of_slivers_is_one_door():
    assert stretches(fitted(chain(*((x / 2, 0) for x in range(5))))) == [(0, 2, "door")]


def test_an_outline_astride_a_wall_is_one_door_in_its_gap():
    outline = chain((4, -0.2), (6, -0.2), (6, 0.15), (4, 0.15), (4, -0.2))
    found = stretches(fitted([along("wall", 0, 10), *outline]))
    assert found == [
        (0, approx(4), "wall"),
        (approx(4), approx(6), "door"),
        (approx(6), 10, "wall"),
    ]


def test_four_doors_round_a_closet_stay_four():
    assert len(fitted(chain((0, 0), (2, 0), (2, 2), (0, 2), (0, 0)))) == 4


@pytest.mark.parametrize("seed", range(40))
def test_a_room_stays_sealed_with_nothing_behind_its_doors(seed):
    rng = random.Random(seed)
    angle = rng.uniform(0, math.tau)

    def turned(x, y):
        return x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)

    corners = [(0, 0), *((x, 0) for x in sorted(rng.sample(range(1, 20), 4))), (20, 0), (10, 9)]
    walls = [Wall(tuple(turned(*corner) for corner in [*corners, (0, 0)]))]
    for start in (1, 7, 13):
        x, y = start + rng.random(), rng.uniform(-0.09, 0.09)
        ends = turned(x, y), turned(x + rng.uniform(1, 4), y)
        walls += [Wall(ends, rng.choice(["door", "window"])), Wall(ends[::-1], "door")]
    rng.shuffle(walls)
    found = fitted(walls)
    lines = [shapely.LineString(wall.points) for wall in found]
    assert fitted(found) == found
    assert sorted(wall.kind for wall in found) == ["door"] * 3 + ["wall"] * 4
    assert len(shapely.union_all(lines).buffer(1e-5).interiors) == 1
    for wall, line in zip(found, lines, strict=True):
        if wall.kind == "door":
            assert sum(line.centroid.distance(other) < 0.4 for other in lines) == 1


@pytest.mark.parametrize("case", ["door-on-wall", "door-twice-open", "door-outline"])
def test_one_open_door_is_all_that_stood_between_them(case):
    game = open_match(CASES / f"{case}.toml", 1)
    if game.scenario.orders:
        assert queries.sight(game, "A", "B")["cover"] == "full"
        game.play(1)
    (door,) = (wall for wall in game.state.terrain.walls if wall.kind == "door")
    assert sorted(door.points) == [approx((10, 9)), approx((10, 11))]
    assert queries.sight(game, "A", "B")["cover"] == "none"
