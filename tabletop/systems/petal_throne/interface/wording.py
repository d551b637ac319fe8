"""The log's sentences. A party's name may be singular or plural, so no verb agrees with it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tabletop.engine.dice import total, working
from tabletop.engine.facts import Fact
from tabletop.geometry.movement.paths import Path
from tabletop.systems.common.facts import reason_words
from tabletop.systems.petal_throne.rules.actions import ACTIONS
from tabletop.systems.petal_throne.rules.facts import (
    Attacked,
    Cast,
    Declared,
    Enchanted,
    Intercepted,
    Ranked,
    Released,
    SetApart,
    Sighted,
    StageBegan,
    SurpriseRolled,
    Thwarted,
    Wounded,
)
from tabletop.systems.petal_throne.rules.meeting import sighting_dice, spoken
from tabletop.systems.petal_throne.rules.state import Declaration, Encounter, Rolls
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Arrow, Mark, Ray, Ring, Tag
from tabletop.text import listed, yards

RESULTS = {"miss": "misses", "hit": "hits", "critical": "scores a critical hit"}
HEADINGS = {"move": "Movement", "magic": "Magic", "missiles": "Missiles", "melee": "Melee"}
CAUSES = {
    "time": "as the spell wears off",
    "wound": "at the wound",
    "caster": "now that the caster has lost its hold",
    "spell": "by a friend’s spell",
    "referee": "by the referee’s ruling",
}


def intention(position: Encounter, declaration: Declaration, nobody: str = "a target") -> str:
    """What a figure will do, to follow its name. `nobody` stands for a missing target."""
    order, action = declaration.order, ACTIONS[declaration.order.action]
    length = Path.through(declaration.start, order.path).length
    parts = [f"move {yards(length)}"] if length else []
    if action.rule:
        parts.append(action.describe(position, replace(order, target=order.target or nobody)))
    return f"will {listed(parts) or 'hold'}"


def words(fact: Fact[Any] | None, before: Encounter) -> Line | None:
    match fact:
        case SurpriseRolled():
            return _surprise(fact, before)
        case Sighted():
            return _sighting(fact, before)
        case SetApart(spots):
            text = "The parties are " + ("set that far apart." if spots else "left as they stand.")
            return Line(text, rule="Sighting distance")
        case Ranked(()):
            return Line("Nobody in sight acts in this round.", rule="The round", kind="note")
        case Ranked(parties, rolls):
            text = f"{_why_first(before, rolls)} Order of play: {', then '.join(parties)}."
            return Line(text, rule=_ranking_rule(before), kind="note")
        case StageBegan():
            return _heading(fact, before)
        case Declared(declaration):
            text = f"{declaration.order.figure} {intention(before, declaration, 'someone unseen')}."
            return Line(text, declaration.order.figure, rule="Orders", kind="order")
        case Intercepted(who, enemy):
            text = f"{who} stops, within reach of {enemy}."
            return Line(text, who, rule="Moving", marks=(Ring(before[enemy].at),))
        case Thwarted(order, reason):
            text = f"{order.figure} cannot {order.action} as ordered. {reason_words(reason)}"
            return Line(text, order.figure, rule="Reactions")
        case Attacked():
            return _attack(fact, before)
        case Cast(who, target, spell, failure, worked):
            text = f"{who} casts {spell} at {target}, and it {'works' if worked else 'fails'}."
            odds = f"fails on {failure} or less" if failure else "never fails"
            ray = Ray(before[who].at, before[target].at, before[who].side, "fired")
            return Line(
                text, who, (f"At level {before[who].level} a spell {odds}.",), "Magic", (ray,)
            )
        case Wounded():
            return _wound(fact, before)
        case Enchanted(who, spell, side):
            state = "sleeps" if spell.effect == "sleep" else f"must fight for {side}"
            text = f"{who} {state} until the end of round {spell.until}{_lost_action(before, who)}."
            return Line(text, who, (), "Magic", (Ring(before[who].at, "bad"),), tone="warning")
        case Released(who, cause) if cause != "gone":
            text = f"{who} {'wakes' if before[who].is_asleep else 'is freed'} {CAUSES[cause]}."
            line = Line(text, who, (), "Magic", (Ring(before[who].at, "good"),), tone="good")
            return replace(line, kind="ruling") if cause == "referee" else line
    return None


def _rolled(rolls: Rolls) -> str:
    """The parties' rolls in words. A party that appears twice starts a roll-off."""
    throws: list[dict[str, int]] = [{}]
    for side, roll in rolls:
        throws += [{}] if side in throws[-1] else []
        throws[-1][side] = roll
    return "; again, ".join(", ".join(f"{s} {n}" for s, n in each.items()) for each in throws)


def _surprise(fact: SurpriseRolled, before: Encounter) -> Line:
    low = before.rules.encounter.surprise
    details = (f"{_rolled(fact.rolls)}. A roll of {low} or less surprises the other party.",)
    if fact.surprisers or fact.is_surprise:
        caught = listed(side for side, _ in fact.rolls if side not in fact.surprisers)
        free = listed(fact.surprisers) or "someone unseen"
        text = f"Surprise! A free round for {free}, and no action for {caught or 'the others'}."
        return Line(text, None, details, "Surprise", tone="warning")
    is_mutual = all(roll <= low for _, roll in fact.rolls)
    text = "Each party startles the other, so nobody" if is_mutual else "Nobody"
    return Line(f"{text} is surprised.", None, details, "Surprise")


def _sighting(fact: Sighted, before: Encounter) -> Line:
    text = f"The sighting distance is {spoken(fact.feet, before.rules)}."
    text += "" if fact.fits else " The map has no room for that, so the parties stay as they are."
    each = spoken(sighting_dice(before).feet, before.rules)
    return Line(text, None, (f"Each pip is {each}.",), "Sighting distance")


def _ranking_rule(position: Encounter) -> str:
    return "Surprise" if position.surprisers and position.phase <= 2 else "Reaction time"


def _why_first(position: Encounter, rolls: Rolls) -> str:
    parts = [f"Reaction time: {_rolled(rolls)}."] if rolls else []
    if position.is_free_round:
        parts.insert(0, "This is the free round.")
    elif position.surprisers and position.phase == 2:
        parts.insert(0, "Surprise carries over into this round.")
    return " ".join(parts) or "There is no other party to roll against."


def _heading(fact: StageBegan, before: Encounter) -> Line | None:
    why = _why_first(before, before.reaction)
    if before.alternates:
        if before.now and before.now[1] == fact.stage:
            return None
        text = f"{HEADINGS[fact.stage]}: {', then '.join(before.parties)}."
        details = why, "The parties alternate within each stage."
    elif before.now and before.now[0] == fact.side:
        return None
    else:
        text = f"{'Next' if before.now else 'First'} to act: {fact.side}."
        details = why, "The party moves, casts, shoots and strikes, in that order."
    return Line(text, None, details, "The round", is_heading=True)


def _attack(fact: Attacked, before: Encounter) -> Line:
    fighter, target = before[fact.who], before[fact.target]
    mark: Mark = Arrow(fighter.at, target.at, fighter.side, "blow")
    deed = f"strikes at {target.name} with the {fact.weapon}"
    if fact.range:
        mark = Ray(fighter.at, target.at, fighter.side, "fired")
        deed = f"shoots at {target.name} with the {fact.weapon}, at {fact.range} range"
    text = f"{fighter.name} {deed}, and {RESULTS[fact.result]}."
    details = (f"Needs {total(fact.needs)}: {working(fact.needs)}.",)
    return Line(text, fighter.name, details, "Missiles" if fact.range else "Hitting", (mark,))


def _wound(fact: Wounded, before: Encounter) -> Line:
    at, fate = before[fact.who].at, f"and has {fact.hp} HP left"
    if not fact.hp:
        fate = "and is killed outright" if fact.outright else "and dies"
    marks = Ring(at, "bad"), Tag(at, f"−{fact.damage} HP", "bad")
    text = f"{fact.who} takes {fact.damage} damage, {fate}."
    details = (f"The damage is {fact.sum}.",)
    return Line(text, fact.who, details, "Damage", marks, tone="plain" if fact.hp else "bad")


def _lost_action(before: Encounter, name: str) -> str:
    figure = before[name]
    is_to_come = figure.plan is None or before.alternates
    loses = name in before.turn_order and figure.is_fighting and not figure.has_acted and is_to_come
    return ", and loses this round’s action" if loses else ""


def rumours(fact: Fact[Any]) -> Iterator[Line]:
    if isinstance(fact, Cast):
        deed, rule = "casts a spell", "Magic"
    elif isinstance(fact, Attacked):
        deed, rule = ("shoots", "Missiles") if fact.range else ("strikes", "Hitting")
    else:
        return
    yield Line(f"{fact.who} {deed} at someone unseen.", fact.who, rule=rule)
    yield Line(f"Someone unseen {deed} at {fact.target}.", fact.target, rule=rule)
