"""The search for the safest legs to a spot.

It finds the best route by rough risks, judges its legs by the real rules, puts those risks in
place of the rough ones, corrects those of like moves, and tries again. Only routes judged whole
are ever given.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np

from tabletop.board.scenario import Stance
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.shapes import with_few_turns
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import Floats
from tabletop.geometry.terrain import Terrain
from tabletop.progress import go_on
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.lookahead import standing_at
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.ballad.tactics.estimates import Estimates, Gait
from tabletop.systems.ballad.tactics.legs import MOST_TURNS, SHORTEST_LEG, best_leg
from tabletop.systems.ballad.tactics.peril import could_fire, with_ties_settled
from tabletop.systems.protocol.tactics import Leg, Route

STANCES: tuple[Stance, ...] = get_args(Stance)
ROUNDS, FEWEST_ROUNDS = 10, 2
FEW_ENEMIES = 4
"""With more who may fire, there are fewer rounds: each has more shots, past more bystanders."""
HOPELESS = 0.98
"""A risk at which it is not worth searching on for a little less."""
A_PHASE, A_YARD, A_FUSS = 2e-3, 2e-5, 1e-4
"""The small risks charged for a phase, a yard and a change of stance.

Of equally safe routes, the quickest and plainest is then chosen.
"""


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


class _Setting(NamedTuple):
    """A phase, or several that are alike."""

    position: Firefight
    enemies: dict[str, bool]
    """Those who may fire, each with whether it acts after the mover."""
    hazards: list[Floats]
    """By gait and move."""
    is_certain: bool
    """Whether the enemies are known to be there, so that a real risk can replace a rough one."""


class Search:
    """The search for one figure's route, which learns the real risks as it goes."""

    def __init__(
        self, moves: Estimates, name: str, obstacles: Terrain, phases: Sequence[Sequence[Firefight]]
    ) -> None:
        """`phases` has the ways in which each phase may begin. Legs are judged in the first."""
        self._moves, self._name, self._obstacles = moves, name, obstacles
        self._start = phases[0][0][name].stance
        self._gaits = list(_gaits(name))
        if any(len(positions) > 1 for positions in phases):
            # Lying down is safe only from those who keep their distance.
            is_prone = self._start == "prone"
            self._gaits = [
                g for g in self._gaits if g.end != "prone" and (is_prone or g.start != "prone")
            ]
        self._arrivals = np.searchsorted(moves.ends, np.arange(len(moves.spots) + 1))
        self._legs: dict[_Step, Leg | None] = {}
        self._settings: list[_Setting] = []
        self._phases: list[int] = []
        known: dict[object, int] = {}
        for number, positions in enumerate(phases):
            firing = [(position, self._firing(position)) for position in positions]
            key = number == 0, *((n, p[n].at, p[n].stance, e[n]) for p, e in firing for n in e)
            if key not in known:
                known[key] = len(self._settings)
                hazards = [self._rough(firing, gait) for gait in self._gaits]
                self._settings.append(_Setting(*firing[0], hazards, len(positions) == 1))
            self._phases.append(known[key])

    def _firing(self, position: Firefight) -> dict[str, bool]:
        order = with_ties_settled(position, self._name)
        return {
            enemy.name: enemy.name in order[order.index(self._name) :]
            for enemy in position.enemies(position[self._name])
            if could_fire(position, enemy)
            if not enemy.plan.acts or enemy.plan.order.target in (self._name, None)
        }

    def _rough(self, firing: list[tuple[Firefight, dict[str, bool]]], gait: Gait) -> Floats:
        go_on()
        moves = self._moves
        hazards: Floats = np.mean([moves.hazards(p, gait, enemies) for p, enemies in firing], 0)
        hazards[(moves.cost > 0) & (moves.direct < SHORTEST_LEG)] = np.inf
        return hazards + self._bother(gait, moves.cost)

    def _bother(self, gait: Gait, yards: Floats) -> Floats:
        fuss = (gait.order.stance != "standing") + (gait.end != gait.start)
        return yards * A_YARD + float(A_PHASE + A_FUSS * fuss)

    def best(self) -> tuple[Leg, ...] | None:
        """The best route judged so far, if any has been."""
        found: list[tuple[float, Route]] = []
        crowd = max(FEW_ENEMIES, *(len(each.enemies) for each in self._settings)) / FEW_ENEMIES
        enough = max(FEWEST_ROUNDS, ROUNDS / crowd**3)
        for rounds in range(1, ROUNDS + 1):
            go_on()
            steps = self._cheapest()
            is_judged = all(step in self._legs for step in steps)
            route = Route(tuple(leg for step in steps if (leg := self._judge(step))))
            if not steps or len(route.legs) < len(steps):
                continue
            if crossing := _first_to_cross(route):
                setting, gait, move = steps[crossing]
                self._settings[setting].hazards[gait][move] = np.inf
                continue
            found.append((sum(self._settings[s].hazards[g][m] for s, g, m in steps), route))
            if is_judged or rounds >= enough or min(each.risk for _, each in found) > HOPELESS:
                break
        return min(found, key=lambda each: each[0])[1].legs if found else None

    def _cheapest(self) -> list[_Step]:
        moves, start = self._moves, self._start
        values = [{stance: np.full(len(moves.spots), np.inf) for stance in STANCES}]
        values[0][start][0] = 0
        for setting in self._phases:
            before = {stance: each[moves.starts] for stance, each in values[-1].items()}
            values.append({stance: np.full(len(moves.spots), np.inf) for stance in STANCES})
            for gait, hazards in zip(self._gaits, self._settings[setting].hazards, strict=True):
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
                for gait, hazards in zip(self._gaits, self._settings[setting].hazards, strict=True)
            ]
            which, move = divmod(int(np.argmin(totals)), last - first)
            steps.insert(0, _Step(setting, which, first + move))
            spot, stance = moves.starts[first + move], self._gaits[which].start
        return steps

    def _judge(self, step: _Step) -> Leg | None:
        if step not in self._legs:
            self._legs[step] = leg = self._leg(step)
            setting, one = self._settings[step.setting], slice(step.move, step.move + 1)
            if leg is None:
                setting.hazards[step.gait][one] = np.inf
            elif setting.is_certain:
                bother = self._bother(self._gaits[step.gait], self._moves.cost[one])
                self._learn(step, float(bother[0]) - math.log1p(-min(float(leg.risk), 0.999)))
        return self._legs[step]

    def _learn(self, step: _Step, hazard: float) -> None:
        """Put a real hazard in place of a rough one, and expect as bad a surprise of like moves."""
        by_gait, moves = self._settings[step.setting].hazards, self._moves
        if (surprise := hazard - by_gait[step.gait][step.move]) > 0:
            judged = [s for s in self._legs if s.setting == step.setting]
            known = [by_gait[s.gait][s.move] for s in judged]
            expected = surprise * moves.likeness(step.move)
            for hazards in by_gait:
                hazards += expected
            for s, value in zip(judged, known, strict=True):
                by_gait[s.gait][s.move] = value
        by_gait[step.gait][step.move] = hazard

    def _leg(self, step: _Step) -> Leg | None:
        position, enemies, _, _ = self._settings[step.setting]
        moves, gait = self._moves, self._gaits[step.gait]
        first = moves.starts[step.move]
        start, end = ((x, y) for x, y in moves.spots[[first, moves.ends[step.move]]].tolist())
        if (way := self._way(step.move, start, end)) is None:
            return None
        shooters = [
            position[name].at
            for name in enemies
            if moves.watcher(position, position[name]).seen_from(first, gait.start)
        ] or [position[name].at for name in enemies]
        position = standing_at(position, self._name, start, gait.start)
        return best_leg(position, replace(gait.order, path=way.points[1:]), shooters)

    def _way(self, move: int, start: Point, end: Point) -> Path | None:
        """A move's path from spot to spot, with the corners cut that can be."""
        spots = self._moves.spots[[each[move] for each in self._moves.passes]].tolist()
        points = list(Path.through(start, [*((x, y) for x, y in spots), end]).points)
        whole = survey(self._obstacles, Path(tuple(points))).cost
        for point in points[1:-1]:
            shorter = [each for each in points if each != point]
            tried = survey(self._obstacles, Path(tuple(shorter)))
            if not tried.stop and tried.cost <= whole:
                points, whole = shorter, tried.cost
        return with_few_turns(self._obstacles, Path(tuple(points)), MOST_TURNS, True)


def _first_to_cross(route: Route) -> int | None:
    """The number of the first leg that crosses an earlier one, and so makes a coil."""
    shapes = [leg.path.shape for leg in route.legs]
    crossing = (n for n, shape in enumerate(shapes) if any(map(shape.crosses, shapes[:n])))
    return next(crossing, None)
