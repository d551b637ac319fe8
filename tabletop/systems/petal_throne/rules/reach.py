"""Whom a figure can see, strike, shoot at or cast at from where it stands."""

from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.plane import Point, exceeds, reaches
from tabletop.systems.petal_throne.rules.state import Encounter, Fighter
from tabletop.systems.petal_throne.rules.tables import FEET
from tabletop.text import yards

RANGES = "close", "medium", "long"


def in_reach(position: Encounter, fighter: Fighter, target: Fighter) -> bool:
    is_near = reaches(position.rules.hitting.reach, position.distance(fighter, target))
    is_level = is_near and are_level(position.terrain, fighter.at, target.at)
    return is_level and position.sight(fighter, target).is_detected


def is_engaged(position: Encounter, fighter: Fighter) -> bool:
    return any(in_reach(position, fighter, enemy) for enemy in position.enemies(fighter))


def range_of(position: Encounter, shooter: Fighter, target: Fighter) -> int:
    """A shot's band as an index of RANGES, or one more if out of range.

    It is 0 with no missile weapon.
    """
    if (name := position.kit(shooter).missile) is None:
        return 0
    missile, distance = position.rules.missiles[name], position.distance(shooter, target)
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
    """The reason why a figure that began the round at `start` is too far to strike, or ""."""
    near, distance = position.rules.encounter.near, position.distance(start, target)
    is_limited = position.is_free_round or position.rules.options.near_every_round
    if not is_limited or reaches(near, distance):
        return ""
    return (
        f"To strike in {'the free' if position.is_free_round else 'a'} round, a figure must start "
        f"it within {near:g} yards, and {target.name} is {yards(distance)} from there."
    )
