"""What walls and heights do to a path: where they stop it, and what they add to its cost."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from tabletop.geometry.movement.levels import Ledge, Slope, profile
from tabletop.geometry.movement.obstacles import obstacles
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Span, crossing, exceeds, merged
from tabletop.geometry.terrain import Terrain

SLACK = 1e-4
"""How far short of an obstacle a path is stopped, so that it is clear when measured again."""
OVER = TOLERANCE / 10
"""How far past a climb a path must go. Less than the tolerance, so the base may end touching."""
SILL = 0.4
"""A low wall that is crossed within this of an edge is that edge's parapet."""


@dataclass(frozen=True)
class Hurdle:
    """A wall to climb, an edge to get over or a door to open, between two places on the path."""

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
    """Where the base first meets a wall that it cannot pass, and that wall's number.

    The numbers, like those of the hurdles, are among the terrain's `obstacles`.
    """
    slopes: tuple[Slope, ...] = ()

    @cached_property
    def cost(self) -> float:
        return self._effort(self.path.length) + sum(hurdle.cost for hurdle in self.hurdles)

    @property
    def takes_ladder(self) -> bool:
        return any(slope.stairs.ladder for slope in self.slopes)

    def _effort(self, distance: float) -> float:
        """What the path costs up to a place, without its hurdles."""
        return distance + sum(
            slope.cost * min(1.0, (distance - slope.start) / (slope.end - slope.start))
            for slope in self.slopes
            if distance > slope.start
        )

    def _reach(self, effort: float) -> float:
        """The place at which the path has cost so much, without its hurdles."""
        if not self.slopes:
            return effort
        places = [0, *(at for s in self.slopes for at in (s.start, s.end)), self.path.length]
        return float(np.interp(effort, list(map(self._effort, places)), places))

    def within(self, allowance: float) -> Path:
        """As much of the path as can be walked for the allowance, never ending in mid-climb."""
        limit = self.path.length if self.stop is None else self.stop[0] - SLACK
        for hurdle in self.hurdles:
            if hurdle.start >= min(limit, self._reach(allowance)):
                break
            needed = hurdle.start if hurdle.is_door else hurdle.end
            if exceeds(self._effort(needed) + hurdle.cost, allowance) or exceeds(needed, limit):
                limit = hurdle.start - SLACK
                allowance = math.inf
                break
            allowance -= hurdle.cost
        end = min(limit, self._reach(allowance))
        # A door just behind a low wall can use up what the climb was counting on.
        for hurdle in reversed(self.hurdles):
            if not hurdle.is_door and hurdle.start < end < hurdle.end + 2 * OVER:
                end = hurdle.start - SLACK
        return self.path.part(0, max(0.0, end))


def contacts(terrain: Terrain, path: Path) -> dict[int, list[Span]]:
    """For each wall that blocks movement, the stretches on which the base overlaps it."""
    terrain, radius = obstacles(terrain), terrain.measures.radius - TOLERANCE
    spans: dict[int, list[Span]] = defaultdict(list)
    for pane in terrain.barriers.near(path.shape, radius):
        spans[pane.wall] += path.spans_near(pane.a, pane.b, radius)
    for wall in spans:
        if terrain.walls[wall].kind == "solid":
            spans[wall] += _inside(terrain, path, wall)
    return {wall: merged(found) for wall, found in spans.items() if found}


def survey(terrain: Terrain, path: Path, may_climb: bool = True) -> Survey:
    measures, plan = terrain.measures, obstacles(terrain)
    slopes, ledges = profile(terrain, path)
    hurdles: list[Hurdle] = []
    stops: list[tuple[float, int]] = []
    edges: dict[int, list[Span]] = {}
    low: dict[int, list[Span]] = {}
    for number, spans in contacts(terrain, path).items():
        wall = plan.walls[number]
        if number >= len(terrain.walls):
            edges[number] = spans
        elif wall.can_be_opened:
            hurdles.append(Hurdle(*spans[0], number, measures.door_cost, is_door=True))
        elif may_climb and terrain.is_climbable(wall):
            low[number] = spans
        else:
            stops.append((spans[0][0], number))
    climbs = sorted((at, number) for number in low for at in _climbs(terrain, path, number))
    for start, end in merged(span for spans in low.values() for span in spans):
        # Two walls that join at the crossing are one climb.
        over = {round(at, 3): number for at, number in climbs if start <= at <= end}
        # A low wall on top of a ledge is too high from below.
        is_raised = any(up.rise > 0 and abs(up.at - at) < SILL for up in ledges for at in over)
        if over and end + OVER < path.length and not is_raised:
            wall_number = next(iter(over.values()))
            hurdles.append(Hurdle(start, end, wall_number, measures.climb_cost * len(over)))
        else:
            touched = (n for n, spans in low.items() if any(s == start for s, _ in spans))
            stops.append((start, next(touched)))
    for start, end, number, met in _edges_met(edges, ledges) if edges or ledges else ():
        ways = {ledge.manner for ledge in met}
        is_over = bool(met) and end + OVER < path.length
        if is_over and "barred" not in ways and (may_climb or "climb" not in ways):
            costs = (measures.climb_cost if up.rise > 0 else measures.drop_cost for up in met)
            hurdles.append(Hurdle(start, end, number, sum(costs)))
        else:
            stops.append((start, number))
    hurdles.sort(key=lambda hurdle: hurdle.start)
    return Survey(path, tuple(hurdles), min(stops, default=None), tuple(slopes))


def _edges_met(
    edges: dict[int, list[Span]], ledges: list[Ledge]
) -> Iterator[tuple[float, float, int, list[Ledge]]]:
    """Each stretch on which the base is over an edge, that edge, and the ledges crossed there."""
    spans = [(*span, number) for number, found in edges.items() for span in found]
    spans += [(ledge.at, ledge.at, ledge.obstacle) for ledge in ledges]
    for start, end in merged(span[:2] for span in spans):
        met = [ledge for ledge in ledges if start <= ledge.at <= end]
        touched = next(number for first, _, number in spans if first == start)
        yield start, end, met[0].obstacle if met else touched, met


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
