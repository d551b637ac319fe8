"""The command line's measurements, for a system that counts damage in points."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from tabletop.errors import Refused
from tabletop.geometry.movement.paths import Path, segments
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.seeing import in_the_way
from tabletop.systems.common.walking import walked
from tabletop.systems.protocol.queries import Queries
from tabletop.systems.protocol.rules import O, P, Rules


class PointsQueries(Queries[P, O], ABC):
    def __init__(self, rules: Rules[P, O]) -> None:
        self.rules = rules

    @abstractmethod
    def prospect(self, position: P, orders: Sequence[O], attacker: str, target: str) -> Prospect:
        """The odds of an attack, given the written orders. Raises Refused if there is none."""

    def range_band(self, position: P, shooter: str, target: str) -> int:
        return 0

    def sight(self, position: P, shooter: str, target: str) -> dict[str, Any]:
        pair = position[shooter], position[target]
        sight = position.sight(*pair)
        seen = sight.look
        return {
            "distance": position.distance(*pair),
            "range_band": self.range_band(position, shooter, target),
            "hidden": seen.cover.hidden,
            "cover": seen.grade,
            "locations": [position.terrain.measures.location(n) for n in seen.cover.locations],
            "light": sight.light,
            "seen": sight.is_detected,
            "bystanders": [
                {"name": b.name, "hidden": b.cover.hidden, "cover": b.cover.grade}
                for b in in_the_way(position, *pair)
            ],
        }

    def path(self, position: P, orders: Sequence[O], mover: str, shooter: str) -> dict[str, Any]:
        order = self.written(position, orders, mover)
        path = Path.through(position[mover].at, order.path)
        cut = segments(path, position[shooter].at, position.terrain.measures)
        return {
            "length": path.length,
            "direct": path.direct,
            "lateral": cut.lateral,
            "non_lateral": cut.non_lateral,
            "moving_target": 0.0,
            "pause": None,
            "landing": list(walked(position, mover, order.path).end),
        }

    def odds(self, position: P, orders: Sequence[O], attacker: str, target: str) -> dict[str, Any]:
        for name in (attacker, target):
            if not position[name].is_fighting:
                raise Refused(f"{name} is out of the fight.")
        return self.prospect(position, orders, attacker, target).as_json()

    def written(self, position: P, orders: Sequence[O], name: str) -> O:
        """The figure's order for the phase in play or about to begin, or else a hold."""
        phase = position.phase + (self.rules.next(position).stage is None)
        found = (order for order in orders if (order.phase, order.figure) == (phase, name))
        return next(found, self.rules.hold(position, name))
