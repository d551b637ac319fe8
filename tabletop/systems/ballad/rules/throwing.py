"""Throwing a grenade: where it lands, and what it does as the phase ends."""

import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from tabletop.board.smoke import SmokeRose
from tabletop.engine.dice import Dice, Modifier, stack, total
from tabletop.engine.odds import odds
from tabletop.errors import BadInput
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import TOLERANCE, Point, between, crossing, exceeds, reaches
from tabletop.geometry.sight.cover import behind_walls, eye_at
from tabletop.geometry.sight.silhouette import Body, Silhouette
from tabletop.geometry.smoke import Smoke
from tabletop.geometry.terrain import Terrain
from tabletop.systems.ballad.rules.blocking import intended_landing
from tabletop.systems.ballad.rules.declarations import Declaration
from tabletop.systems.ballad.rules.facts import HeldAction
from tabletop.systems.ballad.rules.facts.kit import Caught, Threw, WentOff
from tabletop.systems.ballad.rules.limits import movement_penalty
from tabletop.systems.ballad.rules.rolls import dice_in, hurt
from tabletop.systems.ballad.rules.shooting import lost_to_the_dark
from tabletop.systems.ballad.rules.sighting import wall_label
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Grenade, Referee
from tabletop.systems.ballad.rules.tables import PHASES, Burst
from tabletop.systems.ballad.rules.wounds import Blow, armour_on, wound
from tabletop.text import capital, match, pick, place, yards

DIRECTIONS = 10
SHORT_OF_A_WALL = 0.05
"""Yards from a wall at which a grenade comes to rest, so that it is plainly on one side."""


def throwables(position: Firefight, fighter: Fighter) -> list[str]:
    """The kinds of thing in a figure's kit that can be thrown."""
    return [item for item in dict.fromkeys(fighter.kit) if position.rules.burst(item)]


def reach(position: Firefight, thrower: Fighter) -> float:
    return position.rules.throwing.reach * thrower.stats.strength


def why_nothing_to_throw(position: Firefight, plan: Declaration) -> str:
    thrower = position[plan.order.figure]
    if not (items := throwables(position, thrower)):
        return f"{thrower.name} has nothing to throw."
    if position.useless(thrower, "arm") + bool(thrower.hostage) >= 2:
        return f"{thrower.name} has no free hand to throw with."
    try:
        pick(plan.order.item or "", items, "item to throw")
    except BadInput as fault:
        return capital(str(fault))
    return ""


def why_not_there(position: Firefight, plan: Declaration) -> str | None:
    thrower, at = position[plan.order.figure], plan.order.at
    if at is None:
        return None
    if exceeds(distance := position.distance(thrower, at), most := reach(position, thrower)):
        return f"That is {yards(distance)} away, and {thrower.name} can throw {yards(most)}."
    if _first_wall(position.terrain, thrower.at, at, math.inf) is not None:
        return f"A wall hides {place(at)} from {thrower.name}."
    return None


def _first_wall(terrain: Terrain, start: Point, end: Point, height: float) -> float | None:
    """The share of the way at which a line first meets a full wall, or a platform so high."""
    clear = terrain.with_smoke(())
    shares = (
        crossing(start, end, pane.a, pane.b)
        for pane in clear.screens.touching(Path.through(start, [end]).shape)
        if pane.is_grounded and pane.top >= (math.inf if pane.wall < len(clear.walls) else height)
    )
    return min((share for share in shares if share is not None), default=None)


def terms(
    position: Firefight, plan: Declaration
) -> tuple[tuple[Modifier, ...], tuple[Modifier, ...]]:
    """The pool and the RS of a throw."""
    rules, thrower, at = position.rules, position[plan.order.figure], plan.order.at
    assert at is not None
    pool = stack(
        Modifier(thrower.stats.proficiency, "proficiency"),
        movement_penalty(rules, thrower, plan),
        *hurt(thrower),
        *position.modifiers_on(thrower.name),
    )
    bands = math.floor((position.distance(thrower, at) + TOLERANCE) / rules.throwing.band)
    return (
        stack(*pool, lost_to_the_dark(rules.geometry, position.light_at(at), total(pool))),
        stack(Modifier(rules.throwing.base_rs, "base"), Modifier(bands, "range")),
    )


def _scattered(terrain: Terrain, at: Point, distance: float, face: int) -> Point:
    """Where a miss comes to rest. A 1 is up the map, and the faces go on clockwise."""
    angle = math.tau * (face - 1) / DIRECTIONS
    end = terrain.clamped((at[0] + distance * math.sin(angle), at[1] - distance * math.cos(angle)))
    overhead = terrain.relief.elevation(at) + terrain.measures.stances["standing"].height
    if end == at or (share := _first_wall(terrain, at, end, overhead)) is None:
        return end
    return between(at, end, max(0.0, share - SHORT_OF_A_WALL / math.dist(at, end)))


def throw(referee: Referee, plan: Declaration) -> Point | None:
    """Returns where the grenade lands, or None if it is not thrown after all."""
    position, order, table = referee.state, plan.order, referee.state.rules.throwing
    name, at = order.figure, order.at
    assert at is not None
    if reason := why_not_there(position, plan):
        referee.record(HeldAction(name, reason))
        return None
    pool, required = terms(position, plan)
    note = f"The throw needs {total(required)}."
    dice = Dice(name, "to throw", dice_in(pool), tn=table.tn, note=note, at_least=total(required))
    successes = referee.roll(dice)
    landing = at
    if (lacking := total(required) - successes) > 0:
        note = "1 is up the map, and the others go on clockwise."
        face = referee.roll(Dice(name, "for the direction of a miss", 1, DIRECTIONS, note=note))
        landing = position.terrain.remember(_scattered, at, lacking * table.scatter, face)
    item = match(order.item or "", position[name].kit) or ""
    referee.record(Threw(Grenade(name, item, landing), at, pool, required, successes))
    return landing


def go_off(referee: Referee) -> None:
    """Set off the grenade that was thrown first."""
    position = referee.state
    grenade = position.grenades[0]
    referee.record(WentOff(grenade))
    if (burst := position.rules.burst(grenade.item)) is None:
        return
    for other in _at_risk(position, burst):
        _catch(referee, grenade, burst, other.name, position.body(other.at, other.stance))
    if burst.smoke_rounds:
        last = position.phase + burst.smoke_rounds * PHASES
        referee.record(SmokeRose(Smoke(grenade.at, burst.radius, last)))


def _at_risk(position: Firefight, burst: Burst) -> list[Fighter]:
    others = position.figures.values() if burst.damage else ()
    return [other for other in others if other.is_on_the_map and other.status != "dead"]


def _shelter(terrain: Terrain, at: Point, height: float, body: Body) -> Silhouette:
    return behind_walls(terrain, eye_at(terrain, at, height), body)


def _catch(referee: Referee, grenade: Grenade, burst: Burst, name: str, body: Body) -> Blow | None:
    """Strike one figure with a blast, if it is near enough and walls do not shelter it."""
    position = referee.state
    if not reaches(burst.radius, distance := position.distance(grenade.at, body.at)):
        return None
    terrain = position.terrain.with_smoke(())
    shelter = terrain.remember(_shelter, grenade.at, position.rules.throwing.burst_height, body)
    if (grade := shelter.grade) == "full":
        referee.record(Caught(name, distance, None))
        return None
    face = referee.roll(Dice(name, "for where the blast strikes"))
    location = terrain.measures.location(face)
    walls = shelter.walls_over(face) if face in shelter.locations(grade) else ()
    armours = [terrain.obstacle(number).armour for number in walls]
    shielding = None if None in armours else sum(filter(None, armours))
    label = wall_label(terrain, position.secret_doors, walls[0]) if walls else None
    referee.record(Caught(name, distance, location, label, shielding))
    if shielding is None:
        return None
    return wound(
        referee,
        name,
        location,
        Modifier(burst.damage, "blast"),
        Modifier(-burst.falloff * math.floor(distance + TOLERANCE), "distance"),
        armour_on(position[name], location, burst.ap, shielding),
    )


@dataclass(frozen=True)
class ThrowOdds:
    landings: dict[Point, Fraction]
    blows: dict[str, dict[Blow | None, Fraction]]
    """For each figure that the blast may reach: what it does to it. None leaves it untouched."""


def throw_odds(position: Firefight, plan: Declaration) -> ThrowOdds:
    """The exact odds of a legal throw, by the rules that play it.

    Each figure is taken to end the phase where its order sends it, or else where it is.
    """
    name, item = plan.order.figure, plan.order.item or ""
    thrown = odds(lambda referee: throw(referee, plan), position)
    landings = {at: share for at, share in thrown.items() if at}
    burst, blows = position.rules.burst(item), {}
    assert burst is not None
    for other in _at_risk(position, burst):
        body = body_at_the_end(position, other)
        if not any(reaches(burst.radius, position.distance(at, body.at)) for at in landings):
            continue
        fates: dict[Blow | None, Fraction] = defaultdict(Fraction)
        for at, share in landings.items():
            grenade = Grenade(name, item, at)
            rule = partial(_catch, grenade=grenade, burst=burst, name=other.name, body=body)
            for blow, part in odds(rule, position).items():
                fates[blow] += share * part
        blows[other.name] = dict(fates)
    return ThrowOdds(landings, blows)


def body_at_the_end(position: Firefight, fighter: Fighter) -> Body:
    """The figure as it means to be when the phase ends."""
    if not fighter.is_fighting or fighter.declared is None or fighter.plan.stopped:
        return position.body(fighter.at, fighter.stance)
    return position.body(intended_landing(position, fighter), fighter.plan.last_stance)
