"""What any figure needs to join a game that has begun."""

from collections.abc import Sequence
from typing import Any

from tabletop.board.placing import set_down
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import MAX_FIGURES
from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.systems.protocol.display import Field
from tabletop.text import match


def naming_fields(position: AnyPosition) -> tuple[Field, Field]:
    side = Field("side", "Side", next(iter(position.sides), ""), position.sides, is_open=True)
    return Field("name", "Name", ""), side


def newcomer(
    position: AnyPosition, values: dict[str, Any], at: Point, taken: Sequence[Point] = ()
) -> dict[str, Any]:
    """A form's values as a sheet's, with a free spot. `taken` are spots promised to others."""
    name, side = values["name"].strip(), values["side"].strip()
    if not name or not side or max(len(name), len(side)) > 200:
        raise Refused("A figure needs a name and a side, each of at most 200 letters.")
    if match(name, position.figures):
        raise Refused(f"There is already a figure called {name}.")
    if len(position.figures) >= MAX_FIGURES:
        raise Refused(f"The limit is {MAX_FIGURES} figures.")
    spot = set_down(position.terrain, name, at, [*position.bases().values(), *taken])
    return values | {"name": name, "side": match(side, position.sides) or side, "at": spot}
