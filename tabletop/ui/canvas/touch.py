"""Fingers on a map: one works the tool, two pan and zoom, and a long press opens the menu."""

from typing import Literal, Protocol

from PySide6.QtCore import QEvent, QLineF, QObject, QPoint, QPointF, QTimer, Signal
from PySide6.QtGui import QEventPoint, QGuiApplication, QTouchEvent
from PySide6.QtWidgets import QWidget

from tabletop.drawing.frame import Frame
from tabletop.geometry.plane import Point
from tabletop.ui.canvas.pointer import Pointer, Tool

WOBBLE = 12
"""Pixels that a finger may stray and still be holding still."""


class Surface(Protocol):
    """The view that the fingers are on."""

    tool: Tool

    @property
    def frame(self) -> Frame: ...

    def viewport(self) -> QWidget: ...

    def pointer(self, pixel: QPointF, is_finger: bool = False) -> Pointer: ...

    def keep_moving(self) -> None: ...
    def place(self, at: Point, pixel: QPointF, scale: float) -> None: ...


class Fingers(QObject):
    """The handler of touches on a map. The tool hears of a finger only once it moves or lifts.

    Until then it may be the start of a pinch or a long press, and neither must leave a waypoint.
    """

    menu_wanted = Signal(object, QPoint)

    def __init__(self, view: Surface) -> None:
        super().__init__(view.viewport())
        self._view = view
        self._state: Literal["pressed", "held", "dragging", "pinching", "spent"] = "spent"
        self._pressed_at = QPointF()
        self._tapped_at = QPointF()
        self._pair: dict[int, QPointF] = {}
        self._pinched = (0.0, 0.0), 1.0
        """The ground between the two fingers, and the scale to each pixel of their spread."""
        self._hold = QTimer(self, singleShot=True)
        self._hold.timeout.connect(self._held)
        self._second_tap = QTimer(self, singleShot=True)

    @property
    def held_at(self) -> QPointF | None:
        """Where a finger has rested for so long that lifting it will open the menu."""
        return self._pressed_at if self._state == "held" else None

    def feel(self, event: QTouchEvent) -> None:
        if self._state == "held":
            self._view.viewport().update()
        if event.type() == QEvent.Type.TouchCancel:
            self._give_up()
            return
        points = event.points()
        if event.type() == QEvent.Type.TouchBegin:
            self._give_up()
            self._state, self._pressed_at = "pressed", points[0].position()
            self._hold.start(QGuiApplication.styleHints().mousePressAndHoldInterval())
        if len(points) > 1 and self._state != "pinching":
            self._give_up()
            self._state = "pinching"
        if self._state == "pinching":
            down = [point for point in points if point.state() != QEventPoint.State.Released]
            self._pinch({point.id(): point.position() for point in down[:2]})
        elif event.type() == QEvent.Type.TouchEnd:
            self._lift(points[0].position())
        else:
            self._move(points[0].position())

    def _pointer(self, pixel: QPointF) -> Pointer:
        return self._view.pointer(pixel, is_finger=True)

    def _move(self, pixel: QPointF) -> None:
        has_strayed = QLineF(self._pressed_at, pixel).length() > WOBBLE
        if self._state in ("pressed", "held") and has_strayed:
            self._hold.stop()
            self._state = "dragging"
            self._view.tool.start(self._pointer(self._pressed_at))
        if self._state == "dragging":
            self._view.tool.update(self._pointer(pixel))

    def _lift(self, pixel: QPointF) -> None:
        self._move(pixel)
        self._hold.stop()
        state, self._state = self._state, "spent"
        if state == "dragging":
            self._view.tool.finish(self._pointer(pixel))
        elif state == "pressed":
            self._tap(self._pressed_at)
        elif state == "held":
            # Not sooner: Qt would close a menu that was open when the finger lifted.
            where = self._view.viewport().mapToGlobal(self._pressed_at.toPoint())
            self.menu_wanted.emit(self._pointer(self._pressed_at), where)

    def _tap(self, pixel: QPointF) -> None:
        tool, pointer = self._view.tool, self._pointer(pixel)
        if self._second_tap.isActive() and QLineF(self._tapped_at, pixel).length() <= WOBBLE:
            self._second_tap.stop()
            tool.double_click(pointer)
            return
        self._tapped_at = pixel
        self._second_tap.start(QGuiApplication.styleHints().mouseDoubleClickInterval())
        tool.start(pointer)
        tool.finish(pointer)
        # A finger cannot hover, so a tap also brings up what hovering would show.
        tool.hover(pointer)

    def _pinch(self, pair: dict[int, QPointF]) -> None:
        """Pan and zoom to two fingers, measured from where they began so the map cannot creep."""
        is_new, self._pair = pair.keys() != self._pair.keys(), pair
        if len(pair) < 2:
            return
        view, span = self._view, QLineF(*pair.values())
        spread = max(span.length(), WOBBLE)
        if is_new:
            self._pinched = view.pointer(span.center()).at, view.frame.scale / spread
        else:
            at, scale = self._pinched
            view.keep_moving()
            view.place(at, span.center(), scale * spread)

    def _held(self) -> None:
        self._state = "held"
        self._view.viewport().update()

    def _give_up(self) -> None:
        self._hold.stop()
        if self._state == "dragging":
            self._view.tool.abort()
        self._state, self._pair = "spent", {}
