"""What a blow does, bleeding and First Aid."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from tabletop.engine.dice import Dice, Modifier, stack, total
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
    worn = referee.state[name].stats.armour.get(location)
    armour = (worn.pierce if worn else 0) + shielding
    blow = wound(
        referee,
        name,
        location,
        Modifier(gun.damage, "damage"),
        Modifier(margin, "BS"),
        Modifier(-max(0, armour - gun.ap), f"armour {armour} less AP {gun.ap}"),
        *more,
    )
    return replace(blow, part=referee.state.rules.body[location])


def wound(referee: Referee, name: str, location: str, *force: Modifier) -> Blow:
    rules = referee.state.rules
    working = stack(*force, Modifier(-referee.state[name].stats.tou, "TOU"))
    level = min(len(LEVELS), max(0, total(working)))
    row = harm(rules, location, level)
    injury = Wound(location, level, row.pain, row.bleed, row.effect)
    referee.record(Wounded(name, injury, row.stun, working, is_felling(rules, injury)))
    return Blow(name, level, row.effect)


def harm(rules: Tables, location: str, level: int) -> Harm:
    part = rules.body[location]
    column: Literal["limb", "torso", "vital"] = "limb" if part == "arm" or part == "leg" else part
    return rules.wounds[column][LEVELS[level - 1]] if level else UNHURT


def is_felling(rules: Tables, injury: Wound) -> bool:
    lames = injury.effect == "useless" and rules.body[injury.location] == "leg"
    return lames or injury.effect in ("down", "dead")


def bleed(referee: Referee, name: str) -> None:
    fighter, bleeding = referee.state[name], referee.state.rules.bleeding
    needed = math.ceil(fighter.bleeding / bleeding.per_rs)
    dice = Dice(name, "END against bleeding", fighter.stats.end, tn=bleeding.tn)
    fails = referee.learn(lambda successes: successes < needed, dice)
    referee.record(Bled(name, needed, fighter.health - fails))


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
