"""A game as the rows of a save, and back. Each entry is put into JSON once, however often saved."""

import json
import math
import sqlite3
import weakref
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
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
from tabletop.files.pictures import check_pixels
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
CREATE TABLE seal (scenario INTEGER NOT NULL, journal INTEGER NOT NULL);
INSERT INTO seal VALUES (0, 0);
"""
"""The seal is two checksums. A save may lack it, and is then checked as one that was altered."""
LATEST = "CREATE TABLE IF NOT EXISTS latest (cursor INTEGER, about TEXT, scenario TEXT)"
"""Only in an autosave. It overrides `game`, whose row cannot be changed without its picture."""
ANSWERS, THROWS = tuple[Answer, ...], tuple[Throw, ...]
Row = tuple[Any, ...]
Subject = Match | AnyScenario
DECODER = json.JSONDecoder(
    parse_constant={"Infinity": math.inf, "-Infinity": -math.inf}.__getitem__
)
"""It refuses NaN."""

_transcripts: weakref.WeakKeyDictionary[Match, sqlite3.Connection] = weakref.WeakKeyDictionary()
"""For each game, a save in memory that lacks only the row of `game`."""


def write(subject: Subject, path: Path) -> None:
    """To a new file that nothing reads yet. A scenario is written as a game not yet begun."""
    if isinstance(subject, Match):
        _write(_transcript(subject), path, subject.scenario, subject.seed, subject.journal.cursor)
    else:
        with closing(_blank()) as blank:
            _write(blank, path, subject, 0, 0)


def bring_up_to_date(database: sqlite3.Connection, subject: Subject, about: str) -> None:
    """An autosave of the same game, or of a scenario with the same picture."""
    if isinstance(subject, Match):
        later = "SELECT * FROM journal WHERE id > ? ORDER BY id"
        _insert(database, _transcript(subject).execute(later, (_last(database),)))
        cursor, text = subject.journal.cursor, None
    else:
        cursor, text = 0, _scenario_text(subject)
        database.execute("UPDATE seal SET scenario = ?", (_checksum([[text]]),))
    database.execute(LATEST)
    database.execute("DELETE FROM latest")
    database.execute("INSERT INTO latest VALUES (?, ?, ?)", (cursor, about, text))


def _scenario_text(scenario: AnyScenario) -> str:
    document = _dump(_scenario_type(SYSTEMS[scenario.system]), replace(scenario, picture=b""))
    del document["picture"], document["map_file"]
    return json.dumps(document)


def _write(
    transcript: sqlite3.Connection, path: Path, scenario: AnyScenario, seed: int, cursor: int
) -> None:
    game = (text := _scenario_text(scenario)), scenario.picture, str(seed), cursor
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        transcript.backup(database)
        database.execute("INSERT INTO game VALUES (?, ?, ?, ?)", game)
        database.execute("UPDATE seal SET scenario = ?", (_checksum([[text]]),))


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


def read_game(database: sqlite3.Connection) -> Match:
    """Raises BadInput if it is too new or too big, and anything at all if it is damaged."""
    kinds = dict(database.execute("SELECT lower(name), type FROM sqlite_master"))
    if "view" in kinds.values():
        raise ValueError("a view may never end")
    text, picture, seed, cursor = database.execute("SELECT * FROM game").fetchone()
    if "latest" in kinds:
        cursor, edited = database.execute("SELECT cursor, scenario FROM latest").fetchone()
        text = edited or text
    rows = database.execute("SELECT * FROM journal ORDER BY id").fetchall()
    seal = database.execute("SELECT * FROM seal").fetchone() if "seal" in kinds else None
    # What is just as we wrote it is not tried out, or a bug in a log line would cost the game.
    is_ours = seal == (_checksum([[text]]), _checksum(rows)) and isinstance(picture, bytes)
    scenario = replace(_scenario(_parsed(text)), picture=picture)
    if not is_ours:
        soundness.check_scenario(scenario)
    check_pixels(picture)
    with _as_damage():
        match = Match(scenario, int(seed))
    for expected, (number, parent, records, answers, waiting, joined, back) in enumerate(rows, 1):
        earlier = [parent] if back is None else [parent, back]
        if number != expected or not all(type(n) is int and 0 <= n < number for n in earlier):
            raise ValueError("the journal has a gap")
        facts = tuple(_record(stored, match.system) for stored in _parsed(records))
        given = adapter(ANSWERS).validate_json(answers)
        match.journal.append(Entry(parent, facts, given, bool(waiting), bool(joined), back))
    match.journal.cursor = range(len(match.journal.entries)).index(cursor)
    if not is_ours:
        with _as_damage():
            soundness.check_game(match)
    _transcript(match, rows)
    return match


@contextmanager
def _as_damage() -> Iterator[None]:
    """Advice on mending a scenario is of no use for a save, which nobody typed."""
    try:
        yield
    except BadInput as fault:
        raise ValueError(fault) from fault


def _parsed(text: str) -> Any:
    """Half of a character, which could never be printed, becomes a question mark."""
    document = DECODER.decode(text)
    if "\\ud" in text or "\\uD" in text:
        return json.loads(json.dumps(document, ensure_ascii=False).encode(errors="replace"))
    return document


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
    with _as_damage():
        return stored | {"rules": merged(default_tables(system), stored["rules"])}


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
    return number, entry.parent, *texts, int(entry.waiting), int(entry.joined), entry.instead_of


def _record(stored: dict[str, Any], system: AnySystem) -> Record:
    if stored["fact"] not in FACTS:
        raise BadInput(
            f"it records “{stored['fact']}”, which is new to this Tabletop. Update Tabletop."
        )
    fact = adapter(FACTS[stored["fact"]]).validate_python(_up_to_date(stored["with"], system))
    return Record(fact, adapter(THROWS).validate_python(stored["throws"]))
