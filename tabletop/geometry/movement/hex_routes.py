"""Standing and walking on a map that has hexes. Costs are in hexes."""

import heapq
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import shapely

from tabletop.geometry.hexes import Hex, Hexes, apart, neighbours, ring
from tabletop.geometry.movement.levels import cost_of_rise, profile
from tabletop.geometry.movement.obstacles import obstacles
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, between, crossing, distance_to, exceeds
from tabletop.geometry.relief import Stairs
from tabletop.geometry.terrain import Terrain

CLEARANCE = 0.15
"""The least gap between an open hex's centre and any wall, as a share of a hex.

Asking for a whole base would close passages drawn on squares.
"""
ON_STAIRS = 0.6
"""How near to a flight's line a hex's centre is, as a share of a hex, if the flight crosses it."""
MOST_SEARCHED = 2500
"""How many hexes a search tries before it settles for the nearest that it has found."""


@dataclass(frozen=True)
class Step:
    cost: int = 1
    doors: tuple[int, ...] = ()
    """The wall numbers of the shut doors on the way."""
    rise: float = 0.0
    """The yards gone up by stairs, a climb or a drop. Below 0 on the way down."""
    stairs: Stairs | None = None


def grid(terrain: Terrain) -> Hexes:
    assert terrain.hexes is not None
    return terrain.hexes


def is_open(terrain: Terrain, hex_: Hex) -> bool:
    """Whether a figure can stand there, if nobody else does."""
    return obstacles(terrain).remember(_is_open, hex_)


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
    near = obstacles(terrain).barriers.near(shapely.Point(start), (1 + CLEARANCE) * hexes.size)
    panes = [pane for pane in near if pane.wall < len(terrain.walls)]
    for other in neighbours(hex_):
        end = hexes.centre(other)
        # A wall through a centre is paid for on the way in, and not again on the way out.
        shares = ((pane.wall, crossing(start, end, pane.a, pane.b)) for pane in panes)
        crossed = {wall for wall, share in shares if share is not None and share > TOLERANCE}
        close = {p.wall for p in panes if distance_to(end, p.a, p.b) <= CLEARANCE * hexes.size}
        doors = tuple(sorted(n for n in crossed | close if terrain.walls[n].can_be_opened))
        others = (terrain.walls[n] for n in (crossed | close).difference(doors))
        if terrain.holds(end) and all(terrain.is_climbable(wall) for wall in others):
            is_over_wall = bool(crossed.difference(doors))
            if (change := _change_of_level(terrain, start, end, is_over_wall)) is None:
                continue
            yards, rise, stairs = change
            doors = tuple(n for n in doors if n in crossed)
            yards += measures.door_cost * len(doors)
            yards += measures.climb_cost * is_over_wall
            found[other] = Step(1 + math.ceil(yards / hexes.size - TOLERANCE), doors, rise, stairs)
    return found


def _change_of_level(
    terrain: Terrain, start: Point, end: Point, is_over_wall: bool
) -> tuple[float, float, Stairs | None] | None:
    """The extra yards, the rise and the stairs of a step between centres. None if it is barred.

    Centres seldom lie on a flight, so it joins all the hexes that its line runs through.
    """
    relief, measures = terrain.relief, terrain.measures
    if relief.is_flat:
        return 0.0, 0.0, None
    rise, near = relief.elevation(end) - relief.elevation(start), ON_STAIRS * grid(terrain).size
    for stairs in relief.stairs if exceeds(abs(rise), 0) else ():
        spare = near / math.dist(*stairs.points)
        line = between(*stairs.points, -spare), between(*stairs.points, 1 + spare)
        if max(distance_to(start, *line), distance_to(end, *line)) <= near:
            return cost_of_rise(measures, stairs, rise), rise, stairs
    _, ledges = profile(terrain, Path((start, end)))
    ways = [ledge.manner for ledge in ledges]
    if "barred" in ways or ("climb" in ways and is_over_wall):
        return None
    yards = measures.climb_cost * ways.count("climb") + measures.drop_cost * ways.count("drop")
    return yards, sum(ledge.rise for ledge in ledges), None


def cost(terrain: Terrain, way: Iterable[Hex], whole_move: int | None = None) -> int:
    """The hexes that a way costs.

    Nobody can stop between two hexes, so one step on a flight costs at most a `whole_move`.
    """
    steps = (exits(terrain, a)[b] for a, b in pairwise(way))
    return sum(min(s.cost, whole_move) if s.stairs and whole_move else s.cost for s in steps)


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
            self._is_clear[spot] = not obstacles(self._terrain).barriers.touching(line)
        return self._is_clear[spot]
