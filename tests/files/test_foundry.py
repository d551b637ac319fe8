"""Foundry VTT scenes. A square is 100 pixels and one yard, unless a test says otherwise."""

from dataclasses import replace

import pytest
from pytest import approx

from tabletop.board import editing
from tabletop.files.maps.reading import read_map
from tabletop.files.opening import open_match
from tabletop.files.scenarios.writing import write_scenario
from tabletop.geometry.lamps import Lamp
from tests.files.samples import complaint, foundry, png, write

WALL = {"c": [400, 300, 700, 300]}


def ends(found):
    (wall,) = found.map.walls
    return [*wall.points[0], *wall.points[1]]


@pytest.mark.parametrize("version", [9, 12, 14])
def test_a_scene_has_its_scale_walls_and_picture(tmp_path, version):
    data = foundry(WALL, version=version, picture="worlds/a/Old%20Inn.png", units="ft", distance=6)
    path = write(tmp_path / "fvtt-Scene-inn.json", data)
    assert "“Old Inn.png” beside" in open_match(path).scenario.warnings[0]
    write(tmp_path / "Old Inn.png", png(50, 30))
    for source in path, write(tmp_path / "s.toml", f'[map]\nfile = "{path.name}"'):
        found = open_match(source).scenario
        assert (found.map.size, found.picture, found.warnings) == ((20, 12), png(50, 30), ())
        assert ends(found) == approx([2, 2, 8, 2])


@pytest.mark.parametrize(
    ("units", "distance", "square", "notes"),
    [("ft.", 5, 5 / 3, 0), ("M", 1.5, 1.6404, 0), ("sq", 1, 5 / 3, 1)],
)
def test_the_grid_gives_the_scale(units, distance, square, notes):
    found = read_map(foundry(units=units, distance=distance))
    assert (found.map.square, len(found.warnings)) == (approx(square, abs=1e-4), notes)


@pytest.mark.parametrize(
    ("more", "start"),
    [
        ({"padding": 0}, [4, 3]),
        ({"padding": None}, [1, 1]),
        ({"background": {"offsetX": 20, "offsetY": -10}}, [1.2, 0.9]),
        ({"version": 9, "shiftX": 20, "shiftY": -10}, [1.2, 0.9]),
        # Three columns of hexes, 86.6 pixels apart, and an odd number adds half a hex above.
        ({"grid": {"type": 4, "size": 100, "distance": 1, "units": "yd"}}, [1.402, 0.5]),
    ],
)
def test_padding_and_shift_are_taken_off(more, start):
    assert ends(read_map(foundry(WALL, **more)))[:2] == approx(start, abs=1e-3)


@pytest.mark.parametrize(
    ("fields", "expected", "note"),
    [
        ({"move": 20, "sight": 0}, ("wall", "movement", False), ""),
        ({"move": 0, "sense": 1}, ("wall", "sight", False), ""),
        ({"sight": 30}, ("window", "both", False), "1 proximity wall"),
        ({"sight": 10}, ("wall", "both", False), "1 terrain wall"),
        ({"move": 1, "sense": 2}, ("wall", "both", False), "1 terrain wall"),
        ({"dir": 2}, ("wall", "both", False), "1 one-way wall"),
        ({"door": 1, "ds": 1}, ("door", "both", True), ""),
        ({"door": 0, "ds": 1}, ("wall", "both", False), ""),
        ({"door": 1, "ds": 2}, ("door", "both", False), ""),
        ({"door": 2}, ("door", "both", False), ""),
    ],
)
def test_each_kind_of_wall(fields, expected, note):
    found = read_map(foundry(WALL | fields))
    assert [(wall.kind, wall.blocks, wall.open) for wall in found.map.walls] == [expected]
    assert [note in each for each in found.warnings] == [True] * bool(note)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({"wall-height": {"top": 3, "bottom": None}}, [(0, 1)]),
        ({"wall-height": {"top": None, "bottom": 9}}, [(3, None)]),
        ({"wallHeight": {"wallHeightTop": "6", "wallHeightBottom": -10}}, [(0, 2)]),
        ({"wall-height": {"top": -1, "bottom": -10}}, []),
    ],
)
def test_heights_are_in_the_units_of_the_grid(flags, expected):
    found = read_map(foundry(WALL | {"flags": flags}, units="ft", distance=5))
    assert [(wall.bottom, wall.height) for wall in found.map.walls] == expected
    assert bool(found.warnings) == (not expected)


def test_only_the_initial_level_is_read():
    walls = WALL | {"levels": ["loft"]}, {"c": [400, 500, 700, 500], "levels": ["cellar"]}
    levels = [{"_id": "cellar"}, {"_id": "loft"}]
    found = read_map(foundry(*walls, version=14, levels=levels, initialLevel="loft", tokens=[{}]))
    assert ends(found) == approx([1, 1, 4, 1])
    assert found.warnings == ("Left out 1 other level, 1 other level’s wall and 1 token.",)


def test_lights_locks_and_secrets_are_in_the_result():
    lights = [
        {"x": 500, "y": 500, "config": {"bright": 3, "dim": 6}},
        {"x": 300, "y": 200, "dim": 8},
    ]
    found = read_map(foundry(WALL | {"door": 2, "ds": 2}, lights=lights))
    assert found.lights == (Lamp((2, 3), 3), Lamp((0, 0), 4))
    assert [(w.middle, w.locked, w.secret) for w in found.map.walls] == [((2.5, 1), True, True)]


@pytest.mark.parametrize("factor", [1, 0.5, 3])
def test_a_scene_keeps_its_scale_when_saved_from_the_editor(tmp_path, factor):
    path = write(tmp_path / "inn.json", foundry(WALL, units="ft", distance=10))
    scenario = editing.rescaled(open_match(path).scenario, factor)
    write_scenario(scenario, tmp_path / "s.toml")
    again = open_match(tmp_path / "s.toml").scenario
    assert replace(again.map, walls=()) == replace(scenario.map, walls=())
    assert ends(again) == approx(ends(scenario))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (foundry(width=None), "width is missing"),
        (foundry({"c": [1, 2]}), "four numbers"),
        (foundry(grid={"size": 0}), "the grid’s size"),
    ],
    ids=["width", "wall", "grid"],
)
def test_a_broken_scene_is_explained(tmp_path, content, words):
    assert words in complaint(write(tmp_path / "inn.json", content))
