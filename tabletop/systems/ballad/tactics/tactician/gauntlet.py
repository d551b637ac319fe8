"""The fire that a tactician's figure would draw in this phase, by its pace and where it goes."""

import numpy as np

from tabletop.geometry.movement.paths import Path
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.systems.ballad.rules.ambushes import has_declared_it
from tabletop.systems.ballad.tactics.shading import FULL
from tabletop.systems.ballad.tactics.tactician.appraisal import Appraisal
from tabletop.systems.ballad.tactics.tactician.gunnery import cover_from, estimate

SAMPLES = 5
"""The points at which a way is checked."""
PER_RS = 0.55
"""What each point of RS leaves of a fair shot."""


class Gauntlet:
    """Arrays have a column for each place, and rows for a walk, a Hasty move and a sprint."""

    def __init__(self, appraisal: Appraisal) -> None:
        at = self._at = appraisal
        self._more_rs = self._moving_target()
        self._watchers = [
            row
            for row, (threat, line) in enumerate(zip(at.threats, at.lines, strict=True))
            if threat.watching
            if line.standing[at.here] == FULL
            or not (threat.figure and threat.figure.declared)
            or has_declared_it(threat.figure)
        ]
        nothing = np.zeros((3, len(at.places)))
        shots = ((row, self._shot_from(row)) for row in range(len(at.threats)))
        risks = (chance * PER_RS ** self._more_rs[row] for row, chance in shots if chance)
        self.shots: Floats = min(1, at.caution) * sum(risks, nothing)
        """The risk from shots that are declared at the figure where it stands, or yet may be."""
        self._landing = [
            self._covering(row, slice(None), at.lines[row].standing) for row in self._watchers
        ]
        self.on_landing: Floats = sum(self._landing, nothing)
        """The risk from Covering Fire at the end of the move."""

    def on_the_way(self, places: list[int], paths: list[Path]) -> Floats:
        """What the paths to some of the places add to the risk of Covering Fire on landing."""
        at, risks = self._at, np.zeros((3, len(places)))
        if not (places and self._watchers):
            return risks
        samples = [path.at(path.length * n / SAMPLES) for path in paths for n in range(1, SAMPLES)]
        watchers, columns = [at.threats[row].at for row in self._watchers], np.array(places)
        passing = cover_from(at.known.terrain, watchers, np.array(samples))
        least = passing.reshape(len(watchers), len(places), -1).min(2)
        for row, barest, landing in zip(self._watchers, least, self._landing, strict=True):
            grade = np.minimum(barest, at.lines[row].standing[columns])
            risks += self._covering(row, columns, grade) - landing[:, columns]
        return risks

    def _moving_target(self) -> Indices:
        """For each threat, the RS that the move would add to its shot."""
        at, me, shooting = self._at, self._at.me, self._at.known.rules.shooting
        chord = at.places - me.at
        line = chord / 2 + me.at - np.array([threat.at for threat in at.threats])[:, None]
        across = np.abs(line[..., 0] * chord[:, 1] - line[..., 1] * chord[:, 0])
        angle = np.degrees(np.arctan2(across, np.abs((line * chord).sum(2))))
        earns = angle >= at.known.terrain.measures.lateral_angle
        earns &= np.hypot(*chord.T) > me.stats.mob / 2
        more: Indices = earns[:, None] * np.array(
            [[0], [shooting.moving_rs], [shooting.sprinting_rs]]
        )
        return more

    def _shot_from(self, row: int) -> float:
        at, threat = self._at, self._at.threats[row]
        if not (threat.figure and threat.readiness):
            return 0
        plan = threat.figure.plan
        if plan.shot and plan.order.action == "shoot" and plan.shot.target == at.me.name:
            return estimate(at.known, at.gunnery, plan.shot, [0])[0]
        return float(at.volleys.reply[row])

    def _covering(self, row: int, columns: Indices | slice, grade: Indices) -> Floats:
        at, threat = self._at, self._at.threats[row]
        dice = threat.dice - at.known.rules.reactions.covering_penalty
        distance, more_rs = at.lines[row].distance[columns], self._more_rs[row][:, columns]
        chance = at.gunnery.chance(threat.gun, dice, distance, grade, at.light[columns], more_rs)
        return at.caution * threat.watching * chance
