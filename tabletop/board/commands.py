"""What the players may do to the board between steps, under any rule system."""

from collections.abc import Iterable
from dataclasses import replace

from tabletop.board.facts import Ended, WallChanged
from tabletop.board.placing import fits
from tabletop.board.position import AnyPosition, Ending
from tabletop.engine.referee import Referee
from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall


def in_the_way(terrain: Terrain, wall: Wall, bases: Iterable[tuple[str, Point]]) -> list[str]:
    """The names of those whose bases a wall would cut through."""
    alone = terrain.with_walls([wall])
    return [name for name, at in bases if not fits(alone, at)]


def change_wall(referee: Referee[AnyPosition], number: int, **changes: object) -> None:
    position = referee.state
    wall = replace(position.terrain.walls[number], **changes)  # type: ignore[arg-type]
    if names := in_the_way(position.terrain, wall, position.bases().items()):
        raise Refused(f"{names[0]} is standing in the way.")
    referee.record(WallChanged(number, wall))


def call_a_draw(referee: Referee[AnyPosition]) -> None:
    if referee.state.ending:
        raise Refused("The fight is already over.")
    referee.record(Ended(Ending(None, "The players call it a draw.")))
