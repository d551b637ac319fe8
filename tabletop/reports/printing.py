"""What every printout shares: the paper, the turning of pages and the writing of a PDF."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QFontMetricsF,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)
from PySide6.QtWidgets import QApplication

from tabletop.drawing.frame import font
from tabletop.errors import TabletopError
from tabletop.files.disk import replacing
from tabletop.text import pick

PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
DPI = 96
"""The layout's pixels to the inch, whatever the printer's or the screen's."""
FOOTER = 22
BLACK, GREY, RULED = "#000000", "#444444", "#999999"
LEFT, CENTRE, RIGHT = (
    Qt.AlignmentFlag.AlignLeft,
    Qt.AlignmentFlag.AlignHCenter,
    Qt.AlignmentFlag.AlignRight,
)

Span = tuple[int, int] | None
"""The first and the last page to print, counted from 1. None is all of them."""


def page_layout(paper: str) -> QPageLayout:
    size, margins = QPageSize(PAPERS[pick(paper, PAPERS, "paper")]), QMarginsF(14, 12, 14, 10)
    return QPageLayout(size, QPageLayout.Orientation.Portrait, margins, QPageLayout.Unit.Millimeter)


def room(layout: QPageLayout) -> tuple[int, int]:
    """The width and height inside the margins and above the footer, in pixels."""
    area = layout.paintRectPixels(DPI)
    return area.width(), area.height() - FOOTER


def need_fonts() -> None:
    if QApplication.instance() is None:
        # A report needs fonts and no screen. PySide keeps the application alive.
        headless = ["-platform", "offscreen"] if os.name == "posix" else []
        QApplication(["tabletop", *headless])
    if not QFontDatabase.families():
        raise TabletopError("No font is installed, so the report would be blank. Install one.")


@contextmanager
def pdf(out: Path, title: str, paper: str) -> Iterator[QPdfWriter]:
    need_fonts()
    with replacing(out) as new:
        writer = QPdfWriter(str(new))
        writer.setPageLayout(page_layout(paper))
        writer.setTitle(title)
        writer.setCreator("Tabletop")
        yield writer
        # Qt reports no error when the disk fills.
        if not new.read_bytes().rstrip().endswith(b"%%EOF"):
            raise OSError("it was cut off")


def paint_pages(
    device: QPagedPaintDevice, count: int, span: Span, paint: Callable[[QPainter, int], str]
) -> None:
    """Paint the pages. `paint` draws one, counted from 0, and returns its footer's words."""
    need_fonts()
    width, height = room(device.pageLayout())
    first, last = span or (1, count)
    painter = QPainter()
    if not painter.begin(device):
        raise TabletopError("The printer or the file could not be opened.")
    try:
        painter.scale(device.logicalDpiX() / DPI, device.logicalDpiY() / DPI)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number in range(first, min(last, count) + 1):
            if number > first:
                device.newPage()
            painter.save()
            words = paint(painter, number - 1)
            painter.restore()
            foot = QRectF(0, height + FOOTER - 13, width, 13)
            write(painter, foot.adjusted(0, 0, -110, 0), words, 9, colour=GREY)
            write(painter, foot, f"Page {number} of {count}", 9, align=RIGHT, colour=GREY)
    finally:
        painter.end()


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    size: int,
    bold: bool = False,
    align: Qt.AlignmentFlag = LEFT,
    colour: str = BLACK,
) -> None:
    """Write one line, made smaller and in the end cut short if it would not fit."""
    text = " ".join(text.split())
    while size > 8 and QFontMetricsF(font(size, bold)).horizontalAdvance(text) > box.width() - 2:
        size -= 1
    face = font(size, bold)
    painter.setFont(face)
    painter.setPen(QColor(colour))
    shown = QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shown)
