"""Ballad, as the rest of the program meets it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.scenario import AnyScenario, Scenario
from tabletop.board.seats import Doctrine
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Rule
from tabletop.errors import BadInput, Refused
from tabletop.geometry.plane import Point
from tabletop.systems.ballad import knowledge, legality, panel, preview, queries, rehearsal, rulings
from tabletop.systems.ballad.cards import card
from tabletop.systems.ballad.doctrine import doctrine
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
from tabletop.systems.ballad.sheet import BalladSheet, Stats, stats
from tabletop.systems.ballad.sheet_layout import sheet_layout
from tabletop.systems.ballad.state import BalladOrder, Fighter, Firefight, Umpire
from tabletop.systems.ballad.tables import Tables
from tabletop.systems.ballad.tactics.advice import BalladTactics
from tabletop.systems.ballad.wording import words
from tabletop.systems.protocol.display import (
    Card,
    Control,
    Gesture,
    Line,
    Menu,
    Offer,
    Pick,
    Press,
    Preview,
    SheetGroup,
    Slider,
    Turn,
)
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.system import System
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
    position = Firefight
    figure = Fighter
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
        declaring = who is not None and step is None
        turn = Turn(position.round, position.phase_of_round, STAGES, stage, who, declaring)
        if now := position.melee:
            has_it = who and position[who].duel.initiative and not position[who].duel.paused
            return replace(
                turn,
                note=f"act {'with' if has_it else 'without'} initiative (exchange {now.exchange})",
                queue=bout_display.ladder(position),
                close_up=tuple(position[name].at for name in now.fighters),
                for_the_rest="The rest as suggested",
            )
        if not declaring or who is None:
            return turn
        left = counted(actions(position, position[who])[0], "Action")
        return replace(
            turn, note=why_no_action(position, position[who]) or f"move and act ({left} left)"
        )

    def step(self, position: Firefight) -> Rule[Firefight] | None:
        return whats_next(position)[2]

    def declare(self, referee: Umpire, order: BalladOrder) -> None:
        if referee.state.melee:
            manoeuvres.declare(referee, order.figure, order.manoeuvres or Manoeuvres())
        else:
            legality.declare(referee, order)

    def suggestion(
        self, position: Firefight, name: str, written: BalladOrder | None, style: Doctrine | None
    ) -> BalladOrder:
        if position.melee:
            return BalladOrder(figure=name, manoeuvres=suggestion(position, position[name]))
        return super().suggestion(position, name, written, style)

    def prepare(self, referee: Umpire, orders: Sequence[BalladOrder]) -> None:
        for order in orders:
            if referee.state.foes(referee.state[order.figure]):
                fight_on(referee, order)
            elif 0 < order.initiative <= referee.state.rules.initiative.most:
                buy_initiative(referee, order.figure, order.initiative)

    def sees(self, position: Firefight, viewer: Fighter, target: Fighter) -> bool:
        return knowledge.sees(position, viewer, target)

    def seen_with(self, position: Firefight, name: str) -> list[str]:
        return knowledge.seen_with(position, name)

    def as_known(self, position: Firefight, names: Collection[str]) -> Firefight:
        return knowledge.as_known(position, names)

    def at_rest(self, figure: Fighter) -> Fighter:
        return replace(figure, declared=None, acted=0, aim=None, hostage=None, engaged=())

    def hearsay(self, fact: Fact[Any] | None, before: Firefight, known: Firefight) -> Line | None:
        return knowledge.hearsay(fact, before, known)

    def declare_knowing(self, referee: Umpire, order: BalladOrder, known: Firefight) -> None:
        if referee.state.melee:
            self.declare(referee, order)
        else:
            legality.declare(referee, order, known)

    @property
    def tactics(self) -> BalladTactics:
        return BalladTactics(self)

    def preliminaries(self, position: Firefight) -> list[Offer]:
        return panel.preliminaries(position)

    def rulings(self, position: Firefight, name: str | None, at: Point) -> list[Offer]:
        return rulings.rulings(position, name, at)

    def relocate(self, referee: Umpire, name: str, at: Point) -> None:
        rulings.relocate(referee, name, at)

    def doctrine(self, position: Firefight, name: str, style: Doctrine) -> BalladOrder:
        return doctrine(position, name, style)

    def again(self, position: Firefight, name: str) -> BalladOrder | None:
        return None if position.melee else panel.again(position, name)

    def order_in(self, fact: Fact[Any] | None) -> BalladOrder | None:
        order = fact.plan.order if isinstance(fact, Declared) else None
        return order if order and order.action != "fight" else None

    def renamed(self, scenario: AnyScenario, old: str, new: str | None) -> AnyScenario:
        def names(some: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(filter(None, (new if name == old else name for name in some)))

        return replace(
            scenario,
            figures=tuple(replace(s, engaged=names(s.engaged)) for s in scenario.figures),
            orders=tuple(replace(order, swap=names(order.swap)) for order in scenario.orders),
        )

    def sheet_layout(self, scenario: AnyScenario, sheet: BalladSheet) -> list[SheetGroup]:
        return sheet_layout(scenario, sheet)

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
        if not position.between_phases:
            reopen(referee)
        referee.record(RulesChanged(rules, numbers, changes))
        if not position.between_phases:
            rank(referee)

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

    def card(self, position: Firefight, name: str) -> Card:
        return card(position, name)

    def words(self, fact: Fact[Any], before: Firefight) -> Line | None:
        return bout_wording.words(fact, before) or words(fact, before)

    def marks(self, position: Firefight) -> Iterable[Mark]:
        return [*preview.declared_marks(position), *bout_display.marks(position)]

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
