"""Manoeuvres for a fighter whom nobody plays, which are also the first suggestion to a player."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop.engine.dice import total
from tabletop.systems.ballad.rules.melee.bout import attackers, current, target_of
from tabletop.systems.ballad.rules.melee.manoeuvres import (
    costs,
    dice_for,
    objections,
    unlawful,
    weapon,
)
from tabletop.systems.ballad.rules.melee.state import ATTACKS, Kind, Manoeuvres, Move
from tabletop.systems.ballad.rules.state import Fighter, Firefight

FIRST_SHARE, THREATENED_SHARE = 0.6, 0.7
"""The shares of the pool to spend in the first exchange: on an attack alone, and under threat."""
ZONES = "head", "neck", "vitals", "chest", "belly", "right arm", "right leg"


def suggestion(position: Firefight, fighter: Fighter) -> Manoeuvres:
    """The manoeuvres that a fighter declares unless its player chooses others.

    Written manoeuvres come first, in the first exchange.
    """
    written = fighter.plan.order.manoeuvres if current(position).exchange == 1 else None
    ideas = (*filter(None, [written]), *_ideas(position, fighter))
    return next((idea for idea in ideas if not objections(position, fighter, idea)), Manoeuvres())


def _ideas(position: Firefight, fighter: Fighter) -> Iterator[Manoeuvres]:
    duel, target = fighter.duel, target_of(position, fighter)
    if fighter.wounds and fighter.stats.school + fighter.stats.adr - fighter.pain <= 1:
        yield Manoeuvres(surrender=True)
    is_last = current(position).exchange == 2
    budget = duel.pool if is_last else math.ceil(duel.pool * FIRST_SHARE)
    under_threat = duel.pool if is_last else math.ceil(duel.pool * THREATENED_SHARE)
    guards = [
        Move(best_defence(position, fighter, other.name), other.name, blow.dice + 1)
        for other in attackers(position, fighter)
        for blow in other.duel.manoeuvres.attacks
        if blow.against == fighter.name
    ]
    if target and (duel.initiative or not guards):
        blow = best_attack(position, fighter, target, max(1, budget))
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


def best_attack(
    position: Firefight, fighter: Fighter, target: Fighter, dice: int, second: bool = False
) -> Move:
    """The blow that does most through the target's armour, on an average roll."""
    arm = weapon(position, fighter, second)

    def force(move: Move) -> float:
        bonus, deals = (
            (arm.swing, arm.swing_deals) if move.kind == "swing" else (arm.thrust, arm.thrust_deals)
        )
        worn, tn = (
            target.stats.armour.get(move.zone),
            dice_for(position, fighter, move, second).tn or 0,
        )
        return dice * (11 - tn) / 10 + bonus - (int(getattr(worn, deals)) if worn else 0)

    return max(
        (Move(kind, target.name, dice, zone) for zone in ZONES for kind in ATTACKS), key=force
    )
