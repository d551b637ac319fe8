"""The shape of `resources/rules/petal-throne.toml`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Le, MaxLen

from tabletop.board.scenario import Rulebook
from tabletop.geometry.measures import Length, Size
from tabletop.text import signed

FEET = 3
"""The feet in a yard."""
D20, D100 = 20, 100

Level = Annotated[int, Ge(1), Le(100)]
ArmourClass = Annotated[int, Ge(1), Le(9)]
HitPoints = Annotated[int, Ge(1), Le(10_000)]
Number = Annotated[int, Ge(0), Le(100)]
Count = Annotated[int, Ge(0), Le(20)]
Sides = Annotated[int, Ge(2), Le(20)]
Shift = Annotated[int, Ge(-20), Le(20)]
Face = Annotated[int, Ge(1), Le(D20)]
Feet = Annotated[float, Gt(0), Le(15_000)]
Effect = Literal["damage", "sleep", "control"]


@dataclass(frozen=True)
class Options:
    fog: bool
    setting: Literal["outdoors", "underground"]
    alternate: bool
    surprise: bool
    sighting: bool
    range_shifts: Literal["ac", "band"]
    near_every_round: bool
    shoot_in_melee: bool


@dataclass(frozen=True)
class Defaults:
    level: Level
    ac: ArmourClass
    hp_per_level: Level
    load: str
    weapon: str
    sidearm: str


@dataclass(frozen=True)
class Meeting:
    die: Sides
    surprise: Count
    near: Length


@dataclass(frozen=True)
class Distance:
    dice: Annotated[int, Ge(1), Le(20)]
    sides: Sides
    feet: Feet


@dataclass(frozen=True)
class Sighting:
    outdoors: Distance
    outdoors_surprised: Distance
    underground: Distance
    underground_surprised: Distance


@dataclass(frozen=True)
class Movement:
    inch_outdoors: Feet
    inch_underground: Feet
    edge: Length


@dataclass(frozen=True)
class Hitting:
    start: Number
    per_band: Count
    bands: Annotated[tuple[Level, ...], MaxLen(100)]
    least: Face
    critical: Face
    multiplier: Annotated[int, Ge(1), Le(10)]
    kill: Annotated[int, Ge(1), Le(D20 + 1)]
    reach: Size


@dataclass(frozen=True)
class Shifts:
    close: Shift
    medium: Shift
    long: Shift
    cover: Shift


@dataclass(frozen=True)
class Damage:
    dice: Count
    sides: Sides
    bonus: Annotated[int, Ge(-100), Le(100)]

    @property
    def notation(self) -> str:
        if not self.dice:
            return str(self.bonus)
        count = self.dice if self.dice > 1 else ""
        return f"{count}d{self.sides}{signed(self.bonus) if self.bonus else ''}"


@dataclass(frozen=True)
class Missile(Damage):
    close: Feet
    medium: Feet
    long: Feet
    shots: Annotated[int, Ge(1), Le(1000)]

    def __post_init__(self) -> None:
        if not self.close <= self.medium <= self.long:
            raise ValueError("its ranges must run from close through medium to long")


@dataclass(frozen=True)
class Magic:
    failure: Annotated[tuple[Number, ...], MaxLen(100)]


@dataclass(frozen=True)
class Spell:
    effect: Effect
    range: Feet
    uses: Level = 1
    dice: Count = 0
    sides: Sides = 6
    bonus: Annotated[int, Ge(-100), Le(100)] = 0
    rounds: Number = 0

    @property
    def damage(self) -> Damage:
        return Damage(self.dice, self.sides, self.bonus)


@dataclass(frozen=True, kw_only=True)
class Tables(Rulebook):
    options: Options
    figure: Defaults
    encounter: Meeting
    sighting: Sighting
    movement: Movement
    loads: dict[str, Number]
    hitting: Hitting
    shifts: Shifts
    weapons: dict[str, Damage]
    missiles: dict[str, Missile]
    magic: Magic
    spells: dict[str, Spell]

    def __post_init__(self) -> None:
        if self.hitting.reach < self.geometry.base:
            raise ValueError("the reach of a blow is less than a base, so none could be struck")

    @property
    def fog(self) -> bool:
        return self.options.fog

    @property
    def is_underground(self) -> bool:
        return self.options.setting == "underground"

    def band(self, level: int) -> int:
        return sum(level >= first for first in self.hitting.bands)

    def failure(self, level: int) -> int:
        """The percentage of a caster's spells that fail."""
        return next(iter(self.magic.failure[level - 1 :]), 0)

    def allowance(self, load: str) -> float:
        """The yards that a figure with this load may move in a round."""
        movement = self.movement
        inch = movement.inch_underground if self.is_underground else movement.inch_outdoors
        return self.loads[load] * inch / FEET
