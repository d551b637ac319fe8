"""Empire of the Petal Throne, as the rest of the program meets it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.scenario import AnyScenario
from tabletop.board.seats import Doctrine
from tabletop.engine.facts import Fact
from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.facts import shared_words
from tabletop.systems.common.orders import repeated
from tabletop.systems.common.queries import PointsQueries
from tabletop.systems.common.rulings import SheetRulings
from tabletop.systems.common.turns import turn_from
from tabletop.systems.petal_throne import combat, panel, wording
from tabletop.systems.petal_throne.actions import AIMED
from tabletop.systems.petal_throne.cards import card
from tabletop.systems.petal_throne.doctrine import doctrine
from tabletop.systems.petal_throne.facts import Declared, Joined, Released, RulesChanged
from tabletop.systems.petal_throne.forecast import prospect
from tabletop.systems.petal_throne.orders import rehearsed, why_never
from tabletop.systems.petal_throne.reach import range_of
from tabletop.systems.petal_throne.rounds import REACTION, whats_next
from tabletop.systems.petal_throne.sheet import NONE, PetalSheet, layout
from tabletop.systems.petal_throne.state import STAGES, Encounter, Fighter, PetalOrder, Referee
from tabletop.systems.petal_throne.tables import Tables
from tabletop.systems.protocol.authoring import Authoring
from tabletop.systems.protocol.display import (
    Card,
    Control,
    Field,
    Gesture,
    Line,
    Menu,
    Preview,
    SheetGroup,
    Turn,
)
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.presenter import Presenter
from tabletop.systems.protocol.rules import Next, Rules
from tabletop.systems.protocol.rulings import Command
from tabletop.systems.protocol.system import System
from tabletop.systems.protocol.tactics import Tactics

# The referee


# Showing


# Measuring


def _numbers(level: int, ac: int, hp: int, least_hp: int) -> list[Field]:
    return [
        Field("level", "Level", level, limits=(1, 100)),
        Field("ac", "AC", ac, limits=(1, 9)),
        Field("hp", "HP", hp, limits=(least_hp, 10_000)),
    ]


class PetalRules(Rules[Encounter, PetalOrder]):
    sheet = PetalSheet
    figure = Fighter
    order = PetalOrder
    position = Encounter
    rulebook = Tables

    def next(self, position: Encounter) -> Next:
        return position.remember(whats_next)

    def declare(self, referee: Referee, order: PetalOrder, known: Encounter) -> None:
        trial = rehearsed(known, order)
        if trial.objections:
            raise Refused(*trial.objections)
        referee.record(Declared(trial.declaration))

    def takes_written_orders(self, position: Encounter, name: str) -> bool:
        return not position[name].is_controlled

    def enlist(self, sheet: PetalSheet, rules: Tables) -> Fighter:
        return Fighter.enlisted(sheet, rules)

    def order_in(self, fact: Fact[Any] | None) -> PetalOrder | None:
        return fact.plan.order if isinstance(fact, Declared) else None


class PetalEditor(OrderEditor[Encounter, PetalOrder]):
    def controls(self, position: Encounter, order: PetalOrder) -> list[list[Control | Menu]]:
        return panel.controls(position, order)

    def amend(self, position: Encounter, order: PetalOrder, gesture: Gesture) -> PetalOrder:
        return panel.amend(position, order, gesture)

    def preview(self, position: Encounter, order: PetalOrder, pointed_at: str | None) -> Preview:
        return panel.preview(position, order, pointed_at)

    def again(self, position: Encounter, name: str) -> PetalOrder | None:
        last = position[name].last_order
        if last is None or last.action not in AIMED:
            return None
        return repeated(last, position.phase)


class PetalPresenter(Presenter[Encounter]):
    def rumours(self, fact: Fact[Any]) -> Iterable[Line]:
        return wording.rumours(fact)

    def turn(self, position: Encounter) -> Turn:
        coming, note = position.remember(whats_next), ""
        if coming.declarer:
            note = f"move {position.allowance(position[coming.declarer]):.4g} yd and act"
            note += " in the free round" if position.is_free_round else ""
        return turn_from(
            coming,
            (REACTION, *STAGES),
            position.phase,
            note=note,
            queue=position.order,
            for_the_rest="The rest hold",
            units=("Round",),
        )

    def card(self, position: Encounter, name: str) -> Card:
        return card(position, name)

    def words(self, fact: Fact[Any], before: Encounter) -> Line | None:
        return wording.words(fact, before) or shared_words(fact, before)

    def marks(self, position: Encounter) -> Iterable[Mark]:
        return list(panel.declared_marks(position))


class PetalRulings(SheetRulings[Encounter]):
    enlisted = Joined
    rules_set = RulesChanged

    def commands(self, position: Encounter, name: str | None, at: Point) -> Sequence[Command]:
        commands = list(super().commands(position, name, at))
        if name is not None and position[name].enchantment:

            def release(referee: Referee) -> None:
                referee.record(Released(name, "referee"))
                combat.lift_spells(referee)

            commands.append(Command("release", f"End the spell on {name}", release))
        return commands

    def adjustable(self, position: Encounter, name: str) -> list[Field]:
        fighter = position[name]
        shots = Field("shots_fired", "Shots fired", fighter.shots_fired, limits=(0, 1000))
        numbers = _numbers(fighter.level, fighter.ac, fighter.hp, least_hp=0)
        return [*numbers, shots] if position.kit(fighter).missile else numbers

    def recruiting(self, position: Encounter) -> list[Field]:
        rules, usual = position.rules, position.rules.figure
        return [
            *_numbers(usual.level, usual.ac, usual.level * usual.hp_per_level, least_hp=1),
            Field("load", "Load", usual.load, tuple(rules.loads)),
            Field("weapon", "Weapon", usual.weapon, tuple(rules.weapons)),
            Field("missile", "Missile", NONE, (NONE, *rules.missiles)),
            Field("spells", "Spells", "", ("", *rules.spells), is_open=True),
        ]

    def join(self, referee: Referee, values: dict[str, Any], at: Point) -> None:
        spells = tuple(filter(None, map(str.strip, values["spells"].split(","))))
        super().join(referee, values | {"spells": spells}, at)

    def adjust(self, referee: Referee, values: dict[str, Any], name: str) -> None:
        condition = values["condition"].replace("asleep", "up")
        if condition == "up" and not values["hp"]:
            raise Refused(f"Nobody stands with 0 HP. Give {name} some, or make it dead.")
        super().adjust(referee, values | {"condition": condition}, name)
        combat.lift_spells(referee)


class PetalQueries(PointsQueries[Encounter, PetalOrder]):
    def range_band(self, position: Encounter, shooter: str, target: str) -> int:
        return range_of(position, position[shooter], position[target])

    def prospect(
        self, position: Encounter, orders: Sequence[PetalOrder], attacker: str, target: str
    ) -> Prospect:
        order = self.written(position, orders, attacker)
        action = order.action if order.action in AIMED else "attack"
        path = () if position[attacker].has_moved and position.progress != "between" else order.path
        trial = rehearsed(position, replace(order, action=action, target=target, path=path))
        if trial.objections or trial.falls_short:
            raise Refused(*(trial.objections or [f"Even after closing in: {trial.falls_short}"]))
        return prospect(trial.after, trial.declaration.order)


class PetalAuthoring(Authoring[Encounter, PetalOrder]):
    def sheet_layout(self, scenario: AnyScenario, sheet: PetalSheet) -> list[SheetGroup]:
        return layout(sheet, scenario.rules)

    def impossible(
        self, position: Encounter, orders: Sequence[PetalOrder]
    ) -> Iterable[tuple[PetalOrder, str]]:
        return [(order, why) for order in orders for why in why_never(position, order)]


class PetalTactics(Tactics):
    def doctrine(self, position: Encounter, name: str, style: Doctrine) -> PetalOrder:
        return doctrine(position, name, style)


RULES, EDITOR = PetalRules(), PetalEditor()
SYSTEM = System(
    "petal-throne",
    "Empire of the Petal Throne",
    RULES,
    EDITOR,
    PetalPresenter(),
    PetalTactics(RULES, EDITOR),
    PetalRulings(RULES),
    PetalQueries(RULES),
    PetalAuthoring(),
)
