"""Ballad, as the rest of the program meets it."""

from collections.abc import Iterable, Sequence
from typing import Any

from tabletop.board.scenario import Scenario
from tabletop.board.seats import Doctrine
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Rule
from tabletop.errors import BadInput, Refused
from tabletop.systems.ballad import orders, panel, preview, queries, rehearsal
from tabletop.systems.ballad.cards import card
from tabletop.systems.ballad.doctrine import doctrine
from tabletop.systems.ballad.facts import RulesChanged
from tabletop.systems.ballad.limits import actions, why_no_action
from tabletop.systems.ballad.phase import STAGES, rank, whats_next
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
        return Firefight.opening(scenario, (enlist(s, scenario.rules) for s in scenario.figures))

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

    def doctrine(self, position: Firefight, name: str, style: Doctrine) -> BalladOrder:
        return doctrine(position, name)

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
        if not position.between_phases and any(f.declared for f in position.figures.values()):
            raise Refused("Rules change before the first order of a phase. Finish it, or undo.")
        numbers = {name: enlist(f.sheet, rules).stats for name, f in position.figures.items()}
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
