"""A shot, from the pool to where the bullet ends up."""

from dataclasses import dataclass
from typing import Any, Literal

from tabletop.engine.dice import Dice, Modifier, stack, total
from tabletop.geometry.plane import exceeds
from tabletop.geometry.sight.cover import behind_body
from tabletop.geometry.sight.silhouette import Silhouette
from tabletop.systems.ballad.rules.aiming import aim_bonus, phases_aimed
from tabletop.systems.ballad.rules.blocking import intended_landing
from tabletop.systems.ballad.rules.called_shots import call_cost, is_behind_wall, location
from tabletop.systems.ballad.rules.defences import defence
from tabletop.systems.ballad.rules.facts import Fired, InTheLine, Strayed, StruckWall
from tabletop.systems.ballad.rules.limits import movement_penalty
from tabletop.systems.ballad.rules.questions import name_for
from tabletop.systems.ballad.rules.rolls import dice_in, even_chance, hurt
from tabletop.systems.ballad.rules.state import (
    Fighter,
    Firefight,
    Referee,
    Ruling,
    Shield,
    Shot,
    posture,
)
from tabletop.systems.ballad.rules.wounds import Blow, strike


@dataclass(frozen=True)
class Result:
    hit: bool
    """Whether the roll succeeded. A wall or a bystander may still have taken the bullet."""
    blows: tuple[Blow, ...] = ()


@dataclass(frozen=True)
class Arrival:
    """A bullet that has got to the target: where, and through how much armour of a wall."""

    location: str
    shielding: int


def missile_pool(position: Firefight, shot: Shot) -> tuple[Modifier, ...]:
    rules, shooter, ruling = position.rules, position[shot.shooter], shot.ruling or Ruling()
    aimed = 0 if shot.kind == "suppressive" else phases_aimed(shooter, shot.target)
    pool = stack(
        Modifier(shooter.stats.proficiency, "proficiency"),
        Modifier(aim_bonus(rules, shooter, aimed), "aim"),
        movement_penalty(rules, shooter, shooter.plan),
        call_cost(position, shot),
        *([shot.penalty] if shot.penalty else []),
        *hurt(shooter),
        Modifier(ruling.pool, ruling.reason or "the referee"),
    )
    if shot.kind != "suppressive":
        return pool
    return stack(*pool, Modifier(dice_in(pool) // 2 - dice_in(pool), "half for Suppressive Fire"))


def required(position: Firefight, shot: Shot) -> tuple[Modifier, ...]:
    """The RS, before anything that the target has to roll for."""
    shooting, grade, ruling = position.rules.shooting, shot.cover.grade, shot.ruling or Ruling()
    cover = 0
    if position.rules.options.cover_adds_rs and grade != "none" and grade != "full":
        cover = shooting.cover_rs[grade]
    return stack(
        Modifier(shooting.base_rs, "base"),
        Modifier(shot.band * shooting.band_rs, "range"),
        Modifier(cover, f"{grade} cover"),
        Modifier(shooting.melee_rs if shot.melee else 0, "into melee"),
        Modifier(ruling.rs, ruling.reason or "the referee"),
    )


def shoot(referee: Referee, shot: Shot) -> Result:
    shooter = referee.state[shot.shooter]
    pool, needed = missile_pool(referee.state, shot), required(referee.state, shot)
    if dice := dice_in(pool):
        needed = stack(*needed, referee.settle(defence, shot))
    note = f"The shot at {shot.target} needs {total(needed)}."
    # Only a burst can fall on a figure that the shooter's side has never seen.
    if (
        shot.kind == "suppressive"
        and name_for(referee.state, shot.shooter, shot.target) != shot.target
    ):
        note = "The burst falls on someone unseen."
    successes = referee.roll(Dice(shooter.name, "to hit", dice, tn=shooter.gun.tn, note=note))
    hits = successes >= total(needed) and total(pool) > 0
    fired = Fired(shot, pool, needed, successes, hits, shooter.ammo - (shot.kind != "suppressive"))
    referee.record(fired)
    if fired.hits:
        return Result(True, referee.settle(_find_a_mark, shot, fired.margin, dice))
    if dice and shot.melee:
        return Result(False, referee.settle(_miss_into_melee, shot, -fired.margin, dice))
    return Result(False)


def _miss_into_melee(referee: Referee, shot: Shot, by: int, pool: int) -> tuple[Blow, ...]:
    rules = referee.state.rules
    others = [name for name in shot.melee if referee.state[name].takes_room]
    if not others or (by > rules.shooting.stray_margin and not rules.options.any_miss_strays):
        return ()
    if not even_chance(referee, shot.shooter, "for a stray bullet"):
        referee.record(Strayed(shot.shooter, None))
        return ()
    names = (name_for(referee.state, shot.shooter, name) for name in others)
    note = ", ".join(f"{n} {name}" for n, name in enumerate(names, 1))
    lot = Dice(shot.shooter, "for who is hit", sides=len(others), note=note)
    victim = others[referee.roll(lot) - 1 if len(others) > 1 else 0]
    referee.record(Strayed(shot.shooter, victim))
    return _stray(referee, shot, victim, pool)


def _find_a_mark(referee: Referee, shot: Shot, margin: int, pool: int) -> tuple[Blow, ...]:
    end = referee.settle(_flight, shot, pool)
    if not isinstance(end, Arrival):
        return end
    gun = referee.state[shot.shooter].gun
    return (strike(referee, shot.target, end.location, gun, margin, end.shielding),)


def _flight(referee: Referee, shot: Shot, pool: int) -> Arrival | tuple[Blow, ...]:
    """Follow a bullet, and return its arrival at the target or the blows that it deals on the way.

    It meets each figure that hides its location, then the wall, then the target.
    """
    face = location(referee, shot)
    part = referee.state.terrain.measures.location(face)
    for shield in shot.shields:
        if face in shield.locations and _takes_it(referee, shot, shield, part):
            return referee.settle(_stray, shot, shield.name, pool)
    for bystander in shot.bystanders:
        if face in bystander.cover.locations and _is_hit(referee, shot, bystander.name, part):
            behind = part if bystander.name == shot.hostage else ""
            return referee.settle(_stray, shot, bystander.name, pool, behind)
    wall = next((w for w in shot.walls if w.face == face), None)
    if wall is None or not is_behind_wall(shot, face):
        return Arrival(part, 0)
    referee.record(StruckWall(shot.target, part, wall.label, wall.armour))
    return () if wall.armour is None else Arrival(part, wall.armour)


def _takes_it(referee: Referee, shot: Shot, shield: Shield, part: str) -> bool:
    """Whether a volunteer takes the bullet.

    A volunteer may since have been felled, or stopped short of its landing.
    """
    friend = referee.state[shield.name]
    if not (friend.takes_room and exceeds(screen(referee.state, shot, friend).hidden, 0)):
        referee.record(InTheLine(friend.name, shot.target, part, "gone"))
        return False
    takes_it = shield.for_certain or even_chance(referee, friend.name, "to take the bullet")
    referee.record(InTheLine(friend.name, shot.target, part, "hit" if takes_it else "missed"))
    return takes_it


def whereabouts(position: Firefight, shot: Shot, name: str) -> Literal["gone", "alert", "fixed"]:
    """How a bystander stands when the bullet comes: gone, alert enough to dodge, or fixed."""
    bystander = position[name]
    plan, is_held = bystander.plan, bystander.withdrawn == "held"
    # One whom the referee has put in the way is there until it moves.
    may_be_clear = plan.moves or not (shot.ruling and name in shot.ruling.bystanders)
    has_gone = plan.progress != "waiting" and may_be_clear and name != shot.hostage
    if not bystander.takes_room or (
        has_gone and not exceeds(screen(position, shot, bystander).hidden, 0)
    ):
        return "gone"
    return "alert" if plan.progress == "waiting" and not plan.acts and not is_held else "fixed"


def _is_hit(referee: Referee, shot: Shot, name: str, part: str) -> bool:
    where = whereabouts(referee.state, shot, name)
    dodges = where == "alert" and even_chance(referee, name, "to dodge")
    outcome: Any = "gone" if where == "gone" else "dodged" if dodges else "hit"
    referee.record(InTheLine(name, shot.target, part, outcome))
    return bool(outcome == "hit")


def screen(position: Firefight, shot: Shot, other: Fighter) -> Silhouette:
    """What a figure will hide of the target from its intended landing."""
    plan = other.plan
    stance = other.stance if plan.stopped else plan.last_stance
    body = position.body(intended_landing(position, other), posture(stance, plan.moves))
    return behind_body(position.terrain.measures, shot.eye, shot.body, body)


def _stray(
    referee: Referee, shot: Shot, victim: str, pool: int, behind: str = ""
) -> tuple[Blow, ...]:
    """Land a bullet in someone that it was not meant for: a new location, and half the pool for BS.

    If that is a hostage, `behind` is the holder's location for which it was bound.
    """
    position, shooter = referee.state, shot.shooter
    gun, stats = position[shooter].gun, position[victim].stats
    note = f"The bullet strikes {name_for(position, shooter, victim)}."
    face = referee.roll(Dice(shooter, "for a new location", note=note))
    part = position.terrain.measures.location(face)
    margin = referee.roll(
        Dice(shooter, "for BS, at half the pool", pool // 2, tn=gun.tn, note=note)
    )
    blow = strike(referee, victim, part, gun, margin)
    if not behind or blow.level < position.rules.hostages.through_level:
        return (blow,)
    referee.record(InTheLine(victim, shot.target, behind, "passed through"))
    worn = stats.armour.get(part)
    body = Modifier(-stats.tou - (worn.pierce if worn else 0), f"{victim}’s TOU and armour")
    return blow, strike(referee, shot.target, behind, gun, margin, 0, body)
