"""Colours and pens. Whatever differs by colour also differs by shape or pattern."""

import math
from collections.abc import Iterable, Mapping
from itertools import cycle

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF

from tabletop.board.position import AnyPosition
from tabletop.systems.protocol.display import Slice
from tabletop.systems.protocol.marks import Tone

SIDE_COLOURS = ["#2372c8", "#cf6a0a", "#7d4fc2", "#1d8a5b", "#c2407f", "#6b7280"]
NAMED = {"blue": SIDE_COLOURS[0], "red": "#b8322a", "green": SIDE_COLOURS[3]}
TONES: dict[Tone, str] = {
    "plain": "#4b5361",
    "good": "#12805f",
    "warning": "#a86f00",
    "bad": "#c03535",
}
SLICES = {
    "plain": "#687080",
    "good": "#8fa3b8",
    "warning": "#dc9412",
    "bad": "#c73e3e",
    "stray": "#8b55d0",
}
INK = "#252a32"
TIMBER_EDGE = "#6a5329"
WHITE = "#ffffff"
SAND = "#e9e4d6"


Colours = tuple[tuple[str, str], ...]
"""Sides with their colours. A side's place here also gives it its emblem."""


def colours_for(sides: Iterable[str], chosen: Mapping[str, str], first: Colours = ()) -> Colours:
    """Each side with its colour: the one that it chose or is named for, or else a spare one.

    They follow the sides in `first`, which keep their colours and share them with no other.
    """
    settled = dict(first)
    wanted = {s: chosen.get(s) or NAMED.get(s.lower()) for s in sides if s not in settled}
    own = {side: None if c in settled.values() else c for side, c in wanted.items()}
    taken = {*settled.values(), *own.values()}
    spare = cycle([c for c in SIDE_COLOURS if c not in taken] or SIDE_COLOURS)
    return (*first, *((side, colour or next(spare)) for side, colour in own.items()))


def colours_of(position: AnyPosition, first: Colours = ()) -> Colours:
    return colours_for(position.sides, position.colours, first)


def colour_among(colours: Colours, side: str) -> QColor:
    return QColor(dict(colours).get(side, SIDE_COLOURS[0]))


def slice_colour(part: Slice) -> QColor:
    return blended(SLICES[part.tone], WHITE, max(0.0, part.paler))


def blended(one: str, other: str, share: float) -> QColor:
    """The colour that is a share of the way from one to the other."""
    first, last = ((c.redF(), c.greenF(), c.blueF()) for c in (QColor(one), QColor(other)))
    return QColor.fromRgbF(*(a + (b - a) * share for a, b in zip(first, last, strict=True)))


def faded(colour: QColor | str, opacity: float) -> QColor:
    thinned = QColor(colour)
    thinned.setAlphaF(opacity)
    return thinned


def pen(colour: QColor | str, width: float, *dashes: float) -> QPen:
    """A pen of this colour and width. Dashes and gaps are in pen widths."""
    made = QPen(QColor(colour), width)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    made.setCapStyle(Qt.PenCapStyle.FlatCap if dashes else Qt.PenCapStyle.RoundCap)
    if dashes:
        made.setDashPattern(dashes)
    return made


def emblem(side_number: int, centre: QPointF, radius: float) -> QPainterPath:
    """A side's own shape: a disc, a square, a triangle, a diamond, and so on."""
    shape = QPainterPath()
    corners, turn = [(0, 0), (4, 45), (3, 0), (4, 0), (5, 0), (3, 180), (6, 0)][side_number % 7]
    if not corners:
        shape.addEllipse(centre, radius * 0.8, radius * 0.8)
        return shape
    angles = (math.radians(turn + 360 * n / corners) for n in range(corners))
    shape.addPolygon(
        QPolygonF([centre + QPointF(math.sin(a), -math.cos(a)) * radius for a in angles])
    )
    shape.closeSubpath()
    return shape
