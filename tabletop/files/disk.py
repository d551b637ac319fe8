"""Reading files as people save them, and writing them without harming what was there."""

import errno
import math
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from charset_normalizer import from_bytes

from tabletop.errors import BadInput, TabletopError
from tabletop.files.locks import check_free

SAVE_SUFFIX = ".tabletop"
MAX_BYTES = 256 * 2**20
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
SCRATCH = ".saving-"
FULL, READ_ONLY = "the disk is full", "the folder is read-only"
CAUSES = {
    errno.ENOSPC: FULL,
    errno.EDQUOT: "your share of the disk is full",
    errno.EROFS: READ_ONLY,
    errno.EACCES: f"{READ_ONLY}, or another program has the file open",
    errno.ENOENT: "the folder is not there",
}


@dataclass(frozen=True)
class Origin:
    """A file's path, size and modification time, as of when we last read or wrote it."""

    path: str
    size: int
    changed: int

    @classmethod
    def of(cls, path: Path | None) -> Self | None:
        with suppress(OSError):
            if path:
                status = path.stat()
                return cls(str(path.resolve()), status.st_size, status.st_mtime_ns)
        return None

    @property
    def if_unchanged(self) -> Path | None:
        return Path(self.path) if Origin.of(Path(self.path)) == self else None


@contextmanager
def about(place: object) -> Iterator[None]:
    """Put a file or a place in front of the message of any BadInput."""
    try:
        yield
    except BadInput as fault:
        fault.args = (f"{place}: {fault}",)
        raise


def named_file(folder: Path, name: str) -> Path:
    """The path of a file that is named from this folder, with either kind of slash."""
    return folder / name.replace("\\", "/")


def check_size(path: Path) -> None:
    try:
        if not path.is_file():
            raise BadInput(
                "it is a folder. Name a file in it."
                if path.is_dir()
                else "there is no such file. Check its name and its folder."
            )
        size = path.stat().st_size
    except OSError as fault:
        raise BadInput(f"it cannot be read: {fault.strerror}.") from None
    if size > MAX_BYTES:
        raise BadInput(
            f"the file is {math.ceil(size / 2**20):,} MB, and the limit is 256 MB. Make it smaller."
        )
    if not size:
        raise BadInput("the file is empty. Save, export or download it again.")


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    check_size(path)
    try:
        with path.open("rb") as file:
            # Python sets aside as much memory as is asked for, however small the file.
            return file.read(min(most, path.stat().st_size))
    except OSError as fault:
        raise BadInput(f"it cannot be read: {fault.strerror}.") from None


def decode(data: bytes) -> str:
    """The text of a file in one of ENCODINGS, with plain line endings. Raises BadInput."""
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    readings = [str(each) for match in matches for each in (match, *match.submatch)]
    # `best()` judges a reading as prose, and garbles some tables of names, even in sound UTF-8.
    # Keys and punctuation are ASCII in all our files, so the right reading has most of that.
    text = max((each for each in readings if "\0" not in each), key=_ascii_share, default=None)
    if text is None:
        raise BadInput("it is not a text file. Open a scenario, a saved game, a map or a picture.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _ascii_share(text: str) -> float:
    return len(text.encode("ascii", "ignore")) / (len(text) or 1)


@contextmanager
def writing(path: Path, mend: str = "Choose another place.") -> Iterator[None]:
    """Turn an OS or SQLite error in the block into a TabletopError that gives the cause."""
    try:
        yield
    except (OSError, sqlite3.Error) as fault:
        raise TabletopError(f"{path} could not be written: {_cause(fault)}. {mend}") from None


def _cause(fault: OSError | sqlite3.Error) -> str:
    if isinstance(fault, OSError):
        return CAUSES.get(fault.errno or 0, fault.strerror or str(fault))
    code = getattr(fault, "sqlite_errorcode", 0) & 0xFF
    return {
        sqlite3.SQLITE_FULL: FULL,
        sqlite3.SQLITE_IOERR: "the disk is full or failing",
        sqlite3.SQLITE_READONLY: READ_ONLY,
    }.get(code, str(fault))


@contextmanager
def replacing(path: Path, backup: Path | None = None) -> Iterator[Path]:
    """Yield a temporary file to write, which replaces `path` once it is whole and on the disk."""
    check_free(path)
    with writing(path), swapping(Path(os.path.realpath(path)), backup) as new:
        yield new


@contextmanager
def swapping(target: Path, backup: Path | None = None) -> Iterator[Path]:
    """Yield a temporary file that then replaces `target`.

    Unlike `replacing`, it checks no lock and raises a bare OSError for the caller to word.
    """
    # Renaming over a file asks nothing of the file itself, so these would pass unnoticed.
    if target.exists() and not target.is_file():
        raise OSError("it is a folder or a device")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("it is read-only")
    _sweep(target.parent)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=SCRATCH) as folder:
        new, old = Path(folder) / f"new{target.suffix}", Path(folder) / "old"
        yield new
        with new.open("r+b") as file:
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, new)
            if backup:
                try:
                    os.link(target, old)
                except OSError:  # A memory stick has no links.
                    shutil.copy2(target, old)
                old.replace(backup)
        new.replace(target)
    # The new name is on the disk only once its folder is. Not every system can be asked.
    with suppress(OSError):
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _sweep(folder: Path) -> None:
    """Delete scratch folders left by a crash in mid-save, once nobody can be using them."""
    with suppress(OSError):
        for scratch in folder.glob(f"{SCRATCH}{'?' * 8}"):
            is_ours = all(file.stem in ("new", "old") for file in scratch.iterdir())
            if is_ours and time.time() - scratch.stat().st_mtime > 3600:
                shutil.rmtree(scratch)


def write_like(path: Path, text: str, like: bytes) -> None:
    """Write text to a file, with the line endings of `like`, the contents that it replaces."""
    with replacing(path) as new:
        new.write_text(text, encoding="utf-8", newline="\r\n" if b"\r" in like else "\n")
