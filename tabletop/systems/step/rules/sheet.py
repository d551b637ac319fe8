"""A figure, as it is written down."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from annotated_types import Ge, Le, MaxLen

from tabletop.board.scenario import Name, Sheet
from tabletop.systems.step.rules.tables import (
    Against,
    Altered,
    Band,
    Counts,
    Distance,
    Points,
    Positive,
    Save,
    Score,
    Steps,
)

MOST_ENTRIES = 50
Kind = Literal["damage", "hold", "weaken", "heal", "boost", "revive", "repair", "other"]


@dataclass(frozen=True)
class Arm:
    """A weapon from the tables, with some of its numbers changed."""

    base: str = "medium"
    name: Name | None = None
    damage: Points | None = None
    range: Band | Distance | None = None
    reach: Distance | None = None
    high_quality: bool | None = None


@dataclass(frozen=True)
class Power:
    """A spell or an ability."""

    also_spelt: ClassVar[dict[str, str]] = {"casting time": "counts"}

    name: Name
    effect: Kind = "other"
    amount: Points = 0
    score: Altered = "defense"
    range: Annotated[float, Ge(0), Le(5000)] = 1.0
    """Its range in steps. At 0 it works on its user alone."""
    against: Against = "resistance"
    save: Save = "mind"
    ep: Points = 0
    counts: Annotated[int, Ge(1), Le(1000)] = 1
    lasts: Counts = 0

    @property
    def is_hostile(self) -> bool:
        return self.effect in ("damage", "hold", "weaken")

    @property
    def duration(self) -> int:
        """The counts for which it stays, after the one in which it takes effect."""
        if self.effect in ("hold", "weaken", "boost"):
            return max(1, self.lasts)
        return self.lasts if self.effect == "other" else 0


@dataclass(frozen=True)
class Item(Power):
    charges: Annotated[int, Ge(0), Le(1000)] = 1


@dataclass(frozen=True, kw_only=True)
class StepSheet(Sheet):
    """A figure as it is written down. Whatever is left out comes from the tables."""

    also_spelt: ClassVar[dict[str, str]] = {"defence": "defense"}

    attack: Score | None = None
    accuracy: Score | None = None
    defense: Score | None = None
    resistance: Score | None = None
    tough: Score | None = None
    quick: Score | None = None
    mind: Score | None = None
    hp: Positive | None = None
    ep: Points | None = None
    move: Steps | None = None
    weapon: str | Arm | None = None
    readied: bool | None = None
    spare_weapons: Annotated[tuple[str | Arm, ...], MaxLen(MOST_ENTRIES)] = ()
    shield: bool = False
    armour: str | None = None
    high_quality_armour: bool = False
    spells: Annotated[tuple[Power, ...], MaxLen(MOST_ENTRIES)] = ()
    abilities: Annotated[tuple[Power, ...], MaxLen(MOST_ENTRIES)] = ()
    items: Annotated[tuple[Item, ...], MaxLen(MOST_ENTRIES)] = ()
    hp_lost: Points = 0
    hours_dead: Points | None = None
    """The hours for which it has been dead, if it starts dead."""

    def powers(self, action: str) -> tuple[Power, ...]:
        return {"cast": self.spells, "ability": self.abilities, "item": self.items}.get(action, ())
