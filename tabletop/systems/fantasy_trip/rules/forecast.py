"""The odds of an order before it is given."""

from collections.abc import Iterable
from dataclasses import replace

from tabletop.engine.run import Run
from tabletop.errors import Refused
from tabletop.systems.common.attacks import Outcome, Prospect
from tabletop.systems.fantasy_trip.rules import aiming, countering, facts
from tabletop.systems.fantasy_trip.rules.actions import is_attacking
from tabletop.systems.fantasy_trip.rules.aiming import Attack
from tabletop.systems.fantasy_trip.rules.blows import odds_of
from tabletop.systems.fantasy_trip.rules.legality import meant, objections
from tabletop.systems.fantasy_trip.rules.orders import TripOrder
from tabletop.systems.fantasy_trip.rules.sequence import carry_out
from tabletop.systems.fantasy_trip.rules.state import Arena, Doing
from tabletop.systems.fantasy_trip.rules.wrestling import grapple_chance
from tabletop.text import percent


def at_the_start(position: Arena, name: str) -> Arena:
    """The position as it would be if the figure's turn were still to come."""
    if not position.is_playing:
        return facts.TurnBegan(position.phase + 1).apply(position)
    return position if position[name].doing == Doing() else position.changed(name, doing=Doing())


def supposing(position: Arena, order: TripOrder) -> Arena:
    """The position once an order has been given and its move made."""
    return Run(
        lambda referee: carry_out(referee, order, position), position, (), lambda *_: None
    ).state


def aimed_at(position: Arena, order: TripOrder, target: str) -> TripOrder:
    """The order that a click on an enemy makes of this one."""
    if is_attacking(order):
        return replace(order, target=target)
    return meant(position, replace(order, target=target, action="attack"))


def prospect_of(position: Arena, attack: Attack) -> Prospect:
    """The odds of an attack's first blow. A Counter meets it only if the target's order says so."""
    blow, *others = (aiming.blow_of(position, attack, hand) for hand in attack.hands)
    way = countering.as_ordered(position, blow, countering.ways(position, blow))
    sums = {"adjusted DX": blow.attempt.dx}
    notes = []
    if blow.is_guarded:
        deed = "dodges" if blow.manner in aiming.RANGED else "defends"
        notes.append(f"{blow.target} {deed}, so the roll is on {blow.attempt.roll.dice} dice.")
    if way:
        sums["Counter’s DX"] = way.parry.attempt.dx
        notes.append(f"{blow.target} means to counter with the {way.parry.item.name}.")
    for other in others:
        odds = odds_of(other)
        notes.append(
            f"Then the {other.item.name}: {percent(odds.hit)} to hit, "
            f"for {odds.damage:.1f} on average."
        )
    outcomes = odds_of(blow, way.parry if way else None).outcomes(position[blow.target].st)
    terms = f"{blow.item.name}, {blow.item.damage}"
    return Prospect(attack.who, attack.target, outcomes, sums, terms, tuple(notes))


def prospect(position: Arena, orders: Iterable[TripOrder], attacker: str, target: str) -> Prospect:
    """The odds of an attack after the written moves, the attacker's last.

    Raises Refused if there is none.
    """
    if position.are_allies(position[attacker], position[target]):
        raise Refused(f"{target} is on {attacker}’s own side.")
    position = position if position.is_playing else at_the_start(position, attacker)
    own = position[attacker].doing.order
    for order in sorted(orders, key=lambda order: order.figure == attacker):
        if position[order.figure].doing.order or not position[order.figure].is_fighting:
            continue
        order = meant(position, order)
        if reasons := list(objections(position, order)):
            if order.figure == attacker:
                raise Refused(*reasons)
        elif order.figure == attacker:
            own = aimed_at(position, order, target)
            position = supposing(position, own)
        else:
            position = supposing(position, order)
    assert own is not None
    position = position.after(attacker, effort=None, attacked=(), countered=(), emptied=())
    attack = aiming.attack_by(position, aimed_at(position, own, target), target)
    if stop := aiming.why_not(position, attack):
        raise Refused(stop[1])
    if attack.is_grapple:
        holds = grapple_chance(position, attacker, target)
        outcomes = {Outcome(True): holds, Outcome(False): 1 - holds}
        return Prospect(attacker, target, outcomes, terms="grapple")
    return prospect_of(position, attack)
