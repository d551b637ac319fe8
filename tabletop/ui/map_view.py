"""The view on the battlemap: zooming, panning, and handing the mouse and keys to a tool."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsView, QToolTip

from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame
from tabletop.geometry.plane import Point
from tabletop.ui.scene import MapScene
from tabletop.ui.session import Session
from tabletop.ui.tools import OrderTool, Pointer, Tool
from tabletop.ui.widgets import tooltip

ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
CLOSEST = 240.0
"""Pixels to the yard."""


def _around(spots: Sequence[Point], margin: float) -> QRectF:
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*spots, strict=True))
    margin += 0.01
    return QRectF(QPointF(left - margin, top - margin), QPointF(right + margin, bottom + margin))


class MapView(QGraphicsView):
    menu_wanted = Signal(object, QPoint)

    def __init__(self, session: Session, backdrop: Backdrop | None) -> None:
        super().__init__()
        self.session = session
        self.map_scene = MapScene(session, backdrop, self)
        self.tool: Tool = OrderTool(self.map_scene)
        self._panned_from: QPointF | None = None
        self._pressed_at: QPointF | None = None
        self._is_dragging = self._space_is_held = False
        self._is_fitted = True
        self._before_close_up: tuple[QRectF, bool] | None = None
        self.setScene(self.map_scene)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheBackground)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.setAcceptDrops(False)
        self.setAccessibleName("Battlemap")
        session.changed.connect(self._follow)

    def use(self, tool: type[Tool]) -> None:
        self.tool.abort()
        self.tool = tool(self.map_scene)

    # Where things are

    @property
    def frame(self) -> Frame:
        return self.map_scene.frame(self.viewportTransform())

    def pointer(self, pixel: QPointF) -> Pointer:
        frame, spot = self.frame, self.viewportTransform().inverted()[0].map(pixel)
        at, reach = (spot.x(), spot.y()), (frame.radius + 3) / frame.scale
        under = [token for token in self.map_scene.tokens if math.dist(token.at, at) <= reach]
        nearest = min(under, key=lambda t: (t.condition != "up", math.dist(t.at, at)), default=None)
        return Pointer(at, nearest.name if nearest else None, max(10, frame.radius) / frame.scale)

    def fit(self) -> None:
        self.show_area(QRectF(0, 0, *self.session.match.scenario.map.size))
        self._is_fitted = True

    def fit_figures(self) -> None:
        """Or the whole map, if the figures are large enough to play with at that."""
        self.fit()
        spots = [token.at for token in self.map_scene.tokens]
        if spots and self.frame.scale < 13:
            self.show_area(_around(spots, 7) & QRectF(0, 0, *self.session.match.scenario.map.size))
        self._before_close_up = None
        self._follow()

    def show_area(self, area: QRectF) -> None:
        size = self.viewport().size()
        scale = min(CLOSEST, size.width() / area.width(), size.height() / area.height())
        self.setTransform(QTransform.fromScale(max(scale, 0.01), max(scale, 0.01)))
        self.centerOn(area.center())
        self.resetCachedContent()
        self._is_fitted = False

    def zoom(self, factor: float, pixel: QPointF | None = None) -> None:
        """The ground under the pixel stays under it."""
        pixel = QRectF(self.viewport().rect()).center() if pixel is None else pixel
        at, size = self.pointer(pixel).at, self.session.match.scenario.map.size
        farthest = min(self.viewport().width() / size[0], self.viewport().height() / size[1]) / 2
        scale = min(CLOSEST, max(farthest, self.frame.scale * factor))
        self.setTransform(QTransform.fromScale(scale, scale))
        self._pan(pixel - self.frame.to(at))

    def reveal(self, at: Point) -> None:
        if (
            not self.frame.rect.adjusted(20, 20, -20, -20).contains(self.frame.to(at))
            and not self._is_fitted
        ):
            self.centerOn(*at)
            self.resetCachedContent()

    def _follow(self) -> None:
        """Close in on action that is small, and go back to the view from before afterwards."""
        turn = self.session.turn
        if turn.close_up:
            area = _around(turn.close_up, 1.8)
            shown = self.mapToScene(self.viewport().rect()).boundingRect()
            if self._before_close_up is None or not shown.contains(_around(turn.close_up, 0)):
                self._before_close_up = self._before_close_up or (shown, self._is_fitted)
                self.show_area(area.united(_around([(area.center().x(), area.center().y())], 3.2)))
        elif self._before_close_up:
            (area, was_fitted), self._before_close_up = self._before_close_up, None
            self.show_area(area)
            if was_fitted:
                self.fit()
        elif name := turn.who:
            self.reveal(self.session.position[name].at)

    def _pan(self, by: QPointF) -> None:
        for bar, step in ((self.horizontalScrollBar(), by.x()), (self.verticalScrollBar(), by.y())):
            bar.setValue(bar.value() - round(step))
        self.resetCachedContent()
        self._is_fitted = False

    # Qt's events

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.MiddleButton or (is_left and self._space_is_held):
            self._panned_from = event.position()
        elif is_left:
            self._pressed_at, self._is_dragging = event.position(), False
            self.tool.start(self.pointer(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has been acted on, and a second would take that back."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = event.position()
        if self._panned_from is not None:
            self._pan(pixel - self._panned_from)
            self._panned_from = pixel
        elif self._pressed_at is None:
            pointer = self.pointer(pixel)
            shape = (
                Qt.CursorShape.PointingHandCursor if pointer.figure else Qt.CursorShape.ArrowCursor
            )
            self.viewport().setCursor(
                Qt.CursorShape.OpenHandCursor if self._space_is_held else shape
            )
            self.tool.hover(pointer)
        elif self._is_dragging or (pixel - self._pressed_at).manhattanLength() > 4:
            self._is_dragging = True
            self.tool.update(self.pointer(pixel))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None:
            self.tool.finish(self.pointer(event.position()))
        self._panned_from = self._pressed_at = None

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self.pointer(QPointF(event.pos())), event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, draft = Qt.Key(event.key()), self.session.draft
        if key == Qt.Key.Key_Space:
            self._space_is_held = True
        elif key in ARROWS and draft:
            step = 0.25 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1.0
            x, y = (
                draft.order.path[-1] if draft.order.path else self.session.position[draft.figure].at
            )
            earlier = (
                draft.handles
                if draft.waypoints[-2:-1] == draft.waypoints[-1:]
                else draft.handles[:-1]
            )
            self.session.redraft(
                draft.through((*earlier, (x + ARROWS[key][0] * step, y + ARROWS[key][1] * step)))
            )
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_is_held = False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_is_held = False
        super().focusOutEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.session.point_at(None)
        elif isinstance(event, QHelpEvent):
            name, text = self.pointer(QPointF(event.pos())).figure, ""
            if name:
                position = self.session.position
                card = self.session.match.system.card(position, name)
                text = tooltip(f"{name}, of {position[name].side}", card.summary, *card.details)
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().viewportEvent(event)
