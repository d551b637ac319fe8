"""Spells, abilities and items, and the effects that they leave."""

from typing import cast

from tabletop.board.climbing import why_not_level
from tabletop.board.lighting import why_unseen
from tabletop.engine.dice import Modifier, total
from tabletop.geometry.plane import exceeds
from tabletop.systems.common.attacks import Outcome
from tabletop.systems.step.rules.checks import Attempt, check, offence
from tabletop.systems.step.rules.facts import Affected, Faded, Healed, Repaired, Used
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.sheet import Power
from tabletop.systems.step.rules.state import Effect, Encounter, Hero, Referee
from tabletop.systems.step.rules.tables import Lasting
from tabletop.systems.step.rules.weapons import steps_said
from tabletop.systems.step.rules.wounds import revive, why_not_revive


def is_opposed(position: Encounter, hero: Hero, power: Power, target: Hero) -> bool:
    return power.is_hostile or (power.effect == "other" and not position.are_allies(target, hero))


def why_not_afford(hero: Hero, action: str, power: Power) -> str:
    if action == "item" and hero.charges(power.name) <= 0:
        return f"{power.name} has no charges left."
    return f"{power.name} costs {power.ep} EP, and {hero.name} has {hero.ep}." * (
        hero.ep < power.ep
    )


def why_not_on(position: Encounter, hero: Hero, power: Power, target: Hero) -> str:
    """The reason why a power cannot be used on a target, wherever the two stand, or ""."""
    if power.is_hostile and position.are_allies(target, hero):
        return f"{power.name} needs an enemy as its target."
    if not power.range and target.name != hero.name:
        return f"{power.name} works on {hero.name} alone."
    if power.effect == "revive":
        return why_not_revive(position, target)
    if not target.is_fighting:
        return f"{target.name} is out of the fight."
    if power.effect == "repair" and not (target.armour_broken or target.armour_cracked):
        return f"{target.name} has no broken armour."
    return ""


def hindrance(position: Encounter, order: StepOrder, power: Power) -> tuple[str, str] | None:
    """What stops a power taking effect as the figures stand, in brief and in full."""
    hero, target = position[order.figure], position[order.target or order.figure]
    if why := why_not_afford(hero, order.action, power):
        return "Cannot be used", why
    if why := why_not_on(position, hero, power, target):
        return "Not a target", why
    if exceeds(steps := position.steps(hero, target), power.range):
        return "Out of range", (
            f"{target.name} is {steps_said(steps)} away, "
            f"and {power.name} has a range of {power.range:g}."
        )
    is_touch = not exceeds(power.range, position.rules.reach.touch)
    if is_touch and (why := why_not_level(position, hero, target)):
        return "Out of reach", why
    if not position.sight(hero, target).is_detected:
        return "Out of sight", why_unseen(position, hero, target)
    return None


def attempt_of(position: Encounter, order: StepOrder, power: Power) -> Attempt:
    is_ranged = exceeds(power.range, position.rules.reach.touch)
    return Attempt(
        order.figure,
        order.target or order.figure,
        power.name,
        "power",
        offence(position, position[order.figure], is_ranged),
        is_ranged,
        power.amount * (power.effect == "damage"),
        power.against,
        power.save,
    )


def take_effect(referee: Referee, order: StepOrder, power: Power) -> Outcome:
    """Uses a spell, an ability or an item. `hindrance` must have found nothing."""
    position = referee.state
    hero, target = position[order.figure], position[order.target or order.figure]
    spent = hero.spent.get(power.name, 0) + 1 if order.action == "item" else None
    left = hero.ep - power.ep
    referee.record(Used(hero.name, order.action, power.name, target.name, left, spent))
    outcome, strength = Outcome(True), None
    if is_opposed(position, hero, power, target):
        attempt = attempt_of(position, order, power)
        outcome = check(referee, attempt)
        strength = total(attempt.offence) if power.against == "resistance" else None
    if power.effect == "heal":
        referee.record(Healed(target.name, power.amount))
    elif power.effect == "revive":
        revive(referee, target.name)
    elif power.effect == "repair":
        referee.record(Repaired(target.name))
    elif outcome.hit and power.duration:
        what = power.name, cast(Lasting, power.effect), power.score, power.amount
        counts = position.phase, position.phase + power.duration
        effect = Effect(*what, *counts, hero.name, order.action == "cast", strength, power.save)
        referee.record(Affected(target.name, effect))
    return outcome


def resisting(hero: Hero, effect: Effect) -> Attempt | None:
    """The check that an effect must pass again when its victim resists it."""
    if effect.by is None or effect.offence is None:
        return None
    strength = (Modifier(effect.offence, effect.name),)
    who = effect.by, hero.name, effect.name
    return Attempt(*who, "lasting", strength, against="resistance", save=effect.save)


def resist(referee: Referee, order: StepOrder) -> None:
    hero = referee.state[order.figure]
    for effect in hero.effects:
        attempt = resisting(hero, effect) if effect.since < referee.state.phase else None
        if attempt and not check(referee, attempt).hit:
            referee.record(Faded(hero.name, effect, "resisted"))


def drop_unsustained(referee: Referee) -> None:
    """Ends the spells whose casters are not concentrating. It comes first in a count."""
    position = referee.state
    for hero in position.figures.values():
        for effect in hero.effects:
            caster = position[effect.by] if effect.by and effect.needs_concentration else None
            if caster and not (caster.is_fighting and caster.action == "concentrate"):
                referee.record(Faded(hero.name, effect, "concentration"))


def expire(referee: Referee) -> None:
    """Ends the effects that lapse at the end of the count."""
    position = referee.state
    for hero in position.figures.values():
        for effect in hero.effects:
            if hero.status == "dead":
                referee.record(Faded(hero.name, effect, "death"))
            elif effect.until <= position.phase:
                referee.record(Faded(hero.name, effect, "time"))
            elif effect.by and effect.needs_concentration and not position[effect.by].is_fighting:
                referee.record(Faded(hero.name, effect, "concentration"))
