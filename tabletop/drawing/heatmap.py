"""Shading over the ground. Each band is darker than the last, so that it prints in grey."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from tabletop.drawing.frame import Frame
from tabletop.drawing.palette import faded
from tabletop.planning.heatmap import Heatmap

BAD = ("#fff3a8", "#fed46b", "#fd9f3c", "#ef5a28", "#bd1026", "#62001e")
GOOD = ("#e9f8b4", "#b2e2a8", "#6cc5b6", "#2a9bc0", "#225ea8", "#10206a")
OPACITY = 0.62


def band_colours(heatmap: Heatmap) -> list[str]:
    """The bands as they come out on white ground, for a key."""
    inks = ((ink.red(), ink.green(), ink.blue()) for ink in map(QColor, _inks(heatmap)))
    return [QColor(*(round(255 - (255 - part) * OPACITY) for part in ink)).name() for ink in inks]


def _inks(heatmap: Heatmap) -> tuple[str, ...]:
    return GOOD if heatmap.is_good else BAD


def paint_heatmap(painter: QPainter, frame: Frame, heatmap: Heatmap) -> None:
    colours = np.array([0, *(QColor(name).rgba() for name in _inks(heatmap))], dtype=np.uint32)
    pixels = np.ascontiguousarray(colours[heatmap.bands])
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_ARGB32)
    painter.save()
    if frame.painted:
        # The ground is paled for the bands to show on it, in a way that leaves outlines dark.
        painter.fillRect(frame.area(heatmap.size), faded("#808080", 0.2))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_ColorDodge)
        painter.fillRect(frame.area(heatmap.size), QColor("#4c5058"))
    painter.setOpacity(OPACITY)
    # So that walls stay as dark as they were.
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(frame.area(heatmap.size), image)
    painter.restore()
