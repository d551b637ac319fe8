"""Autosaves: a folder for each sitting at a game or a scenario, and in it a few generations.

A generation is a whole saved game. The newest takes each answer as one small transaction.
"""

import json
import secrets
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal

from tabletop.board.editing import KINDS, pieces
from tabletop.board.scenario import Scenario
from tabletop.files import saves, transcripts
from tabletop.files.disk import Origin, swapping, writing
from tabletop.files.locks import Lock, is_in_use
from tabletop.files.schema import adapter
from tabletop.files.transcripts import Subject
from tabletop.systems.match import Match

GENERATIONS = 5
"""Kept in a sitting, of its games and again of its scenario."""
SITTINGS = 20
MOST_BYTES = 2**30
CHANGES, BYTES_A_CHANGE, SECONDS = 10, 50_000, 600
"""A generation lasts so many changes. A big one lasts more, so that each pays the same share of
the copying, but never for longer than so many seconds."""
UNFINISHED = "unfinished"
"""A file that is in a sitting's folder until the sitting is ended, and is locked while it lasts."""
SITTING_NAME = "[0-9]" * 8 + "-" + "[0-9]" * 6 + "-" + "[0-9a-f]" * 6


@dataclass(frozen=True)
class About:
    kind: Literal["game", "playtest", "scenario"]
    title: str
    moment: str
    """How far it had got, in words."""
    game_file: Origin | None = None
    scenario_file: Origin | None = None
    map_file: str = ""


@dataclass(frozen=True)
class Generation:
    path: Path
    about: About
    written: float

    @property
    def sitting(self) -> Path:
        return self.path.parent

    @property
    def number(self) -> int:
        return _number(self.path)

    @property
    def is_newest(self) -> bool:
        return _files(self.sitting)[:1] == [self.path]

    def load(self) -> Match:
        """A scenario comes as a game that has not begun. Raises BadInput."""
        match = saves.load(self.path)
        match.scenario = replace(match.scenario, map_file=self.about.map_file)
        return match


class Sitting:
    """Nothing is on the disk until the first `keep`."""

    def __init__(self, home: Path, folder: Path | None = None) -> None:
        """Given the folder of an interrupted sitting, it carries that one on."""
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
        self.home, self.folder = home, folder or home / name
        self._lock: Lock | None = None
        self._file: Path | None = None
        self._subject: Subject | None = None
        self._changes, self._begun = 0, 0.0

    def keep(self, subject: Subject, about: About) -> None:
        """Raises TabletopError, and leaves every generation as it was."""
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
        """Its generations stay, but it will not be offered as interrupted."""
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
        uri = f"{self._file.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(uri, uri=True, timeout=0.2)) as database, database:
            database.execute("BEGIN")
            transcripts.bring_up_to_date(database, subject, json.dumps(asdict(about)))
        self._changes += 1

    def _begin(self, subject: Subject, about: About) -> None:
        marker = self.folder / UNFINISHED
        if self._lock and not self.folder.is_dir():
            self.end()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = self._lock or Lock(marker)
        marker.touch()
        number = max((_number(file) for file in _files(self.folder)), default=0) + 1
        kind = "game" if isinstance(subject, Match) else "scenario"
        path = self.folder / f"{number}-{kind}{saves.SUFFIX}"
        with swapping(path) as new:
            transcripts.write(subject, new)
            with closing(sqlite3.connect(new)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                transcripts.bring_up_to_date(database, subject, json.dumps(asdict(about)))
        self._file, self._changes, self._begun = path, 0, time.monotonic()
        with suppress(OSError):
            for old in _files(self.folder, kind)[GENERATIONS:]:
                _remove(old)
            _prune(self.home)


def generations(sitting: Path) -> list[Generation]:
    """The newest first, without those that are too damaged to say what they are."""
    found = []
    for path in _files(sitting):
        with (
            suppress(sqlite3.Error, OSError, ValueError, TypeError),
            closing(saves.connect(path)) as database,
        ):
            (text,) = database.execute("SELECT about FROM latest").fetchone()
            about = adapter(About).validate_python(json.loads(text))
            found.append(Generation(path, about, path.stat().st_mtime))
    return found


def sittings(home: Path) -> list[Path]:
    """The one last played first."""

    def last_written(sitting: Path) -> float:
        with suppress(OSError):
            return max((file.stat().st_mtime for file in _files(sitting)), default=0)
        return 0

    with suppress(OSError):
        return sorted(home.glob(SITTING_NAME), key=lambda s: (last_written(s), s), reverse=True)
    return []


def listed(home: Path, own: Path | None = None) -> list[list[Generation]]:
    """By sitting, without those that are still being written, other than one's own."""
    readable = (sitting for sitting in sittings(home) if sitting == own or not is_live(sitting))
    return list(filter(None, map(generations, readable)))


def last_of(path: Path, home: Path, own: Path | None = None) -> Generation | None:
    """The newest autosave of the game that was kept in this file."""
    real, every = str(path.resolve()), chain.from_iterable(listed(home, own))
    return next((g for g in every if g.about.game_file and g.about.game_file.path == real), None)


def is_live(sitting: Path) -> bool:
    return is_in_use(sitting / UNFINISHED)


def is_interrupted(sitting: Path) -> bool:
    """Its program ended without ending it."""
    with suppress(OSError):
        return (sitting / UNFINISHED).exists() and not is_live(sitting)
    return False


def dismiss(sitting: Path) -> None:
    with suppress(OSError):
        (sitting / UNFINISHED).unlink()


def _files(sitting: Path, kind: str = "*") -> list[Path]:
    """The newest first."""
    with suppress(OSError):
        return sorted(filter(_number, sitting.glob(f"*-{kind}{saves.SUFFIX}")), key=_number)[::-1]
    return []


def _number(file: Path) -> int:
    digits = file.name.partition("-")[0]
    return int(digits) if digits.isdecimal() else 0


def _size(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_size
    return 0


def _remove(file: Path) -> None:
    file.unlink()
    Path(f"{file}-journal").unlink(missing_ok=True)


def _prune(home: Path) -> None:
    """Older generations go before whole sittings do, and an interrupted sitting goes last."""
    idle = [sitting for sitting in sittings(home) if not is_live(sitting)]
    idle.sort(key=lambda sitting: not (is_interrupted(sitting) and _files(sitting)))
    for sitting in idle[SITTINGS:]:
        shutil.rmtree(sitting)
    kept = [_files(sitting) for sitting in idle[:SITTINGS]]
    by_worth = [f for files in kept for f in files[:1]] + [f for files in kept for f in files[1:]]
    total = 0
    for file in by_worth:
        total += _size(file)
        if total > MOST_BYTES:
            _remove(file)
