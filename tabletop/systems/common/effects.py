"""Where a missile is shown to end, in every system."""

import math
from itertools import pairwise

import shapely

from tabletop.board.position import AnyPosition
from tabletop.geometry.plane import Point, beside, between, crossing, heading
from tabletop.geometry.terrain import Terrain
from tabletop.systems.protocol.effects import Missile, Tracer
from tabletop.systems.protocol.outfit import held

WIDE, BEYOND = 1.0, 5.0
"""Yards by which a miss is shown to go wide of its target, and on past it."""


def missile_of(weapon: str) -> Missile:
    """What a weapon of this name sends through the air."""
    kind = held(weapon, "bow")
    if kind in ("bow", "crossbow", "spear", "staff"):
        return "arrow"
    return "bullet" if kind in ("pistol", "rifle", "shotgun", "musket") else "thrown"


def tracer(
    position: AnyPosition, start: Point, target: Point, missile: Missile, hits: bool
) -> Tracer:
    """A tracer to its target or, for a miss, past it on the side that is clearer."""
    if hits or start == target:
        return Tracer(start, target, missile, "figure" if hits else None)
    others = [f.at for f in position.figures.values() if f.at not in (start, target)]

    def room(miss: Tracer) -> tuple[bool, float]:
        gets_there = math.dist(start, miss.end) >= math.dist(start, target)
        return gets_there, min([WIDE, *(math.dist(miss.end, at) for at in others)])

    wide = min(WIDE, math.dist(start, target) / 2)
    return max(
        (_miss(position.terrain, start, target, missile, by) for by in (wide, -wide)), key=room
    )


def _miss(terrain: Terrain, start: Point, target: Point, missile: Missile, wide: float) -> Tracer:
    """A tracer that goes so far wide of its target, and on up to a tall wall or the map's edge."""
    passes = beside(target, heading(start, target), wide)
    end = between(start, passes, 1 + BEYOND / math.dist(start, passes))
    corners = shapely.box(0, 0, *terrain.size).exterior.coords
    edges = (crossing(passes, end, (a[0], a[1]), (b[0], b[1])) for a, b in pairwise(corners))
    inside = min((each for each in edges if each is not None), default=1)
    end = between(passes, end, inside if terrain.holds(passes) else 0)
    tall = terrain.measures.stances["standing"].eye
    tall += max(map(terrain.relief.elevation, (start, target)))
    panes = terrain.screens.touching(shapely.LineString([start, end]))
    met = (
        crossing(start, end, *pane[:2]) for pane in panes if pane.is_grounded and pane.top >= tall
    )
    share = min((each for each in met if each is not None), default=None)
    if share is None:
        return Tracer(start, end, missile, None)
    return Tracer(start, between(start, end, share), missile, "wall")
