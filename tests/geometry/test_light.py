import random

import numpy as np
import pytest
import shapely

from tabletop.geometry.lamps import LIGHTS, Lamp
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.relief import Platform, Relief
from tabletop.geometry.sight.light import lighting
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tests.benchmarks.scenes import MEASURES, scattered

LAMP = Lamp((10, 10), 4)


def night(*walls, platforms=(), lamp=LAMP, light="dark"):
    return lighting(Terrain((40, 40), walls, MEASURES, relief=Relief(platforms)), light, (lamp,))


def along(light, *xs):
    return [light.at((x, 10)) for x in xs]


def across(x, **more):
    return Wall(((x, 5), (x, 15)), **more)


def test_a_lamp_lights_its_radius_and_twice_that_dimly():
    assert along(night(), 14, 14.01, 18, 18.01) == ["lit", "dim", "dim", "dark"]


def test_a_lamp_never_darkens():
    assert along(night(light="lit"), 16, 30) == ["lit", "lit"]
    assert along(night(light="dim"), 12, 16, 30) == ["lit", "dim", "dim"]


def test_a_half_wall_casts_a_shadow_of_its_own_length():
    """From 2 up, over 1.2 at a yard off, the ray meets the ground at 2 / 0.8 yards."""
    assert along(night(across(11, height=1.2)), 10.9, 11.1, 12.4, 12.6) == [
        *("lit", "dark", "dark", "lit")
    ]


def test_light_passes_an_open_door_and_a_railing_but_not_a_shut_door():
    walls = (
        across(11, kind="door", open=True),
        across(11, blocks="movement"),
        across(11, kind="door"),
    )
    assert [night(wall).at((13, 10)) for wall in walls] == ["lit", "lit", "dark"]


def test_a_lamp_on_a_wall_shines_on_both_sides():
    assert along(night(across(10)), 8, 12) == ["lit", "lit"]


def test_a_street_lamp_does_not_light_a_roof_and_one_on_the_roof_clears_the_edge():
    roof = (Platform(((11, 5), (20, 5), (20, 15), (11, 15)), 3),)
    assert night(platforms=roof).at((12, 10)) == "dark"
    # From 5 up and a yard back, the ray over the edge meets the street 2.5 yards from the lamp.
    assert along(night(platforms=roof, lamp=Lamp((12, 10), 4)), 13, 9.6, 9.4) == [
        *("lit", "dark", "lit")
    ]


def test_a_change_of_light_along_a_path_is_found_to_a_hundredth():
    distance, light = night().change_along(Path(((25, 10), (10, 10))), (30, 10))
    assert (distance, light) == (pytest.approx(7, abs=0.01), "dim")


@pytest.mark.parametrize("seed", range(6))
def test_the_light_that_is_drawn_is_the_light_that_rules(seed):
    rng, flat = random.Random(seed), scattered(60, seed)

    def spot():
        return rng.uniform(0, 30), rng.uniform(0, 30)

    platforms = tuple(
        Platform(((x, y), (x + 6, y), (x + 6, y + 5), (x, y + 5)), rng.choice([-1.5, 0.5, 1, 3]))
        for x, y in (spot() for _ in range(seed))
    )
    terrain = Terrain(flat.size, flat.walls, MEASURES, relief=Relief(platforms))
    light = lighting(terrain, "black", tuple(Lamp(spot(), rng.uniform(2, 6)) for _ in range(4)))
    edges = shapely.union_all([region.boundary for region in light.regions])
    points = [at for at in (spot() for _ in range(400)) if edges.distance(shapely.Point(at)) > 0.01]
    ruled = [light.at(at) for at in points]
    assert [LIGHTS[stage] for stage in light.stages(np.array(points))] == ruled
    assert set(ruled) == {"lit", "dim", "black"}
