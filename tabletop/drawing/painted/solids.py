"""Solids: crates, barrels, carts, boulders and whole buildings. Each fills its true outline."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, product

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF, QTransform

from tabletop.drawing.frame import Frame
from tabletop.drawing.painted.defaults import SMALL, TALL, material_of
from tabletop.drawing.painted.shapes import (
    OUTLINE,
    Box,
    box_round,
    line_width,
    polygon,
    transformed,
)
from tabletop.drawing.painted.smoke import paint_puffs
from tabletop.drawing.painted.textures import SHADE, brush, colour_of
from tabletop.drawing.painted.walls import paint_leaves
from tabletop.drawing.palette import WHITE, faded, pen
from tabletop.geometry.materials import Material
from tabletop.geometry.plane import Point, beside, heading
from tabletop.geometry.walls import Wall

ROOFING = {"tiles", "slate", "straw", "metal", "planks"}
"""What is painted as a pitched roof when it covers a tall rectangle."""
MOST_ALONG = 14
"""The most crates, barrels or clumps along one side of a solid."""


def paint_solids(painter: QPainter, frame: Frame, walls: Iterable[Wall]) -> None:
    solids = sorted((wall for wall in walls if wall.kind == "solid"), key=lambda wall: wall.top)
    with transformed(painter, frame.transform):
        for solid in solids:
            _solid(painter, frame, solid, material_of(solid), box_round(solid.points))


def _solid(painter: QPainter, frame: Frame, solid: Wall, material: Material, box: Box) -> None:
    if material == "smoke":
        paint_puffs(painter, *_scattered(solid.points, max(0.6, box.rect.height() / 3.5)))
        return
    is_box, is_round = box.filled > 0.97, len(solid.points) > 6 and 0.7 < box.filled < 0.9
    if material == "barrel" and is_round and box.rect.width() < 1.3 * box.rect.height():
        _barrel(painter, frame, box.transform.map(QPointF()), box.rect.width() * 0.54)
        return
    with transformed(painter, box.transform):
        texture = brush(material, frame)
        corner = QTransform.fromTranslate(box.rect.left(), box.rect.top())
        texture.setTransform(texture.transform() * corner)
        painter.setPen(pen(OUTLINE, line_width(frame) * 1.3))
        # A pillar or an altar is one block, and has no joints.
        is_block = material == "stone" and box.rect.height() <= SMALL
        painter.setBrush(colour_of(material) if is_block else texture)
        painter.drawPolygon(box.transform.inverted()[0].map(polygon(solid.points)))
        is_roofed = is_box and material in ROOFING and solid.top >= TALL and box.rect.height() > 1.5
        detail = _roof if is_roofed else DETAILS.get(material) if is_box else None
        if detail:
            detail(painter, frame, box)
    if material == "hedge":
        paint_leaves(painter, *_scattered(solid.points, 0.55))
    elif not detail:
        share = 0.3 if material == "rock" else 0.14
        _bevel(painter, solid.points, min(share * box.rect.height(), share * 2))


@lru_cache(maxsize=256)
def _scattered(points: tuple[Point, ...], size: float) -> tuple[list[Point], float]:
    """The centres of discs that fill an outline, and their radius, which is at least `size`."""
    shape = shapely.Polygon(points)
    left, top, right, bottom = shape.bounds
    size = max(size, max(right - left, bottom - top) / MOST_ALONG / 2)
    if (inner := shape.buffer(-size * 0.6)).is_empty:
        inner = shape
    x, y = np.mgrid[left:right:size, top:bottom:size].reshape(2, -1)
    rim = shapely.get_coordinates(inner.simplify(size / 4).segmentize(size))
    spots = np.vstack([rim, np.transpose([x, y])[shapely.contains_xy(inner, x, y)]])
    chance = np.random.default_rng(len(spots))
    spots = chance.permutation(spots) + chance.uniform(-size, size, spots.shape) / 5
    return [(x, y) for x, y in spots.tolist()], size


def _lit(facing: Point, strength: float) -> QColor:
    """What is laid over a slope that faces this way."""
    sun = -(facing[0] * 0.6 + facing[1] * 0.8)
    return faded(WHITE, sun * strength * 0.7) if sun > 0 else faded(SHADE, -sun * strength)


def _bevel(painter: QPainter, points: tuple[Point, ...], depth: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for facet, facing in _facets(points, depth):
        painter.setBrush(_lit(facing, 0.42))
        painter.drawPolygon(facet)


@lru_cache(maxsize=4096)
def _facets(points: tuple[Point, ...], depth: float) -> list[tuple[QPolygonF, Point]]:
    """The sloping rim inside each side of an outline, and the way that it faces."""
    ring = points if shapely.LinearRing(points).is_ccw else points[::-1]
    inward = [beside((0, 0), heading(a, b), 1) for a, b in pairwise(ring)]
    inner = []
    for (x, y), before, after in zip(
        ring, [inward[-1], *inward], [*inward, inward[0]], strict=True
    ):
        mitre = depth / max(0.3, 1 + before[0] * after[0] + before[1] * after[1])
        inner.append((x + (before[0] + after[0]) * mitre, y + (before[1] + after[1]) * mitre))
    return [
        (polygon([ring[n], ring[n + 1], inner[n + 1], inner[n]]), (-x, -y))
        for n, (x, y) in enumerate(inward)
    ]


def _roof(painter: QPainter, frame: Frame, box: Box) -> None:
    rect = box.rect
    ridge = QPointF(max(0, rect.right() - rect.height() * 0.4), 0)
    corners = rect.topLeft(), rect.topRight(), rect.bottomRight(), rect.bottomLeft()
    peaks = -ridge, ridge, ridge, -ridge
    painter.setPen(pen(faded(SHADE, 0.45), max(0.07, line_width(frame))))
    for n in range(4):
        facing, after = math.radians(box.angle + 90 * (n - 1)), (n + 1) % 4
        painter.setBrush(_lit((math.cos(facing), math.sin(facing)), 0.32))
        painter.drawPolygon([corners[n], corners[after], peaks[after], peaks[n]])
    painter.setPen(pen(faded(WHITE, 0.35), 0.1))
    painter.drawLine(-ridge, ridge)


def _cells(rect: QRectF, size: float) -> Iterator[QRectF]:
    """A rectangle cut into near squares of about that size."""
    rows = min(MOST_ALONG, max(1, round(rect.height() / size)))
    columns = min(MOST_ALONG, max(1, round(rect.width() / max(rect.height() / rows, size / 2))))
    width, height = rect.width() / columns, rect.height() / rows
    for column, row in product(range(columns), range(rows)):
        yield QRectF(rect.left() + column * width, rect.top() + row * height, width, height)


def _crates(painter: QPainter, frame: Frame, box: Box) -> None:
    edge, wood = line_width(frame), colour_of("crate")
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for n, cell in enumerate(_cells(box.rect, 1.4)):
        batten = cell.height() * 0.13
        inner = cell.adjusted(batten / 2, batten / 2, -batten / 2, -batten / 2)
        ends = (
            (inner.bottomLeft(), inner.topRight())
            if n % 2
            else (inner.topLeft(), inner.bottomRight())
        )
        painter.fillRect(cell, faded(SHADE, 0.14))
        for battens in (QPolygonF([*ends]), QPolygonF(inner)):
            for colour, width in (
                (wood.darker(190), batten + edge),
                (wood.lighter(110), batten - edge),
            ):
                ink = pen(colour, max(width, batten / 2))
                ink.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
                painter.setPen(ink)
                painter.drawPolyline(battens)
        painter.setPen(pen(OUTLINE, edge))
        painter.drawRect(cell)


def _barrels(painter: QPainter, frame: Frame, box: Box) -> None:
    painter.fillRect(box.rect, faded(SHADE, 0.5))
    for cell in _cells(box.rect, 0.9):
        _barrel(painter, frame, cell.center(), min(cell.width(), cell.height()) / 2)


def _barrel(painter: QPainter, frame: Frame, centre: QPointF, radius: float) -> None:
    painter.setPen(pen(OUTLINE, line_width(frame)))
    painter.setBrush(colour_of("barrel").lighter(125))
    painter.drawEllipse(centre, radius, radius)
    painter.setPen(pen("#3f444b", radius * 0.14))
    painter.setBrush(brush("barrel", frame))
    painter.drawEllipse(centre, radius * 0.74, radius * 0.74)
    painter.setPen(pen(OUTLINE, radius * 0.2))
    painter.drawPoint(centre + QPointF(0.3, -0.2) * radius)


def _rim(painter: QPainter, frame: Frame, rect: QRectF, colour: QColor) -> None:
    """Paint the sides of an open box, and their shadow inside it."""
    half = min(0.08, rect.height() / 10)
    inner = rect.adjusted(half, half, -half, -half)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(faded(SHADE, 0.25), 2 * half))
    painter.drawRect(inner.adjusted(2 * half, 2 * half, -half, -half))
    for ink, width in ((QColor(OUTLINE), 2 * half + 1.5 * line_width(frame)), (colour, 2 * half)):
        painter.setPen(pen(ink, width))
        painter.drawRect(inner)


def _cart(painter: QPainter, frame: Frame, box: Box) -> None:
    rect, wheel = box.rect, min(0.9, box.rect.width() * 0.3)
    painter.setPen(pen(OUTLINE, line_width(frame)))
    painter.setBrush(QColor("#4b4540"))
    for along, side in product((-0.27, 0.27), (-1, 1)):
        x, y = along * rect.width(), side * (rect.bottom() + 0.06)
        painter.drawRoundedRect(QRectF(x - wheel / 2, y - 0.09, wheel, 0.18), 0.05, 0.05)
    _rim(painter, frame, rect, colour_of("cart").lighter(125))


def _trough(painter: QPainter, frame: Frame, box: Box) -> None:
    _rim(painter, frame, box.rect, colour_of("stone"))


def _bales(painter: QPainter, frame: Frame, box: Box) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for cell in _cells(box.rect, 1.1):
        painter.setPen(pen(faded(SHADE, 0.55), 0.07))
        painter.drawRoundedRect(cell, 0.14, 0.14)
        painter.setPen(pen("#6d4c22", line_width(frame)))
        for y in (cell.top() + cell.height() * share for share in (0.3, 0.7)):
            painter.drawLine(QLineF(cell.left(), y, cell.right(), y))


DETAILS: dict[Material, Callable[[QPainter, Frame, Box], None]] = {
    "crate": _crates,
    "barrel": _barrels,
    "cart": _cart,
    "water": _trough,
    "straw": _bales,
}
"""What is added to a rectangle of each material, in the coordinates of its box."""
