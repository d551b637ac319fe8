"""Labels, placed so that they cover neither one another nor the miniatures."""

import math
from bisect import bisect, insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import shapely
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen
from shapely.geometry.base import BaseGeometry

from tabletop.drawing.frame import Frame, font
from tabletop.drawing.palette import INK, WHITE, faded, pen
from tabletop.geometry.plane import Point

WAYS = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
DARK = "#14161a", 0.8


@dataclass(frozen=True)
class Label:
    at: Point
    text: str
    colour: str | None = None
    """The colour of its background. None is a name's plain plate."""
    note: str = ""
    pips: tuple[int, int] = (0, 0)
    stance: str = ""
    """Added to the note in the plain drawing, which has no poses."""
    scale: float = 1.0
    """The size of the figure that it names, against a person's."""


def canvas(width: float, height: float, density: float) -> tuple[QImage, QPainter]:
    """A clear image and its painter, which the caller ends."""
    size = math.ceil(width * density), math.ceil(height * density)
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return image, painter


def paint_pips(
    painter: QPainter, left: QPointF, size: float, pips: tuple[int, int], ink: QColor
) -> None:
    """Paint a full dot for each Action left, and an empty one for each spent."""
    painter.setPen(pen(ink, 1))
    for n in range(pips[1]):
        painter.setBrush(ink if n < pips[0] else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(left + QPointF((n + 0.5) * size, 0), size * 0.33, size * 0.33)


def arrange(
    frame: Frame,
    labels: Iterable[Label],
    taken: list[QRectF],
    lines: Sequence[BaseGeometry] = (),
    avoided: Sequence[QRectF] = (),
) -> Iterator[tuple[Label, QRectF, QImage]]:
    """Find each label a place, and add it to `taken`. Earlier labels get the better ones.

    It covers none of `lines`, which are in yards. With no room at all it is left out, and zooming
    in makes room. What is `avoided` is covered only if it would otherwise have to go further off.
    """
    # In order of their tops, so that each label need look only at a band across the map.
    rows = sorted(taken, key=QRectF.top) if (labels := list(labels)) else []
    tallest = max(map(QRectF.height, rows), default=0)
    for label in labels:
        anchor = frame.to(label.at)
        if not frame.rect.contains(anchor):
            continue
        image, radius = _image(frame, label), frame.radius * label.scale
        size = image.deviceIndependentSize()
        reach = QRectF(0, 0, 2 * size.width() + 8 * frame.text, 11 * frame.text)
        reach.adjust(0, 0, 3 * radius, 3 * radius)
        reach.moveCenter(anchor)
        first = bisect(rows, reach.top() - tallest, key=QRectF.top)
        band = rows[first : bisect(rows, reach.bottom(), key=QRectF.top)]
        near = list(filter(reach.intersects, band))
        shunned = list(filter(reach.intersects, avoided))
        for gap in (
            radius * (1.1 if frame.painted else 1.3) + 2 + step * frame.text * 1.7
            for step in range(3)
        ):
            spots = (
                QRectF(
                    anchor.x() + dx * gap * (0.8 if dy else 1) + (dx - 1) * size.width() / 2,
                    anchor.y() + dy * gap * (0.8 if dx else 1) + (dy - 1) * size.height() / 2,
                    size.width(),
                    size.height(),
                )
                for dx, dy in WAYS
            )
            free: Iterator[QRectF] = (
                s for s in spots if frame.rect.contains(s) and not any(map(s.intersects, near))
            )
            if shunned:
                free = iter(sorted(free, key=lambda s: any(map(s.intersects, shunned))))
            clear = (s for s in free if not shapely.intersects(lines, in_yards(frame, s)).any())
            if (spot := next(clear if lines else free, None)) is not None:
                taken.append(spot)
                insort(rows, spot, key=QRectF.top)
                tallest = max(tallest, spot.height())
                yield label, spot, image
                break


def in_yards(frame: Frame, box: QRectF) -> BaseGeometry:
    """The ground under a box of pixels, with the half-width of a drawn line to spare."""
    (x, y), scale = frame.origin, frame.scale
    left, top, right, bottom = box.left() - 2, box.top() - 2, box.right() + 2, box.bottom() + 2
    return shapely.box(
        (left - x) / scale, (top - y) / scale, (right - x) / scale, (bottom - y) / scale
    )


class Plate(NamedTuple):
    """A label made ready to paint."""

    corner: QPoint
    image: QImage
    leader: tuple[QPen, QLineF] | None


def paint_plates(painter: QPainter, ready: Iterable[Plate]) -> None:
    # In a PDF, an image takes on the transparency of whatever brush was last set.
    painter.setBrush(QColor(WHITE))
    for corner, image, leader in ready:
        if leader:
            painter.setPen(leader[0])
            painter.drawLine(leader[1])
        painter.drawImage(corner, image)


def plates(frame: Frame, placed: Iterable[tuple[Label, QRectF, QImage]]) -> Iterator[Plate]:
    for label, spot, image in placed:
        anchor = frame.to(label.at)
        x = min(max(anchor.x(), spot.left()), spot.right())
        y = min(max(anchor.y(), spot.top()), spot.bottom())
        way, leader = QPointF(x, y) - anchor, None
        radius = frame.radius * label.scale
        if (length := math.hypot(way.x(), way.y())) > radius * 1.5 + 6:
            line = QLineF(anchor + way * (radius / length), anchor + way)
            leader = pen(faded(label.colour or INK, 0.8), 1), line
        yield Plate(spot.topLeft().toPoint(), image, leader)


def _image(frame: Frame, label: Label) -> QImage:
    note = label.note if frame.painted else f"{label.stance} {label.note}".strip()
    # Names on the painted table grow a little with the miniatures, for a screen across the room.
    size = frame.text
    if frame.painted:
        size -= 1 if label.colour or frame.radius >= 1.5 * frame.text else 2
    return _plate(label.text, label.colour, note, label.pips, size, frame.density, frame.painted)


@lru_cache(maxsize=1024)
def _plate(
    text: str,
    colour: str | None,
    note: str,
    pips: tuple[int, int],
    size: int,
    density: float,
    is_dark: bool,
) -> QImage:
    main, small = font(size, bold=colour is None), font(size - bool(text) * (1 if is_dark else 2))
    pad, pip, height = (
        size * (0.6 if colour else 0.45 if is_dark else 0.35),
        size * 0.62,
        size * (1.65 if colour else 1.35),
    )
    text_width = QFontMetricsF(main).horizontalAdvance(text)
    note = f" {note}" if text and note else note
    note_width = QFontMetricsF(small).horizontalAdvance(note)
    pips_width = pip * pips[1] + 3 if pips[1] else 0
    box = QRectF(0, 0, 2 * pad + text_width + note_width + pips_width, height)
    image, painter = canvas(box.width(), height, density)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour) if colour else faded(*(DARK if is_dark else (WHITE, 0.85))))
    corner = height / (2 if colour or is_dark else 4)
    painter.drawRoundedRect(box, corner, corner)
    ink, left = (
        QColor(WHITE if colour or is_dark else INK),
        Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine,
    )
    painter.setPen(ink)
    painter.setFont(main)
    painter.drawText(box.adjusted(pad, 0, 0, 0), left, text)
    painter.setFont(small)
    painter.drawText(box.adjusted(pad + text_width, 0, 0, 0), left, note)
    paint_pips(painter, QPointF(pad + text_width + note_width + 3, height / 2), pip, pips, ink)
    painter.end()
    return image
