"""Listing a tactician's orders, the best first: each gait to each place, with its best Action."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import bearing
from tabletop.geometry.sight.visible_area import Floats
from tabletop.memo import altered
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.limits import allowance, why_no_action
from tabletop.systems.ballad.tactics.tactician.actions import LATER, Deed, deeds, engaged_first
from tabletop.systems.ballad.tactics.tactician.appraisal import Appraisal
from tabletop.systems.ballad.tactics.tactician.charges import charges
from tabletop.systems.ballad.tactics.tactician.gauntlet import Gauntlet
from tabletop.systems.ballad.tactics.tactician.grenades import blast_risks, throws
from tabletop.systems.ballad.tactics.tactician.roadmap import Mask, point
from tabletop.systems.ballad.tactics.tactician.threats import Threat, acts_next_phase

SHORTLIST = 14
"""How many places have the way to them checked for Covering Fire."""
OFFENCE = 0.8
"""The weight of the best shot from a place, against that of the danger there."""
IDLE = 0.6
"""What is left of a shot's worth when the figure has no Action in the next phase."""
RISING = 0.35
"""What is left of it when the figure must first stand up, and may have lost sight of its target."""
EXPOSED = 0.4
"""The share of its danger that a figure keeps if it fires and then ducks."""
SETTLED = 0.015
"""The credit for keeping still, without which figures would shuffle."""
BY_THE_YARD = 0.0015
DITHERING = 0.08
"""The cost of running back to where it has just come from."""
ON_WATCH = 0.02
"""The credit for a Cautious move, on which a figure can still answer the unexpected."""


class Option(NamedTuple):
    worth: float
    place: int
    order: BalladOrder
    """The order, as yet with no path or facing."""
    deed: Deed | None = None


class Chooser:
    """Ranks the orders that one figure could be given, by an appraisal of its position."""

    def __init__(self, appraisal: Appraisal) -> None:
        self._at = appraisal
        self._known, self._me = appraisal.known, appraisal.me
        self._may_act = not why_no_action(self._known, self._me)
        self._deeds = [*deeds(appraisal), *throws(appraisal)]
        self._blasts = blast_risks(appraisal)
        self._prospects = appraisal.prospects - max(1, appraisal.caution) * self._blasts
        self._gauntlet = Gauntlet(appraisal)
        self._ending = cache(self._work_out_ending)

    def orders(self) -> Iterator[tuple[BalladOrder, str]]:
        """The orders worth giving, the best first, each with its reason."""
        moving = sorted(self._moving(), key=lambda option: -option.worth)
        places = list(dict.fromkeys(option.place for option in moving))[:SHORTLIST]
        on_the_way = self._gauntlet.on_the_way(places, [self._path(place) for place in places])
        risks = dict(zip(places, on_the_way.T, strict=True))
        options = [
            each._replace(worth=each.worth - risks[each.place][_pace(each.order)])
            for each in moving
            if each.place in risks
        ]
        options += [*self._staying(), *self._charges()]
        for option in sorted(options, key=lambda option: -option.worth):
            if option.deed and option.order.action == "charge":
                yield option.order, option.deed.reason
                continue
            path = self._path(option.place).points[1:]
            order = altered(option.order, path=path, facing=self._facing(option))
            yield order, self._reason(option)

    def _work_out_ending(self, acts: bool, crouches: bool, has_fired: bool = False) -> Floats:
        """The worth of ending the phase at each place."""
        at = self._at
        is_ready = acts_next_phase(self._known, self._me, acts)
        offence = OFFENCE * at.best_shot * (1 if is_ready else IDLE) * (self._me.ammo > 0)
        danger = at.standing
        if crouches:
            offence = offence * (RISING if is_ready else 2 * RISING) - SETTLED
            danger = np.maximum(at.crouched, EXPOSED * at.standing * has_fired)
        worth: Floats = offence - at.caution * danger + self._prospects
        return worth

    def _staying(self) -> Iterator[Option]:
        me, here = self._me, self._at.here
        base = BalladOrder(figure=me.name, stance="standing")
        fire = self._gauntlet.shots[0, here] - SETTLED - ON_WATCH
        watch = self._watch()
        waiting = Deed(base, (0.1 * bool(me.aim and not self._may_act), 0, 0), "")
        for deed in (*self._deeds, *([watch] if watch else []), waiting):
            acts = deed.order.action not in ("hold", "covering fire")
            worth, order = deed.worth[0] - fire, altered(deed.order, stance="standing")
            yield Option(worth + self._ending(acts, False)[here], here, order, deed)
            if deed.order.action in ("hold", "reload", "first aid"):
                worth = worth - deed.worth[0] if deed is waiting else worth
                order = altered(order, stance="crouched")
                yield Option(worth + self._ending(acts, True)[here], here, order, deed)
            elif deed.order.action == "shoot" and me.stance == "standing":
                worth += self._ending(acts, True, has_fired=True)[here]
                yield Option(worth, here, altered(order, end_stance="crouched"), deed)

    def _charges(self) -> Iterator[Option]:
        here = self._at.here
        for deed in charges(self._at):
            fire = self._gauntlet.shots[0, here]
            yield Option(deed.worth[0] - fire + self._at.prospects[here], here, deed.order, deed)

    def _watch(self) -> Deed | None:
        """Covering Fire, which is worth the best shot at an enemy that may move into view."""
        at, me = self._at, self._me
        if not (self._may_act and me.ammo):
            return None
        shots = at.shots_with(at.dice - self._known.rules.reactions.covering_penalty)[:, at.here]
        odds = [_may_move(threat) for threat in at.threats]
        order = BalladOrder(figure=me.name, action="covering fire")
        return Deed(order, (0.001 + float((shots * odds).max()), 0, 0), "")

    def _moving(self) -> Iterator[Option]:
        at, me, rules = self._at, self._me, self._known.rules
        cost, base = at.moves.cost, BalladOrder(figure=me.name, stance="standing")
        is_open = (cost > 0.1) & self._is_free()
        is_slow, engaged = cost <= me.stats.mob / 2, engaged_first(at)
        risks = self._gauntlet.shots + self._gauntlet.on_landing + engaged + self._effort()
        gaits = base, altered(base, mode="hasty"), altered(base, stance="sprinting", mode="hasty")
        for pace, gait in enumerate(gaits):
            in_reach = is_open & (cost <= allowance(rules, me, gait) - 1e-3)
            start = np.where(in_reach, -risks[pace], -np.inf)
            ways: list[tuple[Floats, Deed | None]] = [(start, None)]
            if pace == 0:
                ways = [(start + ON_WATCH + self._snap_shots(is_slow), None)]
                for deed in sorted(self._deeds, key=lambda deed: -deed.worth[1])[:2]:
                    if deed.worth[1] > 0:
                        ways.append((start + np.where(is_slow, *deed.worth[1:]), deed))
            for worth, chosen in ways:
                order = altered(chosen.order, stance="standing") if chosen else gait
                for crouches in (False, True)[: 1 + (me.stance == "standing")]:
                    total = worth + self._ending(chosen is not None, crouches)
                    ended = altered(order, end_stance="crouched") if crouches else order
                    for place in np.argsort(-total, kind="stable")[: SHORTLIST // 2].tolist():
                        if total[place] > -np.inf:
                            yield Option(total[place], place, ended, chosen)

    def _effort(self) -> Floats:
        """What the move to each place costs in itself. It is infinite where there is none."""
        at, last = self._at, self._me.last_plan
        effort = BY_THE_YARD * at.moves.cost
        if last and last.path.length > self._me.stats.mob / 2:
            effort += DITHERING * (
                np.hypot(*(at.places - last.path.start).T) < last.path.length / 3
            )
        return effort

    def _is_free(self) -> Mask:
        """Whether each place is clear of every other figure, both now and where it will land."""
        others = [f for f in self._known.figures.values() if f.takes_room and f is not self._me]
        bases = np.array([at for f in others for at in (f.at, f.plan.path.end)]).reshape(-1, 2)
        apart = np.hypot(*(self._at.places[:, None] - bases).transpose(2, 0, 1))
        free: Mask = (apart > self._known.terrain.measures.base).all(1)
        return free

    def _snap_shots(self, is_slow: Mask) -> Floats:
        """The worth of the shot that a Cautious mover could take on landing at each place."""
        at, rules = self._at, self._known.rules
        if not (self._may_act and self._me.ammo):
            return np.zeros(len(at.places))
        dice = at.dice - np.where(is_slow, rules.movement.slow_penalty, rules.movement.fast_penalty)
        sudden, foreseen = (
            at.shots_with(dice - price) for price in (0, rules.reactions.opportunity_penalty)
        )
        shots = np.where(at.shots[:, [at.here]] > 0, foreseen, sudden) * at.weights
        shots[[each.is_coming for each in at.threats]] = 0
        is_taken = (shots >= 0.1 * at.weights) & (at.moves.cost >= rules.reactions.opportunity_from)
        best: Floats = LATER * (shots * is_taken).max(0)
        return best

    def _path(self, place: int) -> Path:
        at = self._at
        stops = [] if place == at.here else [at.moves.turn[place], place]
        return Path.through(self._me.at, [point(at.places[stop]) for stop in stops if stop >= 0])

    def _facing(self, option: Option) -> float:
        """Towards its target, or else towards the most of what it could shoot from its landing."""
        at, landing = self._at, point(self._at.places[option.place])
        if option.order.target in self._known.figures and option.order.target != self._me.name:
            return round(bearing(landing, self._known[option.order.target or ""].at))
        bearings = np.array([bearing(landing, threat.at) for threat in at.threats])
        worth = (at.shots[:, option.place] + 0.01) * [0.1 + _may_move(each) for each in at.threats]
        offsets = (bearings - bearings[:, None] + 180) % 360 - 180
        in_arc = (np.abs(offsets) < self._known.rules.reactions.covering_arc / 2) * worth
        best = in_arc.sum(1).argmax()
        return round(float(bearings[best] + np.average(offsets[best], weights=in_arc[best])))

    def _reason(self, option: Option) -> str:
        at, place, here = self._at, option.place, self._at.here
        danger = at.crouched if "crouched" in _stances(option.order) else at.standing
        is_safer = bool(danger[place] < at.standing[here] - 0.05)
        if option.deed and option.deed.reason:
            return option.deed.reason + (", and it can then get into better cover" * is_safer)
        row = int((at.shots * at.weights)[:, place].argmax())
        whom = _words(at.threats[row if at.shots[row, place] else 0])
        if at.mission and at.is_at_the_goal[place]:
            return f"it is needed at {at.mission.words}"
        if self._blasts[here] > self._blasts[place]:
            return "a grenade is about to land where it stands"
        if place == here:
            if is_safer:
                return "keeping low is safer than anything that it could do"
            return f"no move is worth the risk, so it watches for {whom}"
        if at.best_shot[place] > at.best_shot[here] + 0.05:
            is_up = self._known.elevation(point(at.places[place])) > self._known.elevation(self._me)
            there = "up there" if is_up else "there"
            if at.threats[row].figure:
                return f"it will have a better shot at {whom} from {there}"
            return f"from {there} it can cover the place where {whom} may be"
        if is_safer:
            worst = at.threats[int(at.dangers[:, here].argmax())]
            if at.light[place] > at.light[here]:
                return f"the dark will hide it from {_words(worst)}"
            if worst.figure:
                return f"it is too exposed to {worst.name} where it stands"
            return f"it wants cover before {_words(worst)} comes in sight"
        if at.spacing[place] < at.spacing[here] - 0.03:
            return "it is keeping with its friends"
        return f"it is working its way towards {at.mission.words if at.mission else whom}"


def _pace(order: BalladOrder) -> int:
    """0 for a Cautious move, 1 for a Hasty one and 2 for a sprint."""
    return (order.mode == "hasty") + (order.stance == "sprinting")


def _stances(order: BalladOrder) -> tuple[str | None, ...]:
    return order.stance, order.end_stance


def _may_move(threat: Threat) -> float:
    """How likely a threat is to set off Covering Fire in this phase."""
    if not threat.figure:
        return 0.3 * threat.weight * threat.is_coming
    if not threat.figure.declared:
        return 1.0 if threat.rushes else 0.3
    return float(threat.figure.plan.path.length >= 1)


def _words(threat: Threat) -> str:
    return threat.name or "the enemy"
