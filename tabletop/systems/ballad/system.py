"""Ballad, as the rest of the program meets it."""

from collections.abc import Iterable, Sequence
from typing import Any

from tabletop.board.scenario import Scenario
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Rule
from tabletop.errors import BadInput
from tabletop.systems.ballad import orders, panel, preview, queries, rehearsal
from tabletop.systems.ballad.cards import card
from tabletop.systems.ballad.doctrine import doctrine
from tabletop.systems.ballad.limits import actions, why_no_action
from tabletop.systems.ballad.phase import STAGES, whats_next
from tabletop.systems.ballad.sheet import BalladSheet, stats
from tabletop.systems.ballad.state import BalladOrder, Fighter, Firefight, Umpire
from tabletop.systems.ballad.tables import Tables
from tabletop.systems.ballad.wording import words
from tabletop.systems.marks import Mark
from tabletop.systems.protocol import System
from tabletop.systems.views import Card, Control, Gesture, Line, Menu, Preview, Turn
from tabletop.text import counted


def enlist(sheet: BalladSheet, tables: Tables) -> Fighter:
    try:
        numbers = stats(sheet, tables)
    except BadInput as fault:
        raise BadInput(f"figure {sheet.name}: {fault}") from None
    full = numbers.gun.rounds if numbers.gun else 0
    return Fighter(
        name=sheet.name,
        side=sheet.side,
        at=sheet.at,
        stance=sheet.stance,
        facing=sheet.facing,
        sheet=sheet,
        stats=numbers,
        health=numbers.health,
        ammo=full if sheet.ammo is None else sheet.ammo,
    )


class Ballad(System[Firefight, BalladOrder]):
    name = "ballad"
    title = "Ballad"
    sheet = BalladSheet
    order = BalladOrder
    rulebook = Tables

    def opening(self, scenario: Scenario[BalladSheet, BalladOrder, Tables]) -> Firefight:
        figures = {sheet.name: enlist(sheet, scenario.rules) for sheet in scenario.figures}
        return Firefight(terrain=scenario.terrain(), figures=figures, rules=scenario.rules)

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
        orders.declare(referee, order)

    def doctrine(self, position: Firefight, name: str) -> BalladOrder:
        return doctrine(position, name)

    def again(self, position: Firefight, name: str) -> BalladOrder | None:
        return panel.again(position, name)

    def warnings(self, position: Firefight) -> Iterable[str]:
        return rehearsal.warnings(position)

    def impossible(
        self, position: Firefight, orders: Sequence[BalladOrder]
    ) -> Iterable[tuple[BalladOrder, str]]:
        return rehearsal.impossible(position, orders)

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
