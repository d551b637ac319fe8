"""What is taken to be seen of the walls, against single rays."""

import math
import random

import pytest
import shapely

from tabletop.geometry.plane import between
from tabletop.geometry.sight.cover import sees
from tabletop.geometry.sight.exploring import CELL, outlook, seen_parts
from tabletop.geometry.walls import Wall
from tests.support import scenario

RULES = scenario().rules


def seen_walls(terrain, at):
    cells = outlook(terrain, at).cells
    return [part for n in sorted(cells) for part in seen_parts(terrain.walls[n], cells[n])]


@pytest.mark.parametrize("seed", range(8))
def test_what_a_ray_reaches_is_known_and_little_else(seed):
    rng = random.Random(seed)

    def spot():
        return rng.uniform(1, 19), rng.uniform(1, 19)

    terrain, eye = (
        RULES.terrain((20, 20), [Wall((spot(), spot(), spot())) for _ in range(4)]),
        spot(),
    )
    known = shapely.MultiLineString([wall.points for wall in seen_walls(terrain, eye)])
    for a, b in (segment for wall in terrain.walls for segment in wall.segments()):
        count = int(math.dist(a, b) / 0.05)
        points = [between(a, b, (n + 0.5) / count) for n in range(count)]
        shown = [p for p in points if sees(terrain, (*eye, 1), (*between(eye, p, 0.9999), 1))]
        assert all(shapely.dwithin(known, shapely.Point(p), 1e-6) for p in shown[1:-1])
        # A wall that is edge on, to within a hair, may count as seen.
        near = [
            (eye[0] + x, eye[1] + y, 1) for x, y in ((0.02, 0), (-0.02, 0), (0, 0.02), (0, -0.02))
        ]
        shown += [
            p
            for p in points
            if any(sees(terrain, e, (*between(e[:2], p, 0.9999), 1)) for e in near)
        ]
        hidden = [p for p in points if all(math.dist(p, q) > 2 * CELL + 0.1 for q in shown)]
        # A hidden stretch may still cross or meet a known one.
        assert sum(shapely.dwithin(known, shapely.Point(p), 1e-6) for p in hidden) <= 2


def test_a_wall_that_starts_behind_another_is_not_seen():
    near, behind = Wall(((5, -1), (5, 21))), Wall(((5, 10), (15, 10)))
    assert seen_walls(RULES.terrain((20, 20), [near, behind]), (2, 7)) == [near]


def test_a_crate_is_known_whole_and_a_building_by_the_face_in_view():
    def block(x, y, side):
        corners = (x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)
        return Wall(corners, "solid")

    crate, building = block(5, 1, 1), block(10, 6, 8)
    whole, face = seen_walls(RULES.terrain((20, 20), [crate, building]), (2, 10))
    assert whole == crate and sorted(face.points)[::-1][0] == (10, 14) and face.kind == "wall"
