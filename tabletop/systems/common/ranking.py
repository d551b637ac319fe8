"""Rolling for who goes first."""

from collections.abc import Callable, Sequence

from tabletop.board.position import AnyPosition

Score = Callable[[str], int]


def leaders(position: AnyPosition) -> dict[str, str]:
    """The figure whose player rolls for each side that is still in the fight."""
    first = {figure.side: figure.name for figure in reversed(position.fighting())}
    return {side: first[side] for side in position.sides if side in first}


def opposed_leaders(position: AnyPosition) -> dict[str, str]:
    """As `leaders`, with only the first of any allied sides, and no neutral one."""
    found: dict[str, str] = {}
    for side, name in leaders(position).items():
        if not position.is_neutral(side) and all(position.is_enemy(side, met) for met in found):
            found[side] = name
    return found


def ranked(names: Sequence[str], roll: Score, score: Score | None = None) -> list[str]:
    """The names from highest to lowest, by a score or else by a roll. Ties are rolled off."""
    if len(names) < 2:
        return list(names)
    scores = {name: (score or roll)(name) for name in names}
    tiers = ([n for n in names if scores[n] == s] for s in sorted({*scores.values()}, reverse=True))
    return [name for tier in tiers for name in ranked(tier, roll)]
