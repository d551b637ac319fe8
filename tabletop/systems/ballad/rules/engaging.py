"""Engage and Charge, and the sprint that may escape them."""

import math

import shapely

from tabletop.engine.dice import Dice
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, exceeds
from tabletop.systems.ballad.rules.approach import approach, reach_to_spare
from tabletop.systems.ballad.rules.blocking import intended_landing
from tabletop.systems.ballad.rules.facts import (
    Engaged,
    FellShort,
    HeldAction,
    Landed,
    Raced,
    Replotted,
)
from tabletop.systems.ballad.rules.limits import allowance, are_adjacent
from tabletop.systems.ballad.rules.movement import move
from tabletop.systems.ballad.rules.paths import doors_on, surveyed, takes_ladder
from tabletop.systems.ballad.rules.pauses import gunners_ahead, shots_at
from tabletop.systems.ballad.rules.rolls import wins
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee


def awaited(position: Firefight, engager: Fighter) -> tuple[str, ...]:
    """The figures whose fire an engager must face before contact: everyone's but its target's."""
    if not engager.is_fighting:
        return ()
    shooters = [shot.shooter for shot in shots_at(position, engager)]
    shooters += [gunner.name for gunner in gunners_ahead(position, engager)]
    return tuple(name for name in shooters if name != engager.plan.order.target)


def terrain_tn(position: Firefight, fighter: Fighter) -> int:
    zones = (
        z for z in position.ground if shapely.intersects_xy(shapely.Polygon(z.points), *fighter.at)
    )
    return max((zone.tn for zone in zones), default=position.rules.engaging.open_ground)


def escapes(referee: Referee, engager: str, target: str) -> bool:
    position = referee.state
    plan, theirs = position[engager].plan, position[target].plan
    if not theirs.sprints or not theirs.moves or theirs.stopped:
        return False
    landing = intended_landing(position, position[target])
    if reach_to_spare(position, position[engager], position[target], landing) >= 0:
        return False
    covered = plan.cost / (2 if plan.order.action == "charge" else 1)
    needed = max(0, position.rules.engaging.escape - math.ceil(covered - TOLERANCE))
    sprinter, chaser = (
        Dice(f.name, "MOB in the chase", f.stats.mob, tn=terrain_tn(position, f))
        for f in (position[target], position[engager])
    )
    gets_away = wins(referee, sprinter, chaser, by=needed)
    referee.record(Raced(target, engager, needed, gets_away))
    return gets_away


def close_in(referee: Referee, name: str) -> None:
    """Finish an Engage or a Charge, once the shots that it waited for have been fired."""
    position, engager = referee.state, referee.state[name]
    target = position[engager.plan.order.target or name]
    if engager.plan.stopped or not engager.is_fighting:
        move(referee, name)
    elif not target.is_fighting:
        referee.record(HeldAction(name, "is already out of the fight.", target.name))
        referee.record(Landed(name, 0.0))
    elif escapes(referee, name, target.name):
        move(referee, name)
    else:
        _make_contact(referee, name, target)


def _make_contact(referee: Referee, name: str, target: Fighter) -> None:
    position, engager = referee.state, referee.state[name]
    declared, limit = engager.plan.path, allowance(position.rules, engager, engager.plan.order)
    still_leads_there = are_adjacent(position, declared.end, target.at)
    path = approach(position, engager, target, declared) if still_leads_there else None
    if path is None or exceeds(surveyed(position, path, "standing").cost, limit):
        path = approach(position, engager, target, Path((engager.at,))) or declared
    if exceeds((way := surveyed(position, path, "standing")).cost, limit):
        path = way.within(limit)
    doors, cost = doors_on(position, path, "standing"), surveyed(position, path, "standing").cost
    if path != declared:
        referee.record(Replotted(name, path, tuple(doors), cost))
    move(referee, name)
    position, engager, target = referee.state, referee.state[name], referee.state[target.name]
    if engager.is_fighting and target.is_fighting:
        arrived = are_adjacent(position, engager.at, target.at)
        arrived = arrived and not takes_ladder(position, engager.plan)
        referee.record((Engaged if arrived else FellShort)(name, target.name))
