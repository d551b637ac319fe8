"""Everything that stands on the ground, painted in the right order."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from tabletop.drawing.frame import Frame
from tabletop.drawing.heights import height_boxes
from tabletop.drawing.labels import Label, Plate, arrange, paint_plates, plates
from tabletop.drawing.marks import paint_compass, paint_over, paint_under, tags
from tabletop.drawing.relief import level_labels
from tabletop.drawing.tokens import Token, sprite
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, between
from tabletop.geometry.terrain import Terrain
from tabletop.systems.protocol.marks import Arrow, Compass, Ghost, Mark, Pause, Trail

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
    paint_under(painter, frame, marks)
    for corner, image in layer.sprites:
        painter.drawImage(corner, image)
    paint_over(
        painter,
        frame,
        [_beside(frame, m) if isinstance(m, Pause) and m.at in standing else m for m in marks],
    )
    spots = (mark.at for mark in marks if isinstance(mark, Ghost | Pause))
    taken = [*layer.bases, *layer.name_boxes, *(_square(frame, at, frame.radius) for at in spots)]
    taken += [_square(frame, at, frame.text / 2) for each in compasses for at in each.arrows]
    for trail in (
        m for m in marks if isinstance(m, Trail) and m.style not in ("planned", "patrol")
    ):
        path = Path(trail.points)
        steps = min(60, math.ceil(path.length * frame.scale / frame.text))
        taken += [_square(frame, path.at(path.length * n / steps), 2) for n in range(steps)]
    placed = list(arrange(frame, tags(frame, marks), taken))
    paint_plates(painter, [*layer.names, *plates(frame, placed)])
    for compass in compasses:
        paint_compass(painter, frame, compass)
    return [*layer.name_boxes, *(spot for _, spot, _ in placed)]


class _Layer(NamedTuple):
    """The figures in view and their names, made ready to paint."""

    sprites: list[tuple[QPointF, QImage]]
    bases: list[QRectF]
    names: list[Plate]
    name_boxes: list[QRectF]


@lru_cache(maxsize=4)
def _layer(
    frame: Frame,
    tokens: tuple[Token, ...],
    names: tuple[Label, ...],
    kept_clear: tuple[Point, ...],
    terrain: Terrain | None,
) -> _Layer:
    """The figures and their names, ready to paint. Names ignore paths, to stay put in a drag."""
    edge = 2 * frame.radius + 4
    view = frame.rect.adjusted(-edge, -edge, edge, edge)
    shown = [token for token in tokens if view.contains(frame.to(token.at))]
    bases = [_square(frame, token.at, frame.radius) for token in shown]
    taken = bases + [_square(frame, spot, frame.radius) for spot in kept_clear]
    heights = height_boxes(frame, terrain) if terrain else []
    heights += [box for box, _ in level_labels(frame, terrain)] if terrain else []
    # A name that all but touches another figure would be read as that one's.
    avoided = heights + [_square(frame, token.at, frame.radius * 1.3 + 1) for token in shown]
    placed = list(arrange(frame, names, taken, avoided if len(avoided) <= MOST_AVOIDED else ()))
    sprites = [sprite(frame, token) for token in shown]
    return _Layer(sprites, bases, list(plates(frame, placed)), [box for _, box, _ in placed])


def _square(frame: Frame, at: Point, half: float) -> QRectF:
    centre = frame.to(at)
    return QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)


def _beside(frame: Frame, pause: Pause) -> Pause:
    """The pause sign moved to the corner of the miniature that is waiting there."""
    offset = frame.radius / frame.scale
    return Pause((pause.at[0] - offset, pause.at[1] + offset))
