"""Manoeuvres for a fighter whom nobody plays, which are also the first suggestion to a player."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop.engine.dice import total
from tabletop.systems.ballad.rules.melee.bout import (
    attackers,
    current,
    opponents,
    target_of,
    targeters,
)
from tabletop.systems.ballad.rules.melee.manoeuvres import (
    costs,
    dice_for,
    hands,
    objections,
    reach_cost,
    unlawful,
    weapon,
    why_no_shot,
    written_manoeuvres,
)
from tabletop.systems.ballad.rules.melee.state import ATTACKS, STROKES, Kind, Manoeuvres, Move
from tabletop.systems.ballad.rules.state import Fighter, Firefight

FIRST_SHARE, THREATENED_SHARE = 0.6, 0.7
"""The shares of the pool to spend in the first exchange: on an attack alone, and under threat."""
ZONES = "head", "neck", "vitals", "chest", "belly", "right arm", "right leg"


def suggestion(position: Firefight, fighter: Fighter) -> Manoeuvres:
    """The manoeuvres that a fighter declares unless its player chooses others.

    Written manoeuvres come first, in the first exchange.
    """
    written = written_manoeuvres(position, fighter)
    ideas = (*filter(None, [written]), *_ideas(position, fighter))
    return next((idea for idea in ideas if not objections(position, fighter, idea)), Manoeuvres())


def spending(position: Firefight, fighter: Fighter, budget: int) -> Manoeuvres | None:
    """The suggested manoeuvres, with so many CP in all. None if that will not do."""
    ideas = (
        _afforded(position, fighter, i.moves, budget) for i in _ideas(position, fighter) if i.moves
    )
    return next((idea for idea in ideas if not objections(position, fighter, idea)), None)


def _ideas(position: Firefight, fighter: Fighter) -> Iterator[Manoeuvres]:
    duel, target = fighter.duel, target_of(position, fighter)
    if fighter.wounds and fighter.stats.school + fighter.stats.adr - fighter.pain <= 1:
        yield Manoeuvres(surrender=True)
    if target and _cannot_win(position, fighter, target):
        yield replace(full_evasion(position, fighter), step_out=True)
    is_last = current(position).exchange == 2
    budget = duel.pool if is_last else math.ceil(duel.pool * FIRST_SHARE)
    under_threat = duel.pool if is_last else math.ceil(duel.pool * THREATENED_SHARE)
    guards = [
        Move(best_defence(position, fighter, other.name), other.name, blow.dice + 1)
        for other in attackers(position, fighter)
        for blow in other.duel.manoeuvres.attacks
        if blow.against == fighter.name
    ]
    if target and (duel.initiative or not guards or duel.orientation == "aggressive"):
        blow = best_attack(position, fighter, target, max(1, budget))
        if _level(position, fighter, blow) < 0:
            # A blow this weak tells only with the whole pool behind it.
            budget = duel.pool
        kept = [
            guard for guard in guards if not unlawful(position, fighter, Manoeuvres((blow, guard)))
        ]
        if kept and not is_last and target.duel.pool < duel.pool / 3:
            # A foe with few dice is worth finishing now, at the cost of the second exchange.
            yield _afforded(position, fighter, (replace(blow, dice=duel.pool), *kept), duel.pool)
        if kept:
            yield _afforded(position, fighter, (blow, *kept), under_threat)
        if not guards or duel.orientation == "aggressive":
            yield _afforded(position, fighter, (blow,), budget)
            yield _afforded(position, fighter, (blow,), duel.pool)
    wanted = sum(guard.dice for guard in guards)
    yield _afforded(
        position, fighter, tuple(guards), duel.pool if is_last else min(wanted, under_threat)
    )


def _afforded(
    position: Firefight, fighter: Fighter, moves: tuple[Move, ...], budget: int
) -> Manoeuvres:
    """The moves, with what the budget leaves after costs shared out in proportion to their dice."""
    left = budget - total(
        costs(position, fighter, Manoeuvres(tuple(replace(m, dice=0) for m in moves)))
    )
    wished, shared = sum(move.dice for move in moves), []
    for move in moves:
        dice = max(0, round(left * move.dice / wished))
        left, wished = left - dice, wished - move.dice
        shared += [replace(move, dice=dice)] if dice else []
    return Manoeuvres(tuple(shared))


def best_defence(position: Firefight, fighter: Fighter, against: str) -> Kind:
    moves = [Move(kind, against, 1) for kind in ("block", "parry", "void")]
    allowed = [move for move in moves if not unlawful(position, fighter, Manoeuvres((move,)))]
    if fighter.duel.initiative and against == fighter.duel.target and fighter.sheet.shield:
        return "block"
    return min(allowed or moves, key=lambda move: dice_for(position, fighter, move).tn or 0).kind


def full_evasion(position: Firefight, fighter: Fighter) -> Manoeuvres:
    """A Full Evasion of everyone who threatens the fighter, with its pool shared between them."""
    foes = [foe.name for foe in (*targeters(position, fighter), *attackers(position, fighter))]
    names = dict.fromkeys(foes or [fighter.duel.target or opponents(position, fighter)[0].name])
    dice = max(1, min(fighter.stats.mob, fighter.duel.pool // len(names)))
    return Manoeuvres(tuple(Move("full evasion", name, dice) for name in names))


def best_attack(
    position: Firefight,
    fighter: Fighter,
    target: Fighter,
    dice: int,
    second: bool = False,
    kinds: tuple[Kind, ...] = ATTACKS,
) -> Move:
    """The blow that does most through the target's armour, on an average roll.

    One that the fighter cannot pay for comes last.
    """
    kinds = STROKES if second or why_no_shot(position, fighter) else kinds

    def worth(move: Move) -> tuple[bool, float]:
        price = blow_price(position, fighter, move, second)
        paid = replace(move, dice=dice - price)
        return price < fighter.duel.pool, _level(position, fighter, paid, second)

    return max((Move(kind, target.name, dice, zone) for zone in ZONES for kind in kinds), key=worth)


def blow_price(position: Firefight, fighter: Fighter, blow: Move, second: bool = False) -> int:
    """The CP that a blow takes on top of its dice."""
    shot = position.rules.melee.melee_shoot_cost * (blow.kind == "melee shoot")
    return shot + reach_cost(position, fighter, blow, second)


def _level(position: Firefight, fighter: Fighter, blow: Move, second: bool = False) -> float:
    """The level of the wound that an average roll deals, if no defence meets it."""
    tn = dice_for(position, fighter, blow, second).tn or 0
    return blow.dice * (11 - tn) / 10 + blow_edge(position, fighter, blow, second)


def blow_edge(position: Firefight, fighter: Fighter, blow: Move, second: bool = False) -> int:
    """What a blow's weapon and its victim's armour and TOU add to its BS."""
    victim, arm = position[blow.against].stats, weapon(position, fighter, second)
    worn = victim.armour.get(blow.zone)
    if blow.kind == "melee shoot":
        armour = max(0, (worn.pierce if worn else 0) - fighter.gun.ap)
        return fighter.gun.damage - armour - victim.tou
    bonus, deals = (
        (arm.swing, arm.swing_deals) if blow.kind == "swing" else (arm.thrust, arm.thrust_deals)
    )
    armour = int(getattr(worn, deals)) if worn else 0
    return fighter.stats.strength // 2 + bonus - armour - victim.tou


def _cannot_win(position: Firefight, fighter: Fighter, target: Fighter) -> bool:
    """Whether a fighter is better off out of its bout.

    One with a gun to use there is, if an average blow with its whole pool would not wound. One
    without is only if no roll could.
    """
    pool = fighter.stats.school + fighter.stats.adr - fighter.pain
    rested = replace(fighter, duel=replace(fighter.duel, pool=pool))
    blow = best_attack(position, rested, target, pool)
    blow = replace(blow, dice=pool - blow_price(position, fighter, blow))
    gun = fighter.stats.gun
    if gun and gun.hands <= hands(position, fighter) and why_no_shot(position, fighter):
        return _level(position, fighter, blow) < 1
    return blow.dice + blow_edge(position, fighter, blow) < 1
