"""What the facts of a firefight share."""

from dataclasses import dataclass, field

from typing_extensions import TypedDict

from tabletop.board.consequences import Consequential
from tabletop.board.position import Status
from tabletop.board.scenario import Stance
from tabletop.engine.dice import Modifier, total
from tabletop.engine.facts import Fact
from tabletop.memo import altered
from tabletop.secrecy import (
    Secret,
)
from tabletop.systems.ballad.rules.state import Aim, Exposure, Firefight

Event = Fact[Firefight]


class Remark(Event):
    """A fact that is worth telling, though it changes nothing."""

    def apply(self, state: Firefight) -> Firefight:
        return state


class Values(TypedDict, total=False):
    """New values for a fighter's fields. The last two are its declaration's."""

    acted: int
    aim: Aim | None
    exposure: Exposure | None
    ammo: int
    loading: int
    stun: int
    debt: int
    health: int
    status: Status
    stance: Stance
    spent: bool
    stopped: bool


Consequences = dict[str, Values]


@dataclass(frozen=True)
class Deed(Consequential[Firefight]):
    """A fact with consequences for fighters."""

    consequences: Secret[Consequences] = field(default_factory=dict, kw_only=True, hash=False)

    def apply(self, state: Firefight) -> Firefight:
        for who, values in self.consequences.items():
            changes, figure = dict(values), state[who]
            if "spent" in values:
                changes["declared"] = altered(figure.plan, spent=changes.pop("spent"))
            changes.pop("stopped", None)
            state = state.changed(who, **changes)
            if "stopped" in values and figure.declared:
                state = state.replanned(who, stopped=values["stopped"])
        return state


def spend(state: Firefight, who: str) -> Values:
    """The new values for a figure that takes an Action, which ends its aim.

    A burst of many shots is one Action.
    """
    figure = state[who]
    return {"acted": figure.acted + (not figure.plan.spent), "aim": None, "spent": True}


def still_owed(state: Firefight, who: str, pool: tuple[Modifier, ...]) -> int:
    """The dice for bought initiative that a pool is too small to pay."""
    return min(state[who].debt, max(0, -total(pool)))
