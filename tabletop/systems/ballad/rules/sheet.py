"""A figure as it is written down, and the numbers that come of it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, ClassVar

from annotated_types import Ge, Le, MaxLen

from tabletop.board.scenario import MAX_WAYPOINTS, Sheet
from tabletop.errors import BadInput
from tabletop.geometry.plane import Spot
from tabletop.secrecy import (
    Own,
    Who,
)
from tabletop.systems.ballad.rules.melee.state import Perk
from tabletop.systems.ballad.rules.melee.tables import Face
from tabletop.systems.ballad.rules.tables import (
    Armour,
    Band,
    Gun,
    Hands,
    Number,
    Positive,
    Rounds,
    Tables,
)
from tabletop.text import loose, pick


@dataclass(frozen=True)
class CustomGun:
    """A gun from the table, with some of its numbers changed."""

    base: str = "pistol"
    name: str | None = None
    tn: Face | None = None
    damage: Number | None = None
    ap: Number | None = None
    band: Band | None = None
    rounds: Rounds | None = None
    load: Positive | None = None
    hands: Hands | None = None
    ease_of_aim: bool | None = None
    automatic: bool | None = None


@dataclass(frozen=True)
class OldWound:
    """A wound with which a figure starts."""

    location: str
    level: Annotated[int, Ge(1), Le(5)]


@dataclass(frozen=True, kw_only=True)
class BalladSheet(Sheet):
    """A figure as it is written in a scenario. Whatever is left out comes from the tables."""

    also_spelt: ClassVar[dict[str, str]] = {
        "str": "strength",
        "hlt": "health",
        "int": "intelligence",
    }

    adr: Positive | None = None
    mob: Number | None = None
    tou: Number | None = None
    grit: Number | None = None
    end: Number | None = None
    health: Positive | None = None
    per: Number | None = None
    strength: Number | None = None
    agi: Number | None = None
    wit: Number | None = None
    intelligence: Number | None = None
    proficiency: Number | None = None
    weapon: str | CustomGun | None = None
    ammo: int | None = None
    sidearm: str | CustomGun | None = None
    sidearm_ammo: int | None = None
    wounds: Annotated[tuple[OldWound, ...], MaxLen(1000)] = ()
    wil: Number | None = None
    school: Number | None = None
    melee_weapon: str | None = None
    second_weapon: str | None = None
    shield: bool = False
    perks: Own[tuple[Perk, ...]] = ()
    engaged: tuple[Who, ...] = ()
    unaware: bool = False
    patrol: Own[Annotated[tuple[Spot, ...], MaxLen(MAX_WAYPOINTS)]] = ()
    """The points that it walks through while unaware, before it returns to `at`."""
    armour: Number | str | dict[str, Number | str] | None = None


@dataclass(frozen=True)
class Stats:
    adr: int
    mob: int
    tou: int
    grit: int
    end: int
    health: int
    per: int
    proficiency: int
    strength: int
    wil: int
    school: int
    melee_weapon: str
    second_weapon: str | None
    gun: Gun | None
    gun_name: str
    armour: Mapping[str, Armour]
    """The armour on each hit location that has any."""
    sidearm: Gun | None = None
    sidearm_name: str = "none"


def stats(sheet: BalladSheet, tables: Tables) -> Stats:
    """The numbers that come of a sheet.

    Raises BadInput if the sheet names something that the tables lack.
    """
    numbers = {key: value for key, value in asdict(tables.figure).items() if "weapon" not in key}
    if sheet.agi is not None and sheet.wit is not None:
        numbers["adr"] = max(1, (sheet.agi + sheet.wit) // 2)
    if sheet.agi is not None and sheet.strength is not None:
        end = tables.figure.end if sheet.end is None else sheet.end
        numbers["mob"] = (sheet.strength + sheet.agi + end) // 2
    numbers |= {key: value for key in numbers if (value := getattr(sheet, key)) is not None}
    if numbers["mob"] > 100:
        raise BadInput(f"its attributes make MOB {numbers['mob']}, and the limit is MOB 100.")
    gun, name = _gun(sheet.weapon or tables.figure.weapon, tables)
    sidearm, sidearm_name = _gun(sheet.sidearm or "none", tables)
    for key, ammo, arm in ("ammo", sheet.ammo, gun), ("sidearm_ammo", sheet.sidearm_ammo, sidearm):
        if ammo is not None and not 0 <= ammo <= (rounds := arm.rounds if arm else 0):
            raise BadInput(f"{key} is {ammo}, but it must be from 0 to {rounds}.")
    first = pick(
        sheet.melee_weapon or tables.figure.melee_weapon, tables.melee_weapons, "melee weapon"
    )
    second = sheet.second_weapon and pick(sheet.second_weapon, tables.melee_weapons, "melee weapon")
    if sheet.shield and second:
        raise BadInput("it has one hand for a shield or a second weapon. Remove one.")
    return Stats(
        **numbers,
        melee_weapon=first,
        second_weapon=second,
        gun=gun,
        gun_name=name,
        sidearm=sidearm,
        sidearm_name=sidearm_name,
        armour=_armour(sheet, tables),
    )


def _gun(weapon: str | CustomGun, tables: Tables) -> tuple[Gun | None, str]:
    if isinstance(weapon, str):
        name = pick(weapon, [*tables.weapons, "none"], "weapon")
        return tables.weapons.get(name), name
    changes = {key: value for key, value in asdict(weapon).items() if value is not None}
    base = pick(changes.pop("base"), tables.weapons, "weapon")
    name = changes.pop("name", base)
    return replace(tables.weapons[base], **changes), name


def _armour(sheet: BalladSheet, tables: Tables) -> dict[str, Armour]:
    """The armour on each hit location.

    Later entries cover earlier ones, and a group such as "torso" stands for its locations.
    """
    groups = {"all": list(tables.body)} | {location: [location] for location in tables.body}
    groups["arms"], groups["legs"] = (
        [location for location, part in tables.body.items() if part == limb]
        for limb in ("arm", "leg")
    )
    groups["torso"] = ["groin", "belly", "chest", "vitals"]
    worn: dict[str, Armour] = {}
    entries = sheet.armour if isinstance(sheet.armour, dict) else {"all": sheet.armour or 0}
    for where, kind in entries.items():
        if isinstance(kind, str) and loose(kind) != "none":
            value = tables.armour[pick(kind, tables.armour, "armour")]
        else:
            points = kind if isinstance(kind, int) else 0
            value = Armour(points, points, points)
        worn |= dict.fromkeys(groups[pick(where, groups, "part of the body")], value)
    return {location: value for location, value in worn.items() if value != Armour(0, 0, 0)}
