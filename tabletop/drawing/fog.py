"""Fog of war: ground never seen is dark, and ground remembered is dim."""

from functools import cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from tabletop.board.position import Explored
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import wall_width
from tabletop.drawing.labels import canvas
from tabletop.drawing.painted.textures import noise, paint_clouds
from tabletop.drawing.palette import faded, pen
from tabletop.geometry.plane import Point

ON_SCREEN = "#12151b", 0.55
"""The colour of ground never seen, and its opacity over ground that is remembered."""
ON_PAPER = "#74777d", 0.4
"""The same two values for paper, paler so that black walls and paths still show."""
MIST = 768
"""Pixels after which the painted table's mist repeats."""


def paint_fog(
    painter: QPainter,
    frame: Frame,
    size: Point,
    explored: Explored,
    shade: tuple[str, float] = ON_SCREEN,
) -> None:
    dark, dim = shade
    image, mask = canvas(*frame.size, frame.density)
    mask.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    mask.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
    area = frame.area(size)
    mask.setClipRect(area.adjusted(-1, -1, 1, 1))
    mask.setBrushOrigin(QPointF(*frame.origin))
    mask.fillRect(frame.rect, QBrush(_mist()) if frame.painted else QBrush(QColor(dark)))
    for opacity, outlines in ((dim, explored.ever), (0.0, explored.now)):
        mask.setBrush(colour := faded(dark, opacity))
        # Wide enough to show the walls that bound a view, and no ground behind them.
        mask.setPen(pen(colour, max(1.0, wall_width(frame) - 1.5)))
        for outline in outlines:
            mask.drawPolygon(frame.line(outline))
    mask.end()
    painter.drawImage(QPointF(), image)


@cache
def _mist() -> QImage:
    image, painter = canvas(MIST, MIST, 1)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.fillRect(image.rect(), QColor("#191e28"))
    paint_clouds(painter, MIST, 0.5 * noise(3, 64, 4), "#2a3242", "#0e1117")
    painter.end()
    return image
