"""What the tactician remembers for a side. It is kept in the position, but no rule reads it."""

from dataclasses import dataclass

from tabletop.board.scenario import Stance
from tabletop.geometry.plane import Point


@dataclass(frozen=True)
class Contact:
    """Where a side supposes an enemy to be."""

    name: str
    """Empty for one that the side only guesses at."""
    at: Point
    phase: int
    """When it was last seen or heard."""
    dice: int
    rushes: bool = False
    """Whether it has been seen to sprint or to charge, and never to fire."""
    stance: Stance = "standing"
    """The tallest in which it could be there."""


@dataclass(frozen=True)
class Hunch:
    """What the tactician remembers for a side from one order to the next."""

    contacts: tuple[Contact, ...]
    searched: tuple[Point, ...] = ()
    """The places from which the side has looked round."""
    heard: tuple[Point, ...] = ()
    """The shots that have been allowed for."""
    last_shot: int = 0
    """The last phase in which it saw a shot fired."""
