"""Height as it is painted."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QColor

from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_ground
from tabletop.drawing.labels import canvas
from tabletop.drawing.relief import level_labels
from tabletop.drawing.tokens import token_of
from tabletop.files.opening import open_match
from tabletop.files.scenarios.reading import blank_scenario
from tabletop.geometry.relief import Platform

FRAME = Frame(20, (0, 0), (400, 400), (), 0.4, on_paper=True)
SQUARE = (5, 5), (15, 5), (15, 15), (5, 15)


def with_platform(height, points=SQUARE):
    blank = blank_scenario()
    platforms = (Platform(points, height, "deck"),)
    return replace(blank, map=replace(blank.map, square=100, platforms=platforms))


def painted(scenario):
    image, painter = canvas(400, 400, 1)
    paint_ground(painter, FRAME, scenario.map, scenario.terrain(), None)
    painter.end()
    return image


def darkest(image, y):
    return min(QColor(image.pixel(x, y)).lightness() for x in range(150, 250))


@pytest.mark.parametrize("points", [SQUARE, SQUARE[::-1]])
@pytest.mark.parametrize("height", [3, -3])
def test_ticks_lie_on_an_edges_lower_side(qapp, height, points):
    image = painted(with_platform(height, points))
    outside, inside = darkest(image, 305), darkest(image, 295)
    lower, higher = (outside, inside) if height > 0 else (inside, outside)
    assert lower < higher - 30


def test_higher_ground_has_a_stronger_tone(qapp):
    tones = [darkest(painted(with_platform(height)), 210) for height in (0, 1, 3, 9)]
    assert tones == sorted(set(tones), reverse=True)


def test_a_platform_is_labelled_inside_its_outline(qapp):
    ((box, text),) = level_labels(FRAME, with_platform(-1.2).terrain())
    assert text == "deck −1.2 yd" and FRAME.line(SQUARE).boundingRect().contains(box)


def test_only_a_figure_off_the_ground_shows_its_elevation():
    match = open_match("rooftop", 1)
    notes = [token_of(match.system, match.position, n).label().note for n in ("Vesna", "Ilya")]
    assert notes == ["+4.5 yd", ""]
