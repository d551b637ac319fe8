"""Orders for figures that nobody plays. They are drawn up in the position as the side sees it."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

import shapely

from tabletop.board.scenario import Stance
from tabletop.board.seats import Doctrine
from tabletop.board.sight import Sight
from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.movement.routing import heading_for, through_a_crowd
from tabletop.geometry.plane import Point, bearing, between, heading, nearest_on
from tabletop.geometry.sight.cover import behind_walls, eye_at
from tabletop.geometry.sight.silhouette import Body
from tabletop.geometry.terrain import Terrain
from tabletop.memo import altered
from tabletop.systems.ballad.interface.editor import plotted
from tabletop.systems.ballad.rules.aiming import aim_bonus, best_pool, phases_aimed
from tabletop.systems.ballad.rules.declarations import BalladOrder, Shot
from tabletop.systems.ballad.rules.forecast import forecast, risks_a_neutral
from tabletop.systems.ballad.rules.legality import judged
from tabletop.systems.ballad.rules.limits import why_no_action
from tabletop.systems.ballad.rules.orders import declared_terms
from tabletop.systems.ballad.rules.state import Aim, Fighter, Firefight
from tabletop.systems.ballad.tactics.blasts import blast_over, runs_from
from tabletop.systems.ballad.tactics.locks import at_the_lock
from tabletop.systems.common.goals import (
    by_priority,
    escape_for,
    objective_for,
    search_spot,
    style_for,
    to_free,
)

GOOD_SHOT = 0.3
"""The chance of wounding at which a figure shoots and does not aim."""
SURE_SHOT = 0.6
"""The chance at which a figure shoots from the open, and does not first run for cover."""
POOR_SHOT = 0.2
"""The fully aimed chance below which a figure would rather get nearer."""
BREAKING_PAIN = 4
"""The pain at which a figure gives up, if it cannot shoot or is alone and outnumbered."""
NEVER = -100.0
"""The worth of a shot that might strike a captive or a neutral."""
TARGETS_WEIGHED = 3
SPOTS_WEIGHED = 16
NEAR_ENOUGH = 0.1
"""The yards by which a run for cover may miss its spot."""
PHASES_SEARCHED = 6


def doctrine(known: Firefight, name: str, style: Doctrine) -> BalladOrder:
    me = known[name]
    ideas = _ideas(known, me, style_for(known, me, style))
    best, end = next(_playable(known, ideas), (_holding(name), me.at))
    if best.action != "surrender" and (blast := blast_over(known, end)):
        others = _playable(known, chain(ideas, runs_from(known, name, blast)))
        return next((order for order, end in others if not blast_over(known, end)), best)
    return best


@lru_cache(maxsize=1000)
def _holding(name: str, stance: Stance | None = None) -> BalladOrder:
    return BalladOrder(figure=name, stance=stance)


def take_cover(known: Firefight, name: str) -> BalladOrder:
    """A crouch behind the nearest cover from the nearest enemy in sight, or else lying flat."""
    me = known[name]
    seen = (enemy for enemy in known.enemies(me) if known.detects(enemy, me))
    threat = min(seen, key=lambda enemy: known.distance(enemy, me), default=None)
    low = _holding(name, "prone" if me.stance == "prone" else "crouched")
    ideas = _ducking(known, me, threat) if threat else iter([low])
    return next(_playable(known, ideas), (_holding(name), me.at))[0]


def _ducking(known: Firefight, me: Fighter, threat: Fighter) -> Iterator[BalladOrder]:
    terrain, enemy = known.terrain, known.body(threat.at, "standing")
    run = altered(_holding(me.name, "standing"), mode="hasty", end_stance="crouched")
    bases = [at for name, at in known.bases().items() if name != me.name]
    if _is_covered(terrain, known.body(me.at, "crouched"), enemy):
        yield _holding(me.name, "crouched")
    for spot in terrain.remember(_behind_walls, me.at, threat.at, me.stats.mob)[:SPOTS_WEIGHED]:
        is_clear = terrain.holds(spot) and is_free(terrain, spot, bases)
        if is_clear and _is_covered(terrain, known.body(spot, "crouched"), enemy):
            order = plotted(known, run, [spot])
            if order.path and math.dist(order.path[-1], spot) < NEAR_ENOUGH:
                yield order
    yield _holding(me.name, "prone")


def _playable(
    known: Firefight, orders: Iterator[BalladOrder]
) -> Iterator[tuple[BalladOrder, Point]]:
    """The orders that are legal and come to something, each with the place where it ends."""
    for order in orders:
        plan, objections = judged(known, altered(order, phase=known.phase))
        gets_nowhere = order.mode == "hasty" and not plan.acts and plan.path.length < 0.5
        if not gets_nowhere and not objections:
            yield order, plan.path.end


def _ideas(known: Firefight, me: Fighter, style: Doctrine) -> Iterator[BalladOrder]:
    """The orders that a figure might give itself, the best first.

    The caller passes over any that turns out to be illegal.
    """
    base = _holding(me.name, "prone" if known.useless(me, "leg") else "standing")
    yield from (altered(base, action="free", target=each.name) for each in to_free(known, me))
    if escape := escape_for(known, me):
        yield from _escaping(known, base, escape)
        return
    can_shoot = best_pool(known, me) > known.rules.shooting.base_rs
    distance = known.terrain.relief.distance
    nearest = sorted(known.enemies(me), key=lambda enemy: distance(enemy.at, me.at))
    enemies = by_priority(known, me, nearest)
    viewer = known.body(me.at, "prone" if base.stance == "prone" else "standing")
    in_sight = list(islice(known.detected(viewer, enemies), TARGETS_WEIGHED))
    is_broken = me.pain >= BREAKING_PAIN or base.stance == "prone"
    if is_broken and (not can_shoot or (len(known.friends(me)) == 1 and len(enemies) > 1)):
        yield BalladOrder(figure=me.name, action="surrender")
    if style == "rush" or not can_shoot:
        yield from (altered(base, action="charge", target=enemy.name) for enemy in enemies[:2])
    if can_shoot and (not me.ammo or (not in_sight and is_low(me))):
        yield altered(base, action="reload")
    if me.bleeding and not in_sight:
        yield altered(base, action="first aid")
    goal = objective_for(known, me) or (enemies[0].at if enemies else _search(known, me))
    may_advance = style != "hold" and known.distance(goal, me) > 1
    if may_advance and (style == "rush" or not can_shoot):
        yield _towards(known, altered(base, stance="sprinting"), goal)
    if in_sight and can_shoot:
        yield from _in_a_firefight(known, base, in_sight, goal if may_advance else None)
    elif may_advance:
        yield _towards(known, base, goal)
    yield altered(base, action="covering fire", facing=round(bearing(me.at, goal)))
    yield base


def is_low(me: Fighter) -> bool:
    """Whether its gun is worth reloading in a lull."""
    return me.ammo <= me.gun.rounds / 3


def _escaping(known: Firefight, base: BalladOrder, goal: Point) -> Iterator[BalladOrder]:
    """A run for a place, or else keeping low where the figure is."""
    if goal != known[base.figure].at:
        yield _towards(known, altered(base, stance="sprinting"), goal)
        yield _towards(known, base, goal)
    yield altered(base, stance="crouched")
    yield base


def _in_a_firefight(
    known: Firefight, base: BalladOrder, in_sight: list[Fighter], goal: Point | None
) -> Iterator[BalladOrder]:
    me = known[base.figure]
    stance: Stance = "prone" if base.stance == "prone" else "standing"
    cannot_act = why_no_action(known, me) is not None
    stays = cannot_act and (not goal or stance == "prone")
    shots: dict[str, Shot] = {}
    now: dict[str, float] = {}
    for name in () if stays else [enemy.name for enemy in in_sight]:
        shots[name] = known.remember(declared_terms, me.name, stance, name)
        now[name] = _worth(known, shots[name])
        # With no shot to choose, the odds say only whether to get nearer, so one good one will do.
        if stays := cannot_act and now[name] >= POOR_SHOT:
            break
    if stays:
        yield from () if me.aim else _into_cover(known, base, in_sight[0])
        return
    wanted = [name for name in known.named_in("defeat", me.side) if now.get(name, 0) >= POOR_SHOT]
    target = max(wanted or now, key=now.__getitem__)
    if goal and now[target] < POOR_SHOT and stance != "prone":
        fully_aimed = known.changed(me.name, aim=Aim(target, 100), stun=0)
        if _worth(fully_aimed, shots[target]) < POOR_SHOT:
            yield _towards(known, base, goal)
    if not me.aim and (cannot_act or now[target] < SURE_SHOT):
        yield from _into_cover(known, base, in_sight[0])
    if cannot_act:
        return
    phases = phases_aimed(me, target)
    gains = aim_bonus(known.rules, me, phases + 1) > aim_bonus(known.rules, me, phases)
    if now[target] < GOOD_SHOT and gains and not me.stun and now[target] != NEVER:
        yield altered(base, action="aim", target=target)
    if now[target] >= 0:
        yield altered(base, action="shoot", target=target)


def _worth(known: Firefight, shot: Shot) -> float:
    """The chance of wounding the target, less that of striking a friend."""
    odds = forecast(known, shot)
    if risks_a_neutral(known, odds):
        return NEVER
    worth = odds.struck(shot.target, level=1)
    for name in odds.results.victims - {shot.target}:
        if known.are_allies(known[name], known[shot.shooter]):
            worth -= odds.struck(name)
    return float(worth)


def _towards(known: Firefight, base: BalladOrder, goal: Point) -> BalladOrder:
    if order := at_the_lock(known, base, goal):
        return order
    me, terrain = known[base.figure], known.terrain
    way = terrain.remember(heading_for, me.at, goal, base.stance != "prone")
    order = altered(base, mode="cautious" if base.stance == "prone" else "hasty")
    return plotted(known, order, way.points[1:])


def _search(position: Firefight, me: Fighter) -> Point:
    """The place to search: where a shot was heard, or else one part of the map after another."""
    heard = [spot for spot in position.heard if position.distance(spot, me) > 2]
    if heard:
        return min(heard, key=lambda spot: position.distance(spot, me))
    return search_spot(position, me, PHASES_SEARCHED)


def _into_cover(known: Firefight, base: BalladOrder, threat: Fighter) -> Iterator[BalladOrder]:
    """A run to the nearest spot that gives cover from the threat and keeps it in sight."""
    me, terrain = known[base.figure], known.terrain
    if base.stance == "prone":
        return
    bodies = (
        known.body(me.at, "standing"),
        known.body(threat.at, "standing"),
        known.body_of(threat),
    )
    for spot in _covered_spots(terrain, *bodies, me.stats.mob):
        is_near = known.sight(known.body(spot, "standing"), threat).is_light_enough
        bases = (at for name, at in known.bases().items() if name != me.name)
        if is_near and is_free(terrain, spot, bases):
            way = through_a_crowd(terrain, me.at, spot, me.stats.mob)
            order = plotted(known, altered(base, mode="hasty"), way.points[1:] if way else [spot])
            if order.path and math.dist(order.path[-1], spot) < NEAR_ENOUGH:
                yield order


def _covered_spots(
    terrain: Terrain, me: Body, enemy: Body, seen: Body, reach: int
) -> Iterator[Point]:
    """The spots in reach with cover and a view of the enemy, the nearest first.

    There are none if the figure has cover already.
    """
    if terrain.remember(_is_covered, me, enemy):
        return
    weighed = 0
    for spot in terrain.remember(_behind_walls, me.at, enemy.at, reach):
        if terrain.holds(spot) and is_free(terrain, spot):
            if terrain.remember(_is_a_firing_place, spot, me, enemy, seen):
                yield spot
            if (weighed := weighed + 1) == SPOTS_WEIGHED:
                return


def _behind_walls(terrain: Terrain, at: Point, enemy: Point, reach: int) -> list[Point]:
    """The spots that are in reach and have a wall between them and an enemy, the nearest first."""
    spots, base = set(), terrain.measures.base
    for pane in terrain.screens.near(shapely.Point(at), reach):
        ends = pane.a, pane.b
        for x, y in (nearest_on(at, *ends), *[between(*ends, n / 4) for n in range(5)]):
            dx, dy = heading(enemy, (x, y))
            spot = x + dx * base, y + dy * base
            spots.add((math.dist(spot, at), spot))
    return [spot for distance, spot in sorted(spots) if distance < reach + NEAR_ENOUGH]


def _is_covered(terrain: Terrain, me: Body, enemy: Body) -> bool:
    return behind_walls(terrain, eye_at(terrain, enemy.at, enemy.eye), me).grade != "none"


def _is_a_firing_place(terrain: Terrain, spot: Point, me: Body, enemy: Body, seen: Body) -> bool:
    there = altered(me, at=spot)
    return _is_covered(terrain, there, enemy) and Sight(terrain, there, seen).look.grade != "full"
