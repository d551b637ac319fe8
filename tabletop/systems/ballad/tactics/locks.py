"""What a doctrine does when a locked door bars its only way."""

import math

from tabletop.board.doors import is_at, locked_doors, without_locks
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.routing import heading_for
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.memo import altered
from tabletop.systems.ballad.interface.editor import plotted
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.forcing import door_rs, forcing_pool
from tabletop.systems.ballad.rules.rolls import dice_in
from tabletop.systems.ballad.rules.state import Firefight

WORTH_FORCING = 1.0
"""Yards nearer to its goal that a figure must get by a door, for it to be forced."""


def at_the_lock(known: Firefight, base: BalladOrder, goal: Point) -> BalladOrder | None:
    """The order to force the door that bars the way to a goal, or to go up to it."""
    me, terrain = known[base.figure], known.terrain
    if not (locks := locked_doors(terrain)):
        return None
    may_climb, unlocked = base.stance != "prone", without_locks(known).terrain
    way = unlocked.remember(heading_for, me.at, goal, may_climb)
    stop = survey(terrain, way, may_climb).stop
    if stop is None or stop[1] not in locks:
        return None

    def shortfall(ground: Terrain) -> float:
        tried = survey(ground, ground.remember(heading_for, me.at, goal, may_climb), may_climb)
        return math.dist(tried.within(math.inf).end, goal)

    door = terrain.walls[stop[1]]
    is_too_strong = dice_in(forcing_pool(known, me.name)) < door_rs(known, door)
    if is_too_strong or shortfall(terrain) < shortfall(unlocked) + WORTH_FORCING:
        return None
    if is_at(terrain, me.at, stop[1]):
        stance = "standing" if may_climb else "prone"
        return altered(base, stance=stance, action="force", door=door.middle)
    order = altered(base, mode="hasty" if may_climb else "cautious")
    return plotted(known, order, survey(terrain, way, may_climb).within(math.inf).points[1:])
