"""The kinds of roll that many rules share."""

from tabletop.engine.dice import Dice, Modifier, modifier, total
from tabletop.systems.ballad.rules.state import Fighter, Referee
from tabletop.systems.ballad.rules.tables import MAX_POOL


def even_chance(referee: Referee, who: str, key: str) -> bool:
    needed = referee.state.rules.dice.even_chance
    dice = Dice(who, f"{key} ({needed} or more)", at_least=needed)
    return referee.learn(lambda face: bool(face >= needed), dice)


def wins(referee: Referee, ours: Dice, theirs: Dice, by: int = 1) -> bool:
    return referee.learn(lambda we, they: bool(we - they >= by), ours, theirs)


def adr_test(referee: Referee, who: str, against: str) -> bool:
    position, tn = referee.state, referee.state.rules.dice.adr_tn
    ours, theirs = (
        Dice(n, "for an ADR test", position[n].stats.adr, tn=tn) for n in (who, against)
    )
    return wins(referee, ours, theirs)


def hurt(fighter: Fighter) -> tuple[Modifier, ...]:
    """What wounds, a pin and bought initiative take off a pool."""
    if not (fighter.debt or fighter.stun or fighter.wounds or fighter.pin):
        return ()
    losses = {"bought initiative": fighter.debt, "stun": fighter.stun, "pain": fighter.pain}
    losses["pinned"] = fighter.pin.dice if fighter.pin else 0
    return tuple(modifier(-dice, reason) for reason, dice in losses.items() if dice)


def dice_in(pool: tuple[Modifier, ...]) -> int:
    return min(MAX_POOL, max(0, total(pool)))
