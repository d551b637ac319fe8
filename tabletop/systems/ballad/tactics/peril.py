"""The exact chance of coming through several shots, each worked out by the rules that play it."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from tabletop.board.switching import switched
from tabletop.engine.dice import total
from tabletop.geometry.plane import bearing
from tabletop.memo import altered
from tabletop.progress import go_on
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.ambushes import foreseen_ambushes, having_gone
from tabletop.systems.ballad.rules.blocking import course
from tabletop.systems.ballad.rules.covering_fire import covering_shot
from tabletop.systems.ballad.rules.declarations import BalladOrder, Chore, Ruling, Shot
from tabletop.systems.ballad.rules.facts import Noted, Wounded
from tabletop.systems.ballad.rules.forecast import forecast, supposing
from tabletop.systems.ballad.rules.limits import why_no_action, why_no_gun
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.pauses import gunners_ahead, shots_at
from tabletop.systems.ballad.rules.shooting import missile_pool
from tabletop.systems.ballad.rules.sighting import terms_now
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Wound
from tabletop.systems.ballad.rules.taking_cover import stance_ordered
from tabletop.systems.ballad.rules.watching import (
    comes_into_sight,
    enters_beaten_zone,
    is_in_beaten_zone,
)
from tabletop.systems.ballad.rules.wounds import Blow, harm, is_felling
from tabletop.systems.protocol.tactics import Peril

MOST_BYSTANDERS, MOST_SHOTS = 3, 4
"""Where more of either are tangled together, what strays do to bystanders is not followed up.

Each stray multiplies the ways in which the later shots may stand.
"""


@dataclass(frozen=True)
class IncomingShot:
    """A shot that will be fired at a figure, by the real rules."""

    shot: Shot
    after: float | None = None
    """How far along its path the target will be, if the shot waits for that."""
    doors: tuple[Chore, ...] = ()
    """The doors that it will have worked by then."""


def peril(position: Firefight, name: str) -> Peril:
    """A figure's chances under the shots and the Suppressive Fire that have been declared."""
    threats = _declared(position, name)
    struck, down = _chances(position, name, threats, to_the_end=True)
    return Peril(tuple(threat.shot.shooter for threat in threats), struck, down)


def could_fire(position: Firefight, enemy: Fighter) -> bool:
    barred = why_no_gun(position, enemy) or why_no_action(position, enemy) or position.foes(enemy)
    return enemy.ammo > 0 and not barred


def risk(position: Firefight, order: BalladOrder) -> Fraction:
    """The chance of being struck in carrying out an order.

    Every enemy yet to declare is taken to shoot at the figure or, not seeing it, to wait for it.
    """
    name = order.figure
    position = replace(
        position.changed(name, declared=None), turn_order=with_ties_settled(position, name)
    )
    for other in reversed(position.turn_order):
        enemy = position[other]
        if other == name:
            position = switched(position, order)
            position = supposing(position, draw_up(position, order))
        elif position.is_enemy(enemy, position[name]) and not enemy.declared and enemy.is_fighting:
            position = _shooting(position, enemy, name) if could_fire(position, enemy) else position
    threats = [*_declared(position, name), *_covering(position, name)]
    if position[name].plan.order.react:
        return _chances(position, name, threats, to_the_end=False)[0]
    return 1 - Fraction(math.prod(_spared(position, name, each) for each in _tangles(threats)))


def _in_the_way(threat: IncomingShot) -> set[str]:
    return {*(each.name for each in threat.shot.bystanders), *threat.shot.melee}


def _tangles(threats: list[IncomingShot]) -> list[list[IncomingShot]]:
    """The shots in groups, such that no stray of one group can alter a shot of another."""
    groups: list[set[str]] = []
    for threat in threats:
        names = {threat.shot.shooter, *_in_the_way(threat)}
        joined = names.union(*(group for group in groups if group & names))
        groups = [*(group for group in groups if not group & names), joined]
    return [[each for each in threats if each.shot.shooter in group] for group in groups]


def _are_few(threats: list[IncomingShot]) -> bool:
    bystanders = {name for threat in threats for name in _in_the_way(threat)}
    return len(bystanders) <= MOST_BYSTANDERS and (len(threats) <= MOST_SHOTS or not bystanders)


def _spared(position: Firefight, name: str, threats: list[IncomingShot]) -> Fraction:
    """The chance that none of a group of shots strikes the figure."""
    if len(threats) > 1 and _are_few(threats):
        return 1 - _chances(position, name, threats, to_the_end=False)[0]
    shots = ((_at_its_moment(position, threat), threat.shot) for threat in threats)
    return Fraction(math.prod(1 - chance_to_strike(then, shot) for then, shot in shots if then))


def chance_to_strike(position: Firefight, shot: Shot) -> Fraction:
    """The chance that a shot strikes its target. It skips the wounds that it may deal others."""
    is_plain = not (shot.hostage or shot.shields or position[shot.target].plan.order.react)
    if not (shot.bystanders and is_plain) or _has_volunteers(position):
        return forecast(position, shot).struck(shot.target)
    hit = forecast(position, altered(shot, bystanders=())).hit
    return hit and hit * chance_to_get_through(position, shot)


def _has_volunteers(position: Firefight) -> bool:
    return any("taking a bullet" in each.plan.order.react for each in position.fighting())


def chance_to_get_through(position: Firefight, shot: Shot) -> Fraction:
    """The chance that a hit gets past the walls and the bystanders.

    Where a bullet goes does not depend on the roll, so a shot of one die that cannot miss shows it.
    """
    shot = altered(shot, light="lit", is_too_dark=False)
    ruling = shot.ruling or Ruling()
    pool = ruling.pool + 1 - total(missile_pool(position, shot))
    sure = altered(shot, ruling=replace(ruling, pool=pool, rs=-100))
    return forecast(position, sure).struck(shot.target)


def with_ties_settled(position: Firefight, name: str, wins: bool = False) -> tuple[str, ...]:
    """The turn order, with the figure last, or first, of those it has yet to roll off with."""
    me = position[name]
    ties = [n for n in position.turn_order if position[n].initiative == me.initiative]
    if me.tiebreak or name not in ties:
        return position.turn_order
    order = [other for other in position.turn_order if other != name]
    order.insert(position.turn_order.index(ties[0 if wins else -1]), name)
    return tuple(order)


def _shooting(position: Firefight, enemy: Fighter, target: str) -> Firefight:
    plan = draw_up(position, BalladOrder(figure=enemy.name, action="shoot", target=target))
    return supposing(position, plan) if plan.shot and not plan.shot.is_blind else position


def _declared(position: Firefight, name: str) -> list[IncomingShot]:
    target = position[name]
    threats = [IncomingShot(shot) for shot in shots_at(position, target)]
    for gunner in gunners_ahead(position, target):
        after = None
        if not is_in_beaten_zone(position, gunner, target):
            after = enters_beaten_zone(position, gunner, target, target.plan.path)
        then = _having_gone(position, name, after).changed(gunner.name, stance=gunner.plan.stance)
        threats.append(
            IncomingShot(terms_now(then, then[gunner.name], then[name], "suppressive"), after)
        )
    return sorted(threats, key=lambda threat: position.turn_order.index(threat.shot.shooter))


def _covering(position: Firefight, name: str) -> Iterator[IncomingShot]:
    mover = position[name]
    acts = ACTIONS[mover.plan.order.action].is_spent_in_its_turn and not mover.plan.closes
    if not (mover.plan.moves or acts):
        return
    path = mover.plan.path.part(0, course(position, mover).end)
    for enemy in position.enemies(mover):
        if not enemy.declared and could_fire(position, enemy):
            at = comes_into_sight(position, enemy, mover, path)
            if at is None and not (acts or mover.plan.doors):
                continue
            facing = bearing(enemy.at, path.at(at or 0.0))
            order = BalladOrder(figure=enemy.name, action="covering fire", facing=facing)
            position = supposing(position, draw_up(position, order))
    for ambush in foreseen_ambushes(position, mover, acts):
        then = having_gone(position, name, ambush.at, ambush.doors)
        if not (shot := covering_shot(then, ambush.watcher, name)).is_blind:
            yield IncomingShot(shot, ambush.at, ambush.doors)


def _having_gone(
    position: Firefight, name: str, after: float | None, doors: tuple[Chore, ...] = ()
) -> Firefight:
    return position if after is None else having_gone(position, name, after, doors)


def _chances(
    position: Firefight, name: str, threats: list[IncomingShot], to_the_end: bool
) -> tuple[Fraction, Fraction]:
    """The chances of being struck and of going down. The second holds only with `to_the_end`."""
    follows_strays = _are_few(threats)
    states = [(position, False, Fraction(1))]
    for number, threat in enumerate(threats):
        go_on()
        later = {threat.shot.shooter for threat in threats[number + 1 :]}
        samples: dict[Hashable, tuple[Firefight, bool]] = {}
        shares: dict[Hashable, Fraction] = defaultdict(Fraction)
        for before, was_struck, share in states:
            is_over = was_struck and not to_the_end
            for blows, part in (
                {(): Fraction(1)} if is_over else _blows(before, threat, follows_strays)
            ).items():
                is_struck = was_struck or any(blow.who == name for blow in blows)
                is_over = is_struck and not to_the_end
                after = before if is_over else _wounded(before, blows)
                if stance_ordered(before, threat.shot):
                    after = Noted(name, "under fire", threat.shot.shooter).apply(after)
                key = None if is_over else (is_struck, _key(after, later))
                samples.setdefault(key, (after, is_struck))
                shares[key] += share * part
        states = [(*samples[key], share) for key, share in shares.items()]
    struck = sum((share for _, is_struck, share in states if is_struck), Fraction())
    return struck, sum((s for after, _, s in states if after[name].status != "up"), Fraction())


def _at_its_moment(position: Firefight, threat: IncomingShot) -> Firefight | None:
    """The position in which a shot is fired, or None if it no longer will be."""
    shooter, target = position[threat.shot.shooter], position[threat.shot.target]
    gets_there = threat.after is None or not target.plan.stopped
    is_due = shooter.is_fighting and target.is_fighting and gets_there
    if not is_due or why_no_gun(position, shooter):
        return None
    return _having_gone(position, target.name, threat.after, threat.doors)


def _blows(
    position: Firefight, threat: IncomingShot, on_anyone: bool
) -> dict[tuple[Blow, ...], Fraction]:
    if (then := _at_its_moment(position, threat)) is None:
        return {(): Fraction(1)}
    found: dict[tuple[Blow, ...], Fraction] = defaultdict(Fraction)
    for result, share in forecast(then, threat.shot).results.items():
        found[tuple(b for b in result.blows if on_anyone or b.who == threat.shot.target)] += share
    return found


def _wounded(position: Firefight, blows: tuple[Blow, ...]) -> Firefight:
    rules = position.rules
    for blow in blows:
        location = next(place for place, part in rules.body.items() if part == blow.part)
        row = harm(rules, location, blow.level)
        wound = Wound(location, blow.level, row.pain, row.bleed, row.effect)
        position = Wounded(blow.who, wound, row.stun, (), is_felling(rules, wound)).supposed(
            position
        )
    return position


def _key(position: Firefight, yet_to_fire: set[str]) -> Hashable:
    """A key for all that wounds can change about the shots still to come."""
    return tuple(
        (f.status == "up", f.stance, bool(f.declared and f.declared.stopped))
        + ((f.stun, f.pain, f.aim, position.useless(f, "arm")) if f.name in yet_to_fire else ())
        for f in position.figures.values()
    )
