"""What the referee may do to a figure outside the orders."""

from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.errors import Refused
from tabletop.geometry.hexes import SIXTH
from tabletop.systems.fantasy_trip import facts, footing
from tabletop.systems.fantasy_trip.sheet import row
from tabletop.systems.fantasy_trip.state import Arena, Referee, check_kit
from tabletop.systems.fantasy_trip.tables import NONE, Tables
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.rulings import Command
from tabletop.text import capital


def turn(referee: Referee, name: str, facing: int) -> None:
    referee.record(facts.Turned(name, facing, by_referee=True))


def turning(position: Arena, name: str) -> Command:
    ways = tuple(
        Command(
            way,
            capital(way),
            partial(turn, name=name, facing=side * SIXTH),
            chosen=side * SIXTH == footing.facing(position[name]),
        )
        for side, way in enumerate(footing.COMPASS)
    )
    return Command("face", f"Turn {name} to face", commands=ways)


def adjustable(position: Arena, name: str) -> tuple[Field, ...]:
    fighter, rules = position[name], position.rules
    return (
        Field("st", "ST left", fighter.st, limits=(min(-100, fighter.st), 100)),
        Field("dx", "DX", fighter.dx, limits=(1, 100)),
        Field("ma", "MA", fighter.ma),
        Field("stance", "Stance", fighter.stance, ("standing", "crouched", "prone")),
        *(replace(field, value=getattr(fighter, field.key)) for field in _kit_fields(rules)),
    )


def check_edit(position: Arena, name: str, values: dict[str, Any]) -> None:
    """Raises BadInput or Refused if the referee's edit would leave an impossible figure."""
    kit = {field.key: values[field.key] for field in _kit_fields(position.rules)}
    check_kit(replace(position[name], **kit), position.rules)
    if values["condition"] == "up" and values["st"] <= 0:
        raise Refused("A figure that is up needs ST of 1 or more.")


def recruiting(position: Arena) -> tuple[Field, ...]:
    usual = position.rules.figure
    return (
        Field("st", "ST", usual.st, limits=(1, 100)),
        Field("dx", "DX", usual.dx, limits=(1, 100)),
        Field("ma", "MA", usual.ma),
        *_kit_fields(position.rules),
        Field("two_weapons", "Two Weapons talent", False),
    )


def _kit_fields(rules: Tables) -> tuple[Field, ...]:
    weapons, usual = (*rules.weapons, NONE), rules.figure
    return (
        Field("weapon", "Weapon", row(usual.weapon, rules.weapons, "weapon"), weapons),
        Field("armour", "Armour", NONE, (*rules.armour, NONE)),
        Field("shield", "Shield", NONE, (*rules.shields, NONE)),
        Field("second_weapon", "Off hand", NONE, weapons),
        Field("spare", "Spare", row(usual.spare, rules.weapons, "weapon"), weapons),
    )
