"""Walking distances between a few hundred spots, for a search that tries very many moves."""

from collections.abc import Iterator

import numpy as np
import numpy.typing as npt
import shapely

from tabletop.geometry.movement.levels import breaks
from tabletop.geometry.movement.obstacles import footprint, obstacles
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.geometry.terrain import Terrain


def are_free(terrain: Terrain, spots: Floats, others: Floats) -> npt.NDArray[np.bool_]:
    """Whether each spot is on the map and free for a base, as `landing.is_free` would judge."""
    terrain, measures, points = obstacles(terrain), terrain.measures, shapely.points(spots)
    free = np.array(((spots >= 0) & (spots <= terrain.size)).all(1), dtype=bool)
    free[terrain.barriers.tree.query(points, "dwithin", measures.radius)[0]] = False
    for solid in terrain.solids(shapely.box(*spots.min(0), *spots.max(0))).values():
        free &= ~shapely.intersects_xy(solid, *spots.T)
    for other in others:
        free &= np.hypot(*(spots - other).T) >= measures.base
    return free


class DistanceTable:
    """The cheapest walks between every pair of spots.

    Spots within `link` of each other are joined directly where a base can pass. Other pairs are
    joined through those links.
    """

    def __init__(self, terrain: Terrain, spots: Floats, link: float, may_climb: bool) -> None:
        count = len(spots)
        self.direct: Floats = np.hypot(*(spots[:, None] - spots).transpose(2, 0, 1))
        one, other = np.nonzero(np.triu(self.direct <= link, 1))
        lines = np.asarray(shapely.linestrings(np.stack([spots[one], spots[other]], axis=1)))
        self.cost = np.full((count, count), np.inf, dtype=np.float32)
        """The cost in yards of the walk from each spot to each other, with its doors and climbs."""
        lengths = self.direct[one, other] + _tolls(obstacles(terrain), lines, may_climb)
        self.cost[one, other] = self.cost[other, one] = lengths
        # A line that changes level is priced in each direction, since a drop goes only one way.
        for line in _uneven(terrain, lines):
            for start, end in ((one[line], other[line]), (other[line], one[line])):
                self.cost[start, end] = _surveyed(terrain, spots[start], spots[end], may_climb)
        np.fill_diagonal(self.cost, 0)
        self._next = np.tile(np.arange(count, dtype=np.int16), (count, 1))
        for via in range(count):
            through = self.cost[:, via, None] + self.cost[via]
            is_shorter = through < self.cost - 1e-4
            np.copyto(self.cost, through, where=is_shorter)
            np.copyto(self._next, self._next[:, via, None].copy(), where=is_shorter)

    def along(self, starts: Indices, ends: Indices) -> Iterator[Indices]:
        """The spot that each of many walks has reached after each hop. Finished walks stay put."""
        while (starts != ends).any():
            starts = self._next[starts, ends].astype(np.intp)
            yield starts


def straight_costs(terrain: Terrain, starts: Floats, ends: Floats) -> Floats:
    """The cost of the straight walk from each start to its end, or infinity if it is barred."""
    lines = np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))
    costs: Floats = np.hypot(*(ends - starts).T) + _tolls(obstacles(terrain), lines, True)
    for line in _uneven(terrain, lines):
        costs[line] = _surveyed(terrain, starts[line], ends[line], True)
    return costs


def _surveyed(terrain: Terrain, start: Floats, end: Floats, may_climb: bool) -> float:
    a, b = ((x, y) for x, y in (start.tolist(), end.tolist()))
    way = survey(terrain, Path.through(a, [b]), may_climb)
    return np.inf if way.stop else way.cost


def _uneven(terrain: Terrain, lines: npt.NDArray[np.object_]) -> list[int]:
    """The numbers of the lines that cross an edge, or are on stairs."""
    if terrain.relief.is_flat:
        return []
    crossing = breaks(terrain).tree.query(lines, "intersects")[0]
    flights = shapely.STRtree([footprint(stairs) for stairs in terrain.relief.stairs])
    return sorted({*crossing.tolist(), *flights.query(lines, "intersects")[0].tolist()})


def _tolls(terrain: Terrain, lines: npt.NDArray[np.object_], may_climb: bool) -> Floats:
    measures, barriers = terrain.measures, terrain.barriers
    line, pane = barriers.tree.query(lines, "dwithin", measures.radius - TOLERANCE)
    crosses = shapely.intersects(lines[line], barriers.tree.geometries[pane])
    # For each line and wall that meet, whether the line goes over the wall or only brushes it.
    meetings: dict[tuple[int, int], bool] = {}
    for each, which, is_over in zip(line.tolist(), pane.tolist(), crosses.tolist(), strict=True):
        key = each, barriers.panes[which].wall
        meetings[key] = meetings.get(key, False) or is_over
    tolls = np.zeros(len(lines))
    for (each, number), is_over in meetings.items():
        wall = terrain.walls[number]
        if wall.can_be_opened:
            tolls[each] += measures.door_cost
        else:
            is_climbed = is_over and may_climb and terrain.is_climbable(wall)
            tolls[each] += measures.climb_cost if is_climbed else np.inf
    return tolls
