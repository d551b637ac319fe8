"""What the facts of a firefight share."""

from tabletop.engine.facts import Fact
from tabletop.memo import altered
from tabletop.systems.ballad.state import (
    Firefight,
)

Event = Fact[Firefight]


class Remark(Event):
    """Worth telling, though it changes nothing."""

    def apply(self, state: Firefight) -> Firefight:
        return state


def spend(state: Firefight, who: str) -> Firefight:
    """Any Action but aiming ends an aim. A burst of many shots is one Action."""
    figure = state[who]
    plan = altered(figure.plan, spent=True)
    return state.changed(who, acted=figure.acted + (not figure.plan.spent), aim=None, declared=plan)
