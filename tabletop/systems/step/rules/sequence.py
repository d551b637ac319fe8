"""A count: the call, everyone's orders, the moves, the actions, and what they come to."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.board.facts import Lapsed, Withdrew
from tabletop.board.victory import judge
from tabletop.engine.facts import Fact
from tabletop.systems.protocol.rules import Next, Rules
from tabletop.systems.step.rules import legality, powers
from tabletop.systems.step.rules.actions import ACTIONS
from tabletop.systems.step.rules.facts import (
    Acted,
    Checked,
    CountCalled,
    CountEnded,
    Declared,
    LinedUp,
    MovesEnded,
    Progressed,
)
from tabletop.systems.step.rules.legality import objections
from tabletop.systems.step.rules.movement import move_all
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.sheet import StepSheet
from tabletop.systems.step.rules.state import Encounter, Hero, Referee, enlist
from tabletop.systems.step.rules.tables import Tables
from tabletop.systems.step.rules.wounds import tally

STAGES = DECLARE, MOVE, ACT = "Declare", "Move", "Act"


def whats_next(position: Encounter) -> Next:
    if position.ending:
        return Next()
    if position.stage is None:
        return Next(step=call)
    present = [hero for name in position.turn_order if (hero := position[name]).is_fighting]
    if position.stage == "declare":
        waited_for = next((hero.name for hero in present if hero.plan is None), None)
        return Next(DECLARE, waited_for) if waited_for else Next(MOVE, step=move)
    due = (hero for hero in present if hero.plan and not hero.has_acted)
    first = min(due, key=_comes_late, default=None)
    return Next(ACT, first.name, partial(act, name=first.name)) if first else Next(ACT, step=close)


def _comes_late(hero: Hero) -> bool:
    """Whether a figure's action mends someone.

    It waits for the attacks, so none depends on the order.
    """
    power = hero.plan and hero.power(hero.plan)
    return hero.action == "resist" or bool(power and power.effect in ("repair", "revive"))


def call(referee: Referee) -> None:
    """Begins a count. Declaring last is an advantage, so the sides take turns to begin."""
    number = referee.state.phase
    referee.record(CountCalled(number + 1))
    position = referee.state
    fighting = position.fighting()
    sides = [side for side in position.sides if any(hero.side == side for hero in fighting)]
    fighting.sort(key=lambda hero: (sides.index(hero.side) - number) % len(sides))
    referee.record(LinedUp(tuple(hero.name for hero in fighting)))


def move(referee: Referee) -> None:
    _stop_the_held(referee)
    position = referee.state
    heroes = (position[name] for name in position.turn_order)
    orders = [hero.plan for hero in heroes if hero.plan and hero.is_fighting]
    for order in orders:
        hero = position[order.figure]
        if hero.progress and not hero.counts_done(order):
            referee.record(Progressed(hero.name, None))
        if order.action == "surrender":
            referee.record(Withdrew(hero.name, "surrendered"))
    powers.drop_unsustained(referee)
    move_all(referee, orders)
    referee.record(MovesEnded())


def _stop_the_held(referee: Referee) -> None:
    """Cancels the order of any figure on which the judge put a hold after it declared."""
    position = referee.state
    for hero in position.fighting():
        if hero.plan and position.held_by(hero) and (reasons := objections(position, hero.plan)):
            referee.record(Lapsed(hero.name, tuple(reasons)))
            referee.record(Declared(StepOrder(figure=hero.name, phase=position.phase), hero.quarry))


def act(referee: Referee, name: str) -> None:
    order = referee.state[name].plan or StepOrder(figure=name)
    ACTIONS[order.action].carry_out(referee, order)
    referee.record(Acted(name))


def close(referee: Referee) -> None:
    tally(referee)
    powers.expire(referee)
    referee.record(CountEnded())
    judge(referee, referee.state.phase)


class StepRules(Rules[Encounter, StepOrder]):
    sheet = StepSheet
    figure = Hero
    order = StepOrder
    position = Encounter
    rulebook = Tables

    def carried(self, position: Encounter, name: str, days: int) -> StepSheet:
        hero = position[name]
        whole = hero.sheet.hp or position.rules.figure.hp
        items = tuple(replace(item, charges=hero.charges(item.name)) for item in hero.sheet.items)
        return replace(
            hero.sheet,
            hp_lost=max(0, whole - max(1, hero.hp)),
            hours_dead=None,
            items=items,
            armour="none" if hero.armour_broken else hero.sheet.armour,
        )

    def next(self, position: Encounter) -> Next:
        return whats_next(position)

    def declare(self, referee: Referee, order: StepOrder, known: Encounter) -> None:
        legality.declare(referee, order, known)

    def enlist(self, sheet: StepSheet, rules: Tables) -> Hero:
        return enlist(sheet, rules)

    def order_in(self, fact: Fact[Any] | None) -> StepOrder | None:
        return fact.order if isinstance(fact, Declared) else None

    def blows_in(self, facts: Iterable[Fact[Any]]) -> Iterator[tuple[str, str]]:
        return ((f.who, f.target) for f in facts if isinstance(f, Checked) and f.damage)
