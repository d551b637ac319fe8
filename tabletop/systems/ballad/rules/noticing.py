"""What the unaware see, at rest and at any point of a move."""

import math
from collections.abc import Callable, Iterable, Iterator

from tabletop.board.facing import facing
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, Span, bearing
from tabletop.geometry.sight.along_path import Sightline, first_glimpse, in_arc
from tabletop.geometry.sight.quick_reject import is_walled_off
from tabletop.memo import altered
from tabletop.systems.ballad.rules.state import FRONT, Fighter, Firefight

PIECE = 1.0
"""Yards of a path that are judged at once where a lamp may light only part of it."""


def is_alarming(position: Firefight, guard: Fighter, other: Fighter) -> bool:
    """Whether the sight of this figure would make the guard aware: an enemy, or a fallen friend."""
    if position.is_hidden(other.name) and other.side != guard.side:
        return False
    if other.status != "up":
        return position.are_allies(guard, other)
    return other.is_fighting and position.is_enemy(guard, other)


def alarming(position: Firefight, guard: Fighter) -> Iterator[Fighter]:
    return (other for other in position.figures.values() if is_alarming(position, guard, other))


def sees_pass(position: Firefight, guard: Fighter, mover: Fighter, path: Path) -> float | None:
    """How far along a path a mover is first seen by a guard who stands still."""

    def sees(at: Point) -> bool:
        there = position.changed(mover.name, at=at)
        return there.sight(guard, there[mover.name]).is_detected

    spans = in_arc(path, guard.at, facing(position, guard), FRONT)
    heights = position.body_of(mover).height, position.body_of(guard).eye
    return _first(position, path, spans, guard.at, heights, sees)


def comes_upon(position: Firefight, guard: Fighter, other: Fighter, path: Path) -> float | None:
    """How far along its own path a guard, looking where it goes, first sees a still figure."""
    heights = position.body_of(guard).eye, position.body_of(other).height
    for a, b, offset, _ in path.legs():
        leg, way = Path((a, b)), bearing(a, b)

        def sees(at: Point, way: float = way) -> bool:
            plan = altered(guard.plan, facing=way)
            there = position.changed(guard.name, at=at, declared=plan)
            return there.sight(there[guard.name], other).is_detected

        spans = in_arc(leg, other.at, way + 180, FRONT)
        if (at := _first(position, leg, spans, other.at, heights, sees)) is not None:
            return offset + at
    return None


def _first(
    position: Firefight,
    path: Path,
    spans: Iterable[Span],
    still: Point,
    heights: tuple[float, float],
    sees: Callable[[Point], bool],
) -> float | None:
    terrain = position.terrain
    if position.light != "lit":
        spans = (piece for span in spans for piece in _pieces(*span))
    open_spans = (
        (start, end)
        for start, end in spans
        if not is_walled_off(terrain, still, path.at((start + end) / 2), (end - start) / 2)
    )
    return first_glimpse(terrain, path, Sightline(still, *heights, sees), open_spans, False)


def _pieces(start: float, end: float) -> Iterator[Span]:
    for number in range(max(1, math.ceil((end - start) / PIECE))):
        yield start + number * PIECE, min(end, start + (number + 1) * PIECE)
