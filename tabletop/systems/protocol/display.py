"""What a system tells the window and the report, as plain data, and what it hears back."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from tabletop.engine.dice import Throw
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.profile import Profile
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Mark, Tone


@dataclass(frozen=True)
class Turn:
    """Where the game stands."""

    round: int
    phase: int
    """Within the round."""
    stages: tuple[str, ...]
    stage: str | None
    """None between phases."""
    who: str | None = None
    declaring: bool = False
    """Whether the game waits for `who` to be given an order."""
    note: str = ""
    queue: tuple[str, ...] = ()
    """The figures to show in a row, if not all of them by the phase's turn order."""
    close_up: tuple[Point, ...] = ()
    """Where the action is, if it is too small to follow on the whole map."""
    for_the_rest: str = "Everyone else holds"
    units: tuple[str, ...] = ("Round", "Phase")
    """What the system calls a round and, if a round has several, a phase."""

    @property
    def parts(self) -> list[str]:
        """Each unit with its number, such as “Round 2” and “Phase 1”."""
        numbered = zip(self.units, (self.round, self.phase), strict=False)
        return [f"{unit} {number}" for unit, number in numbered]

    @property
    def title(self) -> str:
        return " · ".join(self.parts)

    @property
    def in_prose(self) -> str:
        """The moment as it reads within a sentence, such as “round 2, phase 1”."""
        return ", ".join(self.parts).lower()


@dataclass(frozen=True)
class Card:
    """A figure at a glance."""

    rank: str
    """What decides its place in the turn order."""
    summary: str
    doing: str = ""
    actions: tuple[int, int] = (0, 0)
    """Left, and out of how many."""
    wounds: int = 0
    wounds_in_words: str = ""
    """For a printout, which otherwise gives their number."""
    columns: tuple[tuple[str, str], ...] = ()
    """Headings and values, for the table of figures in a report."""
    details: tuple[str, ...] = ()
    note: str = ""
    """A word beside its name on the map."""
    numbers: tuple[tuple[str, int], ...] = ()
    """For the boxes along the top of its printed card."""
    kit: tuple[str, ...] = ()
    """What it fights with, for its printed card, which otherwise has the summary and details."""
    tracks: tuple[tuple[str, int, int], ...] = ()
    """What is ticked off on its printed card: a name, how many are left, and out of how many."""


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    hint: str = ""
    chosen: bool = False
    objection: str = ""
    """Why it is not allowed, if it is not."""
    shortcut: str = ""


@dataclass(frozen=True)
class Menu:
    """Controls that are needed too seldom for a button each."""

    label: str
    controls: tuple[Control, ...]
    shows_choice: bool = True
    """It lights up while any of them is chosen."""


@dataclass(frozen=True)
class Slider:
    """Moving it presses its key with the value on the end."""

    key: str
    label: str
    value: int
    most: int


@dataclass(frozen=True)
class Press:
    key: str


@dataclass(frozen=True)
class Pick:
    """A click on a figure."""

    name: str


@dataclass(frozen=True)
class Plot:
    waypoints: tuple[Point, ...]
    is_dragging: bool = False
    """Whether the pointer is still on the move, so that the preview has to keep up with it."""


@dataclass(frozen=True)
class Indicate:
    """A click on the ground, while the order is waiting for a place."""

    at: Point


Gesture = Press | Pick | Plot | Indicate


@dataclass(frozen=True)
class Field:
    """Its value's type decides how it is edited: a tick, a number, text or one of the choices."""

    key: str
    label: str
    value: bool | int | str
    choices: tuple[str, ...] = ()
    limits: tuple[int, int] = (0, 100)
    is_open: bool = False
    """Something other than the choices may be typed."""


@dataclass(frozen=True)
class Form:
    title: str
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Offer:
    """Something that may be done outside a figure's order, or a submenu of such things."""

    key: tuple[str, ...]
    label: str
    offers: tuple["Offer", ...] = ()
    has_form: bool = False
    chosen: bool | None = None
    objection: str = ""


@dataclass(frozen=True)
class SheetField:
    """A box on a figure's sheet. The type hint of its key decides how it is edited."""

    key: str
    label: str
    choices: tuple[str, ...] = ()
    default: str = ""
    """What an empty box means."""
    part: str = ""
    """Its key within the value, where that is a table."""
    stands_alone: bool = False
    """With no other part given, this one is written in place of the table."""
    is_open: bool = False
    """Something other than the choices may be typed."""
    hint: str = ""
    entry: int | None = None
    """Which entry it belongs to, where its key holds a list of them."""


@dataclass(frozen=True)
class SheetList:
    """A key that holds a list of entries, such as spells, which can be added and removed."""

    key: str
    noun: str
    new: object
    """The entry that is added."""


@dataclass(frozen=True)
class SheetGroup:
    title: str
    """A group with no title is always open."""
    fields: tuple[SheetField, ...]
    entries: SheetList | None = None
    """The list whose entries its fields belong to, one entry after another."""


@dataclass(frozen=True)
class Chart:
    """A body, with some of its hit locations hidden."""

    caption: str
    hidden: tuple[int, ...]
    screened: tuple[int, ...] = ()
    """Hidden by a bystander."""
    keys: tuple[str, ...] = ()
    """The control that a click on each location presses, by face, if it can be clicked."""
    chosen: tuple[int, ...] = ()


@dataclass(frozen=True)
class Row:
    label: str
    value: str
    strong: bool = False


@dataclass(frozen=True)
class Slice:
    label: str
    share: Fraction
    tone: Tone | Literal["stray"]
    paler: float = 0.0
    """From 0 to 1, to tell apart slices of one tone."""


@dataclass(frozen=True)
class Assessment:
    title: str
    headline: str = ""
    bar: tuple[Slice, ...] = ()
    charts: tuple[Chart, ...] = ()
    side: str = ""
    """Of the figure in the charts."""
    rows: tuple[Row, ...] = ()
    notes: tuple[str, ...] = ()
    chance: Fraction | None = None
    """Of striking the target, if this is an attack."""
    terms: str = ""
    """A few words on what decides it, for a cell of a table."""
    finer_bar: tuple[Slice, ...] = ()
    """For where there is more room."""
    profile: Profile | None = None
    """The line of fire from the side, on a map with height."""
    why_not: str = ""
    """Why the chance is 0%, if it is."""


@dataclass(frozen=True)
class Preview:
    """An order before it is given."""

    summary: str
    marks: tuple[Mark, ...] = ()
    assessment: Assessment | None = None
    objections: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    asks_for: str = ""
    """What a click on the ground will do, if it will not add a waypoint."""


@dataclass(frozen=True)
class LoggedRoll:
    """A roll, with its place in the journal so that the referee can overrule it."""

    entry: int
    answer: int
    throw: Throw


@dataclass(frozen=True)
class Line:
    """A sentence of the log, and what it opens to show."""

    text: str
    who: str | None = None
    details: tuple[str, ...] = ()
    rule: str = ""
    """A heading of the system's rules manual."""
    marks: tuple[Mark, ...] = ()
    kind: Literal["note", "order", "event", "ruling", "said"] = "event"
    tone: Tone = "plain"
    rolls: tuple[LoggedRoll, ...] = ()
    """Only the referee's log fills this in."""
    is_heading: bool = False
    """It opens a run of events, such as an exchange of blows, which a report puts under it."""
    gist: Gist | None = None
    """What it adds to the story, if that is not the usual for its kind."""
