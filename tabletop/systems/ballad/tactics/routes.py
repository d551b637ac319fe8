"""The shortest way to a spot, and the way with the least chance of being struck."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from tabletop.errors import Refused
from tabletop.geometry.movement.landing import nearest_free
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.routing import route
from tabletop.geometry.movement.shapes import with_few_turns
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import Floats
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tabletop.progress import report
from tabletop.systems.ballad.rules.blocking import course
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.forecast import supposing
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.lookahead import next_phase, with_orders
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.ballad.tactics.dry_runs import (
    FOREWARNED,
    PhaseRun,
    dry_run,
    placed,
    takes_for,
)
from tabletop.systems.ballad.tactics.estimates import Estimates
from tabletop.systems.ballad.tactics.legs import MOST_TURNS, SHORTEST_LEG, as_leg
from tabletop.systems.ballad.tactics.reach import OUTGUESSED, worst_on
from tabletop.systems.ballad.tactics.route_search import HOPELESS, Search
from tabletop.systems.ballad.tactics.tactician.threats import COMING
from tabletop.systems.protocol.marks import arc
from tabletop.systems.protocol.tactics import Leg, Route, Supposition, Tactics
from tabletop.text import place, yards

MOST_PHASES = 30
SPARE_PHASES = 3
"""How many more phases than the shortest route a safer one may take."""
NEAR_ENOUGH = 2.0
REPLIES = 2
"""How many times the search is run again, against where moving enemies went for the last route."""


@dataclass(frozen=True)
class _Journey:
    """A figure that is to set out, and the orders that others have for the later phases."""

    position: Firefight
    name: str
    later: Sequence[BalladOrder]

    def after(self, position: Firefight, leg: Leg | None = None) -> Firefight:
        """The next phase, with its orders declared.

        A shot at the figure is left undeclared, since its terms depend on where that will be.
        """
        if leg:
            position = supposing(position, draw_up(position, leg.order))
        moves = [
            replace(order, action="hold", target=None, call=None)
            for order in self.later
            if order.phase == position.phase and order.target == self.name
        ]
        position = next_phase(with_orders(position, moves))
        due = (o for o in self.later if o.phase == position.phase and o.target != self.name)
        return with_orders(position, due)

    def phases(self, count: int, legs: Sequence[Leg] = ()) -> Iterator[Firefight]:
        """The position as each phase begins."""
        yield (position := self.position)
        for number in range(count - 1):
            yield (position := self.after(position, legs[number] if legs else None))


def routes(
    tactics: Tactics,
    position: Firefight,
    name: str,
    goal: Point,
    supposition: Supposition,
    later: Sequence[BalladOrder],
) -> tuple[Route, Route]:
    mover = position[name]
    if not mover.is_fighting or position.foes(mover):
        raise Refused(f"{name} is {'engaged' if mover.is_fighting else 'out of the fight'}.")
    if not position.terrain.holds(goal):
        raise Refused(
            "{} is off the map, which is {:.4g} × {:.4g} yd.".format(
                place(goal), *position.terrain.size
            )
        )
    if not mover.stats.mob and goal != mover.at:
        raise Refused(f"{name} has a MOB of 0, and cannot move.")
    position = position.changed(name, declared=None)
    ahead = next_phase(position)
    others = [at for other, at in ahead.bases().items() if other != name]
    obstacles = _with_enemies(ahead, name)
    goal = mover.at if goal == mover.at else _free_ground(obstacles, goal, others)
    way = _shortest_way(obstacles, mover.at, goal, not position.useless(mover, "leg"))
    later = [o for o in later if o.figure != name and o.phase > position.phase]
    journey = _Journey(position, name, later)
    report("Judging the shortest way", 0.05)
    found = [shortest := _straight_there(journey, way)]
    if supposition == "moving":
        found = _among_movers(tactics, journey, obstacles, shortest)
    elif shortest.risk and not position.useless(mover, "leg"):
        report("Looking for a safer way", 0.3)
        phases = [[each] for each in journey.phases(len(shortest.legs) + SPARE_PHASES)]
        search = Search(Estimates(position, ahead, name, obstacles, way), name, obstacles, phases)
        found += filter(None, [_followed(journey, search.best(), may_walk=True)])
    found = [replace(each, supposition=supposition) for each in found]
    return min(found, key=lambda each: (each.risk, len(each.legs))), found[0]


def _among_movers(
    tactics: Tactics, journey: _Journey, obstacles: Terrain, shortest: Route
) -> list[Route]:
    """The shortest route and some others, each with its risks from enemies who move."""
    position, name = journey.position, journey.name
    rated, worst = _with_risks(tactics, journey, shortest, 1)
    found, tried = [rated], [shortest]
    if not rated.risk or position.useless(position[name], "leg"):
        return found
    starts = list(journey.phases(len(shortest.legs) + SPARE_PHASES - 1))
    phases = [[each] for each in starts]
    midway = placed(starts[1], worst[len(worst) // 2].places)
    moves = Estimates(position, midway, name, obstacles, shortest.path)
    for reply in range(REPLIES):
        report("Looking for a safer way", (reply + 1) / (REPLIES + 1))
        for number in range(1, len(starts)):
            places = worst[min(number, len(worst)) - 1].places
            phases[number].insert(0, placed(starts[number], places))
        other = _followed(journey, Search(moves, name, obstacles, phases).best(), may_walk=False)
        if other is None or other in tried:
            break
        rated, worst = _with_risks(tactics, journey, other, min(each.risk for each in found))
        found.append(rated)
        tried.append(other)
        if min(each.risk for each in found) > HOPELESS:
            break
    return found


def _with_risks(
    tactics: Tactics, journey: _Journey, still: Route, to_beat: Fraction | int
) -> tuple[Route, list[PhaseRun]]:
    """A route with its risks from enemies who move, and the dry run that went worst.

    It has the worst of several dry runs, and of enemies who stay and shoot. Part is then added of
    what worse might come, from enemies who are forewarned or who guess the route. The dry runs stop
    once the route cannot beat a given risk, and its own may then be too low.
    """
    position, name, legs = journey.position, journey.name, still.legs
    orders, runs = [*journey.later, *(leg.order for leg in legs)], []

    def worsened(spared: Floats, risks: Iterable[float], share: float) -> Floats:
        """By the end of each phase, the chance of not having been struck."""
        worse: Floats = (np.cumprod([1 - risk for risk in risks]) - spared).clip(None, 0)
        return spared + share * worse

    spared = worsened(np.ones(len(legs)), (float(leg.risk) for leg in legs), 1)
    for take in (*takes_for(position, name), FOREWARNED):
        runs.append(run := dry_run(tactics, position, name, orders, len(legs), take))
        spared = worsened(spared, (p.risk for p in run), COMING if take == FOREWARNED else 1)
        if 1 - spared[-1] > min(to_beat, HOPELESS):
            break
    starts = zip(journey.phases(len(legs), legs), legs, strict=True)
    worst = (worst_on(start, name, leg.path, n) for n, (start, leg) in enumerate(starts))
    spared = worsened(spared, worst, OUTGUESSED)
    risks = (1 - now / before if before else 1.0 for before, now in pairwise([1.0, *spared]))
    rated = (
        replace(leg, risk=Fraction(risk).limit_denominator(10**6))
        for leg, risk in zip(legs, risks, strict=True)
    )
    return Route(tuple(rated)), min(runs, key=lambda each: math.prod(1 - p.risk for p in each))


def _free_ground(terrain: Terrain, goal: Point, others: Sequence[Point]) -> Point:
    spot = nearest_free(terrain, goal, others)
    if spot is None or math.dist(spot, goal) > NEAR_ENOUGH:
        raise Refused(f"There is no room for a base within {yards(NEAR_ENOUGH)} of {place(goal)}.")
    return spot


def _with_enemies(position: Firefight, name: str) -> Terrain:
    """The terrain with a pillar in place of each enemy's base."""
    terrain, mover = position.terrain, position[name]
    half, pillars = terrain.measures.radius, []
    for enemy in position.enemies(mover):
        # One that the mover touches is drawn in, so that it can step away.
        radius = min(half / math.cos(math.pi / 9), math.dist(enemy.at, mover.at) - half - 1e-3)
        if radius > 0:
            pillars.append(Wall(arc(enemy.at, radius)[::4], blocks="movement"))
    return terrain.with_walls([*terrain.walls, *pillars])


def _shortest_way(terrain: Terrain, start: Point, goal: Point, may_climb: bool) -> Path:
    """The cheapest path to the goal.

    Raises Refused if there is none. A way round is offered while it fits the allowance, so that is
    cut until none is cheaper.
    """
    best, direct = None, math.dist(start, goal)
    for limit in (1.5 * direct + 8, 4 * sum(terrain.size)):
        while best is None or best.cost > direct + 1e-6:
            tried = survey(terrain, route(terrain, start, goal, limit, may_climb), may_climb)
            if (
                tried.stop
                or math.dist(tried.path.end, goal) > 1e-3
                or (best and tried.cost > limit)
            ):
                break
            best, limit = tried, tried.cost - 0.01
        if best:
            return best.path
    raise Refused(f"There is no way to {place(goal)}.")


def _straight_there(journey: _Journey, way: Path) -> Route:
    """The route along a path: at a run if that takes one phase, and otherwise at a sprint."""
    position, name = journey.position, journey.name
    mover, legs, gone = position[name], list[Leg](), 0.0
    order = BalladOrder(figure=name, stance="standing", mode="hasty")
    if position.useless(mover, "leg"):
        order = BalladOrder(figure=name, stance="prone")
    elif survey(position.terrain, way).cost > allowance(position.rules, mover, order):
        order = replace(order, stance="sprinting")
    limit = allowance(position.rules, mover, order)
    while not legs or gone < way.length - 1e-3:
        length, path = _stride(position, order, way.part(gone, way.length), limit)
        leg = as_leg(position, replace(order, path=path.points[1:]))
        if leg is None or len(legs) == MOST_PHASES:
            raise Refused(f"{name} cannot get to {place(way.end)} within {MOST_PHASES} phases.")
        legs.append(leg)
        gone, position = gone + length, journey.after(position, leg)
    return Route(tuple(legs))


def _stride(
    position: Firefight, order: BalladOrder, rest: Path, limit: float
) -> tuple[float, Path]:
    """How far along the rest of a way one phase goes, and by what path of few turns."""
    terrain, may_climb = position.terrain, order.stance != "prone"
    length = survey(terrain, rest, may_climb).within(limit).length
    least = min(2 * SHORTEST_LEG, rest.length / 2)
    while True:
        # The last phase is left a move that is worth the name.
        length = min(length, rest.length - least) if length < rest.length - 1e-3 else length
        part = rest.part(0, length)
        supposed = supposing(position, draw_up(position, replace(order, path=part.points[1:])))
        part = part.part(0, length := course(supposed, supposed[order.figure]).end)
        path = with_few_turns(terrain, part, MOST_TURNS, may_climb)
        if path and (path is part or as_leg(position, replace(order, path=path.points[1:]))):
            return length, path
        length -= SHORTEST_LEG / 4


def _followed(journey: _Journey, legs: Sequence[Leg] | None, may_walk: bool) -> Route | None:
    """The legs as a route, or None if one fails.

    They are judged again from end to end, since a door opened on one leg stays open for the next.
    """
    if not legs:
        return None
    position, kept = journey.position, []
    for order in (leg.order for leg in legs):
        if (leg := as_leg(position, order)) is None:
            return None
        # At a walk a figure may halt or react, so it runs only if that is safer.
        is_run = may_walk and order.mode == "hasty" and order.stance == "standing"
        walk = as_leg(position, replace(order, mode="cautious")) if is_run else None
        kept.append(walk if walk and walk.risk <= leg.risk else leg)
        position = journey.after(position, leg)
    return Route(tuple(kept))
