"""One description of an action, from which a system's checks, rules, panel and log all read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from tabletop.board.doors import can_search, search
from tabletop.board.facts import Improvised
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.engine.referee import Referee
from tabletop.systems.protocol.display import Control
from tabletop.text import capital

P = TypeVar("P")
O = TypeVar("O")  # noqa: E741

Text = str | Callable[[P, O], str]
"""Words that are fixed, or that depend on the position and the order."""
Targets = Literal["nothing", "enemy", "figure", "place"]


@dataclass(frozen=True)
class ActionSpec(Generic[P, O]):
    """Something that a figure can be ordered to do. A system subclasses it to say more.

    `P` is the system's position, and `O` is its order or whatever it draws up from one.
    """

    key: str
    """The action as it is written in an order."""
    label: Text[P, O] = ""
    """The words on its button, if they are not its key."""
    shortcut: str = ""
    hint: Text[P, O] = ""
    targets: Targets = "nothing"
    why_not: Callable[[P, O], str] | None = None
    """Returns the reason why the figure cannot take this action, or "" if it can."""
    rule: Callable[[Referee[P], O], object] | None = None
    """Carries it out. None if it does nothing when the figure's turn comes."""
    words: Text[P, O] = ""
    """What the figure will do, such as "strike Bo", if that is not its key."""
    heading: str = ""
    """The section of the system's manual that describes it."""
    is_offered: Callable[[P, Order], bool] = lambda position, order: True
    """Whether the order panel shows it at all."""

    @property
    def targets_a_figure(self) -> bool:
        return self.targets in ("enemy", "figure")

    def objection(self, position: P, order: O) -> str:
        """The reason why the figure cannot take this action, or "" if it can."""
        return self.why_not(position, order) if self.why_not else ""

    def carry_out(self, referee: Referee[P], order: O) -> Any:
        """Runs the action's rule, if it has one, and returns what that returns."""
        return self.rule(referee, order) if self.rule else None

    def describe(self, position: P, order: O) -> str:
        """What the figure will do, in words that follow "will"."""
        return _worded(self.words, position, order) or self.key

    def control(
        self, position: P, order: O, chosen: bool, objection: str, prefix: str = ""
    ) -> Control:
        """The action's button in the order panel. Pressing it sends `prefix` and then its key."""
        label = _worded(self.label, position, order) or capital(self.key)
        hint = _worded(self.hint, position, order)
        return Control(prefix + self.key, label, hint, chosen, objection, self.shortcut)


def _worded(text: Text[P, O], position: P, order: O) -> str:
    return text if isinstance(text, str) else text(position, order)


def _is_at_a_wall(position: AnyPosition, order: Order) -> bool:
    return any(can_search(position, at) for at in (position[order.figure].at, *order.path[-1:]))


def _order(given: Any) -> Order:
    """The order itself, whether a system's rules are given that or a declaration of it."""
    order: Order = given if isinstance(given, Order) else given.order
    return order


SEARCH: dict[str, Any] = {
    "key": "search",
    "label": "Search the wall",
    "hint": "Finds any secret door within arm’s reach.",
    "words": "search the wall",
    "heading": "The referee",
    "is_offered": _is_at_a_wall,
    "rule": lambda referee, given: search(referee, _order(given).figure),
}
IMPROVISE: dict[str, Any] = {
    "key": "improvise",
    "heading": "The referee",
    "is_offered": lambda position, order: False,
    "rule": lambda referee, given: referee.record(
        Improvised(_order(given).figure, _order(given).deed)
    ),
}
"""With `SEARCH`, the keywords of the two actions that every system has."""

A = TypeVar("A", bound=ActionSpec[Any, Any])


def by_key(*actions: A) -> dict[str, A]:
    """A system's table of actions."""
    return {action.key: action for action in actions}
