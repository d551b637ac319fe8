"""The tables of a scenario for its map, walls, objectives and sides, and what each becomes."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from annotated_types import Ge, Gt, Le, MinLen

from tabletop.board.objectives import WITH_A_FIGURE, WITH_A_ZONE, Goal, Objective
from tabletop.board.scenario import Battlemap
from tabletop.board.seats import Doctrine, Seat
from tabletop.errors import BadInput
from tabletop.files.disk import about, named_file, read_bytes
from tabletop.files.lengths import length
from tabletop.files.maps.imports import Import
from tabletop.files.maps.pictures import is_picture, turned_upright
from tabletop.files.maps.reading import read_map
from tabletop.geometry.lamps import Light
from tabletop.geometry.materials import Material
from tabletop.geometry.measures import Measures
from tabletop.geometry.plane import Spot
from tabletop.geometry.walls import Blocks, Wall, WallKind, outlines, repaired
from tabletop.text import match, pick

Height = str | Annotated[float, Gt(0), Le(1000)]
Extent = Annotated[float, Ge(1)]


@dataclass(frozen=True)
class MapEntry:
    size: tuple[Extent, Extent] | None = None
    file: str | None = None
    square: Annotated[float, Ge(0.01), Le(1000)] | None = None
    object_height: Height = "full"
    walls: bool = True
    grid_origin: Spot = (0.0, 0.0)
    upright: bool = False
    light: Light = "lit"
    lights: bool = True
    floor: Material = "dirt"


@dataclass(frozen=True)
class WallEntry:
    points: Annotated[tuple[Spot, ...], MinLen(2)]
    height: Height = "full"
    bottom: str | Annotated[float, Ge(0), Le(1000)] = 0.0
    closed: bool = False
    door: bool = False
    window: bool = False
    open: bool = False
    locked: bool = False
    secret: bool = False
    rs: Annotated[int, Ge(1), Le(100)] | None = None
    blocks: Blocks = "both"
    armour: Annotated[int, Ge(0), Le(100)] | None = None
    name: str = ""
    material: Material | None = None


@dataclass(frozen=True)
class ObjectiveEntry:
    goal: Goal
    side: str | None = None
    points: Annotated[tuple[Spot, ...], MinLen(3)] | None = None
    rounds: Annotated[int, Ge(1), Le(1000)] = 1
    name: str = ""
    figure: str | None = None


@dataclass(frozen=True)
class SideEntry:
    also_spelt: ClassVar[dict[str, str]] = {"color": "colour"}

    name: str
    doctrine: Doctrine | None = None
    dice: Literal["app", "real"] | None = None
    colour: str | None = None
    allies: tuple[str, ...] = ()
    neutral: bool = False

    @property
    def seat(self) -> Seat | None:
        """Who plays the side and rolls its dice. None if the entry gives only other things."""
        is_seated = self.doctrine or self.dice or not (self.colour or self.allies or self.neutral)
        return Seat(self.doctrine, self.dice or "app") if is_seated else None


def _height(height: str | float, measures: Measures) -> float | None:
    if not isinstance(height, str):
        return height
    if re.match(r"[.,]?\d", height) and not match(height, measures.heights):
        if (yards := length(height, least=0)) > 1000:
            raise BadInput(f"“{height}” is too high, and the limit is 1000 yards.")
        return yards
    return measures.heights.get(pick(height, [*measures.heights, "full"], "height"))


def map_of(entry: MapEntry, folder: Path, measures: Measures) -> Import:
    if entry.file is None:
        if entry.size is None:
            raise BadInput('it needs size = [width, height] in yards, or file = "a map\'s file".')
        return Import(Battlemap(entry.size, square=entry.square or 1.0))
    path = named_file(folder, entry.file)
    with about(path):
        data = read_bytes(path)
        imported = read_map(data, entry.square, _height(entry.object_height, measures), path.parent)
    if entry.upright:
        imported = replace(imported, map=turned_upright(imported.map, data))
    if not entry.walls and not is_picture(data):
        imported = Import(replace(imported.map, walls=()), imported.picture)
    if not entry.lights or entry.size not in (None, imported.map.size):
        imported = replace(imported, map=replace(imported.map, lamps=()))
    if entry.size is None:
        return imported
    if entry.walls and not is_picture(data):
        raise BadInput("that map has a size of its own. Remove size, and set square.")
    return Import(replace(imported.map, size=entry.size), imported.picture)


def walls_of(entry: WallEntry, measures: Measures) -> list[Wall]:
    flags: dict[WallKind, bool] = {
        "solid": entry.closed,
        "door": entry.door,
        "window": entry.window,
    }
    kind, *others = [kind for kind, chosen in flags.items() if chosen] or ["wall"]
    if others:
        raise BadInput("it can be only one of closed, door and window.")
    if entry.open and kind != "door":
        raise BadInput("only a door can be open. Add door = true.")
    if (entry.locked or entry.secret or entry.rs) and kind != "door":
        raise BadInput("only a door can be locked or secret, or have an rs. Add door = true.")
    if entry.locked and entry.open:
        raise BadInput("a door cannot be both open and locked. Remove one.")
    height, bottom = _height(entry.height, measures), _height(entry.bottom, measures)
    if bottom is None or (height is not None and bottom >= height):
        raise BadInput("its bottom must be lower than its height.")
    wall = Wall(
        entry.points, kind, height, bottom, entry.open, entry.blocks, entry.armour, entry.name
    )
    wall = replace(
        wall, locked=entry.locked, secret=entry.secret, rs=entry.rs, material=entry.material
    )
    if not (parts := repaired(wall)):
        raise BadInput("its points are all the same. Give it two that differ.")
    return parts


def objective_of(entry: ObjectiveEntry, sides: list[str], names: list[str]) -> Objective:
    side = None if entry.side is None else pick(entry.side, sides, "side")
    rings = outlines(entry.points or ())
    if entry.goal == "last" and (side is None or entry.points):
        raise BadInput("to last is one side’s goal, and has no zone. Give it side and rounds.")
    if entry.goal in WITH_A_FIGURE and (side is None or entry.figure is None):
        raise BadInput(f"to {entry.goal} is one side’s goal. Give it side and figure.")
    if entry.goal not in WITH_A_FIGURE and entry.figure is not None:
        raise BadInput(f"to {entry.goal} takes no figure. Remove it, or choose another goal.")
    if entry.goal not in WITH_A_ZONE and entry.points:
        raise BadInput(f"to {entry.goal} takes no zone. Remove its points.")
    if entry.goal in WITH_A_ZONE and len(rings) != 1:
        raise BadInput("it needs points that enclose one zone, and do not cross.")
    figure = None if entry.figure is None else pick(entry.figure, names, "figure")
    return Objective(entry.goal, side, rings[0] if rings else (), entry.rounds, entry.name, figure)
