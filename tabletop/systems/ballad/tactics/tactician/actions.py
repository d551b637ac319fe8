"""The Actions that a tactician could take from where it stands, and the worth of each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tabletop.engine.dice import total
from tabletop.geometry.lamps import LIGHTS
from tabletop.geometry.plane import Point
from tabletop.memo import altered
from tabletop.systems.ballad.rules.aiming import aim_bonus, phases_aimed
from tabletop.systems.ballad.rules.defences import evasive_segments
from tabletop.systems.ballad.rules.limits import why_no_action
from tabletop.systems.ballad.rules.shooting import missile_pool, required
from tabletop.systems.ballad.rules.sighting import terms
from tabletop.systems.ballad.rules.state import BalladOrder, Fighter, Firefight, Shot
from tabletop.systems.ballad.tactics.doctrine import shot_worth
from tabletop.systems.ballad.tactics.shading import GRADES
from tabletop.systems.ballad.tactics.tactician.appraisal import Appraisal
from tabletop.systems.ballad.tactics.tactician.gunnery import Gunnery
from tabletop.text import percent

LEAST_SHOT = 0.04
"""The chance below which a shot is not worth its round."""
LATER = 0.85
"""What a gain in the next phase is worth now."""
FOCUS = 0.1
"""What it adds to a target's worth that friends are firing at it too."""
WANTED = 3.0
"""The worth of an enemy that the side must defeat."""
HARMLESS = 0.6
"""The worth of one that is too hurt to shoot well."""
PINNING = 0.25
"""The share of an enemy's fire that a pin is reckoned to spoil."""
CLEAR_OF_BURST = 1.0
"""Yards that a friend or a neutral must be from the edge of Suppressive Fire."""


@dataclass(frozen=True)
class Deed:
    """An Action, which may go with a move."""

    order: BalladOrder
    worth: tuple[float, float, float]
    """For a figure that keeps still, one that is Moving Slowly, and one that goes further."""
    reason: str


def deeds(appraisal: Appraisal) -> Iterator[Deed]:
    known, me = appraisal.known, appraisal.me
    if why_no_action(known, me):
        return
    base = BalladOrder(figure=me.name)
    has_target = False
    for threat in appraisal.threats if me.ammo else ():
        if threat.figure and not (shot := terms(known, me, "standing", threat.figure)).is_blind:
            has_target = True
            yield from _against(appraisal, shot)
    spent = 1 - me.ammo / me.gun.rounds
    if not me.ammo or (spent >= 0.5 and not has_target):
        worth = 0.1 * spent if me.ammo else 0.6
        reason = "its gun is running low" if me.ammo else "its gun is empty"
        yield Deed(altered(base, action="reload"), (worth, worth, worth), reason)
    if me.bleeding:
        worth = 0.03 * me.bleeding + 0.3 / me.health**2
        yield Deed(altered(base, action="first aid"), (worth, worth, worth), "it is bleeding")


def estimate(known: Firefight, gunnery: Gunnery, shot: Shot, more_dice: list[int]) -> list[float]:
    """The chance that a shot wounds, with each of these changes to its pool."""
    lit, shooter = altered(shot, light="lit"), known[shot.shooter]
    dice = total(missile_pool(known, lit)) + np.array(more_dice)
    rs = total(required(known, altered(shot, band=0, cover=altered(shot.cover, grade="none"))))
    rs += _to_get_through(shooter, known[shot.target]) - known.rules.shooting.base_rs
    shooting, cut = known.rules.shooting, evasive_segments(known, shot)
    if cut and cut.lateral > cut.non_lateral:
        rs += shooting.sprinting_rs if known[shot.target].plan.sprints else shooting.moving_rs
    grade, light = GRADES.index(shot.cover.grade), LIGHTS.index(shot.light)
    chances: list[float] = gunnery.chance(shooter.gun, dice, shot.distance, grade, light, rs).tolist()
    return chances


def _to_get_through(shooter: Fighter, target: Fighter) -> int:
    """The successes beyond a hit that a wound takes, at a location with middling armour."""
    gun, armour = shooter.gun, target.stats.armour.values()
    stopped = sum(max(0, each.pierce - gun.ap) for each in armour) / 10
    return max(0, round(1 + target.stats.tou + stopped - gun.damage))


def _against(appraisal: Appraisal, shot: Shot) -> Iterator[Deed]:
    known, me, rules = appraisal.known, appraisal.me, appraisal.known.rules
    target, order = known[shot.target], BalladOrder(figure=me.name, target=shot.target)
    aimed = phases_aimed(me, target.name)
    held, *gains = (aim_bonus(rules, me, aimed + more) for more in range(4))
    penalties = rules.movement.slow_penalty, rules.movement.fast_penalty, rules.suppression.penalty
    changes = [0, *(-held - each for each in penalties), -held, *(each - held for each in gains)]
    still, slow, fast, burst, plain, *aiming = estimate(known, appraisal.gunnery, shot, changes)
    worth, fire = _worth_of(appraisal, target), altered(order, action="shoot", stance="standing")
    if shot.bystanders or shot.melee:
        exact = float(shot_worth(known, fire))
        if exact <= 0 or still <= 0:
            return
        worth *= min(1, exact / still)
        slow = fast = burst = 0
    if _closes_first(known, target, me):
        return
    if still >= LEAST_SHOT:
        shots = (worth * each if each >= LEAST_SHOT else -1 for each in (slow, fast))
        reason = f"{target.name} is its best target, at about {percent(round(still, 1) or still)}"
        yield Deed(fire, (worth * still, next(shots), next(shots)), reason)
    # Each phase of aiming costs a shot of the kind that it could otherwise keep up.
    rate = max(plain, *(chance / (aimed + n + 1) for n, chance in enumerate(aiming, 1)))
    steadied = max(chance - n * rate * LATER for n, chance in enumerate(aiming, 1))
    if gains[0] > held and not target.plan.moves and max(aiming) >= LEAST_SHOT:
        gain = worth * max(steadied, rate / 2) * (LATER if still else 1)
        reason = f"a shot at {target.name} is too poor to take yet"
        yield Deed(altered(fire, action="aim"), (gain, -1, -1), reason)
    if me.gun.automatic and me.ammo >= rules.suppression.rounds and burst:
        yield from _burst(appraisal, target.at, worth * burst)


def _closes_first(known: Firefight, enemy: Fighter, me: Fighter) -> bool:
    """Whether the enemy will have engaged this figure before its turn."""
    is_coming = enemy.plan.closes and enemy.plan.order.target == me.name
    return is_coming and _is_before(known, enemy, me)


def _is_before(known: Firefight, one: Fighter, other: Fighter) -> bool:
    order = known.turn_order
    return one.name in order and other.name in order[order.index(one.name) :]


def _worth_of(appraisal: Appraisal, target: Fighter) -> float:
    """The worth of felling an enemy, given the shots that have been declared by it and at it."""
    known, me, gunnery = appraisal.known, appraisal.me, appraisal.gunnery
    worth = WANTED if target.name in known.named_in("defeat", me.side) else 1.0
    if target.stats.proficiency - target.pain <= known.rules.shooting.base_rs:
        worth *= HARMLESS
    theirs = target.plan.shot
    if theirs and target.plan.order.action == "shoot" and _is_before(known, me, target):
        worth += estimate(known, gunnery, theirs, [0])[0]
    for friend in known.friends(me):
        shot = friend.plan.shot
        if shot and shot.target == target.name and friend.plan.order.action == "shoot":
            worth *= 1 + FOCUS - 0.7 * estimate(known, gunnery, shot, [0])[0]
    return worth


def _burst(appraisal: Appraisal, centre: Point, each_shot: float) -> Iterator[Deed]:
    known, me, radius = appraisal.known, appraisal.me, appraisal.known.rules.suppression.radius
    for other in known.figures.values():
        if other.takes_room and not (other.is_fighting and known.is_enemy(me, other)):
            spans = other.plan.path.spans_near(centre, centre, radius + CLEAR_OF_BURST)
            if spans or math.dist(other.at, centre) <= radius + CLEAR_OF_BURST:
                return
    caught = [enemy for enemy in known.enemies(me) if math.dist(enemy.at, centre) <= radius]
    pinned = PINNING * appraisal.standing[appraisal.here]
    order = BalladOrder(figure=me.name, action="suppressive fire", at=centre, stance="standing")
    whom = caught[0].name if len(caught) == 1 else f"{len(caught)} enemies at once"
    yield Deed(order, (len(caught) * (each_shot + pinned), -1, -1), f"a burst can pin {whom}")
