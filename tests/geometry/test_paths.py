import math

import pytest

from tabletop.geometry.movement.paths import segments
from tests.geometry.scenes import MEASURES, path


def test_a_path_has_a_length_and_a_direct_distance():
    bent = path((0, 0), (3, 0), (3, 0), (3, 4))
    assert (bent.length, bent.direct, bent.at(5)) == (7, 5, (3, 2))
    assert bent.part(1, 5).points == ((1, 0), (3, 0), (3, 2))


def test_standing_still_is_a_path_with_no_pieces():
    still = path((1, 1))
    assert (still.length, still.at(0), still.at(3), still.at(-1)) == (0, (1, 1), (1, 1), (1, 1))
    assert segments(still, (0, 0), MEASURES).pieces == ()


@pytest.mark.parametrize(
    ("points", "counts"),
    [
        ([(20, 0), (12, 0)], (0, 8)),
        ([(12, 0), (20, 0)], (0, 8)),
        ([(20, -3), (20, 3)], (6, 0)),
        ([(20, 0), (17, 0), (17, 2)], (2, 3)),
        ([(20, 0), (20, 2.5)], (3, 0)),
        ([(20, 0), (20, 2.49)], (2, 0)),
        ([(2, -5), (2, 5)], (4, 6)),
    ],
)
def test_pieces_are_lateral_where_they_run_across_the_line_of_fire(turn, points, counts):
    cut = segments(turn(path(*points)), turn((0, 0)), MEASURES)
    assert (cut.lateral, cut.non_lateral) == counts


@pytest.mark.parametrize(("degrees", "lateral"), [(45, 1), (44.99, 0), (135, 1), (135.01, 0)])
def test_exactly_45_degrees_is_lateral(turn, degrees, lateral):
    dx, dy = math.cos(math.radians(degrees)) / 2, math.sin(math.radians(degrees)) / 2
    piece = turn(path((10 - dx, -dy), (10 + dx, dy)))
    assert segments(piece, turn((0, 0)), MEASURES).lateral == lateral
