"""The referee's changes to the map in play: what can be drawn, and the facts that record it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from tabletop.board.commands import add_wall
from tabletop.board.position import AnyPosition
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee
from tabletop.errors import Refused
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.plane import Point
from tabletop.geometry.relief import Platform
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Ground, Wall, outlines, repaired
from tabletop.memo import altered
from tabletop.secrecy import Secret

P = TypeVar("P", bound=AnyPosition)
T = TypeVar("T")

Drawable = Literal["wall", "low wall", "obstacle", "door", "window", "rough ground", "platform"]
AREAS: tuple[Drawable, ...] = ("obstacle", "rough ground", "platform")
OPENINGS: tuple[Drawable, ...] = ("door", "window")
ROUGH_TN, PLATFORM_HEIGHT = 7, 3.0
"""What newly drawn pieces have, until the referee changes them."""


def _swapped(pieces: tuple[T, ...], old: T | None, new: T | None) -> tuple[T, ...]:
    place = len(pieces) if old is None else pieces.index(old)
    return *pieces[:place], *([] if new is None else [new]), *pieces[place + 1 :]


@dataclass(frozen=True)
class GroundEdited(Fact[Any], stored_as="ground-edited"):
    """With no `old` the zone was added, and with no `new` it was removed."""

    old: Secret[Ground | None]
    new: Secret[Ground | None]

    def apply(self, state: P) -> P:
        return altered(state, ground=_swapped(state.ground, self.old, self.new))


@dataclass(frozen=True)
class PlatformEdited(Fact[Any], stored_as="platform-edited"):
    old: Secret[Platform | None]
    new: Secret[Platform | None]

    def apply(self, state: P) -> P:
        was = state.terrain
        relief = replace(was.relief, platforms=_swapped(was.relief.platforms, self.old, self.new))
        return altered(
            state, terrain=state.rules.terrain(was.size, was.walls, relief).with_smoke(was.smoke)
        )


@dataclass(frozen=True)
class LampEdited(Fact[Any], stored_as="lamp-edited"):
    old: Secret[Lamp | None]
    new: Secret[Lamp | None]

    def apply(self, state: P) -> P:
        return altered(state, lamps=_swapped(state.lamps, self.old, self.new))


@dataclass(frozen=True)
class Noted(Fact[Any], stored_as="noted"):
    """The referee's private note on a figure or a place was written. An empty one is erased."""

    figure: Secret[str | None]
    at: Secret[Point]
    text: Secret[str]

    def apply(self, state: P) -> P:
        if self.figure is not None:
            return state.changed(self.figure, notes=self.text)
        notes = {**dict(state.notes), self.at: self.text}
        return altered(state, notes=tuple(note for note in notes.items() if note[1]))


def note_near(position: AnyPosition, at: Point, within: float) -> tuple[Point, str]:
    """The nearest note on a place, or else an empty one at that point."""
    near = (note for note in position.notes if math.dist(note[0], at) <= within)
    return min(near, key=lambda note: math.dist(note[0], at), default=(at, ""))


def draw(referee: Referee[AnyPosition], what: Drawable, points: Sequence[Point]) -> None:
    """Adds a piece to the map. Raises Refused if the points make none, or it cuts a base."""
    terrain = referee.state.terrain
    points = tuple(map(terrain.clamped, points))
    rings = outlines(points)
    if len(set(points)) < 2 or (what in AREAS and not rings):
        needs = "an outline that encloses an area" if what in AREAS else "two different ends"
        raise Refused(f"The {what} needs {needs}.")
    if what == "rough ground":
        for ring in rings:
            referee.record(GroundEdited(None, Ground(ring, ROUGH_TN, what)))
    elif what == "platform":
        for ring in rings:
            referee.record(PlatformEdited(None, Platform(ring, PLATFORM_HEIGHT)))
    else:
        for wall in repaired(_wall(terrain, what, points)):
            add_wall(referee, wall)


def _wall(terrain: Terrain, what: Drawable, points: tuple[Point, ...]) -> Wall:
    if what == "low wall":
        return Wall(points, height=terrain.measures.climb_height)
    if what == "door" or what == "window":
        return Wall(points, what)
    return Wall(points, "solid" if what == "obstacle" else "wall")
