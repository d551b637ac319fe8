"""Lamps, and the four stages of light."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.plane import Point

Light = Literal["lit", "dim", "dark", "black"]
LIGHTS: tuple[Light, ...] = get_args(Light)
"""From the brightest to the darkest."""
IN_WORDS: dict[Light, str] = {
    "lit": "in the light",
    "dim": "in dim light",
    "dark": "in the dark",
    "black": "in pitch darkness",
}
MAX_LAMPS = 1_000
MAX_RADIUS = 1_000


@dataclass(frozen=True)
class Lamp:
    """It lights the ground that it sees within its radius, and dimly within twice that."""

    at: Point
    radius: float
    name: str = ""
    on: bool = True
    broken: bool = False
    """Whether it has been shot out, so that no figure can switch it on again."""

    @property
    def label(self) -> str:
        return self.name or "the lamp"


@dataclass(frozen=True)
class Patch:
    """Ground on which a side sees more light, or less, than the lamps that it knows would give."""

    light: Light
    is_shadow: bool
    """Whether the light there is at most `light`, and not at least."""
    rings: tuple[tuple[Point, ...], ...]
    """Its outline, and then its holes."""

    @cached_property
    def shape(self) -> BaseGeometry:
        return shapely.Polygon(self.rings[0], self.rings[1:]).buffer(0)


@dataclass(frozen=True)
class Glow:
    """The light that a side sees and cannot account for. It names no lamp and no carrier."""

    patches: tuple[Patch, ...] = ()
    spots: tuple[tuple[Point, Light], ...] = ()
    """The light at each known figure for which the patches alone would be wrong."""
