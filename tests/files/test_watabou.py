"""Watabou's one-page dungeons. A square is one yard, and the map starts a square before them."""

import math

import pytest
import shapely
from PySide6.QtGui import QImage
from pytest import approx

from tabletop.files.maps.reading import read_map
from tabletop.files.opening import open_match
from tabletop.session import queries
from tests.files.samples import line, watabou, write
from tests.support import REAL_MAPS, needs_real_maps

ROOMS = (-4, -1, 3, 3), (0, -1, 3, 3)
ACROSS = """map = { file = "d.json", square = 1 }
figure = [{ name = "A", side = "1", at = [2, 2.5] }, { name = "B", side = "2", at = [7, 2.5] }]
"""


def floor(found):
    outline, *islands = (wall.points for wall in found.map.walls if wall.kind == "wall")
    return shapely.Polygon(outline, islands)


def test_the_walls_are_the_outline_of_the_rooms():
    data = watabou(*ROOMS, doors=[(-1, 0, 1, 0, 1)])
    found = read_map(data, 1.0)
    assert (found.map.size, floor(found).area, floor(found).length) == ((9, 5), 19, 24)
    assert found.map.walls[1].points == ((4.5, 2), (4.5, 3))
    assert read_map(data).map.size == approx((15, 25 / 3))


@pytest.mark.parametrize("kind", range(10))
def test_what_each_type_of_door_stops(tmp_path, kind):
    write(tmp_path / "d.json", watabou(*ROOMS, doors=[(-1, 0, -1, 0, kind)]))
    game = open_match(write(tmp_path / "s.toml", ACROSS))
    assert (queries.sight(game, "A", "B")["cover"] == "full") == (kind in (1, 5, 6, 7))
    assert len(game.scenario.map.walls) == 1 + (kind in (1, 4, 5, 6, 7))


@pytest.mark.parametrize("row", [2, 1])
def test_a_rotunda_is_round_and_open_to_its_door(row):
    found = floor(read_map(watabou((0, 0, 5, 5, True), doors=[(5, row, 1, 0, 0)]), 1.0))
    assert found.area == approx(math.pi * 2.5**2 + 1, rel=0.06)
    assert found.buffer(1e-6).covers(shapely.box(3.5, row + 1, 7, row + 2))


def test_what_cannot_be_played_is_named():
    doors = [(-1, 0, 1, 0, 6), (3, 0, 1, 0, 8)]
    found = read_map(watabou(*ROOMS, doors=doors, water=line((0, 0)), notes=[{}, {}]), 1.0)
    assert [wall.middle for wall in found.map.walls if wall.secret] == [(4.5, 2.5)]
    for words in ("1 stairway", "water on 1 square", "2 notes"):
        assert words in " ".join(found.warnings)


def test_a_column_stands_where_grid_lines_cross():
    column = read_map(watabou(*ROOMS, columns=line((1, 0))), 1.0).map.walls[-1]
    assert (column.kind, shapely.Polygon(column.points).centroid.coords[0]) == (
        "solid",
        approx((6, 2)),
    )


def test_the_picture_tells_rock_from_floor_and_water():
    image = QImage.fromData(read_map(watabou(*ROOMS, water=line((0, 0))), 1.0).picture)
    step = image.width() / 9
    rock, dry, wet = (image.pixelColor(int(x * step), int(2.5 * step)) for x in (4.5, 3.5, 5.5))
    assert rock.lightness() < 100 < dry.lightness() and wet.blue() > wet.red()


@needs_real_maps
@pytest.mark.parametrize(("name", "area", "doors"), [("house", 61, 5), ("tomb", 231, 6)])
def test_real_dungeons(name, area, doors):
    found = read_map((REAL_MAPS / f"watabou-{name}.json").read_bytes(), 1.0)
    assert floor(found).area == area
    assert sum(wall.kind == "door" for wall in found.map.walls) == doors
