"""The parts of a scenario as the tables that stand for them in its file."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tabletop.board.objectives import Objective
from tabletop.board.scenario import AnyScenario
from tabletop.board.seats import Seat
from tabletop.errors import BadInput
from tabletop.files.disk import named_file, read_bytes, real
from tabletop.files.maps.companions import Companions, relative
from tabletop.files.maps.imports import FIVE_FEET
from tabletop.files.maps.pictures import is_picture
from tabletop.files.scenarios.reading import (
    GroundEntry,
    MapEntry,
    ObjectiveEntry,
    SideEntry,
    WallEntry,
    map_of,
)
from tabletop.files.toml.dumping import Table, typed
from tabletop.geometry.measures import Measures
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Ground, Wall


def wall_table(wall: Wall, measures: Measures) -> Table:
    names = {yards: name for name, yards in reversed(measures.heights.items())}
    entry = WallEntry(
        points=_corners(wall.points) if wall.kind == "solid" else wall.points,
        height="full" if wall.height is None else names.get(wall.height, wall.height),
        bottom=names.get(wall.bottom, wall.bottom),
        closed=wall.kind == "solid",
        door=wall.kind == "door",
        window=wall.kind == "window",
        open=wall.open and wall.kind == "door",
        blocks=wall.blocks,
        armour=wall.armour,
        name=wall.name,
    )
    return dict(typed(entry))


def ground_table(zone: Ground) -> Table:
    return dict(typed(GroundEntry(_corners(zone.points), zone.tn, zone.name)))


def objective_table(aim: Objective) -> Table:
    points = _corners(aim.zone) or None
    return dict(typed(ObjectiveEntry(aim.goal, aim.side, points, aim.rounds, aim.name)))


def side_table(name: str, seat: Seat | None, colour: str | None) -> Table:
    entry = SideEntry(name, seat.doctrine if seat else None, colour=colour and colour.lower())
    # A colour alone gives no seat, so a seat with nothing else to say names its dice.
    if seat and (seat.dice != "app" or (colour and not seat.doctrine)):
        entry = replace(entry, dice=seat.dice)
    return dict(typed(entry))


def _corners(ring: tuple[Point, ...]) -> tuple[Point, ...]:
    return ring[:-1] if len(ring) > 3 and ring[0] == ring[-1] else ring


def map_entry(
    scenario: AnyScenario, old: MapEntry, companions: Companions
) -> tuple[MapEntry, tuple[Wall, ...]]:
    """The [map] table to write, and the walls that its file does not supply.

    The table stays as near to `old` as it can.
    """
    battlemap, folder = scenario.map, companions.owner.parent
    usual = FIVE_FEET if scenario.map_file or scenario.picture else 1.0
    square = None if battlemap.square == usual and old.square != usual else battlemap.square
    entry = MapEntry(
        battlemap.size, square=square, grid_origin=battlemap.grid_origin, upright=battlemap.upright
    )
    if scenario.map_file:
        file = Path(scenario.map_file)
        is_named = old.file and real(named_file(folder, old.file)) == real(file)
        linked = replace(entry, file=old.file if is_named else relative(file, folder))
        with suppress(BadInput):
            if found := _linked(scenario, linked, old, folder):
                return found
    if scenario.picture:
        return replace(entry, file=companions.name(scenario.picture, "map")), battlemap.walls
    return replace(
        entry, square=battlemap.square if battlemap.square != 1 else None
    ), battlemap.walls


def _linked(
    scenario: AnyScenario, entry: MapEntry, old: MapEntry, folder: Path
) -> tuple[MapEntry, tuple[Wall, ...]] | None:
    """The [map] table that refers to the map's own file, and the walls that the file lacks.

    None if the file now holds another picture. Raises BadInput if it cannot be read.
    """
    battlemap = scenario.map
    whole = replace(entry, size=None, object_height=old.object_height)
    imported = map_of(whole, folder, scenario.rules.geometry)
    if imported.map.square != battlemap.square and entry.square is None:
        return _linked(scenario, replace(entry, square=battlemap.square), old, folder)
    if imported.picture != scenario.picture:
        return None
    if is_picture(read_bytes(Path(scenario.map_file), 16)):
        is_implied = old.file and old.size is None and imported.map.size == battlemap.size
        return whole if is_implied else entry, battlemap.walls
    brought = imported.map.walls
    if imported.map.size != battlemap.size:
        return replace(entry, walls=False), battlemap.walls
    if battlemap.walls[: len(brought)] != brought or (not old.walls and old.file == entry.file):
        return replace(whole, walls=False), battlemap.walls
    return whole, battlemap.walls[len(brought) :]
