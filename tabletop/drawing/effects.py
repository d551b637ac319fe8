"""Flashes, tracers, blows, bursts and falls, each painted as it is at one moment."""

import math
import random
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPolygonF,
    QRadialGradient,
)

from tabletop.drawing.dice_cards import FALL, PANEL, dice_card, edge_of
from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import WAYS
from tabletop.drawing.palette import INK, WHITE, faded, pen
from tabletop.systems.protocol.effects import IMPACT, Burst, Playing, ResultCard, Swing, Tracer

GLOWS = {"bullet": "#ffd75e", "arrow": "#f4ecd2", "spell": "#b78cff", "thrown": "#f4ecd2"}
SPARKS = {"figure": "#ff3b30", "wall": "#ffe9b0", None: "#cbbd9d"}


def paint_effects(painter: QPainter, frame: Frame, playing: Sequence[Playing]) -> None:
    """Paint all but the cards, which go over the rest."""
    for each in playing:
        for effect in each.effects:
            painter.save()
            match effect:
                case Tracer():
                    _tracer(painter, frame, effect, each.age)
                case Swing():
                    _swing(painter, frame, effect, each.age)
                case Burst():
                    _burst(painter, frame, effect, each.age)
                case ResultCard(fall=fall) if fall and each.age >= IMPACT:
                    _fall(painter, frame, frame.to(effect.at), each.age - IMPACT)
            painter.restore()


def paint_cards(
    painter: QPainter, frame: Frame, playing: Sequence[Playing], bases: Sequence[QRectF]
) -> list[QRectF]:
    """Paint the cards, clear of `bases` and tracers if they can be, and return their boxes."""
    boxes: list[QRectF] = []
    for each in playing:
        for card in each.effects:
            if isinstance(card, ResultCard) and each.age >= IMPACT:
                boxes.append(_card(painter, frame, card, each, bases, boxes))
    return boxes


def _share(age: float, start: float, seconds: float) -> float:
    return min(1.0, max(0.0, (age - start) / seconds))


def _glow(painter: QPainter, at: QPointF, radius: float, colour: str, strength: float) -> None:
    light = QRadialGradient(at, radius)
    stops = (
        (0.0, faded(WHITE, strength)),
        (0.3, faded(colour, strength * 0.85)),
        (1.0, faded(colour, 0)),
    )
    light.setStops(list(stops))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(light)
    painter.drawEllipse(at, radius, radius)


def _star(painter: QPainter, at: QPointF, radius: float, colour: QColor, rays: int = 9) -> None:
    pick, corners = random.Random(rays), []
    for number in range(2 * rays):
        far = radius * (0.3 if number % 2 else pick.uniform(0.6, 1))
        corners.append(at + _way(math.pi * number / rays) * far)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF(corners))


def _way(angle: float) -> QPointF:
    return QPointF(math.cos(angle), math.sin(angle))


def _tracer(painter: QPainter, frame: Frame, shot: Tracer, age: float) -> None:
    line, size, colour = (
        QLineF(frame.to(shot.start), frame.to(shot.end)),
        frame.radius,
        GLOWS[shot.missile],
    )
    # From here on, the missile flies along +x from the origin.
    painter.translate(line.p1())
    painter.rotate(-line.angle())
    muzzle, flown = min(size * 1.6, line.length() / 2), _share(age, 0, IMPACT)
    stop = max(muzzle, line.length() - size * 0.5 * (shot.strikes == "figure"))
    start, head = QPointF(muzzle, 0), QPointF(muzzle + (stop - muzzle) * flown, 0)
    width = min(5.0, max(3.0, size / 6))
    for paint, wide, opacity in (
        (colour, 3.4, 0.3),
        (INK, 1.9, 0.55),
        (colour, 1, 1),
        (WHITE, 0.4, 1),
    ):
        trail = QLinearGradient(start, head)
        trail.setStops([(0.0, faded(paint, opacity * 0.45)), (1.0, faded(paint, opacity))])
        stroke = pen(paint, width * wide * (1 if shot.missile in ("bullet", "spell") else 0.6))
        stroke.setBrush(trail)
        painter.setPen(stroke)
        painter.drawLine(start, head)
    if shot.missile in ("bullet", "spell"):
        flare = 1 - 0.45 * _share(age, 0.1, 0.5)
        _glow(
            painter, start, size * 1.7 * flare, "#ffab1f" if shot.missile == "bullet" else colour, 1
        )
        _star(painter, start, size * flare, QColor("#fffbe0"), 7)
    if shot.missile == "arrow":
        _arrow(painter, head, size)
    elif shot.missile == "thrown":
        painter.setPen(pen(WHITE, 1.2))
        painter.setBrush(QColor("#39422f"))
        ball = size * (0.25 + 0.3 * math.sin(math.pi * flown))
        painter.drawEllipse(head, ball, ball)
    elif flown < 1 or shot.missile == "spell":
        _glow(painter, head, size * (1.3 if shot.missile == "spell" else 0.6), colour, 1)
    if flown == 1 and (shot.strikes or shot.missile == "bullet"):
        _sparks(
            painter, head, size * (1 if shot.strikes else 0.6), SPARKS[shot.strikes], age - IMPACT
        )


def _arrow(painter: QPainter, tip: QPointF, size: float) -> None:
    nock = tip - QPointF(size * 1.3, 0)
    for paint, width in ((INK, size / 9 + 2), ("#f4ecd2", size / 9)):
        painter.setPen(pen(paint, width))
        painter.drawLine(nock, tip)
        for side in (-1, 1):
            painter.drawLine(
                nock + QPointF(size * 0.2, 0), nock + QPointF(-0.1, side * 0.18) * size
            )
            painter.drawLine(tip, tip + QPointF(-0.22, side * 0.12) * size)


def _sparks(painter: QPainter, at: QPointF, size: float, colour: str, age: float) -> None:
    size, spread, pick = min(size, 34), _share(age, 0, 0.45), random.Random(1)
    _glow(painter, at, size * 1.2, colour, 0.9 * (1 - spread))
    _star(painter, at, size * (1.1 - 0.6 * spread), QColor(colour))
    _star(painter, at, size * (0.55 - 0.3 * spread), QColor(WHITE))
    painter.setPen(pen(faded(colour, 1 - spread), 2))
    for _ in range(10):
        way = _way(pick.uniform(0, math.tau)) * size * pick.uniform(1, 2)
        painter.drawLine(at + way * (0.2 + spread), at + way * (0.45 + spread))


def _swing(painter: QPainter, frame: Frame, blow: Swing, age: float) -> None:
    """Paint an arrow that curves from the attacker to its target."""
    line, size = QLineF(frame.to(blow.start), frame.to(blow.end)), frame.radius
    painter.translate(line.p1())
    painter.rotate(-line.angle())
    length, thick = max(line.length(), size), min(10.0, max(4.0, size / 4))
    curve = QPainterPath(QPointF(size * 0.3, size * 0.6))
    curve.quadTo(length * 0.5, size * 1.7, length - size * 0.35, size * 0.5)
    done = max(0.05, _share(age, 0, IMPACT))
    points = [curve.pointAtPercent(done * step / 12) for step in range(13)]
    way = _way(-math.radians(curve.angleAtPercent(done)))
    aside, tip = QPointF(-way.y(), way.x()) * thick * 1.3, points[-1] + way * thick * 1.2
    barbs = QPolygonF([tip, tip - way * thick * 2.4 + aside, tip - way * thick * 2.4 - aside])
    colour = FALL if blow.lands else "#e8edf3"
    for paint, more in ((WHITE if blow.lands else INK, 3), (colour, 0)):
        painter.setPen(pen(paint, thick + more))
        painter.drawPolyline(points[:-1])
        painter.setPen(pen(paint, 1 + more))
        painter.setBrush(QColor(paint))
        painter.drawPolygon(barbs)
    if age >= IMPACT:
        at = QPointF(length - size * (0.3 if blow.lands else 1), 0)
        _sparks(painter, at, size * 0.6, SPARKS["figure" if blow.lands else "wall"], age - IMPACT)


def _burst(painter: QPainter, frame: Frame, burst: Burst, age: float) -> None:
    at, radius, pick = frame.to(burst.at), burst.radius * frame.scale, random.Random(2)
    grown, spent = _share(age, 0, 0.4) ** 0.5, _share(age, 0.4, 1.2)
    cloud = "#dfe2e6" if burst.is_smoke else "#2e2a27"
    painter.setPen(Qt.PenStyle.NoPen)
    for _ in range(26):
        centre = at + _way(pick.uniform(0, math.tau)) * radius * grown * pick.uniform(0.15, 0.7)
        puff = QRadialGradient(centre, size := radius * pick.uniform(0.25, 0.42) * grown + 1)
        puff.setStops([(0.0, faded(cloud, 0.75 - 0.45 * spent)), (1.0, faded(cloud, 0))])
        painter.setBrush(puff)
        painter.drawEllipse(centre, size, size)
    if burst.is_smoke:
        return
    _glow(painter, at, radius * grown + 1, "#ff6a13", 1 - 0.7 * spent)
    _star(painter, at, radius * grown * 0.85, faded("#ffb52e", 1 - spent), 13)
    _star(painter, at, radius * grown * 0.45, faded("#fff8d8", 1 - spent), 11)
    painter.setPen(pen(faded(WHITE, 0.9 - 0.6 * spent), 3))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(at, radius * grown, radius * grown)


def _fall(painter: QPainter, frame: Frame, at: QPointF, age: float) -> None:
    """Paint red ripples, and a ring that stays."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    ring = frame.radius * 1.65
    for delay in (0, 0.25, 0.5):
        if 0 < (share := _share(age, delay, 0.9)) < 1:
            painter.setPen(pen(faded(FALL, 1 - share), 5))
            painter.drawEllipse(at, *2 * [ring + share * frame.text * 4])
    for colour, width in ((WHITE, 6.5), (FALL, 4)):
        painter.setPen(pen(colour, width))
        painter.drawEllipse(at, ring, ring)


def _card(
    painter: QPainter,
    frame: Frame,
    card: ResultCard,
    playing: Playing,
    bases: Sequence[QRectF],
    cards: Sequence[QRectF],
) -> QRectF:
    """Paint a card beside its figure, or on the arrow of its blow, and return its box."""
    image = dice_card(card, round(max(frame.text * 1.2, min(frame.size) / 40)), frame.density)
    anchor, gap = frame.to(card.at), frame.radius * 1.7 + frame.text
    rim, flight = frame.radius * (1.65 if card.fall else 1), list[QPointF]()
    for effect in playing.effects:
        if isinstance(effect, Tracer | Swing):
            line = QLineF(frame.to(effect.start), frame.to(effect.end))
            flight += [line.pointAt(step / 24) for step in range(25)]
            if isinstance(effect, Swing) and line.length():
                aside = QPointF(-line.dy(), line.dx()) / line.length()
                anchor, rim = line.center() + aside * frame.radius * 1.12, 0
                gap = frame.radius * 0.7 + frame.text
    box = _place(frame, anchor, gap, image.deviceIndependentSize(), flight, bases, cards)
    painter.setOpacity(0.3 + 0.7 * _share(playing.age, IMPACT, 0.1))
    _tail(painter, box, anchor, rim, frame.text * 0.6, edge_of(card))
    painter.drawImage(box.topLeft().toPoint(), image)
    painter.setOpacity(1)
    return box


def _place(
    frame: Frame,
    anchor: QPointF,
    gap: float,
    size: QSizeF,
    flight: Sequence[QPointF],
    bases: Sequence[QRectF],
    cards: Sequence[QRectF],
) -> QRectF:
    """The box in view and near the anchor that hides the least."""
    (width, height), choices = frame.size, []
    own = QRectF(anchor.x() - gap / 2, anchor.y() - gap / 2, gap, gap)
    for reach in (1, 2):
        for dx, dy in WAYS:
            x = anchor.x() + dx * gap * reach * (0.7 if dy else 1) + (dx - 1) * size.width() / 2
            y = anchor.y() + dy * gap * reach * (0.7 if dx else 1) + (dy - 1) * size.height() / 2
            x, y = (
                max(4, min(x, width - size.width() - 4)),
                max(4, min(y, height - size.height() - 4)),
            )
            box = QRectF(QPointF(x, y), size)
            cost = 50 * sum(map(box.intersects, (own, *cards))) + 3 * sum(
                map(box.intersects, bases)
            )
            pointer = anchor + QPointF(dx, dy) * gap * 0.65
            cost += 2 * sum(each.contains(pointer) for each in bases)
            choices.append((cost + 2 * sum(map(box.contains, flight)) + reach, box))
    return min(choices, key=lambda choice: choice[0])[1]


def _tail(painter: QPainter, box: QRectF, at: QPointF, rim: float, half: float, edge: str) -> None:
    """Paint a pointer from a card to within `rim` of a spot."""
    inner = box.adjusted(2 * half, 2 * half, -2 * half, -2 * half)
    root = QPointF(
        min(max(at.x(), inner.left()), inner.right()), min(max(at.y(), inner.top()), inner.bottom())
    )
    if (length := QLineF(root, at).length()) > rim:
        way = (at - root) / length
        aside = QPointF(-way.y(), way.x()) * half * 1.3
        painter.setPen(pen(edge, 1.5))
        painter.setBrush(QColor(PANEL))
        painter.drawPolygon(QPolygonF([root + aside, at - way * rim, root - aside]))
