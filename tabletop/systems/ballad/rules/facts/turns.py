"""The facts of the sequence of a phase."""

from dataclasses import dataclass
from typing import Annotated

from tabletop.memo import altered
from tabletop.secrecy import (
    Ours,
    OurSide,
    Secret,
    StandIn,
    Who,
    Whoever,
)
from tabletop.systems.ballad.rules.declarations import Declaration
from tabletop.systems.ballad.rules.facts.base import Event, Remark
from tabletop.systems.ballad.rules.hunches import Hunch
from tabletop.systems.ballad.rules.state import Fighter, Firefight


@dataclass(frozen=True)
class PhaseBegan(Event, stored_as="ballad.phase-began"):
    phase: int
    new_round: bool

    def apply(self, state: Firefight) -> Firefight:
        figures = {name: self._readied(figure) for name, figure in state.figures.items()}
        return altered(
            state,
            phase=self.phase,
            figures=figures,
            turn_order=(),
            between_phases=False,
            rulings={},
        )

    def _readied(self, figure: Fighter) -> Fighter:
        changes = {
            "acted": 0 if self.new_round else figure.acted,
            "tiebreak": (),
            "bought": 0,
            "pin": figure.pin_in(self.phase),
            "declared": None,
            "last_plan": figure.declared,
        }
        # The fallen stay the same objects, so that what has been worked out of them is kept.
        is_same = not figure.declared and changes.items() <= vars(figure).items()
        return figure if is_same else altered(figure, **changes)


@dataclass(frozen=True)
class Ranked(Event, stored_as="ballad.ranked"):
    only_if_noticed = True

    order: tuple[Who, ...]
    tiebreaks: Secret[Annotated[dict[str, tuple[int, ...]], StandIn({})]]

    def apply(self, state: Firefight) -> Firefight:
        rolled = {name: altered(state[name], tiebreak=t) for name, t in self.tiebreaks.items()}
        return altered(state, turn_order=self.order, figures={**state.figures, **rolled})


@dataclass(frozen=True)
class Bought(Event, stored_as="ballad.bought"):
    who: Who
    points: int
    debt: int

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, bought=self.points, debt=self.debt)


@dataclass(frozen=True)
class Declared(Event, stored_as="ballad.declared"):
    plan: Declaration

    def apply(self, state: Firefight) -> Firefight:
        order = self.plan.order
        return state.changed(order.figure, declared=self.plan, facing=order.facing)


@dataclass(frozen=True)
class TookBack(Event, stored_as="ballad.took-back"):
    names: tuple[Who, ...]

    def apply(self, state: Firefight) -> Firefight:
        for name in self.names:
            state = state.changed(name, declared=None)
        return state


@dataclass(frozen=True)
class TurnBegan(Event, stored_as="ballad.turn-began"):
    who: Who

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, progress="moving")


@dataclass(frozen=True)
class HeldAction(Remark, stored_as="ballad.held-action"):
    who: Who
    reason: str
    """A sentence, or the words that follow the name of `about`. It names nobody but `who`."""
    about: Whoever | None = None
    """The figure at which the Action was directed, if the reason lies with that figure."""


@dataclass(frozen=True)
class PhaseEnded(Event, stored_as="ballad.phase-ended"):
    def apply(self, state: Firefight) -> Firefight:
        for figure in state.figures.values():
            if figure.pin:
                state = state.changed(figure.name, pin=figure.pin_in(state.phase + 1))
        return altered(state, between_phases=True)


@dataclass(frozen=True)
class Unbought(Remark, stored_as="ballad.unbought"):
    """A written order's purchase of initiative lapsed, since the figure still owed dice."""

    who: Ours
    debt: int


@dataclass(frozen=True)
class Reasoned(Event, stored_as="ballad.reasoned"):
    """Why the tactician gave a figure its order. No other side is told."""

    who: Ours
    side: OurSide
    reason: str
    hunch: Hunch | None = None

    def apply(self, state: Firefight) -> Firefight:
        if self.hunch is None:
            return state
        return altered(state, hunches={**state.hunches, self.side: self.hunch})
