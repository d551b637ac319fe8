"""Doors as they look to a side: locks that it has not tried, and secret doors as part of a wall."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import shapely

from tabletop.geometry.plane import Point, distance_to, heading
from tabletop.geometry.terrain import Pane, Terrain
from tabletop.geometry.walls import Wall

TOUCHING = 1e-3
"""Yards within which two ends meet, and a corner counts as straight."""


def as_it_looks(wall: Wall, is_hidden: bool, is_thought_locked: bool) -> Wall:
    """A secret door that has not been found is a wall for as long as it is shut."""
    if wall.kind != "door":
        return wall
    if is_hidden and not wall.open:
        return Wall(wall.points, "wall", wall.height, wall.bottom, False, wall.blocks, wall.armour)
    looks = replace(wall, locked=is_thought_locked and not wall.open, secret=False)
    return wall if looks == wall else looks


def in_keeping(terrain: Terrain, disguised: Wall) -> Wall:
    """A disguised door with the name and material of the wall that it is set in.

    That wall may be out of view, and the door must still be painted as more of it would be.
    """
    near = sorted(terrain.barriers.near(shapely.LineString(disguised.points), TOUCHING))
    dx, dy = heading(*disguised.points[:2])

    def slant(pane: Pane) -> float:
        x, y = heading(pane.a, pane.b)
        return abs(x * dy - y * dx)

    around = (terrain.walls[pane.wall] for pane in sorted(near, key=slant))
    host = next((wall for wall in around if wall.kind in ("wall", "solid")), disguised)
    return replace(disguised, name=host.name, material=host.material)


def blended(walls: Sequence[Wall], secret: Collection[int]) -> tuple[list[Wall], dict[int, int]]:
    """The walls with each of the secret ones made one with the walls that it joins.

    Also returns the new number of each wall that is left as it was.
    """
    kept, changed = dict(enumerate(walls)), set(secret)
    for number in sorted(secret):
        for count in range(2):
            if number not in kept or not (found := _neighbour(kept, number, is_bound=count > 0)):
                break
            other, whole = found
            del kept[max(number, other)]
            kept[number := min(number, other)] = whole
            changed.add(number)
    return list(kept.values()), {old: new for new, old in enumerate(kept) if old not in changed}


def _neighbour(walls: dict[int, Wall], number: int, is_bound: bool) -> tuple[int, Wall] | None:
    """The wall that carries on from another most nearly straight, and the two as one wall.

    They take the neighbour's height and name, unless the first `is_bound` to keep its own.
    """
    piece, choices = walls[number], []
    ends = piece.points[0], piece.points[-1]
    for other, wall in walls.items():
        if other == number or wall.kind != "wall" or wall.open:
            continue
        if is_bound and replace(wall, points=piece.points) != piece:
            continue
        for points in (piece.points, piece.points[::-1]) if ends[0] != ends[1] else ():
            if math.dist(wall.points[-1], points[0]) <= TOUCHING:
                choices.append((_joined(wall.points, points), other))
            elif math.dist(wall.points[0], points[-1]) <= TOUCHING:
                choices.append((_joined(points, wall.points), other))
    if not choices:
        return None
    (_, points), other = min(choices)
    return other, replace(walls[other], points=points)


def _joined(first: Sequence[Point], second: Sequence[Point]) -> tuple[bool, tuple[Point, ...]]:
    """Whether two lines meet at a corner, and the line that they make."""
    is_corner = distance_to(first[-1], first[-2], second[1]) > TOUCHING
    points = (*(first if is_corner else first[:-1]), *second[1:])
    is_ring = len(points) > 4 and math.dist(points[0], points[-1]) <= TOUCHING
    if is_ring and distance_to(points[0], points[-2], points[1]) <= TOUCHING:
        points = (*points[1:-1], points[1])
    return is_corner, points
