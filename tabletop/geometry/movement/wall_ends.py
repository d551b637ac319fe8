"""A quick way through a crowd of walls: A* that looks only at the walls that it runs into.

It heads straight for the goal, and whenever a wall is in the way it tries for both ends of that
wall. It builds no graph, so its cost goes by the length of the way and not by the size of the map.
"""

import cmath
import heapq
import math
from typing import NamedTuple

import shapely

from tabletop.geometry.movement.padding import SIDES, corner_reach
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, distance_to, heading, near_span, nearest_on
from tabletop.geometry.terrain import Pane, Terrain
from tabletop.memo import Memo

CELL = 8.0
STRIDE = 4.0
"""The yards of a line that are tried against the walls of one cell."""
CELLS_KEPT = 5000
MOST_TRIED = 1000
"""The number of lines after which the search gives up."""
ROUND_AN_END = [cmath.rect(1, n * math.pi / 2 / SIDES) for n in range(-SIDES, SIDES + 1)]


def round_the_ends(terrain: Terrain, start: Point, goal: Point, haste: float = 1.0) -> Path | None:
    """A short way on flat ground, round every wall, low wall and shut door.

    It is nearly always the shortest, but may overlook a gap that a base only just fits.
    None proves nothing: a corner graph has the last word. With a `haste` above 1 it is found
    sooner, and may be up to that many times as long.
    """
    walls = terrain.remember(_Walls)
    reached = {start: _Stop(start, 0.0, start)}
    queue: list[tuple[float, Point, Point, Point]] = []
    tried: set[tuple[Point, Point]] = set()

    def try_for(here: Point, there: Point, pivot: Point) -> None:
        if (here, there) in tried:
            return
        tried.add((here, there))
        stop = reached[here]
        estimate = stop.gone + math.dist(here, there) + haste * math.dist(there, goal)
        heapq.heappush(queue, (estimate, here, there, pivot))
        # A way that bends away from its wall may do better to leave that corner out.
        if here != start and not stop.bends_round(here, there):
            try_for(stop.before, there, pivot)

    try_for(start, goal, goal)
    while queue and goal not in reached and len(tried) < MOST_TRIED:
        _, here, there, pivot = heapq.heappop(queue)
        if there in reached:
            continue
        if pane := walls.first_met(here, there):
            for corner in filter(terrain.holds, walls.ways_past(here, pane)):
                try_for(here, corner, nearest_on(corner, pane.a, pane.b))
        else:
            reached[there] = _Stop(here, reached[here].gone + math.dist(here, there), pivot)
            try_for(there, goal, goal)
    if goal not in reached:
        return None
    way = [goal]
    while way[-1] != start:
        way.append(reached[way[-1]].before)
    return Path.through(start, reversed(way))


class _Stop(NamedTuple):
    """How the search got to a corner."""

    before: Point
    gone: float
    pivot: Point
    """The end of the wall that the corner goes round."""

    def bends_round(self, corner: Point, onward: Point) -> bool:
        """Whether going on from the corner to a point turns towards the wall."""
        (x, y), (dx, dy) = corner, heading(self.before, corner)
        turn, wall = ((py - y) * dx - (px - x) * dy for px, py in (onward, self.pivot))
        return turn * wall >= -TOLERANCE


class _Walls:
    """A terrain's barriers, in square cells that are filled as they are needed."""

    def __init__(self, terrain: Terrain) -> None:
        self._barriers, self._cells = terrain.barriers, Memo(CELLS_KEPT)
        self._radius = terrain.measures.radius - TOLERANCE
        self._reach = float(corner_reach(terrain.measures.radius, SIDES))

    def _cell(self, column: float, row: float) -> list[tuple[complex, complex, Pane]]:
        """The panes that a stride may meet if its middle is in the cell, each after its ends."""
        x, y, margin = column * CELL, row * CELL, STRIDE / 2 + self._radius
        box = shapely.box(x - margin, y - margin, x + CELL + margin, y + CELL + margin)
        panes = (self._barriers.panes[n] for n in self._barriers.tree.query(box).tolist())
        return [(complex(*pane.a), complex(*pane.b), pane) for pane in panes]

    def first_met(self, a: Point, b: Point) -> Pane | None:
        """The pane that stops a base on its way from a to b, or one of the first that do."""
        origin, ahead, length = complex(*a), complex(*heading(a, b)), math.dist(a, b)
        radius, last = self._radius, None
        for stride in range(math.ceil(length / STRIDE)):
            middle = origin + ahead * (stride + 0.5) * STRIDE
            if (key := (middle.real // CELL, middle.imag // CELL)) == last:
                continue
            last, met = key, []
            for p, q, pane in self._cells.recall(key, self._cell, *key):
                # The real part is then along the line, and the imaginary part across it.
                p, q = (p - origin) / ahead, (q - origin) / ahead
                if (p.imag > radius < q.imag) or (p.imag < -radius > q.imag):
                    continue
                if (p.real < -radius > q.real) or (p.real > length + radius < q.real):
                    continue
                if span := near_span(a, b, pane.a, pane.b, radius):
                    met.append((span, pane))
            if met:
                return min(met)[1]
        return None

    def ways_past(self, at: Point, pane: Pane) -> list[Point]:
        """The corners by which a base may go past a pane: its leftmost and its rightmost."""
        here, a, b = complex(*at), complex(*pane.a), complex(*pane.b)
        out = complex(*heading(pane.a, pane.b)) * self._reach
        corners = [b + out * turn for turn in ROUND_AN_END]
        corners += [a - out * turn for turn in ROUND_AN_END]
        corners = [corner for corner in corners if abs(corner - here) > TOLERANCE]
        # A base that touches the pane is among its corners, and has no left or right.
        if distance_to(at, pane.a, pane.b) > self._reach - TOLERANCE:
            corners.sort(key=lambda corner: cmath.phase((corner - here) / ((a + b) / 2 - here)))
            corners = [corners[0], corners[-1]]
        return [(corner.real, corner.imag) for corner in corners]
