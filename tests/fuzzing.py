"""Damaged scenarios, saves, maps and rosters. Each must load and be shown, or be refused cleanly.

`python -m tests.fuzzing KIND CASES [FIRST_SEED]` tries many, and lays what loads on the real
window. With atheris installed, `python -m tests.fuzzing KIND atheris -max_total_time=60` lets
coverage guide the damage.
"""

import copy
import csv
import io
import json
import random
import signal
import sqlite3
import sys
import tempfile
import tomllib
import traceback
import zipfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import tomlkit

from tabletop.bundled import resource
from tabletop.errors import BadInput, Refused
from tabletop.files.opening import open_match
from tabletop.files.rosters.roster import read_roster, write_roster
from tabletop.files.saves import store
from tabletop.files.scenarios.examples import examples
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.session.session import Session
from tests.files.samples import foundry, line, png, portal, uvtt, watabou
from tests.support import CASES, FIXTURES

KINDS = ["scenario", "save", "map", "roster"]
NUMBERS = [0, -1, 1, 2, 7, 101, 5001, 10**6, 10**12, 2**63, 10**400, 0.5, 1e-9, 1e-320, -1e308]
NUMBERS += [1e18, float("nan"), float("inf")]
TEXTS = ["", " ", "Nobody", "\0", "\ud800", "<b>&", "é" * 300, "/", "..", "1e999", "{", "²", "=1"]
OTHERS = [None, True, [], {}, [[]], [0, 0], [[1, 1]], [[1, 1], [1, 1]], {"x": 1}]
SPLINTERS = [b'"', b"\n", b"[", b"]", b"{", b",", b"\0", b"\xff", b"\\ud800", b"\\u0000", b"9" * 30]
SECONDS = 20


@cache
def sound(kind):
    """Whole files of a kind."""
    if kind == "scenario":
        paths = [*resource("scenarios").glob("*.toml"), *FIXTURES.glob("*/*.toml")]
        # Some of the cases name files beside them, which a copy would not find.
        paths = [path for path in paths if path.parent != CASES]
        texts = [path.read_bytes() for path in sorted(paths)]
        tables = tomllib.loads(resource("rules", "ballad.toml").read_text(encoding="utf-8"))
        tables["geometry"] = tomllib.loads(resource("rules", "geometry.toml").read_text("utf-8"))
        depot = tomllib.loads(resource("scenarios", "depot.toml").read_text(encoding="utf-8"))
        depot.pop("options", None)
        return [*texts, tomlkit.dumps(depot | {"rules": tables}).encode()]
    if kind == "map":
        crate = line((5, 5), (7, 5), (7, 7), (5, 7), (5, 5.004))
        doors = [portal((3, 1), (4, 1), closed=True), portal((1, 3), (1, 4), closed=False)]
        walls = [(1, 1), (3, 1)], [(4, 1), (9, 1), (9, 9), (1, 9), (1, 4)]
        room = uvtt(*walls, picture=png(20, 20), portals=doors, objects_line_of_sight=[crate])
        jpeg = b"\xff\xd8\xff\xe0\0\4ab\xff\xc0\0\x0b\x08\0\x40\0\x40\1\1\x11\0"
        webp = b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0\0\0\0\0\x3f\0\0\x3f\0\0"
        return [room] * 4 + [*scenes(), dungeon(), dungeon(), png(300, 200), jpeg, webp]
    found = [path.read_bytes() for path in sorted(FIXTURES.glob("*/*.tabletop")) if kind == "save"]
    with tempfile.TemporaryDirectory() as folder:
        for example in examples():
            match = open_match(example.name, 1)
            if kind == "save":
                if example.name == "depot":
                    match = Match(fogged(match.scenario), 1)
                match.play(3, auto=True)
                match.begin_phase()
                store.save(match, path := Path(folder, f"{example.name}.tabletop"))
                found.append(path.read_bytes())
            elif example.system == "ballad":
                for path in (Path(folder, "roster.csv"), Path(folder, "roster.xlsx")):
                    write_roster(match.scenario.figures, path)
                    found.append(path.read_bytes())
    return found


def scenes():
    """Foundry scenes of each generation."""
    heights = {"wall-height": {"top": 4, "bottom": 0}, "wallHeight": {"wallHeightTop": 3}}
    walls = [
        {"c": [400, 300, 900, 300], "move": 20, "sight": 10, "dir": 1, "flags": heights},
        {"c": [500, 300, 600, 300], "move": 1, "sense": 1, "door": 2, "ds": 2},
        {"c": [700, 300, 800, 300], "sight": 30, "levels": ["ground"]},
    ]
    lights = [{"x": 500, "y": 500, "dim": 8, "config": {"bright": 3, "dim": 6}}]
    more = {"picture": "maps/inn.png", "lights": lights, "shiftX": 10, "gridType": 2}
    return [foundry(*walls, version=version, **more) for version in (9, 12, 14)]


def dungeon():
    doors = [(3, 1, 1, 0, 1), (1, 3, 0, 1, 6), (-1, 1, -1, 0, 3)]
    rooms = (0, 0, 3, 3), (4, -1, 5, 5, True), (0, 4, 3, 2)
    return watabou(*rooms, doors=doors, columns=line((1, 1)), water=line((6, 1)), notes=[{}])


def fogged(scenario):
    rules = scenario.rules
    return replace(scenario, rules=replace(rules, options=replace(rules.options, fog=True)))


def scrambled(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at, way = rng.randrange(len(data) + 1), rng.randrange(8)
        if way == 0:
            del data[at:]
        elif way == 1:
            del data[at : at + rng.randint(1, 40)]
        elif way == 2:
            data[at:at] = rng.choice(SPLINTERS)
        elif way == 3:
            data[at : at + 64] = bytes(len(data[at : at + 64]))
        elif at < len(data):
            data[at] ^= 1 << rng.randrange(8)
    return bytes(data)


def places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


def warped(tree, rng):
    """Still well formed, but with values that are missing, doubled, misplaced or wild."""
    for _ in range(rng.choice([1, 1, 1, 3])):
        if not (every := list(places(tree))):
            break
        # By key first, or the many numbers of the rule tables would get all the attention.
        keys = list(dict.fromkeys(key for _, key in every))
        key = rng.choice(keys if rng.random() < 0.5 else [key for _, key in every])
        owner = rng.choice([owner for owner, each in every if each == key])
        old, way = owner[key], rng.randrange(10)
        alike = [o[k] for o, k in every if type(o[k]) is type(old)]
        if way == 0:
            del owner[key]
        elif way == 1 and isinstance(old, list):
            owner[key] = copy.deepcopy(rng.choice([old + old, old[:1], old[::-1]]))
        elif way < 4:
            owner[key] = copy.deepcopy(rng.choice(alike))
        elif way < 8 and isinstance(old, str | int | float):
            owner[key] = rng.choice(TEXTS if isinstance(old, str) else NUMBERS)
        else:
            owner[key] = copy.deepcopy(rng.choice(rng.choice([NUMBERS, TEXTS, OTHERS])))
    return tree


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return str(value) if isinstance(value, float) else json.dumps("" if value is None else value)


def warped_save(data, rng):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data)
        table = rng.choice(["game", "journal", "journal"])
        found = database.execute(f"SELECT rowid, * FROM {table}")
        number, *values = rng.choice(found.fetchall())
        row = dict(zip([column[0] for column in found.description[1:]], values, strict=True))
        column = rng.choice([*row, *["scenario" if table == "game" else "records"] * 16])
        if column in ("scenario", "records", "answers"):
            document = json.loads(row[column])
            rules = document.pop("rules") if column == "scenario" and rng.random() < 0.7 else None
            document = warped(document, rng)
            value = json.dumps(document | {"rules": rules} if rules else document)
        else:
            value = rng.choice([0, 1, -1, 3, 9, 99, 10**12, 1.5, "", "x", b"\x89PNG\r\n\x1a\n"])
        if column == "id":
            database.execute("DELETE FROM journal WHERE id = ?", (number,))
        else:
            database.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (value, number))
        database.commit()
        return database.serialize()


def warped_workbook(data, rng):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        victim = rng.choice(old.namelist() + ["xl/worksheets/sheet1.xml"] * 8)
        for name in old.namelist():
            new.writestr(name, scrambled(old.read(name), rng) if name == victim else old.read(name))
    return out.getvalue()


def damaged(kind, rng):
    data = rng.choice(sound(kind))
    if rng.random() < 0.25 or (kind == "map" and not data.startswith(b"{")):
        return scrambled(data, rng)
    if kind == "save":
        return warped_save(data, rng)
    if kind == "map":
        return json.dumps(warped(json.loads(data), rng)).encode()
    if kind == "scenario":
        document = warped(tomllib.loads(data.decode()), rng)
        return "\n".join(f"{key} = {as_toml(value)}" for key, value in document.items()).encode()
    if data.startswith(b"PK"):
        return warped_workbook(data, rng)
    rows = warped(list(csv.reader(io.StringIO(data.decode("utf-8-sig")))), rng)
    writer = csv.writer(out := io.StringIO(), delimiter=rng.choice(",;\t"))
    writer.writerows(row if isinstance(row, list) else [row] for row in rows)
    return out.getvalue().encode(errors="surrogatepass")


@cache
def depot():
    return open_match("depot")


def read(kind, data, folder):
    """The game or the roster, or None if it was refused with a message that names the file."""
    path = Path(folder, {"save": "input.tabletop", "map": "input.uvtt"}.get(kind, "input"))
    path.write_bytes(data)
    try:
        if kind == "roster":
            return read_roster(path, depot().system, depot().state.rules)
        return open_match(path, 1)
    except BadInput as refusal:
        assert str(refusal).startswith(f"{path}: ") and len(str(refusal)) < 5000
        return None


def use(kind, found, folder):
    """What the command line does with it: its words can be printed, and it can be saved again."""
    if kind == "roster":
        write_roster(found.sheets, Path(folder, "again.csv"))
        return
    json.dumps(queries.summary(found), ensure_ascii=False, allow_nan=False).encode()
    Path(folder, "again.tabletop").unlink(missing_ok=True)
    store.save(found, Path(folder, "again.tabletop"))
    assert queries.summary(store.load(Path(folder, "again.tabletop"))) == queries.summary(found)
    if kind == "scenario":
        with suppress(Refused):
            found.play(1, auto=True)


def show(match, window):
    """On the real window, and again after an undo."""
    from PySide6.QtCore import QCoreApplication, QEvent

    window.documents.adopt(Session(match), None)
    QCoreApplication.processEvents()
    window.grab()
    window.history.undo()
    window.grab()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def run(kind, seeds, folder):
    import resource as limits

    from PySide6.QtCore import QSettings, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from tabletop.ui.app.window import Window

    def overdue(*_):
        raise TimeoutError

    _app, tally, faults = QApplication(["fuzzing", "-platform", "offscreen"]), Counter(), []
    window = Window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
    qInstallMessageHandler(lambda *_: None)
    window.show()
    sys.excepthook = lambda _, fault, __: faults.append(fault)
    signal.signal(signal.SIGALRM, overdue)
    limits.setrlimit(limits.RLIMIT_DATA, (3 * 2**30, 3 * 2**30))
    for seed in seeds:
        data = damaged(kind, random.Random(seed))
        signal.alarm(SECONDS)
        try:
            found = read(kind, data, folder)
            if found:
                use(kind, found, folder)
            if found and kind != "roster":
                show(found, window)
        except Exception as fault:
            faults.append(fault)
        signal.alarm(0)
        tally["failed" if faults else "loaded" if found else "refused"] += 1
        if faults:
            print(f"Seed {seed}:", *traceback.format_exception(faults[0], limit=-2), flush=True)
            faults.clear()
    print(f"{kind}: {tally['loaded']} loaded, {tally['refused']} refused, {tally['failed']} failed")
    return tally["failed"]


def guided(kind, options, folder):
    import atheris

    def attempt(data):
        if found := read(kind, data, folder):
            use(kind, found, folder)

    def mutate(data, most, seed):
        rng = random.Random(seed)
        return damaged(kind, rng)[:most] if rng.random() < 0.1 else atheris.Mutate(data, most)

    (corpus := Path(folder, "corpus")).mkdir()
    for number, data in enumerate(sound(kind)):
        (corpus / str(number)).write_bytes(data)
    for name, module in list(sys.modules.items()):
        for owner in [module, *vars(module).values()] if name.startswith("tabletop.files") else []:
            is_own = owner is module or (isinstance(owner, type) and owner.__module__ == name)
            for each in list(vars(owner).values()) if is_own else []:
                if getattr(each, "__module__", "") == name and hasattr(each, "__code__"):
                    atheris.instrument_func(each)
    atheris.Setup(
        [kind, str(corpus), f"-timeout={SECONDS}", *options], attempt, custom_mutator=mutate
    )
    atheris.Fuzz()


if __name__ == "__main__":
    kind, cases, *more = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        if cases == "atheris":
            guided(kind, more, scratch)
        first = int(more[0]) if more else 0
        sys.exit(bool(run(kind, range(first, first + int(cases)), scratch)))
