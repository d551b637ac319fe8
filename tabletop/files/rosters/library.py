"""Figures that belong to no scenario: the bundled templates, and a person's own library."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from tabletop.board.editing import fresh_name
from tabletop.board.scenario import Sheet
from tabletop.bundled import resource
from tabletop.errors import BadInput, TabletopError
from tabletop.files.disk import about, read_bytes, write_like
from tabletop.files.schema import keyed, read
from tabletop.files.toml.dumping import typed
from tabletop.files.toml.editing import with_comments_of
from tabletop.files.toml.parsing import parse_toml, strict_toml
from tabletop.systems.protocol.system import AnySystem

NOWHERE: dict[str, Any] = {"side": "Blue", "at": (0.0, 0.0)}
"""A placeholder side and position, which a sheet needs until its figure is put on a map."""
HEADING = "# Figures kept in Tabletop's editor.\n\n"


def templates(system: AnySystem) -> list[Sheet]:
    path = resource("templates", "figures", f"{system.name}.toml")
    if path.is_file():
        return _read(path, system)
    return [read(system.sheet, {"name": "Figure", **NOWHERE})]


class Library:
    """A user's own figures for one system, kept in a file.

    Each change reads the file first, so it overwrites neither another window's work nor a damaged
    file. Every method raises TabletopError.
    """

    def __init__(self, folder: Path, system: AnySystem) -> None:
        self.path, self._system = folder / f"{system.name}-figures.toml", system

    def sheets(self) -> list[Sheet]:
        try:
            return _read(self.path, self._system) if self.path.exists() else []
        except (BadInput, OSError) as fault:
            raise BadInput(
                f"Your library cannot be read, and has been left as it is. {fault}"
            ) from None

    def keep(self, sheets: Sequence[Sheet]) -> None:
        """Add figures to the library.

        A different figure of the same name is kept too, under the next free number.
        """
        kept = self.sheets()
        for sheet in (replace(each, **NOWHERE, facing=None) for each in sheets):
            if sheet not in kept:
                name = fresh_name(sheet.name, [other.name for other in kept])
                kept.append(replace(sheet, name=name))
        self._write(kept)

    def remove(self, name: str) -> None:
        self._write([sheet for sheet in self.sheets() if sheet.name != name])

    def _write(self, sheets: Sequence[Sheet]) -> None:
        entries = [{k: v for k, v in typed(s).items() if k not in NOWHERE} for s in sheets]
        for entry in entries:
            # The next free number can take a name over its limit, and the file must stay readable.
            read(self._system.sheet, entry | NOWHERE)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as fault:
            raise TabletopError(
                f"{self.path.parent} could not be made: {fault.strerror}."
            ) from None
        old = read_bytes(self.path) if self.path.exists() else b""
        text = with_comments_of(strict_toml(old), HEADING + tomlkit.dumps({"figure": entries}))
        write_like(self.path, text, like=old)


def _read(path: Path, system: AnySystem) -> list[Sheet]:
    with about(path):
        entries = keyed(parse_toml(read_bytes(path)), ["figure"]).get("figure", [])
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise BadInput("start each figure with [[figure]], in double brackets.")
        sheets = []
        for number, entry in enumerate(entries, 1):
            with about(f"[[figure]] {number}"):
                sheets.append(read(system.sheet, NOWHERE | entry))
        return sheets
