"""What the referee may do to the map at a spot: its walls, doors, ground, platforms and lamps."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import shapely

from tabletop.board.commands import DOOR_CHANGES, change_wall, remove_wall
from tabletop.board.doors import hidden_doors, learning
from tabletop.board.landscaping import GroundEdited, LampEdited, PlatformEdited
from tabletop.board.position import AnyPosition
from tabletop.board.smoke import SmokeRose
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee, Rule
from tabletop.errors import Refused
from tabletop.geometry.lamps import MAX_LAMPS, MAX_RADIUS, Lamp
from tabletop.geometry.plane import Point
from tabletop.geometry.smoke import Smoke
from tabletop.geometry.walls import Blocks
from tabletop.session.intents import Spot
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.rulings import Command, FormCommand

Submit = Callable[[Referee[Any], dict[str, Any]], object]
HIGHEST = 100


def form(key: str, title: str, fields: tuple[Field, ...], submit: Submit) -> Command:
    """A command that opens a form with the same title."""
    return Command(key, f"{title}…", form=lambda: FormCommand(title, fields, submit))


def recording(fact: Fact[Any]) -> Rule[Any]:
    return lambda referee: referee.record(fact)


def additions(position: AnyPosition, at: Point) -> Iterator[Command]:
    """What can be put down at a point."""
    at = position.terrain.clamped(at)

    def radius(usual: int) -> tuple[Field]:
        return (Field("radius", "Radius in yards", usual, limits=(1, MAX_RADIUS)),)

    def light(referee: Referee[Any], values: dict[str, Any]) -> None:
        if len(position.lamps) >= MAX_LAMPS:
            raise Refused(f"The limit is {MAX_LAMPS:,} lamps.")
        referee.record(LampEdited(None, Lamp(at, values["radius"])))

    def smoke(referee: Referee[Any], values: dict[str, Any]) -> None:
        last = position.phase + values["phases"] - 1 if values["phases"] else None
        referee.record(SmokeRose(Smoke(at, values["radius"], last)))

    yield form("lamp", "A lamp", radius(4), light)
    lasts = Field("phases", "Phases (0 until cleared)", 0)
    yield form("smoke", "Smoke", (*radius(3), lasts), smoke)


def wall_at(position: AnyPosition, spot: Spot) -> int | None:
    """The number of the wall that is pointed at, or of the solid or the smoke round the spot."""
    terrain = position.terrain
    if (number := terrain.nearest_wall(spot.at, spot.grip)) is not None:
        return number
    clouds = (n for n, w in enumerate(terrain.walls) if (w.kind, w.blocks) == ("solid", "sight"))
    return next((n for n in clouds if _holds(terrain.walls[n].points, spot.at)), None)


def _holds(ring: tuple[Point, ...], at: Point) -> bool:
    return bool(shapely.intersects_xy(shapely.Polygon(ring), *at))


def for_a_door(position: AnyPosition, number: int) -> Iterator[Command]:
    door = position.terrain.walls[number]
    deed = "unlock" if door.locked else "lock"
    turn = partial(change_wall, number=number, **DOOR_CHANGES[deed])
    yield Command("lock", f"{deed.title()} the {door.label}", turn)
    unaware = (side for side in position.sides if number in hidden_doors(position, side))
    if sides := tuple(
        Command(side, side, recording(learning(position, side, "found", number)))
        for side in unaware
    ):
        yield Command("show", "Show the secret door to", commands=sides)


def for_any_wall(position: AnyPosition, number: int) -> Iterator[Command]:
    wall = position.terrain.walls[number]
    fields = (
        Field("name", "Name", wall.name),
        Field("blocks", "Blocks", wall.blocks, get_args(Blocks)),
        Field("stops", "Stops a shot", wall.armour is None),
        Field("armour", "Armour, if it does not", wall.armour or 0),
    )

    def submit(referee: Referee[Any], values: dict[str, Any]) -> None:
        armour = None if values["stops"] else values["armour"]
        name, blocks = values["name"].strip(), values["blocks"]
        check_changed(wall, replace(wall, name=name, blocks=blocks, armour=armour))
        change_wall(referee, number, name=name, blocks=blocks, armour=armour)

    yield form("change wall", f"Change the {wall.label}", fields, submit)
    yield Command("remove wall", f"Remove the {wall.label}", partial(remove_wall, number=number))


def for_other_pieces(position: AnyPosition, spot: Spot) -> Iterator[Command]:
    """For the lamp, the zone of ground and the platform at a spot."""
    near = (lamp for lamp in position.lamps if math.dist(lamp.at, spot.at) <= 2 * spot.grip)
    if lamp := next(near, None):
        size = Field("radius", "Radius in yards", f"{lamp.radius:g}")
        yield from _editing("lamp", LampEdited, lamp, size, (0.1, MAX_RADIUS))
    if zone := next((z for z in reversed(position.ground) if _holds(z.points, spot.at)), None):
        tn = Field("tn", "Terrain TN", zone.tn, limits=(1, 10))
        yield from _editing("ground", GroundEdited, zone, tn, tn.limits)
    relief = position.terrain.relief
    if (number := relief.platform_at(spot.at)) is not None:
        platform = relief.platforms[number]
        height = Field("height", "Height in yards", f"{platform.height:g}")
        yield from _editing("platform", PlatformEdited, platform, height, (-HIGHEST, HIGHEST))


def _editing(
    noun: str,
    edited: Callable[[Any, Any], Fact[Any]],
    piece: Any,
    amount: Field,
    limits: tuple[float, float],
) -> Iterator[Command]:
    """The commands that change and remove a piece, which has a name and one number."""

    def submit(referee: Referee[Any], values: dict[str, Any]) -> None:
        value = values[amount.key]
        if isinstance(value, str):
            value = _number(value, amount.label, *limits)
        new = replace(piece, name=values["name"].strip(), **{amount.key: value})
        check_changed(piece, new)
        referee.record(edited(piece, new))

    label, fields = f"the {piece.name or noun}", (amount, Field("name", "Name", piece.name))
    yield form(f"change {noun}", f"Change {label}", fields, submit)
    yield Command(f"remove {noun}", f"Remove {label}", recording(edited(piece, None)))


def _number(typed: str, label: str, least: float, most: float) -> float:
    try:
        value = float(typed.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise Refused(f"{label} must be a number from {least:g} to {most:,g}.")
    return value


def check_changed(old: object, new: object) -> None:
    if old == new:
        raise Refused("Nothing has been changed.")
