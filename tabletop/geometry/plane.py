"""Points and comparisons on the map: yards, with x to the right and y down."""

import math
from collections.abc import Iterable
from typing import Annotated

from annotated_types import Ge, Le

Point = tuple[float, float]
Coordinate = Annotated[float, Ge(-100_000), Le(100_000)]
Spot = tuple[Coordinate, Coordinate]
"""A point as it is typed, within limits."""
Span = tuple[float, float]

TOLERANCE = 1e-6
"""The slack allowed in comparisons.

With it, a value exactly on a threshold reaches it, however the scene is turned or shifted.
"""


def reaches(value: float, threshold: float) -> bool:
    """Whether a value is at least the threshold, allowing for rounding."""
    return value >= threshold - TOLERANCE


def exceeds(value: float, threshold: float) -> bool:
    """Whether a value is above the threshold by more than rounding."""
    return value > threshold + TOLERANCE


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def heading(a: Point, b: Point) -> Point:
    """The unit vector from a to b, or +x if they coincide."""
    length = math.dist(a, b)
    return ((b[0] - a[0]) / length, (b[1] - a[1]) / length) if length else (1.0, 0.0)


def bearing(a: Point, b: Point) -> float:
    """The direction from a to b, in degrees clockwise from +x."""
    return math.degrees(math.atan2(b[1] - a[1], b[0] - a[0])) % 360


def beside(at: Point, direction: Point, offset: float) -> Point:
    """The point `offset` to the right of someone at `at` who faces along `direction`."""
    return at[0] - direction[1] * offset, at[1] + direction[0] * offset


def without_repeats(points: Iterable[Point]) -> tuple[Point, ...]:
    kept: list[Point] = []
    for point in points:
        if not kept or math.dist(kept[-1], point) > TOLERANCE:
            kept.append(point)
    return tuple(kept)


def nearest_on(point: Point, a: Point, b: Point) -> Point:
    """The point of the segment ab that is nearest to `point`."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    square = dx * dx + dy * dy
    share = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / square if square else 0.0
    return between(a, b, min(1.0, max(0.0, share)))


def distance_to(point: Point, a: Point, b: Point) -> float:
    return math.dist(point, nearest_on(point, a, b))


def crossing(a: Point, b: Point, p: Point, q: Point) -> float | None:
    """How far along ab it meets pq, from 0 to 1, or None if they do not meet.

    Their ends are included. Parallel segments never meet.
    """
    dx, dy, ex, ey = b[0] - a[0], b[1] - a[1], q[0] - p[0], q[1] - p[1]
    turn = dx * ey - dy * ex
    if abs(turn) <= 1e-9 * math.hypot(dx, dy) * math.hypot(ex, ey):
        return None
    along = ((p[0] - a[0]) * ey - (p[1] - a[1]) * ex) / turn
    across = ((p[0] - a[0]) * dy - (p[1] - a[1]) * dx) / turn
    return along if -1e-9 <= along <= 1 + 1e-9 and -1e-9 <= across <= 1 + 1e-9 else None


def where_positive(*ends: Span) -> Span | None:
    """The part of 0 to 1 on which no linear function, given by its end values, is negative."""
    low, high = 0.0, 1.0
    for first, last in ends:
        if first < 0:
            if last < 0:
                return None
            low = max(low, first / (first - last))
        elif last < 0:
            high = min(high, first / (first - last))
    return (low, high) if low < high else None


def near_span(a: Point, b: Point, p: Point, q: Point, radius: float) -> Span | None:
    """The shares of ab that lie within `radius` of the segment pq, which may be one point."""
    spans = [_in_disc(a, b, p, radius)]
    if length := math.dist(p, q):
        dx, dy = heading(p, q)
        t1, t2 = ((x - p[0]) * dx + (y - p[1]) * dy for x, y in (a, b))
        s1, s2 = ((y - p[1]) * dx - (x - p[0]) * dy for x, y in (a, b))
        alongside = where_positive(
            (t1, t2),
            (length - t1, length - t2),
            (radius - s1, radius - s2),
            (radius + s1, radius + s2),
        )
        spans += [alongside, _in_disc(a, b, q, radius)]
    found = [span for span in spans if span]
    # The neighbourhood of a segment is convex, so the three pieces join up.
    return (min(s[0] for s in found), max(s[1] for s in found)) if found else None


def _in_disc(a: Point, b: Point, centre: Point, radius: float) -> Span | None:
    dx, dy, ox, oy = b[0] - a[0], b[1] - a[1], a[0] - centre[0], a[1] - centre[1]
    square, dot = dx * dx + dy * dy, dx * ox + dy * oy
    inside = dot * dot - square * (ox * ox + oy * oy - radius * radius)
    if inside <= 0:
        return None
    root = math.sqrt(inside)
    low, high = max(0.0, (-dot - root) / square), min(1.0, (-dot + root) / square)
    return (low, high) if low < high else None


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that touch joined."""
    joined: list[Span] = []
    for low, high in sorted(spans):
        if joined and reaches(joined[-1][1], low):
            joined[-1] = joined[-1][0], max(joined[-1][1], high)
        else:
            joined.append((low, high))
    return joined


def corners(ring: tuple[Point, ...]) -> tuple[Point, ...]:
    """An outline without the repeat of its first point."""
    return ring[:-1] if len(ring) > 3 and ring[0] == ring[-1] else ring
