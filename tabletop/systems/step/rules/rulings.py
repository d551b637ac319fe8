"""What the judge may do to a figure outside the orders."""

from collections.abc import Sequence
from functools import partial
from typing import Any, get_args

from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.systems.common.rulings import SheetRulings
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.rulings import Command, FormCommand
from tabletop.systems.step.rules.facts import Affected, Died, Faded, Joined, Repaired, RulesChanged
from tabletop.systems.step.rules.kit import weapon_names
from tabletop.systems.step.rules.state import Effect, Encounter, Referee
from tabletop.systems.step.rules.tables import Altered, Lasting
from tabletop.systems.step.rules.wounds import revive, why_not_revive

NUMBERS = "attack", "accuracy", "defense", "resistance", "tough", "quick", "mind"


def adjustable(position: Encounter, name: str) -> list[Field]:
    hero = position[name]
    fields = [
        Field("hp", "HP", hero.hp, limits=(0, position.number(hero, "hp"))),
        Field("ep", "EP", hero.ep, limits=(0, 100_000)),
        Field("readied", "Weapon readied", hero.readied),
        Field("armour_broken", "Armour broken", hero.armour_broken),
    ]
    dead_for = Field("hours_dead", "Hours dead", hero.hours_dead, limits=(0, 100_000))
    return fields + [dead_for] * (hero.status == "dead")


def consistent(position: Encounter, name: str, values: dict[str, Any]) -> dict[str, Any]:
    """An edit's values, with HP and condition made to agree. Raises Refused if they cannot."""
    was_dead = position[name].status == "dead"
    if values["condition"] == "dead":
        if was_dead and values["hp"]:
            raise Refused(f"{name} is dead. Change the condition too, or revive the figure.")
        return values | {"hp": 0}
    if was_dead and not values["hp"]:
        raise Refused(f"Give {name} at least 1 HP.")
    return values if values["hp"] else values | {"condition": "dead"}


def recruiting(position: Encounter, weapons: list[str]) -> list[Field]:
    usual = position.rules.figure
    return [
        *(Field(key, key.title(), getattr(usual, key), limits=(-1000, 1000)) for key in NUMBERS),
        Field("hp", "HP", usual.hp, limits=(1, 100_000)),
        Field("ep", "EP", usual.ep, limits=(0, 100_000)),
        Field("weapon", "Weapon", usual.weapon, (*weapons, "none")),
        Field("armour", "Armour", "none", ("none", *position.rules.armour), is_open=True),
        Field("shield", "Shield", False),
    ]


def rulings(position: Encounter, name: str) -> list[Command]:
    hero = position[name]
    if hero.status == "dead":
        why = why_not_revive(position, hero)
        return [Command("revive", f"Revive {name}", partial(_revive, name=name), objection=why)]
    commands = [Command("effect", f"Put an effect on {name}…", form=partial(_effect_form, name))]
    commands += [
        Command(
            f"lift:{number}",
            f"Lift {effect.name}",
            partial(_record, fact=Faded(name, effect, "judge")),
        )
        for number, effect in enumerate(hero.effects)
    ]
    if hero.armour_broken:
        commands.append(
            Command("repair", f"Repair {name}’s armour", partial(_record, fact=Repaired(name)))
        )
    return commands


def _record(referee: Referee, fact: Faded | Repaired) -> None:
    referee.record(fact)


def _revive(referee: Referee, name: str) -> None:
    if why := why_not_revive(referee.state, referee.state[name]):
        raise Refused(why)
    revive(referee, name)


def _effect_form(name: str) -> FormCommand:
    fields = (
        Field("name", "Called", ""),
        Field("kind", "Effect", "weaken", get_args(Lasting)),
        Field("score", "Score", "offence", get_args(Altered)),
        Field("amount", "By", 10, limits=(0, 1000)),
        Field("lasts", "Counts", 3, limits=(1, 10_000)),
    )
    return FormCommand(f"An effect on {name}", fields, partial(_affect, name=name))


def _affect(referee: Referee, values: dict[str, Any], name: str) -> None:
    position, called = referee.state, values["name"].strip()
    if not 0 < len(called) <= 200:
        raise Refused("An effect needs a name, of at most 200 letters.")
    # Until the moves are made, this count is the first in which it is felt.
    since = position.phase - (position.stage == "declare")
    what = called, values["kind"], values["score"], values["amount"]
    referee.record(Affected(name, Effect(*what, since, since + values["lasts"])))


class StepRulings(SheetRulings[Encounter]):
    modifier_label = "Added to its chance, in %"
    usual_roll = 1, 100, 0

    enlisted = Joined
    rules_set = RulesChanged

    def commands(self, position: Encounter, name: str | None, at: Point) -> Sequence[Command]:
        own = rulings(position, name) if name else []
        return [*super().commands(position, name, at), *own]

    def adjustable(self, position: Encounter, name: str) -> Sequence[Field]:
        return adjustable(position, name)

    def recruiting(self, position: Encounter) -> Sequence[Field]:
        return recruiting(position, weapon_names(position.rules))

    def adjust(self, referee: Referee, values: dict[str, Any], name: str) -> None:
        was_dead = referee.state[name].status == "dead"
        super().adjust(referee, consistent(referee.state, name, values), name)
        if referee.state[name].status == "dead" and not was_dead:
            referee.record(Died(name))
