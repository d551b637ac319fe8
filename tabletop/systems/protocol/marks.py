"""What a system asks to have drawn on the map, as plain data in yards."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import shapely

from tabletop.board.position import AnyPosition
from tabletop.geometry.plane import Point
from tabletop.geometry.smoke import Smoke
from tabletop.systems.protocol.effects import Playing
from tabletop.text import capital

Tone = Literal["plain", "good", "warning", "bad"]


@dataclass(frozen=True)
class Trail:
    points: tuple[Point, ...]
    side: str
    style: Literal["walked", "planned", "lateral", "non-lateral", "cut", "patrol"] = "planned"


@dataclass(frozen=True)
class Ray:
    """A line of fire."""

    start: Point
    end: Point
    side: str
    style: Literal["sight", "blocked", "declared", "aim", "fired", "ruler"] = "declared"


@dataclass(frozen=True)
class Arrow:
    """From one miniature to another close by."""

    start: Point
    end: Point
    side: str
    style: Literal["engaged", "target", "initiative", "seizable", "blow"]


@dataclass(frozen=True)
class Ghost:
    """Where a figure will be, or where it was."""

    at: Point
    side: str


@dataclass(frozen=True)
class Pause:
    at: Point


@dataclass(frozen=True)
class Ring:
    """Draws the eye to a figure or a spot."""

    at: Point
    tone: Tone = "plain"


@dataclass(frozen=True)
class Tag:
    at: Point
    text: str
    tone: Tone = "plain"
    side: str | None = None
    """Takes that side's colour."""
    is_caption: bool = False
    """Whether it names something that stays on the map, and so is small and has no colour."""
    is_alert: bool = False
    """Whether it says that an unaware guard notices a move."""


@dataclass(frozen=True)
class Zone:
    points: tuple[Point, ...]
    side: str | None
    style: Literal["watched", "beaten", "objective", "blast", "scatter", "smoke", "event"]
    seen_from: Point | None = None
    """It is drawn only where no wall hides it from here."""


@dataclass(frozen=True)
class Compass:
    """An arrow on each side of a hex. A click on one sets the facing of the order in hand."""

    at: Point
    facing: float
    size: float
    """Of the hex."""
    side: str

    @property
    def arrows(self) -> tuple[Point, ...]:
        """Just outside each side, clockwise from +x."""
        return arc(self.at, self.size * 0.56)[:-1:6]


def arc(centre: Point, radius: float, start: float = 0, sweep: float = 360) -> tuple[Point, ...]:
    """Points on a circle, clockwise from so many degrees."""
    angles = (math.radians(start + sweep * step / 36) for step in range(37))
    return tuple(
        (centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles
    )


Mark = Arrow | Zone | Trail | Ray | Ghost | Pause | Ring | Tag | Compass | Playing


def event_marks(position: AnyPosition) -> Iterator[Mark]:
    """The zones of the events that are still to fire. Only the referee's position has any."""
    for number, event in enumerate(position.events):
        if event.zone and number not in position.fired:
            spot = shapely.Polygon(event.zone).point_on_surface()
            yield Zone(event.zone, None, "event")
            yield Tag((spot.x, spot.y), f"Event {number + 1}", "warning")


def objective_marks(position: AnyPosition) -> Iterator[Mark]:
    """Each objective's zone, captioned at its lower edge so as to hide nobody who is in it."""
    for number, objective in enumerate(position.objectives):
        if objective.zone:
            edge = shapely.LinearRing(objective.zone)
            side, rounds = position.holdings.get(number, (None, 0))
            foot = shapely.shortest_line(edge, shapely.Point(objective.centre[0], edge.bounds[3]))
            words = str(objective) if objective.side else capital(objective.task)
            if side and rounds:
                words = f"{side} holds {objective.place}: {rounds} of {objective.rounds}"
            yield Zone(objective.zone, objective.side, "objective")
            yield Tag((foot.xy[0][0], foot.xy[1][0]), words, is_caption=True)


def smoke_marks(smoke: Iterable[Smoke]) -> Iterator[Mark]:
    for cloud in smoke:
        yield Zone(arc(cloud.at, cloud.radius), None, "smoke")
        yield Tag(cloud.at, "smoke", is_caption=True)
