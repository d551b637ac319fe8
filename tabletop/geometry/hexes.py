"""A grid of hexes in rows along x, with one centre at the origin."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tabletop.geometry.plane import TOLERANCE, Point

Hex = tuple[int, int]
"""A hex's coordinates: steps right along a row, and steps down and right across the rows."""
STEPS: tuple[Hex, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
"""The offset to each neighbour, clockwise from +x."""
SIXTH = 60
ROW = math.sqrt(3) / 2


def neighbours(of: Hex) -> list[Hex]:
    return [(of[0] + q, of[1] + r) for q, r in STEPS]


def apart(a: Hex, b: Hex) -> int:
    """The fewest steps from one to the other."""
    q, r = a[0] - b[0], a[1] - b[1]
    return max(abs(q), abs(r), abs(q + r))


def ring(around: Hex, radius: int) -> Iterator[Hex]:
    """Every hex that is so many steps away."""
    if radius == 0:
        yield around
    for side, (q, r) in enumerate(STEPS):
        dq, dr = STEPS[(side + 2) % 6]
        for n in range(radius):
            yield around[0] + q * radius + dq * n, around[1] + r * radius + dr * n


def hexside(degrees: float) -> int:
    """The nearest direction in which a hex has a side, in degrees. A tie goes clockwise."""
    return math.floor(degrees / SIXTH + 0.5 + TOLERANCE) % 6 * SIXTH


def off_facing(facing: float, bearing: float) -> int:
    """How many hex sides a bearing is from the side faced: 0 is ahead and 3 behind.

    A bearing through a corner counts for the side nearer the front.
    """
    turn = abs((bearing - facing + 180) % 360 - 180)
    return math.ceil(turn / SIXTH - 0.5 - TOLERANCE)


@dataclass(frozen=True)
class Hexes:
    size: float
    """Yards between the centres of neighbours."""

    def centre(self, of: Hex) -> Point:
        return (of[0] + of[1] / 2) * self.size, of[1] * ROW * self.size

    def at(self, point: Point) -> Hex:
        r = point[1] / (ROW * self.size)
        q = point[0] / self.size - r / 2
        exact = q, r, -q - r
        whole = [math.floor(value + 0.5) for value in exact]
        # The three must total nothing, so the one that was rounded furthest gives way.
        worst = max(range(3), key=lambda axis: abs(whole[axis] - exact[axis]))
        whole[worst] -= sum(whole)
        return whole[0], whole[1]

    def snapped(self, point: Point) -> Point:
        return self.centre(self.at(point))

    def corners(self, of: Hex) -> tuple[Point, ...]:
        """A hex's six corners, clockwise. The side facing +x runs from the first to the second."""
        (x, y), reach = self.centre(of), self.size / math.sqrt(3)
        angles = (math.radians(SIXTH * n - 30) for n in range(6))
        return tuple((x + reach * math.cos(a), y + reach * math.sin(a)) for a in angles)

    def nudged(self, point: Point, by: Point) -> Point:
        """The centre of the hex to which an arrow key moves a point.

        Up and down zigzag, and so keep to a column.
        """
        q, r = self.at(point)
        across, down = ((value > 0) - (value < 0) for value in by)
        return self.centre((q + across + r // 2 - (r + down) // 2, r + down))
