"""Whom a figure can see, strike, shoot at or cast at from where it stands."""

import math

from tabletop.geometry.plane import Point, exceeds, reaches
from tabletop.systems.petal_throne.state import Encounter, Fighter, PetalOrder
from tabletop.systems.petal_throne.tables import FEET
from tabletop.text import yards

RANGES = "close", "medium", "long"


def in_reach(position: Encounter, fighter: Fighter, target: Fighter) -> bool:
    is_near = reaches(position.rules.hitting.reach, math.dist(fighter.at, target.at))
    return is_near and position.sight(fighter, target).is_detected


def is_engaged(position: Encounter, fighter: Fighter) -> bool:
    return any(in_reach(position, fighter, enemy) for enemy in position.enemies(fighter))


def range_of(position: Encounter, shooter: Fighter, target: Fighter) -> int:
    """An index of RANGES, or one more when out of range. It is 0 with no missile weapon."""
    if (name := position.kit(shooter).missile) is None:
        return 0
    missile, distance = position.rules.missiles[name], math.dist(shooter.at, target.at)
    return sum(exceeds(distance, getattr(missile, each) / FEET) for each in RANGES)


def why_no_missile(position: Encounter, fighter: Fighter) -> str:
    if (missile := position.kit(fighter).missile) is None:
        return f"{fighter.name} has no missile weapon."
    if not position.shots_left(fighter):
        return f"{fighter.name} has no {missile} shots left."
    if not position.rules.options.shoot_in_melee and is_engaged(position, fighter):
        return f"{fighter.name} cannot shoot with an enemy in reach."
    return ""


def why_no_spell(position: Encounter, fighter: Fighter, spell: str | None) -> str:
    if not (known := position.kit(fighter).spells):
        return f"{fighter.name} knows no spells."
    if spell not in known:
        return f"{fighter.name} does not know {spell}."
    return "" if position.uses_left(fighter, spell) else f"{fighter.name} has used up {spell}."


def why_too_far(position: Encounter, start: Point, target: Fighter) -> str:
    """For a blow in the round in which the figure has come from `start`."""
    near, distance = position.rules.encounter.near, math.dist(start, target.at)
    is_limited = position.is_free_round or position.rules.options.near_every_round
    if not is_limited or reaches(near, distance):
        return ""
    return (
        f"To strike in {'the free' if position.is_free_round else 'a'} round, a figure must start "
        f"it within {near:g} yards, and {target.name} is {yards(distance)} from there."
    )


def why_not(position: Encounter, order: PetalOrder, start: Point) -> tuple[str, str] | None:
    """What stops a blow, a shot or a spell by a figure that has moved: in brief, and in full."""
    fighter, rules = position[order.figure], position.rules
    if order.action == "shoot" and (why := why_no_missile(position, fighter)):
        return "Cannot shoot", why
    if order.action == "cast" and (why := why_no_spell(position, fighter, order.spell)):
        return "Cannot cast", why
    if (target := position.figures.get(order.target or "")) is None:
        return "No target", "Click an enemy to make it the target."
    if not target.is_present:
        return "Out of the fight", f"{target.name} is out of the fight."
    if target.side == fighter.side:
        return "Not an enemy", f"{target.name} fights for the same party."
    if not position.sight(fighter, target).is_detected:
        return "Out of sight", f"{fighter.name} cannot see {target.name}."
    if order.action == "strike":
        brief, what, limit = "Out of reach", "a blow", rules.hitting.reach
    elif order.action == "shoot":
        missile = position.kit(fighter).missile or ""
        brief, what, limit = "Out of range", f"the {missile}", rules.missiles[missile].long / FEET
    else:
        spell = order.spell or ""
        brief, what, limit = "Out of range", spell, rules.spells[spell].range / FEET
    if exceeds(distance := math.dist(fighter.at, target.at), limit):
        return brief, f"{target.name} is {yards(distance)} away, and {what} reaches {yards(limit)}."
    if order.action == "strike" and (why := why_too_far(position, start, target)):
        return "Too far to strike at once", why
    return None
