"""The lists of pieces that a map holds beside its walls, and how each is read, checked and written.

A new kind of piece needs its entry's class and a row in `LISTINGS`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import shapely
from annotated_types import Ge, Gt, Le, MinLen

from tabletop.board.scenario import Battlemap
from tabletop.errors import BadInput
from tabletop.files.disk import about
from tabletop.files.lengths import length
from tabletop.files.maps.imports import shines_on
from tabletop.geometry.lamps import MAX_LAMPS, MAX_RADIUS, Lamp
from tabletop.geometry.materials import Material, Scenery
from tabletop.geometry.plane import Point, Spot, corners
from tabletop.geometry.relief import Platform, Stairs
from tabletop.geometry.walls import Ground, outlines
from tabletop.text import place

MAX_PLATFORMS = 1_000
MAX_STAIRS = 1_000
MAX_LEVEL = 100
"""The most yards that a platform may be above or below the ground."""
NO_AREA = "its points enclose nothing. Give it three that are not in a line."


@dataclass(frozen=True)
class GroundEntry:
    points: Annotated[tuple[Spot, ...], MinLen(3)]
    tn: Annotated[int, Ge(1), Le(10)]
    name: str = ""
    material: Material | None = None


@dataclass(frozen=True)
class PlatformEntry:
    points: Annotated[tuple[Spot, ...], MinLen(3)]
    height: float | str
    name: str = ""
    material: Material | None = None


@dataclass(frozen=True)
class SceneryEntry:
    points: Annotated[tuple[Spot, ...], MinLen(3)]
    material: Material
    name: str = ""


@dataclass(frozen=True)
class StairsEntry:
    points: tuple[Spot, Spot]
    ladder: bool = False
    name: str = ""


@dataclass(frozen=True)
class LightEntry:
    at: Spot
    radius: Annotated[float, Gt(0), Le(MAX_RADIUS)]
    name: str = ""
    on: bool = True


def _ground(entry: GroundEntry) -> list[Ground]:
    return [Ground(ring, entry.tn, entry.name, entry.material) for ring in _rings(entry.points)]


def _scenery(entry: SceneryEntry) -> list[Scenery]:
    return [Scenery(ring, entry.material, entry.name) for ring in _rings(entry.points)]


def _rings(points: tuple[Point, ...]) -> list[tuple[Point, ...]]:
    if not (rings := outlines(points)):
        raise BadInput(NO_AREA)
    return rings


def _platform(entry: PlatformEntry) -> list[Platform]:
    with about("height"):
        height = length(entry.height, -1e9) if isinstance(entry.height, str) else entry.height
    _check_outline(entry.points)
    return [Platform(outlines(entry.points)[0], height, entry.name, entry.material)]


def _check_outline(points: tuple[Point, ...]) -> None:
    _rings(points)
    if not shapely.Polygon(points).is_valid:
        raise BadInput("its outline crosses itself. Give its corners in order round the edge.")


def _check_platform(platform: Platform, _: Battlemap) -> None:
    _check_outline(platform.points)
    if not abs(platform.height) <= MAX_LEVEL:
        raise BadInput(
            f"its height is {platform.height:g}, and the limit is {MAX_LEVEL} yards above or below "
            "the ground."
        )


def _check_stairs(stairs: Stairs, battlemap: Battlemap) -> None:
    for end in stairs.points:
        if not all(0 <= end[i] <= battlemap.size[i] for i in (0, 1)):
            raise BadInput(f"the end at {place(end)} is off the map.")
    first, last = map(battlemap.relief.level, stairs.points)
    if first == last:
        raise BadInput(
            f"both ends are at height {first:g}, so {'it joins' if stairs.ladder else 'they join'} "
            "nothing. Put one end on a platform and the other off it."
        )


def _check_lamp(lamp: Lamp, battlemap: Battlemap) -> None:
    if not 0 < lamp.radius <= MAX_RADIUS:
        raise BadInput(f"its radius must be more than 0, and at most {MAX_RADIUS:,} yards.")
    if not shines_on(lamp, battlemap.size):
        raise BadInput(f"{place(lamp.at)} is so far off the map that it lights none of it.")


@dataclass(frozen=True)
class Listing:
    """One list of pieces, such as [[platform]]."""

    field: str
    """The field of the Battlemap that holds them."""
    entry: type
    pieces_of: Callable[[Any], list[Any]]
    """The pieces that an entry describes. Raises BadInput."""
    entry_of: Callable[[Any], Any]
    check: Callable[[Any, Battlemap], None] = lambda *_: None
    """Raises BadInput if a piece makes no sense on a map that has the lists above this one."""
    limit: int | None = None

    def check_count(self, count: int) -> None:
        if self.limit and count > self.limit:
            raise BadInput(
                f"it has {count:,} {self.field}, and the limit is {self.limit:,}. Remove some."
            )


LISTINGS = {
    "ground": Listing(
        "ground",
        GroundEntry,
        _ground,
        lambda g: GroundEntry(corners(g.points), g.tn, g.name, g.material),
    ),
    "platform": Listing(
        "platforms",
        PlatformEntry,
        _platform,
        lambda p: PlatformEntry(corners(p.points), p.height, p.name, p.material),
        _check_platform,
        MAX_PLATFORMS,
    ),
    "stairs": Listing(
        "stairs",
        StairsEntry,
        lambda e: [Stairs(e.points, e.ladder, e.name)],
        lambda s: StairsEntry(s.points, s.ladder, s.name),
        _check_stairs,
        MAX_STAIRS,
    ),
    "light": Listing(
        "lamps",
        LightEntry,
        lambda e: [Lamp(e.at, e.radius, e.name, e.on)],
        lambda lamp: LightEntry(lamp.at, lamp.radius, lamp.name, lamp.on),
        _check_lamp,
        MAX_LAMPS,
    ),
    "scenery": Listing(
        "scenery",
        SceneryEntry,
        _scenery,
        lambda s: SceneryEntry(corners(s.points), s.material, s.name),
    ),
}
"""By the key that starts each in a scenario's file."""


def check_pieces(battlemap: Battlemap) -> None:
    """Raise BadInput, naming the piece, if a scenario's file could not hold one of the map's."""
    for key, listing in LISTINGS.items():
        pieces = getattr(battlemap, listing.field)
        with about("The map"):
            listing.check_count(len(pieces))
        for number, piece in enumerate(pieces, 1):
            with about(piece.name or f"{key.capitalize()} {number}"):
                listing.check(piece, battlemap)
