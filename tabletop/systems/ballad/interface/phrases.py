"""Words and marks for orders and shots, shared by the log, the panel and the prompts."""

from typing import Any

from tabletop.engine.dice import Modifier, total, working
from tabletop.geometry.plane import Point
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.declarations import Declaration, Shot
from tabletop.systems.ballad.rules.sighting import cover_words, shot_words
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.protocol.marks import Mark, Ray, Zone, arc
from tabletop.text import counted, listed, percent, place, yards

ARC_SHOWN = 10
"""Yards of a covered arc that are drawn. It reaches as far as the watcher sees."""
TAKES_STANCE = {"standing": "stands up", "crouched": "crouches", "prone": "drops prone"}
TAKE_STANCE = {"standing": "stand up", "crouched": "crouch", "prone": "drop prone"}


def call_words(call: str) -> str:
    if call.endswith("side"):
        return call.replace(" side", " and side").replace("side", "the exposed side")
    return call if call in ("high", "low") else f"the {call}"


def burst_zone(position: Firefight, thrower: str, item: str | None, at: Point) -> list[Zone]:
    """The circle that a grenade's blast or smoke will fill."""
    if (burst := position.rules.burst(item)) is None:
        return []
    circle, side = arc(at, burst.radius), position[thrower].side
    return [Zone(circle, side, "blast", at) if burst.damage else Zone(circle, side, "watched")]


def order_zone(position: Firefight, fighter: Fighter, plan: Declaration) -> list[Mark]:
    """The arc of Covering Fire, or the circle of Suppressive Fire or of a throw."""
    if plan.order.at and plan.order.action == "shoot lamp":
        return [Ray(fighter.at, plan.order.at, fighter.side, "aim")]
    if plan.order.at and plan.order.action == "throw":
        burst = burst_zone(position, fighter.name, plan.order.item, plan.order.at)
        return [] if plan.spent else [*burst, Ray(fighter.at, plan.order.at, fighter.side, "aim")]
    if plan.order.at:
        centre = plan.order.at
        circle = Zone(arc(centre, position.rules.suppression.radius), fighter.side, "beaten")
        return [circle, Ray(fighter.at, centre, fighter.side, "aim")]
    if plan.order.action != "covering fire":
        return []
    width = position.rules.reactions.covering_arc
    return [
        Zone(
            (fighter.at, *arc(fighter.at, ARC_SHOWN, plan.facing - width / 2, width)),
            fighter.side,
            "watched",
            fighter.at,
        )
    ]


def gait(plan: Declaration) -> str:
    if plan.stance != "standing":
        return "crawl" if plan.stance == "prone" else "creep"
    return "sprint" if plan.sprints else "run" if plan.order.mode == "hasty" else "walk"


def intent(position: Firefight, plan: Declaration, nobody: str = "…") -> str:
    """A declaration in words that follow "Ada will". `nobody` stands for a target that it lacks."""
    return listed(intended(position, plan, nobody) or ["hold"])


def intended(position: Firefight, plan: Declaration, nobody: str = "…") -> list[str]:
    """Each thing that a declaration will do, in words. A hold has none."""
    order, words, parts = plan.order, ACTIONS[plan.order.action].words, []
    if plan.stance != position[order.figure].stance:
        parts.append(TAKE_STANCE[plan.stance])
    if plan.shot:
        call = f", calling {call_words(order.call)}" if order.call else ""
        parts.append(f"{words.format(plan.shot.target)} ({shot_words(plan.shot)}{call})")
    elif words:
        zone = f" at {place(order.at)}" if order.at else ""
        whom = order.target or position[order.figure].hostage or nobody
        parts.append(words.format(whom, item=order.item or "kit") + zone)
    if plan.closes and plan.moves:
        parts[-1] += f" ({yards(plan.cost)})"
    elif plan.moves:
        parts.append(f"{gait(plan)} {yards(plan.path.length)}")
    parts += [f"{'open' if chore.opens else 'shut'} a door" for chore in plan.doors]
    parts += [f"swap with {ally}" for ally in order.swap]
    if order.end_stance:
        parts.append(TAKE_STANCE[order.end_stance])
    if order.action == "leave":
        parts.append("leave the field")
    return parts


def too_few_dice(pool: tuple[Modifier, ...], needed: int) -> str:
    """Why a pool cannot make the successes that it needs."""
    if total(pool) <= 0:
        return f"No dice are left to roll: {working(pool)}."
    successes = counted(needed, "success", "successes")
    return f"It needs {successes}, and has only {counted(total(pool), 'die', 'dice')}."


def line_of_fire(position: Firefight, shot: Shot, style: Any) -> Ray:
    return Ray(shot.eye[:2], shot.body.at, position[shot.shooter].side, style)


def shot_details(position: Firefight, shot: Shot) -> list[str]:
    name, details = position.terrain.measures.location, []
    if shot.cover.locations:
        hidden = listed(name(face) for face in shot.cover.locations)
        details.append(f"Walls hide {percent(shot.cover.hidden)} of {shot.target}: the {hidden}.")
    for bystander in shot.bystanders:
        share, grade = percent(bystander.cover.hidden), cover_words(bystander.cover.grade)
        details.append(f"{bystander.name} hides {share} of {shot.target}, as {grade}.")
    if shot.eye[:2] != shot.origin:
        details.append(f"{shot.shooter} leans out for a better view.")
    return details
