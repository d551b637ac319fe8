"""A saved game: one SQLite file that holds the scenario, its opening figures and the journal.

It holds facts and never replays rules, so that mending a rule cannot rewrite an old game.
"""

import gc
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tabletop.errors import BadInput, TabletopError
from tabletop.files.disk import (
    MAX_BYTES,
    SAVE_MAGIC,
    SAVE_SUFFIX,
    Origin,
    about,
    check_writable,
    database_uri,
    read_bytes,
    real,
    swapping,
    unreadable,
    writing,
)
from tabletop.files.locks import check_free
from tabletop.files.saves import format
from tabletop.files.saves.format import APPLICATION_ID
from tabletop.files.saves.migrations import FORMAT
from tabletop.progress import Cancelled
from tabletop.session.match import Match
from tabletop.session.session import Session

NOT_DAMAGE = {
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_READONLY),
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_IOERR),
}
"""SQLite's errors that are about reaching a file, and say nothing of what is in it."""
_is_whole: dict[Path, tuple[Origin | None, bool]] = {}
"""Whether each file was whole when last written or loaded, which finds more than SQLite's check."""


class Damaged(BadInput):
    def __init__(self, path: Path) -> None:
        backup = backup_of(path)
        self.backup = backup if _loads(backup) else None
        mend = (
            f"The last good copy is {backup}." if self.backup else "No earlier copy is beside it."
        )
        super().__init__(f"the saved game is cut off or damaged. {mend}")


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.stem}.previous{path.suffix}")


def check_place(path: Path) -> Path | None:
    """Where the save that is at this path now would be kept, if there is a whole one.

    Raises TabletopError if saving here would fail, or destroy anything but a saved game.
    """
    check_free(path)
    with about(path):
        backup = backup_of(path) if is_whole(path) else None
    if backup and (version := int.from_bytes(_header(path)[60:64], signed=True)) > FORMAT:
        raise TabletopError(
            f"{path} is a game in format {version}, from a newer Tabletop. Choose another name."
        )
    for taken in filter(None, (path, backup)):
        if not _is_ours_to_replace(taken):
            raise TabletopError(
                f"{taken} is not a saved game, and saving would overwrite it. "
                f"Choose another name, ending in {SAVE_SUFFIX}."
            )
    check_writable(path)
    return backup


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(72)


def _is_ours_to_replace(path: Path) -> bool:
    """Whether the file is absent, empty or a save, however early that was cut off."""
    try:
        if not path.is_file():
            return not path.exists()
        header = _header(path)
    except OSError:
        return False
    return SAVE_MAGIC.startswith(header[:16]) and APPLICATION_ID.to_bytes(4).startswith(header[68:])


def save(match: Match, path: Path) -> None:
    """Write a game to a file. A whole save that was there is kept beside it."""
    backup = check_place(path)
    with writing(path), swapping(real(path), backup) as new:
        format.write(match, new)
        if new.stat().st_size > MAX_BYTES:
            raise TabletopError(f"{path} would pass the limit of 256 MB. Use a smaller picture.")
    _note(path, is_whole=True)


def save_session(session: Session, path: Path) -> None:
    save(session.match, path)


def load(path: Path) -> Match:
    """The game in a save. Raises BadInput, which is Damaged only if the file itself is."""
    try:
        return _read(path)
    except (BadInput, Cancelled):
        raise
    except MemoryError:
        raise BadInput("there is not enough memory to open it. Close other programs.") from None
    except Exception as fault:  # Damage surfaces from SQLite, a fact or its wording, as anything.
        _check_reached(fault, path)
        _note(path, is_whole=False)
        raise Damaged(path) from fault


def _check_reached(fault: Exception, path: Path) -> None:
    """Raise BadInput with the true cause, if an error kept us from reading the file at all."""
    is_refusal = getattr(fault, "sqlite_errorcode", 0) & 0xFF in NOT_DAMAGE
    if isinstance(fault, OSError) or (isinstance(fault, sqlite3.Error) and is_refusal):
        raise unreadable(fault, path) from None


def _note(path: Path, is_whole: bool) -> None:
    _is_whole[path.absolute()] = Origin.of(path), is_whole


def _loads(path: Path) -> bool:
    with suppress(Exception):
        return bool(_read(path))
    return False


def _read(path: Path) -> Match:
    with suppress(OSError):
        if not path.stat().st_size:
            raise ValueError("it is empty")
    read_bytes(path, 1)  # SQLite would call a file that is too big or locked away damaged.
    with closing(connect(path)) as database:
        if _is_cut_off(database, path):
            raise ValueError("it is cut off")
        if _pragma(database, "application_id") != APPLICATION_ID:
            raise BadInput("it is a database, but not a saved game of Tabletop’s.")
        if (version := _pragma(database, "user_version")) > FORMAT:
            raise BadInput(
                f"it is in format {version}, and this Tabletop reads up to {FORMAT}. "
                "Update Tabletop."
            )
        # All that is made here is kept, and searching it for garbage grows faster than the game.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return format.read_game(database, version)
        finally:
            if was_collecting:
                gc.enable()


def is_whole(path: Path) -> bool:
    """Whether the file is an undamaged save. Raises BadInput if it is there and cannot be read."""
    origin, verdict = _is_whole.get(path.absolute(), (None, False))
    if origin and origin == Origin.of(path):
        return verdict
    try:
        with closing(connect(path)) as database:
            ours = _pragma(database, "application_id") == APPLICATION_ID
            sound = ours and _pragma(database, "quick_check") == "ok"
            return bool(sound and not _is_cut_off(database, path))
    except (sqlite3.Error, OSError, ValueError) as fault:
        if Origin.of(path) and path.is_file():
            _check_reached(fault, path)
        return False


def _is_cut_off(database: sqlite3.Connection, path: Path) -> bool:
    """Whether the file lacks its end. SQLite would fill a short last page with zeros."""
    size = _pragma(database, "page_count") * _pragma(database, "page_size")
    return not 0 < size <= path.stat().st_size


def connect(path: Path) -> sqlite3.Connection:
    """Open a save for reading. It is written only to undo what a crash left half done."""
    is_half_done = os.path.lexists(f"{path}-journal") and _is_ours_to_replace(path)
    mode = "rw" if is_half_done else "ro&immutable=1"
    return sqlite3.connect(database_uri(path.absolute(), mode), uri=True)


def _pragma(database: sqlite3.Connection, name: str) -> Any:
    return database.execute(f"PRAGMA {name}").fetchone()[0]
