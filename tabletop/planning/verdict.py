"""What a simulation means for one side: who falls to whom, and which fights to watch."""

import math
from collections import Counter
from collections.abc import Iterator
from statistics import fmean, median_low, stdev

from tabletop.planning.tally import Fight, Tally, Z
from tabletop.text import counted, listed, percent, signed

MOST_NAMED = 2
WORTH_WATCHING = "Typical", "Best", "Worst"


def ranked(tally: Tally, side: str) -> list[Fight]:
    """The fights from the side's worst to its best: by result, then falls, then length."""
    position = tally.position

    def worth(fight: Fight) -> tuple[int, ...]:
        result = 1 if side in fight.winners else -1 if fight.winners else 0
        ours = sum(position.are_allies(position[fall.name], side) for fall in fight.falls)
        theirs = sum(position.is_enemy(position[fall.name], side) for fall in fight.falls)
        return result, theirs - ours, -ours, -result * fight.phases

    return sorted(tally.fights, key=worth)


def to_watch(tally: Tally, side: str) -> dict[str, Fight]:
    """The side's middling, best and worst fights. There are none before the first is tallied."""
    fights = ranked(tally, side)
    places = zip(WORTH_WATCHING, (len(fights) // 2, -1, 0), strict=True)
    return {name: fights[place] for name, place in places if fights}


def result(fight: Fight) -> str:
    end = f"won by {listed(fight.winners)} in" if fight.winners else "undecided after"
    return f"{end} {counted(fight.phases, 'phase')}"


def cost(tally: Tally, side: str) -> str:
    """The average casualties, the side's first, and the usual length of a fight."""
    theirs = sum(tally.casualties(s) for s in tally.sides if tally.position.is_enemy(side, s))
    length = counted(tally.length(0.5), "phase")
    return f"Loses {tally.casualties(side):.1f}, fells {theirs:.1f}, {length}"


def falls(tally: Tally, side: str) -> Iterator[tuple[str, str, str, str]]:
    """For each figure, the side's first: its name, how often it falls, to whom and in which phase.

    Every share is of all the fights. Phases are counted on across rounds, as in a plan.
    """
    for figure in sorted(tally.position.figures.values(), key=lambda each: each.side != side):
        its = [fall for fight in tally.fights for fall in fight.falls if fall.name == figure.name]
        attackers = Counter(fall.by or "mishap" for fall in its).most_common(MOST_NAMED)
        whom = ", ".join(f"{name} {percent(tally.share(count))}" for name, count in attackers)
        yield figure.name, percent(tally.share(len(its))), whom, _when([fall.phase for fall in its])


def _when(phases: list[int]) -> str:
    if not phases:
        return ""
    phases = sorted(phases)
    early, late = phases[len(phases) // 4], phases[-1 - len(phases) // 4]
    return f"{median_low(phases)}" + (f" ({early} to {late})" if early != late else "")


def gain(one: Tally, other: Tally, side: str) -> tuple[float, float]:
    """How much more often a side wins in one tally than in another, and the 95% margin of that.

    Fights on the same dice are paired. One made-up pair each way keeps a small sample honest.
    """
    pairs = zip(one.fights, other.fights, strict=False)
    gains = [(side in a.winners) - (side in b.winners) for a, b in pairs]
    if not gains:
        return 0.0, 1.0
    return fmean(gains), min(1.0, Z * stdev([*gains, 1, -1]) / math.sqrt(len(gains) + 2))


def gain_words(one: Tally, other: Tally, side: str) -> str:
    points, margin = (round(100 * share) for share in gain(one, other, side))
    return f"{signed(points) if points else 0} ± {margin}"
