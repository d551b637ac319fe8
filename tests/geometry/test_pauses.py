import math
import random
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from tabletop.geometry.movement.pauses import cover_changes, leaves_ring
from tabletop.geometry.sight.cover import behind_walls
from tests.benchmarks.scenes import away
from tests.geometry.scenes import body, duel, eye_of, field, path, spot, wall

EYE = (0, 0, 1.8)
LEADS = [2 + 0.017 * n for n in range(12)]


def test_a_mover_pauses_just_before_a_corner_hides_half_of_it(turn):
    terrain, run = turn(field(wall((5, 0), (5, 9)))), turn(path((10, -3), (10, 3)))
    at, grade = cover_changes(terrain, turn(EYE), body(run.start), run, "none")
    assert 2.99 <= at < 3
    assert grade == "half"


def test_a_mover_whose_cover_holds_never_pauses():
    run = path((10, -3), (10, -1))
    assert cover_changes(field(wall((5, 0), (5, 9))), EYE, body(run.start), run, "none") is None


def test_a_change_of_stance_that_alters_cover_pauses_at_once():
    terrain, run = field(wall((9, -9), (9, 9), height=1.2)), path((10, 0), (10, 3))
    assert cover_changes(terrain, EYE, body(run.start, "prone"), run, "half") == (0, "full")


@pytest.mark.parametrize("lead", LEADS)
def test_posts_that_give_cover_for_a_tenth_of_a_yard_are_found(lead):
    # Their shadows reach 0.25 to each side, and half is hidden only while both lie on the body.
    posts = field(wall((5, -0.125), (5, -0.0499)), wall((5, 0.0499), (5, 0.125)))
    run = path((10, -lead), (10, 3))
    at, grade = cover_changes(posts, EYE, body(run.start), run, "none")
    assert (at, grade) == (approx(lead - 0.05, abs=0.01), "half")


@pytest.mark.parametrize("lead", LEADS)
def test_gaps_that_show_the_mover_for_a_tenth_of_a_yard_are_found(lead):
    # Each slit shows 2.6% of the body, so it is seen only while both lie on it.
    edges = [(-9, -0.125), (-0.1172, 0.1172), (0.125, 9)]
    slits = field(*(wall((5, a), (5, b)) for a, b in edges))
    run = path((10, -lead), (10, 3))
    at, grade = cover_changes(slits, EYE, body(run.start), run, "full")
    assert (at, grade) == (approx(lead - 0.05, abs=0.01), "eight-tenths")


def test_pauses_agree_with_a_fine_scan():
    rng, paused = random.Random(1), 0
    for seed in range(100):
        terrain, shooter, target = duel(seed)
        eye, corner = eye_of(shooter), away(rng, target.at, 1.5)
        run = path(target.at, corner, away(rng, corner, 1.5))
        declared = behind_walls(terrain, eye, target).grade
        first = next(
            (
                at
                for at in np.linspace(0, 3, 601).tolist()
                if behind_walls(terrain, eye, replace(target, at=run.at(at))).grade != declared
            ),
            None,
        )
        found = cover_changes(terrain, eye, target, run, declared)
        assert (found and found[0]) == (first and approx(first, abs=0.01)), seed
        paused += first is not None
    assert paused > 30


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [(15, 25, 5), (15, 20, 5), (15, 19.99, None), (15, 5, 5), (15, 10, None), (10, 5, 0)],
)
def test_a_range_band_includes_its_near_edge_but_not_its_far_one(turn, start, end, expected):
    at = leaves_ring(turn(path((start, 0), (end, 0))), turn((0, 0)), 10, 20)
    assert at == (None if expected is None else approx(expected, abs=0.001))


def test_leaving_a_ring_agrees_with_a_fine_scan():
    rng = random.Random(1)
    for _ in range(60):
        run, centre = path(spot(rng), spot(rng), spot(rng)), spot(rng)
        band = math.dist(run.start, centre) // 8
        scan = [*np.arange(0, run.length, 0.005).tolist(), run.length]
        first = next((at for at in scan if math.dist(run.at(at), centre) // 8 != band), None)
        at = leaves_ring(run, centre, band * 8, band * 8 + 8)
        assert at == (first and approx(first, abs=0.01))
