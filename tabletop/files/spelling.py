"""From checked values back to what a person would type: the reverse of `schema`."""

import dataclasses
import json
import re
from typing import Any

Table = dict[str, Any]
LINE = 100


def typed(value: Any) -> Any:
    """As plain tables and lists, with no key that has its default, and 4 for 4.0."""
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
    """As TOML, on one line."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {spelt(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(spelt, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def wrapped(value: Any) -> str:
    """As TOML, with a long list at an item a line."""
    line = spelt(value)
    if isinstance(value, list) and len(line) > LINE:
        return "[\n" + "".join(f"  {spelt(each)},\n" for each in value) + "]"
    return line


def lines(table: Table) -> str:
    return "".join(f"{_key(key)} = {wrapped(value)}\n" for key, value in table.items())


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else spelt(key)
