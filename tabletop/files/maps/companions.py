"""The pictures that are written beside a scenario or a roster, and the names it knows them by."""

import base64
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from tabletop.board.scenario import Sheet
from tabletop.files.disk import real, replacing


def relative(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(real(file), real(folder))).as_posix()
    except ValueError:  # On Windows, no relative path leads to another drive.
        return real(file).as_posix()


class Companions:
    """The picture files that go beside `owner`, a scenario or a roster being written."""

    def __init__(self, owner: Path) -> None:
        self.owner = owner
        self.names: dict[bytes, str] = {}
        """The file name of each picture that already has a file."""
        self.written: list[Path] = []

    def name(self, picture: bytes, label: str) -> str:
        """The name of the picture's file, which is written now if there is none.

        It never overwrites another file. Raises TabletopError.
        """
        if picture not in self.names:
            self.names[picture] = self._file(picture, label).name
        return self.names[picture]

    def with_portrait_named(self, sheet: Sheet) -> Sheet:
        if not sheet.portrait:
            return sheet
        return replace(sheet, portrait=self.name(base64.b64decode(sheet.portrait), sheet.name))

    def _file(self, picture: bytes, label: str) -> Path:
        suffix = {b"\x89": ".png", b"\xff": ".jpg"}.get(picture[:1], ".webp")
        stem = "-".join(re.findall(r"\w+", f"{self.owner.stem[:30]} {label[:25]}".lower()))
        names = (f"{stem}-{n}" if n > 1 else stem or "picture" for n in count(1))
        while os.path.lexists(path := self.owner.with_name(next(names) + suffix)):
            if _holds(path, picture):
                return path
        with replacing(path) as new:
            new.write_bytes(picture)
        self.written.append(path)
        return path


def _holds(path: Path, picture: bytes) -> bool:
    try:
        return path.stat().st_size == len(picture) and path.read_bytes() == picture
    except OSError:
        return False


@contextmanager
def beside(owner: Path) -> Iterator[Companions]:
    """Yield the Companions of a file that is about to be written.

    If the block fails, the pictures that it wrote are deleted again.
    """
    companions = Companions(owner)
    try:
        yield companions
    except BaseException:
        for path in companions.written:
            path.unlink(missing_ok=True)
        raise
