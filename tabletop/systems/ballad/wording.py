"""A firefight's facts as sentences of the log."""

from functools import singledispatch
from typing import Any

from tabletop.engine.dice import total, working
from tabletop.engine.facts import Fact
from tabletop.geometry.measures import Grade
from tabletop.geometry.plane import exceeds
from tabletop.systems.ballad import facts
from tabletop.systems.ballad.limits import allowance, movement_penalty
from tabletop.systems.ballad.state import Firefight, Plan, Shot
from tabletop.systems.marks import Ghost, Mark, Pause, Ray, Ring, Trail
from tabletop.systems.views import Line
from tabletop.text import capital, counted, listed, percent, place, signed, yards

TAKES_STANCE = {"standing": "stands up", "crouched": "crouches", "prone": "drops prone"}
TAKE_STANCE = {"standing": "stand up", "crouched": "crouch", "prone": "drop prone"}


def cover_words(grade: Grade) -> str:
    return "no cover" if grade == "none" else f"{grade} cover"


def gait(plan: Plan) -> str:
    if plan.stance != "standing":
        return "crawl" if plan.stance == "prone" else "creep"
    return "sprint" if plan.sprints else "run" if plan.order.mode == "hasty" else "walk"


def shot_words(shot: Shot) -> str:
    words = f"{yards(shot.distance)}, {cover_words(shot.cover.grade)}"
    if shot.bystanders:
        words += f", {listed(bystander.name for bystander in shot.bystanders)} in the way"
    return words


def intent(position: Firefight, plan: Plan) -> str:
    """Words that follow "Ada will"."""
    order, parts = plan.order, []
    if plan.stance != position[order.figure].stance:
        parts.append(TAKE_STANCE[plan.stance])
    if plan.shot:
        parts.append(f"{order.action} at {plan.shot.target} ({shot_words(plan.shot)})")
    elif order.action not in ("hold", "leave"):
        parts.append(order.action)
    if plan.moves:
        parts.append(f"{gait(plan)} {yards(plan.path.length)}")
    parts += [f"{'open' if chore.opens else 'shut'} a door" for chore in plan.chores]
    if order.end_stance:
        parts.append(TAKE_STANCE[order.end_stance])
    if order.action == "leave":
        parts.append("leave the field")
    return listed(parts or ["hold"])


def line_of_fire(position: Firefight, shot: Shot, style: Any) -> Ray:
    return Ray(shot.eye[:2], shot.body.at, position[shot.shooter].side, style)


def _shot_details(position: Firefight, shot: Shot) -> list[str]:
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


@singledispatch
def words(fact: Fact[Any], before: Firefight) -> Line | None:
    return None


@words.register
def _ranked(fact: facts.Ranked, before: Firefight) -> Line:
    ranks = ", ".join(f"{name} {before[name].stats.adr}" for name in fact.order)
    return Line(f"Turn order, by ADR: {ranks}.", rule="Turn order", kind="note")


@words.register
def _declared(fact: facts.Declared, before: Firefight) -> Line:
    plan, fighter = fact.plan, before[fact.plan.order.figure]
    details: list[str] = []
    marks: list[Mark] = [Ring(fighter.at)]
    if plan.shot:
        details += _shot_details(before, plan.shot)
        marks.append(line_of_fire(before, plan.shot, "declared"))
    if plan.moves:
        limit = allowance(before.rules, fighter, plan.order.stance or plan.stance)
        penalty = movement_penalty(before.rules, fighter, plan)
        details.append(
            f"{capital(plan.order.mode)}, to {place(plan.path.end)}: {yards(plan.cost)} of "
            f"{yards(limit)}, {signed(penalty.value)} dice for {penalty.reason}."
        )
        marks += [Trail(plan.path.points, fighter.side), Ghost(plan.path.end, fighter.side)]
    text = f"{fighter.name} will {intent(before, plan)}."
    rule = "Declaring a shot" if plan.shot else "Moving" if plan.moves else "Orders"
    return Line(text, fighter.name, tuple(details), rule, tuple(marks), "order")


@words.register
def _advanced(fact: facts.Advanced, before: Firefight) -> Line:
    mover, distance = before[fact.who], yards(fact.path.length)
    if fact.gone < mover.plan.gone or mover.plan.stopped:
        text, rule = f"{fact.who} shifts {distance} to find room.", "Landing"
    else:
        on = " on" if mover.plan.gone else ""
        text, rule = f"{fact.who} {gait(mover.plan)}s{on} {distance}.", "Moving"
    details = (f"From {place(fact.path.start)} to {place(fact.path.end)}.",)
    return Line(text, fact.who, details, rule, (Trail(fact.path.points, mover.side, "walked"),))


@words.register
def _changed_stance(fact: facts.ChangedStance, before: Firefight) -> Line:
    marks = (Ring(before[fact.who].at),)
    return Line(f"{fact.who} {TAKES_STANCE[fact.stance]}.", fact.who, (), "Moving", marks)


@words.register
def _door_tried(fact: facts.DoorTried, before: Firefight) -> Line:
    door, state = fact.door, "open" if fact.door.open else "shut"
    if fact.jammed_by:
        text = f"{fact.who} cannot shut the {door.label}: {fact.jammed_by} is in the doorway."
    elif door == before.terrain.walls[fact.number]:
        text = f"{fact.who} finds the {door.label} already {state}."
    else:
        text = f"{fact.who} {state}s the {door.label}."
    return Line(text, fact.who, (), "Doors and low walls", (Ring(before[fact.who].at),))


@words.register
def _paused(fact: facts.Paused, before: Firefight) -> Line:
    mover = before[fact.who]
    return Line(
        f"{fact.who} pauses for {fact.attacker}’s shot, with {fact.reason}.",
        fact.who,
        (f"Paused at {place(mover.at)}, and bound for {place(fact.landing)}.",),
        "Pauses",
        (Pause(mover.at), Ghost(fact.landing, mover.side)),
    )


@words.register
def _landed(fact: facts.Landed, before: Firefight) -> Line | None:
    mover = before[fact.who]
    if mover.plan.stopped and exceeds(mover.plan.path.length, mover.plan.gone):
        text = f"{fact.who} goes no further."
    elif fact.obstacle:
        text = f"{fact.who} stops short, for {fact.obstacle} is in the way."
    else:
        return None
    return Line(text, fact.who, (), "Landing", (Ring(mover.at),))


@words.register
def _held_action(fact: facts.HeldAction, before: Firefight) -> Line:
    text = f"{fact.who} holds fire: {fact.reason}"
    return Line(text, fact.who, ("No Action or round is spent.",), "Declaring a shot")


@words.register
def _aimed(fact: facts.Aimed, before: Firefight) -> Line:
    shot = fact.shot
    text = f"{shot.shooter} aims at {shot.target}: {signed(fact.bonus)} dice in all."
    details = (f"{counted(fact.phases, 'phase')} of aiming.",)
    return Line(text, shot.shooter, details, "Aiming", (line_of_fire(before, shot, "aim"),))


@words.register
def _lost_aim(fact: facts.LostAim, before: Firefight) -> Line:
    return Line(f"{fact.who} loses the target, and the aim with it.", fact.who, (), "Aiming")


@words.register
def _reloaded(fact: facts.Reloaded, before: Firefight) -> Line:
    fighter = before[fact.who]
    gun = fighter.stats.gun_name
    if fact.loading:
        left = counted(fighter.gun.load - fact.loading, "more Action")
        text = f"{fact.who} is reloading the {gun}, which needs {left}."
    else:
        text = f"{fact.who} reloads the {gun}: {counted(fact.ammo, 'round')}."
    return Line(text, fact.who, (), "Ammunition", (Ring(fighter.at),))


@words.register
def _zigzagged(fact: facts.Zigzagged, before: Firefight) -> Line:
    mover = before[fact.who]
    if fact.bonus:
        text = f"{fact.who} is a Moving Target for {fact.shooter}: RS {signed(fact.bonus)}."
    else:
        text = f"{fact.who} fails to make a Moving Target for {fact.shooter}."
    details = (f"{fact.lateral} lateral segments against {fact.non_lateral} non-lateral.",)
    marks = (Trail(mover.plan.path.points, mover.side),)
    return Line(text, fact.who, details, "Moving Target", marks)


@words.register
def _fired(fact: facts.Fired, before: Firefight) -> Line:
    shot, score = fact.shot, counted(fact.successes, "success", "successes")
    score = f"{score} against RS {total(fact.required)}"
    if total(fact.pool) <= 0:
        result = "misses, with no dice to roll"
    else:
        result = f"hits: {score}, BS {fact.margin}" if fact.hits else f"misses: {score}"
    details = (
        f"Pool {total(fact.pool)}: {working(fact.pool)}.",
        f"RS {total(fact.required)}: {working(fact.required)}.",
    )
    text = f"{shot.shooter} fires at {shot.target} and {result}."
    return Line(text, shot.shooter, details, "Shooting", (line_of_fire(before, shot, "fired"),))


@words.register
def _in_the_line(fact: facts.InTheLine, before: Firefight) -> Line:
    outcome = {"gone": "is gone by then", "dodged": "dodges", "hit": "takes the bullet"}
    text = f"{fact.who}, in the way of {fact.target}’s {fact.location}, {outcome[fact.outcome]}."
    return Line(text, fact.who, (), "Bystanders", (Ring(before[fact.who].at),))


@words.register
def _struck_wall(fact: facts.StruckWall, before: Firefight) -> Line:
    part = f"{fact.target}’s {fact.location}"
    if fact.armour is None:
        text = f"The {fact.wall} stops the bullet short of {part}."
    else:
        text = f"The bullet goes through the {fact.wall}, armour {fact.armour}, towards {part}."
    return Line(text, fact.target, (), "Cover", (Ring(before[fact.target].at),))


@words.register
def _wounded(fact: facts.Wounded, before: Firefight) -> Line:
    wound, who = fact.wound, fact.who
    text = f"{who} takes a level {wound.level} wound to the {wound.location}"
    if not wound.level:
        text = f"{who} is struck on the {wound.location}, and is not hurt."
    elif wound.effect in ("down", "dead"):
        text += f", and is {wound.effect}."
    else:
        text += f": stun {fact.stun}, pain {wound.pain}, bleeding {wound.bleed}."
    if wound.effect == "useless":
        text += f" The {wound.location} is useless" + (f", and {who} falls." if fact.falls else ".")
    details = (f"Level {total(fact.working)}: {working(fact.working)}.",)
    marks = (Ring(before[who].at, "bad"),)
    return Line(text, who, details, "Wounds", marks, tone="bad" if wound.level else "plain")


@words.register
def _bled(fact: facts.Bled, before: Firefight) -> Line:
    fighter = before[fact.who]
    if fact.health == fighter.health:
        text = f"{fact.who} bleeds, and bears it."
    elif fact.health > 0:
        text = f"{fact.who} bleeds, and is left with {fact.health} health."
    else:
        text = f"{fact.who} bleeds, and is down."
    details = (f"RS {fact.required}, for bleeding {fighter.bleeding}.",)
    return Line(text, fact.who, details, "Bleeding", (Ring(fighter.at, "bad"),))


@words.register
def _rules_changed(fact: facts.RulesChanged, before: Firefight) -> Line:
    text = f"The house rules change: {counted(len(fact.changes), 'value')}."
    return Line(text, None, fact.changes, "House rules", kind="ruling")
