"""The facet for what the referee may do outside the figures' orders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from tabletop.board.facts import Placed
from tabletop.board.placing import set_down
from tabletop.engine.referee import Referee, Rule
from tabletop.errors import Refused
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.rules import P


@dataclass(frozen=True)
class FormCommand:
    """A command that needs some values first. A side is shown it as a `Form`."""

    title: str
    fields: tuple[Field, ...]
    submit: Callable[[Referee[Any], dict[str, Any]], object]
    """Takes the values by key. It may raise Refused."""


@dataclass(frozen=True)
class Command:
    """Something to do outside an order: a rule to run, a form, or a menu of more commands.

    It stays inside the session. A side is shown it as an `Offer`, and chooses it by its key.
    """

    key: str
    """Different from those of the commands beside it."""
    label: str
    run: Rule[Any] | None = None
    form: Callable[[], FormCommand] | None = None
    commands: tuple["Command", ...] = ()
    chosen: bool | None = None
    objection: str = ""


class Rulings(Generic[P]):
    modifier_label = "Bonus or penalty"
    """What the value of the referee's modifier is added to."""
    usual_roll = 1, 20, 0
    """The dice, sides and TN that a free roll starts with. With a TN of 0 they are added up."""

    def join(self, referee: Referee[P], values: dict[str, Any], at: Point) -> None:
        """Add a figure, from values by the names of its sheet's fields."""
        raise Refused("No figure can join a game of this system.")

    def commands(self, position: P, name: str | None, at: Point) -> Sequence[Command]:
        """What the referee may do to a figure or, with no name, at an empty spot."""
        return ()

    def relocate(self, referee: Referee[P], name: str, at: Point) -> None:
        """Put a figure down on free ground."""
        position = referee.state
        others = [spot for other, spot in position.bases().items() if other != name]
        spot = set_down(position.terrain, name, at, others)
        referee.record(Placed(name, Path.through(position[name].at, [spot])))

    def change_rules(self, referee: Referee[P], rules: Any, changes: tuple[str, ...]) -> None:
        """Play on by other tables. Raises BadInput if a figure does not fit them.

        `changes` are sentences for the log.
        """
        raise Refused("The rules of this system cannot be changed in mid-game.")
