import random

import numpy as np
import pytest
import shapely

from tabletop.geometry.sight.visible_area import vision
from tests.geometry.raycaster import blocked
from tests.geometry.scenes import across, clutter, crate, field, spot, wall

MAP = shapely.box(0, 0, 20, 20)


def in_view(terrain, at):
    return (shapely.make_valid(shapely.Polygon(vision(terrain, at))) & MAP).area


@pytest.mark.parametrize(
    ("walls", "area"),
    [
        ([], 400),
        ([across(10)], 200),
        ([across(2)], 360),
        ([across(10, height=1.2)], 400),
        ([across(10, kind="window")], 400),
        ([across(10, kind="door", open=True)], 400),
        ([wall((6, 10), (9, 10))], 400),
        ([wall((1, 10), (4, 10))], 400),
        ([crate(3, 8, 7, 12)], 16),
        ([wall((10, 0), (10, 10)), wall((10, 10), (10, 20))], 200),
    ],
)
def test_only_tall_walls_shade_the_ground(walls, area):
    assert in_view(field(*walls), (5, 10)) == pytest.approx(area, abs=0.05)


def test_vision_agrees_with_rays():
    rng = random.Random(1)
    x, y = np.random.default_rng(1).uniform(0, 20, (2, 1500))
    for case in range(60):
        terrain, at = clutter(rng, 60), spot(rng)
        tall = [w for w in terrain.walls if w.top >= 2 and not w.bottom and w.kind != "window"]
        outline = shapely.Polygon(vision(terrain, at))
        wrong = shapely.contains_xy(outline, x, y) == blocked(tall, (*at, 1), x, y, 1)
        assert shapely.dwithin(outline.exterior, shapely.points(x, y)[wrong], 0.002).all(), case
