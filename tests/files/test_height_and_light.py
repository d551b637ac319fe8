"""Platforms, stairs and lamps in scenarios, imported maps and saves."""

from dataclasses import replace

import pytest

from tabletop.errors import BadInput
from tabletop.files.maps.reading import read_map
from tabletop.files.opening import open_match
from tabletop.files.saves.validation import check_scenario
from tabletop.files.scenarios.writing import write_scenario
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.relief import Stairs
from tests.files.samples import complaint, uvtt, write

NIGHT = """\
title = "Night"

[map]
size = [40, 20]
light = "dark"  # no moon

[[light]]
name = "porch"
at = [12, 8]
radius = 4  # a small one
on = false

# The mill
[[platform]]
name = "roof"
points = [[20, 2], [28, 2], [28, 8], [20, 8]]
height = 3.5

[[platform]]
points = [[2, 12], [12, 12], [12, 14], [2, 14]]
height = "-6 ft"

[[stairs]]
name = "back way"
points = [[24, 9], [24, 7]]
ladder = true

[[figure]]
name = "Rook"
side = "Wardens"
at = [22, 4]
lamp = 3
"""


def opened(path):
    return open_match(str(path), 1).scenario


def test_every_key_is_read(tmp_path):
    scenario = opened(write(tmp_path / "night.toml", NIGHT))
    assert scenario.map.light == "dark" and scenario.figures[0].lamp == 3
    assert scenario.map.lamps == (Lamp((12, 8), 4, "porch", on=False),)
    assert scenario.map.stairs == (Stairs(((24, 9), (24, 7)), True, "back way"),)
    assert [(p.name, p.height) for p in scenario.map.platforms] == [("roof", 3.5), ("", -2)]


def test_saving_changes_only_what_was_edited(tmp_path):
    scenario = opened(path := write(tmp_path / "night.toml", NIGHT))
    lamps = (replace(scenario.map.lamps[0], radius=5.0),)
    write_scenario(
        replace(scenario, map=replace(scenario.map, lamps=lamps, light="dim")), path, path
    )
    assert path.read_text() == NIGHT.replace("radius = 4", "radius = 5").replace('"dark"', '"dim"')


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[24, 7]]", "[24, 12]]", "[[stairs]] 1 (back way): both ends are at height 0"),
        ("[[24, 9]", "[[24, 5]", "[[stairs]] 1 (back way): both ends are at height 3.5"),
        ("[[24, 9]", "[[24, 29]", "(back way): the end at (24.0, 29.0) is off the map"),
        ("[24, 7]]", "[24, 8], [24, 7]]", "(back way): points: it should be a list of 2"),
        ("[28, 8], [20, 8]", "[20, 8], [28, 8]", "[[platform]] 1 (roof): its outline crosses"),
        ("[28, 8], [20, 8]", "[30, 2]", "[[platform]] 1 (roof): its points enclose nothing"),
        ("3.5", "100.5", "(roof): its height is 100.5, and the limit is 100"),
        ("3.5", "-101", "(roof): its height is -101, and the limit is 100"),
        ("3.5", '"tall"', "(roof): height: “tall” is not a length"),
        ("radius = 4", "radius = 0", "[[light]] 1 (porch): radius: it is 0"),
        ("[12, 8]", "[120, 8]", "(porch): (120.0, 8.0) is so far off the map"),
        ('"dark"', '"drak"', "dark"),
    ],
)
def test_bad_input_is_named(tmp_path, old, new, message):
    assert message in complaint(write(tmp_path / "night.toml", NIGHT.replace(old, new)))


@pytest.mark.parametrize(
    "entry",
    [
        "[[light]]\nat = [1, 1]\nradius = 1\n",
        "[[platform]]\npoints = [[0, 0], [1, 0], [1, 1]]\nheight = 1\n",
    ],
)
def test_a_thousand_is_the_limit(tmp_path, entry):
    path = write(tmp_path / "many.toml", "[map]\nsize = [9, 9]\n" + entry * 1001)
    assert "1,001" in complaint(path) and "the limit is 1,000" in complaint(path)


def test_a_save_with_stairs_that_join_nothing_is_refused(tmp_path):
    scenario = opened(write(tmp_path / "night.toml", NIGHT))
    check_scenario(scenario)
    with pytest.raises(BadInput, match="back way: both ends"):
        check_scenario(replace(scenario, map=replace(scenario.map, platforms=())))


def light(x, reach=2):
    return {"position": {"x": x, "y": 1}, "range": reach}


def test_bad_and_excess_imported_lights_cost_only_a_note():
    found = read_map(uvtt(lights=[light(900), light(1, 5000), *[light(1)] * 1002]), 1.0)
    assert found.map.lamps == (Lamp((1, 1), 1),) * 1000 and found.map.light == "lit"
    assert found.warnings == (
        "Left out 2 lights far off the map or too large.",
        "Left out 2 lights of the map’s, as the limit is 1,000.",
    )


@pytest.mark.parametrize(("kept", "written"), [(2, 1), (1, 2), (0, 1)])
def test_imported_lamps_are_written_only_once_they_are_edited(tmp_path, kept, written):
    (tmp_path / "inn.dd2vtt").write_bytes(uvtt(lights=[light(1), light(2)]))
    scenario = opened(path := write(tmp_path / "inn.toml", '[map]\nfile = "inn.dd2vtt"\n'))
    lamps = (*scenario.map.lamps[:kept], Lamp((3, 3), 2))
    write_scenario(replace(scenario, map=replace(scenario.map, lamps=lamps)), path, path)
    assert opened(path).map.lamps == lamps
    assert path.read_text().count("[[light]]") == written
