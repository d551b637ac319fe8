"""Blank order sheets, on which each side writes its orders in secret."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPagedPaintDevice, QPainter

from tabletop.drawing.palette import pen
from tabletop.errors import BadInput
from tabletop.reports.printing import GREY, RIGHT, Span, paint_pages, room, write
from tabletop.session.session import Spectator

COLUMNS = {"Figure": 0.2, "Move": 0.28, "Action": 0.17, "Target": 0.15, "Notes": 0.2}
"""The columns' headings, each with its share of the width."""
TITLE, HEADINGS, ROW, GAP = 30, 18, 32, 18


def print_order_sheets(reader: Spectator, device: QPagedPaintDevice, span: Span = None) -> None:
    """Print the order sheets. No two sides share a page, and a small side gets several phases."""
    position, (width, height) = reader.view.position, room(device.pageLayout())
    most = (height - TITLE - HEADINGS) // ROW
    sheets = []
    for each in filter(reader.viewer.plays, position.sides):
        names = [figure.name for figure in position.fighting() if figure.side == each]
        sheets += [(each, names[first : first + most]) for first in range(0, len(names), most)]
    if not sheets:
        raise BadInput("There are no figures left to give orders to.")

    blanks = "   ".join(f"{unit} _______" for unit in reader.view.turn.units)

    def paint(painter: QPainter, page: int) -> str:
        whose, names = sheets[page]
        tall = TITLE + HEADINGS + ROW * len(names) + GAP
        for top in range(0, height + GAP - tall + 1, tall):
            _form(painter, QRectF(1, top, width - 2, TITLE), whose, names, blanks)
        return f"Order sheet · {reader.view.title}"

    paint_pages(device, len(sheets), span, paint)


def _form(painter: QPainter, title: QRectF, side: str, names: list[str], blanks: str) -> None:
    write(painter, title.adjusted(0, 0, -240, 0), f"Orders for {side}", 16, bold=True)
    write(painter, title, blanks, 12, align=RIGHT)
    left = title.left()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for heading, share in COLUMNS.items():
        head = QRectF(left, title.bottom(), share * title.width(), HEADINGS)
        painter.fillRect(head, QColor("#e6e6e6"))
        _cell(painter, head, heading)
        for row, name in enumerate(names):
            cell = QRectF(left, head.bottom() + row * ROW, head.width(), ROW)
            _cell(painter, cell, name if heading == "Figure" else "")
        left = head.right()


def _cell(painter: QPainter, box: QRectF, text: str) -> None:
    painter.setPen(pen(GREY, 0.7))
    painter.drawRect(box)
    write(painter, box.adjusted(5, 0, -3, 0), text, 11, bold=True)
