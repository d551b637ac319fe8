"""The charges that a tactician could make, at enemies whom it would beat hand to hand."""

import math
from collections.abc import Iterator

import numpy as np

from tabletop.memo import altered
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.limits import allowance, why_no_action
from tabletop.systems.ballad.rules.melee.manoeuvres import why_no_shot
from tabletop.systems.ballad.tactics.shading import FULL
from tabletop.systems.ballad.tactics.tactician.actions import (
    LATER,
    Deed,
    engaged_first,
    worth_of,
)
from tabletop.systems.ballad.tactics.tactician.appraisal import Appraisal
from tabletop.systems.ballad.tactics.tactician.melee import deadliness

STRUCK_BACK = 0.3
"""How likely the target of a charge is to get its own blow in first."""
IN_MELEE = 0.5
"""What is left of the danger from other enemies, who must fire into the melee."""


def charges(at: Appraisal) -> Iterator[Deed]:
    known, me = at.known, at.me
    if why_no_action(known, me) or (why_no_shot(known, me) and me.stats.melee_weapon == "fists"):
        return
    base = BalladOrder(figure=me.name, action="charge", stance="standing", mode="hasty")
    reach = allowance(known.rules, me, base)
    for row, threat in enumerate(at.threats):
        foe = threat.figure
        if not foe or foe.plan.sprints or at.lines[row].distance[at.here] > reach:
            continue
        place = at.roadmap.nearest(threat.at)
        unhurt = _unhurt_on_the_way(at, row, place)
        prize = LATER * worth_of(at, foe) * deadliness(known, me, foe)
        risk = STRUCK_BACK * deadliness(known, foe, me)
        risk += IN_MELEE * np.delete(at.dangers[:, place], row).sum()
        worth = unhurt * (1 - engaged_first(at)) * (prize - at.caution * risk)
        worth -= at.caution * (1 - unhurt)
        reason = f"it would beat {foe.name} hand to hand"
        yield Deed(altered(base, target=foe.name), (worth, -1, -1), reason)


def _unhurt_on_the_way(at: Appraisal, target: int, place: int) -> float:
    """The chance of passing the Covering Fire of the target, and of all who can see its place."""
    penalty, risks = at.known.rules.reactions.covering_penalty, []
    for row, (threat, line) in enumerate(zip(at.threats, at.lines, strict=True)):
        if threat.watching and (row == target or line.standing[place] != FULL):
            halfway = (line.distance[at.here] + line.distance[place]) / 2
            shot = at.gunnery.chance(threat.gun, threat.dice - penalty, halfway, 0, at.light[place])
            risks.append(threat.watching * float(shot))
    return math.prod(1 - risk for risk in risks)
