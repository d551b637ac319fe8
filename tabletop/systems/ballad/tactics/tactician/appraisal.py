"""What each place is worth to one figure: the shots that it gives and draws, and where it leads.

Worth is counted in figures, so a sure shot at an enemy is 1, and one at this figure is -1.
"""

import math

import numpy as np
import shapely

from tabletop.geometry.lamps import LIGHTS
from tabletop.geometry.plane import between
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.hunches import Hunch
from tabletop.systems.ballad.rules.limits import allowance, why_no_action, why_no_gun
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.tactics.shading import FULL
from tabletop.systems.ballad.tactics.tactician.gunnery import (
    STANCES,
    Gunnery,
    lines,
    lines_to_spots,
)
from tabletop.systems.ballad.tactics.tactician.mission import mission
from tabletop.systems.ballad.tactics.tactician.roadmap import Roadmap
from tabletop.systems.ballad.tactics.tactician.threats import Threat, lull, threats
from tabletop.systems.ballad.tactics.tactician.volleys import FOCUS, Volleys, volleys

PEEKED_AT = 2
MOST_FRIENDS = 5
UNSHARED = 0.6
"""The part of an enemy's threat that a figure bears in full, however many friends it also sees."""
PATIENCE = 0.02
"""What a phase of delay costs at first."""
RESTLESSNESS = 0.009
"""What each phase without a shot adds to that, so that no stand-off lasts."""
CAUTION = 1.4
"""What the figure is worth to its side at first, in enemies."""
NERVE = 0.9
"""What each phase of a lull leaves of that."""
SHELTER = 0.03
"""The credit for being by a wall, against enemies who turn up where they were not expected."""
LEANING = 0.5
"""The share of its danger that a spot by a wall keeps, once the figure has found its best place."""
EN_ROUTE = 0.5
"""The share of a spot's danger that counts against a way that stops there."""
FOLLOWED = 0.8
"""The share of the danger from an enemy on its way that no run can shake off."""
PHASES_AHEAD = 10
STRAGGLING = 0.008
"""The cost of each yard by which a figure is further from its nearest friend than it can move."""
SCATTERING = 0.008
"""The cost of each yard by which it is, on average, too far from all of them to help."""
CROWDING = 0.04
"""The cost of standing so near a friend as to be in its line of fire."""


class Appraisal:
    """The roadmap's spots and a few more places, as one figure judges them.

    Arrays have a column for each place, and those of two dimensions a row for each threat.
    """

    def __init__(
        self, known: Firefight, me: Fighter, hunch: Hunch, roadmap: Roadmap, gunnery: Gunnery
    ) -> None:
        self.known, self.me, self.roadmap, self.gunnery = known, me, roadmap, gunnery
        self.threats = threats(known, me, hunch, roadmap, gunnery)
        self.mission = mission(known, me)
        others = sorted(known.friends(me), key=lambda friend: math.dist(friend.at, me.at))
        self._squad = [each for each in others if each is not me][:MOST_FRIENDS]
        friends = [each.plan.path.end for each in self._squad]
        present = [each for each in self.threats if not each.is_coming]
        present.sort(key=lambda each: (not each.figure, math.dist(each.at, me.at)))
        peeks = [roadmap.peeks(each.at, me.at, me.stats.mob) for each in present[:PEEKED_AT]]
        goal = [self.mission.at] if self.mission else []
        # In the open, the roadmap's spots may be further apart than a slow figure can go.
        ahead = goal[0] if goal else self.threats[0].at
        if (far := math.dist(me.at, ahead)) > me.stats.mob > 0:
            goal.append(between(me.at, ahead, 0.99 * me.stats.mob / far))
        extras = np.concatenate([[me.at, *friends, *goal], *peeks])
        self.here = len(roadmap.spots)
        """The column of the place where the figure stands. Its friends' landings follow."""
        self._friends = slice(self.here + 1, self.here + 1 + len(friends))
        self.places: Floats = np.concatenate([roadmap.spots, extras])
        self.is_at_the_goal = np.zeros(len(self.places), dtype=bool)
        if self.mission:
            self.is_at_the_goal = self.mission.holds(self.places)
        self._ties = roadmap.ties(extras)
        reach = allowance(known.rules, me, BalladOrder(figure=me.name, stance="sprinting"))
        self.moves = roadmap.moves(me.at, extras, self._ties, reach)
        self.light = known.lighting_of(me).stages(self.places)
        self.dice = me.stats.proficiency - me.pain
        to_extras = lines(known.terrain, [each.at for each in self.threats], extras)
        self.lines = [
            lines_to_spots(roadmap, threat.at).joined(more)
            for threat, more in zip(self.threats, to_extras, strict=True)
        ]
        self.weights = np.array([each.weight for each in self.threats])[:, None]
        self._is_clear = self._clear_lines()
        self.shots = self.shots_with(self.dice)
        """The chance that the figure would strike each threat."""
        targets = self.weights * [[each.as_a_target] for each in self.threats]
        self.best_shot: Floats = (self.shots * targets).max(0)
        self.dangers, crouched = self._dangers()
        """The danger from each threat to a figure that stands."""
        self.standing, self.crouched = (1 - np.exp(-d.sum(0)) for d in (self.dangers, crouched))
        """The danger to a figure in that stance."""
        self.volleys = self._volleys()
        quiet = known.phase - hunch.last_shot
        self.delay = PATIENCE + RESTLESSNESS * quiet
        """What a phase of delay costs."""
        self.caution: float = CAUTION * NERVE ** lull(known, hunch)
        """The weight of any risk to the figure."""
        self._is_by_a_wall = np.append(roadmap.is_by_a_wall, np.zeros(len(extras), bool))
        is_sheltered = self._is_by_a_wall.copy()
        is_sheltered[self._friends.stop + len(goal) :] = True
        is_sheltered[self.here] = bool(known.terrain.screens.near(shapely.Point(me.at), 1.2))
        self.spacing = self._spacing()
        """The cost of being too far from its friends, or too near."""
        self.prospects = self._prospects() - self.spacing + SHELTER * is_sheltered
        """The worth of where a place leads, and of how it lies to the figure's friends."""

    def _clear_lines(self) -> Floats:
        """1 for each line of fire that no friend or neutral will be standing in, and else 0."""
        known, me = self.known, self.me
        others = (f for f in known.figures.values() if f.takes_room and not known.is_enemy(me, f))
        near = sorted((f for f in others if f is not me), key=lambda f: math.dist(f.at, me.at))
        ends = np.array([each.at for each in self.threats])[:, None]
        lines, clear = self.places - ends, np.ones((len(ends), len(self.places)))
        squares = (lines**2).sum(2).clip(1e-6)
        for other in near[:MOST_FRIENDS]:
            offset = other.plan.path.end - ends
            share = (offset * lines).sum(2) / squares
            aside = np.hypot(*(offset - lines * share[..., None]).transpose(2, 0, 1))
            clear[(share > 0) & (share < 1) & (aside < known.terrain.measures.body_width)] = 0
        return clear

    def shots_with(self, dice: int | Indices) -> Floats:
        rows, melee_rs = [], self.known.rules.shooting.melee_rs
        for threat, line in zip(self.threats, self.lines, strict=True):
            rs = melee_rs if threat.figure and self.known.foes(threat.figure) else 0
            light, cover = self._light_on(threat), line.theirs[STANCES.index(threat.stance)]
            rows.append(self.gunnery.chance(self.me.gun, dice, line.distance, cover, light, rs))
        return np.array(rows) * self._is_clear

    def _light_on(self, threat: Threat) -> int:
        return LIGHTS.index(self.known.light_at(threat.figure or threat.at))

    def _dangers(self) -> tuple[Floats, Floats]:
        dangers = []
        for threat, line, shots in zip(self.threats, self.lines, self.shots, strict=True):
            # Whoever leans out to fire can be fired at, and is lit by its own flash.
            firing = np.where(shots > 0, np.minimum(line.standing, FULL - 1), line.standing)
            light = np.array([np.where(shots > 0, 0, self.light), self.light])
            chances = self.gunnery.chance(
                threat.gun, threat.dice, line.distance, [firing, line.crouched], light
            )
            chances[1] = np.maximum(chances[1], threat.drift * chances[0])
            if threat.is_coming:
                # Wherever the figure ran to, the enemy would have some corner to come round.
                away = np.hypot(*(self.places - self.me.at).T) / max(1, self.me.stats.mob)
                chances = np.maximum(chances, chances[:, [self.here]] * away.clip(0, FOLLOWED))
            at_friends = chances[0, self._friends].sum()
            share = UNSHARED + (1 - UNSHARED) * chances / (chances + at_friends + 1e-9)
            dangers.append(threat.weight * threat.readiness * chances * share)
        standing, crouched = np.array(dangers).transpose(1, 0, 2)
        return standing, crouched

    def _volleys(self) -> Volleys:
        known, squad = self.known, [self.me, *self._squad]
        columns, shape = slice(self.here, self._friends.stop), (len(self.threats), len(squad))
        ours, theirs = np.zeros(shape), np.zeros(shape)
        seen = [row for row, each in enumerate(self.threats) if each.figure]
        lines = [self.lines[row] for row in seen]
        far = np.array([line.distance[columns] for line in lines])
        cover = np.array([line.theirs[0, columns] for line in lines])
        light = [self._light_on(self.threats[row]) for row in seen]
        for column, friend in enumerate(squad if seen else ()):
            if _may_shoot(known, friend):
                dice = friend.stats.proficiency - friend.pain
                chances = self.gunnery.chance(
                    friend.gun, dice, far[:, column], cover[:, column], light
                )
                ours[seen, column] = chances
        for row, line in zip(seen, lines, strict=True):
            threat = self.threats[row]
            if threat.figure and threat.watching and _may_shoot(known, threat.figure):
                grades = [line.ours[_row(each), self.here + n] for n, each in enumerate(squad)]
                theirs[row] = threat.readiness * self.gunnery.chance(
                    threat.gun, threat.dice, line.distance[columns], grades, self.light[columns]
                )
        left = [math.prod(1 + FOCUS - chance for chance in t.under_fire) for t in self.threats]
        return volleys(ours, theirs, np.array(left, dtype=float))

    def _prospects(self) -> Floats:
        """The worth of the best place that each leads to, less the delay and danger on the way."""
        roadmap, count, job = self.roadmap, self.here, self.mission
        is_there = [not each.is_coming for each in self.threats]
        shots = (self.shots * self.weights)[is_there].max(0)
        danger = self.caution * self.standing * np.where(self._is_by_a_wall, LEANING, 1)
        prizes, delay = np.where(shots > 0.05, shots - danger, -np.inf), self.delay
        if job:
            delay += job.haste
            there = job.worth + shots - np.minimum(danger, self.crouched)
            prizes = np.where(self.is_at_the_goal, there, prizes - 3 * job.haste)
            if job.haste > 0.05:
                prizes[~self.is_at_the_goal] = -np.inf
        elif any(each.goal == "last" for each in self.known.goals_of(self.me.side)):
            return np.zeros(len(self.places))
        mob = max(1, self.me.stats.mob)
        by_the_yard = delay / mob
        if prizes.max() == -np.inf:
            # Nothing within the roadmap will do, so any step towards the goal is progress.
            goal = job.at if job else self.threats[0].at
            prizes = -2 * by_the_yard * np.hypot(*(self.places - goal).T)
        ties = self._ties * by_the_yard
        best = np.maximum(prizes[:count], (prizes[count:] - ties).max(1))
        hops = roadmap.within(1.5 * mob) * np.float32(by_the_yard)
        stops = EN_ROUTE * np.minimum(danger, self.crouched)[:count]
        onward = best
        for _ in range(PHASES_AHEAD):
            best, before = np.maximum(best, (onward.astype(np.float32) - hops).max(1)), best
            onward = np.maximum(onward, best - stops)
            if not (best > before + 1e-4).any():
                break
        if (is_far := best == -np.inf).any():
            # From beyond its horizon, only the length of the way counts.
            best[is_far] = (best - roadmap.cost[is_far] * (by_the_yard + stops.max() / mob)).max(1)
        found: Floats = np.append(best, np.maximum(prizes[count:], (best - ties.T).max(1)))
        if job:
            found += job.worth * self.is_at_the_goal
        is_reached = found > -np.inf
        return np.where(is_reached, found, found[is_reached].min() - delay)

    def _spacing(self) -> Floats:
        friends = self.places[self._friends]
        if not len(friends):
            return np.zeros(len(self.places))
        apart = np.hypot(*(self.places[:, None] - friends).transpose(2, 0, 1))
        nearest = apart.min(1)
        base, mob = self.known.terrain.measures.base, self.me.stats.mob
        costs: Floats = STRAGGLING * (nearest - mob).clip(0, mob) + CROWDING * (nearest < 2 * base)
        costs += SCATTERING * (apart - 1.5 * mob).clip(0, 2 * mob).mean(1)
        return costs


def _may_shoot(known: Firefight, fighter: Fighter) -> bool:
    """Whether the figure has yet to declare, and could then declare a shot."""
    is_free = not (fighter.declared or known.foes(fighter) or why_no_action(known, fighter))
    return is_free and fighter.ammo > 0 and not why_no_gun(known, fighter)


def _row(fighter: Fighter) -> int:
    """The figure's stance, as an index into STANCES."""
    return STANCES.index(fighter.stance) if fighter.stance in STANCES else 0
