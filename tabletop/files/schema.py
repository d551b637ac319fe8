"""Turns what a person typed into a checked dataclass. Errors say where and what to fix.

Keys and named values are evened out here first, and pydantic then checks the ranges.
"""

import dataclasses
import math
import re
import types
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from typing import (
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import ValidationError

from tabletop.errors import BadInput
from tabletop.files.disk import about
from tabletop.plain import adapter
from tabletop.text import INVISIBLE, listed, loose, match, pick

T = TypeVar("T")
Key = tuple[str, ...]
"""The way to a value, through the tables that hold it."""
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
NUMERAL = re.compile(r"[+-]?([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)")


@cache
def fields_of(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def unwrapped(kind: Any) -> Any:
    """The type without its limits, and without None as an alternative."""
    options = [option for option in get_args(kind) if option is not type(None)]
    is_optional = get_origin(kind) in (Union, types.UnionType) and len(options) == 1
    return unwrapped(options[0]) if is_optional or get_origin(kind) is Annotated else kind


def kind_at(kind: Any, key: Key) -> Any:
    """The type of the value at a key within a type, or None if there is no such key."""
    for name in key:
        table = unwrapped(kind)
        if get_origin(table) is dict:
            kind = get_args(table)[1]
        else:
            is_record = dataclasses.is_dataclass(table)
            kind = fields_of(table).get(name) if is_record else None
    return kind


def takes_any_name(kind: Any) -> bool:
    table = unwrapped(kind)
    return get_origin(table) is dict and unwrapped(get_args(table)[0]) is str


def read(kind: type[T], typed: object) -> T:
    """What a person typed, checked and converted to the given type. Raises BadInput."""
    return cast(T, _read(kind, typed))


def keyed(typed: object, known: Mapping[str, str] | list[str]) -> dict[str, Any]:
    """A table with its keys as they are properly spelt. `known` may map spellings to keys."""
    if not isinstance(typed, dict):
        raise BadInput(f"it should be a table of keys and values, not {_shown(typed)}.")
    spellings = known if isinstance(known, Mapping) else {key: key for key in known}
    table: dict[str, Any] = {}
    for key, value in typed.items():
        if (proper := spellings[pick(key, spellings, "key")]) in table:
            raise BadInput(f"“{proper}” is given twice. Remove one.")
        table[proper] = value
    return table


def merged(defaults: dict[str, Any], changes: object) -> dict[str, Any]:
    """The defaults with the changes laid over them.

    Tables are merged key by key, at any depth. Anything else is replaced.
    """
    if not isinstance(changes, dict):
        raise BadInput(f"it should be a table of keys and values, not {_shown(changes)}.")
    _check_distinct(changes)
    result = dict(defaults)
    for typed, value in changes.items():
        key = match(typed, defaults) or typed.strip()
        if isinstance(result.get(key), dict) and isinstance(value, dict):
            with about(key):
                value = merged(result[key], value)
        result[key] = value
    return result


def _check_distinct(keys: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for key in keys:
        if (first := seen.setdefault(loose(key), key)) != key:
            raise BadInput(f"“{first}” is given twice, once as “{key}”. Remove one.")


def _as_meant(typed: Any, *kinds: Any) -> Any:
    """The value converted to a wanted type, if only its quotes were wrong.

    Quotes put round a number or a truth value, or left off a name such as 7, change nothing.
    """
    wanted = {_bare(kind) for kind in kinds}
    if isinstance(typed, str):
        if wanted & {int, float} and NUMERAL.fullmatch(typed.strip()):
            return float(typed) if "." in typed else int(typed)
        if bool in wanted and loose(typed) in ("true", "false"):
            return loose(typed) == "true"
    if wanted == {str} and type(typed) is int and abs(typed) < 1e15:
        return str(typed)
    return typed


def _read(kind: Any, typed: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        if isinstance(typed, list) and _bare(kind) is list:
            # Its length is checked before any work is done on its items.
            _check(Annotated[(list[Any], *arguments[1:])], typed)
        return _check(kind, _read(arguments[0], typed))
    if origin in (Union, types.UnionType):
        options = [option for option in arguments if option is not type(None)]
        if typed is None and len(options) < len(arguments):
            return None
        if len(options) == 1:
            return _read(options[0], typed)
        typed = _as_meant(typed, *options)
        if fitting := [option for option in options if _fits(option, typed)]:
            return _read(fitting[0], typed)
        raise _wrong_kind(typed, *options)
    typed = _as_meant(typed, kind)
    if not _fits(kind, typed):
        raise _wrong_kind(typed, kind)
    if origin is Literal:
        return pick(typed, arguments, "such choice as")
    if origin is tuple:
        if arguments[-1] is ...:
            return tuple(_at(f"item {n}", arguments[0], each) for n, each in enumerate(typed, 1))
        if len(arguments) != len(typed):
            raise BadInput(f"it should be a list of {len(arguments)} values, not {_shown(typed)}.")
        return tuple(_read(each, value) for each, value in zip(arguments, typed, strict=True))
    if origin is dict:
        _check_distinct(typed)
        if get_origin(arguments[0]) is Literal:
            typed = keyed(typed, list(get_args(arguments[0])))
        return {key.strip(): _at(key, arguments[1], value) for key, value in typed.items()}
    if dataclasses.is_dataclass(kind):
        return _record(kind, typed)
    if kind is str:
        return unicodedata.normalize("NFC", typed).strip().strip(INVISIBLE).strip()
    return kind(typed)


def _at(key: str, kind: Any, typed: object) -> Any:
    with about(key):
        return _read(kind, typed)


def _record(kind: Any, typed: object) -> Any:
    fields = fields_of(kind)
    table = keyed(typed, {name: name for name in fields} | getattr(kind, "also_spelt", {}))
    missing = [
        f"“{field.name}”"
        for field in dataclasses.fields(kind)
        if field.default is field.default_factory is dataclasses.MISSING and field.name not in table
    ]
    if missing:
        raise BadInput(f"it needs {listed(missing)}.")
    values = {key: _at(key, fields[key], value) for key, value in table.items()}
    try:
        return kind(**values)
    except ValueError as fault:
        raise BadInput(f"{fault}.") from None


def _bare(kind: Any) -> Any:
    """The Python type in which a value of this kind is typed."""
    while get_origin(kind) is Annotated:
        kind = get_args(kind)[0]
    if dataclasses.is_dataclass(kind):
        return dict
    return {Literal: str, tuple: list, None: kind}.get(get_origin(kind), get_origin(kind))


def _fits(kind: Any, typed: object) -> bool:
    wanted = _bare(kind)
    if wanted in (int, float):
        if isinstance(typed, bool) or not isinstance(typed, int | float) or not abs(typed) < 1e300:
            return False
        return wanted is float or typed == math.floor(typed)
    return isinstance(typed, (list, tuple) if wanted is list else wanted)


def _wrong_kind(typed: object, *kinds: Any) -> BadInput:
    names = KINDS | {list: "a list in square brackets", dict: "a table of keys and values"}
    wanted = listed(dict.fromkeys(names[_bare(kind)] for kind in kinds), "or")
    return BadInput(f"it should be {wanted}, not {_shown(typed)}.")


def _check(kind: Any, value: Any) -> Any:
    try:
        adapter(kind).validate_python(value)
    except ValidationError as faults:
        fault = faults.errors()[0]
        limit = next(iter(fault.get("ctx", {}).values()), None)
        context = fault.get("ctx", {})
        mends = {
            "less_than_equal": f"the limit is {limit}",
            "greater_than_equal": f"it must be at least {limit}",
            "greater_than": f"it must be more than {limit}",
        }
        if "max_length" in context:
            most = context["max_length"]
            raise BadInput(
                f"it is {len(value):,} long, and the limit is {most:,}. Shorten it."
            ) from None
        if "min_length" in context:
            raise BadInput(
                f"it needs at least {context['min_length']} items."
                if value
                else "it is empty. Fill it in."
            ) from None
        raise BadInput(
            f"it is {_shown(value)}, and {mends.get(fault['type'], fault['msg'])}."
        ) from None
    return value


def _shown(typed: object) -> str:
    shown = f"“{typed}”" if isinstance(typed, str) else str(typed)
    shown = shown.lower() if isinstance(typed, bool) else shown
    return shown if len(shown) <= 60 else shown[:59] + "…"
