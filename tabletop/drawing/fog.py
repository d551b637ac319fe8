"""Fog of war: ground never seen is dark, and ground remembered is dim."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from tabletop.board.position import Explored
from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import canvas
from tabletop.drawing.palette import faded, pen
from tabletop.geometry.plane import Point

DARK = "#12151b"
EDGE = 0.6
"""Yards of outline, so that the walls that bound a view show in it."""


def paint_fog(painter: QPainter, frame: Frame, size: Point, explored: Explored) -> None:
    image, mask = canvas(*frame.size, frame.density)
    mask.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    mask.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
    area = frame.area(size)
    mask.setClipRect(area.adjusted(-1, -1, 1, 1))
    mask.fillRect(frame.rect, QColor(DARK))
    for opacity, outlines in ((0.55, explored.ever), (0.0, explored.now)):
        mask.setBrush(colour := faded(DARK, opacity))
        mask.setPen(pen(colour, EDGE * frame.scale))
        for outline in outlines:
            mask.drawPolygon(frame.line(outline))
    mask.end()
    painter.drawImage(QPointF(), image)
