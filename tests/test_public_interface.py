"""The command line, its JSON and `import tabletop` keep all that the release offered.

The record is never remade. Anything may be added, so long as no caller has to supply it.
"""

import inspect
import json
import re
import shutil
from collections import defaultdict

import pytest
import typer

import tabletop
from tabletop.cli import app, main
from tests.support import FIXTURES

RELEASED = json.loads((FIXTURES / "interface-0.1.0.json").read_text(encoding="utf-8"))


def command_line(name):
    """Returns a command's arguments, in order, and its options by flag."""
    arguments, options = [], {}
    for parameter in typer.main.get_command(app).commands[name].params:
        described = {
            "switch": getattr(parameter, "is_flag", False),
            "required": parameter.required,
            "default": parameter.default,
        }
        if parameter.param_type_name == "argument":
            arguments.append(described)
        else:
            options |= dict.fromkeys(parameter.opts, described)
    return {"arguments": arguments, "options": options}


def assert_accepts_as_much(old, new):
    assert (new["switch"], new["default"]) == (old["switch"], old["default"])
    assert old["required"] or not new["required"]


def shape(value, where="$", found=None):
    """Returns the types at each place in some JSON. A key that is a name or a number is `*`."""
    found = defaultdict(set) if found is None else found
    found[where].add(type(value).__name__)
    if isinstance(value, dict):
        for key, item in value.items():
            shape(item, f"{where}.{key if re.fullmatch('[a-z_]+', key) else '*'}", found)
    elif isinstance(value, list):
        for item in value:
            shape(item, f"{where}[]", found)
    return found


def signature(function):
    return [
        [p.name, p.kind.name, "required" if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_takes_the_arguments_and_flags_that_it_did(name):
    old, new = RELEASED["commands"][name], command_line(name)
    count = len(old["arguments"])
    for pair in zip(old["arguments"], new["arguments"][:count], strict=True):
        assert_accepts_as_much(*pair)
    for flag, option in old["options"].items():
        assert_accepts_as_much(option, new["options"].pop(flag))
    assert not any(p["required"] for p in [*new["arguments"][count:], *new["options"].values()])


@pytest.mark.parametrize("line", RELEASED["printed"])
def test_a_command_prints_the_keys_and_types_that_it_did(line, capsys, tmp_path, monkeypatch):
    words = line.split()
    for name in (word for word in words if word.endswith((".toml", ".tabletop"))):
        shutil.copy(FIXTURES / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as ending:
        main([word.rpartition("/")[2] for word in words] + ["--json"])
    out, err = capsys.readouterr()
    assert ending.value.code == 0, err
    printed, types = shape(json.loads(out)), RELEASED["types"][words[0]]
    assert not set(RELEASED["printed"][line]) - set(printed), "keys have gone"
    for where in printed.keys() & types.keys():
        allowed = {*types[where], "int"} if "float" in types[where] else set(types[where])
        assert printed[where] <= allowed, where


def test_the_package_exports_the_names_that_it_did():
    assert set(RELEASED["exports"]) <= set(tabletop.__all__) <= set(dir(tabletop))
    assert issubclass(tabletop.TabletopError, Exception)
    assert isinstance(tabletop.load(FIXTURES / "format-1" / "scenario.toml"), tabletop.Game)


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_a_function_takes_the_parameters_that_it_did(name):
    old, new = RELEASED["functions"][name], signature(getattr(tabletop, name))
    by_place = [parameter for parameter in old if parameter[1] != "KEYWORD_ONLY"]
    assert new[: len(by_place)] == by_place
    assert not [parameter for parameter in old if parameter not in new]
    assert not [p for p in new if p not in old and p[2] == "required"]
