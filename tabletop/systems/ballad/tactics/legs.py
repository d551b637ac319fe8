"""One phase of a route, made into a legal order and judged by the real rules."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path, segments
from tabletop.geometry.movement.pauses import bisect
from tabletop.geometry.movement.shapes import sharpest_turn, turns
from tabletop.geometry.plane import Point, beside, between, heading, reaches
from tabletop.geometry.terrain import Terrain
from tabletop.systems.ballad.interface.phrases import intent
from tabletop.systems.ballad.rules.blocking import course
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.forecast import supposing
from tabletop.systems.ballad.rules.legality import objections
from tabletop.systems.ballad.rules.limits import allowance, within_half_mob
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.ballad.tactics.peril import risk
from tabletop.systems.protocol.tactics import Leg

SWERVES_TRIED = 2
ZIGZAGS = (1,), (1, -1), (1, 0, 1), (1, -1, 1)
"""The side of the straight line on which each turn of a swerve lies."""
MOST_TURNS = 3
"""In one phase's path, so that a person could move a miniature along it."""
SHARPEST_TURN = 135.0
"""The most degrees by which a swerve turns."""
SHORTEST_LEG = 1.0
"""The fewest yards that are worth a phase."""


def as_leg(position: Firefight, order: BalladOrder) -> Leg | None:
    """An order as a leg with its exact risk.

    None if the order would be refused, or would not get to the end of its path.
    """
    plan = draw_up(position, replace(order, phase=position.phase))
    supposed = supposing(position, plan)
    if objections(position, plan):
        return None
    if math.dist(course(supposed, supposed[order.figure]).landing, plan.path.end) > 1e-3:
        return None
    return Leg(plan.order, plan.path, intent(position, plan), risk(position, order))


def best_leg(position: Firefight, order: BalladOrder, shooters: list[Point]) -> Leg | None:
    """The leg as ordered, or swerving across the shooters' lines of fire if that is safer."""
    best = as_leg(position, order)
    if best is None or not best.risk or not shooters:
        return best
    for path in _swerves(position, order, best.path, shooters):
        leg = as_leg(position, replace(order, path=path.points[1:]))
        best = leg if leg and leg.risk < best.risk else best
    return best


def _swerves(
    position: Firefight, order: BalladOrder, path: Path, shooters: list[Point]
) -> list[Path]:
    mover, terrain = position[order.figure], position.terrain
    if order.mode != "hasty" or within_half_mob(mover, path.direct):
        return []

    return terrain.remember(_across, path, allowance(position.rules, mover, order), *shooters)


def _across(terrain: Terrain, path: Path, limit: float, *shooters: Point) -> list[Path]:
    """The best few versions of a path that run more across the lines of fire than it does."""

    def along_the_line(way: Path) -> float:
        cuts = (segments(way, shooter, terrain.measures) for shooter in shooters)
        return sum(cut.non_lateral / (cut.lateral + cut.non_lateral or 1) for cut in cuts)

    plain = along_the_line(path)
    ways = (
        way
        for way in _zigzags(path, limit, terrain.measures.segment)
        if turns(way) <= MOST_TURNS and sharpest_turn(way) <= SHARPEST_TURN and way.shape.is_simple
    )
    scored = sorted(((along_the_line(way), way) for way in ways), key=lambda s: (s[0], s[1].length))
    found = []
    for way in (way for score, way in scored if score < plain):
        surveyed = survey(terrain, way)
        if (
            not surveyed.stop
            and reaches(limit, surveyed.cost)
            and all(map(terrain.holds, way.points))
        ):
            found.append(way)
        if len(found) == SWERVES_TRIED:
            break
    return found


def _zigzags(path: Path, limit: float, segment: float) -> Iterator[Path]:
    """Versions of the path with its longest leg bent, as far as the allowance goes."""
    number, (a, b, _, length) = max(enumerate(path.legs()), key=lambda leg: leg[1][3])
    line, longest = heading(a, b), length + limit - path.length - 1e-3
    shapes = [[(share, 1)] for share in (0, 0.2, 0.5, 0.8, 1)]
    shapes += [[(0.25, 1), (0.75, -1)], [(0.25, 1), (0.5, 0), (0.75, 1)]]

    def bent(corners: list[tuple[float, int]], side: int, width: float) -> Path:
        points = (beside(between(a, b, share), line, k * side * width) for share, k in corners)
        return Path.through(a, [*points, b])

    swung = (partial(bent, corners, side) for corners in shapes for side in (-1, 1))
    ways = [_widest(shape, longest) for shape in swung if shape(0).length < longest]
    # A segment with a turn in it is seldom lateral, so these turn only at the ends of segments.
    for offsets in ZIGZAGS:
        strokes = list(accumulate(abs(b - a) for a, b in pairwise((0, *offsets, 0))))
        count = strokes[-1]
        teeth = [(gone / count, k) for gone, k in zip(strokes, offsets, strict=False)]
        for stroke in (n * segment for n in range(1, int((longest + 2e-3) / count / segment) + 1)):
            if length < count * stroke <= 3 * length:
                width = math.sqrt(stroke**2 - (length / count) ** 2)
                ways += [bent(teeth, side, width) for side in (-1, 1)]
    for way in ways:
        yield Path.through(
            path.start, [*path.points[:number], *way.points, *path.points[number + 2 :]]
        )


def _widest(shape: Callable[[float], Path], longest: float) -> Path:
    return shape(bisect(lambda width: shape(width).length <= longest, 0, longest)[0])
