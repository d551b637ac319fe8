"""The order being put together, before it is declared."""

import math
from dataclasses import replace
from functools import cached_property

from tabletop.board.placing import snapped
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import MAX_WAYPOINTS, Order
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import Point, distance_to
from tabletop.systems.protocol.display import Gesture, Plot
from tabletop.systems.protocol.system import AnySystem


class Draft:
    """Never changes. It keeps the points that were picked, so a new stance can reach further."""

    def __init__(
        self, system: AnySystem, position: AnyPosition, wanted: Order, waypoints: tuple[Point, ...]
    ) -> None:
        self._system, self._position, self._wanted = system, position, wanted
        self.waypoints = tuple(snapped(position.terrain, at) for at in waypoints[:MAX_WAYPOINTS])

    @property
    def figure(self) -> str:
        return self._wanted.figure

    @cached_property
    def order(self) -> Order:
        order: Order = self._system.amend(self._position, self._wanted, Plot(self.waypoints))
        return order

    @cached_property
    def handles(self) -> tuple[Point, ...]:
        """The waypoints that the path reaches, with its end for the first that it does not."""
        path = Path.through(self._position[self.figure].at, self.order.path)
        near = 1.5 * self._position.terrain.measures.radius
        reached: list[Point] = []
        for number, point in enumerate(self.waypoints, 1):
            missed = all(distance_to(point, a, b) > near for a, b, *_ in path.legs())
            if missed or number == len(self.waypoints):
                repeats = reached and math.dist(reached[-1], path.end) < 0.01
                return (*reached, path.end) if path.length and not repeats else tuple(reached)
            reached.append(point)
        return ()

    def through(self, waypoints: tuple[Point, ...]) -> "Draft":
        return Draft(self._system, self._position, self._wanted, waypoints)

    def after(self, gesture: Gesture) -> "Draft":
        wanted = self._system.amend(self._position, self.order, gesture)
        return Draft(self._system, self._position, wanted, self.waypoints)

    def facing(self, degrees: float | None) -> "Draft":
        wanted = replace(self._wanted, facing=degrees)
        return Draft(self._system, self._position, wanted, self.waypoints)

    def on(self, position: AnyPosition) -> "Draft":
        return Draft(self._system, position, self._wanted, self.waypoints)
