"""The facet that plays a game: how it starts, what comes next, and which orders are legal."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from tabletop.board.position import AnyPosition, Figure
from tabletop.board.scenario import AnyScenario, Order, Rulebook, Sheet
from tabletop.board.seats import Doctrine, OwnDoctrine
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee, Rule
from tabletop.errors import BadInput
from tabletop.text import listed

P = TypeVar("P", bound=AnyPosition)
O = TypeVar("O", bound=Order)  # noqa: E741


class Next(NamedTuple):
    """What the game does next. With a figure and no step, it waits for that figure's order."""

    stage: str | None = None
    """None between phases, and when the game is over."""
    who: str | None = None
    step: Rule[Any] | None = None

    @property
    def declarer(self) -> str | None:
        return None if self.step else self.who


class Rules(ABC, Generic[P, O]):
    """Only `declare`, `prepare` and the steps change a game, and only through their referee."""

    sheet: ClassVar[type[Sheet]] = Sheet
    rulebook: ClassVar[type[Rulebook]] = Rulebook
    figure: ClassVar[type[Figure]] = Figure
    order: type[O]
    position: type[P]
    heals: ClassVar[bool] = False
    """Whether the days between two games heal wounds."""
    doctrines: ClassVar[tuple[Doctrine, ...]] = ("hold", "advance", "rush")
    """Those by which the app can play this system."""

    @abstractmethod
    def enlist(self, sheet: Any, rules: Any) -> Any:
        """The figure that a sheet describes. Raises BadInput if it does not fit the tables."""

    @abstractmethod
    def next(self, position: P) -> Next: ...

    @abstractmethod
    def declare(self, referee: Referee[P], order: O, known: P) -> None:
        """Record an order, or raise Refused with every reason before recording anything.

        `known` is the position in which the order was drawn up. A refusal must depend on that
        alone, or it would give a secret away.
        """

    def opening(self, scenario: AnyScenario) -> P:
        """The position before play. Raises BadInput if a sheet does not fit the tables."""
        figures = [self.figure_of(sheet, scenario.rules) for sheet in scenario.figures]
        for side, seat in scenario.seats.items():
            self.check_doctrine(seat.doctrine, f"side {side}")
        for number, event in enumerate(scenario.events, 1):
            for then in event.then:
                self.check_doctrine(then.doctrine, f"event {number}")
        return self.position.opening(scenario, figures)

    def check_doctrine(self, doctrine: OwnDoctrine | None, whose: str) -> None:
        """Raises BadInput if the app cannot play this system by that doctrine."""
        if doctrine not in (None, "player", *self.doctrines):
            raise BadInput(
                f"{whose}: only Ballad has the “{doctrine}” doctrine. "
                f"This system has {listed(self.doctrines)}."
            )

    def figure_of(self, sheet: Sheet, rules: Rulebook) -> Any:
        """As `enlist`, with the figure's name in any error."""
        self.check_doctrine(sheet.doctrine, f"figure {sheet.name}")
        try:
            return self.enlist(sheet, rules)
        except BadInput as fault:
            raise BadInput(f"figure {sheet.name}: {fault}") from None

    def carried(self, position: P, name: str, days: int) -> Sheet:
        """A living figure's sheet for the next game, with its wounds and what it has used up."""
        return self.sheet(name=name, side=position[name].side, at=position[name].at)

    def prepare(self, referee: Referee[P], orders: Sequence[O]) -> None:
        """Act on those parts of a phase's written orders that come before any declaration."""
        return

    def takes_written_orders(self, position: P, name: str) -> bool:
        """Whether the order that the figure must now give is the one written for this phase."""
        return True

    def hold(self, position: P, name: str) -> O:
        """The order to do nothing."""
        return self.order(figure=name, phase=position.phase)

    def carried_on(self, position: P, name: str) -> O | None:
        """The order that a figure goes on with from the last phase, so that nobody is asked."""
        return None

    def has_news(self, position: P, name: str) -> bool:
        """Whether a figure has seen something for which its player may not want to carry on."""
        return False

    def plays_on(self, position: P) -> bool:
        """Whether the phase that was last played left orders that carry on."""
        return False

    def comparable(self, position: P) -> P:
        """A position in which a phase has begun, without whatever unattended play never reads.

        Simulated fights that have equal ones play alike until the next roll.
        """
        return position

    def alert(self, referee: Referee[P], side: str) -> None:
        """Make all of a side's figures aware."""
        return

    def has_raised_alarm(self, position: P, side: str) -> bool:
        return False

    def order_in(self, fact: Fact[Any] | None) -> O | None:
        """The order that a fact records, so that it can be kept as a written one."""
        return None

    def blows_in(self, facts: Iterable[Fact[Any]], /) -> Iterator[tuple[str, str]]:
        """The attacker and the victim of each blow that did harm, among a game's facts."""
        return iter(())
