"""The command line's measurements and odds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.queries import PointsQueries
from tabletop.systems.fantasy_trip.rules import footing, forecast, legality, movement
from tabletop.systems.fantasy_trip.rules.orders import TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena


class TripQueries(PointsQueries[Arena, TripOrder]):
    def path(
        self, position: Arena, orders: Sequence[TripOrder], mover: str, shooter: str
    ) -> dict[str, Any]:
        """The measurements of a move, along the centres of the hexes that would be walked."""
        order = legality.meant(position, self.written(position, orders, mover))
        order = movement.plotted(position, order, order.path)
        return super().path(position, [replace(order, phase=order.phase or 1)], mover, shooter) | {
            "hexes": len(order.path),
            "landing": list(order.path[-1] if order.path else position[mover].at),
        }

    def range_band(self, position: Arena, shooter: str, target: str) -> int:
        away = footing.hexes_between(position, position[shooter], position[target])
        return max(0, away - 1) // position.rules.attacks.missile_band

    def prospect(
        self, position: Arena, orders: Sequence[TripOrder], attacker: str, target: str
    ) -> Prospect:
        written = [self.written(position, orders, name) for name in position.figures]
        return forecast.prospect(position, written, attacker, target)
