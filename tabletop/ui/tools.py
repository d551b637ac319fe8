"""What the left mouse button does on the map in play."""

import math

from tabletop.board.placing import snapped
from tabletop.geometry.hexes import apart, hexside
from tabletop.geometry.plane import Point, bearing, between
from tabletop.systems.protocol.display import Indicate, Pick
from tabletop.systems.protocol.marks import Compass, Ghost, Ray, Tag
from tabletop.text import counted, yards
from tabletop.ui.canvas_view import Pointer, Tool
from tabletop.ui.scene import MapScene


class PlayTool(Tool):
    def __init__(self, scene: MapScene) -> None:
        self.scene, self.session = scene, scene.session

    def hover(self, pointer: Pointer) -> None:
        self.session.point_at(pointer.figure)


class OrderTool(PlayTool):
    """Drag the figure to plot, click the ground to add a waypoint, click a figure to pick it."""

    _dragged: int | None = None
    _indicating = False
    _pivot: Point | None = None
    """The middle of the compass, while one of its arrows is held."""
    _waypoints: tuple[Point, ...] = ()

    def start(self, pointer: Pointer) -> None:
        self.abort()
        if (draft := self.session.draft) is None:
            return
        self._waypoints = handles = draft.handles
        near = [
            n for n, handle in enumerate(handles) if math.dist(handle, pointer.at) <= pointer.grip
        ]
        if compass := self._compass_under(pointer):
            self._pivot = compass.at
            self.update(pointer)
        elif near and not (pointer.figure and self.session.position[pointer.figure].takes_room):
            self._dragged = near[-1]
        elif pointer.figure == draft.figure:
            self._dragged, self._waypoints = 0, ()
        elif pointer.figure is not None and (
            self.session.position[pointer.figure].takes_room or draft.order.target
        ):
            self.session.amend(Pick(pointer.figure))
        elif self.session.preview and self.session.preview.asks_for:
            self._indicating = True
            self.update(pointer)
        else:
            self._dragged = len(handles)
            self.update(pointer)

    def _compass_under(self, pointer: Pointer) -> Compass | None:
        """However far out the view is zoomed, most of each hex is left for other gestures."""
        for mark in self.session.preview.marks if self.session.preview else ():
            if isinstance(mark, Compass) and pointer.figure is None:
                grip = min(pointer.grip, mark.size / 5)
                if any(math.dist(arrow, pointer.at) <= grip for arrow in mark.arrows):
                    return mark
        return None

    def update(self, pointer: Pointer) -> None:
        if self._pivot and (draft := self.session.draft):
            self.session.redraft(draft.facing(hexside(bearing(self._pivot, pointer.at))))
        if self._indicating:
            self.session.amend(Indicate(pointer.at))
        if self._dragged is None or (draft := self.session.draft) is None:
            return
        before, after = self._waypoints[: self._dragged], self._waypoints[self._dragged + 1 :]
        home = pointer.figure == draft.figure and not before and not after
        self.session.redraft(draft.through(() if home else (*before, pointer.at, *after)))

    def finish(self, pointer: Pointer) -> None:
        self.abort()

    def abort(self) -> None:
        self._dragged, self._indicating, self._pivot = None, False, None


class RulerTool(PlayTool):
    _from: Point | None = None

    def start(self, pointer: Pointer) -> None:
        self._from = self._spot(pointer)

    def update(self, pointer: Pointer) -> None:
        if self._from:
            start, end = self._from, self._spot(pointer)
            text = yards(math.dist(start, end))
            if hexes := self.session.position.terrain.hexes:
                text = f"{counted(apart(hexes.at(start), hexes.at(end)), 'hex', 'hexes')}, {text}"
            length = Tag(between(start, end, 0.5), text)
            self.scene.tool_marks = [Ray(start, end, "", "ruler"), length]
            self.scene.update()

    def abort(self) -> None:
        self._from, self.scene.tool_marks = None, []
        self.scene.update()

    def _spot(self, pointer: Pointer) -> Point:
        at: Point = self.session.position[pointer.figure].at if pointer.figure else pointer.at
        return at


class RefereeTool(PlayTool):
    """Drag any figure anywhere."""

    _held: str | None = None

    def start(self, pointer: Pointer) -> None:
        self._held = pointer.figure if self.session.viewer is None else None

    def update(self, pointer: Pointer) -> None:
        if self._held:
            position = self.session.position
            self.scene.tool_marks = [
                Ghost(snapped(position.terrain, pointer.at), position[self._held].side)
            ]
            self.scene.update()

    def finish(self, pointer: Pointer) -> None:
        name, was_dragged = self._held, bool(self.scene.tool_marks)
        self.abort()
        if name and was_dragged:
            relocate = self.session.match.system.rulings.relocate
            self.session.do(lambda referee: relocate(referee, name, pointer.at))

    def abort(self) -> None:
        self._held, self.scene.tool_marks = None, []
        self.scene.update()
