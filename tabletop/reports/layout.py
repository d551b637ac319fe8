"""A report broken into pages."""

import math
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QSizeF, QUrl
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument, QTextFormat

from tabletop.drawing.frame import font
from tabletop.reports.content import Report
from tabletop.reports.html import for_paper
from tabletop.reports.maps import backdrop_of, maps_to_one_scale
from tabletop.session.session import Spectator

KEY_ROOM = 60
MAP_SHARES = 0.17, 0.3, 0.42
"""The least of a page that a lone map takes, the least for one of several, and the most."""
KEEP = 64
"""Pixels from the foot of a page within which a heading goes over to the next."""
GAP = 14
"""Pixels that a map's paragraph may take besides the map."""
LEAST_FILLED = 0.4


def lay_out(
    reader: Spectator, report: Report, width: int, height: int
) -> tuple[QTextDocument, list[str]]:
    """The document, and for each of its pages the first part that it is about."""
    document, sections = blank(width), report.sections
    words = [_height(replace(report, opening=None, sections=[each]), width) for each in sections]
    alone, among, most = (share * height for share in MAP_SHARES)
    # A map takes what room the words leave, so that a phase fits its page if it can. One crowded
    # phase may not shrink all the maps by much, since they share a scale.
    words += [0] if report.opening else []
    least = among if words[1:] else alone
    spares = (height - KEY_ROOM - tall for tall in words)
    rooms = [round(min(spare, most) if spare >= least else most) for spare in spares]
    maps = maps_to_one_scale(reader, report.maps, backdrop_of(reader), width - 2, rooms)
    sizes = []
    for number, (image, tall) in enumerate(zip(maps, words, strict=True)):
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"map:{number}"), image)
        sizes.append((image.deviceIndependentSize().height() + GAP, tall))
    document.setHtml(for_paper(report, width - 2))
    document.setPageSize(QSizeF(width, height))
    starts = _break_pages(document, report, sizes, height)
    pages = range(document.pageCount())
    return document, [
        starts[max(top for top in starts if top < page * height + KEEP)] for page in pages
    ]


def _break_pages(
    document: QTextDocument, report: Report, sizes: list[tuple[float, float]], height: int
) -> dict[float, str]:
    """Break pages so that a section stays whole, and a heading with its text.

    `sizes` has the height of each section's map and of its words. Returns each part's title by
    where it starts.
    """
    starts = {0.0: "Summary" if report.opening else report.sections[0].phase_log.title}
    section_ends = math.inf
    for block, mark in list(_headings(document)):
        page, down = divmod(top := _top(document, block), height)
        number = int(mark.removeprefix("phase-")) if mark.startswith("phase-") else None
        if number is None:
            need = min(KEEP, section_ends - top)
        else:
            picture, words = sizes[number]
            # A section that must run over a page anyway starts wherever its map has room.
            need = picture + (words if picture + words <= height else 2 * KEEP)
        # A section is split sooner than leave most of a page blank.
        if down > LEAST_FILLED * height and down + need > height:
            style = block.blockFormat()
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(style)
            top = (page + 1) * height
        if number is not None:
            starts[top] = report.sections[number].phase_log.title
            is_whole = top % height + sum(sizes[number]) <= height
            section_ends = top + sum(sizes[number]) if is_whole else math.inf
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
