"""What lies flat: the map's floor, its scenery, the tops of platforms and the zones."""

import math
from functools import cache, lru_cache
from itertools import product

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPolygonF

from tabletop.board.scenario import Battlemap
from tabletop.drawing.frame import Frame
from tabletop.drawing.painted.defaults import material_of
from tabletop.drawing.painted.shapes import box_round, polygon, steps, transformed
from tabletop.drawing.painted.textures import SHADE, brush, noise, tinted
from tabletop.drawing.palette import faded, pen
from tabletop.drawing.relief import meets
from tabletop.geometry.materials import Material
from tabletop.geometry.plane import Point
from tabletop.geometry.relief import Relief

LOOSE = {"dirt", "grass", "sand", "gravel", "mud", "water", "snow", "straw", "hedge"}
"""The materials whose edges are ragged, and fade into what is round them."""
WEATHER = 64
"""Yards after which the floor's broad patches of light and dark repeat."""
FRINGES = 0.26, 0.12
"""Yards across the bands that blend such an edge."""
SLEEPER_GAP = 0.7


def paint_floors(painter: QPainter, frame: Frame, battlemap: Battlemap, relief: Relief) -> None:
    view = frame.view(frame.scale + 1)
    with transformed(painter, frame.transform):
        painter.fillRect(view, brush(battlemap.floor, frame))
        for patch in battlemap.scenery:
            if meets(view, patch.points):
                _patch(painter, frame, patch.points, patch.material)
        painter.setPen(Qt.PenStyle.NoPen)
        for platform in relief.platforms:
            if meets(view, platform.points):
                # What is higher is paler, so that two levels of one material can be told apart.
                lift = platform.height / (abs(platform.height) + 3)
                tone = faded("#fff6e0", lift * 0.2) if lift > 0 else faded(SHADE, -lift * 0.45)
                for fill in (brush(material_of(platform), frame), QBrush(tone)):
                    painter.setBrush(fill)
                    painter.drawPolygon(polygon(platform.points))
        for zone in battlemap.ground:
            if meets(view, zone.points):
                _patch(painter, frame, zone.points, material_of(zone))
        if frame.scale >= 3:
            _weather(painter, view & QRectF(0, 0, *battlemap.size))


def _weather(painter: QPainter, area: QRectF) -> None:
    """Paint broad patches of light and dark, which hide that the textures repeat."""
    columns = range(int(area.left() // WEATHER), math.ceil(area.right() / WEATHER))
    rows = range(int(area.top() // WEATHER), math.ceil(area.bottom() / WEATHER))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for column, row in product(columns, rows):
        painter.drawImage(QRectF(column * WEATHER, row * WEATHER, WEATHER, WEATHER), _patches())


@cache
def _patches() -> QImage:
    field = noise(20, 160, 7)
    return tinted(field * np.where(field > 0, 0.09, 0.12), "#fff3d0", "#2c3018")


def _patch(painter: QPainter, frame: Frame, points: tuple[Point, ...], material: Material) -> None:
    texture = brush(material, frame)
    if material not in LOOSE and material != "rails":
        painter.setPen(
            pen("#c09a52", 0.12) if material == "carpet" else pen(faded(SHADE, 0.35), 0.06)
        )
        painter.setBrush(texture)
        painter.drawPolygon(polygon(points))
        return
    outline, fringes = _ragged(points)
    painter.save()
    # So ragged an edge needs no smoothing, which would cost more than all the rest of the floor.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(texture)
    painter.drawPolygon(outline)
    painter.setBrush(QColor("#5c5138") if material == "water" else texture)
    painter.setOpacity(0.4)
    for fringe in fringes:
        painter.drawPolygon(fringe, Qt.FillRule.WindingFill)
    painter.restore()
    if material == "water":
        painter.setPen(pen(faded("#e6f4ee", 0.55), 0.1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(outline)
    if material == "rails":
        _track(painter, frame, points)


@lru_cache(maxsize=512)
def _ragged(points: tuple[Point, ...]) -> tuple[QPolygonF, list[QPolygonF]]:
    """An outline made uneven, and rougher bands round it in which its paint thins out."""
    ring = shapely.LinearRing(points)
    ring = ring if ring.is_ccw else ring.reverse()
    spots = shapely.get_coordinates(ring.segmentize(max(0.16, ring.length / 500)))[:-1]
    x, y = spots.T
    waves = [np.sin(2.3 * b + 1.1 * a) + np.sin(5.1 * b - 3.7 * a) / 2 for a, b in ((x, y), (y, x))]
    spots = np.mean([np.roll(spots, n, 0) for n in range(-2, 3)], 0) + 0.06 * np.transpose(waves)
    along = np.roll(spots, -2, 0) - np.roll(spots, 2, 0)
    out = along[:, ::-1] * (1, -1) / np.hypot(*along.T).clip(1e-9)[:, None]
    rng, fringes = np.random.default_rng(len(spots)), []
    for width in FRINGES:
        rough = rng.random((len(spots), 1))
        outer, inner = spots + out * width * (rough + np.roll(rough, 1)), spots - out * 0.05
        fringes.append(polygon(np.vstack([outer, outer[:1], inner[:1], inner[::-1]]).tolist()))
    return polygon(spots.tolist()), fringes


def _track(painter: QPainter, frame: Frame, points: tuple[Point, ...]) -> None:
    """Paint sleepers and two rails along the length of a patch."""
    rect, transform, *_ = box_round(points)
    view = transform.inverted()[0].mapRect(frame.view(3 * frame.scale))
    half = min(1.2, rect.height() * 0.42)
    shown, count = steps(view, (rect.left(), 0), (rect.right(), 0), SLEEPER_GAP)
    with transformed(painter, transform):
        for n in shown if frame.scale >= 4 else ():
            if n < count:
                x, wear = rect.left() + (n + 0.3) * rect.width() / count, math.sin(n * n)
                sleeper = QRectF(x, wear / 20 - half, 0.28, 2 * half)
                painter.fillRect(sleeper.translated(0.04, 0.04), faded(SHADE, 0.35))
                painter.fillRect(sleeper, QColor("#5e4630").lighter(102 + round(14 * wear)))
        rails = [QLineF(rect.left(), y, rect.right(), y) for y in (-half * 0.62, half * 0.62)]
        for ink, width, drop in ((faded(SHADE, 0.5), 0.15, 0.04), (QColor("#c3c8cd"), 0.08, 0)):
            painter.setPen(QPen(ink, width, c=Qt.PenCapStyle.FlatCap))
            painter.drawLines([rail.translated(0, drop) for rail in rails])
