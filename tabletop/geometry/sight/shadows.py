"""The ground on which panes hide a standing figure from an eye, where levels differ."""

import math

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.sight.silhouette import Eye
from tabletop.geometry.terrain import Terrain

CRACK = 1e-3
"""Yards. Shadows that should meet may leave a gap of up to twice this, by rounding."""


def unshadowed(terrain: Terrain, eye: Eye, within: BaseGeometry) -> BaseGeometry:
    """The part of an area in which a standing figure would not have full cover from an eye."""
    relief, measures = terrain.relief, terrain.measures
    head = measures.stances["standing"].height * measures.cover["full"].share
    rows = [
        (*pane.a, *pane.b, -math.inf if pane.is_grounded else pane.bottom, pane.top)
        for pane in terrain.screens.touching(within)
    ]
    panes = np.array(rows, dtype=float).reshape(-1, 6)
    shapely.prepare(within)
    tops = np.flatnonzero(shapely.intersects(within, relief.open_tops)).tolist()
    floors = [(relief.open_tops[n] & within, relief.platforms[n].height) for n in tops]
    floors.append((within - shapely.union_all([relief.open_tops[n] for n in tops]), 0.0))
    seen = []
    for floor, level in floors:
        shadows = _shadows(panes, eye, level, level + head, 2 * math.hypot(*terrain.size))
        shapely.prepare(floor)
        hidden = shapely.union_all(shadows[shapely.intersects(floor, shadows)])
        seen.append((floor - hidden).buffer(CRACK / 10, join_style="mitre"))
    whole = shapely.union_all(seen)
    return whole.buffer(-CRACK, join_style="mitre").buffer(CRACK, join_style="mitre")


def _shadows(
    panes: npt.NDArray[np.float64], eye: Eye, feet: float, head: float, far: float
) -> npt.NDArray[np.object_]:
    """For each pane that hides any, the places where it hides all that is between two heights.

    That depends only on the share of the way there at which the pane stands, so each shadow lies
    between two copies of its pane, enlarged about the eye.
    """
    a, b = panes[:, 0:2] - eye[:2], panes[:, 2:4] - eye[:2]
    off_line = np.abs(a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / np.hypot(*(b - a).T)
    least, most = off_line / far, np.ones(len(panes))
    # The ray to the head must pass under the top, and the ray to the feet over the bottom.
    for rise, room in (
        (head - eye[2], panes[:, 5] - eye[2]),
        (eye[2] - feet, eye[2] - panes[:, 4]),
    ):
        if rise > 0:
            most = np.minimum(most, room / rise)
        elif rise < 0:
            least = np.maximum(least, room / rise)
        else:
            most = np.where(room < 0, 0, most)
    casts = (least < most - 1e-9) & (off_line > 1e-6)
    a, b, least, most = a[casts], b[casts], least[casts, None], most[casts, None]
    corners = np.stack([a / most, b / most, b / least, a / least], axis=1)
    return np.asarray(shapely.polygons(corners + eye[:2]))
