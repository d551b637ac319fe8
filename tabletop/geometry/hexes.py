"""A grid of hexes in rows along x, with one centre at the origin."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tabletop.geometry.plane import TOLERANCE, Point

Hex = tuple[int, int]
"""Steps to the right along a row, and steps down and to the right across the rows."""
STEPS: tuple[Hex, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
"""To each neighbour, clockwise from +x."""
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
    """The nearest direction in which a hex has a side. Midway between two it is the later."""
    return math.floor(degrees / SIXTH + 0.5 + TOLERANCE) % 6 * SIXTH


def off_facing(facing: float, bearing: float) -> int:
    """Sides of a hex from the one faced to the one on a bearing: 0 is ahead and 3 behind.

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
        """Clockwise. The side that faces +x runs from the first to the second."""
        (x, y), reach = self.centre(of), self.size / math.sqrt(3)
        angles = (math.radians(SIXTH * n - 30) for n in range(6))
        return tuple((x + reach * math.cos(a), y + reach * math.sin(a)) for a in angles)

    def nudged(self, point: Point, by: Point) -> Point:
        """The next centre for an arrow key. Up and down zigzag, and so keep to a column."""
        q, r = self.at(point)
        across, down = ((value > 0) - (value < 0) for value in by)
        return self.centre((q + across + r // 2 - (r + down) // 2, r + down))
