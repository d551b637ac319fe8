"""The quick estimates of cover, against the exact ruling."""

import random

import numpy as np
import pytest

from tabletop.geometry.movement.distance_table import are_free
from tabletop.geometry.sight.cover import look
from tabletop.geometry.sight.crossfire import Crossfire
from tabletop.geometry.sight.silhouette import Body
from tests.support import scenario, wall


def scene(rng):
    def stretch():
        x, y = rng.uniform(3, 27), rng.uniform(3, 17)
        return (x, y), (x + rng.uniform(-3, 3), y + rng.uniform(-3, 3))

    kinds = [{"height": h} for h in ("low", "half", "three-quarters", "full")] + [{"window": True}]
    roof = {"points": [[12, 7], [18, 7], [18, 13], [12, 13]], "height": 2.5}
    walls = [wall(*stretch(), **rng.choice(kinds)) for _ in range(28)]
    return scenario(walls=walls, size=(30, 20), platform=[roof] * rng.randrange(2)).terrain()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("backwards", [False, True])
def test_nearly_every_share_is_within_a_column_of_the_ruling(seed, backwards):
    rng = random.Random(seed)
    terrain = scene(rng)
    points = np.array([(rng.uniform(0, 30), rng.uniform(0, 20)) for _ in range(400)])
    starts, ends = points[are_free(terrain, points, points[:0])][:200].reshape(2, 100, 2)
    found = Crossfire(terrain, starts, ends).hidden(1.8, [2.0, 1.0], backwards)
    pairs = list(zip(*((ends, starts) if backwards else (starts, ends)), strict=True))
    for height, shares in zip((2.0, 1.0), found, strict=True):
        looks = (look(terrain, Body(tuple(a), 2, 1.8), Body(tuple(b), height, 1)) for a, b in pairs)
        exact = np.array([each.silhouette.hidden for each in looks])
        assert 0.2 < exact.mean() < 0.9
        assert (np.abs(shares - exact) <= 1 / 6).mean() >= 0.97


def test_open_ground_hides_nothing():
    line = Crossfire(scenario().terrain(), np.array([[1.0, 1.0]]), np.array([[4.0, 5.0]]))
    assert (line.distance.tolist(), line.hidden(1.8, [2.0]).tolist()) == ([5], [[0]])
