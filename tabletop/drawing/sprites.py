"""A token's picture, with its badges. Pictures are kept, since painting one is slow."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF, QTransform

from tabletop.drawing.counters import GREY, cross_out, paint_counter, paint_marker
from tabletop.drawing.frame import SMALLEST, Frame, font
from tabletop.drawing.keeping import kept
from tabletop.drawing.labels import canvas
from tabletop.drawing.miniatures.model import Model
from tabletop.drawing.miniatures.picture import REACH, paint_base, paint_figure, paint_front
from tabletop.drawing.palette import INK, TONES, WHITE, emblem, pen
from tabletop.drawing.portraits import paint_portrait
from tabletop.drawing.tokens import Token


class Sprite(NamedTuple):
    """All that a token's picture depends on."""

    style: Literal["miniature", "counter", "marker"]
    radius: float
    density: float
    colour: str
    side: int
    condition: str
    is_hidden: bool
    is_seen: bool
    initial: str = ""
    facing: int = 0
    stance: str = ""
    has_front: bool = False
    wounds: int = 0
    is_unaware: bool = False
    portrait: str = ""
    model: Model | None = None


def radii(frame: Frame, tokens: Sequence[Token]) -> list[float]:
    """Each token's radius in pixels. One drawn larger than life shrinks to fit between others."""
    sizes, true = np.full(len(tokens), frame.radius), frame.base_radius * frame.scale
    standing = [number for number, token in enumerate(tokens) if token.condition == "up"]
    if frame.painted and not frame.is_far_out and true < frame.radius and standing[1:]:
        spots = np.array([complex(*tokens[number].at) for number in standing])
        gaps = np.partition(abs(spots - spots[:, None]), 1)[:, 1] * frame.scale
        sizes[standing] = (gaps / 2).clip(max(true, SMALLEST), frame.radius)
    return [size * token.model.scale for size, token in zip(sizes.tolist(), tokens, strict=True)]


def sprite(frame: Frame, token: Token, radius: float) -> QImage:
    """A token's picture, which is square and has the token at its centre."""
    radius = round(radius) if frame.painted else round(radius * 2) / 2
    common = (
        radius,
        frame.density,
        frame.colour(token.side).name(),
        frame.side_number(token.side),
        token.condition,
        token.is_hidden,
        token.is_seen,
    )
    if frame.is_far_out:
        return _paint(Sprite("marker", *common, token.name[:1].upper()))
    wanted = Sprite(
        "miniature" if frame.painted else "counter",
        *common,
        "",
        round(token.facing / 5) * 5,
        token.stance,
        token.has_front,
        token.wounds,
        token.is_unaware,
        token.portrait,
        token.model if frame.painted else None,
    )
    return _paint(wanted)


@kept(48_000_000)
def _paint(it: Sprite) -> QImage:
    radius, is_fallen = it.radius, it.condition in ("down", "dead")
    half = math.ceil(radius * (REACH if it.model else 1.7) + 3)
    image, painter = canvas(2 * half, 2 * half, it.density)
    painter.translate(half, half)
    if it.style == "marker":
        paint_marker(painter, radius, GREY if is_fallen else it.colour, it.side, it.initial)
    elif it.model:
        _miniature(painter, it, it.model)
    else:
        paint_counter(
            painter, radius, it.colour, it.side, it.facing, it.stance, it.condition, it.has_front
        )
        if paint_portrait(painter, QPointF(), radius * 0.7, it.portrait):
            painter.setPen(pen(WHITE, 1))
            painter.setBrush(QColor(it.colour))
            painter.drawPath(emblem(it.side, QPointF(radius, radius) * 0.68, max(4, radius * 0.3)))
    if not it.model:
        cross_out(painter, radius, it.condition)
    painter.setOpacity(1)
    if it.is_hidden or it.condition == "waiting":
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        painter.fillRect(QRectF(-half, -half, 2 * half, 2 * half), QColor(0, 0, 0, 135))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
    _badges(painter, it, is_fallen)
    painter.end()
    return image


def _miniature(painter: QPainter, it: Sprite, model: Model) -> None:
    is_out = it.condition not in ("up", "waiting")
    paint_base(painter, it.radius, it.colour, it.side, is_out)
    if it.has_front and it.stance != "prone" and not is_out:
        paint_front(painter, it.radius, it.facing)
    paint_figure(painter, it.radius, model, it.colour, it.facing)
    if not is_out and paint_portrait(painter, QPointF(), it.radius * 0.76, it.portrait):
        # A portrait stays upright and hides the body, so a notch gives the facing.
        notch = [QPointF(x, y) * it.radius for x, y in ((1.3, 0), (0.8, 0.3), (0.8, -0.3))]
        painter.setPen(pen(INK, 1))
        painter.setBrush(QColor(WHITE))
        painter.drawPolygon(QTransform().rotate(it.facing).map(QPolygonF(notch)))


def _badges(painter: QPainter, it: Sprite, is_fallen: bool) -> None:
    """Paint a dashed ring if it is hidden, and a sign at a corner for each other state."""
    size, out = min(11.0, max(5.5, it.radius * 0.34)), it.radius * 0.9
    if it.is_hidden:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for stroke in (pen(INK, 3), pen(WHITE, 1.6, 2.5, 2)):
            painter.setPen(stroke)
            painter.drawEllipse(QPointF(), it.radius * 1.3, it.radius * 1.3)
    if it.condition == "dead" and it.model:
        _badge(painter, QPointF(out, -out), size, INK, "")
        for slant in (size * 0.4, -size * 0.4):
            painter.setPen(pen(WHITE, size / 4))
            painter.drawLine(QLineF(-size * 0.4, slant, size * 0.4, -slant).translated(out, -out))
    elif it.wounds and not is_fallen:
        _badge(painter, QPointF(out, -out), size, TONES["bad"], str(it.wounds))
    if it.is_unaware or (it.condition == "asleep" and it.model):
        _badge(painter, QPointF(-out, out), size, "#4a4f8c", "z")
    if it.is_seen:
        _eye(painter, QPointF(-out, -out), size)


def _badge(painter: QPainter, centre: QPointF, size: float, colour: str, text: str) -> None:
    box = QRectF(-size, -size, 2 * size, 2 * size).translated(centre)
    painter.setPen(pen(WHITE, 1))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(box)
    painter.setFont(font(round(size * (1.5 if len(text) < 2 else 1.1)), bold=True))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _eye(painter: QPainter, centre: QPointF, size: float) -> None:
    lids = QPainterPath(QPointF(-1.3 * size, 0))
    lids.quadTo(0, -1.6 * size, 1.3 * size, 0)
    lids.quadTo(0, 1.6 * size, -1.3 * size, 0)
    painter.setPen(pen(INK, 1.1))
    painter.setBrush(QColor(WHITE))
    painter.drawPath(lids.translated(centre))
    painter.setBrush(QColor(INK))
    painter.drawEllipse(centre, size * 0.36, size * 0.36)
