"""The map in the editor, with the selection, the grid and whatever a tool is drawing."""

import math
from collections.abc import Sequence
from itertools import pairwise

import shapely
from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from tabletop.board.editing import KINDS, LAYERS, Item, Kind, outline, outline_of, pieces, shape_of
from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_grid
from tabletop.drawing.palette import INK, WHITE, faded, pen
from tabletop.errors import TabletopError
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, between, nearest_on
from tabletop.systems.protocol.marks import Mark, Tag
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.canvas.scene import Canvas
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.probe import Probe

SELECTED = "#00b4ff"
MOST_HANDLES = 120


class EditorScene(Canvas):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(None, parent)
        self.document = document
        self.probe = Probe()
        self.shows_grid = False
        self.snaps_to_grid = self.snaps_to_walls = True
        self.sketches: Sequence[Sequence[Point]] = ()
        """Outlines that a tool is about to make."""
        self._picture = b"", False
        document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        document, scenario = self.document, self.document.scenario
        if (picture := (scenario.picture, scenario.map.upright)) != self._picture:
            self._picture, self.backdrop = picture, None
            try:
                self.backdrop = (
                    Backdrop(scenario.picture, scenario.map.upright) if scenario.picture else None
                )
            except TabletopError as fault:
                document.said.emit(str(fault))
        doors = (wall for wall in scenario.map.walls if wall.kind == "door" and wall.name)
        # A locked or secret door has a label already.
        self._door_tags = [Tag(d.middle, d.name) for d in doors if not (d.locked or d.secret)]
        self.display(document.system, document.position, scenario.map, self.shows_grid)

    def sketch(self, *outlines: Sequence[Point], marks: Sequence[Mark] = ()) -> None:
        self.sketches, self.tool_marks = outlines, list(marks)
        self.update()

    def passing_marks(self) -> list[Mark]:
        return [*self._door_tags, *self.probe.marks(self.position), *self.tool_marks]

    # What is where

    def item_at(self, pointer: Pointer) -> Item | None:
        scenario, spot = self.document.scenario, shapely.Point(pointer.at)
        if pointer.figure:
            return "figure", [sheet.name for sheet in scenario.figures].index(pointer.figure)
        for kind in KINDS[1:]:
            if (number := self._line_at(kind, pointer)) is not None:
                return kind, number
        for kind in KINDS[1:]:
            # A later piece lies over an earlier one.
            for number, piece in reversed([*enumerate(pieces(scenario, kind))]):
                points = outline_of(kind, piece)
                is_area = len(points) > 3 and shape_of(kind, piece) == "area"
                if is_area and shapely.Polygon(points).intersects(spot):
                    return kind, number
        return None

    def _line_at(self, kind: Kind, pointer: Pointer) -> int | None:
        """The number of the nearest point or line of a kind, if one is within reach."""
        if kind == "wall":
            return self.position.terrain.nearest_wall(pointer.at, pointer.grip)
        if LAYERS[kind].shape == "area":
            return None
        spot, listed = shapely.Point(pointer.at), pieces(self.document.scenario, kind)
        gaps = [Path(outline_of(kind, piece)).shape.distance(spot) for piece in listed]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= pointer.grip else None

    def items_in(self, a: Point, b: Point) -> list[Item]:
        """What a box touches, but only those floors that are wholly inside it."""
        box, scenario = shapely.box(*a, *b), self.document.scenario
        return [
            (kind, number)
            for kind in KINDS
            for number, piece in enumerate(pieces(scenario, kind))
            if (points := outline_of(kind, piece))
            if (box.covers if kind == "scenery" else box.intersects)(Path(points).shape)
        ]

    def handles(self) -> list[tuple[Point, int, bool]]:
        """The drag handles of the one selected outline, as (point, index, is a midpoint).

        There is one at each corner, and one in the middle of each side to make a new corner.
        """
        selection = list(self.document.selection)
        if len(selection) != 1 or (shape := LAYERS[selection[0][0]].shape) == "point":
            return []
        points = outline(self.document.scenario, selection[0])
        middles = [(between(a, b, 0.5), n, True) for n, (a, b) in enumerate(pairwise(points), 1)]
        corners = [(point, number, False) for number, point in enumerate(points)]
        if shape == "segment":
            return corners
        return corners + middles if len(points) <= MOST_HANDLES else []

    def snapped(self, pointer: Pointer, onto_walls: bool = False) -> Point:
        """The pointer's position, snapped to what is near it.

        That is a wall's corner, a wall if `onto_walls`, or a half-square or a hex's centre or
        corner.
        """
        terrain, battlemap, at = self.position.terrain, self.battlemap, pointer.at
        number = terrain.nearest_wall(at, pointer.grip) if self.snaps_to_walls else None
        if number is not None:
            corner = min(terrain.walls[number].points, key=lambda point: math.dist(point, at))
            if math.dist(corner, at) <= pointer.grip:
                return corner
        step = battlemap.square / 2
        x, y = (
            o + round((v - o) / step) * step for v, o in zip(at, battlemap.grid_origin, strict=True)
        )
        if hexes := terrain.hexes:
            nodes = (hexes.snapped(at), *hexes.corners(hexes.at(at)))
            x, y = min(nodes, key=lambda node: math.dist(node, at))
        if self.snaps_to_grid and math.dist((x, y), at) <= 1.5 * pointer.grip:
            at = x, y
        if number is not None and onto_walls:
            spots = (nearest_on(at, a, b) for a, b in terrain.walls[number].segments())
            return min(spots, key=lambda spot: math.dist(spot, at))
        return (
            (round(at[0], 4), round(at[1], 4))
            if at != pointer.at
            else (round(at[0], 2), round(at[1], 2))
        )

    # Painting

    def paint_over_terrain(self, painter: QPainter, frame: Frame) -> None:
        super().paint_over_terrain(painter, frame)
        if self.shows_grid and self.backdrop:
            # On hexes too, since it is by its squares that a picture is brought to scale.
            paint_grid(painter, frame, self.battlemap, faded("#ff2fa0", 0.55))

    def paint_under(self, painter: QPainter, frame: Frame) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(faded(SELECTED, 0.7), 5))
        for item in self.document.selection:
            _trace(painter, frame, outline(self.document.scenario, item))
        painter.setPen(pen(SELECTED, 1.5, 4, 3))
        for lamp in (self.battlemap.lamps[n] for n in self.document.selected("lamp")):
            painter.drawEllipse(frame.to(lamp.at), *2 * [lamp.radius * frame.scale])

    def paint_over(self, painter: QPainter, frame: Frame) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for stroke in (pen(WHITE, 4), pen(INK, 2, 3, 2)):
            painter.setPen(stroke)
            for points in self.sketches:
                _trace(painter, frame, points)
        painter.setPen(pen(INK, 1.2))
        for point, _, is_middle in () if self.sketches else self.handles():
            box = QRectF(0, 0, *(2 * [6 if is_middle else 9]))
            box.moveCenter(frame.to(point))
            painter.setBrush(QColor(SELECTED if is_middle else WHITE))
            painter.drawRect(box)


def _trace(painter: QPainter, frame: Frame, points: Sequence[Point]) -> None:
    if len(points) == 1:
        painter.drawEllipse(frame.to(points[0]), frame.radius + 3, frame.radius + 3)
    else:
        painter.drawPolyline(frame.line(points))
