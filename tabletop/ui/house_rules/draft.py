"""The rules as they stand on the page. They may be wrong for a while, as when two values swap."""

from typing import Any, Literal, get_args, get_origin

from tabletop.board.scenario import Name, Rulebook
from tabletop.errors import BadInput
from tabletop.files.disk import about
from tabletop.files.scenarios.house_rules import leaves, nested, plain
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.files.schema import Key, kind_at, read, takes_any_name, unwrapped
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import match
from tabletop.ui.house_rules.outline import Outline, heading, shown, title


class RulesDraft:
    def __init__(self, system: AnySystem, rules: Rulebook) -> None:
        self._kind = system.rulebook
        self.outline = Outline(system)
        self.defaults = dict(leaves(plain(rulebook(system))))
        self.load(rules)

    def load(self, rules: Rulebook) -> None:
        self.values = dict(leaves(plain(rules)))
        self.faults: dict[Key, str] = {}

    def rules(self) -> Rulebook:
        """The rulebook as edited. Raises BadInput."""
        if self.faults:
            raise BadInput("\n".join(list(self.faults.values())[-3:]))
        return read(self._kind, nested(self.values))

    def kind(self, key: Key) -> Any:
        return unwrapped(kind_at(self._kind, key))

    def under(self, at: Key) -> list[Key]:
        return [key for key in self.values if key[: len(at)] == at]

    def names(self, table: Key) -> list[str]:
        return list(dict.fromkeys(key[len(table)] for key in self.under(table)))

    def is_changed(self, key: Key) -> bool:
        return key not in self.defaults or self.values[key] != self.defaults[key]

    def choices(self, key: Key) -> list[str]:
        """The names that a value may take.

        One that names a row, such as a weapon, offers the rows.
        """
        if get_origin(kind := self.kind(key)) is Literal:
            return list(get_args(kind))
        if kind is str:
            for other in self.defaults:
                table = self.outline.section(other)
                if other[len(table)] == self.defaults.get(key) and takes_any_name(self.kind(table)):
                    return self.names(table)
        return []

    def enter(self, key: Key, typed: object) -> None:
        """Set a value from typed text. A bad one is kept as typed, with its reason in `faults`."""
        self.values[key] = typed
        self.faults.pop(key, None)
        if isinstance(typed, str) and get_origin(self.kind(key)) is tuple:
            typed = [part.strip() for part in typed.split(",") if part.strip()]
        try:
            with about(self._place(key)):
                self.values[key] = self._checked(key, typed)
        except BadInput as fault:
            self.faults[key] = str(fault)

    def _checked(self, key: Key, typed: object) -> object:
        kind = kind_at(self._kind, key)
        if isinstance(typed, str) and not typed.strip() and self.defaults.get(key) != "":
            if type(None) in get_args(kind) and self.defaults.get(key) is None:
                return None
            if key in self.defaults or self.kind(key) is not str:
                raise BadInput("it is empty. Fill it in.")
        return plain(read(kind, typed))

    def reset(self, key: Key) -> None:
        self.values[key] = self.defaults[key]
        self.faults.pop(key, None)

    def takes_rows(self, table: Key) -> bool:
        """Whether rows can be added to a table. Found by trying, since a rulebook may refuse."""
        rows = [key for key in self.defaults if key[: len(table)] == table]
        if not rows or not takes_any_name(self.kind(table)):
            return False
        try:
            trial = _copied(self.defaults, rows[-1][: len(table) + 1], "another")
            read(self._kind, nested(self.defaults | trial))
        except BadInput:
            return False
        return True

    def add_row(self, like: Key, name: str) -> None:
        """Add a named row, as a copy of another. Raises BadInput."""
        with about("The new row’s name"):
            name = read(Name, name)
            if old := match(name, self.names(like[:-1])):
                raise BadInput(f"there is already a “{old}”. Choose another.")
        for key, value in _copied(self.values, like, name).items():
            self.enter(key, value)

    def remove_row(self, row: Key) -> None:
        for key in self.under(row):
            del self.values[key]
            self.faults.pop(key, None)

    def sentences(self, before: Rulebook) -> tuple[str, ...]:
        """A sentence for each change from `before`, for the log."""
        old, told = dict(leaves(plain(before))), []
        for key in old | self.values:
            row = key[: len(self.outline.section(key)) + 1]
            if key not in self.values:
                told.append(f"{self._place(row)}: removed.")
            elif key not in old:
                parts = (
                    f"{heading(*each[len(row) :])} {shown(self.values[each])}".strip()
                    for each in self.under(row)
                )
                told.append(f"{self._place(row)}: added, with {', '.join(parts)}.")
            elif old[key] != self.values[key]:
                was, now = (shown(value) or "nothing" for value in (old[key], self.values[key]))
                told.append(f"{self._place(key)}: from {was} to {now}.")
        return tuple(dict.fromkeys(told))

    def _place(self, key: Key) -> str:
        section = self.outline.section(key)
        return " › ".join([title(section), *map(heading, key[len(section) :])])


def _copied(values: dict[Key, Any], row: Key, name: str) -> dict[Key, Any]:
    return {
        (*row[:-1], name, *key[len(row) :]): value
        for key, value in values.items()
        if key[: len(row)] == row
    }
