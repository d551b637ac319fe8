"""What a side knows of the light: the lamps that it has seen, and the light that shows."""

from collections.abc import Iterator, Mapping
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.board.position import AnyPosition
from tabletop.geometry.lamps import IN_WORDS, Glow, Lamp, Light, Patch
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.light import Lighting, areas, disc, lighting
from tabletop.geometry.sight.visible_area import seen_ground
from tabletop.geometry.terrain import Terrain

SPECK = 1e-3
"""The area in square yards below which a patch of light does not show."""
BY_THE_WALL = 0.01
"""Yards by which a lamp may lie outside the ground in view, as one that hangs on a wall does."""


def glow_seen(true: AnyPosition, known: AnyPosition, side: str | None) -> Glow | None:
    """What must be added to a side's position for it to be lit as the side sees it to be."""
    real, believed = true.lighting, known.lighting
    if real is believed:
        return None
    eyes = tuple(f.at for f in true.friends(side)) if true.rules.fog else None
    patches = true.terrain.remember(_patches, real, believed, eyes)
    patched = lighting(believed.terrain, believed.ambient, believed.lamps, Glow(patches))
    places = (figure.at for figure in known.figures.values())
    spots = tuple((at, real.at(at)) for at in places if real.at(at) != patched.at(at))
    return Glow(patches, spots) if patches or spots else None


def _patches(
    terrain: Terrain, real: Lighting, believed: Lighting, eyes: tuple[Point, ...] | None
) -> tuple[Patch, ...]:
    """Where the two differ in view of the eyes or, with None for those, anywhere."""
    far: BaseGeometry = shapely.box(0, 0, *terrain.size)
    near = far
    if eyes is not None:
        views, limit = {at: terrain.remember(_in_view, at) for at in eyes}, terrain.measures
        far = shapely.union_all(list(views.values()))
        near = shapely.union_all(
            [view.intersection(disc(at, limit.seen_within("dim"))) for at, view in views.items()]
        )
    (lit, dim), (thought_lit, thought_dim) = real.regions, believed.regions
    found = [*_cut("dim", True, thought_lit, lit, far), *_cut("lit", False, lit, thought_lit, far)]
    if real.ambient != "dim":
        found += _cut(real.ambient, True, thought_dim, dim, near)
        found += _cut("dim", False, dim, thought_dim, near)
    # Shadows come first, and the order must not depend on anything out of view.
    return tuple(sorted(found, key=lambda patch: (not patch.is_shadow, patch.light, patch.rings)))


def _cut(
    light: Light, is_shadow: bool, one: BaseGeometry, other: BaseGeometry, view: BaseGeometry
) -> Iterator[Patch]:
    """The patches that are in view and in one region, but not in the other."""
    for part in areas(areas(one.difference(other)).intersection(view), SPECK).geoms:
        for tidy in areas(shapely.normalize(shapely.set_precision(part, 1e-4)), SPECK).geoms:
            rings = (tuple((x, y) for x, y in r.coords) for r in (tidy.exterior, *tidy.interiors))
            yield Patch(light, is_shadow, tuple(rings))


def _in_view(terrain: Terrain, at: Point) -> BaseGeometry:
    return seen_ground(terrain, at).buffer(0)


def lamps_seen(
    position: AnyPosition, eyes: list[Point], remembered: Mapping[int, Lamp]
) -> Mapping[int, Lamp]:
    """The fixed lamps that a side knows after a look from these places, each as it was last seen.

    In the dark, one that is out is found only from near by, but a known one is seen to be out.
    """
    # A lamp is known by its place, since the referee may have removed an earlier one.
    places = {lamp.at: lamp for lamp in remembered.values()}
    remembered = {n: places[lamp.at] for n, lamp in enumerate(position.lamps) if lamp.at in places}
    terrain, found = position.terrain, dict(remembered)
    for number, lamp in enumerate(position.lamps):
        if remembered.get(number) != lamp and any(
            (number in remembered or position.lighting.shows(lamp.at, at))
            and shapely.dwithin(terrain.remember(_in_view, at), shapely.Point(lamp.at), BY_THE_WALL)
            for at in eyes
        ):
            found[number] = lamp
    return dict(sorted(found.items()))


def too_dark(position: AnyPosition, viewer: str, target: str, light: Light) -> str:
    within = position.terrain.measures.seen_within(light)
    return f"{viewer} cannot see {target}, who is {IN_WORDS[light]} and over {within:g} yd away."


def why_unseen(position: AnyPosition, viewer: Any, target: Any) -> str:
    """The refusal of an attack on a figure that is not detected."""
    if (sight := position.sight(viewer, target)).is_light_enough:
        return f"{viewer.name} cannot see {target.name}."
    return too_dark(position, viewer.name, target.name, sight.light)
