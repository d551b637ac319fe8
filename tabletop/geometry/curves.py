"""Thinning out the points of curves that were exported in very small steps."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import shapely

from tabletop import progress
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Wall, lines_of, repaired

DEVIATION = 0.01
"""The farthest that a wall is moved, in yards."""
FINE = 0.5
"""Yards. Walls shorter than this that are joined end to end are taken as one curve."""
FEWEST = 12
"""Points in the shortest line that counts as a curve."""
RUN = 2000
"""Points that are thinned at once, since a zigzag costs the square of its length."""
DOING = "Simplifying curves"


def simplified(walls: Sequence[Wall]) -> list[Wall]:
    """The walls, with fewer points in each finely divided curve. All others stay as they are."""
    found: list[list[Wall]] = []
    steps: dict[Wall, dict[frozenset[Point], int]] = defaultdict(dict)
    for number, wall in enumerate(progress.each(DOING, walls)):
        points = _thinned(wall.points)
        found.append(repaired(replace(wall, points=points)) if points else [wall])
        if wall.kind == "wall" and len(wall.points) == 2 and math.dist(*wall.points) < FINE:
            steps[replace(wall, points=())][frozenset(wall.points)] = number
    for like, numbers in steps.items():
        joined = shapely.line_merge(shapely.multilinestrings(lines_of(map(tuple, numbers))))
        lines = shapely.get_parts(joined)
        for line in progress.each(DOING, lines[shapely.get_num_points(lines) >= FEWEST].tolist()):
            curve = [(x, y) for x, y in line.coords]
            if points := _thinned(curve):
                members = [numbers[frozenset(ends)] for ends in pairwise(curve)]
                for number in members:
                    found[number] = []
                found[min(members)] = [replace(like, points=points)]
    return [wall for parts in found for wall in parts]


def _thinned(points: Sequence[Point]) -> tuple[Point, ...]:
    """The points that a curve needs. Empty if it is no curve, or most of them are needed."""
    if len(points) < FEWEST:
        return ()
    kept = [points[0]]
    # In two runs at least, so that a ring keeps the point at which it starts.
    run = min(RUN, len(points) // 2)
    for start in range(0, len(points) - 1, run):
        line = shapely.LineString(points[start : start + run + 1])
        kept += [(x, y) for x, y in line.simplify(DEVIATION, preserve_topology=False).coords[1:]]
    has_collapsed = kept[0] == kept[-1] and len(kept) < 4
    return () if has_collapsed or len(kept) > 0.75 * len(points) else tuple(kept)
