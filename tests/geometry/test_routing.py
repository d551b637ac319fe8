import math
import random

import numpy as np
import pytest
import shapely
from pytest import approx

from tabletop.board.plotting import plot
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.routing import route
from tests.benchmarks.scenes import away, free_spot
from tests.geometry.scenes import Turn, across, clearance, clutter, crate, field, spot, wall
from tests.sampling import sample


def doorway(*filling, width=1.0):
    return field(wall((10, 0), (10, 10)), wall((10, 10 + width), (10, 20)), *filling)


def shortest_on_a_grid(terrain, start, goal, step=0.25):
    """The length of a walk that keeps well clear of the walls, so no route should be longer."""
    x, y = np.mgrid[0 : 20 + step : step, 0 : 20 + step : step]
    shut = shapely.union_all([shapely.LineString(w.points) for w in terrain.walls]).buffer(0.48)
    toll = np.where(shapely.intersects_xy(shut, x, y), np.inf, 0)
    far = np.full(x.shape, np.inf)
    far[round(start[0] / step), round(start[1] / step)] = 0
    moves = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
    while True:
        edged, n = np.pad(far, 1, constant_values=np.inf), len(far)
        steps = [edged[1 + i :, 1 + j :][:n, :n] + step * math.hypot(i, j) for i, j in moves]
        nearer = np.minimum(far, np.min(steps, axis=0) + toll)
        if (nearer == far).all():
            return far[round(goal[0] / step), round(goal[1] / step)]
        far = nearer


def test_open_ground_is_crossed_in_a_straight_line():
    assert route(field(), (1, 1), (9, 7), 20).points == ((1, 1), (9, 7))


def test_a_route_goes_round_a_wall_by_the_nearer_end():
    terrain = field(wall((10, 7), (10, 18)))
    way = route(terrain, (6, 10), (14, 10), 20)
    # Two tangents to the circle round the wall's end, and the arc between them.
    taut = 2 * math.sqrt(25 - 0.16) + 0.8 * (math.atan2(3, 4) + math.asin(0.08))
    assert way.end == (14, 10)
    assert taut <= way.length < taut + 0.1
    assert clearance(way.shape, terrain.walls) >= 0.4


@pytest.mark.parametrize("degrees", range(0, 90, 10))
@pytest.mark.parametrize("width", [1.0, 0.9])
def test_a_route_threads_a_gap_wider_than_the_base_at_any_angle(degrees, width):
    turn = Turn(degrees, (10, 10))
    terrain = turn(field(wall((0, -30), (0, 0)), wall((0, width), (0, 30))))
    way = plot(terrain, turn((-2, -4)), [turn((2, -4))], 20, True)
    assert way.end == approx(turn((2, -4)))
    assert clearance(way.shape, terrain.walls) >= 0.4 - 1e-6


def test_a_gap_narrower_than_the_base_is_no_way_through():
    assert plot(doorway(width=0.7), (8, 5), [(12, 5)], 30, True).end == approx((9.6, 5), abs=0.05)


def test_a_route_opens_a_door_when_there_is_no_other_way():
    terrain = doorway(wall((10, 10), (10, 11), kind="door"))
    way = plot(terrain, (8, 5), [(12, 5)], 30, True)
    assert way.end == (12, 5)
    assert [(h.wall, h.cost) for h in survey(terrain, way).hurdles] == [(2, 1)]


def test_a_low_wall_is_climbed_only_when_the_way_round_is_too_long():
    terrain = field(wall((10, 5), (10, 15), height=1.2))
    assert plot(terrain, (8, 10), [(12, 10)], 6, True).points == ((8, 10), (12, 10))
    around = plot(terrain, (8, 10), [(12, 10)], 15, True)
    assert (around.end, survey(terrain, around).hurdles) == ((12, 10), ())


def test_the_prone_do_not_climb():
    way = plot(field(across(10, height=0.6)), (8, 10), [(12, 10)], 9, False)
    assert way.end == approx((9.6, 10), abs=0.05)


def test_a_goal_inside_a_solid_is_approached():
    way = plot(field(crate(8, 8, 12, 12)), (2, 10), [(11, 10)], 30, True)
    assert way.end == approx((12.4, 10), abs=0.05)


def test_a_figure_that_touches_a_wall_can_walk_round_it():
    way = plot(field(wall((10, 5), (10, 15))), (9.6, 10), [(10.4, 10)], 30, True)
    assert way.end == approx((10.4, 10), abs=1e-3)
    assert way.length < 11.5


def test_a_plot_passes_its_waypoints_and_stops_at_the_allowance():
    way = plot(field(), (1, 1), [(4, 1), (4, 9), (9, 9)], 6, True)
    assert np.array(way.points) == approx(np.array([(1, 1), (4, 1), (4, 4)]))


def test_a_plot_exactly_at_the_limit_arrives():
    assert plot(field(), (2.3, 0), [(8.3, 0)], 6, True).end == (8.3, 0)


def test_a_goal_off_the_map_is_brought_to_its_edge():
    assert plot(field(), (2, 5), [(-4, 5)], 6, True).end == (0, 5)


def test_a_route_arrives_no_later_than_a_walk_on_a_grid():
    rng, bent = random.Random(1), 0
    for case in range(40):
        ends = [spot(rng) for _ in range(25)]
        terrain = field(*(wall(at, away(rng, at, rng.uniform(2, 6))) for at in ends))
        start, goal = ((rng.randrange(20), rng.randrange(20)) for _ in range(2))
        if clearance(shapely.Point(start), terrain.walls) < 0.48:
            continue
        longest = shortest_on_a_grid(terrain, start, goal)
        if longest < math.inf:
            way = plot(terrain, start, [goal], longest, True)
            assert way.end == approx(goal), case
            bent += len(way.points) > 2
    assert bent > 10


def test_every_plot_clears_the_walls_and_keeps_to_the_allowance():
    rng = random.Random(2)
    for case in range(sample(7, 20)):
        terrain = clutter(rng, 35)
        for _ in range(10):
            start, allowance = free_spot(rng, terrain), rng.uniform(2, 25)
            may_climb = rng.random() < 0.7
            way = plot(terrain, start, [spot(rng), spot(rng)], allowance, may_climb)
            found = survey(terrain, way, may_climb)
            unpassable = [
                w
                for w in terrain.walls
                if w.kind != "door" and not (may_climb and (w.kind == "window" or w.top <= 1.2))
            ]
            assert (way.start, found.stop) == (start, None), case
            assert found.cost <= allowance + 1e-6, case
            assert clearance(way.shape, unpassable) >= 0.4 - 1e-5, case
            assert all(map(terrain.holds, way.points)), case


def test_a_long_path_takes_the_door_in_front_of_it_and_no_long_detour():
    door = wall((10, 1), (10, 3), kind="door")
    terrain = field(wall((10, 0), (10, 1)), door, wall((10, 3), (10, 18)))
    assert route(terrain, (8, 2), (12, 2), 200).points == ((8, 2), (12, 2))
