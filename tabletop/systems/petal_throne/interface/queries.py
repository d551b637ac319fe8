"""The command line's measurements and odds."""

from collections.abc import Sequence
from dataclasses import replace

from tabletop.errors import Refused
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.queries import PointsQueries
from tabletop.systems.petal_throne.rules.actions import AIMED
from tabletop.systems.petal_throne.rules.forecast import prospect
from tabletop.systems.petal_throne.rules.legality import rehearsed
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import range_of
from tabletop.systems.petal_throne.rules.state import Encounter


class PetalQueries(PointsQueries[Encounter, PetalOrder]):
    def range_band(self, position: Encounter, shooter: str, target: str) -> int:
        return range_of(position, position[shooter], position[target])

    def prospect(
        self, position: Encounter, orders: Sequence[PetalOrder], attacker: str, target: str
    ) -> Prospect:
        order = self.written(position, orders, attacker)
        action = order.action if order.action in AIMED else "attack"
        path = () if position[attacker].has_moved and position.progress != "between" else order.path
        trial = rehearsed(position, replace(order, action=action, target=target, path=path))
        if trial.objections or trial.falls_short:
            raise Refused(*(trial.objections or [f"Even after closing in: {trial.falls_short}"]))
        return prospect(trial.after, trial.declaration.order)
