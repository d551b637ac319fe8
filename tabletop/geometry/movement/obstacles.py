"""What a base must keep clear of on uneven ground: the walls that stand on it, and its edges."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.plane import exceeds
from tabletop.geometry.relief import ALONG, ASIDE, STAIR_WIDTH, Stairs
from tabletop.geometry.terrain import Pane, PaneIndex, Terrain
from tabletop.geometry.walls import Wall


def obstacles(terrain: Terrain) -> Terrain:
    """The terrain in plan, with each edge as a wall. Flat terrain is returned as it is.

    The map's walls keep their numbers. The platforms follow them, and then the flights of stairs.
    """
    return terrain if terrain.relief.is_flat else terrain.remember(_Plan)


def edge_panes(terrain: Terrain) -> list[Pane]:
    """Every edge, from its lower level to its higher, with its number among the obstacles."""
    return [
        Pane(a, b, low, high, len(terrain.walls) + platform)
        for a, b, low, high, platform in terrain.relief.edges
    ]


def flight_number(terrain: Terrain, flight: int) -> int:
    """The number among the obstacles of a flight of stairs or a ladder."""
    return len(terrain.walls) + len(terrain.relief.platforms) + flight


def footprint(stairs: Stairs) -> BaseGeometry:
    """Where a figure's centre is on the stairs."""
    return shapely.LineString(stairs.points).buffer(STAIR_WIDTH / 2, cap_style="flat")


class _Plan(Terrain):
    def __init__(self, terrain: Terrain) -> None:
        relief, self._uneven = terrain.relief, terrain
        edges = [Wall(each.points, name=f"edge of the {each.label}") for each in relief.platforms]
        sides = [Wall(each.points, name=f"side of the {each.label}") for each in relief.stairs]
        walls = [*terrain.walls, *edges, *sides]
        super().__init__(terrain.size, walls, terrain.measures, terrain.hexes)

    @cached_property
    def barriers(self) -> PaneIndex:
        """The panes of the walls that are not under a platform, and of edges higher than a step.

        Stairs cut a gap in an edge and in its parapet.
        """
        terrain = self._uneven
        panes = [
            Pane(a, b, wall.bottom, wall.top, number)
            for number, wall in enumerate(terrain.walls)
            if terrain.bars_the_way(wall)
            for a, b, *_ in terrain.footings(wall)
        ]
        panes += [
            edge
            for edge in edge_panes(terrain)
            if exceeds(edge.top - edge.bottom, self.measures.step_height)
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
        """The ground on which a solid of full height ends underfoot."""
        relief = self._uneven.relief
        tops = zip(relief.open_tops, relief.platforms, strict=True)
        area = shapely.union_all([top for top, platform in tops if platform.height > 0])
        return area.buffer(ALONG, join_style="mitre")

    def _is_passed(self, pane: Pane, flight: BaseGeometry) -> bool:
        """Whether a pane that a flight meets is an edge, or a parapet along one."""
        if pane.wall >= len(self._uneven.walls):
            return True
        wall, met = self.walls[pane.wall], shapely.LineString(pane[:2]) & flight
        edges = shapely.MultiLineString([edge[:2] for edge in self._uneven.relief.edges])
        is_low = wall.kind == "wall" and wall.height is not None
        return is_low and bool(edges.dwithin(met.centroid, self.measures.radius))


def _without(pane: Pane, area: BaseGeometry) -> Iterator[Pane]:
    for line in shapely.get_parts(shapely.LineString(pane[:2]) - area):
        yield from (pane._replace(a=a, b=b) for a, b in pairwise(line.coords))
