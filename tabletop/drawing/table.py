"""Everything that stands on the ground, painted in the right order."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import shapely
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QImage, QPainter
from shapely.geometry.base import BaseGeometry

from tabletop.drawing.effects import paint_cards, paint_effects
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import scale_box
from tabletop.drawing.heights import height_boxes
from tabletop.drawing.labels import Label, Plate, arrange, in_yards, paint_plates, plates
from tabletop.drawing.marks import paint_compass, paint_over, paint_under, tags
from tabletop.drawing.painted.walls import door_leaves
from tabletop.drawing.relief import level_labels
from tabletop.drawing.sprites import radii, sprite
from tabletop.drawing.tokens import Token
from tabletop.geometry.plane import Point, between
from tabletop.geometry.terrain import Terrain
from tabletop.systems.protocol.effects import Playing
from tabletop.systems.protocol.marks import Arrow, Compass, Ghost, Mark, Pause, Ray, Trail

MOST_AVOIDED = 100
"""The most marks and figures that labels keep off. With more, trying would be slow."""


def paint_table(
    painter: QPainter,
    frame: Frame,
    tokens: Sequence[Token],
    names: Sequence[Label],
    marks: Sequence[Mark],
    terrain: Terrain | None = None,
) -> list[QRectF]:
    """Paint the figures, marks and labels. Returns where the labels went."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    arrows = (m for m in marks if isinstance(m, Arrow) and m.style != "blow")
    kept_clear = tuple(between(arrow.start, arrow.end, 0.5) for arrow in arrows)
    standing, compasses = {t.at for t in tokens}, [m for m in marks if isinstance(m, Compass)]
    at_home = (compass for compass in compasses if compass.at in standing)
    kept_clear += tuple(between(c.at, arrow, 0.6) for c in at_home for arrow in c.arrows)
    layer = _layer(frame, tuple(tokens), tuple(names), kept_clear, terrain)
    playing = [mark for mark in marks if isinstance(mark, Playing)]
    # What is only declared fades behind what is happening.
    painter.setOpacity(0.4 if playing else 1)
    paint_under(painter, frame, marks, terrain)
    painter.setOpacity(1)
    for corner, image in layer.sprites:
        painter.drawImage(corner, image)
    paint_over(
        painter,
        frame,
        [_beside(frame, m) if isinstance(m, Pause) and m.at in standing else m for m in marks],
    )
    spots = (mark.at for mark in marks if isinstance(mark, Ghost | Pause))
    taken = [*layer.taken, *(_square(frame, at, frame.radius) for at in spots)]
    taken += [_square(frame, at, frame.text / 2) for each in compasses for at in each.arrows]
    routes = [m.points for m in marks if isinstance(m, Trail) and len(m.points) > 1]
    # On screen, lines of fire follow the pointer, and names that dodged them would never rest.
    routes += [(m.start, m.end) for m in marks if isinstance(m, Ray) and frame.on_paper]
    paths = _paths(tuple(routes))
    is_covering = shapely.intersects(paths, layer.under_names)
    staying = [name for name, covers in zip(layer.names, is_covering, strict=True) if not covers]
    moving = [name[0] for name, covers in zip(layer.names, is_covering, strict=True) if covers]
    taken += [box for _, box, _ in staying]
    lines = [paths, *_doors_of(terrain)]
    placed = list(arrange(frame, [*moving, *tags(frame, marks)], taken, lines))
    boxes = [box for _, box, _ in (*staying, *placed)]
    for compass in compasses:
        paint_compass(painter, frame, compass)
    paint_effects(painter, frame, playing)
    cards = paint_cards(painter, frame, playing, [*layer.taken, *boxes])
    if cards or moving:
        clear = (each for each in (*staying, *placed) if not any(map(each[1].intersects, cards)))
        paint_plates(painter, plates(frame, clear))
    else:
        paint_plates(painter, [*layer.plates, *plates(frame, placed)])
    return boxes


class _Layer(NamedTuple):
    """The figures in view and their names, made ready to paint."""

    sprites: list[tuple[QPoint, QImage]]
    taken: list[QRectF]
    """The bases and the scale bar."""
    names: list[tuple[Label, QRectF, QImage]]
    plates: list[Plate]
    under_names: list[BaseGeometry]


@lru_cache(maxsize=4)
def _layer(
    frame: Frame,
    tokens: tuple[Token, ...],
    names: tuple[Label, ...],
    kept_clear: tuple[Point, ...],
    terrain: Terrain | None,
) -> _Layer:
    """The figures and their names, ready to paint.

    Names are placed with no thought of paths, so that a drag moves only those that it runs under.
    """
    (x, y), scale, (width, height) = frame.origin, frame.scale, frame.size
    sprites, bases, shown = [], [], list[Token]()
    for token, radius in zip(tokens, radii(frame, tokens), strict=True):
        across, down = token.at[0] * scale + x, token.at[1] * scale + y
        if -2 * radius < across < width + 2 * radius and -2 * radius < down < height + 2 * radius:
            image = sprite(frame, token, radius)
            half = image.width() / frame.density / 2
            sprites.append((QPoint(round(across - half), round(down - half)), image))
            bases.append(QRectF(across - radius, down - radius, 2 * radius, 2 * radius))
            shown.append(token)
    bases.append(scale_box(frame))
    if frame.is_far_out or not names:
        return _Layer(sprites, bases, [], [], [])
    taken = bases + [_square(frame, spot, frame.radius) for spot in kept_clear]
    avoided = height_boxes(frame, terrain) if terrain else []
    avoided += [box for box, _ in level_labels(frame, terrain)] if terrain else []
    # A name that all but touches another figure would be read as that one's.
    near = frame.radius * (1.1 if frame.painted else 1.3) + 1
    avoided += [_square(frame, token.at, near) for token in shown]
    avoided = avoided if len(avoided) <= MOST_AVOIDED else []
    placed = list(arrange(frame, names, taken, _doors_of(terrain), avoided))
    under = [in_yards(frame, box) for _, box, _ in placed]
    return _Layer(sprites, bases, placed, list(plates(frame, placed)), under)


@lru_cache(maxsize=4)
def _paths(lines: tuple[tuple[Point, ...], ...]) -> BaseGeometry:
    shapely.prepare(shape := shapely.MultiLineString(lines))
    return shape


def _doors_of(terrain: Terrain | None) -> list[BaseGeometry]:
    return terrain.remember(_doors) if terrain else []


def _doors(terrain: Terrain) -> list[BaseGeometry]:
    doors = [wall for wall in terrain.walls if wall.kind == "door" and not wall.is_gone]
    lines = [line for door in doors for line in (door.points, *door_leaves(door, door.open))]
    shapely.prepare(shape := shapely.MultiLineString(lines))
    return [shape] if lines else []


def _square(frame: Frame, at: Point, half: float) -> QRectF:
    centre = frame.to(at)
    return QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)


def _beside(frame: Frame, pause: Pause) -> Pause:
    """The pause sign moved to the corner of the miniature that is waiting there."""
    offset = frame.radius / frame.scale
    return Pause((pause.at[0] - offset, pause.at[1] + offset))
