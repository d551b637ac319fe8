"""A figure as it is written down, and what that means in the tables."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from annotated_types import Ge, Le, MaxLen

from tabletop.board.scenario import Sheet
from tabletop.errors import BadInput
from tabletop.systems.petal_throne.rules.tables import ArmourClass, HitPoints, Level, Tables
from tabletop.text import pick

NONE = "none"


@dataclass(frozen=True, kw_only=True)
class PetalSheet(Sheet):
    also_spelt: ClassVar[dict[str, str]] = {"armour class": "ac", "hit points": "hp"}

    level: Level | None = None
    ac: ArmourClass | None = None
    hp: HitPoints | None = None
    wounds: Annotated[int, Ge(0)] = 0
    """The hit points that it has already lost."""
    shots_fired: Annotated[int, Ge(0), Le(1000)] = 0
    load: str | None = None
    weapon: str | None = None
    missile: str | None = None
    spells: Annotated[tuple[str, ...], MaxLen(100)] = ()


@dataclass(frozen=True)
class Kit:
    """A figure's load, weapons and spells, named as the tables spell them."""

    load: str
    weapon: str
    missile: str | None
    spells: tuple[str, ...]


def kit(sheet: PetalSheet, tables: Tables) -> Kit:
    """The kit that a sheet describes. Raises BadInput if the tables lack any of it."""
    usual = tables.figure
    weapon = pick(sheet.weapon or usual.weapon, [*tables.weapons, *tables.missiles], "weapon")
    missile = pick(sheet.missile or NONE, [*tables.missiles, NONE], "missile weapon")
    if weapon not in tables.weapons:
        if missile not in (NONE, weapon):
            raise BadInput(f"it has two missile weapons, {weapon} and {missile}. Keep one.")
        missile, weapon = weapon, pick(usual.sidearm, tables.weapons, "weapon")
    return Kit(
        pick(sheet.load or usual.load, tables.loads, "load"),
        weapon,
        None if missile == NONE else missile,
        tuple(dict.fromkeys(pick(spell, tables.spells, "spell") for spell in sheet.spells)),
    )


def usual_hp(sheet: PetalSheet, tables: Tables) -> int:
    return (sheet.level or tables.figure.level) * tables.figure.hp_per_level
