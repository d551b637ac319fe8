"""Lamps, and the four stages of light."""

from dataclasses import dataclass
from typing import Literal, get_args

from tabletop.geometry.plane import Point

Light = Literal["lit", "dim", "dark", "black"]
LIGHTS: tuple[Light, ...] = get_args(Light)
"""From the brightest to the darkest."""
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
