"""A figure's values as they are typed in a spreadsheet: `base: rifle, damage: 9`, `yes`, `4,5`."""

import dataclasses
import re
import tomllib
import types
from contextlib import suppress
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from tabletop.errors import BadInput
from tabletop.files.lengths import THOUSANDS
from tabletop.files.schema import fields_of, kind_at, read, unwrapped
from tabletop.files.toml.dumping import spelt
from tabletop.text import loose, match

TRUTHS = dict.fromkeys(("yes", "y", "true", "x", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)
NUMBER = re.compile(r"[+-]?([0-9]{1,20}([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]{1,3})?")
GROUPED = re.compile(r"([+-]?[0-9]{1,3}([,.\s'])[0-9]{3}(?:\2[0-9]{3})*)(?!\2)([.,][0-9]+)")
"""Matches a number such as 1,500.25, whose decimal mark leaves the thousands mark in no doubt."""
WIDE = str.maketrans("０１２３４５６７８９．，－−", "0123456789.,--")


def cell_of(value: Any, kind: Any) -> str | float:
    """The plainest cell that reads back as the value. The value comes from `spelling.typed`."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    plain = _plain(value)
    with suppress(BadInput):
        if plain and read(kind, value_of(plain, kind)) == read(kind, value):
            return plain
    return plain if unwrapped(kind) is str else spelt(value)


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_plain(each)}" for key, each in value.items())
    if isinstance(value, list):
        joint = "; " if any(isinstance(each, dict) for each in value) else ", "
        return joint.join(map(_plain, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def value_of(text: str, kind: Any) -> Any:
    """The value that a cell's text stands for, ready for `schema.read`.

    Whatever does not fit the type is left for `schema.read` to explain. Raises BadInput if the text
    is ambiguous or malformed.
    """
    text, options = text.strip(), _options(kind)
    if options == [str]:
        return text
    if text.startswith(("{", "[", '"')):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {text}")["value"]
    if bool in options and loose(text) in TRUTHS:
        return TRUTHS[loose(text)]
    if (int in options or float in options) and NUMBER.fullmatch(digits := _digits(text)):
        if float not in options and THOUSANDS.fullmatch(digits):
            raise BadInput(f"“{text}” can be read in two ways. Write it without the comma.")
        number = float(digits.replace(",", "."))
        return int(number) if number.is_integer() else number
    for option in options:
        is_table = dataclasses.is_dataclass(option) or get_origin(option) is dict
        if is_table and re.search("[:=]", text):
            return _table(text.strip("{}"), option)
        if get_origin(option) is tuple:
            return _list(text.strip("[]"), get_args(option)[0])
    return text


def _list(text: str, kind: Any) -> list[Any]:
    """The entries of a list typed in one cell.

    Entries that have keys of their own are separated only by semicolons or line breaks.
    """
    options = _options(kind)
    records: list[Any] = [option for option in options if dataclasses.is_dataclass(option)]
    has_keys = records and re.search("[:=]", text)
    parts = re.split("[;\n]" if ";" in text or has_keys else "[,\n]", text)
    is_named = records and str not in options and "name" in fields_of(records[0])
    return [value_of(_named(part) if is_named else part, kind) for part in parts if part.strip()]


def _named(entry: str) -> str:
    """The entry with `name:` put in front if it begins with a bare name: `Firebolt, amount: 4`."""
    return entry if re.search("[:=]", entry.partition(",")[0]) else f"name: {entry}"


def _digits(text: str) -> str:
    text = text.translate(WIDE)
    found = GROUPED.fullmatch(text)
    return found[1].replace(found[2], "") + found[3] if found else text


def _table(text: str, kind: Any) -> dict[str, Any]:
    table = {}
    # A comma between digits is a decimal one.
    for part in filter(str.strip, re.split(r"[;\n]|(?<![0-9]),|,(?![0-9])", text)):
        key, *value = (each.strip() for each in re.split("[:=]", part, maxsplit=1))
        if not value:
            raise BadInput(f"“{key[:40]}” has no key. Write each part as key: value.")
        if key in table:
            raise BadInput(f"“{key}” is given twice. Remove one.")
        known = None if get_origin(kind) is dict else match(key, fields_of(kind))
        table[key] = value_of(value[0], kind_at(kind, (known or key,)) or str)
    return table


def _options(kind: Any) -> list[Any]:
    origin = get_origin(kind)
    if origin is Annotated:
        return _options(get_args(kind)[0])
    if origin in (Union, types.UnionType):
        return [each for option in get_args(kind) for each in _options(option)]
    return [] if kind is type(None) else [str if origin is Literal else kind]
