"""From a scenario as it is written to one that is checked and ready to play."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from annotated_types import Ge, Gt, Le, MinLen

from tabletop.board.allegiances import Allegiances
from tabletop.board.commands import door_name
from tabletop.board.events import Event
from tabletop.board.objectives import WITH_A_FIGURE, WITH_A_ZONE, Goal, Objective
from tabletop.board.placing import Crowd, snapped, why_moved
from tabletop.board.scenario import MAX_FIGURES, AnyScenario, Battlemap, Order, Scenario, Sheet
from tabletop.board.seats import Doctrine, Seat
from tabletop.errors import BadInput
from tabletop.files.disk import about, named_file, read_bytes
from tabletop.files.lengths import length
from tabletop.files.maps.imports import Import, check_limits, excess_lights
from tabletop.files.maps.pictures import is_picture, turned_upright
from tabletop.files.maps.portraits import with_portrait
from tabletop.files.maps.reading import read_map
from tabletop.files.scenarios.events import check_event_count, event_of, idle_parts
from tabletop.files.scenarios.pieces import LISTINGS
from tabletop.files.scenarios.rulebooks import RULE_KEYS, rulebook, rules_of
from tabletop.files.schema import keyed, read
from tabletop.geometry.lamps import MAX_LAMPS, Light
from tabletop.geometry.materials import Material
from tabletop.geometry.measures import Measures
from tabletop.geometry.openings import fitted
from tabletop.geometry.plane import Spot
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Blocks, Wall, WallKind, outlines, repaired
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.registry import DEFAULT, SYSTEMS
from tabletop.text import match, pick

FORMAT = 1
UNTITLED = "Untitled"
KEYS = [
    *("format", "title", "description", "system", "map"),
    *(
        "wall",
        *LISTINGS,
        "figure",
        "order",
        "objective",
        "event",
        "side",
        "house_rules",
        *RULE_KEYS,
    ),
]
T = TypeVar("T")
Height = str | Annotated[float, Gt(0), Le(1000)]
Side = Annotated[float, Ge(1)]


@dataclass(frozen=True)
class MapEntry:
    size: tuple[Side, Side] | None = None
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


def read_scenario(typed: dict[str, Any], folder: Path, title: str) -> AnyScenario:
    """The checked scenario that a parsed TOML document describes.

    `folder` is where the files that it names are looked for. Raises BadInput.
    """
    _check_format(typed)
    document = keyed(typed, KEYS)

    def value(key: str, kind: type[T], default: T) -> T:
        with about(key):
            return read(kind, document.get(key, default))

    system = SYSTEMS[pick(value("system", str, DEFAULT), SYSTEMS, "system")]
    if document.keys() & RULE_KEYS and document.keys() <= {"system", *RULE_KEYS}:
        raise BadInput(
            "it has rules and no [map]. Open a scenario, and load this in Play > House rules."
        )
    rules = rules_of(document, system, folder)
    with about("[map]"):
        source = read(MapEntry, document.get("map", {}))
        imported = map_of(source, folder, rules.geometry)
    battlemap = replace(
        imported.map, grid_origin=source.grid_origin, light=source.light, floor=source.floor
    )
    warnings = list(imported.warnings)
    check_limits(battlemap.size, _segments_typed(document.get("wall")))
    drawn = _entries(
        document, "wall", lambda entry: walls_of(read(WallEntry, entry), rules.geometry)
    )
    for key in LISTINGS:
        battlemap = _with_pieces(document, key, battlemap)
    excess = max(0, len(battlemap.lamps) - MAX_LAMPS)
    warnings += excess_lights(excess)
    warnings += [
        f"Wall {number} crosses itself, and was split into {len(parts)} solids."
        for number, parts in enumerate(drawn, 1)
        if len(parts) > 1
    ]
    walls = (*battlemap.walls, *(wall for parts in drawn for wall in parts))
    walls = fitted(walls) if drawn else walls
    check_limits(battlemap.size, sum(len(wall.points) - 1 for wall in walls))
    battlemap = replace(battlemap, walls=walls, lamps=battlemap.lamps[excess:])
    sheets = _sheets(document, system, folder)
    terrain = rules.terrain(battlemap.size, walls, battlemap.relief)
    placed = list(_placed(sheets, terrain))
    warnings += [
        why_moved(terrain, old.name, old.at, new.at)
        for old, new in zip(sheets, placed, strict=True)
        if math.dist(snapped(terrain, old.at), new.at)
    ]
    sides = list(dict.fromkeys(sheet.side for sheet in sheets))
    seats, colours, allegiances = _sides(document, sides)
    objectives = _entries(
        document,
        "objective",
        lambda e: objective_of(read(ObjectiveEntry, e), sides, [s.name for s in sheets]),
    )
    check_event_count(document.get("event"))
    events = _entries(document, "event", lambda e: event_of(read(Event, e), sheets, walls))
    warnings += [
        f"{each.side} is neutral and never wins, so its goal to {each.goal} does nothing."
        for each in objectives
        if each.side in allegiances.neutral
    ]
    scenario = Scenario(
        objectives=tuple(objectives),
        events=tuple(events),
        seats=seats,
        allegiances=allegiances,
        colours=colours,
        map_file=str(named_file(folder, source.file).resolve()) if source.file else "",
        title=value("title", str, "") or title,
        description=value("description", str, ""),
        system=system.name,
        map=battlemap,
        picture=imported.picture,
        rules=rules,
        figures=tuple(placed),
        orders=_orders(document, system, [sheet.name for sheet in sheets], walls),
    )
    warnings += idle_parts(scenario)
    return replace(
        scenario, warnings=(*warnings, *system.authoring.warnings(system.rules.opening(scenario)))
    )


def blank_scenario(title: str = UNTITLED) -> AnyScenario:
    return Scenario(
        title=title, system=DEFAULT, map=Battlemap((40.0, 25.0)), rules=rulebook(SYSTEMS[DEFAULT])
    )


def scenario_of_map(data: bytes, title: str, path: Path | None = None) -> AnyScenario:
    """A map alone, with no figures on it."""
    imported = read_map(data, folder=path.parent if path else None)
    return Scenario(
        title=title,
        system=DEFAULT,
        map=turned_upright(imported.map, data),
        picture=imported.picture,
        rules=rulebook(SYSTEMS[DEFAULT]),
        warnings=imported.warnings,
        map_file=str(path.resolve()) if path else "",
    )


def _check_format(typed: dict[str, Any]) -> None:
    """Raise BadInput if the format is not one that this version reads.

    This comes first, because a newer format may have keys that this one lacks.
    """
    with about("format"):
        version = read(int, typed.get(match("format", typed) or "format", FORMAT))
        if version < 1:
            raise BadInput(f"there is no format {version}. Write format = {FORMAT}.")
    if version > FORMAT:
        raise BadInput(
            f"it is in format {version}, and this Tabletop reads up to {FORMAT}. Update Tabletop."
        )


def _entries(document: dict[str, Any], key: str, reader: Callable[[Any], T]) -> list[T]:
    entries = document.get(key, [])
    if not isinstance(entries, list):
        raise BadInput(f"start each {key} with [[{key}]], in double brackets.")
    found = []
    for number, entry in enumerate(entries, 1):
        names = entry if isinstance(entry, dict) else {}
        name = names.get(match("name", names) or match("figure", names))
        with about(f"[[{key}]] {number}" + (f" ({str(name)[:40]})" if name else "")):
            found.append(reader(entry))
    return found


def _segments_typed(entries: object) -> int:
    """A quick count of wall segments, so that too many are refused before each point is checked."""
    tables = [e for e in entries if isinstance(e, dict)] if isinstance(entries, list) else []
    lines = (table.get(match("points", table)) for table in tables)
    return sum(len(points) - 1 for points in lines if isinstance(points, list))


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


def _with_pieces(document: dict[str, Any], key: str, battlemap: Battlemap) -> Battlemap:
    """The map with the pieces of one list added, after any that its own file brought."""
    listing = LISTINGS[key]

    def pieces(entry: object) -> list[Any]:
        found = listing.pieces_of(read(listing.entry, entry))
        for piece in found:
            listing.check(piece, battlemap)
        return found

    if isinstance(entries := document.get(key), list):
        listing.check_count(len(entries))
    typed = (piece for found in _entries(document, key, pieces) for piece in found)
    both: Any = (*getattr(battlemap, listing.field), *typed)
    return replace(battlemap, **{listing.field: both})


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


def _sides(
    document: dict[str, Any], sides: list[str]
) -> tuple[dict[str, Seat], dict[str, str], Allegiances]:
    seats: dict[str, Seat] = {}
    colours: dict[str, str] = {}
    entries: dict[str, SideEntry] = {}

    def side(typed: object) -> None:
        entry = read(SideEntry, typed)
        name = pick(entry.name, sides, "side")
        if name in entries:
            raise BadInput("that side already has a [[side]]. Join the two.")
        with about("allies"):
            entries[name] = replace(
                entry, allies=tuple(pick(a, sides, "side") for a in entry.allies)
            )
        if entry.seat:
            seats[name] = entry.seat
        if entry.colour is not None:
            if not re.fullmatch("#[0-9a-fA-F]{6}", entry.colour):
                raise BadInput(
                    f'colour: “{entry.colour[:40]}” is no colour. Write it as "#rrggbb".'
                )
            colours[name] = entry.colour.lower()

    _entries(document, "side", side)
    return seats, colours, _allegiances(entries)


def _allegiances(entries: dict[str, SideEntry]) -> Allegiances:
    found = Allegiances(neutral=tuple(sorted(name for name in entries if entries[name].neutral)))
    for name, entry in entries.items():
        found = found.allied([name, *entry.allies])
    for name in found.neutral:
        if len(found.team(name)) > 1:
            raise BadInput(f"[[side]] {name} is neutral, so it cannot be an ally. Choose one.")
    return found


def _sheets(document: dict[str, Any], system: AnySystem, folder: Path) -> list[Sheet]:
    if isinstance(entries := document.get("figure"), list) and len(entries) > MAX_FIGURES:
        raise BadInput(
            f"it has {len(entries):,} figures, and the limit is {MAX_FIGURES}. Remove some."
        )
    names: list[str] = []
    sides: list[str] = []

    def sheet(entry: object) -> Sheet:
        found = with_portrait(read(system.sheet, entry), folder)
        if match(found.name, names):
            raise BadInput("another figure has that name. Give each its own.")
        names.append(found.name)
        if (side := match(found.side, sides)) is None:
            sides.append(side := found.side)
        return replace(found, side=side)

    return _entries(document, "figure", sheet)


def _placed(sheets: list[Sheet], terrain: Terrain) -> Iterator[Sheet]:
    crowd = Crowd(terrain)
    for sheet in sheets:
        yield replace(sheet, at=crowd.set_down(sheet.name, sheet.at))


def _with_door_placed(entry: object, walls: tuple[Wall, ...]) -> object:
    """An order's table, with the middle of its door in place of the door's name."""
    if not isinstance(entry, dict) or not isinstance(
        typed := entry.get(key := match("door", entry)), str
    ):
        return entry
    name = door_name(walls, typed)
    door = next(wall for wall in walls if (wall.kind, wall.name) == ("door", name))
    return entry | {key: list(door.middle)}


def _orders(
    document: dict[str, Any], system: AnySystem, names: list[str], walls: tuple[Wall, ...]
) -> tuple[Order, ...]:
    given: set[tuple[str, int]] = set()

    def order(entry: object) -> Order:
        found: Order = read(system.order, _with_door_placed(entry, walls))
        figure = pick(found.figure, names, "figure")
        if (figure, found.phase) in given:
            raise BadInput(f"{figure} already has an order for phase {found.phase}. Join the two.")
        given.add((figure, found.phase))
        if found.fallback == "tactician":
            system.rules.check_doctrine(found.fallback, "fallback")
        target, awaited = (
            None if name is None else pick(name, names, "figure")
            for name in (found.target, found.wait_for_down)
        )
        return replace(found, figure=figure, target=target, wait_for_down=awaited)

    return tuple(_entries(document, "order", order))
