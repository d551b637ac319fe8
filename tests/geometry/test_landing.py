import math
import random

import numpy as np
import shapely
from pytest import approx

from tabletop.board.placing import Crowd
from tabletop.geometry.movement.landing import first_touch, is_free, last_free, nearest_free
from tabletop.geometry.movement.path_cost import survey
from tests.benchmarks.scenes import away, free_spot
from tests.geometry.scenes import across, clearance, clutter, crate, field, path, spot


def room_at(at, terrain, others):
    """How far a base is from overlapping anything. It is negative if it does."""
    walls = clearance(shapely.Point(at), terrain.walls) - 0.4
    return min([walls, *(math.dist(at, other) - 0.8 for other in others)])


def test_bases_may_touch_each_other_and_walls_but_not_overlap(turn):
    terrain = turn(field(across(5)))
    assert is_free(terrain, turn((4.6, 0)), [turn((3.8, 0))])
    assert not is_free(terrain, turn((4.601, 0)))
    assert not is_free(terrain, turn((4.6, 0)), [turn((3.801, 0))])


def test_a_mover_lands_on_the_last_free_point_of_its_path(turn):
    walk = turn(path((0, 0), (10, 0)))
    assert last_free(field(), walk, [turn((5, 0))]) == approx(10)
    assert last_free(field(), walk, [turn((10, 0)), turn((9, 0))]) == approx(8.2, abs=0.001)
    assert first_touch(walk, turn((5, 0)), 0.8) == approx(4.2, abs=0.001)
    assert first_touch(walk, turn((5, 0.8)), 0.8) is None


def test_a_path_that_is_taken_from_end_to_end_has_no_landing():
    assert last_free(field(), path((0, 0), (1, 0)), [(0.5, 0)]) is None


def test_a_mover_does_not_land_on_a_wall_that_it_has_climbed():
    terrain = field(across(5, height=1.2))
    assert last_free(terrain, path((0, 0), (6, 0)), [(6, 0)]) == approx(4.6, abs=0.001)


def test_landings_overlap_nothing_and_no_later_point_is_free():
    rng = random.Random(1)
    for case in range(60):
        terrain = clutter(rng, 12)
        walk = survey(terrain, path(free_spot(rng, terrain), spot(rng))).within(8)
        others = [away(rng, walk.end, rng.uniform(0, 2)) for _ in range(5)]
        at = last_free(terrain, walk, others)
        if at is not None:
            assert room_at(walk.at(at), terrain, others) > -1e-5, case
        for later in np.arange(0 if at is None else at + 0.01, walk.length, 0.05):
            assert room_at(walk.at(later), terrain, others) < 0, case


def test_a_figure_across_a_wall_is_moved_clear_on_its_own_side():
    assert nearest_free(field(across(5)), (4.9, 10), []) == approx((4.6, 10), abs=0.01)
    assert nearest_free(field(across(5)), (5.1, 10), []) == approx((5.4, 10), abs=0.01)
    assert abs(nearest_free(field(across(5)), (5, 10), [])[0] - 5) == approx(0.4, abs=0.01)


def test_a_crowded_figure_stays_on_its_side_though_the_other_is_nearer():
    crowd = [(4.6 - 0.8 * i, 10 + 0.8 * j) for i in range(3) for j in range(-3, 4)]
    terrain = field(across(5))
    at = nearest_free(terrain, (4.6, 10), crowd)
    assert at[0] < 5
    assert room_at(at, terrain, crowd) >= 0


def test_a_figure_inside_a_solid_leaves_by_the_nearest_side():
    assert nearest_free(field(crate(2, 2, 18, 18)), (8, 10), []) == approx((1.6, 10), abs=0.01)


def test_a_figure_off_the_map_is_brought_onto_it():
    assert nearest_free(field(), (-3, 10), []) == approx((0, 10), abs=0.01)
    assert nearest_free(field(), (-300, 10), []) == approx((0, 10), abs=0.01)


def test_a_map_with_no_room_has_no_free_point():
    assert nearest_free(field(crate(-1, -1, 21, 21)), (10, 10), []) is None


def test_the_nearest_free_point_is_free_and_none_in_plain_reach_is_nearer():
    rng = random.Random(2)
    for case in range(60):
        terrain, at = clutter(rng, 20), spot(rng)
        others = [away(rng, at, rng.uniform(0, 1.2)) for _ in range(4)]
        found = nearest_free(terrain, at, others)
        assert terrain.holds(found), case
        assert room_at(found, terrain, others) > -1e-5, case
        for _ in range(25):
            rival = away(rng, at, max(0, math.dist(at, found) - 0.01) * rng.uniform(0.7, 1))
            if found != at and terrain.holds(rival) and room_at(rival, terrain, others) > 0:
                assert clearance(shapely.LineString([at, rival]), terrain.walls) == 0, case


def test_a_crowd_on_one_spot_takes_the_nearest_free_ground_one_by_one():
    terrain, spots = clutter(random.Random(4)), []
    crowd = Crowd(terrain)
    for number in range(40):
        at, afresh = crowd.set_down("A", (10, 10)), nearest_free(terrain, (10, 10), spots)
        assert is_free(terrain, at, spots), number
        assert math.dist(at, (10, 10)) == approx(math.dist(afresh, (10, 10)), abs=1e-6), number
        spots.append(at)
