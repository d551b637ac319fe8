"""The painted table: its materials, its shadows and its night."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_ground
from tabletop.drawing.light import paint_light
from tabletop.drawing.painted.defaults import material_of
from tabletop.drawing.painted.shadows import SUN
from tabletop.drawing.stills import Patchwork, Still
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.materials import Material, Scenery
from tabletop.geometry.relief import Platform
from tabletop.geometry.walls import Ground, Wall
from tabletop.session.match import Match
from tabletop.systems.protocol.marks import arc
from tests.drawing.test_ground import encoded
from tests.support import figure, scenario

pytestmark = pytest.mark.usefixtures("qapp")
BOX = ((2, 2), (4, 2), (4, 4), (2, 4), (2, 2))
HALL = ((2, 2), (8, 2), (8, 6), (2, 6), (2, 2))
LINE = ((2, 2), (8, 2))


def laid(**pieces):
    blank = scenario(figure("Ada", (9, 9)), size=(10, 10))
    return replace(blank, map=replace(blank.map, **pieces))


def pixels(image):
    raw = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return raw[..., 2::-1].astype(int)


def painting(scene, backdrop=None):
    def paint(painter, frame):
        painter.fillRect(frame.rect, QColor("black"))
        paint_ground(painter, frame, scene.map, scene.terrain(), backdrop)
        if scene.map.light != "lit":
            paint_light(painter, frame, Match(scene).position)

    return paint


def view(scale=16, origin=(0, 0)):
    return Frame(scale, origin, (10 * scale, 10 * scale), (), 0.4, painted=True)


def painted(scale=16, backdrop=None, **pieces):
    return pixels(Still.of(painting(laid(**pieces), backdrop), view(scale)).image)


@pytest.mark.parametrize(
    ("piece", "material"),
    [
        (Wall(LINE), "brick"),
        (Wall(LINE, height=1.2), "stone"),
        (Wall(LINE, name="Plank fence"), "fence"),
        (Wall(LINE, name="sandbag wall"), "sandbags"),
        (Wall(LINE, name="hedge", material="metal"), "metal"),
        (Wall(LINE, blocks="movement"), "railings"),
        (Wall(LINE, "door", name="warehouse door"), "planks"),
        (Wall(BOX, "solid", 1.2), "crate"),
        (Wall(BOX, "solid"), "stone"),
        (Wall(HALL, "solid"), "slate"),
        (Wall(arc((3, 3), 0.5), "solid", 1.2), "barrel"),
        (Ground(BOX, 7, "shallows"), "water"),
        (Platform(BOX, -1.2), "mud"),
    ],
)
def test_a_piece_with_no_material_gets_one_from_its_name_shape_and_height(piece, material):
    assert material_of(piece) == material


def test_every_material_has_a_look_of_its_own_on_every_kind_of_piece():
    kinds = [
        lambda m: {"scenery": (Scenery(HALL, m),), "floor": "snow" if m != "snow" else "dirt"},
        lambda m: {"walls": (Wall(((2, 2), (8, 2), (5, 7)), material=m),)},
        lambda m: {"walls": (Wall(HALL, "solid", 1.2, material=m),)},
    ]
    for kind in kinds:
        looks = {painted(10, **kind(material)).tobytes() for material in get_args(Material)}
        assert len(looks) == len(get_args(Material))


@pytest.mark.parametrize("height", [0.6, 1.2, 2.4, 4.5])
@pytest.mark.parametrize("is_platform", [False, True])
def test_a_shadow_is_as_long_as_its_piece_is_high(height, is_platform):
    piece = {"platforms": (Platform(HALL, height),)}
    piece = piece if is_platform else {"walls": (Wall(HALL, "solid", height),)}
    darker = painted(24, **piece).sum(axis=2) < 0.8 * painted(24).sum(axis=2)
    assert darker[6 * 24 :, 6 * 24].sum() == pytest.approx(height * SUN[1] * 24, abs=1.5)
    assert not darker[: 2 * 24 - 4, 6 * 24].any()


def test_an_open_door_stands_out_from_its_doorway():
    door = Wall(((4, 5), (5.5, 5)), "door")
    shut, ajar = (painted(24, walls=(replace(door, open=each),)) for each in (False, True))
    doorway, leaf = (5 * 24, round(4.9 * 24)), (round(5.95 * 24), round(4.31 * 24))
    assert tuple(shut[doorway]) == tuple(ajar[leaf])
    assert tuple(shut[doorway]) not in (tuple(ajar[doorway]), tuple(shut[leaf]))


def test_a_picture_takes_the_place_of_all_but_the_pieces_that_have_a_material():
    white = QImage(8, 8, QImage.Format.Format_RGB32)
    white.fill(QColor("white"))
    picture, crate = Backdrop(encoded(white)), Wall(BOX, "solid", 1.2, material="crate")
    assert painted(backdrop=picture, floor="grass", scenery=(Scenery(BOX, "mud"),)).min() == 255
    red, _, blue = painted(backdrop=picture, walls=(crate,))[40, 52]
    assert red > blue + 50


def test_lamplight_is_warm_and_each_stage_of_the_night_is_darker():
    night = painted(floor="concrete", light="dark", lamps=(Lamp((2, 5), 2.5),))
    lit, dim, dark = (night[72:88, x * 16 - 4 : x * 16 + 4].mean(axis=(0, 1)) for x in (4, 6, 9))
    assert lit.sum() > 1.1 * dim.sum() > 1.21 * dark.sum()
    assert lit[0] > lit[2] and dark[0] < dark[2]


def test_a_wall_that_runs_far_off_the_map_is_painted_only_where_it_shows():
    for material in ("brick", "sandbags", "hedge", "fence"):
        far = Wall(((-1e9, 5), (1e9, 5)), material=material)
        assert (painted(walls=(far,))[80] != painted()[80]).any(axis=1).mean() > 0.9


def test_the_patches_of_a_pan_meet_without_a_seam():
    walls = Wall(HALL), Wall(((1, 8), (9, 7)), material="hedge"), Wall(BOX, "solid", 1.2)
    paint = painting(laid(walls=walls))
    moving = Patchwork(Still.of(paint, view(origin=(70, -50))), paint)
    patched, whole = (pixels(Still.of(each, view()).image) for each in (moving.paint, paint))
    assert (abs(patched - whole).max(axis=2) > 12).mean() < 0.002
