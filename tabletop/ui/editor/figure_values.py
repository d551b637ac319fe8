"""Converts between what a sheet's boxes show and the sheet's own values."""

import re
from collections.abc import Sequence
from dataclasses import is_dataclass, replace
from typing import Any, get_args, get_origin

from tabletop.board.scenario import Sheet
from tabletop.files.scenarios.house_rules import plain
from tabletop.files.schema import fields_of, read, unwrapped
from tabletop.files.toml import dumping
from tabletop.systems.protocol.display import SheetField
from tabletop.text import match


def _hint(sheet: Sheet, key: str) -> Any:
    kind: Any = type(sheet)
    return fields_of(kind)[key]


def _whole_kind(sheet: Sheet, field: SheetField) -> Any:
    """The type of the value at the field's key, or of one entry if the field is in a list."""
    kind = _hint(sheet, field.key)
    return kind if field.entry is None else get_args(unwrapped(kind))[0]


def _record_in(sheet: Sheet, field: SheetField) -> Any:
    """The dataclass that the value may be, if there is one."""
    kind = _whole_kind(sheet, field)
    return next((each for each in (kind, *get_args(kind)) if is_dataclass(each)), None)


def kind_of(sheet: Sheet, field: SheetField) -> Any:
    """The type of a field's value, with its limits, and with None if it may be left out."""
    if not field.part:
        return _whole_kind(sheet, field)
    record = _record_in(sheet, field)
    return fields_of(record)[field.part] if record else str


def _whole(sheet: Sheet, field: SheetField) -> Any:
    value = getattr(sheet, field.key)
    return plain(value if field.entry is None else value[field.entry])


def value_of(sheet: Sheet, field: SheetField) -> Any:
    value = _whole(sheet, field)
    if not field.part:
        return value
    if isinstance(value, dict):
        return value.get(match(field.part, value))
    return value if field.stands_alone else None


def shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        is_nested = any(isinstance(each, list | tuple) for each in value)
        return ("; " if is_nested else ", ").join(map(shown, value))
    if isinstance(value, dict):
        return shown(value.get("name") or next(iter(value.values()), None))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{round(value, 2):g}" if type(value) is float else str(value)


def with_value(sheet: Sheet, layout: Sequence[SheetField], field: SheetField, typed: Any) -> Sheet:
    """The sheet with one field set to what was typed.

    Nothing typed means the default. Raises BadInput.
    """
    kind = kind_of(sheet, field)
    if isinstance(typed, str):
        typed = _meant(typed.strip(), unwrapped(kind))
    if field.part:
        value = None if typed == "" else read(kind, typed)
        parts = [each for each in layout if (each.key, each.entry) == (field.key, field.entry)]
        return _with_whole(sheet, field, _table(sheet, parts, field, value))
    if typed == "" and field.entry is None and hasattr(type(sheet), field.key):
        return replace(sheet, **{field.key: getattr(type(sheet), field.key)})
    return _with_whole(sheet, field, typed)


def _with_whole(sheet: Sheet, field: SheetField, typed: Any) -> Sheet:
    if field.entry is None:
        return replace(sheet, **{field.key: read(_hint(sheet, field.key), typed)})
    entries = list(getattr(sheet, field.key))
    entries[field.entry] = read(_whole_kind(sheet, field), typed)
    return with_entries(sheet, field.key, entries)


def with_entries(sheet: Sheet, key: str, entries: Sequence[Any]) -> Sheet:
    """The sheet with the list at `key` replaced. Raises BadInput if there are too many entries."""
    return replace(sheet, **{key: read(_hint(sheet, key), dumping.typed(tuple(entries)))})


def _meant(text: str, kind: Any) -> Any:
    if text and get_origin(kind) is tuple:
        item = unwrapped(get_args(kind)[0])
        if get_origin(item) is tuple:
            return [_meant(part.strip(), item) for part in text.split(";") if part.strip()]
        if item is str:
            return [part.strip() for part in re.split("[,;]", text) if part.strip()]
        return re.split(r"\s*[,;]\s*|\s+", text)
    if kind is bool:
        return {"yes": True, "no": False}.get(text, text)
    return text.replace(",", ".") if kind is float else text


def _table(sheet: Sheet, parts: Sequence[SheetField], field: SheetField, value: Any) -> Any:
    values = {each: value if each == field else value_of(sheet, each) for each in parts}
    given = {each: value for each, value in values.items() if value is not None}
    if all(each.stands_alone for each in given) and (given or field.entry is None):
        return next(iter(given.values()), None)
    table = {each.part: value for each, value in given.items()}
    if field.entry is not None and isinstance(old := _whole(sheet, field), dict):
        # An entry may have parts that its boxes leave out for now.
        boxed = {each.part for each in parts}
        table |= {key: each for key, each in old.items() if key not in boxed and each is not None}
    if _record_in(sheet, field):
        # A record's own default need not be the one that the box showed.
        return {each.part: each.default for each in parts if each.stands_alone} | table
    return table


def order_words(order: Any) -> str:
    def words(key: str, value: Any) -> str:
        if key == "path":
            return f"move to ({shown(value[-1])})"
        text = " ".join(map(shown, value.values())) if isinstance(value, dict) else shown(value)
        return f"{key.replace('_', ' ')} {text}"

    said = [words(k, v) for k, v in dumping.typed(order).items() if k not in ("figure", "phase")]
    return f"Phase {order.phase}: {', '.join(said) or 'hold'}"
