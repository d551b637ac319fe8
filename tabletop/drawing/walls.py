"""Walls, solids, doors and windows as the plain drawing has them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from tabletop.drawing.frame import Frame
from tabletop.drawing.palette import INK, TIMBER_EDGE, WHITE, faded, pen
from tabletop.geometry.plane import reaches
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall, bounds_of

TIMBER, STONE = "#c2a56f", "#8d929a"


class Stroke(NamedTuple):
    """Widths are in units of a wall's thickness, and dashes in the line's own width."""

    colour: str
    width: float
    core: str | None = None
    dashes: tuple[float, ...] = ()


class Shape(NamedTuple):
    """A wall made ready to paint, in yards."""

    wall: Wall
    stroke: str
    outline: QLineF | QPolygonF


STROKES = {
    "full": Stroke(INK, 1.0),
    "low": Stroke(TIMBER_EDGE, 1.2, TIMBER),
    "door": Stroke("#4a2c0c", 1.6, "#d9923b"),
    "open door": Stroke("#b9752a", 0.7, dashes=(1.0, 1.5)),
    "window": Stroke(INK, 1.3, "#bfe6ff"),
    "sight": Stroke("#5b8a5f", 1.3, dashes=(2.0, 1.0)),
    "movement": Stroke("#5d6472", 0.8, dashes=(1.0, 1.0)),
}


def wall_thickness(frame: Frame) -> float:
    """In pixels."""
    return min(7.0, max(1.0, frame.scale * 0.24))


def _shapes(terrain: Terrain) -> tuple[list[Shape], npt.NDArray[np.float64]]:
    """With the left, top, right and bottom of each."""
    shapes, walls = [], [wall for wall in terrain.walls if not wall.is_gone]
    for wall in walls:
        points = wall.points
        outline = (
            QLineF(*points[0], *points[1])
            if len(points) == 2
            else QPolygonF([QPointF(*point) for point in points])
        )
        shapes.append(Shape(wall, _stroke(terrain, wall), outline))
    return shapes, bounds_of(walls)


def shapes_in_view(frame: Frame, terrain: Terrain, margin: float) -> list[Shape]:
    """The walls within a margin, in pixels, of the view."""
    shapes, bounds = terrain.remember(_shapes)
    view = frame.view(margin)
    left, top, right, bottom = bounds.T
    across = (right >= view.left()) & (left <= view.right())
    down = (bottom >= view.top()) & (top <= view.bottom())
    return [shapes[number] for number in np.flatnonzero(across & down).tolist()]


def _is_tall(terrain: Terrain, wall: Wall) -> bool:
    return reaches(wall.top, terrain.measures.stances["standing"].height)


def _stroke(terrain: Terrain, wall: Wall) -> str:
    if wall.kind == "door":
        return "open door" if wall.open else "door"
    if wall.kind == "window":
        return "window"
    if wall.blocks != "both":
        return wall.blocks
    return "full" if _is_tall(terrain, wall) else "low"


def paint_plain_walls(
    painter: QPainter, frame: Frame, terrain: Terrain, shapes: list[Shape], on_picture: bool
) -> None:
    _solids(painter, frame, terrain, [shape.wall for shape in shapes], 0.25 if on_picture else 1.0)
    _walls(painter, frame, shapes, on_picture)


def _solids(
    painter: QPainter, frame: Frame, terrain: Terrain, walls: list[Wall], opacity: float
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for wall in walls:
        if wall.kind == "solid":
            colour = STONE if _is_tall(terrain, wall) else TIMBER
            painter.setBrush(faded(colour, opacity * (1 if wall.blocks == "both" else 0.4)))
            painter.drawPolygon(frame.line(wall.points))


def _walls(painter: QPainter, frame: Frame, shapes: list[Shape], on_picture: bool) -> None:
    thickness = wall_thickness(frame)
    lines: dict[tuple[str, bool], list[QLineF | QPolygonF]] = defaultdict(list)
    for wall, stroke, outline in shapes:
        lines[stroke, wall.kind == "solid"].append(outline)
    painter.save()
    painter.setTransform(frame.transform, combine=True)
    for (name, solid), outlines in sorted(
        lines.items(), key=lambda item: list(STROKES).index(item[0][0])
    ):
        colour, width, core, dashes = STROKES[name]
        # A picture has its own walls drawn on it, so ours only mark where they stand.
        traced = on_picture and name == "full" and not (solid or frame.on_paper)
        width *= thickness * (0.4 if solid or traced else 1)
        pens = [pen(faded(WHITE, 0.6) if traced else colour, max(1, width), *dashes)]
        if core and not solid and width > 2.5:
            pens.append(pen(core, width - 2.2))
        for each in pens:
            _trace(painter, frame, each, outlines)
    painter.restore()


def _trace(painter: QPainter, frame: Frame, ink: QPen, outlines: list[QLineF | QPolygonF]) -> None:
    """Qt is several times faster with hairlines and with square ends, used where neither shows."""
    width = ink.widthF()
    is_hairline = width * frame.density < 1.5 and not frame.on_paper
    ink.setWidthF(0 if is_hairline else width / frame.scale)
    painter.setPen(ink)
    for outline in outlines:
        if isinstance(outline, QPolygonF):
            painter.drawPolyline(outline)
    if width < 6 and ink.capStyle() == Qt.PenCapStyle.RoundCap:
        ink.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(ink)
    painter.drawLines([outline for outline in outlines if isinstance(outline, QLineF)])
