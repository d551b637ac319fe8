"""A painting kept in squares, so that panning over it or shading it anew only copies pixels."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product

from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from tabletop.drawing.frame import Frame

Painting = Callable[[QPainter, Frame], None]
SIDE = 320
"""Pixels. It is a whole number of real pixels at each usual scaling of a display."""


class Tiles:
    """Only those in view are kept, so the memory is that of a screenful."""

    def __init__(self) -> None:
        self._subject: object = None
        self._tiles: dict[tuple[int, int], QImage] = {}

    def paint(self, painter: QPainter, frame: Frame, painting: Painting, subject: object) -> None:
        """`painting` must cover its frame, and depend on nothing else but `subject`."""
        subject = frame.scale, frame.text, frame.density, frame.painted, subject
        if self._subject != subject:
            self._subject, self._tiles = subject, {}
        columns, rows = (
            range(math.floor(-origin / SIDE), math.ceil((size - origin) / SIDE))
            for origin, size in zip(frame.origin, frame.size, strict=True)
        )
        self._tiles = {
            place: self._tiles[place] if place in self._tiles else _tile(frame, painting, *place)
            for place in product(columns, rows)
        }
        for (column, row), tile in self._tiles.items():
            painter.drawImage(QPointF(*frame.origin) + QPointF(column, row) * SIDE, tile)


def _tile(frame: Frame, painting: Painting, column: int, row: int) -> QImage:
    pixels = math.ceil(SIDE * frame.density)
    image = QImage(pixels, pixels, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(frame.density)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # A little too large, so that a grid line or a rounded-up pixel on the seam is painted.
        inset = replace(frame, origin=(2 - column * SIDE, 2 - row * SIDE), size=(SIDE + 4,) * 2)
        painter.translate(-2, -2)
        painting(painter, inset)
    return image
