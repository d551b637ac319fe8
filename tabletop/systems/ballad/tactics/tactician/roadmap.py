"""The spots on which a tactician thinks of standing, and the ways between them."""

import math
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import shapely

from tabletop.geometry.movement.distance_table import DistanceTable, are_free, straight_costs
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.cover_field import pane_table
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.geometry.terrain import Terrain
from tabletop.memo import Memo

Mask = npt.NDArray[np.bool_]

WINDOW = 72.0
"""Yards along a side of the part of a larger map that a figure thinks about."""
SNAP = 24.0
"""Windows start at multiples of this, so that figures near each other share one."""
OPEN_SPOTS = 110
WALL_SPOTS = 170
STAND_OFF = 0.6
"""Yards from a wall's line to the spots beside it."""
ALONG_WALL = 2.5
"""Yards between the spots beside a wall."""
PEEKS = (0.55, 0.94), (1.1, 0.72)
"""Ways to stand by a corner: yards back from it, and the half-widths of a body in its shadow."""
PEEKS_KEPT = 2000
TIED_TO = 4
"""How many of the roadmap's spots any other place is joined to."""


@dataclass(frozen=True)
class Moves:
    """A walk from one place to each of many, straight or with one turn."""

    cost: Floats
    turn: Indices
    """The roadmap's spot at which each turns, or -1."""


def point(row: Floats) -> Point:
    return float(row[0]), float(row[1])


def roadmap_at(terrain: Terrain, at: Point) -> "Roadmap":
    x, y = (
        min(max(0.0, round((here - WINDOW / 2) / SNAP) * SNAP), max(0.0, size - WINDOW))
        for here, size in zip(at, terrain.size, strict=True)
    )
    return terrain.remember(Roadmap, (x, y))


class Roadmap:
    """Spots by the walls and stairs and over the open ground of one window on the map."""

    def __init__(self, terrain: Terrain, corner: Point) -> None:
        self.terrain = terrain
        self._low, self._high = np.array(corner), np.minimum(np.add(corner, WINDOW), terrain.size)
        window = shapely.box(*self._low, *self._high)
        panes = terrain.remember(pane_table)[np.sort(terrain.screens.tree.query(window))]
        self._panes = panes[panes[:, 4] == -np.inf]
        spacing = max(1.0, math.sqrt((self._high - self._low).prod() / OPEN_SPOTS))
        by_walls = self._by_walls(window)
        axes = (
            np.linspace(a, b, 2 * math.ceil((b - a) / spacing) + 1)[1::2]
            for a, b in zip(self._low, self._high, strict=True)
        )
        grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        flights = np.array([end for stairs in terrain.relief.stairs for end in stairs.points])
        others = self._usable(np.concatenate([grid, flights.reshape(-1, 2)]))
        self.spots: Floats = np.concatenate([by_walls, others]).round(2)
        self.is_by_a_wall = np.arange(len(self.spots)) < len(by_walls)
        self._table = DistanceTable(terrain, self.spots, 2.3 * spacing, True)
        self.cost: Floats = self._table.cost.astype(float)
        starts, ends = np.indices(self.cost.shape)
        is_one_hop = next(self._table.along(starts, ends), ends) == ends
        is_straight = is_one_hop | (self.cost <= self._table.direct + 0.01)
        self._straight = np.where(is_straight, self.cost, np.inf)
        self._peeks = Memo(PEEKS_KEPT)
        self._within: dict[float, npt.NDArray[np.float32]] = {}

    def within(self, reach: float) -> npt.NDArray[np.float32]:
        """The costs of the walks between spots, with those beyond a reach made infinite."""
        if reach not in self._within:
            self._within[reach] = np.where(self.cost <= reach, self.cost, np.inf).astype(np.float32)
        return self._within[reach]

    def _usable(self, spots: Floats) -> Floats:
        spots = spots[((spots >= self._low) & (spots <= self._high)).all(1)]
        return spots[are_free(self.terrain, spots, spots[:0])] if len(spots) else spots

    def _by_walls(self, window: shapely.Polygon) -> Floats:
        """Spots off the ends of walls and along them, thinned until there are few enough."""
        lines = [(pane.a, pane.b) for pane in self.terrain.barriers.touching(window)]
        ends, sides = [], []
        for a, b in np.array(sorted(lines)).reshape(-1, 2, 2):
            length = max(math.dist(a, b), 1e-6)
            ahead = (b - a) / length * STAND_OFF
            shares = np.linspace(0, 1, 2 * math.ceil(length / ALONG_WALL) + 1)[1::2]
            for aside in (ahead[::-1] * (-1, 1), ahead[::-1] * (1, -1)):
                ends += [a - ahead + aside, b + ahead + aside]
                sides += [a + (b - a) * share + aside for share in shares]
        spots, cell = self._usable(np.array([*ends, *sides]).reshape(-1, 2)), STAND_OFF
        while True:
            spots = spots[np.sort(np.unique(spots // cell, axis=0, return_index=True)[1])]
            if len(spots) <= WALL_SPOTS:
                return spots
            cell *= 1.3

    def peeks(self, enemy: Point, near: Point, reach: float) -> Floats:
        """The places by corners from which a figure can lean out at an enemy, and show little."""
        return self._peeks.recall((enemy, near, reach), self._find_peeks, enemy, near, reach)

    def _find_peeks(self, enemy: Point, near: Point, reach: float) -> Floats:
        tall = self._panes[self._panes[:, 5] > self.terrain.measures.climb_height]
        corners = np.concatenate([tall[:, 0:2], tall[:, 2:4]])
        others = np.concatenate([tall[:, 2:4], tall[:, 0:2]])
        is_near = np.hypot(*(corners - near).T) <= reach
        corners, others = corners[is_near], others[is_near]
        far = np.hypot(*(corners - enemy).T).clip(1e-6)[:, None]
        away = (corners - enemy) / far
        aside = away[:, ::-1] * (-1, 1)
        sign = np.sign(((others - corners) * aside).sum(1))
        # A corner that has wall on both sides of the line of sight casts no edge of shadow.
        is_same = (corners[:, None] == corners).all(2)
        is_edge = (np.abs(is_same @ sign) == is_same.sum(1)) & ~np.tril(is_same, -1).any(1)
        aside *= sign[:, None] * self.terrain.measures.body_width / 2
        spots = [(corners + away * back + aside * depth)[is_edge] for back, depth in PEEKS]
        return self._usable(np.concatenate(spots).round(3))

    def ties(self, places: Floats) -> Floats:
        """The cost of a straight walk from each spot to each place. Only the nearest are tried."""
        direct = np.hypot(*(self.spots[:, None] - places).transpose(2, 0, 1))
        spot = np.argsort(direct, axis=0, kind="stable")[:TIED_TO]
        place = np.broadcast_to(np.arange(len(places)), spot.shape)
        costs = np.full(direct.shape, np.inf)
        spot, place = spot.ravel(), place.ravel()
        costs[spot, place] = straight_costs(self.terrain, self.spots[spot], places[place])
        return costs

    def nearest(self, at: Point) -> int:
        """The nearest spot from which a place can be walked to, or else the nearest of all."""
        return self.terrain.remember(_nearest, self, at)

    def way(self, start: int, end: int) -> list[int]:
        """The spots on the cheapest walk from one to another, the first among them."""
        hops = self._table.along(np.array([start]), np.array([end]))
        return (
            [start, *(int(hop[0]) for hop in hops)] if self.cost[start, end] < np.inf else [start]
        )

    def moves(self, start: Point, places: Floats, ties: Floats, reach: float) -> Moves:
        """The walks to each spot, and then to each of some other places, which have those ties."""
        to_spots = self.terrain.remember(_walks_to_spots, self, start, reach)
        cost = np.concatenate([to_spots, _walks(self.terrain, start, places, reach)])
        turns = np.flatnonzero(cost[: len(self.spots)] < reach)
        if not len(turns):
            return Moves(cost, np.full(len(cost), -1))
        through = cost[turns, None] + np.hstack([self._straight[turns], ties[turns]])
        is_better = through.min(0) < cost - 0.05
        return Moves(
            np.where(is_better, through.min(0), cost),
            np.where(is_better, turns[through.argmin(0)], -1),
        )


def _walks(terrain: Terrain, start: Point, ends: Floats, reach: float) -> Floats:
    """The cost of the straight walk to each end. It is infinite for those out of reach."""
    near = np.flatnonzero(np.hypot(*(ends - start).T) <= reach)
    cost = np.full(len(ends), np.inf)
    cost[near] = straight_costs(terrain, np.tile(start, (len(near), 1)), ends[near])
    return cost


def _walks_to_spots(terrain: Terrain, roadmap: Roadmap, start: Point, reach: float) -> Floats:
    return _walks(terrain, start, roadmap.spots, reach)


def _nearest(terrain: Terrain, roadmap: Roadmap, at: Point) -> int:
    ties = roadmap.ties(np.array([at]))[:, 0]
    return int((ties if ties.min() < np.inf else np.hypot(*(roadmap.spots - at).T)).argmin())
