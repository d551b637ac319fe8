"""Take Cover: spending an Action to duck as a declared shot is fired."""

from tabletop.board.scenario import Stance
from tabletop.geometry.measures import GRADES, Grade
from tabletop.geometry.sight.cover import behind_walls
from tabletop.geometry.sight.silhouette import Silhouette
from tabletop.memo import altered
from tabletop.systems.ballad.rules.declarations import Ruling, Shot
from tabletop.systems.ballad.rules.defences import betters
from tabletop.systems.ballad.rules.facts import TookCover
from tabletop.systems.ballad.rules.limits import why_no_action
from tabletop.systems.ballad.rules.paths import cost_so_far
from tabletop.systems.ballad.rules.rolls import adr_test
from tabletop.systems.ballad.rules.sighting import overruled, wall_label
from tabletop.systems.ballad.rules.state import Firefight, Referee, posture

LOW_STANCES: tuple[Stance, ...] = ("crouched", "prone")
BEST_GAINED: Grade = "eight-tenths"


def ways_to_duck(position: Firefight, shot: Shot) -> dict[Stance, Grade]:
    """The stances in which the target may take cover from a shot, each with the cover it gives.

    The best cover comes first. Lying down is left out if it gives no more than crouching.
    """
    target = position[shot.target]
    plan = target.plan
    is_free = plan.is_steady and not (plan.acts or plan.spent or position.foes(target))
    was_asked = any(kind == "under fire" for kind, _ in plan.met)
    if shot.kind != "declared" or not (is_free and target.is_fighting) or was_asked:
        return {}
    if why_no_action(position, target) or position.useless(target, "leg"):
        return {}
    ways: dict[Stance, Grade] = {}
    for stance in LOW_STANCES:
        grade = _ducked(position, shot, stance).grade
        if betters(grade, shot) and grade not in ways.values():
            ways = {stance: grade, **ways}
    return ways


def _ducked(position: Firefight, shot: Shot, stance: Stance) -> Silhouette:
    target = position[shot.target]
    body = position.body(target.at, posture(stance, target.plan.gone > 0))
    return behind_walls(position.terrain, shot.eye, body)


def if_in_time(position: Firefight, shot: Shot, stance: Stance) -> Shot:
    """The shot's terms against a target that ducks in time: its cover is one class better."""
    if shot.cover.grade == BEST_GAINED:
        return shot
    terrain, ducked = position.terrain, _ducked(position, shot, stance)
    grade = GRADES[GRADES.index(shot.cover.grade) + 1]
    better = overruled(terrain.measures, shot, Ruling(cover=grade))
    # What is newly hidden is behind the wall that it ducks under, which a bullet may go through.
    number = next(number for face in range(1, 11) for number in ducked.walls_over(face))
    label, armour = (
        wall_label(terrain, position.secret_doors, number),
        terrain.obstacle(number).armour,
    )
    walls = (w if w in shot.walls else altered(w, label=label, armour=armour) for w in better.walls)
    return altered(better, ruling=shot.ruling, walls=tuple(walls))


def take_cover(referee: Referee, shot: Shot, stance: Stance) -> Shot:
    """Have the target duck, and return the shot's new terms."""
    position = referee.state
    better = if_in_time(position, shot, stance)
    is_in_time = better is not shot and adr_test(referee, shot.target, shot.shooter)
    shot, plan = better if is_in_time else shot, position[shot.target].plan
    cost = cost_so_far(position, plan) if plan.gone else 0.0
    referee.record(TookCover(shot.target, shot.shooter, stance, shot.cover.grade, is_in_time, cost))
    return shot


def stance_ordered(position: Firefight, shot: Shot) -> Stance | None:
    """The stance in which the target's order has it take cover from this shot, if it does."""
    if "take cover" not in position[shot.target].plan.order.react:
        return None
    return next(iter(ways_to_duck(position, shot)), None)
