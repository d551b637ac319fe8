"""From a scenario as it is written to one that is checked and ready to play."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from tabletop.board.allegiances import Allegiances
from tabletop.board.commands import door_name
from tabletop.board.events import Event
from tabletop.board.placing import Crowd, snapped, why_moved
from tabletop.board.scenario import MAX_FIGURES, AnyScenario, Battlemap, Order, Scenario, Sheet
from tabletop.board.seats import Seat
from tabletop.errors import BadInput
from tabletop.files.disk import about, named_file
from tabletop.files.maps.imports import check_limits, excess_lights
from tabletop.files.maps.pictures import turned_upright
from tabletop.files.maps.portraits import with_portrait
from tabletop.files.maps.reading import read_map
from tabletop.files.scenarios.entries import (
    MapEntry,
    ObjectiveEntry,
    SideEntry,
    WallEntry,
    map_of,
    objective_of,
    walls_of,
)
from tabletop.files.scenarios.events import check_event_count, event_of, idle_parts
from tabletop.files.scenarios.pieces import LISTINGS
from tabletop.files.scenarios.rulebooks import RULE_KEYS, rulebook, rules_of
from tabletop.files.schema import keyed, read
from tabletop.geometry.lamps import MAX_LAMPS
from tabletop.geometry.openings import fitted
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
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
