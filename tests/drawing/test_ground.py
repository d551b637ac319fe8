import base64
import json
import math
from dataclasses import replace
from itertools import pairwise

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QImage, QPainter

from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_ground
from tabletop.drawing.labels import canvas
from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.geometry.plane import between
from tests.support import REAL_MAPS, needs_real_maps, scenario, wall

pytestmark = pytest.mark.usefixtures("qapp")


def encoded(image, kind="PNG"):
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    assert image.save(buffer, kind)
    return buffer.data().data()


def painted(scene, scale, origin=(0, 0), size=(200, 200)):
    image, painter = canvas(*size, 1)
    backdrop = Backdrop(scene.picture) if scene.picture else None
    paint_ground(painter, Frame(scale, origin, size, (), 0.4), scene.map, scene.terrain(), backdrop)
    painter.end()
    return image


def test_a_shrunk_picture_still_meets_the_grid_at_the_far_corner(tmp_path):
    picture = QImage(4096, 4096, QImage.Format.Format_Grayscale8)
    picture.fill(QColor("white"))
    with QPainter(picture) as painter:
        edge = round(4096 * 58 / 59)
        painter.fillRect(edge, edge, 100, 100, QColor("black"))
    resolution = {"map_size": {"x": 59, "y": 59}, "pixels_per_grid": 69}
    document = {"resolution": resolution, "image": base64.b64encode(encoded(picture)).decode()}
    (tmp_path / "map.dd2vtt").write_text(json.dumps(document))
    scene = open_match(tmp_path / "map.dd2vtt").scenario
    corner = 100 - 58 * scene.map.square * 60
    image = painted(scene, 60, (corner, corner))
    assert image.pixelColor(103, 103).lightness() < 30
    assert image.pixelColor(97, 97).lightness() > 225


def test_a_picture_past_qts_own_limit_is_shown():
    picture = QImage(8200, 8200, QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    image, painter = canvas(50, 50, 1)
    Backdrop(encoded(picture, "JPEG")).paint(painter, image.rect().toRectF(), 1)
    painter.end()
    assert image.pixelColor(25, 25).red() > 240


def test_a_picture_that_cannot_be_decoded_is_explained():
    with pytest.raises(BadInput, match="cannot be shown"):
        Backdrop(b"\x89PNG\r\n\x1a\n" + bytes(40))


def test_both_halves_of_a_bow_tie_are_painted():
    scene = scenario(walls=[wall((0, 0), (2, 2), (2, 0), (0, 2), closed=True)])
    image = painted(scene, 100)
    left, right, between = (image.pixelColor(*at) for at in [(30, 110), (170, 110), (110, 30)])
    assert left == right != between


@needs_real_maps
def test_every_real_map_is_painted():
    for path in sorted(REAL_MAPS.glob("*.dd2vtt")):
        scene = open_match(path).scenario
        image = painted(scene, 200 / min(scene.map.size))
        assert len({image.pixel(n, n) for n in range(200)}) > 3, path.name


@pytest.mark.parametrize("picture", [False, True])
def test_every_side_of_every_hex_is_drawn_and_no_squares(picture):
    scene = scenario(system="fantasy-trip")
    if picture:
        image = QImage(60, 40, QImage.Format.Format_Grayscale8)
        image.fill(QColor("white"))
        scene = replace(scene, picture=encoded(image))
    hexes, origin = scene.rules.hexes, (-317, -203)
    image = painted(scene, 30, origin)

    def lightness(x, y):
        return image.pixelColor(int(x * 30 + origin[0]), int(y * 30 + origin[1])).lightness()

    spots = [(10.6 + n / 10, 6.8 + m / 10) for n in range(66) for m in range(66)]
    plain = max(lightness(*spot) for spot in spots)
    for cell in {hexes.at(spot) for spot in spots}:
        for a, b in pairwise((*hexes.corners(cell), hexes.corners(cell)[0])):
            x, y = between(a, b, 0.5)
            if 10.7 < x < 17.1 and 6.9 < y < 13.3:
                assert min(lightness(x + dx, y) for dx in (-0.03, 0, 0.03)) < plain - 8
    inside = (spot for spot in spots if math.dist(spot, hexes.snapped(spot)) < 0.55)
    assert {lightness(*spot) for spot in inside} == {plain}
