"""A shot, from the pool to where the bullet ends up. Also aiming and reloading."""

from dataclasses import dataclass

from tabletop.engine.dice import Dice, Modifier, stack
from tabletop.geometry.cover import behind_body
from tabletop.geometry.paths import Path, Segments, segments
from tabletop.geometry.plane import exceeds
from tabletop.systems.ballad.course import course, intended_landing
from tabletop.systems.ballad.facts import (
    Aimed,
    Fired,
    InTheLine,
    Reloaded,
    StruckWall,
    Zigzagged,
)
from tabletop.systems.ballad.limits import movement_penalty, within_half_mob
from tabletop.systems.ballad.rolls import dice_in, even_chance, hurt, wins
from tabletop.systems.ballad.sighting import posture
from tabletop.systems.ballad.state import Fighter, Firefight, Shot, Umpire
from tabletop.systems.ballad.tables import Tables
from tabletop.systems.ballad.wounds import Blow, strike


@dataclass(frozen=True)
class Result:
    hit: bool
    """Whether the roll succeeded. A wall or a bystander may still have taken the bullet."""
    blows: tuple[Blow, ...] = ()


def aim_bonus(rules: Tables, shooter: Fighter, phases: int) -> int:
    aim, skill = rules.aim, shooter.stats.proficiency
    if shooter.gun.ease_of_aim:
        return aim.bonus * min(phases, aim.eased_phases)
    if skill < aim.beginner_below:
        return max(0, min(aim.bonus * min(phases, aim.eased_phases), aim.beginner_cap - skill))
    return aim.bonus * min(phases, aim.phases)


def phases_aimed(shooter: Fighter, target: str) -> int:
    aim = shooter.aim
    return aim.phases if aim and aim.target == target and not shooter.plan.moves else 0


def aim(referee: Umpire, shot: Shot) -> None:
    shooter = referee.state[shot.shooter]
    phases = phases_aimed(shooter, shot.target) + 1
    referee.record(Aimed(shot, phases, aim_bonus(referee.state.rules, shooter, phases)))


def reload(referee: Umpire, name: str) -> None:
    fighter = referee.state[name]
    if fighter.loading + 1 >= fighter.gun.load:
        referee.record(Reloaded(name, fighter.gun.rounds, 0))
    else:
        referee.record(Reloaded(name, fighter.ammo, fighter.loading + 1))


def missile_pool(position: Firefight, shot: Shot) -> tuple[Modifier, ...]:
    rules, shooter = position.rules, position[shot.shooter]
    return stack(
        Modifier(shooter.stats.proficiency, "proficiency"),
        Modifier(aim_bonus(rules, shooter, phases_aimed(shooter, shot.target)), "aim"),
        movement_penalty(rules, shooter, shooter.plan),
        *hurt(shooter),
    )


def required(position: Firefight, shot: Shot) -> tuple[Modifier, ...]:
    """The RS, before anything that the target has to roll for."""
    shooting, grade = position.rules.shooting, shot.cover.grade
    cover = 0
    if position.rules.options.cover_adds_rs and grade != "none" and grade != "full":
        cover = shooting.cover_rs[grade]
    return stack(
        Modifier(shooting.base_rs, "base"),
        Modifier(shot.band * shooting.band_rs, "range"),
        Modifier(cover, f"{grade} cover"),
    )


def counted_path(position: Firefight, mover: Fighter) -> Path:
    """The declared path, cut short at any known blocker."""
    plan = mover.plan
    return plan.path.part(0, course(position, mover).reach if plan.reach is None else plan.reach)


def evasive_segments(position: Firefight, shot: Shot) -> Segments | None:
    """None unless the target runs fast and far enough to try for Moving Target."""
    mover = position[shot.target]
    if not mover.plan.is_hasty:
        return None
    path = counted_path(position, mover)
    if within_half_mob(mover, path.direct):
        return None
    return segments(path, shot.origin, position.terrain.measures)


def moving_target(referee: Umpire, shot: Shot) -> Modifier:
    """Running across the line of fire earns the bonus; running along it does not."""
    position, mover = referee.state, shot.target
    shooting = position.rules.shooting
    if (cut := evasive_segments(position, shot)) is None:
        return Modifier(0, "Moving Target")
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


def shoot(referee: Umpire, shot: Shot) -> Result:
    shooter = referee.state[shot.shooter]
    pool, needed = missile_pool(referee.state, shot), required(referee.state, shot)
    if dice_in(pool):
        needed = stack(*needed, referee.settle(moving_target, shot))
    successes = referee.roll(Dice(shooter.name, "to hit", dice_in(pool), tn=shooter.gun.tn))
    fired = Fired(shot, pool, needed, successes, shooter.ammo - 1)
    referee.record(fired)
    if not fired.hits:
        return Result(False)
    return Result(True, referee.settle(_find_a_mark, shot, fired.margin, dice_in(pool)))


def _find_a_mark(referee: Umpire, shot: Shot, margin: int, pool: int) -> tuple[Blow, ...]:
    """The bullet meets each bystander that hides its location, then the wall, then the target."""
    position = referee.state
    gun, face = position[shot.shooter].gun, _location(referee, shot)
    location = position.terrain.measures.location(face)
    for bystander in shot.bystanders:
        if face in bystander.cover.locations and _is_hit(referee, shot, bystander.name, location):
            return (referee.settle(stray, shot.shooter, bystander.name, pool),)
    wall = next((wall for wall in shot.walls if wall.face == face), None)
    if wall is None:
        return (strike(referee, shot.target, location, gun, margin),)
    referee.record(StruckWall(shot.target, location, wall.label, wall.armour))
    if wall.armour is None:
        return ()
    return (strike(referee, shot.target, location, gun, margin, wall.armour),)


def _location(referee: Umpire, shot: Shot) -> int:
    exposed = [face for face in range(1, 11) if face not in shot.cover.locations]
    if referee.state.rules.options.cover_adds_rs and 0 < len(exposed) < 10:
        dice = Dice(shot.shooter, "for one of the exposed locations", sides=len(exposed))
        return exposed[referee.roll(dice) - 1]
    return referee.roll(Dice(shot.shooter, "for the location"))


def _is_hit(referee: Umpire, shot: Shot, name: str, location: str) -> bool:
    position, bystander = referee.state, referee.state[name]
    plan = bystander.plan
    if not bystander.takes_room or (plan.progress != "waiting" and _is_clear(position, shot, name)):
        referee.record(InTheLine(name, shot.target, location, "gone"))
        return False
    if plan.progress == "waiting" and not plan.acts and even_chance(referee, name, "to dodge"):
        referee.record(InTheLine(name, shot.target, location, "dodged"))
        return False
    referee.record(InTheLine(name, shot.target, location, "hit"))
    return True


def _is_clear(position: Firefight, shot: Shot, name: str) -> bool:
    """Whether a bystander's intended landing hides none of the target."""
    bystander = position[name]
    plan = bystander.plan
    stance = bystander.stance if plan.stopped else plan.last_stance
    body = position.body(intended_landing(position, bystander), posture(stance, plan.moves))
    return not exceeds(behind_body(position.terrain.measures, shot.eye, shot.body, body).hidden, 0)


def stray(referee: Umpire, shooter: str, victim: str, pool: int) -> Blow:
    """A bullet in someone that it was not meant for: a new location, and half the pool for BS."""
    gun, measures = referee.state[shooter].gun, referee.state.terrain.measures
    location = measures.location(referee.roll(Dice(shooter, "for a new location")))
    margin = referee.roll(Dice(shooter, "half the pool for BS", pool // 2, tn=gun.tn))
    return strike(referee, victim, location, gun, margin)
