"""Where each enemy could get to, and the best shot that it would have from there.

The places and the rough chances are the tactician's own. They add to the exact risk in `peril.py`,
which supposes that enemies stay where they are.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tabletop.board.scenario import Stance
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.cover_field import Lookout
from tabletop.geometry.sight.crossfire import Crossfire
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.progress import go_on
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.lookahead import next_phase
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.tactics import peril, shading
from tabletop.systems.ballad.tactics.tactician.gunnery import Gunnery
from tabletop.systems.ballad.tactics.tactician.roadmap import point, roadmap_at
from tabletop.systems.protocol.tactics import Shading

OUTGUESSED = 0.1
"""How often enemies are supposed to guess where a figure will be, and make for the best shot."""
POSTS = 12
"""How many of the places that an enemy could get to are tried for a shot, at each distance."""
MANY_PLACES = 100
"""Beyond this many, cover is read from a field round each post and not line by line."""
SAMPLES = 3
"""The points after its start at which a move is looked at."""


class Post(NamedTuple):
    """A place from which an enemy might shoot."""

    at: Point
    penalty: int = 0
    """The dice that it loses by having just moved there."""


def posts(position: Firefight, enemy: Fighter, sprints: int) -> list[Post]:
    """Where it could shoot from after so many phases of sprinting, or of those and then a walk."""
    roadmap, rules = roadmap_at(position.terrain, enemy.at), position.rules
    if not len(roadmap.spots) or position.useless(enemy, "leg"):
        return []
    costs = (roadmap.ties(np.array([enemy.at])) + roadmap.cost).min(0)
    walk, sprint = (
        allowance(rules, enemy, BalladOrder(figure=enemy.name, stance=stance))
        for stance in ("standing", "sprinting")
    )
    penalties = 0, rules.movement.slow_penalty, rules.movement.fast_penalty
    rings = np.digitize(costs - sprints * sprint, (0, walk / 2, walk), right=True)
    return [
        Post(at, penalty)
        for ring, penalty in enumerate(penalties)
        for at in _spread(roadmap.spots[rings == ring], enemy.at, POSTS // (1 + bool(ring)))
    ]


def _spread(spots: Floats, centre: Point, count: int) -> Iterator[Point]:
    """Some of the spots, each as far as can be from the centre and from those before it."""
    apart = np.hypot(*(spots - centre).T)
    for _ in range(min(count, len(spots))):
        yield point(spot := spots[apart.argmax()])
        apart = np.minimum(apart, np.hypot(*(spots - spot).T))


class RoughShots:
    """The rough chances of shots at one figure, were it at each of some places."""

    def __init__(self, position: Firefight, name: str, places: Floats, stance: Stance) -> None:
        self._position, self._places, self._gunnery = position, places, Gunnery(position)
        self._height = position.body((0, 0), stance).height
        self._light = position.lighting_of(position[name]).stages(places)
        self._fields: dict[Point, Indices] = {}

    def to(self, enemy: Fighter, some: list[Post]) -> Floats:
        """The best shot that the enemy would have from any of these posts, standing."""
        if not some:
            return np.zeros(len(self._places))
        terrain, spots = self._position.terrain, [post.at for post in some]
        distance = np.array([terrain.relief.distances(self._places, at) for at in spots])
        dice = enemy.stats.proficiency - enemy.pain - np.array([[each.penalty] for each in some])
        chances = self._gunnery.chance(enemy.gun, dice, distance, self._cover(spots), self._light)
        best: Floats = chances.max(0)
        return best

    def _cover(self, spots: list[Point]) -> Indices:
        position, places, heights = self._position, self._places, [self._height]
        terrain = position.terrain
        if len(places) <= MANY_PLACES:
            ends = np.repeat(spots, len(places), 0), np.tile(places, (len(spots), 1))
            hidden = Crossfire(terrain, *ends).hidden(
                position.body((0, 0), "standing").eye, heights
            )
            return shading.grades(terrain.measures, hidden).reshape(len(spots), -1)
        for at in (at for at in spots if at not in self._fields):
            go_on()
            hidden = Lookout(terrain, position.body(at, "standing")).hidden(places, heights)
            self._fields[at] = shading.grades(terrain.measures, hidden[0])
        return np.array([self._fields[at] for at in spots])


def _shooters(position: Firefight, name: str) -> list[Fighter]:
    """The enemies who are free to shoot in this phase."""
    enemies = position.enemies(position[name])
    return [each for each in enemies if not each.declared and peril.could_fire(position, each)]


def _beyond(better: Floats, counted: Floats) -> Floats:
    """The chance of being spared what a better shot adds to one that is already counted."""
    spared: Floats = (1 - np.maximum(better, counted)) / (1 - counted).clip(1e-9)
    return spared


def _with(exact: Fraction, spared: float) -> Fraction:
    return 1 - (1 - exact) * Fraction(spared).limit_denominator(10**6)


def risk(position: Firefight, order: BalladOrder) -> Fraction:
    """The chance of being struck in one order, if enemies may rise or walk for a better shot."""
    plan, name, spared = draw_up(position, order), order.figure, 1.0
    first = RoughShots(position, name, np.array([plan.path.start]), plan.stance)
    last = RoughShots(position, name, np.array([plan.path.end]), plan.last_stance)
    for enemy in _shooters(position, name):
        here = [Post(enemy.at)]
        standing = np.maximum(first.to(enemy, here), last.to(enemy, here))
        walked = last.to(enemy, position.remember(_posts, enemy.name))
        counted = standing * (enemy.stance == "standing" or position.detects(enemy, position[name]))
        spared *= _beyond(np.maximum(standing, walked), counted)[0]
    return _with(peril.risk(position, order), spared)


def _posts(position: Firefight, enemy: str) -> list[Post]:
    return posts(position, position[enemy], 0)


def worst_on(position: Firefight, name: str, path: Path, phases_gone: int) -> float:
    """The chance of being struck on a move, by enemies who have spent so long in getting at it."""
    places = np.array([path.at(path.length * n / SAMPLES) for n in range(SAMPLES + 1)])
    shots, spared = RoughShots(position, name, places, "standing"), 1.0
    for enemy in _shooters(position, name):
        some = [Post(enemy.at), *posts(position, enemy, phases_gone)]
        spared *= 1 - shots.to(enemy, some).max()
    return float(1 - spared)


def danger(position: Firefight, name: str, stance: Stance, goals: Mapping[str, Point]) -> Shading:
    """The danger next phase, from enemies who may move first.

    `goals` has where a tactician would take each. That counts in full, as does where it stands.
    Any other place that it could get to counts only as often as it would guess right.
    """
    still, ahead = shading.danger(position, name, stance), next_phase(position)
    enemies = _shooters(ahead, name)
    others = [posts(ahead, each, int(not position[each.name].declared)) for each in enemies]

    def spared(places: Floats) -> Floats:
        shots, found = RoughShots(ahead, name, places, stance), np.ones(len(places))
        for enemy, some in zip(enemies, others, strict=True):
            here, goal = Post(enemy.at), Post(goals.get(enemy.name, enemy.at))
            best = np.maximum(shots.to(enemy, [here, goal]), OUTGUESSED * shots.to(enemy, some))
            found *= _beyond(best, shots.to(enemy, [here]) * (enemy.stance == "standing"))
        return found

    return replace(
        still,
        roughly=lambda places: 1 - (1 - still.roughly(places)) * spared(places),
        exactly=lambda at: _with(still.exactly(at), spared(np.array([at]))[0]),
    )
