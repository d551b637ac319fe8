"""A tactician's manoeuvres in a bout, each weighed against the reply that its foes would make."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tabletop.engine.dice import Dice
from tabletop.geometry.sight.visible_area import Floats
from tabletop.systems.ballad.interface.melee.suggestion import (
    best_attack,
    blow_edge,
    blow_price,
    full_evasion,
    suggestion,
)
from tabletop.systems.ballad.rules.limits import why_no_gun
from tabletop.systems.ballad.rules.melee.blows import defence_to
from tabletop.systems.ballad.rules.melee.bout import (
    attackers,
    current,
    partner,
    reflex_dice,
    target_of,
    targeters,
)
from tabletop.systems.ballad.rules.melee.manoeuvres import (
    declared,
    dice_for,
    objections,
    why_no_shot,
    written_manoeuvres,
)
from tabletop.systems.ballad.rules.melee.state import Manoeuvres, Move
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.tactics.tactician.gunnery import MOST_DICE, at_least

LEVELS_TO_FELL = 3
"""The level of a wound that ends a fight, at the places that a blow is aimed for."""
SKIN = 1.2
"""What the figure is worth to its side, in enemies."""
ESCAPE = 0.45
"""The worth of getting out of the bout, to a figure whose gun is no use in it."""
KEPT = 0.015
"""The worth of each die that is left for the second exchange."""
GUARDING = 0.6
"""The share of its pool that an enemy is expected to defend with."""


def manoeuvres(known: Firefight, me: Fighter) -> tuple[Manoeuvres, str]:
    """The best manoeuvres, and the reason for them. It is empty if there was no choice."""
    usual = suggestion(known, me)
    if usual.surrender or usual == written_manoeuvres(known, me) or not me.duel.pool:
        return usual, ""
    ideas = dict.fromkeys(each for each in _ideas(known, me) if not objections(known, me, each))
    best = max([usual, *ideas], key=lambda idea: _worth(known, me, idea))
    if best.attacks and best.speed:
        return best, f"a small blow will do, if it lands before {best.attacks[0].against}’s"
    if best.attacks:
        return best, f"that blow is the likeliest to stop {best.attacks[0].against}"
    if best.step_out:
        return best, "it can do more outside the bout"
    return best, "no blow is worth the risk of a wound" * bool(best.moves)


def _ideas(known: Firefight, me: Fighter) -> Iterator[Manoeuvres]:
    pool = me.duel.pool
    yield replace(full_evasion(known, me), step_out=_is_hampered(known, me))
    if target := target_of(known, me):
        blow = best_attack(known, me, target, pool)
        most = pool - blow_price(known, me, blow)
        yield Manoeuvres((replace(blow, dice=max(1, most)),))
        for dice in (dice for dice in (4, 6) if dice < most):
            yield Manoeuvres((replace(blow, dice=dice),), speed=most - dice)


def _is_hampered(known: Firefight, me: Fighter) -> bool:
    return bool(why_no_shot(known, me)) and not why_no_gun(known, me)


def _worth(known: Firefight, me: Fighter, wanted: Manoeuvres) -> float:
    after = declared(known, me, wanted).apply(known)
    near = [*targeters(known, me), *attackers(known, me), *filter(None, [target_of(known, me)])]
    for name in (name for name in current(known).ladder if name in {foe.name for foe in near}):
        if (foe := after[name]).duel.declared is None:
            after = declared(after, foe, suggestion(after, foe)).apply(after)
    me = after[me.name]
    mine, early, spared = _harm(after, me, me.duel.target), 1.0, 1.0
    for foe in attackers(after, me):
        harm, first = _harm(after, foe, me.name), _strikes_first(after, me, foe)
        early *= 1 - harm * (1 - first)
        spared *= 1 - harm * (1 - first * mine * (foe.name == me.duel.target))
    worth = early * mine - SKIN * (1 - spared) + KEPT * me.duel.pool * (current(known).exchange < 2)
    if wanted.step_out:
        slips = (_slips(after, me, move) for move in wanted.moves)
        worth += ESCAPE * _is_hampered(known, me) * math.prod(slips)
    return worth


def _successes(dice: Dice | None) -> Floats:
    """The chance of each number of successes."""
    chances = at_least(dice.tn or 0)[min(dice.count, MOST_DICE)] if dice and dice.count else [1, 0]
    return -np.diff(chances)


def _margins(ours: Dice, theirs: Dice | None) -> tuple[Floats, Floats]:
    """Each lead that one roll may have over another, and its chance."""
    one, other = _successes(ours), _successes(theirs)
    return np.arange(1.0 - len(other), len(one)), np.convolve(one, other[::-1])


def _wounding(blow: Dice, guard: Dice | None, edge: int) -> float:
    margins, chances = _margins(blow, guard)
    return float(chances @ (((margins + edge) / LEVELS_TO_FELL).clip(0, 1) * (margins > 0)))


def _harm(known: Firefight, striker: Fighter, victim: str | None) -> float:
    """How much of the victim the striker's declared blows would take, from 0 to 1."""
    spared = 1.0
    for number, blow in enumerate(striker.duel.manoeuvres.attacks):
        if blow.against == victim:
            guard, second = defence_to(known, striker, number), bool(number)
            spared *= 1 - _wounding(
                dice_for(known, striker, blow, second),
                dice_for(known, known[blow.against], guard) if guard else None,
                blow_edge(known, striker, blow, second),
            )
    return 1 - spared


def _slips(known: Firefight, me: Fighter, evasion: Move) -> float:
    foe = known[evasion.against]
    blows = [blow for blow in foe.duel.manoeuvres.attacks if blow.against == me.name]
    theirs = dice_for(known, foe, blows[0]) if blows else None
    margins, chances = _margins(dice_for(known, me, evasion), theirs)
    return float(chances[margins > 0].sum())


def _strikes_first(known: Firefight, me: Fighter, foe: Fighter) -> float:
    if not (me.duel.manoeuvres.attacks and me.duel.initiative == foe.duel.initiative):
        return float(me.duel.initiative)
    if not (me.duel.initiative and partner(known, me) is foe):
        ladder = current(known).ladder
        return float(foe.name in ladder[: ladder.index(me.name)])
    ours, theirs = (
        reflex_dice(known, f, "", dice_for(known, f, f.duel.manoeuvres.attacks[0]).tn)
        for f in (me, foe)
    )
    margins, chances = _margins(ours, theirs)
    return float(chances @ (np.sign(margins + np.sign(me.stats.adr - foe.stats.adr) / 2) + 1) / 2)


def deadliness(known: Firefight, striker: Fighter, victim: Fighter) -> float:
    """How much of the victim, from 0 to 1, the striker would take in a first round of melee."""
    pool, theirs = (max(0, f.stats.school + f.stats.adr - f.pain) for f in (striker, victim))
    rested = replace(striker, duel=replace(striker.duel, pool=pool))
    blow = best_attack(known, rested, victim, pool)
    blow = replace(blow, dice=max(0, pool - blow_price(known, striker, blow)))
    guard = Move("partial evasion", striker.name, round(GUARDING * theirs))
    return _wounding(
        dice_for(known, striker, blow),
        dice_for(known, victim, guard),
        blow_edge(known, striker, blow),
    )
