"""The odds of an attack, by playing out the moves that are known and then the attack's own rule."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from tabletop.engine.dice import total
from tabletop.engine.odds import odds
from tabletop.engine.run import Run
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.step.rules import powers, weapons
from tabletop.systems.step.rules.actions import ACTIONS, actions_where
from tabletop.systems.step.rules.checks import Attempt, protection, save_against, terms
from tabletop.systems.step.rules.movement import move_all
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.state import Encounter, Hero
from tabletop.text import counted


def after_moves(position: Encounter, orders: Iterable[StepOrder], *others: str) -> Encounter:
    """The position after these orders' moves, and those of the `others` and of any guards."""
    moving = {order.figure: order for order in orders}
    for name, order in moving.items():
        position = position.changed(name, plan=order)
    if position.stage == "act":
        return position
    for hero in position.fighting():
        if hero.plan and (hero.name in others or hero.action == "guard" or hero.guarding):
            moving[hero.name] = hero.plan
    places = {name: place for place, name in enumerate(position.turn_order)}
    in_turn = sorted(moving.values(), key=lambda order: places.get(order.figure, 0))
    return Run(partial(move_all, orders=in_turn), position, (), lambda *_: None).state


def aimed_at(position: Encounter, order: StepOrder, target: str) -> StepOrder:
    """The order turned on a target: with its power if that could harm it, or else its weapon."""
    hero = position[order.figure]
    power = hero.power(order)
    if order.action == "attack" or (
        power and powers.is_opposed(position, hero, power, position[target])
    ):
        return replace(order, target=target)
    return replace(order, action="attack", using=None, target=target)


def prospect(position: Encounter, order: StepOrder) -> Prospect | tuple[str, str]:
    """The odds of an order as the figures stand, or else what stops it, in brief and in full."""
    hero = position[order.figure]
    power, weapon = hero.power(order), position.weapon(hero)
    if held := position.held_by(hero):
        return "Held", f"{hero.name} is held by {held.name}."
    if power:
        if stopped := powers.hindrance(position, order, power):
            return stopped
        attempt = powers.attempt_of(position, order, power)
        rule = partial(powers.take_effect, order=order, power=power)
        later = power.counts - hero.counts_done(order) - 1
        how, notes = (
            power.name,
            [f"It takes {counted(later, 'count')} after this one."] * (later > 0),
        )
    else:
        if (stopped := weapons.hindrance(position, order)) or not weapon:
            return stopped or ("No weapon", "")
        attempt = weapons.attempt_of(position, order, weapon)
        rule = partial(weapons.attack, order=order, weapon=weapon)
        stretches = weapons.overreaches(position, hero, position[attempt.target], weapon)
        how = f"{weapon}{', overreaching' * stretches}"
        cost, risk = position.rules.called_shots.ep, position.risk(hero)
        notes = [f"It is a called shot, for {cost} EP."] * bool(stretches or order.call)
        notes += [f"The {weapon} explodes first {risk}% of the time."] * bool(risk)
    notes += _defences(position, attempt)
    sums = {"needed on a d100": terms(position, attempt)}
    return Prospect(hero.name, attempt.target, odds(rule, position), sums, how, tuple(notes))


def _defences(position: Encounter, attempt: Attempt) -> list[str]:
    target, armour = position[attempt.target], protection(position, attempt)
    notes = []
    if armour and armour.soak and attempt.damage:
        notes.append(f"Armour soaks {min(armour.soak, attempt.damage)} of its {attempt.damage}.")
    if target.plan is None and position.stage == "declare":
        notes += _might_do(position, target, attempt)
    elif target.action == "parry" and attempt.is_ranged and not target.sheet.shield:
        notes.append(f"{target.name} has no shield, so the parry is no use against it.")
    return notes


def _might_do(position: Encounter, target: Hero, attempt: Attempt) -> list[str]:
    chances = []
    for action in actions_where(lambda each: each.defends):
        verb = ACTIONS[action].defends
        supposed = position.changed(target.name, plan=StepOrder(figure=target.name, action=action))
        if save_against(supposed[target.name], attempt):
            chances.append(f"{total(terms(supposed, attempt))} if {target.name} {verb}")
    return [f"It will need {', or '.join(chances)}."]
