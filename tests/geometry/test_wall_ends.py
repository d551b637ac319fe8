import math
import random

import pytest

from tabletop.geometry.movement.corner_graph import CornerGraph
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.routing import FEW_PANES, LOOK_AHEAD, heading_for
from tabletop.geometry.movement.wall_ends import round_the_ends
from tabletop.geometry.walls import Wall
from tests.benchmarks.scenes import free_pair, scattered
from tests.sampling import seeds


def with_a_crowd(*walls):
    """These walls, on a map whose far side has too many for one graph."""
    crowd = [Wall(((90 + n % 9, n // 9 * 2), (90.5 + n % 9, n // 9 * 2))) for n in range(FEW_PANES)]
    return scattered(700).with_walls([*walls, *crowd])


@pytest.mark.parametrize("seed", seeds(2, 6))
def test_the_way_can_be_walked_and_is_hardly_longer_than_the_shortest(seed):
    terrain, rng = scattered(80, seed), random.Random(seed)
    graph = CornerGraph(terrain, (0, 0, *terrain.size), list(range(len(terrain.barriers.panes))))
    ratios = []
    for start, goal in (free_pair(rng, terrain) for _ in range(15)):
        shortest = graph.way(start, goal)
        if way := round_the_ends(terrain, start, goal):
            surveyed = survey(terrain, way)
            assert (way.start, way.end) == (start, goal)
            assert not surveyed.stop and not surveyed.hurdles
            assert all(map(terrain.holds, way.points))
            ratios.append(way.length / shortest.length)
    assert len(ratios) >= 13
    assert sum(ratios) / len(ratios) < 1.005 and max(ratios) < 1.05


def test_it_backs_out_of_a_dead_end():
    pocket = Wall(((10, 20), (20, 20), (20, 30), (10, 30)))
    way = round_the_ends(with_a_crowd(pocket), (18, 25), (25, 25))
    round_bare_corners = math.hypot(8, 5) + 10 + math.hypot(5, 5)
    assert round_bare_corners < way.length < round_bare_corners + 3


def test_a_doctrine_still_takes_the_door_out_of_a_room():
    room = Wall(((20, 24), (20, 20), (10, 20), (10, 30), (20, 30), (20, 26)))
    terrain = with_a_crowd(room, Wall(((20, 24), (20, 26)), "door"))
    assert round_the_ends(terrain, (12, 22), (25, 22)) is None
    way = survey(terrain, heading_for(terrain, (12, 22), (25, 22)))
    assert way.path.end == (25, 22) and not way.stop
    assert [hurdle.is_door for hurdle in way.hurdles] == [True]


def test_a_distant_goal_is_made_for_by_a_free_spot_ahead():
    across = Wall(((5 + LOOK_AHEAD, 48), (5 + LOOK_AHEAD, 52)))
    terrain = with_a_crowd(Wall(((15, 47), (15, 53))), across)
    way = heading_for(terrain, (5, 50), (85, 50))
    assert way.end == pytest.approx((4 + LOOK_AHEAD, 50))
    assert not survey(terrain, way).stop
