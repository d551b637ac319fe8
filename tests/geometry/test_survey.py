import random

import pytest
from pytest import approx

from tabletop.geometry.movement.path_cost import survey
from tests.benchmarks.scenes import free_spot
from tests.geometry.scenes import Turn, across, clutter, crate, field, path, spot, wall

WALK = path((0, 0), (10, 0))


@pytest.mark.parametrize(
    ("obstacle", "cost"),
    [
        (across(5, kind="door"), 11),
        (across(5, kind="door", open=True), 10),
        (across(5, height=1.2), 12),
        (across(5, kind="window"), 12),
        (across(5, blocks="sight"), 10),
        (across(5, bottom=2.1), 10),
        (crate(3, -2, 7, 2, height=0.6), 12),
        (wall((0, 0.4), (10, 0.4)), 10),
    ],
)
def test_doors_cost_a_yard_and_climbs_cost_two(turn, obstacle, cost):
    found = survey(turn(field(obstacle)), turn(WALK))
    assert (found.cost, found.stop) == (approx(cost), None)


@pytest.mark.parametrize(
    ("obstacle", "may_climb"),
    [
        (across(5), True),
        (across(5, height=1.5), True),
        (across(5, blocks="movement"), True),
        (across(5, height=0.6), False),
    ],
)
def test_the_base_stops_where_it_touches_a_wall_that_it_cannot_pass(turn, obstacle, may_climb):
    found = survey(turn(field(obstacle)), turn(WALK), may_climb)
    assert found.within(20).length == approx(4.6, abs=0.001)


def test_two_low_walls_that_join_under_the_path_are_one_climb(turn):
    terrain = field(wall((5, -5), (5, 0), height=1.2), wall((5, 0), (5, 5), height=1.2))
    assert survey(turn(terrain), turn(WALK)).cost == approx(12)


def test_a_path_exactly_at_the_limit_is_allowed(turn):
    walk = turn(path((2.3, 0), (8.3, 0)))
    assert survey(field(), walk).within(6).end == approx(walk.end, abs=1e-9)


@pytest.mark.parametrize("x", [3.6, 3.3, 1.7, 2.9])
def test_a_climb_that_just_fits_the_allowance_can_be_walked(turn, x):
    terrain = turn(field(across(x, height=1.2)))
    walked = survey(terrain, turn(WALK)).within(x + 2.4)
    again = survey(terrain, walked)
    assert (walked.length, again.stop, again.cost) == (approx(x + 0.4), None, approx(x + 2.4))


def test_a_climb_that_does_not_fit_is_not_begun():
    assert survey(field(across(5, height=1.2)), WALK).within(7.3).length == approx(4.6, abs=0.001)


def test_a_door_out_of_reach_of_the_allowance_does_not_strand_a_climber():
    terrain = field(across(5, height=1.2), across(5.5, kind="door"))
    assert survey(terrain, WALK).within(7.6).length == approx(4.6, abs=0.001)


def test_what_is_walked_can_always_be_walked_again_for_the_allowance():
    rng = random.Random(1)
    for case in range(40):
        terrain = clutter(rng, 40)
        for _ in range(25):
            walk, allowance = (
                path(free_spot(rng, terrain), spot(rng), spot(rng)),
                rng.uniform(1, 15),
            )
            again = survey(terrain, survey(terrain, walk).within(allowance))
            assert again.stop is None, case
            assert again.cost <= allowance + 1e-6, case


def test_turning_and_shifting_a_scene_changes_no_cost():
    rng = random.Random(2)
    for case in range(100):
        terrain = clutter(rng, 12)
        walk = path(free_spot(rng, terrain), spot(rng), spot(rng))
        turn = Turn(rng.uniform(0, 360), (500, -300))
        before, after = survey(terrain, walk), survey(turn(terrain), turn(walk))
        assert after.cost == approx(before.cost), case
        assert after.within(12).length == approx(before.within(12).length, abs=1e-5), case
