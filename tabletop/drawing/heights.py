"""The small marks that give a wall's height."""

import math
from functools import lru_cache

import numpy as np
import numpy.typing as npt
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from tabletop.drawing.frame import Frame, font
from tabletop.drawing.labels import canvas
from tabletop.drawing.palette import INK, TIMBER_EDGE, pen
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import between
from tabletop.geometry.terrain import Terrain

MARKS = {"low": "low", "half": "½", "three-quarters": "¾", "eight-tenths": "8/10"}
SHOWN_FROM = 8
"""Pixels to the yard."""
SHORTEST = 30
"""Pixels of wall."""
Mark = tuple[str, bool]
"""The text, and whether it needs a plate behind it."""


def _marks(terrain: Terrain) -> tuple[list[Mark], npt.NDArray[np.float64]]:
    """With a row for each: x, y and the wall's length."""
    names = {height: MARKS.get(name, name) for name, height in terrain.measures.heights.items()}
    marks, rows = [], []
    for wall in terrain.walls:
        if wall.height is None or wall.kind == "door" or wall.is_gone:
            continue
        if wall.kind == "solid":
            at = [(min(axis) + max(axis)) / 2 for axis in zip(*wall.points, strict=True)]
        else:
            longest = max(wall.segments(), key=lambda ends: math.dist(*ends))
            # Figures take cover at the middle of a wall, and would stand on its mark.
            at = list(between(*longest, 0.2 if math.dist(*longest) >= 3 else 0.5))
        marks.append((names.get(wall.height, f"{wall.height:g} yd"), wall.kind != "solid"))
        rows.append((*at, Path(wall.points).length))
    return marks, np.array(rows).reshape(-1, 3)


def _in_view(frame: Frame, terrain: Terrain) -> list[tuple[QPointF, Mark]]:
    if frame.scale < SHOWN_FROM:
        return []
    marks, rows = terrain.remember(_marks)
    view = frame.view(3 * frame.text)
    x, y, length = rows.T
    is_inside = (view.left() <= x) & (x <= view.right()) & (view.top() <= y) & (y <= view.bottom())
    shown = np.flatnonzero(is_inside & (length * frame.scale >= SHORTEST)).tolist()
    return [(frame.to((x[n], y[n])), marks[n]) for n in shown]


def height_boxes(frame: Frame, terrain: Terrain) -> list[QRectF]:
    size = QPointF(frame.text, frame.text) / 2
    return [QRectF(centre - size, centre + size) for centre, _ in _in_view(frame, terrain)]


def paint_heights(painter: QPainter, frame: Frame, terrain: Terrain) -> None:
    for centre, (text, has_plate) in _in_view(frame, terrain):
        if frame.on_paper:
            _paint(painter, centre, text, has_plate, frame.text)
        else:
            image = _image(text, has_plate or frame.painted, frame.text, frame.density)
            half = image.deviceIndependentSize() / 2
            painter.drawImage(centre - QPointF(half.width(), half.height()), image)


@lru_cache(maxsize=64)
def _image(text: str, has_plate: bool, size: int, density: float) -> QImage:
    half = size * (len(text) + 1) // 2
    image, painter = canvas(2 * half, 2 * size, density)
    _paint(painter, QPointF(half, size), text, has_plate, size)
    painter.end()
    return image


def _paint(painter: QPainter, centre: QPointF, text: str, has_plate: bool, size: int) -> None:
    painter.setFont(font(size - 1, bold=True))
    box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 5, size + 1)
    box.moveCenter(centre)
    if has_plate:
        painter.setPen(pen(TIMBER_EDGE, 1))
        painter.setBrush(QColor("#f4ecd8"))
        painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor(INK))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
