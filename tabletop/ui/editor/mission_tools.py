"""The editor's tools for a mission: a zone, a door to name and a patrol."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tabletop.board.editing import changed
from tabletop.board.scenario import MAX_WAYPOINTS
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import outlines
from tabletop.systems.protocol.marks import Ring
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.canvas.sketching import Sketching
from tabletop.ui.editor.scene import EditorScene
from tabletop.ui.editor.selection import SelectionEditor
from tabletop.ui.editor.tools import EditTool


class ZoneTool(Sketching, EditTool):
    """The tool that draws one zone, and hands over its outline."""

    def __init__(
        self,
        scene: EditorScene,
        selection_editor: SelectionEditor,
        drawn: Callable[[tuple[Point, ...]], None],
    ) -> None:
        super().__init__(scene, selection_editor)
        self._drawn = drawn
        self.prepare(is_area=True, is_opening=False)
        self.hint = "Draw the zone: drag a rectangle, or click each corner and press Enter."

    def _spot(self, pointer: Pointer) -> Point:
        return self.scene.snapped(pointer)

    def _show(self, points: Sequence[Point]) -> None:
        self.scene.sketch(points)

    def _make(self, points: Sequence[Point]) -> None:
        if len(rings := outlines(points)) == 1:
            self._drawn(rings[0])
        else:
            self.document.said.emit("Draw one zone, with edges that do not cross.")


class DoorTool(EditTool):
    """The tool that hands over the number of the door that is clicked."""

    hint = "Click one of the ringed doors."

    def __init__(
        self, scene: EditorScene, selection_editor: SelectionEditor, picked: Callable[[int], None]
    ) -> None:
        super().__init__(scene, selection_editor)
        self._picked = picked

    def hover(self, pointer: Pointer) -> None:
        doors = (wall for wall in self.document.scenario.map.walls if wall.kind == "door")
        self.scene.sketch(marks=[Ring(door.middle, "warning") for door in doors])

    def finish(self, pointer: Pointer) -> None:
        terrain = self.scene.position.terrain
        if (number := terrain.nearest_wall(pointer.at, 2 * pointer.grip, "door")) is not None:
            self._picked(number)


class PatrolTool(Sketching, EditTool):
    """The tool that draws a guard's loop. A guard with a patrol starts unaware."""

    def __init__(self, scene: EditorScene, selection_editor: SelectionEditor) -> None:
        super().__init__(scene, selection_editor)
        self.prepare(is_area=False, is_opening=False)
        self.hint = "Click a guard, then each point of its round, and then the guard again."
        self._guard = ""

    def start(self, pointer: Pointer) -> None:
        if not self.is_drawing:
            if pointer.figure is None:
                self.document.said.emit("Begin a patrol by clicking the figure that walks it.")
                return
            self._guard = pointer.figure
        elif pointer.figure == self._guard:
            self.done()
            return
        super().start(pointer)

    def _spot(self, pointer: Pointer) -> Point:
        position = self.scene.position
        if not self.is_drawing:
            return tuple(position[self._guard].at)
        return position.terrain.clamped(self.scene.snapped(pointer))

    def _show(self, points: Sequence[Point]) -> None:
        self.scene.sketch([*points, *points[:1]])

    def _make(self, points: Sequence[Point]) -> None:
        scenario = self.document.scenario
        patrol = tuple(point for point in points if point != points[0])[:MAX_WAYPOINTS]
        numbers = [n for n, sheet in enumerate(scenario.figures) if sheet.name == self._guard]
        walking = changed(
            scenario,
            [("figure", number) for number in numbers],
            lambda _, sheet: replace(sheet, patrol=patrol, unaware=True),
        )
        self.document.attempt(walking, select=[("figure", number) for number in numbers])
