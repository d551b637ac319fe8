"""What a figure has in its hands, its adjusted DX, and how its weapons come and go."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from tabletop.engine.dice import Modifier, stack
from tabletop.geometry.hexes import apart
from tabletop.geometry.plane import TOLERANCE, Point
from tabletop.systems.fantasy_trip.rules.facts import Rearmed
from tabletop.systems.fantasy_trip.rules.footing import engagers
from tabletop.systems.fantasy_trip.rules.orders import Effort, Hand
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter, Lying
from tabletop.systems.fantasy_trip.rules.tables import (
    NONE,
    Damage,
    Shield,
    Tables,
    Weapon,
    parse_damage,
)

Objection = tuple[str, str]
"""A headline, and the reason in full."""


@dataclass(frozen=True)
class Item:
    """Something to attack or counter with."""

    name: str
    kind: Literal["weapon", "shield", "body"]
    damage: Damage
    cut: int
    """What a Counter with it takes off the damage."""


def weapon_item(tables: Tables, name: str) -> Item:
    damage = parse_damage(tables.weapons[name].damage)
    return Item(name, "weapon", damage, tables.counter.per_die * damage.dice)


def _bare(tables: Tables, fighter: Fighter, name: str) -> Item:
    rows = sorted(tables.unarmed.values(), key=lambda fist: fist.st)
    damage = parse_damage([rows[0], *(r for r in rows if r.st <= fighter.full_st)][-1].damage)
    feeble = {parse_damage(text): cut for text, cut in tables.counter.feeble.items()}
    return Item(name, "body", damage, feeble.get(damage, tables.counter.per_die * damage.dice))


def in_hand(position: Arena, fighter: Fighter) -> Weapon | None:
    return position.rules.weapons.get(fighter.weapon)


def shoots(position: Arena, fighter: Fighter) -> bool:
    weapon = in_hand(position, fighter)
    return weapon is not None and weapon.kind != "melee" and not position.opponents(fighter)


def has_off_hand(position: Arena, fighter: Fighter) -> bool:
    weapon = in_hand(position, fighter)
    return weapon is None or weapon.hands == 1


def ready_shield(position: Arena, fighter: Fighter) -> Shield | None:
    """The shield that a figure can use now.

    It has none with both hands on a weapon, or in hand-to-hand.
    """
    is_ready = has_off_hand(position, fighter) and not position.opponents(fighter)
    return position.rules.shields.get(fighter.shield) if is_ready else None


def items(position: Arena, fighter: Fighter) -> dict[Hand, Item]:
    """What each hand would strike with at close quarters. An archer has only a fist."""
    tables, is_wrestling = position.rules, bool(position.opponents(fighter))

    def wielded(name: str, bare: str) -> Item:
        weapon = tables.weapons.get(name)
        is_usable = weapon and weapon.kind == "melee" and (weapon.close or not is_wrestling)
        return weapon_item(tables, name) if is_usable else _bare(tables, fighter, bare)

    held: dict[Hand, Item] = {"main": wielded(fighter.weapon, "bare hand")}
    if shield := ready_shield(position, fighter):
        cut = tables.counter.shield * shield.stops
        held["off"] = Item(shield_name(fighter), "shield", parse_damage(shield.damage), cut)
    elif is_wrestling or has_off_hand(position, fighter):
        held["off"] = wielded(fighter.second_weapon, "off hand")
    return held


def shield_name(fighter: Fighter) -> str:
    return fighter.shield if "shield" in fighter.shield else f"{fighter.shield} shield"


def adjusted_dx(position: Arena, fighter: Fighter) -> tuple[Modifier, ...]:
    """The modifiers that add up to a figure's DX, before its target and its action are counted."""
    injury, armour = position.rules.injury, position.rules.armour.get(fighter.armour)
    shield = ready_shield(position, fighter)
    return stack(
        Modifier(fighter.dx, "DX"),
        Modifier(-armour.dx if armour else 0, fighter.armour),
        Modifier(-shield.dx if shield else 0, shield_name(fighter)),
        Modifier(-injury.stung * (position.phase <= fighter.stung_until), "heavy hits"),
        Modifier(-injury.weak * (fighter.st <= injury.weak_at), f"ST {injury.weak_at} or less"),
        *position.modifiers_on(fighter.name),
    )


def strain(tables: Tables, fighter: Fighter, effort: Effort, hand: Hand) -> tuple[Modifier, ...]:
    """The DX penalties on one hand's rolls for doing more than one thing in a turn."""
    two = tables.two_weapons
    trained = two.first if hand == "main" else two.second
    both = (trained if fighter.sheet.two_weapons else two.untrained) * bool(
        effort.main * effort.off
    )
    return (
        Modifier(-tables.counter.with_attack * (effort[hand] == 2), "Attack and Counter"),
        Modifier(-both, "both hands"),
    )


def allowance(position: Arena, fighter: Fighter) -> int:
    armour = position.rules.armour.get(fighter.armour)
    return max(0, fighter.ma - (armour.ma if armour else 0))


def fighting_pace(position: Arena, fighter: Fighter) -> int:
    return math.floor(allowance(position, fighter) * position.rules.movement.fighting + TOLERANCE)


def why_not_shoot(position: Arena, fighter: Fighter) -> Objection | None:
    """What stops a figure from shooting. It has one last shot at an enemy who has just come up."""
    hexes, here = position.rules.hexes, position.hex_of(fighter)
    if position.phase <= fighter.loading_until:
        return "Reloading", f"{fighter.name} can shoot again in turn {fighter.loading_until + 1}."
    for enemy in engagers(position, fighter):
        if apart(hexes.at((*enemy.doing.trail, enemy.at)[0]), here) <= 1:
            return "Engaged", f"{fighter.name} is engaged, and cannot shoot."
    return None


# Weapons changing hands


def _kit(fighter: Fighter) -> Rearmed:
    held = fighter.weapon, fighter.second_weapon, fighter.spare
    return Rearmed(fighter.name, "draw", fighter.spare, *held, fighter.lying)


def drawn(fighter: Fighter) -> Rearmed:
    return replace(_kit(fighter), weapon=fighter.spare, spare=fighter.weapon)


def lost(
    fighter: Fighter, hand: Hand, how: Literal["throw", "drop", "shatter"], at: Point
) -> Rearmed:
    name = fighter.weapon if hand == "main" else fighter.second_weapon
    lying = fighter.lying + (() if how == "shatter" else (Lying(name, hand, at),))
    kit = replace(_kit(fighter), how=how, item=name, lying=lying)
    return replace(kit, weapon=NONE) if hand == "main" else replace(kit, second_weapon=NONE)


def within_reach(position: Arena, fighter: Fighter) -> Lying | None:
    """A weapon of the figure's own that lies in its hex or the next, if there is one."""
    here, hexes = position.hex_of(fighter), position.rules.hexes
    return next((each for each in fighter.lying if apart(here, hexes.at(each.at)) <= 1), None)


def picked_up(fighter: Fighter, found: Lying) -> Rearmed:
    lying = list(fighter.lying)
    lying.remove(found)
    kit = replace(_kit(fighter), how="pick up", item=found.weapon, lying=tuple(lying))
    if found.hand == "off" and fighter.shield == NONE:
        return replace(kit, second_weapon=found.weapon)
    spare = fighter.spare if fighter.weapon == NONE else fighter.weapon
    return replace(kit, weapon=found.weapon, spare=spare)
