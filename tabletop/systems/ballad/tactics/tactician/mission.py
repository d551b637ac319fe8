"""What the side's objectives make each place worth to a tactician."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from tabletop.board.objectives import Objective
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import Floats
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.rules.tables import PHASES
from tabletop.systems.ballad.tactics.tactician.roadmap import Mask
from tabletop.systems.common.goals import objective_for

WIN = 3.0
"""The worth of winning or saving the game, where that of felling an enemy is 1."""
PRESENCE = 0.2
"""The worth of being the one figure in a zone that has to be held."""
BESIDE = 1.2
"""Yards from a captive or a charge that count as being with it."""


@dataclass(frozen=True)
class Mission:
    at: Point
    words: str
    zone: tuple[Point, ...]
    worth: float
    """That of ending this phase there."""
    haste: float
    """What each phase of delay costs."""

    def holds(self, places: Floats) -> Mask:
        """Whether each of the places is there."""
        if self.zone:
            return np.array(shapely.contains_xy(shapely.Polygon(self.zone), *places.T), dtype=bool)
        return np.array(np.hypot(*(places - self.at).T) <= BESIDE, dtype=bool)


def mission(known: Firefight, me: Fighter) -> Mission | None:
    """The most pressing place for the figure to be, if the objectives give it one."""
    zones = (
        _for_a_zone(known, me, number, objective)
        for number, objective in enumerate(known.objectives)
        if objective.goal in ("reach", "hold")
    )
    found = [each for each in zones if each]
    if not found and (at := objective_for(known, me)) and at != me.at:
        return Mission(at, "its charge", (), PRESENCE, 0.08)
    return max(found, key=lambda each: (each.haste, -math.dist(each.at, me.at)), default=None)


def _for_a_zone(known: Firefight, me: Fighter, number: int, goal: Objective) -> Mission | None:
    is_ours = goal in known.goals_of(me.side)
    is_theirs = goal.side is None or known.is_enemy(goal.side, me)
    friends = [each for each in known.friends(me) if each is not me and each.is_aware]
    if goal.goal == "reach":
        if is_ours:
            return Mission(goal.centre, goal.place, goal.zone, WIN, 0.6 if is_theirs else 0.1)
        return Mission(goal.centre, goal.place, goal.zone, 0.05, 0.04) if is_theirs else None
    if not (is_ours or is_theirs):
        return None
    if any(goal.holds(each.plan.path.end) for each in friends):
        return Mission(goal.centre, goal.place, goal.zone, 0.02, 0.03)
    holder, rounds = known.holdings.get(number, (None, 0))
    is_losing = holder is not None and not known.are_allies(holder, me)
    # With the zone empty, the enemy may yet walk into it before this round is over.
    phases_left = (goal.rounds - rounds * is_losing) * PHASES - known.phase_of_round
    phases_away = math.dist(me.at, goal.centre) / max(1, me.stats.mob)
    is_last_call = holder is not None and rounds + 1 >= goal.rounds and not is_losing
    if (is_losing or goal.rounds == 1) and phases_left <= phases_away + 1:
        return Mission(goal.centre, goal.place, goal.zone, WIN / (1 + phases_left) ** 2, 0.4)
    is_contested = known.round == 1 or known.enemies(me)
    if is_contested and not is_last_call and phases_left > phases_away + PHASES:
        # There is time to win the firefight first.
        return Mission(goal.centre, goal.place, goal.zone, PRESENCE / 4, 0.02)
    return Mission(goal.centre, goal.place, goal.zone, 1.0 if is_last_call else PRESENCE, 0.08)
