"""How a system's tables are set out and worded, from their files' headers and comments."""

import re
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.items import Table

from tabletop.bundled import resource
from tabletop.files.schema import Key
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import capital

SOURCES = {"house": "House rules", "base": "Base game", "ours": "Tabletop’s ruling"}
COMMENT = re.compile(r"#\s*(house|base|ours):\s*(.*)")
ABBREVIATIONS = {
    "adr",
    "ap",
    "cp",
    "dr",
    "dtn",
    "dx",
    "ep",
    "hp",
    "ma",
    "mob",
    "rs",
    "st",
    "tn",
    "tou",
}
ATTRIBUTES = {"end", "per"}
"""Attributes that are abbreviations when alone, and ordinary words within a longer name."""
MEASURING = ("geometry",)


@dataclass(frozen=True)
class Note:
    source: str = "ours"
    meaning: str = ""


class Outline:
    def __init__(self, system: AnySystem) -> None:
        self._notes: dict[Key, Note] = {MEASURING: Note(meaning="On the map, in yards")}
        self._headers: set[Key] = {MEASURING}
        for name, at in ((system.name, ()), ("geometry", MEASURING)):
            if (path := resource("rules", f"{name}.toml")).is_file():
                self._read(tomlkit.parse(path.read_text(encoding="utf-8")), at)
        self._order = {key: number for number, key in enumerate(self._notes)}

    def _read(self, container: Any, at: Key) -> None:
        # The body, unlike the mapping, keeps the comments of true and false and of split tables.
        for name, item in container.body:
            if name is None:
                continue
            key = (*at, name.key)
            found = COMMENT.match(item.trivia.comment)
            self._notes[key] = Note(*found.groups()) if found else Note(self.note(at).source)
            if isinstance(item, Table):
                if not item.is_super_table():
                    self._headers.add(key)
                self._read(item.value, key)

    def note(self, key: Key) -> Note:
        """The note on a value. One without a comment has the source of its row or table."""
        return self._notes.get(key) or Note(self.note(key[:-1]).source if key else "ours")

    def section(self, key: Key) -> Key:
        holders = (key[:length] for length in range(len(key) - 1, 0, -1))
        return next((holder for holder in holders if holder in self._headers), key[:-1][:1])

    def sections(self, keys: list[Key]) -> list[Key]:
        """The sections, in the order of the system's file and then of the map's."""
        found = dict.fromkeys(map(self.section, keys))
        return sorted(found, key=lambda key: (key[:1] == MEASURING, self._order.get(key, 0)))


def heading(*names: str) -> str:
    def spelt(name: str) -> str:
        words = name.split("_")
        return " ".join(w.upper() if w in ABBREVIATIONS or name in ATTRIBUTES else w for w in words)

    return capital(", ".join(map(spelt, names)))


def title(section: Key) -> str:
    if section[:1] == MEASURING:
        return heading(*section[1:]) or "Measuring"
    return heading(*section) or "General"


def shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
