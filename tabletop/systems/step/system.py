"""STEP as the rest of the program knows it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tabletop.board.scenario import AnyScenario
from tabletop.board.seats import Doctrine
from tabletop.engine.facts import Fact
from tabletop.errors import Refused
from tabletop.geometry.plane import Point, exceeds
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.facts import shared_words
from tabletop.systems.common.queries import PointsQueries
from tabletop.systems.common.rulings import SheetRulings
from tabletop.systems.common.turns import turn_from
from tabletop.systems.protocol.authoring import Authoring
from tabletop.systems.protocol.display import Card, Field, Gesture, Line, Preview, SheetGroup, Turn
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.presenter import Presenter
from tabletop.systems.protocol.rules import Next, Rules
from tabletop.systems.protocol.rulings import Command
from tabletop.systems.protocol.system import System
from tabletop.systems.protocol.tactics import Tactics
from tabletop.systems.step import (
    cards,
    forecast,
    gestures,
    judge,
    legality,
    panel,
    repeating,
)
from tabletop.systems.step.count import STAGES, whats_next
from tabletop.systems.step.doctrine import doctrine
from tabletop.systems.step.facts import Declared, Died, Joined, RulesChanged
from tabletop.systems.step.kit import weapon_names
from tabletop.systems.step.preview import preview
from tabletop.systems.step.sheet import NOUNS, StepOrder, StepSheet
from tabletop.systems.step.sheet_layout import sheet_layout
from tabletop.systems.step.state import Encounter, Hero, Referee, enlist
from tabletop.systems.step.tables import Tables
from tabletop.systems.step.wording import rumours, words

# The judge


# Showing


# Measuring


class StepRules(Rules[Encounter, StepOrder]):
    sheet = StepSheet
    figure = Hero
    order = StepOrder
    position = Encounter
    rulebook = Tables

    def next(self, position: Encounter) -> Next:
        return whats_next(position)

    def declare(self, referee: Referee, order: StepOrder, known: Encounter) -> None:
        legality.declare(referee, order, known)

    def enlist(self, sheet: StepSheet, rules: Tables) -> Hero:
        return enlist(sheet, rules)

    def order_in(self, fact: Fact[Any] | None) -> StepOrder | None:
        return fact.order if isinstance(fact, Declared) else None


class StepEditor(OrderEditor[Encounter, StepOrder]):
    def first_draft(self, position: Encounter, name: str) -> StepOrder | None:
        return repeating.carrying_on(position, name)

    def controls(self, position: Encounter, order: StepOrder) -> list[list[panel.Item]]:
        return panel.controls(position, order)

    def amend(self, position: Encounter, order: StepOrder, gesture: Gesture) -> StepOrder:
        return gestures.amend(position, order, gesture)

    def preview(self, position: Encounter, order: StepOrder, pointed_at: str | None) -> Preview:
        return preview(position, order, pointed_at)

    def again(self, position: Encounter, name: str) -> StepOrder | None:
        return repeating.again(position, name)


class StepPresenter(Presenter[Encounter]):
    def rumours(self, fact: Fact[Any]) -> Iterable[Line]:
        return rumours(fact)

    def turn(self, position: Encounter) -> Turn:
        coming = whats_next(position)
        is_held = coming.who and position.held_by(position[coming.who])
        return turn_from(
            coming,
            STAGES,
            position.phase,
            note="only resist" if is_held else "move and act",
            queue=position.order,
            for_the_rest="The rest carry on",
            units=("Count",),
        )

    def card(self, position: Encounter, name: str) -> Card:
        return cards.card(position, name)

    def words(self, fact: Fact[Any], before: Encounter) -> Line | None:
        return words(fact, before) or shared_words(fact, before)

    def marks(self, position: Encounter) -> Iterable[Mark]:
        return list(cards.marks(position))


class StepRulings(SheetRulings[Encounter]):
    enlisted = Joined
    rules_set = RulesChanged

    def commands(self, position: Encounter, name: str | None, at: Point) -> Sequence[Command]:
        own = judge.rulings(position, name) if name else []
        return [*super().commands(position, name, at), *own]

    def adjustable(self, position: Encounter, name: str) -> Sequence[Field]:
        return judge.adjustable(position, name)

    def recruiting(self, position: Encounter) -> Sequence[Field]:
        return judge.recruiting(position, weapon_names(position.rules))

    def adjust(self, referee: Referee, values: dict[str, Any], name: str) -> None:
        was_dead = referee.state[name].status == "dead"
        super().adjust(referee, judge.consistent(referee.state, name, values), name)
        if referee.state[name].status == "dead" and not was_dead:
            referee.record(Died(name))


class StepQueries(PointsQueries[Encounter, StepOrder]):
    def range_band(self, position: Encounter, shooter: str, target: str) -> int:
        """The range to a target: 0 is short, 1 medium, 2 long and 3 beyond."""
        steps = position.steps(position[shooter], position[target])
        return sum(exceeds(steps, limit) for limit in position.rules.ranges.values())

    def prospect(
        self, position: Encounter, orders: Sequence[StepOrder], attacker: str, target: str
    ) -> Prospect:
        def order_of(name: str) -> StepOrder:
            return position[name].plan or legality.tidied(
                position, self.written(position, orders, name)
            )

        moved = forecast.after_moves(position, [order_of(h.name) for h in position.fighting()])
        found = forecast.prospect(moved, forecast.aimed_at(moved, order_of(attacker), target))
        if not isinstance(found, Prospect):
            raise Refused(found[1])
        return found


class StepAuthoring(Authoring[Encounter, StepOrder]):
    def sheet_layout(self, scenario: AnyScenario, sheet: StepSheet) -> Sequence[SheetGroup]:
        return sheet_layout(scenario.rules, sheet)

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


class StepTactics(Tactics):
    def doctrine(self, position: Encounter, name: str, style: Doctrine) -> StepOrder:
        return doctrine(position, name, style)


RULES, EDITOR = StepRules(), StepEditor()
SYSTEM = System(
    "step",
    "Interphaze STEP",
    RULES,
    EDITOR,
    StepPresenter(),
    StepTactics(RULES, EDITOR),
    StepRulings(RULES),
    StepQueries(RULES),
    StepAuthoring(),
)
