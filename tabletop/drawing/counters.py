"""Figures as flat counters: in the plain drawing, on paper, and far out."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from tabletop.drawing.frame import font
from tabletop.drawing.miniatures.picture import base_shape
from tabletop.drawing.palette import INK, WHITE, emblem, faded, pen

GREY = "#8a8f98"


def paint_counter(
    painter: QPainter,
    radius: float,
    colour: str,
    side: int,
    facing: int,
    stance: str,
    condition: str,
    has_front: bool,
) -> None:
    """Paint a disc about the origin, with its side's emblem, its facing and its stance."""
    rim = max(1.2, radius / 8)
    if condition == "up":
        if has_front and stance != "prone":
            _front(painter, colour, radius, facing)
        _facing_and_stance(painter, colour, radius, facing, stance)
    else:
        painter.setOpacity(painter.opacity() * 0.75)
    painter.setPen(pen(WHITE, rim))
    painter.setBrush(QColor(colour if condition in ("up", "waiting") else GREY))
    inner = radius * (0.78 if stance != "standing" and condition == "up" else 1) - rim / 2
    painter.drawEllipse(QPointF(), inner, inner)
    painter.fillPath(emblem(side, QPointF(), inner * 0.52), QColor(WHITE))


def paint_marker(painter: QPainter, radius: float, colour: str, side: int, initial: str) -> None:
    """Paint its side's shape about the origin, with an initial."""
    painter.save()
    painter.scale(radius, radius)
    painter.setPen(pen(WHITE, 1.2 / radius))
    painter.setBrush(QColor(colour))
    painter.drawPath(base_shape(side))
    painter.restore()
    painter.setPen(QColor(WHITE))
    painter.setFont(font(round(radius * 1.45), bold=True))
    box = QRectF(-2 * radius, -2 * radius, 4 * radius, 4 * radius)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, initial)


def cross_out(painter: QPainter, radius: float, condition: str) -> None:
    """Paint one stroke through a figure that is down, and two through a dead one."""
    painter.setPen(pen(INK, max(1.2, radius / 8) * 1.3))
    for slant in {"down": (1,), "dead": (1, -1)}.get(condition, ()):
        painter.drawLine(QPointF(-1, slant) * radius * 0.7, QPointF(1, -slant) * radius * 0.7)


def _front(painter: QPainter, colour: str, radius: float, facing: int) -> None:
    """Paint a dark crescent across the front, which comes to a point straight ahead."""
    shape = QPainterPath(QPointF(0, -1.12 * radius))
    shape.quadTo(QPointF(1.05, -1.3) * radius, QPointF(1.58, 0) * radius)
    shape.quadTo(QPointF(1.05, 1.3) * radius, QPointF(0, 1.12) * radius)
    painter.save()
    painter.rotate(facing)
    painter.setPen(pen(faded(WHITE, 0.9), 1))
    painter.setBrush(QColor(colour).darker(190))
    painter.drawPath(shape)
    painter.restore()


def _facing_and_stance(
    painter: QPainter, colour: str, radius: float, facing: int, stance: str
) -> None:
    """Paint a nose for the facing, with a broken ring if crouched or a long shape if prone."""
    painter.save()
    painter.rotate(facing)
    painter.setPen(pen(faded(WHITE, 0.9), 1))
    painter.setBrush(QColor(INK))
    length = min(0.42, 7 / radius)
    nose = (1 + length, 0.0), (1 - 0.7 * length, 1.3 * length), (1 - 0.7 * length, -1.3 * length)
    painter.drawPolygon(QPolygonF([QPointF(x, y) * radius for x, y in nose]))
    if stance == "prone":
        painter.setBrush(QColor(colour))
        body = QRectF(-1.45 * radius, -0.45 * radius, 2.2 * radius, 0.9 * radius)
        painter.drawRoundedRect(body, 0.45 * radius, 0.45 * radius)
    elif stance == "crouched":
        painter.setPen(pen(colour, radius / 5, 1.6, 1))
        painter.setBrush(QColor(WHITE))
        painter.drawEllipse(QPointF(), radius * 0.92, radius * 0.92)
    else:
        painter.setPen(pen(faded(INK, 0.55), 1.2))
        painter.drawEllipse(QPointF(), radius + 0.3, radius + 0.3)
    painter.restore()
