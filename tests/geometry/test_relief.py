import pytest
import shapely

from tabletop.geometry.plane import beside, between, heading
from tabletop.geometry.relief import Platform, Relief, Stairs


def block(x, y, side, height):
    return Platform(((x, y), (x + side, y), (x + side, y + side), (x, y + side)), height)


def test_a_later_platform_lies_over_an_earlier():
    relief = Relief((block(0, 0, 6, 3), block(4, 4, 4, -1)))
    assert [relief.level(at) for at in ((1, 1), (5, 5), (7, 7), (9, 9))] == [3, -1, -1, 0]


def test_a_figure_on_stairs_is_as_high_as_it_is_far_along_them():
    relief = Relief((block(0, 0, 6, 4),), (Stairs(((3, 9), (3, 5))),))
    assert [relief.elevation((3, y)) for y in (10, 8, 6, 4)] == pytest.approx([0, 1, 3, 4])
    assert relief.elevation((4, 8)) == 0


def test_edges_run_wherever_the_level_changes_with_the_higher_ground_on_one_side():
    """Two roofs of one height share a side, and a trench bites a corner out of the first."""
    relief = Relief((block(0, 0, 6, 3), block(-6, 0, 6, 3), block(4, 4, 4, -1)))
    outline = shapely.MultiLineString([edge[:2] for edge in relief.edges])
    assert outline.length == pytest.approx((36 - 4) + 16)
    for a, b, low, high, _ in relief.edges:
        sides = (beside(between(a, b, 0.5), heading(a, b), offset) for offset in (-0.1, 0.1))
        assert list(map(relief.level, sides)) == [low, high]
