"""Ways to win other than being the last side standing."""

from dataclasses import dataclass
from typing import Literal

import shapely

from tabletop.geometry.plane import TOLERANCE, Point
from tabletop.secrecy import Whoever, named
from tabletop.text import counted

Goal = Literal["reach", "hold", "last", "rescue", "defeat", "protect"]
WITH_A_ZONE: tuple[Goal, ...] = ("reach", "hold", "rescue")
WITH_A_FIGURE: tuple[Goal, ...] = ("rescue", "defeat", "protect")


@dataclass(frozen=True)
class Objective:
    goal: Goal
    side: str | None = None
    """The side that can win by it. None if it is open to every side."""
    zone: tuple[Point, ...] = ()
    rounds: int = 1
    name: str = ""
    figure: Whoever | None = None
    """Who is to be rescued, defeated or protected."""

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

    @property
    def task(self) -> str:
        rounds = counted(self.rounds, "round")
        return {
            "reach": f"reach {self.place}",
            "hold": f"hold {self.place} for {rounds}",
            "last": f"last {rounds}",
            "rescue": f"rescue {named(self.figure)} to {self.place}",
            "defeat": f"defeat {named(self.figure)}",
            "protect": f"protect {named(self.figure)}",
        }[self.goal]

    def __str__(self) -> str:
        return f"{self.side or 'Any side'}: {self.task}"
