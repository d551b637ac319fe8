"""The cheapest way on uneven ground: a corner graph whose rooms are joined by stairs and ledges."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.movement.corner_graph import CornerGraph, Window
from tabletop.geometry.movement.levels import manner
from tabletop.geometry.movement.obstacles import footprint, obstacles
from tabletop.geometry.movement.padding import Vectors
from tabletop.geometry.movement.path_cost import SLACK, Survey, survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, beside, between, exceeds, heading
from tabletop.geometry.relief import STAIR_WIDTH, Stairs
from tabletop.geometry.terrain import Pane, Terrain

Points = tuple[Point, ...]
TRIED = 0.25
"""Yards between the places along an edge at which there might be room to cross it."""
KEPT = 3.0
"""Yards between the crossings that are kept, of those that join the same two rooms."""
THROWS = 1.125, 2.0, 3.0
"""How far from an edge a crossing may end, in radii of a base. A parapet may need the longer."""
LANES = 0.0, 0.2, -0.2, 0.45, -0.45
"""How far to one side of its line a flight may be walked, as shares of a yard, to clear a wall."""
HAIR = 0.02


class LevelGraph(CornerGraph):
    """A corner graph with links up and down. Each link is priced by a survey of it."""

    def __init__(self, terrain: Terrain, window: Window, panes: list[int], may_climb: bool) -> None:
        self._terrain, self._may_climb, self._plan = terrain, may_climb, obstacles(terrain)
        relief, area = terrain.relief, shapely.box(*window)
        flights = [
            stairs
            for stairs, (first, last) in zip(relief.stairs, relief.stair_levels, strict=True)
            if exceeds(abs(last - first), terrain.measures.step_height)
            if area.intersects(footprint(stairs))
        ]
        self._flights = shapely.union_all([footprint(stairs) for stairs in flights])
        shapely.prepare(self._flights)
        holes = [footprint(each).buffer(SLACK, join_style="mitre") for each in flights]
        super().__init__(self._plan, window, panes, holes)
        self._room_index = shapely.STRtree(self._rooms)
        self._numbers: dict[Point, int] = {}
        self._passages: dict[Point, dict[Point, Survey]] = defaultdict(dict)
        self._next_rooms: dict[int, set[int]] = defaultdict(set)
        self._exits = {stairs: self._add_flight(stairs) for stairs in flights}
        for pane in (self._plan.barriers.panes[number] for number in panes):
            is_edge = pane.wall >= len(terrain.walls)
            if is_edge and manner(terrain.measures, pane.bottom - pane.top) == "drop":
                self._add_ledge(pane)
        ends = np.array(list(self._numbers)).reshape(-1, 2)
        # The end of a link has no sides, so a way may turn there in any direction.
        self._at = np.concatenate([self._at, ends])
        self._before = np.concatenate([self._before, np.zeros_like(ends)])
        self._after = np.concatenate([self._after, np.zeros_like(ends)])
        self._points += self._numbers

    def way(self, start: Point, goal: Point) -> Path:
        ways = []
        for leaving in self._ways_off(start):
            for arriving in self._ways_off(goal):
                middle = super().way(leaving[-1], arriving[-1])
                last = arriving[::-1] if middle.end == arriving[-1] else ()
                ways.append(self._survey((*leaving, *self._with_links(middle), *last)))
        if any(self._holds(stairs, start) and self._holds(stairs, goal) for stairs in self._exits):
            ways.append(self._survey((start, goal)))
        best = min(ways, key=lambda way: (bool(way.stop), math.dist(way.path.end, goal), way.cost))
        return self._tightened(best).path

    def _survey(self, points: Points) -> Survey:
        return survey(self._terrain, Path.through(points[0], points[1:]), self._may_climb)

    @staticmethod
    def _holds(stairs: Stairs, point: Point) -> bool:
        return stairs.share(point) is not None

    def _ways_off(self, point: Point) -> list[Points]:
        """The ways from a point on a flight into the rooms at its ends, or else the point alone."""
        found = [
            (point, *way)
            for stairs, exits in self._exits.items()
            if self._holds(stairs, point)
            for way in exits
        ]
        return found or [(point,)]

    def _with_links(self, way: Path) -> Iterator[Point]:
        """A way's points, with those inside each link that it takes."""
        for a, b, *_ in way.legs():
            link = self._passages.get(a, {}).get(b)
            yield from link.path.points if link else (a, b)

    def _tightened(self, way: Survey) -> Survey:
        """The way without the turns that only the choice of links put in it."""
        if way.stop or not (way.hurdles or way.slopes):
            return way
        for count in (2, 1):
            first = 1
            while first + count < len(points := way.path.points):
                tried = self._survey((*points[:first], *points[first + count :]))
                if not tried.stop and tried.cost <= way.cost + TOLERANCE and _keeps(tried, way):
                    way = tried
                else:
                    first += 1
        return way

    def _rooms_at(self, spots: Vectors) -> list[int]:
        """The number of the room that each spot is in, or -1 where a base has no room."""
        points, rooms = shapely.points(spots), np.full(len(spots), -1)
        inside, room = self._room_index.query(points, "intersects")
        rooms[inside] = room
        rooms[self._plan.barriers.tree.query(points, "dwithin", self._radius)[0]] = -1
        return list(map(int, rooms))

    def _link(self, points: Points, rooms: tuple[int, int]) -> bool:
        """Add a link if it can be walked, and say whether it can."""
        if (way := self._survey(points)).stop:
            return False
        for end in (way.path.start, way.path.end):
            self._numbers.setdefault(end, len(self._points) + len(self._numbers))
        self._passages[way.path.start][way.path.end] = way
        self._next_rooms[rooms[0]].add(rooms[1])
        return True

    def _add_flight(self, stairs: Stairs) -> list[Points]:
        """Link the rooms at the two ends of a flight. Returns the ways off it, each from an end."""
        along = heading(*stairs.points)
        inset = min(0.25, SLACK / math.dist(*stairs.points))
        ends = [between(*stairs.points, share) for share in (inset, 1 - inset)]
        lanes = ([beside(end, along, aside) for end in ends] for aside in LANES)
        a, b = next((lane for lane in lanes if not self._survey(tuple(lane)).stop), ends)
        firsts, lasts = self._doorsteps(a, b), self._doorsteps(b, a)
        for one, first in firsts.items():
            for other, last in lasts.items():
                self._link((first, a, b, last), (one, other))
                self._link((last, b, a, first), (other, one))
        return [*((a, at) for at in firsts.values()), *((b, at) for at in lasts.values())]

    def _doorsteps(self, end: Point, other: Point) -> dict[int, Point]:
        """By room, the spot from which a figure steps onto one end of a flight."""
        length, along = math.dist(end, other), heading(end, other)
        spots = [between(end, other, -back / length) for back in (HAIR, self._radius, STAIR_WIDTH)]
        spots += [
            beside(between(end, other, forward / length), along, side * aside)
            for aside in (STAIR_WIDTH / 2 + HAIR, STAIR_WIDTH)
            for forward in (0.0, HAIR + self._radius / 4)
            for side in (1, -1)
        ]
        found: dict[int, Point] = {}
        for spot, room in zip(spots, self._rooms_at(np.array(spots)), strict=True):
            if room >= 0 and room not in found and not self._survey((spot, end)).stop:
                found[room] = spot
        return found

    def _add_ledge(self, pane: Pane) -> None:
        """Link the rooms to either side of an edge, by drops and by any climbs."""
        length, along = math.dist(pane.a, pane.b), heading(pane.a, pane.b)
        count = math.ceil(length / TRIED)
        places = [between(pane.a, pane.b, (n + 0.5) / count) for n in range(count)]
        throws = [side * throw * self._radius for side in (1, -1) for throw in THROWS]
        spots = [beside(place, along, throw) for place in places for throw in throws]
        found = list(zip(spots, self._rooms_at(np.array(spots)), strict=True))
        sides = [
            next((each for each in found[first : first + len(THROWS)] if each[1] >= 0), None)
            for first in range(0, len(found), len(THROWS))
        ]
        last: dict[tuple[int, int], Point] = {}
        for place, upper, lower in zip(places, sides[::2], sides[1::2], strict=True):
            if upper and lower:
                rooms = upper[1], lower[1]
                is_due = rooms not in last or math.dist(place, last[rooms]) >= KEPT
                if is_due and self._link((upper[0], lower[0]), rooms):
                    self._link((lower[0], upper[0]), (lower[1], upper[1]))
                    last[rooms] = place

    def _onward(self, point: Point, corner: int) -> Iterator[tuple[int, float]]:
        yield from super()._onward(point, corner)
        for end, link in self._passages.get(point, {}).items():
            yield self._numbers[end], link.cost

    def _seen_from(self, point: Point, corner: int) -> list[int]:
        # The far end of a link is reached at the link's price, and never at that of its length.
        links = self._passages.get(point, {})
        return [n for n in super()._seen_from(point, corner) if self._points[n] not in links]

    def _is_open(self, a: Point, b: Point) -> bool:
        return b in self._passages.get(a, {}) or super()._is_open(a, b)

    def _is_straight(self, a: Point, b: Point) -> bool:
        line = shapely.linestrings([a, b])
        return super()._is_straight(a, b) and not self._flights.intersects(line)

    def _last_room(self, start: Point, goal: Point) -> BaseGeometry:
        """The goal's room if links lead there, or else the nearest to it of those that they do."""
        first, wanted = self._room(start), self._room(goal)
        reached = [next(n for n, room in enumerate(self._rooms) if room is first)]
        for number in reached:
            reached += sorted(self._next_rooms[number].difference(reached))
        rooms = self._rooms[reached]
        if any(room is wanted for room in rooms):
            return wanted
        nearest: BaseGeometry = rooms[shapely.distance(rooms, shapely.Point(goal)).argmin()]
        return nearest


def _keeps(tried: Survey, way: Survey) -> bool:
    """Whether a short cut uses no door or ladder that the way did without."""
    doors = [{hurdle.wall for hurdle in each.hurdles if hurdle.is_door} for each in (tried, way)]
    return doors[0] <= doors[1] and tried.takes_ladder <= way.takes_ladder
