"""Platforms, trenches, stairs and ladders.

As on a survey map, an edge's ticks lie on its lower side. The arrow on stairs points up them.
"""

import math
from collections.abc import Iterator

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPolygonF

from tabletop.drawing.frame import Frame, font
from tabletop.drawing.heights import SHOWN_FROM
from tabletop.drawing.palette import INK, SAND, WHITE, blended, faded, pen
from tabletop.geometry.plane import Point, beside, between, heading
from tabletop.geometry.relief import STAIR_WIDTH, Edge, Platform, Relief
from tabletop.geometry.terrain import Terrain
from tabletop.text import level

SLATE, EARTH, PAPER_GREY = "#9fb0c6", "#9c8558", "#b4b4b4"
TICK_GAP = 6
"""Pixels."""
TREAD, RUNG, LADDER_WIDTH = 0.28, 0.3, 0.55
"""Yards."""
INSET = 0.9
"""Yards from a platform's corner to its label, which keeps clear of a parapet."""


def tone(height: float, on_paper: bool) -> QColor:
    """The colour of the ground at a level. It is stronger the further that is from 0."""
    strength = 0.25 + 0.75 * abs(height) / (abs(height) + 3) if height else 0
    if on_paper:
        return blended(WHITE, PAPER_GREY, strength * (0.6 if height > 0 else 1.6))
    return blended(SAND, SLATE if height > 0 else EARTH, strength)


def paint_levels(painter: QPainter, frame: Frame, relief: Relief) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    view = frame.view(1)
    for platform in relief.platforms:
        if meets(view, platform.points):
            painter.setBrush(tone(platform.height, frame.on_paper))
            painter.drawPolygon(frame.line(platform.points))


def paint_edges(painter: QPainter, frame: Frame, relief: Relief, on_picture: bool = False) -> None:
    view = frame.view(16)
    lines, ticks, shadows = [], [], []
    for edge in relief.edges:
        if meets(view, (edge.a, edge.b)):
            a, b = frame.to(edge.a), frame.to(edge.b)
            drop = edge.high - edge.low
            depth = min(13.0, frame.scale * min(0.65, 0.15 + 0.15 * drop))
            down = QPointF(*beside((0, 0), heading(edge.a, edge.b), -depth))
            lines.append(QLineF(a, b))
            shadows.append(QPolygonF([a, b, b + down, a + down]))
            ticks += _ticks(frame, edge, view, down) if depth >= 2 else []
    if on_picture:
        painter.setPen(pen(faded(WHITE, 0.7), 3.2))
        painter.drawLines(lines + ticks)
    elif not frame.on_paper:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(INK, 0.13))
        for shadow in shadows:
            painter.drawPolygon(shadow)
    painter.setPen(pen(faded(INK, 0.7), 0.8))
    painter.drawLines(ticks)
    painter.setPen(pen(INK, 1.3))
    painter.drawLines(lines)


def meets(view: QRectF, points: tuple[Point, ...]) -> bool:
    xs, ys = zip(*points, strict=True)
    is_across = max(xs) >= view.left() and min(xs) <= view.right()
    return bool(is_across and max(ys) >= view.top() and min(ys) <= view.bottom())


def _ticks(frame: Frame, edge: Edge, view: QRectF, down: QPointF) -> list[QLineF]:
    """An edge's ticks that may be in view, long and short by turns."""
    length, (dx, dy) = math.dist(edge.a, edge.b), heading(edge.a, edge.b)
    count = max(1, round(length * frame.scale / TICK_GAP))
    middle = (view.center().x() - edge.a[0]) * dx + (view.center().y() - edge.a[1]) * dy
    reach = math.hypot(view.width(), view.height()) / 2
    first, last = (round((middle + way * reach) / length * count) for way in (-1, 1))
    return [
        QLineF(at := frame.to(between(edge.a, edge.b, n / count)), at + down * (1 - n % 2 * 0.4))
        for n in range(max(0, first), min(count, last) + 1)
    ]


def flights_in_view(frame: Frame, relief: Relief) -> Iterator[tuple[Point, Point, bool]]:
    """The foot and the head of each flight, and whether it is a ladder."""
    view = frame.view(STAIR_WIDTH * frame.scale)
    for stairs, (first, last) in zip(relief.stairs, relief.stair_levels, strict=True):
        if meets(view, stairs.points):
            foot, head = stairs.points if first <= last else stairs.points[::-1]
            yield foot, head, stairs.ladder


def paint_stairs(painter: QPainter, frame: Frame, relief: Relief) -> None:
    for foot, head, is_ladder in flights_in_view(frame, relief):
        (_ladder if is_ladder else _flight)(painter, frame, foot, head)


def _steps(frame: Frame, foot: Point, head: Point, width: float, gap: float) -> list[QLineF]:
    """Lines across the way from foot to head, with one at each end."""
    way = heading(foot, head)
    count = max(2, round(math.dist(foot, head) / max(gap, 3 / frame.scale)))
    spots = (between(foot, head, n / count) for n in range(count + 1))
    return [
        QLineF(frame.to(beside(at, way, -width / 2)), frame.to(beside(at, way, width / 2)))
        for at in spots
    ]


def _flight(painter: QPainter, frame: Frame, foot: Point, head: Point) -> None:
    treads = _steps(frame, foot, head, STAIR_WIDTH, TREAD)
    painter.setPen(pen(INK, 1.2))
    painter.setBrush(QColor(WHITE if frame.on_paper else "#f6f3ea"))
    painter.drawPolygon([treads[0].p1(), treads[0].p2(), treads[-1].p2(), treads[-1].p1()])
    painter.setPen(pen(faded(INK, 0.7), 0.8))
    painter.drawLines(treads)
    back = between(head, foot, min(0.5, 0.5 / math.dist(foot, head)))
    barbs = (beside(back, heading(foot, head), side * STAIR_WIDTH / 4) for side in (-1, 1))
    painter.setBrush(QColor(INK))
    painter.drawPolygon(frame.line([head, *barbs]))


def _ladder(painter: QPainter, frame: Frame, foot: Point, head: Point) -> None:
    rungs = _steps(frame, foot, head, LADDER_WIDTH, RUNG)
    rails = [QLineF(rungs[0].p1(), rungs[-1].p1()), QLineF(rungs[0].p2(), rungs[-1].p2())]
    width = min(2.5, max(1.0, frame.scale * 0.07))
    for stroke in (pen(WHITE, width + 2.5), pen(INK, width)):
        painter.setPen(stroke)
        painter.drawLines(rails + rungs[1:-1])


def _label_places(terrain: Terrain) -> list[tuple[Platform, Point, float, bool]]:
    """Each platform that shows, its label's place, the yards of room, and if that is a corner.

    A corner is best, since figures stand in the middle.
    """
    found = []
    for platform, top in zip(terrain.relief.platforms, terrain.relief.open_tops, strict=True):
        if top.area:
            inner = shapely.get_coordinates(top.buffer(-INSET, join_style="mitre")).tolist()
            x, y = min(inner, key=sum, default=top.representative_point().coords[0])
            found.append((platform, (x, y), top.bounds[2] - top.bounds[0], bool(inner)))
    return found


def level_labels(frame: Frame, terrain: Terrain) -> list[tuple[QRectF, str]]:
    """The box and the words of each platform's label that is in view."""
    if terrain.relief.is_flat or frame.scale < SHOWN_FROM / 2:
        return []
    metrics, view, found = QFontMetricsF(font(frame.text - 2, bold=True)), frame.view(400), []
    for platform, at, room, is_corner in terrain.remember(_label_places):
        if not view.contains(*at):
            continue
        text = f"{platform.name[:30]} {level(platform.height)}".strip()
        if metrics.horizontalAdvance(text) > (room - INSET) * frame.scale:
            text = level(platform.height)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, frame.text + 1)
        box.moveCenter(frame.to(at))
        if is_corner:
            box.moveLeft(frame.to(at).x() - INSET * frame.scale / 2)
        if box.width() <= 2 * room * frame.scale and box.intersects(frame.rect):
            found.append((box, text))
    return found


def paint_level_labels(painter: QPainter, frame: Frame, terrain: Terrain) -> None:
    painter.setFont(font(frame.text - 2, bold=True))
    for box, text in level_labels(frame, terrain):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(WHITE, 0.9))
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(QColor(INK))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)
