"""Maps made elsewhere. A square is one yard here, unless a test says otherwise."""

import json
import math
from itertools import pairwise

import pytest
import shapely
from pytest import approx

from tabletop import progress
from tabletop.board.commands import change_wall
from tabletop.files.maps.pictures import pixels
from tabletop.files.maps.reading import read_map
from tabletop.files.opening import open_match
from tabletop.geometry.lamps import Lamp
from tabletop.session import queries
from tests.files.samples import complaint, line, picture, png, portal, uvtt, write
from tests.support import CASES, REAL_MAPS, needs_real_maps

WALL = [(1, 1), (2, 1)]


def walls(data):
    return read_map(data, 1.0).map.walls


def test_a_cropped_export_shifts_everything_alike():
    box = line((5, 5), (6, 5), (6, 6), (5, 6), (5, 5))
    door = portal((4, 2), (5, 2))
    data = uvtt([(3, 2), (4, 2)], origin=(2, 1), portals=[door], objects_line_of_sight=[box])
    wall, door, solid = walls(data)
    assert wall.points == ((1, 1), (2, 1))
    assert door.points == ((2, 1), (3, 1))
    assert set(solid.points) == {(3, 4), (4, 4), (4, 5), (3, 5)}


def test_a_square_is_five_feet_unless_the_scenario_says(tmp_path):
    path = write(tmp_path / "inn.dd2vtt", uvtt(WALL, size=(12, 6)))
    assert open_match(path).scenario.map.size == approx((20, 10))
    scenario = write(tmp_path / "s.toml", '[map]\nfile = "inn.dd2vtt"\nsquare = 2')
    assert open_match(scenario).scenario.map.size == (24, 12)


@pytest.mark.parametrize("version", [0.2, 1.0, 1, "1.0", None])
def test_a_map_is_judged_by_its_fields_and_not_its_version(version):
    assert [wall.points for wall in walls(uvtt(WALL, format=version))] == [tuple(WALL)]


@pytest.mark.parametrize(
    "key", ["portals", "lights", "environment", "objects_line_of_sight", "image"]
)
def test_a_map_loads_without_the_keys_that_it_can_spare(key):
    assert len(walls(uvtt(WALL, **{key: None}))) == 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (uvtt(resolution=None), "“resolution” is missing"),
        (uvtt(resolution={"pixels_per_grid": 70}), "“map_size” is missing"),
        (uvtt(size=(0, 5)), "map_size must be more than 0"),
        (uvtt([(1, 1), ("left", 2)]), "line_of_sight has a point"),
        (uvtt([(1, 1), (float("nan"), 2)]), "line_of_sight has a point"),
        (uvtt(line_of_sight={"x": 1}), "should be a list"),
        (uvtt(portals=[{"closed": True}]), "“bounds” is missing"),
        (uvtt(picture=b"GIF89a" + bytes(30)), "PNG, JPEG or WebP"),
        (uvtt(image=7), "picture is damaged"),
        (uvtt(WALL)[:90], "not a whole Universal VTT file"),
        (b"<html>Not found</html>", "it is a web page"),
        (b"Not found", "line 1, column 1"),
        (b"[]", "no kind of map"),
        (b"", "the file is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_map_is_explained(tmp_path, content, words):
    assert words in complaint(write(tmp_path / "inn.dd2vtt", content))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_map_may_be_in_any_encoding_and_under_any_name(tmp_path, encoding):
    text = json.dumps(json.loads(uvtt(WALL)), indent=2).replace("\n", "\r\n")
    assert (
        len(open_match(write(tmp_path / "inn.txt", text.encode(encoding))).scenario.map.walls) == 1
    )


def test_an_outline_that_stops_just_short_is_a_solid_whose_height_can_be_changed(tmp_path):
    outline = line((2, 2), (3, 2), (3, 3), (2, 3), (2, 2.004))
    path = write(tmp_path / "inn.uvtt", uvtt(line_of_sight=None, objects_line_of_sight=[outline]))
    game = open_match(path)
    game.do(lambda referee: change_wall(referee, 0, height=0.6))
    assert [(wall.kind, wall.height) for wall in game.state.terrain.walls] == [("solid", 0.6)]
    scenario = write(tmp_path / "s.toml", '[map]\nfile = "inn.uvtt"\nobject_height = "half"')
    assert open_match(scenario).scenario.map.walls[0].height == 1.2


def test_a_room_listed_among_the_objects_stays_hollow():
    room = line((1, 1), (8, 1), (8, 8), (1, 8), (1, 1))
    found = walls(uvtt(objects_line_of_sight=[room], portals=[portal((3, 1), (4, 1))]))
    assert sorted(wall.kind for wall in found) == ["door", "wall", "wall"]


@pytest.mark.parametrize(
    ("closed", "kind"),
    [(True, "door"), (None, "door"), (False, "window"), ("false", "window"), (0, "window")],
)
def test_a_portal_is_a_shut_door_or_a_window(closed, kind):
    more = {} if closed is None else {"closed": closed}
    (wall,) = walls(uvtt(portals=[portal(*WALL, **more)]))
    assert (wall.kind, wall.open) == (kind, False)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_picture_is_known_by_its_bytes(tmp_path, kind):
    data = picture(kind, 300, 150)
    bare = open_match(write(tmp_path / "wrongly named.toml", data)).scenario
    assert (bare.picture, bare.map.walls) == (data, ())
    assert bare.map.size[0] == approx(2 * bare.map.size[1])
    assert "no scale" in bare.warnings[0]
    assert read_map(uvtt(picture=data)).picture == data


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_picture_cut_off_in_its_header_is_explained(tmp_path, kind):
    assert "damaged" in complaint(write(tmp_path / "inn.png", picture(kind, 30, 20)[:18]))


def test_a_scenario_gives_a_bare_picture_its_size(tmp_path):
    write(tmp_path / "inn.png", png(300, 200))
    path = write(tmp_path / "s.toml", '[map]\nfile = "inn.png"\nsize = [45, 30]')
    scenario = open_match(path).scenario
    assert (scenario.map.size, scenario.warnings) == ((45, 30), ())


def test_a_shrunk_picture_does_not_move_the_far_corner():
    found = read_map(uvtt([(58, 59), (59, 59)], size=(59, 59), picture=png(4096, 4096)), 1.0).map
    assert found.walls[0].points[-1] == found.size == (59, 59)


def test_a_big_picture_loads():
    assert pixels(read_map(uvtt(picture=png(8200, 8200))).picture) == (8200, 8200)


def test_repeated_points_make_one_segment():
    assert [wall.points for wall in walls(uvtt([(1, 1), (1, 1), (2, 1)]))] == [((1, 1), (2, 1))]


def test_walls_of_no_length_or_off_the_map_are_left_out_with_a_warning():
    found = read_map(uvtt(WALL, [(3, 3), (3, 3)], [(40, 1), (41, 1)]))
    assert len(found.map.walls) == 1
    assert ["no length" in found.warnings[0], "outside" in found.warnings[1]] == [True, True]


@pytest.mark.parametrize(("gap", "sealed"), [(0, True), (0.004, True), (0.1, False)])
def test_near_misses_are_welded_and_slits_are_kept(tmp_path, gap, sealed):
    data = uvtt([(8, 0), (8, 5 - gap / 2)], [(8, 5 + gap / 2), (8, 10)])
    one, other = (shapely.LineString(wall.points) for wall in walls(data))
    assert one.distance(other) == approx(0 if sealed else gap)
    write(tmp_path / "inn.uvtt", data)
    text = """map = { file = "inn.uvtt", square = 1 }
        figure = [{ name = "A", side = "1", at = [1, 5] }, { name = "B", side = "2", at = [9, 5] }]
    """
    sight = queries.sight(open_match(write(tmp_path / "s.toml", text)), "A", "B")
    assert (sight["cover"] == "full", sight["hidden"] == approx(1)) == (sealed, sealed)


def test_both_halves_of_a_bow_tie_are_kept():
    found = walls(uvtt(objects_line_of_sight=[line((0, 0), (2, 2), (2, 0), (0, 2), (0, 0))]))
    assert [(w.kind, shapely.Polygon(w.points).area) for w in found] == [("solid", 1)] * 2


def test_a_picture_that_is_only_named_is_taken_from_beside_the_map(tmp_path):
    path = write(tmp_path / "hall.uvtt", (CASES / "image-path.uvtt").read_bytes())
    alone = open_match(path).scenario
    assert (len(alone.map.walls), alone.picture) == (1, b"")
    assert "“hall.jpg” beside the map" in alone.warnings[0]
    write(tmp_path / "hall.jpg", b"GIF89a")
    assert "not a PNG" in open_match(path).scenario.warnings[0]
    write(tmp_path / "hall.jpg", png(4, 4))
    together = open_match(path).scenario
    assert (together.picture, together.warnings) == (png(4, 4), ())


def test_a_map_cannot_take_a_picture_from_outside_its_folder(tmp_path):
    private = write(tmp_path / "private.png", png(4, 4))
    (tmp_path / "maps").mkdir()
    for name in (str(private), "../private.png", "%2E%2E/private.png"):
        assert not read_map(uvtt(image=name), folder=tmp_path / "maps").picture


def test_lights_are_read_and_a_bad_one_costs_only_a_note():
    lights = [{"position": {"x": 3, "y": 4}, "range": 6}, {"range": "far"}]
    found = read_map(uvtt(origin=(1, 1), lights=lights), 2.0)
    assert found.map.lamps == (Lamp((4, 6), 6),)
    assert found.warnings == ("Left out 1 unusable light.",)


@pytest.mark.parametrize("form", ["polyline", "segments", "object"])
@pytest.mark.parametrize("radius", [0.3, 4])
def test_a_fine_curve_is_simplified_by_a_hundredth_of_a_yard_at_most(form, radius):
    turns = [n % 1000 * math.tau / 1000 for n in range(1001)]
    ring = [(5 + radius * math.cos(turn), 5 + radius * math.sin(turn)) for turn in turns]
    data = {
        "polyline": uvtt(ring),
        "segments": uvtt(*sorted(pairwise(ring))),
        "object": uvtt(objects_line_of_sight=[line(*ring)]),
    }
    (wall,) = walls(data[form])
    assert len(wall.points) < 100 and wall.points[0] == wall.points[-1]
    assert shapely.LineString(wall.points).hausdorff_distance(shapely.LineString(ring)) <= 0.01


def test_a_wall_that_met_a_curve_still_meets_it():
    arc = [(1 + n / 100, 5 - 0.009 * math.sin(n * math.pi / 400)) for n in range(401)]
    curve, spur = (shapely.LineString(w.points) for w in walls(uvtt(arc, [(3, 1), arc[200]])))
    assert len(curve.coords) < 5 and curve.distance(spur) < 1e-9


def test_each_stage_of_an_import_can_be_cancelled():
    data = uvtt(*([(n / 200, 1), (n / 200, 2)] for n in range(1200)), portals=[portal(*WALL)])
    stages = []
    with progress.watched_by(lambda doing, share: share and stages.append(doing)):
        read_map(data)
    assert {"Reading the walls", "Simplifying curves", "Joining walls"} <= set(stages)

    def cancel(doing, share):
        if share:
            raise progress.Cancelled

    with progress.watched_by(cancel), pytest.raises(progress.Cancelled):
        read_map(data)


@needs_real_maps
class TestRealMaps:
    def read(self, name):
        return read_map((REAL_MAPS / f"{name}.dd2vtt").read_bytes(), 1.0)

    def count(self, found, kind):
        return sum(wall.kind == kind for wall in found.map.walls)

    def test_the_tomb(self):
        found = self.read("dd-tomb-webp")
        assert (found.map.size, pixels(found.picture)) == ((48, 27), (6144, 3456))
        segments = [each for w in found.map.walls if w.kind != "door" for each in w.segments()]
        assert len(segments) == 168
        assert self.count(found, "door") == 5
        assert "nearly met" in " ".join(found.warnings)

    def test_the_cropped_tower(self):
        found = self.read("dd-red-tower-cropped")
        segments = [segment for wall in found.map.walls for segment in wall.segments()]
        assert found.map.size == (10, 12)
        assert all(a != b for a, b in segments)
        assert "outside the map" in " ".join(found.warnings)
        frame = shapely.box(0, 0, 10, 12)
        assert sum(frame.covers(shapely.LineString(each)) for each in segments) >= 80

    def test_a_picture_only(self):
        found = self.read("dd-no-walls-webp")
        assert (found.map.size, found.map.walls, found.picture[8:12]) == ((8, 8), (), b"WEBP")

    def test_the_cropped_sample(self):
        found = self.read("dd-sample-cropped")
        assert found.map.size == (10, 10)
        assert (self.count(found, "solid"), self.count(found, "window")) == (1, 1)

    def test_caves_and_tiny_objects(self):
        found = self.read("dd-objects")
        solids = [shapely.Polygon(w.points) for w in found.map.walls if w.kind == "solid"]
        assert found.map.size == (20, 20)
        assert solids and all(solid.is_valid for solid in solids)

    def test_rooms_without_a_picture(self):
        found = self.read("da-rooms-no-image")
        assert (found.map.size, found.picture) == ((21, 14), b"")
        assert (self.count(found, "door"), self.count(found, "window")) == (6, 13)
