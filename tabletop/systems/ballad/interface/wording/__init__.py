"""A firefight's facts as sentences of the log. Importing a module registers its sentences."""

from tabletop.systems.ballad.interface.wording import (
    contact,
    kit,
    moves,
    reactions,
    rulings,
    shots,
    stealth,
    turns,
    wounds,
)
from tabletop.systems.ballad.interface.wording.base import words

__all__ = [
    "contact",
    "kit",
    "moves",
    "reactions",
    "rulings",
    "shots",
    "stealth",
    "turns",
    "words",
    "wounds",
]
