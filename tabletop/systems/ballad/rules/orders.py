"""Drawing up a declaration from an order."""

import math

from tabletop.board.facing import default_facing
from tabletop.board.scenario import Stance
from tabletop.geometry.measures import Posture
from tabletop.geometry.movement.landing import first_touch
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import exceeds, merged, reaches
from tabletop.memo import altered
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.approach import approach
from tabletop.systems.ballad.rules.declarations import (
    CLOSING,
    BalladOrder,
    Chore,
    Declaration,
    Shot,
    Swap,
)
from tabletop.systems.ballad.rules.kit import belongings
from tabletop.systems.ballad.rules.paths import doors_on, surveyed
from tabletop.systems.ballad.rules.sighting import terms
from tabletop.systems.ballad.rules.sneaking import in_stages
from tabletop.systems.ballad.rules.state import Fighter, Firefight, posture
from tabletop.systems.ballad.rules.throwing import throwables
from tabletop.text import match


def draw_up(position: Firefight, order: BalladOrder) -> Declaration:
    """The declaration that the order would come to, legal or not."""
    fighter, measures = position[order.figure], position.terrain.measures
    order, onward = in_stages(position, _spelt_out(position, fighter, order))
    stance: Stance = "standing" if order.stance == "sprinting" else order.stance or fighter.stance
    target = position.figures.get(order.target or "") if order.target != fighter.name else None
    path = _path(position, fighter, order, target)
    chores: list[Chore | Swap] = [*(doors := doors_on(position, path, stance))]
    cost = surveyed(position, path, stance).cost + len(order.swap) * position.rules.movement.swap
    if door := _named_door(position, order, path, doors):
        chores, cost = [*chores, door], cost + measures.door_cost
    for ally in order.swap:
        if (
            ally in position.figures
            and (at := first_touch(path, position[ally].at, measures.base)) is not None
        ):
            chores.append(Swap(at, ally))
    shot, action = None, ACTIONS[order.action]
    if action.is_sighted and target:
        shot = position.remember(
            declared_terms, fighter.name, posture(stance, path.length > 0), target.name
        )
        shot = altered(shot, call=order.call) if order.call else shot
    if order.facing is None and not path.length:
        order = altered(order, facing=fighter.facing)
    facing = position.remember(_facing, fighter.name) if order.facing is None else order.facing
    chores.sort(key=lambda chore: chore.at)
    return Declaration(
        order,
        stance,
        path,
        cost,
        tuple(chores),
        shot,
        facing=facing,
        acts=action.spends,
        first_stance=fighter.stance,
        onward=onward,
    )


def declared_terms(position: Firefight, shooter: str, stance: Posture, target: str) -> Shot:
    """The terms that a shot would be declared on, before any call."""
    return terms(position, position[shooter], stance, position[target])


def _facing(position: Firefight, name: str) -> float:
    return default_facing(position, position[name])


def _spelt_out(position: Firefight, fighter: Fighter, order: BalladOrder) -> BalladOrder:
    """The order with its unspoken parts filled in, such as the stance and the mode."""
    taken = order.stance or ("standing" if order.action in CLOSING else fighter.stance)
    action, at, target = ACTIONS[order.action], order.at, order.target
    if action.targets == "place" and target in position.figures:
        at, target = at or position[target or ""].at, None
    return altered(
        order,
        stance=taken,
        mode="hasty" if taken == "sprinting" or order.action == "charge" else order.mode,
        end_stance=None
        if order.end_stance == taken.replace("sprinting", "standing")
        else order.end_stance,
        at=at,
        item=_item(position, fighter, order),
        target=fighter.name if action.is_on_itself and target is None else target,
        swap=order.swap and tuple(match(name, position.figures) or name for name in order.swap),
    )


def _item(position: Firefight, fighter: Fighter, order: BalladOrder) -> str | None:
    """The order's item as its owner spells it or, if it names none, the first that would do."""
    things = throwables(position, fighter) if order.action == "throw" else []
    if order.action == "pick up" and order.target in position.figures:
        things = belongings(position[order.target or ""])
    return match(order.item, things) or order.item if order.item else next(iter(things), None)


def _path(
    position: Firefight, fighter: Fighter, order: BalladOrder, target: Fighter | None
) -> Path:
    path = Path.through(fighter.at, order.path) if order.path else Path.still(fighter.at)
    if order.action in CLOSING and target:
        return approach(position, fighter, target, path) or path
    for ally in [position[name] for name in order.swap if name in position.figures]:
        # To end on an ally's base is to take its very place.
        if exceeds(position.terrain.measures.base, math.dist(path.end, ally.at)):
            return Path.through(fighter.at, [*path.points[:-1], ally.at])
    return path


def _named_door(
    position: Firefight, order: BalladOrder, path: Path, opened: list[Chore]
) -> Chore | None:
    """The door that the order names, if the path comes within reach of it.

    It is worked from the last point of the path that is within reach of it.
    """
    terrain, reach = position.terrain, position.terrain.measures.door_reach
    if order.action == "force":
        return None
    if order.door is None or (number := terrain.nearest_wall(order.door, reach, "door")) is None:
        return None
    door = terrain.walls[number]
    opens = not door.open and all(chore.wall != number for chore in opened)
    if reaches(reach, terrain.distance(path.end, number)):
        return Chore(path.length, number, opens)
    spans = merged(span for a, b in door.segments() for span in path.spans_near(a, b, reach))
    return Chore(spans[-1][1], number, opens) if spans else None
