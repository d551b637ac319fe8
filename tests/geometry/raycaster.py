"""A second opinion on cover, by casting rays. It shares no code with `tabletop.geometry`."""

import math
from itertools import pairwise

import numpy as np

RAYS = 200
WIDTH, SILL, LINTEL = 0.6, 1.2, 2.1
SHARES = (np.arange(RAYS) + 0.5) / RAYS


def ground(platforms, x, y):
    """The level at each point: that of the last platform whose outline winds round it."""
    level = np.zeros(np.broadcast(x, y).shape)
    for platform in platforms:
        inside = np.zeros(level.shape, dtype=bool)
        for (ax, ay), (bx, by) in pairwise([*platform.points, platform.points[0]]):
            if ay != by:
                inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / (by - ay))
        level[inside] = platform.height
    return level


def _meets(eye, dx, dy, a, b):
    """How far along each ray it meets a segment's line, and whether it meets the segment."""
    ox, oy, ex, ey = a[0] - eye[0], a[1] - eye[1], b[0] - a[0], b[1] - a[1]
    with np.errstate(divide="ignore", invalid="ignore"):
        turn = dx * ey - dy * ex
        along, across = (ox * ey - oy * ex) / turn, (ox * dy - oy * dx) / turn
    met = (along > 0) & (along <= 1) & (across >= 0) & (across <= 1)
    return np.where(met, along, 0), met


def _levels_about(platforms, eye, dx, dy, along):
    """The higher of the levels just before and just after a place on each ray."""
    shares = along - 1e-7, along + 1e-7
    return np.maximum(*(ground(platforms, eye[0] + s * dx, eye[1] + s * dy) for s in shares))


def underground(platforms, eye, x, y, z):
    """Whether the ray to each point is anywhere inside the earth.

    Over level ground a ray is lowest at one end, so it is tried at its end and at every outline.
    """
    dx, dy, dz = np.subtract(x, eye[0]), np.subtract(y, eye[1]), np.subtract(z, eye[2])
    stopped = z < ground(platforms, x, y)
    for platform in platforms:
        for a, b in pairwise([*platform.points, platform.points[0]]):
            along, met = _meets(eye, dx, dy, a, b)
            if met.any():
                stopped |= met & (
                    eye[2] + along * dz < _levels_about(platforms, eye, dx, dy, along)
                )
    return stopped


def blocked(walls, eye, x, y, z, platforms=()):
    """Whether a wall or the ground stops the ray to each point. Coordinates broadcast."""
    dx, dy, dz = np.subtract(x, eye[0]), np.subtract(y, eye[1]), np.subtract(z, eye[2])
    stopped = np.zeros(np.broadcast(dx, dy, dz).shape, dtype=bool)
    for wall in walls:
        if wall.open or wall.blocks == "movement":
            continue
        top = math.inf if wall.height is None else wall.height
        for a, b in pairwise(wall.points):
            along, met = _meets(eye, dx, dy, a, b)
            if not met.any():
                continue
            height = eye[2] + along * dz
            if platforms:
                level = _levels_about(platforms, eye, dx, dy, along)
                height = height - level
                met &= (level <= 0) | (wall.height is not None)
            solid = (height >= wall.bottom) & (height <= top)
            if wall.kind == "window":
                solid &= (height <= SILL) | (height >= LINTEL)
            stopped |= met & solid
    return stopped | underground(platforms, eye, x, y, z) if platforms else stopped


def hidden_cells(walls, eye, body, by_column=True, platforms=(), base=0):
    """A grid over the body, [across from the viewer's left, up], true where it is hidden.

    The rays of a column share one line on the map, and `by_column` crosses it with each wall once.
    """
    dx, dy = body.at[0] - eye[0], body.at[1] - eye[1]
    offset = (SHARES[:, None] - 0.5) * WIDTH / math.hypot(dx, dy)
    if not by_column:
        offset = np.repeat(offset, RAYS, axis=1)
    x, y = body.at[0] - dy * offset, body.at[1] + dx * offset
    return blocked(walls, eye, x, y, base + SHARES * body.height, platforms)


def hidden_share(walls, eye, body, by_column=True, platforms=(), base=0):
    return np.count_nonzero(hidden_cells(walls, eye, body, by_column, platforms, base)) / RAYS**2
