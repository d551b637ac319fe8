"""Night as a blue glaze over the ground, with warm pools where the rules say that lamps shine."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QRadialGradient

from tabletop.drawing.frame import Frame
from tabletop.drawing.palette import faded
from tabletop.geometry.lamps import Light
from tabletop.geometry.sight.light import Lighting

GLAZES: dict[Light, str] = {
    "lit": "#ffdc9e",
    "dim": "#a8a0ae",
    "dark": "#6c7baf",
    "black": "#414b7a",
}
"""What the ground's colours are multiplied by. Even at black the referee can make out the walls."""
COARSE = 3
"""Pixels to each one of the glaze, which softens its edges and is quicker."""


def paint_night(
    painter: QPainter, frame: Frame, lighting: Lighting, regions: Mapping[Light, QPainterPath]
) -> None:
    # Fixed to the map, so that two paintings of neighbouring parts of it meet.
    left, top = (origin % COARSE - 2 * COARSE for origin in frame.origin)
    width, height = (math.ceil(side / COARSE) + 4 for side in frame.size)
    glaze = QImage(width, height, QImage.Format.Format_RGB32)
    glaze.fill(QColor(GLAZES[lighting.ambient]))
    with QPainter(glaze) as inner:
        inner.setRenderHint(QPainter.RenderHint.Antialiasing)
        inner.scale(1 / COARSE, 1 / COARSE)
        inner.translate(-left, -top)
        inner.setTransform(frame.transform, combine=True)
        inner.fillPath(regions["dim"], QColor(GLAZES["dim"]))
        _halos(inner, lighting, regions["dim"], 2, faded("#e0ac78", 0.9))
        inner.fillPath(regions["lit"], QColor(GLAZES["lit"]))
    painter.save()
    painter.setClipRect(frame.area(lighting.terrain.size), Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
    painter.drawImage(QRectF(left, top, width * COARSE, height * COARSE), glaze)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
    painter.setTransform(frame.transform, combine=True)
    _halos(painter, lighting, regions["lit"], 1, faded("#ffe9a8", 0.55))
    painter.restore()


def _halos(
    painter: QPainter, lighting: Lighting, region: QPainterPath, radii: int, colour: QColor
) -> None:
    """Paint a glow that fades outwards from each lamp, within a region."""
    painter.save()
    painter.setClipPath(region, Qt.ClipOperation.IntersectClip)
    painter.setPen(Qt.PenStyle.NoPen)
    for lamp in lighting.lamps:
        centre, reach = QPointF(*lamp.at), lamp.radius * radii
        halo = QRadialGradient(centre, reach)
        halo.setStops([(0, colour), (1, faded(colour, 0))])
        painter.setBrush(halo)
        painter.drawEllipse(centre, reach, reach)
    painter.restore()
