"""What the referee may do to a figure outside the orders."""

from collections.abc import Sequence
from typing import Any

from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.systems.common.rulings import SheetRulings
from tabletop.systems.petal_throne.rules import combat
from tabletop.systems.petal_throne.rules.facts import Joined, Released, RulesChanged
from tabletop.systems.petal_throne.rules.sheet import NONE
from tabletop.systems.petal_throne.rules.state import Encounter, Referee
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.rulings import Command


def _numbers(level: int, ac: int, hp: int, least_hp: int) -> list[Field]:
    return [
        Field("level", "Level", level, limits=(1, 100)),
        Field("ac", "AC", ac, limits=(1, 9)),
        Field("hp", "HP", hp, limits=(least_hp, 10_000)),
    ]


class PetalRulings(SheetRulings[Encounter]):
    modifier_label = "Added to its d20 to hit"
    usual_roll = 1, 20, 0

    enlisted = Joined
    rules_set = RulesChanged

    def commands(self, position: Encounter, name: str | None, at: Point) -> Sequence[Command]:
        commands = list(super().commands(position, name, at))
        if name is not None and position[name].enchantment:

            def release(referee: Referee) -> None:
                referee.record(Released(name, "referee"))
                combat.lift_spells(referee)

            commands.append(Command("release", f"End the spell on {name}", release))
        return commands

    def adjustable(self, position: Encounter, name: str) -> list[Field]:
        fighter = position[name]
        shots = Field("shots_fired", "Shots fired", fighter.shots_fired, limits=(0, 1000))
        numbers = _numbers(fighter.level, fighter.ac, fighter.hp, least_hp=0)
        return [*numbers, shots] if position.kit(fighter).missile else numbers

    def recruiting(self, position: Encounter) -> list[Field]:
        rules, usual = position.rules, position.rules.figure
        return [
            *_numbers(usual.level, usual.ac, usual.level * usual.hp_per_level, least_hp=1),
            Field("load", "Load", usual.load, tuple(rules.loads)),
            Field("weapon", "Weapon", usual.weapon, tuple(rules.weapons)),
            Field("missile", "Missile", NONE, (NONE, *rules.missiles)),
            Field("spells", "Spells", "", ("", *rules.spells), is_open=True),
        ]

    def join(self, referee: Referee, values: dict[str, Any], at: Point) -> None:
        typed = values["spells"]
        spells = tuple(
            filter(None, map(str.strip, (typed.split(",") if isinstance(typed, str) else typed)))
        )
        super().join(referee, values | {"spells": spells}, at)

    def adjust(self, referee: Referee, values: dict[str, Any], name: str) -> None:
        condition = values["condition"].replace("asleep", "up")
        if condition == "up" and not values["hp"]:
            raise Refused(f"Nobody stands with 0 HP. Give {name} some, or make it dead.")
        super().adjust(referee, values | {"condition": condition}, name)
        combat.lift_spells(referee)
