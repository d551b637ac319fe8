"""Helpers for painters that work in yards."""

import math
import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF, QTransform

from tabletop.drawing.frame import Frame
from tabletop.geometry.plane import Point, bearing, between, where_positive

OUTLINE = "#2a221c"


@contextmanager
def transformed(painter: QPainter, transform: QTransform) -> Iterator[None]:
    painter.save()
    painter.setTransform(transform, combine=True)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    yield
    painter.restore()


def polygon(points: Iterable[Point]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points])


def line_width(frame: Frame) -> float:
    """The yards across a piece's outline, which is never under a pixel."""
    return max(0.035, 1.05 / frame.scale)


def seeded(*numbers: float) -> random.Random:
    """Chance that is the same whenever these numbers are, such as those of a place."""
    return random.Random(hash(tuple(round(number * 100) for number in numbers)))


class Box(NamedTuple):
    """The smallest rectangle round an outline."""

    rect: QRectF
    """About its own centre, with its longer side along x."""
    transform: QTransform
    """From those coordinates to the map's."""
    angle: float
    filled: float
    """The share of it that the outline covers."""


@lru_cache(maxsize=4096)
def box_round(points: tuple[Point, ...]) -> Box:
    shape = shapely.Polygon(points)
    a, b, c = shapely.get_coordinates(shapely.oriented_envelope(shape.buffer(1e-6, 1)))[:3].tolist()
    sides = [
        (round(math.dist(*ends), 3), -round(bearing(*ends)) % 180, ends)
        for ends in [(a, b), (b, c)]
    ]
    (width, _, _), (length, _, ends) = sorted(sides, key=lambda side: (side[0], -side[1]))
    angle = round(bearing(*ends) + 45, 2) % 180 - 45
    transform = QTransform.fromTranslate(*between(a, c, 0.5)).rotate(angle)
    rect = QRectF(-length / 2, -width / 2, length, width)
    return Box(rect, transform, angle, shape.area / max(length * width, 1e-9))


def steps(view: QRectF, a: Point, b: Point, gap: float) -> tuple[range, int]:
    """Which of the posts along a line are in view, counted from 0, and the number of the last."""
    count = max(1, round(math.dist(a, b) / gap))
    span = where_positive(
        (a[0] - view.left(), b[0] - view.left()),
        (view.right() - a[0], view.right() - b[0]),
        (a[1] - view.top(), b[1] - view.top()),
        (view.bottom() - a[1], view.bottom() - b[1]),
    )
    shown = range(int(span[0] * count), math.ceil(span[1] * count) + 1) if span else range(0)
    return shown, count
