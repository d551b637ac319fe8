"""A whole miniature: its base, its shadow and the figure."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath, QTransform

from tabletop.drawing.keeping import kept
from tabletop.drawing.labels import canvas
from tabletop.drawing.miniatures.beasts import BEASTS
from tabletop.drawing.miniatures.brush import OUTLINE, Brush
from tabletop.drawing.miniatures.model import Model, paints_for
from tabletop.drawing.miniatures.people import paint_person
from tabletop.drawing.palette import WHITE, blended, emblem, faded, pen

FIGURE = 0.88
"""The size of a figure against its base, so that the top of the base shows round it."""
REACH = 2.0
"""How far a miniature may stick out from the middle of its base, in radii."""
HEIGHTS = {"prone": 0.06, "fallen": 0.05, "asleep": 0.06, "crouched": 0.09}
"""The length of its shadow in radii, where that is not a standing figure's."""
TOP = "#ddd3b8"
BLOOD = "#8c1216"
POOL = (-0.4, 0.1, 0.8, 0.72), (-0.95, 0.5, 0.42, 0.36), (0.1, -0.55, 0.36, 0.3)
Mode = QPainter.CompositionMode


@lru_cache(maxsize=16)
def base_shape(side: int) -> QPainterPath:
    """A side's emblem with rounded corners, as large as a disc of radius 1."""
    shape = QPainterPath()
    corners = [c / 100 for c in emblem(side, QPointF(), 100).toFillPolygon().toList()[:-1]]
    if len(corners) > 8:
        shape.addEllipse(QPointF(), 1, 1)
        return shape
    cut, size = (0.4, 1.8) if len(corners) == 3 else (0.25, 0.78 + 2.2 / len(corners))
    for number, corner in enumerate(corners):
        before, after = corners[number - 1], corners[(number + 1) % len(corners)]
        (shape.lineTo if number else shape.moveTo)(corner + (before - corner) * cut)
        shape.quadTo(corner, corner + (after - corner) * cut)
    shape.closeSubpath()
    return QTransform.fromScale(size, size).map(shape)


def paint_base(painter: QPainter, radius: float, colour: str, side: int, is_out: bool) -> None:
    """Paint a base about the origin. That of a figure which is out of the fight is dull."""
    painter.save()
    painter.scale(radius, radius)
    shape, rim = base_shape(side), blended(colour, "#6f6f6f", 0.62 * is_out)
    painter.fillPath(shape.translated(0.1, 0.14), QColor(0, 0, 0, 80))
    bevel = QLinearGradient(-0.8, -0.8, 0.8, 0.8)
    bevel.setStops([(0.0, rim.lighter(145)), (0.5, rim), (1.0, rim.darker(125))])
    painter.setPen(pen(OUTLINE, max(0.03, 0.9 / radius)))
    painter.setBrush(bevel)
    painter.drawPath(shape)
    painter.scale(0.83, 0.83)
    painter.fillPath(shape, blended(TOP, "#6f6f6f", 0.5 * is_out))
    painter.restore()


def paint_front(painter: QPainter, radius: float, facing: float) -> None:
    """Paint a white arc round the three sides of its hex that are a figure's front."""
    ring = QRectF(-radius * 1.16, -radius * 1.16, radius * 2.32, radius * 2.32)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for stroke in (pen(faded(OUTLINE, 0.7), radius / 10 + 2), pen(WHITE, radius / 10)):
        painter.setPen(stroke)
        painter.drawArc(ring, round(16 * (-facing - 80)), 16 * 160)


def paint_figure(
    painter: QPainter, radius: float, model: Model, colour: str, facing: float
) -> None:
    """Paint a figure and its shadow about the origin."""
    # It is painted at one of a few sizes and shrunk, so that a zoom seldom paints it afresh.
    pixels = radius * painter.device().devicePixelRatioF()
    image = _figure(
        16 * 1.625 ** max(0, math.ceil(math.log(pixels / 16, 1.625))), model, colour, facing
    )
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    half = radius * REACH
    painter.drawImage(QRectF(-half, -half, 2 * half, 2 * half), image)


@kept(48_000_000)
def _figure(radius: float, model: Model, colour: str, facing: float) -> QImage:
    half, is_fallen = round(radius * REACH), model.pose == "fallen"
    figure, painter = canvas(2 * half, 2 * half, 1)
    brush, paints = Brush(painter, radius), paints_for(model.seed, colour)
    with brush.at((half, half), facing, radius * FIGURE):
        if beast := BEASTS.get(model.body):
            if model.pose in ("fallen", "asleep"):
                painter.rotate(25)
                painter.scale(1, 0.7)
            beast(brush, paints)
        else:
            paint_person(brush, model, paints)
    painter.end()
    if is_fallen:
        figure = _tinted(figure, QColor(128, 128, 130, 150), Mode.CompositionMode_SourceAtop)
    image, painter = canvas(2 * half, 2 * half, 1)
    with (brush := Brush(painter, radius)).at((half, half), facing, radius):
        for x, y, long, wide in POOL * is_fallen:
            brush.spot((x, y), long, wide, BLOOD)
    shadow = _tinted(figure, QColor(0, 0, 0, 70), Mode.CompositionMode_SourceIn)
    painter.drawImage(QPointF(0.8, 1) * radius * HEIGHTS.get(model.pose, 0.14), shadow)
    painter.drawImage(0, 0, figure)
    painter.end()
    return image


def _tinted(image: QImage, tint: QColor, mode: Mode) -> QImage:
    copy = image.copy()
    with QPainter(copy) as painter:
        painter.setCompositionMode(mode)
        painter.fillRect(copy.rect(), tint)
    return copy
