"""What a target's own move adds to the RS: Moving Target, and Active Defense."""

from tabletop.engine.dice import Dice, Modifier
from tabletop.geometry.measures import GRADES, Grade
from tabletop.geometry.movement.paths import Path, Segments, segments
from tabletop.geometry.plane import Point, reaches
from tabletop.geometry.sight.cover import behind_walls
from tabletop.geometry.terrain import Terrain
from tabletop.systems.ballad.rules.blocking import course, intended_landing
from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.facts import Defended, Zigzagged
from tabletop.systems.ballad.rules.limits import within_half_mob, within_third_of_mob
from tabletop.systems.ballad.rules.rolls import adr_test, wins
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee, posture

NO_DEFENCE = Modifier(0, "Moving Target")


def may_defend(target: Fighter) -> bool:
    """Whether the figure makes the kind of move that either defence needs."""
    plan = target.declared
    return plan is not None and plan.is_hasty


def defence(referee: Referee, shot: Shot) -> Modifier:
    """What the target's move adds to the RS: Active Defense or Moving Target.

    One needs a move of more than half MOB and the other of no more, so they never add up.
    """
    if dives_for_cover(referee.state, shot):
        return _active_defense(referee, shot)
    return moving_target(referee, shot)


def dives_for_cover(position: Firefight, shot: Shot) -> bool:
    target = position[shot.target]
    if not may_defend(target):
        return False
    plan, reach = target.plan, position.rules.reactions.defense_reach
    is_in_time = shot.kind == "declared" and plan.progress != "waiting"
    is_short = reaches(reach, plan.cost) and within_half_mob(target, plan.cost)
    if not (is_in_time and is_short and plan.moves and not plan.acts):
        return False
    body = position.body(intended_landing(position, target), posture(plan.last_stance, True))
    return betters(behind_walls(position.terrain, shot.eye, body).grade, shot)


def betters(grade: Grade, shot: Shot) -> bool:
    """Whether this class of cover is better than the one that the shot was declared with."""
    return GRADES.index(grade) > max(map(GRADES.index, (shot.cover.grade, shot.measured)))


def _active_defense(referee: Referee, shot: Shot) -> Modifier:
    target, tn = referee.state[shot.target], referee.state.rules.reactions.defense_tn
    successes = None
    if within_third_of_mob(target, target.plan.cost) or adr_test(
        referee, target.name, shot.shooter
    ):
        successes = referee.roll(Dice(target.name, "for Active Defense", target.stats.adr, tn=tn))
    referee.record(Defended(target.name, shot.shooter, successes))
    return Modifier(successes or 0, "Active Defense")


def counted_path(position: Firefight, mover: Fighter) -> Path:
    """The declared path as far as its intended landing, whether or not the move has been made."""
    plan = mover.plan
    return plan.path.part(0, plan.gone if plan.progress == "done" else course(position, mover).end)


def evasive_segments(position: Firefight, shot: Shot) -> Segments | None:
    """The target's move, cut into lateral and non-lateral segments.

    None unless it runs fast and far enough to try for Moving Target.
    """
    mover = position[shot.target]
    if not may_defend(mover):
        return None
    path = counted_path(position, mover)
    if within_half_mob(mover, path.direct):
        return None
    return position.terrain.remember(_segments, path, shot.origin)


def _segments(terrain: Terrain, path: Path, shooter: Point) -> Segments:
    return segments(path, shooter, terrain.measures)


def moving_target(referee: Referee, shot: Shot) -> Modifier:
    """Roll for the Moving Target bonus, and return it.

    Running across the line of fire earns the bonus; running along it does not.
    """
    position, mover = referee.state, shot.target
    shooting = position.rules.shooting
    if (cut := evasive_segments(position, shot)) is None:
        return NO_DEFENCE
    won = not cut.non_lateral or (
        cut.lateral > 0
        and wins(
            referee,
            Dice(mover, "for lateral segments", cut.lateral, tn=shooting.moving_tn),
            Dice(mover, "for non-lateral segments", cut.non_lateral, tn=shooting.moving_tn),
        )
    )
    bonus = won * (shooting.sprinting_rs if position[mover].plan.sprints else shooting.moving_rs)
    referee.record(Zigzagged(mover, shot.shooter, cut.lateral, cut.non_lateral, bonus))
    return Modifier(bonus, "Moving Target")
