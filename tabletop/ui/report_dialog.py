"""Choosing a printout, with its preview, and printing or saving it."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QGuiApplication, QPagedPaintDevice
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)

from tabletop.errors import TabletopError
from tabletop.reports.briefing import Briefing, print_briefing
from tabletop.reports.cards import print_cards
from tabletop.reports.content import Report, compose
from tabletop.reports.formats import FORMATS
from tabletop.reports.order_sheets import print_order_sheets
from tabletop.reports.paper import print_report, save
from tabletop.reports.printing import Span, page_layout, pdf
from tabletop.reports.scope import chosen, opening_turn, played, reader_for
from tabletop.reports.true_scale import INCH, print_map, tiling
from tabletop.session.session import Session, Spectator
from tabletop.text import counted
from tabletop.ui.common.file_dialogs import ask_where, file_name
from tabletop.ui.common.widgets import button, label, say

REPORT, CARDS, SHEETS, MAP = "Turn report", "Figure cards", "Order sheets", "Map at true scale"
BRIEFING = "Briefing sheet"
MANY_PAGES = 40
"""The most pages of a map that are drawn without being asked for."""


@contextmanager
def _waiting() -> Iterator[None]:
    """Show the busy pointer. A printout shares the table's shapes, so it has no thread."""
    QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        yield
    finally:
        QGuiApplication.restoreOverrideCursor()


class ReportDialog(QDialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        side: str | None = None,
        briefing: Briefing | None = None,
    ) -> None:
        """With a side, nothing that it has not seen is on offer. A briefing is offered alone."""
        reader = reader_for(session, side)
        super().__init__(parent)
        self.setWindowTitle("Reports and printouts")
        self._briefing = briefing
        sides = () if side else reader.view.position.sides
        self._readers = [reader, *(reader_for(session, each) for each in sides)]
        self._scopes: list[tuple[int | None, int | None]] = []
        """The round and the phase of each entry in the Of box. None is all of them."""
        self._printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        self.preview = QPrintPreviewWidget(self._printer)
        self.preview.paintRequested.connect(self._paint)
        self.preview.setZoomMode(QPrintPreviewWidget.ZoomMode.FitToWidth)
        self._make_choices()
        self._arrange()
        self.resize(1060, max(500, parent.height() - 40))
        self._list_scopes()
        self.what.setCurrentText(REPORT if self._scopes else CARDS)
        self.whom.currentIndexChanged.connect(lambda: self._list_scopes())
        for box in (self.what, self.whom, self.scope, self.paper):
            box.currentIndexChanged.connect(lambda: self._refresh())
        self.scale.valueChanged.connect(lambda: self._refresh())
        self.format.currentIndexChanged.connect(self._name_the_format)
        self._refresh()

    def _make_choices(self) -> None:
        self.what, self.whom, self.scope = QComboBox(), QComboBox(), QComboBox()
        self.paper, self.format, self.scale = QComboBox(), QComboBox(), QDoubleSpinBox()
        self.what.addItems([BRIEFING] if self._briefing else [REPORT, CARDS, SHEETS, MAP])
        self.whom.addItems([each.viewer.side or "The referee" for each in self._readers])
        self.whom.setEnabled(len(self._readers) > 1)
        self.paper.addItems(["A4", "Letter"])
        self.paper.setCurrentIndex(
            QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        )
        self.format.addItems(list(FORMATS))
        self.scale.setRange(0.1, 100)
        self.scale.setValue(INCH)
        self.scale.setSuffix(" mm")
        self.scale.setToolTip("25.4 mm is an inch.")
        self.scale.setKeyboardTracking(False)

    def _arrange(self) -> None:
        self.extent, self.note = label(), label(role="warning")
        self._go_on = button("Make them all", lambda: self._refresh(however_many=True))
        self._saving = button("Save as PDF…", self._save)
        self._printing = button("Print…", self._print)
        self._form = QFormLayout()
        for words, box in (
            ("&What", self.what),
            ("&For", self.whom),
            ("&Of", self.scope),
            ("A &yard is", self.scale),
            ("&Paper", self.paper),
            ("For&mat", self.format),
        ):
            self._form.addRow(words, box)
        panel = QWidget()
        panel.setFixedWidth(self.fontMetrics().averageCharWidth() * 42)
        column = QVBoxLayout(panel)
        column.addLayout(self._form)
        for widget in (self.extent, self._go_on, self.note):
            column.addWidget(widget)
        column.addStretch(1)
        for each in (self._saving, self._printing, button("Close", self.close)):
            # Enter in the scale box sets the scale, and must press nothing.
            each.setAutoDefault(False)
            column.addWidget(each)
        self._go_on.setAutoDefault(False)
        row = QHBoxLayout(self)
        row.addWidget(panel, 0, Qt.AlignmentFlag.AlignLeft)
        row.addWidget(self.preview, 1)
        row.addStretch(0)

    @property
    def _reader(self) -> Spectator:
        return self._readers[self.whom.currentIndex()]

    @property
    def _format(self) -> str:
        return self.format.currentText() if self.what.currentText() == REPORT else "PDF"

    @_waiting()
    def _list_scopes(self) -> None:
        phase_logs, before = played(self._reader), self.scope.currentText()
        scopes: dict[str, tuple[int | None, int | None]] = {}
        for phase_log in phase_logs:
            scopes["The whole game"] = None, None
            scopes[opening_turn(self._reader, phase_log).parts[0]] = phase_log.round, None
            scopes[phase_log.title] = phase_log.round, phase_log.phase
        self._scopes = list(scopes.values())
        self.scope.blockSignals(True)
        self.scope.clear()
        self.scope.addItems(list(scopes))
        self.scope.setCurrentIndex(0 if self._reader.view.position.ending else len(scopes) - 1)
        if not self._reader.view.position.ending:
            # Doctrines give their orders at once, in a phase in which nothing has happened yet.
            eventful = (p for p in phase_logs if {n.kind for n in p.lines} - {"note", "order"})
            self.scope.setCurrentText(["", *(each.title for each in eventful)][-1])
        self.scope.setCurrentText(before)
        self.scope.blockSignals(False)

    def _report(self) -> Report:
        round, phase = self._scopes[self.scope.currentIndex()] if self._scopes else (None, None)
        phase_logs = [c for c in chosen(self._reader, round) if phase in (None, c.phase)]
        return compose(self._reader, phase_logs, whole_game=round is None)

    def _name_the_format(self) -> None:
        self._saving.setText(f"Save as {self._format}…")

    def _refresh(self, however_many: bool = False) -> None:
        what = self.what.currentText()
        for box, kind in ((self.scope, REPORT), (self.format, REPORT), (self.scale, MAP)):
            self._form.setRowVisible(box, what == kind)
        self._name_the_format()
        say(self.note, self._set_paper())
        say(self.extent, "")
        self._go_on.hide()
        try:
            if what == REPORT:
                chosen(self._reader)
            waits = what == MAP and self._count_pages() > MANY_PAGES and not however_many
        except TabletopError as fault:
            self._refuse(fault)
            return
        self._go_on.setVisible(waits)
        self._offer(not waits)
        if self.isVisible() and not waits:
            self.preview.updatePreview()

    def _set_paper(self) -> str:
        """Give the printer the chosen paper. Returns a warning if it refuses that layout."""
        layout = page_layout(paper := self.paper.currentText())
        if self._printer.setPageLayout(layout):
            return ""
        if self._printer.setPageSize(layout.pageSize()):
            return "The printer keeps its own margins, so a saved PDF may differ from this preview."
        used = self._printer.pageLayout().pageSize().name()
        return f"The printer does not take {paper}, and will use {used}. A saved PDF is on {paper}."

    def _count_pages(self) -> int:
        size, millimetres = self._reader.view.map.size, self.scale.value()
        tiles = tiling(size, self._printer.pageLayout(), millimetres)
        wide, tall = (yards * millimetres / 10 for yards in size)
        say(
            self.extent,
            f"{counted(tiles.pages, 'page')}, {tiles.across} across and {tiles.down} down, "
            f"for a map of {wide:.0f} × {tall:.0f} cm.",
        )
        return tiles.pages

    def _offer(self, is_ready: bool) -> None:
        self.preview.setVisible(is_ready)
        self._saving.setEnabled(is_ready)
        self._printing.setEnabled(is_ready)

    def _refuse(self, fault: TabletopError) -> None:
        say(self.note, str(fault))
        self._offer(False)

    @_waiting()
    def _draw(self, device: QPagedPaintDevice, span: Span = None) -> None:
        what = self.what.currentText()
        if self._briefing:
            print_briefing(self._briefing, device, span)
        elif what == REPORT:
            print_report(self._reader, self._report(), device, span)
        elif what == CARDS:
            print_cards(self._reader, device, span)
        elif what == SHEETS:
            print_order_sheets(self._reader, device, span)
        else:
            print_map(self._reader, device, span, self.scale.value())

    def _paint(self, printer: QPrinter) -> None:
        try:
            if self._printing.isEnabled():
                self._draw(printer)
        except TabletopError as fault:
            self._refuse(fault)

    def _print(self) -> None:
        printer = self._printer
        if QPrintDialog(printer, self).exec():
            span = (printer.fromPage(), printer.toPage()) if printer.fromPage() else None
            try:
                self._draw(printer, span)
            except TabletopError as fault:
                say(self.note, str(fault))

    def _save(self) -> None:
        what, paper = self.what.currentText(), self.paper.currentText()
        view = self._reader.view
        parts = view.title, view.viewer.side, "" if what == REPORT else what.lower()
        title = ", ".join(filter(None, parts))
        suggested = file_name(title, FORMATS[self._format])
        if not (out := ask_where(self, f"Save the {what.lower()}", suggested, self._format)):
            return
        try:
            if what == REPORT:
                save(self._reader, self._report(), out, paper)
            else:
                with pdf(out, title, paper) as writer:
                    self._draw(writer)
            say(self.note, f"Saved as {out}")
        except TabletopError as fault:
            say(self.note, str(fault))
