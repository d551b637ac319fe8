"""Taking the survivors of a game into another scenario."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Sheet
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import pick

ROLE = "stance", "facing", "hidden", "arrives", "captive", "unaware", "patrol", "engaged"
"""The keys of a sheet that belong to its part in one scenario, and not to the character."""


@dataclass(frozen=True)
class Aftermath:
    survivors: tuple[Sheet, ...]
    dead: tuple[str, ...]


def aftermath(
    system: AnySystem, position: AnyPosition, side: str | None = None, days: int = 0
) -> Aftermath:
    """Who has lived, of one side or of all, with their wounds after some days. Raises BadInput."""
    side = side and pick(side, position.sides, "side")
    figures = [f for f in position.figures.values() if side in (None, f.own_side)]
    survivors = []
    for figure in figures:
        if figure.status != "dead":
            sheet = system.rules.carried(position, figure.name, days)
            now = {key: getattr(figure, key) for key in ("at", "kit", "notes", "lamp", "portrait")}
            survivors.append(in_role(replace(sheet, side=figure.own_side, **now), None))
    return Aftermath(tuple(survivors), tuple(f.name for f in figures if f.status == "dead"))


def in_role(sheet: Sheet, other: Sheet | None) -> Sheet:
    """A character in the part and the place of another figure, or else in no part at all."""
    keys: Sequence[str] = [field.name for field in fields(sheet) if field.name in ROLE]
    if other:
        keys = [*keys, "name", "side", "at"]
    role: dict[str, Any] = {key: getattr(other or type(sheet), key) for key in keys}
    return replace(sheet, **role)
