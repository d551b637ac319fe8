"""What a blow does, and bleeding."""

import math
from dataclasses import dataclass
from typing import Literal

from tabletop.engine.dice import Dice, Modifier, stack, total
from tabletop.systems.ballad.facts import Bled, Wounded
from tabletop.systems.ballad.state import Umpire, Wound
from tabletop.systems.ballad.tables import Effect, Gun, Harm, Level

LEVELS: tuple[Level, ...] = ("1", "2", "3", "4", "5")
UNHURT = Harm(0, 0, 0, "none")


@dataclass(frozen=True)
class Blow:
    who: str
    level: int
    effect: Effect

    @property
    def fells(self) -> bool:
        return self.effect in ("down", "dead")


def strike(
    referee: Umpire, name: str, location: str, gun: Gun, margin: int, shielding: int = 0
) -> Blow:
    """A bullet lands. `shielding` is the armour of whatever it came through."""
    worn = referee.state[name].stats.armour.get(location)
    armour = (worn.pierce if worn else 0) + shielding
    return wound(
        referee,
        name,
        location,
        Modifier(gun.damage, "damage"),
        Modifier(margin, "BS"),
        Modifier(-max(0, armour - gun.ap), f"armour {armour} less AP {gun.ap}"),
    )


def wound(referee: Umpire, name: str, location: str, *force: Modifier) -> Blow:
    rules = referee.state.rules
    working = stack(*force, Modifier(-referee.state[name].stats.tou, "TOU"))
    level = min(len(LEVELS), max(0, total(working)))
    part = rules.body[location]
    column: Literal["limb", "torso", "vital"] = "limb" if part == "arm" or part == "leg" else part
    harm = rules.wounds[column][LEVELS[level - 1]] if level else UNHURT
    falls = harm.effect in ("down", "dead") or (harm.effect == "useless" and part == "leg")
    injury = Wound(location, level, harm.pain, harm.bleed, harm.effect)
    referee.record(Wounded(name, injury, harm.stun, working, falls))
    return Blow(name, level, harm.effect)


def bleed(referee: Umpire, name: str) -> None:
    fighter, bleeding = referee.state[name], referee.state.rules.bleeding
    needed = math.ceil(fighter.bleeding / bleeding.per_rs)
    dice = Dice(name, "END against bleeding", fighter.stats.end, tn=bleeding.tn)
    fails = referee.learn(lambda successes: successes < needed, dice)
    referee.record(Bled(name, needed, fighter.health - fails))
