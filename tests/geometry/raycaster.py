"""A second opinion on cover, by casting rays. It shares no code with `tabletop.geometry`."""

import math
from itertools import pairwise

import numpy as np

RAYS = 200
WIDTH, SILL, LINTEL = 0.6, 1.2, 2.1
SHARES = (np.arange(RAYS) + 0.5) / RAYS


def blocked(walls, eye, x, y, z):
    """Whether a wall stops the ray to each point. The coordinates broadcast together."""
    dx, dy, dz = np.subtract(x, eye[0]), np.subtract(y, eye[1]), np.subtract(z, eye[2])
    stopped = np.zeros(np.broadcast(dx, dy, dz).shape, dtype=bool)
    for wall in walls:
        if wall.open or wall.blocks == "movement":
            continue
        top = math.inf if wall.height is None else wall.height
        for (ax, ay), (bx, by) in pairwise(wall.points):
            ox, oy, ex, ey = ax - eye[0], ay - eye[1], bx - ax, by - ay
            with np.errstate(divide="ignore", invalid="ignore"):
                turn = dx * ey - dy * ex
                along, across = (ox * ey - oy * ex) / turn, (ox * dy - oy * dx) / turn
                met = (along > 0) & (along <= 1) & (across >= 0) & (across <= 1)
                if not met.any():
                    continue
                height = eye[2] + along * dz
            solid = (height >= wall.bottom) & (height <= top)
            if wall.kind == "window":
                solid &= (height <= SILL) | (height >= LINTEL)
            stopped |= met & solid
    return stopped


def hidden_cells(walls, eye, body, by_column=True):
    """A grid over the body, [across from the viewer's left, up], true where it is hidden.

    The rays of a column share one line on the map, and `by_column` crosses it with each wall once.
    """
    dx, dy = body.at[0] - eye[0], body.at[1] - eye[1]
    offset = (SHARES[:, None] - 0.5) * WIDTH / math.hypot(dx, dy)
    if not by_column:
        offset = np.repeat(offset, RAYS, axis=1)
    return blocked(
        walls, eye, body.at[0] - dy * offset, body.at[1] + dx * offset, SHARES * body.height
    )


def hidden_share(walls, eye, body, by_column=True):
    return np.count_nonzero(hidden_cells(walls, eye, body, by_column)) / RAYS**2
