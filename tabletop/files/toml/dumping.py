"""From checked values back to what a person would type: the reverse of `schema`."""

import dataclasses
from typing import Any

import tomlkit
from tomlkit.items import Array, Item, Trivia

Table = dict[str, Any]
LINE = 100
COMMA = tomlkit.ws(", ")


def typed(value: Any) -> Any:
    """The value as plain tables and lists, with no key that has its default, and 4 for 4.0."""
    if dataclasses.is_dataclass(value):
        return {
            field.name: typed(getattr(value, field.name))
            for field in dataclasses.fields(value)
            if getattr(value, field.name) != _default(field)
        }
    if isinstance(value, dict):
        return {key: typed(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [typed(each) for each in value]
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else float(value)
    return value


def _default(field: dataclasses.Field[Any]) -> object:
    factory = field.default_factory
    return field.default if factory is dataclasses.MISSING else factory()


def spelt(value: Any) -> str:
    """The value as TOML, on one line."""
    return _inline(value).as_string()


def toml_value(value: Any) -> Item:
    """The value as a tomlkit item. A long list has one item on each line."""
    item = _inline(value)
    if isinstance(item, Array) and len(item.as_string()) > LINE:
        item.multiline(True)
    return item


def lines(table: Table) -> str:
    """The table as TOML, with one key on each line."""
    return "".join(
        f"{tomlkit.key(key).as_string()} = {toml_value(value).as_string()}\n"
        for key, value in table.items()
    )


def _inline(value: Any) -> Item:
    if isinstance(value, dict):
        table, items = tomlkit.inline_table(), [_inline(each) for each in value.values()]
        table.update(zip(value, items, strict=True))
        if items:
            items[0].trivia.indent = items[-1].trivia.trail = " "
        return table
    if isinstance(value, list):
        # Made whole, since appending to an array takes far longer.
        parts = [part for each in value for part in (COMMA, _inline(each))]
        return Array(parts[1:], Trivia())
    scalar: Item = tomlkit.item(value)
    return scalar
