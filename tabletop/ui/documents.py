"""Opening and saving, recent files, and not losing unsaved play."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tabletop.board.scenario import AnyScenario, Order
from tabletop.bundled import resource
from tabletop.errors import TabletopError
from tabletop.files import saves
from tabletop.files.opening import is_save, locate, open_match
from tabletop.files.scenario_writing import write_scenario
from tabletop.files.scenarios import blank_scenario
from tabletop.systems.match import Match
from tabletop.ui.editor.workshop import Workshop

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
    editing = Signal()
    saved = Signal()

    def __init__(self, window: QWidget, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._settings = window, settings
        self.match: Match | None = None
        self.path: Path | None = None
        """Where Save writes. Only ever a saved game that was read or written whole."""
        self.scenario_file: Path | None = None
        """What the game was opened from, unless that was a saved game or a bare map."""
        self.workshop: Workshop | None = None
        """The scenario being edited. It is kept while a game of it is tried out."""
        self._kept = self._kept_edit = 0

    @property
    def recent(self) -> list[str]:
        stored = self._settings.value("recent", [], list)
        return [path for path in stored if Path(path).is_file()] if isinstance(stored, list) else []

    @property
    def is_modified(self) -> bool:
        return self._game_is_modified or self._scenario_is_modified

    @property
    def _game_is_modified(self) -> bool:
        return self.match is not None and self.match.journal.cursor != self._kept

    @property
    def _scenario_is_modified(self) -> bool:
        return self.workshop is not None and self.workshop.journal.cursor != self._kept_edit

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
        """A map with nobody on it goes to the editor."""
        path = locate(source) if source else None
        self.workshop = None
        self.path = path if path and is_save(path) else None
        is_scenario = path and (match.scenario.figures or path.suffix.lower() == ".toml")
        self.scenario_file = path.resolve() if path and is_scenario and not self.path else None
        if path and not path.resolve().is_relative_to(resource()):
            self._remember(path)
        if match.state.figures:
            self._lay(match)
        else:
            self._edit(match.scenario)

    def _lay(self, match: Match) -> None:
        match.begin_phase()
        match.let_doctrines_declare()
        self.match, self._kept = match, match.journal.cursor
        self.opened.emit()

    def close(self) -> bool:
        if may := self.may_close():
            self.match = self.workshop = self.path = self.scenario_file = None
        return may

    def new_scenario(self) -> None:
        if self.close():
            self._edit(blank_scenario())

    def edit_scenario(self) -> None:
        """That of the game on the table, as it was before play."""
        if (match := self.match) and self._may_leave_game():
            told = (match.system.order_in(telling.fact) for telling in match.log.tellings())
            self._edit(match.scenario, {(o.phase, o.figure): o for o in told if o}.values())

    def _edit(self, scenario: AnyScenario, played: Iterable[Order] = ()) -> None:
        if self.workshop is None:
            self.workshop, self._kept_edit = Workshop(scenario, self), 0
        self.workshop.played = tuple(played)
        self.match = self.path = None
        self.editing.emit()

    def play_scenario(self) -> None:
        if (workshop := self.workshop) is None:
            return
        if workshop.scenario.figures:
            self._lay(
                Match(
                    replace(
                        workshop.scenario,
                        warnings=tuple(workshop.system.warnings(workshop.position)),
                    )
                )
            )
        else:
            workshop.said.emit("Put some figures on the map first.")

    def adopt_copy(self, scenario_file: Path) -> None:
        self.scenario_file = scenario_file
        self._remember(scenario_file)

    def save(self) -> bool:
        if self.match is None:
            return self._save_scenario(ask=False)
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        if self.match is None:
            return self._save_scenario(ask=True)
        name = self.match.scenario.title.replace("/", " ") + saves.SUFFIX
        path = ask_where(self._window, "Save the game", self.path or Path(name), "Saved games")
        return path is not None and self._write(path)

    def _save_scenario(self, ask: bool) -> bool:
        if (workshop := self.workshop) is None:
            return False
        path = original = self.scenario_file
        if ask or path is None or path.is_relative_to(resource()):
            name = Path(workshop.scenario.title.replace("/", " ") + ".toml")
            path = ask_where(self._window, "Save the scenario", name, "Scenarios")
        if path is None:
            return False
        try:
            write_scenario(workshop.scenario, path, original)
        except TabletopError as fault:
            self._ask(str(fault), Button.Ok)
            return False
        self._kept_edit = workshop.journal.cursor
        self.adopt_copy(path.resolve())
        self.saved.emit()
        return True

    def may_close(self) -> bool:
        save = partial(self._save_scenario, ask=False)
        return self._may_leave_game() and (
            not self._scenario_is_modified or self._may_drop("scenario", save)
        )

    def _may_leave_game(self) -> bool:
        return not self._game_is_modified or self._may_drop("game", self.save)

    def _may_drop(self, what: str, save: Callable[[], bool]) -> bool:
        answer = self._ask(f"Save this {what} first?", Button.Save | Button.Discard | Button.Cancel)
        return save() if answer == Button.Save else answer == Button.Discard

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
