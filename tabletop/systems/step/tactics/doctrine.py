"""The orders that a figure gives itself: the first of its ideas that is legal."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop.board.seats import Doctrine
from tabletop.engine.dice import Dice
from tabletop.geometry.movement.routing import heading_for
from tabletop.geometry.plane import Point, bearing, exceeds
from tabletop.systems.common.goals import (
    by_priority,
    escape_for,
    objective_for,
    search_spot,
    style_for,
    to_free,
)
from tabletop.systems.common.walking import spots_round, walked
from tabletop.systems.protocol.tactics import Tactics
from tabletop.systems.step.rules import powers, weapons
from tabletop.systems.step.rules.actions import actions_where
from tabletop.systems.step.rules.forecast import after_moves
from tabletop.systems.step.rules.kit import Weapon
from tabletop.systems.step.rules.legality import freeing, objections
from tabletop.systems.step.rules.movement import along, guards_against
from tabletop.systems.step.rules.orders import Action, StepOrder
from tabletop.systems.step.rules.repeating import carrying_on
from tabletop.systems.step.rules.sheet import Power
from tabletop.systems.step.rules.state import Encounter, Hero

MOST_RISK = 30
"""The percent chance of a firearm's exploding past which another weapon is drawn."""
CLOSE = 3.0
"""Steps within which an enemy may strike in the next count."""
INSIDE = 0.9
"""The share of a reach or a range at which to stand, so as to be surely within it."""
SEARCHED = 0.6
"""The share of the map's length that a figure which sees nobody runs towards one place."""
SIDESTEPS = 45, -45, 90, -90


def doctrine(position: Encounter, name: str, style: Doctrine) -> StepOrder:
    mind = _Mind(position, position[name], style_for(position, position[name], style))
    return next((o for o in mind.ideas() if not objections(position, o)), mind.order("hold"))


class _Mind:
    def __init__(self, position: Encounter, hero: Hero, style: Doctrine) -> None:
        self.position, self.hero, self.style = position, hero, style
        self.foes = by_priority(position, hero, sorted(position.enemies(hero), key=self.gap))
        self.weapon = position.weapon(hero)

    def order(self, action: Action, target: Hero | None = None, using: str = "") -> StepOrder:
        return StepOrder(
            figure=self.hero.name,
            phase=self.position.phase,
            action=action,
            target=target.name if target else None,
            using=using or None,
        )

    def gap(self, other: Hero) -> float:
        return self.position.steps(self.hero, other.bound_for)

    def ideas(self) -> Iterator[StepOrder]:
        if self.position.held_by(self.hero):
            yield self.order("resist")
        if escape := escape_for(self.position, self.hero):
            way = heading_for(self.position.terrain, self.hero.at, escape).points[1:]
            yield self.unblocked(along(self.position, self.order("run" if way else "dodge"), way))
            return
        for captive in to_free(self.position, self.hero)[:1]:
            frees = freeing(self.position, self.order("hold"), captive)
            if frees.target and not (self.style == "hold" and frees.path):
                yield frees
        if order := carrying_on(self.position, self.hero.name):
            yield order
        yield from self.helping()
        if self.foes:
            yield from self.changing_weapons(self.foes[0])
            for foe in self.foes[:3]:
                yield from self.striking(foe)
            yield from self.biding(self.foes[0])
        else:
            yield self.going(self.order("run" if self.is_armed else "ready"), self.goal())

    @property
    def is_armed(self) -> bool:
        return self.hero.readied or not self.position.weapons(self.hero)

    # Moving

    def going(self, order: StepOrder, goal: Point | None) -> StepOrder:
        start = self.hero.at
        if goal is None or self.style == "hold":
            return order
        way = heading_for(self.position.terrain, start, goal)
        return along(self.position, order, way.points[1:])

    def closing(self, order: StepOrder, other: Hero, reach: float) -> StepOrder:
        """The order with a move to a free spot that has the other figure within reach."""
        position, hero, there = self.position, self.hero, other.bound_for
        is_in_sight = position.sight(hero, other).is_detected
        if self.style == "hold" or (is_in_sight and not exceeds(self.gap(other), reach)):
            return order
        radius = position.yards(INSIDE * (reach if is_in_sight else min(reach, 1)))
        radius = max(radius, position.terrain.measures.base + 0.01)
        taken = [each.bound_for for each in position.fighting() if each is not hero]
        ring = spots_round(position.terrain, there, hero.at, radius, 45, taken)
        free = (
            at
            for at in ring
            if is_in_sight or position.sight(replace(hero, at=at), other).is_detected
        )
        return self.unblocked(self.going(order, next(free, there)))

    def unblocked(self, order: StepOrder) -> StepOrder:
        """The order with its path turned aside, if a friend stands in the way."""
        position, (x, y) = self.position, self.hero.at
        if not order.path or walked(position, order.figure, order.path).length > 0.1:
            return order
        far = math.dist((x, y), order.path[-1])
        for turn in SIDESTEPS:
            angle = math.radians(bearing((x, y), order.path[-1]) + turn)
            aside = along(position, order, [(x + far * math.cos(angle), y + far * math.sin(angle))])
            if walked(position, order.figure, aside.path).length > far / 2:
                return aside
        return order

    def goal(self) -> Point | None:
        """Where to go with no enemy in sight: an objective, a last sighting, or a search."""
        position, hero = self.position, self.hero
        if goal := objective_for(position, hero):
            return None if goal == hero.at else goal
        stride = position.yards(position.pace(hero, running=True)) or 1
        counts = max(2, round(SEARCHED * max(position.terrain.size) / stride))
        return hero.quarry or search_spot(position, hero, counts)

    # Acting

    def at_hand(self) -> Iterator[tuple[Action, Power]]:
        for action in actions_where(lambda each: each.group == "powers"):
            for power in self.hero.sheet.powers(action):
                if not powers.why_not_afford(self.hero, action, power):
                    yield action, power

    def using(self, action: Action, power: Power, target: Hero) -> Iterator[StepOrder]:
        position = self.position
        if powers.why_not_on(position, self.hero, power, target):
            return
        if exceeds(self.gap(target), power.range + position.pace(self.hero)):
            return
        order = self.order(action, target, power.name)
        order = order if target is self.hero else self.closing(order, target, power.range)
        if not powers.hindrance(after_moves(position, [order], target.name), order, power):
            yield order

    def helping(self) -> Iterator[StepOrder]:
        position = self.position
        for action, power in self.at_hand():
            for friend in position.figures.values() if power.effect in ("heal", "revive") else ():
                is_hurt = 2 * friend.hp <= position.number(friend, "hp")
                if position.are_allies(friend, self.hero) and is_hurt:
                    yield from self.using(action, power, friend)

    def changing_weapons(self, foe: Hero) -> Iterator[StepOrder]:
        position, held = self.position, self.weapon
        spares = [w for n, w in position.weapons(self.hero).items() if n != self.hero.hand]
        wants_blade = self.style == "rush" or self.gap(foe) <= CLOSE / 2
        if held is None or position.risk(self.hero) > MOST_RISK:
            choices = [weapon for weapon in spares if not (held and weapon.may_explode)]
        else:
            choices = [w for w in spares if w.is_melee and wants_blade and not held.is_melee]
        if best := max(choices, key=lambda weapon: weapon.damage, default=None):
            yield self.closing(self.order("ready", using=best.name), foe, best.reach)

    def striking(self, foe: Hero) -> Iterator[StepOrder]:
        position, hero, weapon = self.position, self.hero, self.weapon
        hostile = [(a, p) for a, p in self.at_hand() if p.is_hostile]
        blow = weapon.damage if weapon and hero.readied else 0
        options = sorted(hostile, key=lambda pair: -_worth(pair[1]))
        fresh = [(a, p) for a, p in options if all(p.name != e.name for e in foe.effects)]
        for action, power in (pair for pair in fresh if _worth(pair[1]) >= blow):
            yield from self.using(action, power, foe)
        if weapon and hero.readied and self.gap(foe) <= weapon.reach + 2 * position.pace(hero) + 1:
            order = self.aiming(foe, weapon)
            if not weapons.hindrance(after_moves(position, [order], foe.name), order):
                yield order
        for action, power in (pair for pair in fresh if _worth(pair[1]) < blow):
            yield from self.using(action, power, foe)

    def aiming(self, foe: Hero, weapon: Weapon) -> StepOrder:
        position, hero = self.position, self.hero
        is_barred = foe.action == "guard" or foe in guards_against(position, hero)
        order = replace(self.order("attack", foe), overreach=self.style == "rush" or is_barred)
        if weapon.is_melee or exceeds(self.gap(foe), position.rules.reach.nearest_shot):
            return self.closing(order, foe, weapon.reach)
        (x, y), (fx, fy) = hero.at, foe.bound_for
        return along(position, order, [(2 * x - fx, 2 * y - fy)])

    def biding(self, foe: Hero) -> Iterator[StepOrder]:
        """The orders to try for a figure that has no attack this count."""
        position, hero, weapon = self.position, self.hero, self.weapon
        ranges = [power.range for _, power in self.at_hand() if power.is_hostile]
        reach = max([*ranges, weapon.reach if weapon else 0])
        threats = [f for f in self.foes if f.plan and f.plan.target == hero.name]
        blows = [f for f in threats if f.action == "attack"]
        if not self.is_armed:
            is_light = weapon is not None and weapon.type == "light"
            yield self.closing(self.order("parry" if is_light else "ready"), foe, reach or 1)
        if self.style == "hold" and self.gap(foe) <= CLOSE and self.has_a_shooter():
            yield self.order("guard", foe)
        if self.style != "rush" and (blows or any(f.action == "cast" for f in threats)):
            defence = self.order("dodge" if blows else "resist")
            yield self.closing(defence, foe, reach) if reach else defence
        if not reach:
            yield self.going(self.order("dodge"), self.goal())
        is_near = (
            self.gap(foe) <= reach + position.pace(hero) and position.sight(hero, foe).is_detected
        )
        stays = self.style == "hold"
        yield self.closing(self.order("dodge" if is_near or stays else "run"), foe, reach)

    def has_a_shooter(self) -> bool:
        friends = self.position.friends(self.hero)
        return any((arm := self.position.weapon(f)) and not arm.is_melee for f in friends)


def _worth(power: Power) -> float:
    """A power's worth in damage a count, to compare with a weapon's."""
    return (power.amount if power.effect == "damage" else 1) / power.counts


class StepTactics(Tactics):
    def doctrine(self, position: Encounter, name: str, style: Doctrine) -> StepOrder:
        return doctrine(position, name, style)

    def take_cover(self, position: Encounter, name: str) -> StepOrder:
        dodge = StepOrder(figure=name, action="dodge")
        return StepOrder(figure=name) if objections(position, dodge) else dodge

    def supposed_roll(self, position: Encounter, dice: Dice) -> int | None:
        return dice.sides if dice.sides == 100 else None
