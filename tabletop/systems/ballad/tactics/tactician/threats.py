"""The enemies that a tactician reckons with: seen, remembered, guessed at, or on their way."""

import math
from dataclasses import dataclass, replace

from tabletop.board.scenario import Stance
from tabletop.geometry.plane import Point
from tabletop.systems.ballad.rules.aiming import best_pool
from tabletop.systems.ballad.rules.ambushes import has_declared_it, is_covering
from tabletop.systems.ballad.rules.hunches import Hunch
from tabletop.systems.ballad.rules.limits import why_no_action
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.rules.tables import PHASES, Gun
from tabletop.systems.ballad.tactics.tactician.gunnery import Gunnery, declared_at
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
FADING = 0.7
"""What each phase of a lull leaves of that."""
CALM = 3
"""The phases without a shot that are not yet a lull."""
MOST_COMING = 2
RUSHING = 0.45
"""How much of a danger the gun is of an enemy that has so far only rushed."""
UNDECLARED = 0.75
"""How likely an enemy that has yet to declare is to be as good a target in the next phase."""
DRIFT, MOST_DRIFT = 0.2, 0.6
"""How likely an enemy is to have come round low cover: for each phase unseen, and at most."""
UNAWARE = 0.3
"""How much of a danger an enemy is that has noticed nothing."""


@dataclass(frozen=True)
class Threat:
    """An enemy, or a place where one may be, as the tactician estimates it."""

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
    rushes: bool = False
    stance: Stance = "standing"
    as_a_target: float = 1.0
    """How likely it is, if it is there at all, to be still there to be shot in the next phase."""
    drift: float = 0.0
    """How likely it is to have gone where ducking is no protection from it."""
    under_fire: tuple[float, ...] = ()
    """The chance of each shot that has been declared at it."""


def acts_next_phase(known: Firefight, fighter: Fighter, acts_now: bool) -> bool:
    phases = known.rules.tier(fighter.stats.adr).phases
    if known.phase_of_round == PHASES:
        return not known.rules.options.fixed_phases or 1 in phases
    if known.round == 1 or known.rules.options.fixed_phases:
        return known.phase_of_round + 1 in phases
    return fighter.acted + acts_now < len(set(phases))


def lull(known: Firefight, hunch: Hunch) -> int:
    """For how many phases things have been quieter than an enemy's approach would explain."""
    return max(0, known.phase - hunch.last_shot - CALM)


def threats(
    known: Firefight, me: Fighter, hunch: Hunch, roadmap: Roadmap, gunnery: Gunnery
) -> list[Threat]:
    """Those in sight come first, the nearest first."""
    nearest = sorted(known.enemies(me), key=lambda enemy: known.distance(enemy, me))
    rushers = {each.name for each in hunch.contacts if each.rushes}
    found = [
        _seen(known, me, enemy, enemy.name in rushers, gunnery)
        for enemy in by_priority(known, me, nearest)[:MOST_SEEN]
    ]
    lost = [each for each in hunch.contacts if each.name not in known.figures]
    lost.sort(key=lambda each: (not each.name, math.dist(each.at, me.at)))
    for each in lost[:MOST_UNSEEN]:
        weight = REMEMBERED if each.name else GUESSED
        wary = RUSHING if each.rushes else 1
        watching = weight * wary * (each.stance == "standing")
        threat = Threat(each.name, each.at, me.gun, each.dice, weight, watching, wary)
        drift = min(MOST_DRIFT, DRIFT * (known.phase - each.phase - 1)) if each.name else 0
        found.append(replace(threat, stance=each.stance, drift=drift))
    shown = in_view(known, roadmap, gunnery, me.at)
    movers = (each for each in found if not (each.figure and known.foes(each.figure)))
    out_of_view = [each for each in movers if not shown[roadmap.nearest(each.at)]]
    for mover in sorted(out_of_view, key=lambda each: math.dist(each.at, me.at))[:MOST_COMING]:
        way = roadmap.way(roadmap.nearest(mover.at), roadmap.nearest(me.at))
        if spots := [spot for spot in way if shown[spot]]:
            at = point(roadmap.spots[spots[0]])
            weight = COMING * FADING ** lull(known, hunch)
            coming = replace(mover, at=at, weight=weight, watching=0, figure=None, is_coming=True)
            found.append(replace(coming, stance="standing"))
    return found


def _seen(known: Firefight, me: Fighter, enemy: Fighter, rushes: bool, gunnery: Gunnery) -> Threat:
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
    wary = RUSHING if rushes else 1.0 if enemy.is_aware else UNAWARE
    shots = tuple(declared_at(known, gunnery, enemy))
    survives = math.prod(1 - chance for chance in shots)
    stays = survives * (1 if enemy.declared or enemy.aim or known.foes(enemy) else UNDECLARED)
    dice = enemy.stats.proficiency - enemy.pain
    gun = enemy.stats.gun or me.gun
    watching, readiness = watching * wary, readiness * wary * survives
    threat = Threat(enemy.name, plan.path.end, gun, dice, 1, watching, readiness, enemy)
    return replace(
        threat, rushes=rushes, stance=plan.last_stance, as_a_target=stays, under_fire=shots
    )
