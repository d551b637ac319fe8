"""Walls thickened by a base's radius, with few corners but every gap left open that a base fits."""

import math
from itertools import pairwise

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.movement.path_cost import SLACK
from tabletop.geometry.plane import TOLERANCE

Shapes = npt.NDArray[np.object_]
Vectors = npt.NDArray[np.float64]
SIDES = 2
"""The sides to a quarter circle round the end of a wall."""
ROUGHNESS = 0.01
"""The yards by which a chord may stray from the stretch of curve that it stands for."""


def padded(shapes: Shapes, radius: float | Vectors, sides: int) -> Shapes:
    """Everything within `radius` of each point or segment, drawn with `sides` to a quarter circle.

    The corners are pushed out until the flats between them clear the true circle.
    """
    return np.asarray(shapely.buffer(shapes, corner_reach(radius, sides), quad_segs=sides))


def corner_reach(radius: float | Vectors, sides: int) -> float | Vectors:
    """How far from a wall the corners of its padding are."""
    return radius / math.cos(math.pi / (4 * sides)) + SLACK


def padded_walls(lines: BaseGeometry, radius: float, area: BaseGeometry) -> Shapes:
    """Shapes that cover everything within `radius` of the lines.

    Each is shaved flat where it would close a gap to another, or to the area's edge.
    """
    stretches = [part for line in shapely.get_parts(lines) for part in _stretches(line)]
    # A centre may go right up to the edge, as it could to a wall that stood a radius outside.
    edge = shapely.get_coordinates(area.buffer(radius, join_style="mitre").envelope)
    edges = [np.array(ends) for ends in pairwise(edge)]
    stretches = [*edges, *stretches]
    while True:
        chords = np.asarray(shapely.linestrings([(each[0], each[-1]) for each in stretches]))
        strays = np.array([_stray(each) for each in stretches])
        tree = shapely.STRtree(chords)
        one, other = tree.query(chords, "dwithin", 2 * corner_reach(radius + strays.max(), SIDES))
        spare = shapely.distance(chords[one], chords[other]) - 2 * radius
        doubt = strays[one] + strays[other]
        is_gap = (one >= len(edges)) & (spare + doubt > TOLERANCE)
        one, other, spare, doubt = one[is_gap], other[is_gap], spare[is_gap], doubt[is_gap]
        gaps = shapely.get_coordinates(shapely.shortest_line(chords[one], chords[other]))
        gaps = gaps.reshape(-1, 2, 2)
        # Only the true curve can tell whether a base fits, unless a third wall fills the gap.
        unsure = np.flatnonzero((spare <= 2 * doubt) & (strays[one] > TOLERANCE))
        middles = shapely.points(gaps[unsure].mean(1))
        filled = tree.query(middles, "dwithin", radius - 4 * ROUGHNESS)[0]
        if not (rough := set(one[np.delete(unsure, filled)].tolist())):
            break
        stretches = [
            part
            for number, each in enumerate(stretches)
            for part in (_halves(each) if number in rough else [each])
        ]
    pads = padded(chords, radius + strays, SIDES)
    for number, (near, far), left in zip(one, gaps, spare - doubt, strict=True):
        if left > TOLERANCE:
            kept = radius + strays[number] + min(SLACK, left / 4)
            pads[number] &= _behind(near, far, kept, pads[number].length)
    return pads[len(edges) :]


def _stretches(line: BaseGeometry) -> list[Vectors]:
    """A line's points, cut into runs that are each nearly straight."""
    points = shapely.get_coordinates(line)
    if len(points) == 2:
        return [points]
    # Each point carries its number as a height, to tell which of them are kept.
    numbered = shapely.linestrings(np.column_stack([points, np.arange(len(points))]))
    kept = shapely.get_coordinates(shapely.simplify(numbered, ROUGHNESS), include_z=True)
    ends = sorted({0, *kept[:, 2].astype(int).tolist(), len(points) - 1})
    return [points[first : last + 1] for first, last in pairwise(ends)]


def _halves(stretch: Vectors) -> list[Vectors]:
    middle = len(stretch) // 2
    return [stretch[: middle + 1], stretch[middle:]]


def _stray(stretch: Vectors) -> float:
    """How far a run of points gets from its chord."""
    if len(stretch) == 2:
        return 0.0
    offsets = stretch - stretch[0]
    chord = offsets[-1]
    shares = np.clip(offsets @ chord / (chord @ chord or 1), 0, 1)
    return float(np.hypot(*(offsets - shares[:, None] * chord).T).max())


def _behind(near: Vectors, far: Vectors, distance: float, size: float) -> BaseGeometry:
    """A big box that comes `distance` of the way across a gap, and is square to it."""
    ahead = (far - near) / math.dist(near, far)
    front, back, side = near + ahead * distance, near - ahead * size, ahead[::-1] * (-size, size)
    return shapely.Polygon([front + side, front - side, back - side, back + side])
