"""The shape of `resources/rules/step.toml`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Le

from tabletop.board.scenario import Rulebook

Score = Annotated[int, Ge(-1000), Le(1000)]
Points = Annotated[int, Ge(0), Le(100_000)]
Positive = Annotated[int, Ge(1), Le(100_000)]
Percent = Annotated[int, Ge(0), Le(100)]
Counts = Annotated[int, Ge(0), Le(10_000)]
Steps = Annotated[float, Ge(0), Le(100)]
Distance = Annotated[float, Gt(0), Le(5000)]

Weight = Literal["light", "medium", "heavy"]
Band = Literal["short", "medium", "long"]
Save = Literal["tough", "quick", "mind"]
Against = Literal["defense", "resistance"]
Covers = Literal["defense", "resistance", "both"]
Altered = Literal["offence", "attack", "accuracy", "defense", "resistance"]
"""A score that an effect may change. Offence is Attack and Accuracy together."""
Lasting = Literal["hold", "weaken", "boost", "other"]


@dataclass(frozen=True)
class Options:
    fog: bool
    judge_rules: bool
    guard_against_all: bool


@dataclass(frozen=True)
class Defaults:
    attack: Score
    accuracy: Score
    defense: Score
    resistance: Score
    tough: Score
    quick: Score
    mind: Score
    hp: Positive
    ep: Points
    move: Steps
    weapon: str
    readied: bool


@dataclass(frozen=True)
class Timing:
    seconds: Annotated[float, Gt(0), Le(3600)]
    step: Annotated[float, Ge(0.1), Le(10)]
    run: Steps


@dataclass(frozen=True)
class Checks:
    base: Score
    least: Percent
    most: Percent
    critical: Percent
    armour_breaks: Percent

    def __post_init__(self) -> None:
        if self.least > self.most:
            raise ValueError("the lowest chance must not be above the highest")


@dataclass(frozen=True)
class Reach:
    touch: Steps
    nearest_shot: Steps
    overreach: Steps
    guard_gap: Steps


@dataclass(frozen=True)
class CalledShots:
    ep: Points
    penalty: Score


@dataclass(frozen=True)
class Feat:
    effect: Literal["hold", "weaken", "other"]
    score: Altered
    amount: Points
    lasts: Counts


@dataclass(frozen=True)
class MeleeWeapon:
    type: Weight
    reach: Distance


@dataclass(frozen=True)
class RangedWeapon:
    type: Weight
    range: Band

    def __post_init__(self) -> None:
        if (self.type, self.range) == ("light", "long"):
            raise ValueError("a light ranged weapon has a short or a medium range")


@dataclass(frozen=True)
class Siege:
    damage: Points
    range: Distance


@dataclass(frozen=True)
class Firearm(Siege):
    risk: Percent


@dataclass(frozen=True)
class Armour:
    score: Annotated[int, Ge(0), Le(1000)]
    soak: Points
    covers: Covers

    def __str__(self) -> str:
        covers = "Defense and Resistance" if self.covers == "both" else self.covers.title()
        return f"AC +{self.score}({self.soak}) {covers}"


@dataclass(frozen=True)
class Wounds:
    share: Annotated[int, Ge(1), Le(100)]
    penalty: Annotated[int, Ge(0), Le(1000)]


@dataclass(frozen=True)
class Revival:
    hours: Points
    hp: Positive
    ep_share: Percent


@dataclass(frozen=True, kw_only=True)
class Tables(Rulebook):
    options: Options
    figure: Defaults
    counts: Timing
    checks: Checks
    reach: Reach
    called_shots: CalledShots
    feats: dict[str, Feat]
    damage: dict[Weight, Points]
    ranges: dict[Band, Distance]
    melee_weapons: dict[str, MeleeWeapon]
    ranged_weapons: dict[str, RangedWeapon]
    firearm: Firearm
    siege: Siege
    armour: dict[str, Armour]
    wounds: Wounds
    revival: Revival

    @property
    def fog(self) -> bool:
        return self.options.fog
