"""File locks, which tell other copies of Tabletop that a file is in use.

The system lets go of such a lock when its process ends, however it ends, so none is ever stale.
"""

import os
import stat
import sys
import weakref
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tabletop.errors import TabletopError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_held: set[Path] = set()
"""The lock files that this process holds."""


class InUse(TabletopError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is open in another Tabletop window. Close it there, or choose another name."
        )


class Lock:
    def __init__(self, path: Path) -> None:
        """Lock a file until `release` is called. Raises InUse if it is already locked.

        Where no lock can be made, as in a read-only folder, it does without.
        """
        from filelock import FileLock, Timeout  # Slow to import, and most commands lock nothing.

        self._marker = marker = _marker_of(path)
        # A soft lock is only a file, which a crash would leave standing.
        lock = FileLock(marker, mode=0o666, thread_local=False, fallback_to_soft=False)
        try:
            if marker.parent.is_dir():  # Or filelock would make it.
                lock.acquire(blocking=False)
                _held.add(marker)
                _hide(marker)
        except OSError as fault:
            if isinstance(fault, Timeout) or _is_held_by_another_user(marker):
                raise InUse(path) from None
        self.release = weakref.finalize(self, _release, lock, marker)

    def is_on(self, path: Path) -> bool:
        return self._marker == _marker_of(path)


def is_in_use(path: Path) -> bool:
    """Whether any process, this one included, has the file locked."""
    try:
        if os.path.lexists(_marker_of(path)):
            Lock(path).release()
    except InUse:
        return True
    return False


def check_free(path: Path) -> None:
    """Raise InUse if another process has the file locked."""
    if _marker_of(path) not in _held and is_in_use(path):
        raise InUse(path)


def _marker_of(path: Path) -> Path:
    """The path of a file's lock file. It is separate because saving replaces the file itself."""
    real = Path(os.path.realpath(path))
    return real.parent / f".{real.name}.lock"


def _hide(marker: Path) -> None:
    """Hide a lock file on Windows, where a leading dot does not."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetFileAttributesW(str(marker), stat.FILE_ATTRIBUTE_HIDDEN)


def _is_held_by_another_user(marker: Path) -> bool:
    """Whether a marker that we may only read is locked. FileLock needs to write to one."""
    from filelock import lock_descriptor

    with suppress(OSError), marker.open("rb") as file:
        return not lock_descriptor(file.fileno(), blocking=False)
    return False


def _release(lock: "BaseFileLock", marker: Path) -> None:
    if lock.is_locked:
        _held.discard(marker)
        # While it is still ours, so as never to remove the next holder's. Windows may refuse, and
        # there filelock removes it.
        with suppress(OSError):
            marker.unlink()
        lock.release()
