"""Everything that a save may hold, by stored names and field paths, and its committed snapshot.

`python -m tests.stored_schema` rewrites the snapshot. No Python class is named in it, so classes
may be renamed and moved freely.
"""

import ast
import dataclasses
import inspect
import json
import sqlite3
import types
from collections.abc import Mapping
from contextlib import closing
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic_core import to_jsonable_python
from typing_extensions import is_typeddict

from tabletop.board.scenario import Rulebook
from tabletop.engine.facts import FACTS
from tabletop.engine.run import Answer
from tabletop.files.saves import format
from tabletop.files.saves.autosave import About
from tabletop.files.scenarios.rulebooks import default_tables
from tabletop.systems.registry import SYSTEMS
from tests.support import FIXTURES

SNAPSHOT = FIXTURES / "stored-schema.json"
REQUIRED, OPTIONAL, IN_THE_TABLES = "required", "may be absent", "from the default tables"


def systems():
    return [system for system in SYSTEMS.values() if _package(system).startswith("tabletop")]


def _package(system):
    return ".".join(type(system.rules).__module__.split(".")[:3])


def roots():
    """Returns each stored type by the name that its paths start with."""
    found = {"answer": Answer, "autosave": About}
    for system in systems():
        found[f"{system.name} scenario"] = format.scenario_type(system)
        found[f"{system.name} plan"] = format.plan_type(system)
        found[f"{system.name} opening figure"] = system.rules.figure
    facts = {name: kind for name, kind in FACTS.items() if kind.__module__.startswith("tabletop")}
    return found | {f"fact {name}": kind for name, kind in facts.items()}


def schema():
    """Returns, for each path, what its value may be and, for a field, what an absent one means."""
    found = {}
    for name, kind in roots().items():
        found |= described(name, kind)
    for system in systems():
        found |= {f"{system.name} key {key}": {"is": ["key"]} for key in keys(system)}
    found |= {f"record.{key}": {"is": ["key"]} for key in format.RECORD_KEYS}
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"{format.SCHEMA}{format.LATEST};{format.PLANS}")
        for (table,) in database.execute("SELECT name FROM sqlite_master").fetchall():
            columns = database.execute("SELECT name FROM pragma_table_info(?)", [table])
            found[f"table {table}"] = {"is": [", ".join(name for (name,) in columns)]}
    return found


@cache
def fields_of(kind):
    """Returns the type and the default of each field of a dataclass or a typed dict."""
    origin = get_origin(kind) or kind
    hints = get_type_hints(origin, include_extras=True)
    if is_typeddict(kind):
        required = kind.__required_keys__
        return {n: (hint, REQUIRED if n in required else OPTIONAL) for n, hint in hints.items()}
    bound = dict(zip(getattr(origin, "__parameters__", ()), get_args(kind), strict=False))
    return {f.name: (_bind(hints[f.name], bound), _default(f)) for f in dataclasses.fields(origin)}


def _bind(hint, bound):
    if isinstance(hint, TypeVar):
        return bound[hint]
    free = getattr(hint, "__parameters__", ()) if bound else ()
    return hint[tuple(bound[each] for each in free)] if free else hint


def _default(field):
    if field.default is field.default_factory is dataclasses.MISSING:
        return REQUIRED
    value = field.default_factory() if field.default is dataclasses.MISSING else field.default
    # A record's own defaults are listed with its fields.
    return "{}" if dataclasses.is_dataclass(value) else json.dumps(to_jsonable_python(value))


def is_record(kind):
    return dataclasses.is_dataclass(get_origin(kind) or kind) or is_typeddict(kind)


def described(path, kind, fields=fields_of, tables=None):
    """Returns the entries of one type. `tables` is what the default tables have at this path."""
    found, options = {path: {"is": []}}, list(_alternatives(kind))
    records = [option for option, _ in options if is_record(option)]
    for option, limits in options:
        origin, arguments = get_origin(option), get_args(option)
        if origin is Literal:
            found[path]["is"] += [repr(value) for value in arguments]
            continue
        if is_record(option):
            name, own = "record", fields(option)
            place = path
            if len(records) > 1:  # Such records are told apart by the fields that they need.
                name = f"<{','.join(n for n, (_, how) in own.items() if how == REQUIRED)}>"
                place = path + name
                found[place] = {"is": ["record"]}
            below = _default_tables(option) or tables or {}
            for field, (hint, default) in own.items():
                found |= described(at := f"{place}.{field}", hint, fields, below.get(field))
                is_filled_in = default == REQUIRED and field in below
                found[at]["absent"] = IN_THE_TABLES if is_filled_in else default
        elif origin in (dict, Mapping):
            name = "mapping"
            found |= described(f"{path}{{key}}", arguments[0], fields)
            found |= described(f"{path}{{}}", arguments[1], fields)
        elif origin is tuple and arguments[-1] is ...:
            name = "list"
            found |= described(f"{path}[]", arguments[0], fields)
        elif origin is tuple and any(map(is_record, arguments)):
            name = f"list of {len(arguments)}"
            for number, item in enumerate(arguments):
                found |= described(f"{path}[{number}]", item, fields)
        elif origin is tuple:
            items = (described("", item, fields) for item in arguments)
            name = f"[{', '.join('|'.join(n for e in i.values() for n in e['is']) for i in items)}]"
        else:
            name = {type(None): "null"}.get(option) or option.__name__
        found[path]["is"].append(" ".join([name, *limits]))
    return found


def _alternatives(kind, limits=()):
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        more = [f"{k}={v}" for each in arguments[1:] for k, v in _limits(each).items()]
        yield from _alternatives(arguments[0], (*limits, *more))
    elif origin in (Union, types.UnionType):
        for each in arguments:
            yield from _alternatives(each, limits)
    else:
        yield kind, limits


def _limits(annotation):
    is_limit = type(annotation).__module__ == "annotated_types"
    return dataclasses.asdict(annotation) if is_limit else {}


@cache
def _default_tables(kind):
    if not (isinstance(kind, type) and issubclass(kind, Rulebook)):
        return None
    return next(default_tables(system) for system in systems() if system.rules.rulebook is kind)


def keys(system):
    """Returns the keys of a system's rolls and questions, with {} for the parts that vary."""
    folder = Path(inspect.getfile(import_module(_package(system)))).parent
    return keys_in([file.read_text(encoding="utf-8") for file in folder.rglob("*.py")])


def keys_in(sources):
    """Finds what is given to `Dice`, to `Choice`, and as `key` to a function that makes either.

    It may be given by a constant's name, and a module may also hold one as `KEY`.
    """
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    places, given = {"Dice": 1, "Choice": 1}, []
    for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
        inside = list(ast.walk(function))
        if not any(_called(node) in ("Dice", "Choice") for node in inside):
            continue
        if "key" in (names := [each.arg for each in function.args.args if each.arg != "self"]):
            places[function.name] = names.index("key")
        elif any(_called(node) == "Dice" for node in inside):
            assigned = (node for node in inside if isinstance(node, ast.Assign))
            given += [node.value for node in assigned if _name(node.targets[0]) == "key"]
    constants = [node for node in nodes if isinstance(node, ast.Assign)]
    given += [node.value for node in constants if _name(node.targets[0]) == "KEY"]
    for call in (node for node in nodes if _called(node) in places):
        given += call.args[places[_called(call)] :][:1]
        given += [each.value for each in call.keywords if each.arg == "key"]
    named = {name for node in given if (name := _name(node)) and name.isupper()}
    given += [node.value for node in constants if _name(node.targets[0]) in named]
    return sorted({text for node in given for text in _texts(node) if text})


def _called(node):
    if isinstance(node, ast.Call):
        return node.func.attr if isinstance(node.func, ast.Attribute) else _name(node.func)
    return None


def _name(node):
    return node.id if isinstance(node, ast.Name) else None


def _texts(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(p.value if isinstance(p, ast.Constant) else "{}" for p in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*_texts(node.body), *_texts(node.orelse))
    else:
        for child in node.values if isinstance(node, ast.Dict) else ast.iter_child_nodes(node):
            yield from _texts(child)


def breaks(old, new):
    """Returns a line for each change that would stop an old save from reading as it did."""
    found = []
    for path, was in old.items():
        if (now := new.get(path)) is None:
            found.append(f"{path} is gone")
            continue
        found += [f"{path} can no longer be {each}" for each in was["is"] if each not in now["is"]]
        if was.get("absent") not in (REQUIRED, now.get("absent")):
            found.append(f"{path} had the default {was.get('absent')}, and has {now.get('absent')}")
    for path, now in new.items():
        if path not in old and now.get("absent") == REQUIRED:
            holder = old.get(path.rpartition(".")[0], {"is": []})
            if "record" in holder["is"]:
                found.append(f"{path} is new and has no default")
    return found


def snapshot():
    return json.loads(SNAPSHOT.read_text(encoding="utf-8"))


def rewrite():
    """Writes one path to a line, so that a diff shows just what has changed."""
    lines = (
        json.dumps({path: entry}, ensure_ascii=False)[1:-1]
        for path, entry in sorted(schema().items())
    )
    SNAPSHOT.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    rewrite()
