"""The body chart: the ten hit locations, as the shooter sees them."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from tabletop.drawing.frame import font
from tabletop.drawing.palette import WHITE, faded, pen
from tabletop.geometry.measures import Measures
from tabletop.systems.protocol.display import Chart

NARROWED = {"head": 0.27, "neck": 0.33, "groin": 0.2}
"""Shares of the width trimmed from each side, so that the rectangle reads as a person."""


def parts(measures: Measures, box: QRectF) -> dict[int, QRectF]:
    """The rectangle of each hit location, by its face of the d10."""
    found = {}
    for name, part in measures.locations.items():
        (left, right), (low, high) = part.across, part.up
        trim = NARROWED.get(name, 0.2 if name.endswith("leg") else 0)
        left, right = max(left, trim), min(right, 1 - trim)
        # The legs are shortened, to leave room for the numbers on the smaller parts.
        low, high = (h * 0.7 if h <= 0.4 else 0.28 + (h - 0.4) * 1.2 for h in (low, high))
        found[part.face] = QRectF(
            box.left() + left * box.width(),
            box.bottom() - high * box.height(),
            (right - left) * box.width(),
            (high - low) * box.height(),
        )
    return found


def paint_body(
    painter: QPainter,
    measures: Measures,
    box: QRectF,
    chart: Chart,
    colour: QColor,
    dim: QColor,
    ink: QColor,
) -> None:
    painter.setFont(font(round(box.height() / 13)))
    for face, part in parts(measures, box).items():
        shape = part.adjusted(0.7, 0.7, -0.7, -0.7)
        covered = face in chart.hidden or face in chart.screened
        painter.setPen(pen(ink, 2.5) if face in chart.chosen else Qt.PenStyle.NoPen)
        brushes = [QBrush(faded(dim, 0.4) if covered else colour)]
        if face in chart.screened:
            brushes.append(QBrush(colour, Qt.BrushStyle.BDiagPattern))
        for brush in brushes:
            painter.setBrush(brush)
            painter.drawRoundedRect(shape, 3, 3)
        painter.setPen(dim if covered else QColor(WHITE))
        painter.drawText(shape, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, str(face))
