"""All that the rest of the program knows of a rule system."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario, Order, Rulebook, Sheet
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee, Rule
from tabletop.errors import Refused
from tabletop.systems.marks import Mark
from tabletop.systems.views import Card, Control, Gesture, Line, Menu, Preview, Turn

P = TypeVar("P", bound=AnyPosition)
O = TypeVar("O", bound=Order)  # noqa: E741


class System(ABC, Generic[P, O]):
    """Stateless. Only `declare` and the steps change a game, and only through their referee."""

    name: ClassVar[str]
    """As scenarios give it. Its default tables are `resources/rules/NAME.toml`, if it has any."""
    title: ClassVar[str]
    sheet: ClassVar[type[Sheet]] = Sheet
    order: type[O]
    rulebook: ClassVar[type[Rulebook]] = Rulebook

    # Playing

    @abstractmethod
    def opening(self, scenario: AnyScenario) -> P:
        """Raises BadInput if a sheet does not fit the rulebook."""

    @abstractmethod
    def turn(self, position: P) -> Turn: ...

    @abstractmethod
    def step(self, position: P) -> Rule[P] | None:
        """What resolves next. None while an order is awaited, and when the game is over."""

    @abstractmethod
    def declare(self, referee: Referee[P], order: O) -> None:
        """Raises Refused, with every reason, before recording anything."""

    def doctrine(self, position: P, name: str) -> O:
        """The order that a figure gives itself when nobody plays it."""
        return self.hold(position, name)

    def hold(self, position: P, name: str) -> O:
        return self.order(figure=name, phase=position.phase)

    def again(self, position: P, name: str) -> O | None:
        """The figure's last order, as it would be given now."""
        return None

    def warnings(self, position: P) -> Iterable[str]:
        return ()

    def impossible(self, position: P, orders: Sequence[O]) -> Iterable[tuple[O, str]]:
        """Written orders that no fall of the dice could make legal, each with a reason."""
        return ()

    # Showing

    @abstractmethod
    def controls(self, position: P, order: O) -> Sequence[Sequence[Control | Menu]]:
        """The rows of the order panel."""

    @abstractmethod
    def amend(self, position: P, order: O, gesture: Gesture) -> O: ...

    @abstractmethod
    def preview(self, position: P, order: O, pointed_at: str | None) -> Preview: ...

    @abstractmethod
    def card(self, position: P, name: str) -> Card: ...

    @abstractmethod
    def words(self, fact: Fact[Any], before: P) -> Line | None:
        """The log's line for one of the system's own facts, or None if it needs none."""

    def marks(self, position: P) -> Iterable[Mark]:
        """What has been declared and is still to happen."""
        return ()

    # Measuring, for the command line and for programs

    def sight(self, position: P, shooter: str, target: str) -> dict[str, Any]:
        raise Refused(f"{self.title} has no rules for sight.")

    def path(self, position: P, orders: Sequence[O], mover: str, shooter: str) -> dict[str, Any]:
        raise Refused(f"{self.title} has no rules for paths under fire.")

    def odds(self, position: P, orders: Sequence[O], attacker: str, target: str) -> dict[str, Any]:
        raise Refused(f"{self.title} has no odds to give.")


AnySystem = System[Any, Any]
