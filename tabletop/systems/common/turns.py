"""Showing what comes next."""

from typing import Any

from tabletop.systems.protocol.display import Turn
from tabletop.systems.protocol.rules import Next
from tabletop.text import capital


def turn_from(
    coming: Next, stages: tuple[str, ...], round: int, phase: int = 1, **details: Any
) -> Turn:
    """Where the game stands, given what comes next. `details` are the other fields of a `Turn`."""
    stage = coming.stage and capital(coming.stage)
    names, is_declaring = tuple(map(capital, stages)), coming.declarer is not None
    return Turn(max(1, round), phase, names, stage, coming.who, is_declaring, **details)
