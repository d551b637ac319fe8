"""What a side may ask of a game, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tabletop.board.knowledge import Viewer
from tabletop.board.landscaping import Drawable
from tabletop.board.plans import AnyPlan, Expectation
from tabletop.board.seats import Habit, Seat
from tabletop.geometry.plane import Point
from tabletop.systems.protocol.display import Gesture

# Putting an order together. These change the draft, and not the game.


@dataclass(frozen=True)
class Face:
    degrees: float | None


@dataclass(frozen=True)
class PointAt:
    """Ask for the odds against a figure, or stop asking."""

    name: str | None


@dataclass(frozen=True)
class Restart:
    """Begin the order again, as a hold."""


@dataclass(frozen=True)
class Repeat:
    """Make the figure's last order the draft."""


Drafting = Gesture | Face | PointAt | Restart | Repeat

# Playing


@dataclass(frozen=True)
class Declare:
    """Give the draft as the figure's order."""

    rest_hold: bool = False
    """The sender's figures that come next hold, or keep to their written orders."""


@dataclass(frozen=True)
class Resolve:
    """Play on to the next order or question."""

    one_step: bool = False
    """Stop sooner, at the next thing that the sender's log tells."""


@dataclass(frozen=True)
class Choose:
    """Answer the open choice with one of its options."""

    key: str


@dataclass(frozen=True)
class Roll:
    """Answer the open roll with real dice or, with no value, let the app roll."""

    value: int | None = None
    faces: tuple[int, ...] = ()


@dataclass(frozen=True)
class SetHabit:
    """Answer the open choice, and every later one of its kind for that figure, in the same way."""

    habit: Habit


@dataclass(frozen=True)
class Spot:
    """A place on the map at which something may be offered."""

    at: Point
    figure: str | None = None
    grip: float = 0.3
    """Yards within which a wall counts as pointed at."""


@dataclass(frozen=True)
class Take:
    """Take up an offer: one from the view, or one that was made at a spot."""

    key: tuple[str, ...]
    spot: Spot | None = None
    values: Mapping[str, bool | int | str] = field(default_factory=dict)
    """For an offer with a form, by the keys of its fields."""


@dataclass(frozen=True)
class Adopt:
    """Keep a side's planned orders, to wait for their turns as written ones do."""

    side: str
    orders: tuple[Any, ...]
    """They take the place of all that their figures had."""
    idle: tuple[str, ...] = ()
    """The figures that are to have no written orders."""
    expected: tuple[Expectation, ...] = ()


# Keeping plans. These are outside the game's history.


@dataclass(frozen=True)
class KeepPlan:
    """Keep a plan with the game, in place of any that its side has by that name."""

    plan: AnyPlan


@dataclass(frozen=True)
class DropPlan:
    side: str
    name: str


Keeping = KeepPlan | DropPlan

# The referee's alone


@dataclass(frozen=True)
class Place:
    """Put a figure down anywhere."""

    name: str
    at: Point


@dataclass(frozen=True)
class Draw:
    """Add a piece of terrain."""

    what: Drawable
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Enlist:
    """Add the figure that a sheet describes."""

    sheet: Any


@dataclass(frozen=True)
class SetSeats:
    seats: Mapping[str, Seat]


@dataclass(frozen=True)
class ChangeRules:
    rules: Any
    changes: tuple[str, ...]
    """Sentences for the log."""


@dataclass(frozen=True)
class Overrule:
    """Go back to a roll in the log, and play on with another value for it."""

    entry: int
    answer: int
    value: int


@dataclass(frozen=True)
class CallADraw:
    pass


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Redo:
    pass


@dataclass(frozen=True)
class GoToPhase:
    """Go back to where the players first had a say in a phase. The later play is kept as a line."""

    phase: int


@dataclass(frozen=True)
class GoToLine:
    """Go to the end of a line of play."""

    key: int


Rewinding = Undo | Redo | GoToPhase | GoToLine
Refereeing = Place | Draw | Enlist | SetSeats | ChangeRules | Overrule | CallADraw | Rewinding
Request = (
    Drafting | Declare | Resolve | Choose | Roll | SetHabit | Take | Adopt | Keeping | Refereeing
)


@dataclass(frozen=True)
class Intent:
    sender: Viewer
    moment: str
    """That of the view in which it was decided on. It is refused if the game has moved on."""
    request: Request
