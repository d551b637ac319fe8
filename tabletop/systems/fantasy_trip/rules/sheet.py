"""A figure as it is written down."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from tabletop.board.scenario import Sheet
from tabletop.systems.fantasy_trip.rules.tables import NONE, Number, Positive
from tabletop.text import match, pick

ALSO_CALLED = {
    **dict.fromkeys(("unarmed", "fists", "bare hands"), NONE),
    "sabre": "saber",
    "short sword": "shortsword",
    "greatsword": "great sword",
    **dict.fromkeys(("chainmail", "chain mail"), "chain"),
    "plate mail": "plate",
    **{f"{name} armour": name for name in ("cloth", "leather", "chain", "half-plate", "plate")},
    "small shield": "small",
    "large shield": "large",
}


@dataclass(frozen=True, kw_only=True)
class TripSheet(Sheet):
    """A figure as it is written down. Whatever is left out comes from the tables."""

    also_spelt: ClassVar[dict[str, str]] = {"strength": "st", "dexterity": "dx"}

    st: Positive | None = None
    wounds: Number = 0
    """The ST that it has already lost."""
    dx: Positive | None = None
    ma: Number | None = None
    weapon: str | None = None
    armour: str | None = None
    shield: str | None = None
    second_weapon: str | None = None
    spare: str | None = None
    two_weapons: bool = False
    """Whether it has the Two Weapons talent."""


def row(typed: str | None, table: Iterable[str], what: str) -> str:
    """A table's name for something, or "none". Raises BadInput."""
    names = [*table, NONE]
    alias = ALSO_CALLED.get(match(typed or "", ALSO_CALLED) or "", "")
    return match(typed or NONE, names) or match(alias, names) or pick(typed or "", names, what)
