"""The shortest way to a spot, and the way with the least chance of being struck.

The search finds the best route by rough risks, judges its legs by the real rules, puts those risks
in place of the rough ones, and tries again. Only routes judged whole are ever given.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np

from tabletop.board.scenario import Stance
from tabletop.errors import Refused
from tabletop.geometry.movement.landing import nearest_free
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.routing import route
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import Floats
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tabletop.systems.ballad.rules.blocking import course
from tabletop.systems.ballad.rules.forecast import supposing
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.lookahead import next_phase, standing_at
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.state import BalladOrder, Firefight
from tabletop.systems.ballad.tactics.estimates import Estimates, Gait
from tabletop.systems.ballad.tactics.legs import best_leg, judged
from tabletop.systems.ballad.tactics.peril import could_fire, losing_ties
from tabletop.systems.protocol.marks import arc
from tabletop.systems.protocol.tactics import Leg, Route
from tabletop.text import place, yards

STANCES: tuple[Stance, ...] = get_args(Stance)
MOST_PHASES = 30
SPARE_PHASES = 3
"""How many more phases than the shortest route a safer one may take."""
NEAR_ENOUGH = 2.0
ROUNDS = 24
A_PHASE, A_YARD, A_FUSS = 2e-3, 2e-5, 1e-4
"""The small risks charged for a phase, a yard and a change of stance.

Of equally safe routes, the quickest and plainest is then chosen.
"""


def routes(position: Firefight, name: str, goal: Point) -> tuple[Route, Route]:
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
    shortest = _straight_there(position, name, way)
    found = [shortest]
    if shortest.risk and not position.useless(mover, "leg"):
        search = _Search(position, name, obstacles, way, len(shortest.legs) + SPARE_PHASES)
        if (legs := search.best()) and (safest := _followed(position, legs)):
            found.append(safest)
    return min(found, key=lambda each: (each.risk, len(each.legs))), shortest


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


def _straight_there(position: Firefight, name: str, way: Path) -> Route:
    """The route along a path: at a run if that takes one phase, and otherwise at a sprint."""
    mover, legs, gone = position[name], list[Leg](), 0.0
    order = BalladOrder(figure=name, stance="standing", mode="hasty")
    if position.useless(mover, "leg"):
        order = BalladOrder(figure=name, stance="prone")
    elif survey(position.terrain, way).cost > allowance(position.rules, mover, order):
        order = replace(order, stance="sprinting")
    limit = allowance(position.rules, mover, order)
    while not legs or gone < way.length - 1e-3:
        rest = way.part(gone, way.length)
        path = survey(position.terrain, rest, order.stance != "prone").within(limit)
        supposed = supposing(position, draw_up(position, replace(order, path=path.points[1:])))
        path = path.part(0, course(supposed, supposed[name]).end)
        leg = judged(position, replace(order, path=path.points[1:]))
        if leg is None or len(legs) == MOST_PHASES:
            raise Refused(f"{name} cannot get to {place(way.end)} within {MOST_PHASES} phases.")
        legs.append(leg)
        gone, position = gone + path.length, _after(position, leg)
    return Route(tuple(legs))


def _after(position: Firefight, leg: Leg) -> Firefight:
    return next_phase(supposing(position, draw_up(position, leg.order)))


def _followed(position: Firefight, legs: Sequence[Leg]) -> Route | None:
    """The legs as a route, or None if one fails.

    They are judged again from end to end, since a door opened on one leg stays open for the next.
    """
    kept = []
    for order in (leg.order for leg in legs):
        if (leg := judged(position, order)) is None:
            return None
        # At a walk a figure may halt or react, so it runs only if that is safer.
        is_run = order.mode == "hasty" and order.stance == "standing"
        walk = judged(position, replace(order, mode="cautious")) if is_run else None
        kept.append(walk if walk and walk.risk <= leg.risk else leg)
        position = _after(position, leg)
    return Route(tuple(kept))


def _gaits(name: str) -> Iterator[Gait]:
    """Every way of moving for a phase, from each stance.

    A figure changes stance once a phase, before its move or after it.
    """
    for start in STANCES:
        for stance in ("standing", "sprinting"):
            for end in (None, "crouched", "prone") if start == "standing" else (None,):
                yield Gait(
                    start, BalladOrder(figure=name, stance=stance, mode="hasty", end_stance=end)
                )
        yield Gait(start, BalladOrder(figure=name, stance="crouched"))
        yield Gait(start, BalladOrder(figure=name, stance="prone"))


class _Step(NamedTuple):
    setting: int
    gait: int
    move: int


class _Search:
    def __init__(
        self, position: Firefight, name: str, obstacles: Terrain, way: Path, phases: int
    ) -> None:
        self._name, self._obstacles, self._gaits = name, obstacles, list(_gaits(name))
        self._moves = Estimates(position, next_phase(position), name, obstacles, way)
        self._arrivals = np.searchsorted(self._moves.ends, np.arange(len(self._moves.spots) + 1))
        self._legs: dict[_Step, Leg | None] = {}
        # Later phases in which the same enemies can fire share their risks, rough and real.
        self._settings: list[tuple[Firefight, dict[str, bool], list[Floats]]] = []
        self._phases: list[int] = []
        known: dict[object, int] = {}
        for number in range(phases):
            enemies = self._firing(position)
            if (key := (number == 0, *enemies.items())) not in known:
                known[key] = len(self._settings)
                hazards = [self._rough(position, gait, enemies) for gait in self._gaits]
                self._settings.append((position, enemies, hazards))
            self._phases.append(known[key])
            position = next_phase(position)

    def _firing(self, position: Firefight) -> dict[str, bool]:
        order = losing_ties(position, self._name)
        return {
            enemy.name: enemy.name in order[order.index(self._name) :]
            for enemy in position.enemies(position[self._name])
            if could_fire(position, enemy)
            if not enemy.plan.acts or enemy.plan.order.target in (self._name, None)
        }

    def _rough(self, position: Firefight, gait: Gait, enemies: dict[str, bool]) -> Floats:
        return self._moves.hazards(position, gait, enemies) + self._bother(gait, self._moves.cost)

    def _bother(self, gait: Gait, yards: Floats) -> Floats:
        fuss = (gait.order.stance != "standing") + (gait.end != gait.start)
        return yards * A_YARD + float(A_PHASE + A_FUSS * fuss)

    def best(self) -> list[Leg] | None:
        """The best route judged so far, if any has been."""
        found: list[tuple[float, list[Leg]]] = []
        for _ in range(ROUNDS):
            steps = self._cheapest()
            is_judged = all(step in self._legs for step in steps)
            legs = [leg for step in steps if (leg := self._judge(step))]
            if steps and len(legs) == len(steps):
                found.append((sum(self._settings[s][2][g][m] for s, g, m in steps), legs))
            if is_judged:
                break
        return min(found, key=lambda each: each[0])[1] if found else None

    def _cheapest(self) -> list[_Step]:
        moves, start = self._moves, self._settings[0][0][self._name].stance
        values = [{stance: np.full(len(moves.spots), np.inf) for stance in STANCES}]
        values[0][start][0] = 0
        for setting in self._phases:
            before = {stance: each[moves.starts] for stance, each in values[-1].items()}
            values.append({stance: np.full(len(moves.spots), np.inf) for stance in STANCES})
            for gait, hazards in zip(self._gaits, self._settings[setting][2], strict=True):
                least = np.minimum.reduceat(before[gait.start] + hazards, self._arrivals[:-1])
                np.minimum(values[-1][gait.end], least, out=values[-1][gait.end])
        endings = ((each[s][1], count, s) for count, each in enumerate(values) for s in STANCES)
        value, count, stance = min(endings)
        steps, spot = list[_Step](), 1
        for number in reversed(range(count if value < np.inf else 0)):
            setting, (first, last) = self._phases[number], self._arrivals[spot : spot + 2]
            totals = [
                values[number][gait.start][moves.starts[first:last]]
                + hazards[first:last]
                + (0 if gait.end == stance else np.inf)
                for gait, hazards in zip(self._gaits, self._settings[setting][2], strict=True)
            ]
            which, move = divmod(int(np.argmin(totals)), last - first)
            steps.insert(0, _Step(setting, which, first + move))
            spot, stance = moves.starts[first + move], self._gaits[which].start
        return steps

    def _judge(self, step: _Step) -> Leg | None:
        if step not in self._legs:
            (position, enemies, hazards), gait = (
                self._settings[step.setting],
                self._gaits[step.gait],
            )
            moves, one = self._moves, slice(step.move, step.move + 1)
            first = moves.starts[step.move]
            start, end = ((x, y) for x, y in moves.spots[[first, moves.ends[step.move]]].tolist())
            shooters = [
                position[name].at
                for name in enemies
                if moves.watcher(position, position[name]).seen_from(first, gait.start)
            ] or [position[name].at for name in enemies]
            position = standing_at(position, self._name, start, gait.start)
            order = replace(gait.order, path=self._way(step.move, start, end))
            self._legs[step] = leg = best_leg(position, order, shooters)
            hazard = -math.log1p(-min(float(leg.risk), 0.999)) if leg else np.inf
            hazards[step.gait][one] = hazard + self._bother(gait, moves.cost[one])
        return self._legs[step]

    def _way(self, move: int, start: Point, end: Point) -> tuple[Point, ...]:
        """A move's waypoints from spot to spot, with the corners cut that can be."""
        spots = self._moves.spots[[each[move] for each in self._moves.passes]].tolist()
        points = list(Path.through(start, [*((x, y) for x, y in spots), end]).points)
        whole = survey(self._obstacles, Path(tuple(points))).cost
        for point in points[1:-1]:
            shorter = [each for each in points if each != point]
            tried = survey(self._obstacles, Path(tuple(shorter)))
            if not tried.stop and tried.cost <= whole:
                points, whole = shorter, tried.cost
        return tuple(points[1:])
