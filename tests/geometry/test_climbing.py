"""Moving on uneven ground: what steps, climbs, drops, stairs and ladders cost."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from tabletop.board.plotting import plot
from tabletop.geometry.hexes import Hexes
from tabletop.geometry.movement import hex_routes
from tabletop.geometry.movement.distance_table import DistanceTable
from tabletop.geometry.movement.landing import is_free, nearest_free
from tabletop.geometry.movement.obstacles import obstacles
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.routing import heading_for, route
from tabletop.geometry.relief import Relief, Stairs
from tabletop.geometry.terrain import Terrain
from tests.benchmarks.scenes import MEASURES
from tests.geometry.scenes import crate, path, spot, wall
from tests.sampling import seeds
from tests.uneven import block

UP, DOWN = path((5, 10), (15, 10)), path((15, 10), (5, 10))
STAIRS = Stairs(((7, 10), (11, 10)))
LADDER = Stairs(((9.5, 10), (10.5, 10)), ladder=True)
PARAPET = wall((10, 4), (10, 16), height=1.2)


def roof(height, *things, hexes=None):
    """A roof from x = 10 to 18 and y = 4 to 16, with walls and stairs."""
    flights = tuple(thing for thing in things if isinstance(thing, Stairs))
    walls = [thing for thing in things if thing not in flights]
    relief = Relief((block(10, 4, 18, 16, height, "roof"),), flights)
    return Terrain((20, 20), walls, MEASURES, hexes, relief)


def turned(turn, terrain):
    def moved(things):
        return tuple(replace(each, points=tuple(map(turn, each.points))) for each in things)

    relief = Relief(moved(terrain.relief.platforms), moved(terrain.relief.stairs))
    return Terrain(terrain.size, moved(terrain.walls), MEASURES, None, relief)


@pytest.mark.parametrize(
    ("terrain", "up", "down"),
    [
        (roof(0.6), 10, 10),
        (roof(1.2), 12, 12),
        (roof(1.3), None, 12),
        (roof(2.5), None, 12),
        (roof(2.6), None, None),
        (roof(-2), 12, None),
        (roof(1.2, PARAPET), None, 14),
        (roof(4, STAIRS), 14, 14),
        (roof(4, LADDER), 18, 18),
        (roof(4, LADDER, PARAPET), 18, 18),
        (roof(4, STAIRS, crate(10, 4, 18, 16), wall((13, 4), (13, 16))), 14, 14),
        (roof(4, STAIRS, wall((13, 4), (13, 16), height=1.2)), 16, 16),
        (roof(4, STAIRS, wall((9, 0), (9, 20))), None, None),
    ],
)
def test_what_a_change_of_level_costs(turn, terrain, up, down):
    for way, cost in ((UP, up), (DOWN, down)):
        found = survey(turned(turn, terrain), turn(way))
        assert (None if found.stop else found.cost) == approx(cost)


def test_the_prone_may_drop_but_not_climb():
    assert survey(roof(1), UP, may_climb=False).stop[0] == approx(4.6, abs=1e-3)
    assert survey(roof(1), DOWN, may_climb=False).stop is None


def test_a_figure_stops_part_of_the_way_up_and_carries_on():
    terrain = roof(4, LADDER)
    # 4.5 yd to the foot, and half of the ladder's 1 + 8.
    first = survey(terrain, UP).within(9)
    assert (first.end, terrain.relief.elevation(first.end)) == (approx((10, 10)), approx(2))
    assert is_free(terrain, first.end)
    assert survey(terrain, plot(terrain, first.end, [UP.end], 20, True)).cost == approx(9)


def test_nobody_steps_off_the_side_of_a_high_flight():
    terrain = roof(4, STAIRS)
    at, number = survey(terrain, path((9, 10), (9, 13))).stop
    assert (at, obstacles(terrain).walls[number].label) == (approx(0.5), "side of the stairs")
    assert survey(terrain, path((7.5, 10), (7.5, 13))).stop is None
    assert nearest_free(terrain, (9, 10.3), [(9, 10)])[1] <= 10.5


def test_a_base_cannot_end_astride_an_edge_that_is_more_than_a_step():
    assert [is_free(roof(height), (10.2, 10)) for height in (0.6, 0.7)] == [True, False]
    assert nearest_free(roof(3), (10.2, 10), []) == approx((10.4, 10), abs=0.01)
    assert survey(roof(2), DOWN).within(7).end == approx((10.4, 10), abs=0.01)


@pytest.mark.parametrize("flight", [STAIRS, LADDER, Stairs(((9.8, 10), (10.2, 10)), True)])
def test_a_drag_and_a_doctrine_go_by_the_stairs(flight):
    terrain, street, top = roof(4, flight, PARAPET, crate(10, 4, 18, 16)), (14, 2), (14, 6)
    for start, goal in ((street, top), (top, street)):
        for way in (plot(terrain, start, [goal], 40, True), heading_for(terrain, start, goal)):
            found = survey(terrain, way)
            assert (way.end, found.stop, found.hurdles) == (goal, None, ())
    assert plot(terrain, street, [top], 4, True).end[0] < 11


@pytest.mark.parametrize("y", [7, 8.3, 9.1, 10, 10.6])
@pytest.mark.parametrize("ladder", [False, True])
def test_a_way_over_hexes_goes_by_the_stairs(y, ladder):
    hexes, flight = Hexes(4 / 3), Stairs(((9.7 if ladder else 7, y), (10.3, y)), ladder)
    start, goal = hexes.at((14, 1)), hexes.at((14, 7))
    terrain = roof(3, flight, PARAPET, hexes=hexes)
    assert hex_routes.find_way(terrain, start, goal)[-1] == goal
    assert hex_routes.find_way(roof(3, hexes=hexes), start, goal)[-1] != goal


def test_a_distance_table_drops_one_way_only():
    table = DistanceTable(roof(2), np.array([(9.0, 10), (11, 10)]), 3, True)
    assert table.cost.tolist() == [[0, math.inf], [4, 0]]


def town(rng):
    """Blocks of any height, some with a flight, and a few walls that are not of full height."""
    platforms, flights = [], []
    for _ in range(3):
        x, y = rng.uniform(3, 13), rng.uniform(1, 13)
        height = rng.choice([-1, 0.5, 1, 2, 4, 4])
        platforms.append(block(x, y, x + rng.uniform(3, 6), y + rng.uniform(3, 6), height))
        if rng.random() < 0.7:
            ladder = rng.random() < 0.5
            flights.append(
                Stairs(((x - (0.5 if ladder else 2.5), y + 1), (x + 0.6, y + 1.5)), ladder)
            )
    starts = [spot(rng) for _ in range(3)]
    walls = [wall((x, y), (x + 2, y + rng.uniform(-2, 2)), height=3) for x, y in starts]
    return Terrain((20, 20), walls, MEASURES, None, Relief(tuple(platforms), tuple(flights)))


def free_spots(rng, terrain, count):
    spots = iter(lambda: spot(rng), None)
    return [next(at for at in spots if is_free(terrain, at)) for _ in range(count)]


@pytest.mark.parametrize("seed", seeds(5, 12))
def test_a_drag_is_legal_and_raising_the_scene_changes_nothing(seed):
    rng = random.Random(seed)
    terrain = town(rng)
    higher = [replace(each, height=each.height + 8) for each in terrain.relief.platforms]
    relief = replace(terrain.relief, platforms=(block(-50, -50, 70, 70, 8), *higher))
    raised = Terrain(terrain.size, terrain.walls, MEASURES, None, relief)
    for _ in range(4):
        (start, goal), allowance = free_spots(rng, terrain, 2), rng.uniform(3, 25)
        may_climb = rng.random() < 0.8
        way = plot(terrain, start, [goal], allowance, may_climb)
        found = survey(terrain, way, may_climb)
        assert found.stop is None and found.cost <= allowance + 1e-6
        assert is_free(terrain, way.end)
        again = survey(raised, plot(raised, start, [goal], allowance, may_climb), may_climb)
        assert (again.cost, *again.path.end) == approx((found.cost, *way.end), abs=1e-3)


@pytest.mark.parametrize("seed", seeds(3, 8))
def test_a_route_is_found_wherever_a_flood_of_short_legal_moves_gets(seed):
    rng = random.Random(seed)
    terrain = town(rng)
    ends = [end for flight in terrain.relief.stairs for end in flight.points]
    start, *left = [*free_spots(rng, terrain, 70), *(at for at in ends if is_free(terrain, at))]
    reached = [start]
    for here in reached:
        near = [at for at in left if math.dist(here, at) < 5]
        for there in (at for at in near if survey(terrain, path(here, at)).stop is None):
            left.remove(there)
            reached.append(there)
    for goal in sorted(reached, key=lambda at: -abs(terrain.relief.elevation(at)))[:6]:
        way = route(terrain, start, goal, 200)
        assert (way.end, survey(terrain, way).stop) == (approx(goal), None)
