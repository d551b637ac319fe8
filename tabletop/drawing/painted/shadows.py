"""Shadows. The sun is at the top left, and each is as long as what casts it is high."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath

from tabletop.drawing.frame import Frame
from tabletop.drawing.painted.defaults import material_of
from tabletop.drawing.painted.shapes import polygon, transformed
from tabletop.drawing.painted.walls import door_leaves, thickness
from tabletop.drawing.palette import faded
from tabletop.drawing.relief import meets
from tabletop.geometry.plane import Point, heading
from tabletop.geometry.relief import Edge, Relief
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall

SUN = 0.22, 0.26
"""Where a shadow ends, for each yard of height."""
FULL, HIGHEST = 3.0, 10.0
"""The yards of height that a full wall's shadow shows, and the most that any does."""
DOOR = 2.0
"""Yards up to the top of a door's leaf."""
REACH = HIGHEST * max(SUN) + 1
"""Yards from which a piece out of view may still throw a shadow into it."""
Outline = list[Point]


def paint_shadows(
    painter: QPainter, frame: Frame, terrain: Terrain, walls: Iterable[Wall], edges: Iterable[Edge]
) -> None:
    view = frame.view(REACH * frame.scale)
    outlines = [outline for wall in walls for outline in _of_wall(terrain, wall)]
    for edge in edges:
        if meets(view, (edge.a, edge.b)):
            outlines += terrain.remember(_of_edge, edge)
    # One path, all wound one way, so that two shadows are no darker than one.
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for outline in outlines:
        path.addPolygon(polygon(outline))
    with transformed(painter, frame.transform):
        painter.fillPath(path, faded("#1a130e", 0.36))


def _faces_the_sun(a: Point, b: Point) -> bool:
    """Whether a side does, of an outline that goes round clockwise."""
    return (b[0] - a[0]) * SUN[1] >= (b[1] - a[1]) * SUN[0]


def _swept(a: Point, b: Point, bottom: float, top: float) -> Outline:
    """The shadow of an upright sheet, clockwise."""
    near, far = min(bottom, HIGHEST), min(top, HIGHEST)
    if not _faces_the_sun(a, b):
        a, b = b, a
    corners = (a, near), (b, near), (b, far), (a, far)
    return [(x + SUN[0] * up, y + SUN[1] * up) for (x, y), up in corners]


def _shaded_sides(a: Point, b: Point, half: float) -> list[tuple[Point, Point]]:
    """The two sides of a thick wall that are away from the sun. `half` is half its thickness."""
    (dx, dy), corners = heading(a, b), []
    for (x, y), along, across in (
        (a, -half, -half),
        (b, half, -half),
        (b, half, half),
        (a, -half, half),
    ):
        corners.append((x + dx * along - dy * across, y + dy * along + dx * across))
    return [side for side in pairwise([*corners, corners[0]]) if not _faces_the_sun(*side)]


def _of_wall(terrain: Terrain, wall: Wall) -> Iterator[Outline]:
    material = material_of(wall)
    if material in ("smoke", "railings"):
        return
    top = terrain.solid_top(wall) if wall.kind == "window" else wall.height
    top = wall.bottom + FULL if top is None else top
    sides = list(door_leaves(wall, wall.open) if wall.kind == "door" else wall.segments())
    if wall.kind != "solid":
        half = 0.1 if wall.kind == "door" else thickness(wall) / 2
        sides = [side for a, b in sides for side in _shaded_sides(a, b, half)]
    for a, b in sides:
        yield _swept(a, b, wall.bottom, min(top, wall.bottom + DOOR) if wall.open else top)


def _of_edge(terrain: Terrain, edge: Edge) -> list[Outline]:
    """The shadow on an edge's lower side, if that is the side away from the sun."""
    a, b = edge.a, edge.b
    if _faces_the_sun(a, b):
        return []
    outline = _swept(a, b, 0, edge.high - edge.low)
    return [outline] if edge.low >= 0 else list(_below(terrain.relief, outline, edge.high))


def _below(relief: Relief, outline: Outline, height: float) -> Iterator[Outline]:
    """The parts of a shadow that fall below a height, and so stay in their trench."""
    for level, ground in relief.levels_in(shapely.Polygon(outline)):
        for part in shapely.get_parts(ground) if level < height else ():
            if part.area:
                corners = list(part.exterior.coords)
                yield corners if part.exterior.is_ccw else corners[::-1]
