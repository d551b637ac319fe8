"""What a base must keep clear of on uneven ground: the walls that stand on it, and its edges."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.plane import exceeds
from tabletop.geometry.relief import ASIDE, STAIR_WIDTH, Edge, Stairs
from tabletop.geometry.terrain import Pane, PaneIndex, Terrain
from tabletop.geometry.walls import Wall


def obstacles(terrain: Terrain) -> Terrain:
    """The terrain in plan, with each edge as a wall. Flat terrain is returned as it is.

    The map's walls keep their numbers. The edges follow them, and then the flights of stairs.
    """
    return terrain if terrain.relief.is_flat else terrain.remember(_Plan)


def edge_of(terrain: Terrain, number: int) -> Edge | None:
    """The edge that has a number among the obstacles, if it is an edge's."""
    edges, first = terrain.relief.edges, len(terrain.walls)
    return edges[number - first] if first <= number < first + len(edges) else None


def flight_number(terrain: Terrain, flight: int) -> int:
    """The number among the obstacles of a flight of stairs or a ladder."""
    return len(terrain.walls) + len(terrain.relief.edges) + flight


def footprint(stairs: Stairs) -> BaseGeometry:
    """Where a figure's centre is on the stairs."""
    return shapely.LineString(stairs.points).buffer(STAIR_WIDTH / 2, cap_style="flat")


class _Plan(Terrain):
    def __init__(self, terrain: Terrain) -> None:
        relief, self._uneven = terrain.relief, terrain
        edges = [
            Wall((a, b), height=high - low, name=f"edge of the {relief.platforms[maker].label}")
            for a, b, low, high, maker in relief.edges
        ]
        sides = [Wall(each.points, name=f"side of the {each.label}") for each in relief.stairs]
        walls = [*terrain.walls, *edges, *sides]
        super().__init__(terrain.size, walls, terrain.measures, terrain.hexes)

    @cached_property
    def barriers(self) -> PaneIndex:
        """The panes of the walls that are not under a platform, and of edges higher than a step.

        Stairs cut a gap in an edge and in its parapet.
        """
        terrain = self._uneven
        panes = [part for pane in terrain.barriers.panes for part in self._above_ground(pane)]
        panes += [
            Pane(edge.a, edge.b, 0.0, edge.high - edge.low, number)
            for number, edge in enumerate(terrain.relief.edges, len(terrain.walls))
            if exceeds(edge.high - edge.low, self.measures.step_height)
        ]
        whole, gaps = PaneIndex(panes), dict[int, BaseGeometry]()
        for flight in map(footprint, terrain.relief.stairs):
            for number in whole.tree.query(flight.buffer(-ASIDE), "intersects").tolist():
                if self._is_passed(panes[number], flight):
                    gap = flight.buffer(self.measures.radius)
                    gaps[number] = gap | gaps.get(number, gap)
        if not gaps:
            return whole
        return PaneIndex(
            [
                part
                for number, pane in enumerate(panes)
                for part in (_without(pane, gaps[number]) if number in gaps else [pane])
            ]
        )

    def solids(self, shape: BaseGeometry) -> dict[int, BaseGeometry]:
        found = {
            number: solid - self._raised if self.walls[number].height is None else solid
            for number, solid in self._uneven.solids(shape).items()
        }
        return {number: solid for number, solid in found.items() if solid.intersects(shape)}

    @cached_property
    def _raised(self) -> BaseGeometry:
        """The ground that is above level 0, where a wall of full height ends underfoot."""
        area: BaseGeometry = shapely.Polygon()
        for platform in self._uneven.relief.platforms:
            top = shapely.Polygon(platform.points)
            area = area | top if platform.height > 0 else area - top
        area = area.buffer(ASIDE, join_style="mitre")
        shapely.prepare(area)
        return area

    def _above_ground(self, pane: Pane) -> Iterator[Pane]:
        is_full = self.walls[pane.wall].height is None
        if is_full and self._raised.intersects(shapely.LineString(pane[:2])):
            yield from _without(pane, self._raised)
        else:
            yield pane

    def _is_passed(self, pane: Pane, flight: BaseGeometry) -> bool:
        """Whether a pane that a flight meets is an edge, or a parapet along one."""
        if edge_of(self._uneven, pane.wall):
            return True
        wall, met = self.walls[pane.wall], shapely.LineString(pane[:2]) & flight
        edges = shapely.MultiLineString([edge[:2] for edge in self._uneven.relief.edges])
        is_low = wall.kind == "wall" and wall.height is not None
        return is_low and bool(edges.dwithin(met.centroid, self.measures.radius))


def _without(pane: Pane, area: BaseGeometry) -> Iterator[Pane]:
    for line in shapely.get_parts(shapely.LineString(pane[:2]) - area):
        yield from (pane._replace(a=a, b=b) for a, b in pairwise(line.coords))
