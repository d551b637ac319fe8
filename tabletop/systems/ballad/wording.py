"""A firefight's facts as sentences of the log."""

from collections import Counter
from dataclasses import replace
from functools import singledispatch
from typing import Any

from tabletop.engine.dice import total, working
from tabletop.engine.facts import Fact
from tabletop.geometry.plane import exceeds
from tabletop.systems.ballad import facts
from tabletop.systems.ballad.limits import allowance, movement_penalty
from tabletop.systems.ballad.phrases import (
    TAKES_STANCE,
    call_words,
    cover_words,
    gait,
    intent,
    line_of_fire,
    order_zone,
    shot_details,
    shot_words,
)
from tabletop.systems.ballad.state import Firefight
from tabletop.systems.marks import Ghost, Mark, Pause, Ray, Ring, Trail
from tabletop.systems.views import Line
from tabletop.text import capital, counted, listed, place, signed, yards


@singledispatch
def words(fact: Fact[Any], before: Firefight) -> Line | None:
    return None


@words.register
def _ranked(fact: facts.Ranked, before: Firefight) -> Line:
    ranks = ", ".join(f"{name} {before[name].initiative}" for name in fact.order)
    return Line(f"Turn order, by ADR: {ranks}.", rule="Turn order", kind="note")


@words.register
def _declared(fact: facts.Declared, before: Firefight) -> Line:
    plan, fighter = fact.plan, before[fact.plan.order.figure]
    details: list[str] = []
    marks: list[Mark] = [Ring(fighter.at), *order_zone(before, fighter, plan)]
    if plan.shot:
        details += shot_details(before, plan.shot)
        marks.append(line_of_fire(before, plan.shot, "declared"))
    if plan.moves:
        limit = allowance(before.rules, fighter, plan.order)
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
        f"{fact.who} pauses for {fact.attacker}’s {fact.attack}, with {fact.reason}.",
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
    has_gun_up = before[fact.who].plan.order.action in ("hold", "shoot", "aim", "covering fire")
    text = f"{fact.who} {'holds fire' if has_gun_up else 'does not act'}: {fact.reason}"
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
    details: tuple[str, ...] = (
        f"Pool {total(fact.pool)}: {working(fact.pool)}.",
        f"RS {total(fact.required)}: {working(fact.required)}.",
    )
    how = f", calling {call_words(shot.call)}," if shot.call else ""
    text = f"{shot.shooter} fires at {shot.target}{how} and {result}."
    if shot.kind != "declared":
        details = (f"{capital(shot_words(shot))}.", *shot_details(before, shot), *details)
    rule = {"covering": "Covering Fire", "suppressive": "Suppressive Fire"}.get(
        shot.kind, "Shooting"
    )
    marks = (line_of_fire(before, shot, "fired"),)
    return Line(text, shot.shooter, details, "Called shots" if shot.call else rule, marks)


@words.register
def _in_the_line(fact: facts.InTheLine, before: Firefight) -> Line:
    outcome = {"gone": "is gone by then", "dodged": "dodges", "hit": "takes the bullet"}
    outcome |= {"missed": "is a moment too late", "passed through": "does not stop the bullet"}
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


def _about(before: Firefight, who: str, text: str, rule: str, *details: str) -> Line:
    return Line(text, who, details, rule, (Ring(before[who].at),))


@words.register
def _bought(fact: facts.Bought, before: Firefight) -> Line:
    points, cost = counted(fact.points, "point"), counted(fact.debt, "die", "dice")
    text = f"{fact.who} buys {points} of initiative, and owes {cost} from the next pool."
    return Line(text, fact.who, rule="Bought initiative")


@words.register
def _displaced(fact: facts.Displaced, before: Firefight) -> Line:
    text, rule = {
        "swap": (f"{fact.by} swaps places with {fact.who}.", "Swaps"),
        "hostage": (f"{fact.by} hauls {fact.who} in front.", "Hostages"),
        "referee": (f"The referee moves {fact.who} to {place(fact.path.end)}.", "The referee"),
    }[fact.why]
    marks = (Trail(fact.path.points, before[fact.who].side, "walked"),)
    return Line(text, fact.who, (), rule, marks, "event" if fact.by else "ruling")


@words.register
def _swap_tried(fact: facts.SwapTried, before: Firefight) -> Line | None:
    text = f"{fact.who} cannot swap with {fact.ally}. {fact.refusal}"
    return _about(before, fact.who, text, "Swaps") if fact.refusal else None


@words.register
def _defended(fact: facts.Defended, before: Firefight) -> Line:
    text = f"{fact.who} dives for cover, too late for Active Defense against {fact.shooter}."
    if fact.successes is not None:
        text = f"{fact.who} has Active Defense against {fact.shooter}: RS {signed(fact.successes)}."
    return _about(before, fact.who, text, "Active Defense")


@words.register
def _strayed(fact: facts.Strayed, before: Firefight) -> Line:
    text = f"The stray bullet {f'finds {fact.victim}' if fact.victim else 'finds nobody'}."
    return _about(before, fact.victim or fact.shooter, text, "Firing into melee")


@words.register
def _suppressing(fact: facts.Suppressing, before: Firefight) -> Line:
    gunner = before[fact.who]
    text = (
        f"{fact.who} lays Suppressive Fire, spending {counted(gunner.ammo - fact.ammo, 'round')}."
    )
    return Line(
        text, fact.who, (), "Suppressive Fire", tuple(order_zone(before, gunner, gunner.plan))
    )


@words.register
def _bandaged(fact: facts.Bandaged, before: Firefight) -> Line:
    location = before[fact.patient].wounds[fact.wound].location
    text = f"{fact.who} gives First Aid, and stops the bleeding from {fact.patient}’s {location}."
    return _about(before, fact.who, text, "Bleeding")


@words.register
def _met(fact: facts.Met, before: Firefight) -> Line:
    mover, other = before[fact.who], before[fact.other]
    text, rule = {
        "covering": (f"{fact.who} comes into {fact.other}’s sights.", "Covering Fire"),
        "suppressive": (f"{fact.who} is in {fact.other}’s beaten zone.", "Suppressive Fire"),
        "unforeseen": (f"{fact.who} catches sight of {fact.other}.", "Unforeseen enemies"),
    }[fact.kind]
    viewer, seen = (mover, other) if fact.kind == "unforeseen" else (other, mover)
    return Line(text, fact.who, (), rule, (Ray(viewer.at, seen.at, viewer.side, "sight"),))


@words.register
def _halted(fact: facts.Halted, before: Firefight) -> Line:
    return _about(before, fact.who, f"{fact.who} halts.", "Unforeseen enemies")


@words.register
def _volunteered(fact: facts.Volunteered, before: Firefight) -> Line:
    shield = fact.shield
    odds = "for certain" if shield.for_certain else "on a 50/50"
    text = f"{shield.name} steps in, and will take {fact.shooter}’s bullet {odds}."
    hidden = listed(map(before.terrain.measures.location, shield.locations))
    return _about(before, shield.name, text, "Taking a bullet", f"That covers the {hidden}.")


@words.register
def _set_out(fact: facts.SetOut, before: Firefight) -> Line | None:
    text = f"{fact.who} must first face the fire of {listed(fact.waits_for)}."
    marks = (Pause(before[fact.who].at),)
    return Line(text, fact.who, (), "Engage and Charge", marks) if fact.waits_for else None


@words.register
def _raced(fact: facts.Raced, before: Firefight) -> Line:
    text = f"{fact.sprinter} {'outruns' if fact.escapes else 'cannot outrun'} {fact.engager}."
    return _about(before, fact.sprinter, text, "Engage and Charge", f"It takes BS {fact.needed}.")


@words.register
def _engaged(fact: facts.Engaged, before: Firefight) -> Line:
    line = _about(before, fact.who, f"{fact.who} engages {fact.target}.", "Engage and Charge")
    return replace(line, tone="warning")


@words.register
def _fell_short(fact: facts.FellShort, before: Firefight) -> Line:
    return _about(
        before, fact.who, f"{fact.who} does not reach {fact.target}.", "Engage and Charge"
    )


@words.register
def _grabbed(fact: facts.Grabbed, before: Firefight) -> Line:
    text = {
        "yielded": f"{fact.victim} yields, and is {fact.who}’s hostage.",
        "overpowered": f"{fact.who} takes {fact.victim} hostage.",
        "resisted": f"{fact.victim} fights off {fact.who}’s grab.",
    }[fact.outcome]
    return _about(before, fact.who, text, "Hostages")


@words.register
def _released(fact: facts.Released, before: Firefight) -> Line:
    text = f"{fact.who} {'releases' if fact.by_choice else 'loses hold of'} {fact.victim}."
    return _about(before, fact.victim, text, "Hostages")


def _ruling(before: Firefight, who: str, text: str) -> Line:
    return replace(_about(before, who, text, "The referee"), kind="ruling")


@words.register
def _overruled(fact: facts.Overruled, before: Firefight) -> Line:
    ruling = fact.ruling
    parts = [cover_words(ruling.cover)] if ruling.cover else []
    for name, grade in ruling.bystanders.items():
        parts.append(
            f"{name} is no bystander" if grade == "none" else f"{name} gives {grade} cover"
        )
    parts += [f"{what} {signed(n)}" for what, n in (("pool", ruling.pool), ("RS", ruling.rs)) if n]
    reason = f" ({ruling.reason})" if ruling.reason else ""
    text = f"The referee rules on {fact.shooter}’s shot at {fact.target}{reason}: "
    return _ruling(before, fact.shooter, f"{text}{listed(parts or ['as measured'])}.")


@words.register
def _edited(fact: facts.Edited, before: Firefight) -> Line:
    old, new = before[fact.who], fact.apply(before)[fact.who]
    parts = [
        f"{key} from {getattr(old, key)} to {getattr(new, key)}"
        for key in ("condition", "stance", "ammo", "health", "stun", "bleeding")
        if getattr(old, key) != getattr(new, key)
    ]
    was, now = (Counter((w.level, w.location) for w in figure.wounds) for figure in (old, new))
    for verb, wounds in (("heals", was - now), ("adds", now - was)):
        parts += [
            f"{verb} a level {level} wound to the {part}" for level, part in wounds.elements()
        ]
    return _ruling(before, fact.who, f"The referee edits {fact.who}: {listed(parts)}.")


@words.register
def _joined(fact: facts.Joined, before: Firefight) -> Line:
    sheet = fact.sheet
    text = f"{sheet.name} joins {sheet.side} at {place(sheet.at)}."
    return Line(text, sheet.name, (), "The referee", (Ring(sheet.at),), "ruling")
