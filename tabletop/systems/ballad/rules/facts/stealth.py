"""The facts of being noticed."""

from dataclasses import dataclass

from tabletop.memo import altered
from tabletop.secrecy import Who
from tabletop.systems.ballad.rules.facts.base import Event
from tabletop.systems.ballad.rules.state import Firefight


@dataclass(frozen=True)
class AwarenessChanged(Event, stored_as="ballad.awareness-changed"):
    who: Who
    unaware: bool
    aware_from: int | None
    """The phase at whose end it will raise the alarm, if it is to."""

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, unaware=self.unaware, aware_from=self.aware_from)


@dataclass(frozen=True)
class AlarmRaised(Event, stored_as="ballad.alarm-raised"):
    who: Who

    def apply(self, state: Firefight) -> Firefight:
        side = state[self.who].side
        for figure in state.figures.values():
            if figure.side == side:
                state = state.changed(figure.name, unaware=False, aware_from=None)
        return altered(state, alarms=(*state.alarms, side))
