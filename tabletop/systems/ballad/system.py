"""Ballad, as the rest of the program meets it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.scenario import AnyScenario, Scenario
from tabletop.engine.facts import Fact
from tabletop.errors import BadInput, Refused
from tabletop.geometry.plane import Point
from tabletop.systems.ballad import legality, panel, preview, queries, rehearsal, rulings
from tabletop.systems.ballad.cards import card
from tabletop.systems.ballad.facts import Declared, Engaged, RulesChanged
from tabletop.systems.ballad.limits import actions, why_no_action
from tabletop.systems.ballad.melee import display as bout_display
from tabletop.systems.ballad.melee import manoeuvres
from tabletop.systems.ballad.melee import panel as bout_panel
from tabletop.systems.ballad.melee import wording as bout_wording
from tabletop.systems.ballad.melee.doctrine import suggestion
from tabletop.systems.ballad.melee.model import Manoeuvres
from tabletop.systems.ballad.phase import (
    STAGES,
    buy_initiative,
    fight_on,
    is_opening,
    rank,
    reopen,
    whats_next,
)
from tabletop.systems.ballad.sheet import BalladSheet, stats
from tabletop.systems.ballad.sheet_layout import sheet_layout
from tabletop.systems.ballad.state import BalladOrder, Fighter, Firefight, Umpire
from tabletop.systems.ballad.tables import Tables
from tabletop.systems.ballad.tactics.advice import BalladTactics
from tabletop.systems.ballad.wording import words
from tabletop.systems.ballad.wording.rumours import rumours
from tabletop.systems.common.turns import turn_from
from tabletop.systems.protocol.authoring import Authoring
from tabletop.systems.protocol.display import (
    Card,
    Control,
    Gesture,
    Line,
    Menu,
    Pick,
    Press,
    Preview,
    SheetGroup,
    Slider,
    Turn,
)
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.presenter import Presenter
from tabletop.systems.protocol.queries import Queries
from tabletop.systems.protocol.rules import Next, Rules
from tabletop.systems.protocol.rulings import Command, Rulings
from tabletop.systems.protocol.system import System
from tabletop.text import counted, pick


class BalladRules(Rules[Firefight, BalladOrder]):
    sheet = BalladSheet
    figure = Fighter
    order = BalladOrder
    position = Firefight
    rulebook = Tables

    def enlist(self, sheet: BalladSheet, rules: Tables) -> Fighter:
        return Fighter.enlisted(sheet, stats(sheet, rules))

    def next(self, position: Firefight) -> Next:
        return whats_next(position)

    def declare(self, referee: Umpire, order: BalladOrder, known: Firefight) -> None:
        if referee.state.melee:
            manoeuvres.declare(referee, order.figure, order.manoeuvres or Manoeuvres())
        else:
            legality.declare(referee, order, known)

    def takes_written_orders(self, position: Firefight, name: str) -> bool:
        return not position.melee

    def opening(self, scenario: Scenario[BalladSheet, BalladOrder, Tables]) -> Firefight:
        position = super().opening(scenario)
        for sheet in scenario.figures:
            for typed in sheet.engaged:
                try:
                    foes = [enemy.name for enemy in position.enemies(position[sheet.name])]
                    position = Engaged(sheet.name, pick(typed, foes, "enemy")).apply(position)
                except BadInput as fault:
                    raise BadInput(f"figure {sheet.name}: engaged: {fault}") from None
        return position

    def prepare(self, referee: Umpire, orders: Sequence[BalladOrder]) -> None:
        for order in orders:
            if referee.state.foes(referee.state[order.figure]):
                fight_on(referee, order)
            elif 0 < order.initiative <= referee.state.rules.initiative.most:
                buy_initiative(referee, order.figure, order.initiative)

    def order_in(self, fact: Fact[Any] | None) -> BalladOrder | None:
        order = fact.plan.order if isinstance(fact, Declared) else None
        return order if order and order.action != "fight" else None


class BalladEditor(OrderEditor[Firefight, BalladOrder]):
    def first_draft(self, position: Firefight, name: str) -> BalladOrder | None:
        if not position.melee:
            return None
        return BalladOrder(figure=name, manoeuvres=suggestion(position, position[name]))

    def controls(
        self, position: Firefight, order: BalladOrder
    ) -> Sequence[Sequence[Control | Menu | Slider]]:
        if position.melee:
            wanted = order.manoeuvres or Manoeuvres()
            return bout_panel.controls(position, position[order.figure], wanted)
        return panel.controls(position, order)

    def amend(self, position: Firefight, order: BalladOrder, gesture: Gesture) -> BalladOrder:
        if not position.melee:
            return panel.amend(position, order, gesture)
        fighter, wanted = position[order.figure], order.manoeuvres or Manoeuvres()
        if isinstance(gesture, Press):
            wanted = bout_panel.pressed(position, fighter, wanted, gesture.key)
        elif isinstance(gesture, Pick):
            wanted = bout_panel.picked(position, fighter, wanted, gesture.name)
        return replace(order, manoeuvres=wanted)

    def preview(self, position: Firefight, order: BalladOrder, pointed_at: str | None) -> Preview:
        if position.melee:
            wanted = order.manoeuvres or Manoeuvres()
            return bout_display.preview(position, position[order.figure], wanted)
        return preview.preview(position, order, pointed_at)

    def again(self, position: Firefight, name: str) -> BalladOrder | None:
        return None if position.melee else panel.again(position, name)

    def preliminaries(self, position: Firefight, sides: Sequence[str]) -> list[Command]:
        return panel.preliminaries(position, sides)


class BalladPresenter(Presenter[Firefight]):
    def rumours(self, fact: Fact[Any]) -> Iterable[Line]:
        return rumours(fact)

    def turn(self, position: Firefight) -> Turn:
        coming = whats_next(position)
        turn, who = turn_from(coming, STAGES, position.round, position.phase_of_round), coming.who
        if now := position.melee:
            has_it = who and position[who].duel.initiative and not position[who].duel.paused
            return replace(
                turn,
                note=f"act {'with' if has_it else 'without'} initiative (exchange {now.exchange})",
                queue=bout_display.ladder(position),
                close_up=tuple(position[name].at for name in now.fighters),
                for_the_rest="The rest as suggested",
            )
        if (who := coming.declarer) is None:
            return turn
        left = counted(actions(position, position[who])[0], "Action")
        return replace(
            turn, note=why_no_action(position, position[who]) or f"move and act ({left} left)"
        )

    def card(self, position: Firefight, name: str) -> Card:
        return card(position, name)

    def words(self, fact: Fact[Any], before: Firefight) -> Line | None:
        return bout_wording.words(fact, before) or words(fact, before)

    def marks(self, position: Firefight) -> Iterable[Mark]:
        return [*preview.declared_marks(position), *bout_display.marks(position)]


class BalladRulings(Rulings[Firefight]):
    def commands(self, position: Firefight, name: str | None, at: Point) -> list[Command]:
        return rulings.rulings(position, name, at)

    def relocate(self, referee: Umpire, name: str, at: Point) -> None:
        rulings.relocate(referee, name, at)

    def change_rules(self, referee: Umpire, rules: Tables, changes: tuple[str, ...]) -> None:
        position = referee.state
        if not (position.between_phases or is_opening(position)):
            raise Refused("Rules change before the first order of a phase. Finish it, or undo.")
        numbers = {
            name: RULES.figure_of(replace(f.sheet, ammo=None), rules).stats
            for name, f in position.figures.items()
        }
        if not position.between_phases:
            reopen(referee)
        referee.record(RulesChanged(rules, numbers, changes))
        if not position.between_phases:
            rank(referee)


class BalladQueries(Queries[Firefight, BalladOrder]):
    def about_phase(self, told: Sequence[tuple[Fact[Any] | None, Firefight]]) -> dict[str, Any]:
        return {"exchanges": found} if (found := bout_wording.exchanges(told)) else {}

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

    def warnings(self, position: Firefight) -> Iterable[str]:
        return rehearsal.warnings(position)

    def impossible(
        self, position: Firefight, orders: Sequence[BalladOrder]
    ) -> Iterable[tuple[BalladOrder, str]]:
        return rehearsal.impossible(position, orders)


RULES, EDITOR = BalladRules(), BalladEditor()
SYSTEM = System(
    "ballad",
    "Ballad",
    RULES,
    EDITOR,
    BalladPresenter(),
    BalladTactics(RULES, EDITOR),
    BalladRulings(),
    BalladQueries(),
    BalladAuthoring(),
)
