"""A system's tables: the defaults in `resources/rules/`, with a group's changes over them."""

import dataclasses
import tomllib
from collections.abc import Collection
from typing import Any, get_args, get_origin

from tabletop.board.scenario import Rulebook
from tabletop.bundled import resource
from tabletop.errors import BadInput
from tabletop.files.disk import about
from tabletop.files.schema import fields_of, merged, read
from tabletop.systems.protocol import AnySystem
from tabletop.text import loose, match, nearest


def default_tables(system: AnySystem) -> dict[str, Any]:
    def table(name: str) -> dict[str, Any]:
        path = resource("rules", f"{name}.toml")
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}

    return table(system.name) | {"geometry": table("geometry")}


def rulebook(system: AnySystem, *changes: object) -> Rulebook:
    """Raises BadInput."""
    tables = default_tables(system)
    for change in changes:
        tables = merged(tables, change)
    return read(system.rulebook, tables)


def check_new_names(system: AnySystem, changes: object, used: Collection[str]) -> None:
    """Raises BadInput for a new weapon, height or the like that looks like a misspelt old one.

    Such tables take any name, so a slip would add an entry and leave the one meant unchanged.
    A name among the loose texts in `used`, which the scenario refers to, is meant.
    """

    def check(kind: Any, defaults: object, typed: object) -> None:
        if not isinstance(defaults, dict) or not isinstance(typed, dict):
            return
        is_open = get_origin(kind) is dict
        is_record = dataclasses.is_dataclass(kind)
        fields = fields_of(kind) if is_record else {}
        for name, value in typed.items():
            if key := match(name, defaults):
                with about(key):
                    check(get_args(kind)[1] if is_open else fields.get(key), defaults[key], value)
            elif is_open and get_args(kind)[0] is str and loose(name) not in used:
                alike = [old for old in defaults if abs(len(old) - len(loose(name))) <= 2]
                if meant := nearest(name, alike):
                    raise BadInput(
                        f"there is no “{name}”, and nothing uses it. Did you mean “{meant}”? "
                        "If it is new, use it or give it a name less like that one."
                    )

    check(system.rulebook, default_tables(system), changes)
