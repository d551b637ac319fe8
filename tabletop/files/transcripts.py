"""A game as the rows of a save, and back. Each entry is put into JSON once, however often saved."""

import json
import sqlite3
import weakref
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabletop.board.scenario import AnyScenario, Scenario
from tabletop.engine.dice import Throw
from tabletop.engine.facts import FACTS, Record
from tabletop.engine.journal import Entry
from tabletop.engine.run import Answer
from tabletop.errors import BadInput
from tabletop.files import soundness
from tabletop.files.rulebooks import default_tables
from tabletop.files.schema import adapter, merged
from tabletop.systems.match import Match
from tabletop.systems.protocol import AnySystem
from tabletop.systems.registry import SYSTEMS

FORMAT = 1
APPLICATION_ID = 0x54424C54
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE game (scenario TEXT NOT NULL, picture BLOB NOT NULL, seed TEXT NOT NULL,
                   cursor INTEGER NOT NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, records TEXT NOT NULL,
                      answers TEXT NOT NULL, waiting INTEGER NOT NULL, joined INTEGER NOT NULL,
                      instead_of INTEGER);
"""
LATEST = "CREATE TABLE latest (cursor INTEGER NOT NULL, about TEXT NOT NULL, scenario TEXT)"
"""Only in an autosave. It overrides `game`, whose row cannot be changed without its picture."""
ANSWERS, THROWS = tuple[Answer, ...], tuple[Throw, ...]
Row = tuple[Any, ...]

_transcripts: weakref.WeakKeyDictionary[Match, sqlite3.Connection] = weakref.WeakKeyDictionary()
"""For each game, a save in memory that lacks only the row of `game`."""


def write_game(match: Match, path: Path) -> None:
    """To a new file that nothing else reads yet. Raises sqlite3.Error."""
    _write(_transcript(match), path, match.scenario, match.seed, match.journal.cursor)


def write_unplayed(scenario: AnyScenario, path: Path) -> None:
    with closing(_blank()) as blank:
        _write(blank, path, scenario, 0, 0)


def add_entries(match: Match, database: sqlite3.Connection) -> None:
    """Those that a save of this game lacks."""
    later = "SELECT * FROM journal WHERE id > ? ORDER BY id"
    _insert(database, _transcript(match).execute(later, (_last(database),)))


def scenario_text(scenario: AnyScenario) -> str:
    document = _dump(_scenario_type(SYSTEMS[scenario.system]), replace(scenario, picture=b""))
    del document["picture"], document["map_file"]
    return json.dumps(document)


def _write(
    transcript: sqlite3.Connection, path: Path, scenario: AnyScenario, seed: int, cursor: int
) -> None:
    game = scenario_text(scenario), scenario.picture, str(seed), cursor
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        transcript.backup(database)
        database.execute("INSERT INTO game VALUES (?, ?, ?, ?)", game)


def _blank() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(SCHEMA)
    return database


def _transcript(match: Match, rows: Iterable[Row] = ()) -> sqlite3.Connection:
    """`rows` are those from which the game was read."""
    if match not in _transcripts:
        _transcripts[match] = _blank()
        weakref.finalize(match, _transcripts[match].close)
    entries = match.journal.entries
    with _transcripts[match] as database:
        _insert(database, rows)
        _insert(database, (_row(n, entries[n]) for n in range(_last(database) + 1, len(entries))))
    return database


def _insert(database: sqlite3.Connection, rows: Iterable[Row]) -> None:
    database.executemany("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def _last(database: sqlite3.Connection) -> int:
    return database.execute("SELECT max(id) FROM journal").fetchone()[0] or 0


def read_game(database: sqlite3.Connection) -> Match:
    """Raises BadInput if it is too new or too big, and anything at all if it is damaged."""
    kinds = dict(database.execute("SELECT lower(name), type FROM sqlite_master"))
    if "view" in kinds.values():
        raise ValueError("a view may never end")
    text, picture, seed, cursor = database.execute("SELECT * FROM game").fetchone()
    if "latest" in kinds:
        cursor, edited = database.execute("SELECT cursor, scenario FROM latest").fetchone()
        text = edited or text
    scenario = replace(_scenario(json.loads(text)), picture=picture)
    soundness.check_scenario(scenario)
    try:
        match = Match(scenario, int(seed))
    except BadInput as fault:
        raise ValueError(fault) from None
    rows = database.execute("SELECT * FROM journal ORDER BY id").fetchall()
    for expected, (number, parent, records, answers, waiting, joined, back) in enumerate(rows, 1):
        if number != expected or not all(n in range(number) for n in (parent, back or 0)):
            raise ValueError("the journal has a gap")
        facts = tuple(_record(stored, match.system) for stored in json.loads(records))
        given = adapter(ANSWERS).validate_json(answers)
        match.journal.append(Entry(parent, facts, given, bool(waiting), bool(joined), back))
    match.journal.cursor = range(len(match.journal.entries)).index(cursor)
    soundness.check_game(match)
    _transcript(match, rows)
    return match


def _scenario(document: dict[str, Any]) -> AnyScenario:
    if (system := SYSTEMS.get(document["system"])) is None:
        raise BadInput(
            f"it is a game of “{document['system']}”, which this Tabletop lacks. Update Tabletop."
        )
    scenario: AnyScenario = adapter(_scenario_type(system)).validate_python(
        _up_to_date(document, system)
    )
    return scenario


def _up_to_date(stored: dict[str, Any], system: AnySystem) -> dict[str, Any]:
    """In a scenario or a fact with rule tables, those newer than the save take their defaults."""
    if "rules" not in stored:
        return stored
    try:
        return stored | {"rules": merged(default_tables(system), stored["rules"])}
    except BadInput as fault:
        raise ValueError(fault) from None


def _scenario_type(system: AnySystem) -> Any:
    kind: Any = Scenario
    return kind[system.sheet, system.order, system.rulebook]


def _dump(kind: Any, value: object) -> Any:
    return adapter(kind).dump_python(value, mode="json")


def _row(number: int, entry: Entry) -> Row:
    records = [
        {
            "fact": record.fact.stored_as,
            "with": _dump(type(record.fact), record.fact),
            "throws": _dump(THROWS, record.throws),
        }
        for record in entry.records
    ]
    texts = json.dumps(records), json.dumps(_dump(ANSWERS, entry.answers))
    return number, entry.parent, *texts, entry.waiting, entry.joined, entry.instead_of


def _record(stored: dict[str, Any], system: AnySystem) -> Record:
    if stored["fact"] not in FACTS:
        raise BadInput(
            f"it records “{stored['fact']}”, which is new to this Tabletop. Update Tabletop."
        )
    fact = adapter(FACTS[stored["fact"]]).validate_python(_up_to_date(stored["with"], system))
    return Record(fact, adapter(THROWS).validate_python(stored["throws"]))
