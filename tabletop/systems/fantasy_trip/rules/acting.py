"""A figure's turn to act: it does as it was ordered, or its player is asked."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from tabletop.board.facts import Lapsed
from tabletop.board.knowledge import is_known, known_to
from tabletop.engine.referee import Choice, Option
from tabletop.systems.fantasy_trip.rules import aiming, arms, attacking, facts
from tabletop.systems.fantasy_trip.rules.actions import ACTIONS, is_attacking
from tabletop.systems.fantasy_trip.rules.aiming import Attack
from tabletop.systems.fantasy_trip.rules.blows import odds_of
from tabletop.systems.fantasy_trip.rules.countering import order_of
from tabletop.systems.fantasy_trip.rules.footing import by_distance, close_enemies
from tabletop.systems.fantasy_trip.rules.orders import Effort, TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena, Referee
from tabletop.systems.fantasy_trip.rules.wrestling import grapple
from tabletop.text import listed, percent

MOST_TARGETS = 6
"""How many of the nearest enemies are offered to an archer with no target."""


def act(referee: Referee, name: str) -> None:
    position = referee.state
    fighter, order = position[name], order_of(position[name])
    action, is_fresh = ACTIONS[order.action], fighter.doing.effort is None
    if fighter.doing.is_felled or action.guard:
        pass
    elif position.is_floored(fighter):
        if is_fresh:
            referee.record(facts.Committed(name, Effort()))
            referee.record(facts.Rose(name))
    elif is_fresh and action.rule:
        referee.record(facts.Committed(name, Effort()))
        action.carry_out(referee, order)
    else:
        _fight(referee, order)
    referee.record(facts.Acted(name))


def _fight(referee: Referee, order: TripOrder) -> None:
    position = referee.state
    if order.target and is_attacking(order) and _as_ordered(referee, order, order.target):
        return
    known = known_to(position, position[order.figure].side)
    attacks = _open_attacks(known, order)
    if attacks and (attack := attacks.get(referee.choose(_choice(known, order, attacks)))):
        # An enemy whom the side has not seen may still be near enough to stop a shot.
        if stop := aiming.why_not(position, attack):
            referee.record(Lapsed(order.figure, (stop[1],)))
        else:
            attacking.make(referee, attack)


def _as_ordered(referee: Referee, order: TripOrder, target: str) -> bool:
    """Makes the attack that an order names. Returns False if the order has lapsed."""
    position, name = referee.state, order.figure
    attack = aiming.attack_by(position, order, target)
    if not attack.hands:
        return True
    is_seen = is_known(position, position[name].side, position[target])
    stop = aiming.why_not(position, attack) if is_seen else ("", f"{target} is out of sight.")
    if stop:
        referee.record(Lapsed(name, (stop[1],)))
    elif attack.is_grapple:
        referee.record(facts.Committed(name, Effort()))
        grapple(referee, name, target)
    else:
        attacking.make(referee, attack)
    return not stop


def _open_attacks(position: Arena, order: TripOrder) -> dict[str, Attack]:
    """The attacks open to a figure whose order names no target, or one that it cannot attack."""
    fighter, found = position[order.figure], dict[str, Attack]()
    for number, variant in enumerate(_variants(position, order)):
        is_ranged = aiming.attack_by(position, variant, "").manner in aiming.RANGED
        enemies = position.enemies(fighter) if is_ranged else close_enemies(position, fighter)
        nearest = by_distance(position, fighter, enemies)
        attacks = (aiming.attack_by(position, variant, enemy.name) for enemy in nearest)
        possible = (each for each in attacks if each.hands and not aiming.why_not(position, each))
        for attack in islice(possible, MOST_TARGETS):
            if attack not in found.values():
                found[f"{number} {attack.target}"] = attack
    return found


def _variants(position: Arena, order: TripOrder) -> Iterator[TripOrder]:
    """The order itself, and what else a figure that has promised nothing might do."""
    fighter = position[order.figure]
    yield replace(order, action="hold") if ACTIONS[order.action].needs_target else order
    if fighter.doing.effort is not None or order.off_hand != "none" or "counter" in order.action:
        return
    if arms.shoots(position, fighter):
        yield replace(order, action="attack")
        return
    if position.rules.options.counters:
        yield replace(order, action="attack and counter")
    if (off := arms.items(position, fighter).get("off")) and off.kind == "weapon":
        yield replace(order, action="attack", off_hand="attack")


def _choice(position: Arena, order: TripOrder, attacks: dict[str, Attack]) -> Choice:
    fighter = position[order.figure]
    worth = {key: aiming.expected_damage(position, attack) for key, attack in attacks.items()}
    best = max(worth, key=worth.__getitem__)
    planned = max((k for k in worth if k.startswith("0 ")), key=worth.__getitem__, default=None)
    is_wanted = not order.target and (is_attacking(order) or fighter.doing.effort is not None)
    options = [Option("no", "No attack", "It may still counter." * position.rules.options.counters)]
    for key, attack in attacks.items():
        blows = [aiming.blow_of(position, attack, hand) for hand in attack.hands]
        chances = listed(f"{percent(odds_of(b).hit)} with the {b.item.name}" for b in blows)
        label = f"{'Shoot' if attack.manner in aiming.RANGED else 'Attack'} {attack.target}"
        label += " with both hands" * (len(blows) > 1)
        label += ", keep a Counter" * (fighter.doing.effort is None and attack.effort.main == 2)
        note = f"Hits {chances}, for {worth[key]:.1f} on average."
        options.append(Option(key, label, note, figure=attack.target))
    return Choice(
        fighter.name,
        "attacking",
        f"It is {fighter.name}’s turn to act. Attack?",
        tuple(options),
        ordered=planned if is_wanted else None,
        advice=best,
        is_reaction=not is_wanted,
        best=best,
    )
