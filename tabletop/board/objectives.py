"""Ways to win other than being the last side standing."""

from dataclasses import dataclass
from typing import Literal

import shapely

from tabletop.geometry.plane import TOLERANCE, Point
from tabletop.text import counted


@dataclass(frozen=True)
class Objective:
    goal: Literal["reach", "hold", "last"]
    side: str | None = None
    """The side that can win by it. None if it is open to every side."""
    zone: tuple[Point, ...] = ()
    rounds: int = 1
    name: str = ""

    @property
    def place(self) -> str:
        name = self.name or "objective"
        return f"the {name[4:] if name.lower().startswith('the ') else name}"

    @property
    def centre(self) -> Point:
        spot = shapely.Polygon(self.zone).point_on_surface()
        return spot.x, spot.y

    def holds(self, point: Point) -> bool:
        return bool(shapely.dwithin(shapely.Polygon(self.zone), shapely.Point(point), TOLERANCE))

    def __str__(self) -> str:
        rounds = counted(self.rounds, "round")
        task = {
            "reach": f"reach {self.place}",
            "hold": f"hold {self.place} for {rounds}",
            "last": f"last {rounds}",
        }[self.goal]
        return f"{self.side or 'Any side'}: {task}"
