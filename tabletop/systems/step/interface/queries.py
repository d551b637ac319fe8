"""The command line's measurements and odds."""

from collections.abc import Sequence

from tabletop.errors import Refused
from tabletop.geometry.plane import exceeds
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.queries import PointsQueries
from tabletop.systems.step.rules import forecast, legality
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.state import Encounter


class StepQueries(PointsQueries[Encounter, StepOrder]):
    def range_band(self, position: Encounter, shooter: str, target: str) -> int:
        """The range to a target: 0 is short, 1 medium, 2 long and 3 beyond."""
        steps = position.steps(position[shooter], position[target])
        return sum(exceeds(steps, limit) for limit in position.rules.ranges.values())

    def prospect(
        self, position: Encounter, orders: Sequence[StepOrder], attacker: str, target: str
    ) -> Prospect:
        def order_of(name: str) -> StepOrder:
            return position[name].plan or legality.tidied(
                position, self.written(position, orders, name)
            )

        moved = forecast.after_moves(position, [order_of(h.name) for h in position.fighting()])
        found = forecast.prospect(moved, forecast.aimed_at(moved, order_of(attacker), target))
        if not isinstance(found, Prospect):
            raise Refused(found[1])
        return found
