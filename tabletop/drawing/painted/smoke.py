"""Smoke, as billows lit from the top left."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QRadialGradient

from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import canvas
from tabletop.drawing.painted.shapes import seeded, transformed
from tabletop.drawing.painted.textures import noise, tinted
from tabletop.drawing.palette import faded
from tabletop.geometry.plane import Point
from tabletop.geometry.smoke import Smoke

TONES = {False: ("#f7f7f5", "#969ca6"), True: ("#919aad", "#3e4558")}
"""The lit side of a billow and its shaded side, by whether it is night."""
BILLOWS = 60
SIDE, FRINGE, SHAPES = 288, 1.3, 4
"""The pixels across a cloud's image, how many radii out it reaches, and how many there are."""


def paint_smoke(painter: QPainter, frame: Frame, clouds: Iterable[Smoke], is_night: bool) -> None:
    with transformed(painter, frame.transform):
        for cloud in clouds:
            paint_puffs(painter, [cloud.at], cloud.radius, is_night)


def paint_puffs(
    painter: QPainter, spots: Iterable[Point], radius: float, is_night: bool = False
) -> None:
    """Paint a cloud at each spot, in yards. It is thick up to its radius, and wisps beyond."""
    reach = radius * FRINGE
    for x, y in spots:
        image = _cloud(seeded(x, y).randrange(SHAPES), is_night)
        painter.drawImage(QRectF(x - reach, y - reach, 2 * reach, 2 * reach), image)


@lru_cache(maxsize=2 * SHAPES)
def _cloud(shape: int, is_night: bool) -> QImage:
    (light, shade), rng = TONES[is_night], seeded(shape)
    image, painter = canvas(SIDE, SIDE, 1)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.translate(SIDE / 2, SIDE / 2)
    painter.scale(*2 * [SIDE / 2 / FRINGE])
    painter.setPen(Qt.PenStyle.NoPen)
    whole = QRectF(-FRINGE, -FRINGE, 2 * FRINGE, 2 * FRINGE)
    out = np.hypot(*np.mgrid[-FRINGE:FRINGE:96j, -FRINGE:FRINGE:96j])
    wisps = (1.17 - out + 0.13 * noise(shape, 96, 5)) * 2.6
    painter.drawImage(whole, tinted(np.minimum(wisps, (FRINGE - out) * 4).clip(0, 0.82), shade))
    for _ in range(BILLOWS):
        angle, radius = rng.uniform(0, math.tau), rng.uniform(0.16, 0.38)
        centre = QPointF(math.cos(angle), math.sin(angle)) * rng.random() ** 0.4 * (1.14 - radius)
        for colour, opacity, shift in ((shade, 0.4, 0.16), (light, 0.6, -0.16)):
            billow = QRadialGradient(spot := centre + QPointF(radius, radius) * shift, radius)
            for at, share in ((0, 1), (0.6, 0.6), (1, 0)):
                billow.setColorAt(at, faded(colour, opacity * share))
            painter.setBrush(billow)
            painter.drawEllipse(spot, radius, radius)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
    painter.drawImage(whole, tinted(0.16 * noise(SHAPES + shape, 96, 9), light, shade))
    painter.end()
    return image
