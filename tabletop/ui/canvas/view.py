"""A view on a canvas: zooming, panning, and handing the mouse or a finger to a tool."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTouchEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsView

from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_scale
from tabletop.drawing.palette import INK, WHITE, pen
from tabletop.geometry.plane import Point
from tabletop.ui.canvas.pointer import Pointer, Tool
from tabletop.ui.canvas.scene import Canvas
from tabletop.ui.canvas.touch import Fingers

ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
CLOSEST = 240.0
"""The closest zoom, in pixels to the yard."""
MOUSE_GRIP, FINGER_GRIP = 11, 24
"""How near to a handle the mouse and a finger must be, in pixels."""
REST = 180
"""Milliseconds after the last step of a pan or a zoom at which the map is painted sharp again."""


def around(spots: Sequence[Point], margin: float) -> QRectF:
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*spots, strict=True))
    margin += 0.01
    return QRectF(QPointF(left - margin, top - margin), QPointF(right + margin, bottom + margin))


class CanvasView(QGraphicsView):
    menu_wanted = Signal(object, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.tool = Tool()
        self.is_locked = False
        """Whether zooming and panning are off, so real miniatures can stand on the screen."""
        self.always_adds = False
        self._fingers = Fingers(self)
        self._fingers.menu_wanted.connect(self.menu_wanted)
        self._panned_from: QPointF | None = None
        self._pressed_at: QPointF | None = None
        self._is_dragging = self._space_is_held = False
        self._is_fitted = True
        self._rest = QTimer(self, singleShot=True, interval=REST)
        self._rest.timeout.connect(self.sharpen)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheBackground)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setAcceptDrops(False)
        self.setAccessibleName("Battlemap")

    @property
    def canvas(self) -> Canvas:
        scene = self.scene()
        assert isinstance(scene, Canvas)
        return scene

    def take(self, tool: Tool) -> None:
        self.tool.abort()
        self.tool = tool

    def nudge(self, by: Point) -> None:
        """Handle an arrow key, given as a step in yards."""

    # Where things are

    @property
    def frame(self) -> Frame:
        return self.canvas.frame(self.viewportTransform())

    def pointer(self, pixel: QPointF, is_finger: bool = False) -> Pointer:
        frame, spot = self.frame, self.viewportTransform().inverted()[0].map(pixel)
        at, grip = (spot.x(), spot.y()), FINGER_GRIP if is_finger else MOUSE_GRIP
        reach = (max(frame.radius + 8, grip) if is_finger else frame.radius + 3) / frame.scale
        under = [
            token
            for token in self.canvas.tokens
            if math.dist(token.at, at) <= reach * max(1, token.model.scale)
        ]
        nearest = min(under, key=lambda t: (t.condition != "up", math.dist(t.at, at)), default=None)
        held = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        adds = self.always_adds or bool(QApplication.keyboardModifiers() & held)
        return Pointer(at, nearest.name if nearest else None, grip / frame.scale, adds, is_finger)

    def fit(self) -> None:
        if not self.is_locked:
            self.show_area(QRectF(0, 0, *self.canvas.battlemap.size))
            self._is_fitted = True

    def show_area(self, area: QRectF) -> None:
        if self.is_locked:
            return
        size = self.viewport().size()
        scale = min(CLOSEST, size.width() / area.width(), size.height() / area.height())
        self.setTransform(QTransform.fromScale(max(scale, 0.01), max(scale, 0.01)))
        self.centerOn(area.center())
        self.resetCachedContent()
        self._is_fitted = False

    def zoom(self, factor: float, pixel: QPointF | None = None) -> None:
        """Zoom by a factor, keeping the ground under the pixel where it is."""
        pixel = QRectF(self.viewport().rect()).center() if pixel is None else pixel
        self.place(self.pointer(pixel).at, pixel, self.frame.scale * factor)

    def place(self, at: Point, pixel: QPointF, scale: float) -> None:
        """Bring a spot on the ground under a pixel, as near to that scale as is allowed."""
        if self.is_locked:
            return
        size = self.canvas.battlemap.size
        farthest = min(self.viewport().width() / size[0], self.viewport().height() / size[1]) / 2
        scale = min(CLOSEST, max(farthest, scale))
        self.setTransform(QTransform.fromScale(scale, scale))
        self._pan(pixel - self.frame.to(at))

    def keep_moving(self) -> None:
        """Call before each step of a gesture, so that the step only moves what is painted."""
        if not self.is_locked:
            self.canvas.start_moving(self.frame)
            self._rest.start()

    def sharpen(self) -> None:
        """End a gesture, and paint the map afresh."""
        self.canvas.moving = None
        self.resetCachedContent()
        self.viewport().update()

    def reveal(self, at: Point) -> None:
        if (
            not self.frame.rect.adjusted(20, 20, -20, -20).contains(self.frame.to(at))
            and not self._is_fitted
            and not self.is_locked
        ):
            self.centerOn(*at)
            self.resetCachedContent()

    def _pan(self, by: QPointF) -> None:
        if self.is_locked:
            return
        for bar, step in ((self.horizontalScrollBar(), by.x()), (self.verticalScrollBar(), by.y())):
            bar.setValue(bar.value() - round(step))
        self.resetCachedContent()
        self._is_fitted = False

    # Qt's events

    def viewportEvent(self, event: QEvent) -> bool:
        # A touchpad's fingers are not on the map, and reach us as the mouse and its wheel.
        screen = QInputDevice.DeviceType.TouchScreen
        if isinstance(event, QTouchEvent) and event.deviceType() == screen:
            self._fingers.feel(event)
            event.accept()
            return True
        if isinstance(event, QNativeGestureEvent):
            self._follow_gesture(event)
            event.accept()
            return True
        return super().viewportEvent(event)

    def _follow_gesture(self, event: QNativeGestureEvent) -> None:
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.keep_moving()
            self.zoom(1 + event.value(), event.position())
        elif event.gestureType() == Qt.NativeGestureType.PanNativeGesture:
            self.keep_moving()
            self._pan(event.delta())

    def paintEvent(self, event: QPaintEvent) -> None:
        if (moving := self.canvas.moving) is None:
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            moving.paint(painter, frame := self.frame)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_scale(painter, frame)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        """Draw a ring round a fingertip whose press has become long."""
        super().drawForeground(painter, rect)
        if (pixel := self._fingers.held_at) is not None:
            painter.save()
            painter.setWorldTransform(QTransform())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in ((WHITE, 7), (INK, 3)):
                painter.setPen(pen(colour, width))
                painter.drawEllipse(pixel, 2 * FINGER_GRIP, 2 * FINGER_GRIP)
            painter.restore()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.scene():
            self.sharpen()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom for a wheel, and pan for a trackpad. Windows sends a pinch as Ctrl and a wheel."""
        turned, pixels = event.angleDelta(), event.pixelDelta()
        # On macOS a wheel has a pixelDelta too, but no phases.
        is_trackpad = (
            event.phase() != Qt.ScrollPhase.NoScrollPhase
            or event.deviceType() == QInputDevice.DeviceType.TouchPad
        )
        is_pinch = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        self.keep_moving()
        if (is_trackpad or turned.x()) and not is_pinch:
            self._pan(QPointF(turned) / 2 if pixels.isNull() else QPointF(pixels))
        else:
            self.zoom(1.0015 ** turned.y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.MiddleButton or (is_left and self._space_is_held):
            self._panned_from = event.position()
        elif is_left:
            self._pressed_at, self._is_dragging = event.position(), False
            self.tool.start(self.pointer(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.tool.double_click(self.pointer(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = event.position()
        if self._panned_from is not None:
            self.keep_moving()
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
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Space:
            self._space_is_held = True
        elif key in ARROWS:
            step = 0.25 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1.0
            self.nudge((ARROWS[key][0] * step, ARROWS[key][1] * step))
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_is_held = False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_is_held = False
        super().focusOutEvent(event)
