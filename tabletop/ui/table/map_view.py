"""The views on the battlemap in play. They follow the action."""

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QTransform

from tabletop.drawing.backdrop import Backdrop
from tabletop.geometry.plane import Point
from tabletop.ui.canvas.view import around
from tabletop.ui.models.view_model import PlayModel, ViewModel
from tabletop.ui.table.scene import MapScene
from tabletop.ui.table.sheet_view import SheetView
from tabletop.ui.table.tools import OrderTool, PlayTool


class FollowingView(SheetView):
    """A view of the map that follows the action, and takes no orders."""

    def __init__(self, model: ViewModel, backdrop: Backdrop | None) -> None:
        super().__init__(model.system, lambda _: model.position)
        self.model = model
        self.map_scene = MapScene(model, backdrop, self)
        self._before_close_up: tuple[QRectF, bool] | None = None
        self.setScene(self.map_scene)
        model.changed.connect(self._follow)

    def fit_figures(self) -> None:
        """Zoom to the figures, or to the whole map if they are large enough at that scale."""
        self.fit()
        spots = [token.at for token in self.map_scene.tokens]
        if spots and self.frame.scale < 13:
            self.show_area(around(spots, 7) & QRectF(0, 0, *self.model.view.map.size))
        self._before_close_up = None
        self._follow()

    def hold(self, centre: Point, scale: float) -> None:
        """Lock the view at a centre and a scale, which always give the same pixels."""
        self.is_locked, self._is_fitted, self._before_close_up = True, False, None
        self.setTransform(QTransform.fromScale(scale, scale))
        self.centerOn(*centre)
        self.resetCachedContent()

    def _follow(self) -> None:
        """Close in on action that is small, and go back to the view from before afterwards."""
        turn = self.model.turn
        if self.is_locked:
            return
        if turn.close_up:
            area = around(turn.close_up, 1.8)
            shown = self.mapToScene(self.viewport().rect()).boundingRect()
            if self._before_close_up is None or not shown.contains(around(turn.close_up, 0)):
                self._before_close_up = self._before_close_up or (shown, self._is_fitted)
                self.show_area(area.united(around([(area.center().x(), area.center().y())], 3.2)))
        elif self._before_close_up:
            (area, was_fitted), self._before_close_up = self._before_close_up, None
            self.show_area(area)
            if was_fitted:
                self.fit()
        elif spots := self.model.playback.spots:
            self.reveal(spots[0])
        elif name := turn.who:
            self.reveal(self.model.position[name].at)


class MapView(FollowingView):
    """A view of the map with the tools that give orders."""

    model: PlayModel

    def __init__(self, model: PlayModel, backdrop: Backdrop | None) -> None:
        super().__init__(model, backdrop)
        self.use(OrderTool)

    def use(self, tool: type[PlayTool]) -> None:
        self.take(tool(self.map_scene, self.model))

    def nudge(self, by: Point) -> None:
        """Move the end of the path or, just after a waypoint is pinned, start a new leg."""
        if draft := self.model.draft:
            x, y = (self.model.position[draft.figure].at, *draft.order.path)[-1]
            is_pinned = draft.waypoints[-2:-1] == draft.waypoints[-1:]
            earlier = draft.handles if is_pinned else draft.handles[:-1]
            hexes = self.model.position.terrain.hexes
            to = hexes.nudged((x, y), by) if hexes else (x + by[0], y + by[1])
            self.model.plot((*earlier, to))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.model.point_at(None)
        return super().viewportEvent(event)
