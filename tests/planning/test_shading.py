import random

import numpy as np
import pytest

from tabletop.geometry.movement.distance_table import DistanceTable, are_free
from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.sight.cover import look
from tabletop.geometry.sight.cover_field import Lookout
from tabletop.geometry.sight.silhouette import Body
from tabletop.planning.heatmap import fallen, shaded
from tests.benchmarks.scenes import free_spot, scattered
from tests.planning.scenes import crossing, planned
from tests.support import figure, wall


@pytest.mark.parametrize("seed", range(4))
def test_a_horizon_is_close_to_exact_cover_both_ways(seed):
    rng, terrain = random.Random(seed), scattered(40, seed)
    body = Body(free_spot(rng, terrain), 2.0, 1.8)
    spots = [free_spot(rng, terrain) for _ in range(150)]
    lookout = Lookout(terrain, body)
    for rough, exact in (
        (
            lookout.hidden(np.array(spots), [1.0])[0],
            [look(terrain, body, Body(at, 1.0, 0.9)).silhouette.hidden for at in spots],
        ),
        (
            lookout.hidden_from(np.array(spots), 1.8),
            [look(terrain, Body(at, 2.0, 1.8), body).silhouette.hidden for at in spots],
        ),
    ):
        assert 0.1 < np.mean(exact) < 0.95
        assert np.mean(abs(rough - exact)) < 0.035


@pytest.mark.parametrize("seed", range(3))
def test_shading_mostly_agrees_with_the_exact_chance(seed):
    (tactics, position, _), rng = crossing(seed), random.Random(seed)
    spots = [free_spot(rng, position.terrain) for _ in range(80)]
    spots = [at for at in spots if is_free(position.terrain, at, position.bases().values())]
    for shading in (
        tactics.danger(position, "Ada", "crouched"),
        tactics.openings(position, "Ada", "standing", "Bo"),
    ):
        errors = shading.roughly(np.array(spots)) - [float(shading.exactly(at)) for at in spots]
        assert np.mean(abs(errors) < 0.01) > 0.85


def test_ground_behind_a_wall_is_clear_and_open_ground_is_banded():
    figures = figure("Ada", (18, 2)), figure("Bo", (2, 5))
    tactics, position = planned(*figures, walls=[wall((10, 0), (10, 10))], size=(20, 10))
    heatmap = shaded(tactics.danger(position, "Ada", "standing"), (20, 10))
    middle = heatmap.bands[len(heatmap.bands) // 2]
    assert set(middle[len(middle) // 2 + 2 :]) == {0}
    assert heatmap.labels()[middle[len(middle) // 4] - 1] == "50–75%"


def test_falls_are_counted_where_they_happen():
    heatmap = fallen([(2.5, 1.5)] * 60 + [(7.2, 3.9)], runs=100, size=(10, 5))
    assert {
        (row, column): heatmap.labels()[heatmap.bands[row, column] - 1]
        for row, column in np.argwhere(heatmap.bands)
    } == {
        (1, 2): "over 50%",
        (3, 7): "1–3%",
    }


def test_a_roadmap_pays_for_doors_and_climbs_and_goes_round_walls():
    walls = [
        wall((5, 0), (5, 2), door=True),
        wall((5, 4), (5, 6), height="half"),
        wall((5, 8), (5, 10)),
    ]
    terrain = planned(figure("Ada", (1, 1)), walls=walls)[1].terrain
    spots = np.array([(4, 1), (6, 1), (4, 5), (6, 5), (4, 9), (6, 9), (5, 11.5)], dtype=float)
    cost = DistanceTable(terrain, spots, 3, True).cost
    assert [cost[0, 1], cost[2, 3], cost[4, 5]] == pytest.approx([3, 4, 2 * 7.25**0.5])
    tried = np.array([(5.2, 9), (3, 3), (1.5, 1), (-1, 3)])
    assert are_free(terrain, tried, np.array([(1, 1)])).tolist() == [False, True, False, False]
