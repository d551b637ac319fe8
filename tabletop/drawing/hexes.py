"""The grid of a map that has hexes."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from tabletop.drawing.frame import Frame
from tabletop.geometry.hexes import ROW
from tabletop.geometry.terrain import Terrain

SMALLEST = 9
"""Pixels across a hex, below which the grid would only grey the map."""


def paint_hexes(painter: QPainter, frame: Frame, terrain: Terrain, *strokes: QPen) -> None:
    """Paint the hex grid. Each side is drawn once, so that it is equally faint everywhere."""
    area = frame.area(terrain.size) & frame.rect
    if (hexes := terrain.hexes) is None or hexes.size * frame.scale < SMALLEST or area.isEmpty():
        return
    seen = frame.transform.inverted()[0].mapRect(area)
    size, pitch = hexes.size, hexes.size * ROW
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    rows = []
    for r in range(math.floor(seen.top() / pitch), math.ceil(seen.bottom() / pitch) + 2):
        first, last = (math.floor(x / size - r / 2) for x in (seen.left(), seen.right()))
        rows.append(row := QPainterPath())
        for q in range(first, last + 2):
            corners = hexes.corners((q, r))
            row.addPolygon(frame.line((*corners[4:], *corners[:2])))
    for stroke in strokes:
        for row in rows:
            painter.strokePath(row, stroke)
    painter.restore()
