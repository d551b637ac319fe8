"""What the referee may do to a figure outside the orders."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.board.placing import fits, snapped
from tabletop.errors import Refused
from tabletop.geometry.hexes import SIXTH
from tabletop.geometry.plane import Point
from tabletop.systems.common.rulings import SheetRulings
from tabletop.systems.fantasy_trip.rules import facts, footing
from tabletop.systems.fantasy_trip.rules.sheet import row
from tabletop.systems.fantasy_trip.rules.state import Arena, Referee, check_kit
from tabletop.systems.fantasy_trip.rules.tables import NONE, Tables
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


class TripRulings(SheetRulings[Arena]):
    modifier_label = "Added to its DX"
    usual_roll = 3, 6, 0

    enlisted = facts.Joined
    rules_set = facts.TablesSet

    def commands(self, position: Arena, name: str | None, at: Point) -> Sequence[Command]:
        own = [turning(position, name)] if name else []
        return [*super().commands(position, name, at), *own]

    def adjustable(self, position: Arena, name: str) -> Sequence[Field]:
        return adjustable(position, name)

    def recruiting(self, position: Arena) -> Sequence[Field]:
        return recruiting(position)

    def join(self, referee: Referee, values: dict[str, Any], at: Point) -> None:
        super().join(referee, values, at)
        newcomer = list(referee.state.figures.values())[-1]
        turn(referee, newcomer.name, footing.first_facing(referee.state, newcomer))

    def adjust(self, referee: Referee, values: dict[str, Any], name: str) -> None:
        check_edit(referee.state, name, values)
        super().adjust(referee, values, name)
        fighter = referee.state[name]
        if fighter.wrestling and not (fighter.is_prone and fighter.is_fighting):
            referee.record(facts.Released(name))

    def relocate(self, referee: Referee, name: str, at: Point) -> None:
        super().relocate(referee, name, at)
        if referee.state[name].wrestling:
            referee.record(facts.Released(name))

    def change_rules(self, referee: Referee, rules: Tables, changes: tuple[str, ...]) -> None:
        """Plays on by other tables.

        With a new size of hex, everyone steps to the nearest centre.
        """
        for fighter in referee.state.figures.values():
            check_kit(fighter, rules)
        super().change_rules(referee, rules, changes)
        for name, fighter in referee.state.figures.items():
            terrain, at = referee.state.terrain, fighter.at
            if snapped(terrain, at) != at or (fighter.takes_room and not fits(terrain, at)):
                self.relocate(referee, name, at)
