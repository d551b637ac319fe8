"""The ground: its picture or grid, its levels, its zones and its walls."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPolygonF

from tabletop.board.scenario import Battlemap
from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame, font
from tabletop.drawing.heights import paint_heights
from tabletop.drawing.hexes import paint_hexes
from tabletop.drawing.palette import INK, SAND, TIMBER_EDGE, WHITE, faded, pen
from tabletop.drawing.relief import paint_edges, paint_level_labels, paint_levels, paint_stairs
from tabletop.geometry.plane import Point, reaches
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


def paint_ground(
    painter: QPainter,
    frame: Frame,
    battlemap: Battlemap,
    terrain: Terrain,
    backdrop: Backdrop | None,
) -> None:
    area = frame.area(battlemap.size)
    if not area.intersects(frame.rect):
        return
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.fillRect(area, QColor(WHITE if frame.on_paper else SAND))
    if backdrop:
        backdrop.paint(painter, area, frame.density)
        if frame.on_paper:
            painter.fillRect(area, faded(WHITE, 0.55))
    else:
        paint_levels(painter, frame, terrain.relief)
    if terrain.hexes:
        # Squares are only a guide to the eye. Hexes are played on, so they show on any picture.
        strokes = [pen(faded(WHITE, 0.3), 2.4), pen(faded(INK, 0.5), 1)] if backdrop else []
        paint_hexes(painter, frame, terrain, *strokes or [pen(faded(INK, 0.2), 1)])
    elif backdrop is None:
        paint_grid(painter, frame, battlemap, faded(INK, 0.06))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _zones(painter, frame, battlemap)
    paint_edges(painter, frame, terrain.relief, on_picture=backdrop is not None)
    shapes = _in_view(frame, terrain)
    walls = [shape.wall for shape in shapes]
    _solids(painter, frame, terrain, walls, 0.25 if backdrop else 1.0)
    _walls(painter, frame, shapes, on_picture=backdrop is not None)
    paint_stairs(painter, frame, terrain.relief)
    paint_heights(painter, frame, terrain)
    paint_level_labels(painter, frame, terrain)
    painter.restore()


def paint_shade(painter: QPainter, frame: Frame, size: Point, seen: Sequence[Point]) -> None:
    """Darken the map outside an outline."""
    area = frame.area(size) & frame.rect
    unseen = QPainterPath()
    unseen.addRect(area)
    unseen.addPolygon(frame.transform.map(_polygon(tuple(seen))))
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    # So faint an edge needs no smoothing, which would cost more than the rest of a repaint.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, frame.on_paper)
    painter.fillPath(unseen, faded("#10141c", 0.2))
    painter.restore()


@lru_cache(maxsize=4)
def _polygon(points: tuple[Point, ...]) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])


def paint_scale(painter: QPainter, frame: Frame) -> None:
    length = next((n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500) if n * frame.scale >= 60), 1000)
    box = QRectF(8, frame.size[1] - frame.text - 24, length * frame.scale + 16, frame.text + 16)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(WHITE, 0.8))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(pen(INK, 1.5))
    left, right, y = box.left() + 8, box.right() - 8, box.bottom() - 6
    corners = (left, y - 5), (left, y), (right, y), (right, y - 5)
    painter.drawPolyline([QPointF(*corner) for corner in corners])
    painter.setFont(font(frame.text - 1))
    painter.drawText(box.adjusted(0, 0, 0, -7), Qt.AlignmentFlag.AlignCenter, f"{length} yd")


def paint_grid(painter: QPainter, frame: Frame, battlemap: Battlemap, colour: QColor) -> None:
    """Every fifth line is drawn twice, and so darker."""
    area = frame.area(battlemap.size) & frame.rect
    origin = frame.to(battlemap.grid_origin).x(), frame.to(battlemap.grid_origin).y()
    for every in (1, 5):
        if (step := battlemap.square * every * frame.scale) < 7:
            continue
        lines = []
        for axis, (low, high) in enumerate(
            [(area.left(), area.right()), (area.top(), area.bottom())]
        ):
            first = math.ceil((low - origin[axis]) / step)
            for n in range(first, math.floor((high - origin[axis]) / step) + 1):
                at = origin[axis] + n * step
                across = QLineF(area.left(), at, area.right(), at)
                lines.append(across if axis else QLineF(at, area.top(), at, area.bottom()))
        painter.setPen(pen(colour, 1))
        painter.drawLines(lines)


def _zones(painter: QPainter, frame: Frame, battlemap: Battlemap) -> None:
    painter.setFont(font(frame.text - 2))
    for zone in battlemap.ground:
        outline = frame.line(zone.points)
        painter.setPen(pen(faded(TIMBER_EDGE, 0.35), 1, 4, 3))
        painter.setBrush(QBrush(faded(TIMBER_EDGE, 0.22), Qt.BrushStyle.BDiagPattern))
        painter.drawPolygon(outline)
        painter.setPen(QColor(TIMBER_EDGE))
        label = f"{zone.name or 'ground'}, TN {zone.tn}"
        painter.drawText(outline.boundingRect(), Qt.AlignmentFlag.AlignCenter, label)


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


def _in_view(frame: Frame, terrain: Terrain) -> list[Shape]:
    shapes, bounds = terrain.remember(_shapes)
    # Room for a wall's thickness.
    view = frame.view(8)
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
