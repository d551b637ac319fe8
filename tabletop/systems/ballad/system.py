"""Ballad, as the rest of the program meets it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.scenario import Scenario
from tabletop.board.seats import Doctrine
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Rule
from tabletop.errors import BadInput, Refused
from tabletop.geometry.plane import Point
from tabletop.systems.ballad import legality, panel, preview, queries, rehearsal, rulings
from tabletop.systems.ballad.cards import card
from tabletop.systems.ballad.doctrine import doctrine
from tabletop.systems.ballad.facts import Engaged, RulesChanged
from tabletop.systems.ballad.limits import actions, why_no_action
from tabletop.systems.ballad.phase import STAGES, buy_initiative, is_opening, rank, whats_next
from tabletop.systems.ballad.sheet import BalladSheet, Stats, stats
from tabletop.systems.ballad.state import BalladOrder, Fighter, Firefight, Umpire
from tabletop.systems.ballad.tables import Tables
from tabletop.systems.ballad.wording import words
from tabletop.systems.marks import Mark
from tabletop.systems.protocol import System
from tabletop.systems.views import Card, Control, Gesture, Line, Menu, Offer, Preview, Turn
from tabletop.text import counted, pick


def _stats(sheet: BalladSheet, tables: Tables) -> Stats:
    try:
        return stats(sheet, tables)
    except BadInput as fault:
        raise BadInput(f"figure {sheet.name}: {fault}") from None


class Ballad(System[Firefight, BalladOrder]):
    name = "ballad"
    title = "Ballad"
    sheet = BalladSheet
    order = BalladOrder
    rulebook = Tables

    def opening(self, scenario: Scenario[BalladSheet, BalladOrder, Tables]) -> Firefight:
        fighters = (Fighter.enlisted(s, _stats(s, scenario.rules)) for s in scenario.figures)
        position = Firefight.opening(scenario, fighters)
        for sheet in scenario.figures:
            for typed in sheet.engaged:
                try:
                    foes = [enemy.name for enemy in position.enemies(position[sheet.name])]
                    position = Engaged(sheet.name, pick(typed, foes, "enemy")).apply(position)
                except BadInput as fault:
                    raise BadInput(f"figure {sheet.name}: engaged: {fault}") from None
        return position

    def turn(self, position: Firefight) -> Turn:
        stage, who, step = whats_next(position)
        note = ""
        if declaring := who is not None and step is None:
            fighter = position[who or ""]
            left = counted(actions(position, fighter)[0], "Action")
            note = why_no_action(position, fighter) or f"move and act ({left} left)"
        return Turn(position.round, position.phase_of_round, STAGES, stage, who, declaring, note)

    def step(self, position: Firefight) -> Rule[Firefight] | None:
        return whats_next(position)[2]

    def declare(self, referee: Umpire, order: BalladOrder) -> None:
        legality.declare(referee, order)

    def prepare(self, referee: Umpire, orders: Sequence[BalladOrder]) -> None:
        for order in orders:
            if 0 < order.initiative <= referee.state.rules.initiative.most:
                buy_initiative(referee, order.figure, order.initiative)

    def preliminaries(self, position: Firefight) -> list[Offer]:
        return panel.preliminaries(position)

    def rulings(self, position: Firefight, name: str | None, at: Point) -> list[Offer]:
        return rulings.rulings(position, name, at)

    def relocate(self, referee: Umpire, name: str, at: Point) -> None:
        rulings.relocate(referee, name, at)

    def doctrine(self, position: Firefight, name: str, style: Doctrine) -> BalladOrder:
        return doctrine(position, name, style)

    def again(self, position: Firefight, name: str) -> BalladOrder | None:
        return panel.again(position, name)

    def warnings(self, position: Firefight) -> Iterable[str]:
        return rehearsal.warnings(position)

    def impossible(
        self, position: Firefight, orders: Sequence[BalladOrder]
    ) -> Iterable[tuple[BalladOrder, str]]:
        return rehearsal.impossible(position, orders)

    def change_rules(self, referee: Umpire, rules: Tables, changes: tuple[str, ...]) -> None:
        position = referee.state
        if not (position.between_phases or is_opening(position)):
            raise Refused("Rules change before the first order of a phase. Finish it, or undo.")
        numbers = {
            name: _stats(replace(f.sheet, ammo=None), rules) for name, f in position.figures.items()
        }
        referee.record(RulesChanged(rules, numbers, changes))
        if not position.between_phases:
            rank(referee)

    def controls(self, position: Firefight, order: BalladOrder) -> list[list[Control | Menu]]:
        return panel.controls(position, order)

    def amend(self, position: Firefight, order: BalladOrder, gesture: Gesture) -> BalladOrder:
        return panel.amend(position, order, gesture)

    def preview(self, position: Firefight, order: BalladOrder, pointed_at: str | None) -> Preview:
        return preview.preview(position, order, pointed_at)

    def card(self, position: Firefight, name: str) -> Card:
        return card(position, name)

    def words(self, fact: Fact[Any], before: Firefight) -> Line | None:
        return words(fact, before)

    def marks(self, position: Firefight) -> Iterable[Mark]:
        return preview.declared_marks(position)

    def sight(self, position: Firefight, shooter: str, target: str) -> dict[str, Any]:
        return queries.sight(position, shooter, target)

    def path(
        self, position: Firefight, orders: Sequence[BalladOrder], mover: str, shooter: str
    ) -> dict[str, Any]:
        return queries.path(position, orders, mover, shooter)

    def odds(
        self, position: Firefight, orders: Sequence[BalladOrder], attacker: str, target: str
    ) -> dict[str, Any]:
        return queries.attack(position, orders, attacker, target)
