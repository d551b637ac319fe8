"""Standing and walking on a map that has hexes. Costs are in hexes."""

import heapq
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import shapely

from tabletop.geometry.hexes import Hex, Hexes, apart, neighbours, ring
from tabletop.geometry.plane import TOLERANCE, Point, crossing, distance_to
from tabletop.geometry.terrain import Terrain

CLEARANCE = 0.15
"""The least gap between an open hex's centre and any wall, as a share of a hex.

Asking for a whole base would close passages drawn on squares.
"""
MOST_SEARCHED = 2500
"""How many hexes a search tries before it settles for the nearest that it has found."""


@dataclass(frozen=True)
class Step:
    cost: int = 1
    doors: tuple[int, ...] = ()
    """The wall numbers of the shut doors on the way."""


def grid(terrain: Terrain) -> Hexes:
    assert terrain.hexes is not None
    return terrain.hexes


def is_open(terrain: Terrain, hex_: Hex) -> bool:
    """Whether a figure can stand there, if nobody else does."""
    return terrain.remember(_is_open, hex_)


def _is_open(terrain: Terrain, hex_: Hex) -> bool:
    hexes = grid(terrain)
    if not terrain.holds(centre := hexes.centre(hex_)):
        return False
    point = shapely.Point(centre)
    return not (terrain.barriers.near(point, CLEARANCE * hexes.size) or terrain.solids(point))


def exits(terrain: Terrain, hex_: Hex) -> Mapping[Hex, Step]:
    """The neighbours that can be walked to. A hex with a door across it can be passed through."""
    return terrain.remember(_exits, hex_)


def _exits(terrain: Terrain, hex_: Hex) -> dict[Hex, Step]:
    hexes, measures = grid(terrain), terrain.measures
    start, found = hexes.centre(hex_), {}
    panes = terrain.barriers.near(shapely.Point(start), (1 + CLEARANCE) * hexes.size)
    for other in neighbours(hex_):
        end = hexes.centre(other)
        # A wall through a centre is paid for on the way in, and not again on the way out.
        shares = ((pane.wall, crossing(start, end, pane.a, pane.b)) for pane in panes)
        crossed = {wall for wall, share in shares if share is not None and share > TOLERANCE}
        close = {p.wall for p in panes if distance_to(end, p.a, p.b) <= CLEARANCE * hexes.size}
        doors = tuple(sorted(n for n in crossed | close if terrain.walls[n].kind == "door"))
        others = (terrain.walls[n] for n in (crossed | close).difference(doors))
        if terrain.holds(end) and all(terrain.is_climbable(wall) for wall in others):
            doors = tuple(n for n in doors if n in crossed)
            yards = measures.door_cost * len(doors)
            yards += measures.climb_cost * bool(crossed.difference(doors))
            found[other] = Step(1 + math.ceil(yards / hexes.size - TOLERANCE), doors)
    return found


def cost(terrain: Terrain, way: Iterable[Hex]) -> int:
    return sum(exits(terrain, a)[b].cost for a, b in pairwise(way))


def find_way(
    terrain: Terrain,
    start: Hex,
    goal: Hex,
    taken: Collection[Hex] = (),
    halts: Collection[Hex] = (),
) -> list[Hex]:
    """The cheapest way, with both its ends. It ends as near as it can if the goal is out of reach.

    It enters no hex that is `taken`, and goes no further than one in `halts`.
    """
    hexes = grid(terrain)
    line, near_enough = (hexes.centre(start), hexes.centre(goal)), int(goal in taken)
    came: dict[Hex, Hex] = {}
    spent, done = {start: 0}, set[Hex]()
    queue = [(0, 0.0, start)]
    while queue and len(done) < MOST_SEARCHED:
        *_, here = heapq.heappop(queue)
        if here in done:
            continue
        done.add(here)
        if apart(here, goal) <= near_enough:
            break
        if here in halts and here != start:
            continue
        for there, step in exits(terrain, here).items():
            total = spent[here] + step.cost
            if there not in taken and total < spent.get(there, math.inf):
                spent[there], came[there] = total, here
                # Of ways that cost the same, the straightest is tried first.
                stray = distance_to(hexes.centre(there), *line)
                heapq.heappush(queue, (total + apart(there, goal), stray, there))
    way = [min(done, key=lambda hex_: (apart(hex_, goal), spent[hex_], hex_))]
    while way[-1] != start:
        way.append(came[way[-1]])
    return way[::-1]


class OpenHexes:
    """The open hexes round one point, kept up as a crowd gathers there."""

    def __init__(self, terrain: Terrain, at: Point) -> None:
        self._terrain, self._at = terrain, at
        self._taken: set[Hex] = set()
        self._counted = self._full_rings = 0
        self._is_clear: dict[Point, bool] = {}

    def nearest(self, others: Sequence[Point]) -> Point | None:
        """The nearest centre that is open and empty, on the same side of the walls if one is close.

        From one call to the next, `others` may only be added to.
        """
        terrain, at, hexes = self._terrain, self._at, grid(self._terrain)
        self._taken.update(map(hexes.at, others[self._counted :]))
        self._counted = len(others)
        found: list[Point] = []
        for radius in range(self._full_rings, 2 * math.ceil(max(terrain.size) / hexes.size) + 2):
            if not (had_some := bool(found)):
                self._full_rings = radius
            around = ring(hexes.at(at), radius)
            free = (h for h in around if h not in self._taken and is_open(terrain, h))
            found = sorted([*found, *map(hexes.centre, free)], key=lambda spot: math.dist(spot, at))
            if spot := next(filter(self._is_on_this_side, found), None):
                return spot
            if had_some:
                break
        return next(iter(found), None)

    def _is_on_this_side(self, spot: Point) -> bool:
        if spot not in self._is_clear:
            line = shapely.LineString([self._at, spot])
            self._is_clear[spot] = not self._terrain.barriers.touching(line)
        return self._is_clear[spot]
