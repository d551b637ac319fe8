"""The Actions that a tactician could take from where it stands, and the worth of each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tabletop.geometry.plane import Point
from tabletop.memo import altered
from tabletop.systems.ballad.rules.aiming import aim_bonus, phases_aimed
from tabletop.systems.ballad.rules.declarations import BalladOrder, Shot
from tabletop.systems.ballad.rules.limits import why_no_action
from tabletop.systems.ballad.rules.sighting import terms
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.tactics.tactician.appraisal import Appraisal
from tabletop.systems.ballad.tactics.tactician.gunnery import MOST_DICE, estimate

LEAST_SHOT = 0.04
"""The chance below which a shot is not worth its round."""
LATER = 0.85
"""What a gain in the next phase is worth now."""
SELF_DEFENCE = 0.5
"""What it adds to a target's worth that it is a danger to this figure, for each unit of danger."""
WANTED = 3.0
"""The worth of an enemy that the side must defeat."""
POINT_BLANK = 1.5
"""The worth of one that is closing with a gun that it can fire in melee."""
HARMLESS = 0.4
"""The worth of one that is too hurt to shoot well."""
PINNING = 0.25
"""The share of an enemy's fire that a pin is reckoned to spoil."""
STRAYING = 0.6
"""What a near miss into melee costs: half of them stray, and a friend is worth a little more."""
CHARGING = 0.7
"""How likely a rushing enemy is to reach the nearest figure, if that is within a charge."""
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


def _against(appraisal: Appraisal, shot: Shot) -> Iterator[Deed]:
    known, me, rules = appraisal.known, appraisal.me, appraisal.known.rules
    target = known[shot.target]
    in_the_way = [known[each.name] for each in shot.bystanders]
    in_the_bout = [known[name] for name in shot.melee]
    if any(not known.is_enemy(me, f) for f in in_the_way) or any(
        map(known.is_neutral, in_the_bout)
    ):
        return
    aimed = phases_aimed(me, target.name)
    held, *gains = (aim_bonus(rules, me, aimed + more) for more in range(4))
    penalties = rules.movement.slow_penalty, rules.movement.fast_penalty, rules.suppression.penalty
    changes = [0, *(-held - each for each in penalties), -held, *(each - held for each in gains)]
    still, slow, fast, burst, plain, *aiming = _net_chances(appraisal, shot, changes)
    worth = worth_of(appraisal, target) * (1 - engaged_first(appraisal))
    fire = BalladOrder(figure=me.name, action="shoot", target=target.name, stance="standing")
    if still >= LEAST_SHOT:
        shots = (worth * each if each >= LEAST_SHOT else -1 for each in (slow, fast))
        reason = f"{target.name} is its best target"
        yield Deed(fire, (worth * still, next(shots), next(shots)), reason)
    # Each phase of aiming costs a shot of the kind that it could otherwise keep up.
    rate = max(plain, *(chance / (aimed + n + 1) for n, chance in enumerate(aiming, 1)))
    steadied = max(chance - n * rate * LATER for n, chance in enumerate(aiming, 1))
    if gains[0] > held and not target.plan.moves and max(aiming) >= LEAST_SHOT:
        gain = worth * max(steadied, rate / 2) * LATER
        reason = f"a shot at {target.name} is too poor to take yet"
        yield Deed(altered(fire, action="aim"), (gain, -1, -1), reason)
    if me.gun.automatic and me.ammo >= rules.suppression.rounds and burst > 0:
        yield from _burst(appraisal, target.at, worth * burst)


def _net_chances(appraisal: Appraisal, shot: Shot, changes: list[int]) -> list[float]:
    """The chance of wounding with each change to the pool, less that of a stray at a friend."""
    known, rules, gunnery = appraisal.known, appraisal.known.rules, appraisal.gunnery
    hits = estimate(known, gunnery, shot, changes)
    if not shot.melee:
        return hits
    margin = MOST_DICE if rules.options.any_miss_strays else rules.shooting.stray_margin
    friends = sum(known.are_allies(appraisal.me, known[name]) for name in shot.melee)
    share = STRAYING * friends / len(shot.melee)
    nearly = estimate(known, gunnery, shot, changes, -margin)
    return [hit - share * (near - hit) for hit, near in zip(hits, nearly, strict=True)]


def engaged_first(appraisal: Appraisal) -> float:
    """How likely it is that a quicker enemy will have engaged the figure before its turn."""
    known, me, likely = appraisal.known, appraisal.me, 0.0
    for threat in appraisal.threats:
        if not (enemy := threat.figure) or not _is_before(known, enemy, me):
            continue
        if enemy.plan.closes and enemy.plan.order.target == me.name:
            return 1.0
        if threat.rushes and not (enemy.declared or why_no_action(known, enemy)):
            prey = min(known.friends(me), key=lambda friend: math.dist(friend.at, enemy.at))
            reach = enemy.stats.mob * known.rules.engaging.charge
            likely = max(likely, CHARGING * (prey is me and math.dist(me.at, enemy.at) <= reach))
    return likely


def _is_before(known: Firefight, one: Fighter, other: Fighter) -> bool:
    order = known.turn_order
    return one.name in order and other.name in order[order.index(one.name) :]


def worth_of(appraisal: Appraisal, target: Fighter) -> float:
    """The worth of felling an enemy, given the shots that are to be fired by it and at it."""
    known, me, gunnery = appraisal.known, appraisal.me, appraisal.gunnery
    worth = WANTED if target.name in known.named_in("defeat", me.side) else 1.0
    if target.stats.proficiency - target.pain <= known.rules.shooting.base_rs:
        worth *= HARMLESS
    is_closing = target.plan.closes or target.plan.sprints or known.foes(target)
    if is_closing and target.ammo and target.gun.hands == 1:
        worth *= POINT_BLANK
    theirs = target.plan.shot
    if theirs and target.plan.order.action == "shoot" and _is_before(known, me, target):
        worth += estimate(known, gunnery, theirs, [0])[0]
    row = next(row for row, each in enumerate(appraisal.threats) if each.figure is target)
    worth += SELF_DEFENCE * appraisal.dangers[row, appraisal.here]
    return float(worth * appraisal.volleys.worth[row])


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
