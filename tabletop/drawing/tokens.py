"""Miniatures."""

import math
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPolygonF, QTransform

from tabletop.board.facing import facing
from tabletop.board.position import AnyPosition
from tabletop.drawing.frame import Frame, font
from tabletop.drawing.labels import Label, canvas
from tabletop.drawing.palette import INK, TONES, WHITE, emblem, faded, pen
from tabletop.drawing.portraits import square_portrait
from tabletop.geometry.plane import Point
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import level

LONGEST_NAME = 24


@dataclass(frozen=True)
class Token:
    name: str
    side: str
    at: Point
    facing: float
    stance: str
    condition: str
    wounds: int
    actions: tuple[int, int]
    note: str = ""
    portrait: str = ""
    has_front: bool = False
    """Whether it stands on a hex, three of whose sides are its front."""
    elevation: float = 0.0

    def label(self, number: int | None = None) -> Label:
        name = self.name if len(self.name) <= LONGEST_NAME else self.name[: LONGEST_NAME - 1] + "…"
        state = self.stance if self.condition == "up" else self.condition
        raised = level(self.elevation) if round(self.elevation, 1) else ""
        return Label(
            self.at,
            name if number is None else f"{number} {name}",
            note=" ".join(filter(None, ["" if state == "standing" else state, self.note, raised])),
            pips=self.actions if number is None else (0, 0),
        )


def tokens(system: AnySystem, position: AnyPosition) -> list[Token]:
    """A token for each figure. The fallen come first, so that others are drawn over them."""
    return [
        token_of(system, position, figure.name)
        for figure in sorted(position.figures.values(), key=lambda figure: figure.is_fighting)
        if figure.withdrawn != "left"
    ]


def token_of(system: AnySystem, position: AnyPosition, name: str) -> Token:
    figure, card = position[name], system.presenter.card(position, name)
    return Token(
        name,
        figure.side,
        figure.at,
        facing(position, figure),
        figure.stance,
        figure.condition,
        card.wounds,
        card.actions,
        card.note,
        figure.portrait,
        position.terrain.hexes is not None,
        elevation=position.elevation(figure),
    )


def sprite(frame: Frame, token: Token) -> tuple[QPointF, QImage]:
    """Its picture, and where the corner of that goes."""
    image = _miniature(
        frame.colour(token.side).name(),
        frame.side_number(token.side),
        round(frame.radius * 2) / 2,
        frame.density,
        round(token.facing / 5) * 5,
        token.stance,
        token.condition,
        token.wounds,
        token.portrait,
        token.has_front,
    )
    half = image.deviceIndependentSize().width() / 2
    return frame.to(token.at) - QPointF(half, half), image


@lru_cache(maxsize=512)
def _miniature(
    colour: str,
    side: int,
    radius: float,
    density: float,
    facing: int,
    stance: str,
    condition: str,
    wounds: int,
    portrait: str,
    has_front: bool,
) -> QImage:
    half = math.ceil(radius * (1.7 if has_front else 1.5) + 3)
    image, painter = canvas(2 * half, 2 * half, density)
    painter.translate(half, half)
    centre, rim = QPointF(), max(1.2, radius / 8)
    if condition == "up":
        if has_front and stance != "prone":
            _front(painter, colour, radius, facing)
        _facing_and_stance(painter, colour, radius, facing, stance)
    else:
        painter.setOpacity(0.4 if condition == "waiting" else 0.75)
    painter.setPen(pen(WHITE, rim))
    painter.setBrush(QColor(colour if condition in ("up", "waiting") else "#8a8f98"))
    inner = radius * (0.78 if stance != "standing" and condition == "up" else 1) - rim / 2
    painter.drawEllipse(centre, inner, inner)
    face = _face(portrait, math.ceil(2 * (inner * 0.8) * density)) if portrait else QImage()
    if face.isNull():
        painter.fillPath(emblem(side, centre, inner * 0.52), QColor(WHITE))
    else:
        _portrait(painter, face, inner * 0.8, density)
        painter.setPen(pen(WHITE, 1))
        painter.setBrush(QColor(colour))
        painter.drawPath(emblem(side, QPointF(inner, inner) * 0.72, max(4.0, inner * 0.3)))
    if condition in ("down", "dead"):
        painter.setPen(pen(INK, rim * 1.3))
        for slant in (1, -1)[: 1 + (condition == "dead")]:
            painter.drawLine(
                QPointF(-radius, radius * slant) * 0.7, QPointF(radius, -radius * slant) * 0.7
            )
    elif wounds:
        size = max(5.5, radius * 0.5)
        badge = QRectF(radius * 0.8 - size, -radius * 0.8 - size, 2 * size, 2 * size)
        painter.setPen(pen(WHITE, 1))
        painter.setBrush(QColor(TONES["bad"]))
        painter.drawEllipse(badge)
        painter.setFont(font(round(size * (1.5 if wounds < 10 else 1.1)), bold=True))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(wounds))
    painter.end()
    return image


@lru_cache(maxsize=512)
def _face(portrait: str, pixels: int) -> QImage:
    """A portrait as an image, cached apart from the miniature, which is remade as it turns."""
    face = square_portrait(portrait)
    fills = Qt.AspectRatioMode.KeepAspectRatioByExpanding
    smooth = Qt.TransformationMode.SmoothTransformation
    return face if face.isNull() else face.scaled(pixels, pixels, fills, smooth)


def _portrait(painter: QPainter, face: QImage, radius: float, density: float) -> None:
    brush = QBrush(face)
    brush.setTransform(
        QTransform.fromScale(1 / density, 1 / density).translate(
            -face.width() / 2, -face.height() / 2
        )
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawEllipse(QPointF(), radius, radius)


def _front(painter: QPainter, colour: str, radius: float, facing: int) -> None:
    """Paint a dark crescent across the front, which comes to a point straight ahead."""
    shape = QPainterPath(QPointF(0, -1.12 * radius))
    shape.quadTo(QPointF(1.05, -1.3) * radius, QPointF(1.58, 0) * radius)
    shape.quadTo(QPointF(1.05, 1.3) * radius, QPointF(0, 1.12) * radius)
    painter.save()
    painter.rotate(facing)
    painter.setPen(pen(faded(WHITE, 0.9), 1))
    painter.setBrush(QColor(colour).darker(190))
    painter.drawPath(shape)
    painter.restore()


def _facing_and_stance(
    painter: QPainter, colour: str, radius: float, facing: int, stance: str
) -> None:
    """Paint a nose for the facing, with a broken ring if crouched or a long shape if prone."""
    painter.save()
    painter.rotate(facing)
    painter.setPen(pen(faded(WHITE, 0.9), 1))
    painter.setBrush(QColor(INK))
    length = min(0.42, 7 / radius)
    nose = (1 + length, 0.0), (1 - 0.7 * length, 1.3 * length), (1 - 0.7 * length, -1.3 * length)
    painter.drawPolygon(QPolygonF([QPointF(x, y) * radius for x, y in nose]))
    if stance == "prone":
        painter.setBrush(QColor(colour))
        body = QRectF(-1.45 * radius, -0.45 * radius, 2.2 * radius, 0.9 * radius)
        painter.drawRoundedRect(body, 0.45 * radius, 0.45 * radius)
    elif stance == "crouched":
        painter.setPen(pen(colour, radius / 5, 1.6, 1))
        painter.setBrush(QColor(WHITE))
        painter.drawEllipse(QPointF(), radius * 0.92, radius * 0.92)
    else:
        painter.setPen(pen(faded(INK, 0.55), 1.2))
        painter.drawEllipse(QPointF(), radius + 0.3, radius + 0.3)
    painter.restore()
