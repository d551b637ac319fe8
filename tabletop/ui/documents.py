"""Opening and saving, recent files, and not losing unsaved play."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tabletop.bundled import resource
from tabletop.errors import TabletopError
from tabletop.files import saves
from tabletop.files.opening import is_save, locate, open_match
from tabletop.systems.match import Match

Button = QMessageBox.StandardButton
OPENABLE = "*.tabletop *.toml *.dd2vtt *.df2vtt *.uvtt *.png *.jpg *.jpeg *.webp"


def ask_where(parent: QWidget, title: str, suggested: Path, kind: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(suggested), f"{kind} (*{suggested.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before overwriting the right file.
    dialog.setDefaultSuffix(suggested.suffix)
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None


def ask_which(parent: QWidget, title: str, folder: str, kinds: str) -> str | None:
    dialog = QFileDialog(parent, title, folder, f"{kinds};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return dialog.selectedFiles()[0] if dialog.exec() else None


class Documents(QObject):
    opened = Signal()
    saved = Signal()

    def __init__(self, window: QWidget, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._settings = window, settings
        self.match: Match | None = None
        self.path: Path | None = None
        """Where Save writes. Only ever a saved game that was read or written whole."""
        self.scenario_file: Path | None = None
        """What the game was opened from, unless that was a saved game or a bare map."""
        self._kept = 0

    @property
    def recent(self) -> list[str]:
        stored = self._settings.value("recent", [], list)
        return [path for path in stored if Path(path).is_file()] if isinstance(stored, list) else []

    @property
    def is_modified(self) -> bool:
        return self.match is not None and self.match.journal.cursor != self._kept

    def browse(self) -> None:
        folder = str(Path(self.recent[0]).parent) if self.recent else ""
        if source := ask_which(self._window, "Open", folder, f"Games and maps ({OPENABLE})"):
            self.open(source)

    def open(self, source: str) -> None:
        """If it cannot be opened, the game on the table stays as it is."""
        if not self.may_close():
            return
        try:
            self.adopt(open_match(source), source)
        except saves.Damaged as fault:
            choices = Button.Open | Button.Cancel if fault.backup else Button.Ok
            if self._ask(str(fault), choices) == Button.Open and fault.backup:
                self.adopt(open_match(fault.backup), None)
        except TabletopError as fault:
            self._ask(str(fault), Button.Ok)

    def adopt(self, match: Match, source: str | None) -> None:
        path = locate(source) if source else None
        match.begin_phase()
        match.let_doctrines_declare()
        self.match, self._kept = match, match.journal.cursor
        self.path = path if path and is_save(path) else None
        is_scenario = path and (match.scenario.figures or path.suffix.lower() == ".toml")
        self.scenario_file = path.resolve() if path and is_scenario and not self.path else None
        if path and not path.resolve().is_relative_to(resource()):
            self._remember(path)
        self.opened.emit()

    def adopt_copy(self, scenario_file: Path) -> None:
        self.scenario_file = scenario_file
        self._remember(scenario_file)

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        if self.match is None:
            return False
        name = self.match.scenario.title.replace("/", " ") + saves.SUFFIX
        path = ask_where(self._window, "Save the game", self.path or Path(name), "Saved games")
        return path is not None and self._write(path)

    def may_close(self) -> bool:
        if not self.is_modified:
            return True
        answer = self._ask("Save this game first?", Button.Save | Button.Discard | Button.Cancel)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def _write(self, path: Path) -> bool:
        assert self.match is not None
        try:
            saves.save(self.match, path)
        except TabletopError as fault:
            self._ask(str(fault), Button.Ok)
            return False
        self.path, self._kept = path, self.match.journal.cursor
        self._remember(path)
        self.saved.emit()
        return True

    def _remember(self, path: Path) -> None:
        self._settings.setValue(
            "recent", list(dict.fromkeys([str(path.resolve()), *self.recent]))[:8]
        )

    def _ask(self, text: str, buttons: Button) -> Button:
        box = QMessageBox(QMessageBox.Icon.Warning, "Tabletop", "", buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        return Button(box.exec())
