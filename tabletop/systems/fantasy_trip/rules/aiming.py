"""Which attacks a figure can make, and the numbers for each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tabletop.board.climbing import why_not_level
from tabletop.board.lighting import why_unseen
from tabletop.engine.dice import Modifier, stack
from tabletop.systems.common.seeing import in_the_way
from tabletop.systems.fantasy_trip.rules import arms
from tabletop.systems.fantasy_trip.rules.actions import ACTIONS
from tabletop.systems.fantasy_trip.rules.arms import Objection, fighting_pace, why_not_shoot
from tabletop.systems.fantasy_trip.rules.blows import Attempt, Blow, odds_of
from tabletop.systems.fantasy_trip.rules.facts import Manner
from tabletop.systems.fantasy_trip.rules.footing import adjoins, aspect, hexes_between
from tabletop.systems.fantasy_trip.rules.orders import Effort, Hand, TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter
from tabletop.systems.fantasy_trip.rules.stepping import takes_ladder
from tabletop.text import counted

RANGED: tuple[Manner, ...] = ("thrown", "missile", "bullet")


@dataclass(frozen=True)
class Attack:
    """All that a figure does to one target at its place in the order of actions."""

    who: str
    target: str
    manner: Manner
    hands: tuple[Hand, ...]
    effort: Effort
    is_grapple: bool = False


def attack_by(position: Arena, order: TripOrder, target: str) -> Attack:
    """The attack that an order leaves after any Counter. It has no hands if none is left."""
    fighter = position[order.figure]
    doing, held = fighter.doing, arms.items(position, fighter)
    manner: Manner = "close" if position.opponents(fighter) else "melee"
    effort = doing.effort or order.effort
    if doing.effort is None and effort == Effort():
        effort, weapon = Effort(main=1), arms.in_hand(position, fighter)
        if order.action == "grapple" and manner == "melee":
            return Attack(fighter.name, target, manner, ("main",), Effort(), is_grapple=True)
        if weapon and weapon.kind != "melee" and manner == "melee":
            return Attack(fighter.name, target, weapon.kind, ("main",), Effort())
        if order.action == "throw" and manner == "melee":
            return Attack(fighter.name, target, "thrown", ("main",), Effort())
    hands = tuple(
        hand
        for hand in held
        if effort[hand] > (hand in doing.countered) and hand not in doing.attacked + doing.emptied
        if effort != order.effort or order.use(hand) != "counter"
    )
    return Attack(fighter.name, target, manner, hands, effort)


def why_not_fight(position: Arena, fighter: Fighter, is_shot: bool = False) -> Objection | None:
    """What stops a figure from making any attack or Counter, if anything does."""
    name, moved = fighter.name, fighter.doing.moved
    if fighter.doing.is_felled or (position.is_floored(fighter)):
        return "On the ground", f"{name} is on the ground."
    most = position.rules.movement.shooting if is_shot else fighting_pace(position, fighter)
    if moved > most:
        return "Moved too far", f"{name} has moved more than {counted(most, 'hex', 'hexes')}."
    return None


def why_not(position: Arena, attack: Attack) -> Objection | None:
    fighter, target, manner = position[attack.who], position[attack.target], attack.manner
    who, name, is_shot = fighter.name, target.name, manner in ("missile", "bullet")
    if not target.is_fighting:
        return "Out of the fight", f"{name} is out of the fight."
    if takes_ladder(position, who, map(position.rules.hexes.at, fighter.doing.trail)):
        return "On a ladder", f"A ladder takes both hands, so {who} can only move this turn."
    if stop := why_not_fight(position, fighter, is_shot):
        return stop
    if manner == "close":
        is_held = name in fighter.wrestling
        return None if is_held else ("Out of reach", f"{who} is in hand-to-hand with another.")
    if is_shot and (stop := why_not_shoot(position, fighter)):
        return stop
    weapon = arms.in_hand(position, fighter)
    if manner == "thrown" and not (weapon and weapon.thrown):
        return "Nothing to throw", f"{who} holds nothing that can be thrown."
    if manner in RANGED:
        if not position.sight(fighter, target).is_detected:
            return "Out of sight", why_unseen(position, fighter, target)
    elif (away := hexes_between(position, fighter, target)) > 1:
        return "Out of reach", f"{name} is {away} hexes away, and a blow reaches one."
    elif why := why_not_level(position, fighter, target):
        return "Out of reach", why
    elif not adjoins(position, position.hex_of(fighter), position.hex_of(target)):
        return "Out of reach", f"A wall or a door is between {who} and {name}."
    if aspect(fighter, target.at) != "front":
        return "Not in front", f"{who} is not facing {name}."
    return None


def guard(fighter: Fighter) -> str | None:
    """The figure's action if it is defending or dodging, and otherwise None."""
    order = fighter.doing.order
    is_on_guard = order and ACTIONS[order.action].guard and not fighter.is_prone
    return order.action if order and is_on_guard else None


def dx_for(
    position: Arena,
    fighter: Fighter,
    target: Fighter,
    manner: Manner | None,
    effort: Effort,
    hand: Hand,
) -> tuple[Modifier, ...]:
    """The modifiers that add up to the DX of one roll.

    `manner` is None for a Counter, except in hand-to-hand.
    """
    return stack(
        *arms.adjusted_dx(position, fighter),
        *(_vantage(position, fighter, target, manner) if manner else ()),
        *arms.strain(position.rules, fighter, effort, hand),
    )


def _vantage(
    position: Arena, fighter: Fighter, target: Fighter, manner: Manner
) -> Iterator[Modifier]:
    rules, table = position.rules, position.rules.attacks
    if manner == "close":
        yield Modifier(rules.hand_to_hand.bonus, "hand-to-hand")
    elif target.is_prone:
        yield Modifier(table.prone * (manner == "melee"), "target on the ground")
    elif manner in ("melee", "thrown") or rules.options.missiles_flank:
        quarter = aspect(target, fighter.at)
        bonus = {"front": 0, "side": table.side, "rear": table.rear}[quarter]
        yield Modifier(bonus, f"from the {quarter}")
    if manner not in RANGED:
        return
    away, seen = hexes_between(position, fighter, target), position.sight(fighter, target).look
    rise = (position.elevation(target) - position.elevation(fighter)) / rules.hexes.size
    away = round(math.hypot(away, rise))
    if manner == "thrown":
        yield Modifier(-math.ceil(away / table.thrown_band), "range")
    else:
        yield Modifier(1 - math.ceil(away / table.missile_band), "range")
    yield Modifier(-table.cover * (seen.grade != "none"), "cover")
    between = in_the_way(position, fighter, target)
    yield Modifier(-table.bystander * len(between), "someone in the way")


def blow_of(position: Arena, attack: Attack, hand: Hand) -> Blow:
    fighter, target, rules = position[attack.who], position[attack.target], position.rules
    is_ranged = attack.manner in RANGED
    is_guarded = guard(target) == ("dodge" if is_ranged else "defend")
    dx = dx_for(position, fighter, target, attack.manner, attack.effort, hand)
    armour, shield = rules.armour.get(target.armour), arms.ready_shield(position, target)
    stops = [Modifier(-armour.stops, target.armour)] if armour else []
    if shield and not target.is_prone and aspect(target, fighter.at) == "front":
        stops.append(Modifier(-shield.stops, arms.shield_name(target)))
    return Blow(
        Attempt(fighter.name, dx, rules.rolls.guarded if is_guarded else rules.rolls.usual),
        target.name,
        hand,
        arms.weapon_item(rules, fighter.weapon)
        if is_ranged
        else arms.items(position, fighter)[hand],
        attack.manner,
        is_guarded,
        tuple(stops),
    )


def expected_damage(position: Arena, attack: Attack) -> float:
    """The average damage of an attack that is not countered."""
    return sum(odds_of(blow_of(position, attack, hand)).damage for hand in attack.hands)
