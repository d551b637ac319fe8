"""The orders that a figure gives itself, from what its party can see."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.board.seats import Doctrine
from tabletop.engine.dice import Dice
from tabletop.geometry.plane import Point
from tabletop.systems.common.goals import (
    by_priority,
    escape_for,
    objective_for,
    search_spot,
    style_for,
    to_free,
)
from tabletop.systems.common.walking import towards
from tabletop.systems.petal_throne.rules.actions import why_not
from tabletop.systems.petal_throne.rules.facts import Enchanted, Wounded
from tabletop.systems.petal_throne.rules.legality import foreseen, freeing, rehearsed
from tabletop.systems.petal_throne.rules.movement import after_moving, closing_in
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import in_reach
from tabletop.systems.petal_throne.rules.state import Encounter, Fighter
from tabletop.systems.petal_throne.rules.tables import FEET
from tabletop.systems.protocol.tactics import Tactics

CANDIDATES = 4
"""How many of the nearest enemies a figure considers."""
ROUNDS_SEARCHED = 2
"""The rounds for which a figure that sees nobody keeps heading for one place."""


def doctrine(position: Encounter, name: str, style: Doctrine) -> PetalOrder:
    table = foreseen(position, name)
    fighter, hold = table[name], PetalOrder(figure=name, phase=position.phase)
    if escape := escape_for(table, fighter):
        runs = replace(hold, path=towards(table, name, escape, table.allowance(fighter)))
        return hold if rehearsed(position, runs).objections else runs
    style = style_for(table, fighter, style)
    for captive in to_free(table, fighter)[:1]:
        if (frees := freeing(position, hold, captive)).target and not (
            style == "hold" and frees.path
        ):
            return frees
    enemies = table.enemies(fighter)
    enemies = [enemy for enemy in enemies if table.is_enemy(enemy.own_side, fighter)] or enemies
    enemies = sorted(enemies, key=lambda enemy: table.distance(enemy, fighter))
    enemies = by_priority(table, fighter, enemies)[:CANDIDATES]
    path = () if style == "hold" else _path(table, fighter, enemies, style)
    moves, there = replace(hold, path=path), after_moving(table, name, path)
    deeds = _deeds(there, moves, enemies, style)
    order = next((deed for deed in deeds if not why_not(there, deed, fighter.at)), moves)
    return hold if rehearsed(position, order).objections else order


def _deeds(
    position: Encounter, order: PetalOrder, enemies: list[Fighter], style: Doctrine
) -> Iterator[PetalOrder]:
    """The attacks to try, best first: sleep and control on the strongest, harm on the weakest."""
    fighter = position[order.figure]
    weakest_first = by_priority(position, fighter, sorted(enemies, key=lambda enemy: enemy.hp))
    blows = [replace(order, action="strike", target=enemy.name) for enemy in weakest_first]
    yield from blows if style == "rush" else ()
    for spell in position.spells_left(fighter):
        harms = position.rules.spells[spell].effect == "damage"
        for enemy in weakest_first if harms else reversed(weakest_first):
            yield replace(order, action="cast", spell=spell, target=enemy.name)
    yield from blows
    yield from (replace(order, action="shoot", target=enemy.name) for enemy in weakest_first)


def _path(
    position: Encounter, fighter: Fighter, enemies: list[Fighter], style: Doctrine
) -> tuple[Point, ...]:
    name, allowance = fighter.name, position.allowance(fighter)
    if any(in_reach(position, fighter, enemy) for enemy in enemies):
        return ()
    goal = objective_for(position, fighter) if style == "advance" or not enemies else None
    if goal and goal != fighter.at:
        return towards(position, name, goal, allowance)
    if goal and all(objective_for(position, replace(fighter, at=e.at)) != e.at for e in enemies):
        return ()
    if not enemies:
        return towards(position, name, search_spot(position, fighter, ROUNDS_SEARCHED), allowance)
    if style == "advance":
        stays = PetalOrder(figure=name)
        if any(
            not why_not(position, d, fighter.at) for d in _deeds(position, stays, enemies, style)
        ):
            return ()
        if (
            0
            < (reach := _longest_reach(position, fighter))
            < position.distance(fighter, enemies[0])
        ):
            return towards(position, name, enemies[0].at, allowance, 0.9 * reach)
    return closing_in(position, fighter, enemies[0])


def _longest_reach(position: Encounter, fighter: Fighter) -> float:
    rules, missile = position.rules, position.kit(fighter).missile
    feet = [rules.spells[spell].range for spell in position.spells_left(fighter)]
    feet += [rules.missiles[missile].long] if missile and position.shots_left(fighter) else []
    return max(feet, default=0.0) / FEET


class PetalTactics(Tactics):
    wounding = (Wounded, Enchanted)

    def doctrine(self, position: Encounter, name: str, style: Doctrine) -> PetalOrder:
        return doctrine(position, name, style)

    def supposed_roll(self, position: Encounter, dice: Dice) -> int | None:
        # Equal rolls for surprise leave nobody surprised.
        return 1 if dice.key in ("to hit", "for surprise") else None
