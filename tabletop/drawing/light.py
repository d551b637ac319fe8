"""Night and lamps. The stages of light are painted from the regions that the rules read."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPolygonF, QTransform
from shapely.geometry.base import BaseGeometry

from tabletop.board.position import AnyPosition
from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import canvas
from tabletop.drawing.painted.night import paint_night
from tabletop.drawing.palette import INK, WHITE, faded, pen
from tabletop.geometry.lamps import Lamp, Light
from tabletop.geometry.sight.light import Lighting, areas

NIGHT = "#081a4d"
FLAME = "#ffd45e"
DEPTH: dict[Light, float] = {"dim": 0.38, "dark": 0.66, "black": 0.8}
"""The opacity of the night over each stage. Even at black the referee can make out the walls."""
SPACING: dict[Light, int] = {"dim": 12, "dark": 6, "black": 3}
"""Pixels between the lines that hatch each stage on paper, where grey already means fog."""


def shade(light: Light, frame: Frame) -> QBrush:
    """What is laid over ground in this light."""
    if light == "lit":
        return QBrush(faded(FLAME, 0.0 if frame.on_paper else 0.14))
    if not frame.on_paper:
        return QBrush(faded(NIGHT, DEPTH[light]))
    side = SPACING[light]
    tile, painter = canvas(side * 4, side * 4, 1.0)
    painter.setPen(pen(faded("#000000", 0.55), 1.8))
    for offset in (-1, 0, 1):
        painter.drawLine(offset * side * 4, side * 4, (offset + 1) * side * 4, 0)
    painter.end()
    brush = QBrush(tile)
    brush.setTransform(QTransform.fromScale(0.25, 0.25))
    return brush


def paint_light(painter: QPainter, frame: Frame, position: AnyPosition) -> None:
    """Paint the night over the ground, and then the lamps."""
    if position.light != "lit" and frame.painted:
        paint_night(painter, frame, position.lighting, dict(_outlines(position.lighting)))
    elif position.light != "lit":
        _plain_night(painter, frame, position.lighting)
    paint_fixed_lamps(painter, frame, position)
    for figure in position.figures.values() if position.light != "lit" else ():
        if figure.lamp and figure.is_on_the_map:
            beside = frame.to(figure.at) + QPointF(1, 1) * (frame.radius * 0.75 + 5)
            paint_lamp(painter, frame, beside, Lamp(figure.at, figure.lamp, on=figure.lamp_on))


def paint_fixed_lamps(painter: QPainter, frame: Frame, position: AnyPosition) -> None:
    for lamp in position.lamps:
        paint_lamp(painter, frame, frame.to(lamp.at), lamp)


def _plain_night(painter: QPainter, frame: Frame, lighting: Lighting) -> None:
    image, mask = canvas(*frame.size, frame.density)
    mask.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, frame.on_paper)
    mask.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
    mask.setClipRect(frame.area(lighting.terrain.size))
    mask.fillRect(frame.rect, shade(lighting.ambient, frame))
    for light, outline in _outlines(lighting):
        path = frame.transform.map(outline)
        mask.fillPath(path, shade(light, frame))
        if frame.on_paper:
            mask.strokePath(path, pen("#555555", 0.5))
    mask.end()
    painter.drawImage(QPointF(), image)


@lru_cache(maxsize=4)
def _outlines(lighting: Lighting) -> tuple[tuple[Light, QPainterPath], ...]:
    return ("dim", _path(lighting.regions.dim)), ("lit", _path(lighting.regions.lit))


def _path(region: BaseGeometry) -> QPainterPath:
    path = QPainterPath()
    for part in areas(region).geoms:
        for ring in (part.exterior, *part.interiors):
            path.addPolygon(QPolygonF([QPointF(x, y) for x, y in ring.coords]))
    return path


def paint_lamp(painter: QPainter, frame: Frame, centre: QPointF, lamp: Lamp) -> None:
    """Paint a small sun if it shines, a grey bulb if it is out, and a crossed one if broken."""
    size = max(2.5, min(frame.text * 0.36, frame.radius * 0.45))
    if not frame.rect.intersects(QRectF(centre, centre).adjusted(-20, -20, 20, 20)):
        return
    painter.save()
    painter.setPen(pen(INK, 1.1))
    for ray in range(8) if lamp.on else ():
        way = QPointF(math.cos(ray * math.pi / 4), math.sin(ray * math.pi / 4)) * size
        painter.drawLine(centre + way * 1.35, centre + way * 1.9)
    painter.setBrush(QColor((WHITE if frame.on_paper else FLAME) if lamp.on else "#aab0ba"))
    painter.drawEllipse(centre, size, size)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for way in (QPointF(size, size), QPointF(size, -size)) if lamp.broken else ():
        painter.drawLine(centre - way, centre + way)
    painter.restore()
