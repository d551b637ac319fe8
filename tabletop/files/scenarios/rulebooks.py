"""A system's tables: the defaults in `resources/rules/`, with a group's changes over them."""

import tomllib
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cache, reduce
from pathlib import Path
from typing import Any, cast

from tabletop.board.scenario import Rulebook
from tabletop.bundled import resource
from tabletop.errors import BadInput
from tabletop.files.disk import about, named_file, read_bytes
from tabletop.files.schema import Key, keyed, kind_at, merged, read, takes_any_name
from tabletop.files.toml.parsing import parse_toml
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import loose, match, nearest

RULE_KEYS = ("options", "rules", "new_names")


def default_tables(system: AnySystem) -> dict[str, Any]:
    return deepcopy(_tables(system.name))


@cache
def _tables(system_name: str) -> dict[str, Any]:
    def table(name: str) -> dict[str, Any]:
        path = resource("rules", f"{name}.toml")
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}

    return table(system_name) | {"geometry": table("geometry")}


@cache
def _default_rulebook(kind: type[Rulebook], system_name: str) -> Rulebook:
    return read(kind, _tables(system_name))


def rulebook(system: AnySystem, *changes: object) -> Rulebook:
    """The system's default rulebook with each set of changes applied in turn. Raises BadInput."""
    if all(change == {} for change in changes):
        # A copy, so that each game has a cache of odds of its own.
        return replace(_default_rulebook(cast(Any, system.rulebook), system.name))
    return read(system.rulebook, reduce(merged, changes, default_tables(system)))


def rules_of(document: dict[str, Any], system: AnySystem, folder: Path) -> Rulebook:
    """A scenario's rules: its own, over those of the file that it names. Raises BadInput."""
    with about("house_rules"):
        name = read(str, document.get("house_rules", ""))
    shared = changes_in_file(named_file(folder, name), system) if name else []
    return rulebook(system, *_changes(document, system, shared))


def changes_in_file(path: Path, system: AnySystem) -> list[object]:
    """What a house-rules file changes, checked and ready for `rulebook`. Raises BadInput."""
    with about(path):
        typed = parse_toml(read_bytes(path))
        if match("map", typed):
            raise BadInput("it is a scenario. Choose a file of house rules.")
        document = keyed(typed, ["system", *RULE_KEYS])
        with about("system"):
            name = read(str, document.get("system", system.name))
        if loose(name) != loose(system.name):
            raise BadInput(f"its rules are for “{name}”, and this game uses “{system.name}”.")
        return _changes(document, system, [])


def _changes(document: dict[str, Any], system: AnySystem, earlier: list[object]) -> list[object]:
    own = document.get("rules", {})
    with about("new_names"):
        read(tuple[str, ...], document.get("new_names", []))
    used = set(_texts(document))
    with about("[rules]"):
        for key, meant in lookalikes(system, own, *earlier):
            if loose(key[-1]) not in used:
                raise BadInput(
                    f"{': '.join(key[:-1])}: there is no “{key[-1]}”, and nothing uses it. "
                    f"Did you mean “{meant}”? If it is new, use it or list it in new_names."
                )
        rulebook(system, *earlier, own)
    if "options" not in document:
        return [*earlier, own]
    changes = [*earlier, own, {"options": document["options"]}]
    rulebook(system, *changes)
    for name in document["options"]:
        if match(name, own.get(match("options", own), {})):
            raise BadInput(f"“{name}” is given twice, in [options] and [rules]. Remove one.")
    return changes


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield loose(value)
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def lookalikes(system: AnySystem, changes: object, *earlier: object) -> Iterator[tuple[Key, str]]:
    """Each new weapon, height or the like that looks like a misspelt old one, with the old name.

    Such tables take any name, so a slip would add an entry and leave the one meant unchanged.
    """

    def search(at: Key, known: object, typed: object) -> Iterator[tuple[Key, str]]:
        if not isinstance(known, dict) or not isinstance(typed, dict):
            return
        for name, value in typed.items():
            if key := match(name, known):
                yield from search((*at, key), known[key], value)
            elif takes_any_name(kind_at(system.rulebook, at)):
                alike = [old for old in known if abs(len(old) - len(loose(name))) <= 2]
                if meant := nearest(name, alike):
                    yield (*at, name), meant

    return search((), reduce(merged, earlier, default_tables(system)), changes)
