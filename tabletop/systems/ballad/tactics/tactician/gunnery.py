"""A tactician's estimates of cover and of shots, for many places at once."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import numpy.typing as npt

from tabletop.board.scenario import Stance
from tabletop.engine.dice import Dice, total
from tabletop.geometry.lamps import LIGHTS
from tabletop.geometry.plane import TOLERANCE, Point
from tabletop.geometry.sight.crossfire import Crossfire
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.geometry.terrain import Terrain
from tabletop.memo import altered
from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.defences import evasive_segments
from tabletop.systems.ballad.rules.shooting import missile_pool, required
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.rules.tables import Gun
from tabletop.systems.ballad.tactics.shading import FULL, GRADES, grades, in_the_light
from tabletop.systems.ballad.tactics.tactician.roadmap import Roadmap

MOST_DICE = 30
"""A larger pool is reckoned as this many."""


STANCES: tuple[Stance, ...] = "standing", "crouched", "prone"


@dataclass(frozen=True)
class Lines:
    """The walls' cover between one enemy and many places, as indices into GRADES.

    There is a row for each of STANCES in which the one who is looked at might be.
    """

    distance: Floats
    ours: Indices
    """That of a figure at each place."""
    theirs: Indices
    """That of the enemy, from each place."""

    @property
    def standing(self) -> Indices:
        return self.ours[0, :]

    @property
    def crouched(self) -> Indices:
        return self.ours[1, :]

    def joined(self, more: "Lines") -> "Lines":
        pairs = zip(vars(self).values(), vars(more).values(), strict=True)
        return Lines(*(np.concatenate(pair, axis=-1) for pair in pairs))


def lines(terrain: Terrain, enemies: list[Point], places: Floats) -> list[Lines]:
    """The lines from each enemy to the places. Whoever looks is supposed to stand."""
    if not enemies:
        return []
    measures, shape = terrain.measures, (-1, len(enemies), len(places))
    eye, heights = measures.stances["standing"].eye, [measures.stances[s].height for s in STANCES]
    starts, ends = np.repeat(enemies, len(places), 0), np.tile(places, (len(enemies), 1))
    crossfire = Crossfire(terrain, starts, ends)
    hidden = np.array([crossfire.hidden(eye, heights, backwards) for backwards in (False, True)])
    ours, theirs = grades(measures, hidden).reshape(2, *shape).swapaxes(1, 2)
    distances = crossfire.distance.reshape(shape[1:])
    return [Lines(*row) for row in zip(distances, ours, theirs, strict=True)]


def cover_from(terrain: Terrain, enemies: list[Point], places: Floats) -> Indices:
    """By enemy and place, the cover of a figure that stands there."""
    standing = terrain.measures.stances["standing"]
    starts, ends = np.repeat(enemies, len(places), 0), np.tile(places, (len(enemies), 1))
    hidden = Crossfire(terrain, starts, ends).hidden(standing.eye, [standing.height])
    return grades(terrain.measures, hidden).reshape(len(enemies), len(places))


def lines_to_spots(roadmap: Roadmap, at: Point) -> Lines:
    return roadmap.terrain.remember(_lines_to_spots, roadmap, at)


def _lines_to_spots(terrain: Terrain, roadmap: Roadmap, at: Point) -> Lines:
    return lines(terrain, [at], roadmap.spots)[0]


@cache
def at_least(tn: int) -> Floats:
    """By dice and by successes, the chance of so many or more. An empty pool has none."""
    table = np.zeros((MOST_DICE + 1, MOST_DICE + 2))
    for dice in range(1, MOST_DICE + 1):
        for successes, ways in Dice("", "", dice, tn=tn).ways().items():
            table[dice, : successes + 1] += ways / 10**dice
    return table


class Gunnery:
    """The chance of a strike under one game's rules, with nobody in the way."""

    def __init__(self, position: Firefight) -> None:
        rules, measures = position.rules, position.terrain.measures
        self._shooting, self._measures = rules.shooting, measures
        self._is_lit = position.light == "lit"
        self._exposed = np.array([1 - len(measures.hides(grade)) / 10 for grade in GRADES])
        self._cover_rs = np.zeros(len(GRADES), dtype=np.intp)
        if rules.options.cover_adds_rs:
            self._exposed[:FULL] = 1
            for grade, rs in rules.shooting.cover_rs.items():
                self._cover_rs[GRADES.index(grade)] = rs
        self._lost = np.array([0, *(measures.light[stage].pool_lost for stage in LIGHTS[1:])])

    def seen(self, grade: Indices, distance: Floats, light: Indices) -> Indices:
        """The grades of cover, made full wherever it is too dark to see so far."""
        return grade if self._is_lit else in_the_light(self._measures, grade, distance, light)

    def chance(
        self,
        gun: Gun,
        dice: npt.ArrayLike,
        distance: npt.ArrayLike,
        grade: npt.ArrayLike,
        light: npt.ArrayLike,
        more_rs: npt.ArrayLike = 0,
    ) -> Floats:
        """`light` is the stage at the target, as an index into LIGHTS."""
        pool, far, stage = np.asarray(dice), np.asarray(distance), np.asarray(light)
        cover = self.seen(np.asarray(grade), far, stage)
        if not self._is_lit:
            pool = pool - (pool * self._lost[stage] + TOLERANCE).astype(np.intp)
        bands = ((far + TOLERANCE) // gun.band).astype(np.intp) * self._shooting.band_rs
        needed = self._shooting.base_rs + bands + self._cover_rs[cover] + np.asarray(more_rs)
        rows = np.minimum(np.maximum(pool, 0), MOST_DICE)
        hits = at_least(gun.tn)[rows, np.minimum(np.maximum(needed, 0), MOST_DICE + 1)]
        chances: Floats = hits * self._exposed[cover]
        return chances


def estimate(
    known: Firefight, gunnery: Gunnery, shot: Shot, more_dice: list[int], more_rs: int = 0
) -> list[float]:
    """The chance that a shot wounds, with each of these changes to its pool."""
    lit, shooter = altered(shot, light="lit"), known[shot.shooter]
    dice = total(missile_pool(known, lit)) + np.array(more_dice)
    rs = total(required(known, altered(shot, band=0, cover=altered(shot.cover, grade="none"))))
    rs += more_rs + _to_get_through(shooter, known[shot.target]) - known.rules.shooting.base_rs
    shooting, cut = known.rules.shooting, evasive_segments(known, shot)
    if cut and cut.lateral > cut.non_lateral:
        rs += shooting.sprinting_rs if known[shot.target].plan.sprints else shooting.moving_rs
    grade, light = GRADES.index(shot.cover.grade), LIGHTS.index(shot.light)
    chances: list[float] = gunnery.chance(
        shooter.gun, dice, shot.distance, grade, light, rs
    ).tolist()
    return chances


def _to_get_through(shooter: Fighter, target: Fighter) -> int:
    """The successes beyond a hit that a wound takes, at a location with middling armour."""
    gun, armour = shooter.gun, target.stats.armour.values()
    stopped = sum(max(0, each.pierce - gun.ap) for each in armour) / 10
    return max(0, round(1 + target.stats.tou + stopped - gun.damage))


def declared_at(known: Firefight, gunnery: Gunnery, target: Fighter) -> list[float]:
    """The chance of each shot that has been declared at a figure."""
    plans = (each.plan for each in known.enemies(target) if each.declared)
    shots = (plan.shot for plan in plans if plan.order.action == "shoot")
    return [estimate(known, gunnery, s, [0])[0] for s in shots if s and s.target == target.name]
