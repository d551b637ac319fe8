"""Showing orders on the map and in the panel, before they are given and until they resolve."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tabletop.geometry.lamps import IN_WORDS
from tabletop.geometry.movement.paths import segments
from tabletop.geometry.plane import between, exceeds
from tabletop.systems.ballad.interface.assessments import (
    assess_chase,
    assess_grab,
    assess_lamp_shot,
    assess_shot,
)
from tabletop.systems.ballad.interface.forcing import assess_forcing
from tabletop.systems.ballad.interface.kit import assess_throw
from tabletop.systems.ballad.interface.phrases import intent, line_of_fire, order_zone
from tabletop.systems.ballad.interface.stealth import approach_marks
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.aiming import aim_bonus, phases_aimed
from tabletop.systems.ballad.rules.ambushes import foreseen_ambushes
from tabletop.systems.ballad.rules.blocking import Course, course
from tabletop.systems.ballad.rules.declarations import BalladOrder, Declaration, Shot
from tabletop.systems.ballad.rules.forecast import Forecast, forecast, supposing
from tabletop.systems.ballad.rules.legality import objections
from tabletop.systems.ballad.rules.limits import allowance, movement_penalty, why_no_gun
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.pauses import first_pause, shots_at
from tabletop.systems.ballad.rules.sighting import cover_words
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.rules.suppression import burst_at, ducked_in_circle, pins
from tabletop.systems.ballad.rules.watching import in_beaten_zone
from tabletop.systems.protocol.display import Assessment, Preview
from tabletop.systems.protocol.marks import Ghost, Mark, Pause, Ring, Tag, Trail
from tabletop.text import listed, percent, signed, yards


def declared_marks(position: Firefight) -> Iterator[Mark]:
    for fighter in position.fighting():
        plan = fighter.declared
        if plan is None or position.between_phases:
            continue
        if plan.order.at or not plan.spent:
            yield from order_zone(position, fighter, plan)
        if plan.shot and plan.progress == "waiting":
            yield line_of_fire(
                position, plan.shot, "aim" if plan.order.action == "aim" else "declared"
            )
        if plan.moves and not plan.stopped and plan.progress != "done":
            yield Trail(plan.path.part(plan.gone, plan.path.length).points, fighter.side)
            yield Ghost(plan.landing or plan.path.end, fighter.side)
        if plan.progress in ("paused", "closing") and plan.gone < plan.path.length:
            yield Pause(fighter.at)


def preview(position: Firefight, order: BalladOrder, pointed_at: str | None) -> Preview:
    plan = draw_up(position, order)
    supposed = supposing(position, plan)
    fighter = supposed[order.figure]
    enemies = {enemy.name for enemy in supposed.possible_targets(fighter)}
    other = pointed_at if pointed_at in enemies else order.target
    threats = shots_at(supposed, fighter)
    threat = next((shot for shot in threats if shot.shooter == other), next(iter(threats), None))
    marks = [*order_zone(supposed, fighter, plan), *_move_marks(supposed, fighter, threat, other)]
    marks += _burst_marks(supposed, fighter)
    marks += approach_marks(supposed, fighter)
    assessment = None
    if (plan.closes or order.action == "take hostage") and order.target in position.figures:
        assessment = (assess_chase if plan.closes else assess_grab)(supposed, fighter)
        marks.append(Ring(position[order.target or ""].at, "warning"))
    elif order.action == "throw":
        assessment, scatter = assess_throw(supposed, fighter)
        marks += scatter
    elif order.action == "shoot lamp":
        assessment = assess_lamp_shot(supposed, fighter)
    elif order.action == "force":
        assessment = assess_forcing(position, order)
    elif other in enemies and other and not why_no_gun(position, fighter):
        assessment, line = sights(position, plan, other)
        marks += line
    elif threat:
        title = f"{threat.shooter}’s shot at {fighter.name}"
        assessment = assess_shot(supposed, forecast(supposed, threat), title)
    return Preview(
        summary=f"{fighter.name} will {intent(position, plan)}.",
        marks=tuple(marks),
        assessment=assessment,
        objections=tuple(objections(position, plan)),
        cautions=tuple(_cautions(supposed, fighter)),
        asks_for=ACTIONS[order.action].asks_for,
    )


def sights(position: Firefight, plan: Declaration, target: str) -> tuple[Assessment, list[Mark]]:
    """The shot that the figure would have at an enemy, whatever its order is now."""
    order = plan.order
    is_chosen = order.action == "shoot" and order.target == target
    if not is_chosen:
        plan = draw_up(position, replace(order, action="shoot", target=target, call=None, at=None))
    assert plan.shot is not None
    aiming = supposing(position, plan)
    odds = forecast(aiming, plan.shot)
    assessment = assess_shot(aiming, odds, f"What {order.figure} sees of {target}", is_chosen)
    return assessment, list(_shot_marks(aiming, odds, assessment.headline))


def _burst_marks(position: Firefight, gunner: Fighter) -> Iterator[Mark]:
    if gunner.plan.order.at and gunner.stats.gun:
        seen = in_beaten_zone(position, gunner)
        for victim in (*seen, *ducked_in_circle(position, gunner)):
            shot, effects = burst_at(position, gunner.name, victim.name), []
            if victim in seen:
                effects.append(f"{percent(forecast(position, shot).struck(victim.name))} struck")
            if pins(position, shot):
                effects.append("pinned")
            if effects:
                yield Tag(
                    victim.at,
                    ", ".join(effects),
                    "good" if position.is_enemy(victim, gunner) else "bad",
                )


def ambush_marks(position: Firefight, order: BalladOrder) -> Iterator[Mark]:
    """The places where the order would draw Covering Fire from those who have declared."""
    plan, places = draw_up(position, order), defaultdict(list)
    supposed = supposing(position, plan)
    acts = ACTIONS[plan.order.action].is_spent_in_its_turn and not plan.closes
    for ambush in foreseen_ambushes(supposed, supposed[order.figure], acts):
        places[round(ambush.at)].append(ambush)
    for group in places.values():
        names = listed(ambush.watcher for ambush in group)
        yield Tag(plan.path.at(group[0].at), f"Covering Fire from {names}", "bad")


def _cautions(position: Firefight, fighter: Fighter) -> Iterator[str]:
    plan = fighter.plan
    if plan.onward:
        yield "The path plays on, phase after phase, until it ends or anyone is noticed."
    if plan.moves and (fighter.aim or plan.order.action == "aim"):
        yield "Moving ends the aim."
    elif plan.order.action == "aim" and plan.shot and fighter.stats.gun:
        phases = phases_aimed(fighter, plan.shot.target)
        now, then = (aim_bonus(position.rules, fighter, n) for n in (phases, phases + 1))
        if now == then:
            yield "More aiming adds no more dice."


def _move_marks(
    position: Firefight, mover: Fighter, threat: Shot | None, other: str | None
) -> Iterator[Mark]:
    """The marks that show a drafted move on the map.

    Its pieces are judged against the chosen enemy, or else one who is shooting at it.
    """
    plan, way = mover.plan, course(position, mover)
    if plan.moves:
        limit = allowance(position.rules, mover, plan.order)
        label = f"{plan.cost:.1f} / {limit:.3g} yd"
        if not plan.sprints and not plan.closes:
            label += f" · {signed(movement_penalty(position.rules, mover, plan).value)} dice"
        path = plan.path.part(0, way.reach)
        shooter = other if other in position.figures else threat and threat.shooter
        if shooter:
            cut = segments(path, position[shooter].at, position.terrain.measures)
            label += f" · {cut.lateral} lateral, {cut.non_lateral} not"
            for piece in cut.pieces:
                points = path.part(piece.start, piece.end).points
                yield Trail(points, mover.side, "lateral" if piece.lateral else "non-lateral")
            tail = path.part(cut.pieces[-1].end if cut.pieces else 0, path.length)
            yield Trail(tail.points, mover.side, "non-lateral")
        else:
            yield Trail(path.points, mover.side, "walked")
        if exceeds(plan.path.length, way.end):
            yield Trail(plan.path.part(way.end, plan.path.length).points, mover.side, "cut")
        yield Ghost(way.landing, mover.side)
        yield Tag(way.landing, label, "good")
        if in_the_way := way.obstacle or way.blocker:
            yield Tag(plan.path.end, f"{in_the_way} is in the way", "warning")
    yield from _pause_marks(position, mover, way)


def _pause_marks(position: Firefight, mover: Fighter, way: Course) -> Iterator[Mark]:
    if pause := first_pause(position, mover, way):
        spot = mover.plan.path.at(pause.at)
        yield Pause(spot)
        yield Tag(spot, f"pauses: {pause.reason}", "bad")


def _shot_marks(position: Firefight, odds: Forecast, headline: str) -> Iterator[Mark]:
    shot = odds.shot
    hidden = shot.is_blind
    yield line_of_fire(position, shot, "blocked" if hidden else "sight")
    text = f"{yards(shot.distance)} · {cover_words(shot.cover.grade)}"
    text += "" if shot.light == "lit" else f" · {IN_WORDS[shot.light]}"
    middle = between(shot.origin, shot.body.at, 0.5)
    if hidden:
        yield Tag(middle, text)
        return
    yield Tag(middle, f"{text} · {headline}", side=position[shot.shooter].side)
    for bystander in shot.bystanders:
        risk = percent(odds.struck(bystander.name))
        yield Tag(position[bystander.name].at, f"bystander: {risk} struck", "warning")
    target = position[shot.target]
    if target.plan.moves and target.plan.progress == "waiting":
        yield from _pause_marks(position, target, course(position, target))
