"""Where along a path the terms of a declared attack would stop holding."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import shapely

from tabletop.geometry.measures import Grade
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, merged
from tabletop.geometry.relief import FLAT, Relief
from tabletop.geometry.sight.cover import behind_panes
from tabletop.geometry.sight.silhouette import Body, Eye
from tabletop.geometry.terrain import Pane, Terrain

STEP = 0.05
"""The yards between samples: half the shortest stretch of changed cover that must be found."""
PRECISION = 0.001
BATCH = 100


def leaves_ring(
    path: Path, centre: Point, inner: float, outer: float, relief: Relief = FLAT
) -> float | None:
    """How far the path runs before it is nearer than `inner`, or as far as `outer`."""
    spots = chain([centre], map(path.at, _stops(path))) if not relief.is_flat else ()
    if len(set(map(relief.elevation, spots))) > 1:
        return holds_until(
            path, lambda at: inner - TOLERANCE <= relief.distance(at, centre) < outer - TOLERANCE
        )
    if not inner - TOLERANCE <= math.dist(path.start, centre) < outer - TOLERANCE:
        return 0.0
    within = merged(path.spans_near(centre, centre, outer - 2 * TOLERANCE))
    exits = [end for _, end in within[:1] if end < path.length - TOLERANCE / 10]
    if inner > 0:
        exits += [start for start, _ in path.spans_near(centre, centre, inner - TOLERANCE)]
    return max(0.0, min(exits) - 4 * TOLERANCE) if exits else None


def holds_until(path: Path, holds: Callable[[Point], bool]) -> float | None:
    """How far the path runs before something stops being true of it, or None if it never does.

    It is tried in steps, which suits height, since that jumps at an edge.
    """
    for last, stop in pairwise([0.0, *_stops(path)]):
        if not holds(path.at(stop)):
            return bisect(lambda gone: holds(path.at(gone)), last, stop)[0]
    return None


def _stops(path: Path) -> list[float]:
    """The places to try. Corners are among them: a path may dip into cover just where it turns."""
    return sorted({*np.arange(0, path.length, STEP).tolist(), *path.milestones})


def cover_changes(
    terrain: Terrain, eye: Eye, body: Body, path: Path, declared: Grade
) -> tuple[float, Grade] | None:
    """How far a body can go along a path and keep its cover class, and the class that follows."""
    hull = shapely.convex_hull(shapely.multipoints([eye[:2], *path.points]))
    panes = terrain.screens.near(hull, terrain.measures.body_width / 2)

    def grade(distance: float, among: list[Pane] = panes) -> Grade:
        moved = replace(body, at=path.at(distance))
        return behind_panes(terrain, eye, moved, among).grade

    stops, may_sink = _stops(path), bool(terrain.relief.stairs)
    for first in range(0, len(stops), BATCH):
        batch = stops[first : first + BATCH]
        in_line = _in_line(eye, [path.at(s) for s in batch], panes, terrain.measures.body_width)
        for number, (stop, among) in enumerate(zip(batch, in_line, strict=True), first):
            if (grade(stop, among) if among or may_sink else "none") != declared:
                last = stops[max(0, number - 1)]
                last, changed = bisect(lambda s: grade(s) == declared, last, stop)
                return last, grade(changed)
    return None


def _in_line(eye: Eye, spots: list[Point], panes: list[Pane], width: float) -> list[list[Pane]]:
    """For each spot, the few panes that may hide a body there, sifted for all spots at once."""
    found: list[list[Pane]] = [[] for _ in spots]
    if not panes:
        return found
    lines = np.array(spots) - eye[:2]
    ends = np.array([pane[:2] for pane in panes]) - eye[:2]
    squares = (lines**2).sum(axis=1)[:, None, None]
    # Both are scaled by the distance to the spot, which saves normalising the lines.
    depth = np.einsum("sk,pek->spe", lines, ends)
    offset = np.einsum("sk,pek->spe", lines[:, ::-1] * (-1, 1), ends) * np.sqrt(squares)
    edge = depth * (width / 2)
    outside = (offset > edge).all(2) | (-offset > edge).all(2) | (depth > squares).all(2)
    for spot, pane in np.argwhere(~outside).tolist():
        found[spot].append(panes[pane])
    return found


def bisect(holds: Callable[[float], bool], low: float, high: float) -> tuple[float, float]:
    """Two close values between `low` and `high`, between which `holds` turns false."""
    while high - low > PRECISION:
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low, high
