"""The shape of `resources/rules/ballad.toml`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Le, MinLen

from tabletop.board.scenario import Rulebook
from tabletop.geometry.measures import Length, Share, Size
from tabletop.systems.ballad.rules.melee.tables import Face, Melee, Weapon
from tabletop.text import match

PHASES = 3
MAX_POOL = 100

Number = Annotated[int, Ge(0), Le(MAX_POOL)]
Positive = Annotated[int, Ge(1), Le(MAX_POOL)]
Band = Annotated[float, Gt(0), Le(5000)]
Rounds = Annotated[int, Ge(1), Le(1000)]
Hands = Annotated[int, Ge(1), Le(2)]
Effect = Literal["none", "useless", "down", "dead"]
Level = Literal["1", "2", "3", "4", "5"]


@dataclass(frozen=True)
class Options:
    fog: bool
    fixed_phases: bool
    cover_adds_rs: bool
    implied_covering: bool
    any_miss_strays: bool
    red_and_white: bool
    face_your_targeters: bool
    stances: Literal["off", "always", "out of contact"]
    contest_to_declare: bool
    block_the_same_foe: bool
    ladder: Literal["hidden", "groups", "whole"]
    hidden_sentinels: bool


@dataclass(frozen=True)
class Defaults:
    adr: Positive
    mob: Number
    tou: Number
    grit: Number
    end: Number
    health: Positive
    per: Number
    proficiency: Number
    weapon: str
    strength: Number
    wil: Number
    school: Number
    melee_weapon: str


@dataclass(frozen=True)
class Rolls:
    even_chance: Face
    adr_tn: Face


@dataclass(frozen=True)
class Initiative:
    price: Number
    most: Annotated[int, Ge(0), Le(10)]


@dataclass(frozen=True)
class Tier:
    adr: Positive
    phases: Annotated[tuple[Annotated[int, Ge(1), Le(PHASES)], ...], MinLen(1)]


@dataclass(frozen=True)
class Movement:
    sprint: Annotated[float, Ge(1), Le(10)]
    crawl_feet: Length
    slow_penalty: Number
    fast_penalty: Number
    fast_from: Length
    edge: Length
    swap: Length
    adjacent: Size


@dataclass(frozen=True)
class Doors:
    tn: Face
    rs: Positive


@dataclass(frozen=True)
class Shooting:
    base_rs: Number
    band_rs: Number
    moving_rs: Number
    sprinting_rs: Number
    moving_tn: Face
    cover_rs: dict[Literal["half", "three-quarters", "eight-tenths"], Number]
    melee_rs: Number
    lamp_rs: Number
    stray_margin: Number
    exposed_within: Length


@dataclass(frozen=True)
class Calls:
    exact: Number
    side: Number
    level: Number
    level_and_side: Number
    past_hostage: Number


@dataclass(frozen=True)
class Reactions:
    covering_arc: Annotated[float, Gt(0), Le(180)]
    covering_penalty: Number
    opportunity_from: Length
    opportunity_penalty: Number
    plain_view: Length
    halt_again: Length
    defense_reach: Length
    defense_tn: Face


@dataclass(frozen=True)
class Suppression:
    rounds: Rounds
    radius: Size
    penalty: Number
    pin: Number


@dataclass(frozen=True)
class Engaging:
    charge: Annotated[float, Ge(1), Le(10)]
    escape: Number
    open_ground: Face


@dataclass(frozen=True)
class Hostages:
    pace: Share
    through_level: Annotated[int, Ge(1), Le(6)]


@dataclass(frozen=True)
class Stealth:
    pace: Share
    through_a_wall: Share


@dataclass(frozen=True)
class Kit:
    drag_pace: Share


@dataclass(frozen=True)
class Throwing:
    reach: Size
    tn: Face
    base_rs: Number
    band: Band
    scatter: Length
    burst_height: Size


@dataclass(frozen=True)
class Burst:
    radius: Size
    damage: Number = 0
    falloff: Number = 0
    ap: Number = 0
    smoke_rounds: Number = 0


@dataclass(frozen=True)
class Aiming:
    bonus: Annotated[int, Ge(0), Le(10)]
    phases: Annotated[int, Ge(0), Le(10)]
    eased_phases: Annotated[int, Ge(0), Le(10)]
    beginner_below: Number
    beginner_cap: Number


@dataclass(frozen=True)
class Bleeding:
    tn: Face
    per_rs: Positive


@dataclass(frozen=True)
class Healing:
    days: Positive


@dataclass(frozen=True)
class Harm:
    stun: Number
    pain: Number
    bleed: Number
    effect: Effect


@dataclass(frozen=True)
class Gun:
    tn: Face
    damage: Number
    band: Band
    rounds: Rounds
    ap: Number = 0
    load: Positive = 1
    hands: Hands = 1
    ease_of_aim: bool = False
    automatic: bool = False


@dataclass(frozen=True)
class Armour:
    cut: Number
    pierce: Number
    blunt: Number


@dataclass(frozen=True, kw_only=True)
class Tables(Rulebook):
    options: Options
    figure: Defaults
    dice: Rolls
    initiative: Initiative
    tiers: dict[str, Tier]
    movement: Movement
    doors: Doors
    shooting: Shooting
    calls: Calls
    reactions: Reactions
    suppression: Suppression
    engaging: Engaging
    hostages: Hostages
    stealth: Stealth
    noise: dict[str, Annotated[float, Ge(0), Le(5000)]]
    kit: Kit
    throwing: Throwing
    grenades: dict[str, Burst]
    aim: Aiming
    bleeding: Bleeding
    healing: Healing
    body: dict[str, Literal["leg", "arm", "torso", "vital"]]
    wounds: dict[Literal["limb", "torso", "vital"], dict[Level, Harm]]
    weapons: dict[str, Gun]
    armour: dict[str, Armour]
    melee: Melee
    melee_weapons: dict[str, Weapon]

    def __post_init__(self) -> None:
        if odd := set(self.body) ^ set(self.geometry.locations):
            raise ValueError(f"body: “{odd.pop()}” is not one of the ten hit locations")
        if min(tier.adr for tier in self.tiers.values()) > 1:
            raise ValueError("tiers: one must start at ADR 1, or the slowest figures have none")
        if self.movement.adjacent < self.geometry.base + 0.1:
            raise ValueError("movement: adjacent must be 0.1 more than a base, or nobody can be")

    @property
    def fog(self) -> bool:
        return self.options.fog

    def burst(self, item: str | None) -> Burst | None:
        """What an item does when it is thrown, if it can be."""
        return self.grenades.get(match(item or "", self.grenades) or "")

    def tier(self, adr: int) -> Tier:
        for tier in self._fastest_first:
            if tier.adr <= adr:
                break
        return tier

    @cached_property
    def _fastest_first(self) -> list[Tier]:
        return sorted(self.tiers.values(), key=lambda tier: -tier.adr)
