"""The orders that a figure gives itself, from what its party can see."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop.board.seats import Doctrine
from tabletop.geometry.plane import Point
from tabletop.systems.common.walking import towards
from tabletop.systems.petal_throne.closing import after_moving, closing_in
from tabletop.systems.petal_throne.knowledge import as_seen_by
from tabletop.systems.petal_throne.orders import foreseen, rehearsed
from tabletop.systems.petal_throne.reach import in_reach, why_not
from tabletop.systems.petal_throne.state import Encounter, Fighter, PetalOrder
from tabletop.systems.petal_throne.tables import FEET

CANDIDATES = 4
"""Only so many of the nearest enemies are weighed."""
SPREAD = 0.7548776662, 0.5698402910
"""Steps across the map that never repeat, and so search all of it."""


def doctrine(position: Encounter, name: str, style: Doctrine) -> PetalOrder:
    known = as_seen_by(position, position[name].side)
    table = foreseen(known, name)
    fighter, hold = table[name], PetalOrder(figure=name, phase=position.phase)
    enemies = table.enemies(fighter)
    enemies = [enemy for enemy in enemies if enemy.sheet.side != fighter.side] or enemies
    enemies = sorted(enemies, key=lambda enemy: math.dist(enemy.at, fighter.at))[:CANDIDATES]
    path = () if style == "hold" else _path(table, fighter, enemies, style)
    moves, there = replace(hold, path=path), after_moving(table, name, path)
    deeds = _deeds(there, moves, enemies, style)
    order = next((deed for deed in deeds if not why_not(there, deed, fighter.at)), moves)
    return hold if rehearsed(known, order).objections else order


def _deeds(
    position: Encounter, order: PetalOrder, enemies: list[Fighter], style: Doctrine
) -> Iterator[PetalOrder]:
    """The best first: sleep and control for the strongest, and harm for the weakest."""
    fighter = position[order.figure]
    weakest_first = sorted(enemies, key=lambda enemy: enemy.hp)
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
    goals = [o for o in position.objectives if o.zone and o.side in (None, fighter.side)]
    if goals and (style == "advance" or not enemies):
        if not any(goal.holds(fighter.at) for goal in goals):
            centre = min((goal.centre for goal in goals), key=lambda at: math.dist(at, fighter.at))
            return towards(position, name, centre, allowance)
        if not any(goal.holds(enemy.at) for goal in goals for enemy in enemies):
            return ()
    if not enemies:
        return towards(position, name, _somewhere(position, fighter), allowance)
    if style == "advance":
        stays = PetalOrder(figure=name)
        if any(
            not why_not(position, d, fighter.at) for d in _deeds(position, stays, enemies, style)
        ):
            return ()
        if 0 < (reach := _longest_reach(position, fighter)) < math.dist(fighter.at, enemies[0].at):
            return towards(position, name, enemies[0].at, allowance, 0.9 * reach)
    return closing_in(position, fighter, enemies[0])


def _longest_reach(position: Encounter, fighter: Fighter) -> float:
    rules, missile = position.rules, position.kit(fighter).missile
    feet = [rules.spells[spell].range for spell in position.spells_left(fighter)]
    feet += [rules.missiles[missile].long] if missile and position.shots_left(fighter) else []
    return max(feet, default=0.0) / FEET


def _somewhere(position: Encounter, fighter: Fighter) -> Point:
    """The middle of the map at first, and then a new place every other round."""
    leg = (position.phase - 1) // 2 * (1 + position.sides.index(fighter.side))
    width, height = position.terrain.size
    return width * ((0.5 + leg * SPREAD[0]) % 1), height * ((0.5 + leg * SPREAD[1]) % 1)
