"""The facts of being seen and heard."""

from dataclasses import dataclass
from typing import Literal

from tabletop.memo import altered
from tabletop.secrecy import Ours, Secret, Who, Whoever
from tabletop.systems.ballad.rules.facts.base import Event
from tabletop.systems.ballad.rules.state import PHASES_HEARD, Beat, Firefight, Noise

Cause = Literal["enemy", "body", "noise", "attacked", "engaged"]


@dataclass(frozen=True)
class Noticed(Event, stored_as="ballad.noticed"):
    """An unaware figure noticed something, and will be aware from a later phase."""

    who: Who
    cause: Cause
    aware_from: int
    other: Whoever | None = None
    """The figure that it saw."""

    def apply(self, state: Firefight) -> Firefight:
        if self.cause == "engaged":
            state = state.changed(self.who, surprised_in=self.aware_from)
        return state.changed(self.who, aware_from=self.aware_from)


@dataclass(frozen=True)
class AwarenessChanged(Event, stored_as="ballad.awareness-changed"):
    who: Who
    unaware: bool
    aware_from: int | None
    """The phase at whose end it will raise the alarm, if it is to."""
    facing: float | None = None

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(
            self.who, unaware=self.unaware, aware_from=self.aware_from, facing=self.facing
        )


@dataclass(frozen=True)
class AlarmRaised(Event, stored_as="ballad.alarm-raised"):
    who: Whoever

    def apply(self, state: Firefight) -> Firefight:
        side = state[self.who].side
        for figure in (each for each in state.figures.values() if each.side == side):
            facing = None if figure.unaware else figure.facing
            state = state.changed(figure.name, unaware=False, aware_from=None, facing=facing)
        return altered(state, alarms=(*state.alarms, side))


@dataclass(frozen=True)
class QuietChanged(Event, stored_as="ballad.quiet-changed"):
    is_quiet: bool

    def apply(self, state: Firefight) -> Firefight:
        return altered(state, is_quiet=self.is_quiet)


@dataclass(frozen=True)
class Turned(Event, stored_as="ballad.turned"):
    who: Who
    facing: float
    at_a_noise: bool = False

    def apply(self, state: Firefight) -> Firefight:
        if state[self.who].declared:
            state = state.replanned(self.who, facing=self.facing)
        return state.changed(self.who, facing=self.facing)


@dataclass(frozen=True)
class BeatChanged(Event, stored_as="ballad.beat-changed"):
    who: Who
    beat: Secret[Beat]

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, beat=self.beat)


@dataclass(frozen=True)
class Heard(Event, stored_as="ballad.heard"):
    """A figure heard something that its side cannot see."""

    who: Ours
    noise: Noise

    def apply(self, state: Firefight) -> Firefight:
        recent = (each for each in state.noises if state.phase - each.phase <= PHASES_HEARD)
        return altered(state, noises=(*recent, self.noise))
