import math
import random

import pytest

from tabletop.geometry.sight.cover import look
from tabletop.geometry.sight.quick_reject import in_the_open, is_walled_off
from tabletop.geometry.sight.silhouette import Body
from tests.benchmarks.scenes import away, free_pair, free_spot, scattered
from tests.geometry.scenes import STANCES, TURNS, Turn, body, field, wall


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize(
    ("between", "is_hidden"),
    [
        (wall((20, -2), (20, 2)), True),
        (wall((20, -2), (20, 2), height=1.7), False),
        (wall((20, -2), (20, 2), kind="window"), False),
        (wall((20, -2), (20, 2), kind="door", open=True), False),
        (wall((20, -0.2), (20, 2)), False),
        (wall((41, -2), (41, 2)), False),
        (wall((-5, -2), (-5, 2)), False),
    ],
)
def test_only_a_tall_wall_across_the_whole_strip_is_a_proof(between, is_hidden, turn):
    turned = Turn(*turn)
    assert is_walled_off(turned(field(between)), turned((0, 0)), turned((40, 0))) == is_hidden


def test_an_empty_map_hides_nobody():
    assert not is_walled_off(field(), (0, 0), (-40, 0), 3)


@pytest.mark.parametrize("spread", [0, 3])
def test_whoever_is_walled_off_has_full_cover_by_the_exact_rule(spread):
    rng, terrain, proofs = random.Random(5), scattered(1000), 0
    for _ in range(500):
        at, centre = free_pair(rng, terrain, 25, 90)
        if is_walled_off(terrain, at, centre, spread):
            proofs += 1
            there = away(rng, centre, spread * math.sqrt(rng.random()))
            one, other = (body(spot, rng.choice(list(STANCES))) for spot in (at, there))
            assert look(terrain, one, other).grade == look(terrain, other, one).grade == "full"
    assert proofs > 100


def test_sifting_many_at_once_keeps_those_that_are_not_walled_off_one_by_one():
    terrain, rng = scattered(1000), random.Random(2)
    at, *spots = (free_spot(rng, terrain) for _ in range(200))
    bodies = [Body(spot, 2.0, 1.8) for spot in spots]
    kept = [body for body in bodies if not is_walled_off(terrain, at, body.at)]
    assert list(in_the_open(terrain, at, bodies)) == kept
    assert 0 < len(kept) < len(bodies)
