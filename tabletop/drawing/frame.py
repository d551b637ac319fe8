"""How yards map to the pixels being painted. Lines and labels keep their size at any zoom."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPolygonF, QTransform

from tabletop.drawing.palette import Colours, colour_among
from tabletop.geometry.plane import Point

SMALLEST = 9.5
"""The least radius, in pixels, at which a miniature can be made out."""


@dataclass(frozen=True)
class Frame:
    scale: float
    """Pixels to the yard."""
    origin: Point
    """The pixel at which the map's corner lies."""
    size: Point
    colours: Colours
    base_radius: float
    text: int = 13
    """The height of a label's letters, in pixels."""
    density: float = 1.0
    """The device's pixels to each of the frame's."""
    on_paper: bool = False
    painted: bool = False
    """Whether to paint a table of miniatures, and not the plain drawing that paper always has."""

    def to(self, point: Point) -> QPointF:
        return QPointF(
            point[0] * self.scale + self.origin[0], point[1] * self.scale + self.origin[1]
        )

    def line(self, points: Iterable[Point]) -> QPolygonF:
        return QPolygonF([self.to(point) for point in points])

    def area(self, size: Point) -> QRectF:
        """The pixels of a map of that size."""
        return QRectF(self.to((0, 0)), self.to(size))

    def view(self, margin: float) -> QRectF:
        """What is shown, in yards, with a margin in pixels."""
        wider = self.rect.adjusted(-margin, -margin, margin, margin)
        return self.transform.inverted()[0].mapRect(wider)

    @cached_property
    def rect(self) -> QRectF:
        return QRectF(0, 0, *self.size)

    @property
    def transform(self) -> QTransform:
        return QTransform(self.scale, 0, 0, self.scale, *self.origin)

    @cached_property
    def radius(self) -> float:
        """A miniature's radius in pixels. Far out it is drawn larger than life, to be seen."""
        true = self.base_radius * self.scale
        if self.painted:
            return max(true, min(self.text * 2, 1.5 * true), min(self.text * 1.2, 2.3 * true), 6)
        return max(true, min(self.text * 0.92, 2.5 * true), 4)

    @property
    def is_far_out(self) -> bool:
        """Whether miniatures are too small to make out, and so are markers with no names."""
        return self.painted and self.radius < SMALLEST

    @cached_property
    def sides(self) -> list[str]:
        return [side for side, _ in self.colours]

    def side_number(self, side: str) -> int:
        return self.sides.index(side) if side in self.sides else 0

    def colour(self, side: str) -> QColor:
        return colour_among(self.colours, side)


def font(pixels: int, bold: bool = False) -> QFont:
    face = QFont()
    face.setPixelSize(max(1, pixels))
    face.setBold(bold)
    return face
