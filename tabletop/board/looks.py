"""How a figure's miniature is painted. No rule reads it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

Body = Literal["soldier", "tunic", "armour", "robe", "beast", "spider", "serpent", "dragon"]
Head = Literal["bare", "cap", "beret", "hat", "helmet", "hood", "pointed hat"]
Size = Literal["small", "normal", "large", "huge"]
VARIATIONS = 1000


@dataclass(frozen=True)
class Look:
    """What has been chosen for a miniature. The rest follows from its figure's sheet and name."""

    body: Body | None = None
    head: Head | None = None
    size: Size | None = None
    variation: Annotated[int, Ge(0), Le(VARIATIONS)] = 0
    """Another number gives other hair, skin and gear."""
    portrait_on_base: bool = False
