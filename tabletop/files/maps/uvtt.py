"""Maps made elsewhere: Universal VTT files, and bare pictures."""

import base64
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import shapely

from tabletop.board.scenario import Battlemap
from tabletop.errors import BadInput
from tabletop.files.disk import about, decode
from tabletop.files.maps.pictures import is_picture, pixels
from tabletop.geometry.openings import fitted
from tabletop.geometry.plane import Point, without_repeats
from tabletop.geometry.walls import Wall, WallKind, repaired, welded
from tabletop.text import counted

FIVE_FEET = 5 / 3
MAX_SEGMENTS = 100_000
MAX_SIDE = 5_000
WELD = 0.02
"""The widest gap between walls that is closed on import, in squares.

Exporters leave gaps of a few thousandths, and a slit drawn on purpose is wider.
"""
PIXELS_PER_SQUARE = 100
"""The scale assumed for a bare picture whose size is not given."""


@dataclass(frozen=True)
class Import:
    """A map as it was read, with its picture and what was repaired or assumed."""

    map: Battlemap
    picture: bytes = b""
    warnings: tuple[str, ...] = ()


def check_limits(size: Point, segments: int) -> None:
    if max(size) > MAX_SIDE:
        raise BadInput(
            f"the map is {size[0]:,g} × {size[1]:,g} yards, and the limit is 5,000 a side. "
            "Make it smaller."
        )
    if segments > MAX_SEGMENTS:
        raise BadInput(f"it has {segments:,} wall segments, and the limit is 100,000. Remove some.")


def read_map(data: bytes, square: float = FIVE_FEET, object_height: float | None = None) -> Import:
    """The map in a Universal VTT file or a bare picture.

    `square` is the side of a grid square in yards. Raises BadInput.
    """
    if is_picture(data):
        width, height = (side / PIXELS_PER_SQUARE * square for side in pixels(data))
        warning = f"The picture has no scale, so {PIXELS_PER_SQUARE} pixels are taken as a square."
        check_limits((width, height), 0)
        return Import(Battlemap((width, height), square=square), data, (warning,))
    document = _parse(data)
    resolution = _field(document, "resolution")
    with about("resolution"):
        squares = _point(_field(resolution, "map_size"), "map_size")
        origin = _point(resolution.get("map_origin") or {"x": 0, "y": 0}, "map_origin")
        if min(squares) <= 0:
            raise BadInput("map_size must be more than 0 squares each way. Export the map again.")
    size = squares[0] * square, squares[1] * square

    def lines(key: str, rows: list[Any]) -> list[tuple[Point, ...]]:
        points = ([_point(point, key) for point in _list(row, key)] for row in rows)
        return [
            without_repeats(((x - origin[0]) * square, (y - origin[1]) * square) for x, y in row)
            for row in points
        ]

    plain, objects, portals = (
        _list(document.get(key) or [], key)
        for key in ("line_of_sight", "objects_line_of_sight", "portals")
    )
    segments = sum(max(0, len(_list(row, "a wall")) - 1) for row in plain + objects)
    check_limits(size, segments + len(portals))
    walls = [Wall(points) for points in lines("line_of_sight", plain)]
    with about("portals"):
        bounds = [_field(portal, "bounds") for portal in portals]
    for portal, points in zip(portals, lines("portals", bounds), strict=True):
        kind: WallKind = "window" if str(portal.get("closed")).lower() in ("false", "0") else "door"
        walls.append(Wall(points, kind))
    walls += _objects(lines("objects_line_of_sight", objects), walls, square, object_height)
    walls, warnings = _mended(walls, size, square)
    return Import(Battlemap(size, tuple(walls), square=square), _picture(document), warnings)


def _parse(data: bytes) -> Any:
    try:
        return json.loads(decode(data))
    except json.JSONDecodeError as fault:
        raise BadInput(
            f"line {fault.lineno}, column {fault.colno}: it is not a whole Universal VTT file "
            f"({fault.msg}). Export it again."
        ) from None
    except (RecursionError, ValueError):
        raise BadInput("it is not a Universal VTT file. Export it again.") from None


def _field(table: Any, key: str) -> Any:
    if not isinstance(table, dict) or table.get(key) is None:
        raise BadInput(f"the field “{key}” is missing. Export the map again as Universal VTT.")
    return table[key]


def _list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise BadInput(f"{what} should be a list. Export the map again as Universal VTT.")
    return value


def _point(value: Any, what: str) -> Point:
    try:
        x, y = float(value["x"]), float(value["y"])
    except (KeyError, TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not (abs(x) < 1e6 and abs(y) < 1e6):
        raise BadInput(
            f"{what} has a point without a usable x and y: {str(value)[:60]}. Export it again."
        )
    return x, y


def _objects(
    outlines: list[tuple[Point, ...]], walls: list[Wall], square: float, height: float | None
) -> list[Wall]:
    """The walls that a file's object outlines stand for.

    A closed outline is a solid, unless it is a room: some exporters put every wall here.
    """

    def index(lines: Iterable[tuple[Point, ...]]) -> shapely.STRtree:
        return shapely.STRtree([shapely.LineString(line) for line in lines if len(line) > 1])

    doors = index(wall.points for wall in walls if wall.kind != "wall")
    inside = index([*outlines, *(wall.points for wall in walls)])
    objects = []
    for points in outlines:
        if len(points) < 4 or math.dist(points[0], points[-1]) > 5 * WELD * square:
            objects.append(Wall(points, height=height))
            continue
        ring = (*points[:-1], points[0])
        shape = shapely.make_valid(shapely.Polygon(ring))
        is_room = shape.area > 9 * square**2 and (
            len(inside.query(shape, "contains_properly")) or len(doors.query(shape, "intersects"))
        )
        objects.append(Wall(ring) if is_room else Wall(ring, "solid", height))
    return objects


def _mended(walls: list[Wall], size: Point, square: float) -> tuple[list[Wall], tuple[str, ...]]:
    whole = [piece for wall in walls for piece in repaired(wall)]
    frame = shapely.box(0, 0, *size).buffer(square / 2, join_style="mitre")
    near = [wall for wall in whole if frame.intersects(shapely.LineString(wall.points))]
    joined, welds = welded(near, WELD * square)
    repairs = [
        ("Left out {} of no length.", sum(len(wall.points) < 2 for wall in walls), "wall"),
        ("Left out {} wholly outside the map.", len(whole) - len(near), "wall"),
        ("Closed {} between walls that nearly met.", welds, "gap"),
    ]
    return list(fitted(joined)), tuple(
        text.format(counted(n, noun)) for text, n, noun in repairs if n
    )


def _picture(document: dict[str, Any]) -> bytes:
    with about("image"):
        try:
            text = (document.get("image") or "").rpartition("base64,")[2].strip()
            picture = base64.b64decode(text + "==")
        except (AttributeError, ValueError):
            raise BadInput("the picture is damaged. Export the map again.") from None
        if picture:
            pixels(picture)
    return picture


def rescaled(imported: Import, size: Point) -> Import:
    """A bare picture, stretched over a size that the scenario gives."""
    return Import(replace(imported.map, size=size), imported.picture)
