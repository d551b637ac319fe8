"""The sheet as the scenario editor shows it, and the faults in a scenario."""

from collections.abc import Iterable, Iterator, Sequence

from tabletop.board.scenario import AnyScenario
from tabletop.engine.dice import total
from tabletop.systems.fantasy_trip.rules import arms, legality
from tabletop.systems.fantasy_trip.rules.orders import TripOrder
from tabletop.systems.fantasy_trip.rules.sheet import TripSheet
from tabletop.systems.fantasy_trip.rules.state import Arena
from tabletop.systems.fantasy_trip.rules.tables import NONE, Tables
from tabletop.systems.protocol.authoring import Authoring
from tabletop.systems.protocol.display import SheetField, SheetGroup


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
    wounds = SheetField("wounds", "Wounds", default="0", hint="ST that it has lost.")
    return [SheetGroup("", first), SheetGroup("How it starts", (wounds,))]


class TripAuthoring(Authoring[Arena, TripOrder]):
    def sheet_layout(self, scenario: AnyScenario, sheet: TripSheet) -> Sequence[SheetGroup]:
        return sheet_layout(scenario.rules)

    def condition(self, sheet: TripSheet) -> str:
        return f"{sheet.wounds} ST lost" if sheet.wounds else "unhurt"

    def warnings(self, position: Arena) -> Iterator[str]:
        sure = position.rules.rolls.usual.hit
        for fighter in position.figures.values():
            if (dx := total(arms.adjusted_dx(position, fighter))) < sure:
                yield f"{fighter.name}’s adjusted DX is {dx}, and hits only on {sure} or less."
            has_more = fighter.shield != NONE or fighter.second_weapon != NONE
            if has_more and not arms.has_off_hand(position, fighter):
                yield f"{fighter.name}’s off hand does nothing while holding the {fighter.weapon}."

    def impossible(
        self, position: Arena, orders: Sequence[TripOrder]
    ) -> Iterable[tuple[TripOrder, str]]:
        return legality.impossible(position, orders)
