"""A plain picture for a dungeon that has none, so that its floor stands out from the rock."""

import math
import struct
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import numpy.typing as npt

from tabletop import progress
from tabletop.geometry.plane import Point

PALETTE = bytes.fromhex("4b4f58 e9e4d6 b5d3df d3cebf a2c0cd")
ROCK, FLOOR, WATER = range(3)
LINED = 2
"""What is added to a floor's or water's colour where a grid line runs."""
PER_SQUARE = 48
LONGEST = 3000
"""Pixels along a side of the picture."""


def floor_plan(
    outlines: Sequence[Sequence[Point]], water: Sequence[Point], size: Point, square: float
) -> bytes:
    """A PNG of the floor inside closed outlines. `water` is the corner of each flooded square."""
    squares = size[0] / square, size[1] / square
    step = min(PER_SQUARE, LONGEST / max(squares))
    step = math.floor(step) or step
    width, height = (max(1, round(side * step)) for side in squares)
    edges = [(*a, *b) for outline in outlines for a, b in pairwise(outline)]
    x0, y0, x1, y1 = np.array(edges).reshape(-1, 4).T * step / square
    plan, across = np.zeros((height, width), np.uint8), np.arange(width) + 0.5
    for row in progress.each("Drawing the floor", range(height)):
        cut = (y0 <= row + 0.5) != (y1 <= row + 0.5)
        crossings = x0[cut] + (row + 0.5 - y0[cut]) / (y1[cut] - y0[cut]) * (x1[cut] - x0[cut])
        plan[row] = np.searchsorted(np.sort(crossings), across) % 2
    for corner in water:
        left, top = (round(at / square * step) for at in corner)
        if min(left, top) >= 0:
            pool = plan[top : top + int(step), left : left + int(step)]
            pool[pool == FLOOR] = WATER
    if step >= 8:
        is_line = np.logical_or.outer(np.arange(height) % step == 0, np.arange(width) % step == 0)
        plan[is_line & (plan != ROCK)] += LINED
    return _png(plan)


def _png(plan: npt.NDArray[np.uint8]) -> bytes:
    """The picture as a PNG. Qt would write it, but the command line must not load Qt."""
    height, width = plan.shape
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + PALETTE,
        b"IDAT" + zlib.compress(np.pad(plan, ((0, 0), (1, 0))).tobytes()),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
