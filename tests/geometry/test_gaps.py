"""A route is found wherever the base fits."""

import math
import random

import pytest
import shapely
from pytest import approx

from tabletop.board.plotting import plot
from tabletop.cli import main
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.routing import heading_for, route
from tests.benchmarks.scenes import away, free_pair, free_spot, scattered
from tests.geometry.scenes import Turn, clearance, clutter, field, wall
from tests.sampling import seeds
from tests.support import CASES


def arc(x, y, radius, first, last, segments=200):
    turns = (math.radians(first + (last - first) * n / segments) for n in range(segments + 1))
    return [(x + radius * math.cos(t), y + radius * math.sin(t)) for t in turns]


def ends(gap):
    return [wall((0, -30), (0, 0)), wall((0, gap), (0, 30))]


GAPS = {
    "ends": ends,
    "slanted": lambda gap: [wall((0, -30), (0, 0)), wall((0.6 * gap, 0.8 * gap), (5, 30))],
    "corners": lambda gap: [wall((0, -30), (0, 0), (1, -1)), wall((-1, 3), (0, gap), (9, 30))],
    "curves": lambda gap: [
        wall((0, -30), *arc(0, -1, 1, -90, 200)),
        wall((0, 30), *arc(0, 1 + gap, 1, 90, 380)),
    ],
    "bend": lambda gap: [
        wall((0, -30), *arc(0, -1, 1, 180, 0)),
        wall(*arc(0, -1, 1 + gap, 150, 30), (0, 30)),
    ],
    "door": lambda gap: [*ends(gap), wall((0, 0), (0, gap), kind="door")],
    "low wall": lambda gap: [*ends(gap), wall((0, 0), (0, gap), height=1.2)],
}


@pytest.mark.parametrize("kind", GAPS)
@pytest.mark.parametrize(("gap", "degrees"), [(0.85, 0), (0.81, 17), (0.801, 58), (0.799, 31)])
def test_a_gap_is_passed_only_if_it_is_wider_than_the_base(kind, gap, degrees):
    turn = Turn(degrees, (10, 10))
    terrain, goal = turn(field(*GAPS[kind](gap))), turn((4, -3))
    way = plot(terrain, turn((-4, -3)), [goal], 30, True)
    assert (way.end == approx(goal)) == (gap > 0.8)
    assert clearance(way.shape, terrain.walls[:2]) >= 0.4 - 1e-6


def test_a_base_passes_between_a_wall_and_the_edge_of_the_map():
    assert plot(field(wall((10, 0.401), (10, 30))), (8, 3), [(12, 3)], 30, True).end == (12, 3)


def tight(rng):
    """Walls that each start about a base's width from an earlier one's end."""
    walls, at = [], (10, 10)
    for _ in range(45):
        walls.append(wall(at, away(rng, at, rng.uniform(2, 7))))
        at = away(rng, rng.choice(rng.choice(walls).points), rng.uniform(0.78, 0.86))
    return field(*walls)


def are_joined(walls, start, goal):
    """Whether the ground that is clear of the walls, drawn very finely, joins two points."""
    shapes = [
        (shapely.Polygon if w.kind == "solid" else shapely.LineString)(w.points) for w in walls
    ]
    free = shapely.box(0, 0, 20, 20) - shapely.union_all(
        shapely.buffer(shapes, 0.401, quad_segs=16)
    )
    return any(room.contains(shapely.MultiPoint([start, goal])) for room in shapely.get_parts(free))


@pytest.mark.parametrize("seed", [*seeds(4, 10), 19, 51, 89])
def test_wherever_a_legal_path_exists_a_drag_finds_one(seed):
    rng, joined = random.Random(seed), 0
    terrain = clutter(rng, 60) if seed % 2 else tight(rng)
    barriers = [w for w in terrain.walls if terrain.bars_the_way(w) and w.kind != "door"]
    high = [w for w in barriers if w.kind != "window" and w.top > 1.2]
    for case in range(6):
        start, goal, may_climb = free_spot(rng, terrain), free_spot(rng, terrain), case % 2 == 0
        walls = high if may_climb else barriers
        way = plot(terrain, start, [goal], 200, may_climb)
        assert survey(terrain, way, may_climb).stop is None, case
        assert clearance(way.shape, walls) >= 0.4 - 1e-5, case
        if are_joined(walls, start, goal):
            joined += 1
            assert way.end == approx(goal), case
    assert joined


def test_a_doctrine_finds_as_short_a_way_as_a_drag():
    rng, terrain = random.Random(3), scattered(150)
    for case in range(15):
        start, goal = free_pair(rng, terrain, 14, 30)
        way, dragged = heading_for(terrain, start, goal), route(terrain, start, goal, 40)
        assert (way.end, way.length) == (dragged.end, approx(dragged.length, abs=0.1)), case


def test_the_planner_finds_a_route_through_a_narrow_gap(capsys):
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["route", str(CASES / "narrow-gap.toml"), "A", "--to", "12,11.5"])
    assert "(12.0, 11.5)" in capsys.readouterr().out
