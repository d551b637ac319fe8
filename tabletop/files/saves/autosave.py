"""Finding and reading autosaves.

An autosave session lasts while one game or scenario is open. It has a folder, which holds its last
few generations. Each generation is a whole saved game.
"""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tabletop.files.disk import SAVE_SUFFIX, Origin, real
from tabletop.files.locks import is_in_use

if TYPE_CHECKING:
    from tabletop.session.match import Match
    from tabletop.session.session import Session


UNFINISHED = "unfinished"
"""The name of a file that stays in a session's folder, locked, until the session is ended."""
SESSION_NAME = "[0-9]" * 8 + "-" + "[0-9]" * 6 + "-" + "[0-9a-f]" * 6


@dataclass(frozen=True)
class About:
    """What an autosave holds, as the menus describe it, and the files that it came from."""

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
    def folder(self) -> Path:
        return self.path.parent

    @property
    def number(self) -> int:
        return number_of(self.path)

    @property
    def is_newest(self) -> bool:
        return files_in(self.folder)[:1] == [self.path]

    def load(self) -> Match:
        """The autosaved game. A scenario comes as a game that has not begun. Raises BadInput."""
        from tabletop.files.saves import store

        match = store.load(self.path)
        match.scenario = replace(match.scenario, map_file=self.about.map_file)
        return match

    def open(self) -> Session:
        """The autosaved game, in a Session. Raises BadInput."""
        from tabletop.session.session import Session

        return Session(self.load())


def generations(folder: Path) -> list[Generation]:
    """A session's generations, newest first, without any too damaged to say what they are."""
    from tabletop.files.saves import store
    from tabletop.plain import adapter

    found = []
    for path in files_in(folder):
        with (
            suppress(sqlite3.Error, OSError, ValueError, TypeError),
            closing(store.connect(path)) as database,
        ):
            (text,) = database.execute("SELECT about FROM latest").fetchone()
            about = adapter(About).validate_python(json.loads(text))
            found.append(Generation(path, about, path.stat().st_mtime))
    return found


def sessions(home: Path) -> list[Path]:
    """The folders of all autosave sessions, with the one last written first."""

    def last_written(folder: Path) -> float:
        with suppress(OSError):
            return max((file.stat().st_mtime for file in files_in(folder)), default=0)
        return 0

    with suppress(OSError):
        return sorted(home.glob(SESSION_NAME), key=lambda s: (last_written(s), s), reverse=True)
    return []


def listed(home: Path, own: Path | None = None) -> list[list[Generation]]:
    """Each session's generations. Sessions that are open in other windows are left out."""
    readable = (folder for folder in sessions(home) if folder == own or not is_live(folder))
    return list(filter(None, map(generations, readable)))


def last_of(path: Path, home: Path, own: Path | None = None) -> Generation | None:
    """The newest autosave of the game that was kept in this file."""
    full, every = str(real(path)), chain.from_iterable(listed(home, own))
    return next((g for g in every if g.about.game_file and g.about.game_file.path == full), None)


def is_live(folder: Path) -> bool:
    """Whether a running program is still writing this session."""
    return is_in_use(folder / UNFINISHED)


def is_interrupted(folder: Path) -> bool:
    """Whether a crash cut this session short."""
    with suppress(OSError):
        return (folder / UNFINISHED).exists() and not is_live(folder)
    return False


def dismiss(folder: Path) -> None:
    """Stop offering to resume this session. Its generations stay."""
    with suppress(OSError):
        (folder / UNFINISHED).unlink()


def files_in(folder: Path, kind: str = "*") -> list[Path]:
    """The files of a session's generations, newest first."""
    with suppress(OSError):
        return sorted(filter(number_of, folder.glob(f"*-{kind}{SAVE_SUFFIX}")), key=number_of)[::-1]
    return []


def number_of(file: Path) -> int:
    digits = file.name.partition("-")[0]
    return int(digits) if digits.isdecimal() else 0
