"""Bringing a roster onto the map, and writing the map's figures out as one."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from tabletop.board.editing import formed_up
from tabletop.errors import TabletopError
from tabletop.files.rosters.roster import read_roster, write_roster
from tabletop.text import counted
from tabletop.ui.common.file_dialogs import ask_where, ask_which
from tabletop.ui.common.widgets import button, tooltip
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_boxes import squeezable


class RosterButtons(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._export = QPushButton("Export roster…")
        self._export.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        formats = QMenu(self._export)
        formats.addAction("As a workbook (xlsx)", lambda: self._ask_export("roster.xlsx"))
        formats.addAction("As CSV", lambda: self._ask_export("roster.csv"))
        self._export.setMenu(formats)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        hint = "From a spreadsheet, as CSV or xlsx."
        for each in (button("Import roster…", self._ask_import, hint), self._export):
            squeezable(each)
            row.addWidget(each)

    def refresh(self) -> None:
        has_some = bool(self._document.scenario.figures)
        self._export.setEnabled(has_some)
        self._export.setToolTip(tooltip("" if has_some else "There are no figures yet."))

    def import_roster(self, path: Path) -> None:
        document, scenario = self._document, self._document.scenario
        try:
            roster = read_roster(path, document.system, scenario.rules)
            document.add_figures(
                roster.sheets if roster.placed else formed_up(scenario, roster.sheets)
            )
        except TabletopError as fault:
            document.said.emit(str(fault))
            return
        added = f"Added {counted(len(roster.sheets), 'figure')} from {path.name}."
        document.said.emit(" ".join([added, *roster.notes]))

    def _ask_import(self) -> None:
        if name := ask_which(self, "Import a roster", "", "Rosters (*.csv *.tsv *.txt *.xlsx)"):
            self.import_roster(Path(name))

    def _ask_export(self, suggested: str) -> None:
        figures = self._document.scenario.figures
        if path := ask_where(self, "Export the roster", Path(suggested), "Rosters"):
            try:
                write_roster(figures, path)
                self._document.said.emit(f"Wrote {counted(len(figures), 'figure')} to {path}.")
            except TabletopError as fault:
                self._document.said.emit(str(fault))
