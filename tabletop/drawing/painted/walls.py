"""Walls, doors and windows. A wall's texture is fixed to the map, so no join in it shows."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen, QTransform

from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import canvas
from tabletop.drawing.painted.defaults import TALL, material_of
from tabletop.drawing.painted.shapes import OUTLINE, line_width, seeded, steps, transformed
from tabletop.drawing.painted.smoke import paint_puffs
from tabletop.drawing.painted.textures import SHADE, brush, colour_of
from tabletop.drawing.palette import WHITE, faded, pen
from tabletop.geometry.materials import Material
from tabletop.geometry.plane import Point, bearing, between
from tabletop.geometry.walls import Wall

THICKNESS = 0.36
"""Yards across a tall wall as it is painted. To the rules it has no thickness."""
THICKNESSES: dict[Material, float] = {"hedge": 0.6, "sandbags": 0.42, "fence": 0.12}
SWING = 72
"""Degrees by which an open door stands open."""
WIDEST_LEAF = 1.7
"""Yards. A wider doorway has two leaves."""
Segment = tuple[Point, Point]


def thickness(wall: Wall) -> float:
    return THICKNESSES.get(material_of(wall), THICKNESS if wall.top >= TALL else 0.3)


def paint_walls(painter: QPainter, frame: Frame, walls: Sequence[Wall]) -> None:
    """Paint the walls, the lowest first, and then the doors and windows in them."""
    plain = sorted((wall for wall in walls if wall.kind == "wall"), key=lambda wall: wall.top)
    built = [wall for wall in plain if material_of(wall) not in PIECED]
    view = frame.view(frame.scale)
    with transformed(painter, frame.transform):
        for wall in plain:
            if paint := PIECED.get(material_of(wall)):
                for a, b in wall.segments():
                    paint(painter, frame, view, *sorted((a, b)))
        _masonry(painter, frame, built)
        for wall in walls:
            if wall.kind == "window":
                _window(painter, frame, wall)
            elif wall.kind == "door":
                _door(painter, frame, view, wall, wall.open)


def paint_swinging(painter: QPainter, frame: Frame, door: Wall, ajar: float) -> None:
    """Paint a door that is a share of the way open."""
    with transformed(painter, frame.transform):
        _door(painter, frame, frame.view(frame.scale), door, ajar)


def _masonry(painter: QPainter, frame: Frame, walls: list[Wall]) -> None:
    """Every outline is painted before any face, so that walls which meet are one."""
    base, edge, strips = painter.transform(), line_width(frame), []
    for wall in walls:
        half, material = thickness(wall) / 2, material_of(wall)
        reaches = _overhangs(wall.points, half)
        for (a, b), (before, after) in zip(wall.segments(), pairwise(reaches), strict=True):
            turned = QTransform().rotate(round(bearing(a, b), 3) % 180)
            line = turned.transposed().map(QLineF(*a, *b))
            (left, before), (right, after) = sorted([(line.x1(), before), (line.x2(), after)])
            strip = QRectF(left - before, 0, right - left + before + after, 2 * half)
            strips.append((turned.translate(0, line.y1() - half) * base, strip, material))
    outline = QColor(OUTLINE)
    for transform, strip, _ in strips:
        painter.setTransform(transform)
        painter.fillRect(strip.adjusted(-edge, -edge, edge, edge), outline)
    faces = {material: brush(material, frame) for material in {each for *_, each in strips}}
    for transform, strip, material in strips:
        painter.setTransform(transform)
        painter.fillRect(strip, faces[material])
    painter.setTransform(base)


def _overhangs(points: Sequence[Point], half: float) -> list[float]:
    """How far a wall's strips run past each of its points, to fill the corner there."""
    turns = (b - a for a, b in pairwise(bearing(*ends) for ends in pairwise(points)))
    mitres = (min(1, 0.1 + abs(math.tan(math.radians(turn) / 2))) for turn in turns)
    return [half, *(half * mitre for mitre in mitres), half]


def _along(a: Point, b: Point) -> QTransform:
    return QTransform.fromTranslate(*a).rotate(bearing(a, b))


def _posts(view: QRectF, a: Point, b: Point, gap: float) -> list[Point]:
    shown, count = steps(view, a, b, gap)
    return [between(a, b, n / count) for n in shown]


def _sandbags(painter: QPainter, frame: Frame, view: QRectF, a: Point, b: Point) -> None:
    shown, count = steps(view, a, b, 0.62)
    length = math.dist(a, b) / count
    with transformed(painter, _along(a, b)):
        base = painter.transform()
        # Two lower rows show at the sides, and the top row lies across their joins.
        for aside, shift, lightness in ((-0.11, 0.0, 84), (0.11, 0.0, 84), (0.0, 0.5, 104)):
            for n in (n for n in shown if n + shift <= count):
                slump = math.sin(n * n + 20 * aside + a[0])
                place = QTransform.fromTranslate((n + shift) * length, aside).rotate(7 * slump)
                painter.setTransform(place * base)
                half = length / 2 if shift or 0 < n < count else length / 4
                painter.drawImage(
                    QRectF(-half, -0.2, 2 * half, 0.4), _bag(lightness, frame.scale > 40)
                )


@cache
def _bag(lightness: int, is_close: bool) -> QImage:
    cloth, (image, painter) = (
        colour_of("sandbags").lighter(lightness),
        canvas(24, 16, 5 if is_close else 1),
    )
    plump = QLinearGradient(0, 0, 0, 16)
    plump.setStops([(0, cloth.darker(112)), (0.4, cloth.lighter(114)), (1, cloth.darker(128))])
    painter.setPen(pen("#4a4029", 1.2 if is_close else 1.8))
    painter.setBrush(plump)
    painter.drawRoundedRect(QRectF(1, 1, 22, 14), 6, 6)
    painter.end()
    image.setDevicePixelRatio(1)
    return image


def paint_leaves(painter: QPainter, spots: Sequence[Point], size: float) -> None:
    """Paint a clump of foliage of about that radius at each spot, lit from the top left."""
    painter.setPen(Qt.PenStyle.NoPen)
    chances = [seeded(*spot) for spot in spots]
    tiers = (
        ("#1f3519", 1.1, 0, 1),
        ("#3d612c", 0.95, 0, 1),
        ("#57803a", 0.5, 0.3, 3),
        ("#86a955", 0.17, 0.5, 4),
    )
    clumps = [
        (
            QPointF(x + rng.uniform(-0.2, 0.2) * size, y + rng.uniform(-0.2, 0.2) * size),
            rng.uniform(0.85, 1.15) * size,
            rng,
        )
        for (x, y), rng in zip(spots, chances, strict=True)
    ]
    for colour, share, scatter, count in tiers:
        painter.setBrush(QColor(colour))
        for centre, radius, rng in clumps:
            for _ in range(count):
                off = QPointF(rng.uniform(-1.4, 0.8), rng.uniform(-1.4, 0.8)) * scatter * radius
                painter.drawEllipse(centre + off, radius * share, radius * share)


def _hedge(painter: QPainter, frame: Frame, view: QRectF, a: Point, b: Point) -> None:
    paint_leaves(painter, _posts(view, a, b, 0.4), 0.38)


def _smoke(painter: QPainter, frame: Frame, view: QRectF, a: Point, b: Point) -> None:
    paint_puffs(painter, _posts(view, a, b, 0.6), 0.6)


def _fence(painter: QPainter, frame: Frame, view: QRectF, a: Point, b: Point) -> None:
    edge, wood = line_width(frame), colour_of("fence")
    for colour, width in ((QColor(OUTLINE), 0.12 + 2 * edge), (wood, 0.12)):
        painter.setPen(pen(colour, width))
        painter.drawLine(QLineF(*a, *b))
    painter.setPen(pen(OUTLINE, edge))
    painter.setBrush(wood.darker(125))
    for x, y in _posts(view, a, b, 1.1):
        painter.drawRect(QRectF(x - 0.12, y - 0.12, 0.24, 0.24))


def _railings(painter: QPainter, frame: Frame, view: QRectF, a: Point, b: Point) -> None:
    iron, bars = colour_of("railings"), [QPointF(*at) for at in _posts(view, a, b, 0.33)]
    painter.setPen(pen(iron, max(0.06, line_width(frame))))
    painter.drawLine(QLineF(*a, *b))
    for colour, width in ((iron, 0.18), (QColor("#aab2bc"), 0.07)):
        painter.setPen(pen(colour, width))
        painter.drawPoints(bars)


PIECED: dict[Material, Callable[[QPainter, Frame, QRectF, Point, Point], None]] = {
    "sandbags": _sandbags,
    "hedge": _hedge,
    "smoke": _smoke,
    "fence": _fence,
    "railings": _railings,
}
"""The walls that are rows of things, and the painter of a segment of each."""


def _jambs(painter: QPainter, frame: Frame, wall: Wall, colour: str) -> None:
    painter.setPen(pen(OUTLINE, line_width(frame)))
    painter.setBrush(QColor(colour))
    for end, inner in (wall.points[:2], wall.points[:-3:-1]):
        with transformed(painter, _along(end, inner)):
            painter.drawRect(QRectF(-0.06, -0.24, 0.26, 0.48))


def _window(painter: QPainter, frame: Frame, wall: Wall) -> None:
    edge = line_width(frame)
    for a, b in wall.segments():
        length = math.dist(a, b)
        with transformed(painter, _along(a, b)):
            painter.setPen(pen(OUTLINE, edge))
            painter.setBrush(QColor("#d9d3c3"))
            painter.drawRect(QRectF(0, -0.17, length, 0.34))
            painter.setPen(pen("#2f5f80", edge))
            painter.setBrush(QColor("#9fdcff"))
            panes = min(12, max(1, round(length / 0.8)))
            for n in range(panes):
                painter.drawRect(QRectF(n * length / panes, -0.09, length / panes, 0.18))
    _jambs(painter, frame, wall, "#e8e2d2")


def _hinges(door: Wall) -> list[tuple[Point, Point, int]]:
    """For each leaf: its hinge, its other end when it is shut, and the way that it turns."""
    a, b = door.points[0], door.points[-1]
    if math.dist(a, b) <= WIDEST_LEAF:
        return [(a, b, 1)]
    return [(a, between(a, b, 0.5), 1), (b, between(a, b, 0.5), -1)]


def door_leaves(door: Wall, ajar: float) -> Iterator[Segment]:
    """Where a door's leaves are, each from its hinge, when it is a share of the way open."""
    if not ajar and len(door.points) > 2:
        yield from door.segments()
        return
    for hinge, end, way in _hinges(door):
        leaf = QLineF(*hinge, *end)
        if ajar:
            leaf.setAngle(leaf.angle() - way * SWING * ajar)
            leaf.setLength(min(leaf.length(), WIDEST_LEAF))
        yield hinge, (leaf.x2(), leaf.y2())


def _door(painter: QPainter, frame: Frame, view: QRectF, door: Wall, ajar: float) -> None:
    edge, material = line_width(frame), material_of(door)
    for hinge, end, way in _hinges(door) if ajar else ():
        reach = min(math.dist(hinge, end), WIDEST_LEAF)
        with transformed(painter, _along(hinge, end)):
            painter.setPen(QPen(faded(SHADE, 0.5), edge, Qt.PenStyle.DotLine))
            painter.setBrush(faded(WHITE, 0.14))
            painter.drawPie(
                QRectF(-reach, -reach, 2 * reach, 2 * reach), 0, round(-way * SWING * ajar * 16)
            )
    _jambs(painter, frame, door, "#5d4127")
    for a, b in door_leaves(door, ajar):
        if material in PIECED:
            PIECED[material](painter, frame, view, a, b)
            continue
        length = math.dist(a, b)
        with transformed(painter, _along(a, b)):
            painter.setPen(pen(OUTLINE, edge))
            painter.setBrush(QColor("#dc9a42") if material == "planks" else colour_of(material))
            painter.drawRect(QRectF(0, -0.1, length, 0.2))
            painter.setBrush(QColor("#f3e2a0"))
            for side in (-0.15, 0.15):
                painter.drawEllipse(QPointF(length - 0.2, side), 0.055, 0.055)
