"""The quick approach: until anyone is noticed, a long path plays on with no further orders."""

import math

from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import exceeds, reaches
from tabletop.memo import altered
from tabletop.systems.ballad.rules.declarations import BalladOrder, Declaration
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.paths import surveyed
from tabletop.systems.ballad.rules.state import Fighter, Firefight


def may_go_far(position: Firefight, order: BalladOrder) -> bool:
    """Whether the order may have a path that takes more than one phase."""
    is_plain_move = order.action == "hold" and not order.swap
    return position.is_quiet and is_plain_move and position[order.figure].is_aware


def in_stages(position: Firefight, order: BalladOrder) -> tuple[BalladOrder, BalladOrder | None]:
    """This phase's part of an order, and the order for the rest of its path if there is any."""
    if not (order.path and may_go_far(position, order)):
        return order, None
    fighter = position[order.figure]
    path, limit = Path.through(fighter.at, order.path), allowance(position.rules, fighter, order)
    way = surveyed(position, path, "prone" if order.stance == "prone" else "standing")
    if way.stop or not exceeds(way.cost, limit) or not (first := way.within(limit)).length:
        return order, None
    rest = path.part(first.length, path.length)
    return (
        altered(order, path=first.points[1:], end_stance=None, door=None),
        altered(order, path=rest.points[1:], initiative=0),
    )


def is_sneaking(position: Firefight, side: str) -> bool:
    """Whether a side is in the middle of a long path. It is then offered no unplanned shots."""
    return position.is_quiet and any(f.side == side and f.plan.onward for f in position.fighting())


def _last(position: Firefight, fighter: Fighter) -> Declaration | None:
    return fighter.declared if position.between_phases else fighter.last_plan


def is_under_way(position: Firefight, side: str) -> bool:
    """Whether a side has a long path to go on with. Any halt or hindrance ends them all."""
    if not position.is_quiet:
        return False
    ours = (each for each in position.fighting() if each.side == side and each.is_aware)
    moves = [(f, plan) for f in ours if (plan := _last(position, f)) and plan.order.path]
    return any(plan.onward for _, plan in moves) and all(
        reaches(0, math.dist(mover.at, plan.order.path[-1])) for mover, plan in moves
    )


def carried_on(position: Firefight, name: str) -> BalladOrder | None:
    """The rest of the figure's long path, or a hold while its friends finish theirs."""
    fighter = position[name]
    last = fighter.last_plan
    if position.melee or last is None or not is_under_way(position, fighter.side):
        return None
    return last.onward or (BalladOrder(figure=name) if last.order.action == "hold" else None)


def sees_someone_new(position: Firefight, name: str) -> bool:
    """Whether an enemy walked into the figure's sight after its last move, with no halt offered."""
    fighter = position[name]
    if (last := fighter.last_plan) is None:
        return False
    return any(
        position.sight(fighter, enemy).is_detected
        for enemy in position.enemies(fighter)
        if enemy.name in last.unseen and ("unforeseen", enemy.name) not in last.met
        if not position.is_hidden(enemy.name)
    )
