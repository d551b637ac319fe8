"""The doors that are in the middle of opening or shutting."""

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall

DURATION = 350
"""Milliseconds."""


class Swings(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.doors: tuple[Wall, ...] = ()
        """Each as it will be when it comes to rest."""
        self._viewer: object = None
        self._were_open: dict[tuple[Point, ...], bool] = {}
        self._clock = QVariantAnimation(self)
        self._clock.setStartValue(0.0)
        self._clock.setEndValue(1.0)
        self._clock.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._clock.valueChanged.connect(self.moved)
        self._clock.finished.connect(self._rest)

    def follow(self, viewer: object, terrain: Terrain, speed: float) -> None:
        """Swing the doors that have changed since this viewer was last shown a terrain."""
        if viewer != self._viewer:
            # A swing would tell one side how the other believed the door to stand.
            self._viewer, self._were_open, self.doors = viewer, {}, ()
        doors = terrain.remember(_doors)
        changed = tuple(d for d in doors if self._were_open.get(d.points, d.open) != d.open)
        self._were_open = {door.points: door.open for door in doors}
        if changed and speed:
            self._clock.stop()
            self.doors = changed
            self._clock.setDuration(round(DURATION / speed))
            self._clock.start()

    def ajar(self, door: Wall) -> float:
        """How far open one of them is, from 0 to 1."""
        share: float = self._clock.currentValue()
        return share if door.open else 1 - share

    def _rest(self) -> None:
        self.doors = ()
        self.moved.emit()


def _doors(terrain: Terrain) -> list[Wall]:
    return [wall for wall in terrain.walls if wall.kind == "door"]
