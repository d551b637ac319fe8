"""The Fantasy Trip, as the rest of the program sees it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.placing import fits, snapped
from tabletop.board.scenario import AnyScenario
from tabletop.board.seats import Doctrine
from tabletop.engine.dice import total
from tabletop.engine.facts import Fact
from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.facts import shared_words
from tabletop.systems.common.orders import repeated
from tabletop.systems.common.queries import PointsQueries
from tabletop.systems.common.rulings import SheetRulings
from tabletop.systems.common.turns import turn_from
from tabletop.systems.fantasy_trip import (
    arms,
    cards,
    facts,
    footing,
    forecast,
    legality,
    movement,
    panel,
    rulings,
    turns,
    wording,
)
from tabletop.systems.fantasy_trip.arms import fighting_pace
from tabletop.systems.fantasy_trip.doctrine import doctrine
from tabletop.systems.fantasy_trip.orders import TripOrder
from tabletop.systems.fantasy_trip.sheet import TripSheet, sheet_layout
from tabletop.systems.fantasy_trip.state import Arena, Fighter, Referee, check_kit, enlist
from tabletop.systems.fantasy_trip.tables import NONE, Tables
from tabletop.systems.fantasy_trip.turns import STAGES, whats_next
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

# Outside the orders


# Showing


# Measuring


def _may(position: Arena, fighter: Fighter) -> str:
    if position.opponents(fighter):
        return "wrestle or break free"
    if fighter.is_prone:
        return "only stand up"
    if footing.engagers(position, fighter):
        return f"shift {position.rules.movement.shift} and fight"
    whole = arms.allowance(position, fighter)
    if arms.shoots(position, fighter):
        return f"go {whole}, or {position.rules.movement.shooting} and shoot"
    return f"go {whole}, or {fighting_pace(position, fighter)} and fight"


class TripRules(Rules[Arena, TripOrder]):
    sheet = TripSheet
    figure = Fighter
    order = TripOrder
    position = Arena
    rulebook = Tables

    def next(self, position: Arena) -> Next:
        return whats_next(position)

    def declare(self, referee: Referee, order: TripOrder, known: Arena) -> None:
        """Checks an order and makes its move.

        An unseen enemy cuts the move short, and is no reason to refuse it.
        """
        order = legality.meant(known, order)
        if reasons := list(legality.objections(known, order)):
            raise Refused(*reasons)
        turns.carry_out(referee, order, known)

    def enlist(self, sheet: TripSheet, rules: Tables) -> Fighter:
        return enlist(sheet, rules)

    def opening(self, scenario: AnyScenario) -> Arena:
        position = super().opening(scenario)
        figures = {
            name: replace(f, facing=footing.first_facing(position, f)) if f.facing is None else f
            for name, f in position.figures.items()
        }
        return replace(position, figures=figures)

    def order_in(self, fact: Fact[Any] | None) -> TripOrder | None:
        return fact.order if isinstance(fact, facts.Ordered) else None


class TripEditor(OrderEditor[Arena, TripOrder]):
    def controls(self, position: Arena, order: TripOrder) -> Sequence[Sequence[Control | Menu]]:
        return panel.controls(position, order)

    def amend(self, position: Arena, order: TripOrder, gesture: Gesture) -> TripOrder:
        return panel.amend(position, order, gesture)

    def preview(self, position: Arena, order: TripOrder, pointed_at: str | None) -> Preview:
        return panel.preview(position, order, pointed_at)

    def again(self, position: Arena, name: str) -> TripOrder | None:
        last = position[name].last_order
        return last and repeated(last, position.phase)

    def preliminaries(self, position: Arena, sides: Sequence[str]) -> Sequence[Command]:
        waiting = turns.to_move(position)
        ours = [name for name in waiting if position[name].side == position[waiting[0]].side]
        if len(ours) < 2 or position[ours[0]].side not in sides:
            return ()
        fact = facts.Waited(ours[0], ours[-1])
        return [Command("wait", f"Let {ours[1]} move first", lambda referee: referee.record(fact))]


class TripPresenter(Presenter[Arena]):
    def turn(self, position: Arena) -> Turn:
        coming = whats_next(position)
        turn = turn_from(
            coming, STAGES, position.phase, for_the_rest="The rest wait", units=("Turn",)
        )
        if coming.declarer is None:
            return turn
        return replace(turn, note=_may(position, position[coming.declarer]), queue=position.movers)

    def card(self, position: Arena, name: str) -> Card:
        return cards.card(position, name)

    def words(self, fact: Fact[Any], before: Arena) -> Line | None:
        return wording.words(fact, before) or shared_words(fact, before)

    def marks(self, position: Arena) -> Iterable[Mark]:
        return cards.marks(position)


class TripRulings(SheetRulings[Arena]):
    enlisted = facts.Joined
    rules_set = facts.TablesSet

    def commands(self, position: Arena, name: str | None, at: Point) -> Sequence[Command]:
        own = [rulings.turning(position, name)] if name else []
        return [*super().commands(position, name, at), *own]

    def adjustable(self, position: Arena, name: str) -> Sequence[Field]:
        return rulings.adjustable(position, name)

    def recruiting(self, position: Arena) -> Sequence[Field]:
        return rulings.recruiting(position)

    def join(self, referee: Referee, values: dict[str, Any], at: Point) -> None:
        super().join(referee, values, at)
        newcomer = list(referee.state.figures.values())[-1]
        rulings.turn(referee, newcomer.name, footing.first_facing(referee.state, newcomer))

    def adjust(self, referee: Referee, values: dict[str, Any], name: str) -> None:
        rulings.check_edit(referee.state, name, values)
        super().adjust(referee, values, name)
        fighter = referee.state[name]
        if fighter.wrestling and not (fighter.is_prone and fighter.is_fighting):
            referee.record(facts.Released(name))

    def relocate(self, referee: Referee, name: str, at: Point) -> None:
        super().relocate(referee, name, at)
        if referee.state[name].wrestling:
            referee.record(facts.Released(name))

    def change_rules(self, referee: Referee, rules: Tables, changes: tuple[str, ...]) -> None:
        """Plays on by other tables.

        With a new size of hex, everyone steps to the nearest centre.
        """
        for fighter in referee.state.figures.values():
            check_kit(fighter, rules)
        super().change_rules(referee, rules, changes)
        for name, fighter in referee.state.figures.items():
            terrain, at = referee.state.terrain, fighter.at
            if snapped(terrain, at) != at or (fighter.takes_room and not fits(terrain, at)):
                self.relocate(referee, name, at)


class TripQueries(PointsQueries[Arena, TripOrder]):
    def path(
        self, position: Arena, orders: Sequence[TripOrder], mover: str, shooter: str
    ) -> dict[str, Any]:
        """The measurements of a move, along the centres of the hexes that would be walked."""
        order = legality.meant(position, self.written(position, orders, mover))
        order = movement.plotted(position, order, order.path)
        return super().path(position, [replace(order, phase=order.phase or 1)], mover, shooter) | {
            "hexes": len(order.path)
        }

    def range_band(self, position: Arena, shooter: str, target: str) -> int:
        away = footing.hexes_between(position, position[shooter], position[target])
        return max(0, away - 1) // position.rules.attacks.missile_band

    def prospect(
        self, position: Arena, orders: Sequence[TripOrder], attacker: str, target: str
    ) -> Prospect:
        written = [self.written(position, orders, name) for name in position.figures]
        return forecast.prospect(position, written, attacker, target)


class TripAuthoring(Authoring[Arena, TripOrder]):
    def sheet_layout(self, scenario: AnyScenario, sheet: TripSheet) -> Sequence[SheetGroup]:
        return sheet_layout(scenario.rules)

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


class TripTactics(Tactics):
    def doctrine(self, position: Arena, name: str, style: Doctrine) -> TripOrder:
        return doctrine(position, name, style)


RULES, EDITOR = TripRules(), TripEditor()
SYSTEM = System(
    "fantasy-trip",
    "The Fantasy Trip",
    RULES,
    EDITOR,
    TripPresenter(),
    TripTactics(RULES, EDITOR),
    TripRulings(RULES),
    TripQueries(RULES),
    TripAuthoring(),
)
