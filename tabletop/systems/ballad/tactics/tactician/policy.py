"""A tactician's order for one figure, with the reason for it."""

import numpy as np

from tabletop.memo import altered
from tabletop.systems.ballad.rules.aiming import best_pool
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.facts import Reasoned
from tabletop.systems.ballad.rules.legality import objections
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.tactics.doctrine import doctrine
from tabletop.systems.ballad.tactics.legs import MOST_TURNS
from tabletop.systems.ballad.tactics.locks import at_the_lock
from tabletop.systems.ballad.tactics.tactician.appraisal import Appraisal
from tabletop.systems.ballad.tactics.tactician.choosing import Chooser
from tabletop.systems.ballad.tactics.tactician.gunnery import Gunnery
from tabletop.systems.ballad.tactics.tactician.melee import manoeuvres
from tabletop.systems.ballad.tactics.tactician.roadmap import roadmap_at
from tabletop.systems.ballad.tactics.tactician.tracking import updated_hunch
from tabletop.systems.common.goals import escape_for, style_for, to_free


def deliberate(known: Firefight, name: str) -> tuple[BalladOrder, Reasoned | None]:
    me = known[name]
    if known.melee:
        wanted, why = manoeuvres(known, me)
        return BalladOrder(figure=name, manoeuvres=wanted), Reasoned(
            name, me.side, why
        ) if why else None
    roadmap = roadmap_at(known.terrain, me.at)
    if reason := _why_no_search(known, me, len(roadmap.spots)):
        return _simply(known, me), Reasoned(name, me.side, reason)
    gunnery = Gunnery(known)
    hunch = updated_hunch(known, me, roadmap, gunnery)
    appraisal = Appraisal(known, me, hunch, roadmap, gunnery)
    if (order := _forcing(appraisal)) and _is_playable(known, order := _shortened(order)):
        return order, Reasoned(name, me.side, "a locked door bars its way", hunch)
    for order, reason in Chooser(appraisal).orders():
        if _is_playable(known, order):
            return order, Reasoned(name, me.side, reason, hunch)
    return BalladOrder(figure=name), Reasoned(name, me.side, "it can do nothing else", hunch)


def _why_no_search(known: Firefight, me: Fighter, spots: int) -> str | None:
    """Why the figure has no use for a search, and does as it would under any doctrine."""
    reasons = {
        "it has to keep out of the fight": escape_for(known, me),
        "it has to be protected": style_for(known, me, "tactician") == "hold",
        "it can no longer shoot": best_pool(known, me) <= known.rules.shooting.base_rs,
        "it cannot walk": known.useless(me, "leg"),
        "it has no room to move": not spots,
    }
    if any(known.distance(me, each) <= me.stats.mob for each in to_free(known, me)):
        return "a captive is within its reach"
    return next((reason for reason, holds in reasons.items() if holds), None)


def _simply(known: Firefight, me: Fighter) -> BalladOrder:
    order = doctrine(known, me.name, "advance")
    if len((path := draw_up(known, order).path).points) <= MOST_TURNS + 2:
        return order
    run = BalladOrder(figure=me.name, stance=order.stance, mode=order.mode, path=path.points[1:])
    return _shortened(run)


def _shortened(order: BalladOrder) -> BalladOrder:
    return altered(order, path=order.path[: MOST_TURNS + 1])


def _is_playable(known: Firefight, order: BalladOrder) -> bool:
    plan = draw_up(known, order)
    return len(plan.path.points) <= MOST_TURNS + 2 and not objections(known, plan)


def _forcing(appraisal: Appraisal) -> BalladOrder | None:
    """The order to deal with a lock, if there is no other way and nobody is in sight."""
    known, me, roadmap = appraisal.known, appraisal.me, appraisal.roadmap
    goal = appraisal.mission.at if appraisal.mission else appraisal.threats[0].at
    if known.enemies(me) or roadmap.cost[roadmap.nearest(me.at), roadmap.nearest(goal)] < np.inf:
        return None
    return at_the_lock(known, BalladOrder(figure=me.name, stance="standing"), goal)
