"""Hand-to-hand: the grapple that begins it, and breaking free."""

from fractions import Fraction

from tabletop.engine.dice import Dice, total
from tabletop.engine.odds import odds
from tabletop.systems.fantasy_trip.rules import arms, facts
from tabletop.systems.fantasy_trip.rules.footing import aspect
from tabletop.systems.fantasy_trip.rules.state import Arena, Referee


def grapple(referee: Referee, who: str, target: str) -> bool:
    """Tries a grapple, and returns whether it holds.

    One on the ground or taken from behind cannot fend it off.
    """
    position = referee.state
    holds = position[target].is_prone or aspect(position[target], position[who].at) == "rear"
    if not holds:
        face = position.rules.hand_to_hand.fend_off
        note = f"It needs {face} or more."
        dice = Dice(target, "to fend off the grapple", 1, 6, note=note, at_least=face)
        holds = referee.learn(lambda rolled: rolled < face, dice)
    referee.record(facts.Grappled(who, target, holds))
    return holds


def grapple_chance(position: Arena, who: str, target: str) -> Fraction:
    return odds(lambda referee: grapple(referee, who, target), position).get(True, Fraction())


def struggle(referee: Referee, who: str) -> bool:
    position = referee.state
    dx, count = arms.adjusted_dx(position, position[who]), position.rules.hand_to_hand.escape_dice
    dice = Dice(who, "to break free", count, 6, note=f"DX is {total(dx)}.", at_most=total(dx))
    is_free: bool = referee.learn(lambda rolled: rolled <= total(dx), dice)
    referee.record(facts.Struggled(who, dx, is_free))
    return is_free
