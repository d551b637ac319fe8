"""Print preview, printing and PDF, for a phase, a round or the game."""

from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QComboBox, QDialog, QHBoxLayout, QVBoxLayout, QWidget

from tabletop.errors import TabletopError
from tabletop.reports.content import chosen
from tabletop.reports.paper import page_layout, print_pages, write_pdf
from tabletop.systems.log import Chapter
from tabletop.systems.match import Match
from tabletop.ui.documents import ask_where
from tabletop.ui.widgets import button, label, say


class ReportDialog(QDialog):
    def __init__(self, match: Match, parent: QWidget) -> None:
        """Raises BadInput if nothing has been played."""
        chapters = chosen(match)
        super().__init__(parent)
        self.setWindowTitle("Turn report")
        self._match = match
        self._scopes: list[tuple[str, list[Chapter]]] = [("The whole game", chapters)]
        for number in range(1, chapters[-1].round + 1):
            phases = [chapter for chapter in chapters if chapter.round == number]
            self._scopes += [(f"Round {number}", phases), *((c.title, [c]) for c in phases)]
        self.scope, self.paper, self.note = QComboBox(), QComboBox(), label(role="warning")
        self.scope.addItems([name for name, _ in self._scopes])
        self.scope.setCurrentIndex(0 if match.state.ending else len(self._scopes) - 1)
        self.paper.addItems(["A4", "Letter"])
        self.paper.setCurrentIndex(
            QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        )
        self._printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        self.preview = QPrintPreviewWidget(self._printer)
        self.preview.paintRequested.connect(self._paint)
        self.preview.setZoomMode(QPrintPreviewWidget.ZoomMode.FitToWidth)
        row = QHBoxLayout()
        row.addWidget(self.scope)
        row.addWidget(self.paper)
        row.addStretch(1)
        for text, act in (
            ("Save as PDF…", self._save),
            ("Print…", self._print),
            ("Close", self.close),
        ):
            row.addWidget(button(text, act))
        column = QVBoxLayout(self)
        column.addLayout(row)
        column.addWidget(self.note)
        column.addWidget(self.preview, 1)
        self.resize(860, max(500, parent.height() - 40))
        self.scope.currentIndexChanged.connect(self._refresh)
        self.paper.currentIndexChanged.connect(self._refresh)
        self._refresh()

    @property
    def _chapters(self) -> list[Chapter]:
        return self._scopes[self.scope.currentIndex()][1]

    def _refresh(self) -> None:
        say(self.note, "")
        self._printer.setPageLayout(page_layout(self.paper.currentText()))
        if self.isVisible():
            self.preview.updatePreview()

    def _paint(self, printer: QPrinter, pages: tuple[int, int] | None = None) -> None:
        try:
            print_pages(self._match, self._chapters, printer, pages)
        except TabletopError as fault:
            say(self.note, str(fault))

    def _print(self) -> None:
        printer = self._printer
        if QPrintDialog(printer, self).exec():
            self._paint(
                printer, (printer.fromPage(), printer.toPage()) if printer.fromPage() else None
            )

    def _save(self) -> None:
        suggested = Path(f"{self._match.scenario.title.replace('/', ' ')}.pdf")
        if out := ask_where(self, "Save the report", suggested, "PDF"):
            try:
                write_pdf(self._match, self._chapters, out, self.paper.currentText())
                say(self.note, f"Saved as {out}")
            except TabletopError as fault:
                say(self.note, str(fault))
