"""Colours and pens. Whatever differs by colour also differs by shape or pattern."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF

from tabletop.systems.marks import Tone

SIDE_COLOURS = ["#2372c8", "#cf6a0a", "#7d4fc2", "#1d8a5b", "#c2407f", "#6b7280"]
TONES: dict[Tone, str] = {
    "plain": "#4b5361",
    "good": "#12805f",
    "warning": "#a86f00",
    "bad": "#c03535",
}
INK = "#252a32"
WHITE = "#ffffff"


def side_colour(number: int) -> QColor:
    return QColor(SIDE_COLOURS[number % len(SIDE_COLOURS)])


def faded(colour: QColor | str, opacity: float) -> QColor:
    thinned = QColor(colour)
    thinned.setAlphaF(opacity)
    return thinned


def pen(colour: QColor | str, width: float, *dashes: float) -> QPen:
    """Dashes and gaps are in pen widths."""
    made = QPen(QColor(colour), width)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    made.setCapStyle(Qt.PenCapStyle.FlatCap if dashes else Qt.PenCapStyle.RoundCap)
    if dashes:
        made.setDashPattern(dashes)
    return made


def emblem(side_number: int, centre: QPointF, radius: float) -> QPainterPath:
    """A side's own shape: a disc, a triangle, a square, a diamond, and so on."""
    shape = QPainterPath()
    corners, turn = [(0, 0), (3, 0), (4, 45), (4, 0), (3, 180), (5, 0), (6, 0)][side_number % 7]
    if not corners:
        shape.addEllipse(centre, radius * 0.8, radius * 0.8)
        return shape
    angles = (math.radians(turn + 360 * n / corners) for n in range(corners))
    shape.addPolygon(
        QPolygonF([centre + QPointF(math.sin(a), -math.cos(a)) * radius for a in angles])
    )
    shape.closeSubpath()
    return shape
