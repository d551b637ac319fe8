"""A plan, which is a name and written orders."""

from dataclasses import dataclass
from typing import Any, Generic

from tabletop.board.scenario import Name, O


@dataclass(frozen=True)
class Plan(Generic[O]):
    """A side's orders for any number of phases, with any that it supposes for other sides."""

    name: Name
    side: Name
    orders: tuple[O, ...] = ()


AnyPlan = Plan[Any]
