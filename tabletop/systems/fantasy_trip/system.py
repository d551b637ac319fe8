"""The Fantasy Trip, as the rest of the program sees it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.placing import fits, snapped
from tabletop.board.scenario import AnyScenario
from tabletop.board.seats import Doctrine
from tabletop.engine.dice import total
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Rule
from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.base import Skirmish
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
from tabletop.systems.fantasy_trip.doctrine import doctrine
from tabletop.systems.fantasy_trip.orders import TripOrder
from tabletop.systems.fantasy_trip.sheet import TripSheet, sheet_layout
from tabletop.systems.fantasy_trip.state import Arena, Fighter, Umpire, check_kit, enlist
from tabletop.systems.fantasy_trip.tables import NONE, Tables
from tabletop.systems.protocol.display import (
    Card,
    Control,
    Field,
    Gesture,
    Line,
    Menu,
    Offer,
    Preview,
    SheetGroup,
    Turn,
)
from tabletop.systems.protocol.marks import Mark

STAGES = "Initiative", "Movement", "Actions"


class FantasyTrip(Skirmish[Arena, TripOrder]):
    name = "fantasy-trip"
    title = "The Fantasy Trip"
    sheet = TripSheet
    order = TripOrder
    rulebook = Tables
    position = Arena
    figure = Fighter
    enlisted = facts.Joined
    rules_set = facts.TablesSet

    # Playing

    def enlist(self, sheet: TripSheet, rules: Tables) -> Fighter:
        return enlist(sheet, rules)

    def opening(self, scenario: AnyScenario) -> Arena:
        position = super().opening(scenario)
        figures = {
            name: replace(f, facing=footing.first_facing(position, f)) if f.facing is None else f
            for name, f in position.figures.items()
        }
        return replace(position, figures=figures)

    def turn(self, position: Arena) -> Turn:
        number = max(1, position.phase)
        turn = Turn(number, 1, STAGES, None, for_the_rest="The rest wait", title=f"Turn {number}")
        if position.ending or not position.is_playing:
            return turn
        if waiting := turns.to_move(position):
            note, queue = _may(position, position[waiting[0]]), position.movers
            return replace(
                turn, stage="Movement", who=waiting[0], declaring=True, note=note, queue=queue
            )
        return replace(turn, stage="Actions", who=next(iter(turns.to_act(position)), None))

    def step(self, position: Arena) -> Rule[Arena] | None:
        return turns.step(position)

    def declare_knowing(self, referee: Umpire, order: TripOrder, known: Arena) -> None:
        """An unseen enemy cuts the move short, and is no reason to refuse it."""
        order = legality.meant(known, order)
        if reasons := list(legality.objections(known, order)):
            raise Refused(*reasons)
        turns.carry_out(referee, order)

    def doctrine(self, position: Arena, name: str, style: Doctrine) -> TripOrder:
        return doctrine(position, name, style)

    def again(self, position: Arena, name: str) -> TripOrder | None:
        last = position[name].last_order
        return last and replace(last, phase=position.phase, path=(), facing=None)

    def order_in(self, fact: Fact[Any] | None) -> TripOrder | None:
        return fact.order if isinstance(fact, facts.Ordered) else None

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

    # Secrets

    def as_known(self, position: Arena, names: Collection[str]) -> Arena:
        return position.with_only(names)

    def seen_with(self, position: Arena, name: str) -> Iterable[str]:
        return position[name].wrestling

    def hearsay(self, fact: Fact[Any] | None, before: Arena, known: Arena) -> Line | None:
        return wording.hearsay(fact, before, known)

    # Outside the orders

    def preliminaries(self, position: Arena) -> Sequence[Offer]:
        waiting = turns.to_move(position)
        ours = [name for name in waiting if position[name].side == position[waiting[0]].side]
        if len(ours) < 2:
            return ()
        fact = facts.Waited(ours[0], ours[-1])
        return [Offer(f"Let {ours[1]} move first", lambda referee: referee.record(fact))]

    def rulings(self, position: Arena, name: str | None, at: Point) -> Sequence[Offer]:
        own = [rulings.turning(position, name)] if name else []
        return [*super().rulings(position, name, at), *own]

    def adjustable(self, position: Arena, name: str) -> Sequence[Field]:
        return rulings.adjustable(position, name)

    def adjust(self, referee: Umpire, values: dict[str, Any], name: str) -> None:
        rulings.check_edit(referee.state, name, values)
        super().adjust(referee, values, name)
        fighter = referee.state[name]
        if fighter.wrestling and not (fighter.is_prone and fighter.is_fighting):
            referee.record(facts.Released(name))

    def recruiting(self, position: Arena) -> Sequence[Field]:
        return rulings.recruiting(position)

    def join(self, referee: Umpire, values: dict[str, Any], at: Point) -> None:
        super().join(referee, values, at)
        newcomer = list(referee.state.figures.values())[-1]
        rulings.turn(referee, newcomer.name, footing.first_facing(referee.state, newcomer))

    def relocate(self, referee: Umpire, name: str, at: Point) -> None:
        super().relocate(referee, name, at)
        if referee.state[name].wrestling:
            referee.record(facts.Released(name))

    def change_rules(self, referee: Umpire, rules: Tables, changes: tuple[str, ...]) -> None:
        """With a new size of hex, everyone steps to the nearest centre."""
        for fighter in referee.state.figures.values():
            check_kit(fighter, rules)
        super().change_rules(referee, rules, changes)
        for name, fighter in referee.state.figures.items():
            terrain, at = referee.state.terrain, fighter.at
            if snapped(terrain, at) != at or (fighter.takes_room and not fits(terrain, at)):
                self.relocate(referee, name, at)

    # Showing

    def controls(self, position: Arena, order: TripOrder) -> Sequence[Sequence[Control | Menu]]:
        return panel.controls(position, order)

    def amend(self, position: Arena, order: TripOrder, gesture: Gesture) -> TripOrder:
        return panel.amend(position, order, gesture)

    def preview(self, position: Arena, order: TripOrder, pointed_at: str | None) -> Preview:
        return panel.preview(position, order, pointed_at)

    def card(self, position: Arena, name: str) -> Card:
        return cards.card(position, name)

    def marks(self, position: Arena) -> Iterable[Mark]:
        return cards.marks(position)

    def words(self, fact: Fact[Any], before: Arena) -> Line | None:
        return wording.words(fact, before) or super().words(fact, before)

    def sheet_layout(self, scenario: AnyScenario, sheet: TripSheet) -> Sequence[SheetGroup]:
        return sheet_layout(scenario.rules)

    # Measuring

    def range_band(self, position: Arena, shooter: str, target: str) -> int:
        away = footing.hexes_between(position, position[shooter], position[target])
        return max(0, away - 1) // position.rules.attacks.missile_band

    def prospect(
        self, position: Arena, orders: Sequence[TripOrder], attacker: str, target: str
    ) -> Prospect:
        written = [self.written(position, orders, name) for name in position.figures]
        return forecast.prospect(position, written, attacker, target)

    def path(
        self, position: Arena, orders: Sequence[TripOrder], mover: str, shooter: str
    ) -> dict[str, Any]:
        """Measured from centre to centre, along the hexes that would be walked."""
        order = legality.meant(position, self.written(position, orders, mover))
        order = movement.plotted(position, order, order.path)
        return super().path(position, [replace(order, phase=order.phase or 1)], mover, shooter) | {
            "hexes": len(order.path)
        }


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
    return f"go {whole}, or {movement.fighting_pace(position, fighter)} and fight"
