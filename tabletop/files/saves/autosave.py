"""Autosaves: a folder for each sitting at a game or a scenario, and in it a few generations.

A generation is a whole saved game.
"""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tabletop.files.disk import SAVE_SUFFIX, Origin
from tabletop.files.locks import is_in_use

if TYPE_CHECKING:
    from tabletop.session.match import Match
    from tabletop.session.session import Session


UNFINISHED = "unfinished"
"""A file that is in a sitting's folder until the sitting is ended, and is locked while it lasts."""
SESSION_NAME = "[0-9]" * 8 + "-" + "[0-9]" * 6 + "-" + "[0-9a-f]" * 6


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
        return number_of(self.path)

    @property
    def is_newest(self) -> bool:
        return files_in(self.sitting)[:1] == [self.path]

    def load(self) -> Match:
        """A scenario comes as a game that has not begun. Raises BadInput."""
        from tabletop.files.saves import store

        match = store.load(self.path)
        match.scenario = replace(match.scenario, map_file=self.about.map_file)
        return match

    def open(self) -> Session:
        """As `load`, for a host that plays through the gate."""
        from tabletop.session.session import Session

        return Session(self.load())


def generations(sitting: Path) -> list[Generation]:
    """The newest first, without those that are too damaged to say what they are."""
    from tabletop.files.saves import store
    from tabletop.plain import adapter

    found = []
    for path in files_in(sitting):
        with (
            suppress(sqlite3.Error, OSError, ValueError, TypeError),
            closing(store.connect(path)) as database,
        ):
            (text,) = database.execute("SELECT about FROM latest").fetchone()
            about = adapter(About).validate_python(json.loads(text))
            found.append(Generation(path, about, path.stat().st_mtime))
    return found


def sessions(home: Path) -> list[Path]:
    """The one last played first."""

    def last_written(sitting: Path) -> float:
        with suppress(OSError):
            return max((file.stat().st_mtime for file in files_in(sitting)), default=0)
        return 0

    with suppress(OSError):
        return sorted(home.glob(SESSION_NAME), key=lambda s: (last_written(s), s), reverse=True)
    return []


def listed(home: Path, own: Path | None = None) -> list[list[Generation]]:
    """By sitting, without those that are still being written, other than one's own."""
    readable = (sitting for sitting in sessions(home) if sitting == own or not is_live(sitting))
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


def files_in(sitting: Path, kind: str = "*") -> list[Path]:
    """The newest first."""
    with suppress(OSError):
        return sorted(filter(number_of, sitting.glob(f"*-{kind}{SAVE_SUFFIX}")), key=number_of)[
            ::-1
        ]
    return []


def number_of(file: Path) -> int:
    digits = file.name.partition("-")[0]
    return int(digits) if digits.isdecimal() else 0
