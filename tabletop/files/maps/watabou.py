"""Watabou's one-page dungeons, which list their floors and leave the walls to be worked out."""

import math
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop import progress
from tabletop.errors import BadInput
from tabletop.files.maps.floor_plan import floor_plan
from tabletop.files.maps.imports import (
    MAX_SEGMENTS,
    READING,
    Import,
    as_list,
    as_number,
    as_point,
    as_table,
    check_limits,
    count,
    left_out,
    mended,
    notes,
)
from tabletop.geometry.plane import TOLERANCE, Point
from tabletop.geometry.walls import Blocks, Wall

MARGIN = 1
"""Squares of rock round the dungeon."""
COLUMN = 1 / 6
"""A column's radius, in squares."""
DOORS = {1: "", 4: "portcullis", 5: "double door", 6: "", 7: "steel door"}
"""The name of each type that can be shut. A secret door's name must not give it away."""
PORTCULLIS, SECRET, STAIRS = 4, 6, (3, 8, 9)
ROUND_SEGMENTS = 48
Box = tuple[float, float, float, float]
Doorway = tuple[Point, Point, float]
"""The middle of its square, the way through it, and its type."""


def read_watabou(dungeon: dict[str, Any], square: float, column_height: float | None) -> Import:
    """The map in a parsed dungeon, with a plan of its floor as the picture. Raises BadInput."""
    rects, doors, columns, water = (
        as_list(dungeon.get(key) or [], key) for key in ("rects", "doors", "columns", "water")
    )
    if not rects:
        raise BadInput("the dungeon has no rooms. Export it again.")
    is_round = [bool(as_table(rect).get("rotunda")) for rect in rects]
    sides = sum(ROUND_SEGMENTS if each else 4 for each in is_round)
    check_limits((0, 0), sides + len(doors) + 8 * len(columns))
    boxes, doorways = [_box(rect) for rect in rects], [_doorway(door) for door in doors]
    left, top = (min(box[i] for box in boxes) - MARGIN for i in (0, 1))
    right, bottom = (max(box[i] for box in boxes) + MARGIN for i in (2, 3))
    size = (right - left) * square, (bottom - top) * square
    check_limits(size, 0)

    def placed(x: float, y: float) -> Point:
        return (x - left) * square, (y - top) * square

    def outline(ring: BaseGeometry) -> tuple[Point, ...]:
        return tuple(placed(x, y) for x, y in ring.coords)

    rings = shapely.get_rings(shapely.get_parts(_floor(boxes, is_round, doorways)))
    check_limits(size, int(shapely.get_num_points(rings).sum()) - len(rings))
    walls = [Wall(outline(ring)) for ring in rings]
    pools = [placed(*as_point(cell, "water")) for cell in water]
    picture = floor_plan([wall.points for wall in walls], pools, size, square)
    for column in columns:
        disc = shapely.Point(as_point(column, "columns")).buffer(COLUMN, quad_segs=2)
        walls.append(Wall(outline(disc.exterior), "solid", column_height, name="column"))
    for (x, y), (dx, dy), kind in doorways:
        if kind in DOORS:
            ends = placed(x - dy / 2, y - dx / 2), placed(x + dy / 2, y + dx / 2)
            is_barred, name = kind == PORTCULLIS, DOORS[int(kind)]
            blocks: Blocks = "movement" if is_barred else "both"
            walls.append(Wall(ends, "door", blocks=blocks, name=name, secret=kind == SECRET))
    battlemap, repairs = mended(walls, size, square)
    warnings = notes(
        ("Read {} as level floor.", sum(kind in STAIRS for *_, kind in doorways), "stairway"),
        ("The water on {} is drawn, and hinders nobody.", len(water), "square"),
    )
    warnings += left_out([(count(dungeon.get("notes")), "note")]) + repairs
    return Import(battlemap, picture, warnings)


def _box(rect: Any) -> Box:
    x, y = as_point(rect, "rects")
    width, height = (as_number(rect.get(key), f"a room’s “{key}”", least=1) for key in "wh")
    return x, y, x + width, y + height


def _doorway(door: Any) -> Doorway:
    (x, y), (dx, dy) = as_point(door, "doors"), as_point(as_table(door).get("dir"), "a door’s dir")
    way = (1.0, 0.0) if abs(dx) > abs(dy) else (0.0, 1.0)
    return (x + 0.5, y + 0.5), way, as_number(door.get("type", 1), "a door’s type")


def _floor(boxes: list[Box], is_round: list[bool], doorways: list[Doorway]) -> BaseGeometry:
    """The union of the rooms and passages, in squares."""
    shapes = [shapely.box(*box) for box in boxes]
    rooms = shapely.STRtree(shapes)
    entries = shapely.STRtree([shapely.Point(at) for at, *_ in doorways])
    meetings = 0
    for number in progress.each(READING, range(len(boxes))):
        near = entries.query(shapes[number], "dwithin", 0.6).tolist() if is_round[number] else []
        # Rooms that cross make walls in proportion to the square of their number.
        meetings += len(rooms.query(shapes[number])) + len(near)
        if meetings > 2 * MAX_SEGMENTS:
            raise BadInput("its rooms cross too often, and the limit is 100,000 wall segments.")
        if is_round[number]:
            shapes[number] = _rotunda(boxes[number], [doorways[n] for n in near])
    return shapely.union_all(shapes).simplify(TOLERANCE)


def _rotunda(box: Box, doorways: list[Doorway]) -> Any:
    """A round room, with each doorway's passage carried on to meet the curve."""
    left, top, right, bottom = box
    x, y, radius = (left + right) / 2, (top + bottom) / 2, min(right - left, bottom - top) / 2
    # Wide enough to reach both posts of a door in the middle of a side.
    disc = shapely.Point(x, y).buffer(math.hypot(radius, 0.5), quad_segs=ROUND_SEGMENTS // 4)
    passages = [
        shapely.LineString([at, (x, at[1]) if way[0] else (at[0], y)]).buffer(
            0.5, cap_style="square"
        )
        for at, way, _ in doorways
    ]
    return shapely.union_all([disc, *passages]) & shapely.box(*box)
