"""The ground in view from a point, for shading the map. Rulings use `cover` instead."""

import math

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.plane import Point
from tabletop.geometry.sight.cover import eye_at
from tabletop.geometry.sight.shadows import unshadowed
from tabletop.geometry.terrain import Terrain

NUDGE = 1e-7
"""Radians to either side of a corner at which rays are cast."""
SECTORS = 512
TOUCH = 0.004
"""Yards by which the ground in view is widened, to take in the walls that bound it."""
Floats = npt.NDArray[np.float64]
Indices = npt.NDArray[np.intp]


def vision(terrain: Terrain, at: Point) -> list[Point]:
    """The outline of `seen_ground`, to be filled by the odd-even rule and not stroked.

    Where there are several rings, it goes back to its start after each.
    """
    outlines = shapely.get_rings(shapely.get_parts(seen_ground(terrain, at)))
    rings = [shapely.get_coordinates(ring).tolist() for ring in outlines]
    if len(rings) == 1:
        return [(x, y) for x, y in rings[0]]
    return [(x, y) for ring in rings for x, y in (*ring, rings[0][0])]


def seen_ground(terrain: Terrain, at: Point) -> BaseGeometry:
    """The ground on which one standing figure would be seen by another that stands at a point."""
    relief, standing = terrain.relief, terrain.measures.stances["standing"]
    if not relief.is_flat:
        bounds = shapely.Polygon(_horizon(terrain, at, relief.highest + standing.height))
        seen = unshadowed(terrain, eye_at(terrain, at, standing.eye), bounds.buffer(0))
        # With no platform in view the outline must be a flat map's, or it would betray one.
        if relief.elevation(at) or relief.platforms_touching(seen.buffer(TOUCH)):
            return seen
    return shapely.Polygon(_horizon(terrain, at, standing.height))


def _horizon(terrain: Terrain, at: Point, tall: float) -> Floats:
    """The outline of the ground that is behind no wall that reaches a height."""
    ends = terrain.remember(_tall_walls, tall) - at
    turn = ends[:, 0, 0] * ends[:, 1, 1] - ends[:, 0, 1] * ends[:, 1, 0]
    ends = np.where((turn < 0)[:, None, None], ends[:, ::-1], ends)[np.abs(turn) > 1e-12]
    angles = np.arctan2(ends[..., 1], ends[..., 0])
    may_show = _may_show(ends, angles)
    ends, angles = ends[may_show], angles[may_show]
    corners = np.unique(angles)
    rays = np.sort((np.concatenate([corners - NUDGE, corners + NUDGE]) + math.pi) % math.tau)
    rays -= math.pi
    # Each wall is met only by the run of rays between its ends, which may wrap round.
    first, last = np.searchsorted(rays, angles).T
    wall, ray = runs(first, (last - first) % len(rays), len(rays))
    a, run = ends[wall, 0], (ends[:, 1] - ends[:, 0])[wall]
    cos, sin = np.cos(rays), np.sin(rays)
    reach = (a[:, 0] * run[:, 1] - a[:, 1] * run[:, 0]) / (
        cos[ray] * run[:, 1] - sin[ray] * run[:, 0]
    )
    nearest = np.full(len(rays), 2 * math.hypot(*terrain.size))
    np.minimum.at(nearest, ray, np.abs(reach))
    outline = shapely.LineString(np.stack([cos, sin], 1) * nearest[:, None] + at)
    return shapely.get_coordinates(outline.simplify(1e-3, preserve_topology=False))


def runs(first: Indices, counts: Indices, around: int) -> tuple[Indices, Indices]:
    """Runs of consecutive places on a circle, expanded into arrays of wall numbers and places.

    Wall n covers `counts[n]` places from `first[n]`, and the circle has `around` places.
    """
    starts = np.repeat(counts.cumsum() - counts - first, counts)
    return np.repeat(np.arange(len(counts)), counts), (np.arange(counts.sum()) - starts) % around


def _may_show(ends: Floats, angles: Floats) -> Indices:
    """The indices of the walls that may be in view.

    Most walls lie wholly behind others, and a coarse horizon finds them cheaply. Nothing shows in a
    sector beyond the far end of a wall that spans the whole of it.
    """
    first, last = np.floor(angles * (SECTORS / math.tau)).astype(np.intp).T
    wall, sector = runs(first, (last - first) % SECTORS + 1, SECTORS)
    spans = (sector != (first % SECTORS)[wall]) & (sector != (last % SECTORS)[wall])
    one, other = np.hypot(ends[..., 0], ends[..., 1]).T
    nearest = (one + other - np.hypot(*(ends[:, 1] - ends[:, 0]).T)) / 2
    horizon = np.full(SECTORS, np.inf)
    np.minimum.at(horizon, sector[spans], np.maximum(one, other)[wall[spans]])
    return np.unique(wall[nearest[wall] <= horizon[sector] + 1e-9])


def _tall_walls(terrain: Terrain, tall: float) -> Floats:
    """The segments of the walls that reach a height, and of a frame round the map.

    They are split where they cross, so that each crossing is a corner.
    """
    width, height = terrain.size
    lines = [pane[:2] for pane in terrain.screens.panes if pane.is_grounded and pane.top >= tall]
    frame = shapely.box(-1, -1, width + 1, height + 1).exterior
    pieces = shapely.get_parts(shapely.union_all([frame, shapely.MultiLineString(lines)]))
    points, owner = shapely.get_coordinates(pieces, return_index=True)
    return np.stack([points[:-1], points[1:]], axis=1).compress(owner[:-1] == owner[1:], axis=0)
