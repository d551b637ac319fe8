"""Reading files as people save them, and writing them without harming what was there."""

import errno
import math
import os
import re
import secrets
import shutil
import sqlite3
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path, PurePath
from typing import Self

from charset_normalizer import from_bytes

from tabletop.errors import BadInput, TabletopError
from tabletop.files.locks import check_free

SAVE_SUFFIX = ".tabletop"
SAVE_MAGIC = b"SQLite format 3\0"
MAX_BYTES = 256 * 2**20
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
AS_UTF_8 = "Save it as UTF-8, which Excel calls “CSV UTF-8”."
SCRATCH = ".saving-"
PAUSES = 0.02, 0.05, 0.1, 0.3, 0.5
"""Seconds between tries at a file that a virus scanner or an indexer has open."""
LONGEST_DATABASE_PATH = 480
"""In bytes. SQLite allows 512, of which its journal and our scratch folder need some."""
LOOP = "a link in its path leads round in a circle"
FULL, READ_ONLY = "the disk is full", "the folder is read-only"
CAUSES = {
    errno.ENOSPC: FULL,
    errno.EDQUOT: "your share of the disk is full",
    errno.EROFS: READ_ONLY,
    errno.EACCES: f"{READ_ONLY}, or another program has the file open",
    errno.ENOENT: "the folder is not there",
    errno.ENOTDIR: "the folder is not there",
    errno.ELOOP: LOOP,
}

_inputs: ContextVar[list[Path] | None] = ContextVar("inputs", default=None)


def real(path: Path) -> Path:
    """The full path, with links followed. Unlike `Path.resolve`, it survives a loop of links."""
    return Path(os.path.realpath(path))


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
                return cls(str(real(path)), status.st_size, status.st_mtime_ns)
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
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise BadInput("there is no such file. Check its name and its folder.") from None
    except OSError as fault:
        raise unreadable(fault, path) from None
    if not stat.S_ISREG(status.st_mode):
        raise BadInput(
            "it is a folder. Name a file in it." if path.is_dir() else "it is not a file."
        )
    if (size := status.st_size) > MAX_BYTES:
        raise BadInput(
            f"the file is {math.ceil(size / 2**20):,} MB, and the limit is 256 MB. Make it smaller."
        )
    if not size:
        raise BadInput("the file is empty. Save, export or download it again.")


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    check_size(path)
    if (inputs := _inputs.get()) is not None:
        inputs.append(real(path))
    try:
        with path.open("rb") as file:
            # Python sets aside as much memory as is asked for, however small the file.
            return file.read(min(most, path.stat().st_size))
    except OSError as fault:
        raise unreadable(fault, path) from None


def unreadable(fault: OSError | sqlite3.Error, path: Path) -> BadInput:
    """The error for a file that the system will not let us read."""
    if isinstance(fault, OSError):
        cause = LOOP if fault.errno == errno.ELOOP else fault.strerror or str(fault)
    else:
        cause = _too_long(path) or str(fault)
    return BadInput(f"it cannot be read: {cause}.")


def _too_long(path: Path) -> str:
    """Why SQLite cannot use this path, if its length is the reason."""
    if len(os.fsencode(full := real(path))) <= LONGEST_DATABASE_PATH:
        return ""
    return f"its path, of {len(str(full))} characters, is too long for a saved game"


@contextmanager
def noting_inputs() -> Iterator[list[Path]]:
    """Yield a list that gains every file read in the block, so that no output need replace one."""
    inputs: list[Path] = []
    token = _inputs.set(inputs)
    try:
        yield inputs
    finally:
        _inputs.reset(token)


def database_uri(path: PurePath, mode: str) -> str:
    """SQLite's name for a full path. SQLite refuses a host, so a share's goes in the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri()) + f"?mode={mode}"


def decode(data: bytes) -> str:
    """The text of a file in one of ENCODINGS, with plain line endings. Raises BadInput."""
    return _reading(data)[0].lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encoding_notes(data: bytes) -> tuple[str, ...]:
    """A note for the user if a text is not Unicode, since its letters may then be misread."""
    if data.isascii() or _reading(data)[1].startswith("utf"):
        return ()
    return (
        "The text is not Unicode, so it was read as Windows-1252 (Western European). "
        f"Are its letters wrong? {AS_UTF_8}",
    )


def _reading(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    readings = [(str(each), each.encoding) for m in matches for each in (m, *m.submatch)]
    # `best()` judges a reading as prose, and garbles some tables of names, even in sound UTF-8.
    # Keys and punctuation are ASCII in all our files, so the right reading has most of that.
    best = max(readings, key=lambda reading: _ascii_share(reading[0]), default=None)
    if best is None or not _ascii_share(best[0]):
        raise BadInput(f"it is not a text file, or its text is not Unicode. {AS_UTF_8}")
    return best


def _ascii_share(text: str) -> float:
    if "\0" in text:
        return 0
    return len(text.encode("ascii", "ignore")) / len(text) if text else 1


@contextmanager
def writing(path: Path, mend: str = "Choose another place.") -> Iterator[None]:
    """Turn an OS or SQLite error in the block into a TabletopError that gives the cause."""
    try:
        yield
    except (OSError, sqlite3.Error) as fault:
        raise TabletopError(f"{path} could not be written: {_cause(fault, path)}. {mend}") from None


def _cause(fault: OSError | sqlite3.Error, path: Path) -> str:
    if isinstance(fault, OSError):
        return CAUSES.get(fault.errno or 0, fault.strerror or str(fault))
    code = getattr(fault, "sqlite_errorcode", 0) & 0xFF
    return (
        {
            sqlite3.SQLITE_FULL: FULL,
            sqlite3.SQLITE_IOERR: "the disk is full or failing",
            sqlite3.SQLITE_READONLY: READ_ONLY,
        }.get(code)
        or _too_long(path)
        or str(fault)
    )


def check_output(path: Path, inputs: Sequence[Path] = ()) -> None:
    """Raise TabletopError unless a file that is no saved game may be written here.

    It may replace neither a saved game nor any of the files from which it is made.
    """
    with suppress(OSError):
        if path.is_file() and any(each.exists() and path.samefile(each) for each in inputs):
            raise TabletopError(f"{path} is an input, and would be lost. Choose another name.")
    _check_not_a_save(path)
    check_writable(path)


def check_writable(path: Path) -> None:
    """Raise TabletopError if writing here would fail, as far as that can be known beforehand."""
    check_free(path)
    with writing(path), _scratch_folder(real(path)):
        pass


def _check_not_a_save(path: Path) -> None:
    with suppress(OSError, BadInput):
        if read_bytes(path, len(SAVE_MAGIC)) == SAVE_MAGIC:
            raise TabletopError(f"{path} is a saved game, and would be lost. Choose another name.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file to write, which replaces `path` once it is whole and on the disk.

    It never replaces a saved game. Raises TabletopError.
    """
    check_free(path)
    _check_not_a_save(path)
    with writing(path), swapping(real(path)) as new:
        yield new


@contextmanager
def _scratch_folder(target: Path) -> Iterator[Path]:
    """Yield a new folder beside a file that is to be written. Raises OSError if it cannot be."""
    # Renaming over a file asks nothing of the file itself, so these would pass unnoticed.
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(target.stat().st_mode):
            raise OSError("it is a folder or a device")
        if not os.access(target, os.W_OK):
            raise OSError("it is read-only")
    # On Windows `mkdtemp` tries for ever where it is denied, and its files are the owner's alone.
    folder = target.parent / f"{SCRATCH}{secrets.token_hex(4)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def swapping(target: Path, backup: Path | None = None) -> Iterator[Path]:
    """Yield a temporary file that then replaces `target`, which moves to `backup` if one is given.

    Unlike `replacing`, it checks no lock and raises a bare OSError for the caller to word.
    """
    _sweep(target.parent)
    with _scratch_folder(target) as folder:
        new, old = folder / f"new{target.suffix}", folder / "old"
        yield new
        _patiently(partial(_flush, new))
        if target.is_file():
            shutil.copymode(target, new)
            if backup:
                try:
                    os.link(target, old)
                except OSError:  # A memory stick has no links.
                    shutil.copy2(target, old)
        # This comes first, so that a save that fails does not cost the earlier backup.
        _patiently(partial(new.replace, target))
        if backup and old.exists():
            try:
                _patiently(partial(old.replace, backup))
            except OSError:
                _patiently(partial(old.replace, target))
                raise
    # The new name is on the disk only once its folder is. Not every system can be asked.
    with suppress(OSError):
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _patiently(action: Callable[[], object]) -> None:
    """Do something to a file, trying again for a moment if another program has it open."""
    for pause in PAUSES:
        with suppress(PermissionError):
            action()
            return
        time.sleep(pause)
    action()


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":  # There, fsync stops at the drive's cache.
            import fcntl

            with suppress(OSError):  # A network share may not offer it.
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _sweep(folder: Path) -> None:
    """Delete scratch folders left by a crash in mid-save, once nobody can be using them."""
    with suppress(OSError):
        for scratch in folder.glob(f"{SCRATCH}{'?' * 8}"):
            is_ours = all(file.stem in ("new", "old") for file in scratch.iterdir())
            if is_ours and time.time() - scratch.stat().st_mtime > 3600:
                shutil.rmtree(scratch)


def keep_copy(path: Path, label: str) -> Path:
    """Copy a file to a free name beside it, such as `NAME (label).toml`. Raises TabletopError."""
    labels = (f"{label} {n}" if n > 1 else label for n in count(1))
    copies = (path.with_stem(f"{path.stem} ({each})") for each in labels)
    copy = next(each for each in copies if not os.path.lexists(each))
    with writing(copy), swapping(copy) as new:
        shutil.copy2(path, new)
    return copy


def write_like(path: Path, text: str, like: bytes) -> None:
    """Write text as UTF-8, with the line endings of `like`, the contents that it replaces.

    If those were not Unicode they may have been misread, so a copy of them is kept.
    """
    with replacing(path) as new:
        new.write_text(text, encoding="utf-8", newline="\r\n" if b"\r" in like else "\n")
        if not _is_unicode(like) and path.is_file() and path.read_bytes() == like:
            keep_copy(path, "before UTF-8")


def _is_unicode(data: bytes) -> bool:
    with suppress(BadInput):
        return not encoding_notes(data)
    return False
