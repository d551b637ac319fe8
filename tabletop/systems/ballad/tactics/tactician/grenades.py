"""The grenades that a tactician could throw, and the danger from those that others will."""

import math
from collections.abc import Iterator

import numpy as np

from tabletop.engine.dice import Dice, total
from tabletop.geometry.plane import Point, between, distance_to
from tabletop.geometry.sight.visible_area import Floats
from tabletop.systems.ballad.rules import throwing
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.limits import why_no_action
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.rolls import dice_in
from tabletop.systems.ballad.rules.tables import Burst
from tabletop.systems.ballad.tactics.tactician.actions import Deed, engaged_first
from tabletop.systems.ballad.tactics.tactician.appraisal import Appraisal

PRICE = 0.2
"""The worth of keeping a grenade for later."""
MAY_RUN = 0.5
"""How likely an enemy is to stay in the blast, if it declares afterwards or is out of sight."""
SCATTER = 2.0
"""Yards that a friend or a neutral must be from the edge of a blast."""
LEVELS_TO_FELL = 4


def throws(appraisal: Appraisal) -> Iterator[Deed]:
    known, me = appraisal.known, appraisal.me
    for item in () if why_no_action(known, me) else throwing.throwables(known, me):
        burst = known.rules.burst(item)
        assert burst is not None
        for at, worth, reason in (_blasts if burst.damage else _screens)(appraisal, burst):
            order = BalladOrder(figure=me.name, action="throw", item=item, at=at, stance="standing")
            if worth <= PRICE or throwing.why_not_there(known, plan := draw_up(known, order)):
                continue
            pool, required = throwing.terms(known, plan)
            ways = Dice(me.name, "", dice_in(pool), tn=known.rules.throwing.tn).ways()
            true = sum(n for hits, n in ways.items() if hits >= total(required)) / sum(
                ways.values()
            )
            yield Deed(
                order, (true * (1 - engaged_first(appraisal)) * worth - PRICE, -1, -1), reason
            )


def _harm(burst: Burst, distance: Floats | float, tou: int) -> Floats:
    """The worth of the wound that a blast gives at a distance, with no wall in the way."""
    level = burst.damage - burst.falloff * np.floor(distance) - tou
    return np.where(np.less_equal(distance, burst.radius), (level / LEVELS_TO_FELL).clip(0, 1), 0)


def _blasts(appraisal: Appraisal, burst: Burst) -> Iterator[tuple[Point, float, str]]:
    known, me = appraisal.known, appraisal.me
    is_located = (t for t in appraisal.threats if t.name and not t.is_coming)
    targets = {
        t.at: t.weight
        * (1 - t.drift)
        * t.as_a_target
        * (1 if t.figure and t.figure.declared else MAY_RUN)
        for t in is_located
    }
    spared = [
        at
        for other in known.figures.values()
        if other.is_on_the_map and other.status != "dead" and not known.is_enemy(me, other)
        for at in (other.at, other.plan.path.end)
    ]
    for at in targets:
        if all(math.dist(at, other) > burst.radius + SCATTER for other in spared):
            harms = (_harm(burst, math.dist(at, other), me.stats.tou) for other in targets)
            worth = sum(float(h) * stays for h, stays in zip(harms, targets.values(), strict=True))
            yield at, worth, "a grenade will do more than a shot"


def _screens(appraisal: Appraisal, burst: Burst) -> Iterator[tuple[Point, float, str]]:
    """Smoke between the figure and its worst danger, which also takes away its own shot."""
    me, dangers = appraisal.me, appraisal.dangers[:, appraisal.here]
    worst = appraisal.threats[int(dangers.argmax())]
    if not worst.figure or (distance := math.dist(me.at, worst.at)) <= burst.radius + 1:
        return
    at = between(me.at, worst.at, (burst.radius + 1) / distance)
    is_screened = [distance_to(at, me.at, each.at) < burst.radius for each in appraisal.threats]
    saved = 1 - math.exp(-dangers[is_screened].sum())
    worth = appraisal.caution * saved - appraisal.best_shot[appraisal.here]
    yield at, worth, f"smoke will hide it from {worst.name}"


def blast_risks(appraisal: Appraisal) -> Floats:
    """The risk at each place from the grenades that have been declared."""
    known, risk = appraisal.known, np.zeros(len(appraisal.places))
    for order in (each.plan.order for each in known.fighting() if each.declared):
        if order.action == "throw" and order.at and (burst := known.rules.burst(order.item)):
            distance = np.hypot(*(appraisal.places - order.at).T)
            # A miss may bring it a yard nearer.
            risk += _harm(burst, (distance - 1).clip(0), appraisal.me.stats.tou)
    return risk
