"""A group's changes to the default rules, kept in a file of their own or in a scenario."""

import dataclasses
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from tabletop.board.scenario import Rulebook
from tabletop.errors import BadInput
from tabletop.files.disk import (
    about,
    check_output,
    named_file,
    noting_inputs,
    read_bytes,
    real,
    write_like,
)
from tabletop.files.scenarios.reading import read_scenario
from tabletop.files.scenarios.rulebooks import (
    RULE_KEYS,
    changes_in_file,
    lookalikes,
    rulebook,
    rules_of,
)
from tabletop.files.schema import Key
from tabletop.files.toml.parsing import parse_toml, strict_toml
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import match

Tables = dict[str, Any]


def plain(value: Any) -> Any:
    """A rulebook, or a part of one, as TOML would hold it."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, tuple | list) else value


def leaves(tables: Tables, at: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in tables.items():
        if isinstance(value, dict):
            yield from leaves(value, (*at, name))
        else:
            yield (*at, name), value


def nested(values: dict[Key, Any]) -> Tables:
    tables: Tables = {}
    for key, value in values.items():
        table = tables
        for name in key[:-1]:
            table = table.setdefault(name, {})
        table[key[-1]] = value
    return tables


def difference(rules: Rulebook, base: Rulebook) -> Tables:
    """What must be laid over `base` to make `rules`."""
    old = dict(leaves(plain(base)))
    return nested({key: new for key, new in leaves(plain(rules)) if new != old.get(key)})


def read_house_rules(path: Path, system: AnySystem) -> Rulebook:
    """The system's rulebook with the changes in a house-rules file applied. Raises BadInput."""
    return rulebook(system, *changes_in_file(path, system))


def write_house_rules(path: Path, system: AnySystem, rules: Rulebook) -> None:
    """Write how the rules differ from the defaults to a house-rules file.

    An earlier file of house rules keeps its comments. Raises TabletopError.
    """
    old = f'# House rules for Tabletop: what differs from the defaults.\nsystem = "{system.name}"\n'
    data = old.encode()
    if path.is_file() and path.stat().st_size:
        try:
            changes_in_file(path, system)
        except BadInput as fault:
            raise BadInput(f"{fault} It was not replaced: save under another name.") from None
        data = read_bytes(path)
    with about(path):
        text = with_rules(strict_toml(data), system, rules, path.parent)
    write_like(path, text, like=data)


def save_in_scenario(
    source: Path, system: AnySystem, rules: Rulebook, copy: Path | None = None
) -> None:
    """Write the rules into a scenario's file, or into a copy of it.

    Nothing is written unless it would load, with these rules. Raises TabletopError.
    """
    path = copy or source
    with about(source):
        data = read_bytes(source)
        text = strict_toml(data)
        if path.parent != source.parent:
            text = _anchored(text, source.parent)
        text = with_rules(text, system, rules, path.parent)
    with (
        about(f"{path.name} would not open with these rules, so nothing was saved"),
        noting_inputs() as named,
    ):
        read_scenario(parse_toml(text.encode()), path.parent, path.stem)
    check_output(path, named)
    write_like(path, text, like=data)


def _anchored(text: str, folder: Path) -> str:
    """The scenario's text with the paths of its map, portraits and house rules made absolute.

    A copy in another folder then still finds them.
    """
    document = tomlkit.parse(text)
    battlemap = document.get(match("map", document) or "map", {})
    portraits = [(each, "portrait") for each in document.get(match("figure", document) or "", [])]
    for table, name in ((document, "house_rules"), (battlemap, "file"), *portraits):
        if (key := match(name, table)) and table[key]:
            table[key] = real(named_file(folder, table[key])).as_posix()
    return document.as_string()


def with_rules(text: str, system: AnySystem, rules: Rulebook, folder: Path) -> str:
    """The text, edited as little as will give these rules. Raises BadInput."""
    before = _top_level(text)
    base = rules_of({"house_rules": before.get("house_rules", "")}, system, folder)
    tables = plain(rules)
    for row in _dropped(plain(base), tables):
        raise BadInput(f"{row} comes from {before.get('house_rules')}. Remove it there.")
    # Dotted keys can spread a table about in ways that tomlkit garbles, so the result is checked.
    for prepared in (str, _without_rules):
        with suppress(TOMLKitError, BadInput, LookupError, ValueError):
            edited = _edited(prepared(text), system, tables, difference(rules, base))
            after = _top_level(edited)
            others = (before.keys() | after.keys()) - set(RULE_KEYS)
            if rules_of(after, system, folder) == rules and all(
                before.get(key) == after.get(key) for key in others
            ):
                return edited
    raise BadInput("its [rules] are laid out in a way that cannot be edited. Save as a new file.")


def _dropped(old: Tables, new: Tables) -> Iterator[str]:
    for name, value in old.items():
        if name not in new:
            yield name
        elif isinstance(value, dict):
            yield from _dropped(value, new[name])


def _without_rules(text: str) -> str:
    """The text without its [options] and [rules] tables.

    Their comments move to the end, where the rules will be written afresh.
    """
    document = tomlkit.parse(text)
    for key in [key for key in document if match(key, ("options", "rules"))]:
        del document[key]
    rest = document.as_string().rstrip("\n").split("\n")
    comments = [
        line[line.index("#") :] for line in text.split("\n") if "#" in line and line not in rest
    ]
    return "\n".join([*rest, "", *comments])


def _top_level(text: str) -> Tables:
    known = ("house_rules", *RULE_KEYS)
    return {match(key, known) or key: value for key, value in parse_toml(text.encode()).items()}


def _edited(text: str, system: AnySystem, tables: Tables, changes: Tables) -> str:
    document = tomlkit.parse(text if text.endswith("\n") else text + "\n")
    names = [key[-1] for key, _ in lookalikes(system, changes)]
    if names:
        key = match("new_names", document) or "new_names"
        document[key] = list(dict.fromkeys([*document.get(key, []), *names]))
    missing = dict(leaves(changes))
    for name, at in (("options", ("options",)), ("rules", ())):
        if typed := match(name, document):
            _update(document[typed], at, tables.get("options", {}) if at else tables, missing)
    for leaf, value in missing.items():
        _insert(document, leaf if leaf[0] == "options" else ("rules", *leaf), value)
    return document.as_string()


def _update(table: Any, at: Key, wanted: Tables, missing: dict[Key, Any]) -> None:
    """Bring what is already written up to date, and strike it off `missing`."""
    for typed in list(table):
        name, item = match(typed, wanted), table[typed]
        if name is None:
            del table[typed]
        elif isinstance(item, dict) and isinstance(wanted[name], dict):
            _update(item, (*at, name), wanted[name], missing)
        else:
            # A value that is back at its default keeps its line, which may carry a comment.
            missing.pop((*at, name), None)
            if item != wanted[name]:
                table[typed] = wanted[name]


def _insert(table: Any, key: Key, value: object) -> None:
    """Set the value at a key, making any tables that are missing on the way.

    A table of plain values within a section, such as one weapon, goes on one line.
    """
    for depth, name in enumerate(key[:-1]):
        if (typed := match(name, table)) is None:
            is_last = depth == len(key) - 2
            if isinstance(table, InlineTable) or (is_last and depth >= 2):
                table[name] = tomlkit.inline_table()
            else:
                table[name] = tomlkit.table(is_super_table=depth == 0 and not is_last)
        table = table[typed or name]
    table[key[-1]] = value
