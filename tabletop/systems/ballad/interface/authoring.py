"""The facet that the scenario editor uses: the layout of a sheet, renaming and checks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabletop.board.scenario import AnyScenario
from tabletop.errors import BadInput
from tabletop.systems.ballad.interface import scenario_checks
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.sheet import BalladSheet, CustomGun, OldWound, stats
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.ballad.rules.tables import Tables
from tabletop.systems.protocol.authoring import MISSION, Authoring
from tabletop.systems.protocol.display import SheetField, SheetGroup, SheetList
from tabletop.text import capital, counted, match

NUMBERS = {
    "adr": ("ADR", "Turn order and Actions. Left empty, it comes from AGI and WIT."),
    "mob": ("MOB", "Yards moved in a phase. Left empty, it comes from STR, AGI and END."),
    "proficiency": ("Proficiency", "Dice to shoot with."),
    "tou": ("TOU", "Toughness comes off every wound."),
    "grit": ("Grit", "Pain that is ignored."),
    "strength": ("STR", "Strength. Half of it adds to a melee blow."),
    "agi": ("AGI", "Agility. It gives ADR with WIT, and MOB with STR and END."),
    "end": ("END", "Endurance: dice against bleeding."),
    "health": ("HLT", "Health: rounds of bleeding that it can fail."),
    "wil": ("WIL", "Willpower: dice in a taunt."),
    "wit": ("WIT", "Wit. It gives ADR with AGI."),
    "intelligence": ("INT", "Intelligence. No rule here uses it."),
    "per": ("PER", "Perception: what stealing its initiative costs."),
    "school": ("School", "With ADR, the combat pool."),
}
UNAWARE = "It stands or patrols, and sees only its front half, until it notices something."
GUN = {
    "tn": "TN",
    "damage": "Damage",
    "ap": "AP",
    "band": "Band, yd",
    "rounds": "Rounds",
    "load": "Load",
    "hands": "Hands",
    "ease_of_aim": "Ease of Aim",
    "automatic": "Automatic",
}


def sheet_layout(scenario: AnyScenario, sheet: BalladSheet) -> list[SheetGroup]:
    tables: Tables = scenario.rules

    def numbers(*keys: str) -> tuple[SheetField, ...]:
        return tuple(
            SheetField(k, NUMBERS[k][0], default=_default(k, sheet, tables), hint=NUMBERS[k][1])
            for k in keys
        )

    guns, blades = (*tables.weapons, "none"), tuple(tables.melee_weapons)
    enemies = tuple(
        other.name
        for other in scenario.figures
        if other.side not in scenario.allegiances.team(sheet.side)
    )
    loaded = stats(sheet, tables).gun
    first = (
        *numbers("adr", "mob", "proficiency"),
        SheetField("ammo", "Loaded", default=str(loaded.rounds if loaded else 0)),
        SheetField("weapon", "Gun", guns, tables.figure.weapon, "base", stands_alone=True),
        replace(_armour("all", tables), label="Armour", default="none", stands_alone=True),
    )
    sidearm = (
        SheetField("sidearm", "Gun", guns, "none", "base", stands_alone=True),
        SheetField("sidearm_ammo", "Loaded", default="full"),
    )
    melee = (
        SheetField("melee_weapon", "Weapon", blades, tables.figure.melee_weapon),
        SheetField("second_weapon", "Off hand", blades, "none"),
        *numbers("school"),
        SheetField("shield", "Shield"),
        SheetField("perks", "Perks", default="none"),
        SheetField("engaged", "Engaged", enemies, "nobody", hint="Who it starts in melee with."),
    )
    attributes = numbers("strength", "agi", "end", "health", "wil", "wit", "intelligence", "per")
    wounds = tuple(
        SheetField("wounds", label, choices, part=part, entry=number)
        for number in range(len(sheet.wounds))
        for part, label, choices in (("location", "Where", (*tables.body,)), ("level", "Level", ()))
    )
    guard = (
        SheetField("unaware", "Unaware", hint=UNAWARE),
        SheetField("patrol", "Patrol", hint="Draw it with the Patrol tool. Empty this for none."),
    )
    # Later entries cover earlier ones, so the groups come before their locations.
    parts = ("torso", "arms", "legs", *reversed(tables.body))
    return [
        SheetGroup("", first),
        SheetGroup("Attributes, TOU and Grit", (*attributes, *numbers("tou", "grit"))),
        SheetGroup("Melee", melee),
        SheetGroup(MISSION, guard),
        SheetGroup("Sidearm", sidearm),
        SheetGroup("Changes to the gun", _gun(sheet, tables)),
        SheetGroup("Wounds", wounds, SheetList("wounds", "wound", OldWound("left arm", 1))),
        SheetGroup("Armour by part", tuple(_armour(part, tables) for part in parts)),
    ]


def _default(key: str, sheet: BalladSheet, tables: Tables) -> str:
    try:
        return str(getattr(stats(replace(sheet, **{key: None}), tables), key, ""))  # type: ignore[arg-type]
    except BadInput:
        return ""


def _gun(sheet: BalladSheet, tables: Tables) -> tuple[SheetField, ...]:
    typed = sheet.weapon.base if isinstance(sheet.weapon, CustomGun) else sheet.weapon
    base = match(typed or tables.figure.weapon, tables.weapons) or ""

    def usual(key: str) -> str:
        value = getattr(tables.weapons.get(base), key, None)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "" if value is None else f"{value:g}"

    return (
        SheetField("weapon", "Called", default=base, part="name"),
        *(SheetField("weapon", label, default=usual(k), part=k) for k, label in GUN.items()),
    )


def _armour(part: str, tables: Tables) -> SheetField:
    return SheetField(
        "armour",
        capital(part),
        ("none", *tables.armour),
        "as the rest",
        part,
        is_open=True,
        hint="A kind of armour, or a number of points.",
    )


class BalladAuthoring(Authoring[Firefight, BalladOrder]):
    def sheet_layout(self, scenario: AnyScenario, sheet: BalladSheet) -> list[SheetGroup]:
        return sheet_layout(scenario, sheet)

    def renamed(self, scenario: AnyScenario, old: str, new: str | None) -> AnyScenario:
        def names(some: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(filter(None, (new if name == old else name for name in some)))

        return replace(
            scenario,
            figures=tuple(replace(s, engaged=names(s.engaged)) for s in scenario.figures),
            orders=tuple(replace(order, swap=names(order.swap)) for order in scenario.orders),
        )

    def condition(self, sheet: BalladSheet) -> str:
        wounds = "; ".join(f"{wound.location}, level {wound.level}" for wound in sheet.wounds)
        ammo = "" if sheet.ammo is None else f"; {counted(sheet.ammo, 'round')} in the gun"
        return (wounds or "unhurt") + ammo

    def warnings(self, position: Firefight) -> Iterable[str]:
        return scenario_checks.warnings(position)

    def impossible(
        self, position: Firefight, orders: Sequence[BalladOrder]
    ) -> Iterable[tuple[BalladOrder, str]]:
        return scenario_checks.impossible(position, orders)
