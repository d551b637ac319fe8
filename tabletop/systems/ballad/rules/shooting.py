"""A shot: its pool, the successes that it needs, and the roll."""

import math
from dataclasses import dataclass

from tabletop.engine.dice import Dice, Modifier, modifier, stack, total
from tabletop.geometry.lamps import Light
from tabletop.geometry.measures import Measures
from tabletop.geometry.plane import TOLERANCE
from tabletop.systems.ballad.rules.aiming import aim_bonus, phases_aimed
from tabletop.systems.ballad.rules.called_shots import call_cost
from tabletop.systems.ballad.rules.declarations import Ruling, Shot
from tabletop.systems.ballad.rules.defences import defence
from tabletop.systems.ballad.rules.facts import Fired
from tabletop.systems.ballad.rules.flight import find_a_mark, miss_into_melee
from tabletop.systems.ballad.rules.limits import movement_penalty
from tabletop.systems.ballad.rules.questions import name_for
from tabletop.systems.ballad.rules.rolls import dice_in, hurt
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.systems.ballad.rules.wounds import Blow

TO_HIT = "to hit"
POOR_LIGHT = {"dim": "dim light", "dark": "darkness", "black": "pitch darkness"}
NO_RULING = Ruling()


@dataclass(frozen=True)
class Result:
    hit: bool
    """Whether the roll succeeded. A wall or a bystander may still have taken the bullet."""
    blows: tuple[Blow, ...] = ()


def missile_pool(position: Firefight, shot: Shot) -> tuple[Modifier, ...]:
    rules, shooter, ruling = position.rules, position[shot.shooter], shot.ruling or NO_RULING
    aimed = 0 if shot.kind == "suppressive" else phases_aimed(shooter, shot.target)
    pool = stack(
        modifier(shooter.stats.proficiency, "proficiency"),
        modifier(aim_bonus(rules, shooter, aimed), "aim"),
        movement_penalty(rules, shooter, shooter.plan),
        call_cost(position, shot),
        *([shot.penalty] if shot.penalty else []),
        *hurt(shooter),
        *position.modifiers_on(shooter.name),
        modifier(ruling.pool, ruling.reason or "the referee"),
    )
    if shot.kind == "suppressive":
        pool = stack(*pool, modifier(-rules.suppression.penalty, "Suppressive Fire"))
    if shot.light == "lit":
        return pool
    return stack(*pool, lost_to_the_dark(rules.geometry, shot.light, total(pool)))


def lost_to_the_dark(measures: Measures, light: Light, dice: int) -> Modifier:
    """The share of a pool that poor light takes, after all other modifiers. It rounds down."""
    share = 0.0 if light == "lit" else measures.light[light].pool_lost
    return modifier(-math.floor(max(0, dice) * share + TOLERANCE), POOR_LIGHT.get(light, ""))


def required(position: Firefight, shot: Shot) -> tuple[Modifier, ...]:
    """The RS, before anything that the target has to roll for."""
    shooting, grade, ruling = position.rules.shooting, shot.cover.grade, shot.ruling or NO_RULING
    cover = 0
    if position.rules.options.cover_adds_rs and grade != "none" and grade != "full":
        cover = shooting.cover_rs[grade]
    return stack(
        modifier(shooting.base_rs, "base"),
        modifier(shot.band * shooting.band_rs, "range"),
        modifier(cover, f"{grade} cover"),
        modifier(shooting.melee_rs if shot.melee else 0, "into melee"),
        modifier(ruling.rs, ruling.reason or "the referee"),
    )


def shoot(referee: Referee, shot: Shot) -> Result:
    shooter = referee.state[shot.shooter]
    pool, needed = missile_pool(referee.state, shot), required(referee.state, shot)
    if dice := dice_in(pool):
        needed = stack(*needed, referee.settle(defence, shot))
    least: int | None = total(needed)
    note = f"The shot at {shot.target} needs {least}."
    # Only a burst can fall on a figure that the shooter's side has never seen.
    if (
        shot.kind == "suppressive"
        and name_for(referee.state, shot.shooter, shot.target) != shot.target
    ):
        note, least = "The burst falls on someone unseen.", None
    successes = referee.roll(to_hit(shooter, dice, note, least))
    hits = is_a_hit(successes - total(needed), dice)
    fired = Fired(shot, pool, needed, successes, hits, shooter.ammo - (shot.kind != "suppressive"))
    referee.record(fired)
    return referee.settle(follow_the_bullet, shot, fired.margin, dice)


def to_hit(shooter: Fighter, dice: int, note: str = "", needed: int | None = None) -> Dice:
    return Dice(shooter.name, TO_HIT, dice, tn=shooter.gun.tn, note=note, at_least=needed)


def is_a_hit(margin: int, dice: int) -> bool:
    return margin >= 0 and dice > 0


def follow_the_bullet(referee: Referee, shot: Shot, margin: int, dice: int) -> Result:
    """What comes of a roll of so many dice, which beat the RS by a margin or fell short of it."""
    if is_a_hit(margin, dice):
        return Result(True, find_a_mark(referee, shot, margin, dice))
    if dice and shot.melee:
        return Result(False, miss_into_melee(referee, shot, -margin, dice))
    return Result(False)
