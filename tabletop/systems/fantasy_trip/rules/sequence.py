"""The turn: initiative, each side's moves, and then the actions from the highest DX down."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.board.facts import Withdrew
from tabletop.board.scenario import AnyScenario
from tabletop.board.victory import judge, last_side_standing
from tabletop.engine.dice import Dice, total
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Choice, Option
from tabletop.errors import Refused
from tabletop.systems.common.ranking import leaders, ranked
from tabletop.systems.fantasy_trip.rules import facts, footing, legality, movement
from tabletop.systems.fantasy_trip.rules.acting import act
from tabletop.systems.fantasy_trip.rules.arms import adjusted_dx
from tabletop.systems.fantasy_trip.rules.orders import TripOrder
from tabletop.systems.fantasy_trip.rules.sheet import TripSheet
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter, Referee, enlist
from tabletop.systems.fantasy_trip.rules.tables import Tables
from tabletop.systems.protocol.rules import Next, Rules

STAGES = "Initiative", "Movement", "Actions"


def whats_next(position: Arena) -> Next:
    if position.ending:
        return Next()
    if waiting := to_move(position):
        return Next("Movement", waiting[0])
    if not position.is_playing:
        return Next(step=_begin)
    if (waiting := to_act(position)) and not last_side_standing(position):
        return Next("Actions", waiting[0], partial(act, name=waiting[0]))
    return Next("Actions", next(iter(waiting), None), _end)


def to_move(position: Arena) -> list[str]:
    waiting = (position[name] for name in position.movers)
    return [f.name for f in waiting if f.is_fighting and f.doing.order is None]


def to_act(position: Arena) -> list[str]:
    waiting = (position[name] for name in position.turn_order if position.is_playing)
    return [f.name for f in waiting if f.is_fighting and not f.doing.has_acted]


def carry_out(referee: Referee, order: TripOrder, known: Arena) -> None:
    """Records an order and makes its move at once, so that those who move later can answer it."""
    referee.record(facts.Ordered(order))
    if order.action == "surrender":
        referee.record(Withdrew(order.figure, "surrendered"))
    else:
        movement.move(referee, order, known)


def _begin(referee: Referee) -> None:
    referee.record(facts.TurnBegan(referee.state.phase + 1))
    position = referee.state
    dx = {fighter.name: total(adjusted_dx(position, fighter)) for fighter in position.fighting()}
    if not dx:
        return
    _roll_initiative(referee)
    order = ranked(
        list(dx), lambda n: referee.roll(Dice(n, "for a tie", 1, 20, routine=True)), dx.__getitem__
    )
    referee.record(facts.Ranked(tuple((name, dx[name]) for name in order)))


def _roll_initiative(referee: Referee) -> None:
    position = referee.state
    rollers = leaders(position)

    def roll(side: str) -> int:
        return referee.roll(Dice(rollers[side], "for initiative", 1, 6, note=f"It is for {side}."))

    winner, *others = ranked(list(rollers), roll)
    when = position.rules.options.initiative.removeprefix("winner ")
    if when == "chooses" and others:
        options = (
            Option("last", "Move last", "See where the enemy goes, and then answer."),
            Option("first", "Move first", "Take ground, or engage an enemy before it can move."),
        )
        prompt = f"The initiative goes to {winner}. Move first or last?"
        when = referee.choose(Choice(rollers[winner], "initiative", prompt, options))
    sides = (winner, *others) if when == "first" else (*reversed(others), winner)
    movers = (f.name for side in sides for f in position.fighting() if f.side == side)
    referee.record(facts.InitiativeWon(winner, sides, tuple(movers)))


def _end(referee: Referee) -> None:
    referee.record(facts.TurnEnded())
    judge(referee, referee.state.phase)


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
        carry_out(referee, order, known)

    def enlist(self, sheet: TripSheet, rules: Tables) -> Fighter:
        return enlist(sheet, rules)

    def opening(self, scenario: AnyScenario) -> Arena:
        position = super().opening(scenario)
        figures = {
            name: replace(f, facing=footing.first_facing(position, f)) if f.facing is None else f
            for name, f in position.figures.items()
        }
        return replace(position, figures=figures)

    def carried(self, position: Arena, name: str, days: int) -> TripSheet:
        """It picks up what it dropped. One that was knocked out comes round with 1 ST."""
        fighter = position[name]
        wounds = max(0, fighter.full_st - max(1, fighter.st))
        return replace(fighter.sheet, st=fighter.full_st, wounds=wounds)

    def order_in(self, fact: Fact[Any] | None) -> TripOrder | None:
        return fact.order if isinstance(fact, facts.Ordered) else None

    def blows_in(self, told: Iterable[Fact[Any]], /) -> Iterator[tuple[str, str]]:
        return ((f.by, f.who) for f in told if isinstance(f, facts.Hurt) and f.hits)
