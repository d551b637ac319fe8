"""A phase's map, cropped to the action, with its key."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle
from string import ascii_uppercase

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from tabletop.board.position import AnyPosition, Figure
from tabletop.board.scenario import Battlemap
from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.fog import ON_PAPER, paint_fog
from tabletop.drawing.frame import Frame, font
from tabletop.drawing.ground import paint_ground, paint_scale
from tabletop.drawing.heatmap import paint_heatmap
from tabletop.drawing.labels import Label, canvas
from tabletop.drawing.light import paint_fixed_lamps, paint_lamp, paint_light, shade
from tabletop.drawing.palette import INK, WHITE, colours_of, emblem, faded, pen
from tabletop.drawing.relief import paint_edges, paint_levels, paint_stairs
from tabletop.drawing.table import paint_table
from tabletop.drawing.tokens import Token, tokens
from tabletop.geometry.lamps import LIGHTS, Lamp
from tabletop.geometry.plane import Point
from tabletop.geometry.relief import Platform, Relief, Stairs
from tabletop.planning.heatmap import Heatmap
from tabletop.reports.scope import out_of_sight, turns
from tabletop.session.log import PhaseLog
from tabletop.session.session import Spectator
from tabletop.systems.protocol.marks import (
    Arrow,
    Ghost,
    Mark,
    Pause,
    Ray,
    Tag,
    Trail,
    Zone,
    smoke_marks,
)

DENSITY = 2.5
TEXT = 10
KEY_ROW = 20
KEY_ROWS = 2
"""The rows of a key for which a page leaves room. Any more come out of the map."""
LARGEST_SCALE = 36.0
"""Pixels to the yard."""
LOWEST = 130
"""The least height of a map, in pixels."""
MARGIN = 3.0
"""Yards shown round the action."""


def backdrop_of(reader: Spectator) -> Backdrop | None:
    return Backdrop(reader.picture, reader.view.map.upright) if reader.picture else None


def paint_known_ground(
    painter: QPainter,
    frame: Frame,
    grid: Battlemap,
    position: AnyPosition,
    backdrop: Backdrop | None,
    with_night: bool = True,
) -> None:
    """Paint the ground with a position's walls and zones, under its fog if it has any."""
    paint_ground(painter, frame, replace(grid, ground=position.ground), position.terrain, backdrop)
    if with_night:
        paint_light(painter, frame, position)
    else:
        paint_fixed_lamps(painter, frame, position)
    if position.explored:
        paint_fog(painter, frame, grid.size, position.explored, ON_PAPER)


def maps_to_one_scale(
    reader: Spectator,
    phase_logs: Sequence[PhaseLog],
    backdrop: Backdrop | None,
    width: int,
    heights: Sequence[int],
) -> Iterator[QImage]:
    """Each phase's map, at the largest scale at which all fit their heights. A map may be lower."""
    spans = [_spans(reader, each, _marks(each)) for each in phase_logs]
    scale = min(_scale(each, (width, tall)) for each, tall in zip(spans, heights, strict=True))
    for phase_log, (_, (top, bottom)) in zip(phase_logs, spans, strict=True):
        height = max(LOWEST, math.ceil((bottom - top) * scale))
        yield phase_map(reader, phase_log, backdrop, width, height, scale=scale)


def phase_map(
    reader: Spectator,
    phase_log: PhaseLog,
    backdrop: Backdrop | None,
    width: int,
    height: int,
    heatmap: Heatmap | None = None,
    scale: float | None = None,
) -> QImage:
    """A phase's map and its key. With no `scale`, it takes the largest that fits."""
    position, marks = phase_log.after, _marks(phase_log)
    figures = tokens(reader.system, position)
    frame = _frame(reader, phase_log, marks, (width, height), scale)
    unseen = out_of_sight(position)
    key = _key(frame, figures, marks, unseen, position)
    if key and not scale and (extra_rows := key[-1][1] + 1 - KEY_ROWS) > 0:
        height -= KEY_ROW * extra_rows
        frame = _frame(reader, phase_log, marks, (width, height), scale)
    image, painter = canvas(width, height + KEY_ROW * (key[-1][1] + 1 if key else 0) + 4, DENSITY)
    image.fill(QColor(WHITE))
    painter.setClipRect(frame.rect)
    painter.fillRect(frame.rect, QColor("#f0f0f0"))
    paint_known_ground(painter, frame, reader.view.map, position, backdrop)
    if heatmap:
        paint_heatmap(painter, frame, heatmap)
    numbers = turns(phase_log)
    names = [
        replace(token, actions=(0, 0)).label(numbers.get(token.name)) for token in reversed(figures)
    ]
    for figure in unseen:
        ghost = _ghost(figure)
        _paint_ghost(painter, frame, ghost)
        names.append(Label(figure.at, ghost.label().text, note="last seen"))
    paint_table(painter, frame, figures, names, marks, position.terrain)
    paint_scale(painter, frame)
    painter.setClipping(False)
    painter.setPen(pen(INK, 0.6))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(frame.rect.adjusted(0.3, 0.3, -0.3, -0.3))
    _paint_key(painter, frame, key)
    painter.end()
    return image


def _ghost(figure: Figure) -> Token:
    return Token(figure.name, figure.side, figure.at, 0, "standing", "unseen", 0, (0, 0))


def _paint_ghost(painter: QPainter, frame: Frame, ghost: Token) -> None:
    """Paint a ghost, hollow and with its emblem so that it is not taken for a path's start."""
    centre, colour = frame.to(ghost.at), frame.colour(ghost.side)
    painter.setPen(pen(colour, 1.4, 1, 1))
    painter.setBrush(QColor(WHITE))
    painter.drawEllipse(centre, frame.radius, frame.radius)
    painter.setPen(pen(colour, 1))
    painter.drawPath(emblem(frame.side_number(ghost.side), centre, frame.radius * 0.55))


def lettered_objectives(position: AnyPosition) -> dict[str, tuple[Zone, Tag]]:
    """Each objective's line in a key, with its zone and a letter, since words hide terrain."""
    zoned = (each for each in position.objectives if each.zone)
    return {
        f"{letter}. {each}": (
            Zone(each.zone, each.side, "objective"),
            Tag(each.centre, letter, "good", each.side),
        )
        for letter, each in zip(cycle(ascii_uppercase), zoned)
    }


def _marks(phase_log: PhaseLog) -> list[Mark]:
    """The marks of what was done in a phase, leaving out what was only declared."""
    marks: list[Mark] = list(chain(*lettered_objectives(phase_log.after).values()))
    marks += smoke_marks(phase_log.after.terrain.smoke)
    moved, numbers = set(), turns(phase_log)
    for line in phase_log.lines:
        for mark in line.marks:
            if isinstance(mark, Zone):
                marks += [] if mark in marks else [mark]
            elif line.kind == "order":
                continue
            elif line.kind == "note" and isinstance(mark, Ghost | Tag):
                marks.append(mark)
            elif isinstance(mark, Trail) and mark.style == "walked":
                marks.append(mark)
                if line.who not in moved and line.who in numbers:
                    number = numbers[line.who]
                    start = mark.points[0]
                    marks += [Ghost(start, mark.side), Tag(start, str(number), side=mark.side)]
                    moved.add(line.who)
            elif isinstance(mark, Arrow):
                marks += [mark] if mark.style == "blow" and mark not in marks else []
            elif isinstance(mark, Pause) or (isinstance(mark, Ray) and mark.style != "sight"):
                marks.append(mark)
    return marks


Spans = list[tuple[float, float]]
"""The least and the most yards that a map must show, across and then down."""


def _spans(reader: Spectator, phase_log: PhaseLog, marks: list[Mark]) -> Spans:
    """What takes in the action and everyone who matters: all but those who were out before it."""
    position, size = phase_log.after, reader.view.map.size
    points: list[Point] = [point for m in marks if isinstance(m, Trail) for point in m.points]
    points += [point for m in marks if isinstance(m, Ray | Arrow) for point in (m.start, m.end)]
    out = {name for name, figure in phase_log.before.figures.items() if figure.status != "up"}
    known = *position.figures.values(), *out_of_sight(position)
    points += [f.at for f in known if f.is_on_the_map and (f.status == "up" or f.name not in out)]
    return [
        (max(-1, min(axis) - MARGIN), min(side + 1, max(axis) + MARGIN))
        for axis, side in zip(zip(*(points or [(0, 0), size]), strict=True), size, strict=True)
    ]


def _scale(spans: Spans, room: tuple[int, int]) -> float:
    fits = (
        pixels / max(1, most - least) for pixels, (least, most) in zip(room, spans, strict=True)
    )
    return min(LARGEST_SCALE, *fits)


def _frame(
    reader: Spectator,
    phase_log: PhaseLog,
    marks: list[Mark],
    room: tuple[int, int],
    fixed_scale: float | None,
) -> Frame:
    position, size = phase_log.after, reader.view.map.size
    spans = _spans(reader, phase_log, marks)
    scale = fixed_scale or _scale(spans, room)

    def origin(i: int) -> float:
        centred, slack = (room[i] - sum(spans[i]) * scale) / 2, room[i] - size[i] * scale
        return slack / 2 if slack > 0 else min(0.0, max(slack, centred))

    radius = position.terrain.measures.radius
    # A side keeps its colour and emblem, whichever of the others happen to be in view.
    colours = colours_of(reader.view.position)
    return Frame(scale, (origin(0), origin(1)), room, colours, radius, TEXT, DENSITY, True)


Sample = Token | Mark | QColor | QBrush | Lamp | Platform | Stairs
Key = list[tuple[float, int, str, Sample]]
"""A map's key: each entry's left edge, row, words and sample."""


def _key(
    frame: Frame,
    figures: list[Token],
    marks: list[Mark],
    unseen: list[Figure],
    position: AnyPosition,
) -> Key:
    shown = {token.side for token in figures} | {figure.side for figure in unseen}
    sides = [side for side in frame.sides if side in shown]
    side = sides[0] if sides else ""
    samples: list[tuple[str, Sample]] = [
        (name[:30], Token("", name, (14, 0), 0, "standing", "up", 0, (0, 0))) for name in sides
    ]
    drawn = {(type(mark), getattr(mark, "style", "")) for mark in marks}
    kinds: list[tuple[str, Mark]] = [
        ("start or landing", Ghost((14, 0), side)),
        ("path", Trail(((0, 0), (24, 0)), side, "walked")),
        ("pause", Pause((14, 0))),
        ("shot", Ray((0, 0), (34, 0), side, "fired")),
        ("aim", Ray((0, 0), (34, 0), side, "aim")),
    ]
    samples += [(w, m) for w, m in kinds if (type(m), getattr(m, "style", "")) in drawn]
    zones = {"watched": "watched ground", "beaten": "beaten zone"}
    for style in dict.fromkeys(mark.style for mark in marks if isinstance(mark, Zone)):
        zone = Zone(((4, -6), (24, -6), (24, 6), (4, 6)), side, style)
        if style == "objective":
            objectives = lettered_objectives(position).items()
            samples += [
                (words[:90], replace(zone, side=own.side)) for words, (own, _) in objectives
            ]
        else:
            samples.append((zones.get(style, style), zone))
    if any(isinstance(mark, Arrow) for mark in marks):
        samples.append(("blow", Arrow((2, -2), (32, -2), side, "blow")))
    if any(token.condition != "up" for token in figures):
        samples.append(("out", Token("", side, (14, 0), 0, "prone", "down", 0, (0, 0))))
    if unseen:
        samples.append(("last seen", replace(_ghost(unseen[0]), at=(14, 0))))
    samples += _relief_samples(frame, position.terrain.relief)
    if position.lamps:
        samples.append(("lamp", Lamp((14, 0), 1)))
    if position.light != "lit":
        stages = dict.fromkeys(
            ["dim", position.light] if position.lighting.lamps else [position.light]
        )
        samples += [(stage, shade(stage, frame)) for stage in LIGHTS if stage in stages]
    if position.explored:
        samples += [
            ("explored, not in view", faded(*ON_PAPER)),
            ("unexplored", QColor(ON_PAPER[0])),
        ]
    key: Key = []
    left, row = 0.0, 0
    for words, sample in samples:
        width = 40 + len(words) * TEXT * 0.56
        if left + width > frame.size[0]:
            left, row = 0, row + 1
        key.append((left, row, words, sample))
        left += width
    return key


def _relief_samples(frame: Frame, relief: Relief) -> list[tuple[str, Platform | Stairs]]:
    """A sample of each kind of platform and stairs that is in the frame, two yards long."""
    view = shapely.box(*frame.view(0).getCoords())  # type: ignore[misc]
    box, line = ((0, -0.5), (1.7, -0.5), (1.7, 0.5), (0, 0.5)), ((0, 0), (1.9, 0))
    heights = [p.height for p in relief.platforms if view.intersects(shapely.Polygon(p.points))]
    ladders = [s.ladder for s in relief.stairs if view.intersects(shapely.LineString(s.points))]
    kinds: list[tuple[bool, str, Platform | Stairs]] = [
        (any(height > 0 for height in heights), "raised ground", Platform(box, 1.2)),
        (any(height < 0 for height in heights), "sunken ground", Platform(box, -1.2)),
        (False in ladders, "stairs, arrow up", Stairs(line)),
        (True in ladders, "ladder", Stairs(line, ladder=True)),
    ]
    return [(words, sample) for is_shown, words, sample in kinds if is_shown]


def _paint_relief_sample(painter: QPainter, frame: Frame, sample: Platform | Stairs) -> None:
    frame = replace(frame, scale=10, origin=(frame.origin[0] + 5, frame.origin[1]))
    if isinstance(sample, Stairs):
        paint_stairs(painter, frame, Relief(stairs=(sample,)))
    else:
        paint_levels(painter, frame, relief := Relief((sample,)))
        paint_edges(painter, frame, relief)


def _paint_key(painter: QPainter, frame: Frame, key: Key) -> None:
    for left, row, words, sample in key:
        y = frame.size[1] + 3 + KEY_ROW * (row + 0.5)
        # The key lies below the map, and nothing outside a frame is painted.
        size = frame.size[0], y + KEY_ROW
        small = replace(frame, scale=1, origin=(left, y), size=size, base_radius=6)
        if isinstance(sample, QColor | QBrush):
            painter.fillRect(QRectF(left + 4, y - 6, 20, 12), sample)
        elif isinstance(sample, Platform | Stairs):
            _paint_relief_sample(painter, small, sample)
        elif isinstance(sample, Lamp):
            paint_lamp(painter, small, small.to(sample.at), sample)
        elif isinstance(sample, Token) and sample.condition == "unseen":
            _paint_ghost(painter, small, sample)
        elif isinstance(sample, Token):
            paint_table(painter, small, [sample], [], [])
        else:
            paint_table(painter, small, [], [], [sample])
        painter.setPen(QColor(INK))
        painter.setFont(font(TEXT))
        box = QRectF(QPointF(left + 28, y - KEY_ROW / 2), QPointF(frame.size[0], y + KEY_ROW / 2))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, words)
