"""Telling other copies of Tabletop that a file is in use.

The system lets go of such a lock when its process ends, however it ends, so none is ever stale.
"""

import os
import sys
import weakref
from contextlib import suppress
from pathlib import Path

from tabletop.errors import TabletopError

if sys.platform == "win32":
    import msvcrt

    BUSY = PermissionError

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    BUSY = BlockingIOError

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


_held: set[Path] = set()
"""By this process."""


class InUse(TabletopError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is open in another Tabletop window. Close it there, or choose another name."
        )


class Lock:
    def __init__(self, path: Path) -> None:
        """Raises InUse. Where no lock can be made, as in a read-only folder, it does without."""
        self._marker = marker = _marker_of(path)
        try:
            descriptor = _locked(marker)
        except InUse:
            raise InUse(path) from None
        if descriptor is not None:
            _held.add(marker)
        self.release = weakref.finalize(self, _release, descriptor, marker)

    def is_on(self, path: Path) -> bool:
        return self._marker == _marker_of(path)


def is_in_use(path: Path) -> bool:
    """By any process, this one included."""
    try:
        if os.path.lexists(_marker_of(path)):
            Lock(path).release()
    except InUse:
        return True
    return False


def check_free(path: Path) -> None:
    """Raises InUse if another process has it."""
    if _marker_of(path) not in _held and is_in_use(path):
        raise InUse(path)


def _marker_of(path: Path) -> Path:
    """A file of its own, because saving puts a new file in the path's place."""
    real = Path(os.path.realpath(path))
    return real.parent / f".{real.name}.lock"


def _locked(marker: Path) -> int | None:
    for _ in range(3):
        if (descriptor := _open(marker)) is None:
            break
        try:
            _take(descriptor)
        except OSError as fault:
            os.close(descriptor)
            if isinstance(fault, BUSY):
                raise InUse(marker) from None
            break
        # Its last holder may have removed it between our opening it and locking it.
        with suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), marker.stat()):
                return descriptor
        os.close(descriptor)
    return None


def _open(marker: Path) -> int | None:
    # Some network drives lock only what is open for writing, and another user's can only be read.
    for mode in (os.O_RDWR | os.O_CREAT, os.O_RDONLY):
        with suppress(OSError):
            return os.open(marker, mode, 0o666)
    return None


def _release(descriptor: int | None, marker: Path) -> None:
    if descriptor is None:
        return
    _held.discard(marker)
    try:
        marker.unlink()
    except OSError:  # Windows removes no file that is open.
        os.close(descriptor)
        with suppress(OSError):
            marker.unlink()
    else:
        os.close(descriptor)
