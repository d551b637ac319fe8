"""The referee's last word: overruling a shot, editing or moving a figure, and adding one."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from tabletop.errors import Refused
from tabletop.geometry.measures import Grade
from tabletop.geometry.movement.landing import nearest_free
from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, distance_to
from tabletop.systems.ballad.rules.awareness import make_aware, make_unaware
from tabletop.systems.ballad.rules.blocking import taken_spots
from tabletop.systems.ballad.rules.declarations import Ruling, Shot
from tabletop.systems.ballad.rules.facts import Displaced, Edited, Joined, Overruled, RulesChanged
from tabletop.systems.ballad.rules.hostages import drag_along
from tabletop.systems.ballad.rules.melee.bout import link, with_duel
from tabletop.systems.ballad.rules.melee.facts import PoolSet
from tabletop.systems.ballad.rules.sequence import BalladRules, is_opening, rank, reopen
from tabletop.systems.ballad.rules.sheet import BalladSheet, stats
from tabletop.systems.ballad.rules.sighting import overruled, terms
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee, Wound
from tabletop.systems.ballad.rules.tables import Tables
from tabletop.systems.ballad.rules.wounds import LEVELS, harm, is_felling
from tabletop.systems.common.joining import naming_fields, newcomer
from tabletop.systems.common.rulings import CONDITIONS
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.rulings import Command, FormCommand, Rulings
from tabletop.text import capital, match

GRADES: tuple[str, ...] = get_args(Grade)
NEAR_THE_LINE = 2.0
"""Yards from the line of fire within which a figure can be ruled a bystander."""


def rulings(position: Firefight, name: str | None, at: Point) -> list[Command]:
    if name is None:
        return [Command("join", "Add a figure here…", form=partial(_join_form, position, at))]
    fighter = position[name]
    commands = [
        Command(
            "edit",
            f"Edit {name}’s wounds and ammunition…",
            form=partial(_edit_form, position, fighter),
        )
    ]
    if position.melee and name in position.melee.fighters and fighter.is_fighting:
        commands.append(
            Command("pool", f"Set {name}’s combat pool…", form=partial(_pool_form, fighter))
        )
    if fighter.is_fighting and not position.foes(fighter):
        change = partial(make_aware if fighter.unaware else make_unaware, name=name)
        label = f"Make {name} {'aware' if fighter.unaware else 'unaware'}"
        commands.append(Command("awareness", label, change))
    shots = tuple(
        Command(enemy.name, f"{enemy.name}…", form=partial(_shot_form, position, fighter, enemy))
        for enemy in position.enemies(fighter)
    )
    if shots and fighter.is_fighting and fighter.stats.gun:
        commands.append(Command("shot", f"Overrule {name}’s shot at", commands=shots))
    return commands


def _pool_form(fighter: Fighter) -> FormCommand:
    def submit(referee: Referee, values: dict[str, Any]) -> None:
        duels = with_duel(referee.state[fighter.name], pool=values["pool"])
        referee.record(PoolSet(fighter.name, duels=duels))

    fields = (Field("pool", "CP left this round", fighter.duel.pool),)
    return FormCommand(f"{fighter.name}’s combat pool", fields, submit)


def _declared_shot(shooter: Fighter, target: str) -> Shot | None:
    shot = shooter.plan.shot
    return shot if shot and shot.target == target and shooter.plan.progress == "waiting" else None


def _shot_form(position: Firefight, shooter: Fighter, target: Fighter) -> FormCommand:
    shot = _declared_shot(shooter, target.name) or terms(position, shooter, shooter.stance, target)
    old = shot.ruling or Ruling()
    grades: dict[str, Grade] = {
        other.name: "none"
        for other in position.figures.values()
        if other.takes_room and other.name not in (shooter.name, target.name)
        if distance_to(other.at, shot.origin, shot.body.at) <= NEAR_THE_LINE
    }
    grades |= {bystander.name: bystander.cover.grade for bystander in shot.bystanders}

    def submit(referee: Referee, values: dict[str, Any]) -> None:
        changed = {
            n: values[f"by {n}"] for n, grade in grades.items() if values[f"by {n}"] != grade
        }
        cover = old.cover if values["cover"] == shot.cover.grade else values["cover"]
        ruling = Ruling(
            cover, old.bystanders | changed, values["pool"], values["rs"], values["reason"].strip()
        )
        declared = _declared_shot(referee.state[shooter.name], target.name)
        ruled = declared and overruled(referee.state.terrain.measures, declared, ruling)
        referee.record(Overruled(shooter.name, target.name, ruling, ruled))

    fields = (
        Field("cover", "Cover", shot.cover.grade, GRADES),
        *(Field(f"by {name}", f"{name} hides", grade, GRADES) for name, grade in grades.items()),
        Field("pool", "Add to the pool", old.pool, limits=(-20, 20)),
        Field("rs", "Add to the RS", old.rs, limits=(-20, 20)),
        Field("reason", "Reason", old.reason),
    )
    return FormCommand(f"{shooter.name}’s shot at {target.name}, this phase", fields, submit)


def _edit_form(position: Firefight, fighter: Fighter) -> FormCommand:
    rounds = fighter.stats.gun.rounds if fighter.stats.gun else 0
    is_held = fighter.withdrawn == "held"
    fields = (
        Field(
            "condition",
            "Condition",
            fighter.status if is_held else fighter.condition,
            CONDITIONS[: 3 if is_held else None],
        ),
        Field("stance", "Stance", fighter.stance, ("standing", "crouched", "prone")),
        Field("ammo", "Rounds in the gun", fighter.ammo, limits=(0, rounds)),
        Field("health", "Health", fighter.health),
        Field("stun", "Stun", fighter.stun),
        *(
            Field(
                f"wound {n}",
                f"{capital(wound.location)}, level (0 heals)",
                wound.level,
                limits=(0, len(LEVELS)),
            )
            for n, wound in enumerate(fighter.wounds)
        ),
        Field("location", "A new wound: where", "nowhere", ("nowhere", *position.rules.body)),
        Field("level", "Its level", 1, limits=(1, len(LEVELS))),
    )
    return FormCommand(f"Edit {fighter.name}", fields, partial(_edit, fighter.name))


def _edit(name: str, referee: Referee, values: dict[str, Any]) -> None:
    position, fighter = referee.state, referee.state[name]
    condition, stance, wounds = values["condition"], values["stance"], []
    entries: list[tuple[str, int, Wound | None]] = [
        (wound.location, values[f"wound {n}"], wound) for n, wound in enumerate(fighter.wounds)
    ]
    if values["location"] != "nowhere":
        entries.append((values["location"], values["level"], None))
    for location, level, old in entries:
        if old and old.level == level:
            wounds.append(old)
        elif level:
            row = harm(position.rules, location, level)
            wounds.append(Wound(location, level, row.pain, row.bleed, row.effect))
            stance = "prone" if is_felling(position.rules, wounds[-1]) else stance
            condition = row.effect if row.effect in ("down", "dead") else condition
    withdrawn = condition if condition in CONDITIONS[3:] else None
    status: Any = "up" if withdrawn else condition
    numbers = values["ammo"], values["health"], values["stun"]
    edited = Edited(
        name,
        status,
        "held" if fighter.withdrawn == "held" else withdrawn,
        stance if status == "up" else "prone",
        *numbers,
        wounds=tuple(wounds),
    )
    if edited.apply(position)[name] == fighter:
        raise Refused("Nothing has been changed.")
    referee.record(edited)
    if referee.state[name].takes_room and not fighter.takes_room:
        relocate(referee, name, fighter.at)
    _rank_again(referee)


def _rank_again(referee: Referee) -> None:
    """Give a newcomer a place in the turn order, if no turn has yet been taken in this phase."""
    position = referee.state
    is_declaring = all(
        f.plan.progress == "waiting" or f.plan.order.action == "fight" for f in position.in_order()
    )
    is_missing = any(fighter.name not in position.turn_order for fighter in position.fighting())
    if is_missing and is_declaring and not position.between_phases:
        rank(referee)


def relocate(referee: Referee, name: str, at: Point) -> None:
    position, figure = referee.state, referee.state[name]
    others = list(taken_spots(position, replace(figure, hostage=None)).values())
    if (
        not position.terrain.holds(at)
        or (spot := nearest_free(position.terrain, at, others)) is None
    ):
        raise Refused(f"There is no room for {name} there.")
    if spot != figure.at:
        referee.record(Displaced(name, Path.through(figure.at, [spot]), None, "referee"))
        near = position.rules.melee.linked_within
        far = (
            foe
            for foe in figure.engaged
            if position.distance(position[foe], spot) > near
            or not are_level(position.terrain, position[foe].at, spot)
        )
        link(referee, [(name, foe) for foe in far], linked=False)
        drag_along(referee, name)


def join(referee: Referee, values: dict[str, Any], at: Point) -> None:
    position = referee.state
    promised = [fighter.plan.landing or fighter.at for fighter in position.fighting()]
    sheet = BalladSheet(**newcomer(position, values, at, promised))
    referee.record(Joined(Fighter.enlisted(sheet, stats(sheet, position.rules))))
    _rank_again(referee)


def _join_form(position: Firefight, at: Point) -> FormCommand:
    rules, arms = position.rules, tuple(position.rules.melee_weapons)
    numbers = {
        "adr": "ADR",
        "mob": "MOB",
        "proficiency": "Proficiency",
        "tou": "TOU",
        "school": "School",
    }

    fields = (
        *naming_fields(position),
        *(
            Field(key, label, getattr(rules.figure, key), limits=(int(key == "adr"), 100))
            for key, label in numbers.items()
        ),
        Field(
            "weapon",
            "Gun",
            match(rules.figure.weapon, rules.weapons) or "none",
            (*rules.weapons, "none"),
        ),
        Field("melee_weapon", "Melee weapon", match(rules.figure.melee_weapon, arms) or "", arms),
        Field("armour", "Armour", "none", ("none", *rules.armour)),
    )
    return FormCommand("A figure joins", fields, partial(join, at=at))


class BalladRulings(Rulings[Firefight]):
    modifier_label = "Dice, to shoot, fight and force"
    usual_roll = 4, 10, 7

    def __init__(self, rules: BalladRules) -> None:
        self.rules = rules

    def commands(self, position: Firefight, name: str | None, at: Point) -> list[Command]:
        return rulings(position, name, at)

    def join(self, referee: Referee, values: dict[str, Any], at: Point) -> None:
        join(referee, values, at)

    def relocate(self, referee: Referee, name: str, at: Point) -> None:
        relocate(referee, name, at)

    def change_rules(self, referee: Referee, rules: Tables, changes: tuple[str, ...]) -> None:
        position = referee.state
        if not (position.between_phases or is_opening(position)):
            raise Refused("Rules change before the first order of a phase. Finish it, or undo.")
        numbers = {
            name: self.rules.figure_of(replace(f.sheet, ammo=None, sidearm_ammo=None), rules).stats
            for name, f in position.figures.items()
        }
        if not position.between_phases:
            reopen(referee)
        referee.record(RulesChanged(rules, numbers, changes))
        if not position.between_phases:
            rank(referee)
