"""The shape of `resources/rules/fantasy-trip.toml`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal

from annotated_types import Ge, Le, MinLen

from tabletop.board.scenario import Rulebook
from tabletop.geometry.hexes import Hexes
from tabletop.geometry.measures import Share
from tabletop.text import loose, match, signed

NONE = "none"
"""The name for an empty hand or belt, and for no armour or shield."""
Number = Annotated[int, Ge(0), Le(100)]
Positive = Annotated[int, Ge(1), Le(100)]
Count = Annotated[int, Ge(1), Le(10)]
Result = Literal["triple", "double", "hit", "miss", "drop", "shatter"]
TIMES: dict[Result, int] = {"triple": 3, "double": 2, "hit": 1, "miss": 0, "drop": 0, "shatter": 0}


@dataclass(frozen=True)
class Damage:
    dice: int
    adds: int

    def __str__(self) -> str:
        return f"{self.dice}d{signed(self.adds) if self.adds else ''}"


@lru_cache(maxsize=256)
def parse_damage(text: str) -> Damage:
    """The damage that text such as "2d-1" means.

    Raises ValueError, which reading a table turns into BadInput.
    """
    plain = re.sub(r"\s", "", text).lower().replace("−", "-").replace("–", "-")
    if not (found := re.fullmatch(r"([1-9]|10)d6?([+-][0-9]{1,2})?", plain)):
        raise ValueError(f"“{text[:40]}” is no damage. Write 1 to 10 dice as in 2d, 2d-1 or 1d+2")
    return Damage(int(found[1]), int(found[2] or 0))


@dataclass(frozen=True)
class Harmful:
    damage: str

    def __post_init__(self) -> None:
        parse_damage(self.damage)


@dataclass(frozen=True)
class Weapon(Harmful):
    kind: Literal["melee", "missile", "bullet"] = "melee"
    hands: Annotated[int, Ge(1), Le(2)] = 1
    thrown: bool = False
    close: bool = False
    reload: Number = 0


@dataclass(frozen=True)
class Shield(Harmful):
    stops: Number
    dx: Number


@dataclass(frozen=True)
class Fist(Harmful):
    st: Positive


@dataclass(frozen=True)
class Armour:
    stops: Number
    dx: Number
    ma: Number = 0


@dataclass(frozen=True)
class Options:
    fog: bool
    counters: bool
    initiative: Literal["winner last", "winner first", "winner chooses"]
    missiles_flank: bool


@dataclass(frozen=True)
class Defaults:
    st: Positive
    dx: Positive
    ma: Number
    weapon: str
    spare: str


@dataclass(frozen=True)
class Movement:
    hex_feet: Annotated[float, Ge(2.5), Le(30)]
    fighting: Share
    shooting: Number
    shift: Number
    readying: Number


@dataclass(frozen=True)
class Attacks:
    side: Number
    rear: Number
    prone: Number
    cover: Number
    bystander: Number
    missile_band: Positive
    thrown_band: Positive


@dataclass(frozen=True)
class Roll:
    dice: Count
    triple: Number
    double: Number
    hit: Number
    miss: Number
    drop: Number
    shatter: Number

    def __post_init__(self) -> None:
        if not self.triple <= self.double <= self.hit < self.miss <= self.drop <= self.shatter:
            raise ValueError("the totals must rise from triple to shatter, with miss above hit")

    def highest_hit(self, dx: int) -> int:
        return max(self.hit, min(dx, self.miss - 1))

    def result(self, total: int, dx: int) -> Result:
        if total <= self.highest_hit(dx):
            return "triple" if total <= self.triple else "double" if total <= self.double else "hit"
        return "shatter" if total >= self.shatter else "drop" if total >= self.drop else "miss"


@dataclass(frozen=True)
class Rolls:
    usual: Roll
    guarded: Roll


@dataclass(frozen=True)
class Counter:
    per_die: Number
    shield: Number
    feeble: dict[str, Number]
    with_attack: Number

    def __post_init__(self) -> None:
        for damage in self.feeble:
            parse_damage(damage)


@dataclass(frozen=True)
class TwoWeapons:
    untrained: Number
    first: Number
    second: Number


@dataclass(frozen=True)
class HandToHand:
    fend_off: Annotated[int, Ge(1), Le(7)]
    bonus: Number
    escape_dice: Count


@dataclass(frozen=True)
class Injury:
    stung_at: Positive
    stung: Number
    felled_at: Positive
    weak_at: Number
    weak: Number
    dead_at: Annotated[int, Ge(-100), Le(0)]


@dataclass(frozen=True, kw_only=True)
class Tables(Rulebook):
    options: Options
    figure: Defaults
    movement: Movement
    attacks: Attacks
    rolls: Rolls
    counter: Counter
    two_weapons: TwoWeapons
    hand_to_hand: HandToHand
    injury: Injury
    armour: dict[str, Armour]
    shields: dict[str, Shield]
    weapons: dict[str, Weapon]
    unarmed: Annotated[dict[str, Fist], MinLen(1)]

    def __post_init__(self) -> None:
        if NONE in map(loose, (*self.armour, *self.shields, *self.weapons)):
            raise ValueError("no armour, shield or weapon can be called “none”")
        for name in (self.figure.weapon, self.figure.spare):
            if not match(name, (*self.weapons, NONE)):
                raise ValueError(f"figure: there is no weapon “{name[:40]}”")

    @property
    def fog(self) -> bool:
        return self.options.fog

    @property
    def hexes(self) -> Hexes:
        return Hexes(self.movement.hex_feet / 3)
