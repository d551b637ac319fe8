"""A cloud of smoke, as data."""

import math
from dataclasses import dataclass

from tabletop.geometry.plane import Point, reaches
from tabletop.geometry.walls import Wall

SIDES = 36


@dataclass(frozen=True)
class Smoke:
    """A circle that blocks sight at every height, and stops nothing else."""

    at: Point
    radius: float
    last_phase: int | None = None
    """None if it stays until the referee clears it."""

    def holds(self, point: Point) -> bool:
        return reaches(self.radius, math.dist(self.at, point))

    @property
    def wall(self) -> Wall:
        """Its edge, as the wall that hides what is behind it."""
        (x, y), angles = self.at, (math.tau * n / SIDES for n in (*range(SIDES), 0))
        ring = tuple((x + self.radius * math.cos(a), y + self.radius * math.sin(a)) for a in angles)
        return Wall(ring, blocks="sight", armour=0, name="smoke")
