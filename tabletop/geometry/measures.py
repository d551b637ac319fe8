"""The sizes and thresholds that geometry uses, as read from `resources/rules/geometry.toml`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, get_args

from annotated_types import Ge, Gt, Le

from tabletop.geometry.lamps import LIGHTS, Light
from tabletop.geometry.plane import reaches

Length = Annotated[float, Ge(0), Le(100)]
Size = Annotated[float, Ge(0.01), Le(100)]
Share = Annotated[float, Ge(0), Le(1)]
Posture = Literal["standing", "crouched", "crouched-moving", "prone"]
Grade = Literal["none", "half", "three-quarters", "eight-tenths", "full"]
GRADES: tuple[Grade, ...] = get_args(Grade)
"""The classes of cover, from the least to the best."""


@dataclass(frozen=True)
class Stature:
    height: Size
    eye: Size


@dataclass(frozen=True)
class CoverClass:
    share: Annotated[float, Gt(0), Le(1)]
    locations: Annotated[int, Ge(0), Le(10)]


@dataclass(frozen=True)
class Gloom:
    """What a stage of light short of lit does to whoever looks at a figure in it."""

    seen_within: Annotated[float, Ge(0), Le(10_000)]
    pool_lost: Share


@dataclass(frozen=True)
class Location:
    """A part of the body's rectangle, and the d10 face that hits it."""

    face: Annotated[int, Ge(1), Le(10)]
    across: tuple[Share, Share]
    up: tuple[Share, Share]

    def __post_init__(self) -> None:
        if self.across[0] >= self.across[1] or self.up[0] >= self.up[1]:
            raise ValueError("across and up must each run from a smaller share to a larger")


@dataclass(frozen=True)
class Measures:
    base: Size
    body_width: Size
    lean: Length
    lean_reach: Length
    bystander_share: Annotated[float, Gt(0), Le(1)]
    segment: Size
    shortest_segment: Length
    lateral_angle: Annotated[float, Ge(0), Le(90)]
    door_reach: Length
    door_cost: Length
    climb_height: Length
    climb_cost: Length
    sill: Size
    lintel: Size
    step_height: Length
    drop_height: Length
    drop_cost: Length
    stairs_cost: Length
    ladder_cost: Length
    adjacent_levels: Length
    lamp_height: Size
    lamp_reach: Length
    heights: dict[str, Size]
    stances: dict[Posture, Stature]
    cover: dict[Grade, CoverClass]
    locations: dict[str, Location]
    light: dict[Light, Gloom]

    def __post_init__(self) -> None:
        if sorted(part.face for part in self.locations.values()) != list(range(1, 11)):
            raise ValueError("the locations must take the faces 1 to 10, one each")
        if "none" in self.cover:
            raise ValueError("cover “none” is whatever lies below the lowest class")
        if set(self.light) != set(LIGHTS[1:]):
            raise ValueError("light has the stages dim, dark and black, since lit limits nothing")
        shares = [cover.share for cover in self.cover.values()]
        if shares != sorted(shares):
            raise ValueError("the shares of the cover classes must rise from half to full")

    @property
    def radius(self) -> float:
        return self.base / 2

    @cached_property
    def shapes(self) -> dict[Posture, tuple[float, float, float | None]]:
        """For each posture: its height, its eye, and the height to which it rises at times."""
        risen: dict[Posture, float] = {"crouched-moving": self.stances["standing"].height}
        return {name: (s.height, s.eye, risen.get(name)) for name, s in self.stances.items()}

    def seen_within(self, light: Light) -> float:
        """The yards within which a figure in this light is seen."""
        return math.inf if light == "lit" else self.light[light].seen_within

    def grade(self, hidden: float) -> Grade:
        """The cover class that a hidden share earns."""
        best: Grade = "none"
        for grade, cover in self.cover.items():
            if reaches(hidden, cover.share):
                best = grade
        return best

    def hides(self, grade: Grade, shares: Sequence[float] = (0.0,) * 10) -> tuple[int, ...]:
        """The d10 faces that a class hides: the most hidden first, the lower face on a tie."""
        ranked = sorted(range(1, len(shares) + 1), key=lambda face: -shares[face - 1])
        return () if grade == "none" else tuple(sorted(ranked[: self.cover[grade].locations]))

    def location(self, face: int) -> str:
        return self._by_face[face]

    @cached_property
    def _by_face(self) -> dict[int, str]:
        return {part.face: name for name, part in self.locations.items()}
