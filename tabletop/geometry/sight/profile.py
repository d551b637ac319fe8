"""A line of fire as it looks from the side."""

import math
from dataclasses import dataclass

import shapely

from tabletop.geometry.plane import TOLERANCE, Point, crossing
from tabletop.geometry.sight.cover import behind_walls
from tabletop.geometry.sight.silhouette import Body, Eye, depth_along
from tabletop.geometry.terrain import Terrain


@dataclass(frozen=True)
class Upright:
    """A wall, or a platform's edge, on the line of fire."""

    along: float
    bottom: float
    top: float | None
    """None for a wall with no top."""
    label: str
    hidden: float
    """The share of the target that it hides by itself."""


@dataclass(frozen=True)
class Profile:
    """Places are in yards along the line from the eye, and heights above the map's level 0."""

    length: float
    eye: float
    viewer_base: float
    target_base: float
    target_top: float
    ground: tuple[Point, ...]
    """The corners of the ground's surface, each a place and a height."""
    uprights: tuple[Upright, ...]
    """All that the line crosses, and all beside it that hide some of the target, nearest first."""

    @property
    def blocker(self) -> Upright | None:
        """What hides the most."""
        hiding = (upright for upright in self.uprights if upright.hidden)
        return max(hiding, key=lambda upright: upright.hidden, default=None)


def profile(terrain: Terrain, viewer: Point, eye: Eye, target: Body) -> Profile | None:
    """The side view from the eye of a viewer, who may lean. None on a map without height."""
    relief, start = terrain.relief, eye[:2]
    if relief.is_flat or (length := math.dist(start, target.at)) < TOLERANCE:
        return None
    silhouette = behind_walls(terrain, eye, target)
    near = terrain.screens.touching(shapely.LineString([start, target.at]))
    shares = {pane: 0.0 for pane in near if crossing(start, target.at, pane.a, pane.b) is not None}
    shares |= {shadow.pane: shadow.area for shadow in silhouette.shadows}
    uprights = (
        Upright(
            depth_along(start, target.at, pane),
            max(pane.bottom, pane.ground),
            None if pane.top == math.inf else pane.top,
            terrain.obstacle(pane.wall).label,
            share,
        )
        for pane, share in shares.items()
    )
    stretches = relief.section(start, target.at)
    return Profile(
        length,
        eye[2],
        relief.elevation(viewer),
        silhouette.base,
        silhouette.base + silhouette.height,
        tuple((share * length, level) for *ends, level in stretches for share in ends),
        tuple(sorted(uprights, key=lambda upright: (upright.along, upright.bottom))),
    )
