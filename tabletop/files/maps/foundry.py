"""Scenes exported from Foundry VTT, of any version up to 14."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tabletop import progress
from tabletop.errors import BadInput
from tabletop.files.maps.imports import (
    FIVE_FEET,
    READING,
    Import,
    as_list,
    as_number,
    as_table,
    check_limits,
    count,
    left_out,
    mended,
    notes,
    picture_beside,
)
from tabletop.files.maps.pictures import pixels
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Blocks, Wall, WallKind

PER_YARD = {
    **dict.fromkeys(["ft", "feet", "foot", "'", "pi", "pies", "pieds", "fuß"], 3.0),
    **dict.fromkeys(["yd", "yds", "yard", "yards"], 1.0),
    **dict.fromkeys(["m", "meter", "meters", "metre", "metres"], 0.9144),
    **dict.fromkeys(["km"], 0.0009144),
    **dict.fromkeys(["mi", "mile", "miles"], 1 / 1760),
}
LIMITED, BY_DISTANCE = (2, 10), (30, 40)
"""Values of a wall's `sight`. Before version 9 it was `sense`, with 1 to block and 2 limited."""
SECRET, OPEN, LOCKED = 2, 1, 2
HEX_ROWS, HEX_COLUMNS = (2, 3), (4, 5)
HIGHEST = 1000
"""Yards. A wall that is higher has no top."""
UNREAD = ("token", "tile", "drawing", "note", "sound", "region", "template")
CHANGES = {
    "one-way": "Made {} block both ways.",
    "terrain": "Made {} block sight outright, and not only behind a second one.",
    "proximity": "Read {} as if the distance did not matter: as a window, if it bars the way.",
    "harmless": "Left out {}, blocking neither sight nor movement.",
    "buried": "Left out {}, with no height above the ground.",
}


@dataclass(frozen=True)
class Scale:
    """How a scene's pixels and its grid's units become yards."""

    origin: Point
    """The top left corner of the picture, in the pixels of the padded canvas."""
    pixel: float
    units_per_yard: float
    floor: float
    """The elevation of the level that is read, in the grid's units."""

    def point(self, x: Any, y: Any, what: str) -> Point:
        left, top = self.origin
        return (as_number(x, what) - left) * self.pixel, (as_number(y, what) - top) * self.pixel

    def height(self, value: Any, unbounded: float) -> float:
        if value in (None, "", "Infinity", "-Infinity", math.inf, -math.inf):
            return unbounded
        return (
            as_number(value, "a wall’s height", -1e300, 1e300) - self.floor
        ) / self.units_per_yard


def read_foundry(scene: dict[str, Any], square: float | None, folder: Path | None) -> Import:
    """The map in a parsed scene. `square` overrides its own scale. Raises BadInput."""
    rows = as_list(scene["walls"], "walls")
    check_limits((0, 0), len(rows))
    grid, level = _grid(scene), _level(scene)
    source = as_table((level or scene).get("background")).get("src") or scene.get("img")
    picture, warnings = picture_beside(str(source), folder) if source else (b"", ())
    if picture and not (scene.get("width") or scene.get("height")):
        scene["width"], scene["height"] = pixels(picture)
    width, height = (as_number(scene.get(key), key, least=1) for key in ("width", "height"))
    side = as_number(grid.get("size", 100), "the grid’s size", least=1)
    distance = as_number(grid.get("distance") or 5, "the grid’s distance", least=0.001)
    per_yard = PER_YARD.get(str(grid.get("units")).strip().lower().rstrip("."))
    if per_yard is None and square is None:
        warnings += ("The grid’s unit is no known length, so a square is taken as 5 feet.",)
    square = square or (distance / per_yard if per_yard else FIVE_FEET)
    floor = as_number(as_table(level.get("elevation")).get("bottom") or 0, "the level’s elevation")
    origin = _origin(scene, grid.get("type"), side, (width, height))
    scale = Scale(origin, square / side, per_yard or distance / square, floor)
    size = width / side * square, height / side * square
    check_limits(size, 0)

    here = [row for row in map(as_table, rows) if _is_on(level, row)]
    walls, changes = _walls(here, scale)
    others = [
        (count(scene.get("levels")) - 1 if level else 0, "other level"),
        (len(rows) - len(here), "other level’s wall"),
        *((count(scene.get(f"{noun}s")), noun) for noun in UNREAD),
        (
            int(bool(scene.get("foreground") or as_table(level.get("foreground")).get("src"))),
            "overlay",
        ),
    ]
    # The parsed walls are by far the largest thing in memory.
    rows.clear()
    here.clear()
    lights = _lights(scene, level, scale, square / distance)
    others.append((count(scene.get("lights")) - len(lights), "unused light"))
    battlemap, repairs = mended(walls, size, square)
    battlemap = replace(
        battlemap, grid_origin=(-origin[0] % side * scale.pixel, -origin[1] % side * scale.pixel)
    )
    warnings += changes + _picture_notes(scene, grid, level) + left_out(others) + repairs
    return Import(battlemap, picture, warnings, lights)


def _grid(scene: dict[str, Any]) -> dict[str, Any]:
    """The grid as version 10 and later write it."""
    if isinstance(grid := scene.get("grid", 100), dict):
        return grid
    old = {key: scene.get(f"grid{key.title()}") for key in ("type", "distance", "units")}
    return {"size": grid, **old}


def _level(scene: dict[str, Any]) -> dict[str, Any]:
    """The level on which the scene opens. Empty before version 14."""
    levels = [as_table(each) for each in as_list(scene.get("levels") or [], "levels")]
    initial = [each for each in levels if each.get("_id") == scene.get("initialLevel")]
    return (initial or levels or [{}])[0]


def _is_on(level: dict[str, Any], thing: dict[str, Any]) -> bool:
    """Whether a wall or a light is on a level. One that names none is on all."""
    return not (level and count(thing.get("levels"))) or level.get("_id") in thing["levels"]


def _has_old_hexes(scene: dict[str, Any], kind: Any) -> bool:
    is_old = not isinstance(scene.get("grid"), dict)
    is_flagged = as_table(as_table(scene.get("flags")).get("core")).get("legacyHex")
    return kind in HEX_ROWS + HEX_COLUMNS and bool(is_old or is_flagged)


def _origin(scene: dict[str, Any], kind: Any, side: float, size: Point) -> Point:
    """Where the picture starts: after a padding of whole grid spaces, less the scene's shift."""
    padding = scene.get("padding")
    padding = 0.25 if padding is None else as_number(padding, "padding", least=0)
    steps, across = [side, side], None
    if kind in HEX_ROWS + HEX_COLUMNS and not _has_old_hexes(scene, kind):
        across = 0 if kind in HEX_COLUMNS else 1
        steps[across] = 0.75 * (2 * side / math.sqrt(3))
    # Foundry multiplies by the reciprocal, which can round up to one more space than dividing.
    spaces = [math.ceil(padding * size[i] * (1 / steps[i])) for i in (0, 1)]
    corner = [spaces[i] * steps[i] for i in (0, 1)]
    if across is not None and spaces[across] % 2:
        corner[1 - across] += side / 2
    background = as_table(scene.get("background"))
    x, y = (
        as_number(scene.get(f"shift{axis}") or background.get(f"offset{axis}") or 0, "the shift")
        for axis in "XY"
    )
    return corner[0] - x, corner[1] - y


def _walls(rows: list[dict[str, Any]], scale: Scale) -> tuple[list[Wall], tuple[str, ...]]:
    """The walls, and notes of what had to change."""
    walls, changed = [], Counter[str]()
    for row in progress.each(READING, rows):
        if count(c := row.get("c")) != 4 or c is None:
            raise BadInput("a wall’s “c” should be four numbers. Export the scene again.")
        ends = scale.point(c[0], c[1], "a wall’s end"), scale.point(c[2], c[3], "a wall’s end")
        move, sight = _code(row, "move", 20), _code(row, "sight", _code(row, "sense", 20))
        door, state = _code(row, "door", 0), _code(row, "ds", 0)
        bottom, top = _heights(as_table(row.get("flags")), scale)
        changed["proximity"] += sight in BY_DISTANCE
        if not move and (not sight or sight in BY_DISTANCE):
            changed["harmless"] += 1
        elif bottom >= min(top, HIGHEST):
            changed["buried"] += 1
        else:
            changed["one-way"] += bool(_code(row, "dir", 0))
            changed["terrain"] += sight in LIMITED
            kind: WallKind = "door" if door else "window" if sight in BY_DISTANCE else "wall"
            blocks: Blocks = "both" if move and sight else "movement" if move else "sight"
            height = top if top <= HIGHEST else None
            wall = Wall(ends, kind, height, bottom, bool(door) and state == OPEN, blocks)
            walls.append(
                replace(wall, locked=bool(door) and state == LOCKED, secret=door == SECRET)
            )
    said = notes(*((text, changed[name], f"{name} wall") for name, text in CHANGES.items()))
    return walls, said


def _code(row: dict[str, Any], key: str, default: float) -> float:
    return default if (value := row.get(key)) is None else as_number(value, key)


def _heights(flags: dict[str, Any], scale: Scale) -> tuple[float, float]:
    """A wall's bottom and top in yards, as the Wall Height module writes them."""
    new, old = as_table(flags.get("wall-height")), as_table(flags.get("wallHeight"))
    bottom = scale.height(new.get("bottom", old.get("wallHeightBottom")), 0.0)
    return max(0.0, bottom), scale.height(new.get("top", old.get("wallHeightTop")), math.inf)


def _lights(
    scene: dict[str, Any], level: dict[str, Any], scale: Scale, unit: float
) -> tuple[Lamp, ...]:
    """The lights that shine on a level. `unit` is the yards to one of the grid's units."""
    lights = []
    for row in map(as_table, scene["lights"] if count(scene.get("lights")) else []):
        config = as_table(row.get("config")) or row
        with suppress(BadInput):
            radius = _code(config, "bright", 0) or _code(config, "dim", 0) / 2
            is_off = row.get("hidden") or config.get("negative")
            if radius > 0 and not is_off and _is_on(level, row):
                lights.append(Lamp(scale.point(row.get("x"), row.get("y"), "x"), radius * unit))
    return tuple(lights)


def _picture_notes(
    scene: dict[str, Any], grid: dict[str, Any], level: dict[str, Any]
) -> tuple[str, ...]:
    """Notes of what may put the walls out of line with the picture, or with its grid."""
    texture = as_table(level.get("textures") or scene.get("background"))
    plain = {"scaleX": 1, "scaleY": 1, "rotation": 0} | (
        {"offsetX": 0, "offsetY": 0} if level else {}
    )
    found = []
    if any(texture.get(key) not in (None, value) for key, value in plain.items()):
        found.append("Foundry moved, scaled or turned the picture, so the walls may not fit it.")
    if grid.get("type") in HEX_ROWS + HEX_COLUMNS:
        found.append("Left out the scene’s hexes. Check the scale, and that the walls fit.")
    return tuple(found)
