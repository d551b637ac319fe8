import math
import random
from dataclasses import replace

import numpy as np
import pytest

from tabletop.geometry.sight.along_path import STEP, Sightline, first_glimpse, in_arc
from tabletop.geometry.sight.cover import behind_walls, look
from tests.geometry.scenes import STANCES, across, any_wall, body, field, path, spot, wall
from tests.sampling import seeds

SCAN = 0.025


def watching(terrain, watcher, mover):
    def sees(at):
        return look(terrain, watcher, replace(mover, at=at)).grade != "full"

    return Sightline(watcher.at, mover.height, watcher.eye, sees)


def coming_upon(terrain, other, mover):
    def sees(at):
        return behind_walls(terrain, (*at, mover.eye), other).grade != "full"

    return Sightline(other.at, mover.eye, other.height, sees)


def glimpse(terrain, walk, seen_before=False, spans=None, stance="standing"):
    line = watching(terrain, body((0, 0)), body(walk.start, stance))
    return first_glimpse(terrain, walk, line, spans or [(0, walk.length)], seen_before)


def test_a_mover_is_seen_when_a_twentieth_of_it_clears_the_corner(turn):
    terrain, walk = turn(field(wall((5, -9), (5, 0)))), turn(path((10, -3), (10, 3)))
    line = watching(terrain, turn(body((0, 0))), body(walk.start))
    assert first_glimpse(terrain, walk, line, [(0, 6)], False) == pytest.approx(2.73, abs=0.01)


def test_a_half_wall_hides_a_crawler_and_not_a_walker():
    terrain, walk = field(across(9, height=1.2)), path((10, -3), (10, 3))
    assert (glimpse(terrain, walk, stance="prone"), glimpse(terrain, walk)) == (None, 0)


def test_one_who_was_seen_already_must_first_be_lost_from_sight():
    walk = path((10, -4), (10, 4))
    assert glimpse(field(), walk, seen_before=True) is None
    pillar = field(wall((5, -1), (5, 0)))
    assert glimpse(pillar, walk, seen_before=True) == pytest.approx(3.73, abs=0.01)


def test_entering_a_span_in_plain_view_is_a_glimpse():
    assert glimpse(field(), path((10, -4), (10, 4)), True, [(2, 5)]) == 2


@pytest.mark.parametrize("sightline", [watching, coming_upon])
@pytest.mark.parametrize("seed", seeds(12, 30))
def test_no_glimpse_longer_than_a_step_is_missed_by_comparison_with_a_scan(sightline, seed):
    rng = random.Random(seed)
    walk = path(*((rng.uniform(7, 10), y) for y in (0, rng.uniform(1, 4), 5)))
    height = rng.choice([None, None, 1.2, 1.7])
    screen = wall(
        (rng.uniform(0.4, 6), -6), (rng.uniform(0.4, 6), rng.uniform(0, 3)), height=height
    )
    clutter = [any_wall(rng, (rng.uniform(0, 8), rng.uniform(0, 5)), 2) for _ in range(3)]
    other, mover = (body(at, rng.choice(list(STANCES))) for at in ((0, 1), walk.start))
    terrain = field(screen, *clutter)
    line = sightline(terrain, other, mover)
    found = first_glimpse(terrain, walk, line, [(0, walk.length)], False)
    assert found is None or line.sees(walk.at(found))
    until = walk.length if found is None else found
    scan = "".join("x" if line.sees(walk.at(at)) else " " for at in np.arange(0, until, SCAN))
    assert "x" * (round(STEP / SCAN) + 1) not in scan
    assert not scan.endswith("xx") or found is None


@pytest.mark.parametrize("seed", range(20))
def test_the_stretches_in_an_arc_agree_with_a_scan_of_bearings(seed):
    rng = random.Random(seed)
    walk, apex = path(*(spot(rng) for _ in range(4))), spot(rng)
    facing, width = rng.uniform(-360, 360), rng.choice([30, 90, 180])
    spans = in_arc(walk, apex, facing, width)
    for at in np.linspace(0, walk.length, 200):
        x, y = walk.at(at)
        off = (math.degrees(math.atan2(y - apex[1], x - apex[0])) - facing + 180) % 360 - 180
        assert any(a - 1e-9 <= at <= b + 1e-9 for a, b in spans) == (abs(off) <= width / 2)


@pytest.mark.parametrize(("at", "spans"), [((5, 5), [(0, 0)]), ((5, 5.01), [])])
def test_the_edge_of_an_arc_is_in_it(at, spans):
    assert in_arc(path(at), (0, 0), 0, 90) == spans
