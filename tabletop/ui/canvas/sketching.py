"""The gesture that draws a line or an outline on a map, in the editor and in play."""

import math
from collections.abc import Sequence

from tabletop.geometry.plane import Point
from tabletop.ui.canvas.pointer import Pointer, Tool


def rectangle(a: Point, b: Point) -> list[Point]:
    return [a, (b[0], a[1]), b, (a[0], b[1]), a]


class Sketching(Tool):
    """Clicks give the corners. One drag gives a straight line, or a rectangle if it is an area."""

    hint = ""

    def prepare(self, is_area: bool, is_opening: bool, has_two_ends: bool = False) -> None:
        self._is_area, self._points = is_area, list[Point]()
        self._has_two_ends = has_two_ends or is_opening
        self._dragged_to: Point | None = None
        self.hint = "Click each corner and then double-click or press Enter, or drag a "
        self.hint += "rectangle." if is_area else "straight line."
        if is_opening:
            self.hint = "Drag from one end to the other. Laid along a wall, it makes its own gap."

    def _spot(self, pointer: Pointer) -> Point:
        """Where a corner goes."""
        raise NotImplementedError

    def _show(self, points: Sequence[Point]) -> None:
        raise NotImplementedError

    def _make(self, points: Sequence[Point]) -> None:
        raise NotImplementedError

    @property
    def is_drawing(self) -> bool:
        return bool(self._points)

    def hover(self, pointer: Pointer) -> None:
        if self._points:
            self._show([*self._points, self._spot(pointer)])

    def start(self, pointer: Pointer) -> None:
        spot, self._dragged_to = self._spot(pointer), None
        closes = len(self._points) > 2 and math.dist(pointer.at, self._points[0]) <= pointer.grip
        self._points.append(self._points[0] if closes else spot)
        if closes or (self._has_two_ends and len(self._points) == 2):
            self.done()

    def update(self, pointer: Pointer) -> None:
        if len(self._points) == 1:
            self._dragged_to = self._spot(pointer)
            self._show(self._dragged(self._dragged_to))

    def finish(self, pointer: Pointer) -> None:
        if self._dragged_to and self._points and self._dragged_to != self._points[0]:
            self._points = self._dragged(self._dragged_to)
            self.done()

    def double_click(self, pointer: Pointer) -> None:
        self.done()

    def done(self) -> None:
        points = self._points
        self.abort()
        if len(points) > 1 + self._is_area:
            self._make(points)

    def step_back(self) -> bool:
        had_points, self._points = bool(self._points), self._points[:-1]
        self._show(self._points)
        return had_points

    def abort(self) -> None:
        self._points, self._dragged_to = [], None
        super().abort()

    def _dragged(self, to: Point) -> list[Point]:
        return rectangle(self._points[0], to) if self._is_area else [self._points[0], to]
