"""What the left mouse button does in the editor."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.editing import Item, Kind, mapped, outline, outline_of, shape_of
from tabletop.errors import TabletopError
from tabletop.geometry.plane import Point, between
from tabletop.systems.protocol.marks import Ray, Tag
from tabletop.text import yards
from tabletop.ui.canvas.pointer import Pointer, Tool
from tabletop.ui.canvas.sketching import Sketching, rectangle
from tabletop.ui.editor.scene import EditorScene
from tabletop.ui.editor.selection import SelectionEditor, mended

OPENINGS = "door", "window"


class EditTool(Tool):
    hint = ""

    def __init__(self, scene: EditorScene, selection_editor: SelectionEditor) -> None:
        self.scene, self.document, self.selection_editor = scene, scene.document, selection_editor

    @property
    def is_drawing(self) -> bool:
        return False

    def done(self) -> None:
        """Finish the drawing, on Enter, a double click or a right click."""

    def step_back(self) -> bool:
        """Take back the last point drawn. False if there was none."""
        return False

    def abort(self) -> None:
        self.scene.sketch()


class SelectTool(EditTool):
    hint = "Click or drag a box to select. Drag to move or reshape. Right-click or hold for more."
    _from: Pointer | None = None
    _handle: tuple[Point, int, bool] | None = None
    _held: Item | None = None
    _commit: Callable[[], None] | None = None

    def start(self, pointer: Pointer) -> None:
        selection = self.document.selection
        near = (
            h for h in self.scene.handles() if math.dist(h[0], pointer.at) <= pointer.grip * 0.6
        )
        self._from, self._commit, self._handle = pointer, None, next(near, None)
        self._held = None if self._handle else self.scene.item_at(pointer)
        if self._held and pointer.adds:
            self.document.select(selection ^ {self._held})
        elif self._held and self._held[0] == "scenery" and self._held not in selection:
            # A floor lies under everything, so a drag on it is a box until it has been clicked.
            self.document.select([])
        elif not (self._handle or pointer.adds or self._held in selection):
            self.document.select(filter(None, [self._held]))

    def update(self, pointer: Pointer) -> None:
        if (first := self._from) is None:
            return
        if self._handle:
            self._reshape(self._handle, self.scene.snapped(pointer))
        elif self._held in self.document.selection and self._held:
            self._move(self._held, first, pointer)
        else:
            kept = self.document.selection if first.adds else frozenset()
            self.scene.sketch(rectangle(first.at, pointer.at))
            self._commit = lambda: self.document.select(
                kept | {*self.scene.items_in(first.at, pointer.at)}
            )

    def finish(self, pointer: Pointer) -> None:
        commit, held = self._commit, self._held
        self.abort()
        if commit:
            commit()
        elif held and not pointer.adds:
            self.document.select([held])

    def abort(self) -> None:
        self._from = self._commit = self._held = None
        super().abort()

    def _reshape(self, handle: tuple[Point, int, bool], to: Point) -> None:
        (item,), (old, number, is_middle) = self.document.selection, handle
        points = list(outline(self.document.scenario, item))
        if is_middle:
            points.insert(number, to)
        else:
            points = [to if point == old else point for point in points]
        self.scene.sketch(points)
        self._commit = lambda: self.selection_editor.reshape(item, points)

    def _move(self, held: Item, first: Pointer, pointer: Pointer) -> None:
        """Preview dragging the selection. The corner nearest to where it was grabbed snaps."""
        scenario = self.document.scenario
        x, y = min(outline(scenario, held), key=lambda point: math.dist(point, first.at))
        free = x + pointer.at[0] - first.at[0], y + pointer.at[1] - first.at[1]
        to = self.scene.snapped(replace(pointer, at=free))
        if held[0] == "figure" and (hexes := self.document.position.terrain.hexes):
            to = hexes.snapped(free)
        dx, dy = to[0] - x, to[1] - y
        shapes = (outline(scenario, item) for item in self.selection_editor.carried)
        self.scene.sketch(*([(px + dx, py + dy) for px, py in shape] for shape in shapes))
        self._commit = lambda: self.selection_editor.move((dx, dy))


class DrawTool(Sketching, EditTool):
    """The tool that draws lines and areas, such as walls and zones.

    Clicks give the corners. One drag gives a straight line, or a rectangle if it is an area.
    """

    def __init__(
        self,
        scene: EditorScene,
        selection_editor: SelectionEditor,
        kind: Kind,
        blank: Callable[[], Any],
    ) -> None:
        super().__init__(scene, selection_editor)
        self._kind, self._blank = kind, blank
        shape, is_opening = shape_of(kind, blank()), kind == "wall" and blank().kind in OPENINGS
        self.prepare(shape == "area", is_opening, shape == "segment")
        if kind == "stairs":
            self.hint = "Drag across a platform’s edge, so that one end is on each level."

    def _make(self, points: Sequence[Point]) -> None:
        parts = mended(self._kind, self._blank(), points)
        if parts and self._kind == "platform":
            self.selection_editor.add_platforms(parts)
        elif parts:
            self.selection_editor.add([(self._kind, part) for part in parts])

    def _spot(self, pointer: Pointer) -> Point:
        return self.scene.snapped(pointer, onto_walls=self._kind == "wall" and not self._is_area)

    def _show(self, points: Sequence[Point]) -> None:
        if len(points) < 2:
            self.scene.sketch()
        else:
            a, b = points[-2:]
            self.scene.sketch(points, marks=[Tag(between(a, b, 0.5), yards(math.dist(a, b)))])


class StampTool(EditTool):
    """The tool that sets down a copy of a ready piece, or of the chosen figure, at each click."""

    hint = "Click the map to set one down, and again for another."

    def __init__(
        self,
        scene: EditorScene,
        selection_editor: SelectionEditor,
        kind: Kind,
        sample: Callable[[], Any],
    ) -> None:
        super().__init__(scene, selection_editor)
        self._kind, self._sample = kind, sample
        if kind == "lamp" and self.document.scenario.map.light == "lit":
            self.hint = (
                "Click to set one down. Its light shows once the Map tab’s Light is lowered."
            )

    def hover(self, pointer: Pointer) -> None:
        if piece := self._placed(pointer):
            self.scene.sketch(outline_of(self._kind, piece))

    def start(self, pointer: Pointer) -> None:
        piece = self._placed(pointer)
        if piece and self._kind != "figure":
            self.selection_editor.add([(self._kind, piece)])
        elif piece:
            try:
                self.document.add_figures([piece])
            except TabletopError as fault:
                self.document.said.emit(str(fault))

    def _placed(self, pointer: Pointer) -> Any:
        sample, (x, y) = self._sample(), self.scene.snapped(pointer)
        if sample is None or self._kind == "figure":
            return sample and replace(sample, at=(x, y))
        return mapped(self._kind, sample, lambda p: (round(p[0] + x, 4), round(p[1] + y, 4)))


class ProbeTool(EditTool):
    hint = (
        "Drag from a shooter to a target. The reading stays on the map as you edit; Esc clears it."
    )
    _end = 1

    def start(self, pointer: Pointer) -> None:
        ends = self.scene.probe.ends or ()
        near = [n for n, end in enumerate(ends) if math.dist(end, pointer.at) <= pointer.grip]
        self._end = near[-1] if near else 1
        if not near:
            self.scene.probe.ends = (self._spot(pointer),) * 2

    def update(self, pointer: Pointer) -> None:
        if ends := self.scene.probe.ends:
            spot = self._spot(pointer)
            self.scene.probe.ends = (ends[0], spot) if self._end else (spot, ends[1])
            self.scene.update()

    def _spot(self, pointer: Pointer) -> Point:
        at: Point = self.scene.position[pointer.figure].at if pointer.figure else pointer.at
        return at


class ScaleTool(EditTool):
    hint = "Click both ends of something whose length you know. Then type that length."

    def __init__(
        self,
        scene: EditorScene,
        selection_editor: SelectionEditor,
        measured: Callable[[Point, Point], None],
    ) -> None:
        super().__init__(scene, selection_editor)
        self._measured = measured
        self._from: Point | None = None

    def hover(self, pointer: Pointer) -> None:
        if self._from:
            self.scene.sketch(marks=[Ray(self._from, pointer.at, "", "ruler")])

    update = hover

    def start(self, pointer: Pointer) -> None:
        self._from = self._from or pointer.at

    def finish(self, pointer: Pointer) -> None:
        if (first := self._from) and math.dist(first, pointer.at) > pointer.grip:
            self.hover(pointer)
            self._from = None
            self._measured(first, pointer.at)

    def abort(self) -> None:
        self._from = None
        super().abort()
