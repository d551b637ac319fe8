"""The few strokes of which every miniature is made: each outlined, and lit from the top left."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QRadialGradient

from tabletop.drawing.palette import pen
from tabletop.geometry.plane import Point

Paint = QColor | str
OUTLINE = QColor("#15120f")
STEEL, IRON, WOOD, LEATHER, GOLD = "#d5dbe2", "#4a505a", "#96602e", "#5d4128", "#e2b53e"


class Brush:
    def __init__(self, painter: QPainter, radius: float) -> None:
        """The painter is already scaled, so that 1 is `radius` pixels."""
        self.painter = painter
        self._edge = max(0.03, 0.68 / radius)
        self._thinnest = 2.0 / radius
        self._is_fine = radius >= 19
        self._outline = pen(OUTLINE, self._edge * 1.25)

    @contextmanager
    def at(self, spot: Point, turn: float = 0, scale: float = 1) -> Iterator[None]:
        """Paint a part about its own origin."""
        self.painter.save()
        self.painter.translate(*spot)
        self.painter.rotate(turn)
        self.painter.scale(scale, scale)
        yield
        self.painter.restore()

    def ball(self, at: Point, long: float, wide: float, paint: Paint, gloss: int = 140) -> None:
        """Paint an oval, given half its length and half its width."""
        self._load(paint, QPointF(*at), max(long, wide), gloss)
        self.painter.drawEllipse(QPointF(*at), long, wide)

    def box(self, at: Point, long: float, wide: float, paint: Paint) -> None:
        self._load(paint, QPointF(*at), max(long, wide) * 1.2, 130)
        corner = min(long, wide) * 0.55
        area = QRectF(at[0] - long, at[1] - wide, 2 * long, 2 * wide)
        self.painter.drawRoundedRect(area, corner, corner)

    def plate(self, paint: Paint, *corners: Point) -> None:
        """Paint a shape with straight sides."""
        shape = _polygon(corners)
        area = shape.boundingRect()
        self._load(paint, area.center(), max(area.width(), area.height()) / 2, 125)
        self.painter.drawPolygon(shape)

    def blob(self, paint: Paint, *corners: Point) -> None:
        """Paint a rounded shape inside these corners."""
        points = [QPointF(*corner) for corner in corners]
        shape = QPainterPath((points[-1] + points[0]) / 2)
        for point, following in zip(points, [*points[1:], points[0]], strict=True):
            shape.quadTo(point, (point + following) / 2)
        area = shape.boundingRect()
        self._load(paint, area.center(), max(area.width(), area.height()) / 2, 135)
        self.painter.drawPath(shape)

    def limb(self, paint: Paint, width: float, *joints: Point) -> None:
        """Paint a round bar through some points: an arm, a barrel or a tail."""
        line, width = _polygon(joints), max(width, self._thinnest)
        self._stroke(line, OUTLINE, width + 2 * self._edge)
        self._stroke(line, paint, width)
        if width > 0.15:
            lit = line.translated(self._light() * width * 0.17)
            self._stroke(lit, QColor(paint).lighter(122), width * 0.42)

    def line(self, paint: Paint, width: float, *points: Point) -> None:
        """Paint a stroke with no outline."""
        self._stroke(_polygon(points), paint, width)

    def detail(self, paint: Paint, width: float, *points: Point) -> None:
        """Paint a stroke that would only be a smudge on a small miniature, and is left off one."""
        if self._is_fine:
            self.line(paint, width, *points)

    def spot(self, at: Point, long: float, wide: float, paint: Paint) -> None:
        """Paint a flat oval with no outline."""
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(paint))
        self.painter.drawEllipse(QPointF(*at), long, wide)

    def glow(self, at: Point, radius: float, paint: Paint) -> None:
        light, clear = QRadialGradient(QPointF(*at), radius), QColor(paint)
        clear.setAlpha(0)
        light.setStops([(0.0, QColor("white")), (0.35, QColor(paint)), (1.0, clear)])
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(light)
        self.painter.drawEllipse(QPointF(*at), radius, radius)

    def _stroke(self, line: QPolygonF, paint: Paint, width: float) -> None:
        self.painter.setPen(pen(paint, width))
        self.painter.drawPolyline(line)

    def _light(self) -> QPointF:
        """The way to the top left of the screen, however the part is turned."""
        turned = self.painter.worldTransform()
        way = QPointF(-turned.m11() - turned.m12(), -turned.m21() - turned.m22())
        return way / math.hypot(way.x(), way.y())

    def _load(self, paint: Paint, centre: QPointF, size: float, gloss: int) -> None:
        colour = QColor(paint)
        shading = QRadialGradient(centre + self._light() * size * 0.45, size * 1.5)
        shading.setStops([(0.0, colour.lighter(gloss)), (0.45, colour), (1.0, colour.darker(150))])
        self.painter.setPen(self._outline)
        self.painter.setBrush(shading)


def _polygon(points: tuple[Point, ...]) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])
