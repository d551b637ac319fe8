"""The exact odds of all the blows that one fighter gives and takes in an exchange.

They follow the contests, and what each wound does to the blows after it. They leave out blows
between others, and responses that have not been declared.
"""

import math
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction

from tabletop.engine.odds import endings
from tabletop.systems.ballad.rules.melee.blows import defence_to
from tabletop.systems.ballad.rules.melee.bout import attackers, current
from tabletop.systems.ballad.rules.melee.resolving import resolve_next
from tabletop.systems.ballad.rules.melee.responses import resolving
from tabletop.systems.ballad.rules.state import Fighter, Firefight

MOST_RUNS = 2500
"""The most runs of the rules for one outlook. With more, a slider would lag behind the hand."""
OUTCOMES = 4
"""Roughly how many different positions one blow leaves."""


def outlook(position: Firefight, fighter: Fighter) -> dict[str, tuple[Fraction, Fraction]] | None:
    """Each fighter's chance of being wounded and of falling. None if it would take too long."""
    strikers = {fighter.name, *(other.name for other in attackers(position, fighter))}
    start = replace(
        position, melee=resolving(position, [n for n in current(position).ladder if n in strikers])
    )
    if _runs(start) > MOST_RUNS:
        return None
    targets = [blow.against for blow in fighter.duel.manoeuvres.attacks]
    involved = list(dict.fromkeys([*targets, fighter.name, *sorted(strikers)]))

    def gist(state: Firefight) -> Hashable:
        figures = (state[name] for name in involved)
        harm = tuple((f.status, f.stance, f.stun, f.wounds, f.duel) for f in figures)
        return replace(current(state), clashes=()), harm

    ends = endings(start, lambda state: resolve_next if current(state).queue else None, gist)
    return {
        name: (
            sum((p for end, p in ends if end[name].wounds != position[name].wounds), Fraction()),
            sum((p for end, p in ends if not end[name].is_fighting), Fraction()),
        )
        for name in involved[: len(set(targets)) + 1]
    }


def _runs(position: Firefight) -> int:
    runs, positions = 0, 2
    for striker in (position[name] for name in current(position).queue):
        blows = striker.duel.manoeuvres.attacks
        guards = (defence_to(position, striker, number) for number in range(len(blows)))
        runs += positions * math.prod(move.dice + 1 for move in (*blows, *guards) if move)
        positions *= OUTCOMES ** len(blows)
    return runs
