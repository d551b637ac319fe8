"""Autosaving whatever is open, and getting it back."""

from __future__ import annotations

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QMenu

from tabletop.errors import BadInput, TabletopError
from tabletop.files.disk import real
from tabletop.files.saves import autosave
from tabletop.files.saves.autosave import About, Generation
from tabletop.text import capital, counted
from tabletop.ui.app.file_guard import FileGuard
from tabletop.ui.app.notices import Notice, Notices
from tabletop.ui.common.widgets import caption, entry

if TYPE_CHECKING:
    from tabletop.files.saves.autosave_writing import AutosaveSession
    from tabletop.session.session import Session
    from tabletop.ui.editor.document import Document


class OpenWork(Protocol):
    """What is open in the window, and the ways to put something else there."""

    session: Session | None
    document: Document | None
    path: Path | None
    scenario_file: Path | None
    notices: Notices
    files: FileGuard

    @property
    def is_modified(self) -> bool: ...
    def save_as(self) -> bool: ...
    def may_close(self) -> bool: ...
    def ask(self, text: str) -> object: ...
    def take_back(
        self, session: Session, about: About, folder: Path | None, is_whole: bool
    ) -> None: ...


def data_folder(settings: QSettings) -> Path:
    """The folder for autosaves and the log. Settings in an INI file have it beside them."""
    if settings.format() == QSettings.Format.IniFormat:
        return Path(settings.fileName()).parent
    place = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(place))


def autosave_folder(settings: QSettings) -> Path:
    return data_folder(settings) / "autosaves"


def when(generation: Generation) -> str:
    written = time.localtime(generation.written)
    day = "today" if written[:3] == time.localtime()[:3] else time.strftime("%d %B", written)
    return f"{day.lstrip('0')} at {time.strftime('%H:%M', written)}"


def _moment(session: Session) -> str:
    from tabletop.board.knowledge import REFEREE

    referee = session.spectator(REFEREE)
    # Not from the view, since an autosave must work when drawing one up is what has failed.
    position = referee.log.position(with_attempt=False)
    moment = capital(referee.system.presenter.turn(position).in_prose)
    if position.ending:
        return f"{moment}, at the end"
    # In fog, even a name could give something away to whoever starts the program.
    if position.rules.fog or not (who := session.awaited):
        return moment
    return f"{moment}, {who} to {'answer' if session.is_asking else 'declare'}"


class Recovery:
    def __init__(self, documents: OpenWork, home: Path) -> None:
        self._documents, self.home = documents, home
        self._autosaves: AutosaveSession | None = None
        self._kept: object = None
        self._is_failing = self._has_offered = False

    def begin(self, carried_on: Path | None = None) -> None:
        from tabletop.files.saves.autosave_writing import AutosaveSession

        self.end()
        self._autosaves = AutosaveSession(self.home, carried_on)

    def end(self) -> None:
        if self._autosaves:
            self._autosaves.end()
        self._autosaves = self._kept = None
        self._is_failing = False
        self._documents.notices.withdraw("autosave")

    def autosave(self) -> bool:
        """Autosave what is open, and say whether it is now safe. Failures in a row get one note."""
        documents, autosaves = self._documents, self._autosaves
        if autosaves is None or (shown := documents.session or documents.document) is None:
            return False
        origins = documents.files.origins
        files = origins.get(documents.path), origins.get(documents.scenario_file)
        state = shown, shown.revision, files
        # What has only been looked at must not push real work out of the folder.
        if state == self._kept or (self._kept is None and not documents.is_modified):
            return not self._is_failing
        scenario = shown.scenario
        if session := documents.session:
            about = partial(About, "playtest" if documents.document else "game")
            moment = _moment(session)
        else:
            about = partial(About, "scenario")
            moment = f"In the editor, with {counted(len(scenario.figures), 'figure')}"
        try:
            subject = documents.session or scenario
            autosaves.keep(subject, about(scenario.title, moment, *files, scenario.map_file))
        except TabletopError as fault:
            if not self._is_failing:
                text = f"Autosave has stopped, and will keep trying. {fault}"
                documents.notices.post("autosave", Notice(text, "Save as…", documents.save_as))
            self._is_failing = True
            return False
        self._kept, self._is_failing = state, False
        documents.notices.withdraw("autosave")
        return True

    def interrupted(self) -> list[Generation]:
        """The newest generation of each autosave session that a crash cut short."""
        sessions = filter(autosave.is_interrupted, autosave.sessions(self.home))
        return [newest for folder in sessions for newest in autosave.generations(folder)[:1]]

    def offer(self) -> None:
        """Offer once to resume after a crash, for whoever did not see that on the welcome page."""
        has_offered, self._has_offered = self._has_offered, True
        for newest in [] if has_offered else self.interrupted()[:1]:
            text = (
                f"Tabletop stopped unexpectedly during “{newest.about.title}”. "
                f"{newest.about.moment}. Autosaved {when(newest)}."
            )
            notice = Notice(text, "Resume", partial(self.resume, newest))
            self._documents.notices.post("resume", notice)

    def last_of(self, path: Path) -> Generation | None:
        return autosave.last_of(path, self.home, self._own)

    @property
    def _own(self) -> Path | None:
        return self._autosaves.folder if self._autosaves else None

    def at(self, path: Path) -> Generation | None:
        """The generation that this file is, if it is one."""
        full = real(path)
        is_ours = full.parent.parent == real(self.home)
        beside = autosave.generations(self.home / full.parent.name) if is_ours else []
        return next((each for each in beside if each.path.name == full.name), None)

    def list_in(self, menu: QMenu) -> None:
        menu.clear()
        for inner in menu.findChildren(QMenu):
            inner.deleteLater()
        for generations in autosave.listed(self.home, self._own):
            newest = generations[0]
            inner = menu.addMenu(caption(f"{newest.about.title[:60]}, {when(newest)}"))
            for each in generations:
                entry(inner, f"{each.about.moment} ({when(each)})", partial(self.resume, each))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def resume(self, wanted: Generation) -> None:
        if self._documents.may_close():
            self.restore(wanted)

    def restore(self, wanted: Generation) -> None:
        """Open an autosave, or the newest whole one before it if it is damaged."""
        from tabletop.files.saves.store import Damaged

        documents, folder = self._documents, wanted.folder
        generations = autosave.generations(folder)
        so_far = [each for each in generations if each.number <= wanted.number]
        is_last = so_far == generations and autosave.is_interrupted(folder)
        complaint = "it is damaged or gone, and there is no whole one before it."
        for generation in so_far:
            try:
                session = generation.open()
            except Damaged:
                continue
            except BadInput as fault:
                complaint = str(fault)
                break
            is_whole = generation.path == wanted.path and (generation.is_newest or not is_last)
            documents.notices.withdraw("resume")
            # Only the very last state may be saved over the user's file without asking where.
            documents.take_back(session, generation.about, folder if is_last else None, is_whole)
            if not is_whole:
                text = f"That autosave is damaged, so this is the one from {when(generation)}."
                documents.notices.post("file", Notice(text))
            return
        documents.ask(f"The autosave of “{wanted.about.title}” cannot be opened: {complaint}")
