"""Sight among platforms, against the ray caster and against figures worked by hand."""

import random
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tabletop.board.sight import Sight
from tabletop.geometry.movement.pauses import cover_changes, leaves_ring
from tabletop.geometry.relief import Platform, Relief, Stairs
from tabletop.geometry.sight.along_path import Sightline, first_glimpse
from tabletop.geometry.sight.cover import behind_walls, bystanders, eye_at, look
from tabletop.geometry.sight.cover_field import Lookout
from tabletop.geometry.sight.exploring import outlook
from tabletop.geometry.sight.quick_reject import is_walled_off
from tabletop.geometry.sight.visible_area import vision
from tabletop.geometry.terrain import Terrain
from tests.geometry.raycaster import blocked, ground, hidden_share
from tests.geometry.scenes import MEASURES, STANCES, Turn, across, any_wall, body, path, spot, wall
from tests.sampling import seeds


def block(left, top, right, bottom, height, name=""):
    return Platform(((left, top), (right, top), (right, bottom), (left, bottom)), height, name)


def land(platforms, *walls, stairs=()):
    return Terrain((20, 20), walls, MEASURES, relief=Relief(tuple(platforms), stairs))


def hills(seed):
    """Roofs, terraces and trenches that overlap, with parapets and other walls among them."""
    rng, platforms, walls = random.Random(seed), [], []
    for _ in range(rng.randint(2, 6)):
        shape = block(0, 0, rng.uniform(2, 9), rng.uniform(2, 9), rng.choice([-1.5, -0.7, 1, 2, 4]))
        points = tuple(map(Turn(rng.uniform(0, 360), spot(rng)), shape.points))
        platforms.append(replace(shape, points=points))
        walls.append(wall(*points[:3], height=rng.choice([0.6, 1.2, None])))
    walls += [any_wall(rng, spot(rng), rng.uniform(1, 5)) for _ in range(6)]
    # The rays know no slack, so walls that run just beside an edge have a test of their own.
    outlines = shapely.union_all([shapely.LinearRing(each.points) for each in platforms])
    just_beside = outlines.buffer(0.1) - outlines.buffer(1e-6)
    walls = [w for w in walls if (shapely.LineString(w.points) & just_beside).length < 1]
    return rng, land(platforms, *walls)


def anyone(rng):
    return body(spot(rng), rng.choice(list(STANCES)))


def hidden(terrain, viewer, target):
    return behind_walls(terrain, eye_at(terrain, viewer.at, viewer.eye), target).hidden


ROOF = block(0, 0, 6, 20, 4, "roof")


def test_cover_among_platforms_agrees_with_rays():
    partly = 0
    for seed in range(40):
        rng, terrain = hills(seed)
        platforms = terrain.relief.platforms
        for viewer, target in ((anyone(rng), anyone(rng)) for _ in range(10)):
            eye = (*viewer.at, ground(platforms, *viewer.at) + viewer.eye)
            base = ground(platforms, *target.at)
            expected = hidden_share(terrain.walls, eye, target, platforms=platforms, base=base)
            assert hidden(terrain, viewer, target) == pytest.approx(expected, abs=0.005), seed
            partly += 0 < expected < 1
    assert partly > 60


@pytest.mark.parametrize("seed", seeds(4, 10))
def test_raising_a_whole_scene_changes_no_answer(seed):
    rng, terrain = hills(seed)
    # A platform under a full wall would be its roof, so these have tops.
    walls = [replace(each, height=each.height or 9) for each in terrain.walls]
    platforms = terrain.relief.platforms if seed % 2 else ()
    lifted = [replace(each, height=each.height + 7.3) for each in platforms]
    low, high = land(platforms, *walls), land([block(-50, -50, 70, 70, 7.3), *lifted], *walls)
    for viewer, target in ((anyone(rng), anyone(rng)) for _ in range(10)):
        before, after = (look(each, viewer, target).cover for each in (low, high))
        assert after.hidden == pytest.approx(before.hidden, abs=1e-5)
        assert (after.grade, after.locations) == (before.grade, before.locations)


def test_a_roof_hides_its_middle_from_the_street_and_is_named():
    terrain, street = land([ROOF]), body((12, 10))
    assert not Sight(terrain, street, body((1, 10), "crouched")).is_detected
    # The ray over the edge rises 2.2 in 6 yards, so it is 2.2 / 6 above the roof a yard further on.
    seen = look(terrain, street, body((5, 10))).silhouette
    assert seen.hidden == pytest.approx(2.2 / 6 / 2)
    assert [terrain.obstacle(n).label for n in seen.walls_over(1)] == ["roof"]


@pytest.mark.parametrize("x", [6, 5.95, 6.05])
def test_along_an_edge_a_full_wall_ends_at_the_roof_and_a_half_wall_is_a_parapet(x):
    street, sniper = body((12, 10)), body((5, 10))
    line = (x, 0), (x, 20)
    assert hidden(land([ROOF], wall(*line)), street, sniper) == pytest.approx(2.2 / 12)
    reached = 1.8 + 3.4 * 7 / (12 - x)
    parapet = land([ROOF], wall(*line, height=1.2))
    assert hidden(parapet, street, sniper) == pytest.approx((reached - 4) / 2)


def test_the_floor_hides_the_legs_of_someone_in_a_stairwell():
    terrain = land([ROOF], stairs=(Stairs(((8, 10), (4, 10))),))
    assert hidden(terrain, body((1, 10)), body((5, 10))) == pytest.approx(0.5, abs=1e-4)


def test_a_sniper_shoots_over_a_bystander():
    target, others = body((12, 10)), {"Bo": body((9, 10))}
    for terrain, count in ((land([]), 1), (land([ROOF]), 0)):
        assert len(bystanders(terrain, eye_at(terrain, (5.5, 10), 1.8), target, others)) == count


def test_a_wall_that_a_sniper_sees_over_is_no_proof():
    terrain = land([block(0, 0, 6, 20, 10)], across(20, height=3))
    assert not is_walled_off(terrain, (5.5, 10), (45, 10))
    assert hidden(terrain, body((5.5, 10)), body((45, 10))) == 0


def test_a_range_band_ends_where_the_slant_distance_reaches_it():
    gone = leaves_ring(path((7, 10), (15, 10)), (5, 10), 0, 5, Relief((ROOF,)))
    assert gone == pytest.approx(1, abs=0.01)


def test_a_climber_pauses_and_is_glimpsed_as_it_rises_over_a_wall():
    """The wall is as high as the eye, so it hides all that is under 3.8."""
    flight = Stairs(((14, 10), (6, 10)))
    terrain = land([ROOF, block(18, 0, 20, 20, 2)], across(16, height=3.8), stairs=(flight,))
    eye, climb = (19, 10, 3.8), path((14, 10), (6, 10))
    gone, grade = cover_changes(terrain, eye, body((14, 10)), climb, "full")
    assert (gone, grade) == (pytest.approx(3.8, abs=0.01), "eight-tenths")
    line = Sightline(
        (19, 10), 2, 1.8, lambda at: behind_walls(terrain, eye, body(at)).grade != "full"
    )
    assert first_glimpse(terrain, climb, line, [(0, 8)], False) == pytest.approx(3.8, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_the_cover_field_follows_the_rulings(seed):
    rng, terrain = hills(seed)
    still, points = body(spot(rng)), [spot(rng) for _ in range(60)]
    lookout = Lookout(terrain, still)
    theirs = [look(terrain, still, body(at)).cover.hidden for at in points]
    ours = [look(terrain, body(at), still).cover.hidden for at in points]
    assert np.abs(lookout.hidden(np.array(points), [2.0])[0] - theirs).mean() < 0.05
    assert np.abs(lookout.hidden_from(np.array(points), 1.8) - ours).mean() < 0.05


@pytest.mark.parametrize("seed", seeds(5, 12))
def test_the_ground_in_view_is_where_a_standing_figures_head_would_show(seed):
    rng, terrain = hills(seed)
    platforms = terrain.relief.platforms
    terrain = land(platforms, *(w for w in terrain.walls if w.kind != "window" and not w.bottom))
    at, (x, y) = spot(rng), np.array([spot(rng) for _ in range(400)]).T
    eye = (*at, ground(platforms, *at) + 1.8)
    shows = ~blocked(terrain.walls, eye, x, y, ground(platforms, x, y) + 1.9, platforms)
    shaded = ground([Platform(vision(terrain, at), 1)], x, y)
    explored = ground([Platform(piece, 1) for piece in outlook(terrain, at).ground], x, y)
    assert np.count_nonzero(shaded != shows) <= 1
    assert np.count_nonzero(explored != shows) <= 2


def test_the_side_view_has_the_rulings_numbers():
    terrain = land([ROOF], across(9, height=0.6), across(6, height=0.6, name="parapet"))
    side = Sight(terrain, body((12, 10)), body((5, 10))).profile
    assert (side.length, side.eye, side.target_base, side.target_top) == (7, 1.8, 4, 6)
    assert side.ground == ((0, 0), (6, 0), (6, 4), (7, 4))
    assert [(u.label, u.along, u.bottom, u.top, u.hidden) for u in side.uprights] == [
        ("wall", 3, 0, 0.6, 0),
        ("roof", 6, 0, 4, pytest.approx(2.2 / 12)),
        ("parapet", 6, 4, 4.6, pytest.approx(0.35)),
    ]
    assert side.blocker.label == "parapet"
    assert Sight(land([]), body((12, 10)), body((5, 10))).profile is None
