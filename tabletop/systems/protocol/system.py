"""All that the rest of the program knows of a rule system."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields, replace
from typing import Any, ClassVar, Generic, TypeVar

from tabletop.board.facts import Placed
from tabletop.board.placing import set_down
from tabletop.board.position import AnyPosition, Figure
from tabletop.board.scenario import AnyScenario, Order, Rulebook, Sheet
from tabletop.board.seats import Doctrine
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee, Rule
from tabletop.errors import Refused
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import Point
from tabletop.systems.common import seeing
from tabletop.systems.protocol.display import (
    Card,
    Control,
    Gesture,
    Line,
    Menu,
    Offer,
    Preview,
    SheetField,
    SheetGroup,
    Slider,
    Turn,
)
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.tactics import Tactics
from tabletop.text import capital

P = TypeVar("P", bound=AnyPosition)
O = TypeVar("O", bound=Order)  # noqa: E741


class System(ABC, Generic[P, O]):
    """Stateless. Only `declare` and the steps change a game, and only through their referee."""

    name: ClassVar[str]
    """As in scenarios. Its tables are `resources/rules/NAME.toml`, its manual `docs/NAME.md`."""
    title: ClassVar[str]
    sheet: ClassVar[type[Sheet]] = Sheet
    order: type[O]
    position: type[P]
    figure: ClassVar[type[Figure]]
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

    def prepare(self, referee: Referee[P], orders: Sequence[O]) -> None:
        """Act on those parts of a phase's written orders that come before any declaration."""
        return

    def doctrine(self, position: P, name: str, style: Doctrine) -> O:
        """The order that a figure gives itself when nobody plays it."""
        return self.hold(position, name)

    def suggestion(self, position: P, name: str, written: O | None, style: Doctrine | None) -> O:
        """What a figure does if nobody says otherwise, and so a player's first draft."""
        return written or (
            self.doctrine(position, name, style) if style else self.hold(position, name)
        )

    def hold(self, position: P, name: str) -> O:
        return self.order(figure=name, phase=position.phase)

    def again(self, position: P, name: str) -> O | None:
        """The figure's last order, as it would be given now."""
        return None

    def order_in(self, fact: Fact[Any] | None) -> O | None:
        """The order that a fact records, so that it can be kept as a written one."""
        return None

    def renamed(self, scenario: AnyScenario, old: str, new: str | None) -> AnyScenario:
        """With the system's own mentions of a figure changed or, with no new name, dropped."""
        return scenario

    def warnings(self, position: P) -> Iterable[str]:
        return ()

    def impossible(self, position: P, orders: Sequence[O]) -> Iterable[tuple[O, str]]:
        """Written orders that no fall of the dice could make legal, each with a reason."""
        return ()

    # Secrets

    def sees(self, position: P, viewer: Any, target: Any) -> bool:
        return seeing.sees(position, viewer, target)

    def seen_with(self, position: P, name: str) -> Iterable[str]:
        """Those who are known whenever this figure is."""
        return ()

    def as_known(self, position: P, names: Collection[str]) -> P:
        """With these figures only, and no mention of any other."""
        figures = {name: figure for name, figure in position.figures.items() if name in names}
        return replace(
            position, figures=figures, order=tuple(n for n in position.order if n in names)
        )

    def at_rest(self, figure: Any) -> Any:
        """A figure as it is remembered, without the order that it then had."""
        return figure

    def hearsay(self, fact: Fact[Any] | None, before: P, known: P) -> Line | None:
        """What a side is told in place of a line that would give away someone unknown to it."""
        return None

    def declare_knowing(self, referee: Referee[P], order: O, known: P) -> None:
        """As `declare`, but whether it is refused must depend on `known` alone."""
        if reasons := self.preview(known, order, None).objections:
            raise Refused(*reasons)
        self.declare(referee, order)

    @property
    def tactics(self) -> Tactics:
        return Tactics(self)

    # Outside the orders

    def preliminaries(self, position: P) -> Sequence[Offer]:
        """What the players may do at this point of the phase, shown beside the order."""
        return ()

    def rulings(self, position: P, name: str | None, at: Point) -> Sequence[Offer]:
        """What the referee may do to a figure or, with no name, at an empty spot."""
        return ()

    def relocate(self, referee: Referee[P], name: str, at: Point) -> None:
        """The referee puts a figure down on free ground."""
        position = referee.state
        others = [spot for other, spot in position.bases().items() if other != name]
        spot = set_down(position.terrain, name, at, others)
        referee.record(Placed(name, Path.through(position[name].at, [spot])))

    def change_rules(self, referee: Referee[P], rules: Any, changes: tuple[str, ...]) -> None:
        """`changes` are for the log. Raises BadInput if a figure does not fit the new tables."""
        raise Refused(f"The rules of {self.title} cannot be changed in mid-game.")

    # Showing

    @abstractmethod
    def controls(self, position: P, order: O) -> Sequence[Sequence[Control | Menu | Slider]]:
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

    def sheet_layout(self, scenario: AnyScenario, sheet: Any) -> Sequence[SheetGroup]:
        """The boxes for what the system adds to a sheet. Defaults may follow from other boxes."""
        common = {field.name for field in fields(Sheet)}
        own = (field.name for field in fields(self.sheet) if field.name not in common)
        return [SheetGroup("", tuple(SheetField(k, capital(k.replace("_", " "))) for k in own))]

    # Measuring, for the command line and for programs

    def about_phase(self, told: Sequence[tuple[Fact[Any] | None, P]]) -> dict[str, Any]:
        """More keys for a phase's JSON, from its facts and the position after each."""
        return {}

    def sight(self, position: P, shooter: str, target: str) -> dict[str, Any]:
        raise Refused(f"{self.title} has no rules for sight.")

    def path(self, position: P, orders: Sequence[O], mover: str, shooter: str) -> dict[str, Any]:
        raise Refused(f"{self.title} has no rules for paths under fire.")

    def odds(self, position: P, orders: Sequence[O], attacker: str, target: str) -> dict[str, Any]:
        raise Refused(f"{self.title} has no odds to give.")


AnySystem = System[Any, Any]
