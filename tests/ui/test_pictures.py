import base64
import shutil

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QTransform
from pytest import approx

from tabletop.board.knowledge import REFEREE
from tabletop.drawing.portraits import square_portrait
from tabletop.files.opening import open_match, open_session
from tabletop.files.saves import store
from tabletop.files.scenarios.writing import write_scenario
from tabletop.reports.maps import backdrop_of
from tabletop.ui.editor.figure_looks import portrait_from
from tests.files.samples import write
from tests.support import CASES

STORED = QImage(str(CASES / "photo.jpg"))
"""300 × 400, with a tag that asks for a quarter turn clockwise."""


def turned(image):
    return image.transformed(QTransform().rotate(90))


def painted(backdrop, like):
    image = QImage(like.size(), like.format())
    with QPainter(image) as painter:
        backdrop.paint(painter, QRectF(image.rect()), 1)
    return image


@pytest.fixture
def photo(tmp_path):
    return shutil.copy(CASES / "photo.jpg", tmp_path)


def test_a_photograph_opens_upright_and_stays_so_when_saved(player, photo, tmp_path):
    player.window.documents.open(photo)
    scenario, upright = player.window.documents.document.scenario, turned(STORED)
    assert scenario.map.size == approx((4 * 5 / 3, 3 * 5 / 3))
    assert painted(player.window.view.scene().backdrop, upright) == upright
    write_scenario(scenario, path := tmp_path / "s.toml")
    assert "upright = true" in path.read_text()
    store.save(open_match(path), save := tmp_path / "g.tabletop")
    session = open_session(save)
    assert session.scenario.map == scenario.map
    assert painted(backdrop_of(session.spectator(REFEREE)), upright) == upright


def test_a_scenario_without_the_key_keeps_its_picture_as_stored(qapp, photo, tmp_path):
    session = open_session(path := write(tmp_path / "s.toml", '[map]\nfile = "photo.jpg"\n'))
    assert session.scenario.map.size == approx((3 * 5 / 3, 4 * 5 / 3))
    assert painted(backdrop_of(session.spectator(REFEREE)), STORED) == STORED
    write_scenario(session.scenario, path, path)
    assert "upright" not in path.read_text()


def test_a_portrait_is_upright(qapp):
    portrait = base64.b64encode((CASES / "photo.jpg").read_bytes()).decode()
    assert square_portrait(portrait) == turned(STORED).copy(50, 0, 300, 300)


def test_a_tall_portrait_keeps_its_head(qapp, tmp_path):
    tall = QImage(20, 50, QImage.Format.Format_ARGB32)
    tall.fill(Qt.GlobalColor.blue)
    tall.setPixelColor(10, 0, Qt.GlobalColor.red)
    tall.save(str(path := tmp_path / "tall.png"))
    assert square_portrait(portrait_from(path)) == tall.copy(0, 0, 20, 20)
