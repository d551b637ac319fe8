"""The battlemap at true scale, over as many pages as it takes, for real miniatures."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPagedPaintDevice, QPageLayout, QPainter

from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_grid
from tabletop.drawing.labels import canvas
from tabletop.drawing.palette import INK, WHITE, colours_of, faded, pen
from tabletop.drawing.table import paint_table
from tabletop.errors import BadInput
from tabletop.geometry.plane import Point
from tabletop.reports.maps import backdrop_of, lettered_objectives, paint_known_ground
from tabletop.reports.printing import (
    BLACK,
    CENTRE,
    DPI,
    GREY,
    RIGHT,
    Span,
    paint_pages,
    room,
    write,
)
from tabletop.session.session import Spectator
from tabletop.session.view import AnyView

INCH = 25.4
"""An inch, in millimetres."""
MM = DPI / INCH
OVERLAP = 10 * MM
LEGEND = 46
MOST_PAGES = 1_000
RELIEF_KEY = "ticks mark an edge’s lower side, and arrows point up stairs"


@dataclass(frozen=True)
class Tiling:
    scale: float
    """Pixels to the yard."""
    tile: Point
    """The size of the piece of map on one page, with its overlap."""
    across: int
    down: int

    @property
    def pages(self) -> int:
        return self.across * self.down

    def corner(self, column: int, row: int) -> Point:
        return column * (self.tile[0] - OVERLAP), row * (self.tile[1] - OVERLAP)


def tiling(size: Point, layout: QPageLayout, millimetres: float = INCH) -> Tiling:
    """How a map divides into pages at this length of a yard. Raises BadInput for too many."""
    width, height = room(layout)
    scale, tile = millimetres * MM, (width - 1.0, height - LEGEND - 1.0)
    across, down = (
        max(1, math.ceil((size[i] * scale - OVERLAP) / (tile[i] - OVERLAP))) for i in (0, 1)
    )
    if across * down > MOST_PAGES:
        raise BadInput(
            f"At this scale the map takes {across * down:,} pages, and the limit is "
            f"{MOST_PAGES:,}. Choose a smaller scale."
        )
    return Tiling(scale, tile, across, down)


def page_label(column: int, row: int) -> str:
    """A page's label, as in a spreadsheet: A1 at the top left, and AA1 after Z1."""
    letters, left = "", column + 1
    while left:
        left, letter = divmod(left - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def print_map(
    reader: Spectator,
    device: QPagedPaintDevice,
    span: Span = None,
    millimetres: float = INCH,
) -> None:
    view, backdrop = reader.view, backdrop_of(reader)
    battlemap, position = view.map, view.position
    tiles = tiling(battlemap.size, device.pageLayout(), millimetres)
    colours, radius = colours_of(position), position.terrain.measures.radius
    objectives = lettered_objectives(position)

    def paint(painter: QPainter, page: int) -> str:
        row, column = divmod(page, tiles.across)
        x, y = tiles.corner(column, row)
        # A report washes a picture out to show the moves on it. Here the picture is the point.
        frame = Frame(tiles.scale, (-x, -y), tiles.tile, colours, radius, 13, 3, backdrop is None)
        shown = frame.area(battlemap.size) & frame.rect
        painter.save()
        painter.setClipRect(shown)
        _ground(painter, frame, view, backdrop)
        if backdrop is None and not position.terrain.hexes:
            paint_grid(painter, frame, battlemap, faded(INK, 0.22))
        paint_table(painter, frame, [], [], [mark for pair in objectives.values() for mark in pair])
        painter.restore()
        painter.setPen(pen(BLACK, 0.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(shown)
        _overlaps(painter, tiles, shown, column, row)
        _legend(painter, tiles, column, row)
        key = [] if position.terrain.relief.is_flat else [RELIEF_KEY]
        return " · ".join([f"1 yard = {millimetres:g} mm", *key, view.title, *objectives])

    paint_pages(device, tiles.pages, span, paint)


def _ground(painter: QPainter, frame: Frame, view: AnyView, backdrop: Backdrop | None) -> None:
    """Paint the ground without the night, since lamps move and go out while a mat stays."""
    if not (backdrop and view.position.explored):
        paint_known_ground(painter, frame, view.map, view.position, backdrop, with_night=False)
        return
    # A PDF keeps each image whole, so the picture could be taken out from under a separate fog.
    image, flat = canvas(*frame.size, frame.density)
    paint_known_ground(flat, frame, view.map, view.position, backdrop, with_night=False)
    flat.end()
    painter.drawImage(QPointF(), image)


def _overlaps(painter: QPainter, tiles: Tiling, shown: QRectF, column: int, row: int) -> None:
    """Paint the dashed lines and crosses by which the next pages are lined up."""
    right, bottom = tiles.tile[0] - OVERLAP, tiles.tile[1] - OVERLAP
    seams, crosses = [], []
    along = [QPointF(shown.width() * share, shown.height() * share) for share in (0.2, 0.8)]
    if column:
        crosses += [QPointF(OVERLAP / 2, spot.y()) for spot in along]
    if row:
        crosses += [QPointF(spot.x(), OVERLAP / 2) for spot in along]
    if column + 1 < tiles.across:
        seams.append(QLineF(right, 0, right, shown.bottom()))
        crosses += [QPointF(right + OVERLAP / 2, spot.y()) for spot in along]
        _tab(painter, QPointF(right + OVERLAP / 2, shown.center().y()), page_label(column + 1, row))
    if row + 1 < tiles.down:
        seams.append(QLineF(0, bottom, shown.right(), bottom))
        crosses += [QPointF(spot.x(), bottom + OVERLAP / 2) for spot in along]
        _tab(
            painter, QPointF(shown.center().x(), bottom + OVERLAP / 2), page_label(column, row + 1)
        )
    arms = [QLineF(c - arm, c + arm) for c in crosses for arm in (QPointF(7, 0), QPointF(0, 7))]
    for lines, dashes in ((seams, (6, 4)), (arms, ())):
        for stroke in (pen(WHITE, 2.4), pen(BLACK, 0.9, *dashes)):
            painter.setPen(stroke)
            for line in lines:
                painter.drawLine(line)


def _tab(painter: QPainter, centre: QPointF, label: str) -> None:
    box = QRectF(centre.x() - 15, centre.y() - 8, 30, 16)
    painter.fillRect(box, QColor(WHITE))
    write(painter, box, label, 11, align=CENTRE, colour=GREY)


def _legend(painter: QPainter, tiles: Tiling, column: int, row: int) -> None:
    width, top = tiles.tile[0], tiles.tile[1] + 8
    write(painter, QRectF(0, top, 74, 36), page_label(column, row), 26, bold=True)
    advice = (
        f"{tiles.across} across, {tiles.down} down. Print at 100%, and check the ruler.",
        "Trim the left and top margins. Lay each page over",
        "the strip with its name, up to the dashed line.",
    )
    for number, words in enumerate(advice):
        write(painter, QRectF(78, top + 12 * number, width - 80 - 3.5 * DPI, 12), words, 9)
    _ruler(painter, width - 3 * DPI - 4, top + 19)


def _ruler(painter: QPainter, left: float, y: float) -> None:
    """Paint a ruler, with inches above the line and centimetres below."""
    for step, count, way, unit in ((DPI, 3, -1, "in"), (10 * MM, 7, 1, "cm")):
        middle = y + way * 13 - 5
        for number in range(count + 1):
            x = left + number * step
            painter.setPen(pen(BLACK, 0.8))
            painter.drawLine(QLineF(x, y, x, y + way * 7))
            write(painter, QRectF(x - 10, middle, 20, 10), str(number), 8, align=CENTRE)
        write(painter, QRectF(left - 30, middle, 22, 10), unit, 8, align=RIGHT)
    painter.drawLine(QLineF(left, y, left + 3 * DPI, y))
