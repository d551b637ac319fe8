import random
from dataclasses import replace

import pytest
import shapely

from tabletop.geometry.plane import beside, heading
from tabletop.geometry.sight.cover import look
from tabletop.geometry.terrain import Pane, PaneIndex
from tests.geometry.scenes import across, body, crate, field, wall


def test_opening_a_door_is_not_hidden_by_a_remembered_answer():
    shut, pair = field(across(5, kind="door")), (body((0, 0)), body((10, 0)))
    assert shut.remember(look, *pair).grade == "full"
    opened = shut.changed(0, replace(shut.walls[0], open=True))
    assert opened.remember(look, *pair).grade == "none"
    assert shut.remember(look, *pair).grade == "full"


def test_a_point_picks_the_nearest_wall_or_the_solid_that_it_is_in():
    terrain = field(wall((0, 0), (4, 0)), wall((0, 1), (4, 1), kind="door"), crate(8, 8, 14, 14))
    assert terrain.nearest_wall((2, 0.2), 1) == 0
    assert terrain.nearest_wall((2, 0.2), 1, "door") == 1
    assert terrain.nearest_wall((11, 11), 1) == 2
    assert terrain.nearest_wall((2, 5), 1) is None


def test_a_door_exactly_a_yard_away_is_in_reach(turn):
    terrain = turn(field(across(3.3, kind="door")))
    assert terrain.nearest_wall(turn((2.3, 0)), 1, "door") == 0
    assert terrain.nearest_wall(turn((2.29, 0)), 1, "door") is None


@pytest.mark.parametrize("count", [0, 100, 2000])
def test_no_pane_that_touches_a_line_of_sight_is_missed(count):
    rng = random.Random(count)
    starts = [(rng.uniform(0, 60), rng.uniform(0, 60)) for _ in range(count)]
    index = PaneIndex(
        [Pane((x, y), (x + rng.uniform(-3, 3), y + rng.uniform(-3, 3)), 0, 2) for x, y in starts]
    )
    for _ in range(40):
        eye, at = ((rng.uniform(0, 60), rng.uniform(0, 60)) for _ in range(2))
        corners = [eye, *(beside(at, heading(eye, at), side) for side in (-0.3, 0.3))]
        touched = index.touching(shapely.Polygon(corners))
        assert [pane for pane in index.around(corners) if pane in touched] == touched
