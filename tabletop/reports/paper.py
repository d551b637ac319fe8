"""A report written to a file of any kind, or sent to a printer."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPagedPaintDevice,
    QPainter,
    QPalette,
    QTextDocument,
)

from tabletop.files.disk import replacing
from tabletop.reports.content import Report, compose
from tabletop.reports.formats import check_name
from tabletop.reports.html import web_page
from tabletop.reports.layout import lay_out
from tabletop.reports.markdown import markdown
from tabletop.reports.printing import Span, need_fonts, paint_pages, pdf, room
from tabletop.reports.scope import chosen
from tabletop.session.session import Spectator


def write_report(reader: Spectator, out: Path, round: int | None = None, paper: str = "a4") -> None:
    report = compose(reader, chosen(reader, round), whole_game=round is None)
    save(reader, report, out, paper)


def save(reader: Spectator, report: Report, out: Path, paper: str) -> None:
    """Write a report to a file, in the format that its name ends in."""
    check_name(out)
    if out.suffix.lower() == ".pdf":
        with pdf(out, report.title, paper) as writer:
            print_report(reader, report, writer)
        return
    if out.suffix.lower() == ".html":
        need_fonts()
        text = web_page(reader, report)
    else:
        text = markdown(report)
    with replacing(out) as new:
        new.write_text(text, encoding="utf-8")


def print_report(
    reader: Spectator, report: Report, device: QPagedPaintDevice, span: Span = None
) -> None:
    width, height = room(device.pageLayout())
    document, subjects = lay_out(reader, report, width, height)
    print_document(document, [f"{subject} · {report.title}" for subject in subjects], device, span)


def print_document(
    document: QTextDocument, footers: Sequence[str], device: QPagedPaintDevice, span: Span
) -> None:
    width, height = room(device.pageLayout())

    def paint(painter: QPainter, page: int) -> str:
        context = QAbstractTextDocumentLayout.PaintContext()
        sheet = QRectF(0, page * height, width, height)
        # Whatever touches the clip is drawn, and would be hidden text on the neighbouring page.
        context.clip = sheet.adjusted(0, 0.5, 0, -0.5)
        context.palette.setColor(QPalette.ColorRole.Text, QColor("black"))
        painter.translate(0, -sheet.top())
        painter.setClipRect(sheet)
        document.documentLayout().draw(painter, context)
        return footers[page]

    paint_pages(device, len(footers), span, paint)
