"""What the left mouse button does on the map in play."""

import math

from tabletop.board.placing import snapped
from tabletop.geometry.hexes import apart, hexside
from tabletop.geometry.plane import Point, bearing, between
from tabletop.session.intents import Face, Place
from tabletop.systems.protocol.display import Indicate
from tabletop.systems.protocol.marks import Compass, Ghost, Ray, Tag
from tabletop.text import counted, yards
from tabletop.ui.canvas.pointer import Pointer, Tool
from tabletop.ui.models.view_model import PlayModel
from tabletop.ui.table.scene import MapScene


class PlayTool(Tool):
    def __init__(self, scene: MapScene, model: PlayModel) -> None:
        self.scene, self.model = scene, model

    def hover(self, pointer: Pointer) -> None:
        self.model.point_at(pointer.figure)


class OrderTool(PlayTool):
    """The tool that gives orders: a drag plots, and a click adds a waypoint or picks a figure."""

    _dragged: int | None = None
    _indicating = False
    _pivot: Point | None = None
    """The middle of the compass, while one of its arrows is held."""
    _waypoints: tuple[Point, ...] = ()
    _clicked: str | None = None
    """The figure whose sheet to show, from a press on it until that becomes a drag."""

    def start(self, pointer: Pointer) -> None:
        self.abort()
        if (draft := self.model.draft) is None or self.model.form:
            if pointer.figure:
                self.model.click(pointer.figure)
            return
        self._waypoints = handles = draft.handles
        near = [
            n for n, handle in enumerate(handles) if math.dist(handle, pointer.at) <= pointer.grip
        ]
        if compass := self._compass_under(pointer):
            self._pivot = compass.at
            self.update(pointer)
        elif near and not (pointer.figure and self.model.position[pointer.figure].takes_room):
            self._dragged = near[-1]
        elif pointer.figure == draft.figure:
            self._dragged, self._waypoints, self._clicked = 0, (), draft.figure
        elif pointer.figure is not None and (
            self.model.position[pointer.figure].takes_room or draft.order.target
        ):
            self.model.click(pointer.figure)
        elif self.model.preview and self.model.preview.asks_for:
            self._indicating = True
            self.update(pointer)
        else:
            self._dragged = len(handles)
            self.update(pointer)
            self._clicked = pointer.figure

    def _compass_under(self, pointer: Pointer) -> Compass | None:
        """The compass with an arrow under the pointer. Most of a hex is left for other gestures."""
        for mark in self.model.preview.marks if self.model.preview else ():
            if isinstance(mark, Compass) and pointer.figure is None:
                grip = min(pointer.grip, mark.size / 5)
                if any(math.dist(arrow, pointer.at) <= grip for arrow in mark.arrows):
                    return mark
        return None

    def update(self, pointer: Pointer) -> None:
        self._clicked = None
        if self._pivot:
            self.model.send(Face(hexside(bearing(self._pivot, pointer.at))))
        if self._indicating:
            self.model.send(Indicate(pointer.at))
        if self._dragged is None or (draft := self.model.draft) is None:
            return
        before, after = self._waypoints[: self._dragged], self._waypoints[self._dragged + 1 :]
        home = pointer.figure == draft.figure and not before and not after
        self.model.inspect(None)
        self.model.drag(() if home else (*before, pointer.at, *after))

    def finish(self, pointer: Pointer) -> None:
        self.model.end_drag()
        if self._clicked:
            self.model.inspect(self._clicked)
        self.abort()

    def abort(self) -> None:
        self._dragged, self._indicating, self._pivot, self._clicked = None, False, None, None


class RulerTool(PlayTool):
    _from: Point | None = None

    def start(self, pointer: Pointer) -> None:
        self._from = self._spot(pointer)

    def update(self, pointer: Pointer) -> None:
        if self._from:
            start, end = self._from, self._spot(pointer)
            text = yards(math.dist(start, end))
            if hexes := self.model.position.terrain.hexes:
                text = f"{counted(apart(hexes.at(start), hexes.at(end)), 'hex', 'hexes')}, {text}"
            length = Tag(between(start, end, 0.5), text)
            self.scene.tool_marks = [Ray(start, end, "", "ruler"), length]
            self.scene.update()

    def abort(self) -> None:
        self._from, self.scene.tool_marks = None, []
        self.scene.update()

    def _spot(self, pointer: Pointer) -> Point:
        at: Point = self.model.position[pointer.figure].at if pointer.figure else pointer.at
        return at


class RefereeTool(PlayTool):
    """The tool that drags any figure anywhere."""

    _held: str | None = None

    def start(self, pointer: Pointer) -> None:
        self._held = pointer.figure if self.model.viewer.is_referee else None

    def update(self, pointer: Pointer) -> None:
        position = self.model.position
        if held := position.figures.get(self._held or ""):
            self.scene.tool_marks = [Ghost(snapped(position.terrain, pointer.at), held.side)]
            self.scene.update()

    def finish(self, pointer: Pointer) -> None:
        name, was_dragged = self._held, bool(self.scene.tool_marks)
        self.abort()
        if name and was_dragged:
            self.model.send(Place(name, pointer.at))

    def abort(self) -> None:
        self._held, self.scene.tool_marks = None, []
        self.scene.update()
