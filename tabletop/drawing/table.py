"""Everything that stands on the ground, painted in the right order."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import Label, arrange, paint_labels
from tabletop.drawing.marks import paint_over, paint_under, tags
from tabletop.drawing.tokens import Token, paint_token
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import Point, between
from tabletop.systems.marks import Arrow, Ghost, Mark, Pause, Trail


def paint_table(
    painter: QPainter,
    frame: Frame,
    tokens: Sequence[Token],
    names: Sequence[Label],
    marks: Sequence[Mark],
) -> list[QRectF]:
    """Returns where the labels went."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paint_under(painter, frame, marks)
    for token in tokens:
        paint_token(painter, frame, token)
    standing = {token.at for token in tokens}
    paint_over(
        painter,
        frame,
        [_beside(frame, m) if isinstance(m, Pause) and m.at in standing else m for m in marks],
    )
    arrows = (m for m in marks if isinstance(m, Arrow) and m.style != "blow")
    kept_clear = (*(token.at for token in tokens), *(between(a.start, a.end, 0.5) for a in arrows))
    placed = list(_name_places(frame, kept_clear, tuple(names)))
    spots = [*standing, *(mark.at for mark in marks if isinstance(mark, Ghost | Pause))]
    taken = [_square(frame, spot, frame.radius) for spot in spots] + [box for _, box, _ in placed]
    for trail in (m for m in marks if isinstance(m, Trail) and m.style != "planned"):
        path = Path(trail.points)
        steps = min(60, math.ceil(path.length * frame.scale / frame.text))
        taken += [_square(frame, path.at(path.length * n / steps), 2) for n in range(steps)]
    placed += arrange(frame, tags(frame, marks), taken)
    paint_labels(painter, frame, placed)
    return [spot for _, spot, _ in placed]


@lru_cache(maxsize=4)
def _name_places(
    frame: Frame, spots: tuple[Point, ...], names: tuple[Label, ...]
) -> tuple[tuple[Label, QRectF, QImage], ...]:
    """Names take no notice of paths, so that they stay put while a path is dragged."""
    return tuple(arrange(frame, names, [_square(frame, spot, frame.radius) for spot in spots]))


def _square(frame: Frame, at: Point, half: float) -> QRectF:
    centre = frame.to(at)
    return QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)


def _beside(frame: Frame, pause: Pause) -> Pause:
    """At the corner of the miniature that is waiting there."""
    offset = frame.radius / frame.scale
    return Pause((pause.at[0] - offset, pause.at[1] + offset))
