"""Setting figures down where their bases fit."""

from collections.abc import Iterable, Sequence

import shapely

from tabletop.errors import BadInput
from tabletop.geometry.movement.hex_routes import OpenHexes, is_open
from tabletop.geometry.movement.landing import FreeGround, is_free
from tabletop.geometry.movement.obstacles import obstacles
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.text import place


def snapped(terrain: Terrain, at: Point) -> Point:
    """The centre of the point's hex, or the point itself on a map without hexes."""
    return terrain.hexes.snapped(at) if terrain.hexes else at


def fits(terrain: Terrain, at: Point, others: Iterable[Point] = ()) -> bool:
    if (hexes := terrain.hexes) is None:
        return is_free(terrain, at, others)
    return is_open(terrain, hexes.at(at)) and hexes.at(at) not in map(hexes.at, others)


def why_moved(terrain: Terrain, name: str, at: Point, spot: Point) -> str:
    """The warning for a figure that was put at one point and set down at another."""
    at, fault = snapped(terrain, at), "overlapped a wall or a figure"
    if not fits(terrain, at):
        plan = obstacles(terrain)
        near = plan.barriers.near(shapely.Point(at), terrain.measures.radius)
        if edges := [pane.wall for pane in near if pane.wall >= len(terrain.walls)]:
            fault = f"stood astride the {plan.walls[edges[0]].label}"
    return f"{name} {fault}, and was moved to {place(spot)}."


def set_down(terrain: Terrain, name: str, at: Point, others: Sequence[Point]) -> Point:
    """Where a figure put at a point ends up: there, or at the nearest free spot.

    Raises BadInput if the point is off the map, or no spot is free.
    """
    return Crowd(terrain, others).set_down(name, at)


class Crowd:
    """Figures set down one after another, quickly even if they were all put at one point."""

    def __init__(self, terrain: Terrain, others: Iterable[Point] = ()) -> None:
        self._terrain, self._spots = terrain, list(others)
        self._around: dict[Point, FreeGround | OpenHexes] = {}

    def set_down(self, name: str, at: Point) -> Point:
        """As the function `set_down`, with the earlier figures as the others."""
        terrain = self._terrain
        if not terrain.holds(at):
            width, height = terrain.size
            raise BadInput(
                f"{name} is at {place(at)}, off the map. "
                f"Keep x from 0 to {width:g} and y from 0 to {height:g}."
            )
        if at not in self._around:
            self._around[at] = (OpenHexes if terrain.hexes else FreeGround)(terrain, at)
        spot = self._around[at].nearest(self._spots)
        if spot is None:
            raise BadInput(f"there is no free ground for {name} near {place(at)}. Make some room.")
        self._spots.append(spot)
        return spot
