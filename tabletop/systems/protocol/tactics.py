"""The facet that plays for a side and advises the planner. It is only given a side's position.

As it stands it serves any system: figures hold, and there is no danger map and no route.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, Literal, NamedTuple

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order, Stance
from tabletop.board.seats import Doctrine
from tabletop.board.switching import switched
from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.errors import Refused
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import Floats
from tabletop.systems.protocol.display import Pick, Preview, Slice
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.systems.protocol.rules import Rules

MOST_TARGETS = 4

Supposition = Literal["moving", "still", "plotted"]
"""What a risk supposes of the enemy."""


class SuppositionWords(NamedTuple):
    brief: str
    """To follow "Enemies" on a switch."""
    clause: str
    """To follow a number."""
    explained: str


SUPPOSITIONS: dict[Supposition, SuppositionWords] = {
    "moving": SuppositionWords(
        "move",
        "if enemies move",
        "Every known enemy may stay and shoot, or move for a shot as a tactician would.",
    ),
    "still": SuppositionWords(
        "stay put",
        "if enemies stay put",
        "Every known enemy who can act shoots at the figure, from where it is.",
    ),
    "plotted": SuppositionWords(
        "as plotted",
        "if enemies do as plotted",
        "Enemies follow the orders that you give them. One with none stays put and shoots.",
    ),
}


@dataclass(frozen=True)
class Alternative:
    label: str
    order: Order
    then: tuple[AnyPosition, Order] | None = None
    """If it pays off later: the position then, and the attack by which it is judged."""


@dataclass(frozen=True)
class Gambit:
    """A way to open a round of melee, with the odds of the first wound."""

    label: str
    wounds: Fraction
    is_wounded: Fraction
    bar: tuple[Slice, ...]


@dataclass(frozen=True)
class Peril:
    attackers: tuple[str, ...]
    struck: Fraction
    down: Fraction


@dataclass(frozen=True)
class Shading:
    """A chance that depends on where a figure stands."""

    legend: str
    roughly: Callable[[Floats], Floats]
    """For an array of points."""
    exactly: Callable[[Point], Fraction]


@dataclass(frozen=True)
class Leg:
    """One phase of a route."""

    order: Any
    path: Path
    words: str
    risk: Fraction


@dataclass(frozen=True)
class Route:
    legs: tuple[Leg, ...]
    supposition: Supposition = "still"

    @property
    def risk(self) -> Fraction:
        """Of being struck at least once."""
        spared = Fraction(1)
        for leg in self.legs:
            spared *= 1 - leg.risk
        return 1 - spared

    @property
    def path(self) -> Path:
        return Path.through(self.legs[0].path.start, (p for g in self.legs for p in g.path.points))

    def as_json(self) -> dict[str, Any]:
        """`mode` and `stance` are those of the first phase, and each phase has its own."""
        keys = "mode", "stance", "end_stance"
        phases = [
            {
                "path": [list(point) for point in leg.path.points[1:]],
                **{key: getattr(leg.order, key, None) for key in keys},
                "risk": float(leg.risk),
                "words": leg.words,
            }
            for leg in self.legs
        ]
        path = [list(point) for point in self.path.points[1:]]
        first = {key: phases[0][key] for key in keys[:2]}
        return {"path": path, **first, "risk": float(self.risk), "phases": phases}


class Tactics:
    wounding: tuple[type[Fact[Any]], ...] = ()
    """The facts that are left out in supposing that nobody is hit."""
    knows_risks = False
    """Whether the system has risks, a danger map and routes."""

    def __init__(self, rules: Rules[Any, Any], editor: OrderEditor[Any, Any]) -> None:
        self.rules, self.editor = rules, editor

    def doctrine(self, position: Any, name: str, style: Doctrine) -> Any:
        """The order that a figure gives itself when nobody plays it."""
        return self.rules.hold(position, name)

    def deliberate(self, position: Any, name: str, style: Doctrine) -> tuple[Any, Fact[Any] | None]:
        """The doctrine's order, and any fact that records what it thought."""
        return self.doctrine(position, name, style), None

    def situation(self, position: Any, name: str, style: Doctrine) -> Hashable | None:
        """A key for all that a doctrine's declaration depends on while it knows of an enemy.

        A simulation repeats what was declared under the same key. None has it worked out afresh.
        This alone is given the true position, and it chooses nothing.
        """
        return None

    def repeated(self, position: Any, declared: Fact[Any]) -> Fact[Any]:
        """The fact of an earlier declaration in the same `situation`, as it would be made now."""
        return declared

    def reason_in(self, fact: Fact[Any]) -> str | None:
        """The reason for a doctrine's order, if this is the fact that `deliberate` gave with it."""
        return None

    def unharmed(self, position: Any, before: Any) -> Any:
        """The end of a phase as if its attacks had missed, as far as the system can undo them."""
        return position

    def vigour(self, position: Any, name: str) -> float:
        """How much fight is left in a figure, from 0 to 1."""
        return float(position[name].is_fighting)

    def take_cover(self, position: Any, name: str) -> Any:
        """The order with which a figure best keeps itself from harm."""
        return self.rules.hold(position, name)

    def supposed_roll(self, position: Any, dice: Dice) -> int | None:
        """What a roll gives when a plan is looked ahead in: attacks miss, and tasks come off.

        None if any roll will do.
        """
        return None

    def cleared(self, position: Any) -> tuple[AnyPosition, Sequence[Order]]:
        """The next moment at which orders are given, with none given, and any that had been."""
        return position, ()

    def supposing(self, position: Any, orders: Sequence[Any]) -> Any:
        """With those of the orders that are legal declared, if declaring changes anyone's odds."""
        return reduce(switched, orders, position)

    def may_be_ordered(self, position: Any, name: str) -> bool:
        return bool(position[name].is_fighting)

    def attack(self, position: Any, order: Any, target: str) -> Preview:
        """The figure's attack on a target, whatever its order is now."""
        return self.editor.preview(position, self.rules.hold(position, order.figure), target)

    def alternatives(self, position: Any, order: Any) -> Sequence[Alternative]:
        """Orders worth comparing with this one."""
        found = [Alternative("As drafted", order)]
        for enemy in position.enemies(position[order.figure]):
            other = self.editor.amend(position, order, Pick(enemy.name))
            if enemy.name != order.target and not self._is_refused(position, other):
                found.append(Alternative(f"Against {enemy.name}", other))
        return found[: MOST_TARGETS + 1]

    def _is_refused(self, position: Any, order: Any) -> bool:
        return bool(self.editor.preview(position, order, None).objections)

    def has_gambits(self, position: Any, name: str) -> bool:
        return False

    def gambits(self, position: Any, name: str) -> Sequence[Gambit]:
        """The ways in which a figure that is in melee may fight its coming round."""
        return ()

    def with_enemies_moved(self, first: Any, then: Any, name: str, orders: Sequence[Any]) -> Any:
        """A later phase's position, with a figure's enemies where they would have gone by then.

        They set out from the `first` position, and its side follows the orders meanwhile.
        """
        return then

    def peril(self, position: Any, name: str) -> Peril | None:
        """Under all the attacks that have been declared against the figure."""
        return None

    def risk(
        self, position: Any, order: Any, supposition: Supposition = "still"
    ) -> Fraction | None:
        """The chance of being struck in carrying out an order."""
        return None

    def danger(
        self, position: Any, name: str, stance: Stance, supposition: Supposition = "still"
    ) -> Shading:
        raise Refused("This system has no danger map.")

    def openings(self, position: Any, name: str, stance: Stance, enemy: str) -> Shading:
        raise Refused("This system has no map of where to attack from.")

    def routes(
        self,
        position: Any,
        name: str,
        goal: Point,
        supposition: Supposition = "still",
        later: Sequence[Any] = (),
    ) -> tuple[Route, Route]:
        """The safest route and the shortest. Raises Refused if there is no way.

        `later` has the orders that are plotted for the phases after this one.
        """
        raise Refused("This system has no rules for routes under fire.")
