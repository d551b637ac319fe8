"""What terrain is made of. It decides how a piece is painted, and no rule reads it."""

from dataclasses import dataclass
from typing import Literal

from tabletop.geometry.plane import Point

Material = Literal[
    "dirt",
    "grass",
    "sand",
    "gravel",
    "mud",
    "water",
    "snow",
    "cobbles",
    "flagstones",
    "concrete",
    "carpet",
    "rails",
    "planks",
    "brick",
    "stone",
    "rock",
    "metal",
    "tiles",
    "slate",
    "straw",
    "crate",
    "barrel",
    "cart",
    "sandbags",
    "hedge",
    "fence",
    "railings",
    "smoke",
]
SURFACES: tuple[Material, ...] = (
    *("dirt", "grass", "sand", "gravel", "mud", "water", "snow", "straw", "rock"),
    *("cobbles", "flagstones", "concrete", "brick", "planks", "carpet", "metal", "tiles", "slate"),
)
"""Those that suit a floor. Any piece may have any material, but the editor offers these."""
FOR_WALLS: tuple[Material, ...] = (
    *("brick", "stone", "concrete", "rock", "planks", "metal"),
    *("sandbags", "hedge", "fence", "railings"),
)
FOR_SOLIDS: tuple[Material, ...] = (
    *("crate", "barrel", "cart", "planks", "straw", "sandbags", "hedge", "water", "smoke"),
    *("stone", "rock", "brick", "concrete", "metal", "tiles", "slate"),
)


@dataclass(frozen=True)
class Scenery:
    """A patch of the map's floor in another material, such as a road or a room's boards."""

    points: tuple[Point, ...]
    material: Material
    name: str = ""
