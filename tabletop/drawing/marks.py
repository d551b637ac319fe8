"""Paths, lines of fire, ghosts and pauses."""

from collections.abc import Iterable
from dataclasses import replace

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPolygonF, QTransform

from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import Label
from tabletop.drawing.miniatures.picture import base_shape
from tabletop.drawing.palette import INK, TONES, WHITE, faded, pen
from tabletop.geometry.hexes import SIXTH, off_facing
from tabletop.geometry.sight.visible_area import seen_ground
from tabletop.geometry.terrain import Terrain
from tabletop.systems.protocol.marks import (
    Arrow,
    Compass,
    Ghost,
    Mark,
    Pause,
    Ray,
    Ring,
    Tag,
    Trail,
    Zone,
)

DARKEST = 60
"""The lightness, out of 255, below which a line would be lost on a dark band."""


def paint_under(
    painter: QPainter, frame: Frame, marks: Iterable[Mark], terrain: Terrain | None
) -> None:
    """Paint the marks that lie on the ground, under the miniatures."""
    for mark in marks:
        match mark:
            case Zone():
                is_cut = mark.seen_from is not None
                for part in terrain.remember(_in_view, mark) if terrain and is_cut else [mark]:
                    _zone(painter, frame, part)
            case Arrow():
                _arrow(painter, frame, mark)
            case Trail():
                _trail(painter, frame, mark)
            case Ray():
                _ray(painter, frame, mark)
            case Ghost(at, side):
                painter.setPen(pen(frame.colour(side), 1.6, 2.5, 1.8))
                painter.setBrush(
                    faded(frame.colour(side).lighter(170), 0.4 if frame.painted else 0.55)
                )
                size = QTransform.fromScale(frame.radius, frame.radius)
                shape = base_shape(frame.side_number(side) if frame.painted else 0)
                painter.drawPath(size.map(shape).translated(frame.to(at)))


def paint_over(painter: QPainter, frame: Frame, marks: Iterable[Mark]) -> None:
    for mark in marks:
        match mark:
            case Pause(at):
                _pause(painter, frame, frame.to(at))
            case Ring(at, tone):
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for colour, width in ((WHITE, 5.0), (TONES[tone] if tone != "plain" else INK, 2.2)):
                    painter.setPen(pen(colour, width))
                    painter.drawEllipse(frame.to(at), frame.radius + 6, frame.radius + 6)


def tags(frame: Frame, marks: Iterable[Mark]) -> list[Label]:
    return [_label(frame, tag) for tag in marks if isinstance(tag, Tag)]


def _label(frame: Frame, tag: Tag) -> Label:
    if tag.is_caption:
        return Label(tag.at, "", note=tag.text, scale=0.3)
    return Label(tag.at, tag.text, frame.colour(tag.side).name() if tag.side else TONES[tag.tone])


def _in_view(terrain: Terrain, zone: Zone) -> list[Zone]:
    """The parts of a zone that no wall hides from where it is seen."""
    assert zone.seen_from
    seen = terrain.remember(seen_ground, zone.seen_from).buffer(0)
    parts = shapely.get_parts(seen & shapely.Polygon(zone.points).buffer(0))
    return [replace(zone, points=tuple(each.exterior.coords)) for each in parts if each.area]


def _zone(painter: QPainter, frame: Frame, zone: Zone) -> None:
    tone = TONES["warning" if zone.style == "event" else "good"]
    colour = frame.colour(zone.side) if zone.side else QColor(tone)
    rim = colour.lighter(175) if frame.painted else faded(colour, 0.6)
    edge, fill = {
        "watched": (pen(rim, 1.2, 5, 3), QBrush(faded(colour, 0.2 if frame.painted else 0.12))),
        "beaten": (pen(colour, 2), QBrush(faded(colour, 0.55), Qt.BrushStyle.DiagCrossPattern)),
        "blast": (pen(TONES["bad"], 2), QBrush(faded(TONES["bad"], 0.16))),
        "scatter": (pen(WHITE, 0.8), QBrush(faded(INK, 0.8))),
        "smoke": (pen("#6f7680", 1.5, 1, 1.5), QBrush(faded("#b9bec6", 0.8))),
        "event": (pen(colour, 2, 4, 2), QBrush(faded(colour, 0.6), Qt.BrushStyle.BDiagPattern)),
        "objective": (pen(colour, 2.5, 1, 1), QBrush(faded(colour, 0.14))),
    }[zone.style]
    if zone.style == "event" or (frame.painted and zone.style in ("objective", "beaten", "blast")):
        _stroke(painter, frame, frame.line([*zone.points, zone.points[0]]), edge)
        edge = QPen(Qt.PenStyle.NoPen)
    painter.setPen(edge)
    painter.setBrush(fill)
    painter.drawPolygon(frame.line(zone.points))


def _arrow(painter: QPainter, frame: Frame, arrow: Arrow) -> None:
    """Paint an arrow to one side of its line, so that two fighters' arrows lie apart."""
    line, colour = QLineF(frame.to(arrow.start), frame.to(arrow.end)), frame.colour(arrow.side)
    if arrow.style == "engaged" or line.length() < 2 * frame.radius + 8:
        _stroke(painter, frame, QPolygonF([line.p1(), line.p2()]), pen(faded(INK, 0.7), 2, 1, 1))
        return
    unit = (line.p2() - line.p1()) / line.length()
    aside = QPointF(-unit.y(), unit.x())
    shift, size = aside * frame.radius * 0.42, min(13.0, (line.length() - 2 * frame.radius) * 0.55)
    tail, tip = line.p1() + shift, line.p2() - unit * frame.radius * 0.95 + shift
    stroke = {
        "initiative": pen(colour, size * 0.42),
        "target": pen(colour, 1.8, 2.5, 1.5),
        "seizable": pen(TONES["good"], 2.5, 1, 1),
        "blow": pen(TONES["bad"], size * 0.42),
    }[arrow.style]
    _stroke(painter, frame, QPolygonF([tail, tip - unit * size]), stroke)
    painter.setPen(pen(head := _brightened(frame, stroke.color()), 1.6))
    painter.setBrush(head if arrow.style in ("initiative", "blow") else QColor(WHITE))
    painter.drawPolygon(
        QPolygonF([tip, *(tip - unit * size + aside * size * s for s in (0.55, -0.55))])
    )


def _trail(painter: QPainter, frame: Frame, trail: Trail) -> None:
    line, colour = frame.line(trail.points), frame.colour(trail.side)
    if line.size() < 2:
        return
    stroke = {
        "walked": pen(colour, 3),
        "planned": pen(colour, 2.2, 3.5, 2),
        # One dash to a piece, so that the pieces can be counted.
        "lateral": pen(TONES["good"], 5, max(1.0, frame.scale - 3) / 5, 100),
        "non-lateral": pen(INK, 2.6, 1, 1.4),
        "patrol": pen(colour, 2, 1, 1.5),
        "cut": pen(TONES["bad"], 1.5, 2, 2),
    }[trail.style]
    _stroke(painter, frame, line, stroke)


def _brightened(frame: Frame, colour: QColor) -> QColor:
    """A line's colour as it is painted."""
    return colour.lighter(145) if frame.painted else colour


def _stroke(painter: QPainter, frame: Frame, line: QPolygonF, stroke: QPen) -> None:
    """Paint a line on a band, so that it shows on any ground."""
    band = pen(faded(WHITE, 0.6), stroke.widthF() + 2.2)
    if frame.painted and stroke.color().lightness() > DARKEST:
        # By night a pale band would be all that showed, and every side's lines would look white.
        band.setColor(faded(INK, 0.5))
        stroke = QPen(stroke)
        stroke.setColor(_brightened(frame, stroke.color()))
    band.setCapStyle(Qt.PenCapStyle.FlatCap)
    for each in (band, stroke):
        painter.setPen(each)
        painter.drawPolyline(line)


def _ray(painter: QPainter, frame: Frame, ray: Ray) -> None:
    line, colour = QLineF(frame.to(ray.start), frame.to(ray.end)), frame.colour(ray.side)
    if ray.style == "ruler":
        _stroke(painter, frame, frame.line([ray.start, ray.end]), pen(INK, 2))
        return
    if line.length() <= frame.radius + 4:
        return
    unit = (line.p2() - line.p1()) / line.length()
    across, tip = QPointF(-unit.y(), unit.x()), line.p2() - unit * (frame.radius + 3)
    painter.setPen(Qt.PenStyle.NoPen)
    if ray.style == "sight":
        painter.setBrush(faded(colour, 0.22))
        spread = across * frame.radius * 0.75
        painter.drawPolygon(QPolygonF([line.p1(), line.p2() + spread, line.p2() - spread]))
    elif ray.style in ("declared", "fired"):
        is_inked = ray.style == "fired" and frame.on_paper
        painter.setBrush(QColor(INK) if is_inked else _brightened(frame, colour))
        painter.drawPolygon(QPolygonF([tip, *(tip - unit * 11 + across * s for s in (4.5, -4.5))]))
    stroke = {
        "sight": pen(colour, 2),
        "blocked": pen("#7b828e", 1.6, 1.5, 2.5),
        "declared": pen(faded(colour, 0.85), 1.6, 6, 3),
        "aim": pen(colour, 1.6, 1, 2.5),
        "fired": pen(INK, 1, 7, 3) if frame.on_paper else pen(colour, 3),
    }[ray.style]
    _stroke(painter, frame, QPolygonF([line.p1(), tip - unit * 10]), stroke)


def paint_compass(painter: QPainter, frame: Frame, compass: Compass) -> None:
    """Paint the six arrows.

    The one faced is large and dark, and the other front ones are filled.
    """
    colour, unit = frame.colour(compass.side), min(9.0, max(4.0, compass.size * frame.scale / 8))
    for number, spot in enumerate(compass.arrows):
        off = off_facing(compass.facing, number * SIXTH)
        size = unit * (1.45 if off == 0 else 1)
        painter.save()
        painter.translate(frame.to(spot))
        painter.rotate(number * SIXTH)
        painter.setPen(pen(WHITE if off < 2 else colour, 1.2))
        painter.setBrush(QColor(INK) if off == 0 else colour if off == 1 else QColor(WHITE))
        corners = (0.9, 0.0), (-0.5, 0.9), (-0.5, -0.9)
        painter.drawPolygon(QPolygonF([QPointF(x, y) * size for x, y in corners]))
        painter.restore()


def _pause(painter: QPainter, frame: Frame, centre: QPointF) -> None:
    half = frame.text * 0.58
    painter.setPen(pen(WHITE, 1.2))
    painter.setBrush(QColor(TONES["bad"]))
    painter.drawRoundedRect(QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half), 3, 3)
    for side in (-0.5, 0.14):
        bar = QRectF(centre.x() + side * half, centre.y() - half * 0.55, half * 0.36, half * 1.1)
        painter.fillRect(bar, QColor(WHITE))
