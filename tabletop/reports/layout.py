"""A report broken into pages."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QSizeF, QUrl
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument, QTextFormat

from tabletop.drawing.frame import font
from tabletop.reports.content import Report
from tabletop.reports.html import for_paper
from tabletop.reports.maps import backdrop_of, phase_map
from tabletop.session.session import Spectator

KEY_ROOM = 60
MAP_SHARES = 0.17, 0.42
"""The least and the most of a page that its map takes."""
LONG_SHARES = 0.34, 0.6
"""The least and the most of a page for the map of a long phase, which is more crowded."""
KEEP = 64
"""Pixels from the foot of a page within which a heading goes over to the next."""


def lay_out(
    reader: Spectator, report: Report, width: int, height: int
) -> tuple[QTextDocument, list[str]]:
    """The document, and for each of its pages the phase that it is about."""
    document, backdrop = blank(width), backdrop_of(reader)
    least, most = (share * height for share in MAP_SHARES)
    for number, page in enumerate(report.pages):
        # The map takes what room the words leave, so that a phase fits its page if it can.
        alone = replace(report, pages=[page], closing=None)
        spare = height - KEY_ROOM - _height(alone, width)
        if report.closing and page is report.pages[-1]:
            shared = height - KEY_ROOM - _height(replace(report, pages=[page]), width)
            spare = shared if shared >= 1.5 * least else spare
        tall = min(spare, most) if spare >= least else _long_phase_map(spare, height)
        image = phase_map(reader, page.phase_log, backdrop, width - 2, round(tall))
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"map:{number}"), image)
    document.setHtml(for_paper(report, width - 2))
    document.setPageSize(QSizeF(width, height))
    starts = _break_pages(document, report, height)
    pages = range(document.pageCount())
    return document, [starts[max(n for n in starts if n <= page)] for page in pages]


def _long_phase_map(spare: float, height: int) -> float:
    """The height of a long phase's map: as tall as the fewest pages allow."""
    least, most = (share * height for share in LONG_SHARES)
    while spare < least:
        spare += height - KEEP
    return min(spare, most)


def _break_pages(document: QTextDocument, report: Report, height: int) -> dict[int, str]:
    """Break pages so that headings stay with their text. Returns where each part starts."""
    starts = {0: report.pages[0].phase_log.title}
    for block, mark in list(_headings(document)):
        page, down = divmod(_top(document, block), height)
        is_split = mark == "summary" and page < document.pageCount() - 1
        if is_split or down > height - KEEP:
            style = block.blockFormat()
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(style)
            page += 1
            if mark == "summary" and report.closing:
                starts[int(page)] = report.closing.title
        if mark.startswith("phase-"):
            starts[int(page)] = report.pages[int(mark.removeprefix("phase-"))].phase_log.title
    return starts


def _headings(document: QTextDocument) -> Iterator[tuple[QTextBlock, str]]:
    """The document's headings, which the template marks with named anchors."""
    block = document.begin()
    while block.isValid():
        if block.length() > 1 and (names := block.begin().fragment().charFormat().anchorNames()):
            yield block, names[0]
        block = block.next()


def _top(document: QTextDocument, block: QTextBlock) -> float:
    """The top of a block's first line, which may be on the page after the block's own top."""
    # Qt lays out lazily, and crashes if asked for a line that it has not reached.
    document.pageCount()
    top = document.documentLayout().blockBoundingRect(block).top()
    lines = block.layout()
    return top + (lines.lineAt(0).y() if lines.lineCount() else 0) + 1


def _height(report: Report, width: int) -> float:
    words = blank(width)
    words.setHtml(for_paper(report))
    return words.size().height()


def blank(width: int) -> QTextDocument:
    document = QTextDocument()
    document.setUndoRedoEnabled(False)
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setDefaultFont(font(10))
    document.setTextWidth(width)
    return document
