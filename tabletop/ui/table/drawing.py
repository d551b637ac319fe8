"""The referee's tool that draws one piece of terrain in play."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from tabletop.board.landscaping import AREAS, OPENINGS, Drawable
from tabletop.geometry.plane import Point, between, nearest_on
from tabletop.session.intents import Draw
from tabletop.systems.protocol.marks import Ray, Tag
from tabletop.text import yards
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.canvas.sketching import Sketching
from tabletop.ui.models.view_model import PlayModel
from tabletop.ui.table.scene import MapScene


class TerrainTool(Sketching):
    def __init__(
        self, scene: MapScene, model: PlayModel, what: Drawable, put_away: Callable[[], None]
    ) -> None:
        self._scene, self._model, self._what, self._put_away = scene, model, what, put_away
        self.prepare(what in AREAS, what in OPENINGS)

    def abort(self) -> None:
        super().abort()
        self._show(())

    def _spot(self, pointer: Pointer) -> Point:
        """A line's corner goes onto any wall or corner under the pointer, so as to leave no gap."""
        terrain, at = self._model.position.terrain, pointer.at
        if self._is_area or (number := terrain.nearest_wall(at, pointer.grip)) is None:
            return at
        wall = terrain.walls[number]
        corners = [each for each in wall.points if math.dist(each, at) <= pointer.grip]
        spots = corners or [nearest_on(at, a, b) for a, b in wall.segments()]
        return min(spots, key=lambda spot: math.dist(spot, at))

    def _show(self, points: Sequence[Point]) -> None:
        legs = list(pairwise(points))
        self._scene.tool_marks = [
            *(Ray(a, b, "", "ruler") for a, b in legs),
            *(Tag(between(a, b, 0.5), yards(math.dist(a, b))) for a, b in legs[-1:]),
        ]
        self._scene.update()

    def _make(self, points: Sequence[Point]) -> None:
        self._put_away()
        self._model.send(Draw(self._what, tuple(points)))
