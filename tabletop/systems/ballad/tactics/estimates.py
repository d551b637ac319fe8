"""Rough risks for every move between a few hundred spots, to tell a search what to try first."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np

from tabletop.board.scenario import Stance
from tabletop.engine.dice import Dice
from tabletop.geometry.measures import Posture
from tabletop.geometry.movement.distance_table import DistanceTable, are_free
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, beside, heading
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.geometry.terrain import Terrain
from tabletop.systems.ballad.rules.covering_fire import covering_penalty
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.state import Fighter, Firefight, posture
from tabletop.systems.ballad.tactics.shading import FULL, Marksman, grades, in_the_light, lookout

POSTURES: tuple[Posture, ...] = get_args(Posture)
SPOTS = 230
SAMPLES = 4
"""Samples along each side of a spot's cell of the map. The spot is the safest of them."""
ALIKE = 2.0
"""The yards within which two moves begin and end, if they are likely to be as risky."""
SWERVING_ROOM = 1.45
"""The allowance that a run at a shooter needs to be wholly lateral, as a multiple of its length."""


@dataclass(frozen=True)
class Gait:
    """A way of moving for one phase, from a given stance."""

    start: Stance
    order: BalladOrder
    """The order, with no path."""

    @property
    def end(self) -> Stance:
        taken = self.order.stance or self.start
        return self.order.end_stance or ("standing" if taken == "sprinting" else taken)

    @property
    def posture(self) -> Posture:
        return posture("standing" if self.order.mode == "hasty" else self.end, True)


class Estimates:
    """The rough risk of every move between a set of spots.

    Spot 0 is the start, and spot 1 the goal. Moves are sorted by where they end.
    """

    def __init__(
        self, position: Firefight, ahead: Firefight, name: str, obstacles: Terrain, shortest: Path
    ) -> None:
        """Choose the spots, and find the moves between them.

        `ahead` is the position once the declared moves have been made.
        """
        self._position, self._mover = position, position[name]
        self._heights = [position.body((0, 0), each).height for each in POSTURES]
        self._watchers: dict[tuple[str, Point, Stance], _Watcher] = {}
        reach = allowance(position.rules, self._mover, BalladOrder(figure=name, stance="sprinting"))
        self.spots, spacing = self._choose_spots(ahead, obstacles, shortest, reach)
        roadmap = DistanceTable(obstacles, self.spots, 2.6 * spacing, True)
        self.ends, self.starts = np.nonzero(reach >= roadmap.cost.T)
        self.cost: Floats = roadmap.cost[self.starts, self.ends].astype(float)
        self.direct = roadmap.direct[self.starts, self.ends]
        self.passes = list(roadmap.along(self.starts, self.ends))

    def _choose_spots(
        self, ahead: Firefight, obstacles: Terrain, shortest: Path, reach: float
    ) -> tuple[Floats, float]:
        """The spots to search and their spacing.

        They lie in an ellipse round the shortest way, with that way's own points and those by
        doors.
        """
        (start, goal), terrain = (shortest.start, shortest.end), ahead.terrain
        longest = shortest.length + max(1.5 * reach, 0.6 * shortest.length)
        middle, half = (np.array(start) + goal) / 2, longest / 2
        low, high = (middle - half).clip(0), (middle + half).clip(None, terrain.size)
        area = math.pi * half * math.sqrt(half**2 - shortest.direct**2 / 4)
        spacing = max(terrain.measures.base, math.sqrt(min(area, (high - low).prod()) / SPOTS))
        axes = (np.arange(a, b, spacing / SAMPLES) for a, b in zip(low, high, strict=True))
        points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2) + spacing / SAMPLES / 2
        doors = [
            spot
            for wall in terrain.walls
            if wall.can_be_opened
            for spot in _by(wall.points, terrain)
        ]
        flights = [end for stairs in terrain.relief.stairs for end in stairs.points]
        on_the_way = [shortest.at(s) for s in np.arange(spacing, shortest.length, spacing)]
        extras = np.array([start, *doors, *flights, *on_the_way, *shortest.points])
        bases = [at for other, at in ahead.bases().items() if other != self._mover.name]

        def usable(spots: Floats) -> Floats:
            is_near = np.hypot(*(spots - start).T) + np.hypot(*(spots - goal).T) <= longest
            kept: Floats = spots[is_near & are_free(obstacles, spots, np.array(bases))]
            return kept

        points = usable(points)
        cover = np.zeros(len(points))
        for enemy in ahead.enemies(self._mover):
            if enemy.stats.gun and len(points):
                hidden = self.watcher(ahead, enemy).lookout.hidden(points, self._heights[:2])
                cover += grades(terrain.measures, hidden).sum(0)
        cover += ahead.lighting_of(self._mover).stages(points)
        cells, within = np.divmod((points - low) / spacing, 1)
        order = np.lexsort((np.hypot(*(within - 0.5).T), -cover))
        chosen = order[np.unique(cells[order], axis=0, return_index=True)[1]]
        return np.concatenate([[start, goal], usable(extras), points[chosen]]), spacing

    def likeness(self, move: int) -> Floats:
        """How like one move each of them is: 1 for itself, and less as their ends lie apart."""
        apart = sum(
            ((self.spots - self.spots[ends[move]]) ** 2).sum(1)[ends]
            for ends in (self.starts, self.ends)
        )
        likeness: Floats = np.exp(-apart / ALIKE**2)
        return likeness

    def watcher(self, position: Firefight, enemy: Fighter) -> "_Watcher":
        if (key := (enemy.name, enemy.at, enemy.stance)) not in self._watchers:
            self._watchers[key] = _Watcher(self, position, enemy, self._mover.name, self._heights)
        return self._watchers[key]

    def hazards(self, position: Firefight, gait: Gait, enemies: dict[str, bool]) -> Floats:
        """For each move, minus the log of the chance of being spared.

        `enemies` are those who may fire, each with whether it acts after the mover.
        """
        limit = allowance(position.rules, self._mover, gait.order)
        hazards = np.where(self.cost <= limit, 0.0, np.inf)
        for name, is_slower in enemies.items():
            hazards += self.watcher(position, position[name]).hazards(gait, limit, is_slower)
        return hazards


def _by(door: tuple[Point, ...], terrain: Terrain) -> list[Point]:
    outline = Path(door)
    middle, line = outline.at(outline.length / 2), heading(door[0], door[-1])
    return [beside(middle, line, side * terrain.measures.base * 0.6) for side in (-1, 1)]


class _Watcher:
    def __init__(
        self,
        moves: Estimates,
        position: Firefight,
        enemy: Fighter,
        mover: str,
        heights: list[float],
    ) -> None:
        self.lookout = lookout(position, enemy)
        self._moves, self._position, self._enemy = moves, position, enemy
        self._mover, self._heights = position[mover], heights
        self._hazards: dict[tuple[Gait, bool], Floats] = {}

    def hazards(self, gait: Gait, limit: float, is_slower: bool) -> Floats:
        if (gait, is_slower) not in self._hazards:
            chances = self._chances(gait, limit, is_slower)
            self._hazards[gait, is_slower] = -np.log1p(-chances.clip(0, 0.999))
        return self._hazards[gait, is_slower]

    @cached_property
    def _grades(self) -> dict[Posture, Indices]:
        hidden = self.lookout.hidden(self._moves.spots, self._heights)
        measures = self._position.terrain.measures
        seen = in_the_light(measures, grades(measures, hidden), self._distance, self._light)
        return dict(zip(POSTURES, seen, strict=True))

    @cached_property
    def _light(self) -> Indices:
        return self._position.lighting_of(self._mover).stages(self._moves.spots)

    @cached_property
    def _distance(self) -> Floats:
        distance: Floats = np.hypot(*(self._moves.spots - self._enemy.at).T)
        return distance

    @cached_property
    def _marksmen(self) -> tuple[Marksman, Marksman]:
        names = self._position, self._enemy.name, self._mover.name
        return Marksman(*names), Marksman(*names, covering_penalty(self._position))

    @cached_property
    def _lateral(self) -> Floats:
        """The share of each move's chord that is lateral to this watcher."""
        moves, angle = self._moves, math.radians(self._position.terrain.measures.lateral_angle)
        start, chord = (
            moves.spots[moves.starts],
            moves.spots[moves.ends] - moves.spots[moves.starts],
        )
        shares = np.zeros(len(chord))
        for part in (0.1, 0.5, 0.9):
            line = start + chord * part - self._enemy.at
            across = np.abs(line[:, 0] * chord[:, 1] - line[:, 1] * chord[:, 0])
            shares += np.arctan2(across, np.abs((line * chord).sum(1))) >= angle
        return shares / 3

    def seen_from(self, spot: int, stance: Stance) -> bool:
        return bool(self._grades[stance][spot] != FULL)

    def _chances(self, gait: Gait, limit: float, is_slower: bool) -> Floats:
        moves, rules, mob = self._moves, self._position.rules, self._mover.stats.mob
        declared, covering = self._marksmen
        grade, going = self._grades[gait.start], self._grades[gait.posture]
        grade = grade if is_slower else np.minimum(grade, going)
        bonus, wins = 0, np.zeros(len(moves.cost))
        if gait.order.mode == "hasty":
            sprints = gait.order.stance == "sprinting"
            bonus = rules.shooting.sprinting_rs if sprints else rules.shooting.moving_rs
            room = ((limit / moves.cost.clip(0.1) - 1) / (SWERVING_ROOM - 1)).clip(0, 1)
            wins = np.maximum(self._lateral, room) * (moves.direct > mob / 2)

        def shot(by: Marksman, grade: Indices, spots: Indices) -> Floats:
            plain, harder = (
                by.chance(self._distance, grade, self._light, rs)[spots] for rs in (0, bonus)
            )
            return plain + wins * (harder - plain)

        chances = shot(declared, grade, moves.starts)
        if is_slower and gait.order.mode == "hasty":
            is_short = (moves.cost > 0) & (
                moves.cost <= min(rules.reactions.defense_reach, mob / 2)
            )
            dives = is_short & (
                self._grades[posture(gait.end, True)][moves.ends] > grade[moves.starts]
            )
            saved = (chances - self._defended(declared, grade)[moves.starts]) * dives
            chances -= saved * np.where(moves.cost <= mob // 3, 1, 0.5)
        # A watcher shoots where the mover has the least cover.
        barest = moves.starts
        for spots in (*moves.passes, moves.ends):
            barest = np.where(going[spots] < going[barest], spots, barest)
        is_glimpsed = (going != FULL)[barest] & (moves.cost > 0)
        late = shot(covering, np.minimum(going, FULL - 1), barest) * is_glimpsed
        return np.where((grade != FULL)[moves.starts], chances, late)

    def _defended(self, by: Marksman, grade: Indices) -> Floats:
        tn, adr = self._position.rules.reactions.defense_tn, self._mover.stats.adr
        ways = Dice("", "", adr, tn=tn).ways()
        parts = (
            by.chance(self._distance, grade, self._light, n) * (w / 10**adr)
            for n, w in ways.items()
        )
        return sum(parts, np.zeros(len(grade)))
