"""Opening and saving, recent files, and not losing unsaved play."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal, SignalInstance
from PySide6.QtWidgets import QWidget

from tabletop.bundled import resource
from tabletop.errors import BadInput, TabletopError
from tabletop.files.disk import SAVE_SUFFIX, Origin, real
from tabletop.files.locks import InUse
from tabletop.files.saves.autosave import About
from tabletop.progress import Cancelled
from tabletop.ui.app.file_guard import Button, FileGuard, ask
from tabletop.ui.app.notices import Notice, Notices
from tabletop.ui.app.recovery import Recovery, autosave_folder, when
from tabletop.ui.common.background import run_in_background
from tabletop.ui.common.file_dialogs import SCENARIOS_AND_MAPS, ask_where, ask_which, file_name

if TYPE_CHECKING:
    from tabletop.board.scenario import AnyScenario, Order
    from tabletop.files.saves import store
    from tabletop.session.session import Session
    from tabletop.session.survivors import Aftermath
    from tabletop.ui.editor.document import Document


NEVER = -1
"""The revision that stands for the last save, when there has been none."""


class Documents(QObject):
    opened = Signal()
    editing = Signal()
    saved = Signal()

    def __init__(self, window: QWidget, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._settings = window, settings
        self.session: Session | None = None
        self.path: Path | None = None
        """The saved game that Save writes to. It was whole when it was last read or written."""
        self.scenario_file: Path | None = None
        """What the game was opened from, unless that was a saved game or a bare map."""
        self.document: Document | None = None
        """The scenario being edited. It is kept while a game of it is tried out."""
        self._kept = self._kept_edit = 0
        self.notices = Notices(window)
        self.files = FileGuard(window, self.notices)
        self.recovery = Recovery(self, autosave_folder(settings))

    @property
    def recent(self) -> list[str]:
        stored = self._settings.value("recent", [], list)
        return [path for path in stored if Path(path).is_file()] if isinstance(stored, list) else []

    @property
    def is_modified(self) -> bool:
        return self._game_is_modified or self._scenario_is_modified

    @property
    def _game_is_modified(self) -> bool:
        return self.session is not None and self.session.has_changed_since(self._kept)

    @property
    def _scenario_is_modified(self) -> bool:
        return self.document is not None and self.document.revision != self._kept_edit

    def browse(self) -> None:
        folder = str(Path(self.recent[0]).parent) if self.recent else ""
        kinds = f"Games and maps (*{SAVE_SUFFIX} {SCENARIOS_AND_MAPS})"
        if source := ask_which(self._window, "Open", folder, kinds):
            self.open(source)

    def open(self, source: str) -> None:
        """Open a file or an example. After an error or Cancel, what was open stays as it is."""
        from tabletop.files.saves import store

        if not self.may_close():
            return
        try:
            if generation := self.recovery.at(Path(source)):
                self.recovery.restore(generation)
            else:
                self._open_file(source)
        except store.Damaged as fault:
            self._offer_good_copy(fault, Path(source))
        except TabletopError as fault:
            self.ask(str(fault))

    def _offer_good_copy(self, fault: store.Damaged, path: Path) -> None:
        choices, backup = Button.Open | Button.Cancel, fault.backup
        autosave = self.recovery.last_of(path)
        if autosave and not (backup and backup.stat().st_mtime > autosave.written):
            text = f"{path}: the saved game is cut off or damaged."
            more = f"Open its autosave from {when(autosave)}? {autosave.about.moment}."
            if self.ask(text, choices, more) == Button.Open:
                self.recovery.restore(autosave)
        elif self.ask(str(fault), choices if backup else Button.Ok) == Button.Open and backup:
            self._open_file(str(backup), is_copy=True)

    def _open_file(self, source: str, is_copy: bool = False) -> None:
        """Read a file off the drawing thread, and show it. A copy counts as not yet saved."""
        try:
            session = self._read(source)
        except Cancelled:
            return
        self.adopt(session, None if is_copy else source)
        if is_copy:
            self._kept = NEVER
            self.saved.emit()

    def _read(self, source: str) -> Session:
        """A file's game, read off the drawing thread. Raises Cancelled or TabletopError."""
        from tabletop.files.opening import open_session

        title = f"Opening {Path(source).name}"
        return run_in_background(self._window, title, partial(open_session, source))

    def adopt(self, session: Session, source: str | None) -> None:
        """Show a game that was read from `source`. A map with nobody on it goes to the editor."""
        from tabletop.board.knowledge import REFEREE
        from tabletop.files.opening import is_save, locate

        path = locate(source) if source else None
        session.begin(thinks_apart=True)
        game_file = path if path and is_save(path) else None
        is_scenario = path and (session.scenario.figures or path.suffix.lower() == ".toml")
        self._start(game_file, real(path) if path and is_scenario and not game_file else None)
        if path and not real(path).is_relative_to(resource()):
            self._remember(path)
        self.recovery.offer()
        if session.spectator(REFEREE).view.position.figures:
            self._lay(session, session.revision)
        else:
            self._edit(session.scenario)

    def take_back(
        self, session: Session, about: About, folder: Path | None, is_whole: bool
    ) -> None:
        """Show the work from an autosave. `folder` is given if its session resumes after a crash.

        Save then goes to the user's file again, unless that has changed or a step has been lost.
        """
        from tabletop.ui.editor.document import Document

        origins = (about.game_file, about.scenario_file) if folder and is_whole else (None, None)
        game_file, scenario_file = (each.if_unchanged if each else None for each in origins)
        self._start(game_file, scenario_file, folder)
        if about.kind != "game":
            self.document = Document(replace(session.scenario, warnings=()), self)
            self._kept_edit = NEVER
        if about.kind == "scenario":
            self._edit(session.scenario)
        else:
            session.begin(thinks_apart=True)
            self._lay(session, NEVER)

    def _start(
        self, game_file: Path | None, scenario_file: Path | None, folder: Path | None = None
    ) -> None:
        self.session = self.document = None
        self.path, self.scenario_file = game_file, scenario_file
        self.recovery.begin(folder)
        self.files.origins = {file: Origin.of(file) for file in (game_file, scenario_file)}
        self.notices.withdraw("file")

    def _lay(self, session: Session, kept: int) -> None:
        self.session, self._kept = session, kept
        self._show(self.opened)

    def _show(self, news: SignalInstance) -> None:
        self._hold_files()
        news.emit()
        self.notices.show_latest()
        self.autosave()

    def autosave(self) -> None:
        self.recovery.autosave()

    def _hold_files(self) -> None:
        """Lock what Save would write to. If another window has it, this one has a copy."""
        edited = self.scenario_file if self.document else None
        wanted = [f for f in (self.path, edited) if f and not f.is_relative_to(resource())]
        self.files.let_go(but=wanted)
        for file in wanted:
            try:
                self.files.hold(file)
            except InUse:
                if file is self.path:
                    self.path = None
                else:
                    self.scenario_file = None
                text = (
                    f"{file.name} is open in another Tabletop window, so this is a copy. "
                    "Saving it will ask for a new name."
                )
                self.notices.post("file", Notice(text))

    def close(self) -> bool:
        if may := self.leave():
            self.session = self.document = self.path = self.scenario_file = None
            self.notices.withdraw("file")
            self.notices.withdraw("resume")
            self.notices.withdraw("copy")
        return may

    def leave(self) -> bool:
        """Release the open files, if the user agrees. The page may go on showing them."""
        if may := self.may_close():
            self.recovery.end()
            self.files.let_go()
        return may

    def new_scenario(self) -> None:
        from tabletop.files.scenarios.reading import blank_scenario

        if self.close():
            self._edit(blank_scenario())

    def go_on_to(self, source: str, aftermath: Aftermath) -> None:
        """Edit a copy of another scenario, or a blank map, with this game's survivors in it."""
        from tabletop.files.scenarios.reading import blank_scenario
        from tabletop.systems.registry import SYSTEMS
        from tabletop.ui.editor.document import Document

        assert self.session is not None
        system, notes = SYSTEMS[self.session.scenario.system], list[str]()
        try:
            scenario = self._read(source).scenario if source else blank_scenario()
            document = Document(scenario, self)
            if not scenario.figures:
                document.change_system(system)
                document.change(replace(document.scenario, rules=self.session.scenario.rules))
            if document.system is not system:
                raise BadInput(
                    f"{scenario.title} is for {document.system.title}, and these figures are for "
                    f"{system.title}. Choose another scenario."
                )
            document.said.connect(notes.append)
            document.take_in(aftermath)
        except Cancelled:
            return
        except TabletopError as fault:
            self.ask(str(fault))
            return
        if self.close():
            self.document, self._kept_edit = document, NEVER
            self.recovery.begin()
            self._edit(document.scenario)
            if notes:
                # The editor was not yet open to hear what went with the dead.
                document.said.emit("\n".join(notes))

    def edit_scenario(self) -> None:
        """Edit the scenario of the game on the table, as it was before play."""
        from tabletop.board.knowledge import REFEREE

        if (session := self.session) is None:
            return
        is_safe_playtest = self.document is not None and self.recovery.autosave()
        if is_safe_playtest or self._may_leave_game("Its orders go to the editor either way."):
            referee = session.spectator(REFEREE)
            told = (referee.system.rules.order_in(e.fact) for e in referee.log.entries() if e.fact)
            self._edit(session.scenario, {(o.phase, o.figure): o for o in told if o}.values())

    def _edit(self, scenario: AnyScenario, played: Iterable[Order] = ()) -> None:
        from tabletop.ui.editor.document import Document

        if self.document is None:
            self.document, self._kept_edit = Document(scenario, self), 0
            self.recovery.begin()
        self.document.played = tuple(played)
        self.session = self.path = None
        self._show(self.editing)

    def play_scenario(self) -> None:
        from tabletop.session.session import Session

        if (document := self.document) is None:
            return
        if document.scenario.figures:
            warnings = tuple(document.system.authoring.warnings(document.position))
            session = Session.of(replace(document.scenario, warnings=warnings))
            session.begin(thinks_apart=True)
            self._lay(session, session.revision)
        else:
            document.said.emit("Put some figures on the map first.")

    def adopt_copy(self, scenario_file: Path) -> None:
        self.scenario_file = scenario_file
        self._note_saved(scenario_file)

    def save(self) -> bool:
        if self.session is None:
            return self._save_scenario(asks_where=False)
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        if self.session is None:
            return self._save_scenario(asks_where=True)
        name = file_name(self.session.scenario.title, SAVE_SUFFIX)
        path = ask_where(self._window, "Save the game", self.path or name, "Saved games")
        return path is not None and self._write(path)

    def _save_scenario(self, asks_where: bool) -> bool:
        from tabletop.files.scenarios.reading import UNTITLED
        from tabletop.files.scenarios.writing import write_scenario

        if (document := self.document) is None:
            return False
        path = original = self.scenario_file
        if asks_where or path is None or path.is_relative_to(resource()):
            name = file_name(document.scenario.title, ".toml")
            path = ask_where(self._window, "Save the scenario", name, "Scenarios")
        if path is None:
            return False
        scenario = document.scenario
        if scenario.title == UNTITLED:
            scenario = replace(scenario, title=path.stem)
        if not self._write_to(path, partial(write_scenario, scenario, path, original)):
            return False
        if scenario != document.scenario:
            document.attempt(scenario)
        self._kept_edit = document.revision
        self.adopt_copy(real(path))
        return True

    def may_close(self) -> bool:
        save = partial(self._save_scenario, asks_where=False)
        return self._may_leave_game() and (
            not self._scenario_is_modified or self._may_drop("scenario", save)
        )

    def _may_leave_game(self, more: str = "") -> bool:
        return not self._game_is_modified or self._may_drop("game", self.save, more)

    def _may_drop(self, what: str, save: Callable[[], bool], more: str = "") -> bool:
        choices = Button.Save | Button.Discard | Button.Cancel
        answer = self.ask(f"Save this {what} first?", choices, more)
        return save() if answer == Button.Save else answer == Button.Discard

    def _write(self, path: Path) -> bool:
        from tabletop.files.saves import store

        assert self.session is not None
        if written := self._write_to(path, partial(store.save_session, self.session, path)):
            self.path, self._kept = path, self.session.revision
            self._note_saved(path)
        return written

    def _write_to(self, path: Path, write: Callable[[], None]) -> bool:
        try:
            return self.files.write(path, write)
        except TabletopError as fault:
            self._hold_files()
            self.ask(
                str(fault), more="Nothing was changed on the disk, and your work is still open."
            )
            return False

    def save_rules(self, write: Callable[[], None]) -> bool:
        """Have `write` put house rules in the scenario's file. False if the user declines."""
        assert self.scenario_file is not None
        return self.files.write_rules(self.scenario_file, write)

    def _note_saved(self, path: Path) -> None:
        self.files.origins[path] = Origin.of(path)
        self.notices.withdraw("file")
        self._remember(path)
        self._show(self.saved)

    def _remember(self, path: Path) -> None:
        self._settings.setValue("recent", list(dict.fromkeys([str(real(path)), *self.recent]))[:8])

    def ask(self, text: str, buttons: Button = Button.Ok, more: str = "") -> Button:
        return ask(self._window, text, buttons, more)
