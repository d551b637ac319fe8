"""The light on the ground: at a point, along a path, and as regions to paint.

A lamp reaches a point if no wall stops the ray from the lamp down to the ground there. The regions
are the same rule for all points at once: a disc, less each wall's shadow.
"""

import math
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.lamps import LIGHTS, Glow, Lamp, Light
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.pauses import STEP, bisect
from tabletop.geometry.plane import Point, crossing, distance_to, exceeds, reaches
from tabletop.geometry.terrain import Pane, Terrain
from tabletop.memo import Memo

ON_THE_WALL = 1e-4
"""Yards within which a lamp hangs on a wall. It then shines on both sides."""
ROUNDNESS = 32
"""The sides in each quarter of a drawn circle."""


class Regions(NamedTuple):
    lit: BaseGeometry
    dim: BaseGeometry
    """The ground that is dim or better."""


class Beam:
    """What one lamp shines on."""

    def __init__(self, terrain: Terrain, at: Point, radius: float) -> None:
        self._terrain, self.at, self.radius = terrain, at, radius
        self._height = terrain.relief.elevation(at) + terrain.measures.lamp_height

    @cached_property
    def _panes(self) -> list[Pane]:
        near = self._terrain.screens.near(shapely.Point(self.at), 2 * self.radius)
        return [pane for pane in near if distance_to(self.at, pane.a, pane.b) > ON_THE_WALL]

    def light_at(self, point: Point) -> Light:
        """The light that this lamp alone gives, which is black where it gives none."""
        distance = math.dist(self.at, point)
        if exceeds(distance, 2 * self.radius):
            return "black"
        drop = self._height - self._terrain.relief.level(point)
        if drop <= 0 or any(self._stops(pane, point, drop) for pane in self._panes):
            return "black"
        return "lit" if reaches(self.radius, distance) else "dim"

    def _stops(self, pane: Pane, point: Point, drop: float) -> bool:
        if (share := crossing(self.at, point, pane.a, pane.b)) is None or reaches(share, 1):
            return False
        height = self._height - drop * share
        return reaches(height, pane.bottom) and reaches(pane.top, height)

    @cached_property
    def regions(self) -> Regions:
        levels = self._terrain.relief.levels_in(disc(self.at, 2 * self.radius))
        dim = shapely.union_all(
            [
                ground.difference(self._shadows(level))
                for level, ground in levels
                if level < self._height
            ]
        )
        return Regions(dim.intersection(disc(self.at, self.radius)), dim)

    def _shadows(self, level: float) -> BaseGeometry:
        """The walls' shadows on ground at one level. Each is its wall, scaled from the lamp."""
        drop, (x, y), outlines = self._height - level, self.at, []
        for pane in self._panes:
            if pane.top <= level or pane.bottom >= self._height:
                continue
            near = max(1.0, drop / (self._height - pane.bottom))
            far = 2 * self.radius / distance_to(self.at, pane.a, pane.b) + 1
            if pane.top < self._height:
                far = min(far, drop / (self._height - pane.top))
            if far > near:
                corners = (pane.a, near), (pane.b, near), (pane.b, far), (pane.a, far)
                outlines.append([(x + (p[0] - x) * k, y + (p[1] - y) * k) for p, k in corners])
        shadows = [shapely.Polygon(outline) for outline in outlines]
        return shapely.union_all([each for each in shadows if each.is_valid and each.area > 1e-9])


class Lighting:
    """The light everywhere on a map, with these lamps shining. Get one from `lighting`."""

    def __init__(
        self, terrain: Terrain, ambient: Light, lamps: tuple[Lamp, ...], glow: Glow | None
    ) -> None:
        self.terrain, self.ambient, self.lamps, self.glow = terrain, ambient, lamps, glow
        self._beams = [terrain.remember(Beam, lamp.at, lamp.radius) for lamp in lamps]
        self._answers = Memo(2000)

    def on(self, terrain: Terrain) -> "Lighting":
        """The same lamps among other walls, as when a door has been opened."""
        return lighting(terrain, self.ambient, self.lamps, self.glow)

    def at(self, point: Point) -> Light:
        if self.ambient == "lit":
            return "lit"
        return self._answers.recall(point, self._at, point)

    def _at(self, point: Point) -> Light:
        if self.glow and (exact := dict(self.glow.spots).get(point)):
            return exact
        stage = LIGHTS.index(self.ambient)
        for beam in self._beams:
            if (stage := min(stage, LIGHTS.index(beam.light_at(point)))) == 0:
                break
        for patch in self.glow.patches if self.glow else ():
            if shapely.intersects_xy(patch.shape, *point):
                stage = (max if patch.is_shadow else min)(stage, LIGHTS.index(patch.light))
        return LIGHTS[stage]

    @cached_property
    def regions(self) -> Regions:
        """Where lamps make the light better than the map's own."""
        lit = shapely.union_all([beam.regions.lit for beam in self._beams])
        dim = shapely.union_all([beam.regions.dim for beam in self._beams])
        for patch in self.glow.patches if self.glow else ():
            if patch.is_shadow:
                lit = lit.difference(patch.shape)
                dim = dim if patch.light == "dim" else dim.difference(patch.shape)
            else:
                lit = lit.union(patch.shape) if patch.light == "lit" else lit
                dim = dim.union(patch.shape)
        found = Regions(areas(lit), areas(lit if self.ambient == "dim" else dim))
        shapely.prepare(found)
        return found

    def stages(self, points: npt.NDArray[np.float64]) -> npt.NDArray[np.intp]:
        """The light at many points, read from the regions, as indices into LIGHTS."""
        found = np.full(len(points), LIGHTS.index(self.ambient), dtype=np.intp)
        if self.ambient != "lit":
            found[shapely.intersects_xy(self.regions.dim, points)] = LIGHTS.index("dim")
            found[shapely.intersects_xy(self.regions.lit, points)] = LIGHTS.index("lit")
        return found

    def shows(self, point: Point, viewer: Point) -> bool:
        """Whether a figure at a point has light enough to be seen from another, walls aside."""
        return is_light_enough(self.terrain, self.at(point), viewer, point)

    def shown_to(self, viewer: Point) -> BaseGeometry:
        """The ground that has light enough to be seen from a point, walls aside."""
        within = self.terrain.measures.seen_within
        dimly = self.regions.dim.intersection(disc(viewer, within("dim")))
        return shapely.union_all([self.regions.lit, dimly, disc(viewer, within(self.ambient))])

    def change_along(self, path: Path, viewer: Point) -> tuple[float, Light] | None:
        """How far a path runs before its light changes, or hides it from a viewer.

        The light that follows is returned too.
        """
        if self.ambient == "lit":
            return None
        first = self.at(path.start), self.shows(path.start, viewer)

        def is_as_at_first(distance: float) -> bool:
            point = path.at(distance)
            return (self.at(point), self.shows(point, viewer)) == first

        stops = sorted({*np.arange(0, path.length, STEP).tolist(), *path.milestones})
        for last, stop in pairwise(stops):
            if not is_as_at_first(stop):
                last, changed = bisect(is_as_at_first, last, stop)
                return last, self.at(path.at(changed))
        return None


def lighting(
    terrain: Terrain, ambient: Light, lamps: tuple[Lamp, ...] = (), glow: Glow | None = None
) -> Lighting:
    """The one `Lighting` for these arguments, so that it can be a key to kept answers."""
    return terrain.remember(Lighting, ambient, lamps, glow)


def is_light_enough(terrain: Terrain, light: Light, viewer: Point, target: Point) -> bool:
    """Whether a target in this light is near enough to be seen."""
    if light == "lit":
        return True
    rise = terrain.relief.elevation(target) - terrain.relief.elevation(viewer)
    return reaches(terrain.measures.seen_within(light), math.hypot(math.dist(viewer, target), rise))


def disc(centre: Point, radius: float) -> BaseGeometry:
    return shapely.Point(centre).buffer(radius, quad_segs=ROUNDNESS)


def areas(shape: BaseGeometry, least: float = 1e-9) -> shapely.MultiPolygon:
    """A shape's polygons, without the lines and specks that cutting leaves."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([part for part in parts if part.area > least])
