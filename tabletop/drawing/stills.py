"""Paintings kept as pixels, so that showing them again, moved or scaled, paints nothing."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QMargins, QPoint, QRect, QRectF
from PySide6.QtGui import QImage, QPainter, QRegion

from tabletop.drawing.frame import Frame

Painting = Callable[[QPainter, Frame], None]
AHEAD = 120
"""Pixels painted beyond the edge of a moving view, so that most of its steps paint nothing."""


class Still(NamedTuple):
    frame: Frame
    image: QImage

    @classmethod
    def of(cls, painting: Painting, frame: Frame) -> "Still":
        """`painting` must cover its frame."""
        width, height = (math.ceil(side * frame.density) for side in frame.size)
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(frame.density)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painting(painter, frame)
        return cls(frame, image)

    def place_in(self, frame: Frame) -> QRect:
        """The pixels that it covers in another frame."""
        area = frame.transform.mapRect(self.frame.view(0))
        return QRect(area.topLeft().toPoint(), area.bottomRight().toPoint() - QPoint(1, 1))

    def fill(self, painter: QPainter, frame: Frame, bare: QRegion) -> QRegion:
        """Paint it over as much of a region as it covers. Returns the rest of the region."""
        if bare.intersects(place := self.place_in(frame)):
            painter.setClipRegion(bare)
            if self.frame.scale == frame.scale:
                painter.drawImage(place.topLeft(), self.image)
            else:
                painter.drawImage(QRectF(place), self.image)
        return bare.subtracted(QRegion(place))


class Patchwork:
    """A view as it was when it began to move, with patches for what has since come into it."""

    def __init__(self, first: Still, patching: Painting) -> None:
        self._stills, self._patching = [first], patching

    def paint(self, painter: QPainter, frame: Frame) -> None:
        view = frame.rect.toAlignedRect()
        self._stills = [still for still in self._stills if still.place_in(frame).intersects(view)]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        bare = QRegion(view)
        for still in self._stills:
            bare = still.fill(painter, frame, bare)
        while not bare.isEmpty():
            gaps: list[QRect] = list(bare)  # type: ignore[call-overload]
            gap = _with_more_outside(max(gaps, key=lambda r: r.width() * r.height()), view)
            origin = frame.origin[0] - gap.left(), frame.origin[1] - gap.top()
            part = replace(frame, origin=origin, size=(gap.width(), gap.height()))
            self._stills.append(patch := Still.of(self._patching, part))
            bare = patch.fill(painter, frame, bare)
        painter.restore()


def _with_more_outside(gap: QRect, view: QRect) -> QRect:
    touching = (
        gap.left() == view.left(),
        gap.top() == view.top(),
        gap.right() == view.right(),
        gap.bottom() == view.bottom(),
    )
    return gap + QMargins(*(AHEAD if touches else 1 for touches in touching))
