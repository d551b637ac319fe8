"""The sheet as the scenario editor shows it, and the faults in a scenario."""

from collections.abc import Iterable, Sequence

from tabletop.board.scenario import AnyScenario
from tabletop.systems.petal_throne.rules.legality import why_never
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.sheet import NONE, PetalSheet, usual_hp
from tabletop.systems.petal_throne.rules.state import Encounter
from tabletop.systems.petal_throne.rules.tables import Tables
from tabletop.systems.protocol.authoring import Authoring
from tabletop.systems.protocol.display import SheetField, SheetGroup
from tabletop.text import counted, match


def layout(sheet: PetalSheet, tables: Tables) -> list[SheetGroup]:
    usual, thrown = tables.figure, match(sheet.weapon or "", tables.missiles)
    weapons = tuple(dict.fromkeys([*tables.weapons, *filter(None, [thrown])]))
    fields = (
        SheetField("level", "Level", default=str(usual.level), hint="Helps it hit and cast."),
        SheetField("ac", "AC", default=str(usual.ac), hint="Armour class, from 1 (best) to 9."),
        SheetField("hp", "HP", default=str(usual_hp(sheet, tables)), hint="Hit points."),
        SheetField("load", "Load", tuple(tables.loads), usual.load, hint="How far it moves."),
        SheetField("weapon", "Weapon", weapons, usual.weapon),
        SheetField("missile", "Missile", tuple(tables.missiles), thrown or NONE),
        SheetField("spells", "Spells", tuple(tables.spells), NONE),
    )
    start = (
        SheetField("wounds", "Wounds", default="0", hint="Hit points that it has lost."),
        SheetField("shots_fired", "Shots fired", default="0"),
    )
    return [SheetGroup("", fields), SheetGroup("How it starts", start)]


class PetalAuthoring(Authoring[Encounter, PetalOrder]):
    def sheet_layout(self, scenario: AnyScenario, sheet: PetalSheet) -> list[SheetGroup]:
        return layout(sheet, scenario.rules)

    def condition(self, sheet: PetalSheet) -> str:
        return f"{counted(sheet.wounds, 'hit point')} lost" if sheet.wounds else "unhurt"

    def impossible(
        self, position: Encounter, orders: Sequence[PetalOrder]
    ) -> Iterable[tuple[PetalOrder, str]]:
        return [(order, why) for order in orders for why in why_never(position, order)]
