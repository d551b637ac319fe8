"""The enemies that a tactician reckons with: seen, remembered, guessed at, or on their way."""

import math
from dataclasses import dataclass

from tabletop.geometry.plane import Point
from tabletop.systems.ballad.rules.aiming import best_pool
from tabletop.systems.ballad.rules.ambushes import has_declared_it, is_covering
from tabletop.systems.ballad.rules.limits import why_no_action
from tabletop.systems.ballad.rules.state import Contact, Fighter, Firefight, Hunch
from tabletop.systems.ballad.rules.tables import PHASES, Gun
from tabletop.systems.ballad.tactics.tactician.gunnery import Gunnery
from tabletop.systems.ballad.tactics.tactician.roadmap import Roadmap, point
from tabletop.systems.ballad.tactics.tactician.tracking import in_view
from tabletop.systems.common.goals import by_priority

MOST_SEEN = 5
MOST_UNSEEN = 3
REMEMBERED = 0.8
"""How likely an enemy is to be where it is remembered."""
GUESSED = 0.6
COMING = 0.35
"""How likely an unseen enemy is to come round the next corner."""
UNAWARE = 0.3
"""How much of a danger an enemy is that has noticed nothing."""


@dataclass(frozen=True)
class Threat:
    name: str
    """Empty for a guess."""
    at: Point
    """Where it will be when this phase is over."""
    gun: Gun
    dice: int
    weight: float
    """How likely it is to be there."""
    watching: float
    """How likely it is to give Covering Fire in this phase."""
    readiness: float = 1.0
    """How far it will be able to shoot in the phases to come."""
    figure: Fighter | None = None
    """The figure, if it is in sight."""
    is_coming: bool = False
    """Whether this is only the place where an enemy would come into view."""


def acts_next_phase(known: Firefight, fighter: Fighter, acts_now: bool) -> bool:
    phases = known.rules.tier(fighter.stats.adr).phases
    if known.phase_of_round == PHASES:
        return not known.rules.options.fixed_phases or 1 in phases
    if known.round == 1 or known.rules.options.fixed_phases:
        return known.phase_of_round + 1 in phases
    return fighter.acted + acts_now < len(set(phases))


def threats(
    known: Firefight, me: Fighter, hunch: Hunch, roadmap: Roadmap, gunnery: Gunnery
) -> list[Threat]:
    """Those in sight come first, the nearest first."""
    nearest = sorted(known.enemies(me), key=lambda enemy: known.distance(enemy, me))
    found = [_seen(known, me, enemy) for enemy in by_priority(known, me, nearest)[:MOST_SEEN]]
    lost = [each for each in hunch.contacts if each.name not in known.figures]
    lost.sort(key=lambda each: (not each.name, math.dist(each.at, me.at)))
    for each in lost[:MOST_UNSEEN]:
        weight = REMEMBERED if each.name else GUESSED
        found.append(Threat(each.name, each.at, me.gun, each.dice, weight, weight))
    if lost and (at := _approach(known, me, lost[0], roadmap, gunnery)):
        found.append(Threat(lost[0].name, at, me.gun, lost[0].dice, COMING, 0, is_coming=True))
    return found


def _seen(known: Firefight, me: Fighter, enemy: Fighter) -> Threat:
    plan, can_shoot = enemy.plan, best_pool(known, enemy) > 0
    if enemy.declared:
        watching = float(is_covering(known, enemy))
        watching *= 1 if has_declared_it(enemy) or not plan.acts else 0
    else:
        watching = 0.5 * (can_shoot and enemy.ammo > 0 and not why_no_action(known, enemy))
    readiness = 1.0 if acts_next_phase(known, enemy, plan.acts) else 0.6
    if not can_shoot or known.foes(enemy) or plan.closes:
        readiness = watching = 0.0
    elif enemy.ammo <= (plan.order.action == "shoot"):
        readiness *= 0.4
    wary = 1.0 if enemy.is_aware else UNAWARE
    dice = enemy.stats.proficiency - enemy.pain
    gun = enemy.stats.gun or me.gun
    return Threat(enemy.name, plan.path.end, gun, dice, 1, watching * wary, readiness * wary, enemy)


def _approach(
    known: Firefight, me: Fighter, lost: Contact, roadmap: Roadmap, gunnery: Gunnery
) -> Point | None:
    """Where an unseen enemy that made for this figure would first come into its view."""
    way = roadmap.way(roadmap.nearest(lost.at), roadmap.nearest(me.at))
    shown = in_view(known, roadmap, gunnery, [me.at])
    return next((point(roadmap.spots[spot]) for spot in way[1:] if shown[spot]), None)
