"""A number for each cell of a grid over the map, in bands, to be shaded."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import Floats, Indices
from tabletop.systems.protocol.tactics import Shading

CELLS = 10_000
CHANCES = (0.005, 0.05, 0.15, 0.3, 0.5, 0.75)
"""The chance at which each band starts. Less than the first is left clear."""
FALLS = (0.001, 0.01, 0.03, 0.1, 0.25, 0.5)
FALL_CELL = 1.0
"""The side of a cell in the map of where figures fall, in yards."""


@dataclass(frozen=True, eq=False)
class Heatmap:
    legend: str
    size: Point
    """The size of the ground that it covers, from the map's corner."""
    bands: Indices
    """The band of each cell, by row and column. 0 is clear."""
    starts: tuple[float, ...]
    is_good: bool = False

    def labels(self) -> list[str]:
        marks = [f"{start * 100:g}" for start in self.starts]
        between = (f"{low}–{high}%" for low, high in pairwise(marks[1:]))
        return [f"under {marks[1]}%", *between, f"over {marks[-1]}%"]


def centres(size: Point, cells: int = CELLS) -> Floats:
    """The centres of about that many square cells, by row and column."""
    side = math.sqrt(size[0] * size[1] / cells)
    counts = [max(1, round(length / side)) for length in size]
    axes = ((np.arange(n) + 0.5) * length / n for n, length in zip(counts, size, strict=True))
    return np.stack(np.meshgrid(*axes), axis=-1)


def shaded(shading: Shading, size: Point, is_good: bool = False) -> Heatmap:
    points = centres(size)
    chances = shading.roughly(points.reshape(-1, 2)).reshape(points.shape[:2])
    return Heatmap(shading.legend, size, np.digitize(chances, CHANCES), CHANCES, is_good)


def fallen(places: Sequence[Point], runs: int, size: Point) -> Heatmap:
    side = max(FALL_CELL, math.sqrt(size[0] * size[1] / CELLS))
    across, down = (math.ceil(length / side) for length in size)
    covered = across * side, down * side
    xs, ys = np.array(places).reshape(-1, 2).T
    counts = np.histogram2d(ys, xs, (down, across), [(0, covered[1]), (0, covered[0])])[0]
    bands = np.digitize(counts / max(1, runs), FALLS).clip(counts > 0)
    return Heatmap("How often in a fight someone falls there", covered, bands, FALLS)
