"""Moving, turning, copying and reshaping whatever is selected."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.editing import (
    KINDS,
    LAYERS,
    Item,
    Kind,
    changed,
    fresh_name,
    mapped,
    outline,
    outline_of,
    pieces,
    reshaped,
    with_pieces,
)
from tabletop.board.facing import facing
from tabletop.board.roofs import stacked, with_fittings, with_parapet_moved
from tabletop.geometry.hexes import SIXTH, hexside
from tabletop.geometry.plane import Point
from tabletop.geometry.relief import Platform
from tabletop.geometry.walls import outlines, repaired
from tabletop.ui.editor.document import Document

COPY_OFFSET = 1.5


def mended(kind: Kind, piece: Any, points: Sequence[Point]) -> list[Any]:
    """The piece with these points: two pieces if they cross, and none if they make nothing."""
    if kind == "wall":
        return repaired(replace(piece, points=tuple(points)))
    if LAYERS[kind].shape == "segment":
        return [reshaped(kind, piece, points)] if points[0] != points[1] else []
    return [reshaped(kind, piece, ring) for ring in outlines(points)]


class SelectionEditor:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._copied: list[tuple[Kind, Any]] = []

    @property
    def carried(self) -> set[Item]:
        """What is moved or copied with the selection. A platform takes its parapet and stairs."""
        return with_fittings(self._document.scenario.map, self._document.selection)

    def add_platforms(self, new: Sequence[Platform]) -> None:
        """Add newly drawn platforms, each on top of the ground that it was drawn on."""
        scenario, number = self._document.scenario, 0
        for drawn in new:
            old, (number, platform) = scenario.map.platforms, stacked(scenario.map, drawn)
            scenario = with_pieces(scenario, "platform", [*old[:number], platform, *old[number:]])
        self._document.attempt(scenario, select=[("platform", number)])

    def add(self, new: Sequence[tuple[Kind, Any]]) -> None:
        """Add pieces to the scenario, and select them."""
        scenario, added = self._document.scenario, list[Item]()
        for kind, piece in new:
            old = pieces(scenario, kind)
            if kind == "figure":
                piece = replace(piece, name=fresh_name(piece.name, [sheet.name for sheet in old]))
            added.append((kind, len(old)))
            scenario = with_pieces(scenario, kind, [*old, piece])
        self._document.attempt(scenario, select=added)

    def move(self, by: Point, topic: str = "") -> None:
        self._map(lambda p: (round(p[0] + by[0], 6), round(p[1] + by[1], 6)), topic)

    def nudge(self, by: Point) -> None:
        """Move the selection by one press of an arrow key.

        Figures on hexes go a whole hex, or they would snap straight back.
        """
        document = self._document
        if (hexes := document.position.terrain.hexes) and (figures := document.selected("figure")):
            at = document.scenario.figures[figures[0]].at
            x, y = hexes.nudged(at, by)
            by = x - at[0], y - at[1]
        self.move(by, "nudging")

    def turn(self, degrees: float) -> None:
        """Turn the selection about its centre.

        Figures on hexes, with nothing else selected, each face the next side. A lone figure turns
        where it stands.
        """
        document = self._document
        if document.position.terrain.hexes and {k for k, _ in document.selection} == {"figure"}:
            self._face(math.copysign(SIXTH, degrees))
            return
        if len(document.selection) == 1 and document.selected("figure"):
            self._face(degrees)
            return
        points = [
            point for item in document.selection for point in outline(document.scenario, item)
        ]
        if not points:
            return
        cx, cy = (sum(axis) / len(axis) for axis in zip(*set(points), strict=True))
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

        def turned(point: Point) -> Point:
            x, y = point[0] - cx, point[1] - cy
            return round(cx + x * cos - y * sin, 6), round(cy + x * sin + y * cos, 6)

        self._map(turned, "turning")

    def reshape(self, item: Item, points: Sequence[Point]) -> None:
        document, (kind, number) = self._document, item
        old = pieces(document.scenario, kind)
        if parts := mended(kind, old[number], points):
            new = [*old[:number], parts[0], *old[number + 1 :], *parts[1:]]
            scenario = with_pieces(document.scenario, kind, new)
            if kind == "platform":
                scenario = with_parapet_moved(scenario, old[number], parts[0])
            document.attempt(scenario)

    def copy(self) -> None:
        items = sorted(self.carried, key=lambda item: (KINDS.index(item[0]), item[1]))
        self._copied = [(kind, pieces(self._document.scenario, kind)[n]) for kind, n in items]

    def paste(self) -> None:
        """Add the copied pieces.

        Each copy lands a little further on, towards the middle of the map.
        """
        points = [p for kind, piece in self._copied for p in outline_of(kind, piece)]
        if not points:
            return
        size = self._document.scenario.map.size
        dx, dy = (math.copysign(COPY_OFFSET, size[i] / 2 - points[0][i]) for i in (0, 1))
        self._copied = [
            (k, mapped(k, piece, lambda p: (p[0] + dx, p[1] + dy))) for k, piece in self._copied
        ]
        self.add(self._copied)

    def duplicate(self) -> None:
        self.copy()
        self.paste()

    def select_walls(self, *kinds: str) -> None:
        walls = enumerate(self._document.scenario.map.walls)
        self._document.select(("wall", n) for n, wall in walls if not kinds or wall.kind in kinds)

    def _face(self, by: float) -> None:
        document, position = self._document, self._document.position

        def turned(_: Kind, sheet: Any) -> Any:
            way = facing(position, position[sheet.name]) + by
            snapped = hexside(way) if position.terrain.hexes else round(way / by) * by % 360
            return replace(sheet, facing=float(snapped))

        document.attempt(changed(document.scenario, document.selection, turned), "turning")

    def _map(self, to: Callable[[Point], Point], topic: str) -> None:
        document = self._document
        moved = changed(document.scenario, self.carried, lambda kind, p: mapped(kind, p, to))
        document.attempt(moved, topic)
