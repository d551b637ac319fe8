"""What each gesture does to an order."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import exceeds
from tabletop.systems.common.captives import captives, chosen_captive
from tabletop.systems.protocol.display import Gesture, Pick, Plot, Press
from tabletop.systems.step.rules.actions import AIMED
from tabletop.systems.step.rules.legality import freeing, objections, tidied
from tabletop.systems.step.rules.movement import allowance, along, closing_in
from tabletop.systems.step.rules.orders import Action, StepOrder
from tabletop.systems.step.rules.powers import why_not_on
from tabletop.systems.step.rules.state import Encounter, Hero
from tabletop.systems.step.rules.weapons import why_not_armed


def candidates(position: Encounter, order: StepOrder) -> list[Hero]:
    """The figures that an order's action could have as its target, the nearest first."""
    hero = position[order.figure]
    if power := hero.power(order):
        found = [h for h in position.figures.values() if not why_not_on(position, hero, power, h)]
    elif order.action == "free":
        found = captives(position, hero.name)
    else:
        found = position.enemies(hero) if order.action in AIMED else []
    return sorted(found, key=lambda other: position.distance(other, hero))


def amend(position: Encounter, order: StepOrder, gesture: Gesture) -> StepOrder:
    order = tidied(position, order)
    if captive := chosen_captive(position, order, gesture):
        return freeing(position, order, captive)
    match gesture:
        case Plot(waypoints):
            walking = along(position, order, waypoints)
            if order.action != "hold" or not waypoints:
                return walking
            running = along(position, replace(order, action="run"), waypoints)
            start = position[order.figure].at
            lengths = (Path.through(start, each.path).length for each in (running, walking))
            return running if exceeds(*lengths) else walking
        case Pick(name):
            return _refitted(position, _picked(position, order, name))
        case Press(key):
            return _refitted(position, _pressed(position, order, key))
    return order


def _refitted(position: Encounter, order: StepOrder) -> StepOrder:
    length = Path.through(position[order.figure].at, order.path).length
    return (
        along(position, order, order.path) if exceeds(length, allowance(position, order)) else order
    )


def _doing(order: StepOrder, action: Action, using: str | None = None) -> StepOrder:
    return replace(order, action=action, using=using, target=None, call=None)


def _picked(position: Encounter, order: StepOrder, name: str) -> StepOrder:
    hero, other = position[order.figure], position[name]
    if hero.power(order):
        return replace(order, target=name)
    if position.are_allies(other, hero) or not other.is_fighting:
        return order
    if order.action == "attack":
        return _approaching(position, replace(_unmoved(position, order), target=name), other)
    if order.action in AIMED and order.action != "free":
        return replace(order, target=name)
    if position.weapons(hero) and why_not_armed(position, hero):
        return _approaching(position, _doing(order, "ready"), other)
    attack = _approaching(position, replace(_doing(order, "attack"), target=name), other)
    if attack.path and not order.path and objections(position, attack):
        return _approaching(position, _doing(order, "run"), other)
    return attack


def _approaching(position: Encounter, order: StepOrder, target: Hero) -> StepOrder:
    """The order with a move towards melee reach of the target, unless it has a move already."""
    weapon = position.weapon(position[order.figure])
    if order.path or not (weapon and weapon.is_melee):
        return order
    return closing_in(position, order, target, weapon.reach)


def _unmoved(position: Encounter, order: StepOrder) -> StepOrder:
    """The order without its move, if that only closes in on its target."""
    still, target = replace(order, path=()), position.figures.get(order.target or "")
    return still if target and _approaching(position, still, target) == order else order


def _pressed(position: Encounter, order: StepOrder, key: str) -> StepOrder:
    """The order after a control is pressed. Pressing what is chosen unchooses it."""
    kind, _, value = key.partition(":")
    if kind == "overreach":
        return replace(order, overreach=not order.overreach)
    if kind == "target":
        return replace(order, target=value or None)
    if kind == "call":
        wanted = replace(_doing(order, "attack"), call=None if order.call == value else value)
    else:
        action, using = (value, None) if kind == "action" else (kind, value)
        wanted = _doing(order, action, using)  # type: ignore[arg-type]
        if (order.action, order.using) == (action, using):
            return _doing(order, "hold")
    return replace(wanted, target=next(_likely_targets(position, wanted, order.target), None))


def _likely_targets(position: Encounter, order: StepOrder, before: str | None) -> Iterator[str]:
    hero, found = position[order.figure], candidates(position, order)
    power = hero.power(order)
    if power and not power.is_hostile and power.effect != "other":
        found = [each for each in found if position.are_allies(each, hero)]
        if power.effect == "heal":
            near = power.range + position.pace(hero)
            hurt = [h for h in found if h.hp < position.number(h, "hp")]
            found = [h for h in hurt if position.steps(h, hero) <= near] + found
    yield from (each.name for each in found if each.name == before)
    yield from (each.name for each in found)
