"""The chance of a shot from or at any place: roughly for the whole map, and exactly for one."""

from dataclasses import replace
from fractions import Fraction
from typing import get_args

import numpy as np

from tabletop.board.scenario import Stance
from tabletop.engine.dice import Dice, Modifier, total
from tabletop.errors import Refused
from tabletop.geometry.lamps import LIGHTS
from tabletop.geometry.measures import Grade, Measures
from tabletop.geometry.plane import TOLERANCE, Point
from tabletop.geometry.sight.cover_field import Lookout
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.systems.ballad.rules.declarations import BalladOrder, Ruling
from tabletop.systems.ballad.rules.forecast import forecast, supposing
from tabletop.systems.ballad.rules.limits import why_no_gun
from tabletop.systems.ballad.rules.lookahead import next_phase, standing_at
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.rolls import dice_in
from tabletop.systems.ballad.rules.shooting import missile_pool, required
from tabletop.systems.ballad.rules.sighting import overruled, terms
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.tactics.peril import chance_to_get_through, could_fire, risk
from tabletop.systems.protocol.tactics import Shading

GRADES: tuple[Grade, ...] = get_args(Grade)
FULL = GRADES.index("full")


def grades(measures: Measures, hidden: Floats) -> Indices:
    """The grade of cover for each hidden share, as an index into GRADES."""
    found = np.zeros(hidden.shape, dtype=np.intp)
    for grade, cover in measures.cover.items():
        found[hidden >= cover.share - TOLERANCE] = GRADES.index(grade)
    return found


def in_the_light(measures: Measures, grade: Indices, distance: Floats, light: Indices) -> Indices:
    """The grades of cover, made full wherever the target is too far off to be seen in its light."""
    limits = np.array([measures.seen_within(stage) for stage in LIGHTS])
    return np.where(distance > limits[light] + TOLERANCE, FULL, grade)


class Marksman:
    """One figure's chance of striking another, by distance and cover, with nobody in the way."""

    def __init__(
        self, position: Firefight, shooter: str, target: str, penalty: Modifier | None = None
    ) -> None:
        position = position.changed(target, declared=None)
        fighter, measures = position[shooter], position.terrain.measures
        shot = terms(position, fighter, fighter.stance, position[target])
        shot = replace(shot, band=0, bystanders=(), walls=(), melee=(), penalty=penalty)
        shot = replace(shot, light="lit", is_too_dark=False)
        by_grade = [overruled(measures, shot, Ruling(cover=grade)) for grade in GRADES]
        self._needed = np.array([total(required(position, each)) for each in by_grade])
        self._through = np.array([float(chance_to_get_through(position, s)) for s in by_grade])
        pools = [dice_in(missile_pool(position, replace(shot, light=each))) for each in LIGHTS]
        self._at_least = np.zeros((len(LIGHTS), pools[0] + 2))
        """By the light at the target, the chance of so many successes or more."""
        for stage, dice in enumerate(pools[: LIGHTS.index(position.light) + 1]):
            ways = Dice(shooter, "", dice, tn=fighter.gun.tn).ways()
            shares = np.array([ways.get(n, 0) / 10**dice for n in range(pools[0] + 2)])
            self._at_least[stage] = shares[::-1].cumsum()[::-1] * (dice > 0)
        self._measures = measures
        self._band, self._band_rs = fighter.gun.band, position.rules.shooting.band_rs

    def chance(self, distance: Floats, grade: Indices, light: Indices, more_rs: int = 0) -> Floats:
        """`light` is the stage at the target, as an index into LIGHTS."""
        bands = ((distance + TOLERANCE) // self._band).astype(np.intp)
        needed = self._needed[grade] + bands * self._band_rs + more_rs
        hits = self._at_least[light, needed.clip(0, self._at_least.shape[1] - 1)]
        chances: Floats = self._through[in_the_light(self._measures, grade, distance, light)] * hits
        return chances


def lookout(position: Firefight, fighter: Fighter) -> Lookout:
    return Lookout(position.terrain, position.body(fighter.at, fighter.stance))


def danger(position: Firefight, name: str, stance: Stance) -> Shading:
    ahead = next_phase(position)
    enemies = [enemy for enemy in ahead.enemies(ahead[name]) if could_fire(ahead, enemy)]

    def roughly(points: Floats) -> Floats:
        spared, height = np.ones(len(points)), ahead.body((0, 0), stance).height
        light = ahead.lighting_of(ahead[name]).stages(points)
        for enemy in enemies:
            grade = grades(
                ahead.terrain.measures, lookout(ahead, enemy).hidden(points, [height])[0]
            )
            distance = ahead.terrain.relief.distances(points, enemy.at)
            spared *= 1 - Marksman(ahead, enemy.name, name).chance(distance, grade, light)
        return 1 - spared

    def exactly(at: Point) -> Fraction:
        return risk(standing_at(ahead, name, at, stance), BalladOrder(figure=name))

    legend = f"The chance that {name}, {stance} there, is struck next phase"
    return Shading(
        legend if enemies else f"No known enemy can act then. {legend}", roughly, exactly
    )


def openings(position: Firefight, name: str, stance: Stance, enemy: str) -> Shading:
    if reason := why_no_gun(position, position[name]):
        raise Refused(reason)
    ahead = next_phase(position).changed(name, aim=None)

    def roughly(points: Floats) -> Floats:
        hidden = lookout(ahead, ahead[enemy]).hidden_from(points, ahead.body((0, 0), stance).eye)
        distance = ahead.terrain.relief.distances(points, ahead[enemy].at)
        grade = grades(ahead.terrain.measures, hidden)
        light = np.full(len(points), LIGHTS.index(ahead.light_at(ahead[enemy])))
        return Marksman(ahead, name, enemy).chance(distance, grade, light)

    def exactly(at: Point) -> Fraction:
        there = standing_at(ahead, name, at, stance)
        plan = draw_up(there, BalladOrder(figure=name, action="shoot", target=enemy))
        assert plan.shot is not None
        return forecast(supposing(there, plan), plan.shot).struck(enemy)

    return Shading(f"The chance that {name}, {stance} there, strikes {enemy}", roughly, exactly)
