"""The edges of platforms, and the stairs and ladders between them."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QTransform

from tabletop.drawing.frame import Frame
from tabletop.drawing.painted.shapes import OUTLINE, line_width, transformed
from tabletop.drawing.painted.textures import SHADE
from tabletop.drawing.palette import WHITE, blended, faded, pen
from tabletop.drawing.relief import LADDER_WIDTH, RUNG, TREAD, flights_in_view, meets
from tabletop.geometry.plane import bearing, beside, heading
from tabletop.geometry.relief import STAIR_WIDTH, Relief

MOST_STEPS = 200


def paint_rims(painter: QPainter, frame: Frame, relief: Relief) -> None:
    """Paint each edge with a pale lip on its higher side, and gloom at its foot."""
    view = frame.view(frame.scale)
    edges = [edge for edge in relief.edges if meets(view, (edge.a, edge.b))]
    strokes = (
        (-0.16, faded(SHADE, 0.16), 0.32),
        (-0.08, faded(SHADE, 0.22), 0.16),
        (0.07, faded(WHITE, 0.35), 0.1),
        (0, QColor(OUTLINE), line_width(frame) * 1.3),
    )
    with transformed(painter, frame.transform):
        for aside, colour, width in strokes:
            painter.setPen(pen(colour, width))
            for a, b, *_ in edges:
                way = heading(a, b)
                painter.drawLine(QLineF(*beside(a, way, aside), *beside(b, way, aside)))


def paint_flights(painter: QPainter, frame: Frame, relief: Relief) -> None:
    for foot, head, is_ladder in flights_in_view(frame, relief):
        upwards = QTransform.fromTranslate(*foot).rotate(bearing(foot, head))
        with transformed(painter, upwards * frame.transform):
            (_ladder if is_ladder else _stairs)(painter, line_width(frame), math.dist(foot, head))


def _stairs(painter: QPainter, edge: float, length: float) -> None:
    """The treads grow paler as they rise, and an arrow points up them."""
    count, half = min(MOST_STEPS, max(3, round(length / TREAD / 1.3))), STAIR_WIDTH / 2
    tread = length / count
    for n in range(count):
        step = QRectF(n * tread, -half, tread, STAIR_WIDTH)
        painter.fillRect(step, blended("#8f897c", "#e2dccb", n / count))
        painter.fillRect(step.adjusted(tread * 0.7, 0, 0, 0), faded(SHADE, 0.4))
    painter.setPen(pen(OUTLINE, edge * 1.5))
    painter.drawRect(QRectF(0, -half, length, STAIR_WIDTH))
    barbs = [QPointF(length - 0.5, -0.25), QPointF(length - 0.15, 0), QPointF(length - 0.5, 0.25)]
    for colour, width in ((WHITE, 0.09 + 2 * edge), (OUTLINE, 0.09)):
        painter.setPen(pen(colour, width))
        painter.drawPolyline(barbs)


def _ladder(painter: QPainter, edge: float, length: float) -> None:
    count, half = min(MOST_STEPS, max(3, round(length / RUNG))), LADDER_WIDTH / 2
    rungs = [QLineF(x, -half, x, half) for x in ((n + 0.5) * length / count for n in range(count))]
    rails = [QLineF(0, y, length, y) for y in (-half, half)]
    for colour, width in ((OUTLINE, 0.07 + 2 * edge), ("#e6c88c", 0.07)):
        painter.setPen(pen(colour, width))
        painter.drawLines(rungs + rails)
