"""A game as the rows of a save, and back. Each entry is put into JSON once, however often saved."""

import json
import math
import sqlite3
import weakref
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tabletop import progress
from tabletop.board.facts import Adopted
from tabletop.board.plans import AnyPlan, Plan
from tabletop.board.position import Figure
from tabletop.board.scenario import AnyScenario, Scenario, Sheet
from tabletop.engine.dice import Throw
from tabletop.engine.facts import FACTS, Record
from tabletop.engine.journal import Entry
from tabletop.engine.run import Answer
from tabletop.errors import BadInput
from tabletop.files.maps.pictures import check_pixels
from tabletop.files.saves import validation
from tabletop.files.saves.migrations import FORMAT, Json, RawSave, migrate
from tabletop.files.scenarios.rulebooks import default_tables
from tabletop.files.schema import fields_of, merged
from tabletop.plain import adapter
from tabletop.session.match import Match
from tabletop.systems.common.facts import Adjusted
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.registry import SYSTEMS

APPLICATION_ID = 0x54424C54
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE game (scenario TEXT NOT NULL, picture BLOB NOT NULL, seed TEXT NOT NULL,
                   cursor INTEGER NOT NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, records TEXT NOT NULL,
                      answers TEXT NOT NULL, waiting INTEGER NOT NULL, joined INTEGER NOT NULL,
                      instead_of INTEGER);
CREATE TABLE seal (scenario INTEGER NOT NULL, journal INTEGER NOT NULL);
INSERT INTO seal VALUES (0, 0);
"""
"""The SQL that makes an empty save.

The seal is two checksums. A save may lack it, and is then checked as one that was altered.
"""
LATEST = "CREATE TABLE IF NOT EXISTS latest (cursor INTEGER, about TEXT, scenario TEXT)"
"""The SQL for the `latest` table, which only an autosave has.

It overrides `game`, whose row cannot be changed without rewriting its picture.
"""
PLANS = "CREATE TABLE IF NOT EXISTS plans (id INTEGER PRIMARY KEY, plan TEXT, seal INTEGER)"
"""The SQL for the table of the plans that sides keep, which a save may lack."""
ANSWERS, THROWS = tuple[Answer, ...], tuple[Throw, ...]
RECORD_KEYS = "fact", "with", "throws"
UNKNOWN_KEY = "unexpected_keyword_argument", "extra_forbidden"
"""What pydantic calls a key that a dataclass, or a typed dict, does not have."""
Row = tuple[Any, ...]
Subject = Match | AnyScenario
DECODER = json.JSONDecoder(
    parse_constant={"Infinity": math.inf, "-Infinity": -math.inf}.__getitem__
)
"""A JSON decoder that accepts infinities and refuses NaN."""

_transcripts: weakref.WeakKeyDictionary[Match, sqlite3.Connection] = weakref.WeakKeyDictionary()
"""For each game, a save in memory that lacks only the row of `game`."""


def write(subject: Subject, path: Path) -> None:
    """Write a game or a scenario as a save, to a new file that nothing reads yet.

    A scenario is written as a game not yet begun.
    """
    if isinstance(subject, Match):
        _write(_transcript(subject), path, subject, subject.seed, subject.journal.cursor)
    else:
        with closing(_blank()) as blank:
            _write(blank, path, subject, 0, 0)


def bring_up_to_date(database: sqlite3.Connection, subject: Subject, about: str) -> None:
    """Update an autosave in place.

    It must be of the same game, or of a scenario with the same picture.
    """
    if isinstance(subject, Match):
        later = "SELECT * FROM journal WHERE id > ? ORDER BY id"
        _insert(database, _transcript(subject).execute(later, (_last(database),)))
        _write_plans(database, subject)
        cursor, text = subject.journal.cursor, None
    else:
        cursor, text = 0, _scenario_text(subject)
        database.execute("UPDATE seal SET scenario = ?", (_checksum([[text]]),))
    database.execute(LATEST)
    database.execute("DELETE FROM latest")
    database.execute("INSERT INTO latest VALUES (?, ?, ?)", (cursor, about, text))


def _scenario_of(subject: Subject) -> AnyScenario:
    return subject.scenario if isinstance(subject, Match) else subject


def _scenario_text(subject: Subject) -> str:
    """The scenario as JSON. A game's also holds the figures with which it opened."""
    scenario = _scenario_of(subject)
    document = _dump(scenario_type(SYSTEMS[scenario.system]), replace(scenario, picture=b""))
    del document["picture"], document["map_file"]
    if isinstance(subject, Match):
        opening = subject.journal.states[0]
        document["opening"] = [_opening_figure(opening[s.name], s) for s in scenario.figures]
    return json.dumps(document)


def _opening_figure(figure: Figure, sheet: Sheet) -> Any:
    kind: Any = type(figure)
    shared = _from_sheet(sheet, kind)
    same = {key for key, value in shared.items() if getattr(figure, key) == value}
    return adapter(kind).dump_python(figure, mode="json", exclude=same)


def _from_sheet(sheet: Sheet, kind: Any) -> Json:
    """What an opening figure shares with the scenario, and so need not store again."""
    shared = {"sheet": sheet, "portrait": sheet.portrait}
    return {key: value for key, value in shared.items() if key in fields_of(kind)}


def _write(
    transcript: sqlite3.Connection, path: Path, subject: Subject, seed: int, cursor: int
) -> None:
    game = (text := _scenario_text(subject)), _scenario_of(subject).picture, str(seed), cursor
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        transcript.backup(database)
        database.execute("INSERT INTO game VALUES (?, ?, ?, ?)", game)
        if isinstance(subject, Match) and subject.plans:
            _write_plans(database, subject)
        database.execute("UPDATE seal SET scenario = ?", (_checksum([[text]]),))


def plan_type(system: AnySystem) -> Any:
    kind: Any = Plan
    return kind[system.order]


def _write_plans(database: sqlite3.Connection, match: Match) -> None:
    texts = [json.dumps(_dump(plan_type(match.system), plan)) for plan in match.plans]
    database.execute(PLANS)
    database.execute("DELETE FROM plans")
    rows = ((number, text, _checksum([[text]])) for number, text in enumerate(texts))
    database.executemany("INSERT INTO plans VALUES (?, ?, ?)", rows)


def _read_plans(database: sqlite3.Connection, system: AnySystem) -> Iterator[AnyPlan]:
    for text, seal in database.execute("SELECT plan, seal FROM plans ORDER BY id").fetchall():
        with _if_unknown(is_intact=seal == _checksum([[text]])):
            plan = _strictly(plan_type(system), _parsed(text))
        yield plan


def _blank() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(SCHEMA)
    return database


def _transcript(match: Match, rows: Iterable[Row] = ()) -> sqlite3.Connection:
    """The game's in-memory save, brought up to date with its journal.

    `rows` are those from which the game was read.
    """
    if match not in _transcripts:
        _transcripts[match] = _blank()
        weakref.finalize(match, _transcripts[match].close)
    entries = match.journal.entries
    with _transcripts[match] as database:
        _insert(database, rows)
        _insert(database, (_row(n, entries[n]) for n in range(_last(database) + 1, len(entries))))
    return database


def _insert(database: sqlite3.Connection, rows: Iterable[Row]) -> None:
    if new := list(rows):
        (so_far,) = database.execute("SELECT journal FROM seal").fetchone()
        database.executemany("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?)", new)
        database.execute("UPDATE seal SET journal = ?", (_checksum(new, so_far),))


def _checksum(rows: Iterable[Iterable[object]], so_far: int = 0) -> int:
    for row in rows:
        so_far = zlib.crc32("\0".join(map(str, row)).encode(), so_far)
    return so_far


def _last(database: sqlite3.Connection) -> int:
    return database.execute("SELECT max(id) FROM journal").fetchone()[0] or 0


def read_game(database: sqlite3.Connection, version: int) -> Match:
    """The game in a save's database.

    Raises BadInput if it is too new or too big, and anything at all if it is damaged.
    """
    kinds = dict(database.execute("SELECT lower(name), type FROM sqlite_master"))
    if "view" in kinds.values():
        raise ValueError("a view may never end")
    text, picture, seed, cursor = database.execute("SELECT * FROM game").fetchone()
    edited = None
    if "latest" in kinds:
        cursor, edited = database.execute("SELECT cursor, scenario FROM latest").fetchone()
        text = edited or text
    rows = database.execute("SELECT * FROM journal ORDER BY id").fetchall()
    seal = database.execute("SELECT * FROM seal").fetchone() if "seal" in kinds else None
    # What is just as we wrote it is not tried out, or a bug in a log line would cost the game.
    is_intact = seal == (_checksum([[text]]), _checksum(rows)) and isinstance(picture, bytes)
    _check_links(rows)
    save = RawSave(_parsed(text), [], is_game=not edited)
    with _if_unknown(is_intact):
        system = _system(save.scenario["system"])
        if version < FORMAT:
            rows = _migrated(save, rows, version)
        match = _opened(save, system, picture, int(seed), is_intact)
        # Many entries read alike, such as each turn's beginning, and facts never change.
        records_in, answers_in = cache(partial(_records, system)), cache(_answers)
        for number, parent, records, answers, waiting, joined, back in rows:
            progress.report("Reading the game", number / (len(rows) + 1))
            said = records_in(records), answers_in(answers)
            match.journal.append(Entry(parent, *said, bool(waiting), bool(joined), back))
    match.journal.cursor = range(len(match.journal.entries)).index(cursor)
    match.plans = tuple(_read_plans(database, system)) if "plans" in kinds else ()
    if not is_intact:
        with _as_damage():
            validation.check_game(match)
    _transcript(match, rows)
    return match


def _check_links(rows: list[Row]) -> None:
    for expected, (number, parent, _, _, _, _, back) in enumerate(rows, 1):
        for earlier in parent, 0 if back is None else back:
            if number != expected or type(earlier) is not int or not 0 <= earlier < number:
                raise ValueError("the journal has a gap")


def _migrated(save: RawSave, rows: list[Row], version: int) -> list[Row]:
    """The journal's rows in today's format. The save's scenario is brought up to it too."""
    save.entries = [
        {"parent": parent, "records": _parsed(records), "answers": _parsed(answers)}
        for _, parent, records, answers, *_ in rows
    ]
    migrate(save, version)
    return [
        (*row[:2], json.dumps(entry["records"]), json.dumps(entry["answers"]), *row[4:])
        for row, entry in zip(rows, save.entries, strict=True)
    ]


def _opened(save: RawSave, system: AnySystem, picture: bytes, seed: int, is_intact: bool) -> Match:
    """The game as it was before its first entry."""
    stored = save.scenario.pop("opening") if save.is_game else ()
    scenario: AnyScenario = _strictly(scenario_type(system), _with_tables(save.scenario, system))
    scenario = replace(scenario, picture=picture)
    if not is_intact:
        validation.check_scenario(scenario)
    check_pixels(picture)
    if not save.is_game:
        with _as_damage():
            return Match(scenario, seed)
    figures = (
        _strictly(system.rules.figure, _from_sheet(sheet, system.rules.figure) | figure)
        for sheet, figure in zip(scenario.figures, stored, strict=True)
    )
    return Match(scenario, seed, system.rules.position.opening(scenario, figures))


class _Unknown(ValueError):
    """A stored name that this version has no meaning for."""


@contextmanager
def _if_unknown(is_intact: bool) -> Iterator[None]:
    """Blame an unknown name on a newer Tabletop if the save is intact, and on damage if not."""
    try:
        yield
    except _Unknown as name:
        if not is_intact:
            raise
        raise BadInput(
            f"it holds “{name}”, which is new to this Tabletop. Update Tabletop."
        ) from None


def _strictly(kind: Any, stored: object) -> Any:
    try:
        return adapter(kind).validate_python(stored, extra="forbid")
    except ValidationError as faults:
        errors = faults.errors()
        # Each alternative of a union complains of the others' keys, so the deepest key is taken.
        keys = [e["loc"] for e in errors if e["type"] in UNKNOWN_KEY]
        names = [e["input"] for e in errors if e["type"] == "literal_error"]
        if keys or names:
            raise _Unknown(names[0] if names else max(keys, key=len)[-1]) from faults
        raise


def _check_known(names: Iterable[str], known: Container[str]) -> None:
    for name in names:
        if name not in known:
            raise _Unknown(name)


@contextmanager
def _as_damage() -> Iterator[None]:
    """Turn BadInput in the block into ValueError, which counts as damage.

    Advice on mending a scenario is of no use for a save, which nobody typed.
    """
    try:
        yield
    except BadInput as fault:
        raise ValueError(fault) from fault


def _parsed(text: str) -> Any:
    """The value in a JSON text. A lone surrogate, which cannot be printed, becomes “?”."""
    document = DECODER.decode(text)
    if "\\ud" in text or "\\uD" in text:
        return json.loads(json.dumps(document, ensure_ascii=False).encode(errors="replace"))
    return document


def _system(name: str) -> AnySystem:
    if name not in SYSTEMS:
        raise BadInput(f"it is a game of “{name}”, which this Tabletop lacks. Update Tabletop.")
    return SYSTEMS[name]


def _with_tables(stored: Json, system: AnySystem) -> Json:
    """A stored scenario or fact, with defaults filled in for rule tables newer than the save."""
    if "rules" not in stored:
        return stored
    with _as_damage():
        return stored | {"rules": merged(default_tables(system), stored["rules"])}


def scenario_type(system: AnySystem) -> Any:
    kind: Any = Scenario
    return kind[system.sheet, system.order, system.rulebook]


def _dump(kind: Any, value: object) -> Any:
    return adapter(kind).dump_python(value, mode="json")


def _briefly(kind: Any, value: object) -> Any:
    """The same without fields that have their defaults, which are as fixed as their names.

    Rule tables are written whole, since an absent one is taken from today's.
    """
    is_brief = not hasattr(value, "rules")
    return adapter(kind).dump_python(value, mode="json", exclude_defaults=is_brief)


def _row(number: int, entry: Entry) -> Row:
    records = [
        {
            "fact": record.fact.stored_as,
            "with": _briefly(type(record.fact), record.fact),
            "throws": _briefly(THROWS, record.throws),
        }
        for record in entry.records
    ]
    texts = json.dumps(records), json.dumps(_briefly(ANSWERS, entry.answers))
    return number, entry.parent, *texts, int(entry.waiting), int(entry.joined), entry.instead_of


def _records(system: AnySystem, text: str) -> tuple[Record, ...]:
    return tuple([_record(stored, system) for stored in _parsed(text)])


def _answers(text: str) -> tuple[Answer, ...]:
    answers: tuple[Answer, ...] = _strictly(ANSWERS, _parsed(text))
    return answers


def _record(stored: Json, system: AnySystem) -> Record:
    _check_known(stored, RECORD_KEYS)
    _check_known([stored["fact"]], FACTS)
    fact = _strictly(FACTS[stored["fact"]], _with_tables(stored["with"], system))
    if isinstance(fact, Adopted):
        for order in filter(None, (text for *_, text in fact.orders)):
            _strictly(system.order, _parsed(order))
    elif isinstance(fact, Adjusted):
        _check_known(fact.values, [field.name for field in fields(system.rules.figure)])
    return Record(fact, _strictly(THROWS, stored["throws"]) if stored["throws"] else ())
