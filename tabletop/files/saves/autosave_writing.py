"""Writing autosaves. The newest generation takes each answer as one small transaction."""

import json
import secrets
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from tabletop.board.editing import KINDS, pieces
from tabletop.board.scenario import Scenario
from tabletop.files.disk import SAVE_SUFFIX, database_uri, swapping, writing
from tabletop.files.locks import Lock
from tabletop.files.saves import format
from tabletop.files.saves.autosave import (
    UNFINISHED,
    About,
    dismiss,
    files_in,
    is_interrupted,
    is_live,
    number_of,
    sessions,
)
from tabletop.files.saves.format import Subject
from tabletop.session.match import Match
from tabletop.session.session import Session

GENERATIONS = 5
"""How many generations of its game a session keeps. It keeps as many of its scenario."""
SESSIONS = 20
MOST_BYTES = 2**30
CHANGES, BYTES_A_CHANGE, SECONDS = 10, 50_000, 600
"""When a new generation begins: after CHANGES changes, or SECONDS at most.

A big file is slow to copy, so it lasts one change for every BYTES_A_CHANGE if that is more."""


class AutosaveSession:
    """The autosaves of one open game or scenario. Nothing is written until the first `keep`."""

    def __init__(self, home: Path, folder: Path | None = None) -> None:
        """Start a session, or carry on the interrupted one whose `folder` is given."""
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
        self.home, self.folder = home, folder or home / name
        self._lock: Lock | None = None
        self._file: Path | None = None
        self._subject: Subject | None = None
        self._changes, self._begun = 0, 0.0

    def keep(self, work: Subject | Session, about: About) -> None:
        """Autosave the work. A failure raises TabletopError, and harms no generation."""
        subject = work.match if isinstance(work, Session) else work
        # Each stands in for the other: the file may be gone, or the disk too full for a second.
        ways = [self._extend] if self._can_extend(subject) else []
        ways.insert(0 if self._is_due(subject) else 1, self._begin)
        with writing(self.home, "Save your work elsewhere."):
            try:
                ways[0](subject, about)
            except (OSError, sqlite3.Error, TypeError):  # The last, if its file has lost a row.
                if len(ways) == 1:
                    raise
                ways[1](subject, about)
        self._subject = subject

    def end(self) -> None:
        """End the session. Its generations stay, but it will not be offered as interrupted."""
        if self._lock:
            dismiss(self.folder)
            self._lock.release()
        self._lock = self._file = self._subject = None

    def _can_extend(self, subject: Subject) -> bool:
        last = self._subject
        if isinstance(subject, Scenario) and isinstance(last, Scenario):
            return subject.picture == last.picture
        return subject is last

    def _is_due(self, subject: Subject) -> bool:
        last = self._subject
        # A scenario's autosave has no undo, so the generation before a deletion is kept.
        if (
            isinstance(subject, Scenario)
            and isinstance(last, Scenario)
            and any(len(pieces(subject, kind)) < len(pieces(last, kind)) for kind in KINDS)
        ):
            return True
        changes = max(CHANGES, _size(self._file) // BYTES_A_CHANGE if self._file else 0)
        return self._changes >= changes or time.monotonic() - self._begun > SECONDS

    def _extend(self, subject: Subject, about: About) -> None:
        assert self._file is not None
        uri = database_uri(self._file.absolute(), "rw")
        with closing(sqlite3.connect(uri, uri=True, timeout=0.2)) as database, database:
            database.execute("PRAGMA fullfsync = ON")
            database.execute("BEGIN")
            format.bring_up_to_date(database, subject, json.dumps(asdict(about)))
        self._changes += 1

    def _begin(self, subject: Subject, about: About) -> None:
        marker = self.folder / UNFINISHED
        if self._lock and not self.folder.is_dir():
            self.end()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = self._lock or Lock(marker)
        marker.touch()
        number = max((number_of(file) for file in files_in(self.folder)), default=0) + 1
        kind = "game" if isinstance(subject, Match) else "scenario"
        path = self.folder / f"{number}-{kind}{SAVE_SUFFIX}"
        with swapping(path) as new:
            format.write(subject, new)
            with closing(sqlite3.connect(new)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                format.bring_up_to_date(database, subject, json.dumps(asdict(about)))
        self._file, self._changes, self._begun = path, 0, time.monotonic()
        with suppress(OSError):
            for old in files_in(self.folder, kind)[GENERATIONS:]:
                _remove(old)
            _prune(self.home)


def _size(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_size
    return 0


def _remove(file: Path) -> None:
    file.unlink()
    Path(f"{file}-journal").unlink(missing_ok=True)


def _prune(home: Path) -> None:
    """Delete autosaves past the limits: old generations first, and interrupted sessions last."""
    idle = [folder for folder in sessions(home) if not is_live(folder)]
    idle.sort(key=lambda folder: not (is_interrupted(folder) and files_in(folder)))
    for folder in idle[SESSIONS:]:
        shutil.rmtree(folder)
    kept = [files_in(folder) for folder in idle[:SESSIONS]]
    by_worth = [f for files in kept for f in files[:1]] + [f for files in kept for f in files[1:]]
    total = 0
    for file in by_worth:
        total += _size(file)
        if total > MOST_BYTES:
            _remove(file)
