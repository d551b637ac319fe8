"""Cover both ways along hundreds of lines at once, near enough for a search. Rulings use `cover`.

A cover field pays for itself over thousands of places seen from one. This suits a few dozen places
seen from several, where the view back matters as much.
"""

import numpy as np
import shapely

from tabletop.geometry.sight.cover_field import pane_table
from tabletop.geometry.sight.visible_area import Floats
from tabletop.geometry.terrain import Terrain

COLUMNS = 6
"""The upright lines in which a body is sampled."""
SKY = 10_000
"""A height that only a full wall passes."""


class Crossfire:
    """The walls that stand near each of many lines, from `starts` to `ends`."""

    def __init__(self, terrain: Terrain, starts: Floats, ends: Floats) -> None:
        measures = self._measures = terrain.measures
        margin = max(measures.body_width / 2, measures.lean)
        both = np.concatenate([starts, ends])
        box = shapely.box(*(both.min(0) - margin), *(both.max(0) + margin))
        panes = terrain.remember(pane_table)[terrain.screens.tree.query(box)]
        self._bases = [terrain.relief.elevations(points) for points in (starts, ends)]
        flat = np.hypot(*(ends - starts).T).clip(1e-6)
        self.distance: Floats = np.hypot(flat, self._bases[0] - self._bases[1])
        ahead = (ends - starts) / flat[:, None]
        aside = ahead[:, ::-1] * (-1, 1)
        y1, y2 = (
            aside @ panes[:, at : at + 2].T - (aside * starts).sum(1)[:, None] for at in (0, 2)
        )
        line, pane = np.nonzero((np.minimum(y1, y2) <= margin) & (np.maximum(y1, y2) >= -margin))
        x1, x2 = (((panes[pane, at : at + 2] - starts[line]) * ahead[line]).sum(1) for at in (0, 2))
        y1, y2, length = y1[line, pane], y2[line, pane], flat[line]
        # Most lines are cut right across by a full wall, and need no more work.
        is_cut = (panes[pane, 4] == -np.inf) & (panes[pane, 5] > SKY)
        is_cut &= (np.minimum(y1, y2) < -margin) & (np.maximum(y1, y2) > margin)
        slant = (x2 - x1) / np.where(is_cut, y2 - y1, 1)
        is_cut &= np.abs(x1 - slant * y1 - length / 2) + np.abs(slant) * margin < length / 2
        self._is_cut = np.zeros(len(flat), dtype=bool)
        self._is_cut[line[is_cut]] = True
        kept = (np.maximum(x1, x2) > 0) & (np.minimum(x1, x2) < length) & ~self._is_cut[line]
        line, pane = line[kept], pane[kept]
        # Each pane's ends are held as yards along its line and yards to one side of it.
        self._x, self._y = (x1[kept], x2[kept]), (y1[kept], y2[kept])
        self._line, self._length = line, flat[line]
        self._bottom, self._top = panes[pane, 4], panes[pane, 5]
        self._walled, self._firsts = np.unique(line, return_index=True)

    def hidden(self, eye: float, heights: list[float], backwards: bool = False) -> Floats:
        """For each height, the share of a body at each end that is hidden from its start.

        The viewer has its eye so far above its base, and leans if it may. `backwards` swaps the
        two.
        """
        shares = np.zeros((len(heights), len(self.distance))) + self._is_cut
        if not len(self._line):
            return shares
        measures, (y1, y2) = self._measures, self._y
        x1, x2 = (self._length - x for x in self._x) if backwards else self._x
        viewer, target = self._bases[::-1] if backwards else self._bases
        level = viewer[self._line] + eye
        leans = np.array([0, -measures.lean, measures.lean])[:, None, None]
        columns = ((np.arange(COLUMNS) + 0.5) / COLUMNS - 0.5)[:, None] * measures.body_width
        slope = (columns - leans) / self._length
        off1, off2 = y1 - leans - slope * x1, y2 - leans - slope * x2
        with np.errstate(divide="ignore", invalid="ignore"):
            share = (x1 + (x2 - x1) * off1 / (off1 - off2)) / self._length
            is_met = (off1 * off2 <= 0) & (share > 0) & (share < 1)
            is_raised = self._bottom > -np.inf
            edge = level + (np.where(is_raised, self._bottom, self._top) - level) / share
        edge -= target[self._line]
        low = np.maximum.reduceat(np.where(is_met & ~is_raised, edge, 0), self._firsts, 2)
        high = np.minimum.reduceat(np.where(is_met & is_raised, edge, np.inf), self._firsts, 2)
        along = (-(x1 * (x2 - x1) + y1 * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2)).clip(0, 1)
        is_near = np.hypot(x1 + along * (x2 - x1), y1 + along * (y2 - y1)) <= measures.lean_reach
        may_lean = np.logical_or.reduceat(is_near & is_met[0].any(0), self._firsts)
        for row, height in enumerate(heights):
            shown = (np.minimum(high, height) - np.maximum(low, 0)).clip(0).mean(1) / height
            shares[row, self._walled] = 1 - np.where(may_lean, shown.max(0), shown[0])
        return shares
