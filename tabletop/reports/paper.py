"""A report laid out in pages, for a printer or a PDF."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontDatabase,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication

from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import font
from tabletop.errors import BadInput, TabletopError
from tabletop.files.disk import replacing
from tabletop.reports.content import chosen, html
from tabletop.reports.maps import phase_map
from tabletop.systems.log import Chapter
from tabletop.systems.match import Match
from tabletop.text import pick

PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
DPI = 96
"""The layout's own pixels, whatever the printer's or the screen's."""
FOOTER = 22
KEY_ROOM = 60
MAP_SHARES = 0.17, 0.42
"""The least and the most of a page that its map takes."""


def page_layout(paper: str) -> QPageLayout:
    size, margins = QPageSize(PAPERS[pick(paper, PAPERS, "paper")]), QMarginsF(14, 12, 14, 10)
    return QPageLayout(size, QPageLayout.Orientation.Portrait, margins, QPageLayout.Unit.Millimeter)


def check_name(out: Path) -> None:
    if out.suffix.lower() != ".pdf":
        raise BadInput(f"{out}: a report is a PDF, so end its name in .pdf.")


def write_report(match: Match, out: Path, round: int | None = None, paper: str = "a4") -> None:
    check_name(out)
    chapters = chosen(match, round)
    if QApplication.instance() is None:
        # A report needs fonts and no screen. PySide keeps the application alive.
        headless = ["-platform", "offscreen"] if os.name == "posix" else []
        QApplication(["tabletop", *headless])
    write_pdf(match, chapters, out, paper)


def write_pdf(match: Match, chapters: Sequence[Chapter], out: Path, paper: str) -> None:
    with replacing(out) as new:
        writer = QPdfWriter(str(new))
        writer.setPageLayout(page_layout(paper))
        writer.setTitle(match.scenario.title)
        writer.setCreator("Tabletop")
        print_pages(match, chapters, writer)
        del writer
        # Qt reports no error when the disk fills.
        if not new.read_bytes().rstrip().endswith(b"%%EOF"):
            raise OSError("it was cut off")


def print_pages(
    match: Match,
    chapters: Sequence[Chapter],
    device: QPagedPaintDevice,
    pages: tuple[int, int] | None = None,
) -> None:
    """`pages` are the first and the last to print, counted from 1."""
    if not QFontDatabase.families():
        raise TabletopError("No font is installed, so the report would be blank. Install one.")
    area = device.pageLayout().paintRectPixels(DPI)
    width, height = area.width(), area.height() - FOOTER
    document = _document(match, chapters, width, height)
    count = document.pageCount()
    first, last = pages or (1, count)
    painter = QPainter()
    if not painter.begin(device):
        raise TabletopError("The printer or the file could not be opened.")
    painter.scale(device.logicalDpiX() / DPI, device.logicalDpiY() / DPI)
    for number in range(first, min(last, count) + 1):
        if number > first:
            device.newPage()
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip = QRectF(0, (number - 1) * height, width, height)
        context.palette.setColor(QPalette.ColorRole.Text, QColor("black"))
        painter.save()
        painter.translate(0, -context.clip.top())
        painter.setClipRect(context.clip)
        document.documentLayout().draw(painter, context)
        painter.restore()
        painter.setFont(font(9))
        painter.setPen(QColor("#444444"))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        painter.drawText(QRectF(0, height, width, FOOTER), right, f"Page {number} of {count}")
    painter.end()


def _document(match: Match, chapters: Sequence[Chapter], width: int, height: int) -> QTextDocument:
    document = _blank(width)
    backdrop = Backdrop(match.scenario.picture) if match.scenario.picture else None
    for number, chapter in enumerate(chapters):
        # The map takes what room the words leave, so that a phase fits its page if it can.
        words = _blank(width)
        words.setHtml(html(match, [chapter], map_width=0))
        room = height - words.size().height() - KEY_ROOM
        tall = min(room, MAP_SHARES[1] * height) if room >= MAP_SHARES[0] * height else height / 3
        image = phase_map(match, chapter, backdrop, width - 2, round(tall))
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"map:{number}"), image)
    document.setHtml(html(match, chapters, width - 2))
    document.setPageSize(QSizeF(width, height))
    return document


def _blank(width: int) -> QTextDocument:
    document = QTextDocument()
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setDefaultFont(font(10))
    document.setTextWidth(width)
    return document
