"""A figure as it is written down, and as the editor shows it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from tabletop.board.scenario import Sheet
from tabletop.systems.fantasy_trip.tables import NONE, Number, Positive, Tables
from tabletop.systems.protocol.display import SheetField, SheetGroup
from tabletop.text import match, pick

ALSO_CALLED = {
    **dict.fromkeys(("unarmed", "fists", "bare hands"), NONE),
    "sabre": "saber",
    "short sword": "shortsword",
    "greatsword": "great sword",
    **dict.fromkeys(("chainmail", "chain mail"), "chain"),
    "plate mail": "plate",
    **{f"{name} armour": name for name in ("cloth", "leather", "chain", "half-plate", "plate")},
    "small shield": "small",
    "large shield": "large",
}


@dataclass(frozen=True, kw_only=True)
class TripSheet(Sheet):
    """A figure as it is written down. Whatever is left out comes from the tables."""

    also_spelt: ClassVar[dict[str, str]] = {"strength": "st", "dexterity": "dx"}

    st: Positive | None = None
    dx: Positive | None = None
    ma: Number | None = None
    weapon: str | None = None
    armour: str | None = None
    shield: str | None = None
    second_weapon: str | None = None
    spare: str | None = None
    two_weapons: bool = False
    """Whether it has the Two Weapons talent."""


def row(typed: str | None, table: Iterable[str], what: str) -> str:
    """A table's name for something, or "none". Raises BadInput."""
    names = [*table, NONE]
    alias = ALSO_CALLED.get(match(typed or "", ALSO_CALLED) or "", "")
    return match(typed or NONE, names) or match(alias, names) or pick(typed or "", names, what)


def sheet_layout(tables: Tables) -> list[SheetGroup]:
    usual, weapons = tables.figure, (*tables.weapons, NONE)
    light = tuple(n for n, w in tables.weapons.items() if w.kind == "melee" and w.hands == 1)
    first = (
        SheetField("st", "ST", default=str(usual.st), hint="Strength: the hits that it can take."),
        SheetField("dx", "DX", default=str(usual.dx), hint="Dexterity, before armour and shield."),
        SheetField("ma", "MA", default=str(usual.ma), hint="Hexes in a turn, before armour."),
        SheetField("two_weapons", "Two Weapons", hint="The talent for using both hands at once."),
        SheetField("weapon", "Weapon", weapons, usual.weapon),
        SheetField("armour", "Armour", tuple(tables.armour), NONE),
        SheetField("shield", "Shield", tuple(tables.shields), NONE),
        SheetField("second_weapon", "Off hand", light, NONE, hint="A weapon in place of a shield."),
        SheetField("spare", "Spare", weapons, usual.spare, hint="A weapon that it can draw."),
    )
    return [SheetGroup("", first)]
