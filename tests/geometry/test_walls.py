import pytest
import shapely
from pytest import approx

from tabletop.geometry.sight.cover import look, sees
from tabletop.geometry.walls import outlines, repaired, welded
from tests.geometry.scenes import body, field, wall


def halves(gap):
    return [wall((5, -5), (5, -gap / 2)), wall((5, gap / 2), (5, 5))]


def test_repeated_points_leave_one_segment():
    assert repaired(wall((1, 1), (1, 1), (2, 1))) == [wall((1, 1), (2, 1))]


def test_a_wall_of_one_point_is_dropped():
    assert repaired(wall((1, 1), (1, 1))) == []


def test_a_bow_tie_keeps_both_halves():
    solids = repaired(wall((0, 0), (2, 2), (2, 0), (0, 2), kind="solid"))
    assert {frozenset(solid.points) for solid in solids} == {
        frozenset([(0, 0), (1, 1), (0, 2)]),
        frozenset([(2, 0), (1, 1), (2, 2)]),
    }
    assert all(solid.points[0] == solid.points[-1] for solid in solids)


def test_a_flat_solid_becomes_a_wall():
    flat = wall((0, 0), (1, 0), (2, 0), kind="solid")
    assert outlines(flat.points) == []
    assert [piece.kind for piece in repaired(flat)] == ["wall"]


@pytest.mark.parametrize("gap", [0, 0.004])
def test_walls_that_meet_on_the_line_of_fire_give_full_cover(turn, gap):
    assert look(turn(field(*halves(gap))), turn(body((0, 0))), turn(body((10, 0)))).grade == "full"


def test_welding_shuts_a_near_miss_even_to_a_single_ray(turn):
    walls = [turn(half) for half in halves(0.004)]
    joined, welds = welded(walls, 0.02)
    ray = turn((0, 0, 1.8)), turn((10, 0, 1.8))
    assert welds == 1
    assert sees(field(*walls), *ray)
    assert not sees(field(*joined), *ray)


def test_welding_leaves_a_real_slit_open():
    assert welded(halves(0.1), 0.02) == (halves(0.1), 0)
    assert look(field(*halves(0.1)), body((0, 0)), body((10, 0))).cover.hidden == approx(2 / 3)


def test_an_end_just_short_of_the_middle_of_a_wall_is_welded_to_it():
    joined, _ = welded([wall((0, 0), (4, 0)), wall((2, 3), (2, 0.004))], 0.02)
    assert joined == [wall((0, 0), (4, 0)), wall((2, 3), (2, 0))]


def test_an_outline_that_nearly_closes_is_welded_shut():
    (room,), _ = welded([wall((0, 0), (4, 0), (4, 4), (0, 4), (0, 0.004))], 0.02)
    assert len(shapely.polygonize([shapely.node(shapely.LineString(room.points))]).geoms) == 1


def test_a_near_miss_is_welded_though_the_end_already_touches_a_third_wall():
    walls = [
        wall((5, -5), (5, -0.002)),
        wall((5, -0.002), (9, -5)),
        wall((5, 0.002), (5, 5)),
        wall((5, 0.002), (9, 5)),
    ]
    assert not sees(field(*welded(walls, 0.02)[0]), (0, 0, 1.8), (10, 0, 1.8))
