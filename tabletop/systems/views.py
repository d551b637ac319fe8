"""What a system tells the window and the report, as plain data, and what it hears back."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from tabletop.geometry.plane import Point
from tabletop.systems.marks import Mark, Tone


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
    columns: tuple[tuple[str, str], ...] = ()
    """Headings and values, for the table of figures in a report."""
    details: tuple[str, ...] = ()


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


Gesture = Press | Pick | Plot


@dataclass(frozen=True)
class Chart:
    """A body, with some of its hit locations hidden."""

    caption: str
    hidden: tuple[int, ...]
    screened: tuple[int, ...] = ()
    """Hidden by a bystander."""


@dataclass(frozen=True)
class Row:
    label: str
    value: str
    strong: bool = False


@dataclass(frozen=True)
class Slice:
    label: str
    share: Fraction
    tone: Tone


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


@dataclass(frozen=True)
class Preview:
    """An order before it is given."""

    summary: str
    marks: tuple[Mark, ...] = ()
    assessment: Assessment | None = None
    objections: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
    """A sentence of the log, and what it opens to show."""

    text: str
    who: str | None = None
    details: tuple[str, ...] = ()
    rule: str = ""
    """A heading of the system's rules manual."""
    marks: tuple[Mark, ...] = ()
    kind: Literal["note", "order", "event", "ruling"] = "event"
    tone: Tone = "plain"
