"""The sheet as the scenario editor shows it, and the faults in a scenario."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tabletop.board.editing import fresh_name
from tabletop.board.scenario import AnyScenario
from tabletop.systems.protocol.authoring import Authoring
from tabletop.systems.protocol.display import SheetField, SheetGroup, SheetList
from tabletop.systems.step.rules import legality
from tabletop.systems.step.rules.kit import weapon_names, weapon_of
from tabletop.systems.step.rules.orders import NOUNS, StepOrder
from tabletop.systems.step.rules.sheet import Arm, Item, Power, StepSheet
from tabletop.systems.step.rules.state import Encounter
from tabletop.systems.step.rules.tables import Tables

NUMBERS = {
    "attack": ("Attack", "For melee and touch."),
    "accuracy": ("Accuracy", "For ranged weapons and spells."),
    "defense": ("Defense", "Against weapons."),
    "resistance": ("Resist.", "Resistance, against magic."),
    "hp": ("HP", "Hit points."),
    "ep": ("EP", "Pays for called shots, spells and abilities."),
    "tough": ("Tough", "The save that a parry adds."),
    "quick": ("Quick", "The save that a dodge adds."),
    "mind": ("Mind", "The save against charms and trickery."),
    "move": ("Move", "Steps in a count."),
}
POWERS = {"spells": "spell", "abilities": "ability", "items": "item"}
PARTS = {
    "name": ("Name", ""),
    "effect": ("Effect", "“Other” is left to the judge to describe."),
    "score": ("Score", "Offence is Attack and Accuracy together."),
    "against": ("Against", "Resistance for magic, and Defense for a martial attack."),
    "save": ("Save", "What a target who resists adds to its Resistance."),
    "amount": ("Amount", "Of damage, of healing, or on the score."),
    "range": ("Range", "In steps. 1 is a touch, and 0 is its user alone."),
    "ep": ("EP", "What it costs."),
    "counts": ("Takes", "Counts until it takes effect: a spell’s casting time."),
    "lasts": ("Lasts", "Counts for which it stays. A spell needs concentration for them."),
    "charges": ("Charges", "Each use spends one."),
}
IDLE_PARTS = {
    "damage": {"score", "lasts"},
    "hold": {"score", "amount"},
    "weaken": set(),
    "heal": {"score", "against", "save", "lasts"},
    "boost": {"against", "save"},
    "revive": {"score", "against", "save", "amount", "lasts"},
    "repair": {"score", "against", "save", "amount", "lasts"},
    "other": {"score", "amount"},
}
"""The parts of a power that make no difference to each effect."""


def sheet_layout(tables: Tables, sheet: StepSheet) -> list[SheetGroup]:
    usual = tables.figure
    held, *changes = _weapon(tables, "weapon", sheet.weapon or usual.weapon, None)
    notation = "A kind of armour, or notation such as AC +15(2) Defense."
    first = (
        *(
            SheetField(key, label, default=f"{getattr(usual, key):g}", hint=hint)
            for key, (label, hint) in NUMBERS.items()
        ),
        replace(held, default=usual.weapon),
        SheetField(
            "armour", "Armour", ("none", *tables.armour), "none", is_open=True, hint=notation
        ),
        SheetField("high_quality_armour", "High quality", hint="Such armour never breaks."),
        SheetField("shield", "Shield", hint="Only a shield parries a ranged attack."),
    )
    spares = (
        field
        for number, spare in enumerate(sheet.spare_weapons)
        for field in _weapon(tables, "spare_weapons", spare, number)
    )
    start = (
        SheetField("readied", "Readied", default="yes" if usual.readied else "no"),
        SheetField("hp_lost", "HP lost", default="0"),
        SheetField("hours_dead", "Dead for", default="alive", hint="Hours, if it starts dead."),
    )
    return [
        SheetGroup("", first),
        SheetGroup("Changes to the weapon", tuple(changes)),
        SheetGroup("Spare weapons", tuple(spares), SheetList("spare_weapons", "weapon", "dagger")),
        *(_powers(sheet, key, noun) for key, noun in POWERS.items()),
        SheetGroup("How it starts", start),
    ]


def _weapon(
    tables: Tables, key: str, written: str | Arm, entry: int | None
) -> Iterator[SheetField]:
    base = written if isinstance(written, str) else written.base
    usual, bases = weapon_of(base, tables), (*weapon_names(tables), "none")
    yield SheetField(key, "Weapon", bases, Arm.base, "base", stands_alone=True, entry=entry)
    reach = f"{usual.reach:g}" if usual else ""
    is_melee = usual is None or usual.is_melee
    for field in (
        SheetField(key, "Called", default=base, part="name"),
        SheetField(key, "Damage", default=str(usual.damage if usual else ""), part="damage"),
        SheetField(
            key, "Reach", default=reach * is_melee, part="reach", hint="In steps, for melee."
        ),
        SheetField(
            key,
            "Range",
            tuple(tables.ranges),
            "none" if is_melee else reach,
            "range",
            is_open=True,
            hint="A name, or a number of steps.",
        ),
        SheetField(
            key,
            "High quality",
            default="no",
            part="high_quality",
            hint="A firearm of high quality never explodes.",
        ),
    ):
        yield replace(field, entry=entry)


def _powers(sheet: StepSheet, key: str, noun: str) -> SheetGroup:
    entries: tuple[Power, ...] = getattr(sheet, key)
    kind = Item if key == "items" else Power
    fields = tuple(
        SheetField(key, label, part=part, hint=hint, entry=number)
        for number, power in enumerate(entries)
        for part, (label, hint) in PARTS.items()
        if hasattr(power, part) and part not in IDLE_PARTS[power.effect]
    )
    new = kind(fresh_name(f"New {noun}", [power.name for power in entries]), "damage", 3)
    return SheetGroup(key.title(), fields, SheetList(key, noun, new))


class StepAuthoring(Authoring[Encounter, StepOrder]):
    def sheet_layout(self, scenario: AnyScenario, sheet: StepSheet) -> Sequence[SheetGroup]:
        return sheet_layout(scenario.rules, sheet)

    def condition(self, sheet: StepSheet) -> str:
        return f"{sheet.hp_lost} HP lost" if sheet.hp_lost else "unhurt"

    def warnings(self, position: Encounter) -> Iterator[str]:
        for hero in position.fighting():
            weapon = position.weapon(hero)
            if hero.sheet.shield and weapon and weapon.is_melee and weapon.type == "heavy":
                yield f"{hero.name} has a shield, and a heavy weapon normally takes both hands."
            for power in (each for action in NOUNS for each in hero.sheet.powers(action)):
                if power.lasts and not power.duration:
                    yield f"{hero.name}’s {power.name} works at once, so “lasts” does nothing."
                if power.is_hostile and not power.range:
                    yield f"{hero.name}’s {power.name} has no range, and could never hit an enemy."

    def impossible(
        self, position: Encounter, orders: Sequence[StepOrder]
    ) -> Iterable[tuple[StepOrder, str]]:
        return legality.impossible(position, orders)
