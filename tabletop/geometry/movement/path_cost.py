"""What walls do to a path: where they stop it, and what doors and climbs add to its cost."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import shapely

from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Span, crossing, exceeds, merged
from tabletop.geometry.terrain import Terrain

SLACK = 1e-4
"""How far short of an obstacle a path is stopped, so that it is clear when measured again."""
OVER = TOLERANCE / 10
"""How far past a climb a path must go. Less than the tolerance, so the base may end touching."""


@dataclass(frozen=True)
class Hurdle:
    """A wall to climb or a door to open, between two places on the path."""

    start: float
    end: float
    wall: int
    cost: float
    is_door: bool = False


@dataclass(frozen=True)
class Survey:
    """A path, with the doors and climbs on it and the wall that stops it, if any."""

    path: Path
    hurdles: tuple[Hurdle, ...] = ()
    stop: tuple[float, int] | None = None
    """Where the base first meets a wall that it cannot pass, and that wall's number."""

    @property
    def cost(self) -> float:
        return self.path.length + sum(hurdle.cost for hurdle in self.hurdles)

    def within(self, allowance: float) -> Path:
        """As much of the path as can be walked for the allowance, never ending in mid-climb."""
        limit = self.path.length if self.stop is None else self.stop[0] - SLACK
        for hurdle in self.hurdles:
            if hurdle.start >= min(limit, allowance):
                break
            needed = hurdle.start if hurdle.is_door else hurdle.end
            if exceeds(needed + hurdle.cost, allowance) or exceeds(needed, limit):
                limit = hurdle.start - SLACK
                allowance = math.inf
                break
            allowance -= hurdle.cost
        end = min(limit, allowance)
        # A door just behind a low wall can use up what the climb was counting on.
        for hurdle in self.hurdles:
            if not hurdle.is_door and hurdle.start < end < hurdle.end + 2 * OVER:
                end = hurdle.start - SLACK
        return self.path.part(0, max(0.0, end))


def contacts(terrain: Terrain, path: Path) -> dict[int, list[Span]]:
    """For each wall that blocks movement, the stretches on which the base overlaps it."""
    radius = terrain.measures.radius - TOLERANCE
    spans: dict[int, list[Span]] = defaultdict(list)
    for pane in terrain.barriers.near(path.shape, radius):
        spans[pane.wall] += path.spans_near(pane.a, pane.b, radius)
    for wall in spans:
        if terrain.walls[wall].kind == "solid":
            spans[wall] += _inside(terrain, path, wall)
    return {wall: merged(found) for wall, found in spans.items() if found}


def survey(terrain: Terrain, path: Path, may_climb: bool = True) -> Survey:
    measures = terrain.measures
    hurdles: list[Hurdle] = []
    stops: list[tuple[float, int]] = []
    low: dict[int, list[Span]] = {}
    for number, spans in contacts(terrain, path).items():
        wall = terrain.walls[number]
        if wall.kind == "door":
            hurdles.append(Hurdle(*spans[0], number, measures.door_cost, is_door=True))
        elif may_climb and terrain.is_climbable(wall):
            low[number] = spans
        else:
            stops.append((spans[0][0], number))
    climbs = sorted((at, number) for number in low for at in _climbs(terrain, path, number))
    for start, end in merged(span for spans in low.values() for span in spans):
        # Two walls that join at the crossing are one climb.
        over = {round(at, 3): number for at, number in climbs if start <= at <= end}
        if over and end + OVER < path.length:
            wall_number = next(iter(over.values()))
            hurdles.append(Hurdle(start, end, wall_number, measures.climb_cost * len(over)))
        else:
            touched = (n for n, spans in low.items() if any(s == start for s, _ in spans))
            stops.append((start, next(touched)))
    return Survey(path, tuple(sorted(hurdles, key=lambda h: h.start)), min(stops, default=None))


def _crossings(terrain: Terrain, path: Path, wall: int) -> list[float]:
    return sorted(
        offset + share * length
        for a, b, offset, length in path.legs()
        for p, q in terrain.walls[wall].segments()
        if (share := crossing(a, b, p, q)) is not None
    )


def _inside(terrain: Terrain, path: Path, solid: int) -> list[Span]:
    footprint = shapely.Polygon(terrain.walls[solid].points)
    return merged(
        (start, end)
        for start, end in pairwise([0.0, *_crossings(terrain, path, solid), path.length])
        if exceeds(end, start) and shapely.intersects_xy(footprint, *path.at((start + end) / 2))
    )


def _climbs(terrain: Terrain, path: Path, wall: int) -> list[float]:
    """Where the path goes over a low wall. Onto a solid and off again is one climb."""
    if terrain.walls[wall].kind == "solid":
        return [start for start, _ in _inside(terrain, path, wall)]
    return _crossings(terrain, path, wall)
