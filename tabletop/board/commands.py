"""What the players may do to the board between steps, under any rule system."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

from tabletop.board.facts import Ended, Veiled, WallAdded, WallChanged
from tabletop.board.placing import fits
from tabletop.board.position import AnyPosition, Ending
from tabletop.engine.referee import Referee
from tabletop.errors import Refused
from tabletop.geometry.openings import CUTS, fitted_parts
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tabletop.text import pick

DoorDeed = Literal["open", "shut", "lock", "unlock", "reveal"]
DOOR_CHANGES: dict[str, dict[str, Any]] = {
    "open": {"open": True, "locked": False},
    "shut": {"open": False},
    "lock": {"open": False, "locked": True},
    "unlock": {"locked": False},
}


def in_the_way(terrain: Terrain, wall: Wall, bases: Iterable[tuple[str, Point]]) -> list[str]:
    """The names of those whose bases a wall would cut through."""
    alone = Terrain(terrain.size, [wall], terrain.measures, terrain.hexes)
    return [name for name, at in bases if not fits(alone, at)]


def change_wall(referee: Referee[AnyPosition], number: int, **changes: object) -> None:
    position = referee.state
    wall = replace(position.terrain.walls[number], **changes)  # type: ignore[arg-type]
    if names := in_the_way(position.terrain, wall, position.bases().items()):
        raise Refused(f"{names[0]} is standing in the way.")
    referee.record(WallChanged(number, wall))


def add_wall(referee: Referee[AnyPosition], wall: Wall) -> int:
    """Puts up a wall, and returns its number. Raises Refused if it cuts through a base.

    A door or a window that lies along a wall makes its own gap.
    """
    position = referee.state
    if names := in_the_way(position.terrain, wall, position.bases().items()):
        raise Refused(f"{names[0]} is standing in the way.")
    cut, remains = [], []
    if wall.kind in CUTS:
        walls = enumerate(position.terrain.walls)
        old = {n: each for n, each in walls if each.kind == "wall" and not each.is_gone}
        *parts, fitted = fitted_parts([*old.values(), wall])
        wall = fitted[0] if fitted else wall
        for (number, each), left in zip(old.items(), parts, strict=True):
            if left != [each]:
                cut.append(number)
                remains += left
    referee.record(WallAdded(wall, tuple(cut), tuple(remains)))
    return len(position.terrain.walls)


def remove_wall(referee: Referee[AnyPosition], number: int) -> None:
    referee.record(WallChanged(number, referee.state.terrain.walls[number].removed()))


def door_name(walls: Sequence[Wall], typed: str) -> str:
    """A door's name as the map spells it. Raises BadInput, which suggests the nearest."""
    return pick(typed, dict.fromkeys(w.name for w in walls if w.kind == "door" and w.name), "door")


def work_door(referee: Referee[AnyPosition], name: str, deed: DoorDeed) -> None:
    """Opens, shuts, locks, unlocks or reveals every door of a name, for an event.

    It never refuses. A door in which a figure stands stays open.
    """
    for number, door in enumerate(referee.state.terrain.walls):
        position = referee.state
        if door.kind != "door" or door.name != name:
            continue
        if deed == "reveal":
            if number in position.secret_doors:
                referee.record(Veiled(number, None, by_event=True))
            continue
        new = replace(door, **DOOR_CHANGES[deed])
        is_shutting = door.open and not new.open
        is_jammed = is_shutting and in_the_way(position.terrain, new, position.bases().items())
        if new != door and not is_jammed:
            referee.record(WallChanged(number, new, by_event=True))


def declare_winner(referee: Referee[AnyPosition], side: str) -> None:
    if referee.state.ending:
        raise Refused("The fight is already over.")
    referee.record(Ended(Ending(side, "The referee ends the game.")))


def call_a_draw(referee: Referee[AnyPosition]) -> None:
    if referee.state.ending:
        raise Refused("The fight is already over.")
    referee.record(Ended(Ending(None, "The players call it a draw.")))
