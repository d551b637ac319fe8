"""What a blow does, bleeding and First Aid."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from tabletop.engine.dice import Dice, Modifier, modifier, stack, total
from tabletop.systems.ballad.rules.facts import Bandaged, Bled, HeldAction, Wounded
from tabletop.systems.ballad.rules.limits import are_adjacent
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee, Wound
from tabletop.systems.ballad.rules.tables import Effect, Gun, Harm, Level, Tables

LEVELS: tuple[Level, ...] = ("1", "2", "3", "4", "5")
UNHURT = Harm(0, 0, 0, "none")


@dataclass(frozen=True)
class Blow:
    who: str
    level: int
    effect: Effect
    part: str = ""
    """For a bullet, the part of the body that it struck. The wound table goes by this."""

    @property
    def fells(self) -> bool:
        return self.effect in ("down", "dead")


def strike(
    referee: Referee,
    name: str,
    location: str,
    gun: Gun,
    margin: int,
    shielding: int = 0,
    *more: Modifier,
) -> Blow:
    """Wound a figure with a bullet. `shielding` is the armour of whatever it came through."""
    part = referee.state.rules.body[location]
    blow = wound(
        referee,
        name,
        location,
        modifier(gun.damage, "damage"),
        modifier(margin, "BS"),
        armour_on(referee.state[name], location, gun.ap, shielding),
        *more,
    )
    return Blow(name, blow.level, blow.effect, part)


def armour_on(fighter: Fighter, location: str, ap: int, shielding: int) -> Modifier:
    """What armour takes off a bullet or a fragment."""
    worn = fighter.stats.armour.get(location)
    armour = (worn.pierce if worn else 0) + shielding
    return modifier(-max(0, armour - ap), f"armour {armour} less AP {ap}")


def wound(referee: Referee, name: str, location: str, *force: Modifier) -> Blow:
    rules = referee.state.rules
    working = stack(*force, modifier(-referee.state[name].stats.tou, "TOU"))
    level = min(len(LEVELS), max(0, total(working)))
    row = harm(rules, location, level)
    injury = Wound(location, level, row.pain, row.bleed, row.effect)
    referee.record(Wounded(name, injury, row.stun, working, is_felling(rules, injury)))
    return Blow(name, level, row.effect)


def harm(rules: Tables, location: str, level: int) -> Harm:
    """A row of the wound table. A wound that fells bleeds as the level below it does."""
    part = rules.body[location]
    column: Literal["limb", "torso", "vital"] = "limb" if part == "arm" or part == "leg" else part
    row = rules.wounds[column][LEVELS[level - 1]] if level else UNHURT
    if row.effect == "down" and not row.bleed:
        return replace(row, bleed=harm(rules, location, level - 1).bleed)
    return row


def is_felling(rules: Tables, injury: Wound) -> bool:
    lames = injury.effect == "useless" and rules.body[injury.location] == "leg"
    return lames or injury.effect in ("down", "dead")


def bleed(referee: Referee, name: str) -> None:
    fighter, bleeding = referee.state[name], referee.state.rules.bleeding
    needed = math.ceil(fighter.bleeding / bleeding.per_rs)
    dice = Dice(
        name,
        "END against bleeding",
        fighter.stats.end,
        tn=bleeding.tn,
        routine=fighter.status == "down",
        at_least=needed,
    )
    fails = referee.learn(lambda successes: successes < needed, dice)
    referee.record(Bled(name, needed, fighter.health - fails))


def bleeders(position: Firefight) -> list[Fighter]:
    """Those who test for bleeding as a round ends: the fighting in turn, and then the fallen."""
    fallen = (f for f in position.figures.values() if f.status == "down" and f.is_on_the_map)
    fighting = (f for f in position.in_order() if f.is_fighting)
    return [fighter for fighter in (*fighting, *fallen) if fighter.bleeding]


def why_no_aid(position: Firefight, medic: Fighter, patient: Fighter) -> str | None:
    """Why the patient cannot be given First Aid, in words that follow its name. None if it can."""
    if patient.status == "dead" or not patient.is_on_the_map or not patient.bleeding:
        return "has no bleeding to stop."
    if not are_adjacent(position, medic.at, patient.at):
        return f"is not adjacent to {medic.name}."
    return None


def first_aid(referee: Referee, name: str, patient: str) -> None:
    """Give First Aid, which stops the bleeding of the wound that bleeds most."""
    position = referee.state
    if reason := why_no_aid(position, position[name], position[patient]):
        referee.record(HeldAction(name, reason, patient))
    else:
        bleeds = [wound.bleed for wound in position[patient].wounds]
        referee.record(Bandaged(name, patient, bleeds.index(max(bleeds))))
