"""The parts of a scenario as the tables that stand for them in its file."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabletop.board.objectives import Objective
from tabletop.board.scenario import AnyScenario, Battlemap
from tabletop.board.seats import Seat
from tabletop.errors import BadInput
from tabletop.files.disk import named_file, read_bytes, real
from tabletop.files.maps.companions import Companions, relative
from tabletop.files.maps.imports import FIVE_FEET
from tabletop.files.maps.pictures import is_picture
from tabletop.files.scenarios.entries import MapEntry, ObjectiveEntry, SideEntry, WallEntry, map_of
from tabletop.files.scenarios.pieces import Listing
from tabletop.files.toml.dumping import Table, typed
from tabletop.geometry.measures import Measures
from tabletop.geometry.plane import corners
from tabletop.geometry.walls import Wall


def wall_table(wall: Wall, measures: Measures) -> Table:
    names = {yards: name for name, yards in reversed(measures.heights.items())}
    entry = WallEntry(
        points=corners(wall.points) if wall.kind == "solid" else wall.points,
        height="full" if wall.height is None else names.get(wall.height, wall.height),
        bottom=names.get(wall.bottom, wall.bottom),
        closed=wall.kind == "solid",
        door=wall.kind == "door",
        window=wall.kind == "window",
        open=wall.open and wall.kind == "door",
        locked=wall.locked and wall.kind == "door" and not wall.open,
        secret=wall.secret and wall.kind == "door",
        rs=wall.rs if wall.kind == "door" else None,
        blocks=wall.blocks,
        armour=wall.armour,
        name=wall.name,
        material=wall.material,
    )
    return dict(typed(entry))


def piece_table(listing: Listing, piece: object) -> Table:
    return dict(typed(listing.entry_of(piece)))


def objective_table(aim: Objective) -> Table:
    points = corners(aim.zone) or None
    return dict(typed(ObjectiveEntry(aim.goal, aim.side, points, aim.rounds, aim.name, aim.figure)))


def side_table(
    name: str, seat: Seat | None, colour: str | None, allies: tuple[str, ...], neutral: bool
) -> Table:
    entry = SideEntry(
        name,
        seat.doctrine if seat else None,
        colour=colour and colour.lower(),
        allies=allies,
        neutral=neutral,
    )
    # Other keys alone give no seat, so a seat with nothing else to say names its dice.
    if seat and (seat.dice != "app" or ((colour or allies or neutral) and not seat.doctrine)):
        entry = replace(entry, dice=seat.dice)
    return dict(typed(entry))


def map_entry(
    scenario: AnyScenario, old: MapEntry, companions: Companions
) -> tuple[MapEntry, Battlemap]:
    """The [map] table to write, and the map without the walls and lamps that its file supplies.

    The table stays as near to `old` as it can.
    """
    battlemap, folder = scenario.map, companions.owner.parent
    usual = FIVE_FEET if scenario.map_file or scenario.picture else 1.0
    square = None if battlemap.square == usual and old.square != usual else battlemap.square
    entry = MapEntry(
        battlemap.size,
        square=square,
        grid_origin=battlemap.grid_origin,
        upright=battlemap.upright,
        light=battlemap.light,
        floor=battlemap.floor,
    )
    if scenario.map_file:
        file = Path(scenario.map_file)
        is_named = old.file and real(named_file(folder, old.file)) == real(file)
        linked = replace(entry, file=old.file if is_named else relative(file, folder))
        with suppress(BadInput):
            if found := _linked(scenario, linked, old, folder):
                return found
    if scenario.picture:
        return replace(entry, file=companions.name(scenario.picture, "map")), battlemap
    return replace(entry, square=battlemap.square if battlemap.square != 1 else None), battlemap


def _linked(
    scenario: AnyScenario, entry: MapEntry, old: MapEntry, folder: Path
) -> tuple[MapEntry, Battlemap] | None:
    """The [map] table that refers to the map's own file, and as much of the map as the file lacks.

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
        return whole if is_implied else entry, battlemap
    if imported.map.size != battlemap.size:
        return replace(entry, walls=False), battlemap
    rest = battlemap
    for key, field in (("walls", "walls"), ("lights", "lamps")):
        brought, held = getattr(imported.map, field), getattr(battlemap, field)
        if held[: len(brought)] != brought or (not getattr(old, key) and old.file == entry.file):
            refused: dict[str, Any] = {key: False}
            whole = replace(whole, **refused)
        else:
            rest = replace(rest, **{field: held[len(brought) :]})
    return whole, rest
