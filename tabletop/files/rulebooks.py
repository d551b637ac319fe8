"""A system's tables: the defaults in `resources/rules/`, with a group's changes over them."""

import tomllib
from typing import Any

from tabletop.board.scenario import Rulebook
from tabletop.bundled import resource
from tabletop.files.schema import merged, read
from tabletop.systems.protocol import AnySystem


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
