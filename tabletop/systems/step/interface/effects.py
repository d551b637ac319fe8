"""Blows, shots and spells as they are acted out on the map."""

from collections.abc import Sequence

from tabletop.engine.dice import total
from tabletop.systems.common.effects import missile_of, tracer
from tabletop.systems.protocol.effects import (
    Animation,
    Burst,
    KnownFact,
    Missile,
    ResultCard,
    Swing,
)
from tabletop.systems.step.rules import facts
from tabletop.systems.step.rules.state import Encounter

ARMS_LENGTH = 2
"""Steps within which an ability is shown as a blow, and not as a spell."""


def animation(position: Encounter, told: Sequence[KnownFact]) -> Animation:
    match fact := told[0].fact:
        case facts.Checked():
            return _check(position, fact, told[0])
        case facts.Fired(who, _, risk, True, damage):
            at, rolls = position[who].at, told[0].roll(who, f"explodes on {risk} or less")
            card = ResultCard(at, "EXPLODES", f"{who} · {damage} damage", rolls, True)
            return Animation((Burst(at, position.yards(1)), card))
        case facts.Healed(who, points):
            return Animation(
                (ResultCard(position[who].at, "HEALED", f"{who} · up to {points} HP"),)
            )
    return Animation()


def _check(position: Encounter, fact: facts.Checked, told: KnownFact) -> Animation:
    start, at, hits = position[fact.who].at, position[fact.target].at, fact.result != "miss"
    needs = f"{total(fact.modifiers)} or less needed"
    rolls = () if fact.is_ruled else told.roll(fact.who, needs)
    if fact.manner == "lasting":
        about = f"{fact.means} on {fact.target}"
        return Animation((ResultCard(at, "HOLDS" if hits else "RESISTED", about, rolls, hits),))
    parts = (
        fact.target,
        fact.means * (fact.manner == "power"),
        f"{fact.damage} damage" * bool(fact.damage),
    )
    card = ResultCard(at, fact.result.upper(), " · ".join(filter(None, parts)), rolls, hits)
    hero = position[fact.who]
    is_knack = hero.action == "ability" and position.steps(hero, at) <= ARMS_LENGTH
    if fact.manner == "melee" or is_knack:
        return Animation((Swing(start, at, hits), card))
    weapon = position.weapon(hero)
    missile: Missile = "bullet" if weapon and weapon.kind == "firearm" else missile_of(fact.means)
    missile = "spell" if fact.manner == "power" else missile
    return Animation((tracer(position, start, at, missile, hits), card))
