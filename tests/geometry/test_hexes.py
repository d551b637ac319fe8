import math
import pickle
from dataclasses import replace
from itertools import pairwise, product

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop.geometry.hexes import Hexes, apart, hexside, neighbours, off_facing, ring
from tabletop.geometry.movement.hex_routes import OpenHexes, cost, exits, find_way, is_open
from tabletop.geometry.plane import bearing
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tests.geometry.scenes import MEASURES

GRID = Hexes(4 / 3)
cells = st.tuples(st.integers(-50, 50), st.integers(-50, 50))
points = st.tuples(st.floats(-100, 100), st.floats(-100, 100))
grids = st.floats(0.8, 5).map(Hexes)
on_the_map = st.tuples(st.floats(1, 11), st.floats(1, 9))
walls = st.lists(
    st.tuples(on_the_map, on_the_map).filter(lambda ends: math.dist(*ends) > 0.1).map(Wall),
    max_size=4,
)


def nearest_open(terrain, at, others):
    return OpenHexes(terrain, at).nearest(others)


def field(*walls):
    return Terrain((12, 10), walls, MEASURES, GRID)


def test_rows_run_along_x_from_a_centre_at_the_origin():
    assert GRID.centre((0, 0)) == (0, 0)
    assert GRID.centre((3, 0)) == pytest.approx((4, 0))
    assert GRID.centre((0, 1)) == pytest.approx((2 / 3, 2 / math.sqrt(3)))


@given(grids, cells)
def test_neighbours_are_one_size_away_and_go_clockwise_from_the_right(grid, cell):
    here = grid.centre(cell)
    assert grid.at(here) == cell
    for side, there in enumerate(map(grid.centre, neighbours(cell))):
        assert math.dist(here, there) == pytest.approx(grid.size)
        assert hexside(bearing(here, there)) == 60 * side


@given(grids, points)
def test_a_point_snaps_to_the_nearest_centre_and_lies_in_that_hex(grid, point):
    cell = grid.at(point)
    others = (math.dist(point, grid.centre(other)) for other in neighbours(cell))
    assert math.dist(point, grid.snapped(point)) <= min(others) + 1e-9
    assert shapely.Polygon(grid.corners(cell)).distance(shapely.Point(point)) < 1e-9


@given(cells)
def test_distance_and_rings_agree_with_spreading_a_step_at_a_time(cell):
    seen, edge = {cell}, {cell}
    for steps in range(5):
        assert sorted(ring(cell, steps)) == sorted(edge)
        assert {apart(cell, other) for other in edge} == {steps}
        edge = {other for each in edge for other in neighbours(each)} - seen
        seen |= edge


@pytest.mark.parametrize("facing", range(0, 360, 60))
def test_a_bearing_through_a_corner_counts_for_the_side_nearer_the_front(facing):
    turns = [0, 30, 60, 90, 91, 120, 150, 151, 180]
    for sign in (1, -1):
        assert [off_facing(facing, facing + sign * t) for t in turns] == [0, 0, 1, 1, 2, 2, 2, 3, 3]


@given(cells, st.sampled_from([(1, 0), (-0.25, 0), (0, 1), (0, -0.5)]))
def test_a_nudge_goes_one_hex_and_twice_goes_straight(cell, by):
    start = GRID.centre(cell)
    once = GRID.nudged(start, by)
    assert apart(cell, GRID.at(once)) == 1
    assert hexside(bearing(start, GRID.nudged(once, by)) - bearing((0, 0), by)) == 0
    assert GRID.nudged(once, (-by[0], -by[1])) == start


@settings(max_examples=40, deadline=None)
@given(walls, on_the_map, on_the_map)
def test_a_way_crosses_no_wall_and_is_as_short_as_a_flood_finds(walls, a, b):
    terrain = field(*walls)
    start, goal = (GRID.at(nearest_open(terrain, point, [])) for point in (a, b))
    lines = shapely.MultiLineString([wall.points for wall in walls])

    def is_clear(one, other):
        step = shapely.LineString([GRID.centre(one), GRID.centre(other)])
        return is_open(terrain, other) and not step.intersects(lines)

    steps, edge = {start: 0}, [start]
    for here in edge:
        for there in neighbours(here):
            if there not in steps and is_clear(here, there):
                steps[there] = steps[here] + 1
                edge.append(there)
    way = find_way(terrain, start, goal)
    assert way[0] == start and all(is_clear(*step) for step in pairwise(way))
    assert apart(way[-1], goal) == min(apart(cell, goal) for cell in steps)
    assert cost(terrain, way) == steps[way[-1]]


def test_a_door_and_a_low_wall_add_their_yards_in_whole_hexes():
    wall = Wall(((3.2, 0), (3.2, 10)))
    assert (2, 2) not in exits(field(wall), (1, 2))
    door = exits(field(replace(wall, kind="door")), (1, 2))[2, 2]
    assert (door.cost, door.doors) == (2, (0,))
    assert exits(field(replace(wall, height=1.0)), (1, 2))[2, 2].cost == 3


def test_a_door_through_a_centre_is_passed_and_paid_for_once():
    terrain = field(Wall(((4, 0), (4, 10)), "door"))
    assert not is_open(terrain, (2, 2))
    assert cost(terrain, find_way(terrain, (1, 2), (3, 2))) == 3


def test_a_way_goes_round_what_is_taken_and_what_would_halt_it():
    assert find_way(field(), (1, 2), (5, 2), taken={(5, 2)})[-1] == (4, 2)
    way = find_way(field(), (1, 2), (5, 2), taken={(3, 2)}, halts={(3, 1), (3, 3)})
    assert way[-1] == (5, 2) and not {(3, 2), (3, 1), (3, 3)} & set(way)


def test_a_figure_is_set_down_on_its_own_side_of_a_wall():
    assert nearest_open(field(Wall(((3.7, 0), (3.7, 10)))), (3.6, 2.3), [])[0] < 3.7


def test_a_full_map_has_no_open_hex():
    everyone = [GRID.centre(cell) for cell in product(range(-10, 12), range(12))]
    assert nearest_open(field(), (5, 5), everyone) is None


def test_the_grid_outlasts_a_change_of_wall_and_the_trip_to_another_process():
    door = Wall(((4, 0), (4, 10)), "door")
    assert field(door).changed(0, replace(door, open=True)).hexes == GRID
    assert pickle.loads(pickle.dumps(field(door))).hexes == GRID
