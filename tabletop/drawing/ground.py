"""The ground: its picture or grid, its levels, its zones and its walls."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPolygonF

from tabletop.board.scenario import Battlemap
from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame, font
from tabletop.drawing.heights import paint_heights
from tabletop.drawing.hexes import paint_hexes
from tabletop.drawing.painted.floors import paint_floors
from tabletop.drawing.painted.levels import paint_flights, paint_rims
from tabletop.drawing.painted.shadows import REACH, paint_shadows
from tabletop.drawing.painted.solids import paint_solids
from tabletop.drawing.painted.walls import THICKNESS, paint_walls
from tabletop.drawing.palette import INK, SAND, TIMBER_EDGE, WHITE, faded, pen
from tabletop.drawing.relief import paint_edges, paint_level_labels, paint_levels, paint_stairs
from tabletop.drawing.walls import Shape, paint_plain_walls, shapes_in_view, wall_thickness
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain

MODELLED_FROM = 7
"""Pixels to the yard. Further out, even the painted table has plain lines for its walls."""


def is_modelled(frame: Frame) -> bool:
    """Whether walls and solids are painted in their materials."""
    return frame.painted and frame.scale >= MODELLED_FROM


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
    is_painted = frame.painted and backdrop is None
    if is_painted:
        paint_floors(painter, frame, battlemap, terrain.relief)
    else:
        painter.fillRect(area, QColor(WHITE if frame.on_paper else SAND))
    if backdrop:
        backdrop.paint(painter, area, frame.density)
        if frame.on_paper:
            painter.fillRect(area, faded(WHITE, 0.55))
    elif not is_painted:
        paint_levels(painter, frame, terrain.relief)
    if terrain.hexes:
        # Squares are only a guide to the eye. Hexes are played on, so they show on any picture.
        strokes = [pen(faded(WHITE, 0.3), 2.4), pen(faded(INK, 0.5), 1)] if backdrop else []
        plain = pen(faded(INK, 0.3 if is_painted else 0.2), 1)
        paint_hexes(painter, frame, terrain, *strokes or [plain])
    elif backdrop is None:
        paint_grid(painter, frame, battlemap, faded(INK, 0.06))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _zones(painter, frame, battlemap, is_hatched=not is_painted)
    if is_modelled(frame):
        _painted_pieces(painter, frame, terrain, on_picture=backdrop is not None)
    else:
        # The margin is room for a wall's thickness.
        _plain_pieces(painter, frame, terrain, shapes_in_view(frame, terrain, 8), bool(backdrop))
    paint_heights(painter, frame, terrain)
    paint_level_labels(painter, frame, terrain)
    painter.restore()


def _plain_pieces(
    painter: QPainter, frame: Frame, terrain: Terrain, shapes: list[Shape], on_picture: bool
) -> None:
    paint_edges(painter, frame, terrain.relief, on_picture)
    paint_plain_walls(painter, frame, terrain, shapes, on_picture)
    paint_stairs(painter, frame, terrain.relief)


def _painted_pieces(painter: QPainter, frame: Frame, terrain: Terrain, on_picture: bool) -> None:
    """A picture has its own pieces on it, so there only those given a material are painted."""
    shapes = shapes_in_view(frame, terrain, REACH * frame.scale)
    walls = [shape.wall for shape in shapes if shape.wall.material or not on_picture]
    paint_shadows(painter, frame, terrain, walls, () if on_picture else terrain.relief.edges)
    if on_picture:
        _plain_pieces(painter, frame, terrain, [s for s in shapes if not s.wall.material], True)
    else:
        paint_rims(painter, frame, terrain.relief)
    paint_solids(painter, frame, walls)
    paint_walls(painter, frame, walls)
    if not on_picture:
        paint_flights(painter, frame, terrain.relief)


def paint_ways(painter: QPainter, frame: Frame, terrain: Terrain) -> None:
    """Paint the doors, windows and stairs once more, faintly, so that they show in the night."""
    walls = (shape.wall for shape in shapes_in_view(frame, terrain, REACH * frame.scale))
    painter.save()
    painter.setClipRect(frame.area(terrain.size), Qt.ClipOperation.IntersectClip)
    painter.setOpacity(0.45)
    paint_walls(painter, frame, [wall for wall in walls if wall.kind in ("door", "window")])
    paint_flights(painter, frame, terrain.relief)
    painter.restore()


def wall_width(frame: Frame) -> float:
    """The pixels across a tall wall."""
    return THICKNESS * frame.scale + 1.5 if is_modelled(frame) else wall_thickness(frame)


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
    # Blue on the painted table, so as not to be taken for the shadows there.
    painter.fillPath(unseen, faded("#101c48" if frame.painted else "#10141c", 0.2))
    painter.restore()


@lru_cache(maxsize=4)
def _polygon(points: tuple[Point, ...]) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])


def _scale_length(frame: Frame) -> int:
    return next((n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500) if n * frame.scale >= 60), 1000)


def scale_box(frame: Frame) -> QRectF:
    width = _scale_length(frame) * frame.scale + 16
    return QRectF(8, frame.size[1] - frame.text - 24, width, frame.text + 16)


def paint_scale(painter: QPainter, frame: Frame) -> None:
    length, box = _scale_length(frame), scale_box(frame)
    painter.setPen(Qt.PenStyle.NoPen)
    plate, ink = (INK, WHITE) if frame.painted else (WHITE, INK)
    painter.setBrush(faded(plate, 0.8))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(pen(ink, 1.5))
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


def _zones(painter: QPainter, frame: Frame, battlemap: Battlemap, is_hatched: bool) -> None:
    painter.setFont(font(frame.text - 2))
    for zone in battlemap.ground:
        outline, label = frame.line(zone.points), f"{zone.name or 'ground'}, TN {zone.tn}"
        box = outline.boundingRect()
        if is_hatched:
            painter.setPen(pen(faded(TIMBER_EDGE, 0.35), 1, 4, 3))
            painter.setBrush(QBrush(faded(TIMBER_EDGE, 0.22), Qt.BrushStyle.BDiagPattern))
        else:
            painter.setPen(pen(faded(WHITE, 0.45), 1, 4, 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(outline)
        if not is_hatched:
            box = painter.boundingRect(box, Qt.AlignmentFlag.AlignCenter, label).adjusted(
                -4, 0, 4, 0
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(INK, 0.6))
            painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(TIMBER_EDGE if is_hatched else WHITE))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)
