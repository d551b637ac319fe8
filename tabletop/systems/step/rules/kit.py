"""Weapons and armour, from what a sheet says and the tables. These raise BadInput."""

import re
from dataclasses import dataclass
from typing import Literal

from tabletop.errors import BadInput
from tabletop.systems.step.rules.sheet import Arm, StepSheet
from tabletop.systems.step.rules.tables import Armour, Covers, Tables, Weight
from tabletop.text import loose, pick

NOTATION = re.compile(
    r"(?:ac)? ?\+? ?([0-9]{1,3}) ?(?:\( ?([0-9]{1,3}) ?\))? ?(?:to )?([a-z &/,]*)"
)
COVERS: dict[frozenset[str], Covers] = {
    frozenset(): "defense",
    frozenset({"defense"}): "defense",
    frozenset({"resistance"}): "resistance",
    frozenset({"defense", "resistance"}): "both",
    frozenset({"both"}): "both",
}


@dataclass(frozen=True)
class Weapon:
    name: str
    kind: Literal["melee", "ranged", "firearm", "siege"]
    type: Weight
    damage: int
    reach: float
    """Its reach in steps, or its range if it is not for melee."""
    high_quality: bool = False

    @property
    def is_melee(self) -> bool:
        return self.kind == "melee"

    @property
    def may_explode(self) -> bool:
        return self.kind == "firearm" and not self.high_quality

    def __str__(self) -> str:
        """Its name in a sentence. The plain weapons are named for their type alone."""
        return f"{self.name} weapon" if self.name in (self.type, "siege") else self.name


def weapon_names(tables: Tables) -> list[str]:
    return [*tables.melee_weapons, *tables.ranged_weapons, "firearm", "siege"]


def weapon_of(written: str | Arm, tables: Tables) -> Weapon | None:
    arm = Arm(written) if isinstance(written, str) else written
    base = pick(arm.base, [*weapon_names(tables), "none"], "weapon")
    if base == "none":
        return None
    usual = _usual(base, tables)
    kind = "ranged" if usual.is_melee and arm.range else usual.kind
    steps = tables.ranges[arm.range] if isinstance(arm.range, str) else arm.range
    if arm.reach and kind != "melee":
        raise BadInput(f"the {usual} has a range, and only a melee weapon has a reach. Remove one.")
    if steps and (kind, usual.type) == ("ranged", "light") and steps > tables.ranges["medium"]:
        raise BadInput(
            f"a light ranged weapon reaches {tables.ranges['medium']:g} steps at most. "
            "Give it a short or a medium range."
        )
    damage = usual.damage if arm.damage is None else arm.damage
    reach = steps or arm.reach or usual.reach
    return Weapon(arm.name or base, kind, usual.type, damage, reach, bool(arm.high_quality))


def _usual(base: str, tables: Tables) -> Weapon:
    if blade := tables.melee_weapons.get(base):
        return Weapon(base, "melee", blade.type, tables.damage[blade.type], blade.reach)
    if bow := tables.ranged_weapons.get(base):
        return Weapon(base, "ranged", bow.type, tables.damage[bow.type], tables.ranges[bow.range])
    if base == "firearm":
        return Weapon(base, "firearm", "medium", tables.firearm.damage, tables.firearm.range)
    return Weapon(base, "siege", "heavy", tables.siege.damage, tables.siege.range)


def written_weapons(sheet: StepSheet, tables: Tables) -> tuple[str | Arm, ...]:
    """A sheet's weapons as they are written. The first starts in hand."""
    return sheet.weapon or tables.figure.weapon, *sheet.spare_weapons


def armour_of(written: str | None, tables: Tables) -> Armour | None:
    """The armour meant by a name from the table, or by notation such as `AC +15(2) Defense`."""
    if not written or loose(written) == "none":
        return None
    known = any(loose(name) == loose(written) for name in tables.armour)
    if known or not re.search("[0-9]", written):
        return tables.armour[pick(written, tables.armour, "armour")]
    if not re.search("[-‐–—] ?[0-9]", written) and (found := NOTATION.fullmatch(loose(written))):
        words = frozenset(re.findall("[a-z]+", found[3].replace("defence", "defense"))) - {"and"}
        if words in COVERS:
            return Armour(int(found[1]), int(found[2] or 0), COVERS[words])
    raise BadInput(
        f"the armour “{written[:60]}” cannot be read. Write it like AC +15(2) Defense, "
        "ending in Defense, Resistance or both."
    )
