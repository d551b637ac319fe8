"""Universal VTT maps, as Dungeondraft, Dungeon Alchemist and others export them."""

import base64
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import shapely

from tabletop import progress
from tabletop.errors import BadInput
from tabletop.files.disk import about
from tabletop.files.maps.imports import (
    READING,
    WELD,
    Import,
    as_list,
    as_number,
    as_point,
    check_limits,
    count,
    left_out,
    mended,
    picture_beside,
)
from tabletop.files.maps.pictures import pixels
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.plane import Point, without_repeats
from tabletop.geometry.walls import Wall, WallKind, lines_of


def read_uvtt(
    document: dict[str, Any], square: float, object_height: float | None, folder: Path | None
) -> Import:
    """The map in a parsed file, whose walls are taken out of it to save memory. Raises BadInput."""
    resolution = _field(document, "resolution")
    with about("resolution"):
        squares = as_point(_field(resolution, "map_size"), "map_size")
        origin = as_point(resolution.get("map_origin") or {"x": 0, "y": 0}, "map_origin")
        if min(squares) <= 0:
            raise BadInput("map_size must be more than 0 squares each way. Export the map again.")
    size = squares[0] * square, squares[1] * square

    def placed(point: Any, key: str) -> Point:
        x, y = as_point(point, key)
        return (x - origin[0]) * square, (y - origin[1]) * square

    def lines(key: str, rows: list[Any]) -> list[tuple[Point, ...]]:
        found = [
            without_repeats([placed(point, key) for point in as_list(row, key)])
            for row in progress.each(READING, rows)
        ]
        rows.clear()
        return found

    plain, objects, portals = (
        as_list(document.get(key) or [], key)
        for key in ("line_of_sight", "objects_line_of_sight", "portals")
    )
    segments = sum(max(0, len(as_list(row, "a wall")) - 1) for row in plain + objects)
    check_limits(size, segments + len(portals))
    walls = [Wall(points) for points in lines("line_of_sight", plain)]
    with about("portals"):
        bounds = [_field(portal, "bounds") for portal in portals]
    for portal, points in zip(portals, lines("portals", bounds), strict=True):
        kind: WallKind = "window" if str(portal.get("closed")).lower() in ("false", "0") else "door"
        walls.append(Wall(points, kind))
    walls += _objects(lines("objects_line_of_sight", objects), walls, square, object_height)
    lights, lamps = [], count(document.get("lights"))
    for light in document["lights"] if lamps else []:
        with suppress(BadInput):
            reach = as_number(_field(light, "range"), "range", least=0.001)
            lights.append(Lamp(placed(_field(light, "position"), "lights"), reach / 2 * square))
    battlemap, repairs = mended(walls, size, square)
    picture, missing = _picture(document.get("image") or "", folder)
    unusable = left_out([(lamps - len(lights), "unusable light")])
    return Import(battlemap, picture, missing + repairs + unusable, tuple(lights))


def _field(table: Any, key: str) -> Any:
    if not isinstance(table, dict) or table.get(key) is None:
        raise BadInput(f"the field “{key}” is missing. Export the map again as Universal VTT.")
    return table[key]


def _objects(
    outlines: list[tuple[Point, ...]], walls: list[Wall], square: float, height: float | None
) -> list[Wall]:
    """The walls that a file's object outlines stand for.

    A closed outline is a solid, unless it is a room: some exporters put every wall here.
    """

    def index(lines: Iterable[tuple[Point, ...]]) -> shapely.STRtree:
        return shapely.STRtree(lines_of(line for line in lines if len(line) > 1))

    if not outlines:
        return []
    doors = index(wall.points for wall in walls if wall.kind != "wall")
    inside = index([*outlines, *(wall.points for wall in walls)])
    objects = []
    for points in progress.each(READING, outlines):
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


def _picture(image: Any, folder: Path | None) -> tuple[bytes, tuple[str, ...]]:
    """The picture that the file holds or names, or else a note of why there is none."""
    # Base64 has no dots.
    if isinstance(image, str) and len(image) < 1000 and re.search(r"\.\w", image):
        return picture_beside(image, folder)
    with about("image"):
        try:
            picture = base64.b64decode(image.rpartition("base64,")[2].strip() + "==")
        except (AttributeError, ValueError):
            raise BadInput("the picture is damaged. Export the map again.") from None
        if picture:
            pixels(picture)
    return picture, ()
